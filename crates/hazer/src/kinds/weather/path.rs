//! The line that one drop falls along, and what the world does to it.

use glam::{Vec2, Vec3, Vec3A, Vec4Swizzles};

use super::keys::Weather;
use crate::Corner;
use crate::part::SKY_DISTANCE;
use crate::shader::{MAX_LIGHTS, gpu_struct};
use crate::world::{Filter, RayCaster};

/// The box round the eye that holds a drop's anchor is this much lower than it is wide.
pub(super) const FLATNESS: f32 = 0.6;
/// The smallest of those boxes, as a fraction of the largest. Small ones crowd drops where they are large on screen.
pub(super) const MIN_EXTENT: f32 = 0.15;
/// A drop passes its anchor at this fraction of its life, so that little of it is spent under the ground.
pub(super) const START: f32 = 0.65;

/// A drop's flags, after one for each light that reaches it. It lands on open ground, and it has room to wander.
pub(super) const SPLASHES: u32 = 1 << MAX_LIGHTS;
pub(super) const HAS_ROOM: u32 = 2 << MAX_LIGHTS;

pub(super) const SPLASH_SECONDS: f32 = 0.16;

/// What stops a drop. A sky that is a mesh casts no shadow, and a figure is not worth a new ray in each frame.
const SHELTERS: Filter = Filter::EdgedShadowCasters;

gpu_struct! {
    pub(super) struct DropRecord {
        /// The wind along X and Z that its ray was cast for, in m/s.
        wind: Vec2,
        /// The fraction of its life at which it lands. It is 0 under a roof, and until its ray is cast.
        reach: f32,
        flags: f32,
    }
}

gpu_struct! {
    /// A drop that may be in view.
    pub(super) struct ShownDrop {
        /// These three are its [`DropRecord`].
        wind: Vec2,
        reach: f32,
        flags: f32,
        position: Vec3,
        padding: f32,
        randoms: Vec3,
        more_padding: f32,
    }
}

/// A drop's random numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    pub position: Vec3A,
    /// The first rises with its index, and says from which density on it falls. The others give the next two.
    pub randoms: Vec3,
    /// Its box's half size, as a fraction of the radius.
    pub extent: Vec3A,
    /// Its offset in the cycle of its life.
    pub offset: f32,
}

impl Seed {
    pub fn of(corner: &Corner) -> Self {
        let [extent, offset] = corner.color.yz().to_array();
        let extent = Vec3A::new(1.0, FLATNESS, 1.0) * (MIN_EXTENT + (1.0 - MIN_EXTENT) * extent);
        Self { position: corner.normal.into(), randoms: corner.color.xyz(), extent, offset }
    }

    /// The copy of its anchor that is nearest to `center`. Twin of that in `shade_vertex`.
    pub fn anchor(&self, center: Vec3A, radius: f32, phase: f32) -> Vec3A {
        let half_size = self.extent * radius;
        center + (2.0 * (self.position + phase - center / (2.0 * half_size)).fract_gl() - 1.0) * half_size
    }
}

/// A drop's whole fall, if nothing stopped it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trajectory {
    pub start: Vec3,
    pub end: Vec3,
}

impl Trajectory {
    /// For an object of that size.
    pub fn new(weather: &Weather, size: f32, anchor: Vec3A, wind: Vec2) -> Self {
        let whole = Vec3::new(wind.x, -weather.speed, wind.y) * weather.lifetime * size;
        let start = Vec3::from(anchor) - whole * START;
        Self { start, end: start + whole }
    }

    /// Where the drop has come from. That is steeply above it in any wind, or no snow would reach a street between houses.
    pub fn sky(&self) -> Vec3 {
        const MAX_SLOPE: f32 = 0.25;
        let upstream = self.start - self.end;
        let slope = (upstream.with_y(0.0) / upstream.y.max(1e-6)).clamp_length_max(MAX_SLOPE);
        self.start + slope.with_y(1.0) * SKY_DISTANCE
    }

    /// Its `reach` and its flags.
    pub fn cast(&self, weather: &Weather, size: f32, rays: &RayCaster<'_>) -> (f32, u32) {
        /// As a reach: it lands long after its life.
        const NEVER: f32 = 100.0;
        /// A splash stands on ground whose normal is at least this steep.
        const MIN_LEVELNESS: f32 = 0.8;
        if weather.only_in_beams || rays.world.is_empty() {
            return (NEVER, HAS_ROOM);
        }
        if rays.is_blocked(self.start, self.sky(), SHELTERS) {
            return (0.0, 0);
        }
        let (hit, length) = (rays.first_hit(self.start, self.end, SHELTERS), self.start.distance(self.end).max(1e-6));
        let reach = hit.map_or(NEVER, |hit| (1.0 - hit.point.distance(self.end) / length).max(0.0));
        let is_open = |center: Vec3, radius: f32| {
            let is_blocked = |side: Vec3| rays.is_blocked(center - side * radius, center + side * radius, SHELTERS);
            reach > 0.0 && radius > 0.0 && !is_blocked(Vec3::X) && !is_blocked(Vec3::Z)
        };
        // The rays run along a square's axes, and a wall may cut its corner.
        let (splash, wander) = (0.75 * weather.splash * size, 1.5 * weather.wander * size);
        let splashes = hit.is_some_and(|hit| {
            hit.normal.y.abs() > MIN_LEVELNESS && is_open(hit.point + Vec3::Y * 0.3 * splash, splash)
        });
        let has_room = is_open(self.start.lerp(self.end, 0.5 * reach.min(1.0)), wander);
        (reach, u32::from(splashes) * SPLASHES + u32::from(has_room) * HAS_ROOM)
    }

    /// The nearest position to `point` that it passes before it lands.
    pub fn nearest_to(&self, point: Vec3, reach: f32) -> Vec3 {
        /// It stays this fraction of its fall off the ground, so that the ground does not shade it.
        const MARGIN: f32 = 0.01;
        let whole = self.end - self.start;
        let along = (point - self.start).dot(whole) / whole.length_squared().max(1e-12);
        self.start + whole * along.min(reach.min(1.0) - MARGIN).max(0.0)
    }
}
