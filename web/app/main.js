// The app: the address says which page is drawn, and events go to that page.

import { ballSort } from "./ballsort.js";
import { h, isForBrowser, render } from "./dom.js";
import { gamePages } from "./game.js";
import { home } from "./home.js";
import { inquiring } from "./inquiry.js";
import { BrokenLink, drawOffer } from "./links.js";
import { packs } from "./packs.js";
import { play } from "./play.js";
import { changes, isForgetful } from "./store.js";
import { vexed } from "./vexed.js";
import { voltorb } from "./voltorb.js";

/** @import {Part} from "./dom.js" */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {{load(): Promise<void>}} [store]
 * @property {(part: string) => Part[]} draw The part is what follows the page's name in the address.
 * @property {(part: string) => void} [arrive]
 * @property {(values: URLSearchParams) => void} [open] Takes a shared link, or throws `BrokenLink`.
 * @property {(key: string, part: string) => (() => void) | undefined} [key] What a key does.
 * @property {(data: DataTransfer) => void} [take] Takes what was pasted or dropped.
 */

/** @type {Map<string, Page>} */
const PAGES = new Map(Object.entries({ "": home, voltorb, ballsort: ballSort, vexed, packs, play }));
const MENU = ["voltorb", "ballsort", "vexed", "packs"];

let isLinkBroken = false;
let isDrawing = false;

/** @returns {Map<string, Page>} Those of the games that have none of their own. */
const otherPages = () => new Map(gamePages().filter(([name]) => !PAGES.has(name)));

function place() {
  const [path, query] = location.hash.slice(1).split("?");
  const [name, part = ""] = path.split("/");
  return { name, page: PAGES.get(name) ?? otherPages().get(name) ?? home, part, path, query };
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
  const alerts = [
    isLinkBroken && "This link is incomplete, so your own work is shown instead.",
    isForgetful && "This browser won't keep your work, so a reload will lose it.",
  ].map((text) => text && h("p.failure.error", { role: "alert" }, text));
  document.title = page === home ? "puzzlepipe" : `${page.title} · puzzlepipe`;
  return [
    h("nav", {}, brand, links),
    h("main", { key: name, class: `page-${name}` }, alerts, page.draw(part)),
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
  // Removing an element can fire events that ask for a drawing.
  if (isDrawing) return queueMicrotask(draw);
  isDrawing = true;
  try {
    render(document.body, h("body", {}, inquiring(drawBody)).children);
  } finally {
    isDrawing = false;
  }
  followCursor();
}

function arrive() {
  const { page, part, path, query } = place();
  isLinkBroken = false;
  if (query !== undefined) {
    // A link is opened once. A reload or Back then shows the work that was done on it.
    history.replaceState(null, "", `#${path}`);
    try {
      page.open?.(new URLSearchParams(query));
    } catch (error) {
      if (!(error instanceof BrokenLink)) throw error;
      isLinkBroken = true;
    }
  }
  if (!document.querySelector(`main.page-${CSS.escape(place().name)}`)) scrollTo(0, 0);
  draw();
  page.arrive?.(part);
}

await Promise.all([...PAGES.values()].map((page) => page.store?.load()));

// `serve` also has pages at paths of their own.
const lastOfPath = location.pathname.replace(/.*\//, "");
if (MENU.includes(lastOfPath)) history.replaceState(null, "", `./${location.hash || `#${lastOfPath}`}`);

changes.addEventListener("change", draw);
addEventListener("hashchange", arrive);
addEventListener("keydown", (event) => {
  const { page, part } = place();
  const action =
    isForBrowser(event) || document.querySelector("dialog[open]") ? undefined : page.key?.(event.key, part);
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
arrive();
