import { Vector3, type Color, type Scene } from "three";

import type { Preset } from "../generated/declared.ts";
import { Clock } from "./clock.ts";
import type { HazeEffect } from "./effect.ts";
import type { Session } from "./engine/session.ts";
import { checkKeys, checkPreset, readVector } from "./keys.ts";
import type { StageMember } from "./member.ts";
import { StageRoot } from "./root.ts";
import type { VectorLike } from "./values.ts";
import { warn } from "./warn.ts";

/** @internal One object's stay on a stage. */
export interface Membership {
  readonly stage: HazeStage;
  readonly member: StageMember;
  /** The stage's time when it came. */
  readonly joined: number;
}

/** After a panic the stage starts afresh, but no more often than this. */
const MAX_RESTARTS = 2;

/** The time, the wind and the smoke of one scene. Get it with `hazeStage`. */
export class HazeStage {
  readonly scene: Scene;
  /** Leans and hurries smoke, in metres a second. */
  readonly wind = new Vector3();
  /** For a scene with baked light: the colour that white smoke shows with no lamp on it. */
  ambient: Color | null = null;
  /** Holds every glow to three flashes a second, and dims the flashes of bursts. */
  reducedFlashing = false;
  /** About how many rays a render may cast into the scene. `null` is the default. */
  rayBudget: number | null = null;
  /** Holds effects to about this many fragments for each pixel, by thinning what matters least. `null` is no limit. */
  maxLayers: number | null = null;

  /** @internal */
  readonly clock = new Clock();
  /** @internal */
  readonly members = new Set<Membership>();
  /** @internal */
  readonly warmed = new Set<Preset | HazeEffect>();
  /** @internal The shift of the origin that the next frame is to make. */
  readonly offset = new Vector3();
  /** @internal */
  readonly root: StageRoot;
  /** @internal Whether anything has been rendered or asked. */
  isInUse = false;
  /** @internal Whether its time or its members have changed since the last frame. */
  isOutdated = true;

  private session: Session | null = null;
  private starting: Promise<void> | null = null;
  private failure: unknown = null;
  private restarts = 0;

  /** @internal */
  constructor(scene: Scene) {
    this.scene = scene;
    // The effects in a group begin when that is added, though the game may set the time before the next render.
    scene.addEventListener("childadded", ({ child }) => {
      if (!this.clock.isRunning) child.traverse((object) => (object as Partial<StageMember>).joinStage?.());
    });
    this.root = new StageRoot(scene, (pass) => {
      this.isInUse = true;
      try {
        return this.session?.render(pass) ?? null;
      } catch (error) {
        return this.fail(error);
      }
    });
  }

  /** In seconds. Setting it stops the stage's own clock. */
  get time(): number {
    return this.clock.time;
  }

  set time(time: number) {
    checkKeys({ time: time ?? NaN }, { time: { kind: "number" } });
    this.clock.time = time;
    this.clock.isRunning = false;
    this.isOutdated = true;
  }

  /** How fast its own clock runs. 0 pauses it. */
  get timeScale(): number {
    return this.clock.scale;
  }

  set timeScale(timeScale: number) {
    checkKeys({ timeScale: timeScale ?? NaN }, { timeScale: { kind: "number", min: 0, max: 1000 } });
    this.clock.scale = timeScale;
  }

  /** Whether the next render will differ though the scene stays as it is. */
  get isAnimating(): boolean {
    const isBusy = this.session?.isBusy ?? this.failure === null;
    return isBusy || (this.clock.isRunning && this.clock.scale > 0 && (this.session?.hasObjects ?? false));
  }

  /** Starts its own clock again, from `time`. */
  play(): void {
    this.clock.isRunning = true;
  }

  /**
   * Resolves when all that is in the scene can be drawn, and its world is built. Render once before, so that it knows
   * the renderer. A server need not.
   */
  async ready(): Promise<void> {
    this.scene.updateMatrixWorld();
    this.isInUse = true;
    for (;;) {
      await this.start();
      if (this.failure !== null) throw this.failure;
      const { session } = this;
      try {
        await session?.settle();
      } catch (error) {
        if (session === this.session) this.fail(error);
      }
      if (session && session === this.session) return;
    }
  }

  /** Prepares effects and keeps them so, that each shows from the frame in which it is added. It resolves as `ready`. */
  warmUp(...effects: (Preset | HazeEffect)[]): Promise<void> {
    for (const effect of effects) {
      if (typeof effect !== "object") checkPreset(effect);
      this.warmed.add(effect);
    }
    this.attach();
    return this.ready();
  }

  /** How much of a point can be seen through smoke from another: 1 in clear air, and 0 behind a smoke screen. */
  transmittance(from: VectorLike, to: VectorLike): number {
    readVector(from, first);
    readVector(to, second);
    try {
      return this.session?.transmittance(first, second) ?? 1;
    } catch (error) {
      return this.fail(error) ?? 1;
    }
  }

  /** Opens a hole in smoke between two points, which closes again. Without a size and a time, it is a bullet's. */
  blowHole(from: VectorLike, to: VectorLike, { radius = NaN, seconds = NaN } = {}): void {
    const numbers = Float64Array.of(...readVector(from), ...readVector(to), radius, seconds);
    this.guard(() => this.session?.blowHole(numbers));
  }

  /** Says that the whole scene has been moved by `offset`, so that trails move with it. */
  shift(offset: VectorLike): void {
    this.offset.add(readVector(offset));
  }

  /** Says that the level has changed, so that its trails, holes and shafts go at once. */
  clear(): void {
    this.guard(() => this.session?.core.clear());
  }

  /** Frees all that it holds. It starts afresh if its scene is rendered with effects again. */
  dispose(): void {
    this.guard(() => this.session?.dispose());
    this.session = this.starting = null;
    for (const { member } of this.members) if (member.membership?.stage === this) member.membership = null;
    this.members.clear();
    this.warmed.clear();
    this.root.removeFromParent();
  }

  /** @internal */
  admit(member: StageMember): Membership {
    const membership = { stage: this, member, joined: this.isInUse || this.root.lastPass ? this.time : 0 };
    this.members.add(membership);
    this.isOutdated = true;
    return membership;
  }

  /** @internal A game may have cleared its scene. */
  attach(): void {
    if (this.root.parent !== this.scene) {
      // `add` would spoil the event that this may be called from, since three reuses one for all.
      this.root.parent = this.scene;
      this.scene.children.push(this.root);
    }
    if (!this.starting) void this.start();
  }

  /** @internal */
  guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.fail(error);
    }
  }

  private start(): Promise<void> {
    const starting: Promise<void> = (this.starting ??= import("./engine/session.ts")
      .then(async ({ loadSession }) => {
        const Session = await loadSession();
        if (this.starting === starting && this.failure === null) this.session = new Session(this);
      })
      .catch((error: unknown) => {
        this.failure = error;
        warn(`effects cannot start: ${String(error)}`);
      }));
    return starting;
  }

  private fail(error: unknown): null {
    const gives = this.restarts++ < MAX_RESTARTS ? "start afresh" : "stop";
    warn(`this scene's effects ${gives} after an error: ${String((error as Error).stack ?? error)}`);
    this.session?.abandon();
    this.session = null;
    if (gives === "stop") this.failure = error;
    else this.starting = null;
    return null;
  }
}

const first = new Vector3();
const second = new Vector3();
const stages = new WeakMap<Scene, HazeStage>();

/** The stage of a scene. */
export function hazeStage(scene: Scene): HazeStage {
  if (!scene?.isScene) throw new Error("three-hazer: `hazeStage` takes a Scene");
  let stage = stages.get(scene);
  if (!stage) stages.set(scene, (stage = new HazeStage(scene)));
  return stage;
}
