//! The instance buffer and the table of objects. Each part has a region of its own in both, with
//! room for all its copies, and an instance is written only if another stood in its place. So what
//! has not changed is not uploaded.

use std::ops::Range;

use slotmap::SecondaryMap;

use super::item::Item;
use super::rows::Subject;
use super::surroundings::Surroundings;
use super::ties::MOST_EXTRA_ITEMS;
use super::upload::Upload;
use crate::Volume;
use crate::shader::{Features, GROUND_SIDE, Instance, OBJECT_TABLE_WIDTH, Row, Stance};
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
            table_rows: variant.table_rows(part.prepared.lamps.len()),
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
    /// Those of the regions. This frame's maps of the ground follow them.
    table_rows: usize,
    /// The stamp of each of those maps, and how many this frame has used.
    maps: Vec<u64>,
    maps_used: usize,
    regions: SecondaryMap<PartId, Region>,
    /// One object's rows, before they are known to differ.
    rows: Vec<Row>,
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
                let slices = if scenery.parts[id].smooth_order { (2 * copies).min(MOST_EXTRA_ITEMS) } else { 0 };
                match self.regions.get_mut(id) {
                    Some(region) if region.recipe == recipe && region.held.len() >= copies + slices => region.used = 0,
                    _ => self.add_region(id, recipe, copies + copies / 2 + slices),
                }
            }
        }
        self.maps_used = 0;
        self.fit_table();
        self.buffer.begin(scenery.part_copies + MOST_EXTRA_ITEMS);
        self.table.begin(scenery.part_copies + MOST_EXTRA_ITEMS);
    }

    fn fit_table(&mut self) {
        let rows = self.table_rows + self.maps.len() * GROUND_SIDE * GROUND_SIDE;
        self.table.resize(rows.next_multiple_of(OBJECT_TABLE_WIDTH) * size_of::<Row>());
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
        self.maps.clear();
        self.rows.reserve(recipe.table_rows);
        self.regions.insert(part, region);
    }

    /// Writes the instances of one draw, and returns their bytes.
    pub fn write(
        &mut self,
        scenery: &Scenery,
        around: &Surroundings,
        items: &[Item],
        stances: &[Stance],
    ) -> Range<usize> {
        let Item { part: part_id, effect, .. } = items[0];
        let (part, copies) = (&scenery.parts[part_id], &scenery.effects[effect].copies);
        let Region { recipe: Recipe { stride, table_rows, .. }, first_byte, first_row, used: first_place, .. } =
            self.regions[part_id];
        let has_stance = part.resources().variant.has_stance();
        for item in items {
            let region = &mut self.regions[part_id];
            let place = region.used;
            region.used += usize::from(item.count);
            let is_block = usize::from(item.count) == BLOCK;
            let block_stamp = if is_block { copies.block_stamps()[item.first as usize / BLOCK] } else { UNKNOWN };
            if std::mem::replace(&mut region.held_blocks[place / BLOCK], block_stamp) == block_stamp && is_block {
                continue;
            }
            let is_of_this_view = has_stance || item.shown != 1.0 || (table_rows > 0 && !is_block);
            for (place, index) in (place..).zip(item.objects()) {
                let (object, region) = (&copies.objects()[index], &mut self.regions[part_id]);
                let (old_stamp, _) = std::mem::replace(&mut region.held[place], (object.stamp, object.id));
                let was_of_a_view = std::mem::replace(&mut region.is_of_a_view[place], is_of_this_view);
                if old_stamp == object.stamp && !is_of_this_view && !was_of_a_view {
                    continue;
                }
                let Instance { light, intensity, .. } = object.instance;
                let mut instance = Instance {
                    phase: part.phase_of(object),
                    light: light * item.shown,
                    intensity: intensity * item.shown,
                    ..object.instance
                };
                if table_rows > 0 {
                    let subject = Subject {
                        part,
                        object,
                        placement: &copies.placements()[index],
                        site: around.site(effect, index),
                    };
                    let row = first_row + place * table_rows;
                    self.write_rows(
                        row,
                        &subject,
                        around.lamps_shown(part_id, index, part.prepared.lamps.len()),
                        old_stamp == UNKNOWN,
                    );
                    (instance.row, instance.planes) = (row as f32, subject.planes().count() as f32);
                }
                let start = first_byte + place * stride;
                let is_new = old_stamp != object.stamp;
                self.buffer.set(start, bytemuck::bytes_of(&instance), is_new);
                if has_stance {
                    self.buffer.set(
                        start + size_of::<Instance>(),
                        bytemuck::bytes_of(&stances[item.stance as usize]),
                        is_new,
                    );
                }
            }
        }
        first_byte + first_place * stride..first_byte + self.regions[part_id].used * stride
    }

    fn write_rows(
        &mut self,
        first_row: usize,
        subject: &Subject<'_>,
        lamps_shown: impl Iterator<Item = f32>,
        is_new_place: bool,
    ) {
        let lies = subject.part.resources().variant.has(Features::ON_GROUND);
        let map = subject.site.and_then(|site| site.ground.as_deref()).filter(|_| lies);
        let ground_row = map.map(|map| self.place_map(map.stamp, &map.rows));
        self.rows.clear();
        subject.write(&mut self.rows, ground_row, lamps_shown);
        self.table.set(first_row * size_of::<Row>(), bytemuck::cast_slice(&self.rows), is_new_place);
    }

    /// Returns the map's first row.
    fn place_map(&mut self, stamp: u64, rows: &[Row]) -> usize {
        let (slot, first_row) = (self.maps_used, self.table_rows + self.maps_used * rows.len());
        self.maps_used += 1;
        if slot == self.maps.len() {
            self.maps.push(UNKNOWN);
            self.fit_table();
        }
        if std::mem::replace(&mut self.maps[slot], stamp) != stamp {
            self.table.set(first_row * size_of::<Row>(), bytemuck::cast_slice(rows), true);
        }
        first_row
    }

    pub fn finish(&mut self) {
        self.buffer.finish();
        self.table.finish();
    }
}
