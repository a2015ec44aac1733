// The Vexed page: draw a level, and see at once what it is like.

import { catalogue } from "./catalogue.js";
import { field, select, stepper, undoButton } from "./controls.js";
import { drawAnalysis } from "./curve.js";
import { button, count, h, prose } from "./dom.js";
import { ask, refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { BrokenLink, linked, shareButton } from "./links.js";
import { putFiles, store as packs } from "./packs-state.js";
import { paint } from "./pieces.js";
import { startPlaying } from "./play.js";
import { AT_START, drawPlayer } from "./player.js";
import { Store, redraw } from "./store.js";
import { drawTiles } from "./tiles.js";
import { EXAMPLE, cellOf, puzzleOf, sceneOf } from "./vexed-board.js";

/** @import {Part} from "./dom.js" */
/** @import {Position} from "./types.js" */
/** @import {Watching} from "./player.js" */

/**
 * @typedef {object} State
 * @property {string[]} rows Cells beyond the width and the height are kept for when those grow again.
 * @property {number} width
 * @property {number} height
 * @property {string} title
 * @property {string} brush
 * @property {string} pack The file to add the level to; `""` for a new one.
 * @property {Watching} watching
 */

const BUDGETS = [1e5, 2e6, 2e7];
const BRUSHES = [..."#.abcdefgh"];

/** @type {(rows: string[]) => Pick<State, "rows" | "width" | "height" | "watching">} */
const boardOf = (rows) => ({ rows, width: rows[0].length, height: rows.length, watching: AT_START });

/** @type {Store<State>} */
const store = new Store("vexed", { ...boardOf(EXAMPLE), title: "", brush: "a", pack: "" }, 100);

/** @type {Inquiry<Position>} */
const judging = new Inquiry();
/** @type {Inquiry<string>} */
const adding = new Inquiry();

/** @type {{puzzle: string} | null} The level that was last asked to be added. */
let added = null;

/**
 * @param {string[]} rows
 * @param {string} title
 */
export function startDrawing(rows, title) {
  store.step({ ...boardOf(rows), title });
  location.assign("#vexed");
}

function shownRows() {
  const { rows, width, height } = store.state;
  return Array.from({ length: height }, (_, row) => (rows[row] ?? "").padEnd(width, "#").slice(0, width));
}

/**
 * @param {number} place
 * @param {string} sign
 */
function put(place, sign) {
  const { width, height } = store.state;
  const rows = Array.from({ length: Math.max(height, store.state.rows.length) }, (_, row) =>
    (store.state.rows[row] ?? "").padEnd(width, "#"),
  );
  const row = Math.floor(place / width);
  if (rows[row][place % width] !== sign)
    store.step({ rows: rows.with(row, [...rows[row]].with(place % width, sign).join("")), watching: AT_START });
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
  let length;
  for await (const position of refine({ game: "vexed", puzzle }, BUDGETS, signal)) {
    tell(position);
    states = BUDGETS[BUDGETS.indexOf(states) + 1];
    length = position.outcome?.length;
  }
  if (length) tell(await ask("position", { game: "vexed", puzzle, states, analyse: true }, signal));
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
  if (status === "unsolvable") return [say("✗ It can't be won", "error"), h("p", {}, prose(explanation ?? ""))];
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

/**
 * @param {string} puzzle
 * @param {string | undefined} solution
 * @returns {Part[]}
 */
function drawAdding(puzzle, solution) {
  const { files } = packs.state.input;
  const file = files.find(({ name }) => name === store.state.pack);
  const isAsked = added?.puzzle === puzzle;
  const note =
    isAsked &&
    adding.about([added], async (signal, tell) => {
      const taken = new Set(files.map(({ name }) => name));
      const fresh = ["my-levels.ini", ...files.map((_, at) => `my-levels-${at + 2}.ini`)].find(
        (name) => !taken.has(name),
      );
      const input = { ...packs.state.input, files: file ? [file] : [] };
      const longer = await ask(
        "add",
        { input, name: fresh, format: "palm", game: "vexed", puzzle, title: store.state.title, solution },
        signal,
      );
      putFiles([longer]);
      store.set({ pack: longer.name });
      tell(`Added to ${longer.name}.`);
    });
  const add = () => {
    added = { puzzle };
    redraw();
  };
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => store.set({ title: target.value });
  return [
    h(
      "div.bar.settings",
      {},
      field("Title", { value: store.state.title, oninput }),
      select("Pack", [["", "A new pack"], ...files.map(({ name }) => name)], file?.name ?? "", (pack) =>
        store.set({ pack }),
      ),
      button("Add to the pack", add, { off: !solution }),
    ),
    h("p", { role: "status" }, note, " ", note && h("a", { href: "#packs" }, "See the packs")),
    isAsked && adding.drawFailure(),
  ];
}

function draw() {
  const { brush, width, height, title, watching } = store.state;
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
      put(place, brush);
    },
    onpointerenter: (/** @type {PointerEvent} */ event) => event.buttons && put(place, brush),
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      /^[a-z#.]$/.test(event.key) && !event.ctrlKey && !event.metaKey && put(place, event.key),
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
    return button(look === "piece" && sign, () => store.set({ brush: sign }), attributes);
  });
  const clear = () =>
    store.step(
      boardOf(rows.map((row, y) => [...row].map((_, x) => (x % (width - 1) && y % (height - 1) ? "." : "#")).join(""))),
    );
  const watch = (/** @type {Partial<Watching>} */ change) =>
    store.set({ watching: { ...store.state.watching, ...change } });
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
        "section.panel.canvas",
        { "aria-label": "The editor" },
        drawTiles(sceneOf(rows, palette), { touch }),
        h("div.palette", { role: "group", "aria-label": "Brushes" }, brushes),
        h(
          "div.bar.spread",
          {},
          stepper("Width", width, [3, 16], (to) => store.step({ width: to })),
          stepper("Height", height, [2, 16], (to) => store.step({ height: to })),
        ),
        h(
          "div.bar.spread",
          {},
          undoButton(store),
          button("Clear", clear),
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
          button("Play it", () => startPlaying({ game: "vexed", puzzle, title }), { class: "main" }),
          judging.drawBusy(""),
        ),
        judging.drawFailure(),
        h("div", {}, drawAdding(puzzle, position?.outcome?.solution ?? undefined)),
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
  store,
  draw,
  open(values) {
    const rows = linked(values, "board", /^[a-z#.]{1,16}(\/[a-z#.]{1,16}){0,15}$/).split("/");
    if (rows.some((row) => row.length !== rows[0].length)) throw new BrokenLink();
    store.step({ ...boardOf(rows), title: values.get("title") ?? "" });
  },
};
