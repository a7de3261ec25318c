//! Lights that blink or flicker, grow with distance, and show while their lamps are in sight.

mod glow;
mod occlusion;
mod quad;

use std::sync::Arc;

use glam::Vec3;
pub use glow::Glow;
pub(crate) use glow::GlowShading;
use glow::{GlowUniform, PHASE_SPREAD};
use occlusion::Occlusion;

use super::card::{self, Card};
use crate::Mesh;
use crate::geometry::{Mask, Outline};
use crate::part::{Answers, Behavior, FADE_KEYS, KindInfo, KindPart, Output, Queries, Subject, Surface, queries};
use crate::shader::{Attributes, BlendState, Features, Module, Program, Varying, flag_values, flags_where};

pub(crate) static INFO: KindInfo =
    KindInfo { programs: &[&PROGRAM], keys: &[card::KEYS, FADE_KEYS, &["texture", "wrap", "cover"]] };

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u32 {
        const BLINK = 1;
        const FLICKER = 1 << 1;
        /// Vertex blue delays a lamp.
        const STAGGER = 1 << 2;
        /// It goes dark at times, and each triangle does so as one.
        const EVEN_BLINK = 1 << 3;
        const GROW = 1 << 4;
        const KEEP_PIXELS = 1 << 5;
        /// It shows only to one side.
        const BEAM = 1 << 6;
        /// Its lamps show while they are in sight.
        const HALO = 1 << 7;
        /// It has several of those.
        const MANY_LAMPS = 1 << 8;
    }
}

static PROGRAM: Program = Program { name: "lamp", surface: &MODULE, kind: &[&card::MODULE] };

static MODULE: Module = Module {
    wgsl: include_str!("lamp.wgsl"),
    flags: flag_values::<Flags>,
    constants: || {
        format!("const PHASE_SPREAD = vec3<f32>({}, {}, {});\n", PHASE_SPREAD.x, PHASE_SPREAD.y, PHASE_SPREAD.z)
    },
    uniform: Some(("material", GlowUniform::LAYOUT)),
    blocks: occlusion::BLOCKS,
    attributes,
    varyings,
};

fn attributes(features: Features, flags: u32) -> Attributes {
    let own = Flags::from_bits_truncate(flags);
    flags_where([
        (Attributes::UV, features.contains(Features::BASE)),
        (Attributes::PIVOT_INDEX, own.contains(Flags::MANY_LAMPS)),
        (Attributes::BLUE, own.contains(Flags::STAGGER)),
        (Attributes::TRAVEL, own.contains(Flags::GROW)),
        (Attributes::PIVOT, own.contains(Flags::KEEP_PIXELS)),
    ])
}

fn varyings(features: Features, _: u32) -> Vec<Varying> {
    vec![
        Varying::factor("color", 3, true),
        Varying::factor("open", 1, features.contains(Features::WALLS)),
        Varying::new("uv", 2, features.contains(Features::BASE)),
    ]
}

pub(crate) fn setup(glow: &Glow, mesh: &Mesh) -> KindPart {
    let pivots: Option<Arc<[Vec3]>> = glow.line_of_sight.then(|| mesh.lamps().0.into());
    let (is_lit, blinks_evenly) = (glow.on > 0.0, glow.stagger == 0.0 || mesh.has_even_blue());
    let goes_dark = glow.bias == 0.0 && !(is_lit && glow.flickers());
    let flags = flags_where([
        (Flags::BLINK, is_lit && !glow.flickers()),
        (Flags::FLICKER, is_lit && glow.flickers()),
        (Flags::STAGGER, glow.stagger > 0.0),
        (Flags::EVEN_BLINK, goes_dark && blinks_evenly),
        (Flags::GROW, glow.grow_size > 0.0),
        (Flags::KEEP_PIXELS, glow.min_pixels > 0.0),
        (Flags::BEAM, glow.beam_angle.is_some()),
        (Flags::HALO, pivots.is_some()),
        (Flags::MANY_LAMPS, pivots.as_ref().is_some_and(|pivots| pivots.len() > 1)),
    ]);
    let surface = Surface {
        flags: flags.bits(),
        features: flags_where([(Features::GLOWS_AND_COVERS, glow.cover > 0.0)]),
        blend: if glow.cover > 0.0 { BlendState::Over } else { glow.blend.into() },
        layers: [glow.texture.clone().zip(Some(glow.wrap)), None],
        outline: Outline { masks: [Mask::of_light(&glow.texture, glow.wrap), None], min_alpha: None },
        is_linear: glow.beam_angle.is_none() && blinks_evenly,
        travel: glow.grow_size,
        peak: glow.peak(),
        min_pixels: glow.min_pixels,
        ..Surface::new(GlowShading::new(glow, mesh))
    };
    let (mut setup, card) = card::setup(&glow.common, mesh, surface, &PROGRAM, true);
    if setup.has(Features::FACE_CAMERA) && !setup.has(Features::TUBE | Features::ROLES) {
        setup.geometry = quad::recipe(&setup.geometry, &setup.surface.outline);
    }
    setup.commutes_with_itself = true;
    if pivots.is_some() {
        (setup.space, setup.has_query) = (None, true);
    }
    (setup, Box::new(Lamp { card, pivots }))
}

#[derive(Debug)]
struct Lamp {
    card: Card,
    /// Of the lamps that need a line of sight.
    pivots: Option<Arc<[Vec3]>>,
}

impl Behavior for Lamp {
    fn write(&self, subject: &Subject<'_>, answers: &Answers<'_>, output: &mut Output<'_>) {
        self.card.write(subject, answers, output);
    }

    fn queries(&self, has_world: bool) -> Option<Box<dyn Queries>> {
        self.pivots.clone().filter(|_| has_world).map(|pivots| queries(Occlusion::new(pivots)))
    }
}
