//! Scene and material files.

mod file;
mod header;

mod assets;
mod camera;

mod parts;

mod objects;

mod findings;
mod load;
mod spelled_out;

pub use assets::Loader;
pub use file::{EffectOrigin, EffectSource, MeshFile, ObjectSource, PartSource, SceneFile};
pub use header::FORMAT_VERSION;
pub use load::{FileKind, GameFile, load_keys, load_scene, load_settings};
pub use spelled_out::SpelledPart;
