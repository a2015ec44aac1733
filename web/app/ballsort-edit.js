// Entering a Ball Sort level, from a screenshot, or by tapping.

import { check, checking, drawEntryPalette, drawEntryRack } from "./ballsort-entry.js";
import { drawPicture, drawReading, pictureObstacle, takePicture } from "./ballsort-picture.js";
import { HIDDEN, fittedRules, placesOf, questionOf, withBall } from "./ballsort-puzzle.js";
import { drawOwnRules, drawRule, drawSizes } from "./ballsort-shape.js";
import { idOf, knownTubes } from "./ballsort-try.js";
import { ballSorts, editLevel, nextLevel } from "./ballsort-work.js";
import { filePicker, fold, travelButtons, travelOf } from "./controls.js";
import { button, h, prose } from "./dom.js";
import { shareButton } from "./links.js";
import { drawSaving } from "./saving.js";

/** @import {Entry} from "./ballsort-entry.js" */
/** @import {Part} from "./dom.js" */

/** @returns {Entry} */
export function levelEntry() {
  const { work } = ballSorts;
  const tubes = knownTubes(work);
  return {
    puzzle: { ...work, tubes },
    cursor: work.cursor,
    point: (cursor) => ballSorts.shown.set({ cursor }),
    put(at, name, cursor) {
      // Uncovered colours are not part of the editor's history, so Undo does not forget them.
      if (name === HIDDEN) ballSorts.shown.set({ seen: { ...work.seen, [idOf(at)]: HIDDEN } });
      editLevel({ tubes: withBall(work.tubes, at, name), cursor });
    },
  };
}

/** @returns {Part[]} */
export function drawEditor() {
  const doc = ballSorts.shown;
  const entry = levelEntry();
  const { puzzle } = entry;
  const { heights, rows, rule, rules, colours, title, origin, trail } = doc.work;
  const reading = drawReading();
  const obstacle = pictureObstacle();
  const { isWhole, hint } = obstacle ? { isWhole: false, hint: obstacle } : check(puzzle);
  const link = () => ({
    puzzle: JSON.stringify({
      tubes: placesOf(puzzle),
      heights,
      rows,
      rule,
      colours,
      rules: fittedRules(rules, heights.length),
    }),
  });
  // Several rows of tubes, or a picture, push the large button off a phone's screen.
  const isTall = rows.length > 1 || Boolean(doc.work.picture);
  const solve = (/** @type {string} */ look) =>
    button(trail.length ? "Continue" : "Solve", () => location.assign("#ballsort/solution"), {
      class: look,
      off: !isWhole,
    });
  const saving = drawSaving(doc, isWhole ? { ...questionOf(puzzle), title } : null);
  return [
    h("div", {}, reading, checking.drawFailure()),
    h(
      "div.beside",
      {},
      h(
        "div.bar.heading",
        {},
        h("h1", { class: isTall && "unseen" }, "Ball Sort"),
        filePicker("Open a screenshot", { accept: "image/*" }, ([file]) => takePicture(file)),
        isTall && solve("main"),
      ),
      drawRule(),
      drawSizes(),
      h(
        "div.panel.board.reading",
        { class: doc.work.picture && (doc.view.isZoomed ? "zoomed" : "pictured") },
        drawPicture(),
        drawEntryRack(entry),
      ),
      drawEntryPalette(entry),
      h("p.hint", { role: "status" }, prose(hint)),
      solve("main large"),
      h(
        "div.bar.spread",
        {},
        travelButtons(travelOf(doc)),
        button("New level", () => nextLevel(), { off: !doc.summary.title }),
        shareButton("ballsort", link),
      ),
    ),
    h(
      "p.quiet.keys",
      {},
      "A screenshot can also be pasted or dropped. Backspace takes a ball out; U undoes; R redoes.",
    ),
    drawOwnRules(),
    origin ? h("section.panel", { "aria-label": "Its pack" }, saving) : fold("Keep it in a pack", saving),
  ];
}
