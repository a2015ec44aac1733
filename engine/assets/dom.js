// Building elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * @param {string} text
 * @param {string} label What it does, for those who don't see the text.
 * @param {() => void} onclick
 * @returns {HTMLButtonElement}
 */
export function button(text, label, onclick) {
  return make("button", { type: "button", title: label, ariaLabel: label, onclick }, text);
}

/**
 * Whether a key press is meant for a text field or the browser, and not for the page.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
export function isTyping(event) {
  const inField = event.target instanceof Element && event.target.matches("input, textarea, select");
  return inField || event.ctrlKey || event.metaKey || event.altKey;
}

/**
 * Shades an element by its chance, in percent, to be a Voltorb.
 * @param {HTMLElement} element
 * @param {number} risk
 */
export function shade(element, risk) {
  element.classList.add(risk === 0 ? "safe" : "risky");
  element.style.setProperty("--risk", `${10 + 0.6 * risk}%`);
}
