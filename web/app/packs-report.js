// The report on the packs, which is rebuilt as results arrive.

import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { remembered } from "./levels.js";
import { inputOf, packSets } from "./packs-work.js";
import { loadResults, resultsFor, searchesEnded } from "./results.js";

/** @import {Input} from "./engine.js" */
/** @import {Report} from "./types.js" */

/** During a job, reports take no more than about a third of one core. */
const PAUSE_FACTOR = 2;

/** @type {Inquiry<Report>} */
export const reporting = new Inquiry();

/**
 * @type {{input: Input, about: string, report: Report, milliseconds: number} | undefined} The last report is
 *   shown until a newer one arrives.
 */
let latest;
let searchesReported = 0;

/** The key of each level's search, through all packs. */
export const keysByPlace = remembered((/** @type {Report} */ report) =>
  report.puzzles.flat().map((puzzle) => puzzle?.key ?? null),
);

/** @type {(report: Report | undefined) => string[]} */
export const keysOf = (report) => (report ? keysByPlace(report).filter((key) => key !== null) : []);

const subject = () => `${packSets.shown.id} ${packSets.view.about}`;

/**
 * @returns {Report | undefined} The last report on files with the same names, whose content may have changed
 * since.
 */
export const lastReport = () => (latest?.about === subject() ? latest.report : undefined);

/** @type {(report: Report) => boolean} Whether the report is about the current files. */
export const isPresent = (report) => latest?.report === report && latest.input === inputOf(packSets.work);

/** How long the engine takes over the files before it searches anything. */
export const readingTime = () => latest?.milliseconds ?? 0;

/**
 * @param {Input} input
 * @param {AbortSignal} signal
 * @param {(report: Report) => void} tell
 */
async function makeReport(input, signal, tell) {
  if (latest?.input === input && packSets.view.job)
    await new Promise((resume) => setTimeout(resume, 200 + PAUSE_FACTOR * readingTime()));
  const began = performance.now();
  // The keys are known only from a report, and are most likely the same as in the last report.
  const sent = resultsFor(keysOf(latest?.report));
  let report = await ask("report", { input, results: sent }, signal);
  const milliseconds = performance.now() - began;
  const isFirst = latest?.input !== input;
  if (isFirst) await loadResults(keysOf(report));
  const results = resultsFor(keysOf(report));
  if (isFirst && Object.keys(results).some((key) => !(key in sent)))
    report = await ask("report", { input, results }, signal);
  signal.throwIfAborted();
  latest = { input, about: subject(), report, milliseconds };
  tell(report);
}

/** @returns {Report | undefined} The report on the current files. */
export function presentReport() {
  const input = inputOf(packSets.work);
  if (!reporting.isBusy) searchesReported = searchesEnded;
  reporting.about([input, searchesReported], (signal, tell) => makeReport(input, signal, tell));
  return latest?.input === input ? latest.report : undefined;
}
