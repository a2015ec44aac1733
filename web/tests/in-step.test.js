// The app stays in step with the player's real game, and with the user's files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import {
  CLUES,
  PHONE,
  binary,
  click,
  control,
  downloaded,
  give,
  hosts,
  linkToTubes,
  look,
  open,
  openApp,
  press,
  scratch,
  see,
  unfold,
} from "./harness.js";

const named = (page, name) => page.getByRole("button", { name });
const link = (page, name) => click(page.getByRole("link", { name }).first());
const instruction = async (page) => {
  await page.getByText("Solving…").waitFor({ state: "hidden" });
  return page.locator(".instruction").textContent();
};
const colours = (letters) =>
  [...letters].map((letter) => ({ r: "red", b: "blue", g: "green", y: "yellow", p: "pink" })[letter] ?? "?");

async function follow(context, tubes, more = {}) {
  const heights = tubes.map(() => tubes[0].length);
  const page = await openApp(
    context,
    linkToTubes({ tubes: tubes.map(colours), heights, rule: "water", ...more }),
    PHONE,
  );
  await see(page, "Tap any ball to correct it.");
  await press(page, "Solve");
  return page;
}

async function pour(page, from, to) {
  for (const tube of [from, to]) await click(named(page, new RegExp(`^Tube ${tube}[ :]`)));
}

test("each move of a solution is the same after a reload, and in a second tab", async (context) => {
  const page = await follow(context, ["rbgy", "pyrb", "gpyr", "bgpy", "rbgp", "", ""]);
  await see(page, "Move 1 of");
  const other = await open(context, page.url(), { beside: page });
  for (let move = 1; (await instruction(page)) !== "✓ Solved!"; move++) {
    const shown = await instruction(page);
    await see(other, `Move ${move} of`);
    await page.reload();
    await see(page, `Move ${move} of`);
    assert.deepEqual([await instruction(page), await instruction(other)], [shown, shown]);
    await page.keyboard.press("ArrowRight");
  }
  await press(page, "Next level");
  await see(page, "Tap the colours of each tube");
});

test("a double tap on the next move makes one move", async (context) => {
  const page = await follow(context, ["rbrb", "brbr", "", ""]);
  await control(page, "Next move").dblclick();
  await see(page, "Move 2 of");
});

test("after a restart a pour stops at a remembered layer, as it did in the game", async (context) => {
  const page = await follow(context, ["???r", "???b", "???g", "", ""]);
  await pour(page, 1, 4);
  await see(page, "What colour is now on top of tube 1?");
  await see(page, "↓ this");
  await look(page, "ballsort-asked");
  await press(page, "red");
  await press(page, "Restart");
  await pour(page, 1, 4);
  await named(page, /^Tube 4: red$/).waitFor();
});

test("a corrected colour outlasts Back, Restart and the editor's Undo", async (context) => {
  const page = await follow(context, ["???r", "???b", "???g", "", ""]);
  await pour(page, 1, 4);
  await press(page, "blue");
  await link(page, "Correct this position");
  await click(named(page, "Tube 1, place 3: blue"));
  await press(page, "green");
  await see(page, "Tap any ball");
  await press(page, "Continue from here");
  await press(page, "Restart");
  await named(page, "Tube 1: ?, ?, green, red").waitFor();
  await link(page, "Edit the level");
  await press(page, "Tubes: one more");
  await press(page, "Undo");
  await named(page, "Tube 1, place 3: green").waitFor();
});

test("a tube is bought or added in mid-level, and the next level keeps the game's rule", async (context) => {
  const rules = { bought: [false, false, true, false], only: [null, null, "red", "green"], "whole-run": true };
  const page = await follow(context, ["rb", "br", "", "gg"], { rules, rows: [2, 2] });
  await see(page, "This level can't be won.");
  await unfold(page, "I have bought something");
  await look(page, "ballsort-bought");
  await press(page, "I have bought tube 3");
  await see(page, "Move 1 of");
  await press(page, "I have added a tube");
  await named(page, "Tube 5: empty").waitFor();
  await link(page, "Edit the level");
  await press(page, "New level");
  await unfold(page, "own rules");
  assert.ok(await page.getByLabel("A pour needs room for the whole colour").isChecked());
  await unfold(page, "Recent work");
  await see(page, "At the start");
  await look(page, "recent-work");
});

test("a file's order and rule are asked for with drawings, and can be downloaded as a layout", async (context) => {
  const text = '{"stages": [{"jars": ["abb", "aab", ""]}]}';
  const page = await openApp(context, "#packs", PHONE);
  await give(page, { "game.json": text });
  assert.equal(
    await named(page, "listed from the")
      .locator("pre")
      .first()
      .waitFor()
      .then(() => page.locator(".question pre").count()),
    2,
  );
  await look(page, "packs-question");
  await click(named(page, "listed from the top"));
  await click(named(page, "pours the whole run"));
  await press(page, "Solve");
  await see(page, "under the water rule");
  const folder = join(scratch, "layout");
  mkdirSync(folder);
  writeFileSync(join(folder, "game.json"), text);
  writeFileSync(join(folder, "puzzlepipe.toml"), (await downloaded(page, "Download it as a layout")).bytes);
  assert.match(execFileSync(binary, ["solve", "game.json"], { cwd: folder, encoding: "utf8" }), /under the water rule/);
});

test("a level that can't be won keeps its solution and is reported, and Undo in Packs lets it be saved again", async (context) => {
  const page = await openApp(context, "#packs");
  await give(page, { "a.json": '{"tubes": [["red", "blue"], ["blue", "red"], []], "solution": "1>3 2>1 2>3"}' });
  await press(page, "Edit or follow");
  await press(page, "Tubes: one less");
  await see(page, "Tap any ball");
  await press(page, "Save as level 1 of a.json");
  await link(page, "See the packs");
  await see(page, "unsolvable");
  await press(page, "a.json");
  assert.match(await page.getByLabel("The text of a.json").inputValue(), /1>3 2>1 2>3/);
  await page.getByRole("region", { name: "Files" }).getByRole("button", { name: "Undo" }).click();
  await page.goBack();
  await press(page, "Save as level 1 of a.json");
  await see(page, "Saved to a.json");
});

test("a board that is too wide for its format goes into a JSON pack", async (context) => {
  const page = await openApp(context, `#vexed?board=a${".".repeat(12)}a/${"%23".repeat(14)}`);
  await see(page, "Solvable in");
  await press(page, "Add to the pack");
  await press(page, "Add it to a new JSON pack");
  await see(page, "Added to my-pack.json");
});

test("a closed file is in the recent work, and a second folder of one name stays apart", async (context) => {
  const page = await openApp(context, "#packs");
  for (const name of ["a", "b"]) {
    const folder = join(scratch, name, "levels");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}.txt`), "A;a.a;1\n");
    await page.getByLabel("Open a folder").setInputFiles(folder);
    await named(page, `${name}.txt`).first().waitFor();
  }
  await press(page, "Close levels (2)/b.txt");
  await unfold(page, "Recent work (1)");
  const other = await open(context, `${hosts.static}#packs`, { beside: page });
  await see(other, "A change here also shows in any other tab");
  await page.getByRole("link", { name: "Packs: levels (2)" }).click();
  await control(page, "levels (2)/b.txt").waitFor();
  await unfold(other, "Recent work");
  await press(other, "Remove Packs: levels (2)");
  await see(page, "Another tab has removed this");
});

test("an example between two rounds leaves the player's level and coins", async (context) => {
  const page = await openApp(context, "#voltorb", PHONE);
  const coins = page.getByLabel("Coins before");
  await coins.fill("1050");
  for (const key of ["Home", "Delete", "2", "Enter"]) await coins.press(key);
  await page.keyboard.type(CLUES);
  await see(page, "Flip row");
  assert.equal(await coins.inputValue(), "2050");

  await named(page, "Row 1 points").focus();
  await see(page, "Flip row");
  await click(named(page, "Row 2 points"));
  await look(page, "voltorb-correcting");
  await press(page, "Cancel");
  await see(page, "Flip row");

  await click(named(page, "Quit with"));
  await link(page, "puzzlepipe, the front page");
  await link(page, "Try an example of Voltorb Flip");
  await link(page, "puzzlepipe, the front page");
  await link(page, "Enter my round");
  await see(page, "Row 1 points?");
  assert.equal(await coins.inputValue(), "2050");
});

test("a quick tap on the neighbouring key counts on a narrow screen", async (context) => {
  const page = await openApp(context, "#voltorb", { ...PHONE, viewport: { width: 320, height: 568 } });
  await control(page, "4").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await control(page, "4").boundingBox();
  for (const by of [width - 4, width + 12]) await page.touchscreen.tap(x + by, y + height / 2);
  await named(page, "Row 1 Voltorbs: 5").waitFor();
});

test("a host that redirects index.html serves it at every visit", async (context) => {
  const host = createServer(async ({ url }, response) => {
    if (url === "/index.html") return response.writeHead(308, { location: "/" }).end();
    const file = await fetch(hosts.static + url.slice(1));
    response
      .writeHead(file.status, { "content-type": file.headers.get("content-type") })
      .end(Buffer.from(await file.arrayBuffer()));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${host.address().port}/index.html`;
  const page = await open(context, address);
  context.after(() => host.close().closeAllConnections());
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.goto(address);
  await see(page, "Stuck?");
});
