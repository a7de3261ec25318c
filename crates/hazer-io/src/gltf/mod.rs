//! glTF files, as effect meshes and as levels.
//!
//! The `gltf` crate parses the JSON. Its accessor reader and validator panic on some damaged
//! files and refuse quantised ones, so every index and range is checked here as it is used.

mod accessor;
mod instances;
mod level;
mod mesh;
mod primitive;
mod write;

use std::path::{Path, PathBuf};

use gltf::json::root::Get;
use gltf::json::{self, Index, Root};
use hazer::glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
pub use write::{BAKE_GENERATOR, GENERATOR, encode_level, encode_mesh, encode_meshes};

use crate::{Diagnostic, Files, files, limits, nearest};

/// What is wrong with the file, as the rest of a message that starts with its path.
type Problem = String;

// The attributes and the key in `extras` that carry what only generated meshes have.
const PIVOT: &str = "PIVOT";
const ROLE: &str = "ROLE";
const VOLUME: &str = "hazer_volume";

/// A `.glb` or `.gltf` file with its buffers.
pub struct Gltf {
    path: PathBuf,
    root: Root,
    buffers: Vec<Vec<u8>>,
}

fn damaged(what: impl std::fmt::Display) -> Problem {
    format!("the glTF file is truncated or damaged ({what}); export it again")
}

impl Gltf {
    /// Reads the file and the buffers that it names.
    pub fn load(path: &Path, files: &mut dyn Files) -> Result<Self, Diagnostic> {
        let bytes = files::read(files, path, limits::ASSET_BYTES)?;
        let (root, mut embedded) = parse(&bytes).map_err(|problem| Diagnostic::in_file(path, problem))?;
        let mut model = Self { path: path.into(), root, buffers: Vec::new() };
        for buffer in &model.root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => model.fetch(uri, files)?,
                None => embedded.take().unwrap_or_default(),
            };
            if buffer.uri.is_some() && (bytes.len() as u64) < buffer.byte_length.0 {
                let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:")).unwrap_or("a buffer");
                return Err(model.fail(damaged(format!(
                    "{name} has {} of {} bytes",
                    bytes.len(),
                    buffer.byte_length.0
                ))));
            }
            model.buffers.push(bytes);
        }
        Ok(model)
    }

    /// The program that wrote the file.
    pub fn generator(&self) -> Option<&str> {
        self.root.asset.generator.as_deref()
    }

    /// The names of its nodes.
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.root.nodes.iter().map(|node| node.name.as_deref().unwrap_or_default())
    }

    fn fail(&self, problem: Problem) -> Diagnostic {
        Diagnostic::in_file(&self.path, problem)
    }

    fn fetch(&self, uri: &str, files: &mut dyn Files) -> Result<Vec<u8>, Diagnostic> {
        if let Ok(url) = data_url::DataUrl::process(uri) {
            return url.decode_to_vec().map(|decoded| decoded.0).map_err(|error| self.fail(damaged(error)));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        files::read(files, &files::resolve(&self.path, &name), limits::ASSET_BYTES)
            .map_err(|error| self.fail(format!("it needs {error}")))
    }

    fn get<T>(&self, index: Index<T>) -> Result<&T, Problem>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        self.root.get(index).ok_or_else(|| damaged(format!("there is no {kind} {index}")))
    }

    /// The nodes of the default scene with their world transforms, in file order. With `name`,
    /// the first node of that name in any scene, and all below it. An instanced node repeats.
    fn placed_nodes(&self, name: Option<&str>) -> Result<Vec<(&json::Node, Affine3A)>, Problem> {
        let nodes = &self.root.nodes;
        let mut is_child = vec![false; nodes.len()];
        for &child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            self.get(child)?;
            if std::mem::replace(&mut is_child[child.value()], true) {
                return Err(damaged(format!("node {child} has two parents")));
            }
        }
        let names = || self.node_names();
        let wanted = name.map(|name| {
            let unknown =
                || format!("no node is named `{name}`; {}", nearest(name, names().filter(|name| !name.is_empty())));
            names().position(|other| other == name).ok_or_else(unknown)
        });
        let wanted = wanted.transpose()?;

        let scene = self.root.scenes.get(self.root.scene.map_or(0, |scene| scene.value())).filter(|_| wanted.is_none());
        let roots: Vec<_> = match scene {
            Some(scene) => scene.nodes.clone(),
            None => (0..nodes.len()).filter(|&index| !is_child[index]).map(|index| Index::new(index as u32)).collect(),
        };
        let mut pending: Vec<_> =
            roots.into_iter().rev().map(|root| (root, Affine3A::IDENTITY, wanted.is_none())).collect();
        let (mut placed, mut seen) = (Vec::new(), vec![false; nodes.len()]);
        while let Some((index, parent, is_below)) = pending.pop() {
            let node = self.get(index)?;
            if std::mem::replace(&mut seen[index.value()], true) {
                return Err(damaged(format!("node {index} is in the scene twice")));
            }
            let (transform, is_wanted) = (parent * local_transform(node), is_below || wanted == Some(index.value()));
            if is_wanted {
                let copies = self.instances(node, limits::INSTANCES.saturating_sub(placed.len()))?;
                placed.extend(copies.into_iter().map(|copy| (node, transform * copy)));
            }
            pending.extend(node.children.iter().flatten().rev().map(|&child| (child, transform, is_wanted)));
        }
        Ok(placed)
    }
}

fn local_transform(node: &json::Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |turn| Quat::from_vec4(Vec4::from(turn.0).normalize_or(Vec4::W))),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

/// The JSON, and the binary chunk of a `.glb`.
fn parse(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>), Problem> {
    let (text, embedded) = if bytes.starts_with(b"glTF") {
        // The crate subtracts its 12-byte header from this length unchecked.
        if bytes.get(8..12).is_none_or(|length| length[0] < 12 && length[1..] == [0; 3]) {
            return Err(damaged("its header is cut short"));
        }
        let glb = gltf::Glb::from_slice(bytes).map_err(damaged)?;
        (glb.json, glb.bin.map(Into::into))
    } else {
        (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).into(), None)
    };
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err("this is not a glTF file; export it as .glb or .gltf".into());
    }
    let root = Root::from_slice(&text).map_err(damaged)?;
    for extension in &root.extensions_required {
        let advice = match extension.as_str() {
            "KHR_draco_mesh_compression" => {
                "export it without Draco compression (in Blender: turn off Data > Compression)"
            }
            "EXT_meshopt_compression" | "KHR_meshopt_compression" => "export it without meshopt compression",
            // The rest leave the triangles as they are.
            _ => continue,
        };
        return Err(format!("it needs {extension}, which Hazer does not read; {advice}"));
    }
    Ok((root, embedded))
}
