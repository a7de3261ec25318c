//! One colour for a whole fire.

use glam::{Vec3, Vec4Swizzles};

use super::{Effect, Material, Part};
use crate::{Color, Mesh, MeshData};

/// The colour of the presets' fires.
pub const FIRE_COLOR: Color = Color::rgb(1.0, 0.3, 0.05);

/// Hue in sixths of a turn from red, saturation, and value.
fn to_hsv(color: Vec3) -> Vec3 {
    let (most, top) = (color.max_element(), color.max_position());
    let chroma = most - color.min_element();
    let hue = 2.0 * top as f32 + (color[(top + 1) % 3] - color[(top + 2) % 3]) / chroma.max(1e-12);
    Vec3::new(hue, chroma / most.max(1e-12), most)
}

fn from_hsv(Vec3 { x: hue, y: saturation, z: value }: Vec3) -> Vec3 {
    let from_channel = (hue - Vec3::new(0.0, 2.0, 4.0) + 3.0).rem_euclid(Vec3::splat(6.0)) - 3.0;
    value * (1.0 - saturation * (from_channel.abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE))
}

/// A colour of an orange fire, as it is in a fire of the colour `wanted`.
fn recolored(color: Vec3, wanted: Vec3) -> Vec3 {
    let [own, usual, wanted] = [color, FIRE_COLOR.to_rgb(), wanted].map(|color| to_hsv(color.max(Vec3::ZERO)));
    // Heat runs toward the bright hues: from red to yellow, and from blue to cyan.
    let hotter = if wanted.x.rem_euclid(2.0) < 1.0 && wanted.x.rem_euclid(6.0) < 4.0 { 1.0 } else { -1.0 };
    let value = own.z * (1.0 + (wanted.z / usual.z - 1.0) * own.y);
    from_hsv(Vec3::new(wanted.x + hotter * (own.x - usual.x), (own.y * wanted.y / usual.y).min(1.0), value))
}

impl Effect {
    /// A fire in another colour: its flames, its glow, and the light on its smoke. [`FIRE_COLOR`]
    /// changes nothing. The effect's own ramps and glows are taken to be of that colour.
    #[must_use]
    pub fn with_fire_color(mut self, color: Color) -> Self {
        if color == FIRE_COLOR || !color.0.is_finite() {
            return self;
        }
        let recolor = |old: glam::Vec4| recolored(old.xyz(), color.to_rgb()).extend(old.w);
        for Part { material, mesh, .. } in &mut self.parts {
            match material {
                Material::Glow(glow) => glow.color = Color(recolor(glow.color.0)),
                Material::Smoke(smoke) => {
                    smoke.ramp.stops.iter_mut().for_each(|(_, stop)| *stop = Color(recolor(stop.0)));
                    smoke.firelight = Color(recolor(smoke.firelight.0));
                    if smoke.burns_until > 0.0 && smoke.trail.seconds.is_none() {
                        let colors = mesh.data().colors.iter().copied().map(recolor).collect();
                        *mesh = Mesh::new(MeshData { colors, ..mesh.data().clone() }).unwrap_or_else(|_| mesh.clone());
                    }
                }
                Material::Sparks(sparks) => {
                    sparks.ramp.stops.iter_mut().for_each(|(_, stop)| *stop = Color(recolor(stop.0)))
                }
                Material::Shaft(_) => {}
            }
        }
        self
    }
}
