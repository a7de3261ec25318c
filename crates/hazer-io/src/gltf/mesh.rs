//! A glTF file as one effect mesh.

use gltf::json::mesh::{Primitive, Semantic};
use hazer::glam::{Affine3A, Vec3, Vec4, Vec4Swizzles};
use hazer::{Bounds, Mesh, MeshData, Role, Volume, limits};
use serde_json::Value;

use super::material::uv_mapping;
use super::nodes::Placed;
use super::pose::PosedIn;
use super::primitive::{Allowance, accessor};
use super::{AIR, COLOR_SCALE, Gltf, NORMAL_LENGTH, PIVOT, Problem, ROLE, VOLUME, damaged};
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
        for placed in self.placed_nodes(name)? {
            let primitives = self.primitives(placed.node, &mut allowance)?;
            if !primitives.is_empty() {
                nodes.push(self.read_node(placed, &primitives)?);
            }
        }
        Ok(nodes)
    }

    fn read_node(&self, placed: Placed<'_>, primitives: &[&Primitive]) -> Result<MeshNode, Problem> {
        let (mut data, mut posed_in, mut is_quantised) = (MeshData::default(), PosedIn::Node, false);
        for primitive in primitives {
            let mut triangles = self.painted_triangles(primitive)?;
            posed_in = self.pose(placed.node, primitive, &mut triangles)?;
            is_quantised |=
                accessor(primitive, Semantic::Positions).map_or(Ok(false), |index| self.is_quantised(index))?;
            data.append(triangles);
        }
        check_finite(&data)?;
        let mut origin = Vec3::ZERO;
        let transform = match posed_in {
            PosedIn::File => Affine3A::IDENTITY,
            PosedIn::Node if is_quantised => {
                data = dequantised(data, &placed.local);
                origin = likely_origin(&data);
                placed.parent
            }
            PosedIn::Node => placed.transform(),
        };
        if data.pivots.is_empty() {
            data.pivots = data.natural_pivots(origin);
        }
        let extras = placed.node.mesh.and_then(|mesh| self.root.get(mesh)?.extras.as_ref());
        let extras: Value = extras.and_then(|extras| serde_json::from_str(extras.get()).ok()).unwrap_or_default();
        data.volume = volume(&extras[VOLUME]);
        let air = serde_json::from_value::<Vec<f32>>(extras[AIR].clone()).unwrap_or_default();
        data.air = hazer::Air::from_numbers(&air);
        if let Some(scale) = extras[COLOR_SCALE].as_f64() {
            data.colors.iter_mut().for_each(|color| *color *= Vec3::splat(scale as f32).extend(1.0));
        }
        Ok(MeshNode { name: placed.node.name.clone().unwrap_or_default(), data, transform })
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
        // Packers keep the true range of their UVs in the material.
        let (_, uv_transform) = uv_mapping(primitive.material.and_then(|material| self.root.get(material)));
        data.uvs.iter_mut().for_each(|uv| *uv = uv_transform.transform_point2(*uv));
        let lengths = self.attribute(primitive, Semantic::Extras(NORMAL_LENGTH.into()), &[1])?;
        data.normals.iter_mut().zip(lengths).for_each(|(normal, length)| *normal *= length.x);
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

fn check_finite(data: &MeshData) -> Result<(), Problem> {
    let attributes: [(&str, &[f32]); 4] = [
        ("POSITION", bytemuck::cast_slice(&data.positions)),
        ("NORMAL", bytemuck::cast_slice(&data.normals)),
        ("TEXCOORD_0", bytemuck::cast_slice(&data.uvs)),
        ("COLOR_0", bytemuck::cast_slice(&data.colors)),
    ];
    match attributes.iter().find(|(_, numbers)| !numbers.iter().all(|number| number.is_finite())) {
        Some((name, _)) => Err(format!("{name} holds NaN or infinity; export it again")),
        None => Ok(()),
    }
}

/// A quantised mesh's node turns its whole numbers back into metres. That scale is not the
/// artist's, so it must not shorten the normals that vertices move along.
fn dequantised(data: MeshData, node: &Affine3A) -> MeshData {
    let lengths: Vec<f32> = data.normals.iter().map(|normal| normal.length()).collect();
    let mut data = data.transformed(node);
    data.normals
        .iter_mut()
        .zip(lengths)
        .for_each(|(normal, length)| *normal *= length / normal.length().max(f32::MIN_POSITIVE));
    data
}

/// Packing moves a mesh's own origin to a corner. Its parent's is the old one, if it lies near.
fn likely_origin(data: &MeshData) -> Vec3 {
    let Some(bounds) = Bounds::around(data.positions.iter().copied()) else { return Vec3::ZERO };
    let is_near = bounds.distances_from(Vec3::ZERO.into())[0] <= 0.5 * bounds.half_size().length();
    if is_near { Vec3::ZERO } else { bounds.center().into() }
}

/// Reads what [`encode_mesh`](super::encode_mesh) wrote into a mesh's extras.
fn volume(numbers: &Value) -> Option<Volume> {
    let numbers: Vec<f32> = serde_json::from_value(numbers.clone()).ok()?;
    let vector = |first: usize| numbers.get(first..first + 3).map(Vec3::from_slice);
    let section = vector(8).zip(vector(11)).map(<[Vec3; 2]>::from);
    Some(Volume { start: vector(0)?, end: vector(3)?, radii: numbers.get(6..8)?.try_into().ok()?, section })
}
