// Par against the length of the shortest solution that was found.

import { h } from "./dom.js";

/** @import {Spec} from "./dom.js" */
/** @import {Level} from "./types.js" */

const PLOT = { width: 360, height: 260, left: 40, bottom: 38, margin: 12 };

const MARKS = {
  even: { path: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", key: "● on par" },
  warning: { path: "m0-4 4 7h-8z", key: "▲ par can be beaten" },
  error: { path: "m0 4 4-7h-8z", key: "▼ par can't be reached" },
  open: { path: "m0-4 4 4-4 4-4-4z", key: "◇ the search was cut short" },
};

/**
 * A par is marked wrong only if that is proved. A longer solution from an unfinished search proves nothing.
 * @param {number} par
 * @param {number} length
 * @param {number} lowerBound
 * @returns {keyof MARKS}
 */
function markOf(par, length, lowerBound) {
  if (length < par) return "warning";
  if (lowerBound > par) return "error";
  return lowerBound === length ? "even" : "open";
}

/**
 * Levels with the same two numbers and verdict share a mark.
 * @param {Level[]} levels
 * @param {(level: Level) => void} choose
 * @returns {Spec | null} Nothing if no level has both numbers.
 */
export function drawPlot(levels, choose) {
  /** @type {Map<string, {par: number, length: number, kind: keyof MARKS, level: Level, count: number}>} */
  const points = new Map();
  let largest = 1;
  for (const level of levels) {
    const { par, length } = level;
    if (par === null || length === null) continue;
    const kind = markOf(par, length, level.lower_bound ?? 0);
    const key = `${par} ${length} ${kind}`;
    const point = points.get(key) ?? { par, length, kind, level, count: 0 };
    points.set(key, { ...point, count: point.count + 1 });
    largest = Math.max(largest, par, length);
  }
  if (points.size === 0) return null;
  const { width, height, left, bottom, margin } = PLOT;
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, largest / 5)));
  const tick = unit * ([1, 2, 5].find((times) => times * unit * 6 >= largest) ?? 10);
  const top = tick * Math.ceil(largest / tick);
  const x = (/** @type {number} */ length) => left + (length / top) * (width - left - margin);
  const y = (/** @type {number} */ par) => height - bottom - (par / top) * (height - bottom - margin);

  const rules = Array.from({ length: top / tick + 1 }, (_, nth) => nth * tick).flatMap((value) => [
    h("path.rule", { d: `M${x(0)} ${y(value)}H${x(top)}M${x(value)} ${y(0)}V${y(top)}` }),
    h("text", { x: x(value), y: y(0) + 15, "text-anchor": "middle" }, value),
    h("text", { x: x(0) - 6, y: y(value) + 4, "text-anchor": "end" }, value),
  ]);
  const marks = [...points.values()].map(({ par, length, kind, level, count }) => {
    const name = count > 1 ? `${count} levels` : `${level.index} ${level.title}`;
    const attributes = { class: kind, d: `M${x(length)} ${y(par)}${MARKS[kind].path}`, onclick: () => choose(level) };
    return h("path.mark", attributes, h("title", {}, `${name}: par ${par}, solved in ${length}`));
  });
  const title = "Par against shortest length";
  const plot = h(
    "svg.chart",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    rules,
    h("path.diagonal", { d: `M${x(0)} ${y(0)}L${x(top)} ${y(top)}` }),
    h("text", { x: x(top / 2), y: height - 4, "text-anchor": "middle" }, "shortest solution found"),
    h("text", { transform: `translate(11 ${y(top / 2)}) rotate(-90)`, "text-anchor": "middle" }, "par"),
    marks,
  );
  const keys = new Set([...points.values()].map(({ kind }) => MARKS[kind].key));
  return h("section.panel.plot", {}, h("h2", {}, title), plot, h("p.quiet", {}, [...keys].join(" · ")));
}
