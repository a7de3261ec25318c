//! Reads a mesh's pieces as convex solids, whose planes the shader measures view rays between.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, DVec4};

use super::Triangles;
use crate::Mesh;
use crate::shader::{TABLE_WIDTH, Vertex};

/// Flat faces of one solid, at most.
pub const MOST_FACES: usize = 12;
/// Table rows of one solid: its planes, the planes that give U and V, and its diameter.
pub(crate) const SOLID_STRIDE: usize = MOST_FACES + 3;
/// As many as fit a WebGL2 texture.
const MOST_SOLIDS: usize = 2048 * TABLE_WIDTH / SOLID_STRIDE;

/// A mesh as convex solids.
pub(crate) struct Solids {
    /// The faces of the one that has most.
    pub most_faces: usize,
    pub table: Vec<[f32; 4]>,
    /// The mesh's triangles, each with the table's row for its plane.
    faces: Vec<(usize, [u32; 3])>,
}

impl Solids {
    /// `all` are the mesh's own. Each face gets its own vertices, so that the shader can drop it whole.
    pub(super) fn triangles(&self, all: &Triangles) -> Triangles {
        let corners = |&(row, triangle): &(usize, [u32; 3])| {
            triangle.map(|index| Vertex { row: row as f32, ..all.vertices[index as usize] })
        };
        Triangles::welded(self.faces.iter().flat_map(corners))
    }
}

/// The solids of a mesh, or what it fails to be.
pub(crate) fn solids(mesh: &Mesh) -> Result<Solids, String> {
    let data = mesh.data();
    let roots = data.pieces();
    let mut pieces: BTreeMap<usize, Vec<[u32; 3]>> = BTreeMap::new();
    for &triangle in data.indices.as_chunks::<3>().0 {
        pieces.entry(roots[triangle[0] as usize]).or_default().push(triangle);
    }
    if pieces.len() > MOST_SOLIDS {
        return Err(format!("allows {MOST_SOLIDS} pieces in a mesh, and this one has {}", pieces.len()));
    }
    let (mut faces, mut table, mut most_faces) = (Vec::new(), Vec::new(), 0);
    for triangles in pieces.into_values() {
        let piece = Piece::new(mesh, triangles)?;
        most_faces = piece.planes.len().max(most_faces);
        faces.extend(piece.triangles.iter().map(|&(face, triangle)| (table.len() + face, triangle)));
        let planes = (0..MOST_FACES).map(|face| piece.planes.get(face).copied().unwrap_or_default());
        table.extend(
            planes.chain(piece.uv_planes).chain([DVec4::splat(piece.diameter)]).map(|row| row.as_vec4().to_array()),
        );
    }
    Ok(Solids { most_faces, table, faces })
}

struct Piece {
    /// Unit normals point inward.
    planes: Vec<DVec4>,
    /// Each with the index of its plane.
    triangles: Vec<(usize, [u32; 3])>,
    uv_planes: [DVec4; 2],
    diameter: f64,
}

impl Piece {
    fn new(mesh: &Mesh, mut triangles: Vec<[u32; 3]>) -> Result<Self, String> {
        let point = |index: u32| mesh.data().positions[index as usize].as_dvec3();
        let corners: Vec<u32> = triangles.concat();
        let center = corners.iter().map(|&index| point(index)).sum::<DVec3>() / corners.len() as f64;
        let diameter = 2.0 * corners.iter().map(|&index| point(index).distance(center)).fold(0.0, f64::max);
        // Positions are rounded to 32 bits, more coarsely far from the origin.
        let tolerance = 2e-5 * diameter + 1e-6 * center.length();
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(point);
            (b - a).cross(c - a)
        };
        let distance = |plane: &DVec4, index: u32| plane.dot(point(index).extend(1.0));
        let fail = |problem: &str| {
            let place = center.as_vec3();
            format!(
                "needs closed convex pieces of up to {MOST_FACES} flat faces that do not touch, and the one at {place:.2} {problem}"
            )
        };

        // Large triangles come first, since their planes are the most exact.
        triangles.sort_by(|a, b| area(b).length_squared().total_cmp(&area(a).length_squared()));
        let (mut planes, mut faces, mut leak) = (Vec::new(), Vec::new(), DVec3::ZERO);
        for triangle in triangles {
            let inward = area(&triangle) * area(&triangle).dot(center - point(triangle[0])).signum();
            let Some(normal) = inward.try_normalize() else { continue };
            leak += inward;
            let holds = |plane: &DVec4| triangle.iter().all(|&index| distance(plane, index).abs() <= tolerance);
            let face = planes.iter().position(holds).unwrap_or_else(|| {
                planes.push(normal.extend(-normal.dot(point(triangle[0]))));
                planes.len() - 1
            });
            if face >= MOST_FACES {
                return Err(fail("has more"));
            }
            faces.push((face, triangle));
        }
        if planes.len() < 4 || leak.length() > 1e-3 * diameter * diameter {
            return Err(fail("is open"));
        }
        if planes.iter().any(|plane| corners.iter().any(|&index| distance(plane, index) < -0.01 * diameter)) {
            return Err(fail("is not convex"));
        }

        // Least squares extends the UVs from the surface to all of space.
        let offsets =
            || corners.iter().map(|&index| (point(index) - center, mesh.vertex(index as usize).uv.as_dvec2()));
        let spread: DMat3 = offsets()
            .map(|(offset, _)| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z))
            .sum();
        let uv_planes = [0, 1].map(|axis| {
            let mean = offsets().map(|(_, uv)| uv[axis]).sum::<f64>() / corners.len() as f64;
            let slope =
                spread.inverse_or_zero() * offsets().map(|(offset, uv)| offset * (uv[axis] - mean)).sum::<DVec3>();
            slope.extend(mean - slope.dot(center))
        });
        Ok(Self { planes, triangles: faces, uv_planes, diameter })
    }
}
