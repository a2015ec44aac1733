// The tools of the Packs page that have choices of their own.

import { catalogue } from "./catalogue.js";
import { field, select, toggle } from "./controls.js";
import { button, h } from "./dom.js";
import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { drawOptions, labelOf } from "./options.js";
import { start } from "./packs-jobs.js";
import { store, withInput } from "./packs-state.js";
import { drawPosition } from "./player.js";

/** @import {Part, Spec} from "./dom.js" */
/** @import {Comparison, Input} from "./engine.js" */
/** @import {Writing} from "./packs-state.js" */
/** @import {Drawings} from "./types.js" */

/** @type {Inquiry<Comparison & Drawings>} */
const comparing = new Inquiry();

/** @type {(title: string, ...parts: (Part | Part[])[]) => Spec} */
const tool = (title, ...parts) => h("details", {}, h("summary", {}, title), ...parts);

/** @returns {Spec} */
function drawReading() {
  const { formats, options } = catalogue();
  const { input } = store.state;
  const change = (/** @type {Partial<Input>} */ part) => store.set(withInput(part));
  const names = formats.filter((format) => format.can_read).map(({ name }) => name);
  return tool(
    "Options",
    h(
      "div.bar.settings",
      {},
      select(labelOf("from"), [["", "Tell from the content"], ...names], input.from ?? "", (from) => change({ from: from || undefined })),
      select(labelOf("time-limit"), [["", "Default"], "1s", "10s", "1m", "10m"], input.time_limit ?? "", (limit) => change({ time_limit: limit || undefined })),
    ),
    h("div.options", {}, drawOptions(options.filter(({ scope }) => scope !== "writing"), input.options ?? {}, (values) => change({ options: values }))),
  );
}

/** @returns {Spec} */
function drawFixing() {
  const { goals } = store.state;
  return tool(
    "Fix",
    h("p.quiet", {}, "Mends broken solutions and pars in the files here, and changes nothing else. Download them afterwards."),
    h(
      "div.bar",
      {},
      toggle("Also take shorter solutions", goals.shorten, (shorten) => store.set({ goals: { ...goals, shorten } })),
      toggle("Also add missing ones", goals.fill, (fill) => store.set({ goals: { ...goals, fill } })),
      button("Fix the files", () => start("fix")),
    ),
  );
}

/**
 * @param {Comparison & Drawings} comparison
 * @returns {Part[]}
 */
function drawComparison(comparison) {
  const items = comparison.items.map(({ kind, sentence, boards }) => {
    const figures = boards.map((board, side) => board && h("figure", {}, h("figcaption", {}, side ? "New" : "Old"), drawPosition(comparison, board, 0, false)));
    return h("li", {}, h("strong", {}, kind), ` ${sentence}`, h("div.replays", {}, figures));
  });
  return [h("p.headline", {}, comparison.totals), ...comparison.sentences.map((sentence) => h("p", {}, sentence)), h("ul.changes", {}, items)];
}

/** @returns {Spec} */
function drawComparing() {
  const { input, compared } = store.state;
  const names = input.files.map(({ name }) => name);
  const files = [compared.old, compared.new].flatMap((name) => input.files.find((file) => file.name === name) ?? []);
  const isChosen = files.length === 2;
  const comparison = isChosen && comparing.about([input, compared], async (signal, tell) => tell(await ask("compare", { ...input, files }, signal)));
  const side = (/** @type {string} */ label, /** @type {"old" | "new"} */ key) =>
    select(label, [["", "Choose a file"], ...names], names.includes(compared[key]) ? compared[key] : "", (name) => store.set({ compared: { ...compared, [key]: name } }));
  return tool("Compare", h("div.bar.settings", {}, side("Old", "old"), side("New", "new")), h("div", {}, isChosen && comparing.drawFailure(), comparison ? drawComparison(comparison) : []));
}

/** @returns {Spec} */
function drawWriting() {
  const { formats, options } = catalogue();
  const { writing } = store.state;
  const { to, emit, withFound } = writing;
  const change = (/** @type {Partial<Writing>} */ part) => store.set({ writing: { ...writing, ...part } });
  const changeEmit = (/** @type {string} */ key, /** @type {string | number | boolean | undefined} */ value) => change({ emit: { ...emit, [key]: value } });
  const switches = ["join", "skip-bad-levels", "substitute"].map((key) => toggle(labelOf(key), emit[key] === true, (isOn) => changeEmit(key, isOn)));
  const names = formats.filter((format) => format.can_write).map(({ name }) => name);
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => changeEmit("max-levels", Number(target.value) || undefined);
  return tool(
    "Download",
    h(
      "div.bar.settings",
      {},
      select("Format", [["", "As they are"], ...names], to, (name) => change({ to: name, options: {} })),
      toggle("With the solutions found", withFound, (isOn) => change({ withFound: isOn })),
      button("Download the packs", () => start("download"), { class: "main" }),
    ),
    h("p.quiet", {}, formats.find(({ name }) => name === to)?.about),
    (to || withFound) &&
      h(
        "div.bar.settings",
        {},
        select("Encoding", ["utf-8", "windows-1252"], String(emit.encoding ?? "utf-8"), (encoding) => changeEmit("encoding", encoding)),
        field(labelOf("max-levels"), { type: "number", min: 1, value: String(emit["max-levels"] ?? ""), oninput }),
        switches,
      ),
    h("div.options", {}, drawOptions(options.filter(({ scope, owners }) => scope === "writing" && owners.includes(to)), writing.options, (values) => change({ options: values }))),
  );
}

/** @returns {Spec[]} */
export function drawTools() {
  return [drawReading(), drawFixing(), drawComparing(), drawWriting()];
}
