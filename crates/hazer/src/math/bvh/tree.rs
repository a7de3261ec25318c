//! The nodes, and the two ways to traverse them.

use std::ops::{ControlFlow, Range};

use glam::Vec3;

use crate::math::{Bounds, Ray};

/// No tree is deeper than this.
pub(super) const MAX_DEPTH: usize = 80;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    min: Vec3,
    /// A leaf's first item, or else the first of two adjacent children.
    pub first: u32,
    max: Vec3,
    /// A leaf's number of items. It is 0 for a node with children.
    pub count: u32,
}

impl Node {
    pub fn new(bounds: Bounds, first: u32, count: u32) -> Self {
        Self { min: bounds.min.into(), first, max: bounds.max.into(), count }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.min.into(), max: self.max.into() }
    }

    #[inline(always)]
    fn entered_by(&self, ray: &Ray, max_t: f32) -> Option<f32> {
        ray.intersect_box(self.min.into(), self.max.into(), max_t)
    }

    #[inline]
    fn items(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

/// Its leaves hold ranges of indices into items that its owner stores.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    /// The root comes first. Without items there is none.
    pub(super) nodes: Vec<Node>,
}

impl Bvh {
    pub fn bounds(&self) -> Option<Bounds> {
        self.nodes.first().map(Node::bounds)
    }

    /// In bytes.
    pub fn memory(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    /// Visits the leaves along a ray, near ones first. `visit` may shorten `max_t`, or end the traversal.
    #[inline]
    pub fn cast(&self, ray: &Ray, mut max_t: f32, mut visit: impl FnMut(Range<usize>, &mut f32) -> ControlFlow<()>) {
        let Some(mut node) = self.nodes.first().filter(|root| root.entered_by(ray, max_t).is_some()) else { return };
        let (mut stack, mut depth) = ([0; MAX_DEPTH], 0);
        loop {
            if node.count == 0 {
                let first = node.first as usize;
                let (left, right) =
                    (self.nodes[first].entered_by(ray, max_t), self.nodes[first + 1].entered_by(ray, max_t));
                let is_right_first = right.is_some_and(|right| left.is_none_or(|left| right < left));
                if left.is_some() && right.is_some() {
                    stack[depth] = node.first + u32::from(!is_right_first);
                    depth += 1;
                }
                if left.is_some() || right.is_some() {
                    node = &self.nodes[first + usize::from(is_right_first)];
                    continue;
                }
            } else if visit(node.items(), &mut max_t).is_break() {
                return;
            }
            if depth == 0 {
                return;
            }
            depth -= 1;
            node = &self.nodes[stack[depth] as usize];
        }
    }

    /// The items of the leaves whose bounds pass `overlaps`, which must pass for every box around one that does.
    #[inline]
    pub fn search(&self, overlaps: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = usize> {
        let (mut stack, mut depth) = ([0; MAX_DEPTH + 1], self.nodes.len().min(1));
        let next_leaf = move || {
            while depth > 0 {
                depth -= 1;
                let node = &self.nodes[stack[depth] as usize];
                if !overlaps(&node.bounds()) {
                    continue;
                }
                if node.count > 0 {
                    return Some(node.items());
                }
                stack[depth..depth + 2].copy_from_slice(&[node.first + 1, node.first]);
                depth += 2;
            }
            None
        };
        std::iter::from_fn(next_leaf).flatten()
    }
}
