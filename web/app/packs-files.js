// The files of the Packs page: getting them in, and closing them.

import { goToNew } from "./address.js";
import { catalogue } from "./catalogue.js";
import { filePicker, travelButtons, travelOf } from "./controls.js";
import { button, h } from "./dom.js";
import { uploadOf } from "./files.js";
import { drawText } from "./packs-text.js";
import { closeFile, freeName, packSets, putFiles, tell, topOf, topsOf } from "./packs-work.js";

/** @import {Spec} from "./dom.js" */

const MAX_BYTES = 20 << 20;

/** @param {[File, string][]} found Files with their paths. */
export async function takeFiles(found) {
  const doc = packSets.shown;
  const visible = found
    .filter(([, path]) => !path.includes("/."))
    .sort(([, one], [, other]) => one.localeCompare(other));
  if (visible.reduce((bytes, [file]) => bytes + file.size, 0) > MAX_BYTES)
    return tell(doc, ["✗ That is more than 20 MiB. Choose fewer files, or use the command line."]);
  const uploads = await Promise.all(visible.map(([file, path]) => uploadOf(file, path))).catch(({ message }) =>
    tell(doc, [`✗ ${message}`]),
  );
  if (!uploads?.length) return;
  const named = [...doc.work.files];
  /** @type {Map<string, string>} A folder gets one new name for all of its files. */
  const folders = new Map();
  for (const upload of uploads) {
    const top = topOf(upload.name);
    const path = upload.name.slice(top.length);
    if (path && !folders.has(top))
      folders.set(
        top,
        freeName(
          topsOf(named).map((name) => ({ name: `${name}/` })),
          `${top}/`,
        ).slice(0, -1),
      );
    named.push({ ...upload, name: path ? folders.get(top) + path : freeName(named, upload.name) });
  }
  putFiles(doc, named);
}

/** @param {string} text */
export function takeText(text) {
  const doc = packSets.shown;
  const name = freeName(doc.work.files, "typed.txt");
  putFiles(doc, [{ name, text }]);
  doc.show({ opened: name });
}

/** @returns {Spec} */
export function drawFiles() {
  const doc = packSets.shown;
  const { files } = doc.work;
  const samples = catalogue().games.flatMap((game) => game.sample ?? []);
  const open = files.find(({ name }) => name === doc.view.opened);
  const chips = files.map((file) =>
    h(
      "li",
      { key: file.name },
      button(file.name, () => doc.show({ opened: file === open ? "" : file.name }), {
        class: "chip",
        "aria-pressed": file === open,
        title: "Show or hide its text",
      }),
      button("×", () => closeFile(doc, file), { class: "chip", "aria-label": `Close ${file.name}` }),
    ),
  );
  const take = (/** @type {File[]} */ picked) =>
    void takeFiles(picked.map((file) => [file, file.webkitRelativePath || file.name]));
  const travel = travelOf(doc);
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
        ? button("Try the examples", () => goToNew(packSets, { files: samples }), {
            class: "main",
            off: samples.length === 0,
          })
        : button("Start again", () => goToNew(packSets, {}), { title: "These packs stay under “Recent work”" }),
      travel.undo || travel.redo ? travelButtons(travel) : [],
    ),
    chips.length > 0 &&
      packSets.takenUp === doc.id &&
      h("p.quiet", {}, "These are your latest packs. A change here also shows in any other tab that has them."),
    h("ul.files", {}, chips),
    open ? drawText(open) : [],
  );
}
