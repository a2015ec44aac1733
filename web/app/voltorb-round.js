// A round of Voltorb Flip, and what each input does to it.

import { goToNew } from "./address.js";
import { count } from "./dom.js";
import { Shelf } from "./library.js";
import { readTyping } from "./voltorb-typing.js";

/** @import {Origin, Saving} from "./saving.js" */
/** @import {Typing} from "./voltorb-typing.js" */

/**
 * @typedef {{clues: {points: number, voltorbs: number}[], flipped?: (number | null)[], level?: number |
 *   null}} Round
 *
 * @typedef {object} Work
 * @property {(number | null)[]} numbers Alternately the points and the Voltorbs, of the rows and then the columns.
 * @property {(number | null)[]} cards The face of each card that is up; 0 is a Voltorb.
 * @property {number | null} level
 * @property {number} streak The game's count of good rounds in a row.
 * @property {number} banked The coins of earlier rounds.
 * @property {string | null} previous The document of the round before.
 * @property {Round | null} ended That round, until its level and its coins have been carried over.
 * @property {boolean} isCarried Whether the level follows from that round.
 * @property {string} objective
 * @property {number | null} number The number that is being entered. Without one, keys are flips.
 * @property {Typing | null} typing
 * @property {number | null} card The card that was picked, in place of the advised one.
 * @property {number | null} held A face that was entered while no card was picked.
 * @property {string} title
 * @property {Origin | null} origin
 *
 * @typedef {object} View
 * @property {{text: string} | null} pasted
 * @property {{id: string, from: Work} | null} next The round that Undo has come back from.
 * @property {string | null} typedCoins The text of that field, while it is being edited.
 * @property {Saving | null} saving
 */

export const EXAMPLE = { clues: "6-1-6-2-5-0-3-2-5-1-5-1-5-2-5-0-7-1-3-2", cards: ".".repeat(25), level: "1" };

/** @type {Work} */
const BLANK = {
  numbers: Array(20).fill(null),
  cards: Array(25).fill(null),
  level: null,
  streak: 0,
  banked: 0,
  previous: null,
  ended: null,
  isCarried: false,
  objective: "",
  number: 0,
  typing: null,
  card: null,
  held: null,
  title: "",
  origin: null,
};

/**
 * @param {(number | null)[]} cards
 * @returns {number} The product of the face-up cards.
 */
export function coinsOf(cards) {
  const up = cards.filter((card) => card !== null);
  return up.length ? up.reduce((product, card) => product * card) : 0;
}

/** @type {(work: Work) => boolean} */
export const hasClues = ({ numbers }) => numbers.some((number) => number !== null);

/** @param {Work} work */
function titleOf(work) {
  const { numbers, cards, title, level, banked, previous } = work;
  if (!hasClues(work)) return level || banked || previous ? "Voltorb Flip: the next round" : "";
  const clues = [0, 2, 4].map((at) => `${numbers[at] ?? "?"}/${numbers[at + 1] ?? "?"}`);
  return `Voltorb Flip: ${title || `${clues.join(" ")} …`}, ${count(coinsOf(cards), "coin")}`;
}

/** The colours of a Voltorb, a 1, a 2, a 3 and a card that is face down. */
const FACE_COLOURS = ["#d02a2a", "#d8c8a8", "#f2dc3a", "#f08c1a", "#2f8f5a"];

export const rounds = new Shelf({
  name: "voltorb",
  blank: BLANK,
  view: /** @type {View} */ ({ pasted: null, next: null, typedCoins: null, saving: null }),
  titleOf,
  glanceAt: ({ cards, level, banked }) => ({
    cells: [0, 5, 10, 15, 20].map((first) => cards.slice(first, first + 5).map((face) => FACE_COLOURS[face ?? 4])),
    state: `${level ? `Level ${level}` : "Level unknown"}, ${count(banked, "coin")} before`,
  }),
  maxUndos: 200,
});

/**
 * @param {Work} work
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
 * @param {Round} round
 * @returns {Partial<Work>}
 */
export function workOfRound({ clues, flipped, level }) {
  const numbers = clues.flatMap(({ points, voltorbs }) => [points, voltorbs]);
  return { numbers, cards: flipped ?? BLANK.cards, number: null, ...(level && { level, isCarried: false }) };
}

/** @param {number} number */
export function pickNumber(number) {
  if (rounds.work.number !== number) rounds.shown.set({ number, typing: null });
}

/**
 * @param {number} at
 * @returns {number} Where entering ends: after this clue, or after the last that has a gap.
 */
function endFrom(at) {
  const last = Math.max(at, rounds.work.numbers.lastIndexOf(null));
  return last + 2 - (last % 2);
}

/**
 * @param {(number | null)[]} numbers
 * @param {number} next
 * @param {number} end
 * @returns {number | null} Where the cursor goes. Past the end that is to a gap, or else to the cards.
 */
function onward(numbers, next, end) {
  if (next < end) return next;
  return numbers.includes(null) ? numbers.indexOf(null) : null;
}

/** @param {number} value */
export function enterNumber(value) {
  const at = rounds.work.number ?? 0;
  const numbers = rounds.work.numbers.with(at, value);
  rounds.shown.step({ numbers, number: onward(numbers, at + 1, endFrom(at)), typing: null });
}

/** @param {string} key A digit, or a space for any separator between two numbers. */
export function typeKey(key) {
  const { numbers: before, number, typing: begun } = rounds.work;
  if (key === " " && !begun) return;
  const run = begun ?? { before, from: number ?? 0, to: endFrom(number ?? 0), keys: "" };
  const typing = { ...run, keys: run.keys + key };
  const read = readTyping(typing);
  if (!read) return;
  const { numbers, next } = read;
  const isOver = next === typing.to;
  const change = isOver
    ? { numbers, number: onward(numbers, next, typing.to), typing: null }
    : { numbers, number: next, typing };
  if (key === " ") rounds.shown.set(change);
  else rounds.shown.step(change);
}

/** Leaves a number unchanged, and moves to the next. */
export function passNumber() {
  const { numbers, number } = rounds.work;
  const at = number ?? 0;
  rounds.shown.set({ number: onward(numbers, at + 1, endFrom(at)), typing: null });
}

/** Stops correcting a clue, and goes back to the cards. */
export const leaveClues = () => rounds.shown.set({ number: null, typing: null });

export function eraseNumber() {
  const { numbers, number } = rounds.work;
  const at = number ?? 0;
  const erased = numbers[at] === null ? Math.max(0, at - 1) : at;
  rounds.shown.step({ numbers: numbers.with(erased, null), number: erased, typing: null });
}

/**
 * @param {number | null} card Without one, the face waits for a card to be picked.
 * @param {number | null} face `null` turns the card down again.
 */
export function flip(card, face) {
  if (card === null) rounds.shown.set({ held: face });
  else rounds.shown.step({ cards: rounds.work.cards.with(card, face), card: null, held: null });
}

/** @param {number} card */
export function pickCard(card) {
  const { held, numbers } = rounds.work;
  if (numbers.includes(null)) return pickNumber(numbers.indexOf(null));
  rounds.shown.set({ card, number: null, typing: null, held: null });
  if (held !== null) flip(card, held);
}

/**
 * Starts the next round of the same game.
 * @param {boolean} wasPlayed Whether the current round counts for the level and the coins.
 * @param {Partial<Work>} [next] What is already known of the next round.
 */
export function nextRound(wasPlayed, next = {}) {
  const { id, work } = rounds.shown;
  const { level, streak, banked, objective } = work;
  const ended = work.ended ?? (wasPlayed ? roundOf(work) : null);
  const isCarried = work.ended ? work.isCarried : ended !== null;
  goToNew(rounds, { level, streak, banked, objective, previous: id, ended, isCarried, ...next });
}
