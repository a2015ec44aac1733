// The state of the Packs page.

import { NOT_BROWSED } from "./run.js";
import { Store } from "./store.js";

/** @import {Input, Options} from "./engine.js" */
/** @import {Diagnostic, Upload} from "./types.js" */
/** @import {Browsing} from "./run.js" */

/**
 * @typedef {object} Writing
 * @property {string} to A format; `""` for the files as they are.
 * @property {Options} options Those of the format.
 * @property {Options} emit Those of the `emit` stage.
 * @property {boolean} withFound
 *
 * @typedef {object} State
 * @property {Input} input
 * @property {unknown[]} results What was found for the first levels of `input`, and for no other input.
 * @property {boolean} isAnalysed Whether the results have analyses.
 * @property {number} total How many levels there are to work on.
 * @property {"solve" | "analyse" | "fix" | "download" | null} job What is being done.
 * @property {{log: string[], diagnostics: Diagnostic[]}} news What the last job had to say.
 * @property {string} opened The file whose text is shown.
 * @property {Options} goals Those of the `fix` stage.
 * @property {{old: string, new: string}} compared
 * @property {Writing} writing
 * @property {Browsing} browsing
 */

export const NO_NEWS = { log: [], diagnostics: [] };
const NO_RESULTS = { results: [], isAnalysed: false, total: 0, job: null, news: NO_NEWS };

/** @type {State} */
const INITIAL = {
  ...NO_RESULTS,
  input: { files: [] },
  opened: "",
  goals: {},
  compared: { old: "", new: "" },
  writing: { to: "", options: {}, emit: {}, withFound: false },
  browsing: NOT_BROWSED,
};

export const store = new Store("packs", INITIAL, 5);

/**
 * @param {Partial<Input>} change
 * @returns {Partial<State>} The only way to another input, which leaves no result of the old one.
 */
export function withInput(change) {
  return {
    ...NO_RESULTS,
    input: { ...store.state.input, ...change },
    browsing: { ...store.state.browsing, step: 0, isPlaying: false },
  };
}

/**
 * @param {Upload[]} uploads Each takes the place of the file of its name, if there is one.
 * @returns {Upload[]}
 */
export function filesWith(uploads) {
  return [...new Map([...store.state.input.files, ...uploads].map((file) => [file.name, file])).values()];
}

/** @param {Upload[]} uploads */
export function putFiles(uploads) {
  store.step(withInput({ files: filesWith(uploads) }));
}
