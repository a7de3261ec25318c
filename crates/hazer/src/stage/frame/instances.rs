//! The instance buffer and the table of objects. Each part has a region of its own in both, with
//! room for all its copies, and an instance is written only if another stood in its place. So what
//! has not changed is not uploaded.

use std::ops::Range;

use slotmap::SecondaryMap;

use super::item::{Item, Sighted};
use super::rows::Subject;
use super::surroundings::{AirSite, Surroundings};
use super::ties::MOST_EXTRA_ITEMS;
use super::upload::Upload;
use crate::shader::{Features, GROUND_SIDE, Instance, OBJECT_TABLE_WIDTH, Row};
use crate::stage::aged::Aged;
use crate::stage::copies::BLOCK;
use crate::stage::object::Object;
use crate::stage::{ObjectId, PartId, Scenery, StagedPart};

/// A stamp that no object and no block has.
const UNKNOWN: u64 = 0;

/// All of a part that its instances depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Recipe {
    stride: usize,
    table_rows: usize,
    /// Changes with its shader and its mesh.
    revision: u64,
    desync: bool,
    contact_fade: f32,
}

impl Recipe {
    fn of(part: &StagedPart) -> Self {
        let variant = part.resources().variant;
        Self {
            stride: variant.instance_layout().stride(),
            table_rows: variant.table_rows(part.prepared.lamps.len()),
            revision: part.revision(),
            desync: part.desync,
            contact_fade: part.common().contact_fade,
        }
    }
}

/// What is written in one place of a region.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Held {
    id: ObjectId,
    stamp: u64,
    /// Its object's index, which says where its rows are, and how many planes those hold.
    index: u32,
    planes: u8,
    shown: f32,
}

/// What one object's rows were written for.
#[derive(Clone, Copy, Debug, Default)]
struct HeldRows {
    stamp: u64,
    /// Of what is known around the object.
    version: Option<u64>,
    planes: u8,
}

#[derive(Debug)]
struct Region {
    recipe: Recipe,
    first_byte: usize,
    first_row: usize,
    held: Vec<Held>,
    /// By each object's index, so that rows stay in place when the order of drawing changes.
    held_rows: Vec<HeldRows>,
    /// For each run of [`BLOCK`] places: the stamp of the block that fills it.
    held_blocks: Vec<u64>,
    /// How many places this frame has used.
    used: usize,
}

/// The table of objects: the regions' rows, and then this frame's maps of the ground.
#[derive(Debug, Default)]
struct Table {
    /// It has whole lines.
    upload: Upload,
    region_rows: usize,
    /// The stamp of each map, and how many this frame has used.
    maps: Vec<u64>,
    maps_used: usize,
    /// One object's rows, before they are written.
    rows: Vec<Row>,
}

#[derive(Debug, Default)]
pub(super) struct Instances {
    pub buffer: Upload,
    table: Table,
    regions: SecondaryMap<PartId, Region>,
}

impl Instances {
    pub fn table(&self) -> &Upload {
        &self.table.upload
    }

    /// The objects that these bytes of a part's region were written for.
    pub fn owners(&self, part: PartId, bytes: Range<usize>) -> impl Iterator<Item = ObjectId> {
        let region = &self.regions[part];
        let [first, end] = [bytes.start, bytes.end].map(|byte| (byte - region.first_byte) / region.recipe.stride);
        region.held[first..end].iter().map(|held| held.id)
    }

    /// Starts a frame. A part that has outgrown its region gets a larger one at the end.
    pub fn begin(&mut self, scenery: &Scenery, around: &Surroundings) {
        self.regions.retain(|id, _| scenery.parts.contains_key(id));
        if self.buffer.is_wasteful(self.regions.values().map(|region| region.held.len() * region.recipe.stride).sum()) {
            self.regions.clear();
            self.buffer.resize(0);
            self.table.region_rows = 0;
        }
        for effect in scenery.effects.values().filter(|effect| effect.copies.len() > 0) {
            for &id in &effect.parts {
                let (recipe, pieces) = (Recipe::of(&scenery.parts[id]), around.piece_count(id));
                let copies = effect.copies.len().max(pieces);
                let slices =
                    if scenery.parts[id].smooth_order { 2 * copies.min(MOST_EXTRA_ITEMS / 2).max(pieces) } else { 0 };
                match self.regions.get_mut(id) {
                    Some(region) if region.recipe == recipe && region.held.len() >= copies + slices => region.used = 0,
                    _ => self.add_region(id, recipe, copies + copies / 2 + slices),
                }
            }
        }
        self.table.maps_used = 0;
        self.table.fit();
        self.buffer.begin(scenery.part_copies + MOST_EXTRA_ITEMS);
        self.table.upload.begin(scenery.part_copies + MOST_EXTRA_ITEMS);
    }

    fn add_region(&mut self, part: PartId, recipe: Recipe, places: usize) {
        let region = Region {
            recipe,
            first_byte: self.buffer.bytes().len(),
            first_row: self.table.region_rows,
            held: vec![Held::default(); places],
            held_rows: vec![HeldRows::default(); if recipe.table_rows > 0 { places } else { 0 }],
            held_blocks: vec![UNKNOWN; places.div_ceil(BLOCK)],
            used: 0,
        };
        self.buffer.resize(region.first_byte + places * recipe.stride);
        self.table.region_rows += places * recipe.table_rows;
        self.table.maps.clear();
        self.table.rows.reserve(recipe.table_rows);
        self.regions.insert(part, region);
    }

    /// Writes the instances of one draw, and returns their bytes.
    pub fn write(
        &mut self,
        scenery: &Scenery,
        around: &Surroundings,
        items: &[Item],
        sighted: &Sighted,
    ) -> Range<usize> {
        let Item { part: part_id, effect, .. } = items[0];
        let (part, copies, region) =
            (&scenery.parts[part_id], &scenery.effects[effect].copies, &mut self.regions[part_id]);
        let Region { recipe: Recipe { stride, table_rows, .. }, first_byte, first_row, used: first_place, .. } =
            *region;
        let variant = part.resources().variant;
        for item in items {
            let aged = sighted.aged(item);
            if variant.has(Features::CUT) {
                let light = item.shown * aged.map_or(glam::Vec3::ONE, |aged| aged.color);
                let site = around.air_site(part_id, item.first as usize);
                region.add_pieces(
                    &mut self.buffer,
                    &mut self.table.upload,
                    site,
                    &copies.objects()[item.first as usize],
                    part,
                    light,
                );
                continue;
            }
            let place = region.used;
            region.used += usize::from(item.count);
            let is_block = usize::from(item.count) == BLOCK;
            let block_stamp = if is_block { copies.block_stamps()[item.first as usize / BLOCK] } else { UNKNOWN };
            if std::mem::replace(&mut region.held_blocks[place / BLOCK], block_stamp) == block_stamp && is_block {
                continue;
            }
            for (place, index) in (place..).zip(item.objects()) {
                let (object, start) = (&copies.objects()[index], first_byte + place * stride);
                let (row, mut planes) = (first_row + index * table_rows, 0);
                if table_rows > 0 {
                    let track = copies.track_for(part, index);
                    let (placement, site, lit) =
                        (&copies.placements()[index], around.site(effect, index), around.lit_site(part_id, index));
                    let (subject, held) =
                        (Subject { part, object, placement, site, lit, track }, &mut region.held_rows[index]);
                    let version = subject.version();
                    if held.stamp != object.stamp || held.version != version || version.is_none() {
                        let lamps_shown = around.lamps_shown(part_id, index, part.prepared.lamps.len());
                        self.table.write(row, &subject, lamps_shown, held.stamp == UNKNOWN || track.is_some());
                        *held = HeldRows { stamp: object.stamp, version, planes: subject.planes().count() as u8 };
                    }
                    planes = held.planes;
                }
                let index_of_rows = if table_rows > 0 { index as u32 } else { 0 };
                let held = Held { id: object.id, stamp: object.stamp, index: index_of_rows, planes, shown: item.shown };
                let is_new = std::mem::replace(&mut region.held[place], held) != held;
                let mut end = start;
                let mut append = |bytes: &[u8], has_changed: bool| {
                    if has_changed {
                        self.buffer.set(end, bytes, is_new);
                    }
                    end += bytes.len();
                };
                let instance = Instance {
                    phase: part.phase_of(object),
                    row: row as f32,
                    planes: planes.into(),
                    ..object.instance
                };
                append(bytemuck::bytes_of(&as_shown(instance, item.shown, aged)), is_new || aged.is_some());
                if variant.has_stance() {
                    append(bytemuck::bytes_of(&sighted.stances[item.stance as usize]), true);
                }
                let aged = aged.unwrap_or(&Aged::TIMELESS);
                if variant.has_aging() {
                    append(bytemuck::bytes_of(&aged.aging), true);
                }
                if variant.has_drift() {
                    append(bytemuck::bytes_of(&(aged.velocity * object.instance.size.sqrt())), true);
                }
            }
        }
        first_byte + first_place * stride..first_byte + region.used * stride
    }

    pub fn finish(&mut self) {
        self.buffer.finish();
        self.table.upload.finish();
    }
}

#[inline]
fn as_shown(instance: Instance, shown: f32, aged: Option<&Aged>) -> Instance {
    let instance = Instance { light: instance.light * shown, intensity: instance.intensity * shown, ..instance };
    let Some(aged) = aged else { return instance };
    let sized = |[x, y, z, origin]: Row| [x * aged.size, y * aged.size, z * aged.size, origin];
    Instance {
        row_x: sized(instance.row_x),
        row_y: sized(instance.row_y),
        row_z: sized(instance.row_z),
        light: instance.light * aged.color,
        ..instance
    }
}

impl Region {
    /// Each piece of lit air is an instance, with its beam's space as its transform.
    fn add_pieces(
        &mut self,
        buffer: &mut Upload,
        table: &mut Upload,
        site: &AirSite,
        object: &Object,
        part: &StagedPart,
        shown: glam::Vec3,
    ) {
        for (number, cut) in (0..).zip(&site.beams).filter(|(_, cut)| cut.color != glam::Vec3::ZERO) {
            let instance = Instance {
                light: object.instance.light * cut.color * shown,
                phase: (part.phase_of(object) + crate::Placement::scattered_phase(number)).fract(),
                ..object.instance.placed(&cut.beam.to_world)
            };
            for piece in &cut.pieces {
                let (place, row) = (self.used, self.first_row + self.used * self.recipe.table_rows);
                self.used += 1;
                let is_new = std::mem::replace(
                    &mut self.held[place],
                    Held { id: object.id, stamp: cut.version, ..Held::default() },
                )
                .stamp
                    == UNKNOWN;
                table.set(row * size_of::<Row>(), bytemuck::bytes_of(&piece.rows), is_new);
                buffer.set(
                    self.first_byte + place * self.recipe.stride,
                    bytemuck::bytes_of(&Instance { row: row as f32, ..instance }),
                    is_new,
                );
            }
        }
    }
}

impl Table {
    fn fit(&mut self) {
        let rows = self.region_rows + self.maps.len() * GROUND_SIDE * GROUND_SIDE;
        self.upload.resize(rows.next_multiple_of(OBJECT_TABLE_WIDTH) * size_of::<Row>());
    }

    fn write(
        &mut self,
        first_row: usize,
        subject: &Subject<'_>,
        lamps_shown: impl Iterator<Item = f32>,
        is_new_place: bool,
    ) {
        let variant = subject.part.resources().variant;
        let map = subject.site.and_then(|site| site.ground.as_deref()).filter(|_| variant.has(Features::ON_GROUND));
        let ground_row = map.map(|map| self.place_map(map.stamp, &map.rows));
        self.rows.clear();
        subject.write(&mut self.rows, ground_row, lamps_shown);
        if is_new_place && subject.track.is_none() {
            self.rows.resize(variant.table_rows(subject.part.prepared.lamps.len()), [0.0; 4]);
        }
        self.upload.set(first_row * size_of::<Row>(), bytemuck::cast_slice(&self.rows), is_new_place);
    }

    /// Returns the map's first row.
    fn place_map(&mut self, stamp: u64, rows: &[Row]) -> usize {
        let (slot, first_row) = (self.maps_used, self.region_rows + self.maps_used * rows.len());
        self.maps_used += 1;
        if slot == self.maps.len() {
            self.maps.push(UNKNOWN);
            self.fit();
        }
        if std::mem::replace(&mut self.maps[slot], stamp) != stamp {
            self.upload.set(first_row * size_of::<Row>(), bytemuck::cast_slice(rows), true);
        }
        first_row
    }
}
