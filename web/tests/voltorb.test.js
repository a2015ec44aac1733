import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  CLUES,
  PHONE,
  assertOnScreen,
  clues,
  control,
  everywhere,
  hosts,
  look,
  open,
  openApp,
  paste,
  press,
  see,
  sharedLink,
} from "./harness.js";

const DEAL = "0311120130111111110010121";
const BOARD = readFileSync("fixtures/packs/rounds.voltorb", "utf8").split("\n\n")[1];

const level = (page) => page.getByLabel("Level", { exact: true });
const banked = (page) => page.getByLabel("Coins before");

async function advice(page) {
  await page.locator(".advice:not([aria-busy=true]) strong", { hasText: /Flip|flip|✓|✗/ }).waitFor();
  return page.locator(".advice").textContent();
}

/** Flips every 2 and 3 of the example, which wins 36 coins. */
async function win(page, afterEach = () => {}) {
  for (const card of [...DEAL].flatMap((face, at) => (face > "1" ? at : []))) {
    await page.locator(".card").nth(card).click();
    await page.keyboard.press(DEAL[card]);
    await afterEach(card);
  }
  await see(page, "You won 36 coins");
}

everywhere("a round is won, and the level follows", "#voltorb", async (page, look) => {
  await assertOnScreen(page, page.locator(".keypad"));
  await look("voltorb-blank");
  await level(page).selectOption("1");
  await page.keyboard.type(CLUES);
  assert.match(await advice(page), /Chance to win: 73\.2%\./);
  await page.reload();
  assert.match(await advice(page), /Chance to win: 73\.2%\./);
  for (const part of [page.locator(".table"), control(page, "Quit with 0 coins")]) await assertOnScreen(page, part);
  await win(page, (card) => card === 5 && advice(page).then(() => look("voltorb")));
  await press(page, "New round");
  await see(page, "Level 2 follows");
  assert.equal(await banked(page).inputValue(), "36");
  await press(page, "Undo");
  await see(page, "You won 36 coins");
  assert.equal(await level(page).inputValue(), "1");
  await press(page, "Redo");
  await see(page, "Level 2 follows");
});

test("a loss lowers the level before any new advice", async (context) => {
  const page = await openApp(context, "#voltorb");
  await level(page).selectOption("5");
  await page.keyboard.type("4281623243 4323616172");
  await page.locator(".card").first().click();
  await page.keyboard.type("vn");
  await see(page, "Level 1 follows");
  assert.equal(await level(page).inputValue(), "1");
});

test("coins are banked on quitting and on pasting, but not for clues that no board fits", async (context) => {
  const page = await openApp(context, "#voltorb");
  await banked(page).fill("1,000");
  await page.getByRole("button", { name: /^Row 1 points/ }).click();
  await page.keyboard.type(CLUES);
  await win(page);
  await paste(page, [...CLUES].join(" "));
  await see(page, "★ Flip");
  assert.equal(await banked(page).inputValue(), "1036");
  await page.locator(".card").nth(1).click();
  await page.keyboard.press("3");
  await press(page, "Quit with 3 coins");
  await page.keyboard.type(`7${CLUES.slice(1)}`);
  await page.locator(".card").nth(1).click();
  await page.keyboard.press("3");
  assert.match(await advice(page), /No board fits/);
  await press(page, "New round");
  await page.keyboard.type(CLUES);
  await advice(page);
  assert.equal(await banked(page).inputValue(), "1039");
});

test("typing is dependable", async (context) => {
  const page = await openApp(context, "#voltorb");
  await level(page).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("05 14 12 1,14/0 1");
  await page.keyboard.press("Enter");
  await page.keyboard.type("47");
  await page.keyboard.press("Backspace");
  assert.equal(await clues(page), "0 5 1 4 12 1 14 0 1 4");
  assert.equal(await level(page).inputValue(), "1");

  await page.keyboard.type(`n${CLUES}`);
  await page.getByRole("button", { name: /^Row 1 points/ }).click();
  await page.keyboard.type("71");
  assert.match(await advice(page), /No board fits/);
  await page.getByRole("button", { name: /^Row 1 points/ }).click();
  await page.keyboard.type("61");
  assert.equal(await page.locator(".card.up").count(), 0);
  // A key after a correction is a flip, even while the page thinks.
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("1");
  assert.equal(await clues(page), [...CLUES].join(" "));
  assert.equal(await page.locator(".card.up").count(), 1);
});

test("a card that has the focus leaves the browser its keys", async (context) => {
  const page = await openApp(context, "#voltorb");
  await page.keyboard.type(CLUES);
  await advice(page);
  const isLeft = (init) =>
    page
      .locator(".card:focus")
      .evaluate(
        (card, init) => card.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true, cancelable: true })),
        init,
      );
  for (const init of [{ key: "F5" }, { key: "Enter" }, { key: "v", ctrlKey: true }])
    assert.ok(await isLeft(init), init.key);
  await page.keyboard.press("Tab");
  await page.locator(".keypad :focus").waitFor();
});

test("a key may be tapped twice at once, but not the control that takes its place", async (context) => {
  const page = await openApp(context, "#voltorb", PHONE);
  await control(page, "3").dblclick();
  assert.equal(await clues(page), "3 3");
  await page.keyboard.type("n" + CLUES.slice(0, -1));
  await control(page, "2").dblclick();
  await advice(page);
  assert.equal(await page.locator(".card.up").count(), 0);
  await control(page, "It was a 1").dblclick({ delay: 60 });
  assert.equal(await page.locator(".card.up").count(), 1);
  assert.equal(await page.getByText("Which card was").count(), 0);
});

test("a failed request is told, and can be tried again", async (context) => {
  const page = await open(context, `${hosts.serve}voltorb`);
  await see(page, "Row 1 points?");
  await page.route("**/api/app", (route) => route.abort());
  await page.keyboard.type(CLUES);
  await see(page, "There is no advice.");
  await page.unroute("**/api/app");
  await press(page, "Try again");
  await advice(page);
});

test("trying again also fetches the aims, if the page began without a server", async (context) => {
  const page = await open(context, `${hosts.serve}voltorb`);
  await page.route("**/api/app", (route) => route.abort());
  await page.reload();
  await see(page, "Row 1 points?");
  await page.keyboard.type(CLUES);
  await see(page, "There is no advice.");
  const aims = page.getByLabel("Aim").locator("option");
  assert.equal(await aims.count(), 1);
  await page.unroute("**/api/app");
  await press(page, "Try again");
  await aims.nth(5).waitFor({ state: "attached" });
});

test("a pasted board can be shared as a link", async (context) => {
  const page = await openApp(context, "#voltorb");
  await paste(page, BOARD);
  const given = await advice(page);
  const other = await open(context, await sharedLink(page));
  await look(page, "share");
  assert.equal(await advice(other), given);
});
