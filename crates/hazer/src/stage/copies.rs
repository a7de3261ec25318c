//! The objects of one effect, side by side.
//!
//! They come in blocks, each with a stamp. Whoever mirrors them compares the stamps of the blocks,
//! and then of the objects in a block that differs. So a spawn, a move or a despawn costs little
//! however many objects there are.

use super::history::History;
use super::motion::Track;
use super::object::Object;
use super::{ObjectId, Placement, StagedPart};
use crate::basics::unique_id;
use crate::shader::Features;

/// Objects in one block.
pub(super) const BLOCK: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Copies {
    objects: Vec<Object>,
    placements: Vec<Placement>,
    histories: Vec<Option<Box<History>>>,
    /// How many objects are not timeless.
    timed: usize,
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

    #[inline]
    pub fn history(&self, index: usize) -> Option<&History> {
        self.histories[index].as_deref()
    }

    /// The way that an object has come, if that part of it is a trail.
    #[inline]
    pub fn track_for(&self, part: &StagedPart, index: usize) -> Option<&Track> {
        if part.resources().variant.has(Features::TRAIL) { self.history(index)?.track() } else { None }
    }

    /// An object's velocity, as its flames feel it.
    #[inline]
    pub fn velocity(&self, index: usize) -> glam::Vec3 {
        if self.objects[index].is_timeless {
            glam::Vec3::ZERO
        } else {
            self.history(index).map_or(glam::Vec3::ZERO, History::velocity)
        }
    }

    /// The indices of the objects that are not timeless. It costs nothing where there are none.
    pub fn timed(&self) -> impl Iterator<Item = usize> {
        (0..if self.timed > 0 { self.len() } else { 0 })
            .filter(|&index| !self.objects[index].is_timeless)
            .take(self.timed)
    }

    pub fn timed_count(&self) -> usize {
        self.timed
    }

    /// Takes an object's history out, to be changed and given back with [`place`](Self::place).
    #[inline]
    pub fn take_history(&mut self, index: usize) -> Option<Box<History>> {
        if self.objects[index].is_timeless { None } else { self.histories[index].take() }
    }

    pub fn rename(&mut self, index: usize, id: ObjectId) {
        self.objects[index].id = id;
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
        self.histories.push(None);
        self.timed += usize::from(!object.is_timeless);
        self.stamps.resize(self.len().div_ceil(BLOCK), 0);
        self.stamps[(self.objects.len() - 1) / BLOCK] = object.stamp;
    }

    #[inline]
    pub fn place(&mut self, index: usize, placement: &Placement, history: Option<Box<History>>) {
        let object = &mut self.objects[index];
        self.timed -= usize::from(!object.is_timeless);
        *object = Object::new(object.id, object.sequence, placement);
        if let Some(history) = history.filter(|history| !history.is_empty()) {
            (object.is_timeless, self.histories[index]) = (false, Some(history));
        }
        self.timed += usize::from(!object.is_timeless);
        self.placements[index] = *placement;
        self.stamps[index / BLOCK] = object.stamp;
    }

    /// Removes an object. Returns the one that has taken its index.
    pub fn swap_remove(&mut self, index: usize) -> Option<ObjectId> {
        self.timed -= usize::from(!self.objects.swap_remove(index).is_timeless);
        self.placements.swap_remove(index);
        self.histories.swap_remove(index);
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
        self.histories.truncate(kept);
        let changed = self.stamps.iter().zip(&source.stamps).enumerate().filter(|(_, (mine, theirs))| mine != theirs);
        for index in changed.flat_map(|(block, _)| block * BLOCK..kept.min((block + 1) * BLOCK)) {
            if self.objects[index].stamp != source.objects[index].stamp {
                if !(self.objects[index].is_timeless && source.objects[index].is_timeless) {
                    self.histories[index].clone_from(&source.histories[index]);
                }
                self.objects[index] = source.objects[index];
                self.placements[index] = source.placements[index];
            }
        }
        self.objects.extend(&source.objects[kept..]);
        self.placements.extend(&source.placements[kept..]);
        self.histories.extend_from_slice(&source.histories[kept..]);
        self.timed = source.timed;
        self.stamps.clone_from(&source.stamps);
    }
}
