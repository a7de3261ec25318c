//! A card's record and its footprint.

use std::sync::OnceLock;

use glam::{Mat3A, Vec3, Vec3A};

use super::billboard::{Billboard, TubeView, billboard};
use super::geometry::{ENDS, INSIDE, SIDE};
use super::overdraw;
use crate::Bounds;
use crate::geometry::{Patch, Submesh};
use crate::part::{Answers, Behavior, Context, EffectLights, Flight, LightShaft, Output, Splat, Subject, bend};
use crate::shader::{Block, Features, Storage, gpu_struct};
use crate::surfaces::smoke::SmokeRecords;
use crate::view::Footprint;

/// A budget looks closely at a footprint that is more than this fraction of the screen.
const MIN_LARGE_SCREENS: f32 = 0.1;

gpu_struct! {
    struct BendRecord {
        /// How far the wind carries the end of the spine.
        offset: Vec3,
        padding: f32,
    }
}

pub(super) const BLOCKS: &[Block] = &[
    Block::of::<BendRecord>("bend", Storage::Record).only_with(Features::WIND),
    Block::of::<Billboard>("billboard", Storage::Record).only_with(Features::TUBE),
];

#[derive(Debug)]
pub(crate) struct Card {
    pub smoke: Option<SmokeRecords>,
    /// For a tube of light: the colour that it gives to the dust in it.
    pub light: Vec3,
    pub tube_view: TubeView,
    /// They are made when a budget first needs them.
    pub patches: OnceLock<Vec<Patch>>,
}

impl Card {
    /// As [`Behavior::write`], for cards that have had that `flight` so far. Returns how a tube turns.
    #[inline]
    pub fn write_in_flight(
        &self,
        subject: &Subject<'_>,
        answers: &Answers<'_>,
        flight: &Flight,
        output: &mut Output<'_>,
    ) -> Option<Billboard> {
        let (part, view) = (subject.part, output.view);
        self.smoke.iter().for_each(|smoke| smoke.write(subject, answers, output));
        let (mut offset, mut facing) = (Vec3A::ZERO, None);
        if part.setup.has(Features::WIND | Features::TUBE) {
            let transform = subject.sized_transform();
            offset = bend(transform.matrix3 * Vec3A::from(part.spine.end - part.spine.start), subject.lean());
            output.write(&BendRecord { offset: offset.into(), padding: 0.0 });
            facing = part.setup.has(Features::TUBE).then(|| billboard(part, self.tube_view, &transform, offset, view));
        }
        if let Some(facing) = &facing {
            output.write(facing);
            output.draft.submesh = match (facing.inside, facing.side_on) {
                _ if !view.is_optimized() => Submesh::WHOLE,
                (1.0, _) => INSIDE,
                (0.0, 1.0) => SIDE,
                (0.0, 0.0) => ENDS,
                _ => Submesh::WHOLE,
            };
        }
        if output.needs_footprint {
            cover(subject, flight, offset, facing.as_ref(), output);
        }
        facing
    }
}

/// Being drawn nearer moves nothing on screen, so that is left out.
fn cover(subject: &Subject<'_>, flight: &Flight, bend: Vec3A, facing: Option<&Billboard>, output: &mut Output<'_>) {
    if facing.is_some_and(|facing| facing.inside > 0.0) {
        output.draft.footprint = Footprint::SCREEN;
        return;
    }
    let (part, object, eye) = (subject.part, subject.object, output.view.eye);
    let (bounds, submesh) = (&part.setup.bounds, facing.map(|_| output.draft.submesh));
    let extent = |local: Bounds| subject.extent(local, (flight, &Bounds::point(Vec3A::ZERO)), bend, eye);
    if let Some(fixed) = bounds.fixed.filter(|_| submesh != Some(SIDE) || bounds.cards.is_none()) {
        output.cover(|| extent(fixed));
    }
    if let Some(cards) = bounds.cards.filter(|_| submesh != Some(ENDS) || bounds.fixed.is_none()) {
        let mut extent = extent(cards.pivots);
        if let Some((facing, half_size)) = facing.zip(cards.half_size) {
            let [across, up] = [facing.across, facing.up].map(Vec3A::from);
            let depth = across.cross(up).normalize_or_zero() * (half_size.z + cards.bulge * facing.tilt.abs());
            extent.card_half_axes = Mat3A::from_cols(across * half_size.x, up * half_size.y, depth);
        } else {
            let farthest = object.origin().distance(eye) + part.radius(object.max_scale);
            let travel = part.setup.surface.shading.travel_fraction(farthest / part.distance_scale(object.size()));
            extent.radius += cards.radius(travel) * object.max_scale * subject.life.size;
        }
        output.cover(|| extent);
    }
}

impl Behavior for Card {
    fn write(&self, subject: &Subject<'_>, answers: &Answers<'_>, output: &mut Output<'_>) {
        let tube = self.write_in_flight(subject, answers, &Flight::default(), output);
        let is_inside = tube.is_some_and(|tube| tube.inside > 0.0);
        let footprint = if is_inside { Footprint::SCREEN } else { output.draft.likely_footprint };
        let screens = footprint.overlap(Footprint::SCREEN) / 4.0;
        if output.max_layers.is_some() && screens > MIN_LARGE_SCREENS {
            let setup = &subject.part.setup;
            let patches = self.patches.get_or_init(|| overdraw::patches(setup));
            let layers = overdraw::area(patches, subject, tube.as_ref(), output.view) / screens;
            let covers = !setup.surface.blend.commutes();
            output.scratch.splats.push(Splat::usual(footprint, layers, covers, output.draft.opacity));
        }
    }

    fn shine(&self, subject: &Subject<'_>, _: &Context<'_>, lights: &mut EffectLights) {
        /// A tube has faded out toward its rim and its end, so its light ends at this fraction of each.
        const BRIGHT_FRACTION: f32 = 0.75;
        let spine = &subject.part.spine;
        let [start, end] = [spine.start, spine.end].map(|point| subject.object.transform_point(point));
        let half_width = spine.section.map_or(1.0, |[a, b]| a.length().min(b.length())) * subject.object.size();
        lights.shafts.push(LightShaft {
            start,
            direction: (end - start).normalize_or(Vec3::NEG_Y),
            length: BRIGHT_FRACTION * start.distance(end),
            radii: spine.radii.map(|radius| BRIGHT_FRACTION * half_width * radius),
            color: self.light * subject.light(),
            is_shadowed: false,
        });
    }
}
