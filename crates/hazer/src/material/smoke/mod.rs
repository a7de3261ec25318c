//! Smoke, fire and steam on one card.

mod border;
mod trail;

use glam::{Vec2, Vec3};
pub use trail::Trail;

use super::finding::{Fault, Finding};
use super::shading::{AddedLight, Conditions, Flight, Moment, Shading, clock_rates, write_prefix};
use super::{Common, Layer};
use crate::basics::clock::{CLOCKS, Phase};
use crate::basics::curve::per;
use crate::geometry::Outline;
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::shader::{
    Attributes, BlendState, Features, LayerUniform, Program, Reads, ShaderVariant, Varying, flag_constants,
    flags_where, gpu_struct,
};
use crate::{Color, Curve, Facing, Invalid, Manner, Mesh, Ramp, Texture, Wrap};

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
        /// How far it streams behind its object. Each m/s of that one's speed adds this to its slope.
        lag: f32 = 0.0, "s/m", NOT_NEGATIVE;
        /// How far a column that leaves its nozzle sideways bends upward.
        buoyancy: f32 = 0.0, "", FRACTION;
        /// For a trail, or a burst on `puffs`: how fast it rises. The `wind` carries it too, and from 0.25 on at its full speed. Both grow with the object's scale.
        rise: f32 = 0.0, "m/s", -100.0..=100.0;
        /// For a burst on `puffs`: how much their places and sizes differ from copy to copy.
        scatter: f32 = 0.0, "", FRACTION;
        /// For a burst on `puffs`: how far the first layer rolls outward in its life.
        roll: f32 = 0.0, "UV", -10.0..=10.0;
        /// Multiplies a burst's `erosion`, by the share of its life.
        erosion_over_life: Curve = Curve::default(), "×", 0.0..=100.0;
        /// Makes a burst a fireball. Its `ramp` is then read by this heat, and the ramp's alpha says how much
        /// is flame rather than smoke. At 2 it is white hot. A trail with a ramp has that at its source, and 0 from `burns_until` on.
        heat_over_life: Curve = Curve::default(), "", 0.0..=4.0;
        /// Multiplies the light of that flame.
        flame: f32 = 1.0, "×", NOT_NEGATIVE;
        /// Leaves the smoke along its object's way.
        trail: Trail = Trail::default();
        /// Takes the scene's light and shadow. A grey texture's alpha then gives its puffs their relief.
        lit: bool = false;
        /// For lit smoke: the share of the mesh's height up to which it is fire, and keeps its own colour.
        burns_until: f32 = 0.0, "", FRACTION;
        /// For lit smoke on a shape such as `plume`: a light from below. It flickers with its own effect's glow.
        firelight: Color = Color::BLACK, "", NOT_NEGATIVE;
        /// Lies on the world's slopes, stairs and crates, stays out of other rooms, and parts round bodies.
        on_ground: bool = false;
        /// On a shape such as `plume`: veils the whole view while the camera is inside it.
        smoky_inside: bool = false;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
    check Smoke::check_curves;
}

gpu_struct! {
    struct SmokeUniform {
        softness: f32,
        dissolve: f32,

        base: LayerUniform,
        detail: LayerUniform,
        color: [f32; 4],

        erosion: f32,
        // One over the softness.
        hardness: f32,
        warp: f32,
        additive: f32,

        // Per unit of the mesh's height.
        additive_loss: f32,
        // The same for its being fire.
        burning_loss: f32,
        flame: f32,
        scatter: f32,
        base_scroll: Vec2,
        detail_scroll: Vec2,
        // How far it is carried in all its life.
        drift: Vec3,
        roll: f32,
        widths: Vec2,
        per_tile: f32,
        fade_in: f32,
        cloud_height: f32,
        per_cloud_radius: f32,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Switches: u32 {
        /// Erodes by its density.
        const ERODE = 1;
        /// The eroded edge softens toward the top.
        const DISSOLVE = 1 << 1;
        /// Takes density from brightness, as the textures have no alpha.
        const DENSITY_IN_COLOR = 1 << 2;
        /// Distorts the second layer by the first.
        const WARP = 1 << 3;
                /// It adds less toward the top.
        const ADDITIVE_UNTIL = 1 << 4;
        /// Its foot is fire, which no darkness dims.
        const BURNS = 1 << 5;
        const IGNORE_ALPHA = 1 << 6;
        const IGNORE_VERTEX_COLORS = 1 << 7;
        /// Its alpha can pass 1, so its fades must apply after that is clamped.
        const FADE_APART = 1 << 8;
        /// It climbs its mesh when it starts, and lifts off when it stops.
        const RISES = 1 << 9;
        const ERODES_WITH_AGE = 1 << 10;
        /// Its ramp is a flame that cools into smoke.
        const HEAT = 1 << 11;
    }
}

static PROGRAM: Program = Program {
    name: "smoke",
    wgsl: concat!(include_str!("puffs.wgsl"), include_str!("trail.wgsl"), include_str!("smoke.wgsl")),
    uniform: SmokeUniform::LAYOUT,
    constants: flag_constants::<Switches>,
    attributes,
    varyings,
    reads: Reads::StanceAndAging,
};

fn attributes(variant: &ShaderVariant) -> Attributes {
    let own = Switches::from_bits_truncate(variant.own);
    flags_where([
        (Attributes::UV, variant.has(Features::BASE | Features::DETAIL)),
        (Attributes::COLOR | Attributes::ALPHA, !own.contains(Switches::IGNORE_VERTEX_COLORS)),
        (
            Attributes::ALONG,
            own.intersects(Switches::DISSOLVE | Switches::ADDITIVE_UNTIL | Switches::BURNS | Switches::RISES),
        ),
        (Attributes::ALONG | Attributes::ROW, variant.has(Features::PUFFS)),
    ])
}

fn varyings(variant: &ShaderVariant) -> Vec<Varying> {
    let own = Switches::from_bits_truncate(variant.own);
    let has_atmosphere = variant.has(Features::ATMOSPHERE);
    vec![
        Varying::new("base_uv", 2, variant.has(Features::BASE)),
        Varying::new("detail_uv", 2, variant.has(Features::DETAIL)),
        Varying::factor("color", 3, true),
        Varying::factor("opacity", 1, true),
        // Vertex alpha, as what erosion eats into and what the ramp reads.
        Varying::factor("outline", 1, own.contains(Switches::ERODE) || variant.has(Features::RAMP)),
        Varying::new("erosion", 1, own.contains(Switches::ERODES_WITH_AGE)),
        Varying::new("heat", 1, own.contains(Switches::HEAT)),
        // One over the width of the eroded edge.
        Varying::factor("hardness", 1, own.contains(Switches::DISSOLVE)),
        // How much it covers what is behind, rather than adding to it.
        Varying::factor("covering", 1, own.contains(Switches::ADDITIVE_UNTIL)),
        // The way to the light in the textures' axes, and how much it shines through thin edges.
        Varying::new("to_light", 2, variant.has(Features::BASE_RELIEF | Features::DETAIL_RELIEF)),
        Varying::new("shine", 1, variant.has(Features::LIT) && own.contains(Switches::ERODE)),
        // What its fades leave.
        Varying::factor("faded", 1, own.contains(Switches::FADE_APART)),
        // What plain fog leaves, and what an atmosphere leaves and adds.
        Varying::factor("fog_left", 1, variant.has(Features::FOG) && !has_atmosphere),
        Varying::factor("fog_kept", 3, has_atmosphere),
        Varying::new("fog_added", 3, has_atmosphere),
    ]
}

impl Smoke {
    fn check_curves(&self) -> Result<(), Invalid> {
        self.common.life.check_curve("erosion_over_life", self.erosion_over_life.points.len())?;
        self.common.life.check_curve("heat_over_life", self.heat_over_life.points.len())?;
        match (self.trail.seconds, self.common.life.duration) {
            (Some(_), Some(_)) => Err(Invalid::new(
                "trail",
                "follows its object for as long as that moves, so it cannot be a burst; remove `life.duration`",
            )),
            _ => Ok(()),
        }
    }

    fn is_trail(&self) -> bool {
        self.trail.seconds.is_some()
    }

    fn has_heat(&self) -> bool {
        self.ramp().is_some() && (self.is_trail() || !self.heat_over_life.points.is_empty())
    }

    /// For how long it drifts, if it is a trail or a cloud of puffs.
    fn seconds_adrift(&self) -> Option<f32> {
        self.trail.seconds.or(self.common.life.duration.filter(|_| self.common.facing == Facing::Camera))
    }

    /// The share of the wind's speed that it drifts at.
    fn carried(&self) -> f32 {
        (4.0 * self.wind).min(1.0)
    }

    fn has_alpha(&self) -> bool {
        self.textures().iter().flatten().any(|(texture, _)| texture.has_alpha())
    }
}

impl Shading for Smoke {
    fn program(&self, _: &Mesh) -> &'static Program {
        &PROGRAM
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn switches(&self, mesh: &Mesh) -> u32 {
        let data = mesh.data();
        let fades = self.common.fades_with_distance() || self.common.edge_fade > 0.0 || !data.roles.is_empty();
        flags_where([
            (Switches::ERODE, self.erosion > 0.0),
            (Switches::DISSOLVE, self.erosion > 0.0 && self.dissolve > 0.0),
            (Switches::DENSITY_IN_COLOR, !self.has_alpha()),
            (Switches::WARP, self.warp != 0.0),
            (Switches::ADDITIVE_UNTIL, self.additive > 0.0 && self.additive_until.is_some()),
            (Switches::BURNS, self.lit && self.burns_until > 0.0 && !self.is_trail()),
            (Switches::RISES, self.common.life.manner == Manner::Rise && !self.is_trail()),
            (Switches::ERODES_WITH_AGE, !self.erosion_over_life.points.is_empty()),
            (Switches::HEAT, self.has_heat()),
            (Switches::IGNORE_ALPHA, self.ignore_alpha),
            (Switches::IGNORE_VERTEX_COLORS, self.ignore_vertex_colors),
            (Switches::FADE_APART, fades && !self.ignore_alpha && self.color.0.w * self.intensity > 1.001),
        ])
        .bits()
    }

    fn features(&self, mesh: &Mesh) -> Features {
        if self.is_trail() {
            return Features::TRAIL
                | Features::AGES
                | flags_where([(Features::GLOWS_AND_COVERS, self.additive > 0.0), (Features::LIT, self.lit)]);
        }
        let is_volume = mesh.data().volume.is_some();
        let is_cloud = self.seconds_adrift().is_some() && !is_volume;
        flags_where([
            (Features::PUFFS, is_cloud),
            (Features::WIND, !is_cloud && self.wind + self.lag + self.buoyancy > 0.0),
            (Features::AGES, self.common.life.manner == Manner::Rise),
            (Features::GLOWS_AND_COVERS, self.additive > 0.0),
            (
                Features::GATHERS,
                is_volume && self.common.stop_at_walls && self.common.contact_fade > 0.0 && !self.on_ground,
            ),
            (Features::LIT, self.lit),
            (Features::ON_GROUND, self.on_ground),
            (Features::VEIL, is_volume && self.smoky_inside),
        ])
    }

    fn reads_texture_alpha(&self) -> bool {
        true
    }

    /// A card has no depth, which shows from this steeply above.
    fn handover(&self) -> [f32; 2] {
        [0.3, 0.6]
    }

    fn outline(&self) -> Outline {
        if self.ignore_alpha || self.ignore_vertex_colors {
            return Outline::default();
        }
        let is_burst = self.common.life.duration.is_some();
        if self.erosion > 0.0 {
            let channel = if self.has_alpha() { 3 } else { 1 };
            let densest =
                |texture: &Texture| texture.image().rgba()[channel..].iter().step_by(4).copied().max().unwrap_or(0);
            let density: f32 =
                self.textures().iter().flatten().map(|(texture, _)| f32::from(densest(texture)) / 255.0).product();
            let least_erosion = self.erosion * if is_burst { self.erosion_over_life.least() } else { 1.0 };
            let least_alpha = (least_erosion >= 0.0).then_some(least_erosion * (1.0 - density));
            return Outline { masks: [None, None], least_alpha };
        }
        // A burst's layers move by its age, which no mask follows.
        if is_burst {
            return Outline::default();
        }
        let masks = [self.base.mask(), self.detail.mask().filter(|_| self.warp == 0.0)];
        Outline { masks, least_alpha: (self.color.0.w * self.intensity >= 0.0).then_some(0.0) }
    }

    fn is_linear(&self, _: &Mesh) -> bool {
        self.dissolve == 0.0 && self.additive_until.is_none() && !self.lit && self.common.life.manner != Manner::Rise
    }

    fn outline_holds(&self, phases: &[Phase; CLOCKS], phase: f32) -> bool {
        self.erosion > 0.0
            || (phase == 0.0 && self.base.is_in_place(phases) && self.detail.is_in_place(&phases[Layer::CLOCKS..]))
    }

    /// A flame that covers what is behind it flashes as one that only adds light does.
    fn is_flash(&self) -> bool {
        self.additive == 1.0 || (self.additive > 0.0 && !self.lit)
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
        clock_rates(layers.into_iter().flatten())
    }

    fn write_uniform(&self, Moment { phases, mesh, conditions, .. }: Moment<'_>, bytes: &mut [u8]) {
        // Only a burst scrolls by its age. All else has the clocks' phases.
        let by_age = |layer: &Layer| self.common.life.duration.map_or(Vec2::ZERO, |_| layer.scroll.as_vec2());
        let uniform = SmokeUniform {
            flame: self.flame,
            scatter: self.scatter,
            base_scroll: by_age(&self.base),
            detail_scroll: by_age(&self.detail),
            drift: (conditions.wind * self.carried() + Vec3::Y * self.rise) * self.seconds_adrift().unwrap_or(0.0),
            roll: self.roll,
            widths: self.trail.width,
            per_tile: self.trail.tile.recip(),
            fade_in: self.trail.fade_in,
            cloud_height: if self.is_trail() { self.trail.height } else { mesh.bounds().center().y },
            per_cloud_radius: per(mesh.bounds().half_size().max_element()),
            base: self.base.uniform(phases),
            detail: self.detail.uniform(&phases[Layer::CLOCKS..]),
            color: if self.ignore_alpha {
                (self.color.0 * self.intensity).with_w(1.0)
            } else {
                self.color.0 * self.intensity
            }
            .to_array(),
            hardness: self.softness.max(1e-4).recip(),
            erosion: self.erosion,
            softness: self.softness.max(1e-4),
            dissolve: self.dissolve,
            warp: self.warp,
            additive: self.additive,
            burning_loss: per(self.burns_until),
            additive_loss: self.additive_until.map_or(0.0, per),
        };
        write_prefix(bytes, &uniform);
    }

    fn firelight(&self) -> Vec3 {
        if self.lit { self.firelight.to_rgb() } else { Vec3::ZERO }
    }

    fn wind(&self) -> f32 {
        if self.seconds_adrift().is_some() { 0.0 } else { self.wind }
    }

    fn lag(&self) -> f32 {
        self.lag
    }

    fn buoyancy(&self) -> f32 {
        self.buoyancy
    }

    fn lingers(&self) -> Option<f32> {
        self.trail.seconds
    }

    fn erosion_and_heat(&self, share: f32) -> [f32; 2] {
        [self.erosion_over_life.at(share), self.heat_over_life.at(share)]
    }

    fn flight(&self, seconds: f32) -> Flight {
        let seconds = self.seconds_adrift().unwrap_or(0.0).min(seconds) * (1.0 + self.scatter / 2.0);
        Flight { rise: self.rise * seconds, per_wind: self.carried() * seconds, ..Flight::default() }
    }

    fn trail_radius(&self) -> f32 {
        // It wanders too, and its puffs are wider than its ribbon.
        self.trail.width.max_element() + self.trail.height.abs()
    }

    fn needs_vertex_colors(&self) -> Option<&'static str> {
        (self.erosion > 0.0 && !self.ignore_alpha && !self.ignore_vertex_colors).then_some("erosion")
    }

    fn needs_vertex_alpha(&self) -> Option<&'static str> {
        // Painted smoke has nothing else to fade its border by.
        let fades_by_it = self.additive < 1.0 && !self.has_alpha() && !self.ignore_alpha && !self.ignore_vertex_colors;
        self.needs_vertex_colors().or(fades_by_it.then_some("smoke"))
    }

    fn moving_layers(&self) -> Vec<(&'static str, &Layer)> {
        vec![("base", &self.base), ("detail", &self.detail)]
    }

    fn added_light(&self) -> Option<AddedLight> {
        (self.additive == 1.0 && self.erosion == 0.0).then(|| AddedLight {
            layers: vec![self.base.clone(), self.detail.clone()],
            takes_vertex_color: !self.ignore_vertex_colors,
            takes_alpha: !self.ignore_alpha,
        })
    }

    fn own_findings(&self, mesh: &Mesh) -> Vec<Finding> {
        let clear = (self.color.0.w == 0.0 && !self.ignore_alpha).then(|| {
            Fault::NeverShows
                .found("the fourth number of `color` is its opacity, and that is 0", "remove it, or raise it")
        });
        clear.into_iter().chain(border::hard_border(self, mesh).filter(|_| !self.is_trail())).collect()
    }

    fn peak(&self) -> f32 {
        let color = (self.color.0 * self.intensity).abs();
        color.w.max(f32::from(self.ignore_alpha)) * color.max_element().max(1.0).max(self.flame)
    }
}
