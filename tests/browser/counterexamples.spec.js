import { expect, expectStep, messages, openReport, test, valueCell, walkThrough, written } from "./reports.js";

const named = (result, name) => result.checks.find((check) => check.name === name);

test("a safety counterexample of a table design", async ({ page }) => {
  const result = await openReport(page, ["examples/microwave.md"]);
  await expect(page.locator(".banner")).toContainText("Violated");
  await expect(page.locator("h2")).toHaveText("safety: Impossible event Magnetron!B3");
  await expectStep(page, 6);
  await expect(page.locator(".account")).toContainText("Fails here");
  await expect(page.locator(".listing .faulty")).toHaveAttribute("data-cell", "Magnetron!B3");
  await expect(page.locator(".sequence .actor")).toHaveText(["outside", "Control", "Magnetron"]);
  await expect(page.locator(".stimulus")).toHaveText(["door = shut", "door = open", ""]);
  expect(await messages(page)).toEqual([
    ["1", "2"],
    ["3", "4"],
    ["5", "6"],
  ]);
  await walkThrough(page, named(result, "safety"));

  await page.locator('[data-cell="Control!C3"]').click();
  await expectStep(page, 3);
  await expect(page.locator(".node.current text")).toHaveText("Paused");
  await page.locator(".edge.visited", { hasText: "start" }).locator("text").click();
  await expectStep(page, 1);
  await page.locator('[data-step="4"] .box').click();
  await expectStep(page, 4);
  await expect(page.locator(".node.current text")).toHaveText("Off");
  await page.locator(".steps .row").nth(2).click();
  await expectStep(page, 2);
  await page
    .locator(".plot svg")
    .last()
    .click({ position: { x: 90, y: 30 } });
  await expectStep(page, 0);
});

test("a lasso of a table design", async ({ page }) => {
  const check = named(await openReport(page, ["tests/browser/lift.md"]), "leaves");
  await expect(page.locator(".remark")).toContainText("for ever");
  await walkThrough(page, check);
  await page.getByRole("button", { name: "Next step" }).click();
  await expectStep(page, check.loop + 1);
  await expect(page.locator(".account")).toContainText("in the loop");
  await expect(page.locator(".sequence .band.repeats")).toHaveCount(check.trace.length - check.loop);
  await expect(page.locator('[data-cell="Lift!F2"]')).toHaveClass(/unreached/);
  await expect(page.locator('[data-cell="Lift!D5"]')).not.toHaveClass(/unreached/);

  await page.getByRole("button", { name: "Witness" }).click();
  await expect(page.locator("h2")).toHaveText("can_move: Witness");
  await expect(valueCell(page, "Lift")).toHaveText("Closing → Moving");
  await expect(page).toHaveURL(/run=2/);
});

test("a safety counterexample of a Promela model", async ({ page }) => {
  const check = named(await openReport(page, ["examples/ticket-gate.pml"]), "safety");
  await expect(page.locator(".listing .faulty code")).toContainText("assert(inside == 1)");
  await walkThrough(page, check);
  const visits = check.trace.flatMap((step, i) => (step.event === "inside++" ? [i + 1] : []));
  const line = page.locator(".source-line", { hasText: "inside++" });
  await expect(line.locator(".badge")).toHaveText(visits.map(String));
  for (const visit of visits) {
    await line.locator("code").click();
    await expectStep(page, visit);
  }
  await expect(page.locator('.series[data-name="inside"] .now')).toHaveText("2");
});

test("a lasso of a Promela model", async ({ page }) => {
  const check = named(await openReport(page, ["tests/browser/relay.pml"]), "is_served");
  const numberOf = (text) => check.trace.findIndex((step) => step.event.replaceAll(" ", "") === text) + 1;
  await expect(page.locator(".loop-mark")).toContainText(`Steps ${check.loop + 1} to ${check.trace.length} repeat`);
  expect(await messages(page)).toContainEqual([numberOf("requests!request"), numberOf("requests?request")].map(String));
  const meeting = page.locator(`[data-step="${numberOf("replies!retry")}"]`);
  await expect(meeting.locator(".rendezvous")).toHaveText("retry");
  await expect(meeting.locator(".box")).toHaveCount(2);
  await walkThrough(page, check);
  await page.keyboard.press("ArrowRight");
  await expectStep(page, check.loop + 1);
  await meeting.locator(".box").first().click();
  await expect(page.locator(".source-line.current code")).toHaveText([/replies \? reply/, /replies ! retry/]);
  await expect(page.locator(".source-line.unreached code")).toContainText(['printf("never")']);
});

test("a run of 10,000 steps is drawn only where it is looked at", async ({ page }) => {
  const model = written(
    "long.pml",
    "short n; active proctype p() { do\n:: n < 5000 ->\nn++\n:: else -> assert(false)\nod }",
  );
  const { trace } = named(await openReport(page, [model], "#step=7000"), "safety");
  expect(trace.length).toBeGreaterThan(10_000);
  await expectStep(page, 7000);
  await expect(valueCell(page, "n")).toHaveText("3499 → 3500");
  await page.keyboard.press("End");
  await expectStep(page, trace.length);
  await page.locator(".sequence .scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
  await page.locator('[data-step="3"] .box').click();
  await expectStep(page, 3);
  expect(await page.locator("*").count()).toBeLessThan(5000);
});

test("of a large diagram, what is near the current state is shown", async ({ page }) => {
  const model = written("chain.pml", `byte n; active proctype p() {\n${"n++;\n".repeat(100)}assert(false) }`);
  await openReport(page, [model], "#step=50");
  await expect(page.locator(".node.current text")).toHaveText("line 52");
  await expect(page.locator(".node")).toHaveCount(12);
  await page.getByRole("button", { name: "Show all" }).click();
  await expect(page.locator(".edge")).toHaveCount(
    await page
      .locator(".node")
      .count()
      .then((states) => states - 1),
  );
  expect(await page.locator(".node").count()).toBeGreaterThan(100);
});
