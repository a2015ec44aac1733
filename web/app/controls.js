// Labelled controls that several pages use.

import { button, h } from "./dom.js";

/** @import {Spec} from "./dom.js" */
/** @typedef {{target: HTMLInputElement}} Change */

/**
 * @param {string} label
 * @param {Record<string, any>} attributes
 * @returns {Spec}
 */
export function field(label, attributes) {
  return h("label.field", {}, h("span", {}, label), h("input", attributes));
}

/**
 * @param {string} label
 * @param {(string | string[])[]} choices Each a value, or a value and its text.
 * @param {string} value
 * @param {(value: string) => void} choose
 * @returns {Spec}
 */
export function select(label, choices, value, choose) {
  const options = choices
    .map((choice) => [choice].flat())
    .map(([own, text]) => h("option", { value: own }, text ?? own));
  const onchange = (/** @type {Change} */ { target }) => choose(target.value);
  return h("label.field", {}, h("span", {}, label), h("select", { value, onchange, "aria-label": label }, options));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(isOn: boolean) => void} set
 * @returns {Spec}
 */
export function toggle(label, checked, set) {
  return h(
    "label.toggle",
    {},
    h("input", { type: "checkbox", checked, onchange: (/** @type {Change} */ { target }) => set(target.checked) }),
    label,
  );
}

/**
 * @param {string} label
 * @param {number} value
 * @param {[number, number]} range
 * @param {(value: number) => void} set
 * @returns {Spec}
 */
export function stepper(label, value, [min, max], set) {
  const less = button("−", () => set(value - 1), { off: value <= min, "aria-label": `${label}: one less` });
  const more = button("+", () => set(value + 1), { off: value >= max, "aria-label": `${label}: one more` });
  return h(
    "div.stepper",
    { role: "group", "aria-label": label },
    h("span", {}, label),
    less,
    h("output", {}, value),
    more,
  );
}

/**
 * @param {string} label
 * @param {Record<string, any>} attributes
 * @param {(files: File[]) => void} take
 * @returns {Spec}
 */
export function filePicker(label, attributes, take) {
  const onchange = (/** @type {Change} */ { target }) => {
    const files = [...(target.files ?? [])];
    // Otherwise the same file could not be picked again.
    target.value = "";
    take(files);
  };
  return h("label.button.picker", {}, label, h("input.unseen", { type: "file", onchange, ...attributes }));
}

/**
 * @param {{past: unknown[], undo(): void}} store
 * @returns {Spec}
 */
export function undoButton(store) {
  return button("Undo", () => store.undo(), { off: store.past.length === 0 });
}
