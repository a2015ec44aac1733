// Showing the positions of a replay, and stepping through solutions.

import { button, h, prose } from "./dom.js";
import { drawTiles } from "./tiles.js";
import { drawRack, rackOf } from "./tubes.js";

/** @import {Spec} from "./dom.js" */
/** @import {Cell, Replay, Shape, View} from "./types.js" */

/**
 * @typedef {{shape: Shape, columns: number, cells: Cell[]}} Scene One position.
 * @typedef {Pick<View, "cells" | "captions">} Drawings The legend for the numbers in a replay.
 */

/**
 * @typedef {{step: number, isForward: boolean, isPlaying: boolean}} Watching
 * @typedef {(change: Partial<Watching>) => void} Watch
 */

const STEP_MS = 900;

/** @type {Watching} */
export const AT_START = { step: 0, isForward: false, isPlaying: false };

let timer = 0;

/**
 * @param {Drawings} drawings
 * @param {Replay} replay
 * @param {number} step
 * @returns {Scene} The position after `step` moves.
 */
export function sceneAt(drawings, replay, step) {
  const cells = [...replay.start];
  for (const frame of replay.frames.slice(1, step + 1)) {
    for (let at = 1; at < frame.length; at += 2) cells[frame[at]] = frame[at + 1];
  }
  return { shape: replay.shape, columns: replay.columns, cells: cells.map((cell) => drawings.cells[cell]) };
}

/**
 * @param {Drawings} drawings
 * @param {Replay} replay
 * @param {number} turn
 * @param {boolean} isForward Whether to show the move that has led here.
 * @returns {Spec}
 */
export function drawPosition(drawings, replay, turn, isForward) {
  const scene = sceneAt(drawings, replay, turn);
  const before = isForward && turn > 0 ? sceneAt(drawings, replay, turn - 1) : undefined;
  if (scene.shape === "tiles")
    return drawTiles(scene, { move: before && { before, beats: replay.beats[turn - 1] ?? [], turn } });
  return drawRack(rackOf(scene), { move: before && { before: rackOf(before), turn } });
}

/**
 * @param {Replay[]} replays
 * @param {Watching} watching
 * @param {Watch} watch
 * @returns {Record<string, () => void>} What each key does.
 */
export function playerKeys(replays, { step, isPlaying }, watch) {
  const last = Math.max(0, ...replays.map((replay) => replay.frames.length - 1));
  const go = (/** @type {number} */ to) => () =>
    watch({ step: Math.max(0, Math.min(last, to)), isForward: to === step + 1, isPlaying: false });
  const toggle = () => watch(step >= last ? { ...AT_START, isPlaying: true } : { isPlaying: !isPlaying });
  return { Home: go(0), End: go(last), ArrowLeft: go(step - 1), ArrowRight: go(step + 1), " ": toggle };
}

/**
 * Solutions side by side, played together.
 * @param {Drawings} drawings
 * @param {[string, Replay][]} replays Each with its heading.
 * @param {Watching} watching
 * @param {Watch} watch
 * @returns {Spec}
 */
export function drawPlayer(drawings, replays, watching, watch) {
  const { step, isForward, isPlaying } = watching;
  const longest = Math.max(...replays.map(([, replay]) => replay.frames.length - 1));
  clearTimeout(timer);
  if (isPlaying)
    timer = setTimeout(
      () => watch({ step: Math.min(longest, step + 1), isForward: true, isPlaying: step + 1 < longest }),
      STEP_MS,
    );

  const figures = replays.map(([heading, replay]) => {
    const last = replay.frames.length - 1;
    const at = Math.min(step, last);
    const next = drawings.captions[replay.frames[at][0]];
    const fault = at === last && replay.fault;
    return h(
      "figure",
      {},
      h("h3", {}, `${heading}: ${at} of ${last}${replay.fault ? ", then it stops" : ""}`),
      drawPosition(drawings, replay, at, isForward && step <= last),
      h("p.caption", {}, next ? prose(`Next, ${next}`) : !fault && "That was the last move."),
      fault && h("p.error", {}, prose(`✗ ${fault}`)),
      h("p.notation", {}, replay.notation),
    );
  });
  const keys = playerKeys(
    replays.map(([, replay]) => replay),
    watching,
    watch,
  );
  const control = (/** @type {string} */ text, /** @type {string} */ label, /** @type {string} */ key) =>
    button(text, keys[key], { "aria-label": label, title: label });
  const controls = [
    control("⇤", "First position (Home)", "Home"),
    control("←", "Back (left arrow)", "ArrowLeft"),
    button(isPlaying ? "Pause" : "Watch", keys[" "], { class: "steady" }),
    control("→", "Forward (right arrow)", "ArrowRight"),
    control("⇥", "Last position (End)", "End"),
  ];
  return h("div", {}, h("div.bar", {}, controls), h("div.replays", {}, figures));
}
