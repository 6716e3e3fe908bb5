import { type Place, report, type SourceFile, type Table } from "./data";
import { type Child, classes, html, refill, reveal } from "./dom";
import { notesAt, toneAt } from "./exhibits";
import { labels } from "./labels";
import { clamp, countUpTo, largest, range } from "./lists";
import { lineSpot, placesOf, spotOf, unreachedSpots } from "./places";
import { nextVisit, type Run } from "./run";
import { panel, type Stage, Tiles, type View } from "./view";

const mostCells = 50_000;
const mostCellsOpen = 3000;
const mostBadges = 3;

type Part = "all" | "tables" | "files";

/** How a run shows on the cells or lines of the user's text. */
class Marks {
  private readonly visits: Map<string, number[]>;
  private readonly faulty: string;
  places: Place[] = [];

  constructor(
    private readonly run: Run | undefined,
    private readonly stage: Stage,
    readonly fault: Place | undefined,
  ) {
    this.visits = run?.visits((action) => placesOf(action).map(spotOf)) ?? new Map();
    this.faulty = fault ? spotOf(fault) : "";
  }

  update(): void {
    const action = this.run?.step(this.stage.current)?.action;
    this.places = action ? placesOf(action) : [];
  }

  isMarked(spot: string): boolean {
    return this.visits.has(spot) || spot === this.faulty;
  }

  /** About how many pixels the badges of a spot take, or those of the busiest. */
  badgesWidth(spot?: string): number {
    const lists = spot === undefined ? [...this.visits.values()] : [this.visits.get(spot) ?? []];
    const most = largest(
      lists.map((visits) => visits.length),
      0,
    );
    return (13 + 7 * String(this.run?.last).length) * Math.min(most, mostBadges + 1);
  }

  /** Text that serves several processes may be unreached in one and still be on the run. */
  isGrey(spot: string): boolean {
    return unreachedSpots.has(spot) && !this.visits.has(spot);
  }

  style(spot: string): string {
    const current = this.places.some((place) => spotOf(place) === spot);
    return classes({
      [toneAt(spot)]: true,
      visited: this.visits.has(spot),
      unreached: this.isGrey(spot),
      current,
      faulty: spot === this.faulty,
    });
  }

  /** A line, with the current statement marked: there may be many on it. */
  underlined(spot: string, line: string): Child[] {
    const action = this.run?.step(this.stage.current)?.action;
    const start = action && spotOf(action.place) === spot ? line.indexOf(action.event, action.place.column - 1) : -1;
    if (!action || start < 0) return [line];
    return [line.slice(0, start), html("mark", {}, action.event), line.slice(start + action.event.length)];
  }

  visit(spot: string): void {
    const visits = this.visits.get(spot);
    if (visits) this.stage.go(nextVisit(visits, this.stage.current));
  }

  /** The numbers of the steps here: all, or those nearest to the current one and a count of the rest. */
  badges(spot: string): Child[] {
    const visits = this.visits.get(spot) ?? [];
    const { current } = this.stage;
    const room = visits.length <= mostBadges + 1 ? visits.length : mostBadges;
    const isHere = visits[countUpTo(visits, current) - 1] === current;
    const start = isHere ? clamp(countUpTo(visits, current) - 2, 0, visits.length - room) : 0;
    const badge = (number: number): HTMLElement => {
      const style = classes({ badge: true, lit: number === current, repeats: this.run?.repeats(number) });
      const click = (event: Event): void => {
        event.stopPropagation();
        this.stage.go(number);
      };
      return html("button", { type: "button", class: style, click }, String(number));
    };
    return [
      ...visits.slice(start, start + room).map(badge),
      room < visits.length && html("small", {}, `+${visits.length - room}`),
    ];
  }
}

/** A table or a file. It is drawn when it is first opened. */
interface Sheet {
  name: string;
  startsOpen: boolean;
  has(place: Place): boolean;
  draw(): View;
}

/** A line may break after any hyphen, which would tear an arrow apart. */
function unbroken(text: string): Child[] {
  return text.split(/(->)/).map((piece) => (piece === "->" ? html("span", { class: "unbroken" }, piece) : piece));
}

/** The column that tells the rows apart. In a decision table it stands beside that of the bands, which is mostly blank. */
function headingColumn({ cells }: Table): number {
  const labelsIn = (wanted: number): number => cells.filter(([, at, , , text]) => at === wanted && text).length;
  const hasBands = cells.some(([row, at, , , text]) => row === 0 && at === 1 && !text);
  return hasBands && labelsIn(1) > labelsIn(0) ? 1 : 0;
}

/** A step at the head of a column or a row, as at a rule's number, is about all of it. */
function lightRule(grid: HTMLElement, head: HTMLElement | undefined): void {
  for (const cell of grid.querySelectorAll(".in-rule")) cell.classList.remove("in-rule");
  if (!head) return;
  const { row, column } = head.dataset;
  const rest = row === "0" ? `[data-column="${column}"]` : column === "0" ? `[data-row="${row}"]` : undefined;
  for (const cell of rest ? grid.querySelectorAll(rest) : []) cell.classList.add("in-rule");
}

function tableView(table: Table, marks: Marks): View {
  if (table.cells.length > mostCells)
    return { element: html("p", { class: "faint" }, labels().tooLarge(table.cells.length)), update: () => {} };
  const rows = table.rowNames.map((name) => html("tr", {}, html("th", {}, name)));
  // The rows' headings stay in sight, unless they would fill the panel.
  const headings = headingColumn(table);
  const hasRowHeadings =
    table.isMachine && table.cells.every(([, column, , , text]) => column !== headings || text.length <= 40);
  const marked = new Map<string, [cell: HTMLElement, badges: HTMLElement]>();
  for (const [row, column, rowspan, colspan, text, address] of table.cells) {
    const isGrey = marks.isGrey(address);
    const style = classes({
      [toneAt(address)]: true,
      unreached: isGrey,
      "first-row": row === 0,
      "first-column": hasRowHeadings && column === headings,
    });
    const title = [isGrey ? `${address}: ${labels().unreached}` : address, ...notesAt(address)].join("\n");
    const cell = html(
      "td",
      { rowspan, colspan, class: style, title, "data-cell": address, "data-row": row, "data-column": column },
      html("div", { style: `--letters:${text.length}` }, unbroken(text)),
    );
    rows[row]?.append(cell);
    if (!marks.isMarked(address)) continue;
    cell.addEventListener("click", () => marks.visit(address));
    const width = marks.badgesWidth(address);
    const badges = html("div", { class: "badges", style: `width:${width}px;height:${width > 0 ? 20 : 0}px` });
    marked.set(address, [cell, cell.appendChild(badges)]);
  }
  const heading = html(
    "tr",
    {},
    ["", ...table.columnNames].map((name) => html("th", {}, name)),
  );
  let stale = [...marked.keys()];
  const element = html("table", { class: "grid" }, heading, rows);
  let lit: HTMLElement | undefined;
  return {
    element,
    update(): void {
      const current = marks.places.map(spotOf);
      for (const address of [...stale, ...current]) {
        const [cell, badges] = marked.get(address) ?? [];
        cell?.setAttribute("class", marks.style(address));
        if (badges) refill(badges, marks.badges(address));
      }
      stale = current;
      const head = current.map((address) => marked.get(address)?.[0]).find(Boolean);
      if (head !== lit) lightRule(element, head);
      lit = head;
    },
  };
}

function sourceView(file: SourceFile, marks: Marks, isPaper: boolean): View {
  const lines = file.text.replace(/\r?\n$/, "").split(/\r?\n/);
  const line = (number: number): HTMLElement => {
    const spot = lineSpot(file.name, number);
    const [note, ...more] = notesAt(spot);
    return html(
      "div",
      { class: `source-line ${marks.style(spot)}`, "data-line": number, click: () => marks.visit(spot) },
      html("span", { class: "badges" }, marks.badges(spot)),
      html("span", { class: "number" }, String(number)),
      html("code", {}, marks.underlined(spot, lines[number - 1] ?? "")),
      note &&
        html(
          "small",
          { class: "faint", title: [note, ...more].join("\n") },
          note,
          more.length > 0 && ` (${labels().more(more.length)})`,
        ),
    );
  };
  // On paper a long file shows only what is near the run.
  const isShown = (number: number): boolean =>
    !isPaper ||
    lines.length <= 200 ||
    range(number - 2, number + 2).some((near) => marks.isMarked(lineSpot(file.name, near)));
  const draw = (first: number, last: number): HTMLElement[] => range(first, last).filter(isShown).map(line);
  const tiles = new Tiles({
    first: 1,
    last: lines.length,
    height: 20,
    perTile: 40,
    isEager: isPaper || lines.length <= 2000,
    draw,
  });
  const update = (): void => {
    const places = [...marks.places, ...(marks.fault ? [marks.fault] : [])];
    tiles.mark(places.filter((place) => place.file === file.name).map((place) => place.line));
  };
  tiles.element.style.setProperty("--badges", `${marks.badgesWidth() + 8}px`);
  return { element: tiles.element, update };
}

function sheetsOf(marks: Marks, isPaper: boolean, part: Part): Sheet[] {
  let room = mostCellsOpen;
  const machinesFirst = [...report.tables].sort((a, b) => Number(b.isMachine) - Number(a.isMachine));
  const tables = machinesFirst.map((table): Sheet => {
    const addresses = new Set(table.cells.map((cell) => cell[5]));
    room -= table.cells.length;
    const startsOpen = room >= 0 || (isPaper && [...addresses].some((address) => marks.isMarked(address)));
    return {
      name: table.name,
      startsOpen,
      has: ({ cell }) => addresses.has(cell),
      draw: () => tableView(table, marks),
    };
  });
  const files = report.files.map(
    (file, i): Sheet => ({
      name: file.name,
      startsOpen: isPaper || (i === 0 && (part === "all" || report.files.length === 1)),
      has: (place) => place.file === file.name && !place.cell,
      draw: () => sourceView(file, marks, isPaper),
    }),
  );
  return [...(part === "files" ? [] : tables), ...(part === "tables" ? [] : files)];
}

/** The user's own tables or source, with the steps of the run numbered on them. */
export function listingView(run: Run | undefined, stage: Stage, fault?: Place, part: Part = "all"): View {
  const marks = new Marks(run, stage, fault);
  const folds = sheetsOf(marks, stage.isPaper, part).map((sheet) => {
    let view: View | undefined;
    const refresh = (): void => {
      if (!element.open) return;
      if (!view) {
        view = sheet.draw();
        element.append(view.element);
      }
      view.update();
    };
    const toggle = (): void => (view ? undefined : refresh());
    const element = html("details", { open: sheet.startsOpen, toggle }, html("summary", {}, sheet.name));
    return { sheet, element, refresh };
  });
  const legend = unreachedSpots.size > 0 && html("span", { class: "unreached legend" }, labels().unreached);
  const title = report.tables.length > 0 && part !== "files" ? labels().tables : labels().source;
  const element = panel("listing", title, [legend], ...folds.map((fold) => fold.element));
  return {
    element,
    update(): void {
      marks.update();
      const wanted = run || !fault ? marks.places : [fault];
      for (const fold of folds) {
        if (wanted.some((place) => fold.sheet.has(place))) fold.element.open = true;
        fold.refresh();
      }
      const spot = element.querySelector(run ? "details[open] .current" : ".faulty");
      reveal(spot?.querySelector("mark") ?? spot);
    },
  };
}
