//! Convex polygons across a beam.

use glam::{Vec2, Vec3};

const MOST_CORNERS: usize = 16;

/// A value that is linear in the place: its dot product with the place's X, its Y, and 1. As a
/// line, it keeps the places where it is not negative.
pub(super) type Linear = Vec3;

#[inline]
pub(super) fn at(linear: Linear, place: Vec2) -> f32 {
    linear.x * place.x + linear.y * place.y + linear.z
}

/// The line that keeps what lies to the left of the way from one place to another.
pub(super) fn left_of(from: Vec2, to: Vec2) -> Linear {
    let normal = (to - from).perp().normalize_or_zero();
    normal.extend(-normal.dot(from))
}

/// Counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    corners: [Vec2; MOST_CORNERS],
    count: usize,
}

impl FromIterator<Vec2> for Outline {
    fn from_iter<T: IntoIterator<Item = Vec2>>(corners: T) -> Self {
        let mut outline = Self::default();
        corners.into_iter().for_each(|corner| outline.push(corner));
        outline
    }
}

impl Outline {
    /// Past the limit it drops corners, which keeps it convex.
    fn push(&mut self, corner: Vec2) {
        if self.count < MOST_CORNERS {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        (0..self.count).map(|index| [self.corners[index], self.corners[(index + 1) % self.count]])
    }

    pub fn area(&self) -> f32 {
        self.edges().map(|[from, to]| (from - self.corners[0]).perp_dot(to - self.corners[0])).sum::<f32>() / 2.0
    }

    pub fn center(&self) -> Vec2 {
        self.corners().iter().sum::<Vec2>() / self.count as f32
    }

    pub fn clipped(&self, line: Linear) -> Self {
        let mut kept = Self::default();
        for [from, to] in self.edges() {
            let (here, there) = (at(line, from), at(line, to));
            if here >= 0.0 {
                kept.push(from);
            }
            if here * there < 0.0 {
                kept.push(from.lerp(to, here / (here - there)));
            }
        }
        kept
    }

    /// Without the edges that are too short for their direction to be sure.
    pub fn tidied(&self, shortest: f32) -> Self {
        self.edges().filter(|[from, to]| from.distance(*to) > shortest).map(|[from, _]| from).collect()
    }
}
