//! A glTF file as one effect mesh.

use gltf::json::mesh::{Primitive, Semantic};
use hazer::glam::{Vec3, Vec4, Vec4Swizzles};
use hazer::{Mesh, MeshData, Role, Volume, limits};

use super::primitive::Allowance;
use super::{Gltf, PIVOT, Problem, ROLE, VOLUME, damaged};
use crate::{Diagnostic, MeshNode};

impl Gltf {
    /// All triangles of the default scene as one mesh, or those of the node `name` and its
    /// children. Either way they lie where the file's transforms put them.
    pub fn mesh(&self, name: Option<&str>) -> Result<Mesh, Diagnostic> {
        MeshNode::merge(self.nodes(name)?, name).map_err(|problem| self.fail(problem))
    }

    /// As [`mesh`](Self::mesh), node by node.
    pub fn nodes(&self, name: Option<&str>) -> Result<Vec<MeshNode>, Diagnostic> {
        self.read_nodes(name).map_err(|problem| self.fail(problem))
    }

    fn read_nodes(&self, name: Option<&str>) -> Result<Vec<MeshNode>, Problem> {
        let mut allowance = Allowance::new(limits::MESH_VERTICES, limits::MESH_TRIANGLES);
        let mut nodes = Vec::new();
        for (node, transform) in self.placed_nodes(name)? {
            let mut data = MeshData::default();
            for primitive in self.primitives(node, &mut allowance)? {
                data.append(self.painted_triangles(primitive)?);
            }
            if data.indices.is_empty() {
                continue;
            }
            if data.pivots.is_empty() {
                data.pivots = data.natural_pivots(Vec3::ZERO);
            }
            let extras = node.mesh.and_then(|mesh| self.root.get(mesh)?.extras.as_ref());
            data.volume = extras.and_then(|extras| volume(extras.get()));
            nodes.push(MeshNode { name: node.name.clone().unwrap_or_default(), data, transform });
        }
        Ok(nodes)
    }

    fn painted_triangles(&self, primitive: &Primitive) -> Result<MeshData, Problem> {
        let mut data = self.triangles(primitive, 0, 0)?;
        // When a material does not use the paint, Blender writes it behind a white first set.
        if data.colors.iter().all(|&color| color == Vec4::ONE) {
            let second = self.triangles(primitive, 0, 1)?;
            if !second.colors.is_empty() {
                data = second;
            }
        }
        data.pivots =
            self.attribute(primitive, Semantic::Extras(PIVOT.into()), &[3])?.into_iter().map(Vec4::xyz).collect();
        if data.pivots.is_empty() {
            let sizes: Vec<_> =
                self.attribute(primitive, Semantic::TexCoords(1), &[2])?.into_iter().map(Vec4::xy).collect();
            data.pivots = data.billboard_pivots(&sizes).unwrap_or_default();
        }
        let role = |number: Vec4| Role::ALL.get(number.x as usize).copied().ok_or_else(|| damaged("_ROLE is unknown"));
        data.roles = self
            .attribute(primitive, Semantic::Extras(ROLE.into()), &[1])?
            .into_iter()
            .map(role)
            .collect::<Result<_, _>>()?;
        Ok(data)
    }
}

/// Reads what [`encode_mesh`](super::encode_mesh) wrote into a mesh's extras.
fn volume(extras: &str) -> Option<Volume> {
    let mut extras: serde_json::Value = serde_json::from_str(extras).ok()?;
    let numbers: Vec<f32> = serde_json::from_value(extras.get_mut(VOLUME)?.take()).ok()?;
    let vector = |first: usize| numbers.get(first..first + 3).map(Vec3::from_slice);
    let section = vector(8).zip(vector(11)).map(<[Vec3; 2]>::from);
    Some(Volume { start: vector(0)?, end: vector(3)?, radii: numbers.get(6..8)?.try_into().ok()?, section })
}
