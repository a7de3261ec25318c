//! Smoke, fire and steam on one card.

use glam::Vec3;

use super::common::per;
use super::{Common, Conditions, Layer, LayerUniform, Shading, clock_rates, features_where, write_prefix};
use crate::clock::{CLOCKS, Phase};
use crate::geometry::Outline;
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::shader::{BlendState, Features, Program, gpu_struct};
use crate::{Color, Mesh, Ramp, Texture, Wrap};

/// How often a leaning plume sways.
const GUST_HERTZ: f64 = 0.23;
/// The steepest slope that wind gives a plume.
const MOST_LEAN: f32 = 2.0;

params! {
    /// Two moving layers, multiplied with each other and the vertex colour, and blended by alpha.
    pub struct Smoke {
        /// The first layer.
        base: Layer = Layer::default();
        /// The second layer. At another speed than the first, it turns sliding into churning.
        detail: Layer = Layer::default();
        /// Multiplies colour and alpha.
        color: Color = Color::WHITE;
        /// Multiplies colour and alpha.
        intensity: f32 = 1.0;
        /// How deeply thin smoke is eaten away. What remains is vertex alpha − erosion · (1 − density),
        /// where density is the layers' alpha, or their brightness if they have no alpha.
        erosion: f32 = 0.0, "", NOT_NEGATIVE;
        /// The width of an eroded edge. Near 0 it is crisp.
        softness: f32 = 0.5, "", FRACTION;
        /// How much eroded smoke softens and thins toward the top of the mesh.
        dissolve: f32 = 0.0, "", FRACTION;
        /// Colours by what erosion leaves, from thin to dense. It turns density into a flame's heat.
        ramp: Ramp = Ramp::default();
        /// How far the first layer's density pushes the second about.
        warp: f32 = 0.0, "UV";
        /// From covering like smoke (0) to adding light like fire (1).
        additive: f32 = 0.0, "", FRACTION;
        /// The share of the mesh's height by which `additive` has fallen to 0.
        additive_until: Option<f32> = None, "", FRACTION;
        /// Takes alpha as 1. With `additive = 1`, the blend is then one, one.
        ignore_alpha: bool = false;
        /// Takes every vertex as white.
        ignore_vertex_colors: bool = false;
        /// How much wind leans and hurries it. Each m/s adds this to its slope and to its
        /// relative speed.
        wind: f32 = 0.0, "s/m", NOT_NEGATIVE;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
}

gpu_struct! {
    struct SmokeUniform {
        base: LayerUniform,
        detail: LayerUniform,
        color: [f32; 4],
        lean: Vec3,
        gust: f32,
        erosion: f32,
        softness: f32,
        warp: f32,
        additive: f32,
        // Per unit of the mesh's height.
        additive_loss: f32,
        dissolve: f32,
        padding_b: f32,
        padding_a: f32,
    }
}

static PROGRAM: Program = Program { name: "smoke", wgsl: include_str!("smoke.wgsl"), uniform: SmokeUniform::LAYOUT };

impl Smoke {
    fn has_alpha(&self) -> bool {
        self.textures().iter().flatten().any(|(texture, _)| texture.has_alpha())
    }
}

impl Shading for Smoke {
    fn program(&self) -> &'static Program {
        &PROGRAM
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn features(&self, _: &Mesh) -> Features {
        features_where([
            (Features::ERODE, self.erosion > 0.0),
            (Features::DENSITY_IN_COLOR, !self.has_alpha()),
            (Features::WARP, self.warp != 0.0),
            (Features::PARTLY_ADDITIVE, self.additive > 0.0),
            (Features::IGNORE_ALPHA, self.ignore_alpha),
            (Features::IGNORE_VERTEX_COLORS, self.ignore_vertex_colors),
            (Features::WIND, self.wind > 0.0),
        ])
    }

    fn outline(&self) -> Outline {
        if self.ignore_alpha || self.ignore_vertex_colors {
            return Outline::default();
        }
        if self.erosion > 0.0 {
            let channel = if self.has_alpha() { 3 } else { 1 };
            let densest =
                |texture: &Texture| texture.image().rgba()[channel..].iter().step_by(4).copied().max().unwrap_or(0);
            let density: f32 =
                self.textures().iter().flatten().map(|(texture, _)| f32::from(densest(texture)) / 255.0).product();
            return Outline { masks: [None, None], least_alpha: Some(self.erosion * (1.0 - density)) };
        }
        let masks = [self.base.mask(), self.detail.mask().filter(|_| self.warp == 0.0)];
        Outline { masks, least_alpha: (self.color.0.w * self.intensity >= 0.0).then_some(0.0) }
    }

    fn outline_holds(&self, phases: &[Phase; CLOCKS], phase: f32) -> bool {
        self.erosion > 0.0
            || (phase == 0.0 && self.base.is_in_place(phases) && self.detail.is_in_place(&phases[Layer::CLOCKS..]))
    }

    fn blend(&self) -> BlendState {
        let only_adds = self.additive == 1.0 && self.additive_until.is_none();
        if only_adds { BlendState::Add } else { BlendState::Over }
    }

    fn textures(&self) -> [Option<(&Texture, Wrap)>; 2] {
        [&self.base, &self.detail].map(|layer| Some((layer.texture.as_ref()?, layer.wrap)))
    }

    fn ramp(&self) -> Option<&Ramp> {
        (!self.ramp.stops.is_empty()).then_some(&self.ramp)
    }

    fn rates(&self, conditions: Conditions) -> [f64; CLOCKS] {
        let haste = 1.0 + f64::from(self.lean(conditions).length());
        let layers = [&self.base, &self.detail].map(|layer| layer.rates(haste));
        clock_rates(layers.into_iter().flatten().chain([GUST_HERTZ]))
    }

    fn write_uniform(&self, phases: &[Phase; CLOCKS], conditions: Conditions, bytes: &mut [u8]) {
        let uniform = SmokeUniform {
            base: self.base.uniform(phases),
            detail: self.detail.uniform(&phases[Layer::CLOCKS..]),
            color: if self.ignore_alpha {
                (self.color.0 * self.intensity).with_w(1.0)
            } else {
                self.color.0 * self.intensity
            }
            .to_array(),
            lean: self.lean(conditions),
            gust: phases[2 * Layer::CLOCKS].cycles,
            erosion: self.erosion,
            softness: self.softness.max(1e-4),
            dissolve: self.dissolve,
            warp: self.warp,
            additive: self.additive,
            additive_loss: self.additive_until.map_or(0.0, per),
            ..Default::default()
        };
        write_prefix(bytes, &uniform);
    }

    fn lean(&self, conditions: Conditions) -> Vec3 {
        (conditions.wind * self.wind).clamp_length_max(MOST_LEAN)
    }

    fn never_shows(&self) -> Option<(&'static str, &'static str)> {
        (self.color.0.w == 0.0 && !self.ignore_alpha)
            .then_some(("the fourth number of `color` is its opacity, and that is 0", "remove it, or raise it"))
    }

    fn peak(&self) -> f32 {
        let color = (self.color.0 * self.intensity).abs();
        color.w.max(f32::from(self.ignore_alpha)) * color.max_element().max(1.0)
    }
}
