//! Smoke or a shaft on any mesh, whose cards may turn to the eye and bend in the wind. Most other kinds build on it.

mod billboard;
mod geometry;

mod overdraw;

mod behavior;

pub(crate) use behavior::Card;
pub(crate) use billboard::STEADY_BEND;
use billboard::TubeView;
pub(crate) use geometry::{alpha_outline, tube, whole_and_trimmed};

use crate::part::{FADE_KEYS, KindInfo, KindPart, Receivers, Response, Setup, Surface};
use crate::shader::{Attributes, Features, Module, Program, flags_where};
use crate::surfaces::smoke::SmokeRecords;
use crate::surfaces::{shaft, smoke};
use crate::{Common, Mesh, Role, Shaft, Smoke};

pub(crate) static INFO: KindInfo =
    KindInfo { programs: &[&SMOKE_CARD, &SHAFT_CARD], keys: &[KEYS, FADE_KEYS, SMOKE_KEYS, WIND_KEYS, SHAFT_KEYS] };

/// The keys that `card.wgsl` reads, and those of each surface on a mesh that it places.
pub(crate) const KEYS: &[&str] = &["facing", "edge_fade", "edge_power", "viewer_offset"];
pub(crate) const WIND_KEYS: &[&str] = &["wind", "lag", "buoyancy"];
pub(crate) const SMOKE_KEYS: &[&str] = &["lit", "erosion_over_life", "heat_over_life"];
pub(crate) const SHAFT_KEYS: &[&str] =
    &["texture", "wrap", "contraction", "contraction_onset", "cutoff", "lit", "cover"];

/// The most cells of a field along a tube, and along any other mesh, which is often flat.
const TUBE_CELLS: f32 = 14.0;
const SHEET_CELLS: f32 = 32.0;

pub(crate) static MODULE: Module = Module {
    wgsl: include_str!("card.wgsl"),
    constants: || format!("const STEADY_BEND: f32 = {STEADY_BEND:?};\n"),
    blocks: behavior::BLOCKS,
    attributes,
    ..Module::EMPTY
};

/// The fragment stage of a shaft that is no solid.
pub(crate) static FLAT_SHAFT: Module =
    Module { wgsl: "fn shade_fragment() -> vec4<f32> { return shaft_color(1.0, dust_uv); }\n", ..Module::EMPTY };

static SMOKE_CARD: Program = Program {
    name: "smoke-card",
    surface: &smoke::MODULE,
    kind: &[
        &MODULE,
        &Module {
            wgsl: "fn shade_vertex() -> Varyings { return shade_smoke(pose_card(), plain_smoke(unsquashed_uv())); }\n",
            ..Module::EMPTY
        },
    ],
};

static SHAFT_CARD: Program = Program {
    name: "shaft-card",
    surface: &shaft::MODULE,
    kind: &[
        &MODULE,
        &FLAT_SHAFT,
        &Module { wgsl: "fn shade_vertex() -> Varyings { return shade_shaft(pose_card()); }\n", ..Module::EMPTY },
    ],
};

fn attributes(features: Features, _: u32) -> Attributes {
    let has = |wanted: Features| features.intersects(wanted);
    flags_where([
        (Attributes::POSITION, true),
        (Attributes::ROLE, has(Features::ROLES)),
        (Attributes::PIVOT, has(Features::FACING | Features::ROLES | Features::TUBE)),
        (Attributes::ALONG, has(Features::WIND)),
        (Attributes::ALONG | Attributes::RIM, has(Features::LIT_ROUND)),
        (Attributes::BULGE, has(Features::FACING) && has(Features::TUBE)),
        (Attributes::SURFACE, has(Features::ROLES) || (has(Features::EDGE_FADE) && !has(Features::FACING))),
    ])
}

/// Any surface on a mesh that `card.wgsl` places. With `as_tube`, a mesh that stands for a tube turns as one.
pub(crate) fn setup(
    common: &Common,
    mesh: &Mesh,
    mut surface: Surface,
    program: &'static Program,
    as_tube: bool,
) -> (Setup, Card) {
    let data = mesh.data();
    let is_tube = as_tube && data.volume.is_some();
    surface.features |= flags_where([
        (Features::TUBE, is_tube),
        (Features::CAPS, data.roles.contains(&Role::Cap)),
        (Features::SHELLS, data.roles.contains(&Role::Shell)),
        (Features::SHEETS, data.roles.contains(&Role::Sheet)),
    ]);
    let recipe = geometry::recipe(&surface, common.features() | surface.features);
    let mut setup = Setup::new(common, mesh, surface, program, recipe);
    if is_tube {
        setup.light_as_round();
    } else if mesh.is_puffs() {
        let size = 2.0 * mesh.bounds().half_size();
        setup.layers = setup.layers.max(mesh.areas().sum::<f32>() / (size.x * size.y).max(1e-9));
    }
    setup.stop_at_walls(mesh.bounds(), if data.volume.is_some() { TUBE_CELLS } else { SHEET_CELLS });
    setup.is_dynamic =
        setup.has(Features::TUBE | Features::WIND | Features::LIFE | Features::FIRELIGHT | Features::FRAMES);
    (
        setup,
        Card {
            smoke: None,
            light: glam::Vec3::ZERO,
            patches: Default::default(),
            tube_view: TubeView { handover: [0.25, 0.5], has_inside: false },
        },
    )
}

/// Smoke that `bends` leans in the wind and streams behind its object.
pub(crate) fn smoke_setup(material: &Smoke, mesh: &Mesh, program: &'static Program, bends: bool) -> (Setup, Card) {
    let Smoke { wind, lag, buoyancy, .. } = *material;
    let mut surface = smoke::surface(material, mesh, false);
    surface.features.set(Features::WIND, bends && wind + lag + buoyancy > 0.0);
    let (mut setup, mut card) = setup(&material.common, mesh, surface, program, bends);
    setup.manner = Some(material.common.life.manner);
    if bends {
        setup.response = Response { wind, lag, buoyancy };
    }
    card.smoke = Some(SmokeRecords::new(material));
    // A card has no depth, which shows from this steeply above.
    card.tube_view.handover = [0.3, 0.6];
    (setup, card)
}

pub(crate) fn of_smoke(material: &Smoke, mesh: &Mesh) -> KindPart {
    let (mut setup, card) = smoke_setup(material, mesh, &SMOKE_CARD, true);
    if mesh.is_puffs() {
        setup.light_as_round();
    }
    (setup, Box::new(card))
}

pub(crate) fn of_shaft(material: &Shaft, mesh: &Mesh) -> KindPart {
    let (mut setup, mut card) = setup(&material.common, mesh, shaft::surface(material, mesh), &SHAFT_CARD, true);
    setup.receivers = (setup.has(Features::TUBE) && !material.lit).then_some(Receivers::Weather);
    card.light = material.color.to_rgb() * material.intensity.min(1.0);
    (setup, Box::new(card))
}
