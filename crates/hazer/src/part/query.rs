//! What a kind asks of the world. A query first says whether its answer is out of date, and casts its rays only when
//! the frame's one scheduler gives it a turn.

use super::light::EffectLights;
use super::medium::{MediumSlot, SmokeScreens};
use super::output::Output;
use super::subject::Subject;
use crate::space::{Flood, Holes};
use crate::view::ViewContext;
use crate::world::{RayCaster, RecentChanges};
use crate::{Bounds, Lighting};

/// The passing of frames, as fades need it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    /// Counts frames.
    pub frame: u32,
    /// Real seconds since the last frame. It is infinite where nothing is to fade, as in a still.
    pub elapsed: f32,
}

/// What all queries of a frame share.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub rays: &'a RayCaster<'a>,
    pub changes: &'a RecentChanges,
    pub lighting: &'a Lighting,
    pub effect_lights: &'a EffectLights,
    pub holes: &'a Holes,
    /// They are there once the geometry's queries have run.
    pub screens: &'a SmokeScreens,
    /// All the frame's views. A query that is [per view](Query::IS_PER_VIEW) gets only its own.
    pub views: &'a [ViewContext],
    pub clock: Clock,
}

impl Context<'_> {
    /// The most [detail](ViewContext::detail_per_metre) that any view needs within these bounds.
    #[inline]
    pub fn detail_per_metre(&self, bounds: &Bounds) -> f32 {
        let in_view = |view: &ViewContext| view.detail_per_metre(bounds.distances_from(view.eye)[0].max(1e-3));
        self.views.iter().map(in_view).fold(0.0, f32::max)
    }
}

/// Why a query wants a turn, from least to most urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    /// Something near it has changed.
    Refresh,
    /// Its own object has moved.
    Moved,
    /// It has no answer, so its object cannot be drawn.
    New,
}

/// One wish for a turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    /// Comes back to [`Query::run`], for a query that has several answers.
    pub task: u32,
    pub urgency: Urgency,
    pub frames_waited: u32,
}

/// Takes a query's requests.
pub(crate) type Requests<'a> = &'a mut dyn FnMut(Request);

/// Whether one answer is out of date.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Staleness {
    urgency: Option<Urgency>,
    frames_waited: u32,
    /// The world's, when it was last checked.
    revision: u64,
}

impl Default for Staleness {
    fn default() -> Self {
        Self { urgency: Some(Urgency::New), frames_waited: 0, revision: 0 }
    }
}

impl Staleness {
    #[inline]
    pub fn has_answer(&self) -> bool {
        self.urgency != Some(Urgency::New)
    }

    #[inline]
    pub fn urgency(&self) -> Option<Urgency> {
        self.urgency
    }

    #[inline]
    pub fn raise(&mut self, urgency: Urgency) {
        self.urgency = self.urgency.max(Some(urgency));
    }

    /// Asks `has_changed` about the world's changes since the revision that it is given, if there are any.
    #[inline]
    pub fn watch(&mut self, changes: &RecentChanges, has_changed: impl FnOnce(u64) -> bool) {
        let is_current = self.urgency.is_none();
        if self.has_changed(changes, |since| is_current && has_changed(since)) {
            self.urgency = Some(Urgency::Refresh);
        }
    }

    /// The same, but it only returns the answer.
    #[inline]
    pub fn has_changed(&mut self, changes: &RecentChanges, has_changed: impl FnOnce(u64) -> bool) -> bool {
        let since = std::mem::replace(&mut self.revision, changes.revision());
        since != changes.revision() && has_changed(since)
    }

    /// Asks for a turn if it is out of date.
    #[inline]
    pub fn request(&mut self, task: u32, requests: Requests<'_>) {
        if let Some(urgency) = self.urgency {
            requests(Request { task, urgency, frames_waited: self.frames_waited });
            self.frames_waited = self.frames_waited.saturating_add(1);
        }
    }

    #[inline]
    pub fn mark_answered(&mut self) {
        (self.urgency, self.frames_waited) = (None, 0);
    }
}

/// What is large is allocated ahead for this many objects of a part. Any more get it when they come into view.
pub(crate) const MAX_RESERVED: usize = 1024;

/// What one part of one object knows of the world.
pub(crate) trait Query: Clone + std::fmt::Debug + Send + Sync + 'static {
    /// Its answer depends on where the eye is, so each view has its own.
    const IS_PER_VIEW: bool = false;

    /// Buffers that all objects of its part share.
    type Scratch: Default + std::fmt::Debug + Send + Sync;

    /// Forgets its answers, since another object takes it over.
    fn reset(&mut self);

    /// Frees what it holds, since its object is one of many and is out of view. [`check`](Self::check) comes next.
    fn release(&mut self) {}

    /// Asks for the turns that it needs. It is called once a frame while the object is visible, and casts no ray.
    fn check(
        &mut self,
        subject: &Subject<'_>,
        context: &Context<'_>,
        scratch: &mut Self::Scratch,
        requests: Requests<'_>,
    );

    /// Casts the rays of one request.
    fn run(
        &mut self,
        task: u32,
        subject: &Subject<'_>,
        context: &Context<'_>,
        buffers: (&mut Self::Scratch, &mut Flood),
    );

    /// Writes its answers for one view. Without any, it must hide the object.
    fn write(
        &mut self,
        subject: &Subject<'_>,
        context: &Context<'_>,
        scratch: &mut Self::Scratch,
        output: &mut Output<'_>,
    );

    /// Applies its answers to the medium that its kind has just set.
    fn confine(&self, _subject: &Subject<'_>, _slot: &mut MediumSlot) {}
}

/// The [`Query`]s of all objects of one part, by their index, without their type.
pub(crate) trait Queries: Send + Sync {
    fn is_per_view(&self) -> bool;
    fn grow_to(&mut self, length: usize);
    fn swap(&mut self, a: usize, b: usize);
    fn reset(&mut self, index: usize);
    fn release(&mut self, index: usize);
    fn check(&mut self, index: usize, subject: &Subject<'_>, context: &Context<'_>, requests: Requests<'_>);
    fn run(&mut self, index: usize, task: u32, subject: &Subject<'_>, context: &Context<'_>, flood: &mut Flood);
    fn write(&mut self, index: usize, subject: &Subject<'_>, context: &Context<'_>, output: &mut Output<'_>);
    fn confine(&self, index: usize, subject: &Subject<'_>, slot: &mut MediumSlot);
}

crate::basics::opaque_debug!(Queries);

/// Returns a list in which each new object starts with a clone of `blank`.
pub(crate) fn queries<Q: Query>(blank: Q) -> Box<dyn Queries> {
    Box::new(List { blank, all: Vec::new(), scratch: Default::default() })
}

#[derive(Debug)]
struct List<Q: Query> {
    blank: Q,
    all: Vec<Q>,
    scratch: Q::Scratch,
}

impl<Q: Query> Queries for List<Q> {
    fn is_per_view(&self) -> bool {
        Q::IS_PER_VIEW
    }

    fn grow_to(&mut self, length: usize) {
        while self.all.len() < length {
            self.all.push(self.blank.clone());
            if self.all.len() > MAX_RESERVED {
                self.release(self.all.len() - 1);
            }
        }
    }

    fn release(&mut self, index: usize) {
        self.all[index].release();
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.all.swap(a, b);
    }

    fn reset(&mut self, index: usize) {
        self.all[index].reset();
    }

    fn check(&mut self, index: usize, subject: &Subject<'_>, context: &Context<'_>, requests: Requests<'_>) {
        self.all[index].check(subject, context, &mut self.scratch, requests);
    }

    fn run(&mut self, index: usize, task: u32, subject: &Subject<'_>, context: &Context<'_>, flood: &mut Flood) {
        self.all[index].run(task, subject, context, (&mut self.scratch, flood));
    }

    fn write(&mut self, index: usize, subject: &Subject<'_>, context: &Context<'_>, output: &mut Output<'_>) {
        self.all[index].write(subject, context, &mut self.scratch, output);
    }

    fn confine(&self, index: usize, subject: &Subject<'_>, slot: &mut MediumSlot) {
        self.all[index].confine(subject, slot);
    }
}
