import { button, type Child, html } from "./dom";
import { labels } from "./labels";
import { clamp, range } from "./lists";
import type { Run } from "./run";

/** What the views of one run share. */
export interface Stage {
  readonly current: number;
  /** Paper does not scroll, so all is drawn at once. */
  readonly isPaper: boolean;
  go(step: number): void;
}

export interface View {
  element: HTMLElement;
  /** Catches up with the current step. The element is in the document by then. */
  update(): void;
}

export function panel(name: string, title: string, tools: Child[], ...content: Child[]): HTMLElement {
  const enlarge = button("⤢", labels().enlarge, () => {
    element.classList.toggle("enlarged");
    dispatchEvent(new Event("resize"));
    element.scrollIntoView({ block: "nearest" });
  });
  const header = html("header", {}, html("h3", {}, title), tools, enlarge);
  const element = html("section", { class: `panel ${name}` }, header, html("div", { class: "scroller" }, content));
  return element;
}

const mostPrintedSteps = 300;

/** The first and last rows of a view that has one for each step. */
export function shownSteps(run: Run, stage: Stage): [number, number] {
  if (!stage.isPaper || run.steps.length <= mostPrintedSteps) return [run.first, run.last];
  const first = clamp(stage.current - mostPrintedSteps / 2, run.first, run.last - mostPrintedSteps);
  return [first, first + mostPrintedSteps];
}

interface Rows {
  first: number;
  last: number;
  height: number;
  perTile: number;
  /** Whether all rows are drawn, in sight or not. */
  isEager: boolean;
  draw(first: number, last: number): Element[];
}

/** Rows of one height, of which only the tiles near the visible part of the panel are drawn. */
export class Tiles {
  readonly element: HTMLElement;
  private readonly tiles: HTMLElement[];
  private marked: number[] = [];
  private isStarted = false;

  constructor(private readonly rows: Rows) {
    this.tiles = range(0, this.tileOf(rows.last)).map((index) => {
      const [first, last] = this.rowsOf(index);
      return html("div", { class: "tile", style: `--height:${(last - first + 1) * rows.height}px` });
    });
    this.element = html("div", {}, this.tiles);
  }

  /** Draws again the rows that were marked and those that are now. */
  mark(rows: number[]): void {
    if (!this.isStarted) this.start();
    const marked = rows.map((row) => this.tileOf(row));
    for (const index of new Set([...this.marked, ...marked])) this.draw(index);
    this.marked = marked;
  }

  private start(): void {
    this.isStarted = true;
    if (this.rows.isEager) {
      for (const index of this.tiles.keys()) this.draw(index);
      return;
    }
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          if (isIntersecting && !target.hasChildNodes()) this.draw(this.tiles.indexOf(target as HTMLElement));
          if (!isIntersecting && target.hasChildNodes() && !target.querySelector(".current")) target.replaceChildren();
        }
      },
      { root: this.element.closest(".scroller"), rootMargin: "400px 100000px" },
    );
    for (const tile of this.tiles) observer.observe(tile);
  }

  private draw(index: number): void {
    this.tiles[index]?.replaceChildren(...this.rows.draw(...this.rowsOf(index)));
  }

  private tileOf(row: number): number {
    return Math.floor((row - this.rows.first) / this.rows.perTile);
  }

  private rowsOf(index: number): [number, number] {
    const first = this.rows.first + index * this.rows.perTile;
    return [first, Math.min(this.rows.last, first + this.rows.perTile - 1)];
  }
}
