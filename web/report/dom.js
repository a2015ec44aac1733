// Drawing a page from a description of it. Text only ever goes in as text, and elements that stay
// are kept, so that focus, selection and scrolling survive.

/**
 * @typedef {object} Spec
 * @property {string} tag
 * @property {Record<string, any>} attributes Besides HTML's own: `key` tells siblings apart,
 *   `style` is an object, and `animate` has the arguments of an animation for a new element.
 * @property {(Spec | string)[]} children
 *
 * @typedef {Spec | string | number | false | null | undefined} Part
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, Spec>} */
const specs = new WeakMap();

/**
 * @param {string} selector A tag, and its classes after dots.
 * @param {Record<string, any>} [attributes]
 * @param {...(Part | Part[])} parts
 * @returns {Spec}
 */
export function h(selector, attributes = {}, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, attributes.class].flat().filter(Boolean).join(" ");
  // A part that is left out keeps its place, so that those after it stay the same elements.
  const children = parts
    .flat()
    .map((part) => (part && typeof part === "object" ? part : part || part === 0 ? String(part) : ""));
  return { tag, attributes: { ...attributes, class: names || null }, children };
}

/**
 * Calls the handler that the element has at present. Its return value is ignored, unlike that of `onclick`.
 * @param {Event} event
 */
function dispatch(event) {
  specs.get(/** @type {Node} */ (event.currentTarget))?.attributes[`on${event.type}`]?.(event);
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {any} value
 * @param {any} old
 */
function setAttribute(element, name, value, old) {
  if (name === "key" || name === "animate") return;
  if (name.startsWith("on")) {
    if (value && !old) element.addEventListener(name.slice(2), dispatch);
  } else if (name === "value" || name === "checked") {
    const wanted = name === "value" ? String(value ?? "") : Boolean(value);
    if (Reflect.get(element, name) !== wanted) Reflect.set(element, name, wanted);
  } else if (name === "style") {
    for (const property of Object.keys({ ...old, ...value }))
      element.style.setProperty(property, value?.[property] ?? null);
  } else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else if (value !== old) {
    element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
}

/**
 * @param {Node | undefined} old
 * @param {Spec | string} spec
 * @param {Element} parent
 * @returns {Node} `old`, if it could be changed to fit.
 */
function update(old, spec, parent) {
  if (typeof spec === "string") {
    if (!(old instanceof Text)) return new Text(spec);
    if (old.data !== spec) old.data = spec;
    return old;
  }
  const before = old && specs.get(old)?.tag === spec.tag ? specs.get(old) : undefined;
  const namespace = spec.tag === "svg" ? SVG : parent.namespaceURI;
  const element = /** @type {HTMLElement} */ (before ? old : document.createElementNS(namespace, spec.tag));
  specs.set(element, spec);
  render(element, spec.children);
  for (const name of Object.keys({ ...before?.attributes, ...spec.attributes })) {
    setAttribute(element, name, spec.attributes[name], before?.attributes[name]);
  }
  if (!before && spec.attributes.animate && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    const [keyframes, timing] = spec.attributes.animate;
    element.animate(keyframes, timing);
  }
  return element;
}

/**
 * Makes the children of `parent` as described.
 * @param {Element} parent
 * @param {(Spec | string)[]} children
 */
export function render(parent, children) {
  const olds = [...parent.childNodes];
  const keyOf = (/** @type {Node} */ node) => specs.get(node)?.attributes.key;
  const keyed = new Map(olds.map((node) => [keyOf(node), node]));
  const unkeyed = olds.filter((node) => keyOf(node) === undefined).values();
  const nodes = children.map((spec) => {
    const key = typeof spec === "string" ? undefined : spec.attributes.key;
    return update(key === undefined ? unkeyed.next().value : keyed.get(key), spec, parent);
  });
  const kept = new Set(nodes);
  for (const node of olds) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Part | Part[]} text
 * @param {() => void} onclick
 * @param {Record<string, any>} [attributes] A button that is `off` does nothing, but keeps the focus.
 * @returns {Spec}
 */
export function button(text, onclick, { off = false, ...attributes } = {}) {
  return h(
    "button",
    { type: "button", "aria-disabled": off || null, onclick: off ? null : () => onclick(), ...attributes },
    text,
  );
}

/**
 * Whether a key press is meant for a field or the browser, and not for the page.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
export function isForBrowser(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  const isActivation = [" ", "Enter"].includes(event.key) && target.matches("button, a, summary");
  return isActivation || target.matches("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey;
}

/**
 * @param {number} number
 * @param {string} noun
 * @returns {string} Such as `1 move` or `1,200 moves`.
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {string} text One of the engine's messages, in which backticks quote.
 * @returns {Part[]}
 */
export function prose(text) {
  return text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
}
