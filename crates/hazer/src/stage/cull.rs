//! Finds what a view can see of a stage.

use std::ops::Range;

use glam::{Mat4, Vec3A};

use super::block::{BLOCK, Summary};
use super::object::Object;
use super::{PartId, Stage, StagedPart};
use crate::shader::{BlendState, Setting, ViewUniform};
use crate::view::Frustum;
use crate::{Savings, View};

/// One visible part of one object, or of a whole block of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    /// Metres before the camera, less the object's `order`. Only the sort sets it and `sequence`.
    pub depth: f32,
    pub sequence: u32,
    /// The part's place in its effect.
    pub rank: u16,
    pub blend: BlendState,
    pub slot: Slot,
}

/// All that an item's draw and instances depend on, in the order that commuting items sort by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub after: u32,
    pub part: PartId,
    pub trimmed: bool,
    /// The first object's place in the stage's dense array.
    pub object: u32,
    pub count: u16,
}

impl Slot {
    pub fn objects(&self) -> Range<usize> {
        self.object as usize..self.object as usize + usize::from(self.count)
    }
}

/// A view, as the tests against it need it.
pub(super) struct Culler {
    frustum: Frustum,
    eye: Vec3A,
    pixels_at_one_metre: f32,
    is_orthographic: bool,
    layers: u64,
    setting: Setting,
}

impl Culler {
    pub fn new(view: &View, uniform: &ViewUniform, setting: Setting) -> Self {
        Self {
            frustum: Frustum::new(Mat4::from_cols_array(&uniform.clip_from_world)),
            eye: uniform.eye.into(),
            pixels_at_one_metre: view.clip_from_view.y_axis.y.abs() * uniform.size.y / 2.0,
            is_orthographic: uniform.orthographic > 0.0,
            layers: view.layers,
            setting,
        }
    }

    /// Adds the visible parts of a block's `objects`, the first of which is at `first` on the stage.
    pub fn add_block(
        &self,
        stage: &Stage,
        mut first: u32,
        objects: &[Object],
        summary: &Summary,
        items: &mut Vec<Item>,
    ) {
        // The few objects of a block that is not full are worth an exact answer.
        let is_uniform = objects.len() == BLOCK && summary.has_one_effect && self.setting.savings == Savings::All;
        // Copies are mostly spawned together, so a part is looked up once for many.
        let mixed = if is_uniform { &[] } else { objects };
        for copies in mixed.chunk_by(|a, b| a.effect == b.effect).chain(is_uniform.then_some(objects)) {
            for (rank, (id, part)) in (0..).zip(stage.parts_of(&copies[0])) {
                let blend = part.resources().variant.under(self.setting).blend;
                let item = |object, count, trimmed| Item {
                    depth: 0.0,
                    sequence: 0,
                    rank,
                    blend,
                    slot: Slot { after: 0, part: id, trimmed, object, count },
                };
                match is_uniform.then(|| self.shows_all(part, summary)).flatten() {
                    Some(shown) => items.extend(shown.then(|| item(first, copies.len() as u16, false))),
                    None => items.extend(
                        (first..)
                            .zip(copies)
                            .filter_map(|(index, object)| Some(item(index, 1, self.shows(part, object)?))),
                    ),
                }
            }
            first += copies.len() as u32;
        }
    }

    /// How large a sphere is on screen.
    #[inline]
    fn pixels(&self, radius: f32, distance: f32) -> f32 {
        2.0 * radius * self.pixels_at_one_metre / if self.is_orthographic { 1.0 } else { distance }
    }

    /// Whether a block's copies of `part` are all drawn whole, or none is. `None` if they differ.
    fn shows_all(&self, part: &StagedPart, block: &Summary) -> Option<bool> {
        let radius = part.radius(block.most_stretch);
        if !self.frustum.may_hold(&block.origins.grown(radius)) {
            return Some(false);
        }
        let [nearest, farthest] = block.origins.distances_from(self.eye);
        let are_alike = self.frustum.holds(&block.origins)
            && block.layers & self.layers != 0
            && part.is_unfaded([nearest - radius, farthest + radius])
            && part.shows_some_of(block)
            && !part.is_large_enough_to_trim(self.pixels(radius, nearest));
        are_alike.then_some(true)
    }

    /// Whether a copy of `part` is drawn trimmed; `None` if it is not drawn.
    #[inline]
    fn shows(&self, part: &StagedPart, object: &Object) -> Option<bool> {
        if object.layers & self.layers == 0 {
            return None;
        }
        // A sphere settles most objects, and the box only those on an edge.
        let (origin, radius) = (object.origin(), part.radius(object.stretch));
        let (clearance, bounds) = (self.frustum.clearance(origin), || part.bounds(&object.placement));
        let culls = self.setting.savings != Savings::None;
        if culls && clearance < radius && (clearance < -radius || !self.frustum.may_hold(&bounds())) {
            return None;
        }
        if self.setting.savings != Savings::All {
            return Some(false);
        }
        let distance = Vec3A::from_vec4(origin).distance(self.eye);
        let fade =
            if part.is_unfaded([distance - radius, distance + radius]) { 1.0 } else { part.fade(&bounds(), self.eye) };
        (!part.is_invisible(object, fade))
            .then(|| part.is_large_enough_to_trim(self.pixels(radius, distance)) && part.outline_holds(object))
    }
}
