import { type Check, type Diagnostic, report, type Verdict } from "./data";
import { type Child, classes, html } from "./dom";
import { exhibitView } from "./exhibits";
import { type Finding, findings, lengthOf, witnessName } from "./findings";
import { kindName, labels } from "./labels";
import { entry } from "./lists";
import { shortName } from "./places";

const mostDiagnostics = 1000;
const mostWarningsOpen = 5;
const mostHoldingOpen = 12;
const signs = { holds: "✓", violated: "✕", inconclusive: "?", error: "!" };

/** Without a search nothing was proved, so it must not read "holds". */
function verdictName(verdict: Verdict): string {
  const isProof = report.statistics !== null || report.summary?.success === "proved";
  return verdict === "holds" && !isProof ? labels().passed : labels()[verdict];
}

function banner(): HTMLElement {
  const { verdict, checks, statistics, assumptions, summary } = report;
  const words = labels();
  const alike = checks.filter((check) => check.verdict === verdict).length;
  const figures = statistics && [
    words.figures(statistics.states, statistics.transitions, statistics.depth),
    statistics.time,
    statistics.memory,
  ];
  return html(
    "div",
    { class: `banner ${verdict}` },
    html("strong", {}, `${signs[verdict]} ${verdictName(verdict)}`),
    verdict === "holds" && assumptions.length > 0 && html("b", {}, words.underAssumptions),
    alike > 0 && html("span", {}, words.tally(alike, checks.length)),
    summary && html("span", {}, summary.text),
    !statistics && !summary && checks.length > 0 && verdict === "holds" && html("b", {}, words.notSearched),
    figures && html("span", { class: "figures" }, figures.join(" · ")),
  );
}

function caveats(): Child[] {
  const { assumptions, limit } = report;
  const items = assumptions.map((assumption) => html("li", {}, assumption));
  return [
    limit && html("p", { class: "caveat" }, html("b", {}, labels().stopped), `: ${limit}`),
    items.length > 0 && html("div", { class: "caveat" }, html("b", {}, labels().assumptions), html("ul", {}, items)),
  ];
}

function diagnosticList(summary: string, diagnostics: Diagnostic[], open: boolean): Child {
  const item = ({ severity, place, message }: Diagnostic): HTMLElement =>
    html(
      "li",
      {},
      html("span", { class: `pill ${severity}` }, labels()[severity]),
      html("span", { class: "faint" }, shortName(place)),
      message,
    );
  const rest = diagnostics.length - mostDiagnostics;
  const list = html(
    "ul",
    {},
    diagnostics.slice(0, mostDiagnostics).map(item),
    rest > 0 && html("li", {}, labels().more(rest)),
  );
  return diagnostics.length > 0 && html("details", { class: "diagnostics", open }, html("summary", {}, summary), list);
}

function diagnostics(): Child[] {
  const [errors, warnings, notes] = ["error", "warning", "note"].map((severity) =>
    report.diagnostics.filter((diagnostic) => diagnostic.severity === severity),
  ) as [Diagnostic[], Diagnostic[], Diagnostic[]];
  return [
    diagnosticList(labels().error, errors, true),
    diagnosticList(labels().warnings(warnings.length), warnings, warnings.length <= mostWarningsOpen),
    diagnosticList(labels().notes(notes.length), notes, false),
  ];
}

/** The verdict of the whole and of each check, with a button for each finding. */
export function verdicts(shown: Finding | undefined, show: (finding: Finding) => void): HTMLElement {
  const words = labels();
  const byCheck = new Map<Check, Finding[]>();
  for (const finding of findings) entry(byCheck, finding.check, () => []).push(finding);
  const line = (finding: Finding): HTMLElement => {
    const { violation, trace } = finding;
    const name = trace
      ? `${violation ? words.counterexample : witnessName()} · ${words.stepCount(lengthOf(trace))}`
      : words.details;
    return html(
      "div",
      { class: "finding" },
      html("button", { type: "button", "aria-pressed": String(finding === shown), click: () => show(finding) }, name),
      violation &&
        html(
          "span",
          {},
          html("b", {}, kindName(violation.kind)),
          " ",
          html("span", { class: "faint" }, shortName(violation.place)),
        ),
    );
  };
  const row = (check: Check): HTMLElement =>
    html(
      "tr",
      {},
      html(
        "td",
        {},
        html("span", { class: classes({ pill: true, [check.verdict]: true }) }, verdictName(check.verdict)),
      ),
      html("th", { colspan: check.statement === check.name ? 2 : 1 }, check.name),
      check.statement !== check.name && html("td", {}, html("code", {}, check.statement)),
      html(
        "td",
        {},
        check.isVacuous && html("div", { class: "doubt" }, words.vacuous),
        check.reason && html("div", {}, check.reason),
        byCheck.get(check)?.map(line),
      ),
    );
  const isPlain = (check: Check): boolean => check.verdict === "holds" && !check.isVacuous && !check.witness;
  const plain = report.checks.filter(isPlain);
  const isFolded = plain.length > mostHoldingOpen;
  const table = (checks: Check[]): HTMLElement => html("table", { class: "checks" }, checks.map(row));
  return html(
    "section",
    { class: "verdicts" },
    banner(),
    caveats(),
    table(report.checks.filter((check) => !isFolded || !isPlain(check))),
    isFolded &&
      html(
        "details",
        {},
        html("summary", {}, `${verdictName("holds")}: ${words.tally(plain.length, report.checks.length)}`),
        table(plain),
      ),
    report.value && html("p", { class: "value" }, html("b", {}, words.value), " ", html("code", {}, report.value)),
    report.exhibits.map(exhibitView),
    diagnostics(),
  );
}
