//! What a game can read of its objects.

use glam::Vec3;

use super::staged::StagedPart;
use super::state::{Address, Stage};
use crate::object::{EffectId, Object, ObjectId};
use crate::part::{Behavior, GlowLight, Lifecycle, Quality, Receivers, Subject, find_free_space};
use crate::space::Flood;
use crate::world::RayCaster;
use crate::{Bounds, Placement};

impl Stage {
    /// The world box that holds an object from every view and over its whole life: grown, contracted or bent, with its
    /// trail, and as the level has spread it. Its firelight is left out, and weather counts as its mesh.
    /// For smoke among walls it floods anew, which can take a millisecond.
    pub fn bounds(&self, id: ObjectId) -> Option<Bounds> {
        let (rays, mut flood) = (RayCaster::new(self.world_ref()), Flood::default());
        self.bounds_of_parts(id, |subject, behavior| {
            let (setup, is_fire) =
                (&subject.part.setup, subject.part.setup.receivers == Some(Receivers::SmokeAndWeather));
            let may_move =
                setup.max_displacement > 0.0 && !is_fire && subject.placement.finds_walls && !rays.world.is_empty();
            let space = may_move.then(|| {
                find_free_space((subject.part, behavior), &subject.site(), (&rays, &mut flood), Quality::Full)
            });
            let moved = space.flatten().filter(|space| !space.layout.is_empty() || space.planes[0].is_some());
            moved.map_or(Bounds::EMPTY, |space| space.bounds).union(behavior.bounds(subject))
        })
    }

    /// A box that holds an object in any level. It is far larger than [`bounds`](Self::bounds) for a cloud, and costs little.
    pub fn max_bounds(&self, id: ObjectId) -> Option<Bounds> {
        self.bounds_of_parts(id, |subject, _| match self.world_ref().is_empty() {
            _ if subject.part.setup.is_everywhere => subject.bounds(crate::limits::MAGNITUDE as f32),
            true => subject.bounds(0.0),
            false => subject.max_bounds(),
        })
    }

    fn bounds_of_parts(
        &self,
        id: ObjectId,
        mut bounds: impl FnMut(&Subject<'_>, &dyn Behavior) -> Bounds,
    ) -> Option<Bounds> {
        let (Address { effect, index }, (_, parts)) = (*self.addresses.get(id)?, self.object(id)?);
        let subject = |part| self.effects[effect].subject(part, index, &Lifecycle::TIMELESS, self.time());
        parts.map(|part| bounds(&subject(&part.state), &*part.prepared.behavior)).reduce(Bounds::union)
    }

    /// Every object.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.addresses.keys()
    }

    /// The effect that an object is an instance of.
    pub fn effect_of(&self, id: ObjectId) -> Option<EffectId> {
        Some(self.addresses.get(id)?.effect)
    }

    /// An object's transform and own values.
    pub fn placement(&self, id: ObjectId) -> Option<&Placement> {
        let Address { effect, index } = *self.addresses.get(id)?;
        let objects = &self.effects[effect].objects;
        Some(objects.history(index).and_then(|history| history.given.as_ref()).unwrap_or(&objects.placements()[index]))
    }

    /// When an object is over for good. It is infinite for one that goes on.
    pub fn end(&self, id: ObjectId) -> Option<f64> {
        let Address { effect, index } = *self.addresses.get(id)?;
        Some(self.effects[effect].end(&self.parts, index))
    }

    /// The box around an object's vertices at rest, to frame it by.
    pub fn rest_bounds(&self, id: ObjectId) -> Option<Bounds> {
        let bounds = self.object(id)?.1.map(|part| part.state.setup.mesh.bounds()).reduce(Bounds::union)?;
        Some(bounds.transformed(&self.drawn_placement(id)?.transform))
    }

    /// The light of an object's first glow now, to drive a real light with: its `intensity` times
    /// the object's, times the blink or flicker. `None` if it has no glow.
    pub fn brightness(&self, id: ObjectId) -> Option<f32> {
        self.light(id).map(|light| (light.intensity * light.wave).max(0.0))
    }

    /// As [`brightness`](Self::brightness), but about 1 at the top of a blink whatever the
    /// material's `intensity`. It falls to 0 as the material is turned down to nothing.
    pub fn pulse(&self, id: ObjectId) -> Option<f32> {
        self.light(id).map(|light| light.pulse())
    }

    /// How much of an object is there now: 0 before its start and after its end, and 1 at its full strength.
    pub fn presence(&self, id: ObjectId) -> Option<f32> {
        let (Address { effect, index }, (_, parts)) = (*self.addresses.get(id)?, self.object(id)?);
        let objects = &self.effects[effect].objects;
        parts
            .map(|part| part.state.setup.presence(&objects.placements()[index], objects.history(index), self.time()))
            .reduce(f32::max)
    }

    /// The colour of an object's first glow, with its tint, to give a real light. Its brightest channel is 1.
    pub fn light_color(&self, id: ObjectId) -> Option<Vec3> {
        let color = (self.light(id)?.color * self.drawn_placement(id)?.tint.to_rgb()).max(Vec3::ZERO);
        (color != Vec3::ZERO).then(|| color / color.max_element())
    }

    /// An object's placement with its effect's style, and upright if its effect is.
    fn drawn_placement(&self, id: ObjectId) -> Option<&Placement> {
        let Address { effect, index } = *self.addresses.get(id)?;
        Some(&self.effects[effect].objects.placements()[index])
    }

    fn object(&self, id: ObjectId) -> Option<(&Object, impl Iterator<Item = &StagedPart>)> {
        let Address { effect, index } = *self.addresses.get(id)?;
        let effect = &self.effects[effect];
        Some((&effect.objects.objects()[index], effect.parts.iter().map(|&id| &self.parts[id])))
    }

    /// Its wave includes the object's intensity.
    fn light(&self, id: ObjectId) -> Option<GlowLight> {
        let Address { effect, index } = *self.addresses.get(id)?;
        let light = self.effects[effect].light(&self.parts, index, self.time())?;
        Some(GlowLight { wave: light.wave * self.object(id)?.0.record.intensity, ..light })
    }
}
