import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, binary, look, open, press, scratch, screenshots, see } from "./harness.js";

function report(command, ...args) {
  const path = join(scratch, "report.html");
  spawnSync(binary, [command, ...args, "--report", "html", "-o", path]);
  return pathToFileURL(path).href;
}

test("the report plays a stored solution beside the found one, and stops at its bad move", async (context) => {
  const title = "<img src=x onerror=alert(1)>";
  const pack = readFileSync("fixtures/packs/vexed.ini", "utf8")
    .replace("cDEbHbGeHcFeGe", "cDEbHbaAGeHcFeGe")
    .replace("Long Drop", title);
  writeFileSync(join(scratch, "faulty.ini"), pack);
  const url = report(
    "check",
    join(scratch, "faulty.ini"),
    "fixtures/packs",
    "fixtures/bad/par-beatable.txt",
    "fixtures/bad/par-unreachable.txt",
    "--solve",
  );
  const page = await open(context, url);
  const headings = () => page.locator("figure h3").allTextContents();
  assert.deepEqual(await headings(), ["Stored: 0 of 3, then it stops", "Found: 0 of 7"]);
  await page.keyboard.press("ArrowRight");
  await page.getByRole("button", { name: "Forward" }).click();
  assert.deepEqual(await headings(), ["Stored: 2 of 3, then it stops", "Found: 2 of 7"]);
  assert.match(await page.evaluate(() => document.activeElement.ariaLabel), /^Forward/);
  await press(page, "Watch");
  await see(page, "Found: 7 of 7");
  assert.match(await page.locator("figure .error").first().textContent(), /names a wall at row 1, column 1/);
  await look(page, "report");

  await page.getByTitle("Sort by Par").click();
  assert.match(await page.locator(".levels tbody tr").first().textContent(), /Too proud/);
  await page.getByRole("searchbox").fill("onerror");
  assert.equal(await page.locator(".levels tbody td").nth(2).textContent(), title);
  assert.equal(await page.locator("img").count(), 0);
  await see(page, /^1 of 15 levels fits/);

  const phone = await open(context, `${url}#level-3-1`, { ...PHONE, colorScheme: "dark" });
  assert.match(await phone.locator(".detail h2").textContent(), /A fresh round/);
  await look(phone, "report-phone-dark");
});

test("the plot does not show an unfinished search as an error", async (context) => {
  const page = await open(context, report("check", "fixtures/packs/vexed.ini", "--solve", "--max-states", "3"));
  assert.ok((await page.locator(".plot .mark.open").count()) > 0);
  assert.equal(await page.locator(".plot .mark.error").count(), 0);
});

test("the report keeps few rows in the document, however many levels it has", async (context) => {
  writeFileSync(
    join(scratch, "many.txt"),
    Array.from({ length: 4000 }, (_, at) => `Level ${at + 1};a..a;2\n`).join(""),
  );
  const page = await open(context, report("check", join(scratch, "many.txt")));
  assert.equal(await page.locator(".levels tbody tr").count(), 50);
  await page.getByRole("searchbox").fill("3999");
  assert.equal(await page.locator(".levels tbody tr").count(), 1);
});

test("the report draws the curve of an analysed pack, and a solution's picture moves", async (context) => {
  const pack = join(scratch, "curve.ini");
  execFileSync(binary, [
    "generate",
    "vexed",
    "--count",
    "24",
    "--seed",
    "2",
    "--width",
    "6",
    "--height",
    "4",
    "-o",
    pack,
  ]);
  const page = await open(context, report("analyse", pack));
  await page.locator(".column").nth(4).click();
  await page.getByRole("heading", { name: "Level 5 Level 5" }).waitFor();
  assert.match(await page.locator(".detail").textContent(), /difficulty \d+\.\d .*First moves/i);
  await look(page, "curve");

  const animation = await open(context, pathToFileURL(resolve("docs/solution.svg")).href);
  await see(animation, "Move 2 of");
  await animation.screenshot({ path: join(screenshots, "animation.png") });
});
