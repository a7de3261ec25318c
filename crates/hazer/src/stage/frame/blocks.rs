//! Sums up each full block of objects, so that a view can take or leave them all at once.

use slotmap::SecondaryMap;

use crate::Bounds;
use crate::stage::copies::BLOCK;
use crate::stage::object::Object;
use crate::stage::{EffectId, Scenery};

/// What holds for every object of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    /// The block's stamp when this was made.
    stamp: u64,
    /// Around their origins.
    pub origins: Bounds,
    pub least_size: f32,
    pub most_stretch: f32,
    pub least_strength: f32,
    /// The layers that all of them are on.
    pub layers: u64,
    /// They do not all blink as one.
    pub has_many_phases: bool,
    pub has_visible_ranges: bool,
    pub is_timeless: bool,
}

impl Summary {
    fn of(objects: &[Object], stamp: u64) -> Self {
        let first = &objects[0];
        let alone = Self {
            stamp,
            origins: Bounds { min: first.origin(), max: first.origin() },
            least_size: f32::INFINITY,
            most_stretch: 0.0,
            least_strength: f32::INFINITY,
            layers: u64::MAX,
            has_many_phases: false,
            has_visible_ranges: false,
            is_timeless: true,
        };
        objects.iter().fold(alone, |all, object| Self {
            stamp,
            origins: all.origins.union(Bounds { min: object.origin(), max: object.origin() }),
            least_size: all.least_size.min(object.instance.size),
            most_stretch: all.most_stretch.max(object.stretch),
            least_strength: all.least_strength.min(object.strength),
            layers: all.layers & object.layers,
            has_many_phases: all.has_many_phases | (object.own_phase != first.own_phase),
            has_visible_ranges: all.has_visible_ranges | object.has_visible_range,
            is_timeless: all.is_timeless & object.is_timeless,
        })
    }
}

/// The summaries of each effect's full blocks.
#[derive(Debug, Default)]
pub(super) struct Summaries(SecondaryMap<EffectId, Vec<Summary>>);

impl Summaries {
    pub fn follow(&mut self, scenery: &Scenery) {
        self.0.retain(|id, _| scenery.effects.contains_key(id));
        for (id, effect) in &scenery.effects {
            let summaries = self.0.entry(id).expect("stale keys were removed").or_default();
            summaries.truncate(effect.copies.len() / BLOCK);
            let blocks = effect.copies.objects().chunks_exact(BLOCK).zip(effect.copies.block_stamps());
            for (index, (objects, &stamp)) in blocks.enumerate() {
                match summaries.get_mut(index) {
                    Some(summary) if summary.stamp == stamp => {}
                    Some(summary) => *summary = Summary::of(objects, stamp),
                    None => summaries.push(Summary::of(objects, stamp)),
                }
            }
        }
    }

    pub fn of(&self, effect: EffectId) -> &[Summary] {
        &self.0[effect]
    }
}
