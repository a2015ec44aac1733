// Following a Ball Sort solution, and telling what is uncovered on the way.

import { drawPalette } from "./ballsort-palette.js";
import { HIDDEN, UNSOLVED, after, ballsAfter, questionOf, rackOfPuzzle, store, withBall } from "./ballsort-puzzle.js";
import { stepper, undoButton } from "./controls.js";
import { button, count, h, prose } from "./dom.js";
import { refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { drawRack } from "./tubes.js";

/** @import {Place, Puzzle} from "./ballsort-puzzle.js" */
/** @import {Part} from "./dom.js" */

/** A player wants a short solution soon, so more states are spent only if there is none yet. */
const BUDGETS = [3e5, 5e6, 1e8];

/** @type {Inquiry<never>} */
const solving = new Inquiry();

/**
 * @param {Puzzle} position
 * @param {AbortSignal} signal
 */
async function solve(position, signal) {
  const question = { ...questionOf(position), options: { "extra-tubes": true } };
  for await (const { outcome, fault, trail } of refine(question, BUDGETS, signal)) {
    if (outcome?.status === "unknown") continue;
    const ahead = trail.map(({ notation, puzzle }, turn) => {
      const [from, to] = notation.split(">").map((tube) => Number(tube) - 1);
      const before = turn ? trail[turn - 1].puzzle : position;
      return { from, to, balls: puzzle.tubes[to].length - before.tubes[to].length };
    });
    store.set({ ahead, verdict: outcome ?? { status: "invalid", explanation: fault?.message } });
    return;
  }
  throw new Error("The search found no answer within its limits.");
}

export function forward() {
  const { done, ahead } = store.state;
  if (ahead.length) store.set({ done: [...done, ahead[0]], ahead: ahead.slice(1), isForward: true });
}

export function back() {
  const { done, ahead } = store.state;
  if (done.length) store.set({ done: done.slice(0, -1), ahead: [...done.slice(-1), ...ahead], isForward: false });
}

/** @returns {{tube: number, balls: Place[]} | undefined} The first tube with hidden balls on top, and those from the top down. */
function uncovered() {
  const { state } = store;
  const isShown = (/** @type {Place} */ { tube, place }) => state.tubes[tube][place] !== HIDDEN;
  const onTop = ballsAfter(state, state.done).map((balls, tube) => ({
    tube,
    balls: balls.slice(balls.findLastIndex(isShown) + 1).reverse(),
  }));
  return onTop.find(({ balls }) => balls.length > 0);
}

/**
 * @param {{tube: number, balls: Place[]}} hidden
 * @returns {Part[]}
 */
function askColour({ tube, balls }) {
  const { state } = store;
  const learn = (/** @type {string} */ name) => {
    const tubes = balls
      .slice(0, state.layers)
      .reduce((known, ball) => withBall({ ...state, tubes: known }, ball, name), state.tubes);
    store.step({ tubes, verdict: null, layers: 1 });
  };
  return [
    h("p.instruction", { role: "status" }, `What colour is now on top of tube ${tube + 1}?`),
    state.rule === "water" &&
      balls.length > 1 &&
      stepper("Layers of it", state.layers, [1, balls.length], (layers) => store.set({ layers })),
    drawPalette(state, learn, false),
  ];
}

/** @returns {string} */
function outlook() {
  const { verdict, done, ahead } = store.state;
  if (verdict?.solution !== undefined)
    return `Move ${done.length + 1} of ${done.length + ahead.length}${verdict.status === "optimal" ? ", the shortest way" : ""}`;
  if (!verdict?.uncovers) return "Only luck is left: this wins if each hidden ball is like the one above it.";
  const way = `${count(ahead.length, "move")} to the next hidden ball.`;
  if (verdict.win === 0) return `${way} This try looks lost, but what you uncover helps after a restart.`;
  return verdict.win
    ? `${way} Your chance is about ${Math.max(1, Math.min(99, Math.round(100 * verdict.win)))}% (an estimate).`
    : way;
}

/**
 * @param {Puzzle} position
 * @returns {Part[]} What the player should do now.
 */
function drawTask(position) {
  const { ahead, done, verdict, rule, tubes } = store.state;
  const say = (/** @type {string} */ text, /** @type {string} */ more = "") =>
    h("div", { role: "status" }, h("p.instruction", {}, text), h("p.quiet", {}, prose(more)));
  const large = (/** @type {string} */ text, /** @type {() => void} */ action) =>
    button(text, action, { class: "main large" });
  if (ahead.length) {
    const [{ from, to }] = ahead;
    const top = position.tubes[from].at(-1);
    return [
      say(
        `${rule === "water" ? "Pour" : "Move"} ${top === HIDDEN ? "the top" : top}: ${from + 1} → ${to + 1}`,
        outlook(),
      ),
      large("Next move", forward),
    ];
  }
  if (verdict?.solution !== undefined)
    return [
      say("✓ Solved!", `It took ${count(done.length, "move")}.`),
      button("Next move", forward, { class: "main large", off: true }),
    ];
  const hidden = uncovered();
  if (hidden && verdict?.status !== "invalid") return askColour(hidden);
  if (!verdict) {
    solving.about([tubes, done], (signal) => solve(position, signal));
    return [say("Solving…"), h("div", {}, solving.drawBusy(""), solving.drawFailure())];
  }
  if (verdict.status === "invalid")
    return [
      say("✗ These colours don't add up.", `${verdict.explanation}.`),
      large("Take that colour back", () => store.undo()),
    ];
  if (done.length === 0)
    return [
      say(
        verdict.status === "advice" ? "Nothing more can be uncovered." : "✗ This level can't be won.",
        `Check the balls and the rule: ${verdict.explanation}.`,
      ),
    ];
  const headline = verdict.status === "advice" ? "If that has not won, this try is lost." : "This try is lost.";
  return [
    say(headline, "Restart the level in your game. Every colour is remembered."),
    large("I have restarted", () => store.step(UNSOLVED)),
  ];
}

/** @returns {Part[]} */
export function drawSolution() {
  const { state } = store;
  const { done, ahead, isForward } = state;
  const position = after(state, done);
  const move = isForward ? { before: rackOfPuzzle(after(state, done.slice(0, -1))), turn: done.length } : undefined;
  return [
    h("h1.unseen", {}, "The solution"),
    h("div.panel.following", {}, drawRack({ ...rackOfPuzzle(position), ...ahead[0] }, { move })),
    h("div.task", {}, drawTask(position)),
    h(
      "div.bar.spread",
      {},
      button("← Back", back, { off: done.length === 0, "aria-label": "Back one move" }),
      button("Restart", () => store.step(UNSOLVED), { off: done.length === 0 }),
      undoButton(store),
      h("a.button", { href: "#ballsort" }, "Edit"),
    ),
  ];
}
