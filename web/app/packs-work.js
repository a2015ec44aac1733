// The documents of the Packs page.

import { count } from "./dom.js";
import { remembered } from "./levels.js";
import { Shelf } from "./library.js";
import { NOT_BROWSED } from "./run.js";

/** @import {Doc} from "./document.js" */
/** @import {Input, Options, Reading} from "./engine.js" */
/** @import {Diagnostic, Upload} from "./types.js" */
/** @import {Browsing} from "./run.js" */

/**
 * @typedef {"solve" | "analyse" | "fix" | "download"} Job
 *
 * @typedef {object} Writing
 * @property {string} to A format; `""` for the files as they are.
 * @property {Options} options The format's options.
 * @property {Options} emit The options of the `emit` stage.
 * @property {boolean} withFound
 *
 * @typedef {object} Work
 * @property {Upload[]} files
 * @property {Record<string, Reading>} readings By the name of a file, or of the folder that it came in.
 * @property {Options} options The options for solving.
 * @property {string} timeLimit
 * @property {Options} goals The options of the `fix` stage.
 * @property {Writing} writing
 * @property {Job | null} owedJob A job to start as soon as the packs are shown.
 *
 * @typedef {object} View The view is reset whenever a file is added or closed.
 * @property {string | null} about The names of the files.
 * @property {Job | null} job
 * @property {{about: Upload[], log: string[], diagnostics: Diagnostic[]} | null} news What the last job said
 *   of those files.
 * @property {string} opened The file whose text is shown.
 * @property {string} optionsFor The file whose reading options are shown; `""` for all.
 * @property {{old: string, new: string}} compared
 * @property {Browsing} browsing
 *
 * @typedef {Doc<Work, View>} Packs
 */

/** @type {Work} */
const BLANK = {
  files: [],
  readings: {},
  options: {},
  timeLimit: "",
  goals: {},
  writing: { to: "", options: {}, emit: {}, withFound: false },
  owedJob: null,
};

/** @type {View} */
const VIEW = {
  about: null,
  job: null,
  news: null,
  opened: "",
  optionsFor: "",
  compared: { old: "", new: "" },
  browsing: NOT_BROWSED,
};

/** @type {(file: Upload) => boolean} */
export const isLayout = ({ name }) => name.endsWith(".toml");

/** @type {(path: string) => string} The file itself, or the folder that it came in. */
export const topOf = (path) => path.split("/")[0];

/** @type {(files: Upload[]) => string[]} */
export const topsOf = (files) => [...new Set(files.map(({ name }) => topOf(name)))];

/** @param {Work} work */
function titleOf({ files }) {
  const [first, ...others] = topsOf(files);
  return first === undefined ? "" : `Packs: ${first}${others.length ? ` and ${count(others.length, "other")}` : ""}`;
}

export const packSets = new Shelf({
  name: "packs",
  blank: BLANK,
  view: VIEW,
  titleOf,
  glanceAt: ({ files }) => ({ cells: [], state: count(files.length, "file") }),
  maxUndos: 30,
});

/** @type {(files: Upload[], readings: Work["readings"], options: Options, limit: string) => Input} */
const bundled = remembered((files, readings, options, limit) => ({
  files,
  readings,
  options,
  time_limit: limit || undefined,
}));

/** @type {(work: Work) => Input} The engine's input. It stays the same object until one of its parts changes. */
export const inputOf = ({ files, readings, options, timeLimit }) => bundled(files, readings, options, timeLimit);

/**
 * Drops all of the view that was about other files.
 * @param {Packs} doc
 * @returns {boolean} Whether there was any such view.
 */
export function renewView(doc) {
  const before = doc.view.about;
  const about = JSON.stringify(doc.work.files.map(({ name }) => name));
  if (about === before) return false;
  const { news, opened } = doc.view;
  doc.view = before === null ? { ...doc.view, about } : { ...VIEW, about, news, opened };
  return before !== null;
}

/**
 * A name that is taken gets a number, since two versions of a pack often have the same.
 * @param {{name: string}[]} files
 * @param {string} name
 * @returns {string}
 */
export function freeName(files, name) {
  const taken = new Set(files.map((file) => file.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = name.replace(/^([^/]*?)(\.[^./]*$|\/|$)/, `$1 (${number})$2`);
  return free;
}

/**
 * @param {Packs} doc
 * @param {Upload[]} uploads Each replaces the file with the same name, if there is one.
 * @param {unknown} [run]
 */
export function putFiles(doc, uploads, run) {
  const files = [...new Map([...doc.work.files, ...uploads].map((file) => [file.name, file])).values()];
  doc.step({ files }, { run });
}

/**
 * @param {Packs} doc
 * @param {Upload} file The file moves to the list of recent work, with its reading options.
 */
export function closeFile(doc, file) {
  const files = doc.work.files.filter((other) => other !== file);
  // Undo reaches only so far back, and the browser may have the only copy.
  if (file.text !== "") packSets.setAside({ files: [file], readings: doc.work.readings });
  const tops = topsOf(files);
  doc.step({
    files,
    readings: Object.fromEntries(Object.entries(doc.work.readings).filter(([top]) => tops.includes(top))),
  });
  if (doc.view.opened === file.name) doc.show({ opened: "" });
}

/** @type {(work: Work, top: string) => Reading} */
export const readingOf = ({ readings }, top) => (Object.hasOwn(readings, top) ? readings[top] : {});

/**
 * @param {Packs} doc
 * @param {string[]} tops
 * @param {(reading: Reading) => Reading} change
 * @param {unknown} [run]
 */
export function changeReadings(doc, tops, change, run) {
  const changed = tops.map((top) => [top, change(readingOf(doc.work, top))]);
  doc.step({ readings: { ...doc.work.readings, ...Object.fromEntries(changed) } }, { run });
}

/**
 * @param {Packs} doc
 * @param {string[]} log
 * @param {Diagnostic[]} [diagnostics]
 */
export function tell(doc, log, diagnostics = []) {
  doc.show({ news: { about: doc.work.files, log, diagnostics } });
}
