//! The air round a lamp, which is cut to the world at run time. The triangles only hold it.

use glam::{Vec2, Vec3, Vec4};

use super::LENGTHS;
use super::builder::{Builder, Corner, around, steps};
use crate::params::params;
use crate::{Air, MeshData, Role};

/// A closed hexagonal tube down the Y axis, between two heights with their inner radii.
fn hull(ends: [(f32, f32); 2], air: Air) -> MeshData {
    let mut builder = Builder::default();
    builder.grid(Role::Card, steps(6), steps(3), |turn, ring| {
        let (height, radius) = ends[usize::from(ring > 0.5)];
        // The beam's own hexagon may be turned any way within this one.
        let flat = around(turn) * radius * if ring == 0.0 || ring == 1.0 { 0.0 } else { 4.0 / 3.0 };
        Corner {
            position: Vec3::new(flat.x, height, flat.y),
            normal: Vec3::Y,
            uv: Vec2::ZERO,
            color: Vec4::ONE,
            pivot: Vec3::ZERO,
        }
    });
    MeshData { air: Some(air), ..builder.data }
}

params! {
    /// The air that a spot light reaches. The lamp is at the origin, and shines down −Y.
    pub struct Beam {
        /// How far the light reaches.
        length: f32 = 6.0, "m", LENGTHS;
        /// The angle between the axis and the cone's side. Past 60°, no more air shows.
        angle: f32 = 22.0, "°", 0.0..=180.0;
        /// The radius of the lamp's lens.
        lens_radius: f32 = 0.1, "m", LENGTHS;
    }
}

impl Beam {
    pub(super) fn build(&self) -> MeshData {
        let Self { length, angle, lens_radius } = *self;
        let spread = angle.clamp(0.5, 60.0).to_radians().tan();
        hull([(0.0, lens_radius), (-length, lens_radius + length * spread)], Air::Cone { length, spread, lens_radius })
    }
}

params! {
    /// The air that a point light at the origin reaches.
    pub struct Bulb {
        /// How far the light reaches.
        radius: f32 = 4.0, "m", LENGTHS;
    }
}

impl Bulb {
    pub(super) fn build(&self) -> MeshData {
        hull([(self.radius, self.radius), (-self.radius, self.radius)], Air::Ball { radius: self.radius })
    }
}
