// A player's progress through a Ball Sort level.
//
// Each ball is identified by where it began, so that a colour which is uncovered is still known after a restart.

import { HIDDEN, placesOf } from "./ballsort-puzzle.js";

/** @import {Plan} from "./ballsort-plans.js" */
/** @import {Place, Puzzle, Rules} from "./ballsort-puzzle.js" */

/**
 * @typedef {{from: number, to: number, balls: number}} Move Tubes count from 0.
 * @typedef {Place | string} Ball Where it began, or the colour that the player has put in by hand.
 *
 * @typedef {object} Position One position in the player's game.
 * @property {(Ball | null)[][]} tubes
 * @property {Rules} rules The special rules that still apply.
 * @property {Move} [move] The move that led here. A position that was edited has none.
 * @property {Plan} [plan] The rest of the advice that the move was a part of.
 * @property {number[]} [heights] The heights of the tubes, if the player has added one.
 * @property {number[]} [lowest] For each tube, the fewest balls that it has had in this try.
 *
 * @typedef {object} Try
 * @property {Position[]} trail The positions after the start.
 * @property {Record<string, string>} seen The colours of hidden balls, by `idOf`.
 * @property {Pouring} pouring
 *
 * @typedef {object} Pouring What the player has shown of how the game treats hidden layers.
 * @property {boolean} [stops] Whether a pour stops at a hidden layer of its own colour.
 * @property {boolean} [showsRuns] Whether hidden layers of one colour are uncovered together.
 */

/** @type {Try} */
export const NO_TRY = { trail: [], seen: {}, pouring: {} };

/** @type {(place: Place) => string} */
export const idOf = ({ tube, place }) => `${tube} ${place}`;

/**
 * @param {Puzzle & Try} work
 * @returns {Position} The current position.
 */
export function currentPosition(work) {
  const balls = (/** @type {(string | null)[]} */ places, /** @type {number} */ tube) =>
    places.flatMap((name, place) => (name ? { tube, place } : []));
  return work.trail.at(-1) ?? { tubes: placesOf(work).map(balls), rules: work.rules };
}

/**
 * @param {Puzzle & Try} work
 * @returns {(string | null)[][]} The tubes of the start, with every colour that has been seen.
 */
export function knownTubes({ tubes, seen }) {
  return tubes.map((names, tube) =>
    names.map((name, place) => (name === HIDDEN && seen[idOf({ tube, place })]) || name),
  );
}

/**
 * @param {Puzzle & Try} work
 * @param {Position} position
 * @returns {Puzzle}
 */
export function puzzleAt(work, position) {
  const known = knownTubes(work);
  const nameOf = (/** @type {Ball | null} */ ball) =>
    ball === null || typeof ball === "string" ? ball : known[ball.tube][ball.place];
  const tubes = position.tubes.map((balls) => balls.map(nameOf));
  const covered = tubes.map((names, tube) =>
    Math.max(position.rules.covered?.[tube] ?? 0, stillHidden(work, position, tube, names)),
  );
  const rules = covered.some(Boolean) ? { ...position.rules, covered } : position.rules;
  return { ...work, tubes, heights: position.heights ?? work.heights, rules };
}

/**
 * The page remembers hidden layers that the game does not show yet, and a pour may stop at those.
 * @param {Puzzle & Try} work
 * @param {Position} position
 * @param {number} tube
 * @param {(string | null)[]} names The tube's balls.
 * @returns {number} How many balls from the bottom the game still hides; 0 if that changes no pour.
 */
function stillHidden({ tubes, rule, pouring }, position, tube, names) {
  if (!pouring.stops || rule !== "water") return 0;
  const belowTop = Math.min(position.lowest?.[tube] ?? Infinity, names.filter(Boolean).length) - 1;
  let hidden = Math.min(belowTop, (tubes[tube]?.lastIndexOf(HIDDEN) ?? -1) + 1);
  const continuesRun = (/** @type {number} */ place) => names[place] !== HIDDEN && names[place] === names[place + 1];
  const wasHidden = (/** @type {number} */ place) => tubes[tube][place] === HIDDEN;
  while (pouring.showsRuns && hidden > 0 && wasHidden(hidden) && continuesRun(hidden - 1)) hidden--;
  return names.some((_, place) => place < hidden && continuesRun(place)) ? hidden : 0;
}

/**
 * @param {Position} position
 * @param {Move} move
 * @param {Rules} rules The special rules after the move.
 * @returns {Position}
 */
export function afterMove(position, move, rules) {
  const tubes = position.tubes.map((balls) => balls.filter((ball) => ball !== null));
  tubes[move.to].push(...tubes[move.from].splice(-move.balls).reverse());
  const lowest = tubes.map((balls, tube) =>
    Math.min(balls.length, position.lowest?.[tube] ?? position.tubes[tube].filter(Boolean).length),
  );
  return { tubes, rules, move, heights: position.heights, lowest };
}
