//! The mesh that is drawn around an eye in or near a cloud, in place of its puffs.
//!
//! It is three nested spheres. The CPU marches through the cloud along each vertex's direction, and puts the three
//! vertices where the smoke has hidden a sixth, a half and five sixths of all that it hides. So three layers are as
//! thick as any number of puffs, and what stands in the smoke fades with its distance.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Triangles;
use crate::part::Splat;
use crate::shader::{Vertex, gpu_struct};
use crate::view::{Footprint, ViewContext};

pub(super) const SHELLS: usize = 3;
/// The vertices of each.
pub(super) const DIRECTIONS: usize = 162;
/// The role of their vertices. It follows those of [`Role`](crate::Role).
pub(super) const SHELL_ROLE: f32 = 4.0;
/// Tiles of the textures from the zenith to the horizon.
const TILES: f32 = 0.6;

gpu_struct! {
    /// One vertex of one shell.
    pub(super) struct ShellRecord {
        /// From the eye, in metres.
        distance: f32,
        opacity: f32,
        /// Those of the puff that is thickest there.
        detour: f32,
        shadow_sample: f32,
    }
}

/// The unit vectors of an icosphere, about 16° apart, and its triangles.
pub(super) static SPHERE: LazyLock<Triangles> = LazyLock::new(|| {
    let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
    let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[y, z]| Vec3::new(0.0, y, z * golden));
    let corners: Vec<Vec3> = signs.into_iter().flat_map(|it| [it, it.yzx(), it.zxy()]).collect();
    let triples = (0..12).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let is_face =
        |[a, b, c]: &[Vec3; 3]| [a.distance(*b), b.distance(*c), c.distance(*a)].iter().all(|&side| side < 2.1);
    let faces = triples.map(|indices| indices.map(|index| corners[index])).filter(is_face);
    let quarters = |[a, b, c]: [Vec3; 3]| {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
        [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
    };
    let faces = faces.map(|face| face.map(Vec3::normalize)).flat_map(quarters).flat_map(quarters);
    // Adding zero makes −0 weld with 0.
    Triangles::welded(faces.flatten().map(|position| Vertex { position: position + 0.0, ..Vertex::default() }))
});

/// One shell, where 0 is the outermost. `puffs` gives its colour.
pub(super) fn shell(number: usize, puffs: &Triangles) -> Triangles {
    let color = puffs.vertices.iter().map(|vertex| vertex.color).sum::<Vec3>() / puffs.vertices.len().max(1) as f32;
    let vertex = |(index, &Vertex { position, .. }): (usize, &Vertex)| {
        // A stereographic projection keeps the pattern round. Its one fault is straight down, where the floor is.
        let uv = position.xz() / (1.0 + position.y).max(0.25) * TILES + Vec2::new(0.37, 0.61) * number as f32;
        let point = (SHELLS * index + number) as f32;
        // No erosion eats into that alpha.
        Vertex { position, role: SHELL_ROLE, along: 0.6, point, uv, color, alpha: 100.0, ..Vertex::default() }
    };
    Triangles { vertices: SPHERE.vertices.iter().enumerate().map(vertex).collect(), indices: SPHERE.indices.clone() }
}

/// What `count` shells with those vertices hide and shade. It lies where they are thick.
pub(super) fn splat(vertices: &[[ShellRecord; SHELLS]], is_used: &[bool], count: f32, view: &ViewContext) -> Splat {
    let (mut shaded, mut hidden, mut moments) = (0.0, 0.0, [Vec2::ZERO; 2]);
    for triangle in SPHERE.indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| index as usize)) {
        if triangle.iter().filter(|&&index| is_used[index]).count() < 3 {
            continue;
        }
        let footprint = view.footprint_around(triangle.map(|index| SPHERE.vertices[index].position.into()));
        let clear = |index: usize| vertices[index].iter().map(|shell| 1.0 - shell.opacity.min(1.0)).product::<f32>();
        // A triangle fills about half of the rectangle round it.
        let area = 0.5 * footprint.overlap(Footprint::SCREEN);
        if area > 0.0 {
            let own = area * (1.0 - triangle.map(clear).iter().sum::<f32>() / 3.0);
            let middle = (footprint.low.max(Vec2::NEG_ONE) + footprint.high.min(Vec2::ONE)) / 2.0;
            (shaded, hidden) = (shaded + area, hidden + own);
            moments = [moments[0] + own * middle, moments[1] + own * middle * middle];
        }
    }
    // The rectangle that has the same spread.
    let [middle, squared] = moments.map(|moment| moment / hidden.max(1e-9));
    let half_size = (3.0 * (squared - middle * middle) + 0.03).max(Vec2::ZERO).map(f32::sqrt);
    let footprint = Footprint { low: middle - half_size, high: middle + half_size };
    let area = footprint.overlap(Footprint::SCREEN).max(1e-9);
    Splat { opacity: (hidden / area).min(1.0), ..Splat::usual(footprint, count * shaded.min(4.0) / area, true, 1.0) }
}
