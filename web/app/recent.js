// The list of recent work.

import { linkToDocument } from "./address.js";
import { button, h } from "./dom.js";
import { summaries } from "./library.js";
import { redraw } from "./redraw.js";

/** @import {Part, Spec} from "./dom.js" */
/** @import {Glance} from "./document.js" */
/** @import {Shelf} from "./library.js" */
/** @import {Summary} from "./records.js" */

const PAGE_LENGTH = 8;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

let length = PAGE_LENGTH;
/** Documents are read only once the list is unfolded. */
let isUnfolded = false;
/** @type {Map<string, {changed: number, glance?: Glance}>} */
const glances = new Map();
/** @type {{summary: Summary, restore: () => void} | undefined} */
let removed;

/**
 * @param {Summary} summary
 * @param {Shelf<any, any>} shelf
 * @returns {Glance | undefined} Nothing until its document has been read.
 */
function glanceAt({ id, changed }, shelf) {
  if (isUnfolded && glances.get(id)?.changed !== changed) {
    glances.set(id, { changed });
    void shelf.find(id).then((doc) => {
      glances.set(id, { changed, glance: doc && shelf.kind.glanceAt(doc.work) });
      redraw();
    });
  }
  return glances.get(id)?.glance;
}

/** @param {Glance["cells"]} cells */
function drawGlance(cells) {
  const squares = cells.flatMap((row, y) =>
    row.map((fill, x) => h("rect", { x, y, width: 0.85, height: 0.9, fill: fill ?? "#8883" })),
  );
  return h("svg", { viewBox: `0 0 ${cells[0]?.length ?? 1} ${cells.length || 1}`, "aria-hidden": true }, squares);
}

/**
 * @param {Summary} summary
 * @param {Shelf<any, any>} shelf
 * @returns {Spec}
 */
function drawEntry(summary, shelf) {
  const glance = glanceAt(summary, shelf);
  const remove = async () => {
    removed = { summary, restore: await shelf.remove(summary.id) };
    redraw();
  };
  return h(
    "li",
    { key: summary.id },
    drawGlance(glance?.cells ?? []),
    h("a", { href: linkToDocument(summary) }, summary.title),
    h("small.quiet", {}, glance && `${glance.state} · `, TIME.format(summary.changed)),
    summary.id !== shelf.shown.id &&
      button("Remove", remove, { class: "chip", "aria-label": `Remove ${summary.title}`, "data-about": summary.id }),
  );
}

/**
 * @param {Shelf<any, any>[]} shelves
 * @param {string} [except] The document that the page shows.
 * @returns {Part}
 */
export function drawRecent(shelves, except) {
  const shelfOf = (/** @type {Summary} */ { kind }) => shelves.find((shelf) => shelf.kind.name === kind);
  const listed = summaries().filter((summary) => summary.title && summary.id !== except && shelfOf(summary));
  const gone = removed && shelfOf(removed.summary) && removed;
  const restore = () => {
    removed = undefined;
    gone?.restore();
  };
  const ontoggle = (/** @type {{target: HTMLDetailsElement}} */ { target }) => {
    isUnfolded = target.open;
    redraw();
  };
  const lengthen = () => {
    length *= 2;
    redraw();
  };
  const entries = listed.slice(0, length).map((summary) => drawEntry(summary, shelfOf(summary) ?? shelves[0]));
  return (
    (listed.length > 0 || gone) &&
    h(
      "details.panel.recent",
      { key: "recent", ontoggle },
      h("summary", {}, `Recent work (${listed.length})`),
      h("ul", {}, entries),
      listed.length > length && button("Show more", lengthen),
      gone &&
        h("p", { role: "status" }, `Removed ${gone.summary.title}. `, button("Restore", restore, { class: "chip" })),
    )
  );
}
