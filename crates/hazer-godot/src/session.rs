//! One `World3D`'s stage, and the steps of its frame.

use glam::Vec3;
use godot::classes::{Light3D, World3D};
use godot::prelude::*;
use hashbrown::HashSet;
use hazer::{LightShape, Lighting, Stage};

use crate::convert::object;
use crate::drawing::{Drawing, Shaders, Shot};
use crate::inbox::HazeInbox;
use crate::jobs::IN_BACKGROUND;
use crate::nodes::Haze3D;
use crate::scene::{Clock, Effects, Geometry, Lights, LitAir, Skies, Staging};

/// A longer step of time than this many seconds, or any step back, is a jump.
const MAX_STEP: f64 = 0.5;
const IDLE_FRAMES_TO_READY: u32 = 2;
const LONGEST_FADE: f64 = 10.0;
/// A frame of a loading screen does this many more frames' work on the world and its shafts.
const LOADING_STEPS: usize = 15;
/// The fractions of the ambient light and of the sun's that a level is taken to show.
const ALBEDOS: [f32; 2] = [0.35, 0.05];

/// What the singleton says of all worlds.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub clock: Clock,
    pub real_time: f64,
    pub wind: Vec3,
    pub ambient: Option<Vec3>,
    pub reduced_flashing: bool,
    pub ray_budget: u32,
    pub max_layers: Option<f32>,
}

pub struct Session {
    pub world: InstanceId,
    /// On its own clock, which the tree's pause may stop.
    pub time: f64,
    pub staging: Staging,
    pub effects: Effects,
    pub lit_air: LitAir,
    pub geometry: Geometry,
    lights: Lights,
    skies: Skies,
    /// Made for its first frame, which a server never has.
    drawing: Option<Drawing>,
    /// Of the whole world, as the game has announced it.
    pub shift: Option<Vec3>,
    /// Frames since anything was left to do.
    idle_frames: u32,
    /// Set by a warm-up, and cleared once the session is ready.
    is_warming_up: bool,
    /// Whether the game has polled a warm-up since the last frame, which means that it shows a loading screen.
    is_awaited: bool,
    /// Seconds of real time that fades have been told to skip.
    skipped: f64,
    is_new: bool,
}

impl Session {
    pub fn new(world: InstanceId, time: f64) -> Self {
        let (mut staging, effects, lit_air, geometry, lights, skies): (Staging, _, _, _, _, _) = Default::default();
        staging.looks.executor = IN_BACKGROUND;
        Self {
            world,
            time,
            staging,
            effects,
            lit_air,
            geometry,
            lights,
            skies,
            drawing: None,
            shift: None,
            idle_frames: 0,
            is_warming_up: false,
            is_awaited: false,
            skipped: 0.0,
            is_new: true,
        }
    }

    pub fn effect_count(&self) -> usize {
        self.effects.len() + self.lit_air.len()
    }

    pub fn draw_count(&self) -> usize {
        self.drawing.as_ref().map_or(0, Drawing::draw_count)
    }

    /// Takes a node that is in its world, if it has a use for it.
    pub fn add(&mut self, node: Gd<Node3D>) {
        match node.try_cast::<Haze3D>().map_err(Gd::try_cast::<Light3D>) {
            Ok(haze) => self.effects.add(haze, self.time),
            Err(Ok(light)) => self.lights.add(light),
            Err(Err(node)) if LitAir::takes(&node.clone().upcast()) => self.lit_air.add(node),
            Err(Err(node)) => self.geometry.add(node),
        }
        self.unsettle();
    }

    pub fn remove(&mut self, nodes: &HashSet<InstanceId>) {
        for &id in nodes {
            self.effects.remove(id, &mut self.staging);
            self.lit_air.remove(id, &mut self.staging);
            self.geometry.remove(id, &mut self.staging.stage);
        }
        self.lights.remove(|id| nodes.contains(&id));
    }

    pub fn set_time(&mut self, seconds: f64) {
        if !(0.0..=MAX_STEP).contains(&(seconds - std::mem::replace(&mut self.time, seconds))) {
            self.unsettle();
        }
    }

    /// It is not ready until it has made another frame.
    pub fn unsettle(&mut self) {
        self.idle_frames = 0;
    }

    pub fn begin_warm_up(&mut self) {
        self.is_warming_up = true;
        self.unsettle();
    }

    /// Whether it is ready. During a warm-up, asking makes the next frame work longer.
    pub fn poll_ready(&mut self) -> bool {
        self.is_awaited = self.is_warming_up;
        self.idle_frames >= IDLE_FRAMES_TO_READY && !self.effects.has_news()
    }

    pub fn forget_level(&mut self) {
        self.staging.stage.clear_remains();
        self.lit_air.forget_level(&mut self.staging.stage);
    }

    /// Brings the stage up to date. With `shaders`, it then draws.
    pub fn step(
        &mut self,
        conditions: &Conditions,
        shots: &mut [Shot],
        inbox: &Gd<HazeInbox>,
        shaders: Option<&mut Shaders>,
    ) {
        let Some(world) = object::<World3D>(self.world) else { return };
        let seconds = self.set_conditions(conditions);
        let camera = shots.first().map(|shot| shot.camera.instance_id());
        if let Some(offset) = self.geometry.watch_origin(self.shift.take(), seconds, camera) {
            self.staging.stage.shift(offset).unwrap_or_else(|invalid| log::error!("{invalid}"));
            self.effects.touch_all();
        }

        self.effects.report(&mut self.staging, conditions.clock);
        self.lit_air.report_lamps(&mut self.staging);
        let Staging { stage, looks, assets } = &mut self.staging;
        looks.update(stage, assets, self.drawing.as_ref().is_none_or(Drawing::is_compiled));
        assets.forget_freed();
        looks.free_unused(stage, assets);
        self.effects.advance(&mut self.staging);

        if self.geometry.update(&mut self.staging.stage, inbox) {
            self.forget_level();
        }
        let eye = shots.first().map_or(Vec3::ZERO, |shot| shot.view.uniform().eye);
        self.lit_air.report_sun(&mut self.staging.stage, eye, || self.effects.has_baked_shafts());
        if std::mem::take(&mut self.is_awaited) {
            self.run_loading_steps(inbox);
        }
        self.light(conditions, &world, shots);

        // A frame that Godot has left out brings nothing nearer to being drawn.
        if shaders.is_none() && self.drawing.is_some() {
            return;
        }
        if let Some(shaders) = shaders {
            self.skies.advance();
            self.drawing.get_or_insert_default().draw(
                &self.staging.stage,
                shots,
                world.get_scenario(),
                &self.geometry,
                shaders,
            );
        }
        let is_idle = self.staging.looks.is_settled()
            && self.geometry.is_idle()
            && self.lit_air.is_idle()
            && self.skies.is_idle()
            && self.drawing.as_ref().is_none_or(Drawing::is_idle);
        self.idle_frames = if is_idle { self.idle_frames.saturating_add(1) } else { 0 };
        self.is_warming_up &= self.idle_frames < IDLE_FRAMES_TO_READY;
    }

    /// Does now what would be spread over many frames of play.
    fn run_loading_steps(&mut self, inbox: &Gd<HazeInbox>) {
        for _ in 0..LOADING_STEPS {
            if !self.geometry.is_idle() && self.geometry.build(&mut self.staging.stage, inbox) {
                self.forget_level();
            }
            self.lit_air.search_more(&mut self.staging.stage);
        }
    }

    /// Returns the length of the frame, in seconds.
    fn set_conditions(&mut self, conditions: &Conditions) -> f32 {
        let stage = &mut self.staging.stage;
        stage.set_wind(conditions.wind).expect("the singleton takes no other wind");
        stage.set_reduced_flashing(conditions.reduced_flashing);
        stage.set_ray_budget(conditions.ray_budget);
        stage.set_max_layers(conditions.max_layers).expect("it is above 0");
        let step = self.time - stage.time();
        // A still picture is finished when it is ready, so shadows and shafts do not take their time to fade in.
        if conditions.clock == Clock::Scripted && step == 0.0 && self.idle_frames == IDLE_FRAMES_TO_READY - 1 {
            self.skipped += LONGEST_FADE;
        }
        stage.set_real_time(conditions.real_time + self.skipped);
        let is_jump = std::mem::take(&mut self.is_new) || !(0.0..=MAX_STEP).contains(&step);
        (if is_jump { Stage::seek } else { Stage::set_time })(stage, self.time);
        step.clamp(0.0, MAX_STEP) as f32
    }

    /// Sets the stage's lights, and gives each shot its environment.
    fn light(&mut self, conditions: &Conditions, world: &World3D, shots: &mut [Shot]) {
        let (stage, fallback) = (&mut self.staging.stage, Lighting::default());
        stage.set_lighting(Vec3::ZERO, self.lights.read());
        let suns = stage.lighting().lights.iter().filter_map(|light| match light.shape {
            LightShape::Sun { direction } if light.layers != 0 => {
                Some((light.color, direction * light.color.max_element()))
            }
            _ => None,
        });
        let (sunlight, sun_direction) = suns.fold((Vec3::ZERO, Vec3::ZERO), |sum, sun| (sum.0 + sun.0, sum.1 + sun.1));
        let mut is_lit = self.lights.has_had_any() || conditions.ambient.is_some();
        for shot in shots.iter_mut() {
            let environment = shot
                .camera
                .get_environment()
                .or_else(|| world.get_environment())
                .or_else(|| world.get_fallback_environment());
            let surroundings = self.skies.surroundings(environment.as_deref(), sun_direction);
            is_lit |= surroundings.ambient.is_some();
            // Godot lights a scene with its flat background.
            let ambient = conditions.ambient.or(surroundings.ambient).unwrap_or(surroundings.background);
            shot.view.ambient = Some(ambient);
            shot.surround(
                surroundings,
                (stage.world_ref().obstacle_count() > 0).then(|| ambient * ALBEDOS[0] + sunlight * ALBEDOS[1]),
            );
        }
        if !is_lit {
            shots.iter_mut().for_each(|shot| shot.view.ambient = None);
            stage.set_lighting(fallback.ambient, fallback.lights);
        }
    }
}
