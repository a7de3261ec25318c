//! The frame's one pass over the world: first the geometry around each visible object, and then its shadows, whose
//! samples depend on that.

use slotmap::SecondaryMap;

use super::cache::EffectCache;
use super::effect_lights;
use super::lights::FrameLights;
use super::scheduler::{Scheduler, Task, Turn};
use super::timer::Timer;
use crate::Stage;
use crate::culling::{Sighting, Visible};
use crate::object::EffectId;
use crate::part::{Context, EffectLights, MAX_RESERVED, Request, SmokeScreens, Subject};
use crate::space::{Flood, Holes};
use crate::view::ViewContext;
use crate::world::{RayCaster, RecentChanges};

/// The scheduler reserves this many turns for each object that has any query.
const TURNS_PER_OBJECT: usize = 8;

type Caches = SecondaryMap<EffectId, EffectCache>;

/// All that is known of one world.
#[derive(Debug, Default)]
pub(crate) struct WorldQueries {
    caches: Caches,
    changes: RecentChanges,
    lights: FrameLights,
    effect_lights: EffectLights,
    flood: Flood,
    holes: Holes,
    screens: SmokeScreens,
    /// For geometry, and for shadows.
    schedulers: [Scheduler; 2],
    timer: Timer,
}

impl WorldQueries {
    /// `visible` has an entry for each of the `views`.
    pub fn update(&mut self, stage: &Stage, views: &[ViewContext], visible: &[Visible]) {
        self.timer.begin_frame(stage);
        stage.world_ref().report_changes(&mut self.changes);
        self.flood.follow(&self.changes);
        stage.smoke_sources().find_holes(&mut self.holes);
        let has_holes = stage.smoke_sources().may_have_holes();
        self.caches.retain(|id, _| stage.effects.contains_key(id));
        for (id, effect) in &stage.effects {
            let cache = self.caches.entry(id).expect("stale keys were removed").or_default();
            cache.update(stage, effect, views, has_holes);
            cache.release_unseen(self.timer.clock.frame);
        }
        let asking = stage.effects.iter().filter(|&(id, _)| self.caches[id].asks_world());
        let turns = asking.map(|(_, effect)| TURNS_PER_OBJECT * effect.objects.len().min(MAX_RESERVED)).sum();

        let (rays, clock) = (RayCaster::new(stage.world_ref()), self.timer.clock);
        let (changes, holes, flood) = (&self.changes, &self.holes, &mut self.flood);
        let (screens, effect_lights, lighting) = (&SmokeScreens::default(), &EffectLights::default(), stage.lighting());
        let context = Context { rays: &rays, changes, lighting, effect_lights, holes, screens, views, clock };
        effect_lights::gather(stage, &context, &mut self.effect_lights);
        self.lights.update(lighting, &self.effect_lights.fires, views);
        let context = Context { effect_lights: &self.effect_lights, ..context };
        let pass = Pass { stage, visible, context, lights: &self.lights };
        let budget = Some(stage.ray_budget()).filter(|_| clock.elapsed.is_finite());
        for scheduler in &mut self.schedulers {
            scheduler.reserve(turns);
            scheduler.begin_frame(budget.is_some());
        }
        let (caches, [geometry, shadows]) = (&mut self.caches, &mut self.schedulers);
        pass.for_each_object(caches, EffectCache::has_answers, |cache, visit| {
            pass.check_geometry(cache, visit, geometry)
        });
        // A quarter is kept for shadows.
        geometry.run(&rays, budget.map(|budget| budget - budget / 4), |turn| pass.run(caches, turn, flood));
        find_screens(stage, caches, &mut self.screens);
        let pass = Pass { context: Context { screens: &self.screens, ..context }, ..pass };
        pass.for_each_object(caches, EffectCache::is_lit, |cache, visit| pass.check_lights(cache, visit, shadows));
        shadows
            .run(&rays, budget.map(|budget| budget.saturating_sub(rays.rays())), |turn| pass.run(caches, turn, flood));
    }

    pub fn forget_answers(&mut self) {
        (self.caches, self.changes, self.flood) = Default::default();
    }

    pub fn is_behind(&self) -> bool {
        self.schedulers.iter().any(Scheduler::is_behind)
    }

    /// The real seconds since the last frame, which fades go by.
    pub fn elapsed(&self) -> f32 {
        self.timer.clock.elapsed
    }

    pub fn lights(&self) -> &FrameLights {
        &self.lights
    }

    /// What one view needs to write the answers of an effect.
    pub fn reader<'a>(
        &'a mut self,
        effect: EffectId,
        (stage, rays): (&'a Stage, &'a RayCaster<'a>),
        view: &'a ViewContext,
    ) -> (&'a mut EffectCache, &'a FrameLights, Context<'a>) {
        let (changes, views, clock) = (&self.changes, std::slice::from_ref(view), self.timer.clock);
        let (lighting, holes, screens) = (stage.lighting(), &self.holes, &self.screens);
        let context =
            Context { rays, changes, lighting, effect_lights: &self.effect_lights, holes, screens, views, clock };
        (&mut self.caches[effect], &self.lights, context)
    }
}

fn find_screens(stage: &Stage, caches: &Caches, screens: &mut SmokeScreens) {
    screens.clear();
    for (id, effect) in &stage.effects {
        let parts = effect.parts.iter().map(|&part| &stage.parts[part]).enumerate();
        for (part_index, part) in parts.filter(|(_, part)| part.state.setup.is_screen) {
            for index in (0..effect.objects.len()).filter(|&index| effect.objects.objects()[index].layers != 0) {
                if screens.is_full() {
                    return;
                }
                let Some(life) = effect.lifecycle(&part.state, index, stage.time()) else { continue };
                let (subject, behavior) =
                    (effect.subject(&part.state, index, &life, stage.time()), &part.prepared.behavior);
                let space = caches[id].space(part_index, index, subject.object);
                let bounds = space.map_or_else(|| behavior.bounds(&subject), |space| space.bounds);
                behavior.medium(&subject, space, screens.add(subject.object.id, bounds));
            }
        }
    }
}

struct Pass<'a> {
    stage: &'a Stage,
    visible: &'a [Visible],
    context: Context<'a>,
    lights: &'a FrameLights,
}

/// One visible part of one object, in one view.
struct Visit<'a> {
    turn: Turn,
    sighting: &'a Sighting,
    subject: Subject<'a>,
}

impl Pass<'_> {
    /// Visits each visible object of each part that is `wanted`, by its index in its effect.
    #[inline]
    fn for_each_object(
        &self,
        caches: &mut Caches,
        wanted: fn(&EffectCache, usize) -> bool,
        mut visit: impl FnMut(&mut EffectCache, &Visit<'_>),
    ) {
        for (view, visible) in (0..).zip(self.visible) {
            for range in &visible.parts {
                let Sighting { effect, part, part_index, .. } = visible.sightings[range.start];
                let (cache, effect, part) =
                    (&mut caches[effect], &self.stage.effects[effect], &self.stage.parts[part].state);
                if !wanted(cache, part_index as usize) {
                    continue;
                }
                for (number, sighting) in (range.start as u32..).zip(&visible.sightings[range.clone()]) {
                    for index in sighting.objects() {
                        let turn = Turn { task: Task::Shadows, view, sighting: number, object: index as u32 };
                        let subject = effect.subject(part, index, visible.life(sighting), self.stage.time());
                        visit(cache, &Visit { turn, sighting, subject });
                    }
                }
            }
        }
    }

    /// The context of a kind's own query.
    fn own_context(&self, turn: Turn, is_per_view: bool) -> Context<'_> {
        let views = if is_per_view { &self.context.views[turn.view as usize..][..1] } else { self.context.views };
        Context { views, ..self.context }
    }

    #[inline]
    fn check_geometry(
        &self,
        cache: &mut EffectCache,
        &Visit { turn, sighting, ref subject }: &Visit<'_>,
        scheduler: &mut Scheduler,
    ) {
        let (index, frame) = (turn.object as usize, self.context.clock.frame);
        cache.claim(index, subject.object);
        let part = &mut cache.parts[sighting.part_index as usize];
        if let Some(space) = part.spaces.get_mut(index) {
            space.check(subject, &self.context, &mut |request| {
                let add = if subject.part.setup.is_deferrable { Scheduler::add_deferrable } else { Scheduler::add };
                add(scheduler, Turn { task: Task::Space(request.task), ..turn }, request, sighting.screen_size);
            });
        }
        let Some(checked) = part.last_checked.get_mut(index) else { return };
        if std::mem::replace(checked, frame) != frame || part.is_per_view {
            let context = self.own_context(turn, part.is_per_view);
            let requests = &mut |request: Request| {
                scheduler.add(Turn { task: Task::Own(request.task), ..turn }, request, sighting.screen_size);
            };
            let own = part.own(&self.context.views[turn.view as usize]);
            own.into_iter().for_each(|own| own.check(index, subject, &context, requests));
        }
    }

    fn check_lights(
        &self,
        cache: &mut EffectCache,
        &Visit { turn, sighting, ref subject }: &Visit<'_>,
        scheduler: &mut Scheduler,
    ) {
        let (part, index) = (&mut cache.parts[sighting.part_index as usize], turn.object as usize);
        let space = part.spaces.get(index);
        if space.is_some_and(|space| !space.has_answer()) {
            return;
        }
        let behavior = &*self.stage.parts[sighting.part].prepared.behavior;
        let requests = &mut |request| scheduler.add(turn, request, sighting.screen_size);
        part.lit[index].check((subject, behavior), (self.lights, space), &self.context, requests);
    }

    fn run(&self, caches: &mut Caches, turn: Turn, flood: &mut Flood) {
        let (visible, index) = (&self.visible[turn.view as usize], turn.object as usize);
        let sighting = &visible.sightings[turn.sighting as usize];
        let (part, staged) =
            (&mut caches[sighting.effect].parts[sighting.part_index as usize], &self.stage.parts[sighting.part]);
        let (effect, behavior) = (&self.stage.effects[sighting.effect], &*staged.prepared.behavior);
        let subject = effect.subject(&staged.state, index, visible.life(sighting), self.stage.time());
        match turn.task {
            Task::Space(task) => part.spaces[index].run(task, (&subject, behavior), &self.context, flood),
            Task::Own(task) => {
                let context = self.own_context(turn, part.is_per_view);
                let own = part.own(&self.context.views[turn.view as usize]);
                own.into_iter().for_each(|own| own.run(index, task, &subject, &context, flood));
            }
            Task::Shadows => {
                let space = part.spaces.get(index).and_then(|space| space.settled());
                part.lit[index].run(&subject, &self.context, |later| behavior.shadow_samples(&subject, space, later));
            }
        }
    }
}
