import { defineConfig } from "@playwright/test";

// CTest sets these, and the paths that reports.js reads.
const { HANREI_CHROMIUM, HANREI_OUTPUT } = process.env;

export default defineConfig({
  outputDir: HANREI_OUTPUT,
  reporter: "list",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    locale: "en-GB",
    offline: true,
    viewport: { width: 1440, height: 1000 },
    launchOptions: { executablePath: HANREI_CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
  },
});
