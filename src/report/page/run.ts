import type { Action, Message, Trace } from "./data";
import { clamp, countUpTo, entry } from "./lists";

/** The values of a variable, each with the step after which it is first had. A value is empty while there is none. */
export class Variable {
  readonly steps: number[] = [0];
  readonly values: string[];

  constructor(
    readonly name: string,
    initial: string,
  ) {
    this.values = [initial];
  }

  get varies(): boolean {
    return this.steps.length > 1;
  }

  after(step: number): string {
    return this.values[Math.max(0, countUpTo(this.steps, step) - 1)] ?? "";
  }
}

export interface Change {
  name: string;
  from: string;
  to: string;
}

export interface Step {
  number: number;
  action: Action;
  changes: Change[];
}

export interface Delivery extends Message {
  sender: Step;
  taker: Step | undefined;
}

/** A trace, indexed. Steps count from 1, and `first` stands for the state before them: 0, unless the start is cut. */
export class Run {
  readonly first: number;
  readonly last: number;
  readonly steps: Step[] = [];
  readonly variables: Variable[];
  readonly deliveries: Delivery[] = [];
  readonly actors = new Set<string>();

  constructor(readonly trace: Trace) {
    this.first = trace.skipped;
    this.last = trace.skipped + trace.steps.length;
    this.variables = trace.variables.map(([name, value]) => new Variable(name, value));
    for (const [action, changes] of trace.steps) this.add(trace.actions[action] as Action, changes);
    for (const sender of this.steps) {
      for (const message of sender.action.sends)
        this.deliveries.push({ ...message, sender, taker: this.step(trace.takers[this.deliveries.length] ?? 0) });
    }
    for (const action of trace.actions) for (const { actor } of [action, ...action.moves]) this.actors.add(actor);
  }

  private add(action: Action, changes: [number, string][]): void {
    const step: Step = { number: this.first + this.steps.length + 1, action, changes: [] };
    for (const [index, to] of changes) {
      const variable = this.variables[index] as Variable;
      step.changes.push({ name: variable.name, from: variable.values.at(-1) ?? "", to });
      variable.steps.push(step.number);
      variable.values.push(to);
    }
    this.steps.push(step);
  }

  step(number: number): Step | undefined {
    return this.steps[number - this.first - 1];
  }

  nearest(number: number): number {
    return clamp(number, this.first, this.last);
  }

  /** The first of the steps that repeat for ever. */
  get loop(): number | undefined {
    const { loopStart } = this.trace;
    return loopStart !== null && loopStart < this.last ? loopStart + 1 : undefined;
  }

  /** Whether nothing can move after the last step, and it is the staying there that is shown. */
  get stays(): boolean {
    return this.trace.loopStart === this.last;
  }

  repeats(number: number): boolean {
    return this.loop !== undefined && number >= this.loop;
  }

  /** The numbers of the steps, grouped under the keys that their actions have. */
  visits(keysOf: (action: Action) => string[]): Map<string, number[]> {
    const visits = new Map<string, number[]>();
    const lists = new Map<Action, number[][]>();
    for (const { number, action } of this.steps) {
      const own = entry(lists, action, () => [...new Set(keysOf(action))].map((key) => entry(visits, key, () => [])));
      for (const list of own) list.push(number);
    }
    return visits;
  }
}

/** The first visit after the current step, or else the first of all. */
export function nextVisit(visits: number[], current: number): number {
  return visits[countUpTo(visits, current)] ?? visits[0] ?? current;
}
