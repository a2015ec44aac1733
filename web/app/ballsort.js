// The Ball Sort page. The solution has an address of its own, so that Back leads to the editor.

import { drawEditor, obstacle, takePicture } from "./ballsort-edit.js";
import { back, drawSolution, forward } from "./ballsort-follow.js";
import { BLANK, isPuzzle, store } from "./ballsort-puzzle.js";
import { BrokenLink, linkedJson } from "./links.js";

/**
 * The address alone can't ask for the solution of a level that is not whole.
 * @param {string} part
 */
const isFollowing = (part) =>
  part === "solution" && (store.state.verdict !== null || store.state.done.length > 0 || obstacle() === undefined);

/** @type {import("./main.js").Page} */
export const ballSort = {
  title: "Ball Sort",
  store,
  draw: (part) => (isFollowing(part) ? drawSolution() : drawEditor()),
  arrive: () => scrollTo(0, 0),
  key: (key, part) => (isFollowing(part) ? { ArrowRight: forward, " ": forward, ArrowLeft: back }[key] : undefined),
  take(data) {
    takePicture(data.files[0]);
    if (data.files.length) location.assign("#ballsort");
  },
  open(values) {
    const puzzle = linkedJson(values, "puzzle");
    if (!isPuzzle(puzzle)) throw new BrokenLink();
    const { tubes, heights, rows, rule, colours } = puzzle;
    store.step({ ...BLANK, tubes, heights, rows, rule, colours });
  },
};
