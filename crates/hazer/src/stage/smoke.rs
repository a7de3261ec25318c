//! A stage's smoke as lines of sight meet it. None of it needs a view or a GPU.

use glam::Vec3;
use hashbrown::HashMap;

use super::staged::{StagedEffect, StagedPart};
use crate::math::Ray;
use crate::math::bvh::BvhBuilder;
use crate::object::{EffectId, ObjectId, PartId};
use crate::part::{Clock, Context, MediumSlot, Queries, SmokeScreens, SpaceQuery};
use crate::space::{Cavity, Flood, Holes};
use crate::world::{RayCaster, RecentChanges};
use crate::{Bounds, Hole, Lighting, World};

/// The parts of a stage that its smoke depends on.
#[derive(Clone, Copy)]
pub(crate) struct SmokeSources<'a> {
    pub effects: &'a slotmap::SlotMap<EffectId, StagedEffect>,
    pub parts: &'a slotmap::SlotMap<PartId, StagedPart>,
    /// Each with its start.
    pub holes: &'a [(f64, Hole)],
    pub world: &'a World,
    pub lighting: &'a Lighting,
    pub seconds: f64,
}

impl SmokeSources<'_> {
    /// Each part that has objects, with its effect.
    pub fn parts_in_use(&self) -> impl Iterator<Item = (EffectId, PartId, &StagedEffect, &StagedPart)> {
        let in_use = self.effects.iter().filter(|(_, effect)| effect.objects.len() > 0);
        in_use.flat_map(move |(id, effect)| effect.parts.iter().map(move |&part| (id, part, effect, &self.parts[part])))
    }

    /// Whether anything can blow a hole, now or once it is spawned.
    pub fn may_have_holes(&self) -> bool {
        !self.holes.is_empty() || self.parts.values().any(|part| part.state.setup.blast > 0.0)
    }

    /// Finds the holes that are open now: the game's own, and those of blasts.
    pub fn find_holes(&self, holes: &mut Holes) {
        let is_needed = self.parts_in_use().any(|(.., part)| part.state.setup.space.is_some_and(|it| it.takes_holes));
        let own = self.holes.iter().filter_map(|(start, hole)| hole.at((self.seconds - start) as f32));
        let blasts = || self.parts_in_use().filter(|(.., part)| part.state.setup.blast > 0.0);
        holes.reserve(blasts().map(|(.., effect, _)| effect.objects.len()).sum());
        let blasts = blasts().flat_map(|(.., effect, part)| {
            (0..effect.objects.len()).filter_map(move |index| self.blast(effect, part, index))
        });
        holes.set(own.chain(blasts).take(if is_needed { usize::MAX } else { 0 }));
    }

    fn blast(&self, effect: &StagedEffect, part: &StagedPart, index: usize) -> Option<Cavity> {
        let (setup, object) = (&part.state.setup, &effect.objects.objects()[index]);
        let age = (self.seconds - effect.objects.placements()[index].start?) as f32 - setup.common.life.delay;
        let center = object.transform_point(Vec3::Y * setup.mesh.bounds().center().y);
        Hole { ends: [center; 2], radius: setup.blast * object.size(), seconds: setup.common.life.duration? }.at(age)
    }
}

/// One part of one object that hides something.
#[derive(Debug)]
struct Entry {
    bounds: Bounds,
    effect: EffectId,
    part: PartId,
    index: usize,
    /// The index of its medium, which is made when a line first passes through the bounds.
    medium: Option<usize>,
}

/// Its free space, and its kind's own query in a list of one.
type Answers = (SpaceQuery, Option<Box<dyn Queries>>);

/// The smoke of one moment, in a BVH. It floods only for what a line comes near.
#[derive(Debug, Default)]
pub(super) struct SmokeIndex {
    /// The world's id and its revision. It is `None` after any change to the stage.
    pub built_for: Option<(u64, u64)>,
    entries: Vec<Entry>,
    builder: BvhBuilder,
    /// The first `media_in_use` are of this moment.
    media: Vec<MediumSlot>,
    media_in_use: usize,
    /// By object, and by its part's revision.
    answers: HashMap<(ObjectId, u64), Answers>,
    holes: Holes,
    flood: Flood,
    changes: RecentChanges,
    clock: Clock,
    /// The world, its revision and the time that it was last built for.
    last: Option<(u64, u64, f64)>,
}

impl SmokeIndex {
    fn rebuild(&mut self, sources: &SmokeSources<'_>, is_alive: impl Fn(ObjectId) -> bool) {
        /// A longer step than this many seconds is a jump, after which nothing fades.
        const MAX_STEP: f64 = 0.5;
        let last = self.last.replace((sources.world.id(), sources.world.revision(), sources.seconds));
        if last.is_some_and(|(world, ..)| world != sources.world.id()) {
            *self = Self { last: self.last, ..Self::default() };
        }
        // While the time stands, no fade would ever end.
        let last =
            last.filter(|&(_, revision, seconds)| seconds != sources.seconds || revision == sources.world.revision());
        let step = last.map(|(.., seconds)| sources.seconds - seconds).filter(|step| (0.0..MAX_STEP).contains(step));
        self.clock =
            Clock { frame: self.clock.frame.wrapping_add(1), elapsed: step.map_or(f32::INFINITY, |it| it as f32) };
        sources.world.report_changes(&mut self.changes);
        self.flood.follow(&self.changes);
        sources.find_holes(&mut self.holes);
        self.answers.retain(|&(object, revision), _| {
            is_alive(object) && sources.parts.values().any(|it| it.revision == revision)
        });

        self.entries.clear();
        self.media_in_use = 0;
        for (effect_id, part_id, effect, part) in
            sources.parts_in_use().filter(|(.., part)| part.state.setup.has_medium)
        {
            let is_trail = part.state.setup.emission.is_some();
            for index in 0..effect.objects.len() {
                let Some(life) = effect.lifecycle(&part.state, index, sources.seconds) else { continue };
                let subject = effect.subject(&part.state, index, &life, sources.seconds);
                if subject.object.layers != 0 && (!is_trail || subject.track().is_some()) {
                    self.entries.push(Entry {
                        bounds: subject.max_bounds(),
                        effect: effect_id,
                        part: part_id,
                        index,
                        medium: None,
                    });
                }
            }
        }
        self.builder.build_all(&mut self.entries, |entry| entry.bounds);
    }

    pub fn transmittance(
        &mut self,
        sources: &SmokeSources<'_>,
        is_alive: impl Fn(ObjectId) -> bool,
        from: Vec3,
        to: Vec3,
    ) -> f32 {
        let world = Some((sources.world.id(), sources.world.revision()));
        if self.built_for != world {
            self.rebuild(sources, is_alive);
            self.built_for = world;
        }
        let (ray, mut transmittance) = (Ray::between(from, to), 1.0);
        let is_crossed = |bounds: &Bounds| ray.intersect_box(bounds.min, bounds.max, 1.0).is_some();
        let builder = std::mem::take(&mut self.builder);
        for number in builder.bvh.search(is_crossed) {
            let entry = &mut self.entries[number];
            if !is_crossed(&entry.bounds) {
                continue;
            }
            let index = *entry.medium.get_or_insert(self.media_in_use);
            if index == self.media_in_use {
                self.media_in_use += 1;
                self.media.resize_with(self.media.len().max(self.media_in_use), MediumSlot::default);
                self.set_medium(sources, number);
            }
            transmittance *= self.media[index].transmittance(from, to);
        }
        self.builder = builder;
        transmittance
    }

    /// Brings the answers of the entry with that index up to date, and makes its medium.
    fn set_medium(&mut self, sources: &SmokeSources<'_>, number: usize) {
        let Entry { effect, part, index, medium, .. } = self.entries[number];
        let (effect, part) = (&sources.effects[effect], &sources.parts[part]);
        let life = effect.lifecycle(&part.state, index, sources.seconds).expect("it was listed");
        let (subject, behavior) =
            (&effect.subject(&part.state, index, &life, sources.seconds), &*part.prepared.behavior);
        let (rays, screens) = (&RayCaster::new(sources.world), &SmokeScreens::default());
        let (changes, holes, clock) = (&self.changes, &self.holes, self.clock);
        let context = &Context {
            effect_lights: &Default::default(),
            rays,
            changes,
            lighting: sources.lighting,
            holes,
            screens,
            views: &[],
            clock,
        };

        let (space, own) = self.answers.entry((subject.object.id, part.revision)).or_default();
        if part.state.setup.has_one_field() {
            space.update_now((subject, behavior), context, &mut self.flood);
        }
        let slot = &mut self.media[medium.expect("it has just got one")];
        behavior.medium(subject, space.shown(), slot);
        *own = own.take().or_else(|| behavior.queries(!sources.world.is_empty()));
        if let Some(own) = own {
            let mut task = None;
            own.grow_to(1);
            own.check(0, subject, context, &mut |request| task = Some(request.task));
            task.into_iter().for_each(|task| own.run(0, task, subject, context, &mut self.flood));
            own.confine(0, subject, slot);
        }
    }
}
