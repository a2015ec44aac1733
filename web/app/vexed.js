// The Vexed page: draw a level, and see at once what it is like.

import { goToNew } from "./address.js";
import { catalogue } from "./catalogue.js";
import { stepper, travelButtons, travelOf } from "./controls.js";
import { drawAnalysis } from "./curve.js";
import { button, count, h, prose } from "./dom.js";
import { ask, refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { Shelf } from "./library.js";
import { BrokenLink, linked, shareButton } from "./links.js";
import { paint } from "./pieces.js";
import { games } from "./play.js";
import { AT_START, drawPlayer } from "./player.js";
import { drawSaving } from "./saving.js";
import { drawTiles } from "./tiles.js";
import { EXAMPLE, cellOf, coloursOf, puzzleOf, sceneOf } from "./vexed-board.js";

/** @import {Part} from "./dom.js" */
/** @import {Position} from "./types.js" */
/** @import {Watching} from "./player.js" */

/** @import {Origin, Saving} from "./saving.js" */

/**
 * @typedef {{watching: Watching, watched: string, saving: Saving | null}} View With the board that is being
 *   watched.
 *
 * @typedef {object} Work
 * @property {string[]} rows Cells beyond the width and the height are kept for when those grow again.
 * @property {number} width
 * @property {number} height
 * @property {string} title
 * @property {string} brush
 * @property {Origin | null} origin
 */

const BUDGETS = [1e5, 2e6, 2e7];
const BRUSHES = [..."#.abcdefgh"];

/** @type {(rows: string[]) => Pick<Work, "rows" | "width" | "height">} */
export const boardOf = (rows) => ({ rows, width: rows[0].length, height: rows.length });

export const drawings = new Shelf({
  name: "vexed",
  blank: /** @type {Work} */ ({ ...boardOf(EXAMPLE), title: "", brush: "a", origin: null }),
  view: /** @type {View} */ ({ watching: AT_START, watched: "", saving: null }),
  titleOf: ({ title, width, height }) => `Vexed: ${title || `${width} × ${height}`}`,
  glanceAt: ({ rows, width, height, origin }) => ({
    cells: coloursOf(
      rows.slice(0, height).map((row) => row.slice(0, width)),
      catalogue().palette,
    ),
    state: origin ? `In ${origin.path}` : "In no pack",
  }),
  maxUndos: 200,
});

/** @type {Inquiry<Position>} */
const judging = new Inquiry();

/** @type {object | undefined} All cells of one stroke are undone together. */
let stroke;

function shownRows() {
  const { rows, width, height } = drawings.work;
  return Array.from({ length: height }, (_, row) => (rows[row] ?? "").padEnd(width, "#").slice(0, width));
}

/**
 * @param {number} place
 * @param {string} sign
 * @param {object} [run]
 */
function put(place, sign, run) {
  const { width, height } = drawings.work;
  const rows = Array.from({ length: Math.max(height, drawings.work.rows.length) }, (_, row) =>
    (drawings.work.rows[row] ?? "").padEnd(width, "#"),
  );
  const row = Math.floor(place / width);
  if (rows[row][place % width] !== sign)
    drawings.shown.step({ rows: rows.with(row, [...rows[row]].with(place % width, sign).join("")) }, { run });
}

/** @type {(sign: string) => string} */
const nameOf = (sign) => ({ "#": "wall", ".": "free" })[sign] ?? `block ${sign}`;

/**
 * @param {string} puzzle
 * @param {AbortSignal} signal
 * @param {(position: Position) => void} tell
 */
async function judge(puzzle, signal, tell) {
  let states = 0;
  let isDecided = false;
  for await (const position of refine({ game: "vexed", puzzle }, BUDGETS, signal)) {
    tell(position);
    states = BUDGETS[BUDGETS.indexOf(states) + 1];
    isDecided = Boolean(position.outcome?.length) || position.outcome?.status === "unsolvable";
  }
  if (isDecided) tell(await ask("position", { game: "vexed", puzzle, states, analyse: true }, signal));
}

/**
 * @param {Position | null} position
 * @returns {Part[]}
 */
function drawVerdict(position) {
  const { status, length, explanation } = position?.outcome ?? {};
  const say = (/** @type {string} */ text, /** @type {string} */ kind = "") =>
    h("p.instruction", { class: kind }, text);
  if (position?.fault) return [say("✗ Not a level", "error"), h("p", {}, prose(position.fault.message))];
  if (position?.is_won) return [say("Draw some blocks")];
  if (status === "unsolvable")
    return [
      say("✗ It can't be won", "error"),
      h("p", {}, prose(explanation ?? "")),
      ...(position?.analysis ? drawAnalysis(position.analysis).slice(2) : []),
    ];
  if (judging.error && !position) return [say("There is no verdict")];
  if (!position || length === undefined) return [say(judging.isBusy ? "Searching…" : "Too large to tell")];
  const { analysis, warnings } = position;
  const chance = analysis?.win_chance ?? null;
  const rating = chance === null ? "" : chance > 0.6 ? ": easy" : chance > 0.15 ? ": medium" : ": hard";
  return [
    say(`✓ Solvable in ${status === "optimal" ? "" : "at most "}${count(length ?? 0, "move")}${rating}`, "good"),
    ...warnings.map(({ message }) => h("p.warning", {}, prose(`! ${message}`))),
    ...(analysis ? drawAnalysis(analysis) : []),
  ];
}

function draw() {
  const doc = drawings.shown;
  const { brush, width, height, title } = doc.work;
  const { palette } = catalogue();
  const rows = shownRows();
  const puzzle = puzzleOf(rows);
  const position = judging.about([puzzle], (signal, tell) => judge(puzzle, signal, tell));
  const touch = (/** @type {number} */ place) => ({
    "aria-label": `Row ${Math.floor(place / width) + 1}, column ${(place % width) + 1}: ${nameOf(rows.join("")[place])}`,
    onclick: () => put(place, brush),
    onpointerdown: (/** @type {PointerEvent & {target: Element}} */ event) => {
      // A finger would otherwise stay with the cell that it began on.
      event.target.releasePointerCapture(event.pointerId);
      put(place, brush, (stroke = {}));
    },
    onpointerenter: (/** @type {PointerEvent} */ event) => event.buttons && put(place, brush, stroke),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (!/^[a-z#.]$/.test(event.key) || event.ctrlKey || event.metaKey) return;
      event.stopPropagation();
      put(place, event.key);
    },
  });
  const brushes = BRUSHES.map((sign) => {
    const { look, colour } = cellOf(sign, palette);
    const attributes = {
      class: ["swatch square", look],
      style: colour ? paint(colour) : {},
      "aria-pressed": sign === brush,
      "aria-label": nameOf(sign),
      title: nameOf(sign),
    };
    return button(look === "piece" && sign, () => doc.set({ brush: sign }), attributes);
  });
  const cleared = rows.map((row, y) =>
    [...row].map((_, x) => (x % (width - 1) && y % (height - 1) ? "." : "#")).join(""),
  );
  const watching = doc.view.watched === puzzle ? doc.view.watching : AT_START;
  const watch = (/** @type {Partial<Watching>} */ change) =>
    doc.show({ watching: { ...watching, ...change }, watched: puzzle });
  const level = { game: "vexed", puzzle, title };
  return [
    h("h1", {}, "Vexed"),
    h(
      "p.quiet",
      {},
      "Blocks slide sideways and fall. Those of one colour vanish when they touch. Pick a brush and draw.",
    ),
    h(
      "div.split",
      {},
      h(
        "section.panel.beside",
        { "aria-label": "The editor" },
        h("div.board.canvas", {}, drawTiles(sceneOf(rows, palette), { touch })),
        h("div.palette", { role: "group", "aria-label": "Brushes" }, brushes),
        h(
          "div.bar.spread",
          {},
          stepper("Width", width, [3, 16], (to) => doc.step({ width: to })),
          stepper("Height", height, [2, 16], (to) => doc.step({ height: to })),
        ),
        h(
          "div.bar.spread",
          {},
          travelButtons(travelOf(doc)),
          button("Clear", () => doc.step(boardOf(cleared))),
          button("New", () => goToNew(drawings, boardOf(cleared)), { "aria-label": "New level" }),
          shareButton("vexed", () => ({ board: rows.join("/"), title })),
        ),
      ),
      h(
        "section.panel",
        { "aria-label": "The verdict" },
        h("div.verdict", { role: "status", "aria-busy": judging.isBusy }, drawVerdict(position)),
        h(
          "div.bar",
          {},
          button("Play it", () => goToNew(games, { level }), { class: "main" }),
          judging.drawBusy(""),
        ),
        judging.drawFailure(),
        h("div", {}, drawSaving(doc, position && !position.fault && !position.is_won ? level : null)),
        h(
          "details",
          {},
          h("summary", {}, "Show the solution"),
          position?.found
            ? drawPlayer(position, [["Solution", position.found]], watching, watch)
            : h("p", {}, "None is known."),
        ),
      ),
    ),
  ];
}

/** @type {import("./main.js").Page} */
export const vexed = {
  title: "Vexed",
  shelf: drawings,
  draw,
  travel: () => travelOf(drawings.shown),
  workOfLink(values) {
    const rows = linked(values, "board", /^[a-z#.]{1,16}(\/[a-z#.]{1,16}){0,15}$/).split("/");
    if (rows.some((row) => row.length !== rows[0].length)) throw new BrokenLink();
    return { ...boardOf(rows), title: values.get("title") ?? "" };
  },
};
