//! What an `Environment` means for effects.

use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::environment::{AmbientSource, BgMode, FogMode, ToneMapper};
use godot::classes::{Environment, RenderingServer, Sky};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use hashbrown::HashMap;
use hazer::Fog;

use crate::convert::linear;

/// Reading a sky waits for the GPU, so that is done only when it has changed, and no oftener than this.
const TIME_BETWEEN_READINGS: Duration = Duration::from_secs(1);
/// Godot takes a few frames to draw a new sky's light.
const FRAMES_TO_SETTLE: u32 = 3;
/// The sun counts as moved after about this many radians.
const SUN_STEP: f32 = 0.05;

/// What one camera's environment gives.
#[derive(Default)]
pub struct Surroundings {
    /// `None` if nothing has been said of it.
    pub ambient: Option<Vec3>,
    pub background: Vec3,
    pub fog: Option<Fog>,
    pub has_depth_fog: bool,
    /// Glow or a tone mapper has use for light above 1.
    pub is_hdr: bool,
}

struct SkyLight {
    mean: Vec3,
    /// A hash of all that it depends on, and when that was last taken.
    state: u32,
    checked: Instant,
    frames_to_reading: Option<u32>,
}

/// The mean light of each sky in use.
#[derive(Default)]
pub struct Skies(HashMap<InstanceId, SkyLight>);

fn state_of(sky: &Sky, sunlight: Vec3) -> u32 {
    let mut values = varray![(sunlight / SUN_STEP).round().to_string()];
    for material in sky.get_material().iter() {
        let is_stored = |usage: i64| usage as u64 & PropertyUsageFlags::STORAGE.ord() != 0;
        let properties = material.get_property_list();
        let stored = properties.iter_shared().filter(|property| is_stored(property.at("usage").to()));
        stored.for_each(|property| values.push(&material.get(&property.at("name").to_string())));
    }
    values.hash_u32()
}

fn read_mean(sky: &Sky) -> Option<Vec3> {
    let size = Vector2i::new(16, 8);
    let panorama = RenderingServer::singleton().sky_bake_panorama(sky.get_rid(), 1.0, false, size)?;
    let weighted = |index: i32| {
        let (color, row) = (panorama.get_pixel(index % size.x, index / size.x), (index / size.x) as f32 + 0.5);
        // One texel on the sun's disc must not stand for its whole part of the sky.
        Vec3::new(color.r, color.g, color.b).min(Vec3::splat(8.0)).extend(1.0)
            * (std::f32::consts::PI * row / size.y as f32).sin()
    };
    let sum: glam::Vec4 = (0..size.x * size.y).map(weighted).sum();
    Some(sum.truncate() / sum.w).filter(|mean| mean.is_finite())
}

impl Skies {
    /// Call it once in each frame that is drawn.
    pub fn advance(&mut self) {
        self.0.retain(|&id, light| {
            let Some(sky) = crate::convert::object::<Sky>(id) else { return false };
            if light.frames_to_reading == Some(0) {
                light.mean = read_mean(&sky).unwrap_or(light.mean);
            }
            light.frames_to_reading = light.frames_to_reading.and_then(|frames| frames.checked_sub(1));
            true
        });
    }

    pub fn is_idle(&self) -> bool {
        self.0.values().all(|light| light.frames_to_reading.is_none())
    }

    fn mean(&mut self, sky: &Gd<Sky>, sunlight: Vec3) -> Vec3 {
        let light = self.0.entry(sky.instance_id()).or_insert_with(|| SkyLight {
            mean: hazer::Lighting::default().ambient,
            state: state_of(sky, sunlight),
            checked: Instant::now(),
            frames_to_reading: Some(FRAMES_TO_SETTLE),
        });
        if light.checked.elapsed() > TIME_BETWEEN_READINGS {
            let state = state_of(sky, sunlight);
            if std::mem::replace(&mut light.state, state) != state {
                light.frames_to_reading.get_or_insert(FRAMES_TO_SETTLE);
            }
            light.checked = Instant::now();
        }
        light.mean
    }

    /// `sunlight` is the sum of each sun's direction times its brightness, which a sky may follow.
    pub fn surroundings(&mut self, environment: Option<&Environment>, sunlight: Vec3) -> Surroundings {
        let clear_color = linear(RenderingServer::singleton().get_default_clear_color()).to_rgb();
        let Some(environment) = environment else {
            return Surroundings { background: clear_color, ..Default::default() };
        };
        let (mode, source, energy) =
            (environment.get_background(), environment.get_ambient_source(), environment.get_bg_energy_multiplier());
        let sky = environment.get_sky().filter(|_| mode == BgMode::SKY || source == AmbientSource::SKY);
        let sky = sky.map_or(Vec3::ZERO, |sky| self.mean(&sky, sunlight) * energy);
        let background = match mode {
            BgMode::SKY => sky,
            BgMode::COLOR => linear(environment.get_bg_color()).to_rgb() * energy,
            _ => clear_color * energy,
        };
        let color = linear(environment.get_ambient_light_color()).to_rgb() * environment.get_ambient_light_energy();
        let ambient = match (source, mode) {
            (AmbientSource::BG, BgMode::COLOR | BgMode::CLEAR_COLOR) => background,
            (AmbientSource::BG, BgMode::SKY) | (AmbientSource::SKY, _) => {
                color.lerp(sky, environment.get_ambient_light_sky_contribution())
            }
            (AmbientSource::COLOR, _) => color,
            _ => Vec3::ZERO,
        };
        let is_flat = source == AmbientSource::BG && mode != BgMode::SKY;
        Surroundings {
            ambient: Some(ambient).filter(|_| !is_flat),
            background,
            fog: environment.is_fog_enabled().then(|| fog_of(environment)),
            has_depth_fog: environment.get_fog_mode() == FogMode::DEPTH,
            is_hdr: environment.is_glow_enabled() || environment.get_tonemapper() != ToneMapper::LINEAR,
        }
    }
}

fn fog_of(environment: &Environment) -> Fog {
    let light = linear(environment.get_fog_light_color()).to_rgb() * environment.get_fog_light_energy();
    let (density, start) = (environment.get_fog_density().max(0.0), environment.get_fog_depth_begin());
    if environment.get_fog_mode() == FogMode::DEPTH {
        let end = Some(environment.get_fog_depth_end().max(start));
        return Fog { color: hazer::Color(light.extend(density.min(1.0))), start, end, ..Fog::default() };
    }
    Fog { color: hazer::Color(light.extend(1.0)), density, ..Fog::default() }
}
