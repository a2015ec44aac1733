// The tools of the Packs page that have choices of their own.

import { catalogue } from "./catalogue.js";
import { select, toggle } from "./controls.js";
import { button, h } from "./dom.js";
import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { drawOptions, labelOf } from "./options.js";
import { start } from "./packs-jobs.js";
import { store, withInput } from "./packs-state.js";
import { drawPosition } from "./player.js";

/** @import {Part, Spec} from "./dom.js" */
/** @import {Input} from "./engine.js" */
/** @import {Comparison} from "./types.js" */
/** @import {Writing} from "./packs-state.js" */

/** @type {Inquiry<Comparison>} */
const comparing = new Inquiry();

/** @type {(title: string, ...parts: (Part | Part[])[]) => Spec} */
const tool = (title, ...parts) => h("details", {}, h("summary", {}, title), ...parts);

/** @returns {Spec} */
function drawReading() {
  const { formats, input_options } = catalogue();
  const { input } = store.state;
  const change = (/** @type {Partial<Input>} */ part) => store.set(withInput(part));
  const names = formats.filter((format) => format.can_read).map(({ name }) => name);
  return tool(
    "Options",
    h(
      "div.bar.settings",
      {},
      select(labelOf("from"), [["", "Tell from the content"], ...names], input.from ?? "", (from) =>
        change({ from: from || undefined }),
      ),
      select(labelOf("time-limit"), [["", "Default"], "1s", "10s", "1m", "10m"], input.time_limit ?? "", (limit) =>
        change({ time_limit: limit || undefined }),
      ),
    ),
    h(
      "div.options",
      {},
      drawOptions(input_options, input.options ?? {}, (values) => change({ options: values })),
    ),
  );
}

/** @returns {Spec} */
function drawFixing() {
  const { goals } = store.state;
  return tool(
    "Fix",
    h(
      "p.quiet",
      {},
      "Mends broken solutions and pars in the files here, and changes nothing else. Download them afterwards.",
    ),
    h(
      "div.options",
      {},
      drawOptions(catalogue().fix_options, goals, (values) => store.set({ goals: values })),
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
  const { input, compared } = store.state;
  const names = input.files.map(({ name }) => name);
  const files = [compared.old, compared.new].flatMap((name) => input.files.find((file) => file.name === name) ?? []);
  const isChosen = files.length === 2;
  const comparison =
    isChosen &&
    comparing.about([input, compared], async (signal, tell) => tell(await ask("compare", { ...input, files }, signal)));
  const side = (/** @type {string} */ label, /** @type {"old" | "new"} */ key) =>
    select(label, [["", "Choose a file"], ...names], names.includes(compared[key]) ? compared[key] : "", (name) =>
      store.set({ compared: { ...compared, [key]: name } }),
    );
  return tool(
    "Compare",
    h("div.bar.settings", {}, side("Old", "old"), side("New", "new")),
    h("div", {}, isChosen && comparing.drawFailure(), comparison ? drawComparison(comparison) : []),
  );
}

/** @returns {Spec} */
function drawWriting() {
  const { formats, emit_options } = catalogue();
  const { writing } = store.state;
  const { to, emit, withFound } = writing;
  const change = (/** @type {Partial<Writing>} */ part) => store.set({ writing: { ...writing, ...part } });
  const chosen = formats.find(({ name }) => name === to);
  const names = formats.filter((format) => format.can_write).map(({ name }) => name);

  return tool(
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
  return [drawReading(), drawFixing(), drawComparing(), drawWriting()];
}
