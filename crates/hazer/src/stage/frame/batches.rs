//! Puts items in an order that gives the picture of drawing them far to near, in few draws.
//!
//! Two items need their order only if they overlap on screen and their blends do not commute. So
//! each item, far to near, joins the earliest batch of its part that comes after all it must follow.

use glam::Vec3A;
use slotmap::SecondaryMap;

use super::footprint::{Extent, Footprint, TILES};
use super::hold;
use super::item::{Item, Ranked, Sighted, sort};
use super::ties::{MOST_EXTRA_ITEMS, Ties};
use crate::View;
use crate::shader::{BlendState, Savings, ViewUniform};
use crate::stage::{PartId, Scenery};

/// More copies in view than this are a crowd, for a part with `loose_order`.
const CROWD: usize = 32;

const BLENDS: [BlendState; 3] = [BlendState::Over, BlendState::Add, BlendState::Screen];

#[derive(Clone, Copy, Debug)]
struct Batch {
    /// The one before it that has the same part.
    earlier: Option<u32>,
    /// How many items it has. Then where the next of them goes.
    cursor: u32,
}

/// Room to work in, kept from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Batches {
    ranked: Vec<Ranked>,
    /// The items of crowds that are drawn last.
    loose: Vec<Item>,
    ties: Ties,
    batches: Vec<Batch>,
    last_of_part: SecondaryMap<PartId, u32>,
    /// For each blend, row and column: the earliest batch that an item with that blend may be in.
    earliest: Vec<[[u32; TILES]; TILES]>,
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
        hold(&mut self.ranked, scenery.part_copies + MOST_EXTRA_ITEMS);
        hold(&mut self.batches, scenery.part_copies + MOST_EXTRA_ITEMS);
        self.ties.make_room(scenery);
        self.last_of_part.set_capacity(scenery.parts.capacity());
        self.earliest.resize(BLENDS.len(), [[0; TILES]; TILES]);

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
        let eyes = uniform.projections();
        let eyes = &eyes[..1 + usize::from(view.second_eye.is_some())];
        let needs_tiles = saves && !all_commute && !is_one_part;
        if needs_tiles {
            self.earliest.fill([[0; TILES]; TILES]);
        }

        // No batch spans one of the host's objects.
        let (mut after, mut first_open) = (0, 0);
        for index in 0..self.ranked.len() {
            let item = self.ranked[index].item;
            if item.after != after || !saves {
                (after, first_open) = (item.after, self.batches.len() as u32);
            }
            self.ranked[index].item.batch = if needs_tiles {
                let footprint = extent(scenery, uniform, &item, sighted).footprint(eyes, uniform.size);
                let batch = self.join(item.part, self.earliest_under(&footprint, item.blend).max(first_open));
                self.cover(&footprint, item.blend, batch);
                batch
            } else {
                self.join(item.part, first_open)
            };
        }
        self.gather(&mut sighted.items);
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
                    beside: (0, 0),
                    item: Item { first: index as u32, count: 1, after, ..*item },
                }
            }));
        }
        sort(&mut self.ranked);
        self.ties.soften(scenery, &mut self.ranked);
    }

    /// Adds an item to its part's first batch from `earliest` on, or to a new one.
    fn join(&mut self, part: PartId, earliest: u32) -> u32 {
        let last = self.last_of_part.get(part).copied();
        let backward = std::iter::successors(last, |&batch| self.batches[batch as usize].earlier);
        let batch = backward.take_while(|&batch| batch >= earliest).last().unwrap_or(self.batches.len() as u32);
        if batch as usize == self.batches.len() {
            self.batches.push(Batch { earlier: last, cursor: 0 });
            self.last_of_part.insert(part, batch);
        }
        self.batches[batch as usize].cursor += 1;
        batch
    }

    fn earliest_under(&self, Footprint { columns, rows }: &Footprint, blend: BlendState) -> u32 {
        let rows = self.earliest[blend as usize][rows.clone()].iter();
        rows.map(|row| row[columns.clone()].iter().copied().fold(0, u32::max)).fold(0, u32::max)
    }

    fn cover(&mut self, Footprint { columns, rows }: &Footprint, blend: BlendState, batch: u32) {
        for later in BLENDS.into_iter().filter(|&later| later != blend || !blend.commutes()) {
            for row in &mut self.earliest[later as usize][rows.clone()] {
                row[columns.clone()].iter_mut().for_each(|earliest| *earliest = batch.max(*earliest));
            }
        }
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

fn extent(scenery: &Scenery, view: &ViewUniform, item: &Item, sighted: &Sighted) -> Extent {
    let (part, copies, index) = (&scenery.parts[item.part], &scenery.effects[item.effect].copies, item.first as usize);
    if let Some(track) =
        part.resources().variant.has(crate::shader::Features::TRAIL).then(|| copies.history(index)?.track()).flatten()
    {
        return Extent::of_box(track.bounds(), view).grown(item.slack);
    }
    let has_its_own_size = sighted.aged(item).is_none_or(|aged| aged.size == 1.0);
    let card = sighted.stances.get(item.stance as usize).filter(|_| has_its_own_size).map(|stance| (item.form, stance));
    Extent::of(part, &copies.objects()[index], &copies.placements()[index], card, view).grown(item.slack)
}
