// The Voltorb Flip page. It writes what the player sees as board text, and shows what the server makes of it.

import { reason, run } from "./api.js";
import { button, byId, isTyping, make, shade } from "./dom.js";

/** @import {Outcome} from "./types.js" */

const FACES = ["V", "1", "2", "3"];
const grid = byId("grid", HTMLElement);
const advice = byId("advice", HTMLElement);
const level = byId("level", HTMLSelectElement);
const objective = byId("objective", HTMLSelectElement);
const undo = byId("undo", HTMLButtonElement);

/** The cards in reading order, each a face or `.`; the last entry is the present one. */
let history = [Array(25).fill(".")];
/** @type {Outcome | null} */
let outcome = null;
let chosen = -1;
let asked = 0;

const cards = Array.from({ length: 25 }, () => make("button", { type: "button" }));
const numbers = Array.from({ length: 20 }, (_, at) => {
  const line = `${at < 10 ? "Row" : "Column"} ${(Math.floor(at / 2) % 5) + 1}`;
  const [placeholder, what] = at % 2 ? ["V", "Voltorbs"] : ["pts", "points"];
  return make("input", { inputMode: "numeric", autocomplete: "off", placeholder, ariaLabel: `${line} ${what}` });
});

/** @type {() => string[]} */
const present = () => history[history.length - 1];

/** @type {(chance: number) => number} Shows 0 and 100 only for certainties. */
const percent = (chance) => (chance > 0 && chance < 1 ? Math.max(1, Math.min(99, Math.round(100 * chance))) : 100 * chance);

function draw() {
  const advised = outcome?.flip ? 5 * outcome.flip.row + outcome.flip.column - 6 : -1;
  cards.forEach((card, at) => {
    const [face, odds] = [present()[at], outcome?.cards?.[at]];
    card.className = face === "." ? "card" : `card up face-${face}`;
    card.classList.toggle("advised", at === advised);
    card.ariaPressed = String(at === chosen);
    let lines = face === "." ? [] : [face];
    if (odds && face === ".") {
      shade(card, percent(odds[0]));
      lines = [FACES.filter((_, value) => odds[value] > 0).join(" "), odds[0] ? `${percent(odds[0])}%` : "safe"];
      card.title = FACES.map((name, value) => `${name}: ${percent(odds[value])}%`).join(", ");
    }
    card.replaceChildren(...lines.map((line) => make("span", {}, line)));
    card.ariaLabel = `Row ${Math.floor(at / 5) + 1}, column ${(at % 5) + 1}: ${lines.join(", ")}${at === advised ? ", advised" : ""}`;
  });
  undo.disabled = history.length < 2;
}

async function ask() {
  const turn = ++asked;
  const clue = (/** @type {number} */ line) => `${numbers[2 * line].value}/${numbers[2 * line + 1].value}`;
  const lines = [0, 1, 2, 3, 4];
  const rows = lines.map((row) => `${present().slice(5 * row, 5 * row + 5).join(" ")} ${clue(row)}`);
  const text = [`level: ${level.value}`, ...rows, lines.map((column) => clue(5 + column)).join(" ")].join("\n");
  const isWhole = numbers.every((number) => number.value);
  [outcome, chosen] = [null, -1];
  advice.textContent = isWhole ? "Thinking…" : "Type or paste the clues: points, then Voltorbs, for the rows and then the columns.";
  advice.dataset.status = isWhole ? "busy" : "waiting";
  draw();
  if (!isWhole) return;
  let said;
  try {
    const { report } = await run({ text, from: "voltorb", solve: true, objective: objective.value || undefined, time_limit: "1s" });
    if (turn !== asked) return;
    const [round] = report.packs[0].levels;
    outcome = round.outcome;
    /** @type {Record<string, string | undefined>} */
    const openings = { advice: "★ Advice: ", won: "✓ You won: ", lost: "✗ Lost: ", impossible: "✗ Impossible: " };
    said = (openings[outcome?.status ?? ""] ?? "✗ ") + (outcome?.explanation ?? round.diagnostics[0]?.message);
    chosen = outcome?.flip ? 5 * outcome.flip.row + outcome.flip.column - 6 : -1;
  } catch (error) {
    said = reason(error);
  }
  if (turn !== asked) return;
  advice.textContent = said;
  advice.dataset.status = outcome?.status ?? "error";
  draw();
}

/** @param {string} face */
function flip(face) {
  if (chosen < 0) return;
  history.push(present().map((old, at) => (at === chosen ? face : old)));
  void ask();
}

function takeBack() {
  if (history.length > 1) history.pop();
  void ask();
}

/** @param {number} at The field to go to; after the last, the keys flip cards. */
function focusNumber(at) {
  if (at < numbers.length) numbers[at].select();
  (numbers[at] ?? grid).focus();
}

/**
 * Has the server read a pasted board, in any form that it knows, and fills the page from it.
 * @param {string} text
 */
async function paste(text) {
  try {
    const isClueLines = text.match(/\d+/g)?.length === 20 && !/[.?]/.test(text);
    const { report, output } = await run({ text: isClueLines ? text.replace(/\s+/g, " ") : text, from: "voltorb", to: "json" });
    const [pack] = report.packs;
    if (!output?.text) throw new Error([...pack.levels.flatMap((round) => round.diagnostics), ...pack.diagnostics][0].message);
    /** @type {{clues: {points: number, voltorbs: number}[], flipped?: (number | null)[], level?: number}} */
    const round = JSON.parse(output.text).levels[0].puzzle;
    round.clues.flatMap((clue) => [clue.points, clue.voltorbs]).forEach((value, at) => (numbers[at].value = String(value)));
    history = [cards.map((_, at) => FACES[round.flipped?.[at] ?? -1] ?? ".")];
    level.value = String(round.level ?? level.value);
    grid.focus();
    await ask();
  } catch (error) {
    advice.textContent = reason(error);
  }
}

numbers.forEach((number, at) => {
  number.onfocus = () => number.select();
  number.oninput = () => {
    const isParted = /\d\D/.test(number.value);
    number.value = number.value.replace(/\D/g, "").slice(0, 2);
    // Points of 0 or 1 may be the first of two digits, as in 07 or 12.
    if (isParted || (number.value && (at % 2 || !/^[01]$/.test(number.value)))) focusNumber(at + 1);
    void ask();
  };
  number.onkeydown = (event) => {
    if (event.key !== "Enter" && (event.key !== "Backspace" || number.value || at === 0)) return;
    event.preventDefault();
    focusNumber(event.key === "Enter" ? at + 1 : at - 1);
  };
});
cards.forEach((card, at) => {
  card.onclick = () => {
    chosen = at;
    draw();
  };
});
for (let line = 0; line < 10; line++) {
  grid.append(...(line < 5 ? cards.slice(5 * line, 5 * line + 5) : []), make("div", { className: "clue" }, numbers[2 * line], numbers[2 * line + 1]));
}
byId("faces", HTMLElement).append(
  ...["1", "2", "3", "V"].map((face) => button(face, face === "V" ? "It was a Voltorb" : `It was a ${face}`, () => flip(face))),
);
undo.onclick = takeBack;
level.onchange = objective.onchange = ask;
byId("clear", HTMLButtonElement).onclick = () => {
  numbers.forEach((number) => (number.value = ""));
  history = [Array(25).fill(".")];
  focusNumber(0);
  void ask();
};
document.onpaste = (event) => {
  const text = event.clipboardData?.getData("text") ?? "";
  if (text.length < 20) return;
  event.preventDefault();
  void paste(text);
};
document.onkeydown = (event) => {
  if (isTyping(event)) return;
  const face = event.key.toUpperCase().replace("0", "V");
  if (FACES.includes(face)) flip(face);
  else if (face === "U") takeBack();
};
focusNumber(0);
void ask();
