/** The site's page that runs the benchmarks on a visitor's device. */

import { particles, rain } from "./particles.ts";
import { shafts } from "./shafts.ts";
import { renderer, type Row } from "./timing.ts";

const BENCHMARKS: Record<string, () => Promise<Row[]>> = { particles, rain, shafts };
const PEERS = { quarksLit: "three.quarks, lit", quarksUnlit: "three.quarks, unlit", quarks: "three.quarks, unlit", godrays: "three-good-godrays" };

const form = document.querySelector("form")!;
const [start, copy] = form.querySelectorAll("button");
const status = document.querySelector("[role=status]")!;
const table = document.querySelector("textarea")!;
const gallery = document.getElementById("pictures")!;

function heading(): string {
  const context = renderer.getContext();
  const gpu: string = context.getParameter(context.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER);
  return `${gpu}\n${navigator.userAgent}\n\n| Effect | Peer | Hazer, ms | Peer, ms | Neither, ms | Peer over Hazer |\n|---|---|---|---|---|---|\n`;
}

function show({ name, figures, pictures = {} }: Row): void {
  for (const [key, peer] of Object.entries(PEERS).filter(([known]) => known in figures)) {
    const numbers = [figures.hazer, figures[key], figures.empty, figures[key] / figures.hazer];
    table.value += `| ${[name, peer, ...numbers.map((number) => number.toFixed(2))].join(" | ")} |\n`;
  }
  const figure = gallery.appendChild(document.createElement("figure"));
  for (const [alt, src] of Object.entries(pictures)) figure.append(Object.assign(new Image(), { alt, src }));
  figure.append(Object.assign(document.createElement("figcaption"), { textContent: `${name}: Hazer is on the left` }));
}

async function run(): Promise<void> {
  table.value = heading();
  gallery.replaceChildren();
  for (const name of new FormData(form).keys()) {
    status.textContent = `Timing ${name}…`;
    // Lets the page show that.
    await new Promise((resolve) => setTimeout(resolve, 50));
    (await BENCHMARKS[name]()).forEach(show);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  start.disabled = true;
  void run()
    .then(() => "Done. Below 1, the peer is cheaper.", (error: unknown) => `It has stopped: ${String(error)}`)
    .then((text) => ([status.textContent, start.disabled, copy.disabled] = [text, false, false]));
});
copy.addEventListener("click", () => {
  table.select();
  // A page that is not served securely has no clipboard, and the selection is then the way.
  void navigator.clipboard?.writeText(table.value);
});
