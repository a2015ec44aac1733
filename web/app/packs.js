// The Packs page: the report on the user's files, and the tools that work on them.

import { puzzleOfScene } from "./ballsort-edit.js";
import { store as ballSort } from "./ballsort-puzzle.js";
import { cataloguing } from "./catalogue.js";
import { button, h } from "./dom.js";
import { ask } from "./engine.js";
import { download, droppedFiles } from "./files.js";
import { Inquiry } from "./inquiry.js";
import { reword } from "./options.js";
import { drawFiles, takeFiles, takeText } from "./packs-files.js";
import { drawJob, start } from "./packs-jobs.js";
import { store } from "./packs-state.js";
import { drawTools } from "./packs-tools.js";
import { startPlaying } from "./play.js";
import { sceneAt } from "./player.js";
import { choosing, drawDiagnostic, drawRun, revealChosen, runKeys } from "./run.js";
import { rowsOfScene } from "./vexed-board.js";
import { startDrawing } from "./vexed.js";
import { startRound } from "./voltorb-round.js";

/** @import {Part} from "./dom.js" */
/** @import {Report} from "./types.js" */
/** @import {Row} from "./levels.js" */

/** @type {Inquiry<Report>} */
const reporting = new Inquiry();

/** @type {unknown[]} The results in the report. It is not made anew for each batch of a job. */
let reported = [];

/**
 * @param {Row} row
 * @returns {Part[]} The ways to take a level to another page.
 */
function actions({ pack, level }) {
  const report = reporting.value;
  const found = report?.puzzles[report.view.packs.indexOf(pack)][pack.levels.indexOf(level)];
  const replay = level.board ?? level.stored ?? level.found;
  if (!report || !found || !replay) return [];
  const { game, puzzle } = found;
  const scene = sceneAt(report.view, replay, 0);
  /** @type {Record<string, [string, () => void] | undefined>} */
  const pages = {
    vexed: ["Edit a copy", () => startDrawing(rowsOfScene(scene), level.title)],
    // That page knows only the usual rules.
    ballsort: puzzle.rules ? undefined : ["Open in Ball Sort", () => ballSort.step(puzzleOfScene(scene))],
    voltorb: ["Get advice", () => startRound(puzzle)],
  };
  const [label, open] = pages[game] ?? [];
  const go = () => {
    open?.();
    location.assign(`#${game}`);
  };
  return [
    found.can_play && button("Play it", () => startPlaying({ game, puzzle, title: level.title })),
    label && button(label, go),
  ];
}

/** @type {import("./run.js").Frame} */
const frame = {
  browse: (change) => store.set({ browsing: { ...store.state.browsing, ...change } }),
  linkTo: (id) => `#packs/${id}`,
  actions,
  reword,
};

/** @returns {Part[]} */
function draw() {
  const { input, results, job, news, browsing } = store.state;
  const heading = [h("h1", {}, "Packs"), cataloguing.drawFailure(), drawFiles()];
  const log = h(
    "div.news",
    { role: "status" },
    news.log.map((line) => h("p", {}, line)),
    news.diagnostics.map((found) => drawDiagnostic(found, reword)),
  );
  if (input.files.length === 0) return [...heading, log];
  if (!job || results.length === 0) reported = results;
  const report = reporting.about([input, reported.length && reported], async (signal, tell) =>
    tell(await ask("report", { input, results: reported }, signal)),
  );
  const save = () => download({ name: "report.json", text: JSON.stringify(report?.report) });
  return [
    ...heading,
    h(
      "section.panel.tools",
      { "aria-label": "Tools" },
      h(
        "div.bar",
        {},
        button("Solve", () => start("solve"), { class: "main" }),
        button("Analyse", () => start("analyse")),
        button("Save the report", save, { off: !report }),
        drawJob(),
      ),
      drawTools(),
      log,
    ),
    reporting.drawFailure(),
    report ? drawRun(report.view, browsing, frame) : reporting.drawBusy("Checking…"),
  ];
}

/** @type {import("./main.js").Page} */
export const packs = {
  title: "Packs",
  store,
  draw,
  arrive(part) {
    if (part && part !== store.state.browsing.chosen) frame.browse(choosing(part));
    if (part) revealChosen();
  },
  key(key) {
    const report = store.state.input.files.length > 0 && reporting.value;
    return report ? runKeys(report.view, store.state.browsing, frame)[key] : undefined;
  },
  take(data) {
    if (data.files.length) void droppedFiles(data).then(takeFiles);
    else takeText(data.getData("text"));
  },
};
