// The app: the address says which page is drawn, and events go to that page.

import { address, nameInHistory, namedInHistory, rewriteAddress } from "./address.js";
import { watchForUpdate } from "./backend.js";
import { ballSort } from "./ballsort.js";
import { button, h, isForBrowser, render } from "./dom.js";
import { gamePages } from "./game.js";
import { home } from "./home.js";
import { inquiring } from "./inquiry.js";
import { catchUp, isForgetful } from "./library.js";
import { BrokenLink, drawOffer } from "./links.js";
import { migrate } from "./migration.js";
import { packs } from "./packs.js";
import { play } from "./play.js";
import { drawRecent } from "./recent.js";
import { changes } from "./redraw.js";
import { guardTaps } from "./taps.js";
import { vexed } from "./vexed.js";
import { voltorb } from "./voltorb.js";

/** @import {Travel} from "./controls.js" */
/** @import {Part} from "./dom.js" */
/** @import {Shelf} from "./library.js" */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {Shelf<any, any>} [shelf]
 * @property {(part: string) => Part[]} draw The part is what follows the page's name in the address.
 * @property {(part: string) => void} [arrive]
 * @property {(values: URLSearchParams) => object | Promise<object>} [workOfLink] It may throw `BrokenLink`.
 * @property {(part: string) => Travel} [travel]
 * @property {(key: string, part: string) => (() => void) | undefined} [key] What a key does.
 * @property {(data: DataTransfer) => void} [take] Takes what was pasted or dropped.
 */

/** @type {Map<string, Page>} */
const PAGES = new Map(Object.entries({ "": home, voltorb, ballsort: ballSort, vexed, packs, play }));
const MENU = ["voltorb", "ballsort", "vexed", "packs"];
const SHELVES = [...PAGES.values()].flatMap((page) => page.shelf ?? []);

/** What is wrong with the link that has led here. */
let linkFault = "";
/** @type {(() => void) | undefined} Starts a new version of the app, once one waits. */
let update;
let isDrawing = false;
/** While a document is being fetched, the address is ahead of the page. */
let arrivals = 0;

/** @returns {Map<string, Page>} The pages for games that have no built-in page. */
const otherPages = () => new Map(gamePages().filter(([name]) => !PAGES.has(name)));

function place() {
  const here = address();
  return { ...here, page: PAGES.get(here.name) ?? otherPages().get(here.name) ?? home };
}

/**
 * @param {Page} page
 * @returns {Part}
 */
function drawNotices({ shelf }) {
  const faults = [
    linkFault,
    isForgetful() && "This browser won't keep your work, so a reload will lose it.",
    shelf?.shown.hasForked && "Another tab changed this at the same time. Its version is under “Recent work”.",
  ];
  return h(
    "div.notices",
    {},
    faults.map((text) => text && h("p.failure.error", { role: "alert" }, text)),
    shelf?.shown.isRemoved &&
      h(
        "p.failure.warning",
        { role: "alert" },
        "Another tab has removed this, so a reload would lose it. ",
        button("Keep it", () => shelf.shown.set({}), { class: "chip" }),
      ),
    update &&
      h("p.failure", { role: "status" }, "A new version is ready. ", button("Update", update, { class: "chip" })),
  );
}

/** @returns {Part[]} */
function drawBody() {
  const { name, page, part } = place();
  const menu = [
    ...MENU.map((to) => ({ to, title: PAGES.get(to)?.title })),
    ...[...otherPages()].map(([to, { title }]) => ({ to, title })),
  ];
  const links = menu.map(({ to, title }) => h("a", { href: `#${to}`, "aria-current": to === name && "page" }, title));
  const brand = h(
    "a.brand",
    { href: "#", "aria-label": "puzzlepipe, the front page" },
    h("img", { src: "icon.svg", alt: "" }),
    h("span", {}, "puzzlepipe"),
  );
  const recent = page.shelf ? drawRecent([page.shelf], page.shelf.shown.id) : page === home && drawRecent(SHELVES);
  document.title = page === home ? "puzzlepipe" : `${page.title} · puzzlepipe`;
  return [
    h("nav", {}, brand, links),
    h("main", { key: name, class: `page-${name}` }, drawNotices(page), page.draw(part), recent),
    drawOffer(),
  ];
}

/** Where a page has a cursor, the focus follows it, unless the user has taken the focus elsewhere. */
function followCursor() {
  const cursor = document.querySelector("[data-cursor]");
  const focused = document.activeElement;
  const isFree = focused === document.body || focused?.closest("[data-cursor-area]");
  if (cursor instanceof HTMLElement && isFree) cursor.focus({ preventScroll: true });
}

function draw() {
  if (arrivals > 0) return;
  // Removing an element can fire events that ask for a drawing.
  if (isDrawing) return queueMicrotask(draw);
  isDrawing = true;
  try {
    nameInHistory(SHELVES);
    render(document.body, h("body", {}, inquiring(drawBody)).children);
  } finally {
    isDrawing = false;
  }
  followCursor();
}

/**
 * @param {Page} page
 * @param {URLSearchParams} values
 * @returns {Promise<string>} What is wrong with the link, if anything.
 */
async function followLink({ shelf, workOfLink }, values) {
  const id = values.get("document");
  if (shelf && id) {
    const doc = await shelf.find(id);
    shelf.shown = doc ?? shelf.shown;
    return doc ? "" : "That work is not in this browser, so your own is shown instead.";
  }
  try {
    if (values.has("own")) await shelf?.resumeOwn();
    // A picture that another app has shared is the user's own level.
    else if (workOfLink) shelf?.begin({ ...(await workOfLink(values)), isFromLink: !values.has("shared") });
    return "";
  } catch (error) {
    if (!(error instanceof BrokenLink)) throw error;
    return "This link is incomplete, so your own work is shown instead.";
  }
}

async function arrive() {
  const { name, page, part, path, query } = place();
  const named = page.shelf && namedInHistory(page.shelf);
  linkFault = "";
  arrivals++;
  try {
    if (query !== undefined) {
      // A link is opened once. A reload or Back then shows the work that was done on it.
      rewriteAddress(path);
      linkFault = await followLink(page, new URLSearchParams(query));
    } else if (named && named !== page.shelf?.shown.id) {
      await page.shelf?.resume(named);
    }
  } finally {
    arrivals--;
  }
  if (query !== undefined || !document.querySelector(`main.page-${CSS.escape(name)}`)) scrollTo(0, 0);
  draw();
  page.arrive?.(part);
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf(event) {
  const { page, part } = place();
  if (document.querySelector("dialog[open]")) return undefined;
  const isInField =
    event.target instanceof Element &&
    event.target.matches("textarea, input:not([type=radio], [type=checkbox], [type=file])");
  const letter = event.key?.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && !isInField && ["z", "y"].includes(letter))
    return page.travel?.(part)[letter === "y" || event.shiftKey ? "redo" : "undo"];
  if (isForBrowser(event)) return undefined;
  if (letter === "u" || letter === "r") return page.travel?.(part)[letter === "u" ? "undo" : "redo"];
  return page.key?.(event.key, part);
}

await migrate();
await catchUp();
await Promise.all(SHELVES.map((shelf) => shelf.resume(namedInHistory(shelf))));

// `serve` also has pages at paths of their own.
const lastOfPath = location.pathname.replace(/.*\//, "");
if (MENU.includes(lastOfPath)) history.replaceState(history.state, "", `./${location.hash || `#${lastOfPath}`}`);

guardTaps();
watchForUpdate((start) => {
  update = start;
  draw();
});
changes.addEventListener("change", draw);
addEventListener("popstate", arrive);
addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});
addEventListener("paste", (event) => {
  const isIntoField = event.target instanceof Element && event.target.matches("input, textarea");
  if (event.clipboardData && !isIntoField) place().page.take?.(event.clipboardData);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  place().page.take?.(event.dataTransfer);
});
await arrive();
