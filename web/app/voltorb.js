// The Voltorb Flip page.

import { linkToDocument } from "./address.js";
import { catalogue } from "./catalogue.js";
import { field, fold, select, travelButtons, travelOf } from "./controls.js";
import { button, count, h } from "./dom.js";
import { ask, inputOfFile } from "./engine.js";
import { Inquiry } from "./inquiry.js";
import { linked, shareButton } from "./links.js";
import { labelOf } from "./options.js";
import { drawSaving } from "./saving.js";
import { advisedCard, advising, carrying, shownAdvice, target, words } from "./voltorb-advice.js";
import { drawBoard, drawKeypad } from "./voltorb-board.js";
import {
  coinsOf,
  eraseNumber,
  flip,
  hasClues,
  leaveClues,
  nextRound,
  pickNumber,
  roundOf,
  rounds,
  typeKey,
  workOfRound,
} from "./voltorb-round.js";

/** @import {Change, Travel} from "./controls.js" */
/** @import {Part, Spec} from "./dom.js" */

const LEVELS = ["1", "2", "3", "4", "5", "6", "7", "8"];

/** @type {Inquiry<never>} */
const pasting = new Inquiry();

/** @type {Element | null} The list in which something was chosen since it got the focus. */
let chosenIn = null;

/** @returns {Part} */
function readPasted() {
  const doc = rounds.shown;
  const { pasted } = doc.view;
  if (!pasted) return null;
  pasting.about([pasted], async (signal) => {
    // Clues that were copied one to a line are the same as clues on one line.
    const isClues = pasted.text.match(/\d+/g)?.length === 20 && !/[.?]/.test(pasted.text);
    const text = isClues ? pasted.text.replace(/\s+/g, " ") : pasted.text;
    const { view, puzzles } = await ask(
      "report",
      { input: inputOfFile({ name: "pasted", text }, { from: "voltorb" }) },
      signal,
    );
    const round = puzzles[0]?.[0];
    const faults = view.packs.flatMap((pack) => [pack, ...pack.levels]).flatMap((part) => part.diagnostics);
    if (!round) throw new Error(`That is not a board: ${faults[0]?.message}`);
    doc.show({ pasted: null });
    // A round with no card up was only entered, and does not count as lost.
    const wasPlayed = doc.work.cards.some((card) => card !== null);
    if (hasClues(doc.work)) nextRound(wasPlayed, workOfRound(round.puzzle));
    else doc.step(workOfRound(round.puzzle));
  });
  const close = button("Close", () => doc.show({ pasted: null }));
  return pasting.error && h("div.failure", { role: "alert" }, h("p.error", {}, `✗ ${pasting.error}`), close);
}

/** @returns {Travel} Undo at the start of a round leads to the round before. */
function travel() {
  const doc = rounds.shown;
  const { previous } = doc.work;
  const { next } = doc.view;
  const goTo = (/** @type {string} */ id) => location.replace(linkToDocument({ kind: "voltorb", id }));
  const goBack = async () => {
    const before = await rounds.find(previous ?? "");
    before?.show({ next: { id: doc.id, from: before.work } });
    goTo(previous ?? "");
  };
  const { undo, redo } = travelOf(doc);
  return {
    undo: undo ?? (previous ? goBack : undefined),
    redo: next?.from.cards === doc.work.cards && next.from.numbers === doc.work.numbers ? () => goTo(next.id) : redo,
  };
}

/** @returns {{label: string, isOver: boolean, end: () => void}} How the round would be left now. */
function leaving() {
  const { numbers, cards } = rounds.work;
  const status = shownAdvice()?.advice.status ?? "";
  const isOver = ["won", "lost"].includes(status);
  const isUnderWay = !numbers.includes(null) && !isOver && status !== "impossible";
  const label = isUnderWay ? `Quit with ${count(coinsOf(cards), "coin")}` : "New round";
  return { label, isOver, end: () => nextRound(true) };
}

/** @returns {Spec} */
function drawSettings() {
  const doc = rounds.shown;
  const { level, objective, banked } = doc.work;
  const control = catalogue().solving_options.find((option) => option.name === "objective")?.control;
  const objectives = control?.kind === "choice" ? control.choices : [objective].filter(Boolean);
  // After a choice, digits are clues and flips again, although its list still has the focus.
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (["Enter", "Escape"].includes(event.key) && event.target instanceof HTMLElement) {
      // An open list takes these keys itself, and the page does not see them.
      event.preventDefault();
      event.stopPropagation();
      event.target.blur();
      return doc.show({});
    }
    const isOfBoard = event.target === chosenIn && /^[\dv]$/i.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (!isOfBoard || !(event.target instanceof HTMLElement)) return;
    event.preventDefault();
    event.target.blur();
    keyAction(event.key)?.();
  };
  // The text stays as it is typed, since taking a leading 0 away would move the caret.
  const setBanked = (/** @type {Change} */ { target }) => {
    const typedCoins = target.value.replace(/\D/g, "").slice(0, 9);
    doc.show({ typedCoins });
    doc.step({ banked: Number(typedCoins) });
  };
  return h(
    "div.bar.settings",
    {
      onkeydown,
      onchange: (/** @type {Change} */ { target }) => (chosenIn = target.closest("select")),
      // A list that was opened by a tap needs no digits, even if its choice has stayed the same.
      onclick: (/** @type {Change} */ { target }) => (chosenIn = target.closest("select")),
      onfocusout: () => (chosenIn = null),
    },
    select("Level", [["", "Not sure"], ...LEVELS], String(level ?? ""), (chosen) =>
      doc.step({ level: Number(chosen) || null, isCarried: false }),
    ),
    select("Aim", [["", "Default"], ...objectives.map((name) => [name, labelOf(name)])], objective, (chosen) =>
      doc.step({ objective: chosen }),
    ),
    field("Coins before", {
      class: "banked",
      inputmode: "numeric",
      value: doc.view.typedCoins ?? (banked || ""),
      onblur: () => doc.show({ typedCoins: null }),
      placeholder: "0",
      oninput: setBanked,
    }),
  );
}

const isCorrecting = () => rounds.work.number !== null && !rounds.work.numbers.includes(null);

function draw() {
  const { level, objective, numbers, cards, ended, title } = rounds.work;
  const given = shownAdvice();
  const [headline, more] = words(given);
  const round = roundOf(rounds.work);
  const { label, isOver, end } = leaving();
  const link = () => ({
    clues: numbers.join("-"),
    cards: cards.map((card) => card ?? ".").join(""),
    level: String(level ?? ""),
    objective,
  });
  return [
    h("h1.unseen", {}, "Voltorb Flip"),
    h("div", {}, readPasted(), ended ? carrying.drawFailure() : round && advising.drawFailure()),
    h(
      "div.beside",
      {},
      drawSettings(),
      drawBoard(given?.advice.cards, advisedCard(given?.advice), target()),
      h(
        "div.advice",
        { role: "status", "aria-busy": Boolean(round) && advising.isBusy },
        h("strong", {}, headline),
        h(
          "p.quiet",
          {},
          more,
          " ",
          given && advising.drawBusy("Refining…"),
          isCorrecting() && button("Cancel", leaveClues, { class: "chip" }),
        ),
      ),
      drawKeypad(target()),
      h(
        "div.bar.spread",
        {},
        travelButtons(travel()),
        button(label, end, { class: ["leave", isOver && "main"], off: !hasClues(rounds.work) }),
        shareButton("voltorb", link),
      ),
    ),
    h(
      "p.quiet.keys",
      {},
      "Type clues as the game shows them, 06 1, or as 61. Arrows pick a card; 1, 2, 3 or V flips it; U undoes; R redoes; N ends the round.",
    ),
    round && fold("Keep it in a pack", drawSaving(rounds.shown, { game: "voltorb", puzzle: round, title })),
  ];
}

/**
 * @param {string} key
 * @returns {(() => void) | undefined}
 */
function keyAction(key) {
  const { number } = rounds.work;
  const letter = key.toLowerCase();

  if (letter === "n") return hasClues(rounds.work) ? leaving().end : undefined;
  if (/^[/,;.\- ]$/.test(key)) return () => typeKey(" ");
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -5, ArrowDown: 5 }[key];
  if (number !== null) {
    if (by) return () => pickNumber(Math.max(0, Math.min(19, number + Math.sign(by))));
    if (key === "Backspace") return eraseNumber;
    if (key === "Escape" && isCorrecting()) return leaveClues;
    return /^\d$/.test(key) ? () => typeKey(key) : undefined;
  }
  if (by) {
    const from = target() ?? advisedCard(shownAdvice()?.advice) ?? 12;
    const isOnBoard =
      from + by >= 0 && from + by < 25 && (Math.abs(by) === 5 || Math.floor((from + by) / 5) === Math.floor(from / 5));
    return () => rounds.shown.set({ card: isOnBoard ? from + by : from });
  }
  if (key === "Backspace" || key === "Escape") return () => flip(key === "Escape" ? null : target(), null);
  return /^[0-3v]$/.test(letter) ? () => flip(target(), Number(letter) || 0) : undefined;
}

/** @type {import("./main.js").Page} */
export const voltorb = {
  title: "Voltorb Flip",
  shelf: rounds,
  draw,
  travel,
  key: keyAction,
  take: (data) => rounds.shown.show({ pasted: { text: data.getData("text") } }),
  workOfLink(values) {
    const numbers = linked(values, "clues", /^(\d{0,2}-){19}\d{0,2}$/)
      .split("-")
      .map((text) => (text ? Number(text) : null));
    const cards = [...linked(values, "cards", /^[.0-3]{25}$/)].map((face) => (face === "." ? null : Number(face)));
    const level = Number(linked(values, "level", /^[1-8]?$/)) || null;
    const objective = linked(values, "objective", /^[a-z-]*$/);
    const number = numbers.includes(null) ? numbers.indexOf(null) : null;
    return { numbers, cards, number, level, objective };
  },
};
