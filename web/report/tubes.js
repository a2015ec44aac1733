// Tubes in rows, between which balls fly and liquid pours. One ball is 1em.

import { h } from "./dom.js";
import { paint, roam } from "./pieces.js";

/** @import {Spec} from "./dom.js" */
/** @import {Scene} from "./player.js" */

const PITCH = 1.5;
const ABOVE = 1.15;
const BELOW = 0.75;
const NOTE_HEIGHT = 0.4;
const MOVE_MS = 520;
/** One longer row is folded, so that it fits a phone. */
const MAX_ROW_LENGTH = 7;

/**
 * @typedef {{name: string, sign: string, colour: string}} Ball
 * @typedef {object} Tube
 * @property {(Ball | null)[]} balls Every place from the bottom.
 * @property {number[]} [places] The cell of each in a scene.
 * @property {string[]} [notes] Notes on the tube's special rules.
 *
 * @typedef {{tubes: Tube[], rows: number[], isLiquid: boolean, from?: number, to?: number, asked?: number}} Rack
 *   `asked` is a tube that a question is about.
 *
 * @typedef {object} RackOptions
 * @property {{before: Rack, turn: number}} [move] The position before the move that has led here.
 * @property {(tube: number) => Record<string, any>} [touchTube] Makes each tube a button with these attributes.
 * @property {(tube: number, place: number) => Record<string, any>} [touchPlace] Likewise each place.
 */

/**
 * @param {number} tubes
 * @param {number} [rows]
 * @returns {number[]} Rows of about equal length.
 */
export function evenRows(tubes, rows = Math.ceil(tubes / Math.max(MAX_ROW_LENGTH, Math.sqrt(3 * tubes)))) {
  return Array.from({ length: rows }, (_, row) => Math.ceil((tubes - row) / rows));
}

/**
 * @param {Scene} scene A scene in which a tube is a run of cells in one column, above its number and its notes.
 * @returns {Rack}
 */
export function rackOf({ shape, columns, cells }) {
  const isInside = (/** @type {number} */ place) => place >= 0 && place < cells.length && cells[place].look !== "label";
  const bottoms = [...cells.keys()].filter((place) => isInside(place) && !isInside(place + columns));
  const tubes = bottoms.map((bottom) => {
    const places = [];
    for (let place = bottom; isInside(place); place -= columns) places.push(place);
    const balls = places
      .map((place) => cells[place])
      .map(({ text, sign, colour }) => (colour ? { name: text, sign: sign ?? text, colour } : null));
    const notes = [];
    for (let place = bottom + 2 * columns; cells[place]?.look === "label"; place += columns)
      notes.push(cells[place].text);
    return { balls, places, notes: notes.filter(Boolean) };
  });
  const lines = bottoms.map((bottom) => Math.floor(bottom / columns));
  const rows = [...new Set(lines)].map((line) => lines.filter((other) => other === line).length);
  const find = (/** @type {"marked" | "target"} */ mark) =>
    tubes.findIndex((tube) => tube.places.some((place) => cells[place][mark]));
  return {
    tubes,
    rows: rows.length > 1 ? rows : evenRows(tubes.length),
    isLiquid: shape === "bands",
    from: find("marked"),
    to: find("target"),
  };
}

/** @type {(tube: Tube) => string[]} A tube's notes, in lines that are no wider than a tube. */
const linesOf = ({ notes = [] }) => notes.flatMap((note) => (note.length > 7 ? note.split(" ") : note));

/** @type {(tube: Tube) => number} */
const filled = (tube) => tube.balls.filter(Boolean).length;

/**
 * @param {Tube} tube
 * @param {number} number From 0.
 * @returns {string}
 */
export function describeTube(tube, number) {
  const notes = tube.notes?.length ? ` (${tube.notes.join(", ")})` : "";
  return `Tube ${number + 1}${notes}: ${tube.balls.flatMap((ball) => ball?.name ?? []).join(", ") || "empty"}`;
}

/**
 * @param {Rack} rack
 * @param {RackOptions} [options]
 * @returns {Spec}
 */
export function drawRack({ tubes, rows, isLiquid, from, to, asked }, { move, touchTube, touchPlace } = {}) {
  const tallest = Math.max(1, ...tubes.map((tube) => tube.balls.length));
  const width = PITCH * Math.max(1, ...rows);
  const below = BELOW + NOTE_HEIGHT * Math.max(0, ...tubes.map((tube) => linesOf(tube).length));
  const rowHeight = ABOVE + tallest + below;
  const feet = rows.flatMap((length, row) =>
    Array.from({ length }, (_, at) => ({
      x: width / 2 + PITCH * (at - (length - 1) / 2),
      y: rowHeight * (row + 1) - below,
    })),
  );
  const box = (/** @type {number} */ tube) => ({
    left: `${feet[tube].x}em`,
    top: `${feet[tube].y - tubes[tube].balls.length}em`,
    height: `${tubes[tube].balls.length}em`,
  });

  const had = (/** @type {number} */ tube) => filled(move?.before.tubes[tube] ?? tubes[tube]);
  const source = tubes.findIndex((tube, at) => filled(tube) < had(at));
  const target = tubes.findIndex((tube, at) => filled(tube) > had(at));
  const hasMoved = source >= 0 && target >= 0;

  /** @type {(place: number) => Keyframe[]} */
  const flight = (place) => {
    const across = feet[source].x - feet[target].x;
    const down = feet[source].y - feet[target].y;
    const rise = (/** @type {number} */ tube) => place - tubes[tube].balls.length - 0.2;
    const stops = [
      [across, down + place - had(source) + 1],
      [across, down + rise(source)],
      [0, rise(target)],
      [0, 0],
    ];
    return stops.map(([x, y]) => ({ translate: `${x}em ${y}em`, easing: "ease-in-out" }));
  };
  const tilt = () => {
    const side = feet[target].x >= feet[source].x ? 1 : -1;
    const lift = feet[target].y - tubes[target].balls.length - feet[source].y + tubes[source].balls.length - 0.7;
    const pouring = {
      translate: `${feet[target].x - feet[source].x - 0.3 * side}em ${lift}em`,
      rotate: `${75 * side}deg`,
      zIndex: 2,
    };
    return [
      { ...pouring, offset: 0.3 },
      { ...pouring, offset: 0.7 },
    ];
  };
  const level = (/** @type {number} */ first, /** @type {number} */ last) =>
    [0, 0.3, 0.7, 1].map((offset) => ({ offset, scale: `1 ${offset < 0.5 ? first : last}`, opacity: 1 }));

  /** @type {(tube: Tube, at: number) => Spec} */
  const drawTube = (tube, at) => {
    const balls = tube.balls.map((ball, place) => {
      const poured = isLiquid && hasMoved && !ball && move?.before.tubes[at].balls[place];
      const shown = ball ?? poured;
      if (!shown) return null;
      const hasCome = hasMoved && at === target && place >= had(at);
      const keyframes = poured ? level(1, 0) : hasCome && (isLiquid ? level(0, 1) : flight(place));
      const style = { bottom: `${place}em`, ...paint(shown.colour) };
      const kind = [poured && "poured", place === 0 && "lowest", at === from && place === filled(tube) - 1 && "next"];
      return h(
        isLiquid ? "span.band" : "span.ball",
        { class: kind, style, animate: keyframes && [keyframes, MOVE_MS] },
        h("b", {}, shown.sign),
      );
    });
    const isInMove = hasMoved && (at === source || at === target);
    const attributes = {
      key: isInMove ? `${move?.turn} ${at}` : at,
      class: [at === from && "from", (at === to || at === asked) && "to", isInMove && "moving"],
      style: box(at),
      animate: isLiquid && isInMove && at === source && [tilt(), MOVE_MS],
    };
    const badge = at === from ? "↑ from" : at === to ? "↓ to" : at === asked && "↓ this";
    const number = h("small.number", {}, [at + 1, ...linesOf(tube)].join("\n"));
    return h("div.tube", attributes, balls, number, badge && h("small.badge", {}, badge));
  };

  const spots = tubes.flatMap((tube, at) => {
    if (touchTube)
      return h("button.spot", {
        type: "button",
        style: box(at),
        "aria-label": describeTube(tube, at),
        ...touchTube(at),
      });
    return tube.balls.flatMap((ball, place) => {
      const style = { ...box(at), top: `${feet[at].y - place - 1}em`, height: "1em" };
      const label = `Tube ${at + 1}, place ${place + 1}: ${ball?.name ?? "empty"}`;
      return touchPlace
        ? h("button.spot", {
            type: "button",
            key: `${at} ${place}`,
            style,
            "aria-label": label,
            ...touchPlace(at, place),
          })
        : [];
    });
  });
  const attributes = {
    style: { "--columns": width, "--rows": rowHeight * rows.length },
    role: spots.length ? "group" : "img",
    "aria-label": spots.length ? "The tubes" : `Each from the bottom. ${tubes.map(describeTube).join(". ")}`,
    onkeydown: roam,
  };
  return h(
    "div.fit",
    {},
    h("div.rack", attributes, h("div", { "aria-hidden": true }, tubes.map(drawTube)), h("div", {}, spots)),
  );
}
