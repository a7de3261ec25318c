//! Rain, snow and dust round every eye.
//!
//! Each drop has an anchor that is fixed in the world, and repeats there on a grid of its own. The copy that is
//! nearest to the eye is drawn. The drop falls through its anchor again and again along one line, so two rays tell
//! exactly whether it is sheltered and where it stops, until the eye has come nearer to another copy.

mod keys;

mod lights;
mod path;

mod drops;

use std::sync::Arc;

use drops::{Drops, WeatherRecord};
pub use keys::Weather;
use keys::WeatherUniform;
use path::{FLATNESS, HAS_ROOM, MIN_EXTENT, SPLASH_SECONDS, SPLASHES, START, Seed, ShownDrop};

use crate::geometry::{GeometryBuilder, GeometryRecipe, Outline, Triangles, VertexUse};
use crate::part::{Answers, Behavior, KindInfo, KindPart, Output, Queries, Setup, Subject, Surface, queries};
use crate::shader::{
    Attributes, BlendState, Block, Features, LightRecord, MAX_LIGHTS, Module, Program, Storage, Varying, flag_values,
    flags_where,
};
use crate::{Common, Facing, Mesh};

pub(crate) static INFO: KindInfo = KindInfo { programs: &[&PROGRAM], keys: &[&["wind", "cover"]] };

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u32 {
        const SPLASH = 1;
        const WANDER = 1 << 1;
        const GLITTER = 1 << 2;
    }
}

static PROGRAM: Program = Program { name: "weather", surface: &MODULE, kind: &[] };

static MODULE: Module = Module {
    wgsl: include_str!("weather.wgsl"),
    flags: flag_values::<Flags>,
    constants: || {
        let floats =
            [("FLATNESS", FLATNESS), ("MIN_EXTENT", MIN_EXTENT), ("START", START), ("SPLASH_SECONDS", SPLASH_SECONDS)];
        let integers = [("SPLASHES", SPLASHES), ("HAS_ROOM", HAS_ROOM), ("MAX_LIGHTS", MAX_LIGHTS as u32)];
        floats.map(|(name, value)| format!("const {name}: f32 = {value:?};\n")).concat()
            + &integers.map(|(name, value)| format!("const {name}: u32 = {value}u;\n")).concat()
    },
    uniform: Some(("material", WeatherUniform::LAYOUT)),
    blocks: &[
        Block::of::<WeatherRecord>("weather", Storage::Record),
        Block::of::<LightRecord>("lamp", Storage::Record).times(MAX_LIGHTS),
        Block::of::<ShownDrop>("drop", Storage::Array("weather_drops")),
    ],
    attributes: |_, _| Attributes::POINT | Attributes::UV,
    varyings: |features, flags| {
        vec![
            Varying::new("uv", 2, true),
            Varying::factor("color", 3, true),
            Varying::new("opacity", 1, features.contains(Features::GLOWS_AND_COVERS)),
            // The radius of a splash's arc. It is 0 for a drop.
            Varying::new("arc", 1, flags & Flags::SPLASH.bits() != 0),
        ]
    },
};

/// The mesh must be a `sparks` shape's.
#[inline(never)]
pub(crate) fn setup(weather: &Weather, mesh: &Mesh) -> KindPart {
    let flags = flags_where([
        (Flags::SPLASH, weather.splash > 0.0),
        (Flags::WANDER, weather.wander > 0.0),
        (Flags::GLITTER, weather.only_in_beams),
    ]);
    let surface = Surface {
        flags: flags.bits(),
        features: flags_where([(Features::GLOWS_AND_COVERS, weather.cover > 0.0)]),
        blend: if weather.cover > 0.0 { BlendState::Over } else { BlendState::Add },
        ..Surface::new(weather.clone())
    };
    let build = |mesh: &Mesh, recipe: &GeometryRecipe, builder: &mut GeometryBuilder| {
        let mut quads = Triangles::of(mesh, recipe.usage);
        quads.vertices.iter_mut().enumerate().for_each(|(index, vertex)| vertex.point = (index / 4) as f32);
        let count = builder.append(&quads).end as usize / 6;
        drops::submesh_counts(count).for_each(|quads| builder.add_submesh(0..6 * quads as u32));
    };
    let recipe = GeometryRecipe { name: "drops", build, usage: VertexUse::Travel, outline: Outline::default() };
    let common = Common { facing: Facing::Fixed, contact_fade: 0.0, smooth_order: false, ..weather.common.clone() };
    let mut setup = Setup::new(&common, mesh, surface, &PROGRAM, recipe);
    let seeds: Arc<[Seed]> = (0..mesh.data().positions.len()).step_by(4).map(|at| Seed::of(&mesh.vertex(at))).collect();
    (setup.is_everywhere, setup.has_query, setup.is_dynamic) = (true, true, true);
    (setup.manner, setup.appended_texels) = (None, 3 * seeds.len());
    (setup, Box::new(Falling(Drops::new(weather, seeds))))
}

struct Falling(Drops);

impl Behavior for Falling {
    /// Its query has the drops, and writes them.
    fn write(&self, _: &Subject<'_>, _: &Answers<'_>, _: &mut Output<'_>) {}

    fn queries(&self, _: bool) -> Option<Box<dyn Queries>> {
        Some(queries(self.0.clone()))
    }
}
