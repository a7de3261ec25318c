//! The shader of a `solid` shaft whose mesh stands for a light.

use glam::{Vec2, Vec3};

use super::Shaft;
use crate::Air;
use crate::air::apex_distance;
use crate::basics::clock::Phase;
use crate::shader::{
    Attributes, Features, LayerUniform, PIECE_SIDES, Program, Reads, ShaderVariant, Varying, flag_constants,
    flags_where, gpu_struct,
};

/// A bulb's light is soft within this share of its reach.
const BULB_SHARE: f32 = 0.05;

gpu_struct! {
    pub(super) struct AirUniform {
        padding: Vec2,
        // Pixels read these two rows.
        per_length: f32,
        // For a cone its spread, for a bulb its softness, and for the sun its reach. The first two are squared.
        shape: f32,
        glare: f32,
        fade_near: f32,
        dust_floor: f32,
        dust_gain: f32,
        streaks: f32,
        color: Vec3,
        end_tint: Vec3,
        dust: LayerUniform,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Switches: u32 {
        const SUN = 1;
        const CONE = 1 << 1;
        /// It brightens toward its source.
        const GLARE = 1 << 2;
    }
}

pub(super) static PROGRAM: Program = Program {
    name: "lit-air",
    wgsl: concat!(include_str!("ratios.wgsl"), include_str!("air.wgsl")),
    uniform: AirUniform::LAYOUT,
    constants: |own| flag_constants::<Switches>(own) + &format!("const PIECE_SIDES = {PIECE_SIDES}u;\n"),
    attributes: |_| Attributes::empty(),
    varyings,
    reads: Reads::Stance,
};

fn varyings(variant: &ShaderVariant) -> Vec<Varying> {
    let own = Switches::from_bits_truncate(variant.own);
    let (is_sun, has_dust) = (own.contains(Switches::SUN), variant.has(Features::DETAIL));
    vec![
        Varying::new("ratios_a", 4, true),
        Varying::new("ratios_b", 4, true),
        // For the sun in the world, and for a lamp in its beam's space.
        Varying::new("to_camera", 3, true),
        // 1 on a piece's back, and −1 on its front.
        Varying::new("side", 1, true),
        Varying::factor("color", 3, true),
        Varying::new("toward_source", 1, is_sun && own.contains(Switches::GLARE)),
        Varying::new("lamp_to_camera", 3, !is_sun),
        Varying::new("dust_uv", 2, has_dust),
        Varying::new("dust_to_camera", 2, is_sun && has_dust),
    ]
}

pub(super) fn switches(shaft: &Shaft, air: Air) -> u32 {
    flags_where([
        (Switches::SUN, matches!(air, Air::Sun { .. })),
        (Switches::CONE, matches!(air, Air::Cone { .. })),
        (Switches::GLARE, shaft.glare > 0.0),
    ])
    .bits()
}

pub(super) fn uniform(shaft: &Shaft, air: Air, phases: &[Phase]) -> AirUniform {
    // A lamp's `intensity` is the light of a view across it, one metre out.
    let (length, shape, gain) = match air {
        Air::Sun { length, reach, .. } => (length, reach, 1.0),
        Air::Cone { length, spread, lens_radius } => {
            let near = apex_distance(spread, lens_radius);
            (near + length, spread * spread, 0.75 * (near + 1.0) / spread)
        }
        Air::Ball { radius } => (radius, (BULB_SHARE * radius).powi(2), 0.5),
    };
    let [dust_floor, dust_gain] = shaft.dust_levels();
    AirUniform {
        per_length: length.recip(),
        shape,
        color: shaft.color.to_rgb() * shaft.intensity * gain,
        glare: shaft.glare,
        end_tint: shaft.end_tint.to_rgb(),
        fade_near: shaft.common.fade_near,
        dust: shaft.dust.uniform(phases),
        dust_floor,
        dust_gain,
        streaks: 0.5 * shaft.dust.tiling.x,
        ..Default::default()
    }
}
