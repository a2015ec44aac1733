// The files of the Packs page: getting them in, and editing their text.

import { catalogue } from "./catalogue.js";
import { filePicker, undoButton } from "./controls.js";
import { button, h } from "./dom.js";
import { ask } from "./engine.js";
import { uploadOf } from "./files.js";
import { Inquiry } from "./inquiry.js";
import { filesWith, putFiles, store, withInput } from "./packs-state.js";

/** @import {Part, Spec} from "./dom.js" */
/** @import {Upload} from "./types.js" */

const MAX_BYTES = 20 << 20;

/** @type {Inquiry<{text: string | null}>} */
const decoding = new Inquiry();

/**
 * A name that is taken gets a number, since two versions of a pack often have the same.
 * @param {string} name
 * @returns {string}
 */
function freeName(name) {
  const taken = new Set(store.state.input.files.map((file) => file.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = name.replace(/^([^/]*?)(\.[^./]*$|\/|$)/, `$1 (${number})$2`);
  return free;
}

/** @param {string} message */
const refuse = (message) => store.set({ news: { log: [`✗ ${message}`], diagnostics: [] } });

/** @param {[File, string][]} found Files with their paths. */
export async function takeFiles(found) {
  const visible = found
    .filter(([, path]) => !path.includes("/."))
    .sort(([, one], [, other]) => one.localeCompare(other));
  if (visible.reduce((bytes, [file]) => bytes + file.size, 0) > MAX_BYTES)
    return refuse("That is more than 20 MiB. Choose fewer files, or use the command line.");
  await Promise.all(visible.map(([file, path]) => uploadOf(file, freeName(path)))).then(putFiles, (error) =>
    refuse(error.message),
  );
}

/** @param {string} text */
export function takeText(text) {
  const name = freeName("typed.txt");
  store.step({ ...withInput({ files: filesWith([{ name, text }]) }), opened: name });
}

/**
 * The text is that of the file itself, so the two can't differ.
 * @param {Upload} file
 * @returns {Part}
 */
function drawText(file) {
  const decoded =
    file.text === undefined
      ? decoding.about([file], async (signal, tell) => tell(await ask("text", file, signal)))
      : file;
  if (!decoded) return decoding.drawFailure();
  if (decoded.text === null) return h("p.quiet", {}, `${file.name} is not text.`);
  const oninput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => {
    const change = withInput({ files: filesWith([{ name: file.name, text: target.value }]) });
    if (file.text === undefined) store.step(change);
    else store.set(change);
  };
  return h("textarea", {
    rows: 10,
    spellcheck: "false",
    wrap: "off",
    "aria-label": `The text of ${file.name}`,
    value: decoded.text?.replaceAll("\r\n", "\n"),
    oninput,
  });
}

/** @returns {Spec} */
export function drawFiles() {
  const { input, opened } = store.state;
  const samples = catalogue().games.flatMap((game) => game.sample ?? []);
  const open = input.files.find(({ name }) => name === opened);
  const chips = input.files.map((file) =>
    h(
      "li",
      { key: file.name },
      button(file.name, () => store.set({ opened: file === open ? "" : file.name }), {
        class: "chip",
        "aria-pressed": file === open,
        title: "Show or hide its text",
      }),
      button("×", () => store.step(withInput({ files: input.files.filter((other) => other !== file) })), {
        class: "chip",
        "aria-label": `Close ${file.name}`,
      }),
    ),
  );
  const take = (/** @type {File[]} */ files) =>
    void takeFiles(files.map((file) => [file, file.webkitRelativePath || file.name]));
  return h(
    "section.panel",
    { "aria-label": "Files", class: chips.length === 0 && "dropzone" },
    chips.length === 0 && h("p.headline", {}, "Drop files or a folder here"),
    h(
      "div.bar",
      {},
      filePicker("Open files", { multiple: true }, take),
      filePicker("Open a folder", { webkitdirectory: true }, take),
      button("Type a pack", () => takeText("")),
      chips.length === 0
        ? button("Try the examples", () => putFiles(samples), { class: "main", off: samples.length === 0 })
        : button("Close all", () => store.step(withInput({ files: [] }))),
      store.past.length > 0 && undoButton(store),
    ),
    h("ul.files", {}, chips),
    open && drawText(open),
  );
}
