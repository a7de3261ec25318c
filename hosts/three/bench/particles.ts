/** A plume, an explosion and rain against three.quarks, with particles of the size that gives the same cover. */

import * as THREE from "three";
import { Haze, hazeStage } from "three-hazer";
import * as Quarks from "three.quarks";

import { HEIGHT, WIDTH, makeView, renderer, snapshot, timeSideBySide, type Row, type Subject } from "./timing.ts";

const STEP = 1 / 60;
/** An explosion is timed over this many frames from its start. */
const LIFE_FRAMES = 120;
/** In metres: half the width of the box that the preset's mean drop has round the eye, and its widest drop. */
const [RAIN_RADIUS, DROP_WIDTH] = [7, 0.007];

interface Player extends Subject {
  scene: THREE.Scene;
}

function litView(distance: number): ReturnType<typeof makeView> {
  const view = makeView([0, 2, distance], [0, 2.6, 0]);
  view.scene.add(new THREE.DirectionalLight(0xffffff, 2.4).translateX(0.5).translateZ(0.8), new THREE.AmbientLight(0xffffff, 0.8));
  return view;
}

/** Hazer's own billows, cut round. */
async function puffTexture(): Promise<THREE.Texture> {
  const billows = await new THREE.ImageLoader().loadAsync("repository/tests/looks/pattern-billows.png");
  const context = new OffscreenCanvas(128, 128).getContext("2d", { willReadFrequently: true })!;
  context.drawImage(billows, 0, 0, 160, 160, 0, 0, 128, 128);
  const texels = Uint8Array.from(context.getImageData(0, 0, 128, 128).data);
  for (let texel = 0; texel < 128 * 128; texel++) {
    const radius = Math.hypot((texel % 128) - 63.5, (texel >> 7) - 63.5) / 64;
    texels.fill(128 + texels[4 * texel] / 2, 4 * texel, 4 * texel + 3);
    texels[4 * texel + 3] = 255 * THREE.MathUtils.smoothstep(1 - radius - 0.35 * (1 - texels[4 * texel + 3] / 255), 0, 0.45);
  }
  const filters = { minFilter: THREE.LinearMipmapLinearFilter, magFilter: THREE.LinearFilter, generateMipmaps: true };
  return Object.assign(new THREE.DataTexture(texels, 128, 128), { ...filters, colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
}

function gradient(colors: number[][], alphas: [number, number][]): Quarks.ColorOverLife {
  return new Quarks.ColorOverLife(new Quarks.Gradient(colors.map(([at, r, g, b]) => [new Quarks.Vector3(r, g, b), at]), alphas));
}

function growth(...points: [number, number, number, number]): Quarks.SizeOverLife {
  return new Quarks.SizeOverLife(new Quarks.PiecewiseBezier([[new Quarks.Bezier(...points), 0]]));
}

/** three.quarks lights only meshes, so a lit particle is a card that faces this camera. `tilt` undoes its emitter's. */
function cards(material: THREE.Material, tilt: number): Quarks.ParticleSystemParameters {
  const turn = new Quarks.IntervalValue(0, 2 * Math.PI);
  if (material instanceof THREE.MeshBasicMaterial) return { material, startRotation: turn };
  const startRotation = new Quarks.AxisAngleGenerator(new Quarks.Vector3(0, -Math.sin(tilt), Math.cos(tilt)), turn);
  return { material, startRotation, renderMode: Quarks.RenderMode.Mesh, instancingGeometry: new THREE.PlaneGeometry().rotateX(tilt) };
}

function plumeSystem(count: number, size: number, material: THREE.Material): Quarks.ParticleSystem {
  const system = new Quarks.ParticleSystem({
    ...cards(material, Math.PI / 2),
    duration: 4,
    startLife: new Quarks.ConstantValue(4),
    startSpeed: new Quarks.IntervalValue(1.3, 1.5),
    startSize: new Quarks.IntervalValue(0.9 * size, 1.1 * size),
    emissionOverTime: new Quarks.ConstantValue(count / 4),
    shape: new Quarks.ConeEmitter({ radius: 0.2, angle: 0.1 }),
    behaviors: [growth(0.35, 0.7, 0.9, 1), gradient([[0, 4, 1.2, 0.1], [0.15, 1.5, 0.4, 0.1], [0.3, 0.3, 0.3, 0.3], [1, 0.4, 0.4, 0.4]], [[0, 0], [0.9, 0.05], [0.6, 0.6], [0, 1]])],
  });
  system.emitter.rotateX(-Math.PI / 2);
  return system;
}

function explosionSystem(count: number, size: number, material: THREE.Material): Quarks.ParticleSystem {
  const system = new Quarks.ParticleSystem({
    ...cards(material, 0),
    duration: LIFE_FRAMES * STEP,
    startLife: new Quarks.ConstantValue(LIFE_FRAMES * STEP - 0.01),
    startSpeed: new Quarks.IntervalValue(0.2, 0.6),
    startSize: new Quarks.IntervalValue(0.8 * size, 1.2 * size),
    emissionOverTime: new Quarks.ConstantValue(0),
    emissionBursts: [{ time: 0, count: new Quarks.ConstantValue(count), cycle: 1, interval: 1, probability: 1 }],
    shape: new Quarks.SphereEmitter({ radius: 0.9 }),
    behaviors: [growth(0.5, 1.2, 1, 1.1), gradient([[0, 6, 4, 1], [0.2, 4, 0.9, 0.1], [0.45, 0.2, 0.18, 0.16], [1, 0.25, 0.25, 0.25]], [[1, 0], [0.9, 0.6], [0, 1]])],
  });
  system.emitter.translateY(2);
  return system;
}

/** Streaks that fall through the air that Hazer's rain fills. They meet no roof, and make no splash. */
function rainSystem(count: number, material: THREE.Material): Quarks.ParticleSystem {
  const [side, height, speed] = [2 * RAIN_RADIUS, 1.2 * RAIN_RADIUS, 9];
  const system = new Quarks.ParticleSystem({
    material,
    renderMode: Quarks.RenderMode.StretchedBillBoard,
    rendererEmitterSettings: { speedFactor: 0, lengthFactor: 0.45 / DROP_WIDTH },
    startLife: new Quarks.ConstantValue(height / speed),
    startSpeed: new Quarks.ConstantValue(speed),
    startSize: new Quarks.ConstantValue(DROP_WIDTH),
    emissionOverTime: new Quarks.ConstantValue((count * speed) / height),
    shape: new Quarks.GridEmitter({ width: side, height: side, column: 97, row: 89 }),
  });
  system.emitter.translateY(2 + height / 2).translateZ(RAIN_RADIUS).rotateX(Math.PI / 2);
  return system;
}

function withQuarks(system: Quarks.ParticleSystem, distance: number): Player {
  const { scene, camera } = litView(distance);
  const batch = new Quarks.BatchedRenderer();
  scene.add(batch, system.emitter).updateMatrixWorld();
  batch.addSystem(system);
  for (let frame = 0; frame < 2 * LIFE_FRAMES; frame++) batch.update(STEP);
  const frame = (): void => {
    batch.update(STEP);
    renderer.render(scene, camera);
  };
  return { scene, frame };
}

async function withHazer(preset: "plume" | "explosion" | "rain", distance: number): Promise<Player> {
  const { scene, camera } = litView(distance);
  const stage = hazeStage(scene);
  const haze = new Haze(preset, { phase: 0 });
  let count = 0;
  const frame = (): void => {
    if (preset === "explosion" && count % LIFE_FRAMES === 0) haze.start = count * STEP;
    stage.time = ++count * STEP;
    renderer.render(scene, camera);
  };
  scene.add(haze);
  frame();
  await stage.ready();
  while (count < LIFE_FRAMES) frame();
  return { scene, frame };
}

/** The mean of one channel over a life, on no background. That of alpha is the fraction of the picture that it hides. */
function coverOf({ scene, frame }: Player, shrink = 8, channel = 3): number {
  const [width, height] = [WIDTH / shrink, HEIGHT / shrink];
  const [target, pixels, { background }] = [new THREE.WebGLRenderTarget(width, height), new Uint8Array(4 * width * height), scene];
  let sum = 0;
  scene.background = null;
  renderer.setRenderTarget(target);
  for (let count = 0; count < LIFE_FRAMES; count++) {
    frame();
    renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
    for (let at = channel; at < pixels.length; at += 4) sum += pixels[at];
  }
  renderer.setRenderTarget(null);
  scene.background = background;
  return sum / 255 / width / height / LIFE_FRAMES;
}

/** From a third of a second into a life. */
function pictureOf(player: Player): string {
  let picture = "";
  for (let count = 0; count < LIFE_FRAMES; count++) {
    player.frame();
    if (count === 20) picture = snapshot();
  }
  return picture;
}

export async function particles(): Promise<Row[]> {
  const settings = { map: await puffTexture(), transparent: true, depthWrite: false };
  const rows = [];
  for (const [name, makeSystem, distance] of [["plume", plumeSystem, 7.5], ["explosion", explosionSystem, 9.5]] as const) {
    const ours = await withHazer(name, distance);
    const cover = coverOf(ours);
    const { scene, camera } = litView(distance);
    for (const count of [25, 50]) {
      const peer = (size: number, material: THREE.Material): Player => withQuarks(makeSystem(count, size, material), distance);
      let size = 2;
      for (let round = 0; round < 4; round++) size *= (cover / coverOf(peer(size, new THREE.MeshBasicMaterial(settings)))) ** 0.7;
      const [lit, unlit] = [peer(size, new THREE.MeshStandardMaterial(settings)), peer(size, new THREE.MeshBasicMaterial(settings))];
      const subjects = [ours, lit, unlit, { frame: () => renderer.render(scene, camera) }];
      const [hazer, quarksLit, quarksUnlit, empty] = timeSideBySide(subjects, LIFE_FRAMES, 3);
      const figures = { cover, peerCover: coverOf(lit), hazer, quarksLit, quarksUnlit, empty, ratio: quarksLit / hazer, unlitRatio: quarksUnlit / hazer };
      rows.push({ name: `${name}-${count}`, figures, pictures: { hazer: pictureOf(ours), quarks: pictureOf(lit) } });
    }
  }
  return rows;
}

/** Rain shows by its light, so the peer gets as many drops as add as much of that. */
export async function rain(): Promise<Row[]> {
  const material = new THREE.MeshBasicMaterial({ map: await puffTexture(), transparent: true, depthWrite: false, opacity: 0.5 });
  const ours = await withHazer("rain", RAIN_RADIUS);
  const peerOf = (count: number): Player => withQuarks(rainSystem(count, material), RAIN_RADIUS);
  const cover = coverOf(ours, 1, 1);
  const drops = Math.round((6000 * cover) / coverOf(peerOf(6000), 1, 1));
  const peer = peerOf(drops);
  const { scene, camera } = litView(RAIN_RADIUS);
  const [hazer, quarks, empty] = timeSideBySide([ours, peer, { frame: () => renderer.render(scene, camera) }], LIFE_FRAMES, 3);
  const figures = { drops, cover, peerCover: coverOf(peer, 1, 1), hazer, quarks, empty, ratio: quarks / hazer };
  return [{ name: "rain", figures, pictures: { hazer: pictureOf(ours), quarks: pictureOf(peer) } }];
}
