import { type Diagram, type Move, report } from "./data";
import { button, classes, html, refill, reveal, svg } from "./dom";
import { arrow, canvas } from "./drawing";
import { labels } from "./labels";
import { type Edge, edgeKey, edgesOf, type Layout, layOut, lineHeight, neighbourhood, type Part } from "./layout";
import { clamp, countUpTo, entry } from "./lists";
import { spotOf, unreachedSpots } from "./places";
import { nextVisit, type Run } from "./run";
import { panel, type Stage, type View } from "./view";

const mostEdgesAtFirst = 50;
const mostEdgesOnRequest = 400;
const mostPrinted = 8;

/** The way of one actor through its diagram. Where no run is shown there is one for each diagram, with no steps. */
interface Walk {
  name: string;
  diagram: Diagram;
  steps: number[];
  /** The state at the start, and after each of `steps`. */
  states: number[];
  visits: Map<string, number[]>;
}

function walksOf(run: Run | undefined): Map<string, Walk> {
  const walks = new Map<string, Walk>();
  const follow = (move: Move, step: number): void => {
    const diagram = report.diagrams[move.diagram];
    const taken = diagram?.arrows[move.arrow];
    if (!diagram || !taken) return;
    const walk = entry(walks, move.actor, () => ({
      name: move.actor,
      diagram,
      steps: [],
      states: [diagram.initial],
      visits: new Map(),
    }));
    // An actor may come to a state by no move of its own: it starts anew, or the start of the run is left out.
    const last = walk.states.pop() ?? 0;
    const source = taken.sources.includes(last) ? last : (taken.sources[0] ?? last);
    walk.states.push(source, taken.target);
    walk.steps.push(step);
    entry(walk.visits, edgeKey(source, taken.target), () => []).push(step);
  };
  for (const { number, action } of run?.steps ?? []) for (const move of action.moves) follow(move, number);
  const walked = new Set([...walks.values()].map((walk) => walk.diagram));
  for (const diagram of report.diagrams) {
    if (!walked.has(diagram) && !walks.has(diagram.name))
      walks.set(diagram.name, { name: diagram.name, diagram, steps: [], states: [diagram.initial], visits: new Map() });
  }
  return walks;
}

/** A diagram, or as much of it as is laid out. */
class Picture {
  private readonly edges: Map<string, Edge>;
  private layout: Layout | undefined;
  private isWhole: boolean;

  constructor(private readonly diagram: Diagram) {
    this.edges = edgesOf(diagram);
    this.isWhole = this.size <= mostEdgesAtFirst;
  }

  get size(): number {
    return Math.max(this.edges.size, this.diagram.states.length);
  }

  get isPartial(): boolean {
    return !this.isWhole;
  }

  showAll(): void {
    this.isWhole = true;
    this.layout = undefined;
  }

  forget(): void {
    this.layout = undefined;
  }

  /** A layout that has this state and edge. It is kept while it will do, so that stepping does not shuffle it. */
  around(state: number, key: string, room: DOMRect): Layout {
    const edge = this.edges.get(key);
    if (this.layout?.states.has(state) && (!edge || this.layout.edges.has(edge))) return this.layout;
    const all = [...this.edges.values()];
    const part: Part = this.isWhole
      ? { states: new Set(this.diagram.states.keys()), edges: new Set(all) }
      : neighbourhood(all, state, edge);
    this.layout = layOut(this.diagram, part, "TB");
    if (part.edges.size <= 20 && fit(this.layout, room) < 1) {
      const across = layOut(this.diagram, part, "LR");
      if (fit(across, room) > fit(this.layout, room)) this.layout = across;
    }
    return this.layout;
  }
}

function fit(layout: Layout, room: DOMRect): number {
  return Math.min((room.width - 4) / layout.width, (room.height - 8) / layout.height);
}

class Drawing {
  private readonly pictures = new Map<Diagram, Picture>();

  constructor(
    private readonly run: Run | undefined,
    private readonly stage: Stage,
  ) {}

  /** `explore` is called after the reader has asked for another part of a large diagram. */
  of(walk: Walk, room: DOMRect, explore: (state?: number) => void, centre?: number): HTMLElement {
    const { current, isPaper } = this.stage;
    const done = countUpTo(walk.steps, current);
    const state = walk.states[done] ?? 0;
    const taken = walk.steps[done - 1] === current ? edgeKey(walk.states[done - 1] ?? 0, state) : "";
    const picture = entry(this.pictures, walk.diagram, () => new Picture(walk.diagram));
    if (centre !== undefined) picture.forget();
    const layout = picture.around(centre ?? state, centre === undefined ? taken : "", room);
    const lit = this.run ? state : undefined;
    const states = [...layout.states.keys()].map((each) =>
      this.state(walk, layout, each, each === lit, () => picture.isPartial && explore(each)),
    );
    const edges = [...layout.edges.keys()].map((edge) => this.edge(walk, layout, edge, edge.key === taken));
    const drawing = canvas(0, layout.width, layout.height, [...edges, ...states]);
    if (!isPaper) drawing.style.width = `${layout.width * clamp(fit(layout, room), 0.8, 1.1)}px`;
    const showAll = (): void => {
      picture.showAll();
      explore();
    };
    const notice = html(
      "p",
      { class: "faint" },
      labels().part(layout.states.size, walk.diagram.states.length),
      picture.size <= mostEdgesOnRequest && button(labels().whole, labels().whole, showAll),
    );
    return html("figure", {}, isPaper && html("figcaption", {}, walk.name), picture.isPartial && notice, drawing);
  }

  private state(walk: Walk, layout: Layout, state: number, isCurrent: boolean, click: () => void): SVGElement {
    const { x, y, width, height, text } = layout.states.get(state) ?? { x: 0, y: 0, width: 0, height: 0, text: "" };
    const [left, top] = [x - width / 2, y - height / 2];
    const start = state === walk.diagram.initial && [
      svg("circle", { class: "head", cx: left - 15, cy: top - 5, r: 3.5 }),
      ...arrow([
        { x: left - 15, y: top - 5 },
        { x: left + 1, y: top + 5 },
      ]),
    ];
    return svg(
      "g",
      { class: classes({ node: true, current: isCurrent }), click },
      svg("title", {}, walk.diagram.states[state]),
      svg("rect", { x: left, y: top, width, height, rx: 11 }),
      svg("text", { class: "middle", x, y }, text),
      start,
    );
  }

  private edge(walk: Walk, layout: Layout, edge: Edge, isCurrent: boolean): SVGElement {
    const { x, y, points, lines } = layout.edges.get(edge) ?? { x: 0, y: 0, points: [], lines: [] };
    const visits = walk.visits.get(edge.key);
    const isGrey = !visits && edge.arrows.every(({ place }) => unreachedSpots.has(spotOf(place)));
    const click = (): void => (visits ? this.stage.go(nextVisit(visits, this.stage.current)) : undefined);
    return svg(
      "g",
      { class: classes({ edge: true, visited: visits, lit: isCurrent, unreached: isGrey }), click },
      svg("title", {}, edge.arrows.map(({ label }) => label).join("\n")),
      arrow(points),
      lines.map((line, i) =>
        svg("text", { class: "halo middle", x, y: y + (i - (lines.length - 1) / 2) * lineHeight }, line),
      ),
    );
  }
}

/** The diagram of whoever takes the current step, unless the reader picks another. */
export function diagramView(run: Run | undefined, stage: Stage): View {
  const walks = walksOf(run);
  const list = [...walks.values()];
  const drawing = new Drawing(run, stage);
  const names = list.map(({ name, diagram }) => (diagram.isEnvironment ? `${name} (${labels().environment})` : name));
  const options = names.map((name) => html("option", {}, name));
  const menu = html("select", { "aria-label": labels().diagram, change: () => draw() }, options);
  const area = html("div");
  let followed: number | undefined;

  function draw(centre?: number): void {
    const room = area.parentElement?.getBoundingClientRect() ?? new DOMRect();
    const walk = list[menu.selectedIndex];
    if (walk) refill(area, drawing.of(walk, room, draw, centre));
    reveal(area.querySelector(".node.current"));
  }

  function update(): void {
    if (stage.isPaper) {
      const printed = list.filter((walk) => !run || walk.steps.length > 0).slice(0, mostPrinted);
      refill(
        area,
        printed.map((walk) => drawing.of(walk, new DOMRect(0, 0, 700, 400), draw)),
      );
      return;
    }
    const actor = run?.step(stage.current)?.action.actor;
    const walk = walks.get(actor ?? "");
    if (walk && followed !== stage.current) menu.selectedIndex = list.indexOf(walk);
    followed = stage.current;
    draw();
  }

  return { element: panel("diagram", labels().diagram, [menu], area), update };
}
