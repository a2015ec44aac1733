// Solving, analysing, mending and writing the packs. A job goes on after a reload.

import { button, count, h } from "./dom.js";
import { ask } from "./engine.js";
import { download } from "./files.js";
import { Inquiry } from "./inquiry.js";
import { NO_NEWS, filesWith, store, withInput } from "./packs-state.js";

/** @import {Part} from "./dom.js" */
/** @import {State} from "./packs-state.js" */

/** Levels are sent in batches that take about this long, so that progress shows and a stop loses little. */
const BATCH_MS = 400;

/** @type {Inquiry<never>} */
const working = new Inquiry();

/** @param {State["job"]} job */
export function start(job) {
  const isNewKind = job === "analyse" && !store.state.isAnalysed;
  working.forget();
  store.set({ job, news: NO_NEWS, ...(isNewKind && { results: [], isAnalysed: true }) });
}

/** @param {AbortSignal} signal */
async function searchTheRest(signal) {
  const { input, isAnalysed } = store.state;
  let batch = 1;
  do {
    const began = performance.now();
    const { total, results } = await ask(
      "work",
      { input, analyse: isAnalysed, first: store.state.results.length, count: batch },
      signal,
    );
    store.set({ total, results: [...store.state.results, ...results] });
    batch = performance.now() - began < BATCH_MS ? Math.min(2 * batch, 256) : Math.ceil(batch / 2);
  } while (store.state.results.length < store.state.total);
}

/** @param {AbortSignal} signal */
async function fix(signal) {
  const { input, results, goals } = store.state;
  const { files, log } = await ask("fix", { input, results, fix: goals }, signal);
  const news = { log: log.length ? log : ["No solution or par needed mending."], diagnostics: [] };
  store.set({ job: null, news });
  if (files.length) store.step({ ...withInput({ files: filesWith(files) }), news });
}

/** @param {AbortSignal} signal */
async function write(signal) {
  const { input, results, writing } = store.state;
  const emit = { ...writing.emit, ...writing.options, format: writing.to || undefined };
  const isAsTheyAre = !writing.to && !writing.withFound;
  const { file, diagnostics } = await ask(
    "write",
    { input, results, emit: isAsTheyAre ? null : emit, with_found: writing.withFound },
    signal,
  );
  if (file) download(file);
  store.set({ job: null, news: { log: [file ? `Downloaded ${file.name}.` : "✗ Nothing was written."], diagnostics } });
}

/** @param {AbortSignal} signal */
async function work(signal) {
  const { job, goals, writing } = store.state;
  const needsSearch = job === "fix" ? Object.values(goals).includes(true) : job !== "download" || writing.withFound;
  if (needsSearch) await searchTheRest(signal);
  if (job === "fix") await fix(signal);
  else if (job === "download") await write(signal);
  else store.set({ job: null });
}

/** @returns {Part} */
export function drawJob() {
  const { job, input, results, total } = store.state;
  if (!job) return null;
  working.about([job, input], work);
  const progress = h("progress", {
    max: total || null,
    ...(total > results.length && { value: results.length }),
    "aria-label": "Levels done",
  });
  const extent = total > 0 && `${results.length.toLocaleString("en")} of ${count(total, "level")}`;
  return h(
    "div.bar",
    {},
    working.drawFailure() || progress,
    h("span", {}, extent),
    button("Stop", () => store.set({ job: null })),
  );
}
