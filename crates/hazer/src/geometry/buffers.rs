//! Vertex and index buffers, made once for each mesh and recipe.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashSet;

use super::outline::Outline;
use super::vertices::{Triangles, VertexUse};
use crate::Mesh;
use crate::basics::unique_id;
use crate::shader::{Attributes, TABLE_WIDTH, Texel};

/// One range of a geometry's indices. What each holds is up to its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Submesh(pub(crate) u8);

impl Submesh {
    /// Every geometry has this one, and it serves in place of any other.
    pub const WHOLE: Self = Self(0);
    /// In a geometry that [can be trimmed](Geometry::min_trimmed_scale): the mesh cut down to where it can show.
    pub(crate) const TRIMMED: Self = Self(1);
}

/// How a kind makes its geometry from a mesh.
#[derive(Clone, Debug)]
pub(crate) struct GeometryRecipe {
    /// Differs for each `build`.
    pub name: &'static str,
    pub build: fn(&Mesh, &Self, &mut GeometryBuilder),
    pub usage: VertexUse,
    /// Where the material can show. The default cuts nothing.
    pub outline: Outline,
}

/// A submesh of fewer vertices, which stands for another while that is small on screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coarse {
    submesh: Submesh,
    stands_for: Submesh,
    /// It serves while this many metres of the mesh cover at most that many pixels.
    pub size: f32,
    pub max_pixels: f32,
}

/// Buffers to upload. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Geometry(Arc<GeometryBuilder>);

/// What a recipe fills.
#[derive(Debug)]
pub(crate) struct GeometryBuilder {
    id: u64,
    recipe: GeometryRecipe,
    attributes: Attributes,
    vertices: Vec<f32>,
    vertex_count: u32,
    indices: Vec<u32>,
    /// Each one's indices, and how many vertices those use.
    submeshes: Vec<(Range<u32>, u32)>,
    /// See [`Geometry::min_trimmed_scale`].
    pub min_trimmed_scale: Option<f32>,
    coarse: Option<Coarse>,
    pub table: Vec<Texel>,
}

impl GeometryBuilder {
    /// Returns the range of their indices.
    pub fn append(&mut self, triangles: &Triangles) -> Range<u32> {
        let first_index = self.indices.len() as u32;
        for vertex in &triangles.vertices {
            let floats: &[f32] = bytemuck::cast_slice(std::slice::from_ref(vertex));
            for field in self.attributes.fields() {
                self.vertices.extend(&floats[field.offset / 4..][..field.width]);
            }
        }
        self.indices.extend(triangles.indices.iter().map(|index| self.vertex_count + index));
        self.vertex_count += triangles.vertices.len() as u32;
        first_index..self.indices.len() as u32
    }

    /// Declares the next submesh. The first is [`Submesh::WHOLE`].
    pub fn add_submesh(&mut self, indices: Range<u32>) {
        let vertex_count = match &self.indices[indices.start as usize..indices.end as usize] {
            all if all.len() == self.indices.len() => self.vertex_count,
            some => some.iter().collect::<HashSet<_>>().len() as u32,
        };
        self.submeshes.push((indices, vertex_count));
    }

    /// Appends triangles as a submesh of their own.
    pub fn append_submesh(&mut self, triangles: &Triangles) {
        let indices = self.append(triangles);
        self.submeshes.push((indices, triangles.vertices.len() as u32));
    }

    /// Appends triangles as its [`Coarse`] submesh.
    pub fn append_coarse(&mut self, triangles: &Triangles, stands_for: Submesh, size: f32, max_pixels: f32) {
        self.coarse = Some(Coarse { submesh: Submesh(self.submeshes.len() as u8), stands_for, size, max_pixels });
        self.append_submesh(triangles);
    }
}

impl Geometry {
    pub(crate) fn new(mesh: &Mesh, recipe: &GeometryRecipe, attributes: Attributes) -> Self {
        let fits = |made: &GeometryBuilder| {
            (made.attributes, made.recipe.name, made.recipe.usage, &made.recipe.outline)
                == (attributes, recipe.name, recipe.usage, &recipe.outline)
        };
        Self(mesh.derived(fits, || {
            let mut builder = GeometryBuilder {
                id: unique_id(),
                recipe: recipe.clone(),
                attributes,
                vertices: Vec::new(),
                vertex_count: 0,
                indices: Vec::new(),
                submeshes: Vec::new(),
                min_trimmed_scale: None,
                coarse: None,
                table: Vec::new(),
            };
            (recipe.build)(mesh, recipe, &mut builder);
            builder.table.resize(builder.table.len().next_multiple_of(TABLE_WIDTH), [0.0; 4]);
            builder
        }))
    }

    /// Equal for geometries that a host can upload once.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The vertex buffer, as [`ShaderVariant::attribute_widths`](crate::shader::ShaderVariant::attribute_widths) describes it.
    pub fn vertices(&self) -> &[f32] {
        &self.0.vertices
    }

    /// Three indices a triangle, of all submeshes.
    pub fn indices(&self) -> &[u32] {
        &self.0.indices
    }

    /// The indices that draw a submesh.
    pub fn index_range(&self, submesh: Submesh) -> Range<u32> {
        self.0.submeshes[usize::from(submesh.0)].0.clone()
    }

    /// How many vertices a submesh shades.
    pub fn vertex_count(&self, submesh: Submesh) -> u32 {
        self.0.submeshes[usize::from(submesh.0)].1
    }

    /// Data that the vertex shader looks up, as an RGBA float texture [`TABLE_WIDTH`] wide. It is often empty.
    pub fn table(&self) -> &[Texel] {
        &self.0.table
    }

    /// The submesh that serves instances of both.
    #[inline]
    pub(crate) fn covering(&self, a: Submesh, b: Submesh) -> Submesh {
        let contains = |outer: Submesh, inner: Submesh| {
            let [outer, inner] = [outer, inner].map(|submesh| self.index_range(submesh));
            outer.start <= inner.start && inner.end <= outer.end
        };
        let fine = |submesh| self.0.coarse.filter(|it| it.submesh == submesh).map_or(submesh, |it| it.stands_for);
        let [a, b] = if a == b { [a, b] } else { [a, b].map(fine) };
        if a == b || contains(a, b) {
            a
        } else if contains(b, a) {
            b
        } else {
            Submesh::WHOLE
        }
    }

    #[inline]
    pub(crate) fn coarse(&self) -> Option<&Coarse> {
        self.0.coarse.as_ref()
    }

    /// What is drawn in place of a submesh that is small on screen.
    #[inline]
    pub(crate) fn coarsened(&self, submesh: Submesh) -> Submesh {
        self.0.coarse.filter(|coarse| coarse.stands_for == submesh).map_or(submesh, |coarse| coarse.submesh)
    }

    #[inline]
    pub(crate) fn is_coarse(&self, submesh: Submesh) -> bool {
        self.0.coarse.is_some_and(|coarse| coarse.submesh == submesh)
    }

    /// For a geometry with a trimmed submesh: how many pixels a metre must cover for that to save more than it costs,
    /// and to hold all of the light.
    #[inline]
    pub(crate) fn min_trimmed_scale(&self) -> Option<f32> {
        self.0.min_trimmed_scale
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
