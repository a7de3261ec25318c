//! What all views of a world share: geometry, textures, and the shaders that all worlds do.

use godot::classes::mesh::ArrayType;
use godot::classes::rendering_server::PrimitiveType;
use godot::classes::{RenderingServer, Shader};
use godot::prelude::*;
use hashbrown::HashMap;
use hazer::host::{
    Frame, Geometry, PartId, PartResources, ResourceChange, ResourceTracker, ShaderVariant, Submesh, Texel,
    TexelFormat, TextureKey,
};
use hazer_shaders::Sampler;

use super::owned::Owned;
use super::textures::{self, AtlasTexture};

/// Compiling one takes long, so each is kept until the game ends.
#[derive(Default)]
pub struct Shaders(HashMap<(ShaderVariant, [Sampler; 3]), Gd<Shader>>);

impl Shaders {
    /// With whether it is new.
    pub(super) fn get(&mut self, variant: ShaderVariant, part: &PartResources) -> (Rid, bool) {
        let samplers = part.textures.each_ref().map(|texture| {
            let sampler = |it: &hazer::host::TextureUse| Sampler {
                wrap: it.wrap,
                is_srgb: it.key().2 == TexelFormat::Rgba8UnormSrgb,
            };
            texture.as_ref().map(sampler).unwrap_or_default()
        });
        let known = self.0.len();
        let shader = self.0.entry((variant, samplers)).or_insert_with(|| {
            // The preprocessor belongs to the resource, and not to the server.
            let mut shader = Shader::new_gd();
            shader.set_code(&hazer_shaders::godot(&variant, samplers));
            shader
        });
        (shader.get_rid(), self.0.len() > known)
    }
}

pub(super) struct GeometryTables {
    pub vertices: Owned,
    pub table: Owned,
    /// Made when each is first drawn.
    meshes: HashMap<Submesh, Owned>,
}

#[derive(Default)]
pub(super) struct Resources {
    tracker: ResourceTracker,
    pub geometries: HashMap<u64, GeometryTables>,
    pub textures: HashMap<TextureKey, Owned>,
    pub atlas: AtlasTexture,
}

/// Its vertices are only counted: a shader reads them from a table, by their index.
pub(super) fn mesh(indices: &[u32]) -> Owned {
    let (mut arrays, mut positions) = (VarArray::new(), PackedVector3Array::new());
    positions.resize(indices.iter().max().map_or(0, |&last| last as usize + 1));
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &positions.to_variant());
    arrays.set(ArrayType::INDEX.ord() as usize, &PackedInt32Array::from(bytemuck::cast_slice(indices)).to_variant());
    let mesh = Owned::new(RenderingServer::mesh_create);
    if !indices.is_empty() {
        RenderingServer::singleton().mesh_add_surface_from_arrays(mesh.rid(), PrimitiveType::TRIANGLES, &arrays);
    }
    mesh
}

fn vertex_texels(geometry: &Geometry, variant: &ShaderVariant) -> Vec<Texel> {
    let floats = variant.attribute_widths().iter().sum::<usize>().max(1);
    let texel = |floats: &[f32]| std::array::from_fn(|index| floats.get(index).copied().unwrap_or(0.0));
    geometry.vertices().chunks(floats).flat_map(|vertex| vertex.chunks(4).map(texel)).collect()
}

impl Resources {
    /// `forget` hears of each part that has changed or gone, before anything that it used is freed.
    pub fn update(&mut self, frame: &Frame, mut forget: impl FnMut(PartId)) {
        self.tracker.update(frame, |change| match change {
            ResourceChange::CreateGeometry(geometry) => {
                let mut users = frame.parts().values().map(|part| part.resources());
                let variant = users.find(|user| user.geometry == *geometry).expect("a part uses it").variant;
                let [vertices, table] =
                    [&vertex_texels(geometry, &variant), geometry.table()].map(textures::upload_table);
                self.geometries.insert(geometry.id(), GeometryTables { vertices, table, meshes: HashMap::new() });
            }
            ResourceChange::CreateTexture(texture) => {
                _ = self.textures.insert(texture.key(), textures::upload(&texture.texels()))
            }
            ResourceChange::BindPart(part, _) | ResourceChange::DropPart(part) => forget(part),
            ResourceChange::DropGeometry(id) => _ = self.geometries.remove(&id),
            ResourceChange::DropTexture(key) => _ = self.textures.remove(&key),
        });
        self.atlas.update(frame.fields());
    }

    pub fn mesh(&mut self, geometry: &Geometry, submesh: Submesh) -> Rid {
        let (tables, range) =
            (self.geometries.get_mut(&geometry.id()).expect("it has been created"), geometry.index_range(submesh));
        tables
            .meshes
            .entry(submesh)
            .or_insert_with(|| mesh(&geometry.indices()[range.start as usize..range.end as usize]))
            .rid()
    }
}
