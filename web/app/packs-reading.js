// Saying how files are to be read: by options, or by choosing what an ambiguous one means.

import { catalogue } from "./catalogue.js";
import { fold, select } from "./controls.js";
import { button, h, prose } from "./dom.js";
import { download } from "./files.js";
import { remembered } from "./levels.js";
import { drawOptions, labelOf } from "./options.js";
import { lastReport } from "./packs-report.js";
import { changeReadings, isLayout, packSets, readingOf, topOf, topsOf } from "./packs-work.js";

/** @import {Part, Spec} from "./dom.js" */
/** @import {Options, Reading} from "./engine.js" */
/** @import {Meaning, Pack, View} from "./types.js" */

const MAX_QUESTIONS = 5;

const packTops = () => topsOf(packSets.work.files.filter((file) => !isLayout(file)));

/**
 * @param {Reading[]} readings
 * @returns {Reading} The values that all of the objects share.
 */
function common([first = {}, ...others]) {
  const options = Object.entries(first.options ?? {}).filter(([name, value]) =>
    others.every((other) => other.options?.[name] === value),
  );
  return {
    from: others.every((other) => other.from === first.from) ? first.from : undefined,
    options: Object.fromEntries(options),
  };
}

/** @returns {Spec} */
export function drawOptionsTool() {
  const { formats, reading_options, solving_options } = catalogue();
  const doc = packSets.shown;
  const { optionsFor } = doc.view;
  const tops = optionsFor ? [optionsFor] : packTops();
  const shown = common(tops.map((top) => readingOf(doc.work, top)));
  const names = formats.filter((format) => format.can_read).map(({ name }) => name);
  const setOptions = (/** @type {Options} */ change, /** @type {string} */ name) =>
    changeReadings(
      doc,
      tops,
      (reading) => ({ ...reading, options: { ...reading.options, [name]: change[name] } }),
      name,
    );
  return fold(
    "Options",
    h("h2", {}, "Reading"),
    h(
      "div.bar.settings",
      {},
      select("Of", [["", "All files that are open"], ...packTops()], optionsFor, (top) =>
        doc.show({ optionsFor: top }),
      ),
      select(labelOf("from"), [["", "Tell from the content"], ...names], shown.from ?? "", (from) =>
        changeReadings(doc, tops, (reading) => ({ ...reading, from: from || undefined })),
      ),
    ),
    h("div.options", {}, drawOptions(reading_options, shown.options ?? {}, setOptions)),
    h("h2", {}, "Solving"),
    h(
      "div.bar.settings",
      {},
      select(labelOf("time-limit"), [["", "Default"], "1s", "10s", "1m", "10m"], doc.work.timeLimit, (timeLimit) =>
        doc.step({ timeLimit }),
      ),
    ),
    h(
      "div.options",
      {},
      drawOptions(solving_options, doc.work.options, (options) => doc.step({ options })),
    ),
  );
}

/**
 * @param {string[]} tops Files or folders that have one reading.
 * @returns {string} A config that makes the command line read them so. Its values are JSON, which TOML reads too.
 */
function layoutOf(tops) {
  const { from, options } = readingOf(packSets.work, tops[0]);
  const packs = lastReport()?.view.packs.filter(({ path }) => tops.includes(topOf(path))) ?? [];
  const files = packs.map(({ path }) => path.replace(/[*?[\]{}]/g, "[$&]"));
  const keys = Object.entries({ from: from ?? packs[0]?.format, files, ...options }).filter(
    ([, value]) => value !== undefined,
  );
  return `version = 1\n\n[format.mine]\n${keys.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("")}`;
}

/** @returns {Part[]} Every choice that affects a verdict, each with a way to undo it. */
export function drawChoices() {
  const doc = packSets.shown;
  /** @type {Map<string, string[]>} */
  const topsByWords = new Map();
  for (const top of packTops()) {
    const { from, options = {} } = readingOf(doc.work, top);
    const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== false);
    const words = [from && `as ${from}`, ...given.map(([name, value]) => (value === true ? name : `${name} ${value}`))]
      .filter(Boolean)
      .join(", ");
    if (words) topsByWords.set(words, [...(topsByWords.get(words) ?? []), top]);
  }
  return [...topsByWords].map(([words, tops]) => {
    const subject = tops.length > 3 ? `${tops.length} files` : tops.join(", ");
    const forget = button("Forget that", () => changeReadings(doc, tops, () => ({})), {
      class: "chip",
      "data-about": subject,
    });
    const save = button("Download it as a layout", () => download({ name: "puzzlepipe.toml", text: layoutOf(tops) }), {
      class: "chip",
    });
    return h("p.quiet", {}, `Your reading of ${subject}: ${words}. `, forget, " ", save);
  });
}

/** The first ambiguity of each file or folder that can be answered. */
const questionsOf = remembered((/** @type {View} */ view) => {
  /** @type {Map<string, {pack: Pack, where: string, meanings: Meaning[]}>} */
  const questions = new Map();
  for (const pack of view.packs) {
    for (const part of [pack, ...pack.levels]) {
      const meanings = part.diagnostics.find((found) => found.meanings)?.meanings;
      const where = "index" in part && pack.levels.length > 1 ? `Level ${part.index} of ${pack.path}` : pack.path;
      if (meanings && !questions.has(topOf(pack.path))) questions.set(topOf(pack.path), { pack, where, meanings });
    }
  }
  return [...questions];
});

/**
 * @param {View} view
 * @returns {Part[]}
 */
export function drawQuestions(view) {
  const isOption = (/** @type {string} */ key) => catalogue().reading_options.some(({ name }) => name === key);
  return questionsOf(view)
    .slice(0, MAX_QUESTIONS)
    .map(([top, { pack, where, meanings }]) => {
      const choose = (/** @type {Meaning} */ { options }) =>
        changeReadings(packSets.shown, [top], (reading) => ({
          // A layout's paths apply to only one format.
          from: Object.keys(options).every(isOption) ? reading.from : (reading.from ?? pack.format ?? undefined),
          options: { ...reading.options, ...options },
        }));
      return h(
        "section.panel.question",
        { key: top, "aria-label": `What ${top} means`, "data-about": top },
        h("h2", {}, `${where} can be read in several ways`),
        h("p.quiet", {}, `Choose the one that is meant. It then holds for all of ${top}.`),
        h(
          "div.bar",
          {},
          meanings.map((meaning) =>
            button(
              [...prose(meaning.about), meaning.drawing && h("pre", { "aria-hidden": true }, meaning.drawing)],
              () => choose(meaning),
            ),
          ),
        ),
      );
    });
}
