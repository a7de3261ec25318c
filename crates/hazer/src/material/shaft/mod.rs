//! God rays and fog planes.

mod air;

use glam::Vec3;

use super::shading::{AddedLight, Conditions, Moment, Shading, Travel, clock_rates, write_prefix};
use super::{Blend, Common, Layer};
use crate::basics::clock::CLOCKS;
use crate::basics::curve::per;
use crate::geometry::{MOST_FACES, Mask, Outline, SOLID_STRIDE, solids};
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::shader::{
    Attributes, BlendState, Features, LayerUniform, Program, Reads, ShaderVariant, Varying, flag_constants,
    flags_where, gpu_struct,
};
use crate::{Air, Color, Facing, Invalid, Mesh, Texture, Wrap};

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
        /// metre that the view crosses. On a `beam`, a `bulb` or the openings that `hazer bake` finds, it fills
        /// the air that the light reaches in the world, with its shadows.
        solid: bool = false;
        /// For a solid: the distance from the object's origin at which the light is a quarter.
        falloff: Option<f32> = None, "m", NOT_NEGATIVE;
        /// Takes the scene's light and shadow, as mist does.
        lit: bool = false;
        /// How much it also hides what is behind it, as mist does. That lets it show against a bright sky.
        cover: f32 = 0.0, "", FRACTION;
        /// `soft` keeps overlapping light from burning out.
        blend: Blend = Blend::Add;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
    check Shaft::check_solid;
}

gpu_struct! {
    struct ShaftUniform {
        color: Vec3,
        contraction: f32,
        onset: f32,
        // Of the contraction, for each unit of fade below the onset.
        per_fade: f32,

        cutoff: f32,
        end_tint: Vec3,

        dust: LayerUniform,

        dust_floor: f32,
        dust_gain: f32,
        glare: f32,
        per_falloff: f32,

        cover: f32,
    }
}

/// Brings the dust's neutral grey to 1, and leaves room for bright motes above it.
const DUST_GAIN: f32 = 4.0;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Switches: u32 {
        const CONTRACT = 1;
        const END_TINT = 1 << 1;
        /// The mesh says where its source is.
        const ALONG_SPINE = 1 << 2;
        /// It brightens toward its source.
        const GLARE = 1 << 3;
        /// The mesh is solids of lit air.
        const SOLID = 1 << 4;
        /// One of them has more than eight faces.
        const MANY_FACES = 1 << 5;
        /// Their light thins with distance from its source.
        const FALLOFF = 1 << 6;
    }
}

static PROGRAM: Program = Program {
    name: "shaft",
    wgsl: concat!(include_str!("ratios.wgsl"), include_str!("solid.wgsl"), include_str!("shaft.wgsl")),
    uniform: ShaftUniform::LAYOUT,
    constants,
    attributes,
    varyings,
    reads: Reads::Stance,
};

fn constants(own: u32) -> String {
    flag_constants::<Switches>(own)
        + &format!("const MOST_FACES = {MOST_FACES}u;\nconst SOLID_STRIDE = {SOLID_STRIDE}u;\n")
}

fn attributes(variant: &ShaderVariant) -> Attributes {
    let own = Switches::from_bits_truncate(variant.own);
    flags_where([
        (Attributes::COLOR, true),
        (Attributes::UV, variant.has(Features::BASE | Features::DETAIL)),
        (Attributes::TRAVEL, own.contains(Switches::CONTRACT)),
        (Attributes::ALONG, own.contains(Switches::END_TINT)),
        (Attributes::ROW, own.contains(Switches::SOLID)),
    ])
}

fn varyings(variant: &ShaderVariant) -> Vec<Varying> {
    let own = Switches::from_bits_truncate(variant.own);
    let (is_solid, has_dust) = (own.contains(Switches::SOLID), variant.has(Features::DETAIL));
    vec![
        // A solid's ratios to its planes.
        Varying::new("ratios_a", 4, is_solid),
        Varying::new("ratios_b", 4, is_solid),
        Varying::new("ratios_c", 4, own.contains(Switches::MANY_FACES)),
        Varying::new("to_camera", 3, is_solid),
        // 1 on a solid's back, and −1 on its front.
        Varying::new("side", 1, is_solid),
        Varying::new("uv", 2, variant.has(Features::BASE)),
        Varying::new("dust_uv", 2, has_dust),
        Varying::new("dust_to_camera", 2, is_solid && has_dust),
        Varying::factor("color", 3, true),
        Varying::factor("open", 1, variant.has(Features::WALLS)),
        Varying::new("opacity", 1, variant.has(Features::GLOWS_AND_COVERS)),
        Varying::new("diameter", 1, is_solid),
        Varying::new("from_source", 3, own.contains(Switches::FALLOFF)),
        // How far the way to the camera runs along the light.
        Varying::new("toward_source", 1, is_solid && own.contains(Switches::GLARE)),
    ]
}

impl Shaft {
    /// The light that it fills the air of, on that mesh.
    fn air(&self, mesh: &Mesh) -> Option<Air> {
        mesh.data().air.filter(|_| self.solid)
    }

    /// What multiplies the light where the dust is black, and what each unit of dust adds.
    fn dust_levels(&self) -> [f32; 2] {
        [1.0 - self.dust_amount, DUST_GAIN * self.dust_amount]
    }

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
    fn program(&self, mesh: &Mesh) -> &'static Program {
        if self.air(mesh).is_some() { &air::PROGRAM } else { &PROGRAM }
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn switches(&self, mesh: &Mesh) -> u32 {
        if let Some(air) = self.air(mesh) {
            return air::switches(self, air);
        }
        flags_where([
            (Switches::CONTRACT, self.travel().is_some()),
            (Switches::END_TINT, self.end_tint.to_rgb() != Vec3::ONE),
            (Switches::ALONG_SPINE, mesh.data().volume.is_some()),
            (Switches::GLARE, self.glare > 0.0),
            (Switches::SOLID, self.solid),
            (Switches::MANY_FACES, self.solid && solids(mesh).is_ok_and(|solids| solids.most_faces > 8)),
            (Switches::FALLOFF, self.solid && self.falloff.is_some()),
        ])
        .bits()
    }

    fn fills_solids(&self) -> bool {
        self.solid
    }

    fn outline(&self) -> Outline {
        Outline { masks: [Mask::of_light(&self.texture, self.wrap).filter(|_| !self.solid), None], least_alpha: None }
    }

    fn is_linear(&self, _: &Mesh) -> bool {
        self.glare == 0.0 && self.end_tint.to_rgb() == Vec3::ONE && !self.solid && !self.lit
    }

    fn blend(&self) -> BlendState {
        if self.cover > 0.0 { BlendState::Over } else { self.blend.into() }
    }

    fn features(&self, mesh: &Mesh) -> Features {
        flags_where([
            (Features::CUT, self.air(mesh).is_some()),
            (Features::GLOWS_AND_COVERS, self.cover > 0.0),
            (Features::LIT, self.lit),
        ])
    }

    fn textures(&self) -> [Option<(&Texture, Wrap)>; 2] {
        let dust = self.dust.texture.as_ref().filter(|_| self.dust_amount > 0.0);
        [self.texture.as_ref().zip(Some(self.wrap)), dust.zip(Some(self.dust.wrap))]
    }

    fn rates(&self, _: Conditions) -> [f64; CLOCKS] {
        clock_rates(self.dust.rates(1.0))
    }

    fn write_uniform(&self, Moment { phases, mesh, .. }: Moment<'_>, bytes: &mut [u8]) {
        if let Some(air) = self.air(mesh) {
            return write_prefix(bytes, &air::uniform(self, air, phases));
        }
        let [dust_floor, dust_gain] = self.dust_levels();
        let uniform = ShaftUniform {
            dust: self.dust.uniform(phases),
            color: self.color.to_rgb() * self.intensity,
            contraction: self.contraction,
            end_tint: self.end_tint.to_rgb(),
            onset: self.contraction_onset,
            // A late contraction is complete before the fade is, and leaves no slivers to shade.
            per_fade: per(self.contraction_onset * (0.75 + 0.25 * self.contraction_onset)),
            cutoff: self.cutoff,
            cover: self.cover * self.intensity,
            dust_floor,
            dust_gain,
            glare: self.glare,
            per_falloff: self.falloff.map_or(0.0, per),
        };
        write_prefix(bytes, &uniform);
    }

    fn travel(&self) -> Option<Travel> {
        let contracts = self.contraction > 0.0 && self.common.fades_with_distance();
        contracts.then_some(Travel { metres: -self.contraction, key: "contraction", repair: "hazer repair" })
    }

    fn moving_layers(&self) -> Vec<(&'static str, &Layer)> {
        vec![("dust", &self.dust)]
    }

    fn added_light(&self) -> Option<AddedLight> {
        let layers = vec![Layer::still(&self.texture, self.wrap)];
        (!self.solid).then_some(AddedLight { layers, takes_vertex_color: true, takes_alpha: false })
    }

    fn peak(&self) -> f32 {
        let tints = self.color.to_rgb().abs() * self.end_tint.to_rgb().abs().max(Vec3::ONE);
        let dust = if self.dust.texture.is_some() { DUST_GAIN } else { 1.0 };
        let metres = if self.solid { 1000.0 } else { 1.0 };
        metres * tints.max_element() * self.intensity.abs() * (1.0 + self.glare) * dust
    }
}
