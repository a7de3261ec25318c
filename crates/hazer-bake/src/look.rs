//! The materials and the camera that a bake starts with.

use std::f32::consts::TAU;

use hazer::glam::{DVec2, Vec2, Vec3};
use hazer::{Blend, Camera, Color, Common, Layer, Shaft, Texture, patterns};

use crate::Occluders;
use crate::beams::Beam;
use crate::projector::Source;

/// The light of a view down a whole shaft.
const SUN_BRIGHTNESS: f32 = 0.6;
const SPOT_BRIGHTNESS: f32 = 5.0;
/// A cone has lost three quarters of its light at this share of its length.
const SPOT_FALLOFF: f32 = 0.12;

/// Three digits keep the scene file readable.
fn rounded(value: f32) -> f32 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

pub(crate) fn material(source: &Source) -> Shaft {
    let hue = source.color.max(Vec3::ZERO) / source.color.max_element().max(1e-6);
    let lit_air = |tint: Vec3, brightness: f32| Shaft {
        solid: true,
        color: Color((hue * tint).map(rounded).extend(1.0)),
        intensity: rounded(brightness / source.scale),
        blend: Blend::Soft,
        common: Common { dither: true, ..Common::default() },
        ..Shaft::default()
    };
    if source.projector.focus.is_some() {
        return Shaft { falloff: Some(rounded(SPOT_FALLOFF * source.scale)), ..lit_air(Vec3::ONE, SPOT_BRIGHTNESS) };
    }
    let dust = patterns::Dust { haze: 0.7, motes: 0.0, size: 128, ..Default::default() };
    Shaft {
        dust: Layer { texture: Texture::generate(dust).ok(), scroll: DVec2::new(0.011, -0.007), ..Layer::default() },
        dust_amount: 0.45,
        // Dust warms white light.
        ..lit_air(Vec3::new(1.0, 0.9, 0.72), SUN_BRIGHTNESS)
    }
}

/// Looks at the largest shaft from the side, from as far as the room allows. `None` without any.
pub(crate) fn camera(occluders: &Occluders<'_>, sources: &[Source], beams: &[Vec<Beam>]) -> Option<Camera> {
    let (source, beams) = sources.iter().zip(beams).find(|(_, beams)| !beams.is_empty())?;
    let beam = beams.iter().max_by(|a, b| a.volume().total_cmp(&b.volume()))?;
    let place = beam.outline.center();
    let [start, end] = beam.planes.map(|plane| source.projector.point(place, plane.at(place)));
    let (look_at, low) = (start.midpoint(end), start.lerp(end, 0.6));
    let candidates = (0..24).map(|step| {
        let level = Vec2::from_angle(TAU * step as f32 / 24.0);
        let direction = Vec3::new(level.x, 0.0, level.y);
        let free = occluders.reach(low, direction);
        // Out through a door there is no wall to stop at.
        let distance = 0.9 * free.min(if free.is_finite() { 1.6 } else { 0.8 } * beam.length);
        (distance * direction.cross(source.projector.forward).length(), low + direction * distance)
    });
    let position = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?.1;
    let round = |point: Vec3| point.map(|value| (value * 100.0).round() / 100.0);
    Some(Camera { position: round(position), look_at: round(look_at), fov: 60.0 })
}
