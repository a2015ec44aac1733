// Reading a Ball Sort level from a screenshot.

import { ballSorts, gameRules, nextLevel, puzzleOfScene } from "./ballsort-work.js";
import { button, h } from "./dom.js";
import { ask, inputOfFile } from "./engine.js";
import { addressOf, uploadOf } from "./files.js";
import { Inquiry } from "./inquiry.js";
import { remembered } from "./levels.js";
import { sceneAt } from "./player.js";

/** @import {Work} from "./ballsort-work.js" */
/** @import {Part} from "./dom.js" */
/** @import {Upload} from "./types.js" */

/** @type {Inquiry<never>} */
const reading = new Inquiry();

const shownAt = remembered(addressOf);

/**
 * The picture is kept as text, since WebKit's private mode can't store a `Blob`.
 * @param {Blob} file
 * @returns {Promise<Partial<Work>>}
 */
export function workOfPicture(file) {
  const rules = gameRules();
  return uploadOf(file, "picture").then(
    (picture) => ({ ...rules, picture, isRead: false }),
    () => ({ ...rules, doubt: "The picture could not be opened." }),
  );
}

/** @param {Blob | undefined} file */
export async function takePicture(file) {
  if (file) nextLevel(await workOfPicture(file));
}

/**
 * @param {Upload} picture
 * @param {AbortSignal} signal
 */
async function read(picture, signal) {
  const doc = ballSorts.shown;
  const input = inputOfFile(picture, { from: "screenshot", options: { guess: true } });
  const { view, puzzles } = await ask("report", { input }, signal);
  const [pack] = view.packs;
  const board = pack.levels[0]?.board;
  const fault = [pack, ...pack.levels]
    .flatMap((part) => part.diagnostics)
    .find(({ code }) => !board || code === "unclear-picture");
  if (!board) return doc.set({ isRead: true, doubt: `Nothing was read: ${fault?.message}.` });
  const shownRule = puzzles[0][0]?.puzzle.rule ?? null;
  const rule = doc.work.isRuleChosen ? doc.work.rule : shownRule;
  const doubts = [
    fault && `Check each ball: ${fault.message}.`,
    shownRule &&
      shownRule !== rule &&
      `The picture looks like ${shownRule === "water" ? "water" : "balls"}, but your choice is kept.`,
  ];
  const cursor = { tube: 0, place: 0 };
  doc.set({
    ...puzzleOfScene(sceneAt(view, board, 0)),
    rule,
    cursor,
    isRead: true,
    doubt: doubts.filter(Boolean).join(" "),
  });
}

/** @returns {Part[]} The status of reading the screenshot. */
export function drawReading() {
  const { picture, isRead, doubt } = ballSorts.work;
  if (picture && !isRead) reading.about([picture], (signal) => read(picture, signal));
  return [!isRead && reading.drawFailure(), doubt && h("p.failure.warning", { role: "alert" }, `! ${doubt}`)];
}

/** @returns {string | undefined} Why the screenshot's level is not available yet. */
export function pictureObstacle() {
  if (ballSorts.work.isRead) return undefined;
  return reading.error ? "The picture was not read." : "Reading the picture…";
}

/** @returns {Part} */
export function drawPicture() {
  const { picture } = ballSorts.work;
  const { isZoomed } = ballSorts.view;
  const zoom = () => ballSorts.shown.show({ isZoomed: !isZoomed });
  const attributes = { class: "zoom", "aria-pressed": isZoomed, title: "Make it larger or smaller" };
  return picture && button(h("img", { src: shownAt(picture), alt: "Your screenshot" }), zoom, attributes);
}
