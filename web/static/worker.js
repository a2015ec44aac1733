// Runs the engine. Its three functions are described in web/src/module.rs.

/** @typedef {{memory: WebAssembly.Memory, reserve(bytes: number): number, answer(): number, length(): number}} Engine */

/** @type {Engine | undefined} */
let engine;

/** @param {MessageEvent<{module: WebAssembly.Module, question: string}>} event */
async function answer({ data: { module, question } }) {
  engine ??= /** @type {Engine} */ (
    /** @type {unknown} */ ((await WebAssembly.instantiate(module, { host: { now: () => performance.now() } })).exports)
  );
  const bytes = new TextEncoder().encode(question);
  // Addresses arrive as signed numbers. Each call may replace the memory's buffer.
  const room = engine.reserve(bytes.length) >>> 0;
  new Uint8Array(engine.memory.buffer).set(bytes, room);
  const start = engine.answer() >>> 0;
  const reply = new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start, engine.length()));
  postMessage({ reply, bytes: engine.memory.buffer.byteLength });
}

onmessage = (event) => answer(event).catch(() => postMessage(null));
