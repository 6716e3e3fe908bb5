import { joined, transition } from "./difference";
import { type Child, classes, html, refill, reveal } from "./dom";
import { labels } from "./labels";
import { entry } from "./lists";
import type { Run, Variable } from "./run";
import { panel, type Stage, type View } from "./view";

const mostRows = 150;
const mostElements = 32;

/** A variable, or the elements of an array. */
interface Row {
  name: string;
  isArray: boolean;
  variables: Variable[];
}

function rowNameOf(run: Run, name: string): string {
  return run.actors.has(name) ? name : name.replace(/\[\d+\]$/, "[]");
}

function rowsOf(run: Run): Row[] {
  const instances = new Set([...run.actors].map((actor) => actor.replace(/\[\d+\]$/, "[]")));
  const rows = new Map<string, Row>();
  for (const variable of run.variables) {
    const array = rowNameOf(run, variable.name);
    const name = instances.has(array) ? variable.name : array;
    entry(rows, name, () => ({ name, isArray: name !== variable.name, variables: [] })).variables.push(variable);
  }
  const varies = (row: Row): number => Number(row.variables.some((variable) => variable.varies));
  return [...rows.values()].sort((a, b) => varies(b) - varies(a));
}

function shownValue({ isArray, variables }: Row, step: number, changed: Set<string>): Child[] {
  const shown = (variable: Variable): Child[] =>
    changed.has(variable.name) ? transition(variable.after(step - 1), variable.after(step)) : [variable.after(step)];
  if (!isArray) return variables.flatMap(shown);
  const elements: Child[][] = [];
  let isGap = false;
  for (const [i, variable] of variables.entries()) {
    const isChanged = changed.has(variable.name);
    const index = isChanged && html("sub", {}, variable.name.slice(variable.name.lastIndexOf("[")));
    const isLeftOut = i >= mostElements && !isChanged;
    if (!isLeftOut) elements.push([html("span", { title: variable.name }, index, shown(variable))]);
    else if (!isGap) elements.push(["…"]);
    isGap = isLeftOut;
  }
  return joined("[", elements, "]");
}

export function valuesView(run: Run, stage: Stage): View {
  const rows = rowsOf(run);
  const body = html("tbody");
  const filter = html("input", {
    type: "search",
    placeholder: labels().filter,
    "aria-label": labels().filter,
    input: update,
  });

  // A search for "a[40]" finds the element that the row of the array leaves out.
  function matches(row: Row, wanted: string): Row[] {
    if (row.name.toLowerCase().includes(wanted)) return [row];
    const elements = row.variables.filter(({ name }) => name.toLowerCase().includes(wanted));
    return elements.map((variable) => ({ name: variable.name, isArray: false, variables: [variable] }));
  }

  function update(): void {
    const step = run.nearest(stage.current);
    const changed = new Set(run.step(step)?.changes.map(({ name }) => name));
    const isChanged = (row: Row): boolean => row.variables.some(({ name }) => changed.has(name));
    const present = rows
      .flatMap((row) => matches(row, filter.value.toLowerCase()))
      .filter((row) => row.variables[0]?.after(step) || isChanged(row));
    const shown = present.filter((row, i) => i < mostRows || isChanged(row));
    refill(
      body,
      shown.map((row) =>
        html(
          "tr",
          { class: classes({ changed: isChanged(row) }) },
          html("th", { title: row.name }, row.name),
          html("td", {}, shownValue(row, step, changed)),
        ),
      ),
      shown.length < present.length &&
        html("tr", {}, html("td", { colspan: 2, class: "faint" }, labels().more(present.length - shown.length))),
    );
    reveal(body.querySelector(".changed"));
  }

  return { element: panel("values", labels().values, [filter], html("table", {}, body)), update };
}
