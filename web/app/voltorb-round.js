// The state of the Voltorb Flip page, and what each input does to it.

import { Store } from "./store.js";

/**
 * @typedef {{clues: {points: number, voltorbs: number}[], flipped?: (number | null)[], level?: number | null}} Round
 *
 * @typedef {object} State
 * @property {(number | null)[]} numbers Points and Voltorbs by turns, of the rows and then the columns.
 * @property {(number | null)[]} cards The face of each card that is up; 0 is a Voltorb.
 * @property {number | null} level
 * @property {number} streak The game's count of good rounds in a row.
 * @property {Round | null} ended The round before, until the level has been carried over from it.
 * @property {boolean} isCarried
 * @property {number} banked The coins of earlier rounds.
 * @property {string} objective
 * @property {number | null} number The number that is being entered. Without one, keys are flips.
 * @property {string} digits What was just typed, where the next key may change its meaning.
 * @property {boolean} isCorrection
 * @property {number | null} card The card that was picked, in place of the advised one.
 * @property {number | null} held A face that was entered while no card was picked.
 */

export const EXAMPLE = { clues: "6-1-6-2-5-0-3-2-5-1-5-1-5-2-5-0-7-1-3-2", cards: ".".repeat(25), level: "1" };

/** @satisfies {Partial<State>} */
export const BLANK = {
  numbers: Array(20).fill(null),
  cards: Array(25).fill(null),
  number: 0,
  digits: "",
  isCorrection: false,
  card: null,
  held: null,
};

/** @type {Store<State>} */
export const store = new Store(
  "voltorb",
  /** @type {State} */ ({ ...BLANK, level: null, streak: 0, ended: null, isCarried: false, banked: 0, objective: "" }),
  200,
);

/**
 * @param {State} state
 * @returns {Round | null} Nothing until every clue is there.
 */
export function roundOf({ numbers, cards, level }) {
  if (numbers.includes(null)) return null;
  const clues = Array.from({ length: 10 }, (_, line) => ({
    points: numbers[2 * line] ?? 0,
    voltorbs: numbers[2 * line + 1] ?? 0,
  }));
  return { clues, flipped: cards, level };
}

/**
 * @param {State} state
 * @returns {number} The product of the cards that are up.
 */
export function coinsOf({ cards }) {
  const up = cards.filter((card) => card !== null);
  return up.length ? up.reduce((product, card) => product * card) : 0;
}

/** @param {number} number */
export function pickNumber(number) {
  if (store.state.number !== number)
    store.set({ number, digits: "", isCorrection: !store.state.numbers.includes(null) });
}

/**
 * @param {(number | null)[]} numbers
 * @returns {number | null} Where the cursor goes next. After a correction that is back to the cards.
 */
function onward(numbers) {
  const { number, isCorrection } = store.state;
  if (isCorrection || number === null) return null;
  if (number < 19 && numbers.includes(null)) return number + 1;
  return numbers.includes(null) ? numbers.indexOf(null) : null;
}

/** @param {number} value */
export function enterNumber(value) {
  const numbers = store.state.numbers.with(store.state.number ?? 0, value);
  store.step({ numbers, number: onward(numbers), digits: "" });
}

/**
 * Points may have two digits, as in `07` or `12`. A line with 1 point has 4 Voltorbs, so `14` is
 * that clue, unless a `/` follows.
 * @param {number} digit
 */
export function typeDigit(digit) {
  const { numbers, digits, isCorrection } = store.state;
  const at = store.state.number ?? 0;
  if (at % 2) {
    if (digit <= 5) enterNumber(digit);
  } else if (digits === "1" && digit === 4 && !isCorrection) {
    store.set({ number: at + 1 });
    enterNumber(4);
    store.set({ digits: `14 ${at}` });
  } else if (digits === "0" || (digits === "1" && digit <= 5)) {
    enterNumber(Number(digits + digit));
  } else if (digit > 1 || (digit === 1 && numbers[at + 1] === 4)) {
    enterNumber(digit);
  } else {
    store.step({ numbers: numbers.with(at, digit), digits: String(digit) });
  }
}

/** @param {string} key A key that parts two numbers. */
export function typeSeparator(key) {
  const { numbers, digits } = store.state;
  const [typed, at] = digits.split(" ");
  if (at === undefined && typed) enterNumber(Number(typed));
  else if (at && key === "/")
    store.set({ numbers: numbers.toSpliced(Number(at), 2, 14, null), number: Number(at) + 1, digits: "" });
  else store.set({ digits: "" });
}

/** Leaves a number as it is, and goes on. */
export function passNumber() {
  store.set({ number: onward(store.state.numbers), digits: "" });
}

export function eraseNumber() {
  const { numbers, number } = store.state;
  const at = number ?? 0;
  const erased = numbers[at] === null ? Math.max(0, at - 1) : at;
  store.step({ numbers: numbers.with(erased, null), number: erased, digits: "" });
}

/**
 * @param {number | null} card Without one, the face waits for a card to be picked.
 * @param {number | null} face `null` turns the card down again.
 */
export function flip(card, face) {
  if (card === null) store.set({ held: face });
  else store.step({ cards: store.state.cards.with(card, face), card: null, held: null, digits: "" });
}

/** @param {number} card */
export function pickCard(card) {
  const { held, numbers } = store.state;
  if (numbers.includes(null)) pickNumber(numbers.indexOf(null));
  else if (held === null) store.set({ card, number: null });
  else flip(card, held);
}

export function endRound() {
  const { state } = store;
  const ended = state.ended ?? (state.level === null ? null : roundOf(state));
  store.step({ ...BLANK, ended, banked: state.banked + coinsOf(state) });
}

/** @param {Round} round */
export function startRound({ clues, flipped, level }) {
  const numbers = clues.flatMap(({ points, voltorbs }) => [points, voltorbs]);
  store.step({
    ...BLANK,
    numbers,
    cards: flipped ?? BLANK.cards,
    number: null,
    ...(level && { level, ended: null, isCarried: false }),
  });
}
