import { svg } from "./dom";

export interface Point {
  x: number;
  y: number;
}

const ruler = document.createElement("canvas").getContext("2d");
if (ruler) ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;

export function textWidth(text: string): number {
  return Math.ceil(ruler?.measureText(text).width ?? 0);
}

/** The text, cut with an ellipsis if it is wider than `room` pixels. */
export function fitted(text: string, room: number): string {
  const letters = [...text.slice(0, room).replace(/\s+/g, " ")];
  const width = textWidth(letters.join(""));
  if (width <= room) return letters.join("");
  letters.length = Math.ceil((letters.length * room) / width);
  while (letters.length > 0 && textWidth(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("")}…`;
}

/** A label that fits in `room` pixels, and shows all of itself under the pointer. */
export function caption(at: Point, text: string, room: number, style: string): SVGElement {
  const shown = fitted(text, room);
  return svg("text", { ...at, class: style }, shown, shown !== text && svg("title", {}, text));
}

export function arrowhead(from: Point, tip: Point): SVGElement {
  const degrees = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: "head",
    d: "M0 0L-8 -3.5V3.5Z",
    transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})`,
  });
}

/** A line that bends smoothly near its inner points, with an arrowhead at the last. */
export function arrow(points: Point[]): SVGElement[] {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return [];
  const pieces = points.map(({ x, y }, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${next === tip ? `${tip.x} ${tip.y}` : `${(x + next.x) / 2} ${(y + next.y) / 2}`}`;
  });
  return [svg("path", { class: "line", d: pieces.join("") }), arrowhead(before, tip)];
}

/** A drawing that is as wide as it says on a screen, and shrinks to fit on paper. */
export function canvas(top: number, width: number, height: number, children: SVGElement[]): SVGSVGElement {
  return svg(
    "svg",
    { width, height, viewBox: `0 ${top} ${width} ${height}`, preserveAspectRatio: "xMinYMin" },
    children,
  );
}
