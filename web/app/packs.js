// The Packs page: the report on the user's files, and the tools that work on them.

import { rewriteAddress } from "./address.js";
import { cataloguing } from "./catalogue.js";
import { travelOf } from "./controls.js";
import { button, h, prose } from "./dom.js";
import { download, droppedFiles } from "./files.js";
import { reword } from "./options.js";
import { actionsFor } from "./packs-actions.js";
import { drawFiles, takeFiles, takeText } from "./packs-files.js";
import { drawJob, start } from "./packs-jobs.js";
import { drawChoices, drawQuestions } from "./packs-reading.js";
import { lastReport, presentReport, reporting } from "./packs-report.js";
import { drawTools } from "./packs-tools.js";
import { packSets, renewView } from "./packs-work.js";
import { choosing, drawDiagnostic, drawRun, revealChosen, runKeys } from "./run.js";

/** @import {Part} from "./dom.js" */
/** @import {Frame} from "./run.js" */

/** @type {Frame} */
const frame = {
  browse: (change) => packSets.shown.show({ browsing: { ...packSets.view.browsing, ...change } }),
  linkTo: (id) => `#packs/${id}`,
  reword,
};

/** @returns {Part[]} */
function draw() {
  const doc = packSets.shown;
  if (renewView(doc)) rewriteAddress("packs");
  const { files, owedJob } = doc.work;
  const { job, news, browsing } = doc.view;
  if (owedJob) {
    doc.set({ owedJob: null });
    start(owedJob);
  }
  const heading = [h("h1", {}, "Packs"), cataloguing.drawFailure(), drawFiles()];
  const { log = [], diagnostics = [] } = news?.about === files ? news : {};
  const messages = h(
    "div.news",
    { role: "status" },
    log.map((line) => h("p", {}, prose(line))),
    diagnostics.map((found) => drawDiagnostic(found, reword)),
  );
  if (files.length === 0) return [...heading, messages];
  const report = presentReport();
  // While the same files are checked again, the last report keeps its place, but can't be used.
  const shown = report ?? (reporting.isBusy ? lastReport() : undefined);
  const save = () => download({ name: "report.json", text: JSON.stringify(report?.report) });
  const actions = (/** @type {import("./levels.js").Row} */ row) => (shown ? actionsFor(shown, row) : []);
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
        button("Save the report", save, { off: !report || reporting.isBusy }),
        drawJob(report, Boolean(report || reporting.error)),
      ),
      drawTools(),
      h("div.news", {}, drawChoices()),
      messages,
    ),
    !(job && report) && reporting.drawFailure(),
    h("div", {}, report ? drawQuestions(report.view) : []),
    shown
      ? h(
          "div",
          { class: !report && "outdated", "aria-busy": reporting.isBusy },
          drawRun(shown.view, browsing, { ...frame, actions }),
        )
      : reporting.drawBusy("Checking…"),
  ];
}

/** @type {import("./main.js").Page} */
export const packs = {
  title: "Packs",
  shelf: packSets,
  draw,
  arrive(part) {
    if (part && part !== packSets.view.browsing.chosen) frame.browse(choosing(part));
    if (part) revealChosen();
  },
  travel: () => travelOf(packSets.shown),
  key(key) {
    const report = packSets.work.files.length > 0 && presentReport();
    return report ? runKeys(report.view, packSets.view.browsing, frame)[key] : undefined;
  },
  take(data) {
    if (data.files.length) void droppedFiles(data).then(takeFiles);
    else if (data.getData("text")) takeText(data.getData("text"));
  },
};
