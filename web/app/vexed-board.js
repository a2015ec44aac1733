// A Vexed board as the editor holds it: rows of `#` for wall, `.` for free and letters for blocks.

/** @import {Scene} from "./player.js" */
/** @import {Cell} from "./types.js" */

export const EXAMPLE = ["########", "#....c.#", "#..c.#.#", "#..a...#", "#b.#...#", "#aba.a.#", "########"];

/**
 * @param {string} sign
 * @param {string[]} palette
 * @returns {Cell}
 */
export function cellOf(sign, palette) {
  if (sign === "#" || sign === ".") return { text: sign, look: sign === "#" ? "wall" : "free" };
  return { text: sign, look: "piece", colour: palette[(sign.charCodeAt(0) - "a".charCodeAt(0)) % palette.length] };
}

/**
 * @param {string[]} rows
 * @param {string[]} palette
 * @returns {Scene}
 */
export function sceneOf(rows, palette) {
  return { shape: "tiles", columns: rows[0].length, cells: [...rows.join("")].map((sign) => cellOf(sign, palette)) };
}

/**
 * @param {Scene} scene
 * @returns {string[]}
 */
export function rowsOfScene({ columns, cells }) {
  const rows = Array.from({ length: cells.length / columns }, (_, row) =>
    cells.slice(row * columns, (row + 1) * columns),
  );
  return rows.map((row) => row.flatMap((cell) => (cell.look === "label" ? [] : cell.text)).join("")).filter(Boolean);
}

/**
 * @param {string[]} rows
 * @returns {string} The board as the JSON model holds it.
 */
export function puzzleOf(rows) {
  return rows.join("/").replaceAll("#", "X");
}

/**
 * @param {string[]} rows
 * @param {string[]} palette
 * @returns {(string | null)[][]} The colour of each cell, for a small picture.
 */
export function coloursOf(rows, palette) {
  const colourOf = (/** @type {string} */ sign) => (sign === "#" ? "#8d95a4" : (cellOf(sign, palette).colour ?? null));
  return rows.map((row) => [...row].map(colourOf));
}
