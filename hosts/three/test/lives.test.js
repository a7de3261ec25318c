// Bursts, lives, files, and what goes wrong.

import assert from "node:assert/strict";
import { test } from "node:test";

import { inPage, pages } from "./harness.js";

test("a burst waits for its shaders, plays whole, drives its light, ends once and removes itself", async () => {
  const result = await inPage(async ({ Game, Haze, THREE }) => {
    const game = await Game.start();
    game.scene.add(new Haze("beacon"));
    await game.play(() => game.stage.time > 0.2);
    const light = new THREE.PointLight(0xffffff, 50);
    const flash = new Haze("muzzle-flash", { speed: 0.2 }).drive(light);
    let [ends, peak] = [0, 0];
    flash.addEventListener("ended", () => ends++);
    game.scene.add(flash, light);
    await game.play(() => ((peak = Math.max(peak, light.intensity)), ends > 0));
    const end = game.stage.time;
    await game.play(() => game.stage.time > end + 0.2);
    return [ends, flash.parent, peak > 20, light.intensity, light.color.b < 0.8];
  });
  assert.deepEqual(result, [1, null, true, 0, true]);
});

test("a warmed effect shows in the render after it is added", async () => {
  const shown = await inPage(async ({ Game, Haze }) => {
    const game = await Game.start();
    const warming = game.stage.warmUp("campfire");
    game.render();
    await warming;
    game.scene.add(new Haze("campfire"));
    return game.shot().mean();
  });
  assert.ok(shown > 5);
});

test("a fire grows, burns low, dies down, is lit again and changes its colour", async () => {
  const { means, ends, isRemoved, blue } = await inPage(async ({ Game, Haze }) => {
    const game = await Game.start();
    const fire = new Haze("campfire", { life: "out" });
    let [ends, time] = [0, 0];
    fire.addEventListener("ended", () => ends++);
    game.scene.add(fire);
    const means = [(await game.still(0)).mean()];
    const after = async (keys) => {
      fire.set(keys);
      for (let step = 0; step < 20; step++) ((game.stage.time = time += 0.4), game.render());
      return game.still(time);
    };
    for (const keys of [{ life: "lit" }, { strength: 0.3 }, { life: "out" }, { life: "lit", strength: 1 }]) means.push((await after(keys)).mean());
    await after({ fireColor: [0.1, 0.3, 1] });
    const picture = await after({});
    await after({ life: "outThenRemove" });
    return { means, ends, isRemoved: !fire.parent, blue: picture.mean(undefined, [2]) / picture.mean(undefined, [0]) };
  });
  const [out, lit, low, doused, again] = means;
  assert.ok(out === 0 && doused === 0 && low > 0 && low < 0.8 * lit && again > 0.7 * lit && blue > 1.2, `${means} ${blue}`);
  assert.deepEqual([ends, isRemoved], [2, true]);
});

test("a wrong preset, key or value throws, and names the nearest", async () => {
  const messages = await inPage(async ({ Haze, SpotLightBeam }) => {
    const tries = [
      () => new Haze("campfier"), () => new Haze("campfire", { fire_color: 0 }), () => new Haze("torch", { strength: 2 }),
      () => new Haze("torch", { position: [0, NaN, 0] }), () => new Haze("torch", { contacts: [{ normol: [0, 1, 0] }] }),
      () => new Haze("torch", { life: "lite" }), () => new SpotLightBeam({ cooky: "rings" }), () => new Haze(),
    ];
    return tries.map((attempt) => { try { return attempt() && "none"; } catch (error) { return error.message; } });
  });
  const expected = [/`campfire`\?/, /`fireColor`\?/, /`strength` must be a number from 0 to 1/, /`position` must/, /`normal`\?/, /`lit`\?/, /`cookie`\?/, /unknown preset/];
  expected.forEach((pattern, index) => assert.match(messages[index], pattern));
});

test("numbers that go wrong later are reported once, and the rest is drawn", async () => {
  const shown = await inPage(async ({ Game, Haze }) => {
    const game = await Game.start();
    const torch = new Haze("torch");
    game.scene.add(new Haze("campfire"), torch);
    await game.still();
    torch.position.x = NaN;
    Object.assign(game.camera, { aspect: NaN }).updateProjectionMatrix();
    game.render();
    Object.assign(game.camera, { aspect: 1 }).updateProjectionMatrix();
    return (await game.still()).mean();
  }, null, [/`transform` must be a finite number/]);
  assert.ok(shown > 5);
});

test("after a trap in the wasm, the page and its effects go on", async () => {
  const distance = await inPage(async ({ Game, Haze }) => {
    const game = await Game.start();
    game.scene.add(new Haze("campfire", { phase: 0 }));
    const before = await game.still();
    // The stage's core does not know this variant, and panics.
    const { materials } = game.stage.session.views;
    game.stage.guard(() => materials.get(128 * 9999));
    return (await game.still()).distance(before);
  }, null, [/panicked/, /start afresh/]);
  assert.equal(distance, 0);
});

pages["/files/barrel.effect.toml"] = 'preset = "campfire"\nscale = 0.5\nfire_color = [0.1, 1, 0.1]';
pages["/files/a camp.toml"] = 'version = 1\n[[objects]]\nname = "barrel"\neffect = "barrel.effect.toml"\nposition = [1, 0, 0]\n[[objects]]\npreset = "explosion"\nstart = 5';
pages["/files/mist.material.toml"] = 'effect = "smoke"\ncolor = [1, 0, 0, 1]';
pages["/files/broken.toml"] = 'version = 1\n\n[[objects]]\npreset = "campfier"';
pages["/files/lacking.toml"] = '[[objects]]\neffect = "gone.toml"';

test("scene, effect and material files load, and a broken one rejects with its line", async () => {
  const result = await inPage(async ({ Game, Haze, HazeLoader, THREE }) => {
    const game = await Game.start();
    const loader = new HazeLoader().setPath("/files/");
    const [camp, barrel, mist] = await Promise.all(["a camp.toml", "barrel.effect.toml", "mist.material.toml"].map((name) => loader.loadAsync(name)));
    const shown = async (object, time, area, channel) => {
      game.stage.time = 0;
      game.scene.add(object);
      const mean = (await game.still(time)).mean(area, [channel]);
      return (object.removeFromParent(), game.render(), Math.round(mean));
    };
    const foot = [0.45, 0.75, 0.55, 0.85];
    const card = new Haze(mist.effect, { geometry: new THREE.PlaneGeometry(9, 9) });
    const means = [
      await shown(camp, 1, [0.75, 0.75, 0.85, 0.85], 1), await shown(camp, 1, [0, 0.3, 0.4, 0.7], 0), await shown(camp, 5.3, [0, 0.3, 0.4, 0.7], 0),
      await shown(barrel.clone(), 1, foot, 1), await shown(card, 1, undefined, 0), await shown(await loader.parseAsync('preset = "campfire"'), 1, foot, 0),
    ];
    const errors = await Promise.all(["broken.toml", "lacking.toml"].map((name) => loader.loadAsync(name).catch((error) => [error.message, error.line])));
    return { means, name: camp.children[0].name, errors };
  }, null, [/404/]);
  assert.deepEqual(result.means.map((mean) => mean > 60), [true, false, true, true, true, true], `${result.means}`);
  assert.equal(result.name, "barrel");
  assert.match(result.errors[0].join(" "), /^broken\.toml:4: .*`campfire`.* 4$/);
  assert.match(result.errors[1].join(" "), /^lacking\.toml:2: .*gone\.toml.*404/);
});

pages["/strict.html"] = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">${pages["/blank.html"]}`;

test("effects and files work on a page that forbids workers", async () => {
  const shown = await inPage(async ({ Game, Haze, HazeLoader }) => {
    const game = await Game.start();
    game.scene.add(new Haze("campfire"));
    const first = (await game.still()).mean();
    game.scene.add(await new HazeLoader().parseAsync('preset = "steam"'));
    return [first, (await game.still()).mean()];
  }, null, [/Content Security Policy/, /Content Security Policy/], "/strict.html");
  assert.ok(shown[0] > 5 && shown[1] > shown[0], `${shown}`);
});

test("the editor's three.js code draws what its scene does", async () => {
  const results = await inPage(async ({ Game, HazeLoader }) => {
    const [game, results] = [await Game.start(), []];
    for (const name of ["preset", "tuned"]) {
      game.reset().scene.add(await new HazeLoader().loadAsync(`/repository/tests/copied/${name}.toml`));
      const expected = await game.still();
      window.scene = game.reset().scene;
      await import(`/repository/tests/copied/${name}.js`);
      results.push([expected.mean(), (await game.still()).distance(expected)]);
    }
    return results;
  });
  assert.ok(results.every(([mean, distance]) => mean > 0.5 && distance < 0.01), results.join(" | "));
});

test("maxLayers thins a crowd", async () => {
  const [free, held] = await inPage(async ({ Game, Haze }) => {
    const game = await Game.start();
    for (let index = 0; index < 20; index++) game.scene.add(new Haze("campfire", { position: [0, 0.6, 2.6 - 0.1 * index] }));
    game.look([0, 1.4, 4], [0, 1.2, 0]);
    const calls = [];
    for (const layers of [null, 1]) {
      game.stage.maxLayers = layers;
      await game.still(5 * calls.length);
      calls.push(game.renderer.info.render.calls);
    }
    return calls;
  });
  assert.ok(held > 0 && held < 0.5 * free, `${held} ${free}`);
});
