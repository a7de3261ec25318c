//! An object on a stage, with what a frame needs of it worked out ahead.

use glam::{Mat3A, Vec3, Vec3A, Vec4};

use super::{ObjectId, Placement};
use crate::basics::unique_id;
use crate::shader::Instance;

/// A frame reads through all of these, so they are kept small, and their placements lie apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Object {
    pub id: ObjectId,
    /// Changes whenever anything else here does, and is never reused.
    pub stamp: u64,
    /// Counts spawns. It breaks ties in the draw order, and seeds the phase.
    pub sequence: u32,
    /// With the phase that it has under `desync`.
    pub instance: Instance,
    /// Its phase without `desync`.
    pub own_phase: f32,
    /// No length grows more than this under its transform.
    pub stretch: f32,
    /// No channel grows more than this by its tint and intensity.
    pub strength: f32,
    pub order: f32,
    pub layers: u64,
    pub has_visible_range: bool,
    /// It has no start, no stop and no history, and is at its full strength.
    pub is_timeless: bool,
}

impl Object {
    pub fn new(id: ObjectId, sequence: u32, placement: &Placement) -> Self {
        let axes = placement.transform.matrix3;
        let tint = placement.tint.0 * Vec3::ONE.extend(placement.intensity);
        let phase = placement.phase.map(|phase| phase - phase.floor());
        let products = axes.transpose() * axes;
        let instance = Instance {
            light: tint.truncate() * tint.w,
            intensity: tint.w,
            phase: phase.unwrap_or_else(|| Placement::scattered_phase(sequence)),
            size: middle_scale(&products),
            ..Instance::default()
        }
        .placed(&placement.transform);
        Self {
            id,
            stamp: unique_id(),
            sequence,
            instance,
            own_phase: phase.unwrap_or(0.0),
            // Gershgorin's bound, which is exact unless the transform shears.
            stretch: (products.abs() * Vec3A::ONE).max_element().sqrt(),
            strength: tint.w.abs() * tint.truncate().abs().max_element().max(1.0),
            order: placement.order,
            layers: placement.layers,
            has_visible_range: placement.visible_range.is_some(),
            is_timeless: placement.is_timeless(),
        }
    }

    #[inline]
    pub fn origin(&self) -> Vec3A {
        Vec3A::new(self.instance.row_x[3], self.instance.row_y[3], self.instance.row_z[3])
    }

    /// Where a point of its meshes lies.
    #[inline]
    pub fn in_the_world(&self, point: Vec3) -> Vec3 {
        let Instance { row_x, row_y, row_z, .. } = self.instance;
        [row_x, row_y, row_z].map(|row| Vec4::from(row).dot(point.extend(1.0))).into()
    }
}

/// The middle one of the three scales, so that an object that is only lengthened or flattened keeps its size.
fn middle_scale(products: &Mat3A) -> f32 {
    let (x, y, z) = (products.x_axis.x, products.y_axis.y, products.z_axis.z);
    x.min(y).max(x.max(y).min(z)).sqrt().max(1e-9)
}
