//! Scene, effect and material files as Godot's resources.

mod project;

mod resource;

mod export;
mod loader;

pub use export::HazeExport;
pub use loader::HazeLoader;
pub use resource::{Contents, HazeEffect};
