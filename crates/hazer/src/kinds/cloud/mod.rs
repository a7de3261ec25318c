//! A burst of smoke as round puffs, which are scattered anew for each object, drift with the wind, and fill the space
//! that they are in.

mod hidden;
mod puffs;
mod shells;

mod fill;
mod medium;

mod behavior;

use std::sync::Arc;

use behavior::{Cloud, CloudUniform};
use fill::Filling;
use glam::Vec3A;
use puffs::{MAX_BULGE, Puffs, REBOUND};
use shells::{DIRECTIONS, SHELL_ROLE, SHELLS};

use super::card;
use crate::geometry::{self, GeometryBuilder, GeometryRecipe, Triangles, VertexUse};
use crate::part::{FADE_KEYS, KindInfo, KindPart, MAX_SPREAD_CELLS};
use crate::shader::{Attributes, Module, Program, flag_values, flags_where};
use crate::surfaces::smoke::{self, SmokeModel};
use crate::{Bounds, Facing, Mesh, Smoke};

pub(crate) static INFO: KindInfo = KindInfo {
    programs: &[&PROGRAM],
    keys: &[
        card::KEYS,
        FADE_KEYS,
        card::SMOKE_KEYS,
        &["wind", "rise", "scatter", "roll", "trim_hidden", "smoky_inside", "blast"],
    ],
};

/// Scattered puffs are up to this many times as large, and as far from the origin.
const MAX_SCATTER: f32 = 1.5;
/// One that lasts longer than this many seconds is a smoke screen. It gets a finer field, parts round figures, dims
/// halos and shades other smoke. What is over sooner comes in crowds, and is not worth that.
const MIN_SCREEN_SECONDS: f32 = 4.0;
/// The most cells of a field across a screen, and across any other.
const SCREEN_CELLS: f32 = 24.0;
const BURST_CELLS: f32 = 14.0;
/// The longest detour that a puff takes, in cells.
const MAX_DETOUR: f32 = 32.0;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u32 {
        /// Has shells, for an eye that is inside it.
        const INSIDE_SHELLS = 1;
        /// Cuts away what its largest puff hides of the others.
        const TRIM_HIDDEN = 1 << 1;
    }
}

static PROGRAM: Program = Program { name: "cloud", surface: &smoke::MODULE, kind: &[&card::MODULE, &MODULE] };

static MODULE: Module = Module {
    wgsl: include_str!("cloud.wgsl"),
    flags: flag_values::<Flags>,
    constants: || {
        format!(
            "const MAX_BULGE: f32 = {MAX_BULGE:?};\nconst REBOUND: f32 = {REBOUND:?};\nconst ROLE_INSIDE_SHELL: f32 = {SHELL_ROLE:?};\nconst SHELL_COUNT: u32 = {SHELLS}u;\n{}",
            hidden::constants()
        )
    },
    uniform: Some(("cloud", CloudUniform::LAYOUT)),
    blocks: behavior::BLOCKS,
    attributes: |_, flags| {
        let of_puffs = Attributes::PIVOT
            | Attributes::ALONG
            | Attributes::PIVOT_INDEX
            | Attributes::SHADOW_SAMPLE
            | Attributes::RIM
            | Attributes::BULGE;
        of_puffs | flags_where([(Attributes::ROLE | Attributes::POINT, flags & Flags::INSIDE_SHELLS.bits() != 0)])
    },
    ..Module::EMPTY
};

/// Whether a material that names no kind is a cloud: a burst that faces the camera, on puffs or with a cloud's keys.
pub(crate) fn is_implied(material: &Smoke, mesh: &Mesh) -> bool {
    let data = mesh.data();
    let has_keys =
        [material.scatter, material.roll, material.rise] != [0.0; 3] || !material.heat_over_life.points.is_empty();
    let common = &material.common;
    common.life.duration.is_some()
        && common.facing == Facing::Camera
        && data.volume.is_none()
        && (mesh.is_puffs() || has_keys)
}

#[inline(never)]
pub(crate) fn setup(material: &Smoke, mesh: &Mesh) -> KindPart {
    let (mut setup, card) = card::smoke_setup(material, mesh, &PROGRAM, false);
    let puffs = Arc::new(Puffs::new(mesh, material.scatter, material.trim_hidden));
    let has_shells = material.smoky_inside && material.erosion > 0.0 && !material.ignore_vertex_colors;
    let cloud =
        Cloud { card, model: SmokeModel::new(material), filling: Filling::new(&puffs, material), puffs, has_shells };
    setup.light_as_round();
    setup.flags =
        flags_where([(Flags::INSIDE_SHELLS, has_shells), (Flags::TRIM_HIDDEN, cloud.puffs.core.is_some())]).bits();
    let (name, build) =
        if has_shells { ("cloud with shells", build::<true> as _) } else { ("cloud", build::<false> as _) };
    setup.geometry =
        GeometryRecipe { name, build, usage: VertexUse::Surface, outline: card::alpha_outline(&setup.surface) };

    setup.bounds.flight = cloud.flight(f32::INFINITY);
    setup.bounds.fixed = setup.bounds.fixed.map(scattered);
    if let Some(cards) = &mut setup.bounds.cards {
        *cards = cards.scaled(MAX_SCATTER);
        cards.pivots = scattered(cards.pivots);
    }
    // Its shells show where its cards have faded.
    setup.fades_predictably = !has_shells;
    setup.appended_texels = if has_shells { SHELLS * DIRECTIONS } else { 0 };
    (setup.has_medium, setup.blast) = (true, material.blast);
    setup.is_screen = material.blast == 0.0 && material.common.life.duration > Some(MIN_SCREEN_SECONDS);
    setup.stop_at_walls(mesh.bounds(), if setup.is_screen { SCREEN_CELLS } else { BURST_CELLS });
    if let Some(space) = &mut setup.space {
        (space.max_detour, space.takes_holes, space.parts_round_figures) =
            (MAX_DETOUR, material.blast == 0.0, setup.is_screen);
        // Cells come in half octaves.
        setup.max_displacement = 1.2 * MAX_SPREAD_CELLS * space.cell(1.0, 1.0);
        smoke::fade_per_pixel(&mut setup.surface);
    }
    (setup, Box::new(cloud))
}

fn build<const HAS_SHELLS: bool>(mesh: &Mesh, recipe: &GeometryRecipe, builder: &mut GeometryBuilder) {
    let (mut whole, puffs) = (Triangles::of(mesh, recipe.usage), Puffs::new(mesh, 0.0, false));
    for vertex in &mut whole.vertices {
        let puff = puffs.all[vertex.pivot_index as usize];
        (vertex.shadow_sample, vertex.bulge) = (puff.shadow_sample, puffs::bulge(puff.radius, vertex.rim));
    }
    let cards = geometry::by_alpha(&whole, &recipe.outline).unwrap_or(whole);
    if !HAS_SHELLS {
        return builder.append_submesh(&cards);
    }
    let (outermost, of_cards) = (builder.append(&shells::shell(0, &cards)), builder.append(&cards));
    let end = (1..SHELLS).map(|number| builder.append(&shells::shell(number, &cards)).end).fold(0, u32::max);
    [0..end, of_cards.clone(), outermost.start..of_cards.end]
        .into_iter()
        .for_each(|indices| builder.add_submesh(indices));
}

/// Puffs turn about Y, and move toward the origin or away from it.
fn scattered(bounds: Bounds) -> Bounds {
    let level = bounds.min.abs().max(bounds.max).with_y(0.0).length() * Vec3A::new(1.0, 0.0, 1.0);
    Bounds { min: bounds.min.min(-level) * MAX_SCATTER, max: bounds.max.max(level) * MAX_SCATTER }
}
