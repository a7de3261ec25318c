//! Objects that lie side by side in the stage's storage, summed up so that a view can take or
//! leave them all at once.

use glam::Vec3A;

use super::object::Object;
use crate::Bounds;

/// Objects in one block.
pub(super) const BLOCK: usize = 256;

/// What holds for every object of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub has_one_effect: bool,
    /// Around their origins.
    pub origins: Bounds,
    pub most_stretch: f32,
    pub least_strength: f32,
    /// The layers that all of them are on.
    pub layers: u64,
    /// They do not all blink as one.
    pub has_many_phases: bool,
}

impl Summary {
    /// `objects` must not be empty.
    pub fn of(objects: &[Object]) -> Self {
        let (first, origin) = (&objects[0], Vec3A::from_vec4(objects[0].origin()));
        let alone = Self {
            has_one_effect: true,
            origins: Bounds { min: origin, max: origin },
            most_stretch: 0.0,
            least_strength: f32::INFINITY,
            layers: u64::MAX,
            has_many_phases: false,
        };
        objects.iter().fold(alone, |all, object| {
            let origin = Vec3A::from_vec4(object.origin());
            Self {
                has_one_effect: all.has_one_effect & (object.effect == first.effect),
                origins: all.origins.union(Bounds { min: origin, max: origin }),
                most_stretch: all.most_stretch.max(object.stretch),
                least_strength: all.least_strength.min(object.strength),
                layers: all.layers & object.layers,
                has_many_phases: all.has_many_phases | (object.own_phase != first.own_phase),
            }
        })
    }
}
