//! The objects of one effect, side by side.
//!
//! They come in blocks, each with a stamp. Whoever mirrors them compares the stamps of the blocks,
//! and then of the objects in a block that differs. So a spawn, a move or a despawn costs little
//! however many objects there are.

use super::object::Object;
use super::{ObjectId, Placement};
use crate::basics::unique_id;

/// Objects in one block.
pub(super) const BLOCK: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Copies {
    objects: Vec<Object>,
    placements: Vec<Placement>,
    /// For each block: changes with any of its objects, and is never reused.
    stamps: Vec<u64>,
}

impl Copies {
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    pub fn block_stamps(&self) -> &[u64] {
        &self.stamps
    }

    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Adds an object at the end.
    pub fn push(&mut self, object: Object, placement: Placement) {
        self.objects.push(object);
        self.placements.push(placement);
        self.stamps.resize(self.len().div_ceil(BLOCK), 0);
        self.stamps[(self.objects.len() - 1) / BLOCK] = object.stamp;
    }

    #[inline]
    pub fn place(&mut self, index: usize, placement: &Placement) {
        let object = &mut self.objects[index];
        *object = Object::new(object.id, object.sequence, placement);
        self.placements[index] = *placement;
        self.stamps[index / BLOCK] = object.stamp;
    }

    /// Removes an object. Returns the one that has taken its index.
    pub fn swap_remove(&mut self, index: usize) -> Option<ObjectId> {
        self.objects.swap_remove(index);
        self.placements.swap_remove(index);
        for block in [index / BLOCK, self.len() / BLOCK] {
            self.stamps[block] = unique_id();
        }
        self.stamps.truncate(self.len().div_ceil(BLOCK));
        self.objects.get(index).map(|object| object.id)
    }

    /// Becomes equal to `source`.
    pub fn copy_from(&mut self, source: &Self) {
        let kept = self.len().min(source.len());
        self.objects.truncate(kept);
        self.placements.truncate(kept);
        let changed = self.stamps.iter().zip(&source.stamps).enumerate().filter(|(_, (mine, theirs))| mine != theirs);
        for index in changed.flat_map(|(block, _)| block * BLOCK..kept.min((block + 1) * BLOCK)) {
            if self.objects[index].stamp != source.objects[index].stamp {
                self.objects[index] = source.objects[index];
                self.placements[index] = source.placements[index];
            }
        }
        self.objects.extend(&source.objects[kept..]);
        self.placements.extend(&source.placements[kept..]);
        self.stamps.clone_from(&source.stamps);
    }
}
