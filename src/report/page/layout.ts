import dagre from "dagre";
import type { Arrow, Diagram } from "./data";
import { fitted, type Point, textWidth } from "./drawing";
import { entry, largest } from "./lists";

export const lineHeight = 14;
const widestLabel = 150;
const mostLines = 3;

/** All the arrows from one state to another, which are drawn as one. */
export interface Edge {
  key: string;
  source: number;
  target: number;
  arrows: Arrow[];
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  states: Map<number, Box & { text: string }>;
  edges: Map<Edge, Point & { points: Point[]; lines: string[] }>;
}

export interface Part {
  states: Set<number>;
  edges: Set<Edge>;
}

export function edgeKey(source: number, target: number): string {
  return `${source}>${target}`;
}

export function edgesOf(diagram: Diagram): Map<string, Edge> {
  const edges = new Map<string, Edge>();
  for (const arrow of diagram.arrows) {
    for (const source of arrow.sources) {
      const key = edgeKey(source, arrow.target);
      entry(edges, key, () => ({ key, source, target: arrow.target, arrows: [] })).arrows.push(arrow);
    }
  }
  return edges;
}

/** What is nearest to a state, beginning with the edge that must be in it. Laying out much more takes seconds. */
export function neighbourhood(edges: Edge[], centre: number, wanted: Edge | undefined): Part {
  const [mostStates, mostEdges] = [12, 24];
  const part: Part = { states: new Set([centre]), edges: new Set() };
  const add = (edge: Edge): void => {
    const isNew = !part.states.has(edge.source) || !part.states.has(edge.target);
    if (part.edges.size >= mostEdges || (isNew && part.states.size >= mostStates)) return;
    part.states.add(edge.source).add(edge.target);
    part.edges.add(edge);
  };
  if (wanted) add(wanted);
  for (const state of part.states) {
    for (const edge of edges) if (edge.source === state) add(edge);
    for (const edge of edges) if (edge.target === state) add(edge);
  }
  return part;
}

/** The labels without their actions, which are in the tables and would crowd the picture. */
function linesOf({ arrows }: Edge): string[] {
  const lines = [...new Set(arrows.map(({ label, place }) => (place.cell && label.split(" / ")[0]) || label))];
  const shown =
    lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `+${lines.length - mostLines + 1}`] : lines;
  return shown.map((line) => fitted(line, widestLabel));
}

export function layOut(diagram: Diagram, part: Part, direction: "TB" | "LR"): Layout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: direction, nodesep: 24, edgesep: 14, ranksep: 26, marginx: 24, marginy: 14 });
  const layout: Layout = { width: 0, height: 0, states: new Map(), edges: new Map() };
  // dagre writes the positions into these objects. It breaks cycles in the order of the states, so the first comes first.
  for (const state of [...part.states].sort((a, b) => Number(b === diagram.initial) - Number(a === diagram.initial))) {
    const text = fitted(diagram.states[state] ?? "", widestLabel);
    const box = { x: 0, y: 0, width: Math.max(textWidth(text) + 20, 30), height: 26, text };
    layout.states.set(state, box);
    graph.setNode(`s${state}`, box);
  }
  for (const edge of part.edges) {
    const lines = linesOf(edge);
    const size = { width: largest(lines.map(textWidth), 1), height: lines.length * lineHeight };
    const route = { x: 0, y: 0, points: [], lines, labelpos: "c", ...size };
    layout.edges.set(edge, route);
    graph.setEdge(`s${edge.source}`, `s${edge.target}`, route);
  }
  dagre.layout(graph);
  return { ...layout, width: graph.graph().width ?? 0, height: graph.graph().height ?? 0 };
}
