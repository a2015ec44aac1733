// Navigation between pages. Each entry of the tab's history names the documents that it shows.

/** @import {Shelf} from "./library.js" */

/** @returns {{name: string, part: string, path: string, query: string | undefined}} What the address says. */
export function address() {
  const [path, query] = location.hash.slice(1).split("?");
  const [name, part = ""] = path.split("/");
  return { name, part, path, query };
}

/**
 * @param {Shelf<any, any>} shelf
 * @returns {string | undefined} The document that this entry of the history shows.
 */
export const namedInHistory = (shelf) => history.state?.[shelf.kind.name];

/** @param {Shelf<any, any>[]} shelves */
export function nameInHistory(shelves) {
  if (shelves.every((shelf) => namedInHistory(shelf) === shelf.shown.id)) return;
  history.replaceState(Object.fromEntries(shelves.map((shelf) => [shelf.kind.name, shelf.shown.id])), "");
}

/** @param {string} path The new address. It replaces the current one without any navigation. */
export function rewriteAddress(path) {
  history.replaceState(history.state, "", `#${path}`);
}

/**
 * Goes to a new document. Back leads to the old one.
 * @template {object} Work
 * @param {Shelf<Work, any>} shelf
 * @param {Partial<Work>} work
 */
export function goToNew(shelf, work) {
  history.pushState(null, "", `#${shelf.kind.name}`);
  shelf.begin(work);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @type {(summary: {kind: string, id: string}) => string} */
export const linkToDocument = ({ kind, id }) => `#${kind}?${new URLSearchParams({ document: id })}`;
