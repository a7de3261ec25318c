//! Puts entries in an order that gives the picture of drawing them far to near, in few draws.
//!
//! Two entries need their order only if they overlap on screen and their blends do not commute. So
//! each entry, far to near, joins the earliest batch of its part that comes after all it must follow.
//! Then each, near to far, moves on to the latest that comes before all that must follow it, which
//! empties the batches that a few early entries had opened.

use slotmap::SecondaryMap;

use super::data::FrameView;
use super::item::Item;
use super::sorting::Entry;
use super::tiles::{Patch, Tiles, coarsen};
use crate::basics::reserve_total;
use crate::math::smoothstep;
use crate::object::PartId;
use crate::view::Footprint;

/// An entry looks at no more of its part's batches than this, so that its cost is bounded.
const MAX_CANDIDATES: usize = 32;

/// Among more entries than this, those that are small on screen keep their order only where their cores overlap.
const MIN_CROWD: usize = 160;

/// The faint rim of something far away hardly shows which is in front.
fn core_of(footprint @ Footprint { low, high }: Footprint) -> Footprint {
    /// The core is this fraction of its footprint, up to the first half height on screen, and all of it from the second on.
    const CORE: f32 = 0.25;
    const HALF_HEIGHTS: [f32; 2] = [0.07, 0.16];
    let (center, half_size) = ((low + high) / 2.0, (high - low) / 2.0);
    let half_core = half_size * (CORE + (1.0 - CORE) * smoothstep(HALF_HEIGHTS[0], HALF_HEIGHTS[1], half_size.y));
    if half_size.y > 0.0 { Footprint { low: center - half_core, high: center + half_core } } else { footprint }
}

#[derive(Clone, Copy, Debug)]
struct Batch {
    /// The one before it that has the same part.
    earlier: Option<u32>,
    /// The one after it that has the same part, unless one of the host's objects comes between.
    later: Option<u32>,
    /// How many entries it has. Then where the next of them goes.
    cursor: u32,
}

#[derive(Debug, Default)]
pub(super) struct Batcher {
    batches: Vec<Batch>,
    last_of_part: SecondaryMap<PartId, u32>,
    tiles: Tiles,
    /// Of each entry. Without them, nothing counts as overlapping.
    patches: Vec<Patch>,
    gathered: Vec<Entry>,
}

impl Batcher {
    pub fn reserve(&mut self, entries: usize, parts: usize) {
        reserve_total(&mut self.batches, entries);
        reserve_total(&mut self.patches, entries);
        reserve_total(&mut self.gathered, entries);
        self.last_of_part.set_capacity(parts);
    }

    /// Numbers the batches of entries that are sorted far to near, and orders the entries by them.
    pub fn batch(&mut self, view: &FrameView, entries: &mut Vec<Entry>) {
        self.batches.clear();
        self.last_of_part.clear();
        self.patches.clear();
        if view.has_footprints {
            let is_crowd = view.is_optimized && entries.len() > MIN_CROWD;
            let items = entries.iter().map(|entry| &view.items[entry.item as usize]);
            let footprint =
                |item: &Item| if is_crowd && !item.is_screen { core_of(item.footprint) } else { item.footprint };
            self.patches.extend(items.map(footprint).map(Patch::under));
            coarsen(&mut self.patches);
        }
        self.join_earliest(entries, view.is_optimized);
        self.move_to_latest(entries);
        self.gather(entries);
    }

    fn join_earliest(&mut self, entries: &mut [Entry], shares_draws: bool) {
        if !self.patches.is_empty() {
            self.tiles.clear();
        }
        // No batch spans one of the host's objects.
        let (mut after, mut first_open) = (0, 0);
        for (index, entry) in entries.iter_mut().enumerate() {
            if entry.after != after || !shares_draws {
                (after, first_open) = (entry.after, self.batches.len() as u32);
            }
            let patch = self.patches.get(index).copied();
            let earliest = patch.map_or(0, |patch| self.tiles.highest(patch, entry.blend));
            entry.batch = self.join(entry.part, earliest.max(first_open), first_open);
            patch.into_iter().for_each(|patch| self.tiles.mark(patch, entry.blend, entry.batch));
        }
    }

    fn move_to_latest(&mut self, entries: &mut [Entry]) {
        if self.patches.is_empty() || self.batches.iter().all(|batch| batch.later.is_none()) {
            return;
        }
        self.tiles.clear();
        // Marks count from the last batch here.
        let last = self.batches.len() as u32 - 1;
        for (entry, &patch) in entries.iter_mut().zip(&self.patches).rev() {
            let latest = last - self.tiles.highest(patch, entry.blend);
            let onward = std::iter::successors(Some(entry.batch), |&batch| self.batches[batch as usize].later);
            let batch = onward.take(MAX_CANDIDATES).take_while(|&batch| batch <= latest).last().unwrap_or(entry.batch);
            self.batches[entry.batch as usize].cursor -= 1;
            self.batches[batch as usize].cursor += 1;
            entry.batch = batch;
            self.tiles.mark(patch, entry.blend, last - batch);
        }
    }

    /// Adds an entry to its part's first batch from `earliest` on, or to a new one. Those before `first_open` are closed.
    fn join(&mut self, part: PartId, earliest: u32, first_open: u32) -> u32 {
        let last = self.last_of_part.get(part).copied();
        let backward = std::iter::successors(last, |&batch| self.batches[batch as usize].earlier);
        let open = backward.take(MAX_CANDIDATES).take_while(|&batch| batch >= earliest);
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

    /// Lists the entries batch by batch, and far to near within each.
    fn gather(&mut self, entries: &mut Vec<Entry>) {
        if self.batches.len() < 2 {
            return;
        }
        let mut start = 0;
        for batch in &mut self.batches {
            start += std::mem::replace(&mut batch.cursor, start);
        }
        self.gathered.resize(entries.len(), entries[0]);
        for entry in entries.iter() {
            let cursor = &mut self.batches[entry.batch as usize].cursor;
            self.gathered[*cursor as usize] = *entry;
            *cursor += 1;
        }
        std::mem::swap(entries, &mut self.gathered);
    }
}
