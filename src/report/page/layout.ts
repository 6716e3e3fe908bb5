import dagre from "dagre";
import type { Arrow, Diagram } from "./data";
import { fitted, type Point, textWidth } from "./drawing";
import { labels } from "./labels";
import { entry, largest } from "./lists";

export const lineHeight = 14;
export const nameHeight = 26;
const widestLabel = 170;
const mostLines = 3;

/** All the arrows from one state to another, which are drawn as one. */
export interface Edge {
  key: string;
  source: number;
  target: number;
  arrows: Arrow[];
}

/** A position is that of the centre. */
interface Area extends Point {
  width: number;
  height: number;
}

export interface Box extends Area {
  text: string;
}

/** The area is that of the labels. */
export interface Route extends Area {
  points: Point[];
}

export interface Layout {
  width: number;
  height: number;
  states: Map<number, Box>;
  edges: Map<Edge, Route>;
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
  const [mostStates, mostEdges] = [12, 30];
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

/** A label loses its action, which is in the table and would crowd the picture. */
function lineOf({ label, place }: Arrow, edge: Edge): string {
  return (edge.source === edge.target ? "↻ " : "") + ((place.cell && label.split(" / ")[0]) || label);
}

/** The labels of an edge. Where there are too many, those of the highest rank are kept. */
export function linesOf(edge: Edge, rankOf: (arrow: Arrow) => number): { text: string; rank: number }[] {
  const ranks = new Map<string, number>();
  for (const arrow of edge.arrows) {
    const text = lineOf(arrow, edge);
    ranks.set(text, Math.max(rankOf(arrow), ranks.get(text) ?? 0));
  }
  const lines = [...ranks].map(([text, rank]) => ({ text, rank }));
  if (lines.length <= mostLines) return lines;
  const kept = lines.sort((a, b) => b.rank - a.rank).slice(0, mostLines - 1);
  return [...kept, { text: labels().more(lines.length - kept.length), rank: 0 }];
}

function routeOf(edge: Edge): Route {
  const lines = linesOf(edge, () => 0);
  const texts = [...lines.map(({ text }) => text), ...edge.arrows.map((arrow) => lineOf(arrow, edge))];
  const width = Math.min(largest(texts.map(textWidth), 1), widestLabel);
  return { x: 0, y: 0, points: [], width, height: lines.length * lineHeight };
}

/** An edge from a state to itself is written inside the state, as in a statechart: most states of a table have one. */
export function layOut(diagram: Diagram, part: Part, direction: "TB" | "LR"): Layout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: direction, nodesep: 24, edgesep: 14, ranksep: 32, marginx: 24, marginy: 14 });
  const edges = new Map([...part.edges].map((edge) => [edge, { ...routeOf(edge), labelpos: "c" }]));
  const loops = new Map(
    [...edges].filter(([edge]) => edge.source === edge.target).map(([edge, route]) => [edge.source, route]),
  );
  const states = new Map<number, Box>();
  // dagre writes the positions into these objects. It breaks cycles in the order of the states, so the initial one leads.
  for (const state of [...part.states].sort((a, b) => Number(b === diagram.initial) - Number(a === diagram.initial))) {
    const text = fitted(diagram.states[state] ?? "", widestLabel);
    const loop = loops.get(state);
    const width = Math.max(textWidth(text), loop?.width ?? 10) + 20;
    states.set(state, { x: 0, y: 0, width, height: nameHeight + (loop ? loop.height + 6 : 0), text });
    graph.setNode(`s${state}`, states.get(state) as Box);
  }
  for (const [{ source, target }, route] of edges)
    if (source !== target) graph.setEdge(`s${source}`, `s${target}`, route);
  dagre.layout(graph);
  for (const [state, { x, y }] of states) Object.assign(loops.get(state) ?? {}, { x, y: y + nameHeight / 2 - 2 });
  return { states, edges, width: graph.graph().width ?? 0, height: graph.graph().height ?? 0 };
}
