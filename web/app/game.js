// The page of a game that a plugin has added, on which the levels of its sample can be played.

import { goToNew } from "./address.js";
import { catalogue } from "./catalogue.js";
import { button, h } from "./dom.js";
import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { labelOf } from "./options.js";
import { games } from "./play.js";
import { drawPosition } from "./player.js";

/** @import {Part} from "./dom.js" */
/** @import {Game, Report} from "./types.js" */

/** @type {Inquiry<Report>} */
const reading = new Inquiry();

/**
 * @param {Report} report
 * @returns {Part[]}
 */
function drawLevels({ view, puzzles }) {
  const levels = view.packs.flatMap((pack) => pack.levels);
  return puzzles.flat().map((found, at) => {
    const { title, index, board, stored } = levels[at];
    const replay = board ?? stored;
    if (!found?.can_play || !replay) return null;
    const name = title || `Level ${index}`;
    const play = () => goToNew(games, { level: { game: found.game, puzzle: found.puzzle, title } });
    const picture = h("div.showcase", {}, drawPosition(view, replay, 0, false));
    return h(
      "section.panel.game",
      {},
      picture,
      h("h2", {}, name),
      button("Play it", play, { class: "main", "aria-label": `Play it: ${name}` }),
    );
  });
}

/**
 * @param {Game} game
 * @returns {import("./main.js").Page}
 */
function pageOf({ name, about, sample }) {
  const title = labelOf(name);
  const draw = () => {
    const input = { files: [sample] };
    const report =
      sample && reading.about([sample], async (signal, tell) => tell(await ask("report", { input }, signal)));
    return [
      h("h1", {}, title),
      h("p", {}, about),
      reading.drawFailure(),
      h("div.games", {}, report ? drawLevels(report) : []),
      h("p", {}, "To check, solve or play levels of your own, open them in ", h("a", { href: "#packs" }, "Packs"), "."),
    ];
  };
  return { title, draw };
}

/** @returns {[string, import("./main.js").Page][]} A page for each game in the catalogue, by its name. */
export function gamePages() {
  return catalogue().games.map((game) => [game.name, pageOf(game)]);
}
