// The way to the engine in the static site: WebAssembly in workers, one for each open question.

/** Where the work is done, for the front page. */
export const WHERE = "Everything runs on this device, offline too. Nothing is uploaded.";

/** A module never gives memory back, so a worker that has grown past this is not used again. */
const MAX_IDLE_BYTES = 200 << 20;

/** @type {Worker[]} */
const idle = [];

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  try {
    // Not by streaming, which needs a content type that some hosts don't send.
    return await WebAssembly.compile(await (await fetch("puzzlepipe.wasm")).arrayBuffer());
  } catch {
    compiled = undefined;
    throw new Error("The solver could not be loaded. Is the device online?");
  }
}

/**
 * @param {string} question JSON.
 * @param {AbortSignal} signal Ends the worker.
 * @returns {Promise<string>} The reply in JSON, which may be `{"error": …}`.
 */
export async function send(question, signal) {
  const module = await (compiled ??= compile());
  signal.throwIfAborted();
  const worker = idle.pop() ?? new Worker("worker.js");
  return new Promise((resolve, reject) => {
    const fail = () => {
      worker.terminate();
      reject(new Error("The solver stopped, probably for lack of memory."));
    };
    signal.addEventListener("abort", fail);
    worker.onerror = worker.onmessage = (/** @type {any} */ { data }) => {
      signal.removeEventListener("abort", fail);
      if (!data) return fail();
      if (data.bytes > MAX_IDLE_BYTES) worker.terminate();
      else idle.push(worker);
      resolve(data.reply);
    };
    worker.postMessage({ module, question });
  });
}

// Browsers offer this only to secure pages. Without it the app works, but not offline.
navigator.serviceWorker?.register("offline.js").catch(() => {});
