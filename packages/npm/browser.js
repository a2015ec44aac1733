import { load } from "./load.js";
import { startEngine } from "./module.js";

/** @typedef {import("./index.d.ts").Content} Content */

/** @param {Content} file */
function asJson(file) {
  if (!(file instanceof ArrayBuffer || file instanceof Uint8Array)) return file;
  const characters = Array.from(new Uint8Array(file), (byte) => String.fromCharCode(byte));
  return { base64: btoa(characters.join("")) };
}

/** @type {WebAssembly.Module | undefined} */
let module;

/** @type {import("./index.d.ts").run} */
export async function run(config, files = {}, { wasm, font } = {}) {
  // Bundlers find the files only if they are written in this form.
  module ??= await WebAssembly.compile(await load(wasm ?? new URL("./puzzlepipe.wasm", import.meta.url)));
  // A module's memory never shrinks, so each job has an instance of its own.
  const engine = await startEngine(module, () => load(font ?? new URL("./font.ttf", import.meta.url)));
  const contents = Object.entries(files).map(([name, file]) => [name, asJson(file)]);
  const reply = JSON.parse(await engine.ask(JSON.stringify({ config, files: Object.fromEntries(contents) })));
  if ("error" in reply) throw new Error(reply.error);
  return reply;
}
