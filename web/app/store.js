// A page's one state value. It is kept in the browser, and each change draws the page again.

/** Raise it, and convert in `load`, whenever a stored value changes its meaning. */
const VERSION = 1;

/** Tells that something has changed. */
export const changes = new EventTarget();

export function redraw() {
  changes.dispatchEvent(new Event("change"));
}

/** Whether the browser has refused to keep something. */
export let isForgetful = false;

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase() {
  const request = indexedDB.open("puzzlepipe", VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore("pages");
  return outcomeOf(request);
}

const database = await openDatabase().catch(() => void (isForgetful = true));

/** @template {object} State */
export class Store {
  /**
   * @param {string} name
   * @param {State} initial
   * @param {number} maxUndos
   */
  constructor(name, initial, maxUndos) {
    this.name = name;
    this.maxUndos = maxUndos;
    this.state = initial;
    /** @type {State[]} */
    this.past = [];
  }

  async load() {
    const pages = database?.transaction("pages").objectStore("pages");
    const read = (/** @type {string} */ key) => pages && outcomeOf(pages.get([this.name, key]));
    const keys = Object.keys(this.state);
    const [past, ...values] = await Promise.all(["past", ...keys].map(read));
    const kept = keys.map((key, at) => [key, values[at]]).filter(([, value]) => value !== undefined);
    this.past = (past ?? []).map((/** @type {State} */ old) => ({ ...this.state, ...old }));
    this.state = { ...this.state, ...Object.fromEntries(kept) };
  }

  /**
   * Each key is a record of its own, so that a step through a solution doesn't write the packs again.
   * @param {object} values
   */
  save(values) {
    const transaction = database?.transaction("pages", "readwrite");
    if (!transaction) return;
    for (const [key, value] of Object.entries(values)) transaction.objectStore("pages").put(value, [this.name, key]);
    transaction.onabort = () => {
      isForgetful = true;
      redraw();
    };
    transaction.commit();
  }

  /** @param {Partial<State>} change */
  set(change) {
    this.state = { ...this.state, ...change };
    this.save(change);
    redraw();
  }

  /**
   * The same as a step that can be undone.
   * @param {Partial<State>} change
   */
  step(change) {
    this.past = [...this.past, this.state].slice(-this.maxUndos);
    this.save({ past: this.past });
    this.set(change);
  }

  undo() {
    const before = this.past.pop();
    this.save({ past: this.past });
    if (before) this.set(before);
  }
}
