//! A mesh as a few flat patches, from which a budget estimates the fragments of something that is near.

use glam::{IVec3, Vec3, Vec3A};

use super::vertices::Triangles;
use crate::Bounds;

/// Cells along each side of the mesh's bounds. Each has a patch for each role and each main direction of the normal.
const SIDE: f32 = 3.0;

/// A rectangle that is as large as some neighbouring triangles, in the mesh's space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    /// The number of its vertices' role.
    pub role: f32,
    pub center: Vec3A,
    pub pivot: Vec3A,
    pub half_axes: [Vec3A; 2],
}

/// Of some triangles. The first three are weighted by area.
#[derive(Clone, Copy)]
struct Sums {
    center: Vec3A,
    pivot: Vec3A,
    normal: Vec3A,
    area: f32,
    bounds: Bounds,
}

impl Sums {
    const ZERO: Self =
        Self { center: Vec3A::ZERO, pivot: Vec3A::ZERO, normal: Vec3A::ZERO, area: 0.0, bounds: Bounds::EMPTY };

    fn patch(&self, role: f32) -> Patch {
        let (normal, size) = (self.normal.normalize_or(Vec3A::Z), self.bounds.half_size());
        let across = Vec3A::AXES[normal.abs().min_position()].cross(normal).normalize();
        let half_axes = [across, normal.cross(across)].map(|axis| axis * axis.abs().dot(size));
        let scale = (self.area / (4.0 * half_axes[0].length() * half_axes[1].length()).max(1e-20)).sqrt();
        let [center, pivot] = [self.center, self.pivot].map(|sum| sum / self.area);
        Patch { role, center, pivot, half_axes: half_axes.map(|axis| axis * scale) }
    }
}

pub(crate) fn patches(triangles: &Triangles) -> Vec<Patch> {
    let Some(bounds) = Bounds::around(triangles.vertices.iter().map(|vertex| vertex.position)) else {
        return Vec::new();
    };
    let per_cell = 0.499 * SIDE / bounds.half_size().max(Vec3A::splat(1e-9));
    let mut all = Vec::<((IVec3, usize, f32), Sums)>::new();
    for corners in triangles.corners() {
        let [a, b, c] = corners.map(|corner| Vec3A::from(corner.position));
        let (center, normal) = ((a + b + c) / 3.0, 0.5 * (b - a).cross(c - a));
        let (axis, area) = (normal.abs().max_position(), normal.length());
        let key = (((center - bounds.min) * per_cell).as_ivec3(), axis, corners[0].role);
        let index = all.iter().rposition(|(own, _)| *own == key).unwrap_or_else(|| {
            all.push((key, Sums::ZERO));
            all.len() - 1
        });
        let sums = &mut all[index].1;
        sums.center += center * area;
        sums.pivot += Vec3A::from(corners.iter().map(|corner| corner.pivot).sum::<Vec3>()) * (area / 3.0);
        // Both sides of a triangle are drawn.
        sums.normal += normal * normal[axis].signum();
        sums.area += area;
        sums.bounds = sums.bounds.union(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) });
    }
    all.iter().filter(|(_, sums)| sums.area > 0.0).map(|((.., role), sums)| sums.patch(*role)).collect()
}
