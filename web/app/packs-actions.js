// What can be done with the chosen level of a pack.

import { goToNew } from "./address.js";
import { ballSorts, puzzleOfScene } from "./ballsort-work.js";
import { button } from "./dom.js";
import { reword } from "./options.js";
import { editPack } from "./packs-edits.js";
import { isPresent } from "./packs-report.js";
import { packSets, tell } from "./packs-work.js";
import { games } from "./play.js";
import { sceneAt } from "./player.js";
import { rowsOfScene } from "./vexed-board.js";
import { boardOf, drawings } from "./vexed.js";
import { rounds, workOfRound } from "./voltorb-round.js";

/** @import {Part} from "./dom.js" */
/** @import {Row} from "./levels.js" */
/** @import {Report} from "./types.js" */

let isEditing = false;

/**
 * @param {Report} report
 * @param {Row} row
 * @returns {Part[]} The buttons that open the level on another page.
 */
function openings(report, { pack, level }) {
  const at = report.view.packs.indexOf(pack);
  const found = report.puzzles[at][level.index - 1];
  const replay = level.board ?? level.stored ?? level.found;
  if (!found || !replay) return [];
  const { game, puzzle } = found;
  const { title } = level;
  const scene = sceneAt(report.view, replay, 0);
  const kept = {
    title,
    origin: { packs: packSets.shown.id, path: pack.path, place: report.places[at][level.index - 1] },
  };
  /** @type {Record<string, [string, () => void] | undefined>} */
  const pages = {
    vexed: ["Edit", () => goToNew(drawings, { ...boardOf(rowsOfScene(scene)), ...kept })],
    ballsort: [
      "Edit or follow",
      () => goToNew(ballSorts, { ...puzzleOfScene(scene), rules: puzzle.rules ?? {}, ...kept }),
    ],
    voltorb: ["Edit or get advice", () => goToNew(rounds, { ...workOfRound(puzzle), ...kept })],
  };
  const page = pages[game];
  return [
    found.can_play && button("Play it", () => goToNew(games, { level: { game, puzzle, title } })),
    page && button(...page),
  ];
}

/**
 * @param {Report} report
 * @param {Row} row
 * @returns {Part[]}
 */
export function actionsFor(report, row) {
  const doc = packSets.shown;
  const { path, levels } = row.pack;
  const { index, title } = row.level;
  const at = report.view.packs.indexOf(row.pack);
  const place = report.places[at][index - 1];
  /** @type {(change: object, chosen: number, news: string) => Promise<void>} */
  const edit = async (change, chosen, news) => {
    // An outdated report has the levels at other places.
    if (isEditing || !isPresent(report)) return;
    isEditing = true;
    try {
      await editPack(doc, path, change);
      tell(doc, [news]);
      if (location.hash.startsWith("#packs")) location.replace(chosen ? `#packs/level-${at + 1}-${chosen}` : "#packs");
    } catch (error) {
      tell(doc, [`✗ ${path}: ${reword(/** @type {Error} */ (error).message)}.`]);
      document.querySelector(".news")?.scrollIntoView({ block: "nearest" });
    } finally {
      isEditing = false;
    }
  };
  const name = title || `level ${index}`;
  const move = (/** @type {number} */ to) => () => edit({ move: [place, to] }, to, `Moved ${name} to place ${to}.`);
  const remove = () =>
    edit({ remove: place }, Math.min(index, levels.length - 1), `Deleted ${name}. Undo brings it back.`);
  return [
    ...openings(report, row),
    button("Move up", move(index - 1), { key: "up", off: index === 1 }),
    button("Move down", move(index + 1), { key: "down", off: index === levels.length }),
    button("Delete", remove, {
      key: "delete",
      "data-about": `${place.key} ${levels.length}`,
      off: levels.length === 1,
      title: levels.length === 1 && "Close the file instead",
    }),
  ];
}
