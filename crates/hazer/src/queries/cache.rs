//! What is known of the world around each object of one effect. It is stored by the objects' indices.

use super::lights::FrameLights;
use super::shadows::LitPart;
use crate::Stage;
use crate::object::{Object, PartId};
use crate::part::{FreeSpace, MAX_RESERVED, Output, Queries, SpaceQuery, Subject};
use crate::shader::Features;
use crate::stage::StagedEffect;
use crate::view::ViewContext;

#[derive(Debug)]
pub(super) struct PartCache {
    /// The part, and its revision.
    key: (PartId, u64),
    /// Its kind's own queries: one list, or one for each view with that view's id.
    own: Vec<(Option<u64>, Box<dyn Queries>)>,
    pub is_per_view: bool,
    /// The frame in which each object's own query was last checked.
    pub last_checked: Vec<u32>,
    /// It is empty for a part that is not lit.
    pub lit: Vec<LitPart>,
    /// It is empty for a part that nothing can confine.
    pub spaces: Vec<SpaceQuery>,
}

impl PartCache {
    #[inline]
    pub fn own(&mut self, view: &ViewContext) -> Option<&mut (dyn Queries + 'static)> {
        self.own.iter_mut().find(|(id, _)| id.is_none_or(|id| id == view.id)).map(|(_, queries)| &mut **queries)
    }
}

#[derive(Debug, Default)]
pub(crate) struct EffectCache {
    /// The sequence number of the object that each index holds answers for.
    owners: Vec<Option<u32>>,
    pub(super) parts: Vec<PartCache>,
}

impl EffectCache {
    /// Fits it to its effect's parts and number of objects, and to the frame's views.
    pub(super) fn update(&mut self, stage: &Stage, effect: &StagedEffect, views: &[ViewContext], has_holes: bool) {
        let (has_world, count) = (!stage.world_ref().is_empty(), effect.objects.len().max(self.owners.len()));
        let keys = || effect.parts.iter().map(|&id| (id, stage.parts[id].revision));
        let new_queries = |id: PartId| stage.parts[id].prepared.behavior.queries(has_world);
        if !keys().eq(self.parts.iter().map(|part| part.key)) {
            let part = |key: (PartId, u64)| {
                let own = new_queries(key.0);
                let is_per_view = own.as_ref().is_some_and(|own| own.is_per_view());
                let own = own.filter(|_| !is_per_view).map(|own| (None, own)).into_iter().collect();
                PartCache { key, own, is_per_view, last_checked: Vec::new(), lit: Vec::new(), spaces: Vec::new() }
            };
            *self = Self { parts: keys().map(part).collect(), ..Self::default() };
        }
        for part in &mut self.parts {
            if part.is_per_view {
                part.own.retain(|(id, _)| views.iter().any(|view| Some(view.id) == *id));
                for view in views {
                    if part.own(view).is_none() {
                        part.own.extend(new_queries(part.key.0).map(|own| (Some(view.id), own)));
                    }
                }
            }
            part.own.iter_mut().for_each(|(_, own)| own.grow_to(count));
            part.last_checked.resize(if part.own.is_empty() { 0 } else { count }, 0);
            let setup = &stage.parts[part.key.0].state.setup;
            part.lit.resize_with(if setup.has(Features::LIT) { count } else { 0 }, LitPart::default);
            let is_confined = setup.has_one_field() && setup.may_have_field(has_world, has_holes);
            part.spaces.resize_with(if is_confined { count } else { part.spaces.len() }, SpaceQuery::default);
        }
        if self.asks_world() {
            self.owners.resize(count, None);
        }
    }

    /// Frees the large queries of some objects that have long been out of view.
    pub(super) fn release_unseen(&mut self, frame: u32) {
        const FRAMES: usize = 256;
        for PartCache { own, last_checked, .. } in &mut self.parts {
            for index in (MAX_RESERVED + frame as usize % FRAMES..last_checked.len()).step_by(FRAMES) {
                if frame.wrapping_sub(last_checked[index]) as usize > FRAMES {
                    own.iter_mut().for_each(|(_, own)| own.release(index));
                }
            }
        }
    }

    pub(super) fn asks_world(&self) -> bool {
        (0..self.parts.len()).any(|part| self.has_answers(part))
    }

    /// Whether it holds anything that the part with that index may need.
    pub fn has_answers(&self, part: usize) -> bool {
        !(self.parts[part].spaces.is_empty() && self.parts[part].own.is_empty() && self.parts[part].lit.is_empty())
    }

    pub(super) fn is_lit(&self, part: usize) -> bool {
        !self.parts[part].lit.is_empty()
    }

    /// Makes sure that what is stored at `index` belongs to the object that is there now.
    #[inline]
    pub(super) fn claim(&mut self, index: usize, object: &Object) {
        let (owner, previous) = (Some(object.sequence), object.previous_index as usize);
        if self.owners[index] == owner {
            return;
        }
        fn take_over<T: Default>(list: &mut [T], index: usize, previous: Option<usize>) {
            if index < list.len() {
                list[index] =
                    previous.and_then(|previous| list.get_mut(previous)).map(std::mem::take).unwrap_or_default();
            }
        }
        let previous = Some(previous).filter(|&previous| self.owners.get(previous) == Some(&owner));
        take_over(&mut self.owners, index, previous);
        for part in &mut self.parts {
            take_over(&mut part.lit, index, previous);
            take_over(&mut part.spaces, index, previous);
            take_over(&mut part.last_checked, index, previous);
            for (_, own) in &mut part.own {
                match previous {
                    Some(previous) => own.swap(index, previous),
                    None => own.reset(index),
                }
            }
        }
        self.owners[index] = owner;
    }

    /// The free space around an object's part, if it has been found for the object that is there now.
    #[inline]
    pub fn space(&self, part: usize, index: usize, object: &Object) -> Option<&FreeSpace> {
        self.parts[part].spaces.get(index)?.shown().filter(|_| self.owners[index] == Some(object.sequence))
    }

    /// `None` while an object's part lacks its free space or its shadows, and must not be drawn. Else a number that
    /// changes with those.
    #[inline]
    pub fn version(&self, part: usize, index: usize) -> Option<u64> {
        let (space, lit) = (self.parts[part].spaces.get(index), self.parts[part].lit.get(index));
        (space.is_none_or(SpaceQuery::has_answer) && lit.is_none_or(|lit| lit.has_answer))
            .then(|| space.map_or(0, |space| space.shown_version) + lit.map_or(0, |lit| lit.version))
    }

    #[inline]
    pub fn own_queries(&mut self, part: usize, view: &ViewContext) -> Option<&mut (dyn Queries + 'static)> {
        self.parts[part].own(view)
    }

    #[inline]
    pub fn write_lights(
        &self,
        (part, index): (usize, usize),
        subject: &Subject<'_>,
        lights: &FrameLights,
        output: &mut Output<'_>,
    ) {
        self.parts[part].lit.get(index).into_iter().for_each(|lit| lit.write(subject, lights, output));
    }
}
