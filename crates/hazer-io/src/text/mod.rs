//! TOML, read with the place of every value and written with comments.

mod node;
mod read;
pub mod write;

pub(crate) use node::{Document, Node};
pub(crate) use read::{Context, read_params, read_variant};
