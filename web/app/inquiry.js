// An asynchronous request to the engine. It is tied to its subject, so a stale answer is never shown.

import { button, h, prose } from "./dom.js";
import { reword } from "./options.js";
import { redraw } from "./redraw.js";

/** @import {Part} from "./dom.js" */

/** @type {Set<Inquiry<any>>} */
const asked = new Set();

/** @type {Set<Inquiry<any>>} */
const wanted = new Set();

/**
 * Draws a page, and then stops the inquiries that it no longer makes.
 * @template Result
 * @param {() => Result} draw
 * @returns {Result}
 */
export function inquiring(draw) {
  wanted.clear();
  const result = draw();
  for (const inquiry of asked) if (inquiry.isBusy && !wanted.has(inquiry)) inquiry.forget();
  return result;
}

/** @template Value */
export class Inquiry {
  /** @type {unknown[] | null} */
  #subject = null;
  #controller = new AbortController();
  /** @type {Value | null} */
  value = null;
  /** @type {string | null} */
  error = null;
  isBusy = false;

  /**
   * Starts `work`, unless it has been started for the same subject.
   * @param {unknown[]} subject Compared by identity.
   * @param {(signal: AbortSignal, tell: (value: Value) => void) => Promise<void>} work It may report better
   *   values while it runs.
   * @returns {Value | null}
   */
  about(subject, work) {
    wanted.add(this);
    if (this.#subject?.every((part, at) => part === subject[at])) return this.value;
    this.forget();
    asked.add(this);
    this.#subject = subject;
    this.isBusy = true;
    const { signal } = (this.#controller = new AbortController());
    const note = (/** @type {Partial<Inquiry<Value>>} */ change) => {
      if (signal.aborted) return;
      Object.assign(this, change);
      redraw();
    };
    work(signal, (value) => note({ value })).then(
      () => note({ isBusy: false }),
      (error) => note({ isBusy: false, error: error.message }),
    );
    return null;
  }

  forget() {
    this.#controller.abort();
    this.#subject = this.value = this.error = null;
    this.isBusy = false;
  }

  /** Ends the work, and keeps the last value that it reported. */
  stop() {
    this.#controller.abort();
    this.isBusy = false;
    this.error = this.value ? null : "Stopped.";
    redraw();
  }

  /** @returns {Part} The reason for the failure, and a button to try again. */
  drawFailure() {
    const retry = () => {
      // The cause, such as a lost connection, may have made other inquiries fail too.
      for (const inquiry of asked) if (inquiry.error) inquiry.forget();
      redraw();
    };
    return (
      this.error &&
      h(
        "div.failure",
        { role: "alert" },
        h("p.error", {}, prose(`✗ ${reword(this.error)}`)),
        button("Try again", retry),
      )
    );
  }

  /**
   * @param {string} text
   * @returns {Part} A busy indicator and a stop button, while the work runs.
   */
  drawBusy(text) {
    return (
      this.isBusy &&
      h(
        "span.busy",
        {},
        text,
        button("Stop", () => this.stop(), { class: "chip" }),
      )
    );
  }
}
