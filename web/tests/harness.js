// What the tests in Chromium share.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { setTimeout as pause } from "node:timers/promises";
import axe from "axe-core";
import { chromium } from "playwright-core";

import { binary, screenshots, startFileHost } from "./setting.js";

export * from "./setting.js";

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true };
export const SIDE = { viewport: { width: 667, height: 331 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 900 } };

/** The address of the app on each kind of host. */
export const hosts = {};
let browser, served, fileHost;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
  served = spawn(binary, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  hosts.serve = `${(await once(createInterface(served.stdout), "line"))[0]}/`;
  fileHost = await startFileHost();
  hosts.static = fileHost.address;
});

after(async () => {
  served?.kill("SIGKILL");
  fileHost?.stop();
  await browser?.close();
});

/**
 * Opens a page with nothing stored, or else as another tab `beside` a page. It must raise no error, and ask no
 * other server for anything. `prepare` runs in it before its own scripts.
 */
export async function open(context, url, { beside, prepare, ...options } = DESKTOP) {
  const profile = beside?.context() ?? (await browser.newContext(options));
  const page = await profile.newPage();
  if (prepare) await page.addInitScript(prepare);
  const faults = [];
  const home = url.replace(/#.*/, "").replace(/[^/]*$/, "");
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 30_000));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) =>
      message.type() === "error" && !message.location().url.endsWith("/api/app") && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => [home, "blob:", "data:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()),
  );
  context.after(async () => {
    if (context.error && !page.isClosed())
      await page.screenshot({
        path: join(screenshots, `failed-${context.name.replace(/\W+/g, "-")}.png`),
        fullPage: true,
      });
    await (beside ? page : profile).close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Takes a screenshot of a screen that must fit its width, and have no finding of axe-core. */
export async function look(page, name) {
  await page.evaluate(() =>
    Promise.allSettled(
      document
        .getAnimations()
        .filter((moving) => moving.effect.getTiming().iterations === 1)
        .map((moving) => moving.finished),
    ),
  );
  await page.screenshot({ path: join(screenshots, `${name}.png`), fullPage: true });
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    `${name} is wider than the screen`,
  );
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  assert.deepEqual(
    violations.map(({ id, nodes: [first] }) => `${name}, ${id}: ${first.html} ${first.failureSummary}`),
    [],
  );
}

/** Between them they have both hosts, both themes, and a phone both ways up. */
const SETTINGS = [
  ["static", "phone", PHONE, "light"],
  ["serve", "side", SIDE, "dark"],
  ["serve", "desktop", DESKTOP, "light"],
];

/** Runs a test in each setting. It is given the page, and a `look` that names the setting. */
export function everywhere(title, part, run) {
  for (const [host, size, options, colorScheme] of SETTINGS) {
    test(`${title} (${host}, ${size})`, async (context) => {
      const page = await open(context, hosts[host] + part, { ...options, colorScheme });
      await page.locator("main").waitFor();
      await run(page, (name) => look(page, `${name}-${size}`));
    });
  }
}

/** Opens one page of the static site. */
export async function openApp(context, part, options) {
  const page = await open(context, hosts.static + part, options);
  await page.locator("main").waitFor();
  return page;
}

const lastClicks = new WeakMap();

/** Clicks as a person does, who needs a moment before another control at the same spot. */
export async function click(locator) {
  const page = locator.page();
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  const spot = { x: x + width / 2, y: y + height / 2 };
  const last = lastClicks.get(page);
  if (last && Math.hypot(spot.x - last.x, spot.y - last.y) < 30) await pause(last.time + 370 - Date.now());
  await locator.click();
  lastClicks.set(page, { ...spot, time: Date.now() });
}

export const control = (page, name) => page.getByRole("button", { name, exact: true }).first();
export const press = (page, name) => click(control(page, name));
export const unfold = (page, title) => click(page.locator("summary", { hasText: title }));

export const give = (page, files) =>
  page
    .getByLabel("Open files")
    .setInputFiles(
      Object.entries(files).map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) })),
    );

export const paste = (page, text) =>
  page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);

/** The clues of the Voltorb Flip page. */
export const clues = async (page) => (await page.locator(".clue button").allTextContents()).join(" ").trim();
export const see = (page, text) => page.getByText(text).locator("visible=true").first().waitFor();

export async function assertOnScreen(page, locator) {
  const { y, height } = await locator.boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${locator} is from ${y} to ${y + height}`);
}

export async function downloaded(page, buttonName) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, buttonName)]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function sharedLink(page) {
  await press(page, "Share");
  return page.getByLabel("Link", { exact: true }).inputValue();
}
