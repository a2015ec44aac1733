// The Ball Sort page. Each of its views has an address of its own, so that Back leads to the one before.

import { takeSharedPicture } from "./backend.js";
import { drawEditor, levelEntry } from "./ballsort-edit.js";
import { check, erase } from "./ballsort-entry.js";
import { drawPresent, drawSolution } from "./ballsort-follow.js";
import { back, forward, presentEntry } from "./ballsort-moves.js";
import { takePicture, workOfPicture } from "./ballsort-picture.js";
import { isPuzzle } from "./ballsort-puzzle.js";
import { SOLUTION_TRACK, ballSorts } from "./ballsort-work.js";
import { travelOf } from "./controls.js";
import { BrokenLink, linkedJson } from "./links.js";

/**
 * An address can't open the solution of a level that is incomplete.
 * @param {string} part
 * @returns {"level" | "solution" | "position"}
 */
function viewOf(part) {
  if (part !== "solution" && part !== "position") return "level";
  const { past, future } = ballSorts.shown.track(SOLUTION_TRACK);
  const hasBegun = ballSorts.work.trail.length + past.length + future.length > 0;
  return hasBegun || check(ballSorts.work).isWhole ? part : "level";
}

/** @param {string} part */
const travel = (part) => travelOf(ballSorts.shown, viewOf(part) === "level" ? undefined : SOLUTION_TRACK);

/** @type {import("./main.js").Page} */
export const ballSort = {
  title: "Ball Sort",
  shelf: ballSorts,
  draw: (part) => ({ level: drawEditor, solution: drawSolution, position: drawPresent })[viewOf(part)](),
  arrive: () => scrollTo(0, 0),
  travel,
  key(key, part) {
    /** @type {Record<string, Record<string, (() => void) | undefined>>} */
    const keys = {
      level: { Backspace: () => erase(levelEntry()) },
      position: { Backspace: () => erase(presentEntry()) },
      solution: { ArrowRight: forward, " ": forward, ArrowLeft: back },
    };
    return keys[viewOf(part)][key];
  },
  take: (data) => void takePicture(data.files[0]),
  async workOfLink(values) {
    const shared = values.has("shared") && (await takeSharedPicture());
    if (shared) return workOfPicture(shared);
    const given = linkedJson(values, "puzzle");
    const puzzle = { ...given, rules: given?.rules ?? {} };
    if (!isPuzzle(puzzle)) throw new BrokenLink();
    const { tubes, heights, rows, rule, rules, colours } = puzzle;
    return { tubes, heights, rows, rule, rules, colours };
  },
};
