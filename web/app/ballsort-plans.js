// The advice for a Ball Sort position.
//
// A move that follows the advice saves the rest of that advice in the document. Any other position is
// searched, and a search always gives the same answer. So a reload or another tab shows the same move.

import { questionOf } from "./ballsort-puzzle.js";
import { afterMove, puzzleAt, standOf } from "./ballsort-try.js";
import { refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";

/** @import {Move, Stand} from "./ballsort-try.js" */
/** @import {Work} from "./ballsort-work.js" */
/** @import {Outcome} from "./types.js" */

/**
 * @typedef {object} Plan
 * @property {string} about The position, so that a new colour can't leave the advice of another.
 * @property {(Outcome & Record<string, any>) | null} outcome That of the search that it has come from.
 * @property {string} [fault] Why the colours don't add up.
 * @property {string[][]} [tubes] The position, with the colours that can be deduced.
 * @property {{move: Move, rules: Stand["rules"], plan?: Plan}} [next]
 * @property {number} left The moves to its end.
 */

/** A player wants a short solution soon, so more states are spent only if there is none yet. */
const BUDGETS = [3e5, 5e6, 1e8];
const MAX_PLANS = 200;

/** @type {Map<string, Plan>} Those that searches have given, by their first position. */
const plans = new Map();

/** @type {Inquiry<never>} */
export const solving = new Inquiry();

/** @type {(work: Work, stand: Stand) => string} */
const keyOf = (work, stand) => JSON.stringify(questionOf(puzzleAt(work, stand)));

/**
 * @param {Stand} stand
 * @param {{from: number, to: number}} tubes
 * @param {any} after The engine's position after the move.
 * @returns {{move: Move, rules: Stand["rules"]}}
 */
export function stepTo(stand, { from, to }, after) {
  const balls = after.tubes[to].length - stand.tubes[to].filter(Boolean).length;
  // Hidden layers that the page has marked as covered are no rule of the level.
  const covered = stand.rules.covered?.map((own, tube) => Math.min(own, after.rules?.covered?.[tube] ?? 0));
  return { move: { from, to, balls }, rules: { ...after.rules, covered } };
}

/**
 * Finds the plan for the present position, and with it those for the positions on its way.
 * @param {Work} work
 * @param {AbortSignal} signal
 */
async function search(work, signal) {
  let stand = standOf(work);
  const question = { ...questionOf(puzzleAt(work, stand)), options: { "extra-tubes": true } };
  for await (const { outcome, fault, trail, puzzle } of refine(question, BUDGETS, signal)) {
    if (outcome?.status === "unknown") continue;
    if (plans.size > MAX_PLANS) plans.clear();
    /** @type {Plan[]} */
    const steps = [];
    let tubes = puzzle?.tubes;
    for (const [turn, { notation, puzzle: after }] of trail.entries()) {
      const [from, to] = notation.split(">").map((tube) => Number(tube) - 1);
      const next = stepTo(stand, { from, to }, after);
      steps.push({ about: keyOf(work, stand), outcome, tubes, next, left: trail.length - turn });
      stand = afterMove(stand, next.move, next.rules);
      tubes = after.tubes;
    }
    // Where advice ends, there is more to ask.
    if (trail.length === 0 || outcome?.solution !== undefined)
      steps.push({ about: keyOf(work, stand), outcome, fault: fault?.message, tubes, left: 0 });
    for (const [turn, { next }] of steps.entries()) if (next) next.plan = steps[turn + 1];
    plans.set(steps[0].about, steps[0]);
    return;
  }
  throw new Error("The search found no answer within its limits.");
}

/**
 * @param {Work} work
 * @returns {Plan | undefined} Nothing until it has been found.
 */
export function planFor(work) {
  const stand = standOf(work);
  const key = keyOf(work, stand);
  if (stand.plan?.about === key) return stand.plan;
  if (!plans.has(key)) solving.about([key, plans.size], (signal) => search(work, signal));
  return plans.get(key);
}
