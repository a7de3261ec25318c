//! Beams of light: window shafts and spotlight cones.
//!
//! From the side a beam is one card. End-on and from inside, a tube around it takes over, whose
//! streaks run together at the source as real rays do.

use glam::{Vec2, Vec3};

use super::LENGTHS;
use super::builder::{Builder, Corner, around, steps};
use crate::math::smoothstep;
use crate::params::params;
use crate::{MeshData, Role, Volume};

/// The card reaches this far past the nominal edge, which lies halfway down its soft side.
const MARGIN: f32 = 1.3;
/// The brightness of the card, and of the tube, of which two layers are seen from outside. The
/// tube's point, where the eye looks down the whole beam, has 1.
const CARD_SHARE: f32 = 0.4;
const SHELL_SHARE: f32 = 0.22;
const ROWS: u32 = 14;

/// Where a turn around the tube reads the texture: back and forth over its bright middle, so that
/// the tube has no seam, and unevenly, so that it shows no symmetry.
const SHELL_U: [f32; 9] = [0.27, 0.62, 0.4, 0.74, 0.33, 0.58, 0.45, 0.7, 0.27];
/// The share of the length over which the tube closes to a point at the source.
const NOSE: f32 = 0.3;

/// A beam from the origin to `end`. `section` holds its half-axes for a radius of 1; without it,
/// the beam is round and runs along Y.
fn beam(end: Vec3, section: Option<[Vec3; 2]>, radii: [f32; 2], brightness: impl Fn(f32) -> f32) -> MeshData {
    let widest = radii[0].max(radii[1]);
    let radius = |along: f32| radii[0] + (radii[1] - radii[0]) * along;
    let corner = |along: f32, offset: Vec3, uv: Vec2, share: f32| Corner {
        position: end * along + offset,
        // A `contraction` of the widest radius takes every vertex to the axis.
        normal: offset.normalize_or(Vec3::X),
        uv,
        color: Vec3::splat(brightness(along) * share).extend(offset.length() / widest),
        pivot: end * along,
    };
    // Rows are closer near the source, where a cone's texture is squeezed most.
    let rows = steps(ROWS).map(|row| row * (0.5 + 0.5 * row));
    let mut builder = Builder::default();
    builder.grid(Role::Card, steps(4), rows.clone(), |u, along| {
        corner(along, Vec3::X * (2.0 * u - 1.0) * radius(along), Vec2::new(u, along), CARD_SHARE)
    });
    let [a, b] = section.unwrap_or([Vec3::X, Vec3::Z]);
    builder.grid(Role::Shell, steps(24), rows, |turn, along| {
        let (point, fold) = (around(turn), turn * (SHELL_U.len() - 1) as f32);
        let from = (fold as usize).min(SHELL_U.len() - 2);
        let u = SHELL_U[from] + (SHELL_U[from + 1] - SHELL_U[from]) * (fold - from as f32);
        let closed = (1.0 - along / NOSE).max(0.0).powi(3);
        // The texture fades in at its top, and the point must stay bright.
        // Rays that met in it would make a star, so they start farther on.
        let uv = Vec2::new(0.5 + (u - 0.5) * smoothstep(0.3 * NOSE, 2.0 * NOSE, along), along.max(0.12));
        let share = SHELL_SHARE + (1.0 - SHELL_SHARE) * closed * closed;
        corner(along, (a * point.x + b * point.y) * (radius(along) - radii[0] * closed), uv, share)
    });
    MeshData { volume: Some(Volume { start: Vec3::ZERO, end, radii, section }), ..builder.data }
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
        beam(direction * self.length, Some(section), [radius, radius + widening], |_| 1.0)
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
    /// The `contraction` that takes it to its axis.
    pub fn widest_radius(&self) -> f32 {
        self.radii()[1]
    }

    fn radii(&self) -> [f32; 2] {
        [0.0, self.length].map(|along| (self.lens_radius + along * self.angle.to_radians().tan()) * MARGIN.sqrt())
    }

    pub(super) fn build(&self) -> MeshData {
        let radii = self.radii();
        // Light thins with the square of the radius, and the lit depth grows with the radius.
        let brightness = |along: f32| (1.0 + 0.15 * (radii[1] / radii[0] - 1.0).min(25.0) * along).recip();
        beam(Vec3::NEG_Y * self.length, None, radii, brightness)
    }
}
