// The second half of a double tap must not land on a control that has just taken the place of the first.
// A key that is the same as before may be tapped as fast as the user likes.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;

/** @type {{time: number, x: number, y: number, meaning: string} | undefined} */
let last;
let isBounce = false;

/**
 * A control whose label stays while its effect changes says so in `data-about`.
 * @param {EventTarget | null} target
 * @returns {string | undefined} What a tap there would do.
 */
function meaningOf(target) {
  const control = target instanceof Element ? target.closest("button, a, label, summary, tr") : null;
  if (!control) return undefined;
  const about = control.closest("[data-about]")?.getAttribute("data-about");
  return JSON.stringify([control.getAttribute("aria-label") ?? control.textContent, about]);
}

/** @param {PointerEvent} event */
function noteTap({ target, timeStamp: time, clientX: x, clientY: y }) {
  const meaning = meaningOf(target);
  isBounce =
    last !== undefined &&
    time - last.time < DOUBLE_TAP_MS &&
    Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS &&
    meaning !== last.meaning &&
    // If the first control is still there, this tap is on its neighbour.
    meaningOf(document.elementFromPoint(last.x, last.y)) !== last.meaning;
  if (!isBounce) last = meaning === undefined ? undefined : { time, x, y, meaning };
}

/** @param {Event} event */
function swallowBounce(event) {
  if (!isBounce) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  isBounce = event.type !== "click";
}

function forgetTap() {
  last = undefined;
  isBounce = false;
}

export function guardTaps() {
  addEventListener("pointerdown", noteTap, true);
  for (const type of ["pointerdown", "mousedown", "click"]) addEventListener(type, swallowBounce, true);
  addEventListener("keydown", forgetTap, true);
}
