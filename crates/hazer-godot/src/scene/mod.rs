//! Reads one world's nodes, and reports them to the runtime.

mod materials;
mod meshes;

mod assets;
mod shapes;

mod effects;
mod environment;
mod geometry;
mod lights;
mod lit_air;

pub use effects::{Clock, Effects, Staging};
pub use environment::{Skies, Surroundings};
pub use geometry::{Geometry, Transparent};
pub use lights::Lights;
pub use lit_air::LitAir;
