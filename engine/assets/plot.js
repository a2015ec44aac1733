// Par against the length of the shortest solution that was found.

/** @import {Level} from "./types.js" */

const [WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN] = [360, 260, 40, 38, 12];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Levels with the same two numbers share a mark. Its shape says on which side of the diagonal it lies.
 * @param {Level[]} levels
 * @param {(level: Level) => void} choose
 * @returns {SVGElement | null} Nothing if no level has both numbers.
 */
export function drawPlot(levels, choose) {
  /** @type {Map<string, {par: number, length: number, level: Level, count: number}>} */
  const points = new Map();
  let largest = 1;
  for (const level of levels) {
    const { par, length } = level;
    if (par === null || length === null) continue;
    const point = points.get(`${par} ${length}`) ?? { par, length, level, count: 0 };
    points.set(`${par} ${length}`, { ...point, count: point.count + 1 });
    largest = Math.max(largest, par, length);
  }
  if (points.size === 0) return null;
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, largest / 5)));
  const tick = unit * ([1, 2, 5].find((times) => times * unit * 6 >= largest) ?? 10);
  const top = tick * Math.ceil(largest / tick);
  const x = (/** @type {number} */ length) => LEFT + (length / top) * (WIDTH - LEFT - MARGIN);
  const y = (/** @type {number} */ par) => HEIGHT - BOTTOM - (par / top) * (HEIGHT - BOTTOM - MARGIN);

  const plot = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Par against shortest length" });
  for (let value = 0; value <= top; value += tick) {
    plot.append(
      shape("path", { class: "rule", d: `M${x(0)} ${y(value)}H${x(top)}M${x(value)} ${y(0)}V${y(top)}` }),
      shape("text", { x: x(value), y: y(0) + 15, "text-anchor": "middle" }, String(value)),
      shape("text", { x: x(0) - 6, y: y(value) + 4, "text-anchor": "end" }, String(value)),
    );
  }
  plot.append(
    shape("path", { class: "diagonal", d: `M${x(0)} ${y(0)}L${x(top)} ${y(top)}` }),
    shape("text", { x: x(top / 2), y: HEIGHT - 4, "text-anchor": "middle" }, "shortest solution found"),
    shape("text", { transform: `translate(11 ${y(top / 2)}) rotate(-90)`, "text-anchor": "middle" }, "par"),
  );
  for (const { par, length, level, count } of points.values()) {
    const [kind, d] =
      par === length
        ? ["even", "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"]
        : par > length
          ? ["warning", "m0-4 4 7h-8z"]
          : ["error", "m0 4 4-7h-8z"];
    const name = count > 1 ? `${count} levels` : `${level.index} ${level.title}`;
    const mark = shape("path", { class: `mark ${kind}`, d: `M${x(length)} ${y(par)}${d}` });
    mark.append(shape("title", {}, `${name}: par ${par}, solved in ${length}`));
    mark.addEventListener("click", () => choose(level));
    plot.append(mark);
  }
  return plot;
}
