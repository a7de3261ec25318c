//! Reads and writes Hazer's scenes, materials, meshes and textures.
//!
//! ```no_run
//! let file = hazer_io::load_scene("scene.toml".as_ref(), &mut hazer_io::Disk)?;
//! for warning in &file.warnings {
//!     eprintln!("{}", warning.report());
//! }
//! let stage = file.scene.stage()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Everything is read through [`Files`], so an engine can supply its own assets.

pub mod describe;
mod diagnostic;
#[cfg(feature = "edit")]
pub mod edit;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
pub mod gltf;
pub mod image;
mod mesh_node;
mod model;
mod names;
#[cfg(feature = "write")]
mod output;
#[cfg(feature = "psd")]
mod psd;
mod scene;
mod text;
mod totals;
#[cfg(feature = "unity")]
pub mod unity;

pub use diagnostic::{Diagnostic, Place, Severity, nearest};
pub use files::{Disk, FetchedFiles, Files, MemoryFiles, confined, has_extension, too_large, without_detours};
pub use mesh_node::MeshNode;
pub use model::Model;
pub use names::FileNames;
#[cfg(feature = "write")]
pub use output::{Existing, FileSet, abandon_writes, path_from, plain_path, write_failure, write_file};
pub use scene::{
    EffectOrigin, EffectSource, FORMAT_VERSION, FileKind, GameFile, Loader, MeshFile, ObjectSource, PartSource,
    SceneFile, SpelledPart, load_keys, load_scene, load_settings,
};
pub use text::write;

/// Sizes past which files are refused. [`hazer::limits`] has the rest.
pub mod limits {
    /// Bytes in a scene or material file.
    pub const TEXT_BYTES: u64 = 128 << 20;
    /// Bytes in a mesh, level or texture file.
    pub const ASSET_BYTES: u64 = 2 << 30;
    /// Copies that a glTF file makes by `EXT_mesh_gpu_instancing`.
    pub const INSTANCES: usize = 4_000_000;
    /// Vertices in all the different meshes that one scene generates.
    pub const GENERATED_VERTICES: u64 = 4_000_000;
    /// Pixels in all the different textures that one scene generates.
    pub const GENERATED_TEXELS: u64 = 32 * 2048 * 2048;
    /// Vertices in all the effect meshes that one scene takes from files.
    pub const VERTICES_FROM_FILES: u64 = 10_000_000;
    /// Pixels in all the textures that one scene, or one level, takes from files.
    pub const TEXELS_FROM_FILES: u64 = 4 * 16_384 * 16_384;
}
