//! What one view draws, before it is put in order.

use std::ops::Range;

use glam::Vec3A;

use crate::Bounds;
use crate::geometry::Submesh;
use crate::object::PartId;
use crate::view::Footprint;

/// Instances of one part whose records follow each other, and which sort as one.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub part: PartId,
    pub submesh: Submesh,
    /// The address of the first record, and how many there are.
    pub record: u32,
    pub count: u32,
    /// Each instance is another object. Nothing in the frame needs their order, but a host's own objects may.
    pub is_block: bool,
    pub opacity: f32,
    /// The first object's index in its effect, and its number among all spawns.
    pub object: u32,
    pub sequence: u32,
    /// Metres in front of the camera, less the object's `order`.
    pub depth: f32,
    /// How much nearer than that it may be sorted, if it has `loose_order`.
    pub depth_tolerance: f32,
    pub footprint: Footprint,
    /// It is a smoke screen, through which nothing may show.
    pub is_screen: bool,
    /// For something long: its segments among its view's.
    pub segments: Range<u32>,
    /// If it has `smooth_order`: its object's index among its view's bulks.
    pub bulk: Option<u32>,
}

/// What all parts of an object fill, and not only the visible ones, so that no culling changes a cross-fade.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bulk {
    pub origin: Vec3A,
    pub radius: f32,
    /// Where it is dense.
    pub dense: Bounds,
    /// It hides some of what is behind it.
    pub covers: bool,
}
