//! One object's beams, cut to the world. A beam is cut again only when it, the sun or something near it has moved.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use hashbrown::HashMap;

use super::cut::{Beam, CutLight, Neighbour, SUN_DISTANCE, Source};
use super::instances::{Drawn, Swept};
use super::sun::Sun;
use super::sweep::Sweep;
use crate::math::smoothstep;
use crate::part::{Context, Output, Query, Requests, Staleness, Subject, Urgency};
use crate::shader::ObjectRecord;
use crate::space::Flood;
use crate::view::{Extent, ViewContext};
use crate::world::OpeningId;
use crate::{Air, Bounds, Placement, World};

/// Panes of one object that shine at once. The nearest and brightest win, and the last of them fade.
pub(super) const MAX_PANES: usize = 256;
/// A shaft is sheared to follow the sun. Past this many radians, cutting it again is urgent.
const MAX_SHEAR: f32 = 0.004;
/// A lamp carries its shadows along. Past this many pixels, cutting it again is urgent.
const MAX_SHIFT_PIXELS: f32 = 2.0;
/// Within this many radians, the bounds of its last cut say whether it is in view.
const SMALL_TURN: f32 = 0.05;
/// Past this many, it is hidden until it has been cut.
const MAX_TURN: f32 = 0.25;
/// An opening that the world gains fades in over this many seconds.
const FADE_SECONDS: f32 = 0.5;

/// One source, and what is known of its light.
#[derive(Clone, Debug)]
struct Entry {
    source: Source,
    /// For one of the world's openings: its id, and how its owner has moved since it was found.
    opening: Option<(OpeningId, Affine3A)>,
    staleness: Staleness,
    light: CutLight,
    swept: Swept,
    /// Its beam's transform now. Its light goes along with that before it is cut again.
    to_world: Affine3A,
    /// Both multiply its light. The weight is 0 for a beam that no view shows.
    weight: f32,
    color: Vec3,
}

impl Entry {
    fn new(source: &Source) -> Self {
        Self {
            source: source.clone(),
            opening: None,
            staleness: Staleness::default(),
            light: CutLight::in_the_open(source),
            swept: Swept::default(),
            to_world: Affine3A::IDENTITY,
            weight: 0.0,
            color: source.color,
        }
    }

    fn transform(&self, subject: &Subject<'_>) -> Affine3A {
        self.opening.map_or(subject.placement.transform, |(_, motion)| motion)
    }

    fn bounds(&self) -> Bounds {
        self.light.volume.bounds.transformed(&self.light.air_to_world(&self.to_world))
    }

    /// Asks for a turn if its light is out of date and may be in view. Returns whether it may.
    fn check(&mut self, beam: &Beam, task: u32, context: &Context<'_>, requests: Requests<'_>) -> bool {
        let turn = if self.staleness.has_answer() { beam.turn_from(&self.light.beam) } else { f32::INFINITY };
        let bounds = beam.bounds();
        if *beam != self.light.beam {
            let shows = match beam.is_lamp {
                true => beam.shift_from(&self.light.beam) * context.detail_per_metre(&bounds) > MAX_SHIFT_PIXELS,
                false => turn > MAX_SHEAR,
            };
            self.staleness.raise(if shows { Urgency::Moved } else { Urgency::Refresh });
        }
        self.to_world = beam.to_world;
        self.staleness.watch(context.changes, |since| {
            let [from, to] = [beam.far, -SUN_DISTANCE].map(|distance| beam.in_world(beam.aperture.center(), distance));
            if beam.is_lamp {
                context.changes.any_in(&bounds, since)
            } else {
                context.changes.any_near(from, to, beam.aperture_radius(), since)
            }
        });
        if self.staleness.urgency().is_none() {
            return true;
        }
        let is_known = turn < SMALL_TURN && turn > 0.0 && !self.light.volume.pieces.is_empty();
        let bounds = if is_known { self.bounds().grown(beam.aperture_radius()) } else { bounds };
        let may_show = context.views.iter().any(|view| is_in_view(view, bounds));
        if may_show {
            self.staleness.request(task, requests);
        }
        // Sheared any farther, a shaft would pass through walls.
        if !beam.is_lamp && turn > MAX_TURN {
            self.light.volume.clear();
        }
        may_show
    }
}

#[derive(Clone, Debug)]
pub(super) struct Beams {
    air: Air,
    sources: Arc<[Source]>,
    /// There are none while it is released.
    entries: Vec<Entry>,
    sun: Option<Sun>,
    /// The world's revisions of its openings and its level, when its openings were last taken.
    revisions: [u64; 2],
}

/// The buffers that all objects of a part share.
#[derive(Debug)]
pub(super) struct Scratch {
    sweep: Sweep,
    /// For light in an empty world, which is too simple to be worth keeping.
    swept: Swept,
    scores: Vec<f32>,
    neighbours: Vec<Neighbour>,
}

impl Default for Scratch {
    /// It has room for any lamp in the open.
    fn default() -> Self {
        let (sweep, scores, neighbours) = Default::default();
        Self { sweep, swept: Swept::with_capacity(256), scores, neighbours }
    }
}

fn is_in_view(view: &ViewContext, bounds: Bounds) -> bool {
    view.may_see(&bounds.moved(-view.eye))
}

impl Beams {
    pub fn new(sources: &Arc<[Source]>, air: Air) -> Self {
        Self {
            air,
            sources: sources.clone(),
            entries: sources.iter().map(Entry::new).collect(),
            sun: None,
            revisions: [0; 2],
        }
    }

    /// Has an entry for each of the world's openings, and keeps what is known of those that it had.
    fn follow_openings(&mut self, world: &World, length: f32, reach: f32) {
        let revisions = [world.openings_revision(), world.level_revision()];
        let [openings, level] = std::mem::replace(&mut self.revisions, revisions);
        if openings != revisions[0] {
            let mut known: HashMap<OpeningId, Vec<Entry>> = HashMap::new();
            for entry in self.entries.drain(..) {
                if let Some((id, _)) = entry.opening {
                    known.entry(id).or_default().push(entry);
                }
            }
            for (id, opening, motion) in world.openings() {
                let new = |source: &Source| Entry { color: Vec3::ZERO, ..Entry::new(source) };
                let tiles = || Source::of_opening(opening, length, reach).iter().map(new).collect();
                for mut entry in known.remove(&id).unwrap_or_else(tiles) {
                    (entry.opening, entry.source.color) = (Some((id, motion)), Vec3::splat(opening.density));
                    self.entries.push(entry);
                }
            }
        } else if level != revisions[1] {
            for (id, motion) in self.entries.iter_mut().filter_map(|entry| entry.opening.as_mut()) {
                *motion = world.opening_motion(*id).unwrap_or(*motion);
            }
        }
    }

    /// The direction of an entry's light, in the world.
    fn direction(&self, subject: &Subject<'_>) -> Vec3 {
        let own = if let Air::Sun { direction, .. } = self.air { direction } else { Vec3::ZERO };
        self.sun.map_or_else(|| subject.placement.transform.transform_vector3(own), |sun| sun.direction)
    }
}

impl Query for Beams {
    type Scratch = Scratch;

    fn reset(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.staleness = Staleness::default());
    }

    fn release(&mut self) {
        (self.entries, self.revisions) = Default::default();
    }

    fn check(&mut self, subject: &Subject<'_>, context: &Context<'_>, scratch: &mut Scratch, requests: Requests<'_>) {
        if self.entries.is_empty() {
            self.entries = self.sources.iter().map(Entry::new).collect();
        }
        if let Air::Openings { length, reach } = self.air {
            self.follow_openings(context.rays.world, length, reach);
        }
        self.sun = if self.air.is_sunlight() { Sun::find(context) } else { None };
        let is_dark = self.sun.is_some_and(|sun| context.views.iter().all(|view| sun.color(&view.view) == Vec3::ZERO));
        let direction = self.direction(subject);
        let score = |entry: &Entry| {
            let transform = entry.transform(subject);
            let origin = transform.transform_point3(entry.source.origin());
            let distances = context.views.iter().map(|view| view.uniform.eye.distance_squared(origin));
            entry.source.flux(&transform, direction) / (1.0 + distances.fold(f32::INFINITY, f32::min))
        };
        let mut first_loser = 0.0;
        if self.entries.len() > MAX_PANES {
            scratch.scores.clear();
            scratch.scores.extend(self.entries.iter().map(score));
            first_loser = *scratch.scores.select_nth_unstable_by(MAX_PANES, |a, b| b.total_cmp(a)).1;
        }

        let (has_level, fade) = (context.rays.world.has_level(), (context.clock.elapsed / FADE_SECONDS * 3.0).min(1.0));
        for (task, entry) in (0..).zip(&mut self.entries) {
            entry.color = entry.color.lerp(entry.source.color, fade);
            let weight =
                if first_loser > 0.0 { smoothstep(1.0, 0.5, first_loser / score(entry).max(1e-30)) } else { 1.0 };
            let shines = weight > 0.0 && !is_dark && entry.source.color != Vec3::ZERO;
            let beam = shines.then(|| entry.source.beam(&entry.transform(subject), direction, has_level)).flatten();
            entry.weight =
                if beam.is_some_and(|beam| entry.check(&beam, task, context, requests)) { weight } else { 0.0 };
        }
    }

    fn run(
        &mut self,
        task: u32,
        subject: &Subject<'_>,
        context: &Context<'_>,
        (scratch, _): (&mut Scratch, &mut Flood),
    ) {
        let (index, direction) = (task as usize, self.direction(subject));
        let entry = &self.entries[index];
        let Some(beam) = entry.source.beam(&entry.transform(subject), direction, context.rays.world.has_level()) else {
            return;
        };
        let from_world = beam.to_world.inverse();
        let others = self.entries.iter().enumerate().filter(|&(other, _)| other != index);
        scratch.neighbours.clear();
        scratch.neighbours.extend(others.filter_map(|(other, entry)| {
            entry.source.as_neighbour(&beam, &(from_world * entry.transform(subject)), other < index)
        }));
        let bounds = beam.bounds();
        let is_near = !context.rays.is_behind()
            && context.views.iter().any(|view| bounds.distances_from(view.eye)[0] < bounds.half_size().max_element());
        let entry = &mut self.entries[index];
        entry.light.cut(&entry.source, &beam, (&scratch.neighbours, context.rays), subject.object.size(), is_near);
        entry.swept.forget();
        entry.staleness.mark_answered();
    }

    fn write(&mut self, subject: &Subject<'_>, context: &Context<'_>, scratch: &mut Scratch, output: &mut Output<'_>) {
        let (view, object) = (output.view, subject.record());
        let sun_color = self.sun.map_or(Vec3::ONE, |sun| sun.color(&view.view));
        for (number, entry) in (0..).zip(&mut self.entries) {
            let is_current = entry.staleness.has_answer() && !entry.light.volume.pieces.is_empty();
            if entry.weight == 0.0 || sun_color == Vec3::ZERO || !is_current || !is_in_view(view, entry.bounds()) {
                continue;
            }
            // Each of the sun's shafts sorts where it is.
            if self.air.is_sunlight() {
                output.next_draft();
                output.draft.depth = view.depth_of(entry.bounds().center()) - subject.object.order;
            }
            output.cover(|| Extent::of_box(entry.bounds().moved(-view.eye), 0.0));
            let number = entry.opening.map_or(number, |(id, _)| id.number());
            let record = ObjectRecord {
                tint: object.tint * entry.color * sun_color * entry.weight * entry.light.gain,
                phase: (object.phase + Placement::scattered_phase(number)).fract(),
                ..object
            };
            let CutLight { volume, streaks, .. } = &entry.light;
            let to_world = entry.light.air_to_world(&entry.to_world);
            let swept = if context.rays.world.is_empty() { &mut scratch.swept } else { &mut entry.swept };
            if context.rays.world.is_empty() || context.clock.elapsed.is_infinite() {
                swept.forget();
            }
            Drawn { volume, light: entry.source.light(), streaks, to_world }.write(
                record,
                (&mut scratch.sweep, swept),
                output,
            );
        }
    }
}
