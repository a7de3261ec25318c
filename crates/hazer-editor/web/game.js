// The game, which is only fetched on this page.

import { element, load, stop } from "./load.js";

addEventListener("webglcontextlost", () => stop("The browser has taken the graphics away from this page."), true);
if (await load("foundry")) element("status").hidden = true;
