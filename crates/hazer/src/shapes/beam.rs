//! Beams of light: window shafts and spotlight cones.
//!
//! From the side a beam is one card. End-on and from inside, a tube around it takes over, whose
//! streaks run together at the source as real rays do.

use glam::{Vec2, Vec3};

use super::LENGTHS;
use super::builder::{Builder, Corner, around, steps};
use crate::params::params;
use crate::{MeshData, Role, Volume};

/// The card reaches this far past the nominal edge, which lies halfway down its soft side.
const MARGIN: f32 = 1.3;
/// The tube's brightness, relative to the card's. From outside, two layers of it are seen.
const SHELL_SHARE: f32 = 0.6;
const ROWS: u32 = 10;

/// A beam from the origin to `end`. `section` holds its half-axes for a radius of 1.
fn beam(end: Vec3, section: [Vec3; 2], radii: [f32; 2], brightness: impl Fn(f32) -> f32) -> MeshData {
    let widest = radii[0].max(radii[1]);
    let corner = |along: f32, offset: Vec3, u: f32, share: f32| {
        let offset = offset * (radii[0] + (radii[1] - radii[0]) * along);
        Corner {
            position: end * along + offset,
            // A `contraction` of the widest radius takes every vertex to the axis.
            normal: offset.normalize_or(Vec3::X),
            uv: Vec2::new(u, along),
            color: Vec3::splat(brightness(along) * share).extend(offset.length() / widest),
            pivot: end * along,
        }
    };
    // Rows are closer near the source, where a cone's texture is squeezed most.
    let rows = steps(ROWS).map(|row| row * (0.35 + 0.65 * row));
    let mut builder = Builder::default();
    builder.grid(Role::Card, steps(4), rows.clone(), |u, along| corner(along, Vec3::X * (2.0 * u - 1.0), u, 1.0));
    builder.grid(Role::Shell, steps(24), rows, |turn, along| {
        let point = around(turn);
        // Back and forth over the texture's bright middle, so that the tube has no seam.
        let u = 0.28 + 0.44 * (2.0 * (2.0 * turn).fract() - 1.0).abs();
        corner(along, section[0] * point.x + section[1] * point.y, u, SHELL_SHARE)
    });
    MeshData { volume: Some(Volume { start: Vec3::ZERO, end, radii, section: Some(section) }), ..builder.data }
}

params! {
    /// Sunlight through a window. The origin is the window's middle, and the room lies toward +Z.
    /// For a skylight, turn the object 90° about X.
    pub struct WindowShaft {
        /// The window's width.
        width: f32 = 1.4, "m", LENGTHS;
        /// The window's height.
        height: f32 = 1.8, "m", LENGTHS;
        /// How far the light reaches.
        length: f32 = 7.0, "m", LENGTHS;
        /// How steeply the light falls.
        elevation: f32 = 35.0, "°", -80.0..=80.0;
        /// How far the light turns toward +X.
        azimuth: f32 = 0.0, "°", -80.0..=80.0;
        /// The angle by which the shaft widens.
        spread: f32 = 4.0, "°", 0.0..=60.0;
    }
}

impl WindowShaft {
    pub(super) fn build(&self) -> MeshData {
        let [fall, turn] = [self.elevation, self.azimuth].map(|angle| Vec2::from_angle(angle.to_radians()));
        let direction = Vec3::new(fall.x * turn.y, -fall.y, fall.x * turn.x);
        let longer = self.width.max(self.height);
        let section = [Vec3::X * self.width / longer, Vec3::Y * self.height / longer];
        let radius = MARGIN * longer / 2.0;
        let widening = self.length * (self.spread.to_radians() / 2.0).tan();
        beam(direction * self.length, section, [radius, radius + widening], |_| 1.0)
    }
}

params! {
    /// A spotlight's cone. The lamp is at the origin, and shines down −Y.
    pub struct Cone {
        /// How far the light reaches.
        length: f32 = 6.0, "m", LENGTHS;
        /// The angle between the axis and the cone's side.
        angle: f32 = 20.0, "°", 0.0..=80.0;
        /// The radius of the lamp's lens.
        lens_radius: f32 = 0.1, "m", LENGTHS;
    }
}

impl Cone {
    pub(super) fn build(&self) -> MeshData {
        let far_radius = self.lens_radius + self.length * self.angle.to_radians().tan();
        let radii = [self.lens_radius, far_radius].map(|radius| radius * MARGIN.sqrt());
        // Light thins with the square of the radius, and the lit depth grows with the radius.
        let brightness = |along: f32| (1.0 + 0.15 * (far_radius / self.lens_radius - 1.0).min(25.0) * along).recip();
        beam(Vec3::NEG_Y * self.length, [Vec3::X, Vec3::Z], radii, brightness)
    }
}
