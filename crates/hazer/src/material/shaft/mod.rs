//! God rays and fog planes.

use glam::{Vec2, Vec3};

use super::common::per;
use super::{Blend, Common, Conditions, Layer, LayerUniform, Shading, clock_rates, features_where, write_prefix};
use crate::clock::{CLOCKS, Phase};
use crate::geometry::{Mask, Outline};
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::shader::{BlendState, Features, Program, gpu_struct};
use crate::{Color, Facing, Invalid, Mesh, Texture, Wrap};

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
        /// Contraction starts once the fade is below this. Near 0, the shrinking is hard to see.
        contraction_onset: f32 = 1.0, "", FRACTION;
        /// The fade at which the light is gone. Above `contraction_onset`, it hides the shrinking fully.
        cutoff: f32 = 0.0, "", 0.0..=0.9;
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
        /// Treats each piece of the mesh as a convex solid of lit air. The light is then for each
        /// metre that the view crosses. `hazer bake` makes such meshes.
        solid: bool = false;
        /// For a solid: the distance from the object's origin at which the light is a quarter.
        falloff: Option<f32> = None, "m", NOT_NEGATIVE;
        /// `soft` keeps overlapping light from burning out.
        blend: Blend = Blend::Add;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
    check Shaft::check_solid;
}

gpu_struct! {
    struct ShaftUniform {
        dust: LayerUniform,
        color: Vec3,
        contraction: f32,
        end_tint: Vec3,
        onset: f32,
        dust_floor: f32,
        dust_gain: f32,
        glare: f32,
        per_falloff: f32,
        padding: Vec2,
        cutoff: f32,
        // Of the contraction, for each unit of fade below the onset.
        per_fade: f32,
    }
}

/// Brings the dust's neutral grey to 1, and leaves room for bright motes above it.
const DUST_GAIN: f32 = 4.0;

static PROGRAM: Program = Program {
    name: "shaft",
    wgsl: concat!(include_str!("solid.wgsl"), include_str!("shaft.wgsl")),
    uniform: ShaftUniform::LAYOUT,
};

impl Shaft {
    fn check_solid(&self) -> Result<(), Invalid> {
        let common = &self.common;
        let moves = [
            ("contraction", self.contraction > 0.0),
            ("facing", common.facing != Facing::Fixed),
            ("toward_camera", common.toward_camera > 0.0),
        ];
        match moves.into_iter().find(|&(_, is_on)| is_on && self.solid) {
            Some((key, _)) => {
                Err(Invalid::new(key, "moves vertices, which a `solid` cannot have; remove one of the two"))
            }
            None => Ok(()),
        }
    }
}

impl Shading for Shaft {
    fn program(&self) -> &'static Program {
        &PROGRAM
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn features(&self, _: &Mesh) -> Features {
        features_where([
            (Features::SOLID, self.solid),
            (Features::FALLOFF, self.solid && self.falloff.is_some()),
            (Features::GLARE, self.glare > 0.0),
        ])
    }

    fn outline(&self) -> Outline {
        Outline { masks: [Mask::of_light(&self.texture, self.wrap).filter(|_| !self.solid), None], least_alpha: None }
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
            onset: self.contraction_onset,
            // A late contraction is complete before the fade is, and leaves no slivers to shade.
            per_fade: per(self.contraction_onset * (0.75 + 0.25 * self.contraction_onset)),
            padding: Vec2::ZERO,
            cutoff: self.cutoff,
            dust_floor: 1.0 - self.dust_amount,
            dust_gain: DUST_GAIN * self.dust_amount,
            glare: self.glare,
            per_falloff: self.falloff.map_or(0.0, per),
        };
        write_prefix(bytes, &uniform);
    }

    fn travel(&self) -> Option<(f32, &'static str)> {
        (self.contraction > 0.0 && self.common.fades_with_distance()).then_some((-self.contraction, "contraction"))
    }

    fn peak(&self) -> f32 {
        let tints = self.color.to_rgb().abs() * self.end_tint.to_rgb().abs().max(Vec3::ONE);
        let dust = if self.dust.texture.is_some() { DUST_GAIN } else { 1.0 };
        let metres = if self.solid { 1000.0 } else { 1.0 };
        metres * tints.max_element() * self.intensity.abs() * (1.0 + self.glare) * dust
    }
}
