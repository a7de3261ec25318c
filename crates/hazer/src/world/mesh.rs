//! Triangles in a tree of boxes, which a ray passes quickly.

use std::sync::Arc;

use glam::Vec3;

use super::ray::{Crossing, Ray, Sides, Wanted};
use crate::Bounds;

/// No tree is deeper than this.
pub(super) const MOST_DEPTH: usize = 80;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub min: Vec3,
    /// A leaf's first triangle, or else the first of two children.
    pub first: u32,
    pub max: Vec3,
    /// A leaf's triangles. It is 0 for a node with children.
    pub count: u32,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub triangles: Vec<[Vec3; 3]>,
    /// The root comes first. Without triangles there is none.
    pub nodes: Vec<Node>,
    pub left_out: usize,
    /// What the triangles enclose, if they are closed.
    pub volume: f32,
    pub area: f32,
}

/// Opaque triangles for a [`World`](super::World). Clones are cheap, and any number of obstacles can share one.
#[derive(Clone)]
pub struct WorldMesh(pub(super) Arc<Tree>);

impl WorldMesh {
    /// How many triangles it holds.
    pub fn triangle_count(&self) -> usize {
        self.0.triangles.len()
    }

    /// How many it left out, because they had no area or held a number that is not finite.
    pub fn left_out(&self) -> usize {
        self.0.left_out
    }

    /// The bytes that it takes.
    pub fn memory(&self) -> usize {
        self.0.triangles.capacity() * size_of::<[Vec3; 3]>() + self.0.nodes.capacity() * size_of::<Node>()
    }

    /// The box around its triangles.
    pub fn bounds(&self) -> Option<Bounds> {
        self.0.nodes.first().map(|root| Bounds { min: root.min.into(), max: root.max.into() })
    }

    /// Whether it is finely curved and fills its box about as a ball, a capsule or a barrel does.
    pub(super) fn is_round(&self) -> bool {
        let size = self.bounds().map_or(glam::Vec3A::ZERO, |bounds| bounds.max - bounds.min);
        let fill = self.0.volume.abs() / size.element_product();
        // A hollow or stepped thing has as much surface as its box, or more.
        let is_plump = self.0.area < 1.75 * size.dot(glam::Vec3Swizzles::yzx(size));
        self.triangle_count() >= 48 && (0.45..0.85).contains(&fill) && is_plump
    }

    pub(super) fn crossing(&self, ray: &Ray, mut limit: f32, sides: Sides, wanted: Wanted) -> Option<Crossing> {
        let Tree { triangles, nodes, .. } = &*self.0;
        let (mut node, mut found) = (nodes.first()?, None);
        let (mut later, mut waiting) = ([0; MOST_DEPTH], 0);
        loop {
            let first = node.first as usize;
            if node.count == 0 {
                let [left, right] =
                    [first, first + 1].map(|child| ray.enters(nodes[child].min.into(), nodes[child].max.into(), limit));
                let is_right_first = right.is_some_and(|right| left.is_none_or(|left| right < left));
                if left.is_some() && right.is_some() {
                    later[waiting] = node.first + u32::from(!is_right_first);
                    waiting += 1;
                }
                if left.is_some() || right.is_some() {
                    node = &nodes[first + usize::from(is_right_first)];
                    continue;
                }
            }
            for (index, triangle) in (node.first..).zip(&triangles[first.min(triangles.len())..][..node.count as usize])
            {
                let stops = |crossing: &Crossing| sides == Sides::Both || crossing.normal.dot(ray.step) < 0.0;
                if let Some(crossing) = ray.crosses_triangle(triangle, limit).filter(stops) {
                    (limit, found) = (crossing.share, Some(Crossing { triangle: index, ..crossing }));
                }
            }
            if waiting == 0 || (found.is_some() && wanted == Wanted::Any) {
                return found;
            }
            waiting -= 1;
            node = &nodes[later[waiting] as usize];
        }
    }
}

impl PartialEq for WorldMesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for WorldMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "WorldMesh({} triangles)", self.triangle_count())
    }
}
