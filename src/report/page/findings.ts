import { type Check, report, type Trace, type Violation } from "./data";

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
