/** All that a stage holds once its wasm has loaded, and the steps of a frame. */

import type { Object3D, Vector3 } from "three";

import type { Pass } from "../root.ts";
import type { HazeStage } from "../stage.ts";
import { Views } from "./drawing/views.ts";
import { Effects } from "./effects.ts";
import { Looks } from "./looks.ts";
import { Numbers } from "./numbers.ts";
import { SceneGraph } from "./scene/graph.ts";
import { Lights } from "./scene/lights.ts";
import { Sun } from "./sun.ts";
import { nextTask } from "./tasks.ts";
import { Core, loadModule } from "./wasm/stage.ts";

/** Between renders, `settle` works for this many milliseconds at a time. */
const SLICE = 4;
/** It ends after this many frames without work, which is longer than the search waits for a level to rest. */
const QUIET_FRAMES = 12;
/** A scene that never rests may never get enough rays, so it waits for those no longer than this. */
const MAX_FRAMES_BEHIND = 600;

export async function loadSession(): Promise<typeof Session> {
  await loadModule("main");
  return Session;
}

export class Session {
  readonly core = new Core();
  private readonly stage: HazeStage;
  private readonly graph: SceneGraph;
  private readonly lights: Lights;
  private readonly looks: Looks;
  private readonly effects: Effects;
  private readonly sun = new Sun(this.core);
  private readonly views: Views;
  private readonly numbers = new Numbers();
  private readonly warmed = new Set<unknown>();
  private frame = 0;
  /** Renders in one task are one frame, until a camera comes again. */
  private isInFrame = false;
  private readonly endFrame = (): void => void (this.isInFrame = false);
  private realTime = 0;
  private isWorldBusy = true;
  private framesBehind = 0;
  private hasEnded = false;

  constructor(stage: HazeStage) {
    const guard = (work: () => void): void => (this.hasEnded ? undefined : stage.guard(work));
    this.stage = stage;
    this.graph = new SceneGraph(stage, this.core);
    this.lights = new Lights(stage, this.graph, this.core);
    this.looks = new Looks(this.core, guard);
    this.effects = new Effects(stage, this.core, this.looks, this.lights);
    this.views = new Views(stage.scene, this.core, this.graph, this.lights, guard);
  }

  get isBusy(): boolean {
    const isBehind = this.framesBehind > 0 && this.framesBehind < MAX_FRAMES_BEHIND;
    return this.isLoading || isBehind || this.stage.isOutdated;
  }

  get hasObjects(): boolean {
    return this.stage.members.size > 0 || this.views.hasDraws;
  }

  private get isLoading(): boolean {
    return this.isWorldBusy || this.looks.isBusy || this.effects.hasWaiting || this.sun.isBusy || this.views.isBusy;
  }

  /** The objects that draw the effects in that pass. */
  render(pass: Pass): Object3D[] | null {
    const view = this.views.of(pass);
    if (!this.isInFrame) queueMicrotask(this.endFrame);
    if (!this.isInFrame || view.frame === this.frame || this.stage.isOutdated) this.beginFrame(true);
    else this.effects.update();
    this.isInFrame = true;
    view.frame = this.frame;
    this.views.build(view);
    this.noteBuilt(view.isDrawable);
    return view.meshes;
  }

  /** Does the work of frames without drawing them, until none is left. */
  async settle(): Promise<void> {
    this.graph.checkAll();
    for (let quiet = 0; ; ) {
      await nextTask();
      if (this.hasEnded) return;
      const end = performance.now() + SLICE;
      const pass = this.stage.root.lastPass;
      if (pass) this.views.of(pass);
      do {
        this.beginFrame(false);
        // While the world grows, what is known of it would be out of date at once.
        if (!this.isWorldBusy || this.looks.isBusy) this.noteBuilt(this.views.buildAll());
        quiet = this.isBusy ? 0 : quiet + 1;
        if (quiet >= QUIET_FRAMES) return;
      } while (performance.now() < end && (this.isWorldBusy || !this.looks.isBusy));
    }
  }

  transmittance(from: Vector3, to: Vector3): number {
    if (this.stage.isOutdated && !this.isInFrame) {
      this.stage.scene.updateMatrixWorld();
      this.beginFrame(false);
      if (!this.stage.root.lastPass) this.looks.noteViewed();
    }
    return this.core.transmittance(this.numbers.begin().vector(from).vector(to).array);
  }

  blowHole(numbers: Float64Array): void {
    this.core.blowHole(numbers);
  }

  dispose(): void {
    this.abandon();
    this.core.free();
  }

  /** As `dispose`, for a core that must not be called again. */
  abandon(): void {
    this.hasEnded = true;
    this.graph.dispose();
    this.views.dispose();
  }

  private noteBuilt(hasAskedForShaders: boolean): void {
    if (hasAskedForShaders) this.looks.noteViewed();
    this.framesBehind = this.views.isBehind ? this.framesBehind + 1 : 0;
  }

  /** The twin of `Core::begin_frame` in Rust. */
  private beginFrame(ticks: boolean): void {
    const { stage, core, graph } = this;
    // A coarse timer must not make two frames one.
    this.realTime = Math.max(performance.now() / 1000, this.realTime + 1e-6);
    if (ticks) stage.clock.tick(this.realTime);
    // Without real time, a clock that stands gives finished stills, whatever they cost.
    const isStill = !stage.clock.isRunning && !this.isLoading && (ticks || this.framesBehind === 0);
    const numbers = this.numbers.begin().add(stage.time).flag(this.frame++ === 0).add(isStill ? null : this.realTime);
    numbers.vector(stage.wind).flag(stage.reducedFlashing).add(stage.rayBudget).add(stage.maxLayers).vector(stage.offset);
    graph.camera = this.views.mainCamera;
    if (core.beginFrame(numbers.array, graph, graph.size)) graph.checkAll();
    stage.offset.set(0, 0, 0);
    stage.isOutdated = false;

    if (this.warmed.size < stage.warmed.size) this.warmUp();
    this.looks.update(this.realTime, !this.views.isBusy);
    graph.update();
    this.effects.update();
    this.isWorldBusy = !core.updateWorld(graph) || graph.isBusy;
    this.lights.update();
    this.sun.update(this.effects.sun, graph.camera);
    stage.clock.hasStarted ||= this.sun.isInUse;
  }

  private warmUp(): void {
    for (const effect of this.stage.warmed) {
      if (!this.warmed.has(effect)) this.looks.acquire({ effect });
      this.warmed.add(effect);
    }
  }
}
