//! Meshes as the GPU holds them: plain, trimmed to what can show, or as solids of lit air.

mod outline;
mod solid;
mod trim;

use std::sync::Arc;

pub(crate) use outline::{Mask, Outline};
pub use solid::MOST_FACES;
pub(crate) use solid::{SOLID_STRIDE, solid};
pub(crate) use trim::trim;

/// Texels in one line of a geometry's table.
pub const TABLE_WIDTH: usize = 256;

/// Buffers to upload. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Geometry(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    id: u64,
    vertices: Vec<u8>,
    indices: Vec<u32>,
    table: Vec<[f32; 4]>,
}

impl Geometry {
    pub(crate) fn new(vertices: &[impl bytemuck::Pod], indices: Vec<u32>, mut table: Vec<[f32; 4]>) -> Self {
        table.resize(table.len().next_multiple_of(TABLE_WIDTH), [0.0; 4]);
        Self(Arc::new(Shared {
            id: crate::unique_id(),
            vertices: bytemuck::cast_slice(vertices).to_vec(),
            indices,
            table,
        }))
    }

    /// Equal for geometries that a host can upload once.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The vertex buffer, laid out as [`Variant::vertex_layout`](crate::shader::Variant::vertex_layout) says.
    pub fn vertices(&self) -> &[u8] {
        &self.0.vertices
    }

    /// Three indices a triangle.
    pub fn indices(&self) -> &[u32] {
        &self.0.indices
    }

    /// Data that the vertex shader looks up, as an RGBA float texture [`TABLE_WIDTH`] wide,
    /// since WebGL2 has no storage buffers. It is often empty.
    pub fn table(&self) -> &[[f32; 4]] {
        &self.0.table
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
