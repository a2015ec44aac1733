import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, assertOnScreen, binary, everywhere, look, openApp, press, scratch, see } from "./harness.js";

const COLOURS = [
  "red",
  "orange",
  "yellow",
  "lime",
  "green",
  "dark green",
  "cyan",
  "light blue",
  "blue",
  "purple",
  "pink",
  "brown",
];
const linkTo = (puzzle) =>
  `#ballsort?${new URLSearchParams({ puzzle: JSON.stringify({ rows: [puzzle.heights.length], colours: {}, ...puzzle }) })}`;

async function solve(page) {
  await see(page, "Tap any ball to correct it.");
  await press(page, "Solve");
}

everywhere("a level is tapped in and followed", "#ballsort", async (page, look) => {
  for (const name of "red blue red yellow yellow red blue blue blue yellow yellow red".split(" "))
    await press(page, name);
  await see(page, "Choose balls or water");
  await page.getByRole("radio", { name: /Water/ }).check();
  for (const step of ["less", "less", "less", "less", "less", "more", "more", "more"])
    await press(page, `Tubes: one ${step}`);
  await see(page, "Tap any ball to correct it.");
  await look("ballsort");
  await solve(page);
  await see(page, /Move 1 of \d+, the shortest way/);
  await press(page, "Next move");
  await page.reload();
  await see(page, "Move 2 of");
  await look("ballsort-solution");
  while (await page.getByText(/Move \d+ of/).count()) await press(page, "Next move");
  await see(page, "Solved!");
  await page.goBack();
  await page.getByRole("radio", { name: /Water/, checked: true }).waitFor();
});

test("fourteen tubes and the button fit a phone, and stay where they are", async (context) => {
  const tubes = COLOURS.map((_, tube) => [0, 1, 2, 3].map((place) => COLOURS[(tube + place * place) % 12]));
  const page = await openApp(context, linkTo({ tubes, heights: Array(14).fill(4), rows: [7, 7], rule: "ball" }), PHONE);
  await solve(page);
  const next = page.getByRole("button", { name: "Next move" });
  const box = await next.boundingBox();
  await next.click();
  await look(page, "ballsort-fourteen");
  assert.deepEqual(await next.boundingBox(), box);
  assert.equal(await page.locator(".tube .badge").count(), 2);
  for (const part of [next, ...(await page.locator(".tube").all())]) await assertOnScreen(page, part);
});

test("hidden balls are asked for as they are uncovered, in tubes of odd heights too", async (context) => {
  const tubes = [["?", "red", "blue"], ["blue", "blue", "red"], [], []];
  const page = await openApp(context, linkTo({ tubes, heights: [3, 3, 3, 1], rule: "ball" }), PHONE);
  await solve(page);
  const asked = page.getByText("What colour is now on top");
  const solved = page.getByText("Solved!");
  await page.getByRole("button", { name: "Next move" }).waitFor();
  while (!(await solved.count())) {
    if (await asked.count()) await look(page, "ballsort-hidden").then(() => press(page, "red"));
    else await page.keyboard.press("ArrowRight");
    await page.getByText("Solving…").waitFor({ state: "hidden" });
  }
});

everywhere("a picture is read, shown and corrected", "#ballsort", async (page, look) => {
  const [level, picture] = ["level.json", "level.png"].map((name) => join(scratch, name));
  writeFileSync(
    level,
    JSON.stringify({
      tubes: [
        ["red", "blue", "green", "red"],
        ["blue", "green", "red", "green"],
        ["green", "blue", "blue", "red"],
        [],
        [],
      ],
    }),
  );
  execFileSync(binary, ["convert", level, "--to", "png", "-o", picture, "--force"], { stdio: "pipe" });
  await page.getByLabel("Open a screenshot").setInputFiles(picture);
  await see(page, "Tap any ball to correct it.");
  await page.reload();
  await see(page, "Tap any ball to correct it.");
  await page.getByAltText("Your screenshot").waitFor();
  await page.getByRole("radio", { name: /Balls/, checked: true }).waitFor();
  await look("ballsort-picture");
  await press(page, "blue");
  await see(page, "Not whole yet");
  await press(page, "Undo");
  await solve(page);
  await see(page, "Move 1 of");
});
