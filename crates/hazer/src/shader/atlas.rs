//! One 3D texture that holds the fields of all visible objects and the streaks of all visible shafts, so that they can share draws.

use std::sync::Arc;

use glam::{UVec3, Vec3};
use hashbrown::HashMap;

use super::record::FieldRecord;
use crate::basics::unique_id;
use crate::space::Field;

/// Space is handed out in cubes of this many texels. A row of them is the bits of a `u64`.
const BLOCK: u32 = 4;
/// Its sizes, from 1 to 16 MB. Every WebGL2 device allows 256 texels along each axis.
const SIZES: [[u32; 3]; 5] = [[128, 64, 64], [128, 64, 128], [256, 64, 128], [256, 64, 256], [256, 128, 256]];
const ROWS_PER_LAYER: u32 = SIZES[SIZES.len() - 1][1] / BLOCK;
const BLOCKS_PER_LAYER: [u32; 2] = [u64::BITS, ROWS_PER_LAYER];

/// A box of texels that takes a slot.
pub(crate) trait AtlasEntry: Send + Sync {
    /// No other contents have it.
    fn id(&self) -> u64;
    fn size(&self) -> UVec3;
    /// As in an [`AtlasRegion`].
    fn bytes(&self) -> &[u8];
}

crate::basics::opaque_debug!(AtlasEntry);

impl AtlasEntry for Field {
    fn id(&self) -> u64 {
        self.id
    }

    fn size(&self) -> UVec3 {
        self.size.as_uvec3()
    }

    fn bytes(&self) -> &[u8] {
        self.texels.as_flattened()
    }
}

/// WGSL of `atlas_slot`, which turns a [`slot_number`](AtlasPacker::slot_number) into the middle of its first texel.
pub(crate) fn atlas_slot_wgsl() -> String {
    let [columns, rows] = BLOCKS_PER_LAYER.map(|count| count as f32);
    format!(
        "fn atlas_slot(number: f32) -> vec3<f32> {{\n    \
         let whole = floor(number * vec3(1.0, {:?}, {:?}));\n    \
         return (whole - vec3(whole.yz * vec2({columns:?}, {rows:?}), 0.0)) * {BLOCK}.0 + 0.5;\n}}\n",
        columns.recip(),
        (columns * rows).recip(),
    )
}

/// A state of a [`FieldAtlas`] that a host has mirrored. The default is that of none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AtlasVersion(u64);

/// A box of texels to upload.
#[derive(Clone, Copy, Debug)]
pub struct AtlasRegion<'a> {
    /// Its first texel.
    pub origin: [u32; 3],
    /// Its texels along each axis.
    pub size: [u32; 3],
    /// Two bytes a texel. X runs fastest, and then Y.
    pub bytes: &'a [u8],
}

#[derive(Clone, Debug)]
struct Slot {
    entry: Arc<dyn AtlasEntry>,
    /// The entry's, which is seldom in the cache.
    id: u64,
    /// In blocks.
    origin: UVec3,
    /// Later slots have higher ones.
    stamp: u64,
}

/// The contents of a 3D texture of two unsigned normalised bytes a texel, to be sampled linearly.
#[derive(Debug, Default)]
pub struct FieldAtlas {
    /// `None` until it has held a field.
    size_index: Option<usize>,
    slots: Vec<Slot>,
    latest_stamp: u64,
}

impl FieldAtlas {
    /// Its texels along each axis, once anything has needed it. It only grows.
    pub fn size(&self) -> Option<[u32; 3]> {
        Some(SIZES[self.size_index?])
    }

    /// Its state now. Keep that after an upload, and pass it to [`changed_since`](Self::changed_since) for the next.
    pub fn version(&self) -> AtlasVersion {
        AtlasVersion(self.latest_stamp)
    }

    /// The regions that are in use and differ from any earlier `version`. A new texture needs those since the default.
    pub fn changed_since(&self, version: AtlasVersion) -> impl Iterator<Item = AtlasRegion<'_>> {
        let slots = if version == self.version() { &[] } else { &self.slots[..] };
        slots.iter().filter(move |slot| slot.stamp > version.0).map(|slot| AtlasRegion {
            origin: (slot.origin * BLOCK).into(),
            size: slot.entry.size().into(),
            bytes: slot.entry.bytes(),
        })
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        if (self.latest_stamp, self.slots.len()) != (source.latest_stamp, source.slots.len()) {
            self.slots.clone_from(&source.slots);
        }
        (self.size_index, self.latest_stamp) = (source.size_index, source.latest_stamp);
    }
}

/// Gives each field a slot of an atlas, for as long as it is drawn.
#[derive(Debug, Default)]
pub(crate) struct AtlasPacker {
    pub atlas: FieldAtlas,
    /// By a field's id: its slot's origin, and whether this frame has used it.
    known: HashMap<u64, (UVec3, bool)>,
    /// A bit for each block in use.
    rows: Vec<u64>,
    /// The smallest number of blocks that has not fitted in this frame.
    min_refused: u32,
}

fn blocks_of(entry: &dyn AtlasEntry) -> UVec3 {
    (entry.size() + BLOCK - 1) / BLOCK
}

impl AtlasPacker {
    /// Frees the slots that the last frame did not use.
    pub fn begin_frame(&mut self) {
        let Self { atlas, known, rows, .. } = self;
        atlas.slots.retain(|slot| {
            let is_used = known.get_mut(&slot.id).is_some_and(|(_, is_used)| std::mem::take(is_used));
            if !is_used {
                known.remove(&slot.id);
                toggle(rows, slot.origin, blocks_of(&*slot.entry));
            }
            is_used
        });
        self.min_refused = u32::MAX;
    }

    /// The record that maps positions relative to `origin` into a field. `None` if the atlas is full.
    pub fn place(&mut self, field: &Arc<Field>, origin: Vec3, max_detour: f32) -> Option<FieldRecord> {
        let slot = self.slot(field)?;
        let (first, half_size) = ((slot * BLOCK).as_vec3() + 0.5, (field.size - 1).as_vec3() / 2.0);
        Some(FieldRecord {
            origin: first + (origin - field.lattice.position(field.min)) / field.lattice.cell,
            texels_per_metre: field.lattice.cell.recip(),
            center: first + half_size,
            max_detour,
            half_size,
            padding: 0.0,
        })
    }

    /// An entry's slot as one number, which survives interpolation. `None` if the atlas is full.
    pub fn slot_number(&mut self, entry: &Arc<impl AtlasEntry + 'static>) -> Option<f32> {
        let (slot, [columns, rows]) = (self.slot(entry)?, BLOCKS_PER_LAYER);
        Some((slot.x + columns * (slot.y + rows * slot.z)) as f32 + 0.5)
    }

    fn slot(&mut self, entry: &Arc<impl AtlasEntry + 'static>) -> Option<UVec3> {
        let Some((slot, is_used)) = self.known.get_mut(&entry.id()) else { return self.allocate(entry.clone()) };
        *is_used = true;
        Some(*slot)
    }

    fn allocate(&mut self, entry: Arc<dyn AtlasEntry>) -> Option<UVec3> {
        let blocks = blocks_of(&*entry);
        if blocks.element_product() >= self.min_refused {
            return None;
        }
        let mut larger = self.atlas.size_index.unwrap_or(0)..SIZES.len();
        let fit = |index: usize| {
            let size = UVec3::from(SIZES[index]) / BLOCK;
            self.rows.resize(self.rows.len().max((size.z * ROWS_PER_LAYER) as usize), 0);
            self.atlas.size_index = Some(index);
            first_fit(&self.rows, size, blocks)
        };
        let Some(origin) = larger.find_map(fit) else {
            self.min_refused = blocks.element_product();
            return None;
        };
        toggle(&mut self.rows, origin, blocks);
        self.atlas.latest_stamp = unique_id();
        self.known.insert(entry.id(), (origin, true));
        self.atlas.slots.push(Slot { id: entry.id(), entry, origin, stamp: self.atlas.latest_stamp });
        Some(origin)
    }
}

fn row_indices(origin: UVec3, blocks: UVec3) -> impl Iterator<Item = usize> {
    let layer = move |z: u32| (origin.y..origin.y + blocks.y).map(move |y| (z * ROWS_PER_LAYER + y) as usize);
    (origin.z..origin.z + blocks.z).flat_map(layer)
}

fn toggle(rows: &mut [u64], origin: UVec3, blocks: UVec3) {
    row_indices(origin, blocks).for_each(|row| rows[row] ^= ((1 << blocks.x) - 1) << origin.x);
}

fn first_fit(rows: &[u64], size: UVec3, blocks: UVec3) -> Option<UVec3> {
    // A bit for each position from which that many blocks are free.
    let starts = |row: u64| {
        let (mut free, mut length) = (!row, 1);
        while length < blocks.x {
            let step = length.min(blocks.x - length);
            (free, length) = (free & free >> step, length + step);
        }
        free
    };
    let within = u64::MAX >> (63 - (size.x - blocks.x));
    (0..=size.z - blocks.z).flat_map(|z| (0..=size.y - blocks.y).map(move |y| UVec3::new(0, y, z))).find_map(|origin| {
        let free = row_indices(origin, blocks)
            .try_fold(within, |free, row| Some(free & starts(rows[row])).filter(|&it| it != 0))?;
        Some(origin.with_x(free.trailing_zeros()))
    })
}
