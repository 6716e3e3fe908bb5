import { report } from "./data";
import { diagramView } from "./diagram";
import { button, type Child, html } from "./dom";
import { type Finding, witnessName } from "./findings";
import { kindName, labels } from "./labels";
import { listingView } from "./listing";
import { clamp } from "./lists";
import { shortName } from "./places";
import { plotView } from "./plot";
import { Run } from "./run";
import { sequenceView } from "./sequence";
import { stepBar, stepList } from "./steps";
import { valuesView } from "./values";
import { type Stage, shownSteps, type View } from "./view";

function copyable(text: string): HTMLElement {
  const code = html("code", {}, text);
  const copy = button(labels().copy, labels().copy, async () => {
    // Where the clipboard is refused, the reader is left with the text selected.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard.writeText(text);
    copy.textContent = labels().copied;
  });
  return html("p", { class: "avoid" }, html("span", { class: "faint" }, labels().avoid), code, copy);
}

/** The views of one finding, or of the model alone, all at one current step. */
export class Scene implements Stage {
  readonly element: HTMLElement;
  readonly first: number;
  readonly last: number;
  current: number;
  private readonly run: Run | undefined;
  private readonly views: View[] = [];
  private frame = 0;

  /** It opens at `step`, or at the end of the run, where the fault is. `moved` hears of each later step. */
  constructor(
    private readonly finding: Finding | undefined,
    step: number | undefined,
    readonly isPaper: boolean,
    private readonly moved: (step: number) => void = () => {},
  ) {
    const { trace, violation } = finding ?? {};
    const run = trace ? new Run(trace) : undefined;
    const contrast = violation?.contrast.map(({ title, trace }) => ({ title, run: new Run(trace) })) ?? [];
    const sideBySide = contrast.map((side) => side.run);
    const runs = run ? [run, ...sideBySide] : sideBySide;
    this.run = run;
    this.first = runs.length > 0 ? Math.min(...runs.map((each) => each.first)) : 0;
    this.last = Math.max(0, ...runs.map((each) => each.last));
    this.current = clamp(step ?? run?.last ?? this.last, this.first, this.last);

    const hasListing = report.tables.length + report.files.length > 0;
    // A rule and the line of code that is held to it stand side by side.
    const hasBoth = report.tables.length > 0 && report.files.length > 0;
    const rules = hasBoth && listingView(run, this, violation?.place, "tables");
    const listing = hasListing && listingView(run, this, violation?.place, hasBoth ? "files" : "all");
    const sequence = run !== undefined && sequenceView(labels().sequence, run, this);
    const diagram = report.diagrams.length > 0 && diagramView(run, this);
    const hasValues = run !== undefined && run.variables.length > 0;
    const subject = `${finding?.check.statement} ${violation?.message}`;
    this.element = html(
      "section",
      { class: "scene" },
      this.heading(),
      runs.length > 0 && this.added(stepBar(run, this, this.first, this.last, () => this.forward())),
      this.shelf(
        "contrast",
        contrast.map((side) => sequenceView(side.title, side.run, this, sideBySide)),
      ),
      this.shelf(run ? "upper" : "upper alone", [rules || sequence, listing, !run && diagram]),
      this.shelf(
        "lower",
        run
          ? [
              hasValues && valuesView(run, this),
              hasValues && plotView(run, this, subject),
              diagram,
              hasBoth && sequence,
            ]
          : [],
      ),
      this.shelf("list", run ? [stepList(run, this)] : []),
    );
  }

  /** Steps may come faster than they can be drawn, so only the latest is. */
  go(step: number): void {
    this.current = clamp(step, this.first, this.last);
    this.moved(this.current);
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.update());
  }

  /** After the last step of a loop comes its first. */
  forward(): void {
    this.go(this.current === this.last ? (this.run?.loop ?? this.last) : this.current + 1);
  }

  update(): void {
    for (const view of this.views) view.update();
  }

  private added(view: View): HTMLElement {
    this.views.push(view);
    return view.element;
  }

  private shelf(name: string, views: (View | false)[]): Child {
    const panels = views.flatMap((view) => (view ? this.added(view) : []));
    return panels.length > 0 && html("div", { class: `shelf ${name}` }, panels);
  }

  private heading(): Child[] {
    if (!this.finding)
      return [
        report.diagrams.length + report.tables.length + report.files.length > 0 && html("h2", {}, labels().model),
      ];
    const { check, violation } = this.finding;
    const kind = violation ? kindName(violation.kind) : witnessName();
    const place = violation && html("span", { class: "faint" }, shortName(violation.place));
    return [
      html("h2", {}, `${check.name}: `, html("span", { class: violation ? "fault" : "" }, kind), " ", place),
      html("p", { class: "message" }, violation?.message ?? (check.reason || check.statement)),
      ...(violation?.remarks ?? []).map(({ place, text }) =>
        html("p", { class: "remark" }, html("span", { class: "faint" }, shortName(place)), " ", text),
      ),
      ...this.remarks().map((remark) => html("p", { class: "remark" }, remark)),
      violation?.avoid && copyable(violation.avoid),
    ];
  }

  private remarks(): string[] {
    const { run } = this;
    if (!run) return [];
    const words = labels();
    const [first, last] = shownSteps(run, this);
    return [
      run.loop !== undefined && `↻ ${words.loop(run.loop, run.last)}`,
      run.stays && words.stays,
      !run.trace.isShortest && words.notShortest,
      run.first > 0 && words.skipped(run.first),
      last - first < run.steps.length && words.printedPart(first, last),
    ].filter((remark) => remark !== false);
  }
}
