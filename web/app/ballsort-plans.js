// The advice for a Ball Sort position.
//
// A move that follows the advice saves the rest of that advice in the document. Any other position is
// searched, and a search always gives the same answer. So a reload or another tab shows the same move.

import { questionOf } from "./ballsort-puzzle.js";
import { afterMove, puzzleAt, currentPosition } from "./ballsort-try.js";
import { refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";

/** @import {Move, Position} from "./ballsort-try.js" */
/** @import {Work} from "./ballsort-work.js" */
/** @import {Outcome} from "./types.js" */

/**
 * @typedef {object} Plan
 * @property {string} about The position, so that a new colour can't leave the advice of another.
 * @property {(Outcome & Record<string, any>) | null} outcome The outcome of the search that gave this plan.
 * @property {string} [fault] Why the colours don't add up.
 * @property {string[][]} [tubes] The position, with the colours that can be deduced.
 * @property {{move: Move, rules: Position["rules"], plan?: Plan}} [next]
 * @property {number} left The number of moves to the end of the plan.
 */

/** A player wants a short solution soon, so more states are spent only if there is none yet. */
const BUDGETS = [3e5, 5e6, 1e8];
const MAX_PLANS = 200;

/** @type {Map<string, Plan>} The plans that searches have found, by their first position. */
const plans = new Map();

/** @type {Inquiry<never>} */
export const solving = new Inquiry();

/** @type {(work: Work, position: Position) => string} */
const keyOf = (work, position) => JSON.stringify(questionOf(puzzleAt(work, position)));

/**
 * @param {Position} position
 * @param {{from: number, to: number}} tubes
 * @param {any} after The engine's position after the move.
 * @returns {{move: Move, rules: Position["rules"]}}
 */
export function stepTo(position, { from, to }, after) {
  const balls = after.tubes[to].length - position.tubes[to].filter(Boolean).length;
  // Hidden layers that the page has marked as covered are not part of the level's rules.
  const covered = position.rules.covered?.map((own, tube) => Math.min(own, after.rules?.covered?.[tube] ?? 0));
  return { move: { from, to, balls }, rules: { ...after.rules, covered } };
}

/**
 * Finds the plan for the present position, and the plans for the positions along it.
 * @param {Work} work
 * @param {AbortSignal} signal
 */
async function search(work, signal) {
  let position = currentPosition(work);
  const question = { ...questionOf(puzzleAt(work, position)), options: { "extra-tubes": true } };
  for await (const { outcome, fault, trail, puzzle } of refine(question, BUDGETS, signal)) {
    if (outcome?.status === "unknown") continue;
    if (plans.size > MAX_PLANS) plans.clear();
    /** @type {Plan[]} */
    const steps = [];
    let tubes = puzzle?.tubes;
    for (const [turn, { notation, puzzle: after }] of trail.entries()) {
      const [from, to] = notation.split(">").map((tube) => Number(tube) - 1);
      const next = stepTo(position, { from, to }, after);
      steps.push({ about: keyOf(work, position), outcome, tubes, next, left: trail.length - turn });
      position = afterMove(position, next.move, next.rules);
      tubes = after.tubes;
    }
    // The position at the end of advice needs a search of its own.
    if (trail.length === 0 || outcome?.solution !== undefined)
      steps.push({ about: keyOf(work, position), outcome, fault: fault?.message, tubes, left: 0 });
    for (const [turn, { next }] of steps.entries()) if (next) next.plan = steps[turn + 1];
    plans.set(steps[0].about, steps[0]);
    return;
  }
  throw new Error("The search found no answer within its limits.");
}

/**
 * @param {Work} work
 * @returns {Plan | undefined} The plan for the current position, once it has been found.
 */
export function planFor(work) {
  const position = currentPosition(work);
  const key = keyOf(work, position);
  if (position.plan?.about === key) return position.plan;
  if (!plans.has(key)) solving.about([key, plans.size], (signal) => search(work, signal));
  return plans.get(key);
}
