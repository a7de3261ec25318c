//! God rays and fog planes.

use glam::Vec3;

use super::common::per;
use super::{Blend, Common, Conditions, Layer, LayerUniform, Shading, clock_rates, write_prefix};
use crate::clock::{CLOCKS, Phase};
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::shader::{BlendState, Program, gpu_struct};
use crate::{Color, Texture, Wrap};

params! {
    /// Added light that fades with distance. A transparent pixel costs as much as a visible one,
    /// so a fading shaft also shrinks.
    pub struct Shaft {
        /// The image, whose alpha is ignored. White when absent.
        texture: Option<Texture> = None;
        /// What the texture shows outside 0..1.
        wrap: Wrap = Wrap::Clamp;
        /// Multiplies the light.
        intensity: f32 = 1.0;
        /// How far a faded vertex retreats against its normal. Vertex alpha scales it: 0 is pinned.
        contraction: f32 = 0.0, "m", NOT_NEGATIVE;
        /// Contraction starts once the fade is below this. Near 0, the shrinking cannot be seen.
        contraction_onset: f32 = 1.0, "", FRACTION;
        /// Tints the light.
        color: Color = Color::WHITE;
        /// A further tint that grows from the source to the far end. On your own mesh, that is
        /// from the top to the bottom.
        end_tint: Color = Color::WHITE;
        /// Drifting dust, multiplied with the light. Where its texture is 0.25 (linear), it changes
        /// nothing.
        dust: Layer = Layer::default();
        /// How strongly the dust shows.
        dust_amount: f32 = 1.0, "", FRACTION;
        /// Extra brightness when looking toward the source. 1 doubles it.
        glare: f32 = 0.0, "", NOT_NEGATIVE;
        /// `soft` keeps overlapping light from burning out.
        blend: Blend = Blend::Add;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
}

gpu_struct! {
    struct ShaftUniform {
        dust: LayerUniform,
        color: Vec3,
        contraction: f32,
        end_tint: Vec3,
        per_onset: f32,
        dust_floor: f32,
        dust_gain: f32,
        glare: f32,
        padding: f32,
    }
}

/// Brings the dust's neutral grey to 1, and leaves room for bright motes above it.
const DUST_GAIN: f32 = 4.0;

static PROGRAM: Program = Program { name: "shaft", wgsl: include_str!("shaft.wgsl"), uniform: ShaftUniform::LAYOUT };

impl Shading for Shaft {
    fn program(&self) -> &'static Program {
        &PROGRAM
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn blend(&self) -> BlendState {
        self.blend.into()
    }

    fn textures(&self) -> [Option<(&Texture, Wrap)>; 2] {
        let dust = self.dust.texture.as_ref().filter(|_| self.dust_amount > 0.0);
        [self.texture.as_ref().zip(Some(self.wrap)), dust.zip(Some(self.dust.wrap))]
    }

    fn rates(&self, _: Conditions) -> [f64; CLOCKS] {
        clock_rates(self.dust.rates(1.0))
    }

    fn write_uniform(&self, phases: &[Phase; CLOCKS], _: Conditions, bytes: &mut [u8]) {
        let uniform = ShaftUniform {
            dust: self.dust.uniform(phases),
            color: self.color.to_rgb() * self.intensity,
            contraction: self.contraction,
            end_tint: self.end_tint.to_rgb(),
            per_onset: per(self.contraction_onset),
            dust_floor: 1.0 - self.dust_amount,
            dust_gain: DUST_GAIN * self.dust_amount,
            glare: self.glare,
            padding: 0.0,
        };
        write_prefix(bytes, &uniform);
    }

    fn travel(&self) -> Option<(f32, &'static str)> {
        (self.contraction > 0.0 && self.common.fades_with_distance()).then_some((-self.contraction, "contraction"))
    }

    fn peak(&self) -> f32 {
        let tints = self.color.to_rgb().abs() * self.end_tint.to_rgb().abs().max(Vec3::ONE);
        let dust = if self.dust.texture.is_some() { DUST_GAIN } else { 1.0 };
        tints.max_element() * self.intensity.abs() * (1.0 + self.glare) * dust
    }
}
