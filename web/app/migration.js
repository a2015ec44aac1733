// Version 1 of the store had one slot for each page, saved key by key. Each slot becomes a document.

import { NO_TRY, afterMove, currentPosition } from "./ballsort-try.js";
import { BLANK as BALL_SORT, ballSorts } from "./ballsort-work.js";
import { openDatabase, transactOn } from "./database.js";
import { MAIN_TRACK } from "./document.js";
import { uploadOf } from "./files.js";
import { packSets, topsOf } from "./packs-work.js";
import { games } from "./play.js";
import { newId, writeRecord } from "./records.js";
import { drawings } from "./vexed.js";
import { coinsOf, rounds } from "./voltorb-round.js";

/** @import {Shelf} from "./library.js" */
/** @typedef {Record<string, any>} Slot A key that was never changed was never stored. */

/** These were options of all files. Every other option said how to read the files. */
const SOLVING_OPTIONS = ["strategy", "extra-tubes", "objective"];

/** @type {(slot: Slot) => Slot} */
function fromVoltorb(slot) {
  // The coins of a round were banked before its level was carried over, and now are with it.
  const early = slot.ended ? coinsOf(slot.ended.flipped) : 0;
  return { ...slot, banked: (slot.banked ?? 0) - early, isCarried: Boolean(slot.ended || slot.isCarried) };
}

/** @type {(slot: Slot) => Promise<Slot>} */
async function fromBallSort(slot) {
  const work = { ...BALL_SORT, ...slot, ...NO_TRY };
  let position = currentPosition(work);
  const trail = [];
  for (const move of slot.done ?? []) {
    // Two tabs could leave the moves of one level beside another.
    if (!(position.tubes[move.from]?.length >= move.balls && position.tubes[move.to])) break;
    position = afterMove(position, move, {});
    trail.push(position);
  }
  const picture = slot.picture ? await uploadOf(slot.picture, "picture").catch(() => null) : null;
  return { ...work, trail, picture, isRead: work.isRead || !picture, isRuleChosen: !slot.picture };
}

/** @type {(slot: Slot) => Slot} */
function fromPacks({ input = { files: [] }, results = [], isAnalysed, ...others }) {
  const options = Object.entries(input.options ?? {});
  const only = (/** @type {boolean} */ isSolving) =>
    Object.fromEntries(options.filter(([name]) => SOLVING_OPTIONS.includes(name) === isSolving));
  const reading = { from: input.from, options: only(false) };
  return {
    ...others,
    files: input.files,
    readings: Object.fromEntries(topsOf(input.files).map((top) => [top, reading])),
    options: only(true),
    timeLimit: input.time_limit ?? "",
    // Results were paired with levels by their order alone, so they can't be trusted, and are searched again.
    owedJob: results.length === 0 ? null : isAnalysed ? "analyse" : "solve",
  };
}

/** @type {[Shelf<any, any>, (slot: Slot) => Slot | Promise<Slot>][]} */
const CONVERSIONS = [
  [rounds, fromVoltorb],
  [ballSorts, fromBallSort],
  [drawings, (slot) => slot],
  [packSets, fromPacks],
  [games, (slot) => slot],
];

/** @param {IDBDatabase} database */
async function moveSlots(database) {
  const [keys, values] = await transactOn(database, "pages", "readonly", (table) => [
    table.getAllKeys(),
    table.getAll(),
  ]);
  for (const [{ kind }, convert] of CONVERSIONS) {
    const entries = /** @type {string[][]} */ (keys.result).flatMap(([page, key], at) =>
      page === kind.name ? [[key, values.result[at]]] : [],
    );
    if (entries.length === 0) continue;
    const { past: earlier = [], ...slot } = Object.fromEntries(entries);
    const workOf = async (/** @type {Slot} */ state) => {
      const converted = await convert(state);
      return Object.fromEntries(
        Object.entries(kind.blank).map(([key, blank]) => [key, key in converted ? converted[key] : blank]),
      );
    };
    const [work, ...past] = await Promise.all([slot, ...earlier].map(workOf));
    const tracks = { [MAIN_TRACK]: { past, future: [] } };
    await writeRecord(
      { id: newId(), revision: "0", kind: kind.name, title: kind.titleOf(work), changed: Date.now(), work, tracks },
      [],
    );
    await transactOn(database, "pages", "readwrite", (table) =>
      table.delete(IDBKeyRange.bound([kind.name], [kind.name, []])),
    );
  }
}

/** A slot is emptied only once its document is stored, so a failure leaves it for the next visit. */
export async function migrate() {
  const database = await openDatabase("puzzlepipe", 1, (request) => request.transaction?.abort()).catch(() => null);
  if (!database) return;
  // Two tabs that open together take turns, so the second finds the slots empty. Only secure pages have locks.
  const move = () => moveSlots(database);
  await (navigator.locks?.request("puzzlepipe-migration", move) ?? move()).catch(() => {});
  database.close();
}
