//! The air that a sun, a spot light or a bulb reaches, cut to the world as that changes.
//!
//! `cut` makes a `volume` of it whenever something has moved. For each view, `sweep` covers that with quads.

mod volume;

mod sweep;

mod cut;

mod cookie;
mod instances;
mod query;
mod shading;
mod shine;
mod sun;

use std::sync::Arc;

use cookie::CookieTable;
use cut::Source;
use glam::Vec3;
use query::{Beams, MAX_PANES};
use shading::AirShading;

use crate::geometry::{GeometryBuilder, GeometryRecipe, Outline, VertexUse};
use crate::part::{
    Answers, Behavior, Context, EffectLights, KindInfo, KindPart, Output, Queries, Receivers, Setup, Subject, Surface,
    queries,
};
use crate::shader::{Features, Module, Program};
use crate::surfaces::shaft;
use crate::{Air, Invalid, Mesh, Shaft, Texture, Wrap};

pub(crate) static INFO: KindInfo = KindInfo { programs: &[&PROGRAM], keys: &[&["solid", "texture"]] };

/// A lamp in the open takes this many instances at most.
const LAMP_INSTANCES: usize = 5;

/// The air round a lamp is bright only in this fraction of its reach.
const BRIGHT_FRACTION: f32 = 0.05;

/// All that its shader has use for.
const FEATURES: Features = Features::NEAR_FADE
    .union(Features::FAR_FADE)
    .union(Features::SIZED)
    .union(Features::BURST)
    .union(Features::DITHER)
    .union(Features::FOG);

static PROGRAM: Program = Program {
    name: "air",
    surface: &shading::MODULE,
    kind: &[&Module { wgsl: shaft::GLARE_WGSL, ..Module::EMPTY }, &shaft::CAMERA],
};

#[inline(never)]
pub(crate) fn setup(material: &Shaft, mesh: &Mesh, air: Air) -> Result<KindPart, Invalid> {
    let sources: Arc<[Source]> = cut::sources(mesh, air).map_err(|problem| Invalid::new("mesh", problem))?.into();
    let Surface { layers: [_, dust], peak, .. } = shaft::surface(material, mesh);
    let cookie = material.texture.clone().filter(|_| air.cone().is_some());
    let surface = Surface {
        flags: shading::flags(material, air),
        blend: material.blend.into(),
        layers: [cookie.map(|cookie| (Texture::from_recipe(CookieTable(cookie)), Wrap::Clamp)), dust],
        peak,
        ..Surface::new(AirShading { shaft: material.clone(), air })
    };
    let build =
        |_: &Mesh, _: &GeometryRecipe, builder: &mut GeometryBuilder| builder.append_submesh(&instances::mesh());
    let recipe = GeometryRecipe { name: "loose quads", build, usage: VertexUse::Surface, outline: Outline::default() };
    let mut setup = Setup::new(&material.common, mesh, surface, &PROGRAM, recipe);
    setup.features &= FEATURES;
    if let Air::Sun { reach, .. } = air {
        setup.bounds.fixed = setup.bounds.fixed.map(|bounds| bounds.grown(reach));
    }
    // It fades ray by ray.
    (setup.fades_predictably, setup.is_dynamic, setup.has_query) = (false, true, true);
    let lights = if matches!(air, Air::Openings { .. }) { MAX_PANES } else { sources.len().min(MAX_PANES) };
    setup.own_records = Some(if air.is_sunlight() { 2 * lights } else { LAMP_INSTANCES });
    let is_bulb = !air.is_sunlight() && air.cone().is_none();
    setup.layers = if is_bulb { 0.95 } else { 0.75 };
    // From afar, the lamp's own glow stands for its air.
    setup.detail_size = is_bulb.then(|| BRIGHT_FRACTION * mesh.bounds().half_size().max_element());
    setup.receivers = Some(Receivers::Weather);
    Ok((setup, Box::new(LitAir { sources, air, color: material.color.to_rgb() * material.intensity })))
}

#[derive(Debug)]
struct LitAir {
    sources: Arc<[Source]>,
    air: Air,
    color: Vec3,
}

impl Behavior for LitAir {
    /// Its query has the pieces, and writes them.
    fn write(&self, _: &Subject<'_>, _: &Answers<'_>, _: &mut Output<'_>) {}

    fn shine(&self, subject: &Subject<'_>, context: &Context<'_>, lights: &mut EffectLights) {
        shine::add((self.air, &self.sources), self.color * subject.light(), subject, context, lights);
    }

    fn queries(&self, _: bool) -> Option<Box<dyn Queries>> {
        Some(queries(Beams::new(&self.sources, self.air)))
    }
}
