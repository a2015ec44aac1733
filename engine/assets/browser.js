// Browsing a run: its packs, a table of levels, and the chosen level.

import { drawAnalysis, drawCurve } from "./curve.js";
import { button, isTyping, make } from "./dom.js";
import { Player, drawBoard } from "./player.js";
import { drawPlot } from "./plot.js";

/** @import {Film, Finding, Level, Pack, View} from "./types.js" */
/** @typedef {{pack: Pack, level: Level, errors: number, words: string}} Row */

/** Only a page of rows is in the document, which keeps thousands of levels quick. */
const PAGE_ROWS = 50;

/** @type {(pack: Pack) => string} */
const fileName = (pack) => pack.path.replace(/.*[/\\]/, "");

/** @type {{name: string, text: (row: Row) => string | number | null, order?: (row: Row) => number}[]} */
const COLUMNS = [
  { name: "Pack", text: (row) => fileName(row.pack) },
  { name: "No.", text: (row) => row.level.index },
  { name: "Title", text: (row) => row.level.title },
  { name: "Par", text: (row) => row.level.par },
  { name: "Found", text: (row) => row.level.length },
  { name: "Status", text: (row) => row.level.status },
  { name: "Difficulty", text: (row) => row.level.analysis?.difficulty ?? null },
  {
    name: "Findings",
    text: (row) => row.level.findings.map((finding) => `${finding.severity === "error" ? "✗" : "!"} ${finding.code}`).join(" "),
    order: (row) => -1000 * row.errors - row.level.findings.length,
  },
];

/**
 * @param {Finding[]} findings
 * @param {string} [prefix]
 * @returns {HTMLElement[]}
 */
function drawFindings(findings, prefix = "") {
  return findings.map(({ severity, code, message, line }) =>
    make("p", {}, make("strong", { className: severity }, `${severity} ${code}`), ` ${prefix}${message}${line ? ` (line ${line})` : ""}`),
  );
}

/**
 * @param {View} view
 * @returns {HTMLElement}
 */
function drawPacks(view) {
  const line = (/** @type {"th" | "td"} */ tag, /** @type {(string | number)[]} */ texts) =>
    make("tr", {}, ...texts.map((text) => make(tag, {}, String(text))));
  const rows = view.packs.map((pack) => {
    const { levels, errors, warnings } = pack.summary;
    const row = line("td", [fileName(pack), pack.format ?? "", levels, errors ? `✗ ${errors}` : 0, warnings, pack.outcomes]);
    row.cells[0].title = pack.path;
    row.cells[3].className = errors ? "error" : "";
    return row;
  });
  const head = make("thead", {}, line("th", ["Pack", "Format", "Levels", "Errors", "Warnings", "Outcomes"]));
  const findings = view.packs.flatMap((pack) => drawFindings(pack.findings, `${fileName(pack)}: `));
  const table = make("div", { className: "scroll short" }, make("table", {}, head, make("tbody", {}, ...rows)));
  return make("section", { className: "wide" }, make("h2", {}, "Packs"), table, ...findings);
}

export class Browser {
  /**
   * @param {View} view
   * @param {HTMLElement} root
   */
  constructor(view, root) {
    this.view = view;
    /** @type {Row[]} */
    this.rows = view.packs.flatMap((pack) =>
      pack.levels.map((level) => ({
        pack,
        level,
        errors: level.findings.filter((finding) => finding.severity === "error").length,
        words: [fileName(pack), level.index, level.title, level.status, ...level.findings.map((finding) => finding.code)].join(" ").toLowerCase(),
      })),
    );
    this.shown = this.rows;
    this.sorting = { column: -1, sign: 1 };
    this.page = 0;
    this.chosen = this.rows.find((row) => row.errors) ?? this.rows.at(0);
    /** @type {Player | null} */
    this.player = null;

    const oninput = () => this.filter();
    this.search = make("input", { type: "search", placeholder: "Filter by title, pack, status or code", ariaLabel: "Filter", oninput });
    this.onlyFindings = make("input", { type: "checkbox", oninput });
    this.table = make("table", { className: "levels" });
    this.table.classList.toggle("one-pack", view.packs.length === 1);
    const analysed = view.packs.filter((pack) => pack.levels.some((level) => level.analysis));
    this.table.classList.toggle("unrated", analysed.length === 0);
    this.pager = make("div", { className: "bar" });
    this.detail = make("section", { className: "detail" });
    const filters = make("div", { className: "bar" }, this.search, make("label", {}, this.onlyFindings, " with findings"));
    const list = make("section", {}, make("h2", {}, "Levels"), filters, make("div", { className: "scroll tall" }, this.table), this.pager);
    const choose = (/** @type {Level} */ level) => this.choose(this.rows.find((row) => row.level === level));
    const plot = drawPlot(
      this.rows.map((row) => row.level),
      choose,
    );
    const curves = analysed
      .filter((pack) => pack.levels.length > 1)
      .map((pack) => {
        const legend = make("p", { className: "quiet" }, "In moves, by level: ┄ length · ━ difficulty · ▲ a sudden jump");
        return make("section", {}, make("h2", {}, `The curve of ${fileName(pack)}`), drawCurve(pack.levels, choose), legend);
      });
    const key = make("p", { className: "quiet" }, "● on par · ▲ par can be beaten · ▼ par is lower");
    const chart = plot ? [make("section", { className: "plot" }, make("h2", {}, "Par against shortest length"), plot, key)] : [];
    root.replaceChildren(
      make("p", { className: "headline" }, view.headline),
      ...(view.failures ?? []).map(({ message }) => make("p", {}, make("strong", { className: "error" }, "error"), ` ${message}`)),
      make("div", { className: "split" }, drawPacks(view), ...chart),
      ...(curves.length ? [make("div", { className: "split" }, ...curves)] : []),
      make("div", { className: "split" }, ...(this.rows.length > 1 ? [list] : []), this.detail),
    );
    document.onkeydown = (event) => this.press(event);
    this.draw();
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const fits = (/** @type {Row} */ row) => words.every((word) => row.words.includes(word));
    this.shown = this.rows.filter((row) => fits(row) && (!this.onlyFindings.checked || row.level.findings.length));
    const column = COLUMNS[this.sorting.column];
    if (column) {
      const [key, { compare }] = [column.order ?? column.text, new Intl.Collator(undefined, { numeric: true })];
      this.shown.sort((one, other) => {
        const [a, b] = [key(one), key(other)];
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        return this.sorting.sign * (typeof a === "number" && typeof b === "number" ? a - b : compare(String(a), String(b)));
      });
    }
    this.turnTo(0);
  }

  /** @param {number} page */
  turnTo(page) {
    const pages = Math.max(1, Math.ceil(this.shown.length / PAGE_ROWS));
    this.page = Math.max(0, Math.min(pages - 1, page));
    const headers = COLUMNS.map(({ name }, column) => {
      const sign = this.sorting.column === column ? this.sorting.sign : 0;
      const sort = button(name + ["↓", "", "↑"][sign + 1], `Sort by ${name}`, () => {
        this.sorting = { column, sign: sign === 1 ? -1 : 1 };
        this.filter();
      });
      return make("th", { ariaSort: ["descending", "none", "ascending"][sign + 1] }, sort);
    });
    const lines = this.shown.slice(this.page * PAGE_ROWS, (this.page + 1) * PAGE_ROWS).map((row) => {
      const cells = COLUMNS.map((column) => make("td", {}, String(column.text(row) ?? "")));
      cells[cells.length - 1].className = row.errors ? "error" : "warning";
      return make("tr", { className: row === this.chosen ? "chosen" : "", onclick: () => this.choose(row) }, ...cells);
    });
    this.table.replaceChildren(make("thead", {}, make("tr", {}, ...headers)), make("tbody", {}, ...lines));
    const turn = (/** @type {string} */ text, /** @type {number} */ by) =>
      pages > 1 ? button(text, `${text} page`, () => this.turnTo(this.page + by)) : "";
    const place = `${this.shown.length} of ${this.rows.length} levels${pages > 1 ? `, page ${this.page + 1} of ${pages}` : ""}`;
    this.pager.replaceChildren(turn("Previous", -1), turn("Next", 1), make("span", { className: "quiet" }, place));
  }

  /** @param {Row | undefined} row */
  choose(row) {
    this.chosen = row ?? this.chosen;
    this.draw();
    this.table.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    this.detail.scrollIntoView({ block: "nearest" });
  }

  draw() {
    this.player?.pause();
    this.turnTo(this.chosen && this.shown.includes(this.chosen) ? Math.floor(this.shown.indexOf(this.chosen) / PAGE_ROWS) : this.page);
    this.detail.hidden = !this.chosen;
    if (!this.chosen) return;
    const { pack, level } = this.chosen;
    /** @type {[string, Film][]} */
    const films = [];
    if (level.stored) films.push(["Stored", level.stored]);
    if (level.found) films.push(["Found", level.found]);
    this.player = films.length ? new Player(this.view, films) : null;
    const facts = [fileName(pack), level.par === null ? null : `par ${level.par}`, level.outcome];
    this.detail.replaceChildren(
      make("h2", {}, `Level ${level.index} ${level.title}`),
      make("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
      ...drawFindings(level.findings),
      ...(level.analysis ? drawAnalysis(level.analysis) : []),
      level.board ? drawBoard(this.view, level.board, 0) : "",
      this.player?.element ?? "",
      make("p", { className: "quiet keys" }, "Keys: ← → step, space plays, ↑ ↓ change level"),
    );
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (isTyping(event) || (event.key === " " && event.target instanceof HTMLButtonElement)) return;
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) this.choose(this.shown[(this.chosen ? this.shown.indexOf(this.chosen) : -1) + by]);
    if (by || this.player?.press(event.key)) event.preventDefault();
  }
}
