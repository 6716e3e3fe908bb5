import type { Arrow, Diagram } from "./data";
import { button, classes, html, refill, reveal, svg } from "./dom";
import { arrow, canvas, caption } from "./drawing";
import { labels } from "./labels";
import {
  type Box,
  type Edge,
  edgeKey,
  edgesOf,
  type Layout,
  layOut,
  lineHeight,
  linesOf,
  nameHeight,
  neighbourhood,
  type Part,
  type Route,
} from "./layout";
import { clamp, entry } from "./lists";
import { spotOf, unreachedSpots } from "./places";
import { nextVisit, type Run } from "./run";
import { panel, type Stage, type View } from "./view";
import { type Walk, walksOf } from "./walks";

const mostEdgesAtFirst = 50;
const mostEdgesOnRequest = 250;
const mostPrinted = 8;

function scaleToFit(layout: Layout, room: DOMRect): number {
  return Math.min((room.width - 4) / layout.width, (room.height - 8) / layout.height);
}

/** A diagram, or as much of it as is laid out. */
class Picture {
  readonly size: number;
  isWhole: boolean;
  private readonly edges: Map<string, Edge>;
  private layout: Layout | undefined;

  constructor(private readonly diagram: Diagram) {
    this.edges = edgesOf(diagram);
    this.size = Math.max(
      [...this.edges.values()].filter(({ source, target }) => source !== target).length,
      diagram.states.length,
    );
    this.isWhole = this.size <= mostEdgesAtFirst;
  }

  forgetLayout(): void {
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
    if (part.edges.size <= 30 && scaleToFit(this.layout, room) < 1) {
      const across = layOut(this.diagram, part, "LR");
      if (scaleToFit(across, room) > 1.2 * scaleToFit(this.layout, room)) this.layout = across;
    }
    return this.layout;
  }
}

function stateShape(name: string, box: Box, isInitial: boolean, isCurrent: boolean, click: () => void): SVGElement {
  const { x, width, height } = box;
  const [left, top] = [x - width / 2, box.y - height / 2];
  const dot = { x: left - 15, y: top - 5 };
  return svg(
    "g",
    { class: classes({ node: true, current: isCurrent }), click },
    svg("title", {}, name),
    svg("rect", { x: left, y: top, width, height, rx: 11 }),
    svg("text", { class: "middle", x, y: top + nameHeight / 2 }, box.text),
    height > nameHeight && svg("path", { class: "lifeline", d: `M${left + 1} ${top + nameHeight - 2}h${width - 2}` }),
    isInitial && [
      svg("circle", { class: "head", cx: dot.x, cy: dot.y, r: 3.5 }),
      ...arrow([dot, { x: left + 2, y: top + 4 }]),
    ],
  );
}

function backing({ x, y, width, height }: Route): SVGElement {
  return svg("rect", { class: "backing", x: x - width / 2, y: y - height / 2, width, height });
}

function edgeShape(edge: Edge, route: Route, walk: Walk, stage: Stage, taken: Arrow | undefined): SVGElement {
  const visits = walk.visits.get(edge.key);
  const isGrey = !visits && edge.arrows.every(({ place }) => unreachedSpots.has(spotOf(place)));
  const click = (): void => (visits ? stage.go(nextVisit(visits, stage.current)) : undefined);
  const lines = linesOf(edge, (each) => (each === taken ? 2 : Number(walk.arrows.has(each))));
  return svg(
    "g",
    { class: classes({ edge: true, visited: visits, lit: taken, unreached: isGrey }), click },
    svg("title", {}, edge.arrows.map(({ label }) => label).join("\n")),
    arrow(route.points),
    route.points.length > 0 && backing(route),
    lines.map(({ text, rank }, i) => {
      const at = { x: route.x, y: route.y + (i - (lines.length - 1) / 2) * lineHeight };
      return caption(at, text, route.width, classes({ middle: true, passed: rank === 1, taken: rank === 2 }));
    }),
  );
}

/** The diagram of whoever takes the current step, unless the reader picks another. */
export function diagramView(run: Run | undefined, stage: Stage): View {
  const walks = walksOf(run);
  const list = [...walks.values()];
  const pictures = new Map<Diagram, Picture>();
  const names = list.map(({ name, diagram }) => (diagram.isEnvironment ? `${name} (${labels().environment})` : name));
  const menu = html(
    "select",
    { "aria-label": labels().diagram, change: () => draw() },
    names.map((name) => html("option", {}, name)),
  );
  const area = html("div");
  let followed: number | undefined;

  function notice(picture: Picture, shown: number, all: number): HTMLElement {
    const showAll = (): void => {
      picture.isWhole = true;
      picture.forgetLayout();
      draw();
    };
    const offer = picture.size <= mostEdgesOnRequest && button(labels().whole, labels().whole, showAll);
    return html("p", { class: "faint" }, labels().part(shown, all), offer);
  }

  /** `centre` is a state of a large diagram whose surroundings the reader has asked for. */
  function figure(walk: Walk, room: DOMRect, centre?: number): HTMLElement {
    const { diagram } = walk;
    const current = walk.stateAfter(stage.current);
    const passage = walk.passageAt(stage.current);
    const key = passage ? edgeKey(passage.source, current) : "";
    const picture = entry(pictures, diagram, () => new Picture(diagram));
    if (centre !== undefined) picture.forgetLayout();
    const layout = picture.around(centre ?? current, centre === undefined ? key : "", room);
    const drawing = canvas(0, layout.width, layout.height, [
      ...[...layout.states].map(([state, box]) =>
        stateShape(
          diagram.states[state] ?? "",
          box,
          state === diagram.initial,
          !!run && state === current,
          () => picture.isWhole || draw(state),
        ),
      ),
      ...[...layout.edges].map(([edge, route]) =>
        edgeShape(edge, route, walk, stage, edge.key === key ? passage?.arrow : undefined),
      ),
    ]);
    if (!stage.isPaper) drawing.style.width = `${layout.width * clamp(scaleToFit(layout, room), 0.8, 1.15)}px`;
    const partial = !picture.isWhole && notice(picture, layout.states.size, diagram.states.length);
    return html("figure", {}, stage.isPaper && html("figcaption", {}, walk.name), partial, drawing);
  }

  function draw(centre?: number): void {
    const walk = list[menu.selectedIndex];
    if (walk) refill(area, figure(walk, area.parentElement?.getBoundingClientRect() ?? new DOMRect(), centre));
    if (centre === undefined) reveal(area.querySelector(".node.current") ?? area.querySelector(".node"));
  }

  function update(): void {
    if (stage.isPaper) {
      const printed = list.filter((walk) => !run || run.actors.has(walk.name)).slice(0, mostPrinted);
      refill(
        area,
        printed.map((walk) => figure(walk, new DOMRect(0, 0, 850, 350))),
      );
      return;
    }
    const walk = walks.get(run?.step(stage.current)?.action.actor ?? "");
    if (walk && followed !== stage.current) menu.selectedIndex = list.indexOf(walk);
    followed = stage.current;
    draw();
  }

  return { element: panel("diagram", labels().diagram, [menu], area), update };
}
