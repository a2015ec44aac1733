// The cards and the clues of Voltorb Flip, and the keypad below them.

import { button, h } from "./dom.js";
import { shade } from "./tiles.js";
import { enterNumber, eraseNumber, flip, passNumber, pickCard, pickNumber, rounds, typeKey } from "./voltorb-round.js";

/** @import {Spec} from "./dom.js" */

const FACES = ["V", "1", "2", "3"];

/**
 * @param {number} chance
 * @returns {number} A percentage that is 0 or 100 only for a certainty.
 */
export function percent(chance) {
  return chance > 0 && chance < 1 ? Math.max(1, Math.min(99, Math.round(100 * chance))) : 100 * chance;
}

/** @type {(card: number) => string} */
export const cardName = (card) => `row ${Math.floor(card / 5) + 1}, column ${(card % 5) + 1}`;

/** @type {(number: number) => string} */
export const numberName = (number) =>
  `${number < 10 ? "Row" : "Column"} ${(Math.floor(number / 2) % 5) + 1} ${number % 2 ? "Voltorbs" : "points"}`;

/** @type {(face: number) => string} */
export const faceName = (face) => (face ? String(face) : "Voltorb");

/** @type {(face: number) => Spec} */
export const drawFace = (face) => (face ? h("b", {}, face) : h("i.voltorb"));

/**
 * @param {number} card
 * @param {number[] | undefined} odds
 * @param {number | null} advised
 * @param {number | null} target
 * @returns {Spec}
 */
function drawCard(card, odds, advised, target) {
  const { cards, number, numbers } = rounds.work;
  const face = cards[card];
  const attributes = {
    style: { "grid-area": `${Math.floor(card / 5) + 1} / ${(card % 5) + 1}` },
    class: ["card", face !== null && "up", card === advised && "advised"],
    tabindex: card === (target ?? 0) ? 0 : -1,
    "aria-pressed": card === target,
    "data-cursor": card === target,
    onfocus: () => number !== null && !numbers.includes(null) && rounds.shown.set({ number: null, typing: null }),
    // A space after the last clue only separates numbers, and must not press the card.
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === " " && event.preventDefault(),
  };
  let content = [h("span", { key: "back" })];
  let words = "face down";
  if (face !== null) {
    content = [h("span.face", { key: face, animate: [{ scale: ["0 1", "1 1"] }, 200] }, drawFace(face))];
    words = faceName(face);
  } else if (odds) {
    const faces = FACES.filter((_, value) => odds[value] > 0).join(" ");
    const risk = odds[0] ? `${percent(odds[0])}%` : "safe";
    const isWorthless = odds[2] + odds[3] === 0;
    const shading = shade(percent(odds[0]));
    content = [
      h(
        "span.chances",
        { ...shading, key: "odds", class: [shading.class, isWorthless && "worthless"] },
        h("small", {}, faces),
        " ",
        h("strong", {}, risk),
      ),
    ];
    words = `${faces} ${risk}${card === advised ? ", advised" : ""}`;
  }
  const title = odds && FACES.map((name, value) => `${name}: ${percent(odds[value])}%`).join(", ");
  return button(content, () => pickCard(card), {
    ...attributes,
    title,
    "aria-label": `Card at ${cardName(card)}: ${words}`,
  });
}

/**
 * @param {number} line
 * @returns {Spec}
 */
function drawClue(line) {
  const halves = [2 * line, 2 * line + 1].map((number) => {
    const value = rounds.work.numbers[number];
    const isCursor = rounds.work.number === number;
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      if (rounds.work.number === null) return event.key === "Enter" ? pickNumber(number) : undefined;
      // A space only separates numbers, and the cursor has usually advanced already.
      typeKey(" ");
      if (event.key === "Enter" && rounds.work.number === number && value !== null) passNumber();
    };
    const attributes = {
      "aria-label": `${numberName(number)}: ${value ?? "empty"}`,
      "aria-pressed": isCursor,
      "data-cursor": isCursor,
      onkeydown,
    };
    return button([number % 2 === 1 && h("i.voltorb"), value ?? ""], () => pickNumber(number), {
      ...attributes,
      // While clues are being entered the cursor follows the focus. After that, Enter starts a correction.
      onfocus: () => rounds.work.number !== null && pickNumber(number),
    });
  });
  return h(
    "div.clue",
    { class: `line-${line % 5}`, style: { "grid-area": line < 5 ? `${line + 1} / 6` : `6 / ${line - 4}` } },
    halves,
  );
}

/**
 * The clues come first, so that Tab goes through them in the order of typing.
 * @param {number[][] | undefined} odds
 * @param {number | null} advised
 * @param {number | null} target The card that a flip would be for.
 * @returns {Spec}
 */
export function drawBoard(odds, advised, target) {
  const clues = Array.from({ length: 10 }, (_, line) => drawClue(line));
  const cards = Array.from({ length: 25 }, (_, card) => drawCard(card, odds?.[card], advised, target));
  return h(
    "div.table.board",
    { role: "group", "aria-label": "Clues and cards", "data-cursor-area": true },
    clues,
    cards,
  );
}

/**
 * @param {number | null} target
 * @returns {Spec}
 */
export function drawKeypad(target) {
  const { number, cards } = rounds.work;
  if (number === null) {
    const faces = [1, 2, 3, 0].map((face) =>
      button(drawFace(face), () => flip(target, face), { "aria-label": `It was a ${faceName(face)}` }),
    );
    const turnDown =
      target !== null && cards[target] !== null && button("Turn down", () => flip(target, null), { class: "small" });
    const attributes = { key: "faces", role: "group", "aria-label": "What the card was", "data-about": String(target) };
    return h("div.keypad.faces", attributes, faces, turnDown);
  }
  // Each key keeps its place, whether points or Voltorbs are asked for.
  const keys = Array.from({ length: 16 }, (_, value) =>
    button(value, () => enterNumber(value), { off: number % 2 === 1 && value > 5 }),
  );
  return h(
    "div.keypad.numbers",
    { key: "numbers", role: "group", "aria-label": numberName(number) },
    keys,
    button("⌫", eraseNumber, { class: "erase", "aria-label": "Erase" }),
  );
}
