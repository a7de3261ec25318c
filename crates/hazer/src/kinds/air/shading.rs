//! The shader of lit air, and its uniform.

use glam::{Vec2, Vec3};

use super::cookie::{TILE, TILES};
use super::cut::{DIRECTIONS, OFFSETS, apex_distance};
use super::instances::{BeamRecord, QUADS, RayRecord};
use crate::basics::clock::CLOCKS;
use crate::part::{Conditions, Phases, Shading, UniformWriter};
use crate::shader::{
    Attributes, Block, Features, LayerUniform, Module, Storage, Varying, atlas_slot_wgsl, flag_values, flags_where,
    gpu_struct,
};
use crate::{Air, Shaft};

/// A bulb's light is soft within this share of its reach.
const BULB_SOFTNESS: f32 = 0.05;

/// A tile of dust spans this fraction of a sun's shaft.
const DUST_TILE: f32 = 0.35;

gpu_struct! {
    struct AirUniform {
        per_spread: f32,
        padding: f32,

        per_length: f32,
        fade_near: f32,
        cone_spread_squared: f32,
        bulb_softness_squared: f32,

        glare: f32,
        dust_floor: f32,
        streaks: f32,
        more_padding: f32,

        // A sun's pixel reads only these four.
        dust_scale: Vec2,
        sun_dust_floor: f32,
        sun_reach: f32,

        color: Vec3,
        end_tint: Vec3,
        dust: LayerUniform,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u32 {
        const SUN = 1;
        const CONE = 1 << 1;
        /// It brightens toward its source.
        const GLARE = 1 << 2;
    }
}

pub(super) static MODULE: Module = Module {
    wgsl: include_str!("air.wgsl"),
    flags: flag_values::<Flags>,
    constants: || {
        let streaks = format!("const STREAK_STEPS: vec2<f32> = vec2({}.0, {}.0);\n", OFFSETS - 1, DIRECTIONS - 1);
        format!(
            "{streaks}const COOKIE_TILE: f32 = {TILE}.0;\nconst COOKIE_TILES: f32 = {TILES}.0;\n{}",
            atlas_slot_wgsl()
        )
    },
    uniform: Some(("material", AirUniform::LAYOUT)),
    blocks: &[
        Block::of::<BeamRecord>("beam", Storage::Record),
        Block::of::<RayRecord>("ray", Storage::Record).times(4 * QUADS),
    ],
    attributes: |_, _| Attributes::POINT,
    varyings,
};

fn varyings(features: Features, flags: u32) -> Vec<Varying> {
    let own = Flags::from_bits_truncate(flags);
    let (is_sun, has_dust) = (own.contains(Flags::SUN), features.contains(Features::DETAIL));
    vec![
        // The direction of the view ray, and the inverses of the multiples of that between which it is lit.
        Varying::new("ray", 3, true),
        Varying::new("per_ends", 2, true),
        Varying::factor("color", 3, true),
        Varying::new("lamp_to_camera", 3, !is_sun),
        // The ray's offset among its streaks, and their rectangle in the atlas. Its middle is negative if there are none.
        Varying::new("streak", 1, is_sun),
        Varying::new("streak_middle", 3, is_sun),
        Varying::new("streak_half_size", 2, is_sun),
        Varying::new("glare_strength", 1, is_sun && own.contains(Flags::GLARE)),
        Varying::new("dust_uv", 2, has_dust),
    ]
}

pub(super) fn flags(shaft: &Shaft, air: Air) -> u32 {
    flags_where([
        (Flags::SUN, air.is_sunlight()),
        (Flags::CONE, air.cone().is_some()),
        (Flags::GLARE, shaft.glare > 0.0),
    ])
    .bits()
}

#[derive(Debug)]
pub(super) struct AirShading {
    pub shaft: Shaft,
    pub air: Air,
}

impl Shading for AirShading {
    fn rates(&self, conditions: Conditions, lean: f32) -> [f64; CLOCKS] {
        self.shaft.rates(conditions, lean)
    }

    fn write_uniform(&self, phases: &Phases, _: Conditions, uniform: &mut UniformWriter<'_>) {
        let (shaft, [dust_floor, dust_gain]) = (&self.shaft, self.shaft.dust_levels());
        let dust_gain = if shaft.textures()[1].is_some() { dust_gain } else { 1.0 };
        let mut own = AirUniform {
            glare: shaft.glare,
            fade_near: shaft.common.fade_near,
            dust_floor: dust_floor / dust_gain,
            sun_dust_floor: dust_floor / dust_gain,
            streaks: 0.5 * shaft.dust.tiling.x,
            end_tint: shaft.end_tint.to_rgb(),
            dust: shaft.dust.uniform(phases),
            ..Default::default()
        };
        // A lamp's `intensity` is the light of a view across it, one metre out.
        let (length, gain) = match self.air {
            Air::Sun { length, reach, .. } | Air::Openings { length, reach } => {
                own.sun_reach = reach;
                (length, 1.0)
            }
            Air::Cone { length, spread, lens_radius } | Air::Spot { length, spread, lens_radius, .. } => {
                let near = apex_distance(spread, lens_radius);
                (own.cone_spread_squared, own.per_spread) = (spread * spread, spread.recip());
                (near + length, 0.75 * (near + 1.0) / spread)
            }
            Air::Ball { radius } => {
                own.bulb_softness_squared = (BULB_SOFTNESS * radius).powi(2);
                (radius, 0.5)
            }
        };
        uniform.push(&AirUniform {
            per_length: length.recip(),
            dust_scale: shaft.dust.tiling / (DUST_TILE * length),
            color: shaft.color.to_rgb() * shaft.intensity * gain * dust_gain,
            ..own
        });
    }
}
