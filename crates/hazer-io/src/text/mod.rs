//! TOML, read with the place of every value and written with comments.

mod node;
mod read;
pub mod write;

#[cfg(feature = "edit")]
pub(crate) use node::turn_stray_backslashes;
pub(crate) use node::{Document, Node};
pub(crate) use read::{Context, read_params, read_variant};
