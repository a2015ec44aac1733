// Calls the WebAssembly module. Its functions are described in web/src/module.rs.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(bytes: number) => number} reserve
 * @property {() => number} answer
 * @property {() => number} length
 * @property {() => void} take_font
 *
 * @typedef {{ask(question: string): Promise<string>, memory: WebAssembly.Memory}} Engine
 */

/**
 * @param {WebAssembly.Module} module
 * @param {() => Promise<ArrayBuffer | Uint8Array>} loadFont Called once a picture is to be drawn.
 * @returns {Promise<Engine>} A function from a question to its reply, both in JSON.
 */
export async function startEngine(module, loadFont) {
  const instance = await WebAssembly.instantiate(module, { host: { now: () => performance.now() } });
  const engine = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));

  // Addresses arrive as signed numbers. Each call may replace the memory's buffer.
  const write = (/** @type {Uint8Array} */ bytes) => {
    const room = engine.reserve(bytes.length) >>> 0;
    new Uint8Array(engine.memory.buffer).set(bytes, room);
  };
  const answer = (/** @type {string} */ question) => {
    write(new TextEncoder().encode(question));
    const start = engine.answer() >>> 0;
    return new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start, engine.length()));
  };
  const ask = async (/** @type {string} */ question) => {
    const reply = answer(question);
    if (reply) return reply;
    write(new Uint8Array(await loadFont()));
    engine.take_font();
    return answer(question);
  };
  return { ask, memory: engine.memory };
}
