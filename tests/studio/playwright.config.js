import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export const launchOptions = {
  executablePath:
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
};

export default defineConfig({
  outputDir: "../../target/studio",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  workers: 1,
  reporter: "list",
  use: { launchOptions, viewport: { width: 1366, height: 768 }, screenshot: "only-on-failure", actionTimeout: 15_000 },
});
