import { type Check, report, type Trace, type Violation } from "./data";
import { labels } from "./labels";

/** What can be looked into: a violation, or the witness of a check. */
export interface Finding {
  check: Check;
  violation?: Violation;
  trace: Trace | null;
}

// Violations come first, since the page opens at the first finding.
export const findings: Finding[] = [
  ...report.checks.flatMap((check) =>
    check.violations.map((violation) => ({ check, violation, trace: violation.trace })),
  ),
  ...report.checks.filter((check) => check.witness).map((check) => ({ check, trace: check.witness })),
];

export function lengthOf(trace: Trace): number {
  return trace.skipped + trace.steps.length;
}

/** With no search, the runs are saved ones that were taken again. */
export function witnessName(): string {
  return report.statistics ? labels().witness : labels().replayed;
}
