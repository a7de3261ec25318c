//! Turns a stage and its views into plain data that any host can draw.
//!
//! A [`FrameBuilder`] makes a [`Frame`], and a [`DrawList`] orders one view of that. Both reserve capacity for the
//! whole stage, so they allocate only after the stage has grown, and never because a camera moved.

mod item;
mod regions;
mod tiles;

mod data;
mod sorting;

mod budget;

mod batches;
mod cross_fade;
mod instances;
mod loose_order;
mod records;
mod resources;
mod segments;

mod builder;
mod draws;

pub use builder::FrameBuilder;
pub use data::{Frame, FramePart, FrameView};
pub use draws::{Draw, DrawList};
pub use resources::{ResourceChange, ResourceTracker};
