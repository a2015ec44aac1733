// Getting a Ball Sort level in: from a screenshot, or by tapping.

import { drawPalette } from "./ballsort-palette.js";
import { BLANK, UNSOLVED, placesOf, questionOf, rackOfPuzzle, store, withBall } from "./ballsort-puzzle.js";
import { filePicker, stepper, undoButton } from "./controls.js";
import { button, h, prose } from "./dom.js";
import { ask } from "./engine.js";
import { uploadOf } from "./files.js";
import { Inquiry } from "./inquiry.js";
import { remembered } from "./levels.js";
import { shareButton } from "./links.js";
import { reword } from "./options.js";
import { sceneAt } from "./player.js";
import { drawRack, evenRows, rackOf } from "./tubes.js";

/** @import {Place, State} from "./ballsort-puzzle.js" */
/** @import {Part, Spec} from "./dom.js" */
/** @import {Scene} from "./player.js" */

/** @type {Inquiry<never>} */
const reading = new Inquiry();
/** @type {Inquiry<{fault: string | undefined}>} */
const checking = new Inquiry();

const addressOf = remembered((/** @type {Blob} */ picture) => URL.createObjectURL(picture));

/** @param {Partial<State>} change Any change to the puzzle ends its solution. */
const edit = (change) => store.step({ ...UNSOLVED, ...change });

/** @param {Blob | undefined} picture */
export function takePicture(picture) {
  if (picture) store.step({ picture, isRead: false, doubt: "" });
}

/**
 * @param {Scene} scene The engine's drawing of a position, which has its colours and rows.
 * @returns {Partial<State>}
 */
export function puzzleOfScene(scene) {
  const { tubes, rows, isLiquid } = rackOf(scene);
  const balls = tubes.flatMap((tube) => tube.balls).filter((ball) => ball !== null);
  return {
    ...BLANK,
    tubes: tubes.map((tube) => tube.balls.map((ball) => ball?.name ?? null)),
    heights: tubes.map((tube) => tube.balls.length),
    colours: Object.fromEntries(balls.map(({ name, colour }) => [name, colour])),
    rule: isLiquid ? "water" : "ball",
    rows,
  };
}

/**
 * @param {Blob} picture
 * @param {AbortSignal} signal
 */
async function read(picture, signal) {
  const input = { files: [await uploadOf(picture, "picture")], from: "screenshot", options: { guess: true } };
  const { view } = await ask("report", { input }, signal);
  const [pack] = view.packs;
  const board = pack.levels[0]?.board;
  const doubt = [pack, ...pack.levels]
    .flatMap((part) => part.diagnostics)
    .find(({ code }) => !board || code === "unclear-picture");
  if (board)
    store.set({
      ...puzzleOfScene(sceneAt(view, board, 0)),
      picture,
      doubt: doubt ? `Check each ball: ${doubt.message}.` : "",
    });
  else store.set({ isRead: true, doubt: `Nothing was read, so the tubes are as they were: ${doubt?.message}.` });
}

/** @param {string | null} name The cursor then goes up the tube, and on to the next. */
function put(name) {
  const { cursor, heights } = store.state;
  /** @type {Place} */
  const next =
    cursor.place + 1 < heights[cursor.tube]
      ? { ...cursor, place: cursor.place + 1 }
      : { tube: (cursor.tube + 1) % heights.length, place: 0 };
  edit({ tubes: withBall(store.state, cursor, name), cursor: name ? next : cursor });
}

/** @param {number[]} heights */
function resize(heights) {
  const tube = Math.min(store.state.cursor.tube, heights.length - 1);
  const rows = heights.length === store.state.heights.length ? store.state.rows : evenRows(heights.length);
  edit({ heights, rows, cursor: { tube, place: Math.min(store.state.cursor.place, heights[tube] - 1) } });
}

/** @returns {string | undefined} Why the level can't be solved as it is; `""` while that is not known. */
export function obstacle() {
  const { state } = store;
  const places = placesOf(state);
  const gap = places.findIndex((tube) => tube.some((name, place) => name && place > 0 && !tube[place - 1]));
  if (!places.flat().some(Boolean)) return "Tap the colours of each tube, from the bottom up.";
  if (gap >= 0) return `Tube ${gap + 1} has a gap under a ball.`;
  const checked = checking.about([state.tubes, state.heights], async (signal, tell) => {
    const { fault } = await ask("position", questionOf(state), signal);
    tell({ fault: fault ? `Not whole yet: ${reword(fault.message)}.` : undefined });
  });
  if (!checked) return "";
  return checked.fault ?? (state.rule ? undefined : "Choose balls or water, above.");
}

/** @returns {Spec} */
function drawRule() {
  /** @type {["ball" | "water", string, string][]} */
  const rules = [
    ["ball", "Balls", "A move takes one ball"],
    ["water", "Water", "A move pours the whole colour"],
  ];
  const choices = rules.map(([rule, name, about]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "rule", checked: store.state.rule === rule, onchange: () => edit({ rule }) }),
      h("strong", {}, name),
      h("small", {}, about),
    ),
  );
  return h("div.rules", { role: "radiogroup", "aria-label": "Your game" }, choices);
}

/** @returns {Part[]} */
export function drawEditor() {
  const { state } = store;
  const { heights, cursor, picture, isRead, doubt } = state;
  if (picture && !isRead) reading.about([picture], (signal) => read(picture, signal));
  const tallest = Math.max(...heights);
  const touchPlace = (/** @type {number} */ tube, /** @type {number} */ place) => {
    const isCursor = cursor.tube === tube && cursor.place === place;
    const pick = () => isCursor || store.set({ cursor: { tube, place } });
    return { "aria-pressed": isCursor, tabindex: isCursor ? 0 : -1, onclick: pick, onfocus: pick };
  };
  const inTheWay = isRead ? obstacle() : "Reading the picture…";
  const link = () => ({
    puzzle: JSON.stringify({
      tubes: placesOf(state),
      heights,
      rows: state.rows,
      rule: state.rule,
      colours: state.colours,
    }),
  });
  const sizes = [
    stepper("Tubes", heights.length, [2, 40], (tubes) =>
      resize(Array.from({ length: tubes }, (_, tube) => heights[tube] ?? tallest)),
    ),
    stepper("Height", tallest, [2, 16], (height) =>
      resize(heights.map((own) => (own === tallest ? height : Math.min(own, height)))),
    ),
    stepper(`Tube ${cursor.tube + 1} holds`, heights[cursor.tube], [1, 16], (height) =>
      resize(heights.with(cursor.tube, height)),
    ),
  ];
  return [
    h("h1", {}, "Ball Sort"),
    drawRule(),
    h(
      "div.bar",
      {},
      filePicker("Open a screenshot", { accept: "image/*" }, ([file]) => takePicture(file)),
      h("span.quiet", {}, "or paste or drop one, or tap the level in"),
    ),
    h(
      "div",
      {},
      !isRead && reading.drawFailure(),
      checking.drawFailure(),
      doubt && h("p.failure.warning", { role: "alert" }, `! ${doubt}`),
    ),
    h(
      "div.panel.reading",
      { class: picture && "pictured" },
      picture && h("img", { src: addressOf(picture), alt: "Your screenshot" }),
      h(
        "div",
        {},
        drawRack(rackOfPuzzle(state), { touchPlace }),
        drawPalette(
          state,
          put,
          true,
          button("⌫", () => put(null), { class: "swatch", "aria-label": "Take the ball out" }),
        ),
      ),
    ),
    h("p.hint", { role: "status" }, prose(inTheWay ?? "Tap any ball to correct it.")),
    button("Solve", () => location.assign("#ballsort/solution"), { class: "main large", off: inTheWay !== undefined }),
    h("div.bar.spread", {}, sizes),
    h(
      "div.bar.spread",
      {},
      undoButton(store),
      button("Clear", () => store.step(BLANK)),
      shareButton("ballsort", link),
    ),
  ];
}
