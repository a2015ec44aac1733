// Documents as they are stored. Each is one record, so no part of one can end up beside a part of another.

import { transact } from "./database.js";

/**
 * @typedef {{id: string, kind: string, title: string, changed: number}} Summary
 * @typedef {Summary & {revision: string, work: any, tracks: any}} Stored
 */

/** @returns {string} It is unique, and sorts by time. */
export function newId() {
  return [Date.now(), ...crypto.getRandomValues(new Uint32Array(2))].map((number) => number.toString(36)).join("-");
}

/** @type {(id: string) => IDBKeyRange} An array sorts after every string. */
const revisionsOf = (id) => IDBKeyRange.bound([id], [id, []]);

/**
 * @param {string} id
 * @returns {Promise<Stored | undefined>}
 */
export async function readRecord(id) {
  const request = await transact("documents", "readonly", (table) => table.getAll(revisionsOf(id)));
  return request.result.at(-1);
}

/**
 * Stores `record` in place of the revisions that it was made from. Any other revision stays, so two tabs
 * can't overwrite each other.
 * @param {Stored} record
 * @param {IDBValidKey[]} replaced Each an id and a revision.
 * @returns {Promise<boolean>} Whether another tab has stored a revision of its own.
 */
export async function writeRecord(record, replaced) {
  const revisions = await transact("documents", "readwrite", (table) => {
    table.put(record);
    for (const key of replaced) table.delete(key);
    return table.count(revisionsOf(record.id));
  });
  return revisions.result > 1;
}

/** @param {string} id */
export async function deleteRecord(id) {
  await transact("documents", "readwrite", (table) => table.delete(revisionsOf(id)));
}

/** @returns {Promise<(Summary & {revision: string})[]>} The oldest first. */
export function readSummaries() {
  return transact("documents", "readonly", (table) => {
    /** @type {(Summary & {revision: string})[]} */
    const summaries = [];
    const request = table.index("summary").openKeyCursor();
    request.onsuccess = () => {
      if (!request.result) return;
      const [changed, kind, title] = /** @type {[number, string, string]} */ (request.result.key);
      const [id, revision] = /** @type {string[]} */ (request.result.primaryKey);
      summaries.push({ id, revision, kind, title, changed });
      request.result.continue();
    };
    return summaries;
  });
}
