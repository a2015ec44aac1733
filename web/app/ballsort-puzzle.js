// A Ball Sort position as the page holds it, and as the engine takes it.

import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { evenRows } from "./tubes.js";

/** @import {Signs} from "./types.js" */
/** @import {Rack} from "./tubes.js" */

/**
 * @typedef {{tube: number, place: number}} Place Both count from 0.
 *
 * @typedef {{covered?: number[], bought?: boolean[], "opens-after"?: number[], only?: (string | null)[],
 *   "whole-run"?: boolean}} Rules
 *   A game's special rules. A list may be shorter or longer than the tubes in use.
 *
 * @typedef {object} Puzzle
 * @property {(string | null)[][]} tubes From the bottom. Balls beyond the tubes and heights in use are kept
 *   for when those grow again.
 * @property {number[]} heights One for each tube in use.
 * @property {number[]} rows
 * @property {"ball" | "water" | null} rule
 * @property {Rules} rules
 * @property {Record<string, string>} colours The colours that differ from the page's palette.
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
  rules: {},
  colours: {},
};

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
/** @type {Signs} The last signs are shown until new ones arrive, so that the balls don't blink. */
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
  const tubes = placesOf(puzzle).map((places, tube) => ({
    notes: notesOf(puzzle.rules, tube),
    balls: places.map((name) => (name ? { name, sign: signOf(name), colour: colourOf(puzzle, name) } : null)),
  }));
  const fits = puzzle.rows.reduce((sum, row) => sum + row, 0) === tubes.length;
  return { tubes, rows: fits ? puzzle.rows : evenRows(tubes.length), isLiquid: puzzle.rule === "water" };
}

/**
 * @template Ball
 * @param {(Ball | null)[][]} tubes
 * @param {Place} at
 * @param {Ball | null} ball
 * @returns {(Ball | null)[][]} The tubes with that ball there.
 */
export function withBall(tubes, { tube, place }, ball) {
  const changed = Array.from({ length: Math.max(tubes.length, tube + 1) }, (_, at) => [...(tubes[at] ?? [])]);
  while (changed[tube].length < place) changed[tube].push(null);
  changed[tube][place] = ball;
  return changed;
}

/**
 * @param {Rules} rules
 * @param {number} tube
 * @returns {{covered: number, bought: boolean, "opens-after": number, only: string | null}}
 */
export function rulesOfTube(rules, tube) {
  return {
    covered: rules.covered?.[tube] ?? 0,
    bought: rules.bought?.[tube] ?? false,
    "opens-after": rules["opens-after"]?.[tube] ?? 0,
    only: rules.only?.[tube] ?? null,
  };
}

/**
 * @param {Rules} rules
 * @param {number} tubes
 * @returns {Rules} The rules with one value for each tube in every list, and without the lists that set no rule.
 */
export function fittedRules(rules, tubes) {
  const each = Array.from({ length: tubes }, (_, tube) => rulesOfTube(rules, tube));
  const keys = /** @type {const} */ (["covered", "bought", "opens-after", "only"]);
  const lists = keys.filter((key) => each.some((own) => own[key])).map((key) => [key, each.map((own) => own[key])]);
  return { ...Object.fromEntries(lists), ...(rules["whole-run"] && { "whole-run": true }) };
}

/**
 * @param {Rules} rules
 * @param {number} tube
 * @returns {string[]} Notes on a tube's rules, in the same words as in the engine's pictures.
 */
function notesOf(rules, tube) {
  const { covered, bought, "opens-after": after, only } = rulesOfTube(rules, tube);
  const notes = [covered && `hides ${covered}`, bought && "bought", after && `lock ${after}`, only && `only ${only}`];
  return notes.flatMap((note) => note || []);
}

/**
 * @param {Puzzle} puzzle
 * @returns {{game: string, puzzle: object}} The engine's question for this puzzle.
 */
export function questionOf(puzzle) {
  const { heights, rule } = puzzle;
  const tubes = placesOf(puzzle).map((places) => places.filter(Boolean));
  const capacity = heights.every((height) => height === heights[0]) ? heights[0] : heights;
  return { game: "ballsort", puzzle: { tubes, capacity, rule, rules: fittedRules(puzzle.rules, heights.length) } };
}

/**
 * @param {any} given
 * @returns {given is Puzzle}
 */
export function isPuzzle(given) {
  /** @type {(list: any, test: (item: any) => boolean) => boolean} */
  const isListOf = (list, test) => Array.isArray(list) && list.length <= 64 && list.every(test);
  const isName = (/** @type {any} */ name) => name === null || typeof name === "string";
  const isSize = (/** @type {any} */ size) => Number.isInteger(size) && size > 0 && size <= 64;
  return (
    isListOf(given?.tubes, (tube) => isListOf(tube, isName)) &&
    isListOf(given.heights, isSize) &&
    given.heights.length > 0 &&
    isListOf(given.rows, isSize) &&
    ["ball", "water", null].includes(given.rule) &&
    [given.rules.covered, given.rules["opens-after"]].every((list) => isListOf(list ?? [], Number.isInteger)) &&
    isListOf(given.rules.bought ?? [], (isBought) => typeof isBought === "boolean") &&
    isListOf(given.rules.only ?? [], isName) &&
    Boolean(given.colours) &&
    isListOf(Object.values(given.colours), (colour) => /^#[0-9a-f]{6}$/.test(colour))
  );
}
