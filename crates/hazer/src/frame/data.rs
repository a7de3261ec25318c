//! One frame, as plain data. It refers to no stage and no world, so it can go to another thread.

use std::sync::Arc;

use slotmap::SecondaryMap;

use super::item::{Bulk, Item};
use crate::ColorSpace;
use crate::basics::reserve_total;
use crate::object::{EffectId, PartId};
use crate::shader::{
    Features, FieldAtlas, PART_UNIFORM_SIZE, PassTraits, ShaderVariant, Table, ViewUniform, flags_where,
};
use crate::stage::{PartResources, PreparedPart};

/// One part of an effect in a [`Frame`], whether it is in view or not.
#[derive(Clone, Debug)]
pub struct FramePart {
    pub(super) id: PartId,
    pub(super) effect: EffectId,
    pub(super) prepared: Arc<PreparedPart>,
    pub(super) revision: u64,
    pub(super) uniform: [u8; PART_UNIFORM_SIZE],
    /// How many objects it has.
    pub(super) object_count: usize,
    pub(super) may_have_field: bool,
}

impl FramePart {
    /// What a host must hold on the GPU.
    pub fn resources(&self) -> &PartResources {
        &self.prepared.resources
    }

    /// Its uniform block at the frame's time.
    pub fn uniform(&self) -> &[u8; PART_UNIFORM_SIZE] {
        &self.uniform
    }

    /// The shader that draws it in that view and pass. It reads the atlas of fields only while one of its visible
    /// objects is near geometry.
    pub fn variant_in(&self, view: &FrameView, pass: PassTraits) -> ShaderVariant {
        self.variant(view, pass, view.parts_with_fields.contains_key(self.id))
    }

    /// Each shader that it may need there as things move, to be compiled ahead.
    pub fn variants_in(&self, view: &FrameView, pass: PassTraits) -> impl Iterator<Item = ShaderVariant> + use<> {
        let with_field = self.may_have_field || view.parts_with_fields.contains_key(self.id);
        [Some(self.variant(view, pass, false)), with_field.then(|| self.variant(view, pass, true))]
            .into_iter()
            .flatten()
    }

    fn variant(&self, view: &FrameView, pass: PassTraits, has_field: bool) -> ShaderVariant {
        self.resources().variant.in_pass(pass, view.features | flags_where([(Features::FIELD, has_field)]))
    }
}

/// What one view sees of a [`Frame`].
#[derive(Debug, Default)]
pub struct FrameView {
    pub(super) id: u64,
    pub(super) uniform: ViewUniform,
    pub(super) features: Features,
    /// False only in a comparison with a literal port, which shares no draws.
    pub(super) is_optimized: bool,
    /// Whether its items have footprints. Without them, any two parts may be drawn in either order.
    pub(super) has_footprints: bool,
    /// Its items give the same picture in any order.
    pub(super) needs_no_order: bool,
    pub(super) parts_with_fields: SecondaryMap<PartId, ()>,
    pub(super) records: Table,
    pub(super) items: Vec<Item>,
    pub(super) segment_depths: Vec<f32>,
    pub(super) bulks: Vec<Bulk>,
    pub(super) estimated_layers: Option<[f32; 2]>,
    /// What the budget leaves for drawing things twice. It is infinite without one.
    pub(super) spare_layers: f32,
}

impl FrameView {
    /// The key that its host gave it.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The view, as shaders read it.
    pub fn uniform(&self) -> &ViewUniform {
        &self.uniform
    }

    /// The table of records: what vertex shaders read of each object.
    pub fn records(&self) -> &Table {
        &self.records
    }

    /// If the stage has a [budget](crate::Stage::set_max_layers): the layers that it has estimated for this view, before
    /// it has thinned anything and after.
    pub fn estimated_layers(&self) -> Option<[f32; 2]> {
        self.estimated_layers
    }

    /// Whether it draws both eyes in one pass.
    pub fn is_multiview(&self) -> bool {
        self.features.contains(Features::MULTIVIEW)
    }

    fn copy_from(&mut self, source: &Self) {
        fn copy<T: Clone>(own: &mut Vec<T>, source: &Vec<T>) {
            reserve_total(own, source.capacity());
            own.clone_from(source);
        }
        (self.id, self.uniform, self.features) = (source.id, source.uniform, source.features);
        (self.is_optimized, self.has_footprints) = (source.is_optimized, source.has_footprints);
        (self.needs_no_order, self.estimated_layers) = (source.needs_no_order, source.estimated_layers);
        self.spare_layers = source.spare_layers;
        self.parts_with_fields.clear();
        self.parts_with_fields.extend(source.parts_with_fields.keys().map(|id| (id, ())));
        self.records.copy_from(&source.records);
        copy(&mut self.items, &source.items);
        copy(&mut self.segment_depths, &source.segment_depths);
        copy(&mut self.bulks, &source.bulks);
    }
}

/// All that a host draws of a stage at one moment.
///
/// It holds states and no events, so a host may skip any frame: a [`ResourceTracker`](super::ResourceTracker) and
/// [`Table::changed_since`] say what differs from whichever frame the host saw last.
#[derive(Debug, Default)]
pub struct Frame {
    pub(super) color_space: ColorSpace,
    pub(super) parts: SecondaryMap<PartId, FramePart>,
    pub(super) fields: FieldAtlas,
    pub(super) views: Vec<FrameView>,
}

impl Frame {
    /// What its numbers mean.
    pub fn color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// Every part.
    pub fn parts(&self) -> &SecondaryMap<PartId, FramePart> {
        &self.parts
    }

    /// The free space around the visible objects, which all views share.
    pub fn fields(&self) -> &FieldAtlas {
        &self.fields
    }

    /// The views, in the order in which they were given.
    pub fn views(&self) -> &[FrameView] {
        &self.views
    }

    /// Becomes equal to `source`, for a host that draws on another thread. Of its tables it copies only what has changed.
    pub fn copy_from(&mut self, source: &Self) {
        self.color_space = source.color_space;
        self.fields.copy_from(&source.fields);
        self.parts.clear();
        self.parts.extend(source.parts.iter().map(|(id, part)| (id, part.clone())));
        self.views.resize_with(source.views.len(), FrameView::default);
        self.views.iter_mut().zip(&source.views).for_each(|(own, source)| own.copy_from(source));
    }
}
