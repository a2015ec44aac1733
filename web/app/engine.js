// Asking the engine. The questions and their replies are declared in web/src/handler.rs.

import { send } from "./backend.js";

/** @import {Position, Replies, Upload} from "./types.js" */

/**
 * @typedef {Record<string, string | number | boolean | undefined>} Options
 * @typedef {{from?: string, options?: Options}} Reading How a file or a folder is read.
 * @typedef {{files: Upload[], readings?: Record<string, Reading>, options?: Options, time_limit?: string}} Input
 */

/**
 * @template {keyof Replies} Kind
 * @param {Kind} kind
 * @param {object} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Kind]>} Rejects with the reason in words.
 */
export async function ask(kind, question, signal = new AbortController().signal) {
  const reply = JSON.parse(await send(JSON.stringify({ [kind]: question }), signal));
  signal.throwIfAborted();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/**
 * @param {Upload} file
 * @param {Reading} [reading]
 * @returns {Input}
 */
export const inputOfFile = (file, reading = {}) => ({ files: [file], readings: { [file.name]: reading } });

/**
 * Searches a position with more and more states, for as long as the state budget is what ends the search.
 * @param {object} question
 * @param {number[]} budgets
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Position>}
 */
export async function* refine(question, budgets, signal) {
  for (const states of budgets) {
    const position = await ask("position", { ...question, states }, signal);
    yield position;
    if (position.outcome?.stopped_by !== "states") return;
  }
}
