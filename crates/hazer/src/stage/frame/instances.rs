//! The instance buffer and the table of objects. Each part has a region of its own in both, with
//! room for all its copies, and an instance is written only if another stood in its place. So what
//! has not changed is not uploaded.

use std::ops::Range;

use slotmap::SecondaryMap;

use super::item::Item;
use super::rows::{self, Row};
use super::upload::Upload;
use crate::Volume;
use crate::shader::{Features, Instance, OBJECT_TABLE_WIDTH, Stance};
use crate::stage::copies::BLOCK;
use crate::stage::{ObjectId, PartId, Scenery, StagedPart};

/// A stamp that no object and no block has.
const UNKNOWN: u64 = 0;

/// All of a part that its instances depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Recipe {
    stride: usize,
    table_rows: usize,
    features: Features,
    desync: bool,
    contact_fade: f32,
    spine: Volume,
}

impl Recipe {
    fn of(part: &StagedPart) -> Self {
        let variant = part.resources().variant;
        Self {
            stride: variant.instance_layout().stride(),
            table_rows: variant.table_rows(),
            features: variant.features,
            desync: part.desync,
            contact_fade: part.common().contact_fade,
            spine: part.spine,
        }
    }
}

#[derive(Debug)]
struct Region {
    recipe: Recipe,
    first_byte: usize,
    first_row: usize,
    /// For each place: the stamp and the id of the object that is written there.
    held: Vec<(u64, ObjectId)>,
    /// For each place: whether its instance has been fitted to a view.
    is_of_a_view: Vec<bool>,
    /// For each run of [`BLOCK`] places: the stamp of the block that fills it.
    held_blocks: Vec<u64>,
    /// How many places this frame has used.
    used: usize,
}

#[derive(Debug, Default)]
pub(super) struct Instances {
    pub buffer: Upload,
    /// It has whole lines.
    pub table: Upload,
    table_rows: usize,
    regions: SecondaryMap<PartId, Region>,
}

impl Instances {
    /// The objects that these bytes of a part's region were written for.
    pub fn owners(&self, part: PartId, bytes: Range<usize>) -> impl Iterator<Item = ObjectId> {
        let region = &self.regions[part];
        let [first, end] = [bytes.start, bytes.end].map(|byte| (byte - region.first_byte) / region.recipe.stride);
        region.held[first..end].iter().map(|&(_, id)| id)
    }

    /// Starts a frame. A part that has outgrown its region gets a larger one at the end.
    pub fn begin(&mut self, scenery: &Scenery) {
        self.regions.retain(|id, _| scenery.parts.contains_key(id));
        if self.buffer.is_wasteful(self.regions.values().map(|region| region.held.len() * region.recipe.stride).sum()) {
            self.regions.clear();
            self.buffer.resize(0);
            self.table_rows = 0;
        }
        for effect in scenery.effects.values().filter(|effect| effect.copies.len() > 0) {
            for &id in &effect.parts {
                let (recipe, copies) = (Recipe::of(&scenery.parts[id]), effect.copies.len());
                match self.regions.get_mut(id) {
                    Some(region) if region.recipe == recipe && region.held.len() >= copies => region.used = 0,
                    _ => self.add_region(id, recipe, copies + copies / 2),
                }
            }
        }
        self.table.resize(self.table_rows.next_multiple_of(OBJECT_TABLE_WIDTH) * size_of::<Row>());
        self.buffer.begin(scenery.part_copies);
        self.table.begin(scenery.part_copies);
    }

    fn add_region(&mut self, part: PartId, recipe: Recipe, places: usize) {
        let region = Region {
            recipe,
            first_byte: self.buffer.bytes().len(),
            first_row: self.table_rows,
            held: vec![(UNKNOWN, ObjectId::default()); places],
            is_of_a_view: vec![false; places],
            held_blocks: vec![UNKNOWN; places.div_ceil(BLOCK)],
            used: 0,
        };
        self.buffer.resize(region.first_byte + places * recipe.stride);
        self.table_rows += places * recipe.table_rows;
        self.regions.insert(part, region);
    }

    /// Writes the instances of one draw, and returns their bytes.
    pub fn write(&mut self, scenery: &Scenery, items: &[Item], stances: &[Stance]) -> Range<usize> {
        let (part, copies) = (&scenery.parts[items[0].part], &scenery.effects[items[0].effect].copies);
        let region = &mut self.regions[items[0].part];
        let (Recipe { stride, table_rows, .. }, first_place) = (region.recipe, region.used);
        let has_stance = part.resources().variant.has_stance();
        for item in items {
            let place = region.used;
            region.used += usize::from(item.count);
            let is_block = usize::from(item.count) == BLOCK;
            let block_stamp = if is_block { copies.block_stamps()[item.first as usize / BLOCK] } else { UNKNOWN };
            if std::mem::replace(&mut region.held_blocks[place / BLOCK], block_stamp) == block_stamp && is_block {
                continue;
            }
            let is_of_this_view = has_stance || item.shown != 1.0;
            for (place, index) in (place..).zip(item.objects()) {
                let object = &copies.objects()[index];
                let is_new = std::mem::replace(&mut region.held[place], (object.stamp, object.id)).0 != object.stamp;
                let was_of_a_view = std::mem::replace(&mut region.is_of_a_view[place], is_of_this_view);
                let row = region.first_row + place * table_rows;
                if is_new && table_rows > 0 {
                    let bytes = self.table.change(row * size_of::<Row>()..(row + table_rows) * size_of::<Row>());
                    rows::write(bytes, part, object, &copies.placements()[index]);
                }
                if is_new || is_of_this_view || was_of_a_view {
                    let instance = Instance {
                        phase: part.phase_of(object),
                        light: object.instance.light * item.shown,
                        intensity: object.instance.intensity * item.shown,
                        row: row as f32,
                        ..object.instance
                    };
                    let start = region.first_byte + place * stride;
                    let (own, stance) = self.buffer.change(start..start + stride).split_at_mut(size_of::<Instance>());
                    own.copy_from_slice(bytemuck::bytes_of(&instance));
                    if has_stance {
                        stance.copy_from_slice(bytemuck::bytes_of(&stances[item.stance as usize]));
                    }
                }
            }
        }
        region.first_byte + first_place * stride..region.first_byte + region.used * stride
    }

    pub fn finish(&mut self) {
        self.buffer.finish();
        self.table.finish();
    }
}
