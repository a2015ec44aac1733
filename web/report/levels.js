// The table of a run's levels: filtered, sorted, and shown a page at a time.

import { button, count, h } from "./dom.js";

/** @import {Spec} from "./dom.js" */
/** @import {Level, Pack, View} from "./types.js" */

/**
 * @typedef {{id: string, pack: Pack, level: Level, errors: number, words: string}} Row
 *
 * @typedef {object} Listing
 * @property {string} filter
 * @property {string} kind The name of one of the kinds of level.
 * @property {string} column The name of the column to sort by.
 * @property {number} sign
 * @property {number | null} page `null` is that of the chosen level.
 */

/** Only a page of rows is in the document, which keeps thousands of levels quick. */
const PAGE_ROWS = 50;

/** @type {Listing} */
export const WHOLE_LIST = { filter: "", kind: "All", column: "", sign: 1, page: null };

/** @type {(pack: Pack) => string} */
export const fileName = (pack) => pack.path.replace(/.*[/\\]/, "");

/** @type {Record<string, string | undefined>} */
export const SEVERITY_SIGNS = { error: "✗", warning: "!", note: "i" };

/** @type {Record<string, (row: Row) => boolean>} */
const KINDS = {
  All: () => true,
  "With errors": (row) => row.errors > 0,
  "With warnings": (row) => row.level.diagnostics.some(({ severity }) => severity === "warning"),
  Unproved: (row) => ["solved", "unknown"].includes(row.level.status ?? ""),
};

/** @type {{name: string, text: (row: Row) => string | number | null, order?: (row: Row) => number, isMinor?: boolean}[]} */
const COLUMNS = [
  { name: "Pack", text: (row) => fileName(row.pack), isMinor: true },
  { name: "No.", text: (row) => row.level.index },
  { name: "Title", text: (row) => row.level.title || `Level ${row.level.index}` },
  { name: "Par", text: (row) => row.level.par },
  { name: "Found", text: (row) => row.level.length },
  { name: "Rule", text: (row) => row.level.rule, isMinor: true },
  { name: "Status", text: (row) => row.level.status, isMinor: true },
  { name: "Difficulty", text: (row) => row.level.analysis?.difficulty ?? null },
  {
    name: "Problems",
    text: (row) =>
      row.level.diagnostics.map(({ severity, code }) => `${SEVERITY_SIGNS[severity]} ${code}`).join(" ") || null,
    order: (row) => -1000 * row.errors - row.level.diagnostics.length,
  },
];

/**
 * Keeps the last result of `work`, since a report may have a million levels and is redrawn at each step.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...given: Arguments) => Result} work
 * @returns {(...given: Arguments) => Result}
 */
export function remembered(work) {
  /** @type {{given: Arguments, result: Result} | undefined} */
  let last;
  return (...given) => {
    if (!last || given.some((argument, at) => argument !== last?.given[at])) last = { given, result: work(...given) };
    return last.result;
  };
}

export const rowsOf = remembered((/** @type {View} */ view) =>
  view.packs.flatMap((pack, number) =>
    pack.levels.map((level) => ({
      id: `level-${number + 1}-${level.index}`,
      pack,
      level,
      errors: level.diagnostics.filter(({ severity }) => severity === "error").length,
      words: [fileName(pack), level.index, level.title, level.status, ...level.diagnostics.map(({ code }) => code)]
        .join(" ")
        .toLowerCase(),
    })),
  ),
);

const columnsOf = remembered((/** @type {View} */ view) =>
  COLUMNS.filter(
    ({ name, text }) => (name !== "Pack" || view.packs.length > 1) && rowsOf(view).some((row) => text(row) !== null),
  ),
);

const byKind = remembered((/** @type {View} */ view, /** @type {string} */ filter) => {
  const words = filter.toLowerCase().split(/\s+/);
  const fitting = rowsOf(view).filter((row) => words.every((word) => row.words.includes(word)));
  return new Map(Object.entries(KINDS).map(([kind, isOfKind]) => [kind, fitting.filter(isOfKind)]));
});

const sorted = remembered((/** @type {Row[]} */ rows, /** @type {string} */ name, /** @type {number} */ sign) => {
  const column = COLUMNS.find((column) => column.name === name);
  if (!column) return rows;
  const key = column.order ?? column.text;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return rows.toSorted((one, other) => {
    const first = key(one);
    const second = key(other);
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return (
      sign *
      (typeof first === "number" && typeof second === "number"
        ? first - second
        : compare(String(first), String(second)))
    );
  });
});

/**
 * @param {View} view
 * @param {Listing} listing
 * @returns {Row[]} The rows of all pages.
 */
export function listed(view, { filter, kind, column, sign }) {
  return sorted(byKind(view, filter).get(kind) ?? [], column, sign);
}

/**
 * @param {View} view
 * @param {Listing} listing
 * @param {(change: Partial<Listing>) => void} list
 * @param {Row | undefined} chosen
 * @param {(id: string) => string} linkTo
 * @returns {Spec}
 */
export function drawLevels(view, listing, list, chosen, linkTo) {
  const rows = listed(view, listing);
  const columns = columnsOf(view);
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_ROWS));
  const page = Math.min(
    pages - 1,
    listing.page ?? Math.floor(Math.max(0, chosen ? rows.indexOf(chosen) : 0) / PAGE_ROWS),
  );
  const shown = rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);

  const headers = columns.map(({ name, isMinor }) => {
    const sign = listing.column === name ? listing.sign : 0;
    const sort = button(
      name + ["↓", "", "↑"][sign + 1],
      () => list({ column: name, sign: sign === 1 ? -1 : 1, page: 0 }),
      { title: `Sort by ${name}` },
    );
    return h("th", { class: isMinor && "minor", "aria-sort": ["descending", null, "ascending"][sign + 1] }, sort);
  });
  const lines = shown.map((row) => {
    const cells = columns.map(({ name, text, isMinor }) => {
      const content =
        name === "Title" ? h("a", { href: linkTo(row.id), "aria-current": row === chosen }, text(row)) : text(row);
      return h(
        "td",
        { class: [isMinor && "minor", name === "Problems" && (row.errors ? "problems error" : "problems warning")] },
        content,
      );
    });
    // The keyboard has the title's link, and a pointer the whole row.
    const onclick = (/** @type {{target: Element}} */ { target }) =>
      target.closest("a") || location.assign(linkTo(row.id));
    return h("tr", { key: row.id, class: row === chosen && "chosen", onclick }, cells);
  });
  const kinds = [...byKind(view, listing.filter)].map(([kind, ofKind]) =>
    button(`${kind} ${ofKind.length.toLocaleString("en")}`, () => list({ kind, page: 0 }), {
      class: "chip",
      "aria-pressed": kind === listing.kind,
    }),
  );
  const all = rowsOf(view).length;
  const extent =
    rows.length === all
      ? count(all, "level")
      : `${rows.length.toLocaleString("en")} of ${count(all, "level")} ${rows.length === 1 ? "fits" : "fit"}`;
  const oninput = (/** @type {{target: HTMLInputElement}} */ event) => list({ filter: event.target.value, page: 0 });
  return h(
    "section.panel",
    {},
    h("h2", {}, "Levels"),
    h(
      "div.bar",
      {},
      h("input", {
        type: "search",
        placeholder: "Filter by title, pack, status or code",
        "aria-label": "Filter",
        value: listing.filter,
        oninput,
      }),
    ),
    h("div.bar", { role: "group", "aria-label": "Levels to list" }, kinds),
    h("div.scroll.tall", {}, h("table.levels", {}, h("thead", {}, h("tr", {}, headers)), h("tbody", {}, lines))),
    h(
      "div.bar",
      {},
      pages > 1 && button("Previous page", () => list({ page: page - 1 }), { off: page === 0 }),
      pages > 1 && button("Next page", () => list({ page: page + 1 }), { off: page === pages - 1 }),
      h(
        "span.quiet",
        { role: "status" },
        extent,
        pages > 1 && `; showing ${page * PAGE_ROWS + 1}–${page * PAGE_ROWS + shown.length}`,
      ),
    ),
  );
}
