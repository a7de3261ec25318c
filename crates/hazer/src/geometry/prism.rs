//! The mesh of every piece of lit air. A vertex's position names its corner, its end and its face.

use glam::Vec3;

use super::Triangles;
use crate::shader::{PIECE_SIDES, Vertex};

pub(super) fn prism() -> Triangles {
    let vertex = |[corner, end, face]: [usize; 3]| Vertex {
        position: Vec3::new((corner % PIECE_SIDES) as f32, end as f32, face as f32),
        ..Vertex::default()
    };
    let side =
        |side: usize| [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[step, end]| [side + step, end, side]);
    let cap = |end: usize| {
        (2..PIECE_SIDES).flat_map(move |last| [0, last - 1, last].map(|corner| [corner, end, PIECE_SIDES + end]))
    };
    Triangles::welded((0..PIECE_SIDES).flat_map(side).chain((0..2).flat_map(cap)).map(vertex))
}
