// Showing positions, and stepping through a solution.

import { button, make, shade } from "./dom.js";

/** @import {Cell, Film, View} from "./types.js" */

const STEP_MS = 550;

/**
 * @param {Cell} cell
 * @returns {HTMLElement}
 */
function drawCell(cell) {
  const element = make("span", { className: `cell ${cell.look}` });
  element.classList.toggle("marked", cell.marked);
  if (cell.risk !== null) {
    shade(element, cell.risk);
    element.append(...cell.text.split(/ +/).map((line) => make("span", {}, line)));
  } else if (cell.look !== "free" && cell.look !== "wall") {
    element.append(cell.text);
  }
  if (cell.colour) {
    element.style.background = cell.colour;
    element.style.color = cell.light ? "#000" : "#fff";
    element.classList.toggle("long", cell.text.length > 2);
  }
  return element;
}

/**
 * The position after `step` moves.
 * @param {View} view
 * @param {Film} film
 * @param {number} step
 * @returns {HTMLElement}
 */
export function drawBoard(view, film, step) {
  const cells = [...film.start];
  for (const frame of film.frames.slice(1, step + 1)) {
    for (let at = 1; at < frame.length; at += 2) cells[frame[at]] = frame[at + 1];
  }
  const board = make("div", { className: "board" }, ...cells.map((cell) => drawCell(view.cells[cell])));
  board.style.setProperty("--columns", String(film.columns));
  return make("div", { className: "scroll" }, board);
}

/** Solutions side by side, played together. */
export class Player {
  /**
   * @param {View} view
   * @param {[string, Film][]} films Each with its heading.
   */
  constructor(view, films) {
    this.view = view;
    this.films = films;
    this.last = Math.max(...films.map(([, film]) => film.frames.length - 1));
    this.step = 0;
    this.timer = 0;
    this.stage = make("div", { className: "films" });
    this.toggle = button("Play", "Play or pause (space)", () => this.playOrPause());
    const controls = make(
      "div",
      { className: "bar" },
      button("|<", "First position (Home)", () => this.go(0)),
      button("<", "Back (left arrow)", () => this.go(this.step - 1)),
      this.toggle,
      button(">", "Forward (right arrow)", () => this.go(this.step + 1)),
      button(">|", "Last position (End)", () => this.go(this.last)),
    );
    this.element = make("div", {}, controls, this.stage);
    this.show(0);
  }

  /** @param {number} step */
  show(step) {
    this.step = Math.max(0, Math.min(this.last, step));
    const figures = this.films.map(([heading, film]) => {
      const last = film.frames.length - 1;
      const at = Math.min(this.step, last);
      const next = this.view.captions[film.frames[at][0]];
      const fault = at === last ? film.fault : null;
      return make(
        "figure",
        {},
        make("h3", {}, `${heading}: ${at} of ${last}${film.fault ? ", then it stops" : ""}`),
        drawBoard(this.view, film, at),
        make("figcaption", {}, next ? `Next, ${next.replaceAll("`", "")}` : fault ? "" : "Solved."),
        make("p", { className: "error" }, fault ? `✗ ${fault}` : ""),
        make("code", {}, film.notation),
      );
    });
    this.stage.replaceChildren(...figures);
  }

  /** @param {number} step */
  go(step) {
    this.pause();
    this.show(step);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.toggle.textContent = "Play";
  }

  playOrPause() {
    if (this.timer) return this.pause();
    if (this.step === this.last) this.show(0);
    this.toggle.textContent = "Pause";
    this.timer = window.setInterval(() => {
      this.show(this.step + 1);
      if (this.step === this.last || !this.element.isConnected) this.pause();
    }, STEP_MS);
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key was one of the player's.
   */
  press(key) {
    /** @type {Record<string, number | undefined>} */
    const steps = { Home: 0, End: this.last, ArrowLeft: this.step - 1, ArrowRight: this.step + 1 };
    const step = steps[key];
    if (step !== undefined) this.go(step);
    else if (key === " ") this.playOrPause();
    return step !== undefined || key === " ";
  }
}
