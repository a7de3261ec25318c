//! Reads one primitive as plain triangles.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};
use hazer::MeshData;
use hazer::glam::{DVec4, Vec4, Vec4Swizzles};

use super::{Gltf, Problem, damaged};

/// The vertices and triangles that may still be read.
pub(super) struct Allowance {
    limits: [usize; 2],
    used: [u64; 2],
}

impl Allowance {
    pub fn new(vertices: usize, triangles: usize) -> Self {
        Self { limits: [vertices, triangles], used: [0; 2] }
    }

    fn spend(&mut self, counts: [u64; 2]) -> Result<(), Problem> {
        for (index, kind) in ["vertices", "triangles"].into_iter().enumerate() {
            self.used[index] = self.used[index].saturating_add(counts[index]);
            if self.used[index] > self.limits[index] as u64 {
                return Err(format!("it has more than the limit of {} {kind}; simplify it", self.limits[index]));
            }
        }
        Ok(())
    }
}

pub(super) fn accessor(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

impl Gltf {
    /// The node's primitives that are made of triangles, charged to `allowance` before any is read.
    pub(super) fn primitives(&self, node: &json::Node, allowance: &mut Allowance) -> Result<Vec<&Primitive>, Problem> {
        let mut found = Vec::new();
        for primitive in node.mesh.map(|mesh| self.get(mesh)).transpose()?.into_iter().flat_map(|mesh| &mesh.primitives)
        {
            let Some(positions) = accessor(primitive, Semantic::Positions) else { continue };
            let vertices = self.get(positions)?.count.0;
            let corners = self.get(primitive.indices.unwrap_or(positions))?.count.0;
            let triangles = match primitive.mode {
                Valid(Mode::Triangles) => corners / 3,
                Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
                _ => continue,
            };
            if triangles > 0 {
                allowance.spend([vertices, triangles])?;
                found.push(primitive);
            }
        }
        Ok(found)
    }

    /// An attribute's values; empty if the primitive has none.
    pub(super) fn attribute(
        &self,
        primitive: &Primitive,
        semantic: Semantic,
        widths: &[usize],
    ) -> Result<Vec<Vec4>, Problem> {
        let name = semantic.to_string();
        let Some((index, positions)) = accessor(primitive, semantic).zip(accessor(primitive, Semantic::Positions))
        else {
            return Ok(Vec::new());
        };
        self.per_vertex(index, &name, self.get(positions)?.count.0 as usize, widths)
    }

    /// The values of an accessor that must have `count` of them, of one of these widths.
    pub(super) fn per_vertex(
        &self,
        index: Index<Accessor>,
        name: &str,
        count: usize,
        widths: &[usize],
    ) -> Result<Vec<Vec4>, Problem> {
        if self.get(index)?.count.0 != count as u64 || !widths.contains(&self.width(index)?) {
            return Err(damaged(format!("{name} has the wrong type or count")));
        }
        self.elements(index, |numbers| DVec4::from(numbers).as_vec4())
    }

    /// The standard attributes, with UVs and colours from the sets of those numbers.
    pub(super) fn triangles(&self, primitive: &Primitive, uv_set: u32, color_set: u32) -> Result<MeshData, Problem> {
        let vectors = |semantic| {
            Ok::<Vec<_>, Problem>(self.attribute(primitive, semantic, &[3])?.into_iter().map(Vec4::xyz).collect())
        };
        let positions = vectors(Semantic::Positions)?;
        let corners = match primitive.indices {
            Some(indices) => self.elements(indices, |numbers| numbers[0] as u32)?,
            None => (0..positions.len() as u32).collect(),
        };
        if let Some(index) = corners.iter().find(|&&index| index as usize >= positions.len()) {
            return Err(damaged(format!("a triangle uses vertex {index} of {}", positions.len())));
        }
        let thirds = 2..corners.len();
        let indices = match primitive.mode {
            Valid(Mode::TriangleStrip) => {
                thirds.flat_map(|i| [corners[i - 2 + i % 2], corners[i - 1 - i % 2], corners[i]]).collect()
            }
            Valid(Mode::TriangleFan) => thirds.flat_map(|i| [corners[0], corners[i - 1], corners[i]]).collect(),
            _ => corners.as_chunks::<3>().0.concat(),
        };
        let color_width =
            accessor(primitive, Semantic::Colors(color_set)).map(|colors| self.width(colors)).transpose()?;
        Ok(MeshData {
            positions,
            normals: vectors(Semantic::Normals)?,
            uvs: self.attribute(primitive, Semantic::TexCoords(uv_set), &[2])?.into_iter().map(Vec4::xy).collect(),
            colors: self.attribute(primitive, Semantic::Colors(color_set), &[3, 4])?,
            alpha_missing: color_width != Some(4),
            indices,
            ..MeshData::default()
        })
    }
}
