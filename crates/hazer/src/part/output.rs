//! Where a kind writes what one view draws of one object.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::splat::Splat;
use crate::geometry::Submesh;
use crate::shader::{AtlasPacker, FieldRecord, RecordLayout, Storage, Table, Texel};
use crate::space::Field;
use crate::view::{Extent, Footprint, ViewContext};

/// Instances that are sorted as one. An object starts with one of these, for its own record.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    /// The address of the first instance's record. The others' follow it.
    pub record: u32,
    pub count: u32,
    /// Multiplies their intensity. At 0 they are not drawn.
    pub opacity: f32,
    pub submesh: Submesh,
    /// Metres in front of the camera, less the object's `order`.
    pub depth: f32,
    pub footprint: Footprint,
    /// A closer guess at that, for the budget. It is nothing while there is none.
    pub likely_footprint: Footprint,
    /// How far the world has moved its vertices out of its bounds, in metres.
    pub displacement: f32,
    /// For something long: its segments among [`Scratch::segment_depths`].
    pub segments: Range<u32>,
}

/// What all outputs of one view share in one frame.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// The first free texel after all records.
    pub end: usize,
    pub segment_depths: Vec<f32>,
    /// The drafts of the object that is being written, beside its first.
    pub more_drafts: Vec<Draft>,
    /// Those of the object that is being written. A kind lists them only if its footprint says too little.
    pub splats: Vec<Splat>,
    /// An object of the part that is being written has a field.
    pub has_field: bool,
}

pub(crate) struct Output<'a> {
    pub view: &'a ViewContext,
    pub draft: Draft,
    /// False where the order of drawing does not depend on footprints, which saves computing them.
    pub needs_footprint: bool,
    /// The stage's, if it has a budget.
    pub max_layers: Option<f32>,
    /// False where the record and the answers still hold what was last written for this object.
    pub is_new: bool,
    pub table: &'a mut Table,
    pub layout: &'a RecordLayout,
    /// The addresses of the record that is being written, and of its object's answers.
    pub record: usize,
    pub answers: usize,
    pub scratch: &'a mut Scratch,
    pub packer: &'a mut AtlasPacker,
}

impl Output<'_> {
    /// Writes a block, if the shader variant has it.
    #[inline]
    pub fn write<T: bytemuck::Pod>(&mut self, block: &T) {
        self.write_elements(0, std::slice::from_ref(block));
    }

    /// The same for some elements of a block that is an array.
    #[inline]
    pub fn write_elements<T: bytemuck::Pod>(&mut self, first: usize, elements: &[T]) {
        if let Some((storage, offset)) = self.layout.offset_of::<T>() {
            let base = if storage == Storage::Record { self.record } else { self.answers };
            self.table.write(base + offset + first * size_of::<T>() / size_of::<Texel>(), elements);
        }
    }

    /// The address of what is appended next, as a record stores it.
    #[inline]
    pub fn next_address(&self) -> f32 {
        self.scratch.end as f32
    }

    /// Adds elements to an array that lasts for this frame.
    #[inline]
    pub fn append<T: bytemuck::Pod>(&mut self, elements: &[T]) {
        let address = self.allocate(size_of_val(elements) / size_of::<Texel>());
        self.table.write(address, elements);
    }

    /// Puts a field into the frame's atlas, for an object at `origin`. If that is full, it hides the draft, which
    /// would else show through walls.
    #[inline]
    pub fn place_field(&mut self, field: Option<&Arc<Field>>, origin: Vec3, max_detour: f32) -> FieldRecord {
        let Some(field) = field else { return FieldRecord::default() };
        let record = self.packer.place(field, origin, max_detour);
        self.scratch.has_field = true;
        self.draft.opacity *= f32::from(record.is_some());
        record.unwrap_or_default()
    }

    /// Adds an instance to the draft, with a record that lasts for this frame. Later writes go to that record.
    pub fn add_instance(&mut self) {
        self.record = self.allocate(self.layout.record_size);
        if self.draft.count == 0 {
            self.draft.record = self.record as u32;
        }
        self.draft.count += 1;
    }

    /// Ends the draft, and starts an empty one that is sorted apart from it.
    pub fn next_draft(&mut self) {
        let empty = Draft {
            count: 0,
            footprint: Footprint::NOTHING,
            likely_footprint: Footprint::NOTHING,
            ..self.draft.clone()
        };
        self.scratch.more_drafts.push(std::mem::replace(&mut self.draft, empty));
    }

    /// Widens the draft's footprint.
    #[inline]
    pub fn cover(&mut self, extent: impl FnOnce() -> Extent) {
        if self.needs_footprint {
            let mut extent = extent();
            extent.radius += self.draft.displacement;
            self.draft.footprint = self.draft.footprint.union(self.view.footprint(&extent));
            if self.max_layers.is_some() {
                self.draft.likely_footprint = self.draft.likely_footprint.union(self.view.likely_footprint(&extent));
            }
        }
    }

    /// Says that the draft is made of at most 32 segments at these depths, which its shader can draw apart.
    #[inline]
    pub fn set_segments(&mut self, depths: impl Iterator<Item = f32>) {
        let first = self.scratch.segment_depths.len() as u32;
        self.scratch.segment_depths.extend(depths);
        self.draft.segments = first..self.scratch.segment_depths.len() as u32;
    }

    #[inline]
    fn allocate(&mut self, texels: usize) -> usize {
        self.scratch.end += texels;
        self.table.grow_to(self.scratch.end);
        self.scratch.end - texels
    }
}
