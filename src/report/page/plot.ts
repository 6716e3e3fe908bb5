import { remember, settingList } from "./address";
import { collectionOf } from "./difference";
import { button, html, refill, svg } from "./dom";
import { canvas, caption } from "./drawing";
import { labels } from "./labels";
import { clamp, countUpTo, largest, range } from "./lists";
import type { Run, Variable } from "./run";
import { panel, type Stage, type View } from "./view";

const plottedAtFirst = 5;
const mostNamedLevels = 8;
const stepsAtFirst = 200;
const axisWidth = 84;
const levelHeight = 14;
const titleHeight = 24;
/** After the name of a specification's variable, it is the code's value of that. */
const inCode = " (code)";

/** A variable as heights between 0 and 1. Numbers keep their scale, collections go by length, and names by arrival. */
interface Series {
  variable: Variable;
  title: string;
  levels: (number | undefined)[];
  ticks: [level: number, text: string][];
  height: number;
  twin?: Series;
}

function scaled(variable: Variable, values: string[]): Series {
  const distinct = [...new Set(values)].filter((value) => value !== "");
  const isNumeric = distinct.every((value) => /^-?\d+(\.\d+)?$/.test(value));
  const isCollection = distinct.length > 0 && distinct.every((value) => /^[[{<]/.test(value));
  if (distinct.every((value) => value === "true" || value === "false")) distinct.sort();
  const measure = (value: string, i: number): number =>
    isNumeric ? Number(value) : isCollection ? (collectionOf(value)?.elements.length ?? 0) : i;
  const measures = new Map(distinct.map((value, i) => [value, measure(value, i)]));
  const all = [...new Set(measures.values())].sort((a, b) => a - b);
  const [least, most] = [all[0] ?? 0, all.at(-1) ?? 0];
  const level = (amount: number): number => (most > least ? (amount - least) / (most - least) : 0);
  const isNamed = !isNumeric && !isCollection;
  const ticked = isNamed && all.length <= mostNamedLevels ? all : [...new Set([least, most])];
  return {
    variable,
    title: isCollection ? `${variable.name} (${labels().length})` : variable.name,
    levels: variable.values.map((value) => (value === "" ? undefined : level(measures.get(value) ?? 0))),
    ticks: ticked.map((amount) => [level(amount), isNamed ? (distinct[amount] ?? "") : String(amount)]),
    height: levelHeight * clamp(all.length - 1, 1, isNamed ? mostNamedLevels - 1 : 3),
  };
}

/** The code's value of a variable is drawn over the specification's, on one scale. */
function seriesOf(variable: Variable, run: Run): Series {
  const twin = run.variables.find(({ name }) => name === variable.name + inCode);
  if (!twin) return scaled(variable, variable.values);
  const values = [...variable.values, ...twin.values];
  return { ...scaled(variable, values), twin: scaled(twin, values) };
}

/** The choice in the address, or else what the fault names, the machines' states, and what changes most. */
function chosenVariables(run: Run, subject: string): Variable[] {
  const names = settingList("plot");
  const chosen = names.flatMap((name) => run.variables.find((variable) => variable.name === name) ?? []);
  if (chosen.length > 0 || names.includes("")) return chosen;
  const words = new Set(subject.split(/[^\p{L}\p{N}_]+/u));
  const isNamed = ({ name }: Variable): boolean => words.has(name.replace(/^.*:|\[\d+\]$/g, ""));
  const changes = ({ values }: Variable): boolean => new Set(values.filter(Boolean)).size > 1;
  const interest = (variable: Variable): number =>
    (changes(variable) ? 4 : 0.5) * Number(isNamed(variable)) +
    2 * Number(run.actors.has(variable.name)) -
    Number(variable.values.some((value) => value.startsWith("["))) -
    1 / variable.values.length;
  const candidates = run.variables.filter(
    (variable) =>
      !variable.name.endsWith(inCode) && (changes(variable) || (isNamed(variable) && !variable.name.includes("["))),
  );
  const scores = new Map(candidates.map((variable) => [variable, interest(variable)]));
  const best = new Set(
    [...candidates].sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0)).slice(0, plottedAtFirst),
  );
  return candidates.filter((variable) => best.has(variable));
}

/** The steps in sight, each a column. */
class Columns {
  readonly width: number;

  constructor(
    readonly first: number,
    readonly last: number,
    readonly right: number,
  ) {
    this.width = (right - axisWidth) / (last - first + 1);
  }

  left(step: number): number {
    return axisWidth + (clamp(step, this.first, this.last + 1) - this.first) * this.width;
  }

  stepAt(x: number): number {
    return clamp(this.first + Math.floor((x - axisWidth) / this.width), this.first, this.last);
  }

  ticks(): number[] {
    const least = (12 + 8 * String(this.last).length) / this.width;
    const decade = 10 ** Math.max(0, Math.floor(Math.log10(least)));
    const stride = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    return range(Math.ceil(this.first / stride), Math.floor(this.last / stride)).map((i) => i * stride);
  }
}

/** Changes within one pixel become one upright stroke, so the path stays short however long the run. */
function curve({ variable, levels, height }: Series, columns: Columns): string {
  const pieces: string[] = [];
  let stroke: { x: number; ys: number[] } | undefined;
  let isDown = false;
  const draw = (end: number): void => {
    if (!stroke) return;
    const { x, ys } = stroke;
    const [top, bottom] = [
      -largest(
        ys.map((y) => -y),
        -height,
      ),
      largest(ys, 0),
    ];
    pieces.push(`${isDown ? "L" : "M"}${x} ${ys[0]}V${top}V${bottom}V${ys.at(-1)}H${end}`);
    isDown = true;
    stroke = undefined;
  };
  for (const i of range(countUpTo(variable.steps, columns.first) - 1, countUpTo(variable.steps, columns.last) - 1)) {
    const x = Math.round(columns.left(variable.steps[i] ?? 0));
    const level = levels[i];
    if (level === undefined || stroke?.x !== x) draw(x);
    if (level === undefined) isDown = false;
    else {
      stroke ??= { x, ys: [] };
      stroke.ys.push(Math.round((1 - level) * height));
    }
  }
  draw(columns.right);
  return pieces.join("");
}

export function plotView(run: Run, stage: Stage, subject: string): View {
  let plotted = chosenVariables(run, subject).map((variable) => seriesOf(variable, run));
  let span = Math.min(run.steps.length, stage.isPaper ? Number.POSITIVE_INFINITY : stepsAtFirst);
  let first = run.first;
  const area = html("div");

  function choose(series: Series[]): void {
    plotted = series;
    remember("plot", ...(series.length > 0 ? series.map(({ variable }) => variable.name) : [""]));
    update();
  }

  function zoom(factor: number): void {
    span = Math.min(Math.max(Math.round(span * factor), 4), run.steps.length);
    first = Number.NEGATIVE_INFINITY;
    update();
  }

  function lane(series: Series, top: number, columns: Columns, colour: number): SVGElement {
    const { variable, title, ticks, height, twin } = series;
    const now = variable.after(stage.current);
    const room = twin ? columns.right * 0.6 : columns.right / 2 - 30;
    const legend = (text: string, y: number, style: string): SVGElement =>
      caption({ x: columns.right - 4, y }, text, room, `now end ${style}`);
    const click = (event: Event): void => {
      event.stopPropagation();
      choose(plotted.filter((other) => other !== series));
    };
    return svg(
      "g",
      {
        class: `series colour-${colour % 5}`,
        transform: `translate(0 ${top + titleHeight})`,
        "data-name": variable.name,
      },
      svg("text", { class: "remove", x: 8, y: -14, click }, "×", svg("title", {}, labels().remove)),
      caption({ x: 22, y: -14 }, title, columns.right / 2, "name"),
      twin
        ? [
            legend(`━ ${labels().specified}: ${now}`, -14 - levelHeight, ""),
            legend(`┅ ${labels().inCode}: ${twin.variable.after(stage.current)}`, -14, "twin"),
          ]
        : legend(now, -14, ""),
      ticks.flatMap(([level, text]) => [
        svg("path", { class: "rule", d: `M${axisWidth} ${(1 - level) * height}H${columns.right}` }),
        caption({ x: axisWidth - 6, y: (1 - level) * height }, text, axisWidth - 10, "tick end"),
      ]),
      svg("path", { class: "curve", d: curve(series, columns) }),
      twin ? [svg("path", { class: "curve twin", d: curve(twin, columns) })] : [],
    );
  }

  function update(): void {
    const current = run.nearest(stage.current);
    if (current < first || current > first + span) first = clamp(current - (span >> 1), run.first, run.last - span);
    const width = stage.isPaper ? 850 : Math.max(area.clientWidth, 240);
    const columns = new Columns(first, first + span, width - 14);
    let bottom = 4;
    const lanes = plotted.map((series, i) => {
      if (series.twin) bottom += levelHeight;
      const top = bottom;
      bottom += titleHeight + series.height + 8;
      return lane(series, top, columns, i);
    });
    const band = (style: string, from: number, to: number): SVGElement => {
      const x = columns.left(from);
      return svg("rect", { class: `band ${style}`, x, width: Math.max(columns.left(to + 1) - x, 2), height: bottom });
    };
    const loop = run.loop !== undefined && run.loop <= columns.last ? [band("repeats", run.loop, run.last)] : [];
    const numbers = columns
      .ticks()
      .map((step) =>
        svg("text", { class: "tick middle", x: columns.left(step) + columns.width / 2, y: 10 }, String(step)),
      );
    const drawing = canvas(0, width, bottom, [...loop, band("current", current, current), ...lanes]);
    drawing.addEventListener("click", (event) =>
      stage.go(columns.stepAt(event.clientX - drawing.getBoundingClientRect().left)),
    );
    refill(area, canvas(0, width, 20, numbers), drawing);
  }

  const varyingFirst = [...run.variables].sort((a, b) => Number(b.varies) - Number(a.varies));
  const menu = html("select", { "aria-label": labels().addToPlot }, html("option", {}, labels().addToPlot));
  // A state may have a great many variables, so the menu is filled when it is first wanted.
  const fillMenu = (): void => {
    if (menu.length === 1) for (const { name } of varyingFirst) menu.add(new Option(name));
  };
  menu.addEventListener("focus", fillMenu);
  menu.addEventListener("pointerdown", fillMenu);
  menu.addEventListener("change", () => {
    const variable = varyingFirst[menu.selectedIndex - 1];
    menu.selectedIndex = 0;
    menu.blur();
    if (variable) choose([seriesOf(variable, run), ...plotted.filter((series) => series.variable !== variable)]);
  });
  const zooms = [button("−", labels().zoomOut, () => zoom(4)), button("+", labels().zoomIn, () => zoom(1 / 4))];
  return { element: panel("plot", labels().plot, [menu, ...(run.steps.length > 20 ? zooms : [])], area), update };
}
