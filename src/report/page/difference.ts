import { diffArrays } from "diff";
import { type Child, html } from "./dom";

interface Collection {
  opening: string;
  elements: string[];
  closing: string;
}

/** Reads `[a, b]`, `{a, b}`, `<a, b>` or `name(a, b)`. */
export function collectionOf(value: string): Collection | undefined {
  const [, opening, inside, closing] = /^([^\s,()[\]{}<]*[([{<])(.*)([)\]}>])$/s.exec(value) ?? [];
  if (opening === undefined || inside === undefined || closing === undefined) return undefined;
  const elements: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of inside.matchAll(/"(?:\\.|[^"\\])*"|[-=]>|[()[\]{}<>,]/g)) {
    if ("([{<".includes(token)) depth++;
    else if (")]}>".includes(token) && --depth < 0) return undefined;
    else if (token === "," && depth === 0) {
      elements.push(inside.slice(start, index).trim());
      start = index + 1;
    }
  }
  if (inside.trim()) elements.push(inside.slice(start).trim());
  return { opening, elements, closing };
}

type Marked = Child[];

// Aligning takes quadratic time, so a longer stretch of differences is marked as a whole.
const mostAligned = 400;
const unchangedContext = 6;

function alignment(from: string[], to: string[]): [kept: string[], removed: string[], added: string[]][] {
  const shorter = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  // Where like elements leave it open, a queue has lost its head or gained a tail.
  if (to.length >= from.length) while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  while (head + tail < shorter && from[head] === to[head]) head++;
  const [older, newer] = [from.slice(head, from.length - tail), to.slice(head, to.length - tail)];
  let stretch: [string[], string[], string[]] = [from.slice(0, head), [], []];
  const stretches = [stretch];
  if (older.length + newer.length > mostAligned) [stretch[1], stretch[2]] = [older, newer];
  else {
    for (const { value, removed, added } of diffArrays(older, newer)) {
      if (removed || added) stretch[removed ? 1 : 2] = value;
      else {
        stretch = [value, [], []];
        stretches.push(stretch);
      }
    }
  }
  return [...stretches, [from.slice(from.length - tail), [], []]];
}

function abridged(kept: string[]): string[] {
  return kept.length > 3 * unchangedContext
    ? [...kept.slice(0, unchangedContext), "…", ...kept.slice(-unchangedContext)]
    : kept;
}

/** Both values, with what has gone from the one and what is new in the other marked, as deep as they are alike. */
export function difference(from: string, to: string): [Marked, Marked] {
  const [older, newer] = [collectionOf(from), collectionOf(to)];
  if (!older || !newer || older.opening !== newer.opening) return [[html("del", {}, from)], [html("ins", {}, to)]];
  const before: Marked[] = [];
  const after: Marked[] = [];
  for (const [kept, removed, added] of alignment(older.elements, newer.elements)) {
    const pairs: [Marked, Marked][] = abridged(kept).map((element) => [[element], [element]]);
    if (removed.length === added.length)
      pairs.push(...removed.map((element, i) => difference(element, added[i] ?? "")));
    for (const [left, right] of pairs) {
      before.push(left);
      after.push(right);
    }
    if (removed.length === added.length) continue;
    if (removed.length > 0) before.push([html("del", {}, removed.join(", "))]);
    if (added.length > 0) after.push([html("ins", {}, added.join(", "))]);
  }
  return [joined(older.opening, before, older.closing), joined(newer.opening, after, newer.closing)];
}

export function joined(opening: string, elements: Marked[], closing: string): Marked {
  return [opening, ...elements.flatMap((element, i) => (i > 0 ? [", ", ...element] : element)), closing];
}

/** "old → new". What comes into being or ceases to be has a dash on one side. */
export function transition(from: string, to: string): Marked {
  const [before, after] = difference(from || "–", to || "–");
  return [html("span", { class: "before" }, before), " → ", ...after];
}
