// Editing the text of a file, with its line ends and its encoding kept.

import { select } from "./controls.js";
import { h } from "./dom.js";
import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { remembered } from "./levels.js";
import { packSets, putFiles } from "./packs-work.js";

/** @import {Part} from "./dom.js" */
/** @import {Upload} from "./types.js" */

const ENCODINGS = ["utf-8", "utf-8-bom", "utf-16le", "utf-16be", "windows-1252"];
const LINE_END = /\r\n?|\n/g;

/** @type {Inquiry<Upload>} */
const decoding = new Inquiry();

/** A text box has only one kind of line end. */
const asInBox = remembered((/** @type {string} */ text) => text.replace(LINE_END, "\n"));

/**
 * @param {string} text The file's text.
 * @param {string} typed What the text box holds after one edit.
 * @returns {string} `text` with just that edit made.
 */
function withEdit(text, typed) {
  const shown = asInBox(text);
  const shorter = Math.min(shown.length, typed.length);
  let head = 0;
  while (head < shorter && shown[head] === typed[head]) head++;
  let tail = 0;
  while (head + tail < shorter && shown.at(-1 - tail) === typed.at(-1 - tail)) tail++;
  const offsetInFile = (/** @type {number} */ offsetInBox) => {
    let offset = 0;
    for (let passed = 0; passed < offsetInBox; passed++) offset += text.startsWith("\r\n", offset) ? 2 : 1;
    return offset;
  };
  const start = offsetInFile(head);
  const lineEnd = (text.slice(start).match(/\r\n?|\n/) ?? text.match(LINE_END) ?? ["\n"])[0];
  const inserted = typed.slice(head, typed.length - tail).replaceAll("\n", lineEnd);
  return text.slice(0, start) + inserted + text.slice(offsetInFile(shown.length - tail));
}

/**
 * @param {Upload} file
 * @returns {Part[]}
 */
export function drawText(file) {
  const decoded =
    typeof file.text === "string"
      ? file
      : decoding.about([file], async (signal, tell) => tell(await ask("text", file, signal)));
  if (!decoded) return [decoding.drawFailure()];
  const { text, encoding } = decoded;
  if (typeof text !== "string") return [h("p.quiet", {}, `${file.name} is not text.`)];
  const oninput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) =>
    putFiles(packSets.shown, [{ ...decoded, text: withEdit(text, target.value) }], file.name);
  const recode = (/** @type {any} */ chosen) => putFiles(packSets.shown, [{ ...decoded, encoding: chosen }]);
  return [
    h("textarea", {
      key: file.name,
      rows: 10,
      spellcheck: "false",
      wrap: "off",
      "aria-label": `The text of ${file.name}`,
      value: asInBox(text),
      oninput,
    }),
    h("div.bar", {}, select("Its encoding", ENCODINGS, encoding ?? "utf-8", recode)),
  ];
}
