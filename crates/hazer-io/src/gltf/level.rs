//! A glTF file as a level.

use std::collections::HashMap;

use gltf::json::extensions::scene::khr_lights_punctual::Type;
use gltf::json::material::AlphaMode;
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use hazer::glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use hazer::level::{LevelMaterial, LevelMesh, LevelVertex, Light, LightKind, Opacity};
use hazer::{Color, Level, MeshData, Texture, Wrap, limits};

use super::primitive::Allowance;
use super::{Gltf, Problem};
use crate::{Diagnostic, Files};

/// Meshes of one material are merged up to this many vertices, which any GPU buffer holds.
const MERGED_VERTICES: usize = 1 << 20;

impl Gltf {
    /// The default scene in world space, with its materials and lights. A texture that cannot be
    /// read is left out, with a warning.
    pub fn level(&self, files: &mut dyn Files, warnings: &mut Vec<Diagnostic>) -> Result<Level, Diagnostic> {
        let mut textures = HashMap::new();
        let mut texture = |image: Index<json::Image>| {
            let load = || match self.image(image, files) {
                Ok(texture) => Some(texture),
                Err(error) => {
                    warnings.push(Diagnostic::warning(format!("{error}. The level is drawn without it")));
                    None
                }
            };
            textures.entry(image.value()).or_insert_with(load).clone()
        };
        self.gather(&mut texture).map_err(|problem| self.fail(problem))
    }

    fn gather(&self, texture: &mut dyn FnMut(Index<json::Image>) -> Option<Texture>) -> Result<Level, Problem> {
        let mut allowance = Allowance::new(limits::LEVEL_ELEMENTS, limits::LEVEL_ELEMENTS);
        let (mut level, mut placed) = (Level::default(), Vec::new());
        for (node, transform) in self.placed_nodes(None)? {
            level.lights.extend(self.light(node, &transform)?);
            placed.extend(self.primitives(node, &mut allowance)?.into_iter().map(|primitive| (primitive, transform)));
        }
        let mut open_meshes = HashMap::new();
        for (primitive, transform) in placed {
            let material = primitive.material.map(|material| self.get(material)).transpose()?;
            let (uv_set, uv_transform) = uv_mapping(material);
            let data = self.triangles(primitive, uv_set, 0)?;
            let key = primitive.material.map(|material| material.value());
            let has_room =
                |&index: &usize| level.meshes[index].vertices.len() + data.positions.len() <= MERGED_VERTICES;
            if !open_meshes.get(&key).is_some_and(has_room) {
                let material =
                    material.map(|material| self.material(material, texture)).transpose()?.unwrap_or_default();
                open_meshes.insert(key, level.meshes.len());
                level.meshes.push(LevelMesh { material, ..Default::default() });
            }
            add_triangles(&mut level.meshes[open_meshes[&key]], &data, &transform, uv_transform);
        }
        let mut positions =
            level.meshes.iter().flat_map(|mesh| &mesh.vertices).flat_map(|vertex| vertex.position.to_array());
        hazer::Invalid::unless_within("positions", &mut positions, &hazer::params::ANY)
            .map_err(|invalid| invalid.to_string())?;
        Ok(level)
    }

    fn light(&self, node: &json::Node, transform: &Affine3A) -> Result<Option<Light>, Problem> {
        let Some(link) = node.extensions.as_ref().and_then(|more| more.khr_lights_punctual.as_ref()) else {
            return Ok(None);
        };
        let light = self.get(link.light)?;
        let kind = match (light.type_, &light.spot) {
            (Valid(Type::Directional), _) => LightKind::Sun,
            (Valid(Type::Spot), Some(spot)) => LightKind::Spot([spot.inner_cone_angle, spot.outer_cone_angle]),
            _ => LightKind::Point,
        };
        Ok(Some(Light {
            name: node.name.clone().or_else(|| light.name.clone()),
            kind,
            position: transform.translation.into(),
            direction: transform.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
            color: light.color.into(),
            intensity: light.intensity,
            range: light.range,
        }))
    }

    fn material(
        &self,
        material: &json::Material,
        texture: &mut dyn FnMut(Index<json::Image>) -> Option<Texture>,
    ) -> Result<LevelMaterial, Problem> {
        let (pbr, more) = (&material.pbr_metallic_roughness, material.extensions.clone().unwrap_or_default());
        let base = pbr.base_color_texture.as_ref().map(|info| self.get(info.index)).transpose()?;
        let sampler = base.and_then(|base| base.sampler).map(|sampler| self.get(sampler)).transpose()?;
        let wrap = |mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let transmits = more.transmission.is_some_and(|glass| glass.transmission_factor.0 > 0.0);
        let strength = more.emissive_strength.map_or(1.0, |emissive| emissive.emissive_strength.0);
        Ok(LevelMaterial {
            color: Color(pbr.base_color_factor.0.into()),
            texture: base.and_then(|base| texture(base.source)),
            wrap: sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)),
            // Without its texture, which is not read, the factor would light the whole surface.
            emissive: Vec3::from(material.emissive_factor.0)
                * strength
                * f32::from(material.emissive_texture.is_none()),
            unlit: more.unlit.is_some(),
            opacity: match material.alpha_mode {
                _ if transmits => Opacity::Glass,
                Valid(AlphaMode::Mask) => Opacity::Masked(material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
                // Exporters also mark solid and cut-out surfaces as blended.
                Valid(AlphaMode::Blend) if pbr.base_color_factor.0[3] >= 1.0 => Opacity::Masked(0.95),
                Valid(AlphaMode::Blend) => Opacity::Glass,
                _ => Opacity::Solid,
            },
        })
    }

    fn image(&self, index: Index<json::Image>, files: &mut dyn Files) -> Result<Texture, Diagnostic> {
        // The crate's stand-in for a texture whose only image an extension names.
        if index.value() == u32::MAX as usize {
            let advice = "export its images as PNG or JPEG (in Blender: Data > Material > Images > Automatic)";
            return Err(self.fail(format!("a texture is WebP, KTX2 or the like, which Hazer does not read; {advice}")));
        }
        let image = self.get(index).map_err(|problem| self.fail(problem))?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(uri, files)?,
            (None, Some(view)) => self.view_bytes(view).map_err(|problem| self.fail(problem))?.to_vec(),
            (None, None) => Vec::new(),
        };
        let name =
            image.uri.clone().filter(|uri| !uri.starts_with("data:")).unwrap_or_else(|| format!("image {index}"));
        crate::image::decode(&bytes, name.as_ref()).map(Texture::new).map_err(|error| self.fail(error.message))
    }
}

/// The UV set that a material's base colour reads, and its `KHR_texture_transform`.
fn uv_mapping(material: Option<&json::Material>) -> (u32, Affine2) {
    let Some(info) = material.and_then(|material| material.pbr_metallic_roughness.base_color_texture.as_ref()) else {
        return (0, Affine2::IDENTITY);
    };
    match info.extensions.as_ref().and_then(|more| more.texture_transform.as_ref()) {
        None => (info.tex_coord, Affine2::IDENTITY),
        Some(map) => (
            map.tex_coord.unwrap_or(info.tex_coord),
            Affine2::from_scale_angle_translation(map.scale.0.into(), -map.rotation.0, map.offset.0.into()),
        ),
    }
}

fn add_triangles(mesh: &mut LevelMesh, data: &MeshData, transform: &Affine3A, uv_transform: Affine2) {
    let first = mesh.vertices.len() as u32;
    let normal_transform = transform.matrix3.inverse().transpose();
    mesh.vertices.extend(data.positions.iter().enumerate().map(|(index, &position)| LevelVertex {
        position: transform.transform_point3(position),
        normal: data.normals.get(index).map_or(Vec3::ZERO, |&normal| (normal_transform * normal).normalize_or_zero()),
        uv: uv_transform.transform_point2(data.uvs.get(index).copied().unwrap_or(Vec2::ZERO)),
        color: data.colors.get(index).unwrap_or(&Vec4::ONE).to_array(),
    }));
    let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    mesh.indices.extend(
        data.indices.as_chunks::<3>().0.iter().flat_map(|triangle| order.map(|corner| first + triangle[corner])),
    );
}
