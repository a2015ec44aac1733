// Prints the seconds in which the static site solves a pack in Chromium. scripts/bench.py calls it.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

import { startFileHost } from "./setting.js";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const [browser, host] = await Promise.all([chromium.launch({ executablePath }), startFileHost()]);
const page = await browser.newPage();
page.setDefaultTimeout(600_000);
await page.goto(`${host.address}#packs`);
await page.getByLabel("Open files").setInputFiles(process.argv[2]);
await page
  .getByText(/levels? in 1 pack/)
  .first()
  .waitFor();

const began = performance.now();
await page.getByRole("button", { name: "Solve", exact: true }).click();
await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
const seconds = (performance.now() - began) / 1000;
const report = await page.locator("[aria-busy=false] .run").innerText();
console.log(`${seconds.toFixed(1)} s, ${/\d+ optimal/.exec(report) ?? "none optimal"}`);
await browser.close();
host.stop();
