// How a block, a ball or a band is painted, and how the arrow keys move between them.

/**
 * @param {string} colour Such as `#80502a`.
 * @returns {Record<string, string>} Its style, with the ink that reads best on it.
 */
export function paint(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  const isLight = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.175;
  return { "--paint": colour, color: isLight ? "#000" : "#fff" };
}

/**
 * Lets the arrow keys move the focus between the buttons of a board, to the nearest that lies that way.
 * @param {KeyboardEvent} event
 */
export function roam(event) {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!way || !(event.target instanceof Element && event.currentTarget instanceof Element)) return;
  event.preventDefault();
  event.stopPropagation();
  const here = event.target.getBoundingClientRect();
  const distance = (/** @type {Element} */ other) => {
    const there = other.getBoundingClientRect();
    const across = there.x - here.x;
    const down = there.y - here.y;
    const ahead = across * way[0] + down * way[1];
    return ahead > 1 ? ahead + 20 * Math.abs(across * way[1] + down * way[0]) : Infinity;
  };
  const ahead = [...event.currentTarget.querySelectorAll("button")].filter((other) => distance(other) < Infinity);
  ahead.sort((one, other) => distance(one) - distance(other))[0]?.focus();
}
