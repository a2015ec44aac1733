// Entering a Ball Sort puzzle as it stands on a phone's screen.

import { button, byId, make } from "./dom.js";

/** Each colour with its paint and the letters that tell it apart without colour. */
const PALETTE = [
  ["red", "R", "#d02a2a", "#fff"],
  ["orange", "O", "#f08c1a", "#000"],
  ["yellow", "Y", "#f2dc3a", "#000"],
  ["lime", "L", "#a6e22e", "#000"],
  ["green", "G", "#23823a", "#fff"],
  ["mint", "M", "#9ff0c8", "#000"],
  ["cyan", "C", "#4fd8e8", "#000"],
  ["blue", "B", "#2458d0", "#fff"],
  ["navy", "N", "#1b2a6b", "#fff"],
  ["purple", "P", "#7a35b8", "#fff"],
  ["pink", "K", "#f49ac1", "#000"],
  ["brown", "Br", "#80502a", "#fff"],
  ["grey", "Gy", "#9a9a9a", "#000"],
  ["white", "W", "#f4f4f4", "#000"],
  ["olive", "Ol", "#6f6f14", "#fff"],
  ["teal", "T", "#0f7f7f", "#fff"],
];

/**
 * @param {HTMLButtonElement} ball
 * @param {number} colour Its place in the palette; -1 for no ball.
 */
function paint(ball, colour) {
  const [, letters, paper, ink] = PALETTE[colour] ?? ["", "", "", ""];
  ball.textContent = letters;
  ball.className = "ball";
  Object.assign(ball.style, { background: paper, color: ink });
}

/**
 * Tapping a colour fills the marked place and marks the next: down each tube, then on to the next tube.
 * @param {(json: string) => void} changed
 */
export function setUpEditor(changed) {
  const [tubeCount, height] = [byId("tube-count", HTMLInputElement), byId("height", HTMLInputElement)];
  /** @type {number[][]} Each tube from the top. */
  let tubes = [];
  let cursor = 0;

  const draw = () => {
    const size = (/** @type {HTMLInputElement} */ input) => Math.max(Number(input.min), Math.min(Number(input.max), Math.floor(Number(input.value))));
    tubes = Array.from({ length: size(tubeCount) }, (_, tube) => Array.from({ length: size(height) }, (_, place) => tubes[tube]?.[place] ?? -1));
    cursor = Math.min(cursor, tubes.flat().length);
    const drawBall = (/** @type {number} */ colour, /** @type {number} */ tube, /** @type {number} */ place) => {
      const at = tube * size(height) + place;
      const ball = button("", `Tube ${tube + 1}, place ${place + 1} from the top: ${PALETTE[colour]?.[0] ?? "empty"}`, () => {
        cursor = at;
        draw();
      });
      paint(ball, colour);
      ball.ariaPressed = String(at === cursor);
      return ball;
    };
    const drawn = tubes.map((balls, tube) =>
      make("div", {}, make("div", { className: "tube" }, ...balls.map((colour, place) => drawBall(colour, tube, place))), String(tube + 1)),
    );
    byId("tubes", HTMLElement).replaceChildren(...drawn);
  };

  const write = () => {
    draw();
    const names = tubes.map((balls) => balls.flatMap((colour) => PALETTE[colour]?.slice(0, 1) ?? []).reverse());
    if (names.flat().length) changed(`{"tubes": [\n${names.map((tube) => `  ${JSON.stringify(tube)}`).join(",\n")}\n]}\n`);
  };

  /** @type {(colour: number) => void} */
  const put = (colour) => {
    const tube = tubes.at(Math.floor(cursor / tubes[0].length));
    if (tube) tube[cursor++ % tube.length] = colour;
    write();
  };

  const colours = PALETTE.map(([name], colour) => {
    const ball = button("", name, () => put(colour));
    paint(ball, colour);
    return ball;
  });
  const back = button("Back", "Take back the last ball", () => {
    cursor = Math.max(0, cursor - 1);
    tubes[Math.floor(cursor / tubes[0].length)][cursor % tubes[0].length] = -1;
    write();
  });
  byId("palette", HTMLElement).append(...colours, button("Empty", "Leave this place empty", () => put(-1)), back);
  tubeCount.onchange = height.onchange = write;
  draw();
}
