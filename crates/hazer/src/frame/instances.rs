//! Writes one view's table of instances, in the order drawn.

use std::ops::Range;

use super::data::{Frame, FrameView};
use super::regions::{Regions, capacity_for};
use super::sorting::{Entry, MAX_SLICES};
use crate::object::BLOCK;
use crate::part::MAX_RESERVED;
use crate::shader::{InstanceRecord, Table};

#[derive(Debug)]
struct Slots {
    /// How many this frame has used.
    used: usize,
    /// For each run of [`BLOCK`] slots that one block fills: its first record's address, and the size of a record.
    blocks: Vec<Option<(u32, u32)>>,
}

#[derive(Debug, Default)]
pub(super) struct Instances {
    pub table: Table,
    regions: Regions<Slots>,
}

impl Instances {
    /// Makes sure that each part's region holds its `entries`, and as a rule all that any other view would need.
    pub fn begin(&mut self, frame: &Frame, entries: &[Entry]) {
        self.table.begin_frame();
        self.regions.collect(|id| frame.parts.contains_key(id));
        self.regions.all.values_mut().for_each(|region| region.contents.used = 0);
        for (id, part) in frame.parts.iter().filter(|(_, part)| part.object_count > 0) {
            let setup = &part.prepared.setup;
            let slices = if setup.common.smooth_order { MAX_SLICES.min(2 * part.object_count) } else { 0 };
            self.fit(
                id,
                setup
                    .own_records
                    .map_or(part.object_count + slices, |each| each * (part.object_count + slices).min(MAX_RESERVED)),
            );
        }
        for entries in entries.chunk_by(|a, b| a.part == b.part) {
            self.regions.all[entries[0].part].contents.used +=
                entries.iter().map(|entry| entry.count as usize).sum::<usize>();
        }
        for id in frame.parts.keys() {
            if let Some(region) = self.regions.all.get_mut(id) {
                let count = std::mem::take(&mut region.contents.used);
                self.fit(id, count);
            }
        }
    }

    fn fit(&mut self, part: crate::object::PartId, count: usize) {
        if self.regions.all.get(part).is_none_or(|region| region.texels < count) {
            let slots = Slots { used: 0, blocks: vec![None; capacity_for(count).div_ceil(BLOCK)] };
            self.table.grow_to(self.regions.allocate(part, capacity_for(count), slots).end);
        }
    }

    /// Writes the instances of one draw, and returns their indices.
    pub fn write(&mut self, frame: &Frame, view: &FrameView, entries: &[Entry]) -> Range<u32> {
        let stride = frame.parts[entries[0].part].prepared.layout.record_size as u32;
        let region = &mut self.regions.all[entries[0].part];
        let (slots, start) = (&mut region.contents, region.first);
        let first_slot = slots.used;
        for entry in entries {
            let (slot, count) = (slots.used, entry.count as usize);
            slots.used += count;
            let record = view.items[entry.item as usize].record + entry.first * stride;
            let is_block = count == BLOCK && slot.is_multiple_of(BLOCK) && entry.opacity == 1.0 && entry.hidden == 0;
            let block = is_block.then_some((record, stride));
            if is_block && slots.blocks[slot / BLOCK] == block {
                continue;
            }
            slots.blocks[slot / BLOCK..slots.used.div_ceil(BLOCK)].fill(block);
            let [hidden_low, hidden_high] = [entry.hidden & 0xFFFF, entry.hidden >> 16].map(|bits| bits as f32);
            for (address, number) in (start + slot..).zip(0..entry.count) {
                let record = (record + number * stride) as f32;
                self.table
                    .write(address, &[InstanceRecord { record, opacity: entry.opacity, hidden_low, hidden_high }]);
            }
        }
        (start + first_slot) as u32..(start + slots.used) as u32
    }
}
