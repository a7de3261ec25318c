//! Works out, once for each vertex, all that does not depend on the object or the view.

use glam::Vec3;
use hashbrown::HashMap;

use crate::mesh::Corner;
use crate::shader::Vertex;
use crate::{Mesh, Role, Volume};

/// How far a card's middle and its sides leave its plane when it tilts, in radii. The middle tilts
/// most, which rounds the card's ends as the tube's are.
const MIDDLE_BULGE: f32 = 1.4;
const SIDE_BULGE: f32 = 0.5;

/// What a material takes a mesh for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VertexUse {
    /// Its normals are those of its surface.
    Surface,
    /// Its normals are what vertices move along, and say nothing of the surface.
    Travel,
    /// A tube: a card, and what takes over from that.
    Tube,
}

/// Indexed triangles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Triangles {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Triangles {
    pub fn of(mesh: &Mesh, usage: VertexUse) -> Self {
        let (data, spine) = (mesh.data(), mesh.spine());
        let has_surface_normals = usage == VertexUse::Surface && data.roles.is_empty() && !data.normals.is_empty();
        let (corners, (pivots, pivot_indices)) = (mesh.vertices(), mesh.lamps());
        // For each pivot: how far its card reaches, and how far what else turns about it.
        let mut widest = vec![[1e-12_f32; 2]; pivots.len()];
        for (corner, &pivot) in corners.iter().zip(&pivot_indices) {
            let widest = &mut widest[pivot][usize::from(corner.role != Role::Card)];
            *widest = widest.max(corner.position.distance(corner.pivot));
        }
        let vertex = |(corner, pivot): (Corner, usize)| {
            let on_spine = if usage == VertexUse::Tube { corner.pivot } else { corner.position };
            let direction = spine.end - spine.start;
            let along = ((on_spine - spine.start).dot(direction) / direction.length_squared()).clamp(0.0, 1.0);
            Vertex {
                position: corner.position,
                role: corner.role as u32 as f32,
                pivot: corner.pivot,
                along,
                travel: corner.normal * corner.color.w,
                bulge: if usage == VertexUse::Tube { bulge(&corner, &spine, along) } else { 0.0 },
                blue: corner.color.z,
                pivot_index: pivot as f32,
                rim: corner.position.distance(corner.pivot) / widest[pivot][usize::from(corner.role != Role::Card)],
                uv: corner.uv,
                color: corner.color.truncate(),
                alpha: corner.color.w,
                surface: if has_surface_normals { corner.normal } else { corner.surface },
                ..Vertex::default()
            }
        };
        Self { vertices: corners.into_iter().zip(pivot_indices).map(vertex).collect(), indices: data.indices.clone() }
    }

    /// Triangles from their corners. Equal corners become one vertex.
    pub fn welded(corners: impl IntoIterator<Item = Vertex>) -> Self {
        let (mut triangles, mut known) = (Self::default(), HashMap::new());
        for corner in corners {
            let bits: [u32; size_of::<Vertex>() / 4] = bytemuck::cast(corner);
            let index = *known.entry(bits).or_insert_with(|| {
                triangles.vertices.push(corner);
                triangles.vertices.len() as u32 - 1
            });
            triangles.indices.push(index);
        }
        triangles
    }

    /// Each triangle's vertices.
    pub fn corners(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// Those that take over from a card, and the card's.
    pub fn split_by_role(&self) -> [Self; 2] {
        let is_card = |[first, ..]: &[Vertex; 3]| first.role == Role::Card as u32 as f32;
        [false, true].map(|wanted| Self::welded(self.corners().filter(|corners| is_card(corners) == wanted).flatten()))
    }

    pub fn area(&self) -> f32 {
        let doubled = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length();
        self.corners().map(|corners| doubled(corners.map(|corner| corner.position))).sum::<f32>() / 2.0
    }
}

fn bulge(corner: &Corner, Volume { radii: [first, last], section, .. }: &Volume, along: f32) -> f32 {
    if corner.role != Role::Card || section.is_some() {
        return 0.0;
    }
    let aside = (corner.position.x - corner.pivot.x) / (first + (last - first) * along).max(1e-10);
    let factor = MIDDLE_BULGE + (SIDE_BULGE - MIDDLE_BULGE) * (aside * aside).min(1.0);
    (first - (first + last) * along) * factor
}
