// Changing one level of a pack. The engine keeps every other byte of its file.

import { ask } from "./engine.js";
import { inputOf, putFiles } from "./packs-work.js";
import { keepResults } from "./results.js";

/** @import {Packs} from "./packs-work.js" */
/** @import {Place} from "./types.js" */

/** The file's format has no place for the level. */
export class Misfit extends Error {}

/**
 * @param {Packs} doc
 * @param {string} path
 * @param {object} change One of the changes in web/src/edit/mod.rs.
 * @param {{format?: string, substitute?: boolean}} [how] The format of a new file, and whether characters
 *   that it can't hold are replaced.
 * @returns {Promise<string[]>} What the user should know about the result.
 */
export async function editPack(doc, path, change, { format, substitute } = {}) {
  const stages = [
    { type: "edit", path, change, format },
    { type: "emit", output: path.replaceAll("{", "{{"), "allow-errors": true, force: true, substitute },
  ];
  for (;;) {
    const before = doc.work.files;
    const input = format ? { files: [{ name: path, text: "" }] } : inputOf(doc.work);
    const { files, diagnostics } = await ask("job", { input, stages });
    // What was typed or edited in the meantime must not be overwritten.
    if (doc.work.files !== before) continue;
    const misfit = diagnostics.find(({ code }) => code === "unwritable");
    if (misfit) throw new Misfit(misfit.message);
    if (!files.length) throw new Error(diagnostics[0]?.message ?? "nothing was written");
    putFiles(doc, files);
    return diagnostics.map(({ message }) => message);
  }
}

/**
 * @param {Packs} doc
 * @param {string} path
 * @returns {Promise<Place[]>} The places of the file's levels; none if there is no such file.
 */
export async function placesIn(doc, path) {
  if (!doc.work.files.some(({ name }) => name === path)) return [];
  const { view, places } = await ask("report", { input: inputOf(doc.work) });
  return places[view.packs.findIndex((pack) => pack.path === path)] ?? [];
}

/**
 * Searches one level, so that the report says if it can't be won.
 * @param {Packs} doc
 * @param {Place} place
 */
export async function searchLevel(doc, place) {
  const input = inputOf(doc.work);
  const { places } = await ask("report", { input });
  const at = places.flat().findIndex(({ key }) => key === place.key);
  keepResults((await ask("work", { input, analyse: false, places: [at] })).results, false, doc.work.timeLimit);
}
