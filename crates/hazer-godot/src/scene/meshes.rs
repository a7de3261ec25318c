//! Reads Godot's meshes. That fetches them from the GPU, so each is read once.

use glam::{Vec2, Vec3, Vec4};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, ImmediateMesh, Mesh, PointMesh};
use godot::prelude::*;
use hazer::MeshData;

use crate::convert::vec3;

/// Some of a mesh's surfaces, as bits. The last bit stands for all further ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Surfaces {
    pub mesh: InstanceId,
    pub mask: u64,
}

pub fn surface_bit(surface: i32) -> u64 {
    1 << surface.min(63)
}

fn packed<T: FromGodot + Default>(arrays: &AnyArray, which: ArrayType) -> T {
    arrays.get(which.ord() as usize).and_then(|array| array.try_to().ok()).unwrap_or_default()
}

/// Its indices, three for each triangle, wound as the core's are.
fn triangle_indices(mesh: &Gd<Mesh>, surface: i32, arrays: &AnyArray, vertices: usize) -> Vec<u32> {
    let given: PackedInt32Array = packed(arrays, ArrayType::INDEX);
    let indices = match given.as_slice() {
        [] => Vec::from_iter(0..vertices as u32),
        given => given.iter().map(|&index| index as u32).collect(),
    };
    let primitive = mesh.clone().try_cast::<ArrayMesh>().map(|mesh| mesh.surface_get_primitive_type(surface));
    match primitive.unwrap_or(PrimitiveType::TRIANGLES) {
        PrimitiveType::TRIANGLES => indices.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [a, c, b]).collect(),
        PrimitiveType::TRIANGLE_STRIP => indices.windows(3).flatten().copied().collect(),
        _ => Vec::new(),
    }
}

/// The surfaces of `mask` as one mesh. Only `is_drawn` needs more than their positions.
pub fn read(mesh: &Gd<Mesh>, mask: u64, is_drawn: bool) -> MeshData {
    let mut data = MeshData::default();
    if mesh.clone().try_cast::<ImmediateMesh>().is_ok() || mesh.clone().try_cast::<PointMesh>().is_ok() {
        return data;
    }
    for surface in (0..mesh.get_surface_count()).filter(|&surface| mask & surface_bit(surface) != 0) {
        let (arrays, first) = (mesh.surface_get_arrays(surface), data.positions.len() as u32);
        let positions: PackedVector3Array = packed(&arrays, ArrayType::VERTEX);
        data.positions.extend(positions.as_slice().iter().copied().map(vec3));
        let indices = triangle_indices(mesh, surface, &arrays, positions.len());
        data.indices.extend(indices.into_iter().map(|index| index.saturating_add(first)));
        if is_drawn {
            let normals: PackedVector3Array = packed(&arrays, ArrayType::NORMAL);
            let uvs: PackedVector2Array = packed(&arrays, ArrayType::TEX_UV);
            let colors: PackedColorArray = packed(&arrays, ArrayType::COLOR);
            data.normals.extend(normals.as_slice().iter().copied().map(vec3));
            data.uvs.extend(uvs.as_slice().iter().map(|uv| Vec2::new(uv.x, uv.y)));
            data.colors.extend(colors.as_slice().iter().map(|color| Vec4::new(color.r, color.g, color.b, color.a)));
            data.normals.resize(data.positions.len(), Vec3::Z);
            data.uvs.resize(data.positions.len(), Vec2::ZERO);
            data.colors.resize(data.positions.len(), Vec4::ONE);
        }
    }
    data
}
