/** Runs the benchmarks that are named, or all, on the built package: `npm run bench -- particles rain shafts town presets`. */

import { mkdirSync, writeFileSync } from "node:fs";

import { buildSync } from "esbuild";
import type { Page } from "playwright-core";

import { launch, serve } from "./browser.js";
import type * as Steps from "./page.ts";
import type { Row } from "./timing.ts";

const PICTURES = "../../target/three-bench";
const STEADY_FRAMES = 100;

interface CallNode {
  callFrame: { url: string; functionName: string };
  selfSize: number;
  children: CallNode[];
}

const isOurs = ({ url }: CallNode["callFrame"]): boolean => url.includes("/dist/") || url.startsWith("wasm:");

function call<Name extends keyof typeof Steps>(page: Page, name: Name, argument?: number): ReturnType<(typeof Steps)[Name]> {
  return page.evaluate(`import("/page.js").then((steps) => steps.${name}(${argument}))`) as never;
}

/** The longest time, in milliseconds, that the page spends under our code without a break while `work` runs. */
async function longestTask(page: Page, work: () => Promise<unknown>): Promise<number> {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Profiler.enable");
  await tools.send("Profiler.setSamplingInterval", { interval: 500 });
  await tools.send("Profiler.start");
  await work();
  const { nodes, samples = [], timeDeltas = [] } = (await tools.send("Profiler.stop")).profile;
  const ours = new Set<number>();
  for (const { id, callFrame, children = [] } of nodes) {
    if (isOurs(callFrame) || ours.has(id)) for (const member of [id, ...children]) ours.add(member);
  }
  let [longest, current] = [0, 0];
  samples.forEach((id, index) => (longest = Math.max(longest, (current = ours.has(id) ? current + timeDeltas[index] : 0))));
  return longest / 1000;
}

/** The bytes that our code allocates while `work` runs. */
async function garbage(page: Page, work: () => Promise<unknown>): Promise<number> {
  const tools = await page.context().newCDPSession(page);
  const all = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true };
  await tools.send("HeapProfiler.startSampling", { samplingInterval: 256, ...all });
  await work();
  const sum = (node: CallNode, isUnder: boolean): number => {
    const counts = isUnder || isOurs(node.callFrame);
    return node.children.reduce((total, child) => total + sum(child, counts), counts ? node.selfSize : 0);
  };
  return sum((await tools.send("HeapProfiler.stopSampling")).profile.head, false);
}

async function town(page: Page): Promise<Row[]> {
  await call(page, "buildTown");
  let seconds = 0;
  const longest = await longestTask(page, async () => (seconds = await call(page, "loadEffects")));
  await call(page, "playTown", 300);
  const figures = await call(page, "timeTown");
  await call(page, "playTown", 50);
  const bytes = (await garbage(page, () => call(page, "playTown", STEADY_FRAMES))) / STEADY_FRAMES;
  return [{ name: "town", figures: { ...figures, garbageBytes: bytes, loadingSeconds: seconds, longestTask: longest } }];
}

const imports = { three: "/node_modules/three/build/three.module.js", "three/addons/": "/node_modules/three/examples/jsm/", "three-hazer": "/dist/index.js" };
const script = buildSync({ entryPoints: ["bench/page.ts"], bundle: true, format: "esm", external: ["three", "three-hazer"], tsconfigRaw: {}, write: false });
const server = await serve({ "/repository/": "../..", "/": "." }, {
  "/index.html": `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`,
  "/page.js": script.outputFiles[0].text,
});
const browser = await launch();
const benchmarks: Record<string, (page: Page) => Promise<Row[]>> = {
  particles: (page) => call(page, "particles"),
  rain: (page) => call(page, "rain"),
  shafts: (page) => call(page, "shafts"),
  town,
  presets: (page) => call(page, "buildTown").then(() => call(page, "timePresets")),
};
mkdirSync(PICTURES, { recursive: true });
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)) {
  const page = await browser.newPage();
  page.on("console", (message) => console.log(message.text().slice(0, 300)));
  await page.goto(`${server.address}/index.html`);
  for (const { name: row, figures, pictures = {} } of await benchmarks[name](page)) {
    console.log(row, Object.entries(figures).map(([key, value]) => `${key} ${Number(value.toPrecision(3))}`).join(", "));
    for (const [side, url] of Object.entries(pictures)) writeFileSync(`${PICTURES}/three-${row}-${side}.png`, url.split(",")[1], "base64");
  }
  await page.close();
}
await browser.close();
server.close();
