// The self-contained report.

import { isForBrowser, render } from "./dom.js";
import { NOT_BROWSED, choosing, drawRun, revealChosen, runKeys } from "./run.js";

/** @type {import("./types.js").View} */
const reported = JSON.parse(document.getElementById("view")?.textContent ?? "").data;
let browsed = NOT_BROWSED;

/** @type {import("./run.js").Frame} */
const wholePage = {
  linkTo: (id) => `#${id}`,
  browse(change) {
    browsed = { ...browsed, ...change };
    render(document.getElementById("run") ?? document.body, [drawRun(reported, browsed, wholePage)]);
  },
};

function followLink() {
  wholePage.browse(choosing(location.hash.slice(1)));
  if (location.hash) revealChosen();
}

addEventListener("hashchange", followLink);
addEventListener("keydown", (event) => {
  const action = isForBrowser(event) ? undefined : runKeys(reported, browsed, wholePage)[event.key];
  if (action) event.preventDefault();
  action?.();
});
followLink();
