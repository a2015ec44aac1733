// Putting the level that a page shows into a pack: in place of the one that it came from, or at the end.

import { linkToDocument } from "./address.js";
import { field, select } from "./controls.js";
import { button, h, prose } from "./dom.js";
import { refine } from "./engine.js";
import { reword } from "./options.js";
import { Misfit, editPack, placesIn, searchLevel } from "./packs-edits.js";
import { freeName, isLayout, packSets } from "./packs-work.js";

/** @import {Change} from "./controls.js" */
/** @import {Doc} from "./document.js" */
/** @import {Part} from "./dom.js" */
/** @import {Packs} from "./packs-work.js" */
/** @import {Place, Upload} from "./types.js" */

/**
 * @typedef {{game: string, puzzle: any, title: string}} Level
 * @typedef {{packs: string, path: string, place: Place, earlier?: Place[]}} Origin
 *   A document of packs, a file in it, and a level in that. Undo there may bring back an earlier version of
 * the level.
 * @typedef {"substitute" | "model"} Remedy For a level that its pack has no place for.
 *
 * @typedef {object} Saving
 * @property {string} pack The file to add to; `""` for a new one.
 * @property {string} [about] The level that the rest is about.
 * @property {boolean} [isBusy]
 * @property {string} [news]
 * @property {string} [error]
 * @property {{packs: Packs, files: Upload[]}} [saved] The news holds while those packs have these files.
 * @property {(remedy: Remedy) => void} [retry] If the pack has no place for the level.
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

/** The JSON model can hold any level. */
const MODEL_PACK = { name: "my-pack.json", format: "json" };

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
 * @param {Remedy} [remedy]
 * @returns {Promise<Partial<Saving>>}
 */
async function save(doc, level, replaced, remedy) {
  const packs = replaced ? await packSets.find(replaced.packs) : packSets.shown;
  if (!packs) throw new Error("its packs have been removed from this browser");
  const chosen = packs.work.files.find(({ name }) => name === doc.view.saving?.pack)?.name;
  const fresh = remedy === "model" ? MODEL_PACK : replaced || chosen ? undefined : NEW_PACKS[level.game];
  const path = fresh ? freeName(packs.work.files, fresh.name) : (replaced?.path ?? chosen ?? "");
  const draft = await withSolution(level);
  const before = await placesIn(packs, path);
  const versions = replaced ? [replaced.place, ...(replaced.earlier ?? [])] : [];
  const old = versions.find((version) => before.some(({ key }) => key === version.key)) ?? versions.at(0);
  const change = old ? { replace: [old, draft] } : { add: draft };
  const remarks = await editPack(packs, path, change, { format: fresh?.format, substitute: remedy === "substitute" });
  const place = (await placesIn(packs, path)).find(({ key }, at) => key !== before[at]?.key) ?? old;
  if (place) doc.set({ origin: { packs: packs.id, path, place, earlier: versions.slice(0, packs.kind.maxUndos) } });
  if (place && "solution" in draft && !draft.solution) await searchLevel(packs, place);
  const news = [`${replaced ? "Saved" : "Added"} to ${path}.`, ...remarks.map((remark) => `Note: ${remark}.`)];
  return { pack: path, news: news.join(" "), saved: { packs, files: packs.work.files } };
}

/**
 * @param {Doc<any, any>} doc
 * @param {Level | null} level The level, unless it is incomplete.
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
  const { news: said, saved, error, retry } = view.saving?.about === about ? view.saving : {};
  const news = saved?.packs.work.files === saved?.files ? said : undefined;
  /** @type {(replaced: Origin | null, remedy?: Remedy) => Promise<void>} */
  const start = async (replaced, remedy) => {
    if (!level) return;
    doc.show({ saving: { pack, about, isBusy: true } });
    const result = await save(doc, level, replaced, remedy).catch((cause) => ({
      error: cause.message,
      ...(cause instanceof Misfit && {
        retry: (/** @type {Remedy} */ next) => start(next === "model" ? null : replaced, next),
      }),
    }));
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
    retry &&
      h(
        "div.bar",
        {},
        button("Add it to a new JSON pack", () => retry("model")),
        button("Replace the characters that don't fit", () => retry("substitute")),
      ),
  ];
}
