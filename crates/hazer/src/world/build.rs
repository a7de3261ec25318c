//! Builds a [`WorldMesh`] in steps as short as the caller likes, since a browser has no other
//! thread to do it on. That rules out the bake's library, which builds in one call.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A};

use super::mesh::{MOST_DEPTH, Node, Tree, WorldMesh};
use crate::{Bounds, Invalid, limits};

/// A node with more triangles is split.
const LEAF_TRIANGLES: usize = 5;
/// From this depth on, nodes are split into equal halves, which ends within [`MOST_DEPTH`].
const BALANCED_FROM: usize = MOST_DEPTH - 32;
/// Starting a node costs as much as sorting this many triangles.
const WORK_PER_NODE: usize = 6;
/// So does taking one triangle in.
const WORK_PER_NEW_TRIANGLE: usize = 4;

/// The boxes around some triangles, and around their middles.
#[derive(Clone, Copy, Debug)]
struct Spread {
    corners: Bounds,
    middles: Bounds,
}

impl Spread {
    const EMPTY: Self = {
        let empty = Bounds { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };
        Self { corners: empty, middles: empty }
    };

    #[inline]
    fn add(&mut self, triangle: Bounds) {
        let middle = triangle.center();
        self.corners = self.corners.union(triangle);
        self.middles = self.middles.union(Bounds { min: middle, max: middle });
    }
}

#[inline]
fn around(corners: &[Vec3; 3]) -> Bounds {
    let [a, b, c] = corners.map(Vec3A::from);
    Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
}

/// A node whose triangles are being sorted into two halves.
#[derive(Debug)]
struct Split {
    node: usize,
    depth: usize,
    triangles: Range<usize>,
    middles: Bounds,
    /// Those before it belong to the first half, and those after it to the second.
    unsorted: Range<usize>,
    halves: [Spread; 2],
}

/// Makes a [`WorldMesh`] over many frames: [`add`](Self::add) all its triangles, then [`build`](Self::build) until it is there.
#[derive(Debug)]
pub struct WorldMeshBuilder {
    tree: Tree,
    spread: Spread,
    splits: Vec<Split>,
}

impl WorldMesh {
    /// The mesh of these triangles, counter-clockwise from outside. A million take about a fifth of a second.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self, Invalid> {
        let mut triangles = triangles.into_iter();
        let (mut builder, mut work) = (WorldMeshBuilder::new(triangles.size_hint().0)?, usize::MAX);
        builder.add(&mut triangles.by_ref().take(limits::LEVEL_ELEMENTS + 1), &mut work);
        check_count(builder.tree.triangles.len() + builder.tree.left_out)?;
        builder.tree.triangles.shrink_to_fit();
        Ok(builder.build(&mut work).expect("there was no limit to the work"))
    }
}

fn check_count(triangles: usize) -> Result<(), Invalid> {
    Invalid::unless_within("triangle count", [triangles as f64], &(0.0..=limits::LEVEL_ELEMENTS as f64))
}

impl WorldMeshBuilder {
    /// The work that takes about a millisecond on a desktop's core.
    pub const WORK_PER_MILLISECOND: usize = 100_000;

    /// A builder with room for that many triangles.
    pub fn new(triangles: usize) -> Result<Self, Invalid> {
        check_count(triangles)?;
        Ok(Self {
            tree: Tree { triangles: Vec::with_capacity(triangles), ..Tree::default() },
            spread: Spread::EMPTY,
            splits: Vec::new(),
        })
    }

    /// Takes triangles for as long as `work` lasts, and lessens that. Returns how many it took.
    pub fn add(&mut self, triangles: &mut impl Iterator<Item = [Vec3; 3]>, work: &mut usize) -> usize {
        let mut taken = 0;
        for corners @ [a, b, c] in triangles.take(work.div_ceil(WORK_PER_NEW_TRIANGLE)) {
            taken += 1;
            let is_in_range = f64::from((a.abs() + b.abs() + c.abs()).element_sum()) <= 9.0 * limits::MAGNITUDE;
            let doubled_area = (b - a).cross(c - a);
            if is_in_range && doubled_area != Vec3::ZERO {
                self.spread.add(around(&corners));
                self.tree.triangles.push(corners);
                self.tree.volume += (a - self.tree.triangles[0][0]).dot(doubled_area) / 6.0;
                self.tree.area += doubled_area.length() / 2.0;
            } else {
                self.tree.left_out += 1;
            }
        }
        *work = work.saturating_sub(taken * WORK_PER_NEW_TRIANGLE);
        taken
    }

    /// Builds for as long as `work` lasts, and lessens that. Returns the mesh once, when it is done.
    pub fn build(&mut self, work: &mut usize) -> Option<WorldMesh> {
        let count = self.tree.triangles.len();
        if self.tree.nodes.is_empty() && count > 0 {
            // Growing later would copy them all in one frame.
            self.tree.nodes.reserve_exact(count);
            self.add_node(0..count, self.spread, 0);
        }
        while let Some(mut split) = self.splits.pop() {
            self.sort(&mut split, work);
            if !split.unsorted.is_empty() {
                self.splits.push(split);
                return None;
            }
            *work = work.saturating_sub(2 * WORK_PER_NODE);
            let (first, Split { node, depth, triangles, unsorted, halves, .. }) = (self.tree.nodes.len() as u32, split);
            self.tree.nodes[node] = Node { first, count: 0, ..self.tree.nodes[node] };
            self.add_node(triangles.start..unsorted.start, halves[0], depth + 1);
            self.add_node(unsorted.end..triangles.end, halves[1], depth + 1);
        }
        Some(WorldMesh(Arc::new(std::mem::take(&mut self.tree))))
    }

    fn add_node(&mut self, triangles: Range<usize>, Spread { corners, middles }: Spread, depth: usize) {
        let (node, first, count) = (self.tree.nodes.len(), triangles.start as u32, triangles.len() as u32);
        self.tree.nodes.push(Node { min: corners.min.into(), first, max: corners.max.into(), count });
        if triangles.len() > LEAF_TRIANGLES {
            self.splits.push(Split {
                node,
                depth,
                unsorted: triangles.clone(),
                triangles,
                middles,
                halves: [Spread::EMPTY; 2],
            });
        }
    }

    /// Cuts through the middle of the longest side. Where that parts nothing, it cuts by count.
    fn sort(&mut self, split: &mut Split, work: &mut usize) {
        let axis = split.middles.half_size().max_position();
        let cut = split.middles.center()[axis];
        let is_by_place = cut > split.middles.min[axis] && split.depth < BALANCED_FROM;
        let steps = split.unsorted.len().min(*work);
        *work -= steps;
        for _ in 0..steps {
            let triangle = around(&self.tree.triangles[split.unsorted.start]);
            let is_in_first_half = match is_by_place {
                true => triangle.center()[axis] < cut,
                false => split.unsorted.start < split.triangles.start.midpoint(split.triangles.end),
            };
            if is_in_first_half {
                split.halves[0].add(triangle);
                split.unsorted.start += 1;
            } else {
                split.halves[1].add(triangle);
                split.unsorted.end -= 1;
                self.tree.triangles.swap(split.unsorted.start, split.unsorted.end);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::ray::{Ray, Sides, Wanted};
    use super::*;
    use crate::Random;

    #[test]
    fn a_mesh_built_in_any_steps_answers_as_its_triangles_do() {
        let mut random = Random::with_seed(1);
        let mut point = |size: f32| Vec3::new(random.fraction(), random.fraction(), random.fraction()) * size;
        let mut triangles: Vec<[Vec3; 3]> = (0..3000)
            .map(|_| (point(20.0), [(); 3].map(|()| point(1.5))))
            .map(|(at, corners)| corners.map(|corner| at + corner))
            .collect();
        triangles.extend([triangles[0]; 100]);
        triangles.extend([[Vec3::NAN; 3], [Vec3::ONE; 3], [Vec3::X, Vec3::Y, Vec3::INFINITY]]);

        let (mut builder, mut left) = (WorldMeshBuilder::new(triangles.len()).unwrap(), triangles.iter().copied());
        while builder.add(&mut left, &mut 77) > 0 {}
        let mesh = std::iter::repeat_with(|| builder.build(&mut 77)).flatten().next().unwrap();
        assert_eq!((mesh.triangle_count(), mesh.left_out()), (3100, 3));
        assert!(mesh.memory() <= 100 * mesh.triangle_count());
        let mut hits = 0;
        for _ in 0..300 {
            let ray = Ray::new(point(20.0).into(), (point(20.0) - 10.0).into());
            let expected = triangles
                .iter()
                .filter_map(|triangle| Some(ray.crosses_triangle(triangle, 1.0)?.share))
                .reduce(f32::min);
            assert_eq!(mesh.crossing(&ray, 1.0, Sides::Both, Wanted::Nearest).map(|crossing| crossing.share), expected);
            hits += usize::from(expected.is_some());
        }
        assert!((30..270).contains(&hits), "{hits}");
    }
}
