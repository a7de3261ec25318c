//! A part on a stage: what was prepared, and its state at the stage's time.

use std::sync::Arc;

use glam::Vec3;

use super::object::Object;
use super::prepared::{PartResources, PreparedPart};
use super::reach::{MOST_RISE, Reach};
use crate::basics::clock::{CLOCKS, Clock, Phase};
use crate::basics::unique_id;
use crate::material::{Conditions, DarkWindow, LampLight, Moment, STEEPEST_LEAN, Shading, write_prefix};
use crate::shader::{CardUniform, Features, PART_UNIFORM_SIZE};
use crate::{Common, Mesh, Volume};

/// Light below this is lost even when ten layers of it pile up over black, in 8-bit sRGB.
const INVISIBLE: f32 = 1e-5;
/// How often the wind's sway runs up a spine, in hertz.
const GUST_RATE: f64 = 0.23;

/// A part on a [`Stage`](super::Stage).
#[derive(Clone, Debug)]
pub struct StagedPart {
    pub(super) prepared: Arc<PreparedPart>,
    revision: u64,
    clocks: [Clock; CLOCKS],
    phases: [Phase; CLOCKS],
    /// The wind's push, as a slope.
    pub(super) lean: Vec3,
    pub(super) spine: Volume,
    /// In the stage's wind.
    reach: Reach,
    pub(super) conditions: Conditions,
    /// See [`Shading::lag`], [`Shading::buoyancy`] and [`Shading::lingers`].
    lag: f32,
    buoyancy: f32,
    pub(super) lingers: Option<f32>,
    /// See [`Reach::radius`].
    radius: f32,
    /// The distances between which nothing fades.
    unfaded: [f32; 2],
    pub(super) desync: bool,
    pub(super) smooth_order: bool,
    scales_distances: bool,
    /// How far the world can move its vertices, for each unit of a copy's stretch.
    slack: f32,
    toward_camera: f32,
    pub(super) least_pixels: f32,
    dark: Option<DarkWindow>,
    uniform: [u8; PART_UNIFORM_SIZE],
}

impl StagedPart {
    /// What a host must hold on the GPU.
    pub fn resources(&self) -> &PartResources {
        &self.prepared.resources
    }

    /// Changes when [`resources`](Self::resources) does, and is never reused.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Its uniform block at the stage's time.
    pub fn uniform(&self) -> &[u8; PART_UNIFORM_SIZE] {
        &self.uniform
    }

    /// One that replaces `previous` carries on its motion. [`tick`](Self::tick) must follow.
    pub(super) fn new(prepared: Arc<PreparedPart>, conditions: Conditions, previous: Option<&Self>) -> Self {
        let shading = prepared.part.material.shading();
        let common = shading.common();
        let previous = previous.filter(|old| old.resources().variant.program == prepared.resources.variant.program);
        Self {
            revision: previous
                .filter(|old| *old.resources() == prepared.resources)
                .map_or_else(unique_id, |old| old.revision),
            clocks: previous.map_or_else(|| shading.rates(conditions).map(Clock::new), |old| old.clocks),
            phases: Default::default(),
            lean: Vec3::ZERO,
            spine: prepared.part.mesh.spine(),
            reach: prepared.reach,
            conditions,
            lag: shading.lag(),
            buoyancy: shading.buoyancy(),
            lingers: shading.lingers(),
            radius: 0.0,
            // Lit air fades ray by ray.
            unfaded: [
                if prepared.sources.is_empty() { common.fade_near } else { 0.0 },
                common.fade_far.unwrap_or(f32::INFINITY),
            ],
            desync: common.desync,
            smooth_order: common.smooth_order,
            scales_distances: common.scale_distances,
            slack: match prepared.resources.variant {
                variant if variant.has(Features::ON_GROUND) => 2.0 * MOST_RISE,
                variant if variant.has(Features::GATHERS) => 0.7 * prepared.reach.radius(0.0),
                variant if variant.has(Features::PUFFS) && variant.has(Features::WALLS) => {
                    prepared.reach.core.distances_from(glam::Vec3A::ZERO)[1]
                }
                _ => 0.0,
            },
            toward_camera: common.toward_camera,
            least_pixels: shading.least_pixels(),
            dark: None,
            uniform: [0; PART_UNIFORM_SIZE],
            prepared,
        }
    }

    pub(super) fn shading(&self) -> &dyn Shading {
        self.prepared.part.material.shading()
    }

    pub(super) fn common(&self) -> &Common {
        self.prepared.part.material.common()
    }

    pub(super) fn mesh(&self) -> &Mesh {
        &self.prepared.part.mesh
    }

    pub(super) fn reach(&self) -> &Reach {
        &self.reach
    }

    /// The slope of a copy with that transform and velocity, beside the wind's.
    #[inline]
    pub(super) fn own_lean(&self, transform: &glam::Affine3A, velocity: Vec3) -> Vec3 {
        /// At a half, a jet straight down would turn over.
        const MOST_BUOYANT: f32 = 0.9;
        /// The most that its speed pushes it back along its spine. At 1 it would fold over its own foot.
        const MOST_HEADWIND: f32 = 0.5;
        if self.buoyancy == 0.0 && velocity == Vec3::ZERO {
            return Vec3::ZERO;
        }
        let axis = (transform.matrix3 * (self.spine.end - self.spine.start)).normalize_or(Vec3::Y);
        let buoyant = (Vec3::Y - axis) * (0.5 * self.buoyancy.min(MOST_BUOYANT));
        let (lagging, most_backward) = (velocity * -self.lag, MOST_HEADWIND * (1.0 + buoyant.dot(axis)));
        buoyant + lagging - axis * (lagging.dot(axis) + most_backward).min(0.0)
    }

    /// The same with the wind's.
    #[inline]
    pub(super) fn lean_of(&self, transform: &glam::Affine3A, velocity: Vec3) -> Vec3 {
        (self.lean + self.own_lean(transform, velocity)).clamp_length_max(STEEPEST_LEAN)
    }

    /// Forgets every change of speed, so that the formulas hold as written.
    pub(super) fn reset_clocks(&mut self, conditions: Conditions) {
        self.clocks = self.shading().rates(conditions).map(Clock::new);
    }

    /// How far a copy's trail reaches from the way that it has come.
    pub(super) fn trail_margin(&self, object: &Object) -> f32 {
        (self.shading().trail_radius() + self.reach().flown()) * object.instance.size
    }

    pub(super) fn take_clocks(&mut self, earlier: &Self) {
        self.clocks = earlier.clocks;
    }

    /// Brings the part to `seconds`. A speed that has changed applies from there on.
    pub(super) fn tick(&mut self, seconds: f64, conditions: Conditions) {
        let PreparedPart { part, figure, blues, .. } = &*self.prepared;
        let shading = part.material.shading();
        for (clock, rate) in self.clocks.iter_mut().zip(shading.rates(conditions)) {
            clock.set_rate(rate, seconds);
        }
        // A burst moves by its own age, so it is the same whenever it plays.
        let is_burst = shading.common().life.duration.is_some();
        self.phases = self
            .clocks
            .map(|clock| clock.at(seconds))
            .map(|phase| if is_burst { Phase { cycles: 0.0, ..phase } } else { phase });
        self.lean = shading.lean(conditions);
        (self.conditions, self.reach.wind) = (conditions, conditions.wind.length());
        self.radius = self.reach.radius(self.lean.length());
        self.dark = shading.dark_window(&self.phases, *blues).filter(|_| !is_burst);
        let gust = if self.lean == Vec3::ZERO || is_burst { 0.0 } else { Clock::new(GUST_RATE).at(seconds).cycles };
        let (card, own) = self.uniform.split_at_mut(size_of::<CardUniform>());
        write_prefix(card, &CardUniform { gust, ..shading.common().uniform(&part.mesh) });
        shading.write_uniform(
            Moment { phases: &self.phases, mesh: &part.mesh, conditions, card_radius: figure.card_radius },
            own,
        );
    }

    /// A copy's offset in every cycle, in 0..1.
    #[inline]
    pub(super) fn phase_of(&self, object: &Object) -> f32 {
        if self.desync { object.instance.phase } else { object.own_phase }
    }

    /// What multiplies the material's distances, for a copy of that size.
    #[inline]
    pub(super) fn distance_scale(&self, size: f32) -> f32 {
        if self.scales_distances { size } else { 1.0 }
    }

    /// How much nearer than its place a copy of that size is drawn, in metres.
    #[inline]
    pub(super) fn pull(&self, size: f32) -> f32 {
        self.toward_camera * self.distance_scale(size)
    }

    /// Of a sphere about the origin of a copy with that stretch, which holds the copy.
    #[inline]
    pub(super) fn radius(&self, stretch: f32) -> f32 {
        self.radius * stretch + self.pull(stretch)
    }

    /// How far the ground, a wall or a ceiling can move a copy's vertices out of its reach.
    #[inline]
    pub(super) fn slack(&self, object: &Object) -> f32 {
        self.slack_at(object.stretch)
    }

    #[inline]
    pub(super) fn slack_at(&self, stretch: f32) -> f32 {
        self.slack * stretch
    }

    /// Whether nothing fades between these distances from the eye, for copies between these sizes.
    #[inline]
    pub(super) fn is_unfaded(&self, [nearest, farthest]: [f32; 2], [least, most]: [f32; 2]) -> bool {
        nearest >= self.unfaded[0] * self.distance_scale(most)
            && farthest <= self.unfaded[1] * self.distance_scale(least)
    }

    /// Whether light of this strength is too faint to see.
    #[inline]
    pub(super) fn is_too_faint(&self, strength: f32) -> bool {
        self.prepared.peak * strength < INVISIBLE
    }

    #[inline]
    pub(super) fn is_switched_off(&self, object: &Object) -> bool {
        self.dark.is_some_and(|dark| dark.holds(self.phase_of(object)) && object.instance.light.min_element() >= 0.0)
    }

    /// Whether it blinks down to nothing.
    pub(super) fn goes_dark(&self) -> bool {
        self.dark.is_some()
    }

    /// Whether the trimmed mesh holds all that this copy shows now.
    pub(super) fn outline_holds(&self, object: &Object) -> bool {
        self.shading().outline_holds(&self.phases, self.phase_of(object))
    }

    /// For a lamp: its light at the mesh's first vertex. `age` counts for a burst.
    pub(super) fn lamp(&self, object: &Object, age: f32) -> Option<LampLight> {
        let of_burst = || self.shading().rates(self.conditions).map(|rate| Clock::new(rate).at(age.into()));
        let phases = if self.common().life.duration.is_some() { of_burst() } else { self.phases };
        self.shading().lamp(&phases, self.phase_of(object), self.mesh().vertex(0).color.z)
    }
}
