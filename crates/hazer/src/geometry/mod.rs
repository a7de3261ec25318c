//! Meshes as the GPU holds them: only the fields that a shader reads, in runs that a view picks from.

mod outline;
mod prism;
mod ribbon;
mod solid;
mod trim;
mod veil;
mod vertices;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use outline::{Mask, Outline};
pub use solid::MOST_FACES;
pub(crate) use solid::{SOLID_STRIDE, solids};
pub(crate) use vertices::{Triangles, VertexUse};

use crate::Mesh;
use crate::basics::unique_id;
use crate::shader::{Attributes, TABLE_WIDTH};

/// The triangles of a geometry that one draw uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// All of them.
    Whole,
    /// A volume's card.
    Card,
    /// A volume's caps or shell.
    Ends,
    /// What a volume shows from inside.
    Veil,
    /// The mesh cut down to where it can show.
    Trimmed,
}

impl Form {
    /// The least form that serves copies of both.
    pub(crate) fn with(self, other: Self) -> Self {
        if self == other { self } else { Self::Whole }
    }
}

/// All that a geometry is made from, beside its mesh.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GeometryRecipe {
    pub attributes: Attributes,
    pub usage: VertexUse,
    /// Where the material can show. The default cuts nothing.
    pub outline: Outline,
    pub has_veil: bool,
}

/// Buffers to upload. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Geometry(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    id: u64,
    recipe: GeometryRecipe,
    vertices: Vec<f32>,
    indices: Vec<u32>,
    /// By [`Form`].
    runs: [Run; 5],
    least_pixels_per_metre: f32,
    table: Vec<[f32; 4]>,
}

#[derive(Clone, Debug, Default)]
struct Run {
    indices: Range<u32>,
    vertex_count: u32,
}

impl Geometry {
    /// The mesh must have passed [`Material::check_mesh`](crate::Material::check_mesh).
    pub(crate) fn new(mesh: &Mesh, recipe: &GeometryRecipe) -> Self {
        Self(mesh.derived(|made: &Shared| made.recipe == *recipe, || Shared::new(mesh, recipe.clone())))
    }

    /// Equal for geometries that a host can upload once.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The vertex buffer, as [`ShaderVariant::vertex_layout`](crate::shader::ShaderVariant::vertex_layout) describes it.
    pub fn vertices(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0.vertices)
    }

    /// Three indices a triangle, of all forms.
    pub fn indices(&self) -> &[u32] {
        &self.0.indices
    }

    /// The indices that draw a form. It is empty for one that the geometry lacks.
    pub fn index_range(&self, form: Form) -> Range<u32> {
        self.0.runs[form as usize].indices.clone()
    }

    /// How many vertices a form shades.
    pub fn vertex_count(&self, form: Form) -> u32 {
        self.0.runs[form as usize].vertex_count
    }

    /// Data that the vertex shader looks up, as an RGBA float texture [`TABLE_WIDTH`] wide,
    /// since WebGL2 has no storage buffers. It is often empty.
    pub fn table(&self) -> &[[f32; 4]] {
        &self.0.table
    }

    /// For a geometry with a trimmed form: how large a metre of it must be on screen for that to
    /// save more than it costs, and to hold all of the light.
    pub(crate) fn trims_from(&self) -> Option<f32> {
        (self.vertex_count(Form::Trimmed) > 0).then_some(self.0.least_pixels_per_metre)
    }
}

impl Shared {
    fn new(mesh: &Mesh, recipe: GeometryRecipe) -> Self {
        let mut made = Self {
            id: unique_id(),
            recipe: recipe.clone(),
            vertices: Vec::new(),
            indices: Vec::new(),
            runs: Default::default(),
            least_pixels_per_metre: 0.0,
            table: Vec::new(),
        };
        let all = Triangles::of(mesh, recipe.usage);
        match recipe.usage {
            VertexUse::Solids => {
                let solids = solids(mesh).expect("the mesh was checked");
                made.runs[Form::Whole as usize] = made.append(&solids.triangles(&all));
                made.table = solids.table;
                made.table.resize(made.table.len().next_multiple_of(TABLE_WIDTH), [0.0; 4]);
            }
            VertexUse::Pieces => made.runs[Form::Whole as usize] = made.append(&prism::prism()),
            VertexUse::Trail => made.runs[Form::Whole as usize] = made.append(&ribbon::ribbon()),
            VertexUse::Volume => {
                // A volume or a cloud has no original to match, so it is cut once and for all.
                let [ends, card] =
                    all.split_by_role().map(|half| trim::by_alpha(&half, &recipe.outline).unwrap_or(half));
                let veil = if recipe.has_veil { veil::veil(&card) } else { Triangles::default() };
                let [ends, card, veil] = [ends, card, veil].map(|triangles| made.append(&triangles));
                let whole = Run { indices: 0..veil.indices.end, vertex_count: made.vertex_total() };
                made.runs = [whole, card, ends, veil, Run::default()];
            }
            VertexUse::Cloud => {
                made.runs[Form::Whole as usize] = made.append(&trim::by_alpha(&all, &recipe.outline).unwrap_or(all));
            }
            VertexUse::Surface | VertexUse::Travel => {
                made.runs[Form::Whole as usize] = made.append(&all);
                if let Some(trimmed) = trim::trim(&all, &recipe.outline) {
                    made.runs[Form::Trimmed as usize] = made.append(&trimmed.triangles);
                    made.least_pixels_per_metre = trimmed.least_pixels_per_metre;
                }
            }
        }
        made
    }

    fn append(&mut self, triangles: &Triangles) -> Run {
        let first_vertex = self.vertex_total();
        let first_index = self.indices.len() as u32;
        for vertex in &triangles.vertices {
            let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(vertex));
            for field in self.recipe.attributes.fields() {
                self.vertices.extend(&numbers[field.offset / 4..][..field.width]);
            }
        }
        self.indices.extend(triangles.indices.iter().map(|index| first_vertex + index));
        Run { indices: first_index..self.indices.len() as u32, vertex_count: triangles.vertices.len() as u32 }
    }

    fn vertex_total(&self) -> u32 {
        (self.vertices.len() / self.recipe.attributes.fields().map(|field| field.width).sum::<usize>()) as u32
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
