//! Cuts a mesh down to where its material can show, without changing the picture.
//!
//! A new vertex is a blend of its triangle's corners, and is shaded once, like any other. Three
//! things could make that differ from the whole mesh.
//!
//! - Fades are computed per vertex, and are not linear. So a view draws the trimmed mesh only
//!   where they are even across it.
//! - Coarse mipmaps smear light into black texels. So the cuts leave a margin, and a view draws the
//!   trimmed mesh only where it is large enough for the smear to be shorter.
//! - The rasteriser rounds a new vertex to its grid, which nudges an edge. So both sides of an inner
//!   edge always have the same vertices, and the border is cut only where it is dark.

use glam::{DVec2, DVec3};
use hashbrown::{HashMap, HashSet};

use super::outline::{Mask, Outline, Side};
use super::vertices::Triangles;
use crate::MeshData;
use crate::math::polygon;
use crate::mesh::pieces::position_key;
use crate::shader::Vertex;

/// A larger mesh is left whole: it has an outline of its own.
const MAX_TRIANGLES: usize = 512;
/// Trimming must save this share of the area.
const MIN_SAVING: f32 = 0.05;
/// One side of a hull must save this share of its piece's window.
const MIN_SIDE_SAVING: f64 = 0.006;
/// The black kept around the light, as a share of the window. It lasts down to 120 pixels across.
const MARGIN: f64 = 0.025;
/// Trilinear filtering reaches this many pixels' worth of texels.
const SMEAR: f64 = 3.0;
/// On a phone, one more vertex costs about as much as this many pixels.
const PIXELS_PER_VERTEX: f32 = 60.0;

/// A convex part of a triangle, as the weights of its corners.
type Polygon = Vec<DVec3>;

/// A mesh that is cut down.
pub(crate) struct Trimmed {
    pub triangles: Triangles,
    /// It is right and worth drawing where a metre of it covers this many pixels.
    pub min_pixels_per_metre: f32,
}

/// A triangle of the mesh, and what is left of it.
struct Cut {
    corners: [Vertex; 3],
    /// Whether the edge opposite each corner belongs to no other triangle.
    borders: [bool; 3],
    left: Polygon,
    /// Texels from the cuts to the nearest light.
    margin: f64,
}

/// The smallest trimmed mesh, if that saves enough.
pub(crate) fn trim(whole: &Triangles, outline: &Outline) -> Option<Trimmed> {
    let masks = outline.masks.iter().flatten().map(Some).chain([None]);
    let candidates = masks.filter_map(|mask| trim_by(whole, mask, outline.min_alpha));
    candidates.min_by(|a, b| a.triangles.area().total_cmp(&b.triangles.area()))
}

/// The mesh without what its vertex alpha hides, if that saves enough. It is right at any size.
pub(crate) fn by_alpha(whole: &Triangles, outline: &Outline) -> Option<Triangles> {
    Some(trim_by(whole, None, outline.min_alpha)?.triangles)
}

fn trim_by(whole: &Triangles, mask: Option<&Mask>, min_alpha: Option<f32>) -> Option<Trimmed> {
    if whole.indices.len() > 3 * MAX_TRIANGLES || (mask.is_none() && min_alpha.is_none()) {
        return None;
    }
    let cuts = cut(whole, mask, min_alpha);
    let triangles = Triangles::welded(cuts.iter().flat_map(Cut::fan));
    let saved_area = whole.area() - triangles.area();
    let shows_its_cuts = cuts.iter().any(|cut| cut.cuts_a_lit_border(mask, min_alpha));
    if triangles.indices.is_empty() || saved_area <= MIN_SAVING * whole.area() || shows_its_cuts {
        return None;
    }
    let added_vertices = triangles.vertices.len().saturating_sub(whole.vertices.len());
    let pays_from = (PIXELS_PER_VERTEX * added_vertices as f32 / saved_area).sqrt();
    let is_sharp_from = |cut: &Cut| mask.map_or(0.0, |mask| (SMEAR * cut.texels_per_metre(mask) / cut.margin) as f32);
    Some(Trimmed { triangles, min_pixels_per_metre: cuts.iter().map(is_sharp_from).fold(pays_from, f32::max) })
}

fn edges<T: Copy>([a, b, c]: [T; 3]) -> [[T; 2]; 3] {
    [[b, c], [c, a], [a, b]]
}

fn cut(whole: &Triangles, mask: Option<&Mask>, min_alpha: Option<f32>) -> Vec<Cut> {
    let positions = whole.vertices.iter().map(|vertex| vertex.position).collect();
    let data = MeshData { positions, indices: whole.indices.clone(), ..MeshData::default() };
    let vertex = |index: u32| whole.vertices[index as usize];
    let texel = |index: u32| mask.map_or(DVec2::ZERO, |mask| mask.texel_of(vertex(index).uv));
    let borders: HashSet<[u32; 2]> = data.borders().into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    // All triangles of a piece are cut by the same lines.
    let pieces = data.pieces();
    let mut windows: HashMap<usize, [DVec2; 2]> = HashMap::new();
    for &index in &data.indices {
        let [low, high] = windows.entry(pieces[index as usize]).or_insert([texel(index); 2]);
        (*low, *high) = (low.min(texel(index)), high.max(texel(index)));
    }
    let mut lines_by_window = HashMap::new();
    let cut_one = |&(mut corners): &[u32; 3]| {
        // One order for both sides of an edge gives the same rounding on both.
        corners.sort_by_key(|&index| position_key(vertex(index).position));
        let mut left = DVec3::AXES.to_vec();
        if let Some(least) = min_alpha {
            let excess = DVec3::from(corners.map(|index| f64::from(least - vertex(index).alpha)));
            left = if excess.min_element() >= 0.0 { Vec::new() } else { clip(&left, excess) };
        }
        let window = windows[&pieces[corners[0] as usize]];
        let key = window.map(|corner| corner.to_array().map(f64::to_bits));
        let (lines, margin) = lines_by_window
            .entry(key)
            .or_insert_with(|| mask.map_or((Vec::new(), f64::MAX), |mask| lines(mask, window)));
        let left = lines.iter().fold(left, |left, line| clip(&left, line.excess(corners.map(texel))));
        Cut {
            corners: corners.map(vertex),
            borders: edges(corners).map(|edge| borders.contains(&edge)),
            left,
            margin: *margin,
        }
    };
    data.indices.as_chunks::<3>().0.iter().map(cut_one).collect()
}

impl Cut {
    /// What is left, as the corners of triangles.
    fn fan(&self) -> Vec<Vertex> {
        let corners = self.corners.map(bytemuck::cast::<_, [f32; size_of::<Vertex>() / 4]>);
        let blend = |weights: DVec3| -> Vertex {
            let number = |at: usize| DVec3::from(corners.map(|corner| f64::from(corner[at]))).dot(weights) as f32;
            let numbers: [f32; size_of::<Vertex>() / 4] = std::array::from_fn(number);
            Vertex { role: self.corners[0].role, ..bytemuck::cast(numbers) }
        };
        (2..self.left.len()).flat_map(|corner| [0, corner - 1, corner]).map(|corner| blend(self.left[corner])).collect()
    }

    /// The most texels that a metre of the triangle crosses.
    fn texels_per_metre(&self, mask: &Mask) -> f64 {
        let [a, b, c] = self.corners.map(|corner| (corner.position.as_dvec3(), mask.texel_of(corner.uv)));
        let (first, second) = (b.0 - a.0, c.0 - a.0);
        let gradient = |axis: usize| (second * (b.1 - a.1)[axis] - first * (c.1 - a.1)[axis]).length();
        gradient(0).max(gradient(1)) / first.cross(second).length().max(1e-30)
    }

    fn cuts_a_lit_border(&self, mask: Option<&Mask>, min_alpha: Option<f32>) -> bool {
        let is_dark = |[a, b]: [Vertex; 2]| {
            min_alpha.is_some_and(|least| a.alpha.max(b.alpha) <= least)
                || mask.is_some_and(|mask| mask.hides(mask.texel_of(a.uv), mask.texel_of(b.uv)))
        };
        let is_cut = |edge: usize| self.left.iter().any(|weights| weights[edge] == 0.0 && weights.max_element() < 1.0);
        (0..3).any(|edge| self.borders[edge] && is_cut(edge) && !is_dark(edges(self.corners)[edge]))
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
        if area_of(&left) - area_of(&clipped) > 2.0 * MIN_SIDE_SAVING {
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
    polygon::clip(polygon, |weights: DVec3| -weights.dot(excess)).collect()
}

/// A polygon's area, where its triangle has 1.
fn area_of(polygon: &[DVec3]) -> f64 {
    polygon::edges(polygon).map(|[from, to]| from.truncate().perp_dot(to.truncate())).sum::<f64>().abs()
}
