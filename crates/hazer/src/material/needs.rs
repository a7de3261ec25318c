//! What a material reads and its mesh lacks.

use super::Shading;
use super::finding::{Fault, Finding};
use crate::Mesh;

const EXPORT_COLORS: &str = "export it with them (in Blender: Data > Mesh > Vertex Colors > Use Vertex Color: Active, and Data > Material > Materials: No Export)";

/// The end of a fix that `hazer repair` can make too.
pub(crate) fn or_repair(shading: &dyn Shading) -> String {
    shading.travel().map_or(String::new(), |travel| format!(", or mend a copy with `{}`", travel.repair))
}

pub(crate) fn missing_data(shading: &dyn Shading, mesh: &Mesh) -> Vec<Finding> {
    let (data, moves) = (mesh.data(), shading.travel().map(|travel| travel.key));
    let has_colors = !data.colors.is_empty();
    let export_colors = || format!("{EXPORT_COLORS}{}", or_repair(shading));
    let normals = moves.filter(|_| !mesh.has_normals()).map(|key| {
        Fault::MissingNormals.found(
            format!("`{key}` moves vertices along their normals, and the mesh has none"),
            format!("export it with normals (in Blender: Data > Mesh > Normals){}", or_repair(shading)),
        )
    });
    let colors = moves.or(shading.needs_vertex_colors()).filter(|_| !has_colors).map(|key| {
        Fault::MissingVertexColors.found(
            format!("`{key}` reads vertex colors and their alpha, and the mesh has none, so white is used"),
            export_colors(),
        )
    });
    let alpha = moves.or(shading.needs_vertex_alpha()).filter(|_| has_colors && data.alpha_missing).map(|key| {
        Fault::MissingVertexAlpha.found(
            format!("`{key}` reads vertex alpha, and the mesh's colors have no alpha values, so 1 is used"),
            export_colors(),
        )
    });
    let uvs = (data.uvs.is_empty() && shading.textures().iter().any(Option::is_some)).then(|| {
        Fault::MissingUvs.found(
            "the material has a texture, and the mesh has no UVs",
            "export it with them (in Blender: Data > Mesh > UVs)",
        )
    });
    [normals, colors, alpha, uvs].into_iter().flatten().collect()
}
