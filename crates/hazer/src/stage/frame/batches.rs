//! Puts items in an order that gives the picture of drawing them far to near, in few draws.
//!
//! Two items need their order only if they overlap on screen and their blends do not commute. So
//! each item, far to near, joins the earliest batch of its part that comes after all it must follow.
//! Then each, near to far, moves on to the latest that comes before all that must follow it, which
//! empties the batches that a few early items had opened.

use glam::Vec3A;
use slotmap::SecondaryMap;

use super::footprint::Screens;
use super::hold;
use super::item::{Item, Sighted};
use super::ranking::{Ranked, Side, Sorter};
use super::ties::{MOST_EXTRA_ITEMS, Ties};
use super::tiles::{Patch, Tiles};
use crate::View;
use crate::shader::{Savings, ViewUniform};
use crate::stage::{PartId, Scenery};

/// More copies in view than this are a crowd, for a part with `loose_order`.
const CROWD: usize = 32;

/// An item looks at no more of its part's batches than this, so that its cost is bounded.
const MOST_CANDIDATES: usize = 32;

#[derive(Clone, Copy, Debug)]
struct Batch {
    /// The one before it that has the same part.
    earlier: Option<u32>,
    /// The one after it that has the same part, unless one of the host's objects comes between.
    later: Option<u32>,
    /// How many items it has. Then where the next of them goes.
    cursor: u32,
}

/// Room to work in, kept from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Batches {
    ranked: Vec<Ranked>,
    sorter: Sorter,
    /// The items of crowds that are drawn last.
    loose: Vec<Item>,
    ties: Ties,
    batches: Vec<Batch>,
    last_of_part: SecondaryMap<PartId, u32>,
    tiles: Tiles,
    /// Of each of the ranked.
    patches: Vec<Patch>,
}

impl Batches {
    /// Numbers the items' batches, and orders the items by them.
    pub fn arrange(
        &mut self,
        scenery: &Scenery,
        view: &View,
        uniform: &ViewUniform,
        others: &[f32],
        sighted: &mut Sighted,
    ) {
        self.loose.clear();
        hold(&mut self.loose, scenery.part_copies);
        for items in sighted.items.chunk_by_mut(|a, b| a.part == b.part) {
            let is_loose = scenery.parts[items[0].part].common().loose_order && items[0].blend.commutes();
            if is_loose && items.len() > CROWD && view.savings == Savings::All {
                self.loose.extend(items.iter().map(|item| Item { after: others.len() as u32, ..*item }));
                items.iter_mut().for_each(|item| item.count = 0);
            }
        }
        if !self.loose.is_empty() {
            sighted.items.retain(|item| item.count > 0);
        }
        self.arrange_in_order(scenery, view, uniform, others, sighted);
        let first = sighted.items.last().map_or(0, |item| item.batch + 1);
        for (batch, items) in (first..).zip(self.loose.chunk_by(|a, b| a.part == b.part)) {
            sighted.items.extend(items.iter().map(|item| Item { batch, ..*item }));
        }
    }

    fn arrange_in_order(
        &mut self,
        scenery: &Scenery,
        view: &View,
        uniform: &ViewUniform,
        others: &[f32],
        sighted: &mut Sighted,
    ) {
        self.ranked.clear();
        self.batches.clear();
        self.last_of_part.clear();
        self.patches.clear();
        let most_items = scenery.part_copies + MOST_EXTRA_ITEMS;
        hold(&mut self.ranked, most_items);
        hold(&mut self.batches, most_items);
        hold(&mut self.patches, most_items);
        self.sorter.make_room(most_items);
        self.ties.make_room(scenery);
        self.last_of_part.set_capacity(scenery.parts.capacity());

        let Some(&Item { blend, .. }) = sighted.items.first() else { return };
        let saves = view.savings == Savings::All;
        let all_commute = saves && blend.commutes() && sighted.items.iter().all(|item| item.blend == blend);
        if all_commute && others.is_empty() {
            // A field of lamps needs no order at all.
            for (batch, items) in (0..).zip(sighted.items.chunk_by_mut(|a, b| a.part == b.part)) {
                items.iter_mut().for_each(|item| item.batch = batch);
            }
            return;
        }
        self.rank(scenery, uniform, others, &sighted.items);
        let is_one_part = sighted.items.iter().all(|item| item.part == sighted.items[0].part);
        if saves && !all_commute && !is_one_part {
            let screens = Screens::new(view, uniform);
            let patch = |ranked: &Ranked| Patch::under(screens.footprint(scenery, sighted, &ranked.item));
            self.patches.extend(self.ranked.iter().map(patch));
        }
        self.join_earliest(saves);
        self.move_to_latest();
        self.gather(&mut sighted.items);
    }

    /// Without patches, nothing counts as overlapping.
    fn join_earliest(&mut self, shares_draws: bool) {
        if !self.patches.is_empty() {
            self.tiles.clear();
        }
        // No batch spans one of the host's objects.
        let (mut after, mut first_open) = (0, 0);
        for index in 0..self.ranked.len() {
            let (item, patch) = (self.ranked[index].item, self.patches.get(index).copied());
            if item.after != after || !shares_draws {
                (after, first_open) = (item.after, self.batches.len() as u32);
            }
            let earliest = patch.map_or(0, |patch| self.tiles.highest(patch, item.blend));
            let batch = self.join(item.part, earliest.max(first_open), first_open);
            if let Some(patch) = patch {
                self.tiles.mark(patch, item.blend, batch);
            }
            self.ranked[index].item.batch = batch;
        }
    }

    fn move_to_latest(&mut self) {
        if self.patches.is_empty() || self.batches.iter().all(|batch| batch.later.is_none()) {
            return;
        }
        self.tiles.clear();
        // Marks count from the last batch here.
        let last = self.batches.len() as u32 - 1;
        for (Ranked { item, .. }, &patch) in self.ranked.iter_mut().zip(&self.patches).rev() {
            let latest = last - self.tiles.highest(patch, item.blend);
            let onward = std::iter::successors(Some(item.batch), |&batch| self.batches[batch as usize].later);
            let batch = onward.take(MOST_CANDIDATES).take_while(|&batch| batch <= latest).last().unwrap_or(item.batch);
            self.batches[item.batch as usize].cursor -= 1;
            self.batches[batch as usize].cursor += 1;
            item.batch = batch;
            self.tiles.mark(patch, item.blend, last - batch);
        }
    }

    /// Splits blocks into single objects, and sorts them far to near.
    fn rank(&mut self, scenery: &Scenery, view: &ViewUniform, others: &[f32], items: &[Item]) {
        let (eye, backward) = (Vec3A::from(view.eye), Vec3A::from(view.backward));
        for item in items {
            let objects = scenery.effects[item.effect].copies.objects();
            self.ranked.extend(item.objects().map(|index| {
                let object = &objects[index];
                // Adding zero makes −0 tie with 0.
                let depth = backward.dot(eye - object.origin()) - object.order + 0.0;
                let after = others.partition_point(|&other| other >= depth) as u32;
                Ranked {
                    depth,
                    sequence: object.sequence,
                    side: Side::Itself,
                    own_sequence: object.sequence,
                    item: Item { first: index as u32, count: 1, after, ..*item },
                }
            }));
        }
        self.sorter.sort(&mut self.ranked);
        let unsliced = self.ranked.len();
        self.ties.soften(scenery, &mut self.ranked);
        if self.ranked.len() > unsliced {
            self.sorter.sort(&mut self.ranked);
        }
    }

    /// Adds an item to its part's first batch from `earliest` on, or to a new one. Those before `first_open` are closed.
    fn join(&mut self, part: PartId, earliest: u32, first_open: u32) -> u32 {
        let last = self.last_of_part.get(part).copied();
        let backward = std::iter::successors(last, |&batch| self.batches[batch as usize].earlier);
        let open = backward.take(MOST_CANDIDATES).take_while(|&batch| batch >= earliest);
        let batch = open.last().unwrap_or(self.batches.len() as u32);
        if batch as usize == self.batches.len() {
            if let Some(last) = last.filter(|&last| last >= first_open) {
                self.batches[last as usize].later = Some(batch);
            }
            self.batches.push(Batch { earlier: last, later: None, cursor: 0 });
            self.last_of_part.insert(part, batch);
        }
        self.batches[batch as usize].cursor += 1;
        batch
    }

    /// Lists the ranked items batch by batch, and far to near within each.
    fn gather(&mut self, items: &mut Vec<Item>) {
        let mut start = 0;
        for batch in &mut self.batches {
            start += std::mem::replace(&mut batch.cursor, start);
        }
        items.resize(self.ranked.len(), items[0]);
        for Ranked { item, .. } in &self.ranked {
            let cursor = &mut self.batches[item.batch as usize].cursor;
            items[*cursor as usize] = *item;
            *cursor += 1;
        }
    }
}
