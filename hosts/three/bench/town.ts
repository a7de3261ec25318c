/** 200 effects in a town of 5,000 meshes. `main.ts` profiles these steps from outside. */

import { AmbientLight, BoxGeometry, DirectionalLight, Mesh, MeshLambertMaterial, SphereGeometry } from "three";
import { Haze, PRESETS, hazeStage, type Preset } from "three-hazer";

import { finish, makeView, median, renderer, type Row } from "./timing.ts";

const MIX: Preset[] = ["campfire", "torch", "plume", "steam", "beacon", "faulty-lamp", "embers", "lamp-string", "ground-fog", "window-shaft"];
const { scene, camera } = makeView([0, 12, 60], [0, 0, 0]);
const effects: Haze[] = [];

function frame(): Promise<number> {
  return new Promise((resolve) =>
    requestAnimationFrame(() => {
      camera.translateX(0.01);
      const start = performance.now();
      renderer.render(scene, camera);
      resolve(performance.now() - start);
      finish();
    }),
  );
}

export async function buildTown(): Promise<void> {
  const material = new MeshLambertMaterial();
  const shapes = Array.from({ length: 50 }, (_, index) => (index % 5 ? new BoxGeometry(1, 1 + index / 12, 1, 4, 4, 4) : new SphereGeometry(0.6)));
  scene.add(new Mesh(new BoxGeometry(300, 0.2, 300).translate(0, -0.1, 0), material), new DirectionalLight(0xffffff, 2), new AmbientLight());
  for (let index = 1; index < 5000; index++) {
    scene.add(new Mesh(shapes[index % shapes.length], material).translateX(3 * (index % 71) - 106).translateZ(3 * Math.floor(index / 71) - 106).rotateY(index));
  }
  // These rows are about the CPU.
  renderer.setScissor(0, 0, 1, 1);
  renderer.setScissorTest(true);
  for (let count = 0; count < 10; count++) await frame();
}

/** Renders until all effects show. Returns the seconds that took. */
async function settle(): Promise<number> {
  const start = performance.now();
  let isReady = false;
  await frame();
  void hazeStage(scene).ready().then(() => (isReady = true));
  while (!isReady) await frame();
  return (performance.now() - start) / 1000;
}

function placeOf(index: number): [number, number, number] {
  return [6 * (index % 14) - 41.5, 0.2, 6 * Math.floor(index / 14) - 47.5];
}

/** Adds the effects, and returns the seconds until all show. */
export function loadEffects(): Promise<number> {
  for (let index = 0; index < 200; index++) {
    effects.push(new Haze(MIX[(index * 7) % MIX.length], { position: placeOf(index) }));
  }
  scene.add(...effects);
  return settle();
}

export async function playTown(frames: number): Promise<void> {
  for (let count = 0; count < frames; count++) await frame();
}

/** The stage's object in the scene, and a list that grows by the milliseconds of each of its updates. */
function timeStage(): { root: import("three").LOD; own: number[] } {
  const root = scene.getObjectByName("three-hazer") as import("three").LOD;
  const update = root.update.bind(root);
  const own: number[] = [];
  root.update = (view) => {
    const start = performance.now();
    update(view);
    own.push(performance.now() - start);
  };
  return { root, own };
}

/** The median milliseconds of the stage's own work, and of that with three's for its draws. */
export async function timeTown(): Promise<Record<string, number>> {
  const { root, own } = timeStage();
  const [whole, bare]: number[][] = [[], []];
  for (let count = 0; count < 120; count++) {
    root.visible = count % 2 === 0;
    (root.visible ? whole : bare).push(await frame());
  }
  root.visible = true;
  Reflect.deleteProperty(root, "update");
  return { stage: median(own), withDraws: median(whole) - median(bare), level: median(bare), draws: root.children.length };
}

/** For each preset: the seconds until the first shows, and then the stage's milliseconds after 100 are added at once. */
export async function timePresets(): Promise<Row[]> {
  const stage = hazeStage(scene);
  // The stage joins the scene with its first effect. This one is out of view.
  scene.add(new Haze("beacon", { position: [0, 0, 1000] }));
  await settle();
  const { root, own } = timeStage();
  const rows = [];
  for (const name of PRESETS) {
    const crowd = Array.from({ length: 101 }, (_, index) => new Haze(name, { position: placeOf(index) }));
    scene.add(crowd[100]);
    const firstSeconds = await settle();
    scene.add(...crowd);
    own.length = 0;
    let draws = 0;
    for (let count = 0; count < 60; count++) {
      stage.time += 1 / 60;
      await frame();
      draws = Math.max(draws, root.children.filter((child) => child.visible).length);
    }
    rows.push({ name, figures: { firstSeconds, median: median(own), worst: Math.max(...own), draws } });
    scene.remove(...crowd);
  }
  return rows;
}
