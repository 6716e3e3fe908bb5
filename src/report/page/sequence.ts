import { type Action, report } from "./data";
import { classes, html, reveal, svg } from "./dom";
import { arrow, canvas, caption, fitted, type Point, textWidth } from "./drawing";
import { labels } from "./labels";
import { clamp, entry, largest, range } from "./lists";
import type { Delivery, Run, Step } from "./run";
import { panel, type Stage, shownSteps, Tiles, type View } from "./view";

const rowHeight = 34;
const boxHeight = 22;
const gutter = 52;
const widestText = 190;
const padding = 8;
const mostInFlight = 120;

interface Lane {
  name: string;
  x: number;
  width: number;
}

/** What one actor does in a step. */
interface Box {
  actor: string;
  text: string;
  /** The state that it comes to, where it has a name. */
  state: string;
}

function boxesOf({ action, changes }: Step): Box[] {
  const joined = action.moves
    .filter(({ actor }) => actor !== action.actor)
    .map(({ actor, diagram, arrow }) => ({
      actor,
      text: report.diagrams[diagram]?.arrows[arrow]?.label ?? action.event,
    }));
  return [{ actor: action.actor, text: action.event }, ...joined].map((box) => ({
    ...box,
    state: changes.find(({ name }) => name === box.actor)?.to ?? "",
  }));
}

function inputsOf(action: Action): string {
  return action.inputs.map(([name, value]) => `${name} = ${value}`).join(", ");
}

class Chart {
  readonly width: number;
  private readonly lanes = new Map<string, Lane>();
  private readonly outside: Lane | undefined;
  private readonly texts = new Map<string, { shown: string; width: number }>();

  /** `actors` may name more than take part in the run, so that charts side by side have the same lanes. */
  constructor(
    private readonly run: Run,
    private readonly stage: Stage,
    actors: string[],
    private readonly departure: number | undefined,
  ) {
    const widths = new Map(actors.map((actor) => [actor, Math.max(this.measured(actor).width + 2 * padding, 72)]));
    for (const step of run.steps) {
      for (const box of boxesOf(step)) widths.set(box.actor, Math.max(widths.get(box.actor) ?? 0, this.widthOf(box)));
    }
    let x = gutter;
    const stimuli = run.trace.actions.filter((action) => action.isStimulus);
    if (stimuli.length > 0) {
      this.outside = { name: labels().outside, x: x + 28, width: 60 };
      x += stimuli.reduce((room, action) => clamp(textWidth(inputsOf(action)) + 44, room, 150), 84);
    }
    const passed = run.trace.actions.flatMap(({ sends, moves, handedOver }) => [
      ...sends.map(({ text }) => text),
      ...(moves.length > 1 ? [handedOver] : []),
    ]);
    const gap = passed.length > 0 ? clamp(largest(passed.map(textWidth), 0) + 30, 50, widths.size > 3 ? 60 : 120) : 14;
    for (const [name, width] of widths) {
      this.lanes.set(name, { name, x: x + width / 2, width });
      x += width + gap;
    }
    this.width = Math.max(x + (passed.length > 0 ? 20 : 0), 340);
  }

  heading(): SVGElement {
    const boxes = this.allLanes().map((lane) =>
      svg(
        "g",
        { class: classes({ actor: true, outside: lane === this.outside }) },
        svg("rect", { x: lane.x - lane.width / 2, y: 6, width: lane.width, height: 24, rx: 3 }),
        caption({ x: lane.x, y: 18 }, lane.name, widestText, "middle"),
      ),
    );
    return canvas(0, this.width, 31, boxes);
  }

  /** The rows from `first` to `last`. One after the last step holds the ends of what is left in queues. */
  rows(first: number, last: number): SVGElement {
    const [top, height] = [this.top(first), (last - first + 1) * rowHeight];
    const numbers = range(first, Math.min(last, this.run.last));
    const deliveries = this.run.deliveries.filter(
      ({ sender, taker }) => sender.number <= last && (taker?.number ?? sender.number + 1) >= first,
    );
    const passesBy = ({ sender, taker }: Delivery): boolean => sender.number < first && (taker?.number ?? 0) > last;
    return canvas(top, this.width, height, [
      ...numbers.map((number) => this.band(number)),
      ...this.allLanes().map(({ x }) => svg("path", { class: "lifeline", d: `M${x} ${top}v${height}` })),
      ...deliveries.filter((each, i) => i < mostInFlight || !passesBy(each)).map((each) => this.message(each)),
      ...numbers.map((number) => this.row(number)),
      svg(
        "g",
        { class: "gutter" },
        svg("rect", { y: top, width: gutter - 3, height }),
        numbers.map((number) =>
          svg("text", { class: "number end", x: gutter - 8, y: this.top(number) + rowHeight / 2 }, String(number)),
        ),
        this.loopMark(),
      ),
    ]);
  }

  private allLanes(): Lane[] {
    return [...(this.outside ? [this.outside] : []), ...this.lanes.values()];
  }

  private measured(text: string): { shown: string; width: number } {
    return entry(this.texts, text, () => {
      const shown = fitted(text, widestText);
      return { shown, width: textWidth(shown) };
    });
  }

  private widthOf({ text, state }: Box): number {
    return this.measured(text).width + (state ? this.measured(` → ${state}`).width : 0) + 2 * padding;
  }

  private top(number: number): number {
    return (number - this.run.first) * rowHeight;
  }

  private centre(actor: string, number: number): Point {
    return { x: this.lanes.get(actor)?.x ?? 0, y: this.top(number) + rowHeight / 2 };
  }

  /** The middle of the side of a box that faces `x`; the right side, if it is straight above or below. */
  private side(box: Box, number: number, x: number): Point {
    const centre = this.centre(box.actor, number);
    return { x: centre.x + ((x < centre.x ? -1 : 1) * this.widthOf(box)) / 2, y: centre.y };
  }

  private band(number: number): SVGElement {
    const style = classes({
      band: true,
      current: number === this.stage.current,
      repeats: this.run.repeats(number),
      departs: number === this.departure,
    });
    return svg("rect", {
      class: style,
      y: this.top(number),
      width: "400%",
      height: rowHeight,
      click: () => this.stage.go(number),
    });
  }

  private loopMark(): SVGElement[] {
    const { loop, last, stays } = this.run;
    if (loop === undefined && !stays) return [];
    const text = loop === undefined ? labels().stays : labels().loop(loop, last);
    const [start, end] = [this.top(loop ?? last) + 6, this.top(last + 1) - 6];
    const back = [
      svg("path", { class: "line", d: `M14 ${end}H5V${start}` }),
      ...arrow([
        { x: 5, y: start },
        { x: 17, y: start },
      ]),
    ];
    return [
      svg("g", { class: "loop-mark" }, back, caption({ x: 5, y: end + 26 }, `↻ ${text}`, this.width - 10, "halo")),
    ];
  }

  private message({ sender, taker, queue, text }: Delivery): SVGElement {
    const [from] = boxesOf(sender) as [Box];
    const [to] = taker ? boxesOf(taker) : [];
    const origin = this.centre(from.actor, sender.number);
    const goal = this.lanes.get(to?.actor ?? queue)?.x;
    const start = this.side(from, sender.number, goal ?? origin.x);
    const isOwn = goal === undefined || goal === origin.x;
    const end =
      taker && to ? this.side(to, taker.number, origin.x) : { x: isOwn ? start.x + 26 : goal, y: start.y + 14 };
    const bulge = Math.max(start.x, end.x) + 26;
    const points = isOwn && taker ? [start, { x: bulge, y: start.y }, { x: bulge, y: end.y }, end] : [start, end];
    // The label is halfway along, but stays in sight of the sender.
    const share = Math.min(0.5, rowHeight / (end.y - start.y));
    const halfway = { x: start.x + share * (end.x - start.x), y: start.y + share * (end.y - start.y) - 7 };
    const label = isOwn
      ? caption({ x: start.x + 5, y: start.y - 9 }, text, 130, "halo")
      : caption(
          halfway,
          text,
          130,
          classes({ halo: true, middle: share === 0.5, end: share < 0.5 && end.x < start.x }),
        );
    const isCurrent = [sender.number, taker?.number].includes(this.stage.current);
    return svg(
      "g",
      {
        class: classes({ message: true, pending: !taker, lit: isCurrent }),
        "data-from": sender.number,
        "data-to": taker?.number,
      },
      svg("title", {}, `${queue}: ${text}`),
      arrow(points),
      label,
    );
  }

  private row(number: number): SVGElement {
    const step = this.run.step(number);
    const style = classes({ step: true, lit: number === this.stage.current, fails: step?.action.fails });
    return svg(
      "g",
      { class: style, "data-step": number, click: () => this.stage.go(number) },
      step ? this.doings(step) : this.startingStates(),
    );
  }

  private startingStates(): SVGElement[] {
    return this.run.variables
      .filter(({ name }) => this.lanes.has(name))
      .map(({ name, values }) =>
        caption(this.centre(name, this.run.first), values[0] ?? "", widestText, "state halo middle"),
      );
  }

  private doings(step: Step): SVGElement[] {
    const { number, action } = step;
    const [own, ...joined] = boxesOf(step) as [Box, ...Box[]];
    const links = joined.map((box) => {
      const end = this.side(box, number, this.centre(own.actor, number).x);
      const start = this.side(own, number, end.x);
      const line = action.handedOver
        ? arrow([start, end])
        : svg("path", { class: "line", d: `M${start.x} ${start.y}H${end.x}` });
      const label = caption(
        { x: (start.x + end.x) / 2, y: start.y - 9 },
        action.handedOver,
        Math.abs(end.x - start.x),
        "halo middle",
      );
      return svg("g", { class: "rendezvous" }, line, label);
    });
    if (action.isStimulus && this.outside) {
      const end = this.side(own, number, 0);
      const label = caption(
        { x: this.outside.x + 5, y: end.y - 9 },
        inputsOf(action),
        end.x - this.outside.x - 8,
        "halo",
      );
      links.push(svg("g", { class: "stimulus" }, arrow([{ x: this.outside.x, y: end.y }, end]), label));
    }
    return [...links, ...[own, ...joined].map((box) => this.box(box, number))];
  }

  private box(box: Box, number: number): SVGElement {
    const { x, y } = this.centre(box.actor, number);
    const width = this.widthOf(box);
    const state = box.state && svg("tspan", { class: "state" }, this.measured(` → ${box.state}`).shown);
    return svg(
      "g",
      { class: "box" },
      svg("title", {}, `${box.actor}: ${box.text}`),
      svg("rect", { x: x - width / 2, y: y - boxHeight / 2, width, height: boxHeight, rx: 5 }),
      svg("text", { class: "middle", x, y }, this.measured(box.text).shown, state),
    );
  }
}

/** The number of the first step at which the runs are not all alike. */
function departureOf(runs: Run[]): number | undefined {
  const likeness = (step: Step | undefined): string =>
    JSON.stringify([step?.action.actor, step?.action.event, step?.action.inputs]);
  const differs = (number: number): boolean => new Set(runs.map((run) => likeness(run.step(number)))).size > 1;
  const numbers = range(Math.max(...runs.map((run) => run.first)) + 1, Math.max(...runs.map((run) => run.last)));
  return runs.length > 1 ? numbers.find(differs) : undefined;
}

/** The chart of a run, which may be one of several that stand side by side. */
export function sequenceView(title: string, run: Run, stage: Stage, sideBySide: Run[] = [run]): View {
  const actors = [...new Set(sideBySide.flatMap((each) => [...each.actors]))];
  const declared = new Map(run.variables.map(({ name }, i) => [name, i]));
  if (actors.every((actor) => declared.has(actor)))
    actors.sort((a, b) => (declared.get(a) ?? 0) - (declared.get(b) ?? 0));
  const departure = departureOf(sideBySide);
  const legend = departure !== undefined && html("span", { class: "pill warning" }, labels().differs(departure));
  const chart = new Chart(run, stage, actors, departure);
  const [first, last] = shownSteps(run, stage);
  const tiles = new Tiles({
    first,
    last: last === run.last ? last + 1 : last,
    height: rowHeight,
    perTile: stage.isPaper ? 6 : 20,
    isEager: stage.isPaper || last - first <= 100,
    draw: (from, to) => [chart.rows(from, to)],
  });
  const drawing = html("div", { class: "chart", style: `--width:${chart.width}px` }, chart.heading(), tiles.element);
  const element = panel("sequence", title, [legend], drawing);
  // The numbers of the steps stay in sight when a wide chart is scrolled sideways.
  const scroller = drawing.parentElement;
  scroller?.addEventListener("scroll", () => drawing.style.setProperty("--scrolled", String(scroller.scrollLeft)));
  return {
    element,
    update(): void {
      const { current } = stage;
      const linked = run.deliveries.filter(
        ({ sender, taker }) => sender.number === current || taker?.number === current,
      );
      // A message that is lit may cross into the tiles on either side.
      tiles.mark(linked.length > 0 ? [current - 20, current, current + 20] : [current]);
      reveal(drawing.querySelector(".lit .box") ?? drawing.querySelector(".band.current"));
    },
  };
}
