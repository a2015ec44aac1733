// The documents of the Ball Sort page.

import { goToNew } from "./address.js";
import { colourOf, placesOf } from "./ballsort-puzzle.js";
import { NO_TRY, puzzleAt, currentPosition } from "./ballsort-try.js";
import { count } from "./dom.js";
import { Shelf } from "./library.js";
import { rackOf } from "./tubes.js";

/** @import {Cursor} from "./ballsort-entry.js" */
/** @import {Puzzle} from "./ballsort-puzzle.js" */
/** @import {Try} from "./ballsort-try.js" */
/** @import {Glance} from "./document.js" */
/** @import {Scene} from "./player.js" */
/** @import {Origin, Saving} from "./saving.js" */
/** @import {Upload} from "./types.js" */

/**
 * @typedef {object} Making
 * @property {boolean} isRuleChosen Whether the user has said it, so that no picture overrides it.
 * @property {Cursor} cursor In the level.
 * @property {Cursor} presentCursor In the present position.
 * @property {Upload | null} picture
 * @property {boolean} isRead
 * @property {string} doubt What to check about the reading of the picture.
 * @property {string} title
 * @property {Origin | null} origin
 *
 * @typedef {Puzzle & Try & Making} Work
 *
 * @typedef {object} View
 * @property {number} layers How many layers the next colour that is uncovered fills.
 * @property {number | null} picked The tube that a move of the player's own starts from.
 * @property {{from: number, to: number} | null} tapped That move, until the engine has played it.
 * @property {object | null} flown The position whose move is shown in motion.
 * @property {boolean} isZoomed Whether the screenshot has the whole width.
 * @property {Saving | null} saving
 */

/** The history of what is done while following a solution. */
export const SOLUTION_TRACK = "solution";

/** @type {Work} */
export const BLANK = {
  ...NO_TRY,
  tubes: [],
  heights: Array(7).fill(4),
  rows: [7],
  rule: null,
  rules: {},
  colours: {},
  isRuleChosen: false,
  cursor: { tube: 0, place: 0 },
  presentCursor: { tube: 0, place: 0 },
  picture: null,
  isRead: true,
  doubt: "",
  title: "",
  origin: null,
};

/** @param {Work} work */
function titleOf(work) {
  const names = new Set(placesOf(work).flat().filter(Boolean));
  if (names.size === 0 && !work.picture) return "";
  const size = `${count(work.heights.length, "tube")}, ${count(names.size, "colour")}`;
  return `${work.rule === "water" ? "Water" : "Ball"} Sort: ${work.title || size}`;
}

/** @type {(work: Work) => Glance} */
function glanceAt(work) {
  const tubes = placesOf(puzzleAt(work, currentPosition(work)));
  const tallest = Math.max(...tubes.map((tube) => tube.length));
  const row = (/** @type {number} */ place) => tubes.map((tube) => (tube[place] ? colourOf(work, tube[place]) : null));
  const moves = work.trail.filter((position) => position.move).length;
  const cells = Array.from({ length: tallest }, (_, down) => row(tallest - 1 - down));
  return { cells, state: moves ? `${count(moves, "move")} made` : "At the start" };
}

export const ballSorts = new Shelf({
  name: "ballsort",
  blank: BLANK,
  view: /** @type {View} */ ({ layers: 1, picked: null, tapped: null, flown: null, isZoomed: false, saving: null }),
  titleOf,
  glanceAt,
  maxUndos: 200,
});

/**
 * @param {Partial<Work>} change A change to the level clears the player's moves, but keeps the uncovered
 * colours.
 */
export function editLevel(change) {
  ballSorts.shown.step({ trail: [], ...change });
}

/** @returns {Partial<Work>} The settings that apply to every level of the player's game. */
export function gameRules() {
  const { rule, isRuleChosen, rules, pouring } = ballSorts.work;
  return { rule, isRuleChosen, pouring, rules: rules["whole-run"] ? { "whole-run": true } : {} };
}

/** @param {Partial<Work>} [work] The next level is of the same game, and likely of the same size. */
export function nextLevel(work = {}) {
  const { heights, rows } = ballSorts.work;
  goToNew(ballSorts, { ...gameRules(), heights, rows, ...work });
}

/**
 * @param {Scene} scene The engine's drawing of a position, which has its colours and rows.
 * @returns {Omit<Puzzle, "rules">}
 */
export function puzzleOfScene(scene) {
  const { tubes, rows, isLiquid } = rackOf(scene);
  const balls = tubes.flatMap((tube) => tube.balls).filter((ball) => ball !== null);
  return {
    tubes: tubes.map((tube) => tube.balls.map((ball) => ball?.name ?? null)),
    heights: tubes.map((tube) => tube.balls.length),
    colours: Object.fromEntries(balls.map(({ name, colour }) => [name, colour])),
    rule: isLiquid ? "water" : "ball",
    rows,
  };
}
