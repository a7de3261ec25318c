//! Findings about vertices and triangles.

use glam::Vec3;

use super::finding::{Fault, Finding};
use super::needs::or_repair;
use hazer::Corner;
use hazer::{Facing, Material, Mesh, Role};

/// A triangle may reach this fraction of `fade_near` from its middle. Its corners then keep 6% of their light.
const LARGEST_REACH: f32 = 0.5;

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Corner; 3]> {
    mesh.data().indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| mesh.vertex(index as usize)))
}

fn area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

/// How far a shaft's vertex of alpha 1 moves along its normal.
fn contraction(material: &Material) -> Option<f32> {
    material.travel().map(|(_, metres)| metres).filter(|travel| *travel < 0.0)
}

pub(super) fn face_normals(material: &Material, mesh: &Mesh) -> Option<Finding> {
    // A generated tube does contract along its faces' normals.
    let (key, travel) = material.travel().filter(|_| mesh.data().volume.is_none())?;
    let flat_area = |corners: [Corner; 3]| {
        let (face, size) = area(corners.map(|vertex| vertex.position)).normalize_and_length();
        size * f32::from(corners.iter().all(|vertex| vertex.normal.normalize_or_zero().dot(face).abs() > 0.99))
    };
    // A glow's closed shell does grow along its faces' normals.
    let is_shell = || travel > 0.0 && mesh.data().borders().is_empty();
    (triangles(mesh).map(flat_area).sum::<f32>() > 0.5 * mesh.areas().sum::<f32>() && !is_shell()).then(|| {
        let (change, way) = if travel < 0.0 { ("shrinking", "along the light") } else { ("growing", "outward") };
        Fault::FaceNormals.found(
            format!("the mesh has face normals, so `{key}` slides it away instead of {change} it"),
            format!("point the normals {way}, in the card's plane (in Blender: custom normals){}", or_repair(material)),
        )
    })
}

pub(super) fn backward_normals(material: &Material, mesh: &Mesh) -> Option<Finding> {
    let (key, _) = material.travel()?;
    // A small step along the normals must make the mesh larger.
    let step = 0.01 * mesh.bounds().half_size().length();
    let moved = |corners: [Corner; 3]| corners.map(|vertex| vertex.position + vertex.normal * vertex.color.w * step);
    (triangles(mesh).map(|corners| area(moved(corners)).length()).sum::<f32>() < 0.998 * mesh.areas().sum::<f32>())
        .then(|| {
            Fault::BackwardNormals.found(
                format!("the normals point inward, so `{key}` works the wrong way round"),
                format!("flip them{}", or_repair(material)),
            )
        })
}

pub(super) fn large_triangles(material: &Material, mesh: &Mesh, scale: f32) -> Option<Finding> {
    let common = material.common();
    let fades_by_pivot = matches!(common.facing, Facing::Camera | Facing::Upright) || mesh.data().volume.is_some();
    let position = |vertex: Corner| {
        if fades_by_pivot || vertex.role != Role::Card { vertex.pivot } else { vertex.position }
    };
    let longest_edge = |[a, b, c]: [Vec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
    let scale = if common.scale_distances { 1.0 } else { scale };
    let longest = scale * triangles(mesh).map(|corners| longest_edge(corners.map(position))).fold(0.0, f32::max);
    let allowed = 2.0 * LARGEST_REACH * common.fade_near;
    let is_drawn = mesh.data().air.is_none() && !matches!(material, Material::Sparks(_));
    (common.fade_near > 0.0 && longest > allowed && is_drawn).then(|| {
        Fault::LargeTriangles.found(
            format!("a triangle is {longest:.2} m long, so its corners are still bright when the camera passes through it, and the picture flashes"),
            format!("subdivide the mesh until no edge is longer than {allowed:.2} m, or raise `fade_near`"),
        )
    })
}

pub(super) fn inside_out(material: &Material, mesh: &Mesh) -> Option<Finding> {
    let travel = contraction(material)?;
    let turns_over = |fraction: f32| {
        let flipped = |corners: [Corner; 3]| {
            let moved =
                area(corners.map(|vertex| vertex.position + vertex.normal * vertex.color.w * travel * fraction));
            (-moved.dot(area(corners.map(|vertex| vertex.position)).normalize_or_zero())).max(0.0)
        };
        triangles(mesh).map(flipped).sum::<f32>() > 0.02 * mesh.areas().sum::<f32>()
    };
    // A card that shrinks along both its sides turns over twice, and ends up facing as before.
    let safe_steps = (1..=20).position(|step| turns_over(step as f32 / 20.0))?;
    Some(Fault::InsideOut.found(
        "`contraction` carries vertices past each other, so the mesh turns inside out and grows again",
        format!("lower it to {:.2} or less", -travel * safe_steps as f32 / 20.0),
    ))
}
