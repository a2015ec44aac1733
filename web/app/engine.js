// The questions that the pages ask, and their answers. See engine/src/app.

import { send } from "./backend.js";

/** @import {Analysis, Diagnostic, Drawings, Replay, View} from "./types.js" */

/**
 * @typedef {{name: string, text?: string, base64?: string}} Upload A file, as text or as bytes.
 * @typedef {Record<string, string | number | boolean | undefined>} Options
 * @typedef {{files: Upload[], from?: string, options?: Options, time_limit?: string}} Input
 *
 * @typedef {{name: string, help: string, scope: string, owners: string[], kind: string, choices: string[], least: number, most: number}} Option
 * @typedef {{name: string, about: string, can_read: boolean, can_write: boolean}} Format
 * @typedef {{formats: Format[], options: Option[], samples: Upload[], palette: string[]}} Catalogue
 *
 * @typedef {object} Outcome
 * @property {string} status
 * @property {number} [length]
 * @property {string} [solution]
 * @property {string} [explanation]
 * @property {string} [stopped_by]
 *
 * @typedef {object} Position
 * @property {Diagnostic | null} fault Why the puzzle can't be played. Nothing else is given then.
 * @property {Diagnostic[]} warnings
 * @property {Replay} played The moves so far.
 * @property {boolean} is_won
 * @property {{notation: string, from: number | null, to: number | null}[]} moves The legal ones, with their places.
 * @property {(Outcome & Record<string, any>) | null} outcome With the game's own details.
 * @property {Replay | null} found The moves of the outcome.
 * @property {{notation: string, puzzle: any}[]} trail The position after each of those.
 * @property {Analysis | null} analysis
 *
 * @typedef {{game: string, puzzle: any, can_play: boolean}} Puzzle
 * @typedef {{view: View, report: object, puzzles: (Puzzle | null)[][]}} Report
 * @typedef {{totals: string, sentences: string[], items: {kind: string, sentence: string, boards: (Replay | null)[]}[]}} Comparison
 *
 * @typedef {object} Answers
 * @property {Catalogue} catalogue
 * @property {Position & Drawings} position
 * @property {Report} report
 * @property {{total: number, results: unknown[]}} work
 * @property {{file: Upload | null, diagnostics: Diagnostic[]}} write
 * @property {{files: Upload[], log: string[]}} fix
 * @property {Comparison & Drawings} compare
 * @property {{text: string | null}} text
 * @property {Upload} add
 * @property {any} route
 */

/**
 * @template {keyof Answers} Kind
 * @param {Kind} kind
 * @param {object} question
 * @param {AbortSignal} signal
 * @returns {Promise<Answers[Kind]>} Rejects with the reason in words.
 */
export async function ask(kind, question, signal) {
  const reply = JSON.parse(await send(JSON.stringify({ [kind]: question }), signal));
  signal.throwIfAborted();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/**
 * Searches a position with more and more states, for as long as those are what ends the search.
 * @param {object} question
 * @param {number[]} budgets
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Position & Drawings>}
 */
export async function* refine(question, budgets, signal) {
  for (const states of budgets) {
    const position = await ask("position", { ...question, states }, signal);
    yield position;
    if (position.outcome?.stopped_by !== "states") return;
  }
}
