//! Smoke that stays where its source has passed: one ribbon along its object's track.

mod points;
mod ribbon;

mod medium;

mod fields;

use std::sync::Arc;

use fields::{Spread, TrailFields};
use glam::{Vec2, Vec3, Vec3A};
use medium::{TrailMedium, WANDERING};
use points::{PointRecord, RibbonRecord};

use crate::geometry::{GeometryRecipe, Outline, VertexUse};
use crate::object::{TRACK_SAMPLES, TrackSettings};
use crate::part::{
    Answers, Behavior, Conditions, Emission, FADE_KEYS, Flight, FreeSpace, KindInfo, KindPart, MediumSlot, Output,
    Queries, Setup, ShadowSamples, Subject, UniformWriter, queries,
};
use crate::shader::{Attributes, Block, Features, Module, Program, Storage, gpu_struct};
use crate::surfaces::smoke::{self, SmokeModel, SmokeRecords};
use crate::view::Extent;
use crate::{Bounds, Mesh, Smoke};

pub(crate) static INFO: KindInfo =
    KindInfo { programs: &[&PROGRAM], keys: &[FADE_KEYS, &["trail", "lit", "wind", "rise"]] };

/// The ribbon is within this fraction of its greatest width from the true path.
const TOLERANCE: f32 = 0.04;

/// Its fields are no finer than this.
const CELLS_IN_TWO_WIDTHS: f32 = 14.0;

gpu_struct! {
    struct TrailUniform {
        per_tile: f32,
        /// How far it is carried in all its life.
        drift: Vec3,
        height: f32,
        widths: Vec2,
        fade_in: f32,
        min_outline: f32,
    }
}

static PROGRAM: Program = Program {
    name: "trail",
    surface: &smoke::MODULE,
    kind: &[&Module { blocks: fields::BLOCKS, ..Module::EMPTY }, &MODULE],
};

static MODULE: Module = Module {
    wgsl: include_str!("trail.wgsl"),
    constants: || format!("const WANDERING: f32 = {WANDERING:?};\n"),
    uniform: Some(("trail", TrailUniform::LAYOUT)),
    blocks: &[
        Block::of::<RibbonRecord>("ribbon", Storage::Record),
        Block::of::<PointRecord>("point", Storage::Array("ribbon_points")),
    ],
    attributes: |_, _| Attributes::ROLE | Attributes::POINT | Attributes::OFFSET | Attributes::SEGMENT,
    ..Module::EMPTY
};

#[inline(never)]
pub(crate) fn setup(material: &Smoke, mesh: &Mesh, duration: f32) -> KindPart {
    let build = |_: &Mesh, _: &GeometryRecipe, builder: &mut _| ribbon::build(builder);
    let recipe = GeometryRecipe { name: "ribbon", build, usage: VertexUse::Surface, outline: Outline::default() };
    let mut setup = Setup::new(&material.common, mesh, smoke::surface(material, mesh, true), &PROGRAM, recipe);
    setup.light_as_round();
    let (has_walls, max_width) = (setup.has(Features::WALLS), material.trail.width.max_element());
    setup.layers = 0.35;
    (setup.manner, setup.is_dynamic, setup.has_query, setup.has_medium) = (None, true, has_walls, true);
    setup.stop_at_walls(Bounds::point(Vec3A::ZERO).grown(max_width), CELLS_IN_TWO_WIDTHS);

    setup.bounds.flight =
        Flight { rise: material.rise * duration, per_wind: material.wind_fraction() * duration, ..Flight::default() };
    setup.emission = Some(Emission {
        track: TrackSettings { duration, tolerance: Some((TOLERANCE * max_width).max(1e-3)) },
        is_trail: true,
        // It wanders too, and its puffs are wider than its ribbon.
        margin: max_width + material.trail.height.abs(),
        coasting_seconds: 0.0,
    });
    (
        setup,
        Box::new(Trail { model: SmokeModel::new(material), records: SmokeRecords::new(material), duration, has_walls }),
    )
}

#[derive(Debug)]
struct Trail {
    model: Arc<SmokeModel>,
    records: SmokeRecords,
    duration: f32,
    has_walls: bool,
}

impl Behavior for Trail {
    fn write(&self, subject: &Subject<'_>, answers: &Answers<'_>, output: &mut Output<'_>) {
        let (Some(track), view) = (subject.track(), output.view) else { return };
        self.records.write(subject, answers, output);
        output.draft.submesh = ribbon::submesh_for(points::write(track, output));
        let depth = |index| view.depth_of(track.position(index).into()) - subject.object.order;
        output.set_segments((0..TRACK_SAMPLES).map(depth));
        output.cover(|| {
            let (bounds, margin) = subject.track_bounds(track);
            Extent::of_box(bounds.moved(-view.eye), margin)
        });
    }

    fn write_uniform(&self, conditions: Conditions, uniform: &mut UniformWriter<'_>) {
        let trail = &self.model.keys.trail;
        uniform.push(&TrailUniform {
            per_tile: trail.tile.recip(),
            drift: self.model.keys.drift(conditions.wind) * self.duration,
            height: trail.height,
            widths: trail.width,
            fade_in: trail.fade_in,
            min_outline: self.model.keys.min_outline(),
        });
    }

    fn queries(&self, has_world: bool) -> Option<Box<dyn Queries>> {
        let Smoke { trail, rise, .. } = &self.model.keys;
        let (max_radius, per_wind) = (trail.width.max_element() / 2.0, self.model.keys.wind_fraction() * self.duration);
        let spread = Spread { max_radius, height: trail.height, rise: rise * self.duration, per_wind };
        (has_world && self.has_walls).then(|| queries(TrailFields::new(spread)))
    }

    fn medium(&self, subject: &Subject<'_>, _: Option<&FreeSpace>, slot: &mut MediumSlot) {
        slot.set(TrailMedium::new(&self.model, subject, self.duration));
    }

    fn lit_bounds(&self, subject: &Subject<'_>, _: Option<&FreeSpace>) -> Bounds {
        subject.track().map_or(Bounds::point(subject.object.origin()), |track| track.bounds(TRACK_SAMPLES))
    }

    fn shadow_samples(&self, subject: &Subject<'_>, _: Option<&FreeSpace>, seconds_later: f64) -> ShadowSamples {
        /// Of the shadow samples, from the source to the end.
        const STEPS: f32 = 6.0;
        let (track, lift) = (subject.track(), Vec3::Y * 0.15 * subject.object.size());
        let path = subject.path();
        std::array::from_fn(|index| {
            let age = (subject.shadow_coordinates(index)[0] / STEPS).min(1.0);
            let on_path =
                path.map(|path| path.progress(subject.seconds + seconds_later - f64::from(age * self.duration)).0);
            let on_track =
                track.map(|track| track.position(((age * TRACK_SAMPLES as f32) as usize).clamp(1, TRACK_SAMPLES - 1)));
            on_path.or(on_track).unwrap_or(subject.origin()) + lift
        })
    }
}
