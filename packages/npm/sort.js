// The Ball Sort solver alone. Its module's functions are described in packages/embed/src/lib.rs.

import { load } from "./load.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} puzzlepipe_reserve
 * @property {(request: number) => number} puzzlepipe_solve
 * @property {(text: number) => void} puzzlepipe_free
 */

/** @type {WebAssembly.Module | undefined} */
let module;
/** @type {WebAssembly.Instance | undefined} */
let instance;

/** @type {import("./sort.d.ts").init} */
export async function init(wasm) {
  // Bundlers find the file only if it is written in this form.
  module ??= await WebAssembly.compile(await load(wasm ?? new URL("./sort.wasm", import.meta.url)));
}

/**
 * @param {object} request
 * @returns {any} The reply.
 */
function ask(request) {
  if (!module) throw new Error("`await init()` must come first");
  const solver = /** @type {Exports} */ ((instance ??= new WebAssembly.Instance(module)).exports);
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  try {
    // Addresses arrive as signed numbers. Each call may replace the memory's buffer.
    const room = solver.puzzlepipe_reserve(bytes.length) >>> 0;
    new Uint8Array(solver.memory.buffer).set(bytes, room);
    const reply = solver.puzzlepipe_solve(room) >>> 0;
    const memory = new Uint8Array(solver.memory.buffer);
    const text = new TextDecoder().decode(memory.subarray(reply, memory.indexOf(0, reply)));
    for (const address of [room, reply]) solver.puzzlepipe_free(address);
    return JSON.parse(text);
  } catch {
    // A panic leaves the instance in no state to be used again.
    instance = undefined;
    return { error: "the solver failed; please report this" };
  }
}

/** @type {import("./sort.d.ts").solve} */
export function solve(puzzle, { maxStates, strategy } = {}) {
  const { error, status, solution, moves, explanation } = ask({ puzzle, "max-states": maxStates, strategy });
  if (error) throw new Error(error);
  const pairs = [...String(solution ?? moves ?? "").matchAll(/(\d+)>(\d+)/g)];
  return { status, moves: pairs.map(([, from, to]) => ({ from: Number(from) - 1, to: Number(to) - 1 })), explanation };
}

/** @type {import("./sort.d.ts").hint} */
export function hint(puzzle, options) {
  return solve(puzzle, options).moves[0] ?? null;
}
