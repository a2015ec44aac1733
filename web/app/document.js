// A round, a puzzle, a drawing, a game or a set of packs: its work, its history, and saving it.

import { newId, writeRecord } from "./records.js";
import { redraw } from "./redraw.js";

/** @import {Stored} from "./records.js" */

/**
 * What all documents of one page have in common.
 * @template Work, View
 * @typedef {object} Kind
 * @property {string} name That of its page.
 * @property {Work} blank
 * @property {View} view
 * @property {(work: Work) => string} titleOf It is empty for work that is not worth listing.
 * @property {(work: Work) => Glance} glanceAt
 * @property {number} maxUndos
 */

/**
 * The summary of a document in the list of recent work.
 * @typedef {{cells: (string | null)[][], state: string}} Glance The cells are the colours of a small picture.
 */

/**
 * The history of one view. Each entry has the former values of just the keys that a step has changed.
 * @template Work
 * @typedef {{past: Partial<Work>[], future: Partial<Work>[]}} Track
 */

export const MAIN_TRACK = "main";

/** A longer pause in typing or drawing begins a new step. */
const RUN_PAUSE_MS = 1000;

/** Tells the other tabs that something was stored. */
export const otherTabs = new BroadcastChannel("puzzlepipe-documents");

/** @returns {unknown} The text field that has the focus. */
const fieldInUse = () =>
  document.querySelector("input:focus:not([type=radio], [type=checkbox], [type=file])") ?? undefined;

/** @template {object} Work, View */
export class Doc {
  /** @type {Record<string, Track<Work>>} */
  tracks = {};
  changed = 0;
  /** Whether the browser has refused to store the document's last change. */
  isRefused = false;
  /** Whether the document has become a copy, since another tab changed it at the same time. */
  hasForked = false;
  /** Whether another tab has removed the document from the store. */
  isRemoved = false;
  /** @type {[string, string][]} The ids and revisions that it is stored under, or is about to be. */
  #keys = [];
  #isDirty = false;
  #writes = 0;
  /** @type {{name: unknown, time: number} | undefined} */
  #run;

  /**
   * @param {Kind<Work, View>} kind
   * @param {string} id
   */
  constructor(kind, id = newId()) {
    this.kind = kind;
    this.id = id;
    /** What is saved. */
    this.work = kind.blank;
    /** What belongs to this tab alone, such as a message or a filter. */
    this.view = kind.view;
  }

  get summary() {
    return { id: this.id, kind: this.kind.name, title: this.kind.titleOf(this.work), changed: this.changed };
  }

  /**
   * Whether another tab has stored this revision, and nothing here would be lost by taking it.
   * @param {string} revision
   */
  isBehind(revision) {
    return !this.#isDirty && this.#writes === 0 && revision > (this.#keys.at(-1)?.[1] ?? "");
  }

  /** The revision that the document is stored under, unless it is about to get a new one. */
  get storedRevision() {
    return this.#isDirty || this.#writes > 0 ? undefined : this.#keys.at(-1)?.[1];
  }

  /** @param {Stored} record */
  adopt({ id, revision, work, tracks, changed }) {
    if (!this.isBehind(revision)) return;
    Object.assign(this, { work: { ...this.kind.blank, ...work }, tracks, changed, isRemoved: false });
    this.#keys = [[id, revision]];
    this.#run = undefined;
  }

  /** Stores what is not stored yet. */
  async save() {
    if (!this.#isDirty) return;
    const replaced = this.#keys;
    const record = { ...this.summary, revision: this.#nextRevision(), work: this.work, tracks: this.tracks };
    this.#keys = [...replaced, [record.id, record.revision]];
    this.#isDirty = false;
    this.#writes++;
    const wasRefused = this.isRefused;
    const hasRival = await writeRecord(record, replaced).catch(() => null);
    this.#writes--;
    this.isRefused = hasRival === null;
    if (this.isRefused) {
      this.#keys = this.#keys.filter(([, revision]) => revision !== record.revision);
    } else {
      this.#keys = this.#keys.filter((key) => !replaced.includes(key));
      if (!hasRival) otherTabs.postMessage(null);
    }
    if (hasRival) Object.assign(this, { id: newId(), hasForked: true });
    this.#isDirty ||= hasRival !== false;
    if (!this.isRefused) void this.save();
    if (hasRival || this.isRefused !== wasRefused) redraw();
  }

  /** A new revision, which sorts after the last one even if the clock has been set back. */
  #nextRevision() {
    const count = parseInt(this.#keys.at(-1)?.[1] ?? "0");
    return `${String(count + 1).padStart(9, "0")} ${newId()}`;
  }

  /** @param {Partial<View>} change */
  show(change) {
    this.view = { ...this.view, ...change };
    redraw();
  }

  /** @param {Partial<Work>} change A change that Undo skips, such as a move of the cursor. */
  set(change) {
    this.work = { ...this.work, ...change };
    this.changed = Date.now();
    this.isRemoved = false;
    this.#isDirty = true;
    // Changes that come during a write are saved together after it.
    if (this.#writes === 0) void this.save();
    redraw();
  }

  /**
   * A change that can be undone.
   * @param {Partial<Work>} change
   * @param {{track?: string, run?: unknown}} [options] Changes of one `run` in quick succession are one step,
   *   as are those that are typed into one field.
   */
  step(change, { track = MAIN_TRACK, run = fieldInUse() } = {}) {
    const past = [...this.track(track).past];
    const goesOn = run !== undefined && this.#run?.name === run && Date.now() - this.#run.time < RUN_PAUSE_MS;
    const before = { ...this.#valuesOf(change), ...(goesOn && past.pop()) };
    this.#travel(track, { past: [...past, before].slice(-this.kind.maxUndos), future: [] }, change);
    this.#run = { name: run, time: Date.now() };
  }

  undo(track = MAIN_TRACK) {
    const { past, future } = this.track(track);
    const change = past.at(-1);
    if (change) this.#travel(track, { past: past.slice(0, -1), future: [...future, this.#valuesOf(change)] }, change);
  }

  redo(track = MAIN_TRACK) {
    const { past, future } = this.track(track);
    const change = future.at(-1);
    if (change) this.#travel(track, { past: [...past, this.#valuesOf(change)], future: future.slice(0, -1) }, change);
  }

  /** @returns {Track<Work>} */
  track(name = MAIN_TRACK) {
    return this.tracks[name] ?? { past: [], future: [] };
  }

  /**
   * @param {Partial<Work>} change
   * @returns {Partial<Work>} The current values of the keys of `change`.
   */
  #valuesOf(change) {
    const entries = Object.entries(this.work).filter(([key]) => key in change);
    return /** @type {Partial<Work>} */ (Object.fromEntries(entries));
  }

  /**
   * The other views build on the main one, so a change there ends their histories.
   * @param {string} name
   * @param {Track<Work>} track
   * @param {Partial<Work>} change
   */
  #travel(name, track, change) {
    this.tracks = { ...(name !== MAIN_TRACK && this.tracks), [name]: track };
    this.#run = undefined;
    this.set(change);
  }
}
