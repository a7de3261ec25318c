//! The lights on one lit part of one object, and their shadows along it.
//!
//! Its vertices evaluate the strongest few. The others count as ambient light, and a light passes from one group to
//! the other by degrees, so none pops.

use glam::{Affine3A, Vec3};

use super::lights::FrameLights;
use crate::basics::unique_id;
use crate::part::{
    Behavior, Context, FrameLight, MAX_SHADOW_SAMPLES, Output, Request, Requests, ShadowSamples, SpaceQuery, Subject,
    Urgency, chosen_fraction, keep_strongest,
};
use crate::shader::{GridShadows, LightingRecord, LineShadows, MAX_LIGHTS};
use crate::{Bounds, ObjectId};

/// A shadow comes or goes within this many real seconds.
const FADE_SECONDS: f32 = 0.12;
/// An object's shadows are sampled again after this many seconds at the earliest.
const SAMPLE_SECONDS: f32 = 0.1;
/// One at rest waits longer where a metre covers fewer pixels than this, but no more than the second number of seconds.
const SHARP_PIXELS_PER_METRE: f32 = 30.0;
const MAX_SAMPLE_SECONDS: f32 = 2.0;
/// This fraction of a light gets through the thickest smoke, which scatters far more than it absorbs.
const SCATTERED: f32 = 0.35;
/// Weaker light than this changes no picture.
const MIN_LIGHT: f32 = 1e-4;

type Visibility = [f32; MAX_SHADOW_SAMPLES];

/// One of the lights that an object's vertices evaluate.
#[derive(Clone, Copy, Debug, Default)]
struct Chosen {
    /// Its index among the frame's lights.
    index: usize,
    /// With the fraction of its colour that is not counted as ambient.
    light: FrameLight,
    /// How much of it reaches each sample. `None` until that has been asked.
    goal: Option<Visibility>,
    is_stale: bool,
    /// A smoke screen may be in its way.
    is_in_smoke: bool,
    /// On its way to that.
    visibility: Visibility,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LitPart {
    /// Changes with what it writes.
    pub version: u64,
    /// False until its first shadows are known.
    pub has_answer: bool,
    last_checked: Option<u32>,
    /// The world's revision, and the version of what its samples are moved by.
    revision: u64,
    surroundings: u64,
    seconds_since_sampled: f32,
    frames_waited: u32,
    pose: (Affine3A, Vec3),
    /// The sphere that holds most of it.
    center: Vec3,
    radius: f32,
    /// The lights that are not evaluated, before any shadow.
    rest: Vec3,
    chosen: [Chosen; MAX_LIGHTS],
    count: usize,
    is_fading: bool,
    /// It has no earlier frame to fade from.
    snaps: bool,
}

impl LitPart {
    /// Chooses its lights, and asks for a turn if their shadows are out of date. It casts no ray.
    pub fn check(
        &mut self,
        (subject, behavior): (&Subject<'_>, &dyn Behavior),
        (lights, space): (&FrameLights, Option<&SpaceQuery>),
        context: &Context<'_>,
        requests: Requests<'_>,
    ) {
        let (clock, last_checked) = (context.clock, self.last_checked.replace(context.clock.frame));
        if last_checked == Some(clock.frame) {
            return;
        }
        let was_in_view = last_checked == Some(clock.frame.wrapping_sub(1));
        self.snaps = !was_in_view || clock.elapsed.is_infinite() || subject.path().is_some();
        let pose = (subject.placement.transform, subject.stepped_lean());
        let surroundings = space.map_or(0, |space| space.version);
        let has_moved =
            std::mem::replace(&mut self.pose, pose) != pose || last_checked.is_none() || subject.track().is_some();
        let has_moved = has_moved | (std::mem::replace(&mut self.surroundings, surroundings) != surroundings);
        if has_moved {
            let bounds = behavior.lit_bounds(subject, space.and_then(SpaceQuery::settled));
            (self.center, self.radius) = (bounds.center().into(), bounds.half_size().max_element());
        }
        let (center, radius) = (self.center, self.radius);
        if has_moved || !was_in_view || lights.has_changed_at(subject.object.id, center, radius) {
            self.choose(subject.object.id, lights);
        }

        let since = std::mem::replace(&mut self.revision, context.changes.revision());
        let patience = || {
            let farness =
                SHARP_PIXELS_PER_METRE / context.detail_per_metre(&Bounds::point(center.into()).grown(radius));
            (SAMPLE_SECONDS * farness * farness).min(MAX_SAMPLE_SECONDS)
        };
        let waited = self.seconds_since_sampled + clock.elapsed;
        let is_due = || waited >= SAMPLE_SECONDS && (has_moved || waited >= patience());
        let mut urgency = None;
        for chosen in &mut self.chosen[..self.count] {
            let line = [center, chosen.light.source_for(center)];
            let is_in_smoke = context.screens.any_near(line, radius, subject.object.id);
            let was_in_smoke = std::mem::replace(&mut chosen.is_in_smoke, is_in_smoke);
            if (!chosen.light.is_shadowed || context.rays.world.is_empty()) && !is_in_smoke {
                (chosen.goal, chosen.visibility) = (Some([1.0; _]), [1.0; _]);
                continue;
            }
            let is_in_the_way = || context.changes.any_near(line[0], line[1], radius, since);
            chosen.is_stale = chosen.is_stale
                || has_moved
                || is_in_smoke
                || was_in_smoke
                || (since != self.revision && is_in_the_way());
            urgency = urgency.max(match chosen.goal {
                None if !self.has_answer => Some(Urgency::New),
                None => Some(Urgency::Moved),
                Some(_) if chosen.is_stale && self.snaps => Some(Urgency::Moved),
                Some(_) => (chosen.is_stale && is_due()).then_some(Urgency::Refresh),
            });
        }
        self.seconds_since_sampled += clock.elapsed;
        self.has_answer |= urgency.is_none();
        if let Some(urgency) = urgency {
            requests(Request { task: 0, urgency, frames_waited: self.frames_waited });
            self.frames_waited += 1;
        }
        if self.is_fading {
            self.fade(if self.snaps { 1.0 } else { clock.elapsed / FADE_SECONDS });
        }
    }

    fn choose(&mut self, object: ObjectId, lights: &FrameLights) {
        // One more than it can have, since that says how near the last ones are to leaving.
        let (mut strongest, mut rest) = ([(0.0, 0); MAX_LIGHTS + 1], Vec3::ZERO);
        let as_ambient = |light: &FrameLight| 0.5 * light.color * light.strength_at(self.center, 0.0);
        let may_reach = |light: &FrameLight| light.may_reach(self.center, self.radius) && light.owner != Some(object);
        for (index, light) in lights.all.iter().enumerate().filter(|(_, light)| may_reach(light)) {
            let weight = light.strength_at(self.center, self.radius) * light.brightness;
            if weight > MIN_LIGHT {
                rest += as_ambient(light);
                keep_strongest(&mut strongest, weight, index);
            }
        }
        let (old, old_count, threshold) = (self.chosen, self.count, strongest[MAX_LIGHTS].0);
        self.count = strongest[..MAX_LIGHTS].partition_point(|&(weight, _)| weight > 0.0);
        for (chosen, &(weight, index)) in self.chosen.iter_mut().zip(&strongest[..self.count]) {
            let (light, fraction) = (lights.all[index], chosen_fraction(weight, threshold));
            rest -= as_ambient(&light) * fraction;
            // A list that has lost a light has moved the others up.
            let known = old[..old_count].iter().find(|known| known.light.position == light.position);
            let known =
                known.or(old[..old_count].iter().find(|known| known.index == index)).copied().unwrap_or_default();
            let is_stale = known.is_stale
                || (known.light.position, known.light.is_shadowed) != (light.position, light.is_shadowed);
            *chosen = Chosen { index, light: FrameLight { color: light.color * fraction, ..light }, is_stale, ..known };
        }
        self.rest = if threshold > 0.0 { rest.max(Vec3::ZERO) } else { Vec3::ZERO };
        self.version = unique_id();
    }

    /// Samples the shadows that are out of date. `samples` gives their positions that many seconds from now.
    pub fn run(&mut self, subject: &Subject<'_>, context: &Context<'_>, samples: impl Fn(f64) -> ShadowSamples) {
        // An object on a path blends two fixed moments in place of fading, so no frame depends on an earlier one.
        let (tick, moves) = (f64::from(SAMPLE_SECONDS), |later| subject.path_offset(later) != Vec3::ZERO);
        let since_tick = subject.seconds.rem_euclid(tick);
        let blend = if moves(-since_tick) || moves(tick - since_tick) { since_tick / tick } else { 0.0 };
        let first = samples(if blend > 0.0 { -since_tick } else { 0.0 });
        let second = (blend > 0.0).then(|| samples(tick - since_tick));
        for chosen in self.chosen[..self.count].iter_mut().filter(|it| it.goal.is_none() || it.is_stale) {
            let reaches = |sample: Vec3| {
                if chosen.light.is_shadowed && !chosen.light.reaches(context.rays, sample) {
                    return 0.0;
                }
                let line = [chosen.light.source_for(sample), sample];
                context.rays.spend(usize::from(chosen.is_in_smoke));
                let through =
                    if chosen.is_in_smoke { context.screens.transmittance(line, subject.object.id) } else { 1.0 };
                SCATTERED + (1.0 - SCATTERED) * through
            };
            let mut goal = [1.0; MAX_SHADOW_SAMPLES];
            for (index, goal) in goal[..subject.shadow_sample_count()].iter_mut().enumerate() {
                *goal = reaches(first[index]);
                second.iter().for_each(|second| *goal += (reaches(second[index]) - *goal) * blend as f32);
            }
            if self.snaps || chosen.goal.is_none() {
                (chosen.visibility, self.version) = (goal, unique_id());
            }
            self.is_fading |= chosen.visibility != goal;
            (chosen.goal, chosen.is_stale) = (Some(goal), false);
        }
        (self.has_answer, self.seconds_since_sampled, self.frames_waited) = (true, 0.0, 0);
    }

    fn fade(&mut self, step: f32) {
        self.is_fading = false;
        for chosen in &mut self.chosen[..self.count] {
            for (visibility, goal) in chosen.visibility.iter_mut().zip(chosen.goal.unwrap_or_default()) {
                *visibility = goal.clamp(*visibility - step, *visibility + step);
                self.is_fading |= *visibility != goal;
            }
        }
        self.version = unique_id();
    }

    /// Writes the blocks that `shader/light.wgsl` reads.
    pub fn write(&self, subject: &Subject<'_>, lights: &FrameLights, output: &mut Output<'_>) {
        let (view, samples) = (&output.view.view, subject.shadow_sample_count());
        let (exposure, mut count, mut reached) = (lights.relative_exposure(view), 0, 0.0);
        for Chosen { light, visibility, .. } in
            self.chosen[..self.count].iter().filter(|it| it.light.layers & view.layers != 0)
        {
            output.write_elements(count, &[light.record(subject.origin(), exposure)]);
            output.write_elements(2 * count, bytemuck::cast_slice::<f32, LineShadows>(&visibility[..8]));
            output.write_elements(4 * count, bytemuck::cast_slice::<f32, GridShadows>(visibility));
            (count, reached) = (count + 1, reached + visibility[..samples].iter().sum::<f32>());
        }
        // Lights that are not evaluated are taken to be as shadowed as those that are.
        let ambient = lights.ambient_in(view) + self.rest * exposure * reached / (samples * count.max(1)) as f32;
        let (first, steps) = subject.shadow_grid();
        let [sample_column, sample_row] =
            steps.map(|step| (step.extend(-step.dot(first)) / step.length_squared().max(1e-20)).into());
        output.write(&LightingRecord { ambient, light_count: count as f32, sample_column, sample_row });
    }
}
