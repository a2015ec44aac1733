// The self-contained report.

import { Browser } from "./browser.js";
import { byId } from "./dom.js";

new Browser(JSON.parse(byId("view", HTMLScriptElement).text).data, byId("run", HTMLElement));
