//! What one view knows of one object's drops.
//!
//! A drop that has moved to another copy of its anchor is hidden until its ray is cast. When the wind, a lamp or a
//! body moves, each drop keeps its old answer until it starts again, so none jumps and the rays are spread over a life.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::keys::Weather;
use super::lights::Lights;
use super::path::{DropRecord, SPLASH_SECONDS, Seed, ShownDrop, Trajectory};
use crate::Bounds;
use crate::geometry::Submesh;
use crate::part::{Context, Output, Query, Request, Requests, Splat, Subject, Urgency};
use crate::shader::gpu_struct;
use crate::space::Flood;
use crate::view::{Footprint, ViewContext};

/// What floats in beams looks for their shadows this often, in hertz.
const FLOATING_RATE: f32 = 4.0;
/// A narrower body keeps off no rain, in metres.
const MIN_SHELTER: f32 = 0.5;
/// As a drop's generation: it cannot wait for its next start.
const URGENT: u32 = 0;

gpu_struct! {
    pub(super) struct WeatherRecord {
        /// Of its boxes, relative to the eye.
        center: Vec3,
        /// The address of its drops.
        drops: f32,
        ambient: Vec3,
        /// The fraction of its drops that show.
        density: f32,
        /// A bit for each slot that holds a light.
        lights: f32,
        /// How many drops it lists.
        count: f32,
        padding: Vec2,
    }
}

#[derive(Clone, Debug)]
pub(super) struct Drops {
    weather: Arc<Weather>,
    seeds: Arc<[Seed]>,
    /// These three have an entry for each drop.
    anchors: Vec<Vec3A>,
    records: Vec<DropRecord>,
    generations: Vec<u32>,
    /// Counts the changes that put answers out of date.
    generation: u32,
    /// The drops that are to be cast in this frame, each with whether it may take a new wind.
    due: Vec<(u32, bool)>,
    lights: Lights,
    /// What its anchors are for: its object's size and phase.
    layout: (f32, f32),
    /// As of the last check.
    cycles: f32,
    revision: u64,
}

/// An orthographic eye may be any distance away, so the weather lies at its object's depth.
fn center(subject: &Subject<'_>, view: &ViewContext) -> Vec3A {
    let depth = if view.is_orthographic() { view.depth_of(subject.object.origin()) } else { 0.0 };
    view.eye - Vec3A::from(view.uniform.backward) * depth
}

/// The quads of each submesh, for that many drops. Each has about a fifth fewer than the one before.
pub(super) fn submesh_counts(drops: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(drops), |count| Some(count - count / 5)).take(16)
}

/// The fraction of its drops that show.
fn density(Subject { life, .. }: &Subject<'_>) -> f32 {
    life.come * (1.0 - life.gone) * life.strength
}

impl Drops {
    pub fn new(weather: &Weather, seeds: Arc<[Seed]>) -> Self {
        Self {
            weather: Arc::new(weather.clone()),
            seeds,
            anchors: Vec::new(),
            records: Vec::new(),
            generations: Vec::new(),
            generation: 1,
            due: Vec::new(),
            lights: Lights::default(),
            layout: (0.0, 0.0),
            cycles: 0.0,
            revision: 0,
        }
    }

    fn wind(&self, subject: &Subject<'_>) -> Vec2 {
        subject.part.conditions.wind.xz() * self.weather.wind
    }

    fn trajectory(&self, index: usize, size: f32) -> Trajectory {
        Trajectory::new(&self.weather, size, self.anchors[index], self.records[index].wind)
    }

    /// Appends the drops that may be in view. Returns how many those are, and about how many pixels they cover.
    fn append_shown(&self, subject: &Subject<'_>, lights: u32, output: &mut Output<'_>) -> (usize, f32) {
        /// For a headset that reads its pose late: as a fraction of a drop's distance.
        const LATE_MARGIN: f32 = 0.05;
        let (weather, view, size, density) = (&*self.weather, output.view, subject.object.size(), density(subject));
        let streak = weather.stretch * (weather.speed + self.wind(subject).length());
        let radius = size * (weather.size + weather.splash + weather.wander + streak);
        let (mut count, mut pixels) = (0, 0.0);
        for (index, (seed, record)) in self.seeds.iter().zip(&self.records).enumerate() {
            let spent = self.cycles + seed.offset;
            let spent = spent - f32::from(spent >= 1.0);
            let is_dark = weather.only_in_beams && record.flags as u32 & lights == 0;
            let has_landed = (spent - record.reach) * weather.lifetime > SPLASH_SECONDS;
            if record.reach <= 0.0 || seed.randoms.x >= density || is_dark || has_landed {
                continue;
            }
            let Trajectory { start, end } = self.trajectory(index, size);
            let position = Vec3A::from(start.lerp(end, spent.min(record.reach))) - view.eye;
            let distance = position.length();
            if view.frustum.clearance(position.extend(1.0)) < -radius - LATE_MARGIN * distance
                && view.view.second_eye.is_none()
            {
                continue;
            }
            let DropRecord { wind, reach, flags } = *record;
            let (position, randoms) = (seed.position.into(), seed.randoms);
            output.append(&[ShownDrop { wind, reach, flags, position, randoms, ..ShownDrop::default() }]);
            let scale = 0.8 * size * view.pixels_per_metre(distance.max(0.5));
            let width = (weather.size * scale).max(weather.min_pixels);
            (count, pixels) = (count + 1, pixels + width * (width + streak * scale));
        }
        (count, pixels)
    }

    /// Marks the answers that the world or its lights have put out of date.
    fn watch(&mut self, center: Vec3A, size: f32, context: &Context<'_>) {
        let (changes, radius) = (context.changes, self.weather.radius * size);
        let since = std::mem::replace(&mut self.revision, changes.revision());
        let have_lights_moved = self.lights.choose(center.into(), radius, self.weather.only_in_beams, context);
        if have_lights_moved || changes.solid_in(&Bounds::point(center).grown(2.0 * radius), MIN_SHELTER, since) {
            self.generation = self.generation.checked_add(1).unwrap_or(URGENT + 1);
        }
        if changes.has_level_changed(since) {
            for index in 0..self.seeds.len() {
                let fall = self.trajectory(index, size);
                if [fall.sky(), fall.end].into_iter().any(|end| changes.any_near(fall.start, end, 0.0, since)) {
                    self.generations[index] = URGENT;
                }
            }
        }
    }
}

impl Query for Drops {
    const IS_PER_VIEW: bool = true;

    type Scratch = ();

    fn reset(&mut self) {
        self.anchors.clear();
    }

    fn check(&mut self, subject: &Subject<'_>, context: &Context<'_>, (): &mut (), requests: Requests<'_>) {
        self.due.clear();
        if density(subject) <= 0.0 {
            return self.anchors.clear();
        }
        let (size, phase, count) = (subject.object.size(), subject.part.phase_of(subject.object), self.seeds.len());
        let (center, radius, wind) =
            (center(subject, &context.views[0]), self.weather.radius * size, self.wind(subject));
        if std::mem::replace(&mut self.layout, (size, phase)) != (size, phase) || self.anchors.is_empty() {
            self.anchors.clear();
            self.anchors.resize(count, Vec3A::INFINITY);
            self.records.resize(count, DropRecord::default());
            self.generations.resize(count, URGENT);
            self.due.reserve(count);
            self.revision = context.changes.revision();
        }
        self.watch(center, size, context);

        let earlier = std::mem::replace(&mut self.cycles, subject.part.phases[0].cycles);
        let now = self.cycles + f32::from(self.cycles < earlier);
        let is_still = context.clock.elapsed.is_infinite() || now == earlier;
        let turns = if self.weather.only_in_beams { (self.weather.lifetime * FLOATING_RATE).ceil() } else { 1.0 };
        let drops = self.anchors.iter_mut().zip(&mut self.records).zip(&mut self.generations);
        for ((index, seed), ((anchor, record), generation)) in (0..).zip(&*self.seeds).zip(drops) {
            if (*anchor - center).abs().cmpgt(seed.extent * radius).any() {
                (*anchor, record.reach, *generation) = (seed.anchor(center, radius, phase), 0.0, URGENT);
            }
            if *generation != self.generation || record.wind != wind {
                let passes =
                    |turns: f32| ((earlier + seed.offset) * turns) as u32 != ((now + seed.offset) * turns) as u32;
                if is_still || *generation == URGENT || passes(turns) {
                    self.due.push((index, is_still || record.reach == 0.0 || passes(1.0)));
                }
            }
        }
        if !self.due.is_empty() {
            requests(Request { task: 0, urgency: Urgency::Moved, frames_waited: 0 });
        }
    }

    fn run(&mut self, _: u32, subject: &Subject<'_>, context: &Context<'_>, _: (&mut (), &mut Flood)) {
        /// This many drops are cast even when others have spent the budget.
        const MIN_CAST: usize = 64;
        let (size, wind, rays) = (subject.object.size(), self.wind(subject), context.rays);
        for (number, &(index, takes_wind)) in self.due.iter().enumerate() {
            if number >= MIN_CAST && rays.has_spent_half() {
                break;
            }
            let index = index as usize;
            if takes_wind {
                self.records[index].wind = wind;
            }
            let fall = self.trajectory(index, size);
            let (reach, flags) = fall.cast(&self.weather, size, rays);
            let lights = if reach > 0.0 { self.lights.reaching(&fall, reach, rays) } else { 0 };
            self.records[index] = DropRecord { reach, flags: (flags | lights) as f32, ..self.records[index] };
            self.generations[index] = self.generation;
        }
    }

    fn write(&mut self, subject: &Subject<'_>, context: &Context<'_>, (): &mut (), output: &mut Output<'_>) {
        /// It sorts as if it were this fraction of its radius away, where the drops that stand out are.
        const SORTED_AT: f32 = 0.1;
        if self.anchors.is_empty() {
            output.draft.opacity = 0.0;
            return;
        }
        let (view, mut lights) = (output.view, 0);
        let center = center(subject, view);
        for (slot, light) in self.lights.iter() {
            output.write_elements(slot, &[light.record(center.into(), 1.0)]);
            lights |= 1 << slot;
        }
        let ambient = view.view.exposed_ambient(context.lighting.ambient);
        let (drops, (count, pixels)) = (output.next_address(), self.append_shown(subject, lights, output));
        output.write(&WeatherRecord {
            center: (center - view.eye).into(),
            drops,
            ambient: if self.weather.only_in_beams { Vec3::ZERO } else { ambient },
            density: density(subject),
            lights: lights as f32,
            count: count as f32,
            padding: Vec2::ZERO,
        });
        output.draft.submesh =
            Submesh(submesh_counts(self.seeds.len()).filter(|&quads| quads >= count).count() as u8 - 1);
        output.draft.footprint = Footprint::SCREEN;
        if output.max_layers.is_some() {
            /// Some of those pixels lie beside the screen.
            const IN_VIEW: f32 = 0.6;
            let layers = IN_VIEW * pixels / view.uniform.size.element_product();
            output.scratch.splats.push(Splat::usual(Footprint::SCREEN, layers, false, output.draft.opacity));
        }
        output.draft.depth = SORTED_AT * self.weather.radius * subject.object.size() - subject.object.order;
        output.draft.opacity *= f32::from(count > 0);
    }
}
