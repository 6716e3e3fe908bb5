import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, expectStep, messages, openReport, openSpecimen, test, valueCell, written } from "./reports.js";

const markup = "</script></title></pre><!--<script><img src=x onerror=alert(1)>&lt;'{0}\ufffd";

test("the address keeps the step, the plot, the language and the theme", async ({ page }) => {
  await openReport(page, ["examples/給湯器.xlsx"], "#step=nonsense&run=99");
  await expectStep(page, 3);
  await page.keyboard.press("ArrowLeft");
  await page.locator('.series[data-name="給湯器"] .remove').click();
  await page.getByRole("button", { name: "Light or dark" }).click();
  await page.getByRole("button", { name: "日本語" }).click();
  await expect(page).toHaveURL(/lang=ja/);
  await page.reload();
  await expectStep(page, 2);
  await expect(page.locator(".banner")).toContainText("違反");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator(".series .name")).toHaveText(["ガス弁"]);
  await page.locator(".plot select").focus();
  await page.locator(".plot select").selectOption("給湯器");
  await expect(page.locator(".series .now")).toHaveText(["点火中", "開"]);
  await page.evaluate(() => location.assign("#step=1"));
  await expectStep(page, 1);
});

test("a design that holds is shown without a run", async ({ page }) => {
  await openReport(page, ["examples/microwave-fixed.md", "--property", "safety"]);
  await expect(page.locator(".banner")).toContainText("Holds");
  await expect(page.locator(".step-bar")).toHaveCount(0);
  await expect(page.locator('[data-cell="Control!B1"]')).toHaveText("Idle");
  await page.locator(".diagram select").selectOption("Magnetron");
  await expect(page.locator(".node text")).toHaveText(["Off", "On"]);
});

test("what weakens a verdict stands beside it", async ({ page }) => {
  await openSpecimen(page, "doubts");
  await expect(page.locator(".banner")).toContainText("Inconclusive");
  for (const text of ["no run meets x == 3", "Vacuously", "memory ran out", "a cell is blank"])
    await expect(page.locator(".verdicts").getByText(text)).toBeVisible();
});

test("the rows of a command's table are marked on the source, in their worst tone", async ({ page }) => {
  await openSpecimen(page, "exhibits");
  await expect(page.locator(".banner")).toContainText("2 of 3 caught");
  await expect(page.locator(".exhibit tr")).toHaveCount(4);
  await expect(page.locator(".source-line.tone-good")).toContainText("x < 1");
  await expect(page.locator(".source-line.tone-bad")).toContainText(/y = 2.*survived.*1 more/);
});

test("a replay that passes does not claim that anything holds", async ({ page }) => {
  const trace = test.info().outputPath("trace.json");
  await openReport(page, ["tests/browser/lift.md", "--property", "leaves", "--trace", trace]);
  const mended = readFileSync("tests/browser/lift.md", "utf8").replace(/Lift == Moving/, "Lift != Broken");
  await openReport(page, [trace, written("lift.md", mended)], "", "replay");
  await expect(page.locator(".banner")).toContainText(/Passed.*no others searched/);
  await expect(page.locator(".verdicts")).not.toContainText("Holds");
});

test("markup in any name stays text, and the option to copy is one word to a shell", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openSpecimen(page, "markup");
  await expect(page).toHaveTitle(markup);
  for (const part of [
    ".checks th",
    ".scene > .message",
    ".account > b",
    ".values th",
    ".source-line code",
    ".node title",
  ])
    await expect(page.locator(part)).toHaveText(markup);
  await expect(page.locator("img")).toHaveCount(0);
  await page.getByRole("button", { name: "Copy" }).click();
  await expect(page.locator(".avoid button")).toHaveText("Copied");
  const option = await page.evaluate(() => navigator.clipboard.readText());
  expect(execFileSync("sh", ["-c", `printf '%s\\n' ${option}`], { encoding: "utf8" })).toBe(`--avoid\n${markup}\n`);
});

test("contrasted runs stand side by side and step together", async ({ page }) => {
  await openSpecimen(page, "contrast");
  const charts = page.locator(".contrast .sequence");
  await expect(charts.locator("h3")).toHaveText(["coin first", "cancel first"]);
  const [left, right] = [await charts.first().boundingBox(), await charts.last().boundingBox()];
  expect(right.y).toBe(left.y);
  await charts
    .first()
    .locator(".band.departs")
    .click({ position: { x: 4, y: 4 } });
  await expect(charts.locator(".lit .box text")).toHaveText(["coin", "cancel"]);
});

test("changes are marked inside collections", async ({ page }) => {
  await openSpecimen(page, "collections", "#step=1");
  await expect(valueCell(page, "queue").locator("del, ins")).toHaveText(["a", "d"]);
  await page.keyboard.press("ArrowRight");
  await expect(valueCell(page, "map").locator("del, ins")).toHaveText(["y", "z"]);
  await expect(valueCell(page, "a[]")).toHaveText("[0, [1]0 → 7]");
  await page.getByRole("searchbox").fill("A[0");
  await expect(page.locator(".values tr")).toHaveText(["a[0]0"]);
});

test("the oldest of two like messages is taken first", async ({ page }) => {
  await openSpecimen(page, "twins");
  expect(await messages(page)).toEqual([
    ["1", "4"],
    ["2", "5"],
    ["3", undefined],
  ]);
});

test("of a run past the limit the end is shown, and the page says so", async ({ page }) => {
  await openSpecimen(page, "overlong");
  await expect(page.locator(".remark")).toContainText("first 7 steps are left out");
  await expectStep(page, 100_007);
  await page.keyboard.press("Home");
  await expectStep(page, 7);
  await expect(valueCell(page, "n")).toHaveText("7");
});

test("paper gets every view of every counterexample, in light colours", async ({ page }) => {
  const design = `${readFileSync("tests/browser/lift.md", "utf8")}| stays | never Lift == Moving |\n`;
  await openReport(page, [written("lift.md", design)], "#theme=dark");
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".screen .scene")).toBeHidden();
  await expect(page.locator(".paper h2")).toContainText(["leaves", "stays"]);
  for (const part of [".sequence .loop-mark", ".listing .badge", ".plot .series", ".diagram .node", ".steps .row"])
    await expect(page.locator(`.paper ${part}`).first()).toBeVisible();
  await expect(page.locator(".paper .panel").first()).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("the verdict and the run are plain text", async ({ page }) => {
    await openReport(page, ["examples/microwave.md"]);
    await expect(page.locator("pre")).toContainText(/^violated.*Magnetron!B3 +FAILS HERE/s);
    await openSpecimen(page, "markup");
    await expect(page.locator("pre")).toContainText("</pre><!--<script><img src=x onerror=alert(1)>&lt;");
  });
});
