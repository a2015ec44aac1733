// What the browser tests share. PUZZLEPIPE names the binary, and SITE the output of scripts/build-web.sh.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

// Fixtures and builds are named from the repository's root.
process.chdir(fileURLToPath(new URL("../..", import.meta.url)));

export const binary = resolve(process.env.PUZZLEPIPE ?? "target/debug/puzzlepipe");
export const scratch = mkdtempSync(join(tmpdir(), "puzzlepipe-"));
export const screenshots = process.env.SCREENSHOTS ?? "target/screenshots";
const site = process.env.SITE ?? "target/site";

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 900 } };

const SUBFOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The address of the app on each kind of host. */
export const hosts = {};
let browser, served, fileHost;

/** A plain host of files, which knows no type for WebAssembly. */
export async function startFileHost() {
  const host = createServer(async ({ url }, response) => {
    const name = url.slice(SUBFOLDER.length) || "index.html";
    const body = url.startsWith(SUBFOLDER) && (await readFile(join(site, name)).catch(() => null));
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
      .end(body || "");
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    host.close();
    host.closeAllConnections();
  };
  return { address: `http://127.0.0.1:${host.address().port}${SUBFOLDER}`, stop };
}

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
  rmSync(scratch, { recursive: true });
});

/** Opens a page with nothing stored. It must raise no error, and ask no other server for anything. */
export async function open(context, url, options = DESKTOP) {
  const page = await browser.newPage(options);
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
    if (context.error)
      await page.screenshot({
        path: join(screenshots, `failed-${context.name.replace(/\W+/g, "-")}.png`),
        fullPage: true,
      });
    await page.close();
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

/** Runs a test on both hosts at both sizes. It is given the page, and a `look` that names the setting. */
export function everywhere(title, part, run) {
  for (const host of ["static", "serve"]) {
    for (const [size, options] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
      const colorScheme = host === "static" ? "light" : "dark";
      test(`${title} (${host}, ${size})`, async (context) => {
        const page = await open(context, hosts[host] + part, { ...options, colorScheme });
        await page.locator("main").waitFor();
        await run(page, (name) => look(page, `${name}-${size}-${colorScheme}`));
      });
    }
  }
}

/** Opens one page of the static site. */
export async function openApp(context, part, options) {
  const page = await open(context, hosts.static + part, options);
  await page.locator("main").waitFor();
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
export const see = (page, text) => page.getByText(text).first().waitFor();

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
