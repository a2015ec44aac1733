import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  binary,
  click,
  control,
  downloaded,
  everywhere,
  give,
  hosts,
  look,
  open,
  openApp,
  press,
  see,
  unfold,
} from "./harness.js";

const VEXED = readFileSync("fixtures/packs/vexed.ini", "utf8");

async function asItIs(page) {
  if (!(await control(page, "Download the packs").isVisible())) await unfold(page, "Download");
  return (await downloaded(page, "Download the packs")).bytes;
}

everywhere("a pack is solved and downloaded with its solutions", "#packs", async (page, look) => {
  await look("packs-blank");
  await give(page, { "mine.txt": "First;a..a;9\nSecond;b...b;3\n" });
  await see(page, "2 levels in 1 pack: no errors");
  await press(page, "Solve");
  await see(page, "par-beatable");
  await page.reload();
  await see(page, "Found: 0 of 2");
  await unfold(page, "Download");
  await page.getByLabel("Format", { exact: true }).selectOption("palm");
  await page.getByLabel("With the solutions found").check();
  const { name, bytes } = await downloaded(page, "Download the packs");
  assert.equal(name, "mine.ini");
  assert.equal(String(bytes).match(/^solution=\w+/gm).length, 2);
  await look("packs");

  await press(page, "mine.txt");
  await page.getByLabel("The text of mine.txt").fill("Third;c....c;4\n");
  await see(page, "1 level in 1 pack");
  assert.equal(await page.getByText("Found:").count(), 0);
});

everywhere("a layout gives a game's file its own rules", "#packs", async (page, look) => {
  const layout = [
    'game = "ballsort"',
    'extensions = ["yml"]',
    'tubes = "$.jars[*]"',
    'rule = "water"',
    "top-first = false",
    'covered = "$.fog[*]"',
    'bought = "$.adTubes"',
  ];
  await give(page, {
    "puzzlepipe.toml": `version = 1\n[format.mine]\n${layout.join("\n")}\n`,
    "level.yml": "jars: [[1, 1, 2, 2], [2, 2, 1, 1], [], []]\nfog: [3, 3]\nadTubes: [3]\n",
  });
  await see(page, "1 level in 1 pack: no errors");
  await press(page, "Solve");
  await see(page, "Found: 0 of 5");
  await page
    .getByRole("img", { name: /Tube 1 \(hides 3\).*Tube 4 \(bought\)/ })
    .first()
    .waitFor();
  await look("packs-own-rules");
  await press(page, "Edit or follow");
  await see(page, "Tap any ball");
  await press(page, "Solve");
  await see(page, "Move 1 of 5");
});

test("a folder is analysed, and comes back as an archive", async (context) => {
  const page = await openApp(context, "#packs");
  await page.getByLabel("Open a folder").setInputFiles("fixtures/packs");
  await see(page, "9 levels in 3 packs: no errors");
  await press(page, "Analyse");
  await see(page, "The curve of vexed.ini");
  await page.getByRole("link", { name: "Long Drop" }).click();
  await unfold(page, "Options");
  await look(page, "packs-analysed");
  await unfold(page, "Download");
  await page.getByLabel("Format", { exact: true }).selectOption("json");
  const { name, bytes } = await downloaded(page, "Download the packs");
  assert.equal(name, "packs.zip");
  for (const file of ["ballsort.json", "rounds.json", "vexed.json"]) assert.ok(bytes.includes(file), file);
  const firstOfJanuary2000 = ((2000 - 1980) << 9) | (1 << 5) | 1;
  assert.equal(bytes.readUInt16LE(12), firstOfJanuary2000);
});

test("a pack is compared and repaired", async (context) => {
  const page = await openApp(context, "#packs");
  await give(page, {
    "old.ini": VEXED,
    "new.ini": VEXED.replace("cDEbHbGeHcFeGe", "cDEbHbaA").replace("Landslide", "<b>Slide</b>"),
  });
  await see(page, "solution-illegal-move");
  await unfold(page, "Compare");
  await page.getByLabel("Old", { exact: true }).selectOption("old.ini");
  await page.getByLabel("New", { exact: true }).selectOption("new.ini");
  await page.locator(".changes").getByText("<b>Slide</b>").waitFor();
  await look(page, "packs-compared");
  await unfold(page, "Fix");
  await press(page, "Fix the files");
  await see(page, "8 levels in 2 packs: no errors");
});

test("a message names a control, and the control repairs it", async (context) => {
  const page = await openApp(context, "#packs");
  await give(page, { "level.json": '{"tubes":[[1,2],[2,1]]}' });
  await see(page, "“Empty”");
  assert.doesNotMatch(await page.locator("main .run").textContent(), /--\w/);
  await unfold(page, "Options");
  await page.getByLabel("Empty", { exact: true }).fill("2");
  await see(page, "1 level in 1 pack: no errors");
});

test("an ambiguous file is answered by a choice, which goes with the file", async (context) => {
  const page = await openApp(context, "#packs");
  await give(page, {
    "level.json": '{"tubes":[[1,2],[2,1]]}',
    "rivals.json":
      '[{"one": [[1,2],[2,1],[]], "other": [[1,2],[1,2],[]]}, {"one": [[1],[2,1],[2]], "other": [[1,2],[1],[2]]}]',
  });
  await see(page, "level.json can be read in several ways");
  await look(page, "packs-ambiguous");
  await press(page, "It leaves out 1 empty tube");
  await click(page.getByRole("button", { name: /other/ }));
  await click(page.getByRole("button", { name: "listed from the bottom" }));
  await press(page, "A move takes one ball");
  await see(page, "3 levels in 2 packs: no errors");
  await page.getByRole("searchbox").fill("nothing");
  await press(page, "Close level.json");
  await give(page, { "level.json": '{"tubes":[[1,2],[2,1]]}' });
  await see(page, "level.json can be read in several ways");
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
});

test("results outlive a change to another pack and to the time limit", async (context) => {
  const page = await openApp(context, "#packs");
  await give(page, { "b.txt": "Far;b....b;4\n" });
  await press(page, "Solve");
  await see(page, "1 optimal");
  await give(page, { "a.txt": "Near;a.a;1\n" });
  await unfold(page, "Options");
  await page.getByLabel("Time for each level").selectOption("1m");
  await page.locator("[aria-busy=false] .run", { hasText: "2 levels in 2 packs" }).waitFor();
  assert.deepEqual(await page.locator(".levels td:nth-child(6)").allTextContents(), ["optimal", ""]);
  await page.goto(`${hosts.static}#packs/level-3-1`);
  await see(page, "no such level");
});

test("a level is edited, moved and deleted, and text is typed, with all other bytes kept", async (context) => {
  const page = await openApp(context, "#packs");
  const file = (...lines) => Buffer.from(lines.map((line) => `${line}\r\n`).join(""), "latin1");
  await give(page, { "mine.txt": file("Café;a.a;1", "Two;b..b;2", "Three;c...c;3") });
  await click(page.locator(".levels td", { hasText: "2" }).first());
  await see(page, "Level 2 Two");
  await press(page, "Move down");
  await see(page, "Level 3 Two");
  await press(page, "Edit");
  await press(page, "Row 1, column 3: free");
  await press(page, "block b");
  await press(page, "Row 1, column 3: block a");
  await press(page, "free");
  await press(page, "Row 1, column 4: block b");
  await see(page, "Solvable in 1 move");
  await press(page, "Save as level 3 of mine.txt");
  await click(page.getByRole("link", { name: "See the packs" }));
  assert.deepEqual(await asItIs(page), file("Café;a.a;1", "Three;c...c;3", "Two;b.b.;1"));

  await click(page.getByRole("link", { name: "Three" }));
  await see(page, "Level 2 Three");
  await control(page, "Delete").dblclick({ delay: 100 });
  await see(page, "2 levels in 1 pack");
  await press(page, "mine.txt");
  await page.getByLabel("The text of mine.txt").press("Control+End");
  await page.keyboard.type("Four;d.d;1\n");
  await see(page, "3 levels in 1 pack");
  await page.waitForTimeout(1000);
  await page.keyboard.type("Łódź");
  await see(page, "lacks a character");
  await press(page, "Undo");
  assert.deepEqual(await asItIs(page), file("Café;a.a;1", "Two;b.b.;1", "Four;d.d;1"));
});

test("a picture is drawn with the same font as on the command line", async (context) => {
  const page = await openApp(context, "#packs");
  await give(page, { "vexed.ini": VEXED });
  await unfold(page, "Download");
  await page.getByLabel("Format", { exact: true }).selectOption("svg");
  const { bytes } = await downloaded(page, "Download the packs");
  assert.equal(
    String(bytes),
    String(execFileSync(binary, ["convert", "fixtures/packs/vexed.ini", "--to", "svg"], { stdio: "pipe" })),
  );
});

test("a key does not move a level by an outdated report", async (context) => {
  const page = await open(context, `${hosts.serve}packs`);
  await give(page, { "mine.txt": "One;a.a;1\nTwo;b..b;2\nThree;c...c;3\n" });
  await click(page.locator(".levels td", { hasText: "1" }).first());
  await see(page, "Level 1 One");
  let release;
  const released = new Promise((resolve) => (release = resolve));
  let edits = 0;
  await page.route("**/api/app", async (route) => {
    const question = route.request().postDataJSON();
    if ("job" in question) edits++;
    else await released;
    await route.continue().catch(() => {});
  });
  await control(page, "Move down").press("Enter");
  await page.locator(".outdated").waitFor();
  await page.keyboard.press("Enter");
  release();
  await see(page, "Level 2 One");
  assert.equal(edits, 1);
  assert.equal(String(await asItIs(page)), "Two;b..b;2\nOne;a.a;1\nThree;c...c;3\n");
});

test("a failed request can be tried again", async (context) => {
  const page = await open(context, `${hosts.serve}packs`);
  await see(page, "Drop files or a folder here");
  await page.waitForLoadState("networkidle");
  await page.route("**/api/app", (route) => route.abort());
  await give(page, { "vexed.ini": VEXED });
  await see(page, "can't be reached");
  await page.unroute("**/api/app");
  await press(page, "Try again");
  await see(page, "4 levels in 1 pack");
});

everywhere("a Vexed level is drawn, played with hints, and added to a pack", "#vexed", async (page, look) => {
  await see(page, /Solvable in \d+ moves: /);
  await look("vexed");
  await press(page, "Clear");
  await page.getByRole("button", { name: /^Row 6, column 2/ }).click();
  await see(page, /can't be won|Not a level/);
  await page.getByRole("button", { name: /^Row 6, column 6/ }).click();
  await page.reload();
  await see(page, "Solvable in 3 moves: ");
  for (const title of ["One", "Two"]) {
    await page.getByLabel("Title").fill(title);
    await control(page, "Add to the pack").dblclick({ delay: 100 });
    await see(page, "Added to my-levels.ini");
  }

  await press(page, "Play it");
  await page.getByRole("button", { name: "Row 6, column 2: a" }).click();
  await page.keyboard.press("ArrowRight");
  await see(page, "1 move");
  for (const left of ["2 moves", "1 move"]) {
    await press(page, "Hint");
    await see(page, `That wins in ${left}`);
    await look("play");
    await press(page, "Make that move");
  }
  await see(page, "Solved in 3 moves!");
  await page.getByRole("link", { name: "Packs", exact: true }).click();
  await see(page, "2 levels in 1 pack: no errors");
});
