//! What `trim_hidden` cuts from a puff that overlaps the largest one on screen. Twin of `trim_hidden` in WGSL.

use glam::{Vec2, Vec3};

use crate::Smoke;
use crate::math::smoothstep;

/// A puff is about opaque within this fraction of its radius.
const SOLID_RADIUS: f32 = 0.55;
/// The side toward the largest puff keeps at least this fraction of its width.
const MIN_WIDTH: f32 = 0.35;
/// Between these distances on screen, in its own radii, a puff comes out from behind the largest.
const EMERGING: [f32; 2] = [0.1, 0.55];

/// Between these distances before the largest, it is whole again, since a wall or a figure may stand between them.
const IN_FRONT: [f32; 2] = [0.7, 1.5];

/// The largest puff makes up for what it hides: it fades as this many layers would, and its vertex alpha is that many
/// times as far above erosion's.
const CORE_LAYERS: f32 = 1.6;
pub(super) const CORE_THICKENING: f32 = 1.25;

pub(super) fn constants() -> String {
    let ([hidden, emerged], [beside, before]) = (EMERGING, IN_FRONT);
    format!(
        "const SOLID_RADIUS: f32 = {SOLID_RADIUS:?};\nconst MIN_WIDTH: f32 = {MIN_WIDTH:?};\nconst EMERGING = vec2({hidden:?}, {emerged:?});\nconst IN_FRONT = vec2({beside:?}, {before:?});\nconst CORE_THICKENING: f32 = {CORE_THICKENING:?};\n"
    )
}

/// Multiplies the largest puff's radius, since that hides less as it erodes.
#[inline]
pub(super) fn solidity(material: &Smoke, life_fraction: f32) -> f32 {
    material.erosion_over_life.at(life_fraction).max(1.0).recip()
}

/// Multiplies its opacity, where the cloud's life leaves that much of it.
#[inline]
pub(super) fn core_gain(life_opacity: f32) -> f32 {
    let opacity = life_opacity.clamp(1e-3, 1.0);
    (1.0 - (1.0 - opacity).powf(CORE_LAYERS)) / opacity
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Trim {
    /// A unit vector on its card, toward the largest puff.
    toward: Vec2,
    /// The fraction of its radius that it loses on that side.
    cut: f32,
    /// Multiplies the whole card.
    scale: f32,
}

impl Trim {
    pub const NONE: Self = Self { toward: Vec2::X, cut: 0.0, scale: 1.0 };

    /// `to_core` is along its card's axes and toward the eye. Both it and `core_radius` are in its own radii. `strength` is in 0..1.
    #[inline]
    pub fn new(to_core: Vec3, core_radius: f32, strength: f32) -> Self {
        let (toward, distance) = to_core.truncate().normalize_and_length();
        let emerged = smoothstep(EMERGING[0], EMERGING[1], distance);
        let width = (distance / SOLID_RADIUS - core_radius).clamp(MIN_WIDTH, 1.0);
        let behind = strength * smoothstep(0.0, SOLID_RADIUS, to_core.z);
        let beside = strength * (1.0 - smoothstep(IN_FRONT[0], IN_FRONT[1], -to_core.z));
        Self { toward, cut: (1.0 - width) * emerged * beside, scale: 1.0 + (emerged - 1.0) * behind }
    }

    /// Returns the point of the whole card that is drawn at a point.
    #[inline]
    pub fn undo(&self, point: Vec2) -> Vec2 {
        let facing = 0.5 + 0.5 * point.normalize_or_zero().dot(self.toward);
        point / ((1.0 - self.cut * facing * facing) * self.scale).max(1e-6)
    }

    /// The fraction of its area that is left.
    #[inline]
    pub fn area(&self) -> f32 {
        (1.0 - self.cut * (0.75 - 0.27 * self.cut)) * self.scale * self.scale
    }
}
