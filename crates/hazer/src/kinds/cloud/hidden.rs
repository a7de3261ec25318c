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

pub(super) fn constants() -> String {
    let [hidden, emerged] = EMERGING;
    format!(
        "const SOLID_RADIUS: f32 = {SOLID_RADIUS:?};\nconst MIN_WIDTH: f32 = {MIN_WIDTH:?};\nconst EMERGING = vec2({hidden:?}, {emerged:?});\n"
    )
}

/// Multiplies the largest puff's radius, since that hides less as it erodes.
#[inline]
pub(super) fn solidity(material: &Smoke, life_fraction: f32) -> f32 {
    material.erosion_over_life.at(life_fraction).max(1.0).recip()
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

    /// `to_core` is along its card's axes and toward the eye. Both it and `core_radius` are in its own radii.
    #[inline]
    pub fn new(to_core: Vec3, core_radius: f32) -> Self {
        let (toward, distance) = to_core.truncate().normalize_and_length();
        let emerged = smoothstep(EMERGING[0], EMERGING[1], distance);
        let width = (distance / SOLID_RADIUS - core_radius).clamp(MIN_WIDTH, 1.0);
        let behind = smoothstep(0.0, SOLID_RADIUS, to_core.z);
        Self { toward, cut: (1.0 - width) * emerged, scale: 1.0 + (emerged - 1.0) * behind }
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
