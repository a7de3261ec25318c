//! Turns a level's lights into the preview's uniform.

use hazer::glam::{Mat4, Vec3, Vec4};
use hazer::scene::level::{Light, LightKind};
use hazer::{Bounds, ColorSpace, Level, Scene};

/// The lamps nearest to the camera are lit, up to this many.
pub(super) const MOST_LAMPS: usize = 16;
pub(super) const SHADOW_SIDE: u32 = 2048;
/// In a larger level, shadows reach only this many metres from the camera, or this many times as far
/// as the scene's own camera looks, which holds in any unit.
const SHADOW_REACH: f32 = 40.0;
const SHADOW_REACH_IN_LOOKS: f32 = 3.0;
/// Exporters disagree on units, so the brightest light is always shown at this strength: a sun's,
/// or without one, a lamp's at one metre.
const SUN_STRENGTH: f32 = 3.0;
const LAMP_STRENGTH: f32 = 8.0;

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Lighting {
    pub shadow_from_world: Mat4,
    to_sun: Vec4,
    sun_color: Vec4,
    ambient: Vec4,
    lamps: [[Vec4; 3]; MOST_LAMPS],
}

impl Lighting {
    pub fn has_shadow(&self) -> bool {
        self.to_sun.w > 0.0
    }
}

pub(super) struct Lights {
    sun: Option<Light>,
    lamps: Vec<Light>,
    exposure: f32,
}

impl Lights {
    pub fn new(level: &Level) -> Self {
        let sun = level.sun().filter(|sun| sun.intensity > 0.0).cloned();
        let lamps: Vec<Light> = level.lights.iter().filter(|light| light.kind != LightKind::Sun).cloned().collect();
        let brightest_lamp = lamps.iter().map(|lamp| lamp.intensity).fold(1e-9, f32::max);
        let exposure = sun.as_ref().map_or(LAMP_STRENGTH / brightest_lamp, |sun| SUN_STRENGTH / sun.intensity);
        Self { sun, lamps, exposure }
    }

    pub fn lamp_count(&self) -> usize {
        self.lamps.len().min(MOST_LAMPS)
    }

    pub fn uniform(&mut self, bounds: Bounds, eye: Vec3, scene: &Scene) -> Lighting {
        let is_gamma = scene.settings.color_space == ColorSpace::Gamma;
        let mut lighting =
            Lighting { ambient: scene.preview.ambient.0.with_w(f32::from(is_gamma)), ..Default::default() };
        let sun_color = self.sun.as_ref().map_or(Vec3::ONE, |sun| sun.color);
        if let Some(direction) = scene.settings.sun.try_normalize().or(self.sun.as_ref().map(|sun| sun.direction)) {
            let (middle, radius) = (Vec3::from(bounds.center()), bounds.half_size().length().max(0.01));
            let look = scene.camera.at(0.0).map_or(0.0, |camera| camera.position.distance(camera.look_at));
            let farthest = SHADOW_REACH.max(SHADOW_REACH_IN_LOOKS * look);
            // Steps keep the shadow map from being redrawn for every frame.
            let step = farthest / 10.0;
            let center = if radius > farthest { (eye / step).round() * step } else { middle };
            let (reach, depth) = (radius.min(farthest), (radius + center.distance(middle)).min(50.0 * farthest));
            lighting.shadow_from_world = Mat4::orthographic_rh(-reach, reach, -reach, reach, depth, -depth)
                * Mat4::look_to_rh(center, direction, direction.any_orthonormal_vector());
            lighting.to_sun = (-direction).extend(2.0 * reach / SHADOW_SIDE as f32);
            lighting.sun_color = (sun_color * SUN_STRENGTH).extend(0.0);
        } else if self.lamps.is_empty() {
            lighting.to_sun = Vec3::new(0.35, 0.75, 0.56).extend(0.0);
            lighting.sun_color = Vec3::splat(0.75).extend(0.0);
        }
        self.lamps.sort_by(|a, b| a.position.distance_squared(eye).total_cmp(&b.position.distance_squared(eye)));
        for (slot, lamp) in lighting.lamps.iter_mut().zip(&self.lamps) {
            let (slope, offset) = match lamp.kind {
                LightKind::Spot([inner, outer]) => {
                    let slope = (inner.cos() - outer.cos()).max(1e-3).recip();
                    (slope, -outer.cos() * slope)
                }
                _ => (0.0, 1.0),
            };
            let per_range_squared = lamp.range.map_or(0.0, |range| range.max(1e-3).powi(-2));
            let color = lamp.color * lamp.intensity * self.exposure;
            *slot = [lamp.position.extend(per_range_squared), lamp.direction.extend(slope), color.extend(offset)];
        }
        lighting
    }
}
