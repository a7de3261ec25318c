//! Materials on the game's own meshes.

use bevy::mesh::{Mesh, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use hazer::MeshData;

use crate::assets::HazeMaterial;
use crate::components::HazeMaterial3d;

/// Put beside a glTF's `WorldAssetRoot`, it draws the meshes of the named nodes with these
/// materials in place of their own.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Default, PartialEq)]
pub struct HazeNodeMaterials(pub Vec<(String, Handle<HazeMaterial>)>);

impl HazeNodeMaterials {
    /// One node's material.
    pub fn new(node: impl Into<String>, material: Handle<HazeMaterial>) -> Self {
        Self::default().with(node, material)
    }

    /// Adds another node's.
    pub fn with(mut self, node: impl Into<String>, material: Handle<HazeMaterial>) -> Self {
        self.0.push((node.into(), material));
        self
    }
}

pub(crate) fn paint_named_nodes(
    mut commands: Commands,
    new_meshes: Query<Entity, Added<Mesh3d>>,
    changed_roots: Query<Entity, Changed<HazeNodeMaterials>>,
    roots: Query<&HazeNodeMaterials>,
    meshes: Query<(), With<Mesh3d>>,
    names: Query<&Name>,
    family: Query<(Option<&ChildOf>, Option<&Children>)>,
) {
    if roots.is_empty() {
        return;
    }
    let mut pending: Vec<Entity> = changed_roots.iter().collect();
    let mut candidates: Vec<Entity> = new_meshes.iter().collect();
    while let Some(entity) = pending.pop() {
        candidates.extend(meshes.contains(entity).then_some(entity));
        pending.extend(family.get(entity).ok().and_then(|(_, children)| children).into_iter().flatten());
    }
    for mesh in candidates {
        let lineage = || std::iter::successors(Some(mesh), |&entity| Some(family.get(entity).ok()?.0?.parent()));
        let Some(HazeNodeMaterials(materials)) = lineage().find_map(|entity| roots.get(entity).ok()) else { continue };
        let named = |name: &Name| materials.iter().find(|(node, _)| node == name.as_str());
        if let Some((_, material)) = lineage().filter_map(|entity| names.get(entity).ok()).find_map(named) {
            commands.entity(mesh).remove::<MeshMaterial3d<StandardMaterial>>().insert(HazeMaterial3d(material.clone()));
        }
    }
}

/// A Bevy mesh as Hazer's.
pub(crate) fn convert(mesh: &Mesh) -> Result<hazer::Mesh, String> {
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err("the mesh must be a triangle list".into());
    }
    let gone = |_| "the mesh has left the main world; give it `RenderAssetUsages::default()`".to_owned();
    let attribute = |attribute| mesh.try_attribute_option(attribute).map_err(gone);
    let vectors = |values: Option<&VertexAttributeValues>| -> Vec<Vec3> {
        values.and_then(VertexAttributeValues::as_float3).unwrap_or_default().iter().copied().map(Vec3::from).collect()
    };
    let pairs = |values: Option<&VertexAttributeValues>| match values {
        Some(VertexAttributeValues::Float32x2(pairs)) => pairs.iter().copied().map(Vec2::from).collect(),
        _ => Vec::new(),
    };
    let positions = vectors(attribute(Mesh::ATTRIBUTE_POSITION)?);
    let mut data = MeshData {
        normals: vectors(attribute(Mesh::ATTRIBUTE_NORMAL)?),
        uvs: pairs(attribute(Mesh::ATTRIBUTE_UV_0)?),
        indices: match mesh.try_indices_option().map_err(gone)? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        },
        positions,
        ..default()
    };
    if let Some(VertexAttributeValues::Float32x4(colors)) = attribute(Mesh::ATTRIBUTE_COLOR)? {
        // Bevy reads only the first set, which Blender may fill with white to put the paint second.
        data.colors = colors.iter().copied().map(Vec4::from).collect();
        data.alpha_missing = data.colors.iter().all(|color| color.w == 1.0);
    }
    let sizes = pairs(attribute(Mesh::ATTRIBUTE_UV_1)?);
    data.pivots = data.implied_pivots(&sizes);
    hazer::Mesh::new(data).map_err(|invalid| format!("the mesh's {invalid}"))
}
