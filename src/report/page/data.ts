// What page_data.cpp writes. Parts that do not apply are empty, zero or null.

export type Verdict = "holds" | "violated" | "error" | "inconclusive";
export type NamedValue = [name: string, value: string];

export interface Place {
  file: string;
  line: number;
  column: number;
  cell: string;
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  place: Place;
  message: string;
  unreached: Place[];
}

export interface Message {
  queue: string;
  text: string;
}

export interface Move {
  actor: string;
  diagram: number;
  arrow: number;
}

export interface Action {
  actor: string;
  event: string;
  place: Place;
  otherPlaces: Place[];
  inputs: NamedValue[];
  notes: string[];
  moves: Move[];
  takes: Message | null;
  sends: Message[];
  handedOver: string;
  isStimulus: boolean;
  fails: boolean;
}

export interface Trace {
  /** How many steps before `steps` are left out. `variables` has the values after them. */
  skipped: number;
  variables: NamedValue[];
  actions: Action[];
  steps: [action: number, changes: [variable: number, value: string][]][];
  /** For each message in the order of sending, the number of the step that takes it, or 0. */
  takers: number[];
  /** The steps after this one repeat. */
  loopStart: number | null;
  isShortest: boolean;
}

export interface Violation {
  kind: string;
  message: string;
  place: Place;
  trace: Trace | null;
  avoid: string;
  remarks: { place: Place; text: string }[];
  contrast: { title: string; trace: Trace }[];
}

export interface Check {
  name: string;
  statement: string;
  verdict: Verdict;
  reason: string;
  violations: Violation[];
  witness: Trace | null;
  isVacuous: boolean;
}

export type Cell = [row: number, column: number, rows: number, columns: number, text: string, address: string];

export interface Table {
  name: string;
  rowNames: string[];
  columnNames: string[];
  cells: Cell[];
  isMachine: boolean;
}

export interface SourceFile {
  name: string;
  text: string;
}

export interface Arrow {
  sources: number[];
  target: number;
  label: string;
  place: Place;
}

export interface Diagram {
  name: string;
  states: string[];
  initial: number;
  arrows: Arrow[];
  isEnvironment: boolean;
}

export interface Row {
  cells: string[];
  place: Place;
  tone: "plain" | "good" | "doubtful" | "bad";
}

export interface Exhibit {
  title: string;
  columns: string[];
  rows: Row[];
  isDetail: boolean;
}

export interface Report {
  verdict: Verdict;
  checks: Check[];
  assumptions: string[];
  statistics: { states: number; transitions: number; depth: number; time: string; memory: string } | null;
  limit: string;
  diagnostics: Diagnostic[];
  summary: { success: string; text: string } | null;
  value: string;
  exhibits: Exhibit[];
  tables: Table[];
  files: SourceFile[];
  diagrams: Diagram[];
}

export const report: Report = JSON.parse(document.getElementById("data")?.textContent ?? "");
