//! The triangles that an effect is drawn on.

mod air;
mod edit;
pub(crate) mod pieces;

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError, Weak};

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use glam::{Vec2, Vec3, Vec4};

pub use self::air::Air;
use crate::limits::ANY;
use crate::{Bounds, Invalid, limits};

/// A mesh as plain arrays. An empty array means that the attribute is absent.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct MeshData {
    /// Positions in metres.
    pub positions: Vec<Vec3>,
    /// The directions that vertices contract or grow along, used at their own length.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, origin at the top left.
    pub uvs: Vec<Vec2>,
    /// Vertex colours; white when absent. They carry data, and are never colour-converted.
    pub colors: Vec<Vec4>,
    /// Whether the source of `colors` had no alpha, so that it was filled with 1.
    pub alpha_missing: bool,
    /// The point that each vertex turns about when its material faces the camera; the origin
    /// when absent.
    pub pivots: Vec<Vec3>,
    /// Each vertex's part in a mesh that stands for a volume; all [`Role::Card`] when absent.
    pub roles: Vec<Role>,
    /// Three vertex indices a triangle.
    pub indices: Vec<u32>,
    /// The volume that the mesh stands for, if it does.
    pub volume: Option<Volume>,
    /// The light that it stands for, if it does.
    pub air: Option<Air>,
}

/// How a vertex responds to the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Role {
    /// Turns as its material's `facing` says. In a volume, it shows from the side.
    #[default]
    Card,
    /// Never turns, and fades when nearly edge-on. In a volume, it takes over from the card
    /// end-on and from inside.
    Cap,
    /// As a cap, but on a tube around the volume, so it also fades toward its silhouette.
    Shell,
    /// Never turns, and fades by the distance to its pivot, so that all the vertices that share a
    /// pivot contract together.
    Sheet,
}

impl Role {
    /// Every role, in the order of its number in the shader and in files.
    pub const ALL: [Self; 4] = [Self::Card, Self::Cap, Self::Shell, Self::Sheet];
}

/// A tapering tube in object space. Its card turns about the line from `start` to `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Volume {
    /// The source: a plume's foot or a beam's lamp.
    pub start: Vec3,
    /// The far end.
    pub end: Vec3,
    /// The radius at the start and at the end.
    pub radii: [f32; 2],
    /// For a tube that is not round: the half-axes of its section, for a card of half-width 1.
    pub section: Option<[Vec3; 2]>,
}

/// A checked mesh that effects share. Clones are cheap, and take no more GPU memory.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "MeshData", into = "MeshData")
)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)
)]
pub struct Mesh(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    data: MeshData,
    bounds: Bounds,
    /// What others have made of it and still hold.
    derived: Mutex<Vec<Weak<dyn Any + Send + Sync>>>,
}

/// One vertex, with what its mesh lacks filled in.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Vec4,
    pub pivot: Vec3,
    pub role: Role,
    /// The normal of the triangles around it.
    pub surface: Vec3,
}

impl TryFrom<MeshData> for Mesh {
    type Error = Invalid;

    fn try_from(data: MeshData) -> Result<Self, Invalid> {
        Self::new(data)
    }
}

impl From<Mesh> for MeshData {
    fn from(mesh: Mesh) -> Self {
        mesh.data().clone()
    }
}

impl Mesh {
    /// Checks that the arrays fit each other and the [`limits`], and that every number is finite.
    pub fn new(data: MeshData) -> Result<Self, Invalid> {
        let count = data.positions.len();
        Invalid::unless_within("vertex count", [count as f64], &(3.0..=limits::MESH_VERTICES as f64))?;
        let triangles = (data.indices.len() / 3) as f64;
        Invalid::unless_within("triangle count", [triangles], &(1.0..=limits::MESH_TRIANGLES as f64))?;
        if !data.indices.len().is_multiple_of(3) {
            return Err(Invalid::new("indices", "must come in threes"));
        }
        Invalid::unless_within("indices", data.indices.iter().copied(), &(0.0..=(count - 1) as f64))?;

        let volume = data.volume.iter().flat_map(|volume| {
            let [a, b] = volume.section.unwrap_or_default();
            [volume.start, volume.end, a, b, Vec2::from(volume.radii).extend(0.0)]
        });
        Invalid::unless_within("volume", volume.flat_map(|v| v.to_array()), &ANY)?;
        Invalid::unless_within("air", data.air.into_iter().flat_map(Air::to_numbers), &ANY)?;
        if data.air.is_some_and(|air| !air.has_a_size()) {
            return Err(Invalid::new("air", "must have lengths above 0"));
        }
        for (key, length, numbers) in [
            ("positions", count, bytemuck::cast_slice(&data.positions)),
            ("normals", data.normals.len(), bytemuck::cast_slice(&data.normals)),
            ("uvs", data.uvs.len(), bytemuck::cast_slice(&data.uvs)),
            ("colors", data.colors.len(), bytemuck::cast_slice(&data.colors)),
            ("pivots", data.pivots.len(), bytemuck::cast_slice(&data.pivots)),
            ("roles", data.roles.len(), &[] as &[f32]),
        ] {
            if length != 0 && length != count {
                let problem = format!("must be empty or have {count} entries, but has {length}");
                return Err(Invalid::new(key, problem));
            }
            Invalid::unless_within(key, numbers.iter().copied(), &ANY)?;
        }
        let bounds = Bounds::around(data.positions.iter().copied()).expect("the count was checked");
        Ok(Self(Arc::new(Shared { data, bounds, derived: Mutex::default() })))
    }

    /// The arrays.
    pub fn data(&self) -> &MeshData {
        &self.0.data
    }

    /// Whether any vertex has a direction to move along.
    pub fn has_normals(&self) -> bool {
        self.data().normals.iter().any(|&normal| normal != Vec3::ZERO)
    }

    /// The box around the vertices before they move.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// Something made of this mesh that `fits`, if anyone still holds one; otherwise what `make` gives.
    pub(crate) fn derived<T: Any + Send + Sync>(&self, fits: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> Arc<T> {
        let known = || self.0.derived.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().iter().filter_map(|made| made.upgrade()?.downcast().ok()).find(|made| fits(made));
        found.unwrap_or_else(|| {
            let made = Arc::new(make());
            let mut known = known();
            known.retain(|made| made.strong_count() > 0);
            known.push(Arc::downgrade(&made) as Weak<_>);
            made
        })
    }

    /// Whether all triangles have one vertex blue each, so that a blinking lamp is on or off whole.
    pub(crate) fn has_even_blue(&self) -> bool {
        let blue = |index: u32| self.data().colors.get(index as usize).map(|color| color.z);
        self.data().indices.as_chunks::<3>().0.iter().all(|&[a, b, c]| blue(a) == blue(b) && blue(a) == blue(c))
    }

    /// Whether it is made of round puffs. Their UVs are centred on their pivots, and a sprite's run from 0 to 1.
    pub(crate) fn is_puffs(&self) -> bool {
        let data = self.data();
        let middles = || data.positions.iter().zip(&data.pivots).zip(&data.uvs).filter(|((at, pivot), _)| at == pivot);
        data.volume.is_none() && middles().next().is_some() && middles().all(|(_, uv)| uv.length_squared() == 0.0)
    }

    /// Whether it has the quads of a `sparks` shape.
    #[doc(hidden)]
    pub fn is_sparks(&self) -> bool {
        let uvs = &self.data().uvs;
        !uvs.is_empty() && uvs.len().is_multiple_of(4) && uvs.iter().all(|uv| uv.abs() == Vec2::ONE)
    }

    /// Each triangle's corners.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let data = self.data();
        data.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| data.positions[index as usize]))
    }

    /// The area of each triangle, in square metres.
    pub fn areas(&self) -> impl Iterator<Item = f32> {
        self.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
    }

    /// The mesh as lamps, one at each pivot: their places, and each vertex's lamp.
    pub(crate) fn lamps(&self) -> (Vec<Vec3>, Vec<usize>) {
        if self.data().pivots.is_empty() {
            return (vec![self.bounds().center().into()], vec![0; self.data().positions.len()]);
        }
        let (mut places, mut known) = (Vec::new(), hashbrown::HashMap::new());
        let lamp = |&pivot: &Vec3| {
            *known.entry(pieces::position_key(pivot)).or_insert_with(|| {
                places.push(pivot);
                places.len() - 1
            })
        };
        let of_vertices = self.data().pivots.iter().map(lamp).collect();
        (places, of_vertices)
    }

    /// Every vertex, with its surface normal.
    #[doc(hidden)]
    pub fn vertices(&self) -> Vec<Corner> {
        let data = self.data();
        let mut surfaces = vec![Vec3::ZERO; data.positions.len()];
        for triangle in data.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| data.positions[index as usize]);
            let area = (b - a).cross(c - a);
            for &index in triangle {
                // Cards are two-sided, so opposite windings must not cancel.
                let sum = &mut surfaces[index as usize];
                *sum += if sum.dot(area) < 0.0 { -area } else { area };
            }
        }
        let with_surface =
            |(index, surface): (usize, Vec3)| Corner { surface: surface.normalize_or(Vec3::Z), ..self.vertex(index) };
        surfaces.into_iter().enumerate().map(with_surface).collect()
    }

    /// One vertex, without its surface normal.
    #[doc(hidden)]
    pub fn vertex(&self, index: usize) -> Corner {
        let data = self.data();
        Corner {
            position: data.positions[index],
            normal: data.normals.get(index).copied().unwrap_or_default(),
            uv: data.uvs.get(index).copied().unwrap_or_default(),
            color: data.colors.get(index).copied().unwrap_or(Vec4::ONE),
            pivot: data.pivots.get(index).copied().unwrap_or_default(),
            role: data.roles.get(index).copied().unwrap_or_default(),
            surface: Vec3::Z,
        }
    }

    /// The line that gradients, wind and `facing = "axis"` follow: the volume's, or up the mesh.
    pub(crate) fn spine(&self) -> Volume {
        let Bounds { min, max } = self.bounds();
        let upright = Volume {
            start: Vec3::Y * min.y,
            end: Vec3::Y * if max.y - min.y > 1e-3 { max.y } else { min.y + 1.0 },
            radii: [0.0; 2],
            section: None,
        };
        self.data().volume.filter(|volume| volume.start.distance(volume.end) > 1e-4).unwrap_or(upright)
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
