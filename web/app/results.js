// The stored results of searches. The engine keys each result by its level's content, so a result is valid in
// any pack, document and tab.

import { transact } from "./database.js";

/** @import {Found} from "./types.js" */
/**
 * @typedef {{key: string, found: Found, tries: string[]}} Result A try names a kind of search and its time
 * limit.
 */

/** Beyond this many, all are forgotten. They can be found again. */
const MAX_STORED = 200_000;

/** @type {Map<string, Result>} */
const results = new Map();

/** A counter that changes whenever a search ends. */
export let searchesEnded = 0;

/** @param {string[]} keys */
export async function loadResults(keys) {
  const missing = keys.filter((key) => !results.has(key));
  const requests = await transact("results", "readonly", (table) => missing.map((key) => table.get(key))).catch(
    () => [],
  );
  for (const { result } of requests) if (result && !results.has(result.key)) results.set(result.key, result);
}

/**
 * @param {string[]} keys
 * @returns {Record<string, Found>}
 */
export function resultsFor(keys) {
  return Object.fromEntries(keys.flatMap((key) => results.get(key) ?? []).map(({ key, found }) => [key, found]));
}

/** @type {(isAnalysis: boolean, limit: string) => string} */
const tryOf = (isAnalysis, limit) => `${isAnalysis ? "analyse" : "solve"} ${limit}`;

/**
 * @param {string} key
 * @param {boolean} isAnalysis
 * @param {string} limit
 * @returns {boolean} Whether such a search could improve the stored result.
 */
export function isWorthSearching(key, isAnalysis, limit) {
  const { found, tries = [] } = results.get(key) ?? {};
  if (!found) return true;
  const isSettled = !found.outcome?.stopped_by && (!isAnalysis || (found.analysis && !found.analysis.stopped_by));
  return !isSettled && !tries.includes(tryOf(isAnalysis, limit)) && !tries.includes(tryOf(true, limit));
}

/** @type {(found: Found) => number} How much a result leaves unproved. */
const gapOf = ({ outcome }) => (outcome?.stopped_by ? (outcome.length ?? 1e6) - (outcome.lower_bound ?? 0) : 0);

/**
 * @param {Record<string, Found>} batch
 * @param {boolean} isAnalysis
 * @param {string} limit
 */
export function keepResults(batch, isAnalysis, limit) {
  const kept = Object.entries(batch).map(([key, fresh]) => {
    const old = results.get(key);
    const better = old && gapOf(old.found) < gapOf(fresh) ? old.found : fresh;
    const found = { ...better, analysis: fresh.analysis ?? old?.found.analysis ?? null };
    return { key, found, tries: [...(old?.tries ?? []), tryOf(isAnalysis, limit)] };
  });
  for (const result of kept) results.set(result.key, result);
  searchesEnded++;
  transact("results", "readwrite", (table) => kept.forEach((result) => table.put(result))).catch(() => {});
}

export async function trimResults() {
  const counting = await transact("results", "readonly", (table) => table.count());
  if (counting.result > MAX_STORED) await transact("results", "readwrite", (table) => table.clear());
}
