// The games, formats and options that the engine's plugins declare.

import { ask } from "./engine.js";
import { Inquiry } from "./inquiry.js";

/** @import {Catalogue} from "./types.js" */

/** @type {Inquiry<Catalogue>} */
export const cataloguing = new Inquiry();

/** @returns {Catalogue} The catalogue, which is empty until the engine has answered. */
export function catalogue() {
  const known = cataloguing.about([], async (signal, tell) => tell(await ask("catalogue", {}, signal)));
  return (
    known ?? {
      games: [],
      formats: [],
      reading_options: [],
      solving_options: [],
      searches: null,
      fix_options: [],
      emit_options: [],
      palette: [],
    }
  );
}
