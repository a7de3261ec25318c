//! An object's rows in a view's table: what its vertices need to know of its surroundings.

use glam::Vec3;

use crate::Plane;
use crate::shader::PLANE_ROWS;
use crate::stage::object::Object;
use crate::stage::{Placement, StagedPart};

pub(super) type Row = [f32; 4];

pub(super) fn write(bytes: &mut [u8], part: &StagedPart, object: &Object, placement: &Placement) {
    bytes.copy_from_slice(bytemuck::bytes_of(&planes(part, object, placement)));
}

fn planes(part: &StagedPart, object: &Object, placement: &Placement) -> [Row; PLANE_ROWS] {
    /// Everything is far in front of it.
    const NO_PLANE: Row = [0.0, 0.0, 0.0, 1e4];
    let width = part.common().contact_fade * part.distance_scale(object.instance.size);
    let row = |plane: Plane| plane.normal().extend(plane.distance(object.origin().into())) / width;
    let mut given = placement.contacts.iter().flatten().map(|&plane| row(plane) * open_side(plane, part, placement));
    std::array::from_fn(|_| given.next().map_or(NO_PLANE, Into::into))
}

/// 1 if the part is in front of a plane that it was given, and −1 if behind.
fn open_side(plane: Plane, part: &StagedPart, placement: &Placement) -> f32 {
    /// A source that is within this share of the way from a plane to its effect's middle stands on it, or in it.
    const SUNK_SHARE: f32 = 0.2;
    let distance = |point: Vec3| plane.distance(placement.transform.transform_point3(point));
    let (of_source, of_middle) = (distance(part.spine.start), distance(part.mesh().bounds().center().into()));
    let has_source =
        part.mesh().data().volume.is_some() && of_source.abs() > SUNK_SHARE * (of_middle - of_source).abs();
    (if has_source { of_source } else { of_middle }).signum()
}
