//! Puts a primitive into the pose that its file gives it: morph weights, then its skin.

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{self, Index};
use hazer::MeshData;
use hazer::glam::{Affine3A, Mat4, Vec4Swizzles};

use super::nodes::local_transform;
use super::{Gltf, Problem, damaged};

/// The space that a posed primitive's vertices are in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PosedIn {
    Node,
    /// Joints place a skinned mesh, and its own node's transform does not count.
    File,
}

impl Gltf {
    pub(super) fn pose(
        &self,
        node: &json::Node,
        primitive: &Primitive,
        data: &mut MeshData,
    ) -> Result<PosedIn, Problem> {
        self.morph(node, primitive, data)?;
        match node.skin {
            Some(skin) => self.skin(skin, primitive, data),
            None => Ok(PosedIn::Node),
        }
    }

    fn morph(&self, node: &json::Node, primitive: &Primitive, data: &mut MeshData) -> Result<(), Problem> {
        let of_mesh = || self.root.get(node.mesh?)?.weights.as_ref();
        let weights = node.weights.as_ref().or_else(of_mesh).into_iter().flatten();
        for (target, &weight) in primitive.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            let count = data.positions.len();
            for (values, offsets) in [(&mut data.positions, target.positions), (&mut data.normals, target.normals)] {
                let Some(offsets) = offsets else { continue };
                for (value, offset) in values.iter_mut().zip(self.per_vertex(offsets, "a morph target", count, &[3])?) {
                    *value += offset.xyz() * weight;
                }
            }
        }
        Ok(())
    }

    fn skin(&self, skin: Index<json::Skin>, primitive: &Primitive, data: &mut MeshData) -> Result<PosedIn, Problem> {
        let joints = self.joint_matrices(self.get(skin)?)?;
        let mut blends = Vec::new();
        for set in 0.. {
            let indices = self.attribute(primitive, Semantic::Joints(set), &[4])?;
            let weights = self.attribute(primitive, Semantic::Weights(set), &[4])?;
            if indices.is_empty() || weights.is_empty() {
                break;
            }
            blends.resize(indices.len(), Mat4::ZERO);
            for ((blend, indices), weights) in blends.iter_mut().zip(indices).zip(weights) {
                for slot in (0..4).filter(|&slot| weights[slot] != 0.0) {
                    let joint =
                        joints.get(indices[slot] as usize).ok_or_else(|| damaged("a vertex has an unknown joint"))?;
                    *blend += *joint * weights[slot];
                }
            }
        }
        for (position, blend) in data.positions.iter_mut().zip(&blends) {
            *position = Affine3A::from_mat4(*blend).transform_point3(*position);
        }
        for (normal, blend) in data.normals.iter_mut().zip(&blends) {
            *normal = Affine3A::from_mat4(*blend).transform_vector3(*normal);
        }
        Ok(if blends.is_empty() { PosedIn::Node } else { PosedIn::File })
    }

    /// For each joint, the transform from the mesh as it was bound to the file's space.
    fn joint_matrices(&self, skin: &json::Skin) -> Result<Vec<Mat4>, Problem> {
        let unbind = skin.inverse_bind_matrices.map(|index| self.matrices(index, skin.joints.len())).transpose()?;
        let matrix = |(slot, &joint): (usize, &Index<json::Node>)| {
            let local = local_transform(self.get(joint)?);
            let unbind = unbind.as_ref().map_or(Mat4::IDENTITY, |matrices| matrices[slot]);
            Ok(Mat4::from(self.parents[joint.value()] * local) * unbind)
        };
        skin.joints.iter().enumerate().map(matrix).collect()
    }
}
