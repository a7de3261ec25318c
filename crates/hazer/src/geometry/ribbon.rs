//! The mesh of every trail. `material/smoke/trail.wgsl` says what its vertices mean.

use glam::{Vec2, Vec3};

use super::Triangles;
use crate::Role;
use crate::shader::{TRAIL_POINTS, Vertex};

const ACROSS: [f32; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];
const PUFF_SIDES: usize = 6;

/// The oldest come first, so that the source lies on top.
pub(super) fn ribbon() -> Triangles {
    let vertex = |role: Role, point: usize, place: Vec2| Vertex {
        position: Vec3::new(point as f32, place.x, place.y),
        role: role as u32 as f32,
        ..Vertex::default()
    };
    let band = |point: usize| {
        let quad = move |column: usize| {
            [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[x, y]| (point - y, ACROSS[column + x]))
        };
        (0..ACROSS.len() - 1).flat_map(quad).map(|(point, across)| vertex(Role::Card, point, Vec2::X * across))
    };
    let puff = |point: usize| {
        let rim =
            |side: usize| Vec2::from_angle(std::f32::consts::TAU * (side % PUFF_SIDES) as f32 / PUFF_SIDES as f32);
        (0..PUFF_SIDES)
            .flat_map(move |side| [Vec2::ZERO, rim(side), rim(side + 1)])
            .map(move |place| vertex(Role::Cap, point, place))
    };
    Triangles::welded((1..TRAIL_POINTS).rev().flat_map(|point| puff(point).chain(band(point))))
}
