// The formats, options and samples that the engine's plugins declare.

import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";

/** @type {Inquiry<import("./engine.js").Catalogue>} */
export const cataloguing = new Inquiry();

/** @returns {import("./engine.js").Catalogue} It is empty until the engine has answered. */
export function catalogue() {
  const known = cataloguing.about([], async (signal, tell) => tell(await ask("catalogue", {}, signal)));
  return known ?? { formats: [], options: [], samples: [], palette: [] };
}
