import { onNavigation, remember, setting } from "./address";
import { button, html, refill } from "./dom";
import { type Finding, findings } from "./findings";
import { labels, language } from "./labels";
import { Scene } from "./scene";
import { verdicts } from "./verdicts";

const mostPrintedRuns = 10;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const screen = html("main", { class: "screen" });
const paper = html("div", { class: "paper" });
let scene: Scene;

function numberSetting(name: "run" | "step"): number | undefined {
  const number = Number.parseInt(setting(name) ?? "", 10);
  return Number.isNaN(number) ? undefined : number;
}

function shownFinding(): Finding | undefined {
  return findings[(numberSetting("run") ?? 1) - 1] ?? findings[0];
}

function isDark(): boolean {
  return (setting("theme") ?? (prefersDark.matches ? "dark" : "light")) === "dark";
}

function paint(): void {
  document.documentElement.classList.toggle("dark", isDark());
}

function masthead(): HTMLElement {
  const words = labels();
  const translate = (): void => {
    remember("lang", language() === "ja" ? "en" : "ja");
    render();
  };
  const invert = (): void => {
    remember("theme", isDark() ? "light" : "dark");
    paint();
  };
  return html(
    "header",
    { class: "masthead" },
    html("span", { class: "brand" }, "hanrei"),
    html("h1", {}, document.title),
    button(words.otherLanguage, words.otherLanguage, translate),
    button("◐", words.theme, invert),
    button(words.print, words.print, () => print()),
  );
}

function show(finding: Finding): void {
  remember("run", String(findings.indexOf(finding) + 1));
  remember("step");
  render();
  scene.element.querySelector("h2")?.scrollIntoView({ block: "nearest" });
}

function render(): void {
  document.documentElement.lang = language();
  paint();
  scene = new Scene(shownFinding(), numberSetting("step"), false, (step) => remember("step", String(step)));
  refill(screen, masthead(), verdicts(shownFinding(), show), scene.element);
  scene.update();
}

/** Paper has no buttons, so it gets the run on the screen and then the other counterexamples. */
function fillPaper(): void {
  const shown = shownFinding();
  const others = findings.filter((finding) => finding !== shown && finding.violation);
  const scenes = [
    new Scene(shown, scene.current, true),
    ...others.slice(0, mostPrintedRuns - 1).map((other) => new Scene(other, undefined, true)),
  ];
  const unprinted = others.length + 1 - scenes.length;
  refill(
    paper,
    scenes.map(({ element }) => element),
    unprinted > 0 && html("p", {}, labels().unprintedRuns(unprinted)),
  );
  for (const each of scenes) each.update();
}

function onKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "range";
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || scene.first === scene.last)
    return;
  if (event.key === "ArrowRight") scene.forward();
  else if (event.key === "ArrowLeft") scene.go(scene.current - 1);
  else if (event.key === "Home") scene.go(scene.first);
  else if (event.key === "End") scene.go(scene.last);
  else return;
  event.preventDefault();
}

const plain = document.querySelector(".plain");
document.body.append(screen, paper);
render();
plain?.remove();
onNavigation(render);
prefersDark.addEventListener("change", paint);
addEventListener("keydown", onKey);
addEventListener("resize", () => scene.update());
addEventListener("beforeprint", fillPaper);
addEventListener("afterprint", () => refill(paper));
