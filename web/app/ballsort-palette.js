// The colours to choose from.

import { HIDDEN, PALETTE, colourOf, placesOf, signsOf } from "./ballsort-puzzle.js";
import { button, h } from "./dom.js";
import { paint } from "./pieces.js";

/** @import {Puzzle} from "./ballsort-puzzle.js" */
/** @import {Part, Spec} from "./dom.js" */

/**
 * Draws the palette, with a screenshot's colours first. Each colour shows how many balls have it.
 * @param {Puzzle} puzzle
 * @param {(name: string) => void} choose
 * @param {boolean} offersHidden
 * @param {Part} [more]
 * @returns {Spec}
 */
export function drawPalette(puzzle, choose, offersHidden, more) {
  const balls = placesOf(puzzle)
    .flat()
    .filter((name) => name !== null);
  const all = new Set([...Object.keys(puzzle.colours), ...PALETTE.keys(), ...balls, HIDDEN]);
  const names = [...all].filter((name) => offersHidden || name !== HIDDEN);
  const signOf = signsOf(puzzle);
  const swatches = names.map((name) => {
    const used = balls.filter((ball) => ball === name).length;
    const label = name === HIDDEN ? "hidden" : name;
    const attributes = {
      key: name,
      class: "swatch",
      style: paint(colourOf(puzzle, name)),
      title: label,
      "aria-label": label,
      "aria-description": `${used} so far`,
      "data-count": used || null,
    };
    return button(h("span", { "data-sign": signOf(name) }), () => choose(name), attributes);
  });
  return h("div.palette", { role: "group", "aria-label": "Colours" }, swatches, more);
}
