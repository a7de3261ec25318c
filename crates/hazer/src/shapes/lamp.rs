//! Cards for glows.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4};

use super::LENGTHS;
use super::builder::{Builder, Corner, around};
use crate::params::params;
use crate::{MeshData, Role};

/// An octagon around a round glow shades 17% fewer pixels than a square.
fn add_lamp(builder: &mut Builder, pivot: Vec3, size: f32, blue: f32) {
    let corner = |index: u32| {
        let outward = around((index as f32 + 0.5) / 8.0);
        let point = outward * 0.5 / (PI / 8.0).cos();
        Corner {
            position: pivot + point.extend(0.0) * size,
            normal: outward.extend(0.0),
            uv: Vec2::new(0.5 + point.x, 0.5 - point.y),
            color: Vec4::new(1.0, 1.0, blue, 1.0),
            pivot,
        }
    };
    builder.fan(Role::Card, (0..8).map(corner));
}

params! {
    /// One lamp's card, around the origin.
    pub struct Lamp {
        /// The halo's diameter.
        size: f32 = 1.5, "m", LENGTHS;
        /// Where its middle lies.
        center: Vec3 = Vec3::ZERO, "m", -10_000.0..=10_000.0;
    }
}

impl Lamp {
    pub(super) fn build(&self) -> MeshData {
        let mut builder = Builder::default();
        add_lamp(&mut builder, self.center, self.size, 1.0);
        builder.data
    }
}

params! {
    /// Lamps on a line along X, centred on the origin.
    pub struct LampString {
        /// How many lamps there are.
        count: u32 = 12, "", 2.0..=10_000.0;
        /// From the first lamp to the last.
        length: f32 = 6.0, "m", LENGTHS;
        /// How far the middle hangs below the ends.
        sag: f32 = 0.5, "m", -10_000.0..=10_000.0;
        /// Each halo's diameter.
        size: f32 = 0.6, "m", LENGTHS;
    }
}

impl LampString {
    pub(super) fn build(&self) -> MeshData {
        let mut builder = Builder::default();
        for lamp in 0..self.count {
            let x = 2.0 * lamp as f32 / (self.count - 1) as f32 - 1.0;
            let pivot = Vec3::new(x * self.length / 2.0, self.sag * (x * x - 1.0), 0.0);
            add_lamp(&mut builder, pivot, self.size, lamp as f32 / self.count as f32);
        }
        builder.data
    }
}
