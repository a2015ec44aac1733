// Talking to the server.

/** @import {Reply} from "./types.js" */

/**
 * @param {Record<string, string | boolean | undefined>} question
 * @returns {Promise<Reply>} Rejects with the server's reason.
 */
export async function run(question) {
  const response = await fetch("/api/run", { method: "POST", body: JSON.stringify(question) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function reason(error) {
  return `✗ ${error instanceof Error ? error.message : error}`;
}
