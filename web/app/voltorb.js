// The Voltorb Flip page: advice for the round, refined until it is exact.

import { catalogue } from "./catalogue.js";
import { select, undoButton } from "./controls.js";
import { button, count, h } from "./dom.js";
import { ask, refine } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { linked, shareButton } from "./links.js";
import { labelOf } from "./options.js";
import { redraw } from "./store.js";
import { cardName, drawBoard, drawKeypad, faceName, numberName, percent } from "./voltorb-board.js";
import {
  BLANK,
  coinsOf,
  endRound,
  eraseNumber,
  flip,
  pickNumber,
  roundOf,
  startRound,
  store,
  typeDigit,
  typeSeparator,
} from "./voltorb-round.js";

/** @import {Part} from "./dom.js" */
/** @import {Outcome} from "./types.js" */
/** @import {Round} from "./voltorb-round.js" */

/**
 * @typedef {Outcome & Record<string, any>} Advice
 * @typedef {{advice: Advice, hasMoved: boolean, forCoins?: Advice}} Counsel
 */

const BUDGETS = [2e3, 1e5, 3e6, 1e8, 3e9];

/** Advice that has been up for this long may have been followed already. */
const READING_MS = 700;

/** @type {Record<string, string | undefined>} */
const AIMS = { win: "to win", "keep-level": "to keep the level", eight: "of eight flips" };

/** @type {Inquiry<Counsel>} */
const advising = new Inquiry();
/** @type {Inquiry<never>} */
const carrying = new Inquiry();
/** @type {Inquiry<never>} */
const pasting = new Inquiry();

/** @type {{text: string} | null} */
let pasted = null;

/** @type {(advice: Advice | undefined) => number | null} */
const advisedCard = (advice) => (advice?.flip ? 5 * (advice.flip.row - 1) + advice.flip.column - 1 : null);

/**
 * @param {Round} puzzle
 * @param {string} objective
 * @param {AbortSignal} signal
 * @param {(counsel: Counsel) => void} tell
 */
async function advise(puzzle, objective, signal, tell) {
  const question = (/** @type {string} */ aim) => ({
    game: "voltorb",
    puzzle,
    options: { objective: aim || undefined },
  });
  /** @type {Counsel | undefined} */
  let counsel;
  let since = performance.now();
  for await (const { outcome, fault } of refine(question(objective), BUDGETS, signal)) {
    const advice = outcome ?? { status: "impossible", explanation: fault?.message };
    const isOther = advisedCard(advice) !== advisedCard(counsel?.advice);
    const wasRead = advisedCard(counsel?.advice) !== null && performance.now() - since > READING_MS;
    if (isOther) since = performance.now();
    counsel = { advice, hasMoved: Boolean(counsel?.hasMoved) || (isOther && wasRead) };
    tell(counsel);
  }
  if (counsel?.advice.status !== "advice" || objective === "coins" || coinsOf(store.state) === 0) return;
  for await (const { outcome } of refine(question("coins"), BUDGETS, signal)) {
    if (outcome?.exact) tell({ ...counsel, forCoins: outcome });
  }
}

/** The counsel for the present state. No advice is given at a level that is about to change. */
function counsel() {
  const { numbers, cards, level, objective, ended, streak } = store.state;
  if (ended) {
    carrying.about([ended], async (signal) => {
      const next = await ask("route", { path: "/api/voltorb/next", body: { round: ended, streak } }, signal);
      store.set({ ...next, ended: null, isCarried: true });
    });
  }
  const round = ended ? null : roundOf(store.state);
  return (
    round &&
    advising.about([numbers, cards, level, objective], (signal, tell) => advise(round, objective, signal, tell))
  );
}

/** The card that a flip is for. If the advice has moved, only the player knows which was flipped. */
function target() {
  const given = counsel();
  if (store.state.number !== null) return null;
  return store.state.card ?? (given?.hasMoved ? null : advisedCard(given?.advice));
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
 * @param {Counsel | null} given
 * @returns {[string, string]} A headline, and more.
 */
function words(given) {
  const { number, held, isCarried, level } = store.state;
  const coins = count(coinsOf(store.state), "coin");
  if (number !== null) {
    const carried = isCarried && `Level ${level} follows from the last round. Correct it if your game shows another.`;
    return [`${numberName(number)}?`, carried || "Tap or type each clue, or paste a board."];
  }
  if (held !== null)
    return [`Which card was the ${faceName(held)}?`, "Tap it, or go to it with the arrow keys and press Enter."];
  if (!given) return ["Thinking…", ""];
  const { advice, forCoins, hasMoved } = given;
  const card = advisedCard(advice);
  if (advice.status === "won") return [`✓ You won ${coins}!`, "Every 2 and 3 is flipped."];
  if (advice.status === "lost") return ["✗ A Voltorb: the round is lost.", "“New round” carries the level over."];
  if (advice.status === "impossible")
    return ["✗ No board fits.", `Check the clues, the cards and the level: ${advice.explanation}.`];
  if (card === null) return [advising.isBusy ? "Thinking…" : "There are too many boards to count.", ""];
  const risk = advice.cards[card][0];
  const flipIt = `${cardName(card)} (${risk ? `${percent(risk)}% Voltorb` : "safe"})`;
  const quit = forCoins && (forCoins.quit ? `For coins alone, quit now with ${coins}.` : "For coins, go on.");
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

/** @returns {Part} */
function readPasted() {
  const text = pasted?.text;
  if (text === undefined) return null;
  pasting.about([pasted], async (signal) => {
    // Clues that were copied one to a line are the same as clues on one line.
    const isClues = text.match(/\d+/g)?.length === 20 && !/[.?]/.test(text);
    const input = { files: [{ name: "pasted", text: isClues ? text.replace(/\s+/g, " ") : text }], from: "voltorb" };
    const { view, puzzles } = await ask("report", { input }, signal);
    const round = puzzles[0]?.[0];
    const faults = view.packs.flatMap((pack) => [pack, ...pack.levels]).flatMap((part) => part.diagnostics);
    if (!round) throw new Error(`That is not a board: ${faults[0]?.message}`);
    pasted = null;
    startRound(round.puzzle);
  });
  return (
    pasting.error &&
    h(
      "div.failure",
      { role: "alert" },
      h("p.error", {}, `✗ ${pasting.error}`),
      button("Close", () => take(null)),
    )
  );
}

/** @param {{text: string} | null} board */
function take(board) {
  pasted = board;
  redraw();
}

function draw() {
  const { level, objective, numbers, cards, banked } = store.state;
  const given = counsel();
  const [headline, more] = words(given);
  const control = catalogue().input_options.find((option) => option.name === "objective")?.control;
  const objectives = control?.kind === "choice" ? control.choices : [objective].filter(Boolean);
  const levels = ["1", "2", "3", "4", "5", "6", "7", "8"];
  const isOver = ["won", "lost"].includes(given?.advice.status ?? "");
  const link = () => ({
    clues: numbers.join("-"),
    cards: cards.map((card) => card ?? ".").join(""),
    level: String(level ?? ""),
    objective,
  });
  return [
    h("h1.unseen", {}, "Voltorb Flip"),
    h(
      "div.bar.settings",
      {},
      select("Level", [["", "Not sure"], ...levels], String(level ?? ""), (chosen) =>
        store.step({ level: Number(chosen) || null, ended: null, isCarried: false }),
      ),
      select(
        "Aim",
        [["", level ? "Default: win" : "Default: safest"], ...objectives.map((name) => [name, labelOf(name)])],
        objective,
        (chosen) => store.set({ objective: chosen }),
      ),
      h(
        "p.coins",
        {},
        h("strong", {}, count(coinsOf(store.state), "coin")),
        h("small", {}, `${banked.toLocaleString("en")} from before`),
      ),
    ),
    drawBoard(given?.advice.cards, advisedCard(given?.advice), target()),
    h(
      "div.advice",
      { role: "status", "aria-busy": Boolean(roundOf(store.state)) && advising.isBusy },
      h("strong", {}, headline),
      h("p.quiet", {}, more, " ", given && advising.drawBusy("Refining…")),
    ),
    drawKeypad(target()),
    h(
      "div.bar.spread",
      {},
      undoButton(store),
      button("New round", endRound, { class: isOver && "main", off: numbers.every((number) => number === null) }),
      shareButton("voltorb", link),
    ),
    h(
      "div",
      {},
      readPasted(),
      store.state.ended && carrying.drawFailure(),
      roundOf(store.state) && advising.drawFailure(),
    ),
    h(
      "p.quiet.keys",
      {},
      "Type clues as the game shows them, 06 1, or as 61. For 14 points, type 14/. Arrows pick a card; 1, 2, 3 or V flips it; U undoes; N starts a new round.",
    ),
  ];
}

/**
 * @param {string} key
 * @returns {(() => void) | undefined}
 */
function keyAction(key) {
  const { number, digits } = store.state;
  const letter = key.toLowerCase();
  if (letter === "u") return () => store.undo();
  if (letter === "n") return endRound;
  if (/^[/,;.\- ]$/.test(key)) return digits ? () => typeSeparator(key) : () => {};
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -5, ArrowDown: 5 }[key];
  if (number !== null) {
    if (by) return () => pickNumber(Math.max(0, Math.min(19, number + Math.sign(by))));
    if (key === "Backspace") return eraseNumber;
    return /^\d$/.test(key) ? () => typeDigit(Number(key)) : undefined;
  }
  if (by) {
    const from = target() ?? advisedCard(counsel()?.advice) ?? 12;
    const isOnBoard =
      from + by >= 0 && from + by < 25 && (Math.abs(by) === 5 || Math.floor((from + by) / 5) === Math.floor(from / 5));
    return () => store.set({ card: isOnBoard ? from + by : from });
  }
  if (key === "Backspace" || key === "Escape") return () => flip(key === "Escape" ? null : target(), null);
  return /^[0-3v]$/.test(letter) ? () => flip(target(), Number(letter) || 0) : undefined;
}

/** @type {import("./main.js").Page} */
export const voltorb = {
  title: "Voltorb Flip",
  store,
  draw,
  key: keyAction,
  take: (data) => take({ text: data.getData("text") }),
  open(values) {
    const numbers = linked(values, "clues", /^(\d{0,2}-){19}\d{0,2}$/)
      .split("-")
      .map((text) => (text ? Number(text) : null));
    const cards = [...linked(values, "cards", /^[.0-3]{25}$/)].map((face) => (face === "." ? null : Number(face)));
    const level = Number(linked(values, "level", /^[1-8]?$/)) || null;
    const objective = linked(values, "objective", /^[a-z-]*$/);
    const number = numbers.includes(null) ? numbers.indexOf(null) : null;
    store.step({ ...BLANK, numbers, cards, number, level, objective, ended: null, isCarried: false });
  },
};
