// Playing a level of any game of moves, with hints.

import { catalogue } from "./catalogue.js";
import { travelButtons, travelOf } from "./controls.js";
import { button, count, h, prose } from "./dom.js";
import { ask, refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { Shelf } from "./library.js";
import { linked, linkedJson, shareButton } from "./links.js";
import { sceneAt } from "./player.js";

import { drawTiles } from "./tiles.js";
import { drawRack, rackOf } from "./tubes.js";
import { coloursOf } from "./vexed-board.js";

/** @import {Part, Spec} from "./dom.js" */
/** @import {Scene} from "./player.js" */
/** @import {Position} from "./types.js" */

/** @import {Level} from "./saving.js" */

/**
 * @typedef {{level: Level | null, moves: string[]}} Work
 *
 * @typedef {object} View The view is valid only while the moves are those that it is `about`.
 * @property {string[] | null} about
 * @property {number | null} picked
 * @property {boolean} wantsHint
 * @property {boolean} isForward
 */

const BUDGETS = [2e5, 5e6, 5e7];

/** @type {View} */
const AT_REST = { about: null, picked: null, wantsHint: false, isForward: false };

export const games = new Shelf({
  name: "play",
  blank: /** @type {Work} */ ({ level: null, moves: [] }),
  view: AT_REST,
  titleOf: ({ level, moves }) => (level ? `Playing ${level.title || level.game}: ${count(moves.length, "move")}` : ""),
  glanceAt({ level, moves }) {
    const rows = typeof level?.puzzle === "string" ? level.puzzle.replaceAll("X", "#").split("/") : [];
    return {
      cells: coloursOf(rows, catalogue().palette),
      state: moves.length ? `Last move ${moves.at(-1)}` : "At the start",
    };
  },
  maxUndos: 500,
});

const presentView = () => (games.view.about === games.work.moves ? games.view : AT_REST);

/** @param {Partial<View>} change */
const show = (change) => games.shown.show({ ...presentView(), about: games.work.moves, ...change });

/** @type {Inquiry<Position>} */
const playing = new Inquiry();
/** @type {Inquiry<Position>} */
const hinting = new Inquiry();

/**
 * @type {{level: Level, position: Position} | null} The last position is shown until the next arrives, so that the
 * board doesn't blink.
 */
let shown = null;

/** @type {number | null} Where a finger came down. */
let swipedFrom = null;

/** @param {string} notation */
function makeMove(notation) {
  const moves = [...games.work.moves, notation];
  games.shown.step({ moves });
  show({ isForward: true });
}

/**
 * Plays from the picked places to these, or else picks these.
 * @param {number[]} places A cell, or all the cells of a tube.
 * @param {(place: number) => boolean} isPicked
 */
function touchPlaces(places, isPicked) {
  const moves = playing.value?.moves ?? [];
  const isHere = (/** @type {number | null} */ place) => place !== null && places.includes(place);
  const move = moves.find(({ from, to }) =>
    to === null ? isHere(from) : isHere(to) && from !== null && isPicked(from),
  );
  if (move) makeMove(move.notation);
  else show({ picked: places.some(isPicked) ? null : (moves.find(({ from }) => isHere(from))?.from ?? null) });
}

/**
 * @param {Scene} scene
 * @param {Scene | undefined} before
 * @param {Position} position
 * @returns {Spec}
 */
function drawBoard(scene, before, { played, moves }) {
  const { picked } = presentView();
  const turn = played.frames.length - 1;
  const isPicked = (/** @type {number} */ place) => place === picked;
  if (scene.shape !== "tiles") {
    const rack = rackOf(scene);
    const touchTube = (/** @type {number} */ tube) => {
      const places = rack.tubes[tube].places ?? [];
      return { "aria-pressed": places.some(isPicked), onclick: () => touchPlaces(places, isPicked) };
    };
    return drawRack(rack, { touchTube, move: before && { before: rackOf(before), turn } });
  }
  const { columns } = scene;
  const slide = (/** @type {number} */ from, /** @type {number} */ by) =>
    playing.value?.moves.find((move) => move.from === from && move.to === from + by);
  const touch = (/** @type {number} */ place) => ({
    "aria-label": `Row ${Math.floor(place / columns)}, column ${place % columns}: ${scene.cells[place].look === "piece" ? scene.cells[place].text : scene.cells[place].look}`,
    "aria-pressed": isPicked(place),
    onclick: () => touchPlaces([place], isPicked),
    onpointerdown: (/** @type {PointerEvent & {target: Element}} */ event) => {
      event.target.releasePointerCapture(event.pointerId);
      swipedFrom = place;
    },
    onpointerenter: (/** @type {PointerEvent} */ event) => {
      const move = event.buttons && swipedFrom !== null && slide(swipedFrom, place - swipedFrom);
      swipedFrom = null;
      if (move) makeMove(move.notation);
    },
    // The focus goes along with the block.
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const move =
        isPicked(place) &&
        slide(place, { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key] ?? 0);
      if (move) makeMove(move.notation);
    },
  });
  const cells = scene.cells.map((cell, place) =>
    moves.some(({ from, to }) => from === picked && to === place) ? { ...cell, target: true } : cell,
  );
  const marked = picked === null ? scene.cells : cells.map((cell, place) => ({ ...cell, marked: isPicked(place) }));
  return drawTiles(
    { ...scene, cells: marked },
    { touch, move: before && { before, beats: played.beats[turn - 1] ?? [], turn } },
  );
}

/**
 * @param {Position} position
 * @param {Position | null} hint
 * @returns {string}
 */
function words(position, hint) {
  const { moves } = games.work;
  const { wantsHint } = presentView();
  if (position.is_won) return `✓ Solved in ${count(moves.length, "move")}!`;
  if ((hint ?? position).outcome?.status === "unsolvable")
    return `✗ It can't be won from here.${moves.length ? " Undo, or restart." : ""}`;
  if (hint?.found)
    return `${hint.captions[hint.found.frames[0][0]]}. That wins in ${count(hint.outcome?.length ?? 0, "move")}.`;
  if (wantsHint && hinting.error) return "There is no hint.";
  if (wantsHint) return hinting.isBusy ? "Thinking…" : "No hint was found within the limits.";
  return moves.length ? count(moves.length, "move") : "Tap a piece, then where it should go.";
}

/** @returns {Part[]} */
function draw() {
  const { level, moves } = games.work;
  const { wantsHint, isForward, picked } = presentView();
  const heading = h("h1", {}, level?.title || "Play");
  if (!level)
    return [
      heading,
      h(
        "p",
        {},
        "Choose a level in ",
        h("a", { href: "#packs" }, "Packs"),
        ", or ",
        h("a", { href: "#vexed" }, "draw one"),
        ".",
      ),
    ];
  const question = { game: level.game, puzzle: level.puzzle, moves };
  const present = playing.about([level, moves], async (signal, tell) => tell(await ask("position", question, signal)));
  if (present) shown = { level, position: present };
  const position = shown?.level === level ? shown.position : null;
  if (!position || position.fault)
    return [heading, position?.fault && h("p.error", {}, prose(position.fault.message)), playing.drawFailure()];

  const findHint = async (/** @type {AbortSignal} */ signal, /** @type {(found: Position) => void} */ tell) => {
    for await (const found of refine(question, BUDGETS, signal)) {
      if (found.outcome?.status !== "unknown") return tell(found);
    }
  };
  const hint = wantsHint ? hinting.about([level, moves], findHint) : null;
  const turn = position.played.frames.length - 1;
  const scene =
    hint?.found && picked === null ? sceneAt(hint, hint.found, 0) : sceneAt(position, position.played, turn);
  const before = isForward && present ? sceneAt(position, position.played, turn - 1) : undefined;
  const link = () => ({
    game: level.game,
    puzzle: JSON.stringify(level.puzzle),
    title: level.title,
    moves: moves.join(" "),
  });
  const next = hint?.trail[0];
  return [
    heading,
    h(
      "div.beside",
      {},
      h("div.panel.board.canvas", {}, drawBoard(scene, before, position)),
      h("p.instruction.calm", { role: "status" }, prose(words(position, hint))),
      button(
        next ? "Make that move" : "Hint",
        () => (next ? makeMove(next.notation) : show({ wantsHint: true, picked: null })),
        { class: "main large", off: position.is_won },
      ),
      h(
        "div.bar.spread",
        {},
        travelButtons(travelOf(games.shown)),
        button("Restart", () => games.shown.step({ moves: [] }), { off: moves.length === 0 }),
        shareButton("play", link),
        wantsHint && hinting.drawBusy(""),
      ),
      h("div", {}, playing.drawFailure(), wantsHint && hinting.drawFailure()),
    ),
    h(
      "p.quiet.keys",
      {},
      "Keys: arrows go over the board, Enter picks a piece, arrows then slide it; H hints, U undoes, R redoes.",
    ),
  ];
}

/** @type {import("./main.js").Page} */
export const play = {
  title: "Play",
  shelf: games,
  draw,
  travel: () => travelOf(games.shown),
  key: (key) => (key.toLowerCase() === "h" ? () => show({ wantsHint: true, picked: null }) : undefined),
  workOfLink(values) {
    const level = {
      game: linked(values, "game", /^[\w-]+$/),
      puzzle: linkedJson(values, "puzzle"),
      title: values.get("title") ?? "",
    };
    return { level, moves: (values.get("moves") ?? "").split(" ").filter(Boolean) };
  },
};
