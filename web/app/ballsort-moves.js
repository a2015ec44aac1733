// The actions that a player can report while following a Ball Sort solution.

import { planFor } from "./ballsort-plans.js";
import { HIDDEN, rulesOfTube, withBall } from "./ballsort-puzzle.js";
import { afterMove, idOf, puzzleAt, currentPosition } from "./ballsort-try.js";
import { SOLUTION_TRACK, ballSorts } from "./ballsort-work.js";

/** @import {Cursor, Entry} from "./ballsort-entry.js" */
/** @import {Place} from "./ballsort-puzzle.js" */
/** @import {Move, Position} from "./ballsort-try.js" */
/** @import {Work} from "./ballsort-work.js" */

/** @param {Partial<Work>} change */
function step(change) {
  ballSorts.shown.step(change, { track: SOLUTION_TRACK });
  ballSorts.shown.show({ layers: 1, picked: null, tapped: null });
}

/** @param {{move: Move, rules: Position["rules"]}} next */
export function makeMove({ move, rules }) {
  const { work } = ballSorts;
  const advised = planFor(work)?.next;
  const isAdvised = advised?.move.from === move.from && advised.move.to === move.to;
  const position = { ...afterMove(currentPosition(work), move, rules), plan: isAdvised ? advised.plan : undefined };
  ballSorts.shown.show({ flown: position });
  step({ trail: [...work.trail, position] });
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
 * @returns {number} How many hidden balls are on top of the tube.
 */
export function hiddenOnTop(tube) {
  const { work } = ballSorts;
  const names = puzzleAt(work, currentPosition(work)).tubes[tube].filter(Boolean);
  return names.length - 1 - names.findLastIndex((name) => name !== HIDDEN);
}

/**
 * @param {Position} position
 * @param {number} tube
 * @param {number} layers
 * @param {string} name
 * @returns {Pick<Work, "seen" | "trail">} The change that gives the tube's top layers this colour, and makes
 *   `position` the current position.
 */
function withColour(position, tube, layers, name) {
  const { seen, trail } = ballSorts.work;
  const balls = position.tubes[tube].filter((ball) => ball !== null);
  const first = balls.length - layers;
  const learnt = balls.slice(first).flatMap((ball) => (typeof ball === "string" ? [] : [[idOf(ball), name]]));
  const named = balls.map((ball, place) => (place >= first && typeof ball === "string" ? name : ball));
  const present = { ...position, tubes: position.tubes.with(tube, named) };
  return { seen: { ...seen, ...Object.fromEntries(learnt) }, trail: trail.length ? trail.with(-1, present) : trail };
}

/**
 * @param {number} tube
 * @param {number} layers
 * @param {string} name
 */
export function learn(tube, layers, name) {
  const { work } = ballSorts;
  const position = currentPosition(work);
  const hasStopped =
    takingAlong() && position.move?.from === tube && puzzleAt(work, position).tubes[position.move.to].at(-1) === name;
  const pouring = { ...work.pouring, ...(hasStopped && { stops: true }), ...(layers > 1 && { showsRuns: true }) };
  step({ ...withColour(position, tube, layers, name), pouring });
}

/**
 * Some games pour a hidden layer with those of its colour above it.
 * @returns {(() => void) | undefined} The action that reports this for the last pour, if that pour could have
 *   done so.
 */
export function takingAlong() {
  const { work } = ballSorts;
  const position = currentPosition(work);
  if (!position.move || work.rule !== "water") return undefined;
  const { from, to, balls } = position.move;
  const { tubes, heights } = puzzleAt(work, position);
  const name = tubes[to].at(-1);
  if (!name || name === HIDDEN || hiddenOnTop(from) === 0 || position.tubes[to].length === heights[to])
    return undefined;
  const longer = {
    ...afterMove(position, { from, to, balls: 1 }, position.rules),
    move: { from, to, balls: balls + 1 },
  };
  return () => step({ ...withColour(longer, to, 1, name), pouring: { ...work.pouring, stops: false } });
}

/**
 * Changes the present position without a move. Consecutive changes make only one entry in the trail.
 * @param {Partial<Position>} change
 * @param {Partial<Work>} [more]
 */
function changePresent(change, more) {
  const { work } = ballSorts;
  const { move, tubes, rules, heights, lowest } = currentPosition(work);
  const earlier = move ? work.trail : work.trail.slice(0, -1);
  step({ trail: [...earlier, { tubes, rules, heights, lowest, ...change }], ...more });
}

/** @returns {[string, () => void][]} What a player can do in the game besides moving, each with its action. */
export function purchases() {
  const { work } = ballSorts;
  const { tubes, rules, heights = work.heights } = currentPosition(work);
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
  const { tubes } = currentPosition(work);
  // The ball may have been taken out just before, to be typed again.
  const unedited = currentPosition({
    ...work,
    trail: work.trail.slice(0, work.trail.findLastIndex((position) => position.move) + 1),
  });
  const ball = tubes[at.tube]?.[at.place] ?? unedited.tubes[at.tube]?.[at.place];
  if (!name || !ball || typeof ball === "string" || work.tubes[ball.tube][ball.place] !== HIDDEN)
    return changePresent({ tubes: withBall(tubes, at, name) }, { presentCursor });
  changePresent({ tubes: withBall(tubes, at, ball) }, { presentCursor, seen: { ...work.seen, [idOf(ball)]: name } });
}

/** @returns {Entry} */
export function presentEntry() {
  const { work } = ballSorts;
  const puzzle = puzzleAt(work, currentPosition(work));
  const tube = Math.min(work.presentCursor.tube, puzzle.heights.length - 1);
  const isOnRack = tube === work.presentCursor.tube && work.presentCursor.place < puzzle.heights[tube];
  return {
    puzzle,
    cursor: isOnRack ? work.presentCursor : { tube, place: 0 },
    point: (presentCursor) => ballSorts.shown.set({ presentCursor }),
    put: putInPresent,
  };
}
