// Taking files from the user, and giving files back.

/** @import {Upload} from "./types.js" */

/**
 * @param {Blob} file
 * @param {string} name
 * @returns {Promise<Upload>} The file as bytes, so that the engine detects the encoding.
 */
export function uploadOf(file, name) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, base64: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[File, string][]>} The files in or below `entry` that are not hidden, with their paths.
 */
async function filesOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[file, entry.fullPath.slice(1)]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found;
    for (const below of some.filter(({ name }) => !name.startsWith("."))) found.push(...(await filesOf(below)));
  }
}

/**
 * @param {DataTransfer} data
 * @returns {Promise<[File, string][]>} The files and the folders' files, with their paths.
 */
export async function droppedFiles(data) {
  // The browser empties the items at the first `await`.
  const items = [...data.items]
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {[File, string][]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) found.push(...(await filesOf(entry)));
    else if (file) found.push([file, file.name]);
  }
  return found;
}

/**
 * @param {Upload} file
 * @returns {string} A URL for the file's content.
 */
export function addressOf({ text, base64 }) {
  const content = text ?? Uint8Array.from(atob(base64 ?? ""), (byte) => byte.charCodeAt(0));
  return URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
}

/** @param {Upload} file */
export function download(file) {
  const href = addressOf(file);
  Object.assign(document.createElement("a"), { href, download: file.name.replace(/.*\//, "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
