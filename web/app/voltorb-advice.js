// Advice for the round, refined until it is exact, and its wording.

import { count } from "./dom.js";
import { ask, refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { cardName, faceName, numberName, percent } from "./voltorb-board.js";
import { coinsOf, roundOf, rounds } from "./voltorb-round.js";

/** @import {Outcome} from "./types.js" */
/** @import {Round} from "./voltorb-round.js" */

/**
 * @typedef {Outcome & Record<string, any>} Advice
 * @typedef {{advice: Advice, hasMoved: boolean, forCoins?: Advice}} ShownAdvice
 */

const BUDGETS = [2e3, 1e5, 3e6, 1e8, 3e9];

/** Advice that has been up for this long may have been followed already. */
const READING_MS = 700;

/** @type {Record<string, string | undefined>} */
const AIMS = { win: "to win", "keep-level": "to keep the level", eight: "of eight flips" };

/** @type {Inquiry<ShownAdvice>} */
export const advising = new Inquiry();
/** @type {Inquiry<never>} */
export const carrying = new Inquiry();

/** @type {(advice: Advice | undefined) => number | null} */
export const advisedCard = (advice) => (advice?.flip ? 5 * (advice.flip.row - 1) + advice.flip.column - 1 : null);

/**
 * @param {Round} puzzle
 * @param {string} objective
 * @param {AbortSignal} signal
 * @param {(shown: ShownAdvice) => void} tell
 */
async function advise(puzzle, objective, signal, tell) {
  const question = (/** @type {string} */ aim) => ({
    game: "voltorb",
    puzzle,
    options: { objective: aim || undefined },
  });
  /** @type {ShownAdvice | undefined} */
  let shown;
  let since = performance.now();
  for await (const { outcome, fault } of refine(question(objective), BUDGETS, signal)) {
    const advice = outcome ?? { status: "impossible", explanation: fault?.message };
    const isOther = advisedCard(advice) !== advisedCard(shown?.advice);
    const wasRead = advisedCard(shown?.advice) !== null && performance.now() - since > READING_MS;
    if (isOther) since = performance.now();
    shown = { advice, hasMoved: Boolean(shown?.hasMoved) || (isOther && wasRead) };
    tell(shown);
  }
  if (shown?.advice.status !== "advice" || objective === "coins" || coinsOf(rounds.work.cards) === 0) return;
  for await (const { outcome } of refine(question("coins"), BUDGETS, signal)) {
    if (outcome?.exact) tell({ ...shown, forCoins: outcome });
  }
}

/** The advice for the current state. No advice is given at a level that is about to change. */
export function shownAdvice() {
  const doc = rounds.shown;
  const { numbers, cards, level, objective, ended, streak } = doc.work;
  if (ended) {
    carrying.about([ended], async (signal) => {
      const next = await ask("route", { path: "/api/voltorb/next", body: { round: ended, streak } }, signal);
      const isCarried = doc.work.isCarried && next.is_possible && next.level !== null;
      const banked = doc.work.banked + next.coins;
      doc.set({ ...(isCarried && { level: next.level }), streak: next.streak, banked, isCarried, ended: null });
    });
  }
  const round = ended ? null : roundOf(rounds.work);
  return (
    round &&
    advising.about([doc, JSON.stringify([numbers, cards, level, objective])], (signal, tell) =>
      advise(round, objective, signal, tell),
    )
  );
}

/** The card that a flip is for. If the advice has moved, only the player knows which was flipped. */
export function target() {
  const given = shownAdvice();
  if (rounds.work.number !== null) return null;
  return rounds.work.card ?? (given?.hasMoved ? null : advisedCard(given?.advice));
}

/**
 * @param {Advice} advice
 * @returns {string}
 */
function prospect({ objective, value, value_at_most: max, exact }) {
  if (objective === "safest") return "";
  const figure = (/** @type {number} */ number) =>
    objective === "coins" ? number.toFixed(1) : `${Math.min(number < 1 ? 99.9 : 100, 100 * number).toFixed(1)}%`;
  const aim = objective === "coins" ? "Expected coins" : `Chance ${AIMS[objective]}`;
  return `${aim}: ${figure(value)}${exact ? "" : ` to ${figure(max)}`}.`;
}

/**
 * @param {ShownAdvice | null} given
 * @returns {[string, string]} A headline, and more.
 */
export function words(given) {
  const { number, numbers, held, isCarried, level, ended } = rounds.work;
  const coins = count(coinsOf(rounds.work.cards), "coin");
  if (number !== null) {
    const question = `${numberName(number)}?`;
    if (!numbers.includes(null)) return [question, "Tap or type it."];
    if (isCarried && !ended)
      return [question, `Level ${level} follows from the last round. Correct it if your game shows another.`];
    return [question, "Tap or type each clue, or paste a board."];
  }
  if (held !== null)
    return [`Which card was the ${faceName(held)}?`, "Tap it, or go to it with the arrow keys and press Enter."];
  if (!given) return [(ended ? carrying : advising).error ? "There is no advice." : "Thinking…", ""];
  const { advice, forCoins, hasMoved } = given;
  const card = advisedCard(advice);
  const carried = level
    ? "“New round” carries the level and the coins over."
    : "“New round” carries the coins over. The level stays unknown.";
  if (advice.status === "won") return [`✓ You won ${coins}!`, carried];
  if (advice.status === "lost") return ["✗ A Voltorb: the round is lost.", carried];
  if (advice.status === "impossible")
    return [
      "✗ No board fits.",
      `Check the clues, the cards and the level: ${advice.explanation}. “New round” would keep the level and the coins from before.`,
    ];
  if (card === null) return [advising.isBusy ? "Thinking…" : "There are too many boards to count.", ""];
  const risk = advice.cards[card][0];
  const flipIt = `${cardName(card)} (${risk ? `${percent(risk)}% Voltorb` : "safe"})`;
  const quit = forCoins && (forCoins.quit ? `For coins alone, quit now with ${coins}.` : "For coins, keep playing.");
  const more = [
    hasMoved && "The advice has changed: tap the card that you flipped.",
    prospect(advice),
    quit,
    !advice.exact && !advising.isBusy && "It is not exact.",
  ];
  return [
    advice.quit ? `Quit now with ${coins}, or flip ${flipIt}` : `★ Flip ${flipIt}`,
    more.filter(Boolean).join(" "),
  ];
}
