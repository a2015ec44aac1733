// A board of square cells, on which pieces slide, fall and vanish. One cell is 1em.

import { h } from "./dom.js";
import { paint, roam } from "./pieces.js";

/** @import {Part, Spec} from "./dom.js" */
/** @import {Scene} from "./player.js" */
/** @import {Cell} from "./types.js" */

const BEAT_MS = 170;

/**
 * @typedef {object} TileOptions
 * @property {{before: Scene, beats: number[][], turn: number}} [move] The move that has led here.
 * @property {(place: number) => Record<string, any>} [touch] Makes each cell a button with these attributes.
 */

/**
 * @param {number} risk The chance in percent that a card loses the round.
 * @returns {Record<string, any>} The attributes that shade it by that.
 */
export function shade(risk) {
  return { class: risk === 0 ? "safe" : "risky", style: { "--risk": `${8 + 0.62 * risk}%` } };
}

/**
 * Where each piece that a move touches is after each beat. The last place of one that vanishes is `null`.
 * @param {number[][]} beats
 * @returns {(number | null)[][]}
 */
function tracksOf(beats) {
  /** @type {(number | null)[][]} */
  const tracks = [];
  beats.forEach((beat, number) => {
    const goes = new Map();
    for (let at = 0; at < beat.length; at += 2) goes.set(beat[at], beat[at] === beat[at + 1] ? null : beat[at + 1]);
    for (const from of goes.keys()) {
      if (!tracks.some((track) => track[number] === from)) tracks.push(Array(number + 1).fill(from));
    }
    for (const track of tracks) track.push(goes.has(track[number]) ? goes.get(track[number]) : track[number]);
  });
  return tracks;
}

/**
 * @param {Scene} scene
 * @param {TileOptions} [options]
 * @returns {Spec}
 */
export function drawTiles(scene, { move, touch } = {}) {
  const { columns, cells } = scene;
  const x = (/** @type {number} */ place) => place % columns;
  const y = (/** @type {number} */ place) => Math.floor(place / columns);
  const at = (/** @type {number} */ place) => ({ "grid-area": `${y(place) + 1} / ${x(place) + 1}` });

  /** @type {(cell: Cell, place: number) => Spec} */
  const ground = (cell, place) => {
    if (cell.look === "risk") {
      const { class: kind, style } = shade(cell.risk ?? 0);
      return h(
        "span.odds",
        { class: kind, style: { ...style, ...at(place) } },
        cell.text.split(/ +/).map((line) => h("small", {}, line)),
      );
    }
    return h(
      "span",
      { class: cell.look === "piece" ? "free" : cell.look, style: at(place) },
      cell.look === "label" && h("small", {}, cell.text),
    );
  };

  /** @type {(cell: Cell, place: number, track?: (number | null)[]) => Spec} */
  const block = (cell, place, track) => {
    const keyframes = track?.map((stop) =>
      stop === null
        ? { translate: "0 0", scale: 1.35, opacity: 0 }
        : { translate: `${x(stop) - x(place)}em ${y(stop) - y(place)}em`, scale: 1, opacity: 1, easing: "ease-in" },
    );
    const attributes = {
      key: track ? `${move?.turn} ${track}` : place,
      class: track?.at(-1) === null ? "gone" : "block",
      style: { ...at(place), ...paint(cell.colour ?? "#808080") },
      animate: keyframes && [keyframes, BEAT_MS * (keyframes.length - 1)],
    };
    return h("span", attributes, h("b", {}, cell.sign ?? cell.text));
  };

  const tracks = tracksOf(move?.beats ?? []);
  const blocks = cells.flatMap((cell, place) =>
    cell.look === "piece"
      ? block(
          cell,
          place,
          tracks.find((track) => track.at(-1) === place),
        )
      : [],
  );
  for (const track of tracks.filter((track) => track.at(-1) === null)) {
    if (move) blocks.push(block(move.before.cells[track[0] ?? 0], track.findLast((stop) => stop !== null) ?? 0, track));
  }

  const marked = cells.findIndex((cell) => cell.marked);
  // Marks wait for the pieces to come to rest.
  const appear = [{ opacity: [0, 0] }, BEAT_MS * (move?.beats.length ?? 0)];
  /** @type {Part[]} */
  const marks = cells.flatMap((cell, place) => {
    const attributes = { key: `${move?.turn} ${place}`, style: at(place), animate: appear };
    if (cell.target)
      return h("span.arrow", attributes, h("b", {}, x(place) < x(marked) ? "←" : x(place) > x(marked) ? "→" : "↓"));
    return cell.marked ? h("span.ring", attributes) : [];
  });

  const rows = Array.from({ length: cells.length / columns }, (_, row) =>
    cells.slice(row * columns, (row + 1) * columns),
  );
  const words = rows.map((row) => row.map((cell) => cell.text).join(" ")).join("; ");
  const open = [...cells.keys()].filter((place) => cells[place].look !== "label");
  const spots = touch
    ? open.map((place, nth) =>
        h("button.spot", { type: "button", tabindex: nth ? -1 : 0, style: at(place), ...touch(place) }),
      )
    : [];
  const board = h(
    "div.tiles",
    {
      class: cells.some((cell) => cell.look === "risk") && "wide",
      style: { "--columns": columns, "--rows": rows.length },
      role: touch ? "group" : "img",
      "aria-label": touch ? "The board" : `The board, row by row: ${words}`,
      onkeydown: roam,
    },
    [cells.map(ground), blocks, marks].map((layer) => h("div", { "aria-hidden": true }, layer)),
    h("div", {}, spots),
  );
  return h("div.fit", {}, board);
}
