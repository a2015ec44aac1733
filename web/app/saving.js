// Putting the level that a page shows into a pack: in place of the one that it came from, or at the end.

import { linkToDocument } from "./address.js";
import { field, select } from "./controls.js";
import { button, h, prose } from "./dom.js";
import { refine } from "./engine.js";
import { reword } from "./options.js";
import { editPack, placesIn } from "./packs-edits.js";
import { freeName, isLayout, packSets } from "./packs-work.js";

/** @import {Change} from "./controls.js" */
/** @import {Doc} from "./document.js" */
/** @import {Part} from "./dom.js" */
/** @import {Place} from "./types.js" */

/**
 * @typedef {{game: string, puzzle: any, title: string}} Level
 * @typedef {{packs: string, path: string, place: Place}} Origin A document of packs, a file in it, and a level in that.
 *
 * @typedef {object} Saving
 * @property {string} pack The file to add to; `""` for a new one.
 * @property {string} [about] The level that the rest is about.
 * @property {boolean} [isBusy]
 * @property {string} [news]
 * @property {string} [error]
 *
 * @typedef {Doc<{title: string, origin: Origin | null}, {saving: Saving | null}>} Savable
 */

const BUDGETS = [2e6, 2e7];

/** @type {Record<string, {name: string, format: string}>} */
const NEW_PACKS = {
  vexed: { name: "my-levels.ini", format: "palm" },
  ballsort: { name: "my-levels.json", format: "ballsort" },
  voltorb: { name: "my-rounds.voltorb", format: "voltorb" },
};

/**
 * @param {Level} level
 * @returns {Promise<Level & {solution?: string | null}>}
 */
async function withSolution(level) {
  let solution;
  if (level.game === "voltorb") return level;
  for await (const { outcome } of refine({ game: level.game, puzzle: level.puzzle }, BUDGETS))
    solution = outcome?.solution;
  return { ...level, solution };
}

/**
 * @param {Savable} doc
 * @param {Level} level
 * @param {Origin | null} replaced
 * @returns {Promise<Partial<Saving>>}
 */
async function save(doc, level, replaced) {
  const packs = replaced ? await packSets.find(replaced.packs) : packSets.shown;
  if (!packs) throw new Error("its packs have been removed from this browser");
  const chosen = packs.work.files.find(({ name }) => name === doc.view.saving?.pack)?.name;
  const fresh = replaced || chosen ? undefined : NEW_PACKS[level.game];
  const path = replaced?.path ?? chosen ?? freeName(packs.work.files, fresh?.name ?? "");
  const draft = await withSolution(level);
  const change = replaced ? { replace: [replaced.place, draft] } : { add: draft };
  const before = await placesIn(packs, path);
  const remarks = await editPack(packs, path, change, fresh?.format);
  const place = (await placesIn(packs, path)).find(({ key }, at) => key !== before[at]?.key) ?? replaced?.place;
  if (place) doc.set({ origin: { packs: packs.id, path, place } });
  const news = [`${replaced ? "Saved" : "Added"} to ${path}.`, ...remarks.map((remark) => `Note: ${remark}.`)];
  return { pack: path, news: news.join(" ") };
}

/**
 * @param {Doc<any, any>} doc
 * @param {Level | null} level Nothing while it is not whole.
 * @returns {Part[]}
 */
export function drawSaving(doc, level) {
  const {
    work: { title, origin },
    view,
  } = /** @type {Savable} */ (doc);
  const names = packSets.work.files.filter((file) => !isLayout(file)).map(({ name }) => name);
  const pack = names.find((name) => name === view.saving?.pack) ?? "";
  const about = JSON.stringify(level);
  const { news, error } = view.saving?.about === about ? view.saving : {};
  const start = async (/** @type {Origin | null} */ replaced) => {
    if (!level) return;
    doc.show({ saving: { pack, about, isBusy: true } });
    const result = await save(doc, level, replaced).catch(({ message }) => ({ error: message }));
    doc.show({ saving: { pack, about, ...result } });
  };
  const off = !level || Boolean(view.saving?.isBusy || news);
  const oninput = (/** @type {Change} */ { target }) => doc.step({ title: target.value }, { run: "title" });
  const seePacks = origin && h("a", { href: linkToDocument({ kind: "packs", id: origin.packs }) }, "See the packs");
  return [
    h(
      "div.bar.settings",
      {},
      field("Title", { value: title, oninput }),
      select("Pack", [["", "A new pack"], ...names], pack, (pack) => doc.show({ saving: { pack } })),
      button("Add to the pack", () => start(null), { off }),
    ),
    h(
      "div.bar",
      {},
      origin &&
        button(`Save as level ${origin.place.index} of ${origin.path}`, () => start(origin), { class: "main", off }),
    ),
    h("p", { role: "status" }, view.saving?.isBusy ? "Saving…" : prose(reword(news ?? "")), " ", news && seePacks),
    error && h("p.failure.error", { role: "alert" }, prose(`✗ Not saved: ${reword(error)}.`)),
  ];
}
