//! Sparks and other particles. The vertex shader places each from its own random numbers, its age, and the pose that its emitter had
//! then. So none costs the CPU anything.

mod sparks;
mod surface;

mod overdraw;

use glam::{Affine3A, Quat, Vec3, Vec3A};
pub use sparks::Sparks;
use sparks::{GENERATIONS, SparksUniform};

use crate::geometry::{GeometryBuilder, GeometryRecipe, Outline, Triangles, VertexUse};
use crate::object::{TRACK_SAMPLES, Track, TrackSettings};
use crate::part::{
    Answers, Behavior, Emission, FADE_KEYS, FreeSpace, KindInfo, KindPart, LocalBounds, Output, PartState, Region,
    Setup, Site, Subject, Surface, Survey, Sweep,
};
use crate::shader::{
    Attributes, BlendState, Block, Features, Module, Program, Storage, Varying, flag_values, flags_where, gpu_struct,
};
use crate::space::support_planes;
use crate::view::Extent;
use crate::world::{Filter, RayCaster};
use crate::{Bounds, Common, Invalid, Mesh, Plane};

pub(crate) static INFO: KindInfo =
    KindInfo { programs: &[&PROGRAM], keys: &[FADE_KEYS, &["wind", "texture", "lit", "cover"]] };

/// The fraction of its emitter's velocity that a spark of a stream starts with.
const INHERITED_VELOCITY: f32 = 0.3;
/// A puff starts this fraction of its width off the surface that it leaves.
const SURFACE_LIFT: f32 = 0.12;
/// The most cells of its field from side to side.
const MAX_CELLS: f32 = 16.0;
/// Sparks fly straight, so they show only where smoke would hardly have to turn back.
const VISIBLE_DETOUR: f32 = crate::space::DETOUR_FADE;

gpu_struct! {
    struct EmitterRecord {
        /// Seconds since it began to emit, and since it stopped. The second is negative until then.
        since_start: f32,
        since_stop: f32,
        /// The fraction of its sparks that fly.
        density: f32,
        /// The index of its oldest pose. It is 0 for an emitter at rest, which has none.
        last_pose: f32,
        /// The address of those.
        poses: f32,
        ticks_per_second: f32,
        /// The time between its first two poses.
        ticks_since_sample: f32,
        padding: f32,
    }
}

gpu_struct! {
    /// An earlier pose of the emitter, relative to its pose now.
    struct PoseRecord {
        offset: Vec3,
        /// 0 if it has teleported here from the next older one.
        is_joined: f32,
        /// A quaternion.
        rotation: [f32; 4],
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u32 {
        const ERODE = 1;
        /// Its texture has no alpha, so its brightness is its density.
        const DENSITY_IN_COLOR = 1 << 1;
        const SPIN = 1 << 2;
        const TUMBLE = 1 << 3;
        const SPLASH = 1 << 4;
        const GROW = 1 << 5;
        const FADE_IN = 1 << 6;
    }
}

static PROGRAM: Program = Program { name: "particles", surface: &MODULE, kind: &[] };

static MODULE: Module = Module {
    wgsl: include_str!("particles.wgsl"),
    flags: flag_values::<Flags>,
    constants: || {
        format!("const GENERATIONS: f32 = {GENERATIONS:?};\nconst INHERITED_VELOCITY: f32 = {INHERITED_VELOCITY:?};\n")
    },
    uniform: Some(("material", SparksUniform::LAYOUT)),
    blocks: &[
        Block::of::<EmitterRecord>("emitter", Storage::Record),
        Block::of::<PoseRecord>("pose", Storage::Array("emitter_poses")),
    ],
    attributes: |_, _| Attributes::POSITION | Attributes::TRAVEL | Attributes::UV | Attributes::COLOR,
    varyings: |features, flags| {
        let erodes = flags & Flags::ERODE.bits() != 0;
        vec![
            Varying::new("base_uv", 2, features.contains(Features::BASE)),
            // See `Frames` in WGSL.
            Varying::new("base_cell", 4, features.contains(Features::BASE_FRAMES)),
            Varying::new("base_next", 3, features.contains(Features::BASE_FRAMES)),
            Varying::new("opacity", 1, features.contains(Features::GLOWS_AND_COVERS)),
            // What erosion eats into.
            Varying::factor("outline", 1, erodes),
            Varying::factor("open", 1, erodes && features.contains(Features::WALLS)),
            Varying::new("uv", 2, true),
            Varying::factor("color", 3, true),
            Varying::new("spent", 1, features.contains(Features::RAMP)),
        ]
    },
};

pub(crate) fn setup(sparks: &Sparks, mesh: &Mesh) -> Result<KindPart, Invalid> {
    // A puff whose middle lay on a solid surface would be hidden by it.
    let lift = if sparks.erosion > 0.0 { SURFACE_LIFT * sparks.size } else { 0.0 };
    let mesh = &if sparks.count > 0 { surface::scatter_over(mesh, sparks.count, lift)? } else { mesh.clone() };
    let flags = flags_where([
        (Flags::ERODE, sparks.erosion > 0.0),
        (Flags::DENSITY_IN_COLOR, sparks.texture.as_ref().is_some_and(|texture| !texture.has_alpha())),
        (Flags::SPIN, sparks.spin > 0.0),
        (Flags::TUMBLE, sparks.tumble > 0.0),
        (Flags::SPLASH, sparks.splash > 0.0),
        (Flags::GROW, sparks.growth != 1.0),
        (Flags::FADE_IN, sparks.fade_in > 0.0),
    ]);
    let surface = Surface {
        flags: flags.bits(),
        features: flags_where([
            (Features::GLOWS_AND_COVERS, sparks.cover > 0.0),
            (Features::LIT_ROUND, sparks.lit),
            (Features::BASE_FRAMES, sparks.flipbook().is_some()),
        ]),
        blend: if sparks.cover > 0.0 { BlendState::Over } else { BlendState::Add },
        layers: [sparks.texture.clone().zip(Some(sparks.wrap())), None],
        reads_alpha: true,
        ramp: Some(sparks.ramp.clone()).filter(|ramp| !ramp.stops.is_empty()),
        peak: (sparks.color.to_rgb() * sparks.intensity).abs().max_element().max(sparks.cover),
        min_pixels: sparks.min_pixels,
        ..Surface::new(sparks.clone())
    };
    let build = |mesh: &Mesh, recipe: &GeometryRecipe, builder: &mut GeometryBuilder| {
        builder.append_submesh(&Triangles::of(mesh, recipe.usage));
    };
    let recipe = GeometryRecipe { name: "particles", build, usage: VertexUse::Travel, outline: Outline::default() };
    let mut setup = Setup::new(&sparks.common, mesh, surface, &PROGRAM, recipe);
    setup.bounds =
        LocalBounds { flight: sparks.flight(f32::INFINITY), ..LocalBounds::new(mesh, &Common::default(), 0.0) };
    let duration = sparks.max_lifetime();
    setup.emission = Some(Emission {
        track: TrackSettings { duration, tolerance: None },
        is_trail: false,
        margin: 0.0,
        coasting_seconds: if setup.is_burst() { 0.0 } else { INHERITED_VELOCITY * sparks.coasting(duration) },
    });
    if setup.has(Features::WALLS) {
        let bounds = flight_bounds(&setup, &Affine3A::IDENTITY, 1.0, Vec3::ZERO);
        let space = setup.find_free_space(bounds, MAX_CELLS);
        (space.max_detour, space.visible_detour) = (VISIBLE_DETOUR, VISIBLE_DETOUR);
    }
    (setup.manner, setup.is_dynamic) = (None, true);
    // A bright spark shows from farther away.
    setup.detail_size = Some(sparks.size * sparks.growth.max(1.0) * setup.surface.peak.max(1.0).sqrt());
    Ok((setup, Box::new(Particles(sparks.clone()))))
}

#[derive(Debug)]
struct Particles(Sparks);

/// Around all flights of an emitter at rest with that size.
fn flight_bounds(setup: &Setup, transform: &Affine3A, size: f32, wind: Vec3) -> Bounds {
    let (flight, mesh) = (&setup.bounds.flight, setup.mesh.bounds());
    let thrown =
        Bounds { min: mesh.min + flight.throw().min, max: mesh.max + flight.throw().max }.transformed(transform);
    let drift = (Vec3::Y * flight.rise + wind * flight.per_wind) * size;
    thrown.union(thrown.moved(drift.into())).grown(flight.wander * size)
}

/// Appends the first `count` poses of a track.
fn append_poses(track: &Track, count: usize, output: &mut Output<'_>) {
    let (now, mut newer) = (track.sample(0), Quat::IDENTITY);
    let mut poses = [PoseRecord::default(); TRACK_SAMPLES];
    for (index, pose) in poses[..count].iter_mut().enumerate() {
        let sample = track.sample(index);
        let rotation =
            if sample.rotation == now.rotation { Quat::IDENTITY } else { sample.rotation * now.rotation.inverse() };
        // The shader interpolates between neighbours, which must take the short arc.
        newer = if rotation.dot(newer) < 0.0 { -rotation } else { rotation };
        let is_joined = f32::from(sample.leg == track.sample((index + 1).min(TRACK_SAMPLES - 1)).leg);
        *pose = PoseRecord { offset: sample.position - now.position, is_joined, rotation: newer.into() };
    }
    output.append(&poses[..count]);
}

impl Behavior for Particles {
    fn write(&self, subject: &Subject<'_>, _: &Answers<'_>, output: &mut Output<'_>) {
        let (part, life, view) = (subject.part, subject.life, output.view);
        let mut record = EmitterRecord {
            since_start: life.age,
            since_stop: life.since_stop,
            density: life.strength,
            ..Default::default()
        };
        if let Some(track) = subject.track() {
            let count = track.samples_within(self.0.max_lifetime().min(life.age));
            (record.poses, record.last_pose) = (output.next_address(), (count - 1) as f32);
            (record.ticks_per_second, record.ticks_since_sample) =
                (track.tick().recip() as f32, track.ticks_since_sample());
            append_poses(track, count, output);
            if part.setup.is_burst() {
                output.draft.depth = view.depth_of(track.position(count - 2).into()) - subject.object.order;
            }
            output.cover(|| {
                let (bounds, margin) = subject.track_bounds(track);
                Extent::of_box(bounds.moved(-view.eye), margin)
            });
        } else {
            // A hop or a slide off a wall is left out.
            output.cover(|| {
                let so_far = part.setup.is_burst().then(|| self.0.flight(life.age));
                let (flight, throw) = so_far.map_or((part.setup.bounds.flight, part.throw), |it| (it, it.throw()));
                subject.extent(part.setup.mesh.bounds(), (&flight, &throw), Vec3A::ZERO, view.eye)
            });
        }
        output.write(&record);
        if output.max_layers.is_some() {
            let splat = overdraw::splat(&self.0, subject, output.view, output.draft.opacity);
            output.scratch.splats.push(splat);
        }
    }

    fn region(&self, part: &PartState, site: &Site, _: &RayCaster<'_>) -> Region {
        // One that moves may have turned since it emitted, and its sparks keep some of its speed.
        let in_motion = |Sweep { speed, .. }| {
            let coasting = part.setup.emission.map_or(0.0, |emission| emission.coasting_seconds) * speed;
            Bounds::point(site.transform.translation).grown(part.radius(site.max_scale) + coasting)
        };
        let at_rest = || flight_bounds(&part.setup, &site.transform, site.size, site.wind);
        Region::from_origin(site, site.sweep.map_or_else(at_rest, in_motion))
    }

    fn lit_bounds(&self, subject: &Subject<'_>, _: Option<&FreeSpace>) -> Bounds {
        flight_bounds(&subject.part.setup, &subject.placement.transform, subject.object.size(), Vec3::ZERO)
    }

    /// Its sparks bounce off the floor under it, and off the surface that it is on or that they splash on. Any other
    /// ends them.
    fn lay_out(&self, &Survey { part, site, rays, source, flood }: &Survey<'_>, space: &mut FreeSpace) {
        if flood.is_some() {
            let planes = support_planes(rays, source, source.y - space.bounds.min.y, 0.5 * space.lattice.cell);
            space.planes = planes.map(|plane| Some((plane?, 1.0)));
            let aim = source + Vec3::from(site.transform.matrix3.y_axis) * part.setup.bounds.flight.thrown;
            if let Some(hit) = (self.0.splash > 0.0).then(|| rays.first_hit(source, aim, Filter::Edged)).flatten() {
                space.planes[1] = Plane::new(hit.point, hit.normal_toward(source)).map(|wall| (wall, 1.0));
            }
        }
    }
}
