//! Smoke that lies on the world's slopes, stairs and crates, stays out of other rooms, and parts round bodies.

mod bodies;
mod heights;

use bodies::{Bodies, BodyRecord, MAX_BODIES};
use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};
use heights::{GROUND_SIDE, MAX_RISE, grid};

use super::card::{self, Card};
use crate::geometry::{Outline, VertexUse};
use crate::part::{
    Answers, Behavior, FADE_KEYS, FreeSpace, KindInfo, KindPart, Output, PartState, Queries, Region, ShadowSamples,
    Site, Subject, Survey, queries,
};
use crate::shader::{Block, Features, Module, Program, Storage, gpu_struct};
use crate::surfaces::smoke;
use crate::world::RayCaster;
use crate::{Bounds, Mesh, Smoke};

pub(crate) static INFO: KindInfo = KindInfo {
    programs: &[&PROGRAM],
    keys: &[card::KEYS, FADE_KEYS, card::SMOKE_KEYS, card::WIND_KEYS, &["on_ground"]],
};

/// The most cells of its field from side to side.
const MAX_CELLS: f32 = 34.0;

gpu_struct! {
    struct GroundRecord {
        /// Where the map's first node lies in X and Z, relative to the object's origin.
        corner: Vec2,
        /// It is 0 where there is no map.
        cells_per_metre: f32,
        /// The address of its nodes.
        nodes: f32,
    }
}

gpu_struct! {
    struct NodeRecord {
        /// Metres that the fog is lifted here.
        lift: f32,
        /// The fraction of the fog that is lost.
        thinning: f32,
        padding: Vec2,
    }
}

static PROGRAM: Program = Program { name: "ground-fog", surface: &smoke::MODULE, kind: &[&card::MODULE, &MODULE] };

static MODULE: Module = Module {
    wgsl: include_str!("ground_fog.wgsl"),
    constants: || format!("const GROUND_SIDE: u32 = {GROUND_SIDE}u;\nconst MAX_BODIES: u32 = {MAX_BODIES}u;\n"),
    blocks: &[
        Block::of::<GroundRecord>("ground", Storage::Record),
        Block::of::<BodyRecord>("body", Storage::Answers).times(MAX_BODIES),
        Block::of::<NodeRecord>("node", Storage::Array("ground_nodes")),
    ],
    ..Module::EMPTY
};

#[inline(never)]
pub(crate) fn setup(material: &Smoke, mesh: &Mesh) -> KindPart {
    let (mut setup, card) = card::smoke_setup(material, mesh, &PROGRAM, true);
    // It stays out of other rooms whatever its keys say of walls.
    if !setup.has(Features::CONTACT) {
        setup.features |= Features::WALLS;
    }
    setup.find_free_space(mesh.bounds(), MAX_CELLS).takes_holes = true;
    setup.layers = 1.2;
    (setup.has_query, setup.is_dynamic, setup.max_displacement) = (true, true, 2.0 * MAX_RISE);
    if setup.geometry.usage != VertexUse::Tube {
        // The ground moves each vertex differently, which a cut would change.
        setup.geometry.outline = Outline::default();
    }
    (setup, Box::new(GroundFog(card)))
}

#[derive(Debug)]
struct GroundFog(Card);

fn mesh_bounds(part: &PartState, transform: &Affine3A) -> Bounds {
    part.setup.mesh.bounds().transformed(transform)
}

/// The least and the greatest lift of a layout.
fn lifts(layout: &[Vec4]) -> [f32; 2] {
    [f32::min, f32::max].map(|pick| layout.iter().map(|entry| entry.x).fold(0.0, pick))
}

impl Behavior for GroundFog {
    fn write(&self, subject: &Subject<'_>, answers: &Answers<'_>, output: &mut Output<'_>) {
        let mut record = GroundRecord::default();
        if let Some(space) = answers.space.filter(|space| !space.layout.is_empty()) {
            let (corner, step) = grid(&mesh_bounds(subject.part, &subject.placement.transform));
            record = GroundRecord {
                corner: corner - subject.origin().xz(),
                cells_per_metre: step.recip(),
                nodes: output.next_address(),
            };
            output.append(&space.layout);
            output.draft.displacement = Vec2::from(lifts(&space.layout)).abs().max_element();
        }
        output.write(&record);
        self.0.write(subject, answers, output);
    }

    fn queries(&self, has_world: bool) -> Option<Box<dyn Queries>> {
        has_world.then(|| queries(Bodies::default()))
    }

    fn region(&self, part: &PartState, site: &Site, _: &RayCaster<'_>) -> Region {
        let (Bounds { min, max }, rise) = (Region::of_mesh(part, site).bounds, MAX_RISE * site.size);
        let heights = mesh_bounds(part, &site.transform);
        let bounds = Bounds { min: min.with_y(heights.min.y - rise), max: max.with_y(heights.max.y + rise) };
        let mut region = Region::from_origin(site, bounds);
        (region.source.axis, region.source.max_sunk) = (Vec3::Y, rise);
        region
    }

    fn lay_out(&self, &Survey { part, site, source, flood, .. }: &Survey<'_>, space: &mut FreeSpace) {
        let (bounds, origin) = (mesh_bounds(part, &site.transform), Vec3::from(site.transform.translation));
        let buried = space.planes[0].map(|(ground, _)| -ground.distance(origin)).filter(|&depth| depth > 0.0);
        let layout = match flood {
            Some(flood) => heights::lay_out(flood, &bounds, [origin, source], site.size),
            None => buried.map(|depth| vec![Vec4::X * depth; GROUND_SIDE * GROUND_SIDE]),
        };
        space.layout =
            layout.filter(|layout| layout.iter().any(|entry| entry.length() > 0.02)).unwrap_or_default().into();
        let ([lowest, highest], Bounds { min, max }) = (lifts(&space.layout), space.bounds);
        space.bounds = Bounds { min: min.with_y(bounds.min.y + lowest), max: max.with_y(bounds.max.y + highest) };
    }

    fn shadow_samples(&self, subject: &Subject<'_>, space: Option<&FreeSpace>, seconds_later: f64) -> ShadowSamples {
        let (corner, step) = grid(
            &mesh_bounds(subject.part, &subject.placement.transform)
                .moved(Vec3A::from(subject.path_offset(seconds_later))),
        );
        subject.shadow_samples(seconds_later).map(|sample| {
            let Some(space) = space else { return sample };
            let node = ((sample.xz() - corner) / step).round().as_usizevec2().min([GROUND_SIDE - 1; 2].into());
            let lift = space.layout.get(node.x + GROUND_SIDE * node.y).map_or(0.0, |entry| entry.x);
            space.nearest_open(sample + Vec3::Y * lift, 0.0)
        })
    }
}
