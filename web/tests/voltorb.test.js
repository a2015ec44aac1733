import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, assertOnScreen, everywhere, look, open, openApp, press, see, sharedLink } from "./harness.js";

const CLUES = "61625032515152507132";
const DEAL = "0311120130111111110010121";

const clues = async (page) => (await page.locator(".clue button").allTextContents()).join(" ");
const level = (page) => page.getByLabel("Level", { exact: true });

async function advice(page) {
  await page.locator(".advice:not([aria-busy=true]) strong", { hasText: /Flip|flip|✓|✗/ }).waitFor();
  return page.locator(".advice").textContent();
}

everywhere("a round is won, and the level follows", "#voltorb", async (page, look) => {
  await look("voltorb-blank");
  await level(page).selectOption("1");
  await page.keyboard.type(CLUES);
  assert.match(await advice(page), /Chance to win: 73\.2%\./);
  await page.reload();
  assert.match(await advice(page), /Chance to win: 73\.2%\./);
  await assertOnScreen(page, page.getByRole("button", { name: "New round" }));

  while (!(await advice(page)).includes("You won")) {
    const cards = await page.locator(".card").evaluateAll((all) => all.map((card) => card.className));
    let card = cards.findIndex((kind) => kind.includes("advised"));
    // The advice is a gamble now and then. This player is lucky, and flips a real multiplier instead.
    if (DEAL[card] === "0") card = [...DEAL].findIndex((value, at) => value > "1" && !cards[at].includes("up"));
    await page.locator(".card").nth(card).click();
    await page.keyboard.press(DEAL[card]);
    if (cards.filter((kind) => kind.includes("up")).length === 2) await advice(page).then(() => look("voltorb"));
  }
  await see(page, "You won 36 coins");
  await press(page, "New round");
  await see(page, "Level 2 follows");
  await press(page, "Undo");
  await see(page, "You won 36 coins");
  assert.equal(await level(page).inputValue(), "1");
});

test("a loss lowers the level before any new advice", async (context) => {
  const page = await openApp(context, "#voltorb");
  await level(page).selectOption("5");
  await page.keyboard.type("4243825172 6263436162");
  await page.locator(".card").first().click();
  await page.keyboard.type("vn");
  await see(page, "Level 1 follows");
  assert.equal(await level(page).inputValue(), "1");
});

test("typing is dependable", async (context) => {
  const page = await openApp(context, "#voltorb");
  await page.keyboard.type("14");
  await page.keyboard.type("12 1,14/0 ");
  await page.keyboard.type("1");
  await page.keyboard.press("Enter");
  await page.keyboard.type("4");
  await page.keyboard.type("05");
  await page.keyboard.press("Backspace");
  assert.equal((await clues(page)).trim(), "1 4 12 1 14 0 1 4");

  await page.keyboard.type(`n${CLUES}`);
  await page.getByRole("button", { name: /^Row 1 points/ }).click();
  await page.keyboard.type("7");
  assert.match(await advice(page), /No board fits/);
  await page.getByRole("button", { name: /^Row 1 points/ }).click();
  await page.keyboard.type("6");
  // A key after a correction is a flip, even while the page thinks.
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("1");
  assert.equal(await clues(page), [...CLUES].join(" "));
  assert.equal(await page.locator(".card.up").count(), 1);
});

test("a double tap enters once", async (context) => {
  const page = await openApp(context, "#voltorb", PHONE);
  await page.getByRole("button", { name: "4", exact: true }).dblclick();
  assert.equal((await clues(page)).trim(), "4");
});

test("a pasted board can be shared as a link", async (context) => {
  const page = await openApp(context, "#voltorb");
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, readFileSync("fixtures/packs/rounds.voltorb", "utf8").split("\n\n")[1]);
  const given = await advice(page);
  const other = await open(context, await sharedLink(page));
  await look(page, "share");
  assert.equal(await advice(other), given);
});
