// The archive in Vite, in react-three-fiber, in TypeScript and on a server, and what a page downloads of it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { PNG } from "pngjs";

import { serve } from "../bench/browser.js";
import { inPage, open, project, repository, server } from "./harness.js";

const run = (...words) => execFileSync(process.execPath, words, { cwd: project, encoding: "utf8", timeout: 120000 });

test("a server with no DOM asks for lines of sight", () => {
  assert.equal(run("server.js").trim(), "[1,0,1,0]");
});

test("its types take a game's code, and refuse a wrong preset or key", () => {
  const flags = "--noEmit --strict --skipLibCheck --jsx react-jsx --target es2022 --module preserve".split(" ");
  assert.equal(run(`${repository}/hosts/three/node_modules/typescript/bin/tsc`, ...flags, "app.tsx"), "");
});

test("a first campfire downloads no loader, no search and no other kind of effect", async () => {
  const paths = await inPage(async ({ Game, Haze }) => {
    const game = await Game.start();
    game.room();
    game.scene.add(new Haze("campfire"));
    await game.still();
    return performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname);
  });
  const own = paths.filter((path) => path.includes("/three-hazer/"));
  const kilobytes = own.reduce((sum, path) => sum + gzipSync(readFileSync(project + path)).length, 0) / 1000;
  console.log(`A first campfire is ${kilobytes} kB gzipped.`);
  assert.deepEqual(own.flatMap((path) => path.match(/wasm-[a-z]+/) ?? []), ["wasm-main"]);
  // This holds what docs/performance.md gives, which is above the goal of 250.
  assert.ok(kilobytes <= 400, `${kilobytes}`);
});

async function playReact(address) {
  const { page, problems } = await open(address);
  await page.evaluate(() => {
    window.blue = () => {
      const context = new OffscreenCanvas(128, 128).getContext("2d", { willReadFrequently: true });
      if (window.state) context.drawImage(window.state.gl.domElement, 0, 0);
      return context.getImageData(0, 0, 128, 128).data.reduce((sum, value, at) => sum + (at % 4 === 2 ? value : 0), 0);
    };
  });
  const until = (condition, argument) => page.waitForFunction(condition, argument, { polling: 50 });
  const first = await (await until(() => window.blue() > 50000 && window.blue())).jsonValue();
  await until((first) => window.blue() !== first, first);
  assert.equal(await page.evaluate(() => window.state.scene.getObjectsByProperty("isHaze", true).length), 1);
  await page.evaluate(() => window.setPreset("muzzle-flash"));
  await until(() => window.ends === 1);
  await page.evaluate(() => window.setPreset("torch"));
  await until(() => window.blue() > 100000);
  await page.evaluate(() => window.setPreset(null));
  await until(() => window.blue() === 0 && window.state.internal.frames === 0);
  assert.deepEqual(problems, []);
  await page.close();
}

test("react-three-fiber draws on demand in strict mode, from Vite's server and from its build", async () => {
  const vite = await import(`${project}/node_modules/vite/dist/node/index.js`);
  const settings = { root: project, configFile: false, logLevel: "error" };
  const developing = await vite.createServer({ ...settings, server: { host: "127.0.0.1" } });
  try {
    await playReact((await developing.listen()).resolvedUrls.local[0]);
  } finally {
    await developing.close();
  }
  await vite.build(settings);
  const built = await serve({ "/": `${project}/dist` });
  await playReact(`${built.address}/index.html`).finally(built.close);
});

test("the site's demo shows its source, its fire and its shafts, and sets off smoke at a click", async () => {
  execFileSync(`${repository}/scripts/build-three-demo.sh`, [`${project}/demo`]);
  const { page, problems } = await open(`${server.address}/demo/index.html`);
  await page.setViewportSize({ width: 1100, height: 560 });
  const until = async (clip, isMet) => {
    for (const end = Date.now() + 60000; Date.now() < end; ) {
      const { data } = PNG.sync.read(await page.screenshot({ clip }));
      if (data.filter((_, at) => at % 4 === 0 && isMet(data.subarray(at, at + 3))).length > 0.05 * data.length / 4) return;
    }
    assert.fail(`${JSON.stringify(clip)} never showed ${isMet}`);
  };
  await until({ x: 405, y: 375, width: 36, height: 36 }, ([red, , blue]) => red > 220 && blue < 0.7 * red);
  console.log(`The demo's fire shows after ${Math.round(await page.evaluate(() => performance.now()))} ms.`);
  await until({ x: 130, y: 220, width: 60, height: 60 }, ([red]) => red > 90);
  await page.screenshot({ path: `${project}/pictures/demo.png` });
  await page.selectOption("select", "smoke-grenade");
  await page.mouse.click(150, 500);
  // It hides a sunlit patch of the floor.
  await until({ x: 100, y: 515, width: 80, height: 20 }, ([red]) => red < 130);
  assert.match(await page.textContent("pre"), /new Haze\("campfire"/);
  assert.deepEqual(problems, []);
  await page.close();
});

test("the site's benchmark gives a table to copy, and asks no other host for anything", async () => {
  const { page, problems } = await open(`${server.address}/demo/bench/index.html`);
  const strangers = [];
  page.on("request", (request) => /^(blob:|data:)/.test(request.url()) || request.url().startsWith(server.address) || strangers.push(request.url()));
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.uncheck("[name=particles]");
  await page.uncheck("[name=shafts]");
  await page.click("text=Start");
  await page.click("text=Copy the table", { timeout: 120000 });
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\| rain \| three.quarks, unlit( \| \d+\.\d\d){4} \|/);
  assert.equal(await page.locator("img").count(), 2);
  assert.deepEqual([strangers, problems], [[], []]);
  await page.close();
});
