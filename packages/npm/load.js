/** @typedef {import("./index.d.ts").Source} Source */

/**
 * @param {Source} source
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function load(source) {
  if (source instanceof ArrayBuffer || source instanceof Uint8Array) return new Uint8Array(source).slice();
  if (source instanceof URL && source.protocol === "file:") {
    // Bundlers would refuse an import of Node's own module, and don't look at this call.
    return Reflect.get(globalThis, "process").getBuiltinModule("node:fs/promises").readFile(source);
  }
  const response = await fetch(source);
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  if (!response.ok || isPage)
    throw new Error(`${source} is not there; pass the URL or the bytes of that file of the package`);
  return new Uint8Array(await response.arrayBuffer());
}
