import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  CLUES,
  click,
  clues,
  control,
  downloaded,
  give,
  hosts,
  linkToTubes,
  look,
  open,
  openApp,
  pictureOfLevel,
  press,
  see,
  startFileHost,
  unfold,
} from "./harness.js";

const FRIENDS_ROUND = `#voltorb?clues=${[..."42438251726263436162"].join("-")}&cards=${".".repeat(25)}&level=5`;

test("two tabs show one document alike, and a file added in either stays", async (context) => {
  const first = await openApp(context, "#packs");
  await give(first, { "a.txt": "Near;a.a;1\n" });
  await press(first, "Solve");
  await see(first, "Found: 0 of 1");
  const second = await openApp(context, "#packs", { beside: first });
  await see(second, "Found: 0 of 1");
  await give(second, { "b.txt": "Far;b....b;4\n" });
  await see(first, "2 levels in 2 packs");
  await give(first, { "c.txt": "Other;c..c;2\n" });
  for (const page of [first, second]) {
    await see(page, "3 levels in 3 packs");
    await page.reload();
    await see(page, "3 levels in 3 packs");
  }
});

test("a result is never shown or written for another pack", async (context) => {
  const first = await openApp(context, "#packs");
  await give(first, { "a.txt": "Near;a.a;1\n" });
  await see(first, "1 level in 1 pack");
  const second = await openApp(context, "#packs", { beside: first });
  await press(second, "Start again");
  await give(second, { "a.txt": "Far;b....b;4\n" });
  await press(first, "Solve");
  await see(first, "Found: 0 of 1");
  await second.reload();
  await see(second, "Far");
  assert.equal(await second.getByText("Found:").count(), 0);
  await unfold(second, "Download");
  await second.getByLabel("Format", { exact: true }).selectOption("json");
  await second.getByLabel("With the solutions found").check();
  const { bytes } = await downloaded(second, "Download the packs");
  assert.equal(JSON.parse(bytes).levels[0].solution.length, 8);
  await first.reload();
  await see(first, "Found: 0 of 1");
});

test("two tabs that can't hear each other both keep their work", async (context) => {
  const prepare = () => void (BroadcastChannel.prototype.postMessage = () => {});
  const first = await openApp(context, "#voltorb", { prepare });
  await first.keyboard.type("61");
  await first.reload();
  const second = await openApp(context, "#voltorb", { beside: first, prepare });
  await first.keyboard.type("62");
  await first.reload();
  await first.locator("main").waitFor();
  await second.keyboard.type("50");
  await see(second, "Another tab changed this");
  for (const [page, own] of [
    [first, "6 1 6 2"],
    [second, "6 1 5 0"],
  ]) {
    await page.reload();
    await see(page, "Recent work (1)");
    assert.equal(await clues(page), own);
  }
});

test("a link opens a new document, here or in another tab, and leaves the work in progress", async (context) => {
  const page = await openApp(context, "#voltorb");
  await page.keyboard.type(CLUES);
  await see(page, "★ Flip");
  await page.keyboard.press("1");
  const other = await openApp(context, FRIENDS_ROUND, { beside: page });
  await see(other, "Recent work (1)");
  await page.reload();
  await page.locator(".card.up").waitFor();
  assert.equal(await clues(page), [...CLUES].join(" "));

  await page.goto(hosts.static + FRIENDS_ROUND);
  await page.locator(".card.up").waitFor({ state: "detached" });
  await page.goBack();
  await page.locator(".card.up").waitFor();
  await page.goForward();
  await unfold(page, "Recent work (2)");
  await look(page, "recent");
  await press(page, "Remove Voltorb Flip: 6/1 6/2 5/0 …, 1 coin");
  await press(page, "Restore");
  await click(page.getByRole("link", { name: /6\/1 6\/2/ }));
  await page.locator(".card.up").waitFor();
});

test("playing another level keeps the game before", async (context) => {
  const page = await openApp(context, "#vexed");
  await press(page, "Play it");
  await press(page, "Hint");
  await press(page, "Make that move");
  await click(page.getByRole("link", { name: "Vexed", exact: true }));
  await press(page, "Play it");
  await unfold(page, "Recent work (1)");
  await click(page.getByRole("link", { name: "Playing vexed: 1 move" }));
  await page.getByRole("status").getByText("1 move").waitFor();
});

for (const [name, prepare] of Object.entries({
  missing: () =>
    Object.defineProperty(globalThis, "indexedDB", {
      get: () => {
        throw new DOMException("", "SecurityError");
      },
    }),
  silent: () => void (IDBFactory.prototype.open = () => ({})),
  full: () =>
    void (IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    }),
})) {
  test(`with storage that is ${name}, the app works and says so`, async (context) => {
    const page = await openApp(context, "#packs", { prepare });
    await give(page, { "a.txt": "Near;a.a;1\n" });
    await see(page, "won't keep your work");
    await press(page, "Solve");
    await see(page, "Found: 0 of 1");
    await press(page, "Start again");
    await page.goBack();
    await see(page, "Found: 0 of 1");
  });
}

test("a connection that the browser has closed is opened again", async (context) => {
  const prepare = () => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...given) {
      globalThis.connection = this;
      return transaction.apply(this, given);
    };
  };
  const page = await openApp(context, "#voltorb", { prepare });
  await page.evaluate(() => globalThis.connection.close());
  await page.keyboard.type("61");
  const other = await openApp(context, "#voltorb", { beside: page });
  await other.getByRole("button", { name: "Row 1 Voltorbs: 1" }).waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("version 1 of the store opens whole, and only once", async (context) => {
  // The app has run here once, as it has for anyone whose old tab is still open.
  const page = await openApp(context, "?before");
  const numbers = [...CLUES].map(Number);
  const slots = {
    voltorb: {
      numbers,
      cards: [null, 3, ...Array(23).fill(null)],
      number: null,
      level: 1,
      banked: 120,
      past: [{ numbers, number: null, cards: Array(25).fill(null), level: 1, banked: 120 }],
    },
    ballsort: {
      tubes: [["red", "blue"], ["blue", "red"], []],
      heights: [2, 2, 2],
      rows: [3],
      rule: "water",
      done: [{ from: 0, to: 2, balls: 1 }],
      ahead: [{ from: 1, to: 0, balls: 1 }],
      verdict: { status: "optimal", solution: "1>3 2>1 2>3" },
    },
    vexed: { rows: ["#a..a#"], width: 6, height: 1, title: "Mine" },
    play: { level: { game: "vexed", puzzle: "a...a", title: "Half way" }, moves: ["aA"] },
    packs: {
      input: {
        files: [{ name: "level.json", text: '{"tubes":[[1,2],[2,1]]}' }],
        options: { empty: 1, "extra-tubes": true },
        time_limit: "10s",
      },
      results: [{ outcome: { status: "unsolvable" }, analysis: null }],
      writing: { to: "json", options: {}, emit: {}, withFound: true },
    },
  };
  await page.evaluate(async (slots) => {
    slots.ballsort.picture = await (await fetch("icon-192.png")).blob();
    const request = indexedDB.open("puzzlepipe", 1);
    request.onupgradeneeded = () => {
      const pages = request.result.createObjectStore("pages");
      for (const [name, slot] of Object.entries(slots))
        for (const [key, value] of Object.entries(slot)) pages.put(value, [name, key]);
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }, slots);

  await page.goto(`${hosts.static}#voltorb`);
  await control(page, "Quit with 3 coins").waitFor();
  assert.equal(await page.getByLabel("Coins before").inputValue(), "120");
  await press(page, "Undo");
  await control(page, "Quit with 0 coins").waitFor();
  await page.goto(`${hosts.static}#ballsort/solution`);
  await see(page, "Move 2 of 3");
  await page.goto(`${hosts.static}#ballsort`);
  assert.equal(
    await page.getByAltText("Your screenshot").evaluate((image) => image.decode().then(() => image.naturalWidth)),
    192,
  );
  await page.goto(`${hosts.static}#vexed`);
  await see(page, "Solvable in 2 moves");
  assert.equal(await page.getByLabel("Title").inputValue(), "Mine");
  await page.goto(`${hosts.static}#play`);
  await page.getByRole("status").getByText("1 move").waitFor();
  await page.goto(`${hosts.static}#packs`);
  await see(page, "Found: 0 of 3");
  await see(page, "Your reading of level.json: empty 1");
  assert.equal(await page.getByLabel("Time for each level").inputValue(), "10s");
  assert.equal(await page.getByLabel("Format", { exact: true }).inputValue(), "json");
  await page.goto(hosts.static);
  await page.reload();
  await see(page, "Recent work (5)");
});

test("two tabs that open together migrate the old store only once", async (context) => {
  const page = await openApp(context, "?before");
  await page.evaluate(async () => {
    const request = indexedDB.open("puzzlepipe", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("pages").put("Mine", ["vexed", "title"]);
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
    // Holding the lock lets both tabs reach the migration before either starts it.
    void navigator.locks.request(
      "puzzlepipe-migration",
      () => new Promise((resolve) => (globalThis.release = resolve)),
    );
  });
  const tabs = await Promise.all([1, 2].map(() => open(context, hosts.static, { beside: page })));
  await page.evaluate(async () => {
    for (let tries = 0; (await navigator.locks.query()).pending.length < 2; tries++) {
      if (tries === 500) throw new Error("the tabs don't wait for the lock");
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    globalThis.release();
  });
  for (const tab of tabs) await tab.locator("main").waitFor();
  await page.reload();
  await see(page, "Recent work (1)");
});

test("Undo takes back only the last thing done in its view, and Redo does it again", async (context) => {
  const page = await openApp(context, "#vexed");
  const cell = (name) => page.getByRole("button", { name: `Row 2, column 2: ${name}` });
  await page.getByLabel("Title").fill("Mine");
  await click(cell("free"));
  await press(page, "Undo");
  await cell("free").waitFor();
  assert.equal(await page.getByLabel("Title").inputValue(), "Mine");
  await page.keyboard.press("Control+Shift+Z");
  await cell("block a").waitFor();

  await page.goto(
    hosts.static + linkToTubes({ tubes: [["red", "blue"], ["blue", "red"], []], heights: [2, 2, 2], rule: "ball" }),
  );
  await click(page.getByRole("radio", { name: /Water/ }));
  await see(page, "Tap any ball");
  await press(page, "Solve");
  await press(page, "Next move");
  await press(page, "Undo");
  await see(page, "Move 1 of 3");
  assert.equal(await control(page, "Undo").getAttribute("aria-disabled"), "true");
  await press(page, "Redo");
  await see(page, "Move 2 of 3");
});

test("a screenshot can be shared to the installed site, which tells of a new version", async (context) => {
  let version = "";
  const host = await startFileHost((name, body) =>
    name === "offline.js" ? String(body).replace('hash: "', `$&${version}`) : body,
  );
  context.after(host.stop);
  const page = await open(context, host.address);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const session = await page.context().newCDPSession(page);
  const { errors, data } = await session.send("Page.getAppManifest");
  assert.deepEqual(errors, []);
  await page.evaluate(
    async ([{ action, method, params }, bytes]) => {
      const body = new FormData();
      body.set(params.files[0].name, new File([new Uint8Array(bytes)], "shot.png"));
      await fetch(action, { method, body, redirect: "manual" });
    },
    [JSON.parse(data).share_target, [...readFileSync(pictureOfLevel())]],
  );
  await page.goto(`${host.address}#ballsort?shared`);
  await see(page, "Tap any ball to correct it.");

  version = "next";
  await page.evaluate(async () => void (await navigator.serviceWorker.ready).update());
  await Promise.all([page.waitForEvent("load"), press(page, "Update")]);
  await see(page, "Tap any ball to correct it.");
  assert.equal(await page.getByText("A new version").count(), 0);
});
