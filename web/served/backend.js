// The connection to the engine under `puzzlepipe serve`. The static site has a module of the same shape.

/** Where the work is done, for the front page. */
export const WHERE = "The searches run in the puzzlepipe that serves this page.";

/**
 * @param {string} question JSON.
 * @param {AbortSignal} signal The server stops a search whose client has left.
 * @returns {Promise<string>} The reply in JSON, which may be `{"error": …}`.
 */
export async function send(question, signal) {
  const response = await fetch("api/app", { method: "POST", body: question, signal }).catch(() => {
    throw new Error("The server can't be reached. Is `puzzlepipe serve` still running?");
  });
  return response.text();
}

/** @type {(tell: (update: () => void) => void) => void} A reload always gets the server's own version. */
export const watchForUpdate = () => {};

/** @type {() => Promise<Blob | undefined>} Only the static site can be shared to. */
export const takeSharedPicture = async () => undefined;
