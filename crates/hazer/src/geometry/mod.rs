//! Meshes as the GPU holds them: only the fields that a shader reads, in submeshes that a view picks from.

mod outline;
mod vertices;

mod patches;
mod trim;

mod buffers;

pub use buffers::{Geometry, Submesh};
pub(crate) use buffers::{GeometryBuilder, GeometryRecipe};
pub(crate) use outline::{Mask, Outline};
pub(crate) use patches::{Patch, patches};
pub(crate) use trim::{by_alpha, trim};
pub(crate) use vertices::{Triangles, VertexUse};
