// The tools of the Packs page that have choices of their own.

import { catalogue } from "./catalogue.js";
import { fold, select, toggle } from "./controls.js";
import { button, h } from "./dom.js";
import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { drawOptions } from "./options.js";
import { start } from "./packs-jobs.js";
import { drawOptionsTool } from "./packs-reading.js";
import { inputOf, packSets } from "./packs-work.js";
import { drawPosition } from "./player.js";

/** @import {Part, Spec} from "./dom.js" */

/** @import {Comparison} from "./types.js" */
/** @import {Writing} from "./packs-work.js" */

/** @type {Inquiry<Comparison>} */
const comparing = new Inquiry();

/** @returns {Spec} */
function drawFixing() {
  const { goals } = packSets.work;
  return fold(
    "Fix",
    h(
      "p.quiet",
      {},
      "Repairs broken solutions and pars in the files here, and changes nothing else. Download them afterwards.",
    ),
    h(
      "div.options",
      {},
      drawOptions(catalogue().fix_options, goals, (values) => packSets.shown.step({ goals: values })),
    ),
    button("Fix the files", () => start("fix")),
  );
}

/**
 * @param {Comparison} comparison
 * @returns {Part[]}
 */
function drawComparison(comparison) {
  const items = comparison.changes.map(({ kind, sentence, boards }) => {
    const figures = boards.map(
      (board, side) =>
        board && h("figure", {}, h("figcaption", {}, side ? "New" : "Old"), drawPosition(comparison, board, 0, false)),
    );
    return h("li", {}, h("strong", {}, kind), ` ${sentence}`, h("div.replays", {}, figures));
  });
  return [
    h("p.headline", {}, comparison.totals),
    ...comparison.sentences.map((sentence) => h("p", {}, sentence)),
    h("ul.changes", {}, items),
  ];
}

/** @returns {Spec} */
function drawComparing() {
  const input = inputOf(packSets.work);
  const { compared } = packSets.view;
  const names = input.files.map(({ name }) => name);
  const isChosen = Boolean(compared.old && compared.new);
  const comparison =
    isChosen &&
    comparing.about([input, compared], async (signal, tell) =>
      tell(await ask("compare", { input, ...compared }, signal)),
    );
  const side = (/** @type {string} */ label, /** @type {"old" | "new"} */ key) =>
    select(label, [["", "Choose a file"], ...names], compared[key], (name) =>
      packSets.shown.show({ compared: { ...compared, [key]: name } }),
    );
  return fold(
    "Compare",
    h("div.bar.settings", {}, side("Old", "old"), side("New", "new")),
    h("div", {}, isChosen && comparing.drawFailure(), comparison ? drawComparison(comparison) : []),
  );
}

/** @returns {Spec} */
function drawWriting() {
  const { formats, emit_options } = catalogue();
  const { writing } = packSets.work;
  const { to, emit, withFound } = writing;
  const change = (/** @type {Partial<Writing>} */ part) => packSets.shown.step({ writing: { ...writing, ...part } });
  const chosen = formats.find(({ name }) => name === to);
  const names = formats.filter((format) => format.can_write).map(({ name }) => name);

  return fold(
    "Download",
    h(
      "div.bar.settings",
      {},
      select("Format", [["", "As they are"], ...names], to, (name) => change({ to: name, options: {} })),
      toggle("With the solutions found", withFound, (isOn) => change({ withFound: isOn })),
      button("Download the packs", () => start("download"), { class: "main" }),
    ),
    h("p.quiet", {}, chosen?.about),
    h(
      "div.options",
      {},
      drawOptions(chosen?.options ?? [], writing.options, (values) => change({ options: values })),
      drawOptions(to || withFound ? emit_options : [], emit, (values) => change({ emit: values })),
    ),
  );
}

/** @returns {Spec[]} */
export function drawTools() {
  return [drawOptionsTool(), drawFixing(), drawComparing(), drawWriting()];
}
