//! Cuts a mesh down to where its material can show, without changing the picture.
//!
//! Three things stand in the way.
//!
//! - Fades are computed per vertex, so a new vertex must not be shaded on its own. It names its
//!   triangle's three corners, and the shader blends their results.
//! - Coarse mipmaps smear light into black texels. So each triangle is there twice, trimmed with a
//!   margin and whole, and the shader draws the trimmed one only while the smear is shorter.
//! - The rasteriser rounds a new vertex to its grid, which nudges an edge. So both sides of an inner
//!   edge always have the same vertices, and the border is cut only where it is dark.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::outline::Side;
use super::{Geometry, Mask, Outline};
use crate::Mesh;
use crate::pieces::place_key;
use crate::shader::Cut;

/// A larger mesh is left whole: its triangles are too small to be worth three shadings a vertex.
const MOST_TRIANGLES: usize = 512;
/// Trimming must save this share of the area.
const LEAST_SAVING: f64 = 0.1;
/// One side of a hull must save this share of its piece's window.
const LEAST_SIDE_SAVING: f64 = 0.006;
/// The black kept around the light, as a share of the window. It lasts down to 120 pixels across.
const MARGIN: f64 = 0.025;

/// A convex part of a triangle, as the weights of its corners.
type Polygon = Vec<DVec3>;

/// A triangle of the mesh, and what is left of it.
struct Trimmed {
    corners: [u32; 3],
    /// Whether the edge opposite each corner belongs to no other triangle.
    borders: [bool; 3],
    left: Polygon,
    /// Texels from the cuts to the nearest light.
    margin: f64,
}

/// The trimmed mesh, if that saves enough.
pub(crate) fn trim(mesh: &Mesh, outline: &Outline) -> Option<Geometry> {
    if mesh.data().indices.len() > 3 * MOST_TRIANGLES {
        return None;
    }
    let area = |triangle: &Trimmed| {
        let [a, b, c] = triangle.corners.map(|index| mesh.data().positions[index as usize].as_dvec3());
        (b - a).cross(c - a).length()
    };
    let share_left = |triangles: &[Trimmed]| {
        triangles.iter().map(|triangle| area(triangle) * share(&triangle.left)).sum::<f64>()
            / triangles.iter().map(area).sum::<f64>()
    };
    let candidates = outline.masks.iter().flatten().map(Some).chain([None]);
    let (mask, triangles) = candidates
        .map(|mask| (mask, cut(mesh, mask, outline.least_alpha)))
        .filter(|(_, triangles)| share_left(triangles) < 1.0 - LEAST_SAVING)
        .filter(|(mask, triangles)| {
            !triangles.iter().any(|triangle| triangle.cuts_a_lit_border(mesh, *mask, outline.least_alpha))
        })
        .min_by(|a, b| share_left(&a.1).total_cmp(&share_left(&b.1)))?;

    let texel_scale = mask.map_or(Vec2::ZERO, |mask| mask.texel_scale().as_vec2());
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for triangle in &triangles {
        let corners = Vec3::from(triangle.corners.map(|index| index as f32));
        let whole = mask.map(|_| (triangle.whole(), -triangle.margin));
        for (polygon, margin) in [(triangle.left.clone(), triangle.margin)].into_iter().chain(whole) {
            let first = vertices.len() as u32;
            indices.extend((2..polygon.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
            vertices.extend(polygon.iter().map(|weights| Cut {
                corners,
                weights: weights.as_vec3(),
                margin: margin as f32,
                texel_scale,
            }));
        }
    }
    // `table_vertex` in WGSL reads this.
    let rows = mesh.vertices().into_iter().flat_map(|vertex| {
        let (position, normal) = (vertex.position.extend(vertex.uv.x), vertex.normal.extend(vertex.uv.y));
        [position, normal, vertex.color.into(), vertex.pivot.extend(vertex.role as f32), vertex.surface.extend(0.0)]
            .map(Into::into)
    });
    (!indices.is_empty()).then(|| Geometry::new(&vertices, indices, rows.collect()))
}

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[b, c], [c, a], [a, b]]
}

fn cut(mesh: &Mesh, mask: Option<&Mask>, least_alpha: Option<f32>) -> Vec<Trimmed> {
    let data = mesh.data();
    let triangles = data.indices.as_chunks::<3>().0;
    let texel = |index: u32| mask.map_or(DVec2::ZERO, |mask| mask.texel_of(mesh.vertex(index as usize).uv));
    let place = |index: u32| place_key(data.positions[index as usize]);
    let borders: HashSet<[u32; 2]> = data.borders().into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    // All triangles of a piece are cut by the same lines.
    let pieces = data.pieces();
    let mut windows: HashMap<usize, [DVec2; 2]> = HashMap::new();
    for &index in &data.indices {
        let [low, high] = windows.entry(pieces[index as usize]).or_insert([texel(index); 2]);
        (*low, *high) = (low.min(texel(index)), high.max(texel(index)));
    }
    let mut lines_by_window = HashMap::new();
    let trimmed = |&(mut corners): &[u32; 3]| {
        // One order for both sides of an edge gives the same rounding on both.
        corners.sort_by_key(|&index| place(index));
        let mut left = DVec3::AXES.to_vec();
        if let Some(least) = least_alpha {
            let excess = DVec3::from(corners.map(|index| f64::from(least - mesh.vertex(index as usize).color[3])));
            left = if excess.min_element() >= 0.0 { Vec::new() } else { clip(&left, excess) };
        }
        let window = windows[&pieces[corners[0] as usize]];
        let key = window.map(|corner| corner.to_array().map(f64::to_bits));
        let (lines, margin) =
            lines_by_window.entry(key).or_insert_with(|| mask.map_or((Vec::new(), 1e30), |mask| lines(mask, window)));
        let left = lines.iter().fold(left, |left, line| clip(&left, line.excess(corners.map(texel))));
        Trimmed { corners, borders: edges(corners).map(|edge| borders.contains(&edge)), left, margin: *margin }
    };
    triangles.iter().map(trimmed).collect()
}

impl Trimmed {
    /// The new vertices on the edge opposite a corner.
    fn cuts_on(&self, opposite: usize) -> impl Iterator<Item = DVec3> {
        self.left.iter().copied().filter(move |weights| weights[opposite] == 0.0 && weights.max_element() < 1.0)
    }

    /// The whole triangle as a fan around its middle, with the cuts on its inner edges.
    fn whole(&self) -> Polygon {
        let mut rim = Vec::new();
        for corner in 0..3 {
            let (next, opposite) = ((corner + 1) % 3, (corner + 2) % 3);
            let mut cuts: Vec<DVec3> = self.cuts_on(opposite).filter(|_| !self.borders[opposite]).collect();
            cuts.sort_by(|a, b| a[next].total_cmp(&b[next]));
            rim.extend([DVec3::AXES[corner]].into_iter().chain(cuts));
        }
        if rim.len() == 3 { rim } else { [&[DVec3::splat(1.0 / 3.0)], &rim[..], &rim[..1]].concat() }
    }

    fn cuts_a_lit_border(&self, mesh: &Mesh, mask: Option<&Mask>, least_alpha: Option<f32>) -> bool {
        let is_dark = |ends: [u32; 2]| {
            let [a, b] = ends.map(|index| mesh.vertex(index as usize));
            least_alpha.is_some_and(|least| a.color[3].max(b.color[3]) <= least)
                || mask.is_some_and(|mask| mask.hides(mask.texel_of(a.uv), mask.texel_of(b.uv)))
        };
        (0..3).any(|edge| {
            self.borders[edge] && self.cuts_on(edge).next().is_some() && !is_dark(edges(self.corners)[edge])
        })
    }
}

/// The lines to cut a window by, and their distance from the light.
fn lines(mask: &Mask, [low, high]: [DVec2; 2]) -> (Vec<Side>, f64) {
    let margin = (MARGIN * (high - low).min_element()).max(0.6);
    // The window, as weights over one half of itself.
    let corners = [low, DVec2::new(high.x, low.y), DVec2::new(low.x, high.y)];
    let mut left = vec![DVec3::X, DVec3::Y, DVec3::new(-1.0, 1.0, 1.0), DVec3::Z];
    let mut lines = Vec::new();
    for side in mask.hull(low - margin, high + margin) {
        let line = Side { offset: side.offset + side.normal.abs().element_sum() * margin, ..side };
        let clipped = clip(&left, line.excess(corners));
        if share(&left) - share(&clipped) > 2.0 * LEAST_SIDE_SAVING {
            left = clipped;
            lines.push(line);
        }
    }
    (lines, margin)
}

impl Side {
    /// How far each corner lies outside.
    fn excess(&self, corners: [DVec2; 3]) -> DVec3 {
        corners.map(|corner| self.normal.dot(corner) - self.offset).into()
    }
}

/// The part of `polygon` where `excess`, given at the triangle's corners, is at most 0.
fn clip(polygon: &[DVec3], excess: DVec3) -> Polygon {
    let mut inside = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (from.dot(excess), to.dot(excess));
        inside.extend((here <= 0.0).then_some(from));
        inside.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
    }
    inside
}

/// A polygon's area, where its triangle has 1.
fn share(polygon: &[DVec3]) -> f64 {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges.map(|(from, to)| from.truncate().perp_dot(to.truncate())).sum::<f64>().abs()
}
