// Controls for the options that plugins declare, and messages that name them.

import { field, select, toggle } from "./controls.js";
import { h } from "./dom.js";

/** @import {Spec} from "./dom.js" */
/** @import {Option, Options} from "./engine.js" */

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
 * @returns {string} The same with each flag replaced by its control.
 */
export function reword(message) {
  const flag = /(?:(pass|leave out) )?`--([a-z-]+)(?: (?:N|([^`]+)))?`/g;
  return message.replace(flag, (_, verb, name, value) => {
    const action = verb === "pass" ? "set " : verb ? "turn off " : "";
    return `${action}“${labelOf(name)}”${value ? ` ${verb ? "to" : "at"} ${value}` : ""}`;
  });
}

/**
 * @param {Option[]} declared
 * @param {Options} values
 * @param {(values: Options) => void} set
 * @returns {Spec[]}
 */
export function drawOptions(declared, values, set) {
  return declared.map(({ name, help, kind, choices, least, most }) => {
    const label = labelOf(name);
    const value = values[name];
    const change = (/** @type {string | number | boolean} */ given) => set({ ...values, [name]: given === "" ? undefined : given });
    const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => change(kind === "number" && target.value ? Number(target.value) : target.value);
    const control =
      kind === "switch"
        ? toggle(label, value === true, change)
        : kind === "choice"
          ? select(label, [["", "Default"], ...choices], String(value ?? ""), change)
          : field(label, { type: kind, value: String(value ?? ""), oninput: onchange, ...(kind === "number" && { min: least, max: most }) });
    return h("div.option", { key: name }, control, h("p.quiet", {}, help));
  });
}
