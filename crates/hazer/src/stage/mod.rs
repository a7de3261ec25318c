//! The effects and objects that a game is showing, and their time.

mod block;
mod cull;
mod draw_list;
mod object;
mod part;
mod reach;
mod texture_use;

use std::collections::HashMap;

use block::BLOCK;
pub use draw_list::{Draw, DrawList};
use glam::Vec3;
use object::Object;
pub use part::{PartResources, StagedPart};
pub(crate) use reach::Reach;
use slotmap::{DenseSlotMap, SlotMap};
pub use texture_use::{Channels, TextureUse};

use crate::material::Conditions;
use crate::params::{ANY, Variants, validate};
use crate::{Bounds, ColorSpace, Effect, Invalid, Material, Part, Placement, Preset, limits, unique_id};

/// A change of wind is 63% complete after this many seconds, so that plumes bend and do not snap.
const WIND_LAG_SECONDS: f64 = 0.8;

slotmap::new_key_type! {
    /// An [`Effect`] on a [`Stage`].
    pub struct EffectId;
    /// One placed copy of an effect on a [`Stage`].
    pub struct ObjectId;
    /// One part of an effect, as hosts see it.
    pub struct PartId;
}

/// Why a [`Stage`] refused a change. It is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StageError {
    /// A parameter is out of range, or a material does not fit its mesh or the stage.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The id is stale.
    #[error("no such effect, part or object on this stage; it may have been removed")]
    NotFound,
    /// The stage holds [`limits::OBJECTS`].
    #[error("a stage holds at most {} objects, each part counted", limits::OBJECTS)]
    Full,
}

#[derive(Clone, Debug)]
struct StagedEffect {
    parts: Vec<PartId>,
    copies: usize,
}

/// Everything that is to be drawn. It holds no GPU state: a host mirrors it.
///
/// ```
/// use hazer::{Placement, Preset, Stage};
///
/// let mut stage = Stage::default();
/// let fire = stage.spawn_preset(Preset::Campfire, Placement::at([0.0, 0.0, -4.0]))?;
/// stage.set_time(1.5);
/// assert!(stage.brightness(fire).unwrap() > 0.0);
/// # Ok::<(), hazer::StageError>(())
/// ```
#[derive(Debug, Default)]
pub struct Stage {
    color_space: ColorSpace,
    seconds: f64,
    conditions: Conditions,
    wind_goal: Vec3,
    effects: SlotMap<EffectId, StagedEffect>,
    parts: SlotMap<PartId, StagedPart>,
    objects: DenseSlotMap<ObjectId, Object>,
    presets: HashMap<Preset, EffectId>,
    spawns: u32,
    part_copies: usize,
    /// Changes with everything that the objects' instance data depends on, but for their placements.
    revision: u64,
    /// For each block of objects: changes with the placement of any.
    moves: Vec<u64>,
}

impl Stage {
    /// An empty stage. A linear one, the default, needs an sRGB or float target; a gamma one
    /// needs a target that converts nothing.
    pub fn new(color_space: ColorSpace) -> Self {
        Self { color_space, ..Self::default() }
    }

    /// Makes an effect ready to [`spawn`](Self::spawn). All its copies draw together.
    pub fn add_effect(&mut self, effect: Effect) -> Result<EffectId, StageError> {
        self.revision = unique_id();
        let parts = self.checked(effect)?;
        let parts = parts.into_iter().map(|part| self.stage_part(part, None)).collect();
        Ok(self.effects.insert(StagedEffect { parts, copies: 0 }))
    }

    /// Swaps an effect's materials and meshes under its objects. Motion carries on.
    pub fn replace_effect(&mut self, id: EffectId, effect: Effect) -> Result<(), StageError> {
        self.revision = unique_id();
        let parts = self.checked(effect)?;
        let old = self.effects.get_mut(id).ok_or(StageError::NotFound)?;
        let part_copies = self.part_copies - old.copies * old.parts.len() + old.copies * parts.len();
        if part_copies > limits::OBJECTS {
            return Err(StageError::Full);
        }
        self.part_copies = part_copies;
        let mut old_parts = std::mem::take(&mut old.parts).into_iter();
        self.effects[id].parts = parts.into_iter().map(|part| self.stage_part(part, old_parts.next())).collect();
        for unused in old_parts {
            self.parts.remove(unused);
        }
        Ok(())
    }

    /// Removes an effect and all its objects. Returns whether it was there.
    pub fn remove_effect(&mut self, id: EffectId) -> bool {
        self.revision = unique_id();
        let Some(effect) = self.effects.remove(id) else { return false };
        if effect.copies > 0 {
            self.objects.retain(|_, object| object.effect != id);
            self.part_copies -= effect.copies * effect.parts.len();
        }
        self.presets.retain(|_, effect| *effect != id);
        for part in effect.parts {
            self.parts.remove(part);
        }
        true
    }

    /// The material of an effect's part, counted from 0.
    pub fn material(&self, effect: EffectId, part: usize) -> Option<&Material> {
        Some(&self.parts[*self.effects.get(effect)?.parts.get(part)?].material)
    }

    /// Retunes an effect's part. If a speed changes, motion carries on from where it is.
    pub fn set_material(
        &mut self,
        effect: EffectId,
        part: usize,
        material: impl Into<Material>,
    ) -> Result<(), StageError> {
        let id = *self.effects.get(effect).and_then(|effect| effect.parts.get(part)).ok_or(StageError::NotFound)?;
        let mut part = Part { material: material.into(), mesh: self.parts[id].mesh.clone() };
        self.check(&mut part)?;
        let layout = |part: &StagedPart| (part.desync, part.resources().variant.instance_layout().len());
        let old_layout = layout(&self.parts[id]);
        self.stage_part(part, Some(id));
        if layout(&self.parts[id]) != old_layout {
            self.revision = unique_id();
        }
        Ok(())
    }

    /// The effect of a preset, which is added on first use.
    pub fn preset(&mut self, preset: Preset) -> EffectId {
        if let Some(&id) = self.presets.get(&preset) {
            return id;
        }
        let id = self.add_effect(preset.effect()).expect("presets are valid");
        self.presets.insert(preset, id);
        id
    }

    /// Places a copy of a preset.
    pub fn spawn_preset(&mut self, preset: Preset, placement: Placement) -> Result<ObjectId, StageError> {
        let effect = self.preset(preset);
        self.spawn(effect, placement)
    }

    /// Places a copy of an effect.
    pub fn spawn(&mut self, effect: EffectId, placement: Placement) -> Result<ObjectId, StageError> {
        self.revision = unique_id();
        placement.validate()?;
        let staged = self.effects.get_mut(effect).ok_or(StageError::NotFound)?;
        if self.part_copies + staged.parts.len() > limits::OBJECTS {
            return Err(StageError::Full);
        }
        staged.copies += 1;
        self.part_copies += staged.parts.len();
        let sequence = self.spawns;
        self.spawns = sequence.wrapping_add(1);
        self.moves.resize(self.moves.len().max(self.objects.len() / BLOCK + 1), 0);
        Ok(self.objects.insert(Object::new(effect, placement, sequence)))
    }

    /// Removes an object. Returns whether it was there.
    pub fn despawn(&mut self, id: ObjectId) -> bool {
        self.revision = unique_id();
        let Some(object) = self.objects.remove(id) else { return false };
        let effect = &mut self.effects[object.effect];
        effect.copies -= 1;
        self.part_copies -= effect.parts.len();
        true
    }

    /// An object's place and own values.
    pub fn placement(&self, id: ObjectId) -> Option<&Placement> {
        Some(&*self.objects.get(id)?.placement)
    }

    /// Moves an object, or changes its own values.
    pub fn set_placement(&mut self, id: ObjectId, placement: Placement) -> Result<(), StageError> {
        placement.validate()?;
        self.objects.get_mut(id).ok_or(StageError::NotFound)?.place(placement);
        let index = self.objects.values_as_slice().element_offset(&self.objects[id]).expect("it is one of them");
        self.moves[index / BLOCK] = unique_id();
        Ok(())
    }

    /// The world box that holds an object from every view, grown, contracted or bent.
    pub fn bounds(&self, id: ObjectId) -> Option<Bounds> {
        let object = self.objects.get(id)?;
        self.parts_of(object).map(|(_, part)| part.bounds(&object.placement)).reduce(Bounds::union)
    }

    /// The box around an object's vertices at rest, to frame it by.
    pub fn rest_bounds(&self, id: ObjectId) -> Option<Bounds> {
        let object = self.objects.get(id)?;
        let bounds = self.parts_of(object).map(|(_, part)| part.mesh.bounds()).reduce(Bounds::union)?;
        Some(bounds.transformed(&object.placement.transform))
    }

    /// The light of an object's first glow now, to drive a real light with: its `intensity` times
    /// the object's, times the blink or flicker. `None` if it has no glow.
    pub fn brightness(&self, id: ObjectId) -> Option<f32> {
        self.lamp(id).map(|[intensity, wave]| (intensity * wave).max(0.0))
    }

    /// As [`brightness`](Self::brightness) without the material's `intensity`: about 1 at the top
    /// of a blink.
    pub fn pulse(&self, id: ObjectId) -> Option<f32> {
        self.lamp(id).map(|[_, wave]| wave.max(0.0))
    }

    fn lamp(&self, id: ObjectId) -> Option<[f32; 2]> {
        let object = self.objects.get(id)?;
        let [intensity, wave] = self.parts_of(object).find_map(|(_, part)| part.lamp(object.phase(part)))?;
        Some([intensity, wave * object.instance.tint[3]])
    }

    /// Plays on to `seconds`. Call it every frame with a clock that never wraps.
    /// A time that is not finite, or is past [`limits::SECONDS`], is ignored.
    pub fn set_time(&mut self, seconds: f64) {
        if seconds.abs() <= limits::SECONDS {
            let remaining = (-(seconds - self.seconds).abs() / WIND_LAG_SECONDS).exp() as f32;
            self.conditions.wind = self.wind_goal + (self.conditions.wind - self.wind_goal) * remaining;
            self.seconds = seconds;
            self.tick();
        }
    }

    /// Jumps to `seconds`, as if every speed and the wind had always been as they are now.
    pub fn seek(&mut self, seconds: f64) {
        self.conditions.wind = self.wind_goal;
        for part in self.parts.values_mut() {
            part.reset_clocks(self.conditions);
        }
        self.set_time(seconds);
    }

    /// The time in seconds.
    pub fn time(&self) -> f64 {
        self.seconds
    }

    /// Sets the wind, in metres per second. Smoke takes about a second to follow.
    pub fn set_wind(&mut self, wind: Vec3) -> Result<(), Invalid> {
        Invalid::unless_within("wind", wind.to_array(), &ANY)?;
        self.wind_goal = wind;
        Ok(())
    }

    /// Slows every glow that needs it to three flashes a second (WCAG 2.3.1).
    pub fn set_reduced_flashing(&mut self, reduced: bool) {
        self.conditions.reduced_flashing = reduced;
        self.tick();
    }

    /// What the stage's numbers mean.
    pub fn color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// Every object.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.objects.keys()
    }

    /// Every effect.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = EffectId> {
        self.effects.keys()
    }

    /// The effect that an object is a copy of.
    pub fn effect_of(&self, id: ObjectId) -> Option<EffectId> {
        Some(self.objects.get(id)?.effect)
    }

    /// How many objects an effect has.
    pub fn copies(&self, id: EffectId) -> usize {
        self.effects.get(id).map_or(0, |effect| effect.copies)
    }

    /// For a host that draws on another thread: becomes a snapshot of `source`. Objects are copied
    /// only where one has changed since the last time.
    pub fn copy_from(&mut self, source: &Self) {
        if self.revision != source.revision {
            self.effects.clone_from(&source.effects);
            self.objects.clone_from(&source.objects);
            self.presets.clone_from(&source.presets);
        } else {
            let blocks = self
                .objects
                .values_as_mut_slice()
                .chunks_mut(BLOCK)
                .zip(source.objects.values_as_slice().chunks(BLOCK));
            for ((mine, theirs), _) in
                blocks.zip(self.moves.iter().zip(&source.moves)).filter(|(_, (old, new))| old != new)
            {
                // A shared placement would have the source's next move allocate.
                mine.iter_mut().zip(theirs).for_each(|(mine, theirs)| mine.place(*theirs.placement));
            }
        }
        self.moves.clone_from(&source.moves);
        self.parts.clone_from(&source.parts);
        let Self { color_space, seconds, conditions, wind_goal, spawns, part_copies, revision, .. } = *source;
        (self.color_space, self.seconds, self.conditions, self.wind_goal) =
            (color_space, seconds, conditions, wind_goal);
        (self.spawns, self.part_copies, self.revision) = (spawns, part_copies, revision);
    }

    /// For hosts: every part, to mirror on the GPU.
    pub fn parts(&self) -> &SlotMap<PartId, StagedPart> {
        &self.parts
    }

    #[inline]
    fn parts_of(&self, object: &Object) -> impl Iterator<Item = (PartId, &StagedPart)> {
        self.effects[object.effect].parts.iter().map(|&id| (id, &self.parts[id]))
    }

    fn tick(&mut self) {
        for part in self.parts.values_mut() {
            part.tick(self.seconds, self.conditions);
        }
    }

    fn check(&self, part: &mut Part) -> Result<(), Invalid> {
        validate(part.material.params())?;
        part.material.check_color_space(self.color_space)?;
        part.material.check_mesh(&part.mesh)
    }

    fn checked(&self, mut effect: Effect) -> Result<Vec<Part>, Invalid> {
        effect.parts.iter_mut().try_for_each(|part| self.check(part))?;
        Ok(effect.parts)
    }

    fn stage_part(&mut self, part: Part, replaces: Option<PartId>) -> PartId {
        let previous = replaces.map(|id| &self.parts[id]);
        let mut staged = StagedPart::new(part, self.color_space, self.conditions, previous);
        staged.tick(self.seconds, self.conditions);
        let Some(id) = replaces else { return self.parts.insert(staged) };
        self.parts[id] = staged;
        id
    }
}
