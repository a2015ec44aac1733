// The connection to the engine in the static site: WebAssembly in workers, one for each open question.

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
  const worker = idle.pop() ?? new Worker("worker.js", { type: "module" });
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

/**
 * Keeps the site for use offline. Browsers offer that only to secure pages.
 * @param {(update: () => void) => void} tell Called when a new version waits, with a function that starts it.
 */
export async function watchForUpdate(tell) {
  const workers = navigator.serviceWorker;
  const registration = await workers?.register("offline.js").catch(() => undefined);
  if (!registration) return;
  const offer = () => {
    const { waiting } = registration;
    if (waiting && workers.controller) tell(() => waiting.postMessage("start"));
  };
  const awaitInstalled = () => registration.installing?.addEventListener("statechange", offer);
  offer();
  awaitInstalled();
  registration.addEventListener("updatefound", awaitInstalled);
  // The files of two versions don't fit together, so every tab follows.
  let { controller } = workers;
  workers.addEventListener("controllerchange", () => {
    if (controller) location.reload();
    controller = workers.controller;
  });
  // An installed app may stay open for weeks.
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}

/** @returns {Promise<Blob | undefined>} The picture that another app has shared, which offline.js has kept. */
export async function takeSharedPicture() {
  const cache = await globalThis.caches?.open("puzzlepipe-shared").catch(() => undefined);
  const picture = await (await cache?.match("shared"))?.blob();
  await cache?.delete("shared");
  return picture;
}
