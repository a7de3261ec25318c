/** Sun shafts in a hall against three-good-godrays, at its default quality. */

import { EffectComposer, RenderPass } from "postprocessing";
import { AmbientLight, DirectionalLight, HalfFloatType, MeshLambertMaterial, type Mesh } from "three";
import { GodraysPass } from "three-good-godrays";
import { SunShafts, hazeStage } from "three-hazer";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { makeView, renderer, snapshot, timeSideBySide, type Row } from "./timing.ts";

async function hall(): Promise<ReturnType<typeof makeView> & { sun: DirectionalLight }> {
  const view = makeView([2.5, 1.7, 6.6], [-1, 2.6, -2]);
  const { scene: level } = await new GLTFLoader().loadAsync("repository/tests/bake/hall.glb");
  const sun = new DirectionalLight(0xffffff, 3 * Math.PI);
  sun.position.set(-16, 12, -5);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -12, right: 12, top: 12, bottom: -12, near: 1, far: 40 });
  Object.assign(sun.shadow, { normalBias: 0.05, autoUpdate: false, needsUpdate: true }).mapSize.setScalar(1024);
  const material = new MeshLambertMaterial({ color: 0x777777 });
  level.traverse((object) => {
    if ((object as Mesh).isMesh) Object.assign(object, { castShadow: true, receiveShadow: true, material });
    if ("isLight" in object) object.visible = false;
  });
  view.scene.add(level, sun, new AmbientLight(0xffffff, 0.4));
  return { ...view, sun };
}

export async function shafts(): Promise<Row[]> {
  renderer.shadowMap.enabled = true;
  const [bare, ours, theirs] = [await hall(), await hall(), await hall()];
  const draw = ({ scene, camera }: typeof bare) => (): void => renderer.render(scene, camera);
  ours.sun.add(new SunShafts());
  draw(ours)();
  await hazeStage(ours.scene).ready();
  draw(theirs)();
  const composer = new EffectComposer(renderer, { frameBufferType: HalfFloatType });
  composer.addPass(new RenderPass(theirs.scene, theirs.camera));
  composer.addPass(new GodraysPass(theirs.sun, theirs.camera, { density: 0.06, distanceAttenuation: 0 }));
  renderer.autoClear = true;
  const subjects = [draw(ours), () => composer.render(), draw(bare)].map((frame) => ({ frame }));
  const [hazer, godrays, empty] = timeSideBySide(subjects, 6);
  const [hazerPicture, godraysPicture] = subjects.map(({ frame }) => (frame(), snapshot()));
  const figures = { hazer, godrays, empty, ratio: (godrays - empty) / (hazer - empty), wholeFrameRatio: godrays / hazer };
  return [{ name: "shafts", figures, pictures: { hazer: hazerPicture, godrays: godraysPicture } }];
}
