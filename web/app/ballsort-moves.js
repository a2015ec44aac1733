// What a player can tell the page while following a Ball Sort solution.

import { planFor } from "./ballsort-plans.js";
import { HIDDEN, rulesOfTube, withBall } from "./ballsort-puzzle.js";
import { afterMove, idOf, puzzleAt, standOf } from "./ballsort-try.js";
import { SOLUTION_TRACK, ballSorts } from "./ballsort-work.js";

/** @import {Cursor, Entry} from "./ballsort-entry.js" */
/** @import {Place} from "./ballsort-puzzle.js" */
/** @import {Move, Stand} from "./ballsort-try.js" */
/** @import {Work} from "./ballsort-work.js" */

/** @param {Partial<Work>} change */
function step(change) {
  ballSorts.shown.step(change, { track: SOLUTION_TRACK });
  ballSorts.shown.show({ layers: 1, picked: null, told: null });
}

/** @param {{move: Move, rules: Stand["rules"]}} next */
export function makeMove({ move, rules }) {
  const { work } = ballSorts;
  const advised = planFor(work)?.next;
  const isAdvised = advised?.move.from === move.from && advised.move.to === move.to;
  const stand = { ...afterMove(standOf(work), move, rules), plan: isAdvised ? advised.plan : undefined };
  ballSorts.shown.show({ flown: stand });
  step({ trail: [...work.trail, stand] });
}

export function forward() {
  const next = planFor(ballSorts.work)?.next;
  if (next) makeMove(next);
}

export function back() {
  const { trail } = ballSorts.work;
  ballSorts.shown.show({ flown: null });
  if (trail.length) step({ trail: trail.slice(0, -1) });
}

export const restart = () => step({ trail: [] });

/**
 * @param {number} tube
 * @returns {number} How many hidden balls lie on top of it.
 */
export function hiddenOnTop(tube) {
  const { work } = ballSorts;
  const names = puzzleAt(work, standOf(work)).tubes[tube].filter(Boolean);
  return names.length - 1 - names.findLastIndex((name) => name !== HIDDEN);
}

/**
 * @param {Stand} stand
 * @param {number} tube
 * @param {number} layers
 * @param {string} name
 * @returns {Pick<Work, "seen" | "trail">} With that colour for the top layers of the tube, and `stand` as the present one.
 */
function withColour(stand, tube, layers, name) {
  const { seen, trail } = ballSorts.work;
  const balls = stand.tubes[tube].filter((ball) => ball !== null);
  const first = balls.length - layers;
  const learnt = balls.slice(first).flatMap((ball) => (typeof ball === "string" ? [] : [[idOf(ball), name]]));
  const named = balls.map((ball, place) => (place >= first && typeof ball === "string" ? name : ball));
  const present = { ...stand, tubes: stand.tubes.with(tube, named) };
  return { seen: { ...seen, ...Object.fromEntries(learnt) }, trail: trail.length ? trail.with(-1, present) : trail };
}

/**
 * @param {number} tube
 * @param {number} layers
 * @param {string} name
 */
export function learn(tube, layers, name) {
  const { work } = ballSorts;
  const stand = standOf(work);
  const hasStopped =
    takingAlong() && stand.move?.from === tube && puzzleAt(work, stand).tubes[stand.move.to].at(-1) === name;
  const pouring = { ...work.pouring, ...(hasStopped && { stops: true }), ...(layers > 1 && { showsRuns: true }) };
  step({ ...withColour(stand, tube, layers, name), pouring });
}

/**
 * Some games pour a hidden layer with those of its colour above it.
 * @returns {(() => void) | undefined} What says so of the last pour, if it could have.
 */
export function takingAlong() {
  const { work } = ballSorts;
  const stand = standOf(work);
  if (!stand.move || work.rule !== "water") return undefined;
  const { from, to, balls } = stand.move;
  const { tubes, heights } = puzzleAt(work, stand);
  const name = tubes[to].at(-1);
  if (!name || name === HIDDEN || hiddenOnTop(from) === 0 || stand.tubes[to].length === heights[to]) return undefined;
  const longer = { ...afterMove(stand, { from, to, balls: 1 }, stand.rules), move: { from, to, balls: balls + 1 } };
  return () => step({ ...withColour(longer, to, 1, name), pouring: { ...work.pouring, stops: false } });
}

/**
 * Changes the present position without a move. Such changes in a row are one position on the way.
 * @param {Partial<Stand>} change
 * @param {Partial<Work>} [more]
 */
function changePresent(change, more) {
  const { work } = ballSorts;
  const { move, tubes, rules, heights, lowest } = standOf(work);
  const earlier = move ? work.trail : work.trail.slice(0, -1);
  step({ trail: [...earlier, { tubes, rules, heights, lowest, ...change }], ...more });
}

/** @returns {[string, () => void][]} What a player can do in the game besides moving, each with its action. */
export function purchases() {
  const { work } = ballSorts;
  const { tubes, rules, heights = work.heights } = standOf(work);
  /** @type {(key: "bought" | "opens-after", say: (tube: number) => string) => [string, () => void][]} */
  const lifting = (key, say) =>
    heights.flatMap((_, tube) => {
      const lifted = rules[key]?.map((own, at) => (at === tube ? rulesOfTube({}, at)[key] : own));
      return rules[key]?.[tube] ? [[say(tube + 1), () => changePresent({ rules: { ...rules, [key]: lifted } })]] : [];
    });
  const addTube = () => changePresent({ tubes: [...tubes, []], heights: [...heights, Math.max(...heights)] });
  return [
    ...lifting("bought", (tube) => `I have bought tube ${tube}`),
    ...lifting("opens-after", (tube) => `Tube ${tube} is open now`),
    ["I have added a tube", addTube],
  ];
}

/**
 * Puts a ball into the present position. A colour for a ball that began hidden is remembered for that ball.
 * @param {Place} at
 * @param {string | null} name
 * @param {Cursor} presentCursor
 */
function putInPresent(at, name, presentCursor) {
  const { work } = ballSorts;
  const { tubes } = standOf(work);
  // The ball may have been taken out just before, to be typed again.
  const unedited = standOf({
    ...work,
    trail: work.trail.slice(0, work.trail.findLastIndex((stand) => stand.move) + 1),
  });
  const ball = tubes[at.tube]?.[at.place] ?? unedited.tubes[at.tube]?.[at.place];
  if (!name || !ball || typeof ball === "string" || work.tubes[ball.tube][ball.place] !== HIDDEN)
    return changePresent({ tubes: withBall(tubes, at, name) }, { presentCursor });
  changePresent({ tubes: withBall(tubes, at, ball) }, { presentCursor, seen: { ...work.seen, [idOf(ball)]: name } });
}

/** @returns {Entry} */
export function presentEntry() {
  const { work } = ballSorts;
  const puzzle = puzzleAt(work, standOf(work));
  const tube = Math.min(work.presentCursor.tube, puzzle.heights.length - 1);
  const isOnRack = tube === work.presentCursor.tube && work.presentCursor.place < puzzle.heights[tube];
  return {
    puzzle,
    cursor: isOnRack ? work.presentCursor : { tube, place: 0 },
    point: (presentCursor) => ballSorts.shown.set({ presentCursor }),
    put: putInPresent,
  };
}
