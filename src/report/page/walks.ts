import { type Arrow, type Diagram, report } from "./data";
import { edgeKey } from "./layout";
import { countUpTo, entry } from "./lists";
import type { Run } from "./run";

export interface Passage {
  source: number;
  arrow: Arrow;
}

/** The way of one actor through its diagram. */
export class Walk {
  readonly steps: number[] = [];
  /** The steps along each edge. */
  readonly visits = new Map<string, number[]>();
  readonly arrows = new Set<Arrow>();
  private readonly passages: Passage[] = [];

  constructor(
    readonly name: string,
    readonly diagram: Diagram,
  ) {}

  add(step: number, arrow: Arrow): void {
    // An actor may come to a state by no move of its own: it starts anew, or the start of the run is left out.
    const last = this.passages.at(-1)?.arrow.target ?? this.diagram.initial;
    const source = arrow.sources.includes(last) ? last : (arrow.sources[0] ?? last);
    this.steps.push(step);
    this.passages.push({ source, arrow });
    this.arrows.add(arrow);
    entry(this.visits, edgeKey(source, arrow.target), () => []).push(step);
  }

  stateAfter(step: number): number {
    const done = countUpTo(this.steps, step);
    return this.passages[done - 1]?.arrow.target ?? this.passages[0]?.source ?? this.diagram.initial;
  }

  passageAt(step: number): Passage | undefined {
    const index = countUpTo(this.steps, step) - 1;
    return this.steps[index] === step ? this.passages[index] : undefined;
  }
}

/** By name: one for each actor of the run that has a diagram, and one without steps for each other diagram. */
export function walksOf(run: Run | undefined): Map<string, Walk> {
  const walks = new Map<string, Walk>();
  const walkOf = (name: string, diagram: Diagram): Walk => entry(walks, name, () => new Walk(name, diagram));
  for (const { number, action } of run?.steps ?? []) {
    for (const move of action.moves) {
      const diagram = report.diagrams[move.diagram];
      const arrow = diagram?.arrows[move.arrow];
      if (diagram && arrow) walkOf(move.actor, diagram).add(number, arrow);
    }
  }
  // An actor whose only step fails has made no move.
  for (const actor of run?.actors ?? []) {
    const diagram = report.diagrams.find(({ name }) => actor === name || actor.startsWith(`${name}[`));
    if (diagram) walkOf(actor, diagram);
  }
  const walked = new Set([...walks.values()].map((walk) => walk.diagram));
  const environmentLast = [...report.diagrams].sort((a, b) => Number(a.isEnvironment) - Number(b.isEnvironment));
  for (const diagram of environmentLast) if (!walked.has(diagram)) walkOf(diagram.name, diagram);
  return walks;
}
