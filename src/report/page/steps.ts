import type { Action } from "./data";
import { transition } from "./difference";
import { button, type Child, classes, html, refill, reveal } from "./dom";
import { textWidth } from "./drawing";
import { labels } from "./labels";
import { largest, range } from "./lists";
import { shortName } from "./places";
import type { Run, Step } from "./run";
import { panel, type Stage, shownSteps, Tiles, type View } from "./view";

const mostEffects = 12;

function effectsOf({ action, changes }: Step): Child[] {
  const chip = (...content: (Child | Child[])[]): HTMLElement => html("span", { class: "effect" }, ...content);
  const ofValues = changes.filter(({ from, to }) => from && to);
  return [
    action.fails && html("span", { class: "pill violated" }, labels().failsHere),
    ...action.inputs.map(([name, value]) =>
      chip(html("span", { class: "faint" }, `${labels().given} `), `${name} = ${value}`),
    ),
    ...ofValues.slice(0, mostEffects).map(({ name, from, to }) => chip(`${name}: `, transition(from, to))),
    ofValues.length > mostEffects && chip(labels().more(ofValues.length - mostEffects)),
    ...action.notes.map((note) => chip(html("i", {}, note))),
  ];
}

function partsOf(step: Step | undefined): HTMLElement[] {
  if (!step) return [html("b", {}, labels().start)];
  const { actor, event, place } = step.action;
  return [
    html("b", { title: actor }, actor),
    html("code", { title: event }, event),
    html("span", { class: "faint" }, shortName(place)),
    html("span", { class: "effects" }, effectsOf(step)),
  ];
}

/** The controls, and what the current step does. They reach from `first` to `last`, which a contrast may widen. */
export function stepBar(run: Run | undefined, stage: Stage, first: number, last: number, forward: () => void): View {
  const words = labels();
  const slider = html("input", { type: "range", min: first, max: last, "aria-label": words.step });
  slider.addEventListener("input", () => stage.go(slider.valueAsNumber));
  const counter = html("output");
  const account = html("div", { class: "account", "aria-live": "polite" });
  const controls = html(
    "div",
    { class: "controls" },
    button("⇤", words.firstStep, () => stage.go(first)),
    button("←", words.previousStep, () => stage.go(stage.current - 1)),
    button("→", words.nextStep, forward),
    button("⇥", words.lastStep, () => stage.go(last)),
    slider,
    counter,
  );
  return {
    element: html("div", { class: "step-bar" }, controls, account),
    update(): void {
      slider.valueAsNumber = stage.current;
      refill(counter, `${words.step} ${stage.current} / ${last}`);
      if (!run) return;
      const number = run.nearest(stage.current);
      refill(
        account,
        run.repeats(number) && html("span", { class: "pill loop" }, `↻ ${words.inLoop}`),
        partsOf(run.step(number)),
      );
    },
  };
}

export function stepList(run: Run, stage: Stage): View {
  const row = (number: number): HTMLElement =>
    html(
      "div",
      {
        class: classes({ row: true, current: number === stage.current, repeats: run.repeats(number) }),
        click: () => stage.go(number),
      },
      html("span", { class: "number" }, String(number)),
      partsOf(run.step(number)),
    );
  const [first, last] = shownSteps(run, stage);
  const draw = (from: number, to: number): HTMLElement[] => range(from, to).map(row);
  const tiles = new Tiles({
    first,
    last,
    height: 26,
    perTile: 20,
    isEager: stage.isPaper || last - first <= 100,
    draw,
  });
  const column = (textOf: (action: Action) => string, scale: number, most: string): string =>
    `min(${largest(
      run.trace.actions.map((action) => scale * textWidth(textOf(action))),
      40,
    )}px, ${most})`;
  const columns = [
    column(({ actor }) => actor, 1.3, "16%"),
    column(({ event }) => event, 1.4, "30%"),
    column(({ place }) => shortName(place), 1.2, "16%"),
  ];
  tiles.element.style.setProperty("--columns", columns.join(" "));
  return {
    element: panel("steps", labels().steps, [], tiles.element),
    update(): void {
      tiles.mark([stage.current]);
      reveal(tiles.element.querySelector(".current"));
    },
  };
}
