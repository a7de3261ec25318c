//! Smoke's shader module, and what a material makes of it.

use super::keys::Smoke;
use super::record::{BLOCKS, FRONT_WIDTH};
use crate::basics::clock::CLOCKS;
use crate::geometry::Outline;
use crate::math::safe_recip;
use crate::part::{Conditions, Phases, Shading, Surface, UniformWriter, clock_rates};
use crate::shader::{
    Attributes, BlendState, Features, LayerUniform, Module, Varying, flag_values, flags_where, gpu_struct,
};
use crate::{Color, Layer, Manner, Mesh, Texture};

/// Below this softness, an eroded edge shows the corners of a puff.
const CRISP: f32 = 0.25;

gpu_struct! {
    struct SmokeUniform {
        softness: f32,
        dissolve: f32,

        base: LayerUniform,
        detail: LayerUniform,
        color: [f32; 4],

        // A pixel reads only these four.
        erosion: f32,
        // One over the softness.
        hardness: f32,
        max_density: f32,
        warp: f32,

        flame: f32,
        additive: f32,
        // Per unit of the mesh's height.
        additive_loss: f32,
        // The same for its being fire.
        burning_loss: f32,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u32 {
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
        /// Its triangles are far wider than its fade against planes, so its vertices cannot apply that.
        const PLANES_PER_PIXEL = 1 << 12;
        /// Its puffs are so crisp that their corners would show, so each pixel finds their outline.
        const ROUND = 1 << 13;
        /// Its light comes in steps.
        const STEPPED = 1 << 14;
        /// It has a `max_density`.
        const CAP_DENSITY = 1 << 15;
    }
}

pub(crate) static MODULE: Module = Module {
    wgsl: include_str!("smoke.wgsl"),
    flags: flag_values::<Flags>,
    constants: || format!("const FRONT_WIDTH: f32 = {FRONT_WIDTH:?};\n"),
    uniform: Some(("material", SmokeUniform::LAYOUT)),
    blocks: BLOCKS,
    attributes,
    varyings,
};

fn attributes(features: Features, flags: u32) -> Attributes {
    let own = Flags::from_bits_truncate(flags);
    flags_where([
        (Attributes::UV, features.intersects(Features::BASE | Features::DETAIL)),
        (Attributes::PIVOT | Attributes::RIM, own.contains(Flags::ROUND)),
        (Attributes::COLOR | Attributes::ALPHA, !own.contains(Flags::IGNORE_VERTEX_COLORS)),
        (Attributes::ALONG, own.intersects(Flags::DISSOLVE | Flags::ADDITIVE_UNTIL | Flags::BURNS | Flags::RISES)),
    ])
}

fn varyings(features: Features, flags: u32) -> Vec<Varying> {
    let own = Flags::from_bits_truncate(flags);
    let has_atmosphere = features.intersects(Features::ATMOSPHERE);
    let has_relief = features.intersects(Features::BASE_RELIEF | Features::DETAIL_RELIEF);
    vec![
        Varying::new("base_uv", 2, features.intersects(Features::BASE)),
        Varying::new("detail_uv", 2, features.intersects(Features::DETAIL)),
        // See `Frames` in WGSL.
        Varying::new("base_cell", 4, features.intersects(Features::BASE_FRAMES)),
        Varying::new("base_next", 3, features.intersects(Features::BASE_FRAMES)),
        Varying::new("detail_cell", 4, features.intersects(Features::DETAIL_FRAMES)),
        Varying::new("detail_next", 3, features.intersects(Features::DETAIL_FRAMES)),
        // From its puff's middle or its column's spine, in radii along U and V.
        Varying::new("from_middle", 2, own.intersects(Flags::ROUND | Flags::STEPPED)),
        Varying::factor("color", 3, true),
        Varying::factor("opacity", 1, true),
        // Vertex alpha, as what erosion eats into and what the ramp reads.
        Varying::factor("outline", 1, own.contains(Flags::ERODE) || features.intersects(Features::RAMP)),
        Varying::new("erosion", 1, own.contains(Flags::ERODES_WITH_AGE)),
        Varying::new("heat", 1, own.contains(Flags::HEAT)),
        Varying::new("flame_gain", 1, own.contains(Flags::HEAT)),
        // One over the width of the eroded edge.
        Varying::factor("hardness", 1, own.contains(Flags::DISSOLVE)),
        // How much it covers what is behind, rather than adding to it.
        Varying::factor("covering", 1, features.intersects(Features::GLOWS_AND_COVERS)),
        // The direction to the light in the textures' axes, and how much it shines through thin edges.
        Varying::new("to_light", 2, has_relief || own.contains(Flags::STEPPED)),
        Varying::new("shine", 1, features.intersects(Features::LIT) && own.contains(Flags::ERODE)),
        // What its fades leave.
        Varying::factor("faded", 1, own.contains(Flags::FADE_APART)),
        Varying::factor("open", 1, own.contains(Flags::PLANES_PER_PIXEL)),
        // What plain fog leaves, and what an atmosphere leaves and adds.
        Varying::factor("fog_left", 1, features.intersects(Features::FOG) && !has_atmosphere),
        Varying::factor("fog_kept", 3, has_atmosphere),
        Varying::new("fog_added", 3, has_atmosphere),
    ]
}

/// With `cools_along`, a ramp is a flame that cools along the mesh, which has no foot to burn or to rise from.
pub(crate) fn surface(smoke: &Smoke, mesh: &Mesh, cools_along: bool) -> Surface {
    let (common, color) = (&smoke.common, (smoke.color.0 * smoke.intensity).abs());
    let ramp = Some(smoke.ramp.clone()).filter(|ramp| !ramp.stops.is_empty());
    let fades = common.fades_with_distance() || common.edge_fade > 0.0 || !mesh.data().roles.is_empty();
    let rises = common.life.manner == Manner::Rise && !cools_along;
    let is_round = smoke.erosion > 0.0 && smoke.softness < CRISP && !smoke.ignore_vertex_colors && mesh.is_puffs();
    let flags = flags_where([
        (Flags::ROUND, is_round),
        (Flags::STEPPED, smoke.lit && common.light_steps > 1),
        (Flags::ERODE, smoke.erosion > 0.0),
        (Flags::CAP_DENSITY, smoke.erosion > 0.0 && smoke.max_density < 1.0),
        (Flags::DISSOLVE, smoke.erosion > 0.0 && smoke.dissolve > 0.0),
        (Flags::DENSITY_IN_COLOR, !smoke.has_alpha()),
        (Flags::WARP, smoke.warp != 0.0),
        (Flags::ADDITIVE_UNTIL, smoke.additive > 0.0 && smoke.additive_until.is_some()),
        (Flags::BURNS, smoke.lit && smoke.burns_until > 0.0 && !cools_along),
        (Flags::RISES, rises),
        (Flags::ERODES_WITH_AGE, !smoke.erosion_over_life.points.is_empty()),
        (Flags::HEAT, ramp.is_some() && (cools_along || !smoke.heat_over_life.points.is_empty())),
        (Flags::IGNORE_ALPHA, smoke.ignore_alpha),
        (Flags::IGNORE_VERTEX_COLORS, smoke.ignore_vertex_colors),
        (Flags::FADE_APART, fades && !smoke.ignore_alpha && smoke.color.0.w * smoke.intensity > 1.001),
    ]);
    let only_adds = smoke.additive == 1.0 && smoke.additive_until.is_none();
    Surface {
        flags: flags.bits(),
        features: flags_where([
            (Features::GLOWS_AND_COVERS, smoke.additive > 0.0),
            (Features::LIFE, rises || common.life.duration.is_some()),
            (Features::LIT_FLAT, smoke.lit),
            (Features::BASE_FRAMES, smoke.base.flipbook().is_some()),
            (Features::DETAIL_FRAMES, smoke.detail.flipbook().is_some()),
            (Features::FIRELIGHT, smoke.lit && smoke.firelight.to_rgb() != Color::BLACK.to_rgb()),
        ]),
        blend: if only_adds { BlendState::Add } else { BlendState::Over },
        layers: smoke.textures().map(|layer| layer.map(|(texture, wrap)| (texture.clone(), wrap))),
        reads_alpha: true,
        ramp,
        outline: if is_round { Outline::default() } else { outline(smoke) },
        is_linear: smoke.dissolve == 0.0 && smoke.additive_until.is_none() && !smoke.lit && !rises,
        peak: color.w.max(f32::from(smoke.ignore_alpha)) * color.max_element().max(1.0).max(smoke.flame),
        ..Surface::new(smoke.clone())
    }
}

/// Has a smoke's surface fade against planes for each pixel, which costs one more varying.
pub(crate) fn fade_per_pixel(surface: &mut Surface) {
    surface.flags |= Flags::PLANES_PER_PIXEL.bits();
}

/// Nothing shifts those.
fn has_only_flipbooks(smoke: &Smoke) -> bool {
    let layers = || [&smoke.base, &smoke.detail].into_iter().filter(|layer| layer.texture.is_some());
    layers().next().is_some() && layers().all(|layer| layer.frames != glam::Vec2::ONE)
}

fn outline(smoke: &Smoke) -> Outline {
    if smoke.ignore_alpha || smoke.ignore_vertex_colors {
        return Outline::default();
    }
    let is_burst = smoke.common.life.duration.is_some();
    if smoke.erosion > 0.0 {
        let channel = if smoke.has_alpha() { 3 } else { 1 };
        let densest =
            |texture: &Texture| texture.image().rgba()[channel..].iter().step_by(4).copied().max().unwrap_or(0);
        let density: f32 =
            smoke.textures().iter().flatten().map(|(texture, _)| f32::from(densest(texture)) / 255.0).product();
        let min_erosion = smoke.erosion * if is_burst { smoke.erosion_over_life.min() } else { 1.0 };
        let min_alpha = (min_erosion >= 0.0).then_some(min_erosion * (1.0 - density.min(smoke.max_density)));
        return Outline { masks: [None, None], min_alpha };
    }
    // A burst's layers scroll by its age, which no mask follows.
    if is_burst && !has_only_flipbooks(smoke) {
        return Outline::default();
    }
    let masks = [smoke.base.mask(), smoke.detail.mask().filter(|_| smoke.warp == 0.0)];
    Outline { masks, min_alpha: (smoke.color.0.w * smoke.intensity >= 0.0).then_some(0.0) }
}

impl Shading for Smoke {
    fn rates(&self, _: Conditions, lean: f32) -> [f64; CLOCKS] {
        clock_rates([&self.base, &self.detail].into_iter().flat_map(|layer| layer.rates(1.0 + f64::from(lean))))
    }

    fn write_uniform(&self, phases: &Phases, _: Conditions, uniform: &mut UniformWriter<'_>) {
        let (color, softness) = (self.color.0 * self.intensity, self.softness.max(1e-4));
        uniform.push(&SmokeUniform {
            softness,
            dissolve: self.dissolve,
            base: self.base.uniform(phases),
            detail: self.detail.uniform(&phases[Layer::CLOCKS..]),
            color: (if self.ignore_alpha { color.with_w(1.0) } else { color }).to_array(),
            erosion: self.erosion,
            hardness: softness.recip(),
            max_density: self.max_density,
            warp: self.warp,
            additive: self.additive,
            additive_loss: self.additive_until.map_or(0.0, safe_recip),
            burning_loss: safe_recip(self.burns_until),
            flame: self.flame,
        });
    }

    fn outline_holds(&self, phases: &Phases, phase: f32) -> bool {
        self.erosion > 0.0
            || has_only_flipbooks(self)
            || (phase == 0.0 && self.base.is_in_place(phases) && self.detail.is_in_place(&phases[Layer::CLOCKS..]))
    }
}
