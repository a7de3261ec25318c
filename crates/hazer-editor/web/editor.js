// An address that asks for anything gets the editor. The plain one stays on the first page, and loads no program.

import { element, load } from "./load.js";

if (location.search || location.hash) {
  element("welcome").remove();
  element("player").hidden = false;
  await load("hazer-web");
} else {
  addEventListener("hashchange", () => location.reload());
}
