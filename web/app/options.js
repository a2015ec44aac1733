// Controls for the options that plugins declare, and messages that name them.

import { field, select, toggle } from "./controls.js";
import { h, prose } from "./dom.js";

/** @import {Spec} from "./dom.js" */
/** @import {Options} from "./engine.js" */
/** @import {Control, Option} from "./types.js" */
/** @typedef {Options[string]} Value */

/** @type {Record<string, string | undefined>} The controls that are not named after their flags. */
const CONTROLS = {
  from: "Read as",
  "max-states": "Time for each level",
  "time-limit": "Time for each level",
  level: "Levels in each file",
  "max-levels": "Levels in each file",
  substitute: "Replace characters",
};

/**
 * @param {string} name Such as `top-first`.
 * @returns {string} Such as `Top first`.
 */
export function labelOf(name) {
  return CONTROLS[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
}

/**
 * @param {string} message
 * @returns {string} The message with each flag replaced by its control.
 */
export function reword(message) {
  const flag = /(?:(pass|leave out) )?`--([a-z-]+)(?: (?:N|([^`]+)))?`/g;
  return message.replace(flag, (_, verb, name, value) => {
    const action = verb === "pass" ? "set " : verb ? "turn off " : "";
    return `${action}“${labelOf(name)}”${value ? ` ${verb ? "to" : "at"} ${value}` : ""}`;
  });
}

/**
 * @param {string} label
 * @param {Control} control
 * @param {Value} value
 * @param {(value: Value) => void} change
 * @returns {Spec}
 */
function drawControl(label, control, value, change) {
  const text = String(value ?? "");
  if (control.kind === "switch") return toggle(label, value === true, change);
  if (control.kind === "choice") return select(label, [["", "Default"], ...control.choices], text, change);
  const isNumber = control.kind === "number";
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    change(isNumber && target.value ? Number(target.value) : target.value);
  return field(label, {
    type: control.kind,
    value: text,
    oninput,
    ...(isNumber && { min: control.min, max: control.max }),
  });
}

/**
 * @param {Option[]} declared
 * @param {Options} values
 * @param {(values: Options, changed: string) => void} set
 * @returns {Spec[]}
 */
export function drawOptions(declared, values, set) {
  return declared.map(({ name, help, control }) => {
    const change = (/** @type {Value} */ given) => set({ ...values, [name]: given === "" ? undefined : given }, name);
    return h(
      "div.option",
      { key: name },
      drawControl(labelOf(name), control, values[name], change),
      h("p.quiet", {}, prose(help)),
    );
  });
}
