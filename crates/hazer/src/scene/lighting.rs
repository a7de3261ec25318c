//! The light of a scene file, which its level's preview and its effects share.

use glam::Vec3;

use super::Scene;
use super::level::{self, LightKind};
use crate::{Light, LightShape, Lighting};

/// Exporters disagree on units, so the brightest light is always shown at this strength: a sun's,
/// or without one, a lamp's at one metre.
const SUN_STRENGTH: f32 = crate::lighting::DAYLIGHT;
const LAMP_STRENGTH: f32 = 8.0;

impl Scene {
    /// Its ambient light, its sun, and the lamps among a level's `lights`. With neither sun nor
    /// lamp, it has the default [`Lighting`]'s light.
    pub fn lighting(&self, lights: &[level::Light]) -> Lighting {
        let (suns, lamps): (Vec<_>, Vec<_>) = lights.iter().partition(|light| light.kind == LightKind::Sun);
        let own_sun =
            suns.into_iter().filter(|sun| sun.intensity > 0.0).max_by(|a, b| a.intensity.total_cmp(&b.intensity));
        let brightest_lamp = lamps.iter().map(|lamp| lamp.intensity).fold(1e-9, f32::max);
        let exposure = own_sun.map_or(LAMP_STRENGTH / brightest_lamp, |sun| SUN_STRENGTH / sun.intensity);

        let direction = self.settings.sun.try_normalize().or(own_sun.map(|sun| sun.direction));
        let color = own_sun.map_or(Vec3::ONE, |sun| sun.color) * self.settings.sun_color.to_rgb() * SUN_STRENGTH;
        let sun = direction.map(|direction| Light::new(LightShape::Sun { direction }, color));
        let lamp = |&level::Light { position, direction, range, kind, color, intensity, .. }: &level::Light| {
            let range = range.unwrap_or(f32::INFINITY);
            let shape = match kind {
                LightKind::Spot(angles) => LightShape::Spot { position, range, direction, angles },
                _ => LightShape::Point { position, range },
            };
            Light::new(shape, color * intensity * exposure)
        };
        let lights: Vec<Light> = sun.into_iter().chain(lamps.into_iter().map(lamp)).collect();
        Lighting {
            ambient: self.preview.ambient.to_rgb(),
            lights: if lights.is_empty() { Lighting::default().lights } else { lights },
        }
    }
}
