// A player's way through a Ball Sort level.
//
// Each ball is known by where it began, so that a colour which is uncovered is still known after a restart.

import { HIDDEN, placesOf } from "./ballsort-puzzle.js";

/** @import {Plan} from "./ballsort-plans.js" */
/** @import {Place, Puzzle, Rules} from "./ballsort-puzzle.js" */

/**
 * @typedef {{from: number, to: number, balls: number}} Move Tubes count from 0.
 * @typedef {Place | string} Ball Where it began, or the colour that the player has put in by hand.
 *
 * @typedef {object} Stand A position on the way.
 * @property {(Ball | null)[][]} tubes
 * @property {Rules} rules As far as they still bind.
 * @property {Move} [move] The one that has led here. A position that was edited has none.
 * @property {Plan} [plan] The rest of the advice that the move was a part of.
 * @property {number[]} [heights] Those of its tubes, if the player has added one.
 * @property {number[]} [lowest] For each tube, the fewest balls that it has had in this try.
 *
 * @typedef {object} Try
 * @property {Stand[]} trail The positions after the start.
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
 * @returns {Stand} The present one.
 */
export function standOf(work) {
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
 * @param {Stand} stand
 * @returns {Puzzle}
 */
export function puzzleAt(work, stand) {
  const known = knownTubes(work);
  const nameOf = (/** @type {Ball | null} */ ball) =>
    ball === null || typeof ball === "string" ? ball : known[ball.tube][ball.place];
  const tubes = stand.tubes.map((balls) => balls.map(nameOf));
  const covered = tubes.map((names, tube) =>
    Math.max(stand.rules.covered?.[tube] ?? 0, stillHidden(work, stand, tube, names)),
  );
  const rules = covered.some(Boolean) ? { ...stand.rules, covered } : stand.rules;
  return { ...work, tubes, heights: stand.heights ?? work.heights, rules };
}

/**
 * The page remembers hidden layers that the game does not show yet, and a pour may stop at those.
 * @param {Puzzle & Try} work
 * @param {Stand} stand
 * @param {number} tube
 * @param {(string | null)[]} names Its balls.
 * @returns {number} How many balls from the bottom the game still hides; 0 if that changes no pour.
 */
function stillHidden({ tubes, rule, pouring }, stand, tube, names) {
  if (!pouring.stops || rule !== "water") return 0;
  const belowTop = Math.min(stand.lowest?.[tube] ?? Infinity, names.filter(Boolean).length) - 1;
  let hidden = Math.min(belowTop, (tubes[tube]?.lastIndexOf(HIDDEN) ?? -1) + 1);
  const continuesRun = (/** @type {number} */ place) => names[place] !== HIDDEN && names[place] === names[place + 1];
  const wasHidden = (/** @type {number} */ place) => tubes[tube][place] === HIDDEN;
  while (pouring.showsRuns && hidden > 0 && wasHidden(hidden) && continuesRun(hidden - 1)) hidden--;
  return names.some((_, place) => place < hidden && continuesRun(place)) ? hidden : 0;
}

/**
 * @param {Stand} stand
 * @param {Move} move
 * @param {Rules} rules Those after it.
 * @returns {Stand}
 */
export function afterMove(stand, move, rules) {
  const tubes = stand.tubes.map((balls) => balls.filter((ball) => ball !== null));
  tubes[move.to].push(...tubes[move.from].splice(-move.balls).reverse());
  const lowest = tubes.map((balls, tube) =>
    Math.min(balls.length, stand.lowest?.[tube] ?? stand.tubes[tube].filter(Boolean).length),
  );
  return { tubes, rules, move, heights: stand.heights, lowest };
}
