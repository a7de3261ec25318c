//! What has survived one view's culling.

use crate::geometry::Submesh;
use crate::object::{EffectId, PartId};
use crate::part::Lifecycle;

/// One visible part of one object, or of a whole block of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub effect: EffectId,
    pub part: PartId,
    /// The part's index in its effect.
    pub part_index: u32,
    /// The first object's index in its effect, and how many there are.
    pub first: u32,
    pub count: u16,
    pub submesh: Submesh,
    /// It may be drawn with its geometry's coarse submesh.
    pub is_small: bool,
    /// What its life and its visible range leave of it.
    pub opacity: f32,
    /// The largest radius of its objects, over the least distance.
    pub screen_size: f32,
    /// Its index in [`Visible::lives`]. An object that is timeless has none there.
    pub(super) life: u32,
}

impl Sighting {
    /// The indices of its objects.
    #[inline]
    pub fn objects(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Visible {
    /// Part by part, and each effect's parts in their order.
    pub sightings: Vec<Sighting>,
    /// Each visible part's range of those.
    pub parts: Vec<std::ops::Range<usize>>,
    pub(super) lives: Vec<Lifecycle>,
}

impl Visible {
    #[inline]
    pub fn life(&self, sighting: &Sighting) -> &Lifecycle {
        self.lives.get(sighting.life as usize).unwrap_or(&Lifecycle::TIMELESS)
    }

    /// The sightings of each visible part.
    pub fn by_part(&self) -> impl Iterator<Item = &[Sighting]> + Clone {
        self.parts.iter().map(|range| &self.sightings[range.clone()])
    }
}
