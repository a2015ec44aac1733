// Solving, analysing, repairing and writing the packs.

import { catalogue } from "./catalogue.js";
import { button, count, h } from "./dom.js";
import { ask } from "./engine.js";
import { download } from "./files.js";
import { Inquiry } from "./inquiry.js";
import { keysByPlace, keysOf, readingTime } from "./packs-report.js";
import { inputOf, packSets, putFiles, tell } from "./packs-work.js";
import { isWorthSearching, keepResults, resultsFor, trimResults } from "./results.js";

/** @import {Part} from "./dom.js" */
/** @import {Job, Packs} from "./packs-work.js" */
/** @import {Report} from "./types.js" */
/** @typedef {{done: number, total: number}} Progress */

/** Levels are sent in batches that take about this long, so that progress shows and a stop loses little. */
const BATCH_MS = 400;
const MAX_BATCH = 1024;

/** @type {Inquiry<Progress>} */
const working = new Inquiry();

/** @param {Job} job */
export function start(job) {
  working.forget();
  packSets.shown.show({ job, news: null });
}

/** If the browser does not report its memory, as on iOS, a phone's memory is assumed. */
const PHONE_GIBIBYTES = 3;
/** A search in the browser may take this much, and all of them together half of the device's memory. */
const SEARCH_GIBIBYTES = 0.75;

/** On a server, one search slot is kept free for the page's other questions. */
function searchesAtOnce() {
  const { searches } = catalogue();
  const fitting = (Reflect.get(navigator, "deviceMemory") ?? PHONE_GIBIBYTES) / 2 / SEARCH_GIBIBYTES;
  return Math.max(1, Math.floor(searches ? searches - 1 : Math.min(navigator.hardwareConcurrency || 1, fitting)));
}

/**
 * @param {Packs} doc
 * @param {Report} report
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} show
 */
async function search(doc, report, signal, show) {
  const input = inputOf(doc.work);
  const { timeLimit } = doc.work;
  const analyse = doc.view.job === "analyse";
  const places = new Map(keysByPlace(report).flatMap((key, place) => (key === null ? [] : [[key, place]])));
  const queue = [...places.keys()].filter((key) => isWorthSearching(key, analyse, timeLimit));
  const total = places.size;
  let done = total - queue.length;
  const lanes = searchesAtOnce();
  const lane = async () => {
    let size = 1;
    while (queue.length > 0) {
      // The last levels are shared out singly, so that no lane is left with all the hard ones.
      const keys = queue.splice(0, Math.min(size, Math.ceil(queue.length / (8 * lanes))));
      const began = performance.now();
      const { results } = await ask("work", { input, analyse, places: keys.map((key) => places.get(key)) }, signal);
      const left = keys.filter((key) => !(key in results));
      if (left.length === keys.length) throw new Error("The search gave no result.");
      queue.unshift(...left);
      keepResults(results, analyse, timeLimit);
      done += keys.length - left.length;
      show({ done, total });
      const isQuick = performance.now() - began < Math.max(BATCH_MS, 2 * readingTime());
      size = isQuick ? Math.min(2 * size, MAX_BATCH) : Math.ceil(keys.length / 4);
    }
  };
  trimResults().catch(() => {});
  await Promise.all(Array.from({ length: lanes }, lane)).finally(() => queue.splice(0));
}

/**
 * @param {Packs} doc
 * @param {object} known
 * @param {AbortSignal} signal
 */
async function fix(doc, known, signal) {
  const stages = [{ type: "fix", ...doc.work.goals }];
  const { files, log, diagnostics, is_out_of_time } = await ask("job", { ...known, stages }, signal);
  doc.show({ job: null });
  if (files.length) putFiles(doc, files);
  if (is_out_of_time)
    log.push("The time ran out before every level was searched. Solve the packs, and fix them again.");
  tell(doc, log.length || diagnostics.length ? log : ["No solution or par needed fixing."], diagnostics);
}

/**
 * @param {Packs} doc
 * @param {object} known
 * @param {number} packs The number of packs.
 * @param {AbortSignal} signal
 */
async function write(doc, known, packs, signal) {
  const { writing } = doc.work;
  const name = `${writing.emit.join ? "joined" : "{dir}/{stem}"}${writing.emit["max-levels"] ? "-{part}" : ""}`;
  const emit = {
    ...writing.emit,
    ...writing.options,
    type: "emit",
    format: writing.to || undefined,
    output: `./${name}.{ext}`,
    index: packs === 1 ? false : undefined,
    solutions: writing.withFound ? "found" : undefined,
  };
  const { files, diagnostics } =
    writing.to || writing.withFound
      ? await ask("job", { ...known, stages: [emit] }, signal)
      : { files: doc.work.files, diagnostics: [] };
  const file = files.length ? await ask("archive", { files }, signal) : null;
  if (file) download(file);
  doc.show({ job: null });
  tell(doc, [file ? `Downloaded ${file.name}.` : "✗ Nothing was written."], diagnostics);
}

/**
 * @param {Packs} doc
 * @param {Report | undefined} report
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} show
 */
async function work(doc, report, signal, show) {
  const { job } = doc.view;
  const { goals, writing } = doc.work;
  const needsSearch = job === "fix" ? Object.values(goals).includes(true) : job !== "download" || writing.withFound;
  if (needsSearch && report) await search(doc, report, signal, show);
  const known = { input: inputOf(doc.work), results: resultsFor(keysOf(report)) };
  if (job === "fix") await fix(doc, known, signal);
  else if (job === "download") await write(doc, known, report?.view.packs.length ?? 0, signal);
  else doc.show({ job: null });
}

/**
 * @param {Report | undefined} report
 * @param {boolean} isReported Whether the engine has reported on the files. Files that it rejects can
 *   still be downloaded.
 * @returns {Part}
 */
export function drawJob(report, isReported) {
  const doc = packSets.shown;
  const { job } = doc.view;
  if (!job) return null;
  const progress = isReported
    ? working.about([doc, job, inputOf(doc.work)], (signal, show) => work(doc, report, signal, show))
    : null;
  const isCounting = progress && progress.done < progress.total;
  const bar = h("progress", {
    key: Boolean(isCounting),
    ...(isCounting && { max: progress.total, value: progress.done }),
    "aria-label": "Levels done",
  });
  return h(
    "div.bar",
    {},
    (isReported && working.drawFailure()) || bar,
    h("span", {}, progress && `${progress.done.toLocaleString("en")} of ${count(progress.total, "level")}`),
    button("Stop", () => doc.show({ job: null })),
  );
}
