import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { expect, expectStep, openReport, test, valueCell } from "./reports.js";

test("a rule beside the line that breaks it, with both values plotted", async ({ page }) => {
  const code = test.info().outputPath("src");
  cpSync("examples/orders/src", code, { recursive: true });
  const policy = `${code}/shop/ApprovalPolicy.java`;
  writeFileSync(policy, readFileSync(policy, "utf8").replace(">= MANAGER_LIMIT", "> MANAGER_LIMIT"));
  await openReport(page, ["examples/orders/orders.md", "--code", code, "--property", "safety"], "", "conform");
  await expectStep(page, 4);

  const rule = page.locator('[data-cell="Deciding!G1"].current');
  const line = page.locator(".source-line.faulty");
  await expect(line).toContainText("return order.total() > MANAGER_LIMIT;");
  await line.scrollIntoViewIfNeeded();
  await expect(rule).toBeInViewport();
  const panelOf = (part) => page.locator(".panel", { has: part }).boundingBox();
  const [left, right] = [await panelOf(rule), await panelOf(line)];
  expect(left.y).toBe(right.y);
  expect(left.x + left.width).toBeLessThanOrEqual(right.x);

  // The rule can be read: its column is lit, and the conditions have not scrolled out of sight.
  await expect(page.locator('[data-cell="Deciding!G7"]')).toHaveClass(/in-rule/);
  await expect(page.locator('[data-cell="Deciding!F7"]')).not.toHaveClass(/in-rule/);
  await expect(page.getByRole("cell", { name: "items * 50 >= 150" })).toBeInViewport({ ratio: 0.9 });

  const series = page.locator('.series[data-name="status"]');
  await expect(series.locator(".now")).toHaveText([/specification: escalated/, /code: approved/]);
  const [specified, actual] = await series
    .locator(".curve")
    .evaluateAll((curves) => curves.map((curve) => curve.getAttribute("d").split("L")));
  expect(actual.slice(0, -1)).toEqual(specified.slice(0, -1));
  expect(actual.at(-1)).not.toEqual(specified.at(-1));
  await expect(valueCell(page, "status (code)")).toHaveText("submitted → approved");

  await page.keyboard.press("ArrowLeft");
  await expect(page.locator('[data-cell="Submitting!G9"]')).toHaveClass(/in-rule/);
  await expect(page.locator('[data-cell="Deciding!G7"]')).not.toHaveClass(/in-rule/);
});
