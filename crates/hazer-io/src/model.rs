//! A mesh file of either kind.

use std::path::Path;

use hazer::glam::Affine3A;
use hazer::{Mesh, MeshData};

use crate::gltf::Gltf;
use crate::{Diagnostic, Files};

/// One node's triangles.
#[derive(Clone, Debug)]
pub struct MeshNode {
    /// Its name, which may be empty.
    pub name: String,
    /// The triangles, in its own space.
    pub data: MeshData,
    /// From there to the file's.
    pub transform: Affine3A,
}

impl MeshNode {
    /// The nodes that were found under the node `name`, or in the whole file, as one mesh.
    pub(crate) fn merge(nodes: Vec<Self>, name: Option<&str>) -> Result<Mesh, String> {
        if nodes.is_empty() {
            let holder = name.map_or("its scene".into(), |name| format!("node `{name}`"));
            return Err(format!("{holder} has no triangles; export it with its mesh"));
        }
        let mut merged = MeshData::default();
        for node in nodes {
            merged.append(node.data.transformed(&node.transform));
        }
        Mesh::new(merged).map_err(|invalid| invalid.to_string())
    }
}

/// A glTF or FBX file, to take meshes from.
pub enum Model {
    /// A parsed glTF file.
    Gltf(Box<Gltf>),
    /// An FBX file's path and contents.
    #[cfg(feature = "fbx")]
    Fbx(std::path::PathBuf, ufbx::SceneRoot),
}

impl Model {
    /// Reads a `.glb`, `.gltf` or `.fbx` file.
    pub fn load(path: &Path, files: &mut dyn Files) -> Result<Self, Diagnostic> {
        if !crate::has_extension(path, &["fbx"]) {
            return Ok(Self::Gltf(Box::new(Gltf::load(path, files)?)));
        }
        #[cfg(feature = "fbx")]
        return crate::fbx::parse(&crate::files::read(files, path, crate::limits::ASSET_BYTES)?)
            .map(|scene| Self::Fbx(path.into(), scene))
            .map_err(|problem| Diagnostic::in_file(path, problem));
        #[cfg(not(feature = "fbx"))]
        Err(Diagnostic::in_file(path, "only Hazer's desktop tools read FBX; turn it into glTF with `hazer export`"))
    }

    /// All its triangles as one mesh, or those of the node `name` and its children.
    pub fn mesh(&self, name: Option<&str>) -> Result<Mesh, Diagnostic> {
        match self {
            Self::Gltf(gltf) => gltf.mesh(name),
            #[cfg(feature = "fbx")]
            Self::Fbx(path, _) => {
                MeshNode::merge(self.nodes(name)?, name).map_err(|problem| Diagnostic::in_file(path, problem))
            }
        }
    }

    /// As [`mesh`](Self::mesh), node by node.
    pub fn nodes(&self, name: Option<&str>) -> Result<Vec<MeshNode>, Diagnostic> {
        match self {
            Self::Gltf(gltf) => gltf.nodes(name),
            #[cfg(feature = "fbx")]
            Self::Fbx(path, scene) => {
                crate::fbx::nodes(scene, name).map_err(|problem| Diagnostic::in_file(path, problem))
            }
        }
    }
}
