//! glTF files, as effect meshes and as levels.
//!
//! The `gltf` crate parses the JSON. Its accessor reader and validator panic on some damaged
//! files and refuse quantised ones, so every index and range is checked here as it is used.

mod accessor;
mod document;
mod instances;
mod level;
mod material;
mod mesh;
mod meshopt;
mod nodes;
mod pose;
mod primitive;
mod write;

use std::path::{Path, PathBuf};

use gltf::json::root::Get;
use gltf::json::{Index, Root};
use hazer::glam::Affine3A;
pub use write::{BAKE_GENERATOR, GENERATOR, encode_level, encode_mesh, encode_meshes};

use crate::{Diagnostic, Files, files, limits};

/// What is wrong with the file, as the rest of a message that starts with its path.
type Problem = String;

// The attributes and the key in `extras` that carry what only generated meshes have.
const PIVOT: &str = "PIVOT";
const ROLE: &str = "ROLE";
const VOLUME: &str = "hazer_volume";
const AIR: &str = "hazer_air";
// The same for what glTF forbids: normals that are not of unit length, and colours above 1.
const NORMAL_LENGTH: &str = "NORMAL_LENGTH";
const COLOR_SCALE: &str = "hazer_color_scale";

/// A `.glb` or `.gltf` file with its buffers.
pub struct Gltf {
    path: PathBuf,
    root: Root,
    buffers: Vec<Vec<u8>>,
    /// For each node, the transform from its parent's space to the file's.
    parents: Vec<Affine3A>,
}

fn damaged(what: impl std::fmt::Display) -> Problem {
    format!("the glTF file is truncated or damaged ({what}); export it again")
}

impl Gltf {
    /// Reads the file and the buffers that it names.
    pub fn load(path: &Path, files: &mut dyn Files) -> Result<Self, Diagnostic> {
        let bytes = files::read(files, path, limits::ASSET_BYTES)?;
        let (root, mut embedded) = document::parse(&bytes).map_err(|problem| Diagnostic::in_file(path, problem))?;
        let mut model = Self { path: path.into(), root, buffers: Vec::new(), parents: Vec::new() };
        for buffer in &model.root.buffers {
            if meshopt::is_fallback(buffer) {
                model.buffers.push(Vec::new());
                continue;
            }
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
        model.unpack_views().map_err(|problem| model.fail(problem))?;
        model.parents = model.parent_transforms().map_err(|problem| model.fail(problem))?;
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
}
