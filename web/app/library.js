// All documents, and which one of each kind this tab shows.

import { Doc, otherTabs } from "./document.js";
import { deleteRecord, readRecord, readSummaries } from "./records.js";
import { redraw } from "./redraw.js";

/** @import {Kind} from "./document.js" */
/** @import {Summary} from "./records.js" */

/** @type {Set<Doc<any, any>>} The documents that this tab has opened. Without storage there are no others. */
const opened = new Set();

/** @type {Summary[]} */
let stored = [];
let isUnreadable = false;

/** Whether the browser has refused to keep something. */
export const isForgetful = () => isUnreadable || [...opened].some((doc) => doc.isRefused);

/** @returns {Summary[]} The newest first. */
export function summaries() {
  const all = [...stored, ...[...opened].filter((doc) => doc.changed && !doc.isRemoved).map((doc) => doc.summary)];
  const byId = new Map(all.map((summary) => [summary.id, summary]));
  return [...byId.values()].sort((one, other) => other.changed - one.changed);
}

/** Loads what other tabs have stored. */
export async function catchUp() {
  try {
    const before = new Map([...opened].map((doc) => [doc, doc.storedRevision]));
    const latest = await readSummaries();
    for (const doc of opened) {
      const isSettled = doc.storedRevision !== undefined && doc.storedRevision === before.get(doc);
      doc.isRemoved = isSettled && latest.every(({ id }) => id !== doc.id);
      const record =
        latest.some(({ id, revision }) => id === doc.id && doc.isBehind(revision)) && (await readRecord(doc.id));
      if (record) doc.adopt(record);
    }
    stored = latest;
    isUnreadable = false;
  } catch {
    isUnreadable = true;
  }
}

function saveAll() {
  for (const doc of opened) void doc.save();
}

otherTabs.onmessage = () => catchUp().then(redraw);
addEventListener("pagehide", saveAll);
// A tab in the background may be closed without notice, and misses messages.
document.addEventListener("visibilitychange", () => {
  saveAll();
  if (!document.hidden) void catchUp().then(redraw);
});

/**
 * The documents of one page.
 * @template {object} Work, View
 */
export class Shelf {
  /** @param {Kind<Work, View>} kind */
  constructor(kind) {
    this.kind = kind;
    this.shown = new Doc(kind);
    /** @type {string | undefined} The document that this tab opened because it was the latest. */
    this.takenUp = undefined;
  }

  get work() {
    return this.shown.work;
  }

  get view() {
    return this.shown.view;
  }

  /**
   * @param {string} id
   * @returns {Promise<Doc<Work, View> | undefined>}
   */
  async find(id) {
    const isIt = (/** @type {Doc<any, any>} */ doc) => doc.id === id && doc.kind === this.kind;
    const record = [...opened].some(isIt) || isUnreadable ? undefined : await readRecord(id).catch(() => undefined);
    if (record?.kind === this.kind.name && ![...opened].some(isIt)) this.#keep(new Doc(this.kind, id)).adopt(record);
    return [...opened].find(isIt);
  }

  /** @param {string} [id] The document that the tab showed before. A new tab opens the latest. */
  async resume(id) {
    id ??= this.takenUp = summaries().find(({ kind }) => kind === this.kind.name)?.id;
    // A document that was never changed was never stored.
    this.shown = (id && (await this.find(id))) || this.#keep(new Doc(this.kind, id));
  }

  /** Shows the latest document that has not come from a link. */
  async resumeOwn() {
    const isOwn = (/** @type {Doc<any, any> | undefined} */ doc) => doc && !doc.work.isFromLink;
    const others = summaries().filter(({ kind }) => kind === this.kind.name);
    /** @type {Doc<Work, View> | undefined} */
    let doc = this.shown;
    for (const { id } of others) if (!isOwn(doc)) doc = await this.find(id);
    this.shown = (isOwn(doc) && doc) || this.#keep(new Doc(this.kind));
  }

  /** @param {Partial<Work>} work Work to store as a document in the list of recent work, without showing it. */
  setAside(work) {
    this.#keep(new Doc(this.kind)).set(work);
  }

  /**
   * Shows a new document. The old one stays in the list of recent work.
   * @param {Partial<Work>} work
   */
  begin(work) {
    this.shown = this.#keep(new Doc(this.kind));
    this.shown.set(work);
  }

  /**
   * @param {string} id
   * @returns {Promise<() => void>} A function that restores the document.
   */
  async remove(id) {
    const doc = await this.find(id);
    if (doc) opened.delete(doc);
    stored = stored.filter((summary) => summary.id !== id);
    await deleteRecord(id).catch(() => {});
    otherTabs.postMessage(null);
    return () => doc && this.#keep(doc).set({});
  }

  /** @param {Doc<Work, View>} doc */
  #keep(doc) {
    opened.add(doc);
    return doc;
  }
}
