// The front page.

import { WHERE } from "./backend.js";
import { EXAMPLE as TUBES, rackOfPuzzle } from "./ballsort-puzzle.js";
import { catalogue } from "./catalogue.js";
import { h } from "./dom.js";
import { drawTiles } from "./tiles.js";
import { drawRack } from "./tubes.js";
import { EXAMPLE as BOARD, sceneOf } from "./vexed-board.js";
import { drawFace } from "./voltorb-board.js";
import { EXAMPLE as ROUND } from "./voltorb-round.js";

/** @import {Part, Spec} from "./dom.js" */

/**
 * @param {{page: string, title: string, about: string, own: string, picture: Part, example: Record<string, string>}} game
 * @returns {Spec}
 */
function drawGame({ page, title, about, own, picture, example }) {
  return h(
    "section.panel.game",
    {},
    h("div.showcase", { "aria-hidden": true }, picture),
    h("h2", {}, title),
    h("p", {}, about),
    h(
      "div.bar",
      {},
      h("a.button.main", { href: page === "vexed" ? "#vexed" : `#${page}?own` }, own),
      h(
        "a.button",
        { href: `#${page}?${new URLSearchParams(example)}`, "aria-label": `Try an example of ${title}` },
        "Try an example",
      ),
    ),
  );
}

function drawCards() {
  const cards = [..."1.2....3..1..0."].map((face) =>
    face === "." ? h("span.card") : h("span.card.up", {}, drawFace(Number(face))),
  );
  return h("div.cards", {}, cards);
}

/** @type {import("./main.js").Page} */
export const home = {
  title: "puzzlepipe",
  draw: () => [
    h(
      "div.hero",
      {},
      h("h1", {}, "Stuck? Get the next move."),
      h("p", {}, `Exact solvers for three puzzle games. ${WHERE}`),
    ),
    h(
      "div.games",
      {},
      drawGame({
        page: "voltorb",
        title: "Voltorb Flip",
        about: "Enter the clues. See each card's odds, the best one to flip, and when to quit.",
        own: "Enter my round",
        picture: drawCards(),
        example: ROUND,
      }),
      drawGame({
        page: "ballsort",
        title: "Ball Sort and Water Sort",
        about: "Give it a screenshot, and follow the solution one move at a time. Hidden balls work too.",
        own: "Solve my level",
        picture: drawRack(rackOfPuzzle(TUBES)),
        example: { puzzle: JSON.stringify(TUBES) },
      }),
      drawGame({
        page: "vexed",
        title: "Vexed",
        about: "Draw a level and see at once whether it can be won, and how hard it is. Play it with hints.",
        own: "Draw my level",
        picture: drawTiles(sceneOf(BOARD, catalogue().palette)),
        example: { board: BOARD.join("/") },
      }),
    ),
    h(
      "section.panel",
      {},
      h("h2", {}, "Level packs"),
      h(
        "p",
        {},
        "Open files or a folder of any of the three games. Check, solve, rate, repair, compare and convert them.",
      ),
      h("a.button", { href: "#packs" }, "Open my packs"),
    ),
  ],
};
