// Drives the report and the served pages in headless Chromium. PUZZLEPIPE names the binary.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const binary = resolve(process.env.PUZZLEPIPE ?? "target/debug/puzzlepipe");
const scratch = mkdtempSync(join(tmpdir(), "puzzlepipe-"));
const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true };
let browser, server, address;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
  server = spawn(binary, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  [address] = await once(createInterface(server.stdout), "line");
});

after(async () => {
  server?.kill("SIGKILL");
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

/** Opens a page that must raise no error and ask no other server for anything. */
async function open(context, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => [url, address, "blob:", "data:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

async function look(page, name) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is wider than the screen`);
  await page.screenshot({ path: join(process.env.SCREENSHOTS ?? "target/screenshots", `${name}.png`), fullPage: true });
}

function report(...args) {
  const path = join(scratch, "report.html");
  spawnSync(binary, ["check", ...args, "--report", "html", "-o", path]);
  return pathToFileURL(path).href;
}

test("the report plays a stored solution beside the found one, and stops at its bad move", async (context) => {
  const title = "<img src=x onerror=alert(1)>";
  const pack = readFileSync("fixtures/packs/vexed.ini", "utf8").replace("cDEbHbGeHcFeGe", "cDEbHbaAGeHcFeGe").replace("Long Drop", title);
  writeFileSync(join(scratch, "faulty.ini"), pack);
  const url = report(join(scratch, "faulty.ini"), "fixtures/packs", "fixtures/bad/par-beatable.txt", "fixtures/bad/par-unreachable.txt", "--solve");
  const page = await open(context, url);
  const headings = () => page.locator("figure h3").allTextContents();
  assert.deepEqual(await headings(), ["Stored: 0 of 3, then it stops", "Found: 0 of 7"]);
  await page.keyboard.press("ArrowRight");
  await page.getByRole("button", { name: "Forward" }).click();
  assert.deepEqual(await headings(), ["Stored: 2 of 3, then it stops", "Found: 2 of 7"]);
  await page.getByRole("button", { name: "Play or pause" }).click();
  await page.getByText("Solved.", { exact: true }).waitFor();
  assert.match(await page.locator("figure .error").first().textContent(), /names a wall at row 1, column 1/);
  assert.equal(await page.locator("figure").last().locator(".piece").count(), 0);
  await look(page, "report");

  await page.getByRole("button", { name: "Sort by Par" }).click();
  assert.match(await page.locator(".levels tbody tr").first().textContent(), /Too proud/);
  await page.getByRole("searchbox").fill("onerror");
  assert.equal(await page.locator(".levels tbody td").nth(2).textContent(), title);
  assert.equal(await page.locator("img").count(), 0);

  const phone = await open(context, url, { ...PHONE, colorScheme: "dark" });
  await phone.getByText("A fresh round").click();
  assert.equal(await phone.locator(".cell.risk").count(), 25);
  await look(phone, "report-phone-dark");
});

test("the report keeps few rows in the document, however many levels it has", async (context) => {
  writeFileSync(join(scratch, "many.txt"), Array.from({ length: 4000 }, (_, at) => `Level ${at + 1};a..a;2\n`).join(""));
  const page = await open(context, report(join(scratch, "many.txt")));
  assert.equal(await page.locator(".levels tbody tr").count(), 50);
  await page.getByRole("searchbox").fill("3999");
  assert.equal(await page.locator(".levels tbody tr").count(), 1);
});

test("a whole round of Voltorb Flip, by keyboard", async (context) => {
  const deal = "0311120130111111110010121";
  const page = await open(context, `${address}/voltorb`, PHONE);
  const settled = () => page.locator("#advice:not([data-status=busy], [data-status=waiting])").getAttribute("data-status");
  await page.keyboard.type("61625032515152507132");
  await page.locator("#level").selectOption("1");
  assert.equal(await settled(), "advice");
  assert.match(await page.locator("#advice").textContent(), /chance to win 73\.2%/);
  await look(page, "voltorb-phone");

  await page.getByRole("button", { name: "It was a Voltorb" }).click();
  assert.equal(await settled(), "lost");
  await page.getByRole("button", { name: "Undo" }).click();
  while ((await settled()) === "advice") {
    // The advice is a gamble now and then; this player is lucky, and flips a real multiplier instead.
    let card = await page.locator(".card").evaluateAll((cards) => cards.findIndex((card) => card.matches(".advised")));
    if (deal[card] === "0") {
      const up = await page.locator(".card").evaluateAll((cards) => cards.map((card) => card.matches(".up")));
      card = [...deal].findIndex((value, at) => value > "1" && !up[at]);
      await page.locator(".card").nth(card).click();
    }
    await page.keyboard.press(deal[card]);
  }
  assert.equal(await settled(), "won");
  assert.equal(await page.locator(".face-2, .face-3").count(), 4);
});

test("a pasted board fills the Voltorb Flip page", async (context) => {
  const page = await open(context, `${address}/voltorb`, { colorScheme: "dark" });
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, readFileSync("fixtures/packs/rounds.voltorb", "utf8").split("\n\n")[1]);
  await page.getByText("30 boards left").waitFor();
  await look(page, "voltorb-dark");
  await page.getByLabel("Row 1 points").fill("6");
  await page.getByText(/Impossible: the total of points/).waitFor();
});

test("a pack is opened, solved, watched and downloaded", async (context) => {
  const page = await open(context, `${address}/packs`);
  await page.getByLabel("Open a pack").setInputFiles("fixtures/packs/vexed.ini");
  await page.getByText("4 levels in 1 pack: no errors").waitFor();
  await page.getByRole("button", { name: "Solve" }).click();
  await page.getByText("Found: 0 of 5").waitFor();
  await page.keyboard.press("End");
  await page.getByText("Found: 5 of 5").waitFor();
  await page.locator("#format").selectOption("android");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Download" }).click()]);
  assert.equal(download.suggestedFilename(), "vexed.txt");
  assert.match(readFileSync(await download.path(), "utf8"), /^Landslide;.*;5\n/);
  await look(page, "packs");
});

test("a Ball Sort puzzle is tapped in on a phone", async (context) => {
  const page = await open(context, `${address}/packs`, PHONE);
  await page.getByText("Enter a Ball Sort puzzle").click();
  for (const name of "red blue red gold gold red blue blue blue gold gold red".replaceAll("gold", "yellow").split(" ")) {
    await page.getByRole("button", { name, exact: true }).click();
  }
  assert.deepEqual(JSON.parse(await page.getByLabel("The pack").inputValue()).tubes[0], ["yellow", "red", "blue", "red"]);
  await page.getByRole("button", { name: "Solve" }).click();
  await page.getByText(/optimal in \d+ moves/).waitFor();
  await look(page, "editor-phone");
});

test("the report draws the curve of an analysed pack, and a solution's picture moves", async (context) => {
  const path = join(scratch, "curve.html");
  const pack = join(scratch, "curve.ini");
  execFileSync(binary, ["generate", "vexed", "--count", "24", "--seed", "2", "--width", "6", "--height", "4", "-o", pack]);
  execFileSync(binary, ["analyse", pack, "--report", "html", "-o", path, "--quiet"]);
  const page = await open(context, pathToFileURL(path).href);
  await page.locator(".column").nth(4).click();
  await page.getByRole("heading", { name: "Level 5 Level 5" }).waitFor();
  assert.match(await page.locator(".detail").textContent(), /difficulty \d+\.\d .*First moves/);
  await look(page, "curve");

  const animation = await open(context, pathToFileURL(resolve("docs/solution.svg")).href);
  await animation.getByText("Move 2 of").waitFor();
  await animation.screenshot({ path: join(process.env.SCREENSHOTS ?? "target/screenshots", "animation.png") });
});
