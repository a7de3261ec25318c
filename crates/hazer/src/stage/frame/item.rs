//! What a view can see.

use std::ops::Range;

use crate::geometry::Form;
use crate::shader::{BlendState, Stance};
use crate::stage::aged::Aged;
use crate::stage::{EffectId, PartId};

/// One visible part of one object, or of a whole block of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub effect: EffectId,
    pub part: PartId,
    pub blend: BlendState,
    pub form: Form,
    /// The first object's index among its effect's copies, and how many there are.
    pub first: u32,
    pub count: u16,
    /// Multiplies the object's intensity in this view.
    pub shown: f32,
    /// How far the world has moved its vertices out of its reach, in metres.
    pub slack: f32,
    /// For a part that has a stance: its index in [`Sighted::stances`].
    pub stance: u32,
    /// Its index in [`Sighted::aged`], or [`TIMELESS`].
    pub aged: u32,
    /// Items with the same number are drawn together, and lower numbers first.
    pub batch: u32,
    /// See [`Draw::after`](super::Draw::after).
    pub after: u32,
}

impl Item {
    pub fn objects(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }
}

#[derive(Debug, Default)]
pub(super) struct Sighted {
    pub items: Vec<Item>,
    pub stances: Vec<Stance>,
    pub aged: Vec<Aged>,
}

/// In place of the index of what its age has made of an item.
pub(super) const TIMELESS: u32 = u32::MAX;

impl Sighted {
    pub fn aged(&self, item: &Item) -> Option<&Aged> {
        self.aged.get(item.aged as usize)
    }
}
