// The view in which a player follows a Ball Sort solution, and reports uncovered colours and other moves.

import { check, checking, drawEntryPalette, drawEntryRack } from "./ballsort-entry.js";
import {
  back,
  forward,
  hiddenOnTop,
  learn,
  makeMove,
  presentEntry,
  purchases,
  restart,
  takingAlong,
} from "./ballsort-moves.js";
import { drawPalette } from "./ballsort-palette.js";
import { planFor, solving, stepTo } from "./ballsort-plans.js";
import { HIDDEN, questionOf, rackOfPuzzle } from "./ballsort-puzzle.js";
import { puzzleAt, currentPosition } from "./ballsort-try.js";
import { SOLUTION_TRACK, ballSorts, nextLevel } from "./ballsort-work.js";
import { fold, stepper, travelButtons, travelOf } from "./controls.js";
import { button, count, h, prose } from "./dom.js";
import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { drawRack } from "./tubes.js";

/** @import {Plan} from "./ballsort-plans.js" */
/** @import {Puzzle} from "./ballsort-puzzle.js" */
/** @import {Part, Spec} from "./dom.js" */

/** @type {Inquiry<never>} */
const playing = new Inquiry();

/** @type {(text: string, more?: string) => Spec} */
const say = (text, more = "") =>
  h("div", { role: "status" }, h("p.instruction", {}, text), h("p.quiet", {}, prose(more)));

/** @type {(text: string, action: () => void) => Spec} */
const large = (text, action) => button(text, action, { class: "main large" });

const movesMade = () => ballSorts.work.trail.filter((position) => position.move).length;

/** @param {number} tube */
function tapTube(tube) {
  const doc = ballSorts.shown;
  const { picked } = doc.view;
  if (picked === null) doc.show({ picked: currentPosition(doc.work).tubes[tube].length ? tube : null, tapped: null });
  else doc.show({ picked: null, tapped: picked === tube ? null : { from: picked, to: tube } });
}

/** @returns {Part} Why the move that the player has tapped is illegal, if it is. */
function playTapped() {
  const {
    work,
    view: { tapped },
  } = ballSorts;
  if (!tapped) return null;
  const position = currentPosition(work);
  const question = { ...questionOf(puzzleAt(work, position)), moves: [`${tapped.from + 1}>${tapped.to + 1}`] };
  playing.about([tapped], async (signal) => {
    const { puzzle, fault } = await ask("position", question, signal);
    if (fault) throw new Error(fault.message);
    if (ballSorts.work.trail === work.trail) makeMove(stepTo(position, tapped, puzzle));
  });
  return (
    playing.error &&
    h(
      "p.failure.error",
      { role: "alert" },
      prose(`✗ Not played: ${playing.error}. If your game allows it, correct the position.`),
    )
  );
}

/**
 * @param {number} tube
 * @returns {Part[]}
 */
function askColour(tube) {
  const { work, view } = ballSorts;
  const hidden = hiddenOnTop(tube);
  const layers = Math.min(view.layers, hidden);
  const along = takingAlong();
  return [
    h("p.instruction", { role: "status" }, `What colour is now on top of tube ${tube + 1}?`),
    h(
      "div.bar.settings",
      {},
      work.rule === "water" &&
        hidden > 1 &&
        stepper("Layers of it", layers, [1, hidden], (layers) => ballSorts.shown.show({ layers })),
      along && button("The pour took it along", along),
    ),
    drawPalette(work, (name) => learn(tube, layers, name), false),
  ];
}

/**
 * @param {Plan} plan
 * @returns {string}
 */
function outlook({ outcome, left }) {
  const made = movesMade();
  const shortest = outcome?.status === "optimal" ? `, the shortest way${made ? " from here" : ""}` : "";
  if (outcome?.solution !== undefined) return `Move ${made + 1} of ${made + left}${shortest}`;
  if (!outcome?.uncovers) return "Only luck is left: this wins if each hidden ball is like the one above it.";
  const way = `${count(left, "move")} to the next hidden ball.`;
  if (outcome.win === 0) return `${way} This try looks lost, but what you uncover helps after a restart.`;
  return outcome.win
    ? `${way} Your chance is about ${Math.max(1, Math.min(99, Math.round(100 * outcome.win)))}% (an estimate).`
    : way;
}

/**
 * @param {Plan | undefined} plan
 * @param {Puzzle} position
 * @returns {Part[]} What the player should do now.
 */
function drawTask(plan, position) {
  const { trail, rule } = ballSorts.work;
  if (!plan)
    return [
      say(solving.error ? "There is no advice." : "Solving…"),
      h("div", {}, solving.drawBusy(""), solving.drawFailure()),
    ];
  const { outcome, fault, next } = plan;
  if (next) {
    const { from, to, balls } = next.move;
    const top = position.tubes[from].at(-1);
    const instruction = `${rule === "water" ? "Pour" : "Move"} ${top === HIDDEN ? "the top" : top}: ${from + 1} → ${to + 1}${balls > 1 ? ` (${balls} layers)` : ""}`;
    return [say(instruction, outlook(plan)), large("Next move", forward)];
  }
  if (!outcome) {
    const { undo } = travelOf(ballSorts.shown, SOLUTION_TRACK);
    return [say("✗ These colours don't add up.", `${fault}.`), undo && large("Take that back", undo)];
  }
  if (outcome.solution !== undefined)
    return [say("✓ Solved!", `It took ${count(movesMade(), "move")}.`), large("Next level", () => nextLevel())];
  if (outcome.uncovers) return askColour(outcome.uncovers - 1);
  const isAdvice = outcome.status === "advice";
  if (trail.length === 0)
    return [
      say(
        isAdvice ? "Nothing more can be uncovered." : "✗ This level can't be won.",
        `Check the balls and the rule: ${outcome.explanation}.`,
      ),
    ];
  return [
    say(
      isAdvice ? "If that has not won, this try is lost." : "This try is lost.",
      "Undo in your game and go back, or restart it. Every colour is remembered.",
    ),
    large("I have restarted", restart),
  ];
}

/** @returns {Part[]} */
export function drawSolution() {
  const doc = ballSorts.shown;
  const { work, view } = doc;
  const { trail } = work;
  const position = currentPosition(work);
  const plan = planFor(work);
  const shown = { ...puzzleAt(work, position), ...(plan?.tubes && { tubes: plan.tubes }) };
  const before =
    view.flown === position && rackOfPuzzle(puzzleAt(work, currentPosition({ ...work, trail: trail.slice(0, -1) })));
  const asked = plan && !plan.next && plan.outcome?.uncovers ? plan.outcome.uncovers - 1 : undefined;
  const touchTube = (/** @type {number} */ tube) => ({
    "aria-pressed": tube === view.picked,
    onclick: () => tapTube(tube),
  });
  const rack = drawRack(
    { ...rackOfPuzzle(shown), ...plan?.next?.move, asked },
    { move: before ? { before, turn: trail.length } : undefined, touchTube },
  );
  return [
    h("h1.unseen", {}, "The solution"),
    h(
      "div.beside",
      {},
      h("div.panel.board.following", {}, rack),
      h("div.task", { "data-about": JSON.stringify(shown.tubes) }, drawTask(plan, shown)),
      h("div", {}, playTapped()),
      h(
        "div.bar.spread",
        {},
        button("← Back", back, { off: trail.length === 0, "aria-label": "Back one move" }),
        travelButtons(travelOf(doc, SOLUTION_TRACK)),
        button("Restart", restart, { off: trail.length === 0 }),
      ),
      h(
        "p.quiet.centred",
        {},
        view.picked === null ? "Made another move? Tap its two tubes." : "Now tap the tube that it went to.",
      ),
      h(
        "div.bar.spread",
        {},
        h("a.button", { href: "#ballsort/position" }, "Correct this position"),
        h("a.button", { href: "#ballsort" }, "Edit the level"),
      ),
    ),
    fold(
      "I have bought something in my game",
      h(
        "div.bar",
        {},
        purchases().map(([text, action]) => button(text, action)),
      ),
    ),
    h("p.quiet.keys", {}, "Keys: → or space makes the move, ← goes back, U undoes, R redoes."),
  ];
}

/** @returns {Part[]} */
export function drawPresent() {
  const entry = presentEntry();
  const { isWhole, hint } = check(entry.puzzle);
  return [
    h("h1", {}, "The current position"),
    h("div", {}, checking.drawFailure()),
    h(
      "div.beside",
      {},
      h("p.quiet", {}, "Make it look as your game does now. The level's start stays as it is."),
      h("div.panel.board.reading", {}, drawEntryRack(entry)),
      drawEntryPalette(entry),
      h("p.hint", { role: "status" }, prose(hint)),
      button("Continue from here", () => location.replace("#ballsort/solution"), {
        class: "main large",
        off: !isWhole,
      }),
      h("div.bar.spread", {}, travelButtons(travelOf(ballSorts.shown, SOLUTION_TRACK))),
    ),
  ];
}
