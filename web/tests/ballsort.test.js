import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  SIDE,
  assertOnScreen,
  click,
  control,
  everywhere,
  linkToTubes,
  look,
  openApp,
  pictureOfLevel,
  press,
  see,
  sharedLink,
  unfold,
} from "./harness.js";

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
const tube = (page, description) => page.getByRole("button", { name: description });

async function solve(page) {
  await see(page, "Tap any ball to correct it.");
  await press(page, "Solve");
}

everywhere("a level is tapped in and followed", "#ballsort", async (page, look) => {
  for (const name of "red blue red yellow yellow red blue blue blue yellow yellow red".split(" "))
    await press(page, name);
  await see(page, "Choose balls or water");
  await page.getByRole("radio", { name: /Water/ }).check();
  for (const step of ["less", "less", "less"]) await press(page, `Tubes: one ${step}`);
  await press(page, "Tubes: one more");
  await see(page, "Tap any ball to correct it.");
  await look("ballsort");
  await solve(page);
  await see(page, /Move 1 of \d+, the shortest way/);
  await press(page, "Next move");
  await page.reload();
  await see(page, "Move 2 of");
  await look("ballsort-solution");
  while (await page.getByText(/Move \d+ of/).count()) await page.keyboard.press("ArrowRight");
  await see(page, "Solved!");
  await page.goBack();
  await page.getByRole("radio", { name: /Water/, checked: true }).waitFor();
});

for (const [size, options] of Object.entries({ phone: PHONE, side: SIDE })) {
  test(`fourteen tubes and the button fit the screen, and stay where they are (${size})`, async (context) => {
    const tubes = COLOURS.map((_, tube) => [0, 1, 2, 3].map((place) => COLOURS[(tube + place * place) % 12]));
    const page = await openApp(
      context,
      linkToTubes({ tubes, heights: Array(14).fill(4), rows: [7, 7], rule: "ball" }),
      options,
    );
    for (const part of [
      page.locator(".rack"),
      page.locator(".palette"),
      control(page, "Tubes: one more"),
      ...(size === "phone" ? [control(page, "Solve")] : []),
    ])
      await assertOnScreen(page, part);
    await look(page, `ballsort-fourteen-editor-${size}`);
    await solve(page);
    const next = control(page, "Next move");
    const box = await next.boundingBox();
    await press(page, "Next move");
    await look(page, `ballsort-fourteen-${size}`);
    assert.deepEqual(await next.boundingBox(), box);
    assert.equal(await page.locator(".tube .badge").count(), 2);
    assert.ok((await page.locator(".ball").first().boundingBox()).width > 20);
    for (const part of [next, ...(await page.locator(".tube").all())]) await assertOnScreen(page, part);
  });
}

test("another move than the advised one is told by two taps, or by editing the position", async (context) => {
  const tubes = [["red", "blue"], ["blue", "red"], [], []];
  const page = await openApp(context, linkToTubes({ tubes, heights: [2, 2, 2, 2], rule: "ball" }), PHONE);
  await solve(page);
  await see(page, "Move 1 of 3");
  await click(tube(page, "Tube 1:"));
  await click(tube(page, "Tube 2:"));
  await see(page, "adds to tube 2, which is full");
  for (const number of [1, 4, 4, 3]) {
    await click(tube(page, `Tube ${number}:`));
    await page.getByText("Solving…").waitFor({ state: "hidden" });
  }
  await see(page, "Move 3 of 4, the shortest way from here");

  await click(page.getByRole("link", { name: "Correct this position" }));
  await click(tube(page, "Tube 2, place 2: red"));
  await press(page, "Take the ball out");
  await see(page, "Not whole yet");
  await click(tube(page, "Tube 1, place 2: empty"));
  await press(page, "red");
  await see(page, "Tap any ball");
  await look(page, "ballsort-position");
  await press(page, "Continue from here");
  await see(page, "Move 3 of 3");
  await press(page, "Restart");
  await tube(page, "Tube 1: red, blue").waitFor();
});

test("a pour may take a hidden layer along, and what follows from it is shown", async (context) => {
  const tubes = [["?", "?", "red"], ["blue", "blue", "red"], [], []];
  const page = await openApp(context, linkToTubes({ tubes, heights: [3, 3, 3, 3], rule: "water" }), PHONE);
  await solve(page);
  await click(tube(page, "Tube 1:"));
  await click(tube(page, "Tube 3:"));
  await see(page, "What colour is now on top of tube 1?");
  await look(page, "ballsort-along");
  await press(page, "The pour took it along");
  await tube(page, "Tube 3: red, red").waitFor();
  await tube(page, "Tube 1: blue").waitFor();
  await press(page, "Back one move");
  await tube(page, "Tube 1: blue, red, red").waitFor();
  await see(page, "Move 1 of 3");
});

test("a level is entered with its rows and its game's own rules, by the keyboard alone", async (context) => {
  const page = await openApp(context, "#ballsort");
  const use = async (target, key = "Enter") => {
    for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
      assert.ok(tabs < 100, `Tab never reaches ${target}`);
      const isAhead = await target.evaluate(
        (element) => document.activeElement.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
      );
      await page.keyboard.press(isAhead ? "Tab" : "Shift+Tab");
    }
    await page.keyboard.press(key);
  };
  await use(page.getByRole("radio", { name: /Balls/ }), " ");
  for (const name of [...Array(4).fill("Tubes: one less"), "Height: one less", "Height: one less", "Rows: one more"])
    await use(control(page, name));
  for (const name of ["red", "blue", "green"]) await use(control(page, name));
  await page.keyboard.press("Backspace");
  for (const name of ["blue", "red"]) await use(control(page, name));
  await use(page.locator("summary", { hasText: "own rules" }));
  await use(page.getByLabel("It has to be bought"), " ");
  await see(page, "Tap any ball");
  await look(page, "ballsort-own-rules");
  await use(control(page, "Solve"));
  await see(page, "This level can't be won.");
  await page.goBack();
  await page.keyboard.press("u");
  await see(page, "Tap any ball");
  await use(control(page, "Solve"));
  await see(page, "Move 1 of 3");
  await page.goBack();
  await page.keyboard.press("r");
  const { rows, rules } = JSON.parse(new URLSearchParams((await sharedLink(page)).split("?")[1]).get("puzzle"));
  assert.deepEqual({ rows, rules }, { rows: [2, 1], rules: { bought: [false, false, true] } });
});

test("a screenshot leaves the rule that was chosen, and the level that was there", async (context) => {
  const page = await openApp(context, "#ballsort");
  await page.getByRole("radio", { name: /Water/ }).check();
  await press(page, "red");
  await page.getByLabel("Open a screenshot").setInputFiles(pictureOfLevel());
  await see(page, "looks like balls, but your choice is kept");
  await page.getByRole("radio", { name: /Water/, checked: true }).waitFor();
  await unfold(page, "Recent work (1)");
});

test("hidden balls are asked for as they are uncovered, in tubes of odd heights too", async (context) => {
  const tubes = [["?", "red", "blue"], ["blue", "blue", "red"], [], []];
  const page = await openApp(context, linkToTubes({ tubes, heights: [3, 3, 3, 1], rule: "ball" }), PHONE);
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
  await page.getByLabel("Open a screenshot").setInputFiles(pictureOfLevel());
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
