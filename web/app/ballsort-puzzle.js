// The state of the Ball Sort page, and the puzzle that it stands for.

import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { Store } from "./store.js";
import { evenRows } from "./tubes.js";

/** @import {Outcome, Signs} from "./types.js" */
/** @import {Rack} from "./tubes.js" */

/**
 * @typedef {{from: number, to: number, balls: number}} Move Tubes count from 0.
 * @typedef {{tube: number, place: number}} Place
 * @typedef {{status: "invalid"} & Record<string, any>} Invalid Stands for an outcome where the colours don't add up.
 *
 * @typedef {object} Puzzle
 * @property {(string | null)[][]} tubes From the bottom. Balls beyond the tubes and heights in use are kept for when those grow again.
 * @property {number[]} heights One for each tube in use.
 * @property {number[]} rows
 * @property {"ball" | "water" | null} rule
 * @property {Record<string, string>} colours Those that differ from the page's own.
 *
 * @typedef {object} Progress
 * @property {Move[]} done
 * @property {Move[]} ahead
 * @property {Outcome | Invalid | null} verdict What `ahead` came from.
 * @property {boolean} isForward
 * @property {number} layers How many layers the next colour that is uncovered fills.
 *
 * @typedef {Puzzle & Progress & {cursor: Place, picture: Blob | null, isRead: boolean, doubt: string}} State
 */

export const HIDDEN = "?";

export const PALETTE = new Map([
  ["red", "#d02a2a"],
  ["orange", "#f08c1a"],
  ["yellow", "#f2dc3a"],
  ["lime", "#a6e22e"],
  ["green", "#2fa83a"],
  ["dark green", "#185c30"],
  ["cyan", "#30e8f0"],
  ["light blue", "#58a8e8"],
  ["blue", "#2448d0"],
  ["purple", "#7a35a8"],
  ["magenta", "#d01fc0"],
  ["pink", "#f0709a"],
  ["brown", "#80502a"],
  ["grey", "#909090"],
  ["white", "#f4f4f4"],
  ["black", "#202020"],
]);

/** @type {Puzzle} */
export const EXAMPLE = {
  tubes: [
    ["blue", "yellow", "red", "green"],
    ["red", "green", "yellow", "yellow"],
    ["green", "blue", "blue", "red"],
    ["yellow", "red", "green", "blue"],
    [],
    [],
  ],
  heights: Array(6).fill(4),
  rows: [6],
  rule: "ball",
  colours: {},
};

/** @type {Progress} */
export const UNSOLVED = { done: [], ahead: [], verdict: null, isForward: false, layers: 1 };

/** @satisfies {Partial<State>} */
export const BLANK = {
  ...UNSOLVED,
  tubes: [],
  colours: {},
  cursor: { tube: 0, place: 0 },
  picture: null,
  isRead: true,
  doubt: "",
};

/** @type {Store<State>} */
export const store = new Store(
  "ballsort",
  /** @type {State} */ ({ ...BLANK, heights: Array(7).fill(4), rows: [7], rule: null }),
  100,
);

/** @type {(puzzle: Puzzle, name: string) => string} */
export const colourOf = ({ colours }, name) =>
  Object.hasOwn(colours, name) ? colours[name] : (PALETTE.get(name) ?? "#484d58");

/**
 * @param {Puzzle} puzzle
 * @returns {(string | null)[][]} Every place that is in use.
 */
export function placesOf({ tubes, heights }) {
  return heights.map((height, tube) => Array.from({ length: height }, (_, place) => tubes[tube]?.[place] ?? null));
}

/** @type {Inquiry<Signs>} */
const signing = new Inquiry();
/** @type {Signs} They stay up until newer ones have come, so that the balls don't blink. */
let signs = {};

/**
 * The engine gives the signs, so that they are the same as in its pictures.
 * @param {Puzzle} puzzle
 * @returns {(name: string) => string}
 */
export function signsOf(puzzle) {
  const used = [...new Set(placesOf(puzzle).flat().filter(Boolean))].sort();
  const question = { used, offered: [...Object.keys(puzzle.colours), ...PALETTE.keys()] };
  signs =
    signing.about([JSON.stringify(question)], async (signal, tell) => tell(await ask("signs", question, signal))) ??
    signs;
  return (name) => (Object.hasOwn(signs, name) ? signs[name] : [...name][0]);
}

/**
 * @param {Puzzle} puzzle
 * @returns {Rack}
 */
export function rackOfPuzzle(puzzle) {
  const signOf = signsOf(puzzle);
  const tubes = placesOf(puzzle).map((places) => ({
    balls: places.map((name) => (name ? { name, sign: signOf(name), colour: colourOf(puzzle, name) } : null)),
  }));
  const fits = puzzle.rows.reduce((sum, row) => sum + row, 0) === tubes.length;
  return { tubes, rows: fits ? puzzle.rows : evenRows(tubes.length), isLiquid: puzzle.rule === "water" };
}

/**
 * @param {Puzzle} puzzle
 * @param {Place} at
 * @param {string | null} name
 * @returns {(string | null)[][]} Its tubes with that ball there.
 */
export function withBall({ tubes }, { tube, place }, name) {
  const changed = Array.from({ length: Math.max(tubes.length, tube + 1) }, (_, at) => [...(tubes[at] ?? [])]);
  while (changed[tube].length < place) changed[tube].push(null);
  changed[tube][place] = name;
  return changed;
}

/**
 * Each ball is known by where it began, so that a colour which is uncovered is still known after a restart.
 * @param {Puzzle} puzzle
 * @param {Move[]} moves
 * @returns {Place[][]} The balls in each tube after the moves.
 */
export function ballsAfter(puzzle, moves) {
  const tubes = placesOf(puzzle).map((places, tube) => places.flatMap((name, place) => (name ? { tube, place } : [])));
  for (const { from, to, balls } of moves) tubes[to].push(...tubes[from].splice(-balls).reverse());
  return tubes;
}

/**
 * @param {Puzzle} puzzle
 * @param {Move[]} moves
 * @returns {Puzzle}
 */
export function after(puzzle, moves) {
  return {
    ...puzzle,
    tubes: ballsAfter(puzzle, moves).map((balls) => balls.map(({ tube, place }) => puzzle.tubes[tube][place])),
  };
}

/**
 * @param {Puzzle} puzzle
 * @returns {{game: string, puzzle: object}} A question about it for the engine.
 */
export function questionOf(puzzle) {
  const tubes = placesOf(puzzle).map((places) => places.filter(Boolean));
  return { game: "ballsort", puzzle: { tubes, capacity: puzzle.heights, rule: puzzle.rule } };
}

/**
 * @param {any} given
 * @returns {given is Puzzle}
 */
export function isPuzzle(given) {
  /** @type {(list: any, test: (item: any) => boolean) => boolean} */
  const isListOf = (list, test) => Array.isArray(list) && list.length <= 64 && list.every(test);
  const isSize = (/** @type {any} */ size) => Number.isInteger(size) && size > 0 && size <= 64;
  return (
    isListOf(given?.tubes, (tube) => isListOf(tube, (name) => name === null || typeof name === "string")) &&
    isListOf(given.heights, isSize) &&
    given.heights.length > 0 &&
    isListOf(given.rows, isSize) &&
    ["ball", "water", null].includes(given.rule) &&
    Boolean(given.colours) &&
    isListOf(Object.values(given.colours), (colour) => /^#[0-9a-f]{6}$/.test(colour))
  );
}
