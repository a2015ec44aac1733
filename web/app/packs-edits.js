// Changing one level of a pack. The engine keeps every other byte of its file.

import { ask } from "./engine.js";
import { inputOf, putFiles } from "./packs-work.js";

/** @import {Packs} from "./packs-work.js" */
/** @import {Place} from "./types.js" */

/**
 * @param {Packs} doc
 * @param {string} path
 * @param {object} change One of those in web/src/edit/mod.rs.
 * @param {string} [format] That of a new file.
 * @returns {Promise<string[]>} What the user should know about the result.
 */
export async function editPack(doc, path, change, format) {
  const stages = [
    { type: "edit", path, change, format },
    { type: "emit", output: path.replaceAll("{", "{{"), "allow-errors": true, force: true },
  ];
  for (;;) {
    const before = doc.work.files;
    const { files, diagnostics } = await ask("job", { input: inputOf(doc.work), stages });
    // What was typed or edited in the meantime must not be overwritten.
    if (doc.work.files !== before) continue;
    const problem = diagnostics.find(({ code }) => code !== "assumed");
    if (problem || !files.length) throw new Error(problem?.message ?? "nothing was written");
    putFiles(doc, files);
    return diagnostics.map(({ message }) => message);
  }
}

/**
 * @param {Packs} doc
 * @param {string} path
 * @returns {Promise<Place[]>} Those of the file's levels; none if there is no such file.
 */
export async function placesIn(doc, path) {
  if (!doc.work.files.some(({ name }) => name === path)) return [];
  const { view, places } = await ask("report", { input: inputOf(doc.work) });
  return places[view.packs.findIndex((pack) => pack.path === path)] ?? [];
}
