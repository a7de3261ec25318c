//! Sorts single objects' parts far to near.

use super::hold;
use super::item::Item;

/// A key ends in its item's index, which has this many bits.
const INDEX_BITS: u32 = 30;

/// Where a slice is drawn, beside the object whose depth and sequence it takes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Side {
    Before,
    /// It is that object.
    Itself,
    After,
}

/// One object's part, with what it sorts by, in this order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranked {
    /// Metres before the camera, less the object's `order`.
    pub depth: f32,
    pub sequence: u32,
    pub side: Side,
    /// Differs from `sequence` for a slice.
    pub own_sequence: u32,
    pub item: Item,
}

impl Ranked {
    /// All that it sorts by, in one number. Those sort faster than whole items do.
    #[inline]
    fn key(&self, index: usize) -> u128 {
        // A negative float's bits grow as it falls. A positive one's are turned to do the same, below those.
        let bits = self.depth.to_bits();
        let nearness = if self.depth.is_sign_negative() { bits } else { i32::MAX as u32 - bits };
        let fields = [(self.sequence, 32), (self.side as u32, 2), (self.own_sequence, 32), (index as u32, INDEX_BITS)];
        fields.into_iter().fold(nearness.into(), |key, (field, width)| key << width | u128::from(field))
    }
}

/// Room to sort in, kept from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Sorter {
    keys: Vec<u128>,
    sorted: Vec<Ranked>,
}

impl Sorter {
    pub fn make_room(&mut self, items: usize) {
        hold(&mut self.keys, items);
        hold(&mut self.sorted, items);
    }

    /// The parts of one object keep their order.
    pub fn sort(&mut self, ranked: &mut Vec<Ranked>) {
        self.keys.clear();
        self.keys.extend(ranked.iter().enumerate().map(|(index, ranked)| ranked.key(index)));
        self.keys.sort_unstable();
        self.sorted.clear();
        self.sorted.extend(self.keys.iter().map(|key| ranked[(key % (1 << INDEX_BITS)) as usize]));
        std::mem::swap(ranked, &mut self.sorted);
    }
}
