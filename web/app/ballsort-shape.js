// The controls for the size and the rules of a Ball Sort level.

import { HIDDEN, fittedRules, placesOf, rulesOfTube } from "./ballsort-puzzle.js";
import { ballSorts, editLevel } from "./ballsort-work.js";
import { fold, select, stepper, toggle } from "./controls.js";
import { h } from "./dom.js";
import { evenRows } from "./tubes.js";

/** @import {Spec} from "./dom.js" */

/** @returns {Spec} */
export function drawRule() {
  /** @type {["ball" | "water", string, string][]} */
  const rules = [
    ["ball", "Balls", "A move takes one ball"],
    ["water", "Water", "A move pours the whole colour"],
  ];
  const choices = rules.map(([rule, name, about]) => {
    const isPresent = ballSorts.work.rule === rule;
    // Tapping the rule that a screenshot has set also makes it the user's own choice.
    const onclick = () =>
      isPresent ? ballSorts.shown.set({ isRuleChosen: true }) : editLevel({ rule, isRuleChosen: true });
    return h(
      "label",
      {},
      h("input", { type: "radio", name: "rule", checked: isPresent, onclick }),
      h("strong", {}, name),
      h("small", {}, about),
    );
  });
  return h("div.rules", { role: "radiogroup", "aria-label": "Your game" }, choices);
}

/** @param {number[]} heights */
function resize(heights) {
  const { cursor, rows, heights: before } = ballSorts.work;
  const tube = Math.min(cursor.tube, heights.length - 1);
  const rowCount = String(rows) === String(evenRows(before.length)) ? undefined : Math.min(rows.length, heights.length);
  editLevel({
    heights,
    rows: heights.length === before.length ? rows : evenRows(heights.length, rowCount),
    cursor: { tube, place: Math.min(cursor.place, heights[tube] - 1) },
  });
}

/** @returns {Spec} */
export function drawSizes() {
  const { heights, rows } = ballSorts.work;
  const tallest = Math.max(...heights);
  return h(
    "div.bar.spread.sizes",
    {},
    stepper("Tubes", heights.length, [2, 40], (tubes) =>
      resize(Array.from({ length: tubes }, (_, tube) => heights[tube] ?? tallest)),
    ),
    stepper("Height", tallest, [2, 16], (height) =>
      resize(heights.map((own) => (own === tallest ? height : Math.min(own, height)))),
    ),
    stepper("Rows", rows.length, [1, Math.min(6, heights.length)], (count) =>
      ballSorts.shown.step({ rows: evenRows(heights.length, count) }),
    ),
  );
}

/**
 * @returns {Spec[]} A control for the length of each row but the last. A row grows by taking tubes from the
 * next.
 */
function drawRowLengths() {
  const { rows } = ballSorts.work;
  return rows.slice(0, -1).map((length, row) => {
    const both = length + rows[row + 1];
    return stepper(`Tubes in row ${row + 1}`, length, [1, both - 1], (to) =>
      ballSorts.shown.step({ rows: rows.toSpliced(row, 2, to, both - to) }),
    );
  });
}

/** @returns {Spec} */
export function drawOwnRules() {
  const {
    heights,
    rules,
    cursor: { tube },
  } = ballSorts.work;
  const own = rulesOfTube(rules, tube);
  /** @type {(key: keyof typeof own, value: unknown) => void} */
  const set = (key, value) => {
    const list = heights.map((_, at) => (at === tube ? value : rulesOfTube(rules, at)[key]));
    editLevel({ rules: fittedRules({ ...rules, [key]: list }, heights.length) });
  };
  const names = new Set(
    [...placesOf(ballSorts.work).flat(), own.only].flatMap((name) => (name && name !== HIDDEN ? name : [])),
  );
  const tubes = heights.map((_, at) => String(at + 1));
  return fold(
    "Odd tubes, and your game's own rules",
    h(
      "div.bar.settings",
      {},
      select("Tube", tubes, String(tube + 1), (number) =>
        ballSorts.shown.set({ cursor: { tube: Number(number) - 1, place: 0 } }),
      ),
      stepper("It holds", heights[tube], [1, 16], (height) => resize(heights.with(tube, height))),
      stepper("Covered balls", own.covered, [0, heights[tube] - 1], (balls) => set("covered", balls)),
      stepper("Opens after finished", own["opens-after"], [0, heights.length - 1], (count) =>
        set("opens-after", count),
      ),
      select(
        "It takes",
        [["", "Any colour"], ...[...names].map((name) => [name, `Only ${name}`])],
        own.only ?? "",
        (name) => set("only", name || null),
      ),
      toggle("It has to be bought", own.bought, (isOn) => set("bought", isOn)),
    ),
    h(
      "div.bar.settings",
      {},
      drawRowLengths(),
      toggle("A pour needs room for the whole colour", rules["whole-run"] ?? false, (isOn) =>
        editLevel({ rules: { ...rules, "whole-run": isOn } }),
      ),
    ),
    h("p.quiet", {}, "A covered ball is one whose colour you know. For one that you don't, use “?”."),
  );
}
