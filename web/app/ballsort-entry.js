// Tapping balls into tubes, for a level or for the present position.

import { drawPalette } from "./ballsort-palette.js";
import { HIDDEN, placesOf, questionOf, rackOfPuzzle } from "./ballsort-puzzle.js";
import { button } from "./dom.js";
import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { reword } from "./options.js";
import { drawRack } from "./tubes.js";

/** @import {Place, Puzzle} from "./ballsort-puzzle.js" */
/** @import {Spec} from "./dom.js" */
/** @import {Position} from "./types.js" */

/**
 * @typedef {Place & {typed?: Place}} Cursor With the ball that was just typed, if it has come from there.
 *
 * @typedef {object} Entry
 * @property {Puzzle} puzzle
 * @property {Cursor} cursor
 * @property {(cursor: Cursor) => void} point
 * @property {(at: Place, name: string | null, cursor: Cursor) => void} put
 */

/** @type {Inquiry<Position>} */
export const checking = new Inquiry();

/**
 * Puts a ball at the cursor. The cursor then moves up the tube, and then to the next tube.
 * @param {Entry} entry
 * @param {string} name
 */
function type({ puzzle: { heights }, cursor: { tube, place }, put }, name) {
  const next = place + 1 < heights[tube] ? { tube, place: place + 1 } : { tube: (tube + 1) % heights.length, place: 0 };
  put({ tube, place }, name, { ...next, typed: { tube, place } });
}

/** @param {Entry} entry Takes out the ball that was just typed, or else the last one up to the cursor. */
export function erase({ puzzle, cursor, put }) {
  const filled = placesOf(puzzle).flatMap((names, tube) =>
    names.flatMap((name, place) => (name ? { tube, place } : [])),
  );
  const at =
    cursor.typed ??
    filled.findLast(({ tube, place }) => tube < cursor.tube || (tube === cursor.tube && place <= cursor.place));
  if (at) put(at, null, at);
}

/**
 * @param {Entry} entry
 * @returns {Spec}
 */
export function drawEntryRack({ puzzle, cursor, point }) {
  const touchPlace = (/** @type {number} */ tube, /** @type {number} */ place) => {
    const isCursor = cursor.tube === tube && cursor.place === place;
    const onclick = () => point({ tube, place });
    return { "aria-pressed": isCursor, tabindex: isCursor ? 0 : -1, onclick, onfocus: () => isCursor || onclick() };
  };
  return drawRack(rackOfPuzzle(puzzle), { touchPlace });
}

/**
 * @param {Entry} entry
 * @returns {Spec}
 */
export function drawEntryPalette(entry) {
  const eraser = button("⌫", () => erase(entry), { class: "swatch", "aria-label": "Take the ball out" });
  return drawPalette(entry.puzzle, (name) => type(entry, name), true, eraser);
}

/**
 * @param {Puzzle} puzzle
 * @returns {{isWhole: boolean, hint: string}} Whether the puzzle is complete enough to be solved, and what to
 *   tell the user.
 */
export function check(puzzle) {
  const lacks = (/** @type {string} */ hint) => ({ isWhole: false, hint });
  const places = placesOf(puzzle);
  const gap = places.findIndex((tube) => tube.some((name, place) => name && place > 0 && !tube[place - 1]));
  if (!places.flat().some(Boolean)) return lacks("Tap the colours of each tube, from the bottom up.");
  if (gap >= 0) return lacks(`Tube ${gap + 1} has a gap under a ball.`);
  const question = questionOf(puzzle);
  const checked = checking.about([JSON.stringify(question)], async (signal, tell) =>
    tell(await ask("position", question, signal)),
  );
  if (!checked) return lacks("");
  if (checked.fault) return lacks(`Not whole yet: ${reword(checked.fault.message)}.`);
  if (!puzzle.rule) return lacks("Choose balls or water, above.");
  const deduced = checked.puzzle.tubes.flat()[places.flat().filter(Boolean).indexOf(HIDDEN)];
  const known = deduced && deduced !== HIDDEN ? `Each hidden ball must be ${deduced}. ` : "";
  return { isWhole: true, hint: `${known}Tap any ball to correct it.` };
}
