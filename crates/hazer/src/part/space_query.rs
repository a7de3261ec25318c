//! Keeps the free space around one part of one object up to date, so that nothing pops.
//!
//! An object on a path is flooded at fixed ticks, and shows the interpolation of two, so no frame depends on an
//! earlier one. Any other change fades in.

use std::sync::Arc;

use glam::Vec3;

use super::behavior::Behavior;
use super::course::{Course, TICK};
use super::free_space::{FreeSpace, Site};
use super::query::{Context, Request, Requests, Staleness, Urgency};
use super::subject::Subject;
use super::survey::{Quality, covers, find_free_space, is_far};
use crate::basics::unique_id;
use crate::math::smoothstep;
use crate::space::{Cavity, Field, Flood};
use crate::world::{Filter, RayCaster};

/// A new answer fades in over this many seconds.
const FADE_SECONDS: f32 = 1.5;
/// A fade takes a step in each frame while a cell is this many pixels wide. With smaller cells it takes fewer, but
/// at least one in the second number of seconds.
const SMOOTH_CELL_PIXELS: f32 = 24.0;
const MAX_STEP_SECONDS: f32 = 0.07;
/// What takes as long as one ray.
const BLENDED_TEXELS_PER_RAY: usize = 500;
const CARVED_NODES_PER_RAY: usize = 40;

/// Its two tasks.
const FLOOD: u32 = 0;
const COMPOSE: u32 = 1;

#[derive(Clone, Debug)]
struct Keyframe {
    site: Site,
    space: FreeSpace,
}

/// What only an object in motion or in a changing world needs. Most have none of it.
#[derive(Clone, Debug, Default)]
struct Blend {
    /// On a path: the keyframe before the latest, and the two interpolated.
    earlier: Option<Keyframe>,
    settled: Option<FreeSpace>,
    /// What is fading out, and what shows meanwhile or with holes in it.
    previous: Option<FreeSpace>,
    shown: Option<FreeSpace>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SpaceQuery {
    staleness: Staleness,
    last_checked: Option<u32>,
    /// These change with its keyframes, and with what it shows.
    pub version: u64,
    pub shown_version: u64,
    /// The object's stamp and the wind, when its keyframes were last found to be of its sites.
    current_for: (u64, Vec3),
    /// Its keyframes are of a world that has changed, or were made in a hurry.
    is_outdated: bool,
    is_rough: bool,
    /// It has no earlier frame to fade from.
    snaps: bool,
    seconds_since_flood: f32,
    seconds_since_composed: f32,
    /// For how many frames it has waited to be composed.
    needs_composing: Option<u32>,
    blend: Option<Box<Blend>>,
    cavities: Vec<Cavity>,
    latest: Option<Keyframe>,
    course: Course,
}

impl SpaceQuery {
    #[inline]
    pub fn has_answer(&self) -> bool {
        self.staleness.has_answer()
    }

    /// What it shows now, with its holes.
    #[inline]
    pub fn shown(&self) -> Option<&FreeSpace> {
        self.blend.as_ref().and_then(|blend| blend.shown.as_ref()).or_else(|| self.settled())
    }

    /// What it will show after any fade, and without holes.
    #[inline]
    pub fn settled(&self) -> Option<&FreeSpace> {
        self.blend.as_ref().and_then(|blend| blend.settled.as_ref()).or(self.latest.as_ref().map(|it| &it.space))
    }

    fn earlier(&self) -> Option<&Keyframe> {
        self.blend.as_ref()?.earlier.as_ref()
    }

    /// Asks for the turns that it needs. It casts no ray.
    #[inline]
    pub fn check(&mut self, subject: &Subject<'_>, context: &Context<'_>, requests: Requests<'_>) {
        let (clock, last_checked) = (context.clock, self.last_checked.replace(context.clock.frame));
        if last_checked == Some(clock.frame) {
            return;
        }
        let elapsed = if last_checked == Some(clock.frame.wrapping_sub(1)) { clock.elapsed } else { f32::INFINITY };
        (self.snaps, self.seconds_since_flood) = (elapsed.is_infinite(), self.seconds_since_flood + elapsed);
        self.seconds_since_composed += elapsed;
        let state = (subject.object.stamp, subject.part.conditions.wind);
        if self.current_for != state || self.course.is_moving() {
            self.course.follow(subject, elapsed);
            self.current_for = if self.check_sites(subject) { state } else { Default::default() };
        }
        let latest = self.latest.as_ref().filter(|_| subject.placement.finds_walls);
        let has_changed =
            |since| latest.is_some_and(|it| context.changes.solid_in(&it.space.bounds, it.space.lattice.cell, since));
        self.is_outdated |= self.staleness.has_changed(context.changes, has_changed);
        // A burst that is far away is over before that would show.
        self.is_outdated |= self.is_rough
            && !(subject.part.setup.is_burst() && !subject.part.setup.is_screen && is_far(subject, context));
        if self.is_outdated && self.seconds_since_flood >= TICK {
            self.staleness.raise(Urgency::Refresh);
        }
        self.staleness.request(FLOOD, requests);

        let steps = |previous: &FreeSpace| {
            let pixels = previous.lattice.cell * context.detail_per_metre(&previous.bounds);
            self.seconds_since_composed >= MAX_STEP_SECONDS * (1.0 - pixels / SMOOTH_CELL_PIXELS)
        };
        let is_blending = self
            .blend
            .as_ref()
            .is_some_and(|blend| blend.earlier.is_some() || blend.previous.as_ref().is_some_and(steps));
        if self.find_cavities(subject, context) || is_blending {
            self.needs_composing.get_or_insert(0);
        }
        if let Some(frames_waited) = self.needs_composing.as_mut().filter(|_| self.latest.is_some()) {
            requests(Request { task: COMPOSE, urgency: Urgency::Moved, frames_waited: *frames_waited });
            *frames_waited += 1;
        }
    }

    /// Returns whether its keyframes are of its sites.
    fn check_sites(&mut self, subject: &Subject<'_>) -> bool {
        let (earlier, latest) = self.course.sites(subject);
        let Some(known) = &self.latest else { return false };
        if known.site == latest && self.earlier().map(|it| it.site) == earlier {
            return true;
        }
        if self.snaps || subject.path().is_some() || !covers(subject.part, (&known.site, &known.space), &latest) {
            self.staleness.raise(Urgency::Moved);
        } else if self.seconds_since_flood >= TICK {
            self.staleness.raise(Urgency::Refresh);
        }
        false
    }

    /// Returns whether they have changed.
    #[inline]
    fn find_cavities(&mut self, subject: &Subject<'_>, context: &Context<'_>) -> bool {
        let Some(settings) = subject.part.setup.space.filter(|settings| settings.takes_holes) else { return false };
        let bounds = self.settled().map_or_else(|| subject.max_bounds(), |space| space.bounds);
        let has_figures = settings.parts_round_figures && subject.placement.finds_walls && !context.views.is_empty();
        let figures = has_figures.then(|| context.rays.world.figures_in(bounds)).into_iter().flatten();
        let figures = figures.map(|it| Cavity { ends: it.ends, radius: it.radius, strength: 1.0 });
        // The player's own body must not clear the air before the eye.
        let holds_no_eye = |figure: &Cavity| {
            let mut eyes = context.views.iter().map(|view| Vec3::from(view.eye));
            eyes.all(|eye| eye.distance(figure.nearest_on_axis(eye)) > 1.5 * figure.radius)
        };
        let (mut count, mut has_changed) = (0, false);
        context.holes.touching(bounds).chain(figures.filter(holds_no_eye)).for_each(|cavity| {
            has_changed |= self.cavities.get(count) != Some(&cavity);
            self.cavities.resize(self.cavities.len().max(count + 1), cavity);
            (self.cavities[count], count) = (cavity, count + 1);
        });
        has_changed |= count != self.cavities.len();
        self.cavities.truncate(count);
        has_changed
    }

    pub fn run(
        &mut self,
        task: u32,
        (subject, behavior): (&Subject<'_>, &dyn Behavior),
        context: &Context<'_>,
        flood: &mut Flood,
    ) {
        if task == FLOOD && self.flood((subject, behavior), context, flood).is_some() {
            self.needs_composing = Some(0);
        }
        if self.needs_composing.is_some() && self.latest.is_some() {
            self.compose(subject, context.rays);
        }
    }

    /// Checks it and runs what it asks for, with no budget.
    pub fn update_now(
        &mut self,
        (subject, behavior): (&Subject<'_>, &dyn Behavior),
        context: &Context<'_>,
        flood: &mut Flood,
    ) {
        let mut task = None;
        self.check(subject, context, &mut |request| task = task.or(Some(request.task)));
        task.into_iter().for_each(|task| self.run(task, (subject, behavior), context, flood));
    }

    /// `None` if the frame's budget has run out.
    fn flood(
        &mut self,
        (subject, behavior): (&Subject<'_>, &dyn Behavior),
        context: &Context<'_>,
        flood: &mut Flood,
    ) -> Option<()> {
        let quality = Quality::of(subject, context);
        let mut keyframe = |site: Site| {
            let known = self.latest.iter().chain(self.earlier()).find(|known| known.site == site && !self.is_outdated);
            let find = || find_free_space((subject.part, behavior), &site, (context.rays, flood), quality);
            Some(Keyframe { site, space: known.map(|known| known.space.clone()).or_else(find)? })
        };
        let (earlier, latest) = self.course.sites(subject);
        let earlier = if let Some(site) = earlier { Some(keyframe(site)?) } else { None };
        let latest = keyframe(latest)?;

        let is_next_tick = !self.is_outdated && subject.path().is_some();
        let fades = !self.snaps && !is_next_tick && self.settled().is_some_and(|old| !old.looks_like(&latest.space));
        let fading = self.blend.as_ref().and_then(|blend| blend.previous.clone()).filter(|_| !self.snaps);
        let previous = if fades { self.faded() } else { fading };
        if fades || previous.is_none() {
            self.seconds_since_flood = 0.0;
        }
        self.blend = (earlier.is_some() || previous.is_some())
            .then(|| Box::new(Blend { earlier, previous, ..Blend::default() }));
        (self.is_outdated, self.is_rough) = (false, matches!(quality, Quality::Planes | Quality::Coarse));
        (self.latest, self.version) = (Some(latest), unique_id());
        self.staleness.mark_answered();
        Some(())
    }

    /// Its settled state, with what is left of the previous one.
    fn faded(&self) -> Option<FreeSpace> {
        let (settled, previous) = (self.settled()?, self.blend.as_ref().and_then(|blend| blend.previous.as_ref()));
        // It starts at full speed, since the next flood may follow a tick later.
        let eased = 2.0 * smoothstep(-1.0, 1.0, self.seconds_since_flood / FADE_SECONDS) - 1.0;
        Some(previous.map_or_else(|| settled.clone(), |previous| previous.lerp(settled, eased)))
    }

    fn compose(&mut self, subject: &Subject<'_>, rays: &RayCaster<'_>) {
        (self.needs_composing, self.seconds_since_composed, self.shown_version) = (None, 0.0, unique_id());
        if let Some((blend, latest)) = self.blend.as_mut().zip(self.latest.as_ref()) {
            // One that has waited for its turn is past its latest keyframe.
            let progress = if self.staleness.urgency().is_some() { 1.0 } else { Course::progress(subject) };
            blend.settled = blend.earlier.as_ref().map(|earlier| earlier.space.lerp(&latest.space, progress));
            blend.previous.take_if(|_| self.seconds_since_flood >= FADE_SECONDS);
            let blends = usize::from(blend.settled.is_some()) + usize::from(blend.previous.is_some());
            rays.spend(
                blends * latest.space.field.as_ref().map_or(0, |field| field.texels.len()) / BLENDED_TEXELS_PER_RAY,
            );
        }
        self.blend.take_if(|blend| blend.earlier.is_none() && blend.previous.is_none() && self.cavities.is_empty());
        if self.blend.is_some() || !self.cavities.is_empty() {
            let shown = self.faded().map(|space| carved(space, &self.cavities, rays));
            self.blend.get_or_insert_default().shown = shown;
        }
    }
}

fn carved(space: FreeSpace, cavities: &[Cavity], rays: &RayCaster<'_>) -> FreeSpace {
    /// In cells. A longer one stands for a position that smoke does not reach.
    const MAX_DETOUR: f32 = 20.0;
    let mut carved = None;
    for cavity in cavities {
        // A blast in the next room blows no hole. What is thinner does not reach through a wall.
        let center = cavity.nearest_on_axis(space.source);
        let is_reached = |field: &Arc<Field>| field.sample(center).is_some_and(|it| it.y < MAX_DETOUR);
        if cavity.radius > 2.0 * space.lattice.cell
            && !space.field.as_ref().is_none_or(is_reached)
            && rays.is_blocked(center, space.source, Filter::Edged)
        {
            continue;
        }
        let field = carved.get_or_insert_with(|| match &space.field {
            Some(field) => Field { id: unique_id(), ..Field::clone(field) },
            None => Field::open(space.lattice, &space.bounds),
        });
        rays.spend(1 + field.carve(cavity) / CARVED_NODES_PER_RAY);
    }
    FreeSpace { field: carved.map(Arc::new).or(space.field), ..space }
}
