// The page that checks, solves and converts any pack.

import { reason, run } from "./api.js";
import { Browser } from "./browser.js";
import { byId, make } from "./dom.js";
import { setUpEditor } from "./editor.js";

/** @import {Reply} from "./types.js" */

const text = byId("text", HTMLTextAreaElement);
const picker = byId("file", HTMLInputElement);
const format = byId("format", HTMLSelectElement);
const notice = byId("notice", HTMLElement);
const results = byId("run", HTMLElement);

/** @type {{name: string, base64: string} | null} A file goes as its bytes, so that the server tells its encoding. */
let file = null;
let asked = 0;

/**
 * @param {{solve?: boolean, to?: string}} wishes
 * @returns {Promise<Reply | undefined>}
 */
async function send(wishes) {
  const turn = ++asked;
  notice.textContent = wishes.solve ? "Solving…" : "Reading…";
  const choice = (/** @type {string} */ id) => byId(id, HTMLSelectElement).value || undefined;
  const reading = { rule: choice("rule"), zero: choice("zero"), top_first: byId("top-first", HTMLInputElement).checked };
  try {
    const reply = await run({ ...(file ?? { text: text.value }), ...reading, ...wishes, view: true });
    if (turn !== asked || !reply.view) return undefined;
    notice.textContent = "";
    new Browser(reply.view, results);
    results.scrollIntoView({ block: "start" });
    return reply;
  } catch (error) {
    if (turn === asked) notice.textContent = reason(error);
    return undefined;
  }
}

/** @param {File | undefined} chosen */
function load(chosen) {
  if (!chosen) return;
  const reader = new FileReader();
  reader.onload = () => {
    file = { name: chosen.name, base64: String(reader.result).split(",")[1] ?? "" };
    text.value = "";
    text.placeholder = `Using ${chosen.name}. Type here to use text instead.`;
    void send({});
  };
  reader.readAsDataURL(chosen);
}

async function download() {
  const reply = await send({ to: format.value, solve: byId("with-found", HTMLInputElement).checked });
  if (!reply) return;
  if (!reply.output) {
    notice.textContent = "✗ Nothing was written; the errors below say why.";
    return;
  }
  const bytes = Uint8Array.from(atob(reply.output.base64), (byte) => byte.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: reply.output.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

text.oninput = () => (file = null);
picker.onchange = () => load(picker.files?.[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  load(event.dataTransfer.files[0]);
};
byId("check", HTMLButtonElement).onclick = () => send({});
byId("solve", HTMLButtonElement).onclick = () => send({ solve: true });
byId("download", HTMLButtonElement).onclick = download;
setUpEditor((json) => {
  [file, text.value] = [null, json];
});

/** @type {{formats: {name: string, about: string}[]}} */
const { formats } = await (await fetch("/api/formats")).json();
format.append(...formats.map(({ name, about }) => make("option", { title: about, selected: name === "json" }, name)));
