//! The part of a stage that a host draws.

use slotmap::{SecondaryMap, SlotMap};

use super::copies::Copies;
use super::{EffectId, PartId, StagedPart};
use crate::{ColorSpace, Lighting, World};

#[derive(Clone, Debug, Default)]
pub(super) struct StagedEffect {
    pub parts: Vec<PartId>,
    pub copies: Copies,
}

/// A [`Stage`](super::Stage)'s parts and their copies, at its time.
///
/// A host that draws on another thread keeps one of its own, and calls [`copy_from`](Self::copy_from) each frame.
#[derive(Debug, Default)]
pub struct Scenery {
    pub(super) color_space: ColorSpace,
    pub(super) effects: SecondaryMap<EffectId, StagedEffect>,
    pub(super) parts: SlotMap<PartId, StagedPart>,
    /// The objects, each counted once for each of its parts.
    pub(super) part_copies: usize,
    pub(super) seconds: f64,
    pub(super) world: World,
    pub(super) lighting: Lighting,
}

impl Scenery {
    /// Every part, to mirror on the GPU.
    pub fn parts(&self) -> &SlotMap<PartId, StagedPart> {
        &self.parts
    }

    /// What its numbers mean.
    pub fn color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// Becomes equal to `source`. It copies only the objects that have changed since the last time.
    pub fn copy_from(&mut self, source: &Self) {
        self.effects.retain(|id, _| source.effects.contains_key(id));
        for (id, theirs) in &source.effects {
            let mine = self.effects.entry(id).expect("stale keys were removed").or_default();
            mine.parts.clone_from(&theirs.parts);
            mine.copies.copy_from(&theirs.copies);
        }
        self.parts.clone_from(&source.parts);
        self.color_space = source.color_space;
        self.part_copies = source.part_copies;
        self.seconds = source.seconds;
        self.world = source.world.clone();
        self.lighting.ambient = source.lighting.ambient;
        self.lighting.lights.clone_from(&source.lighting.lights);
    }
}
