import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";

const root = fileURLToPath(new URL("../..", import.meta.url));

export { expect };

// Every test also fails if the page throws, logs an error, opens a dialog or asks for another file.
export const test = base.extend({
  page: async ({ page }, use) => {
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.stack));
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("dialog", (dialog) => troubles.push(`a dialog: ${dialog.message()}`));
    page.on("request", (request) => request.isNavigationRequest() || troubles.push(`a request: ${request.url()}`));
    await use(page);
    expect(troubles).toEqual([]);
  },
});

/** Runs hanrei, opens its report, and returns what `--json` says. */
export async function openReport(page, options, hash = "", verb = "check") {
  const report = test.info().outputPath("report.html");
  const command = [verb, ...options, "--json", "--report", report];
  const { stdout } = spawnSync(process.env.HANREI_PROGRAM, command, { cwd: root, maxBuffer: 1 << 28 });
  await page.goto(pathToFileURL(report) + hash);
  return JSON.parse(stdout);
}

export async function openSpecimen(page, name, hash = "") {
  const report = written(`${name}.html`, execFileSync(process.env.HANREI_SPECIMENS, [name], { maxBuffer: 1 << 28 }));
  await page.goto(pathToFileURL(report) + hash);
}

export function written(name, content) {
  const path = test.info().outputPath(name);
  writeFileSync(path, content);
  return path;
}

export async function expectStep(page, step) {
  await expect(page.locator("output")).toHaveText(new RegExp(` ${step} / `));
  await expect(page.locator(".sequence .step.lit")).toHaveAttribute("data-step", String(step));
  await expect(page.locator(".steps .current .number")).toHaveText(String(step));
}

export function valueCell(page, name) {
  return page.locator(".values tr", { has: page.getByText(name, { exact: true }) }).locator("td");
}

/** Steps through a check's run by the arrow key, and compares every view with the JSON at each step. */
export async function walkThrough(page, check) {
  await page.keyboard.press("Home");
  await expectStep(page, 0);
  for (const [i, step] of check.trace.entries()) {
    await page.keyboard.press("ArrowRight");
    await expectStep(page, i + 1);
    await expect(page.locator(".account > b")).toHaveText(step.machine);
    await expect(page.locator(".account > code")).toHaveText(step.event);
    const place = step.cell ? `[data-cell="${step.cell}"]` : `[data-line="${step.line}"]`;
    await expect(page.locator(`.listing ${place}.current .badge.lit`)).toHaveText(String(i + 1));
    await expect(page.locator(".values .changed")).toHaveCount(step.changes.length);
    for (const { name, from, to } of step.changes) await expect(valueCell(page, name)).toHaveText(`${from} → ${to}`);
    if (!step.fails) await expect(page.locator(".diagram .edge.lit")).toContainText(step.event);
  }
}

export function messages(page) {
  return page.locator(".message[data-from]").evaluateAll((all) => all.map(({ dataset }) => [dataset.from, dataset.to]));
}
