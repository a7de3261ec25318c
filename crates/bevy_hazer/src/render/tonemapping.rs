//! Bevy's own tonemapping, for cameras that do it in every shader.

use bevy::core_pipeline::tonemapping::{
    Tonemapping, TonemappingLuts, get_lut_bind_group_layout_entries, get_lut_bindings,
};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::uniform_buffer;
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, PipelineCache, ShaderStages,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::{FallbackImage, GpuImage};
use bevy::render::view::{ViewUniform, ViewUniforms};
use bevy::shader::ShaderDefVal;
use hazer_wgpu::engine::HostShader;

use super::views::Drawing;

pub(super) const SHADER: HostShader<'static> = HostShader { wgsl: include_str!("tonemap.wgsl"), groups: 1 };

pub(super) fn layout() -> BindGroupLayoutDescriptor {
    let [table, sampler] = get_lut_bind_group_layout_entries();
    let entries = BindGroupLayoutEntries::sequential(
        ShaderStages::FRAGMENT,
        (uniform_buffer::<ViewUniform>(true), table, sampler),
    );
    BindGroupLayoutDescriptor::new("hazer tonemapping", &entries)
}

pub(super) fn shader_defs(method: Tonemapping) -> Vec<ShaderDefVal> {
    let name = match method {
        Tonemapping::None => "NONE",
        Tonemapping::Reinhard => "REINHARD",
        Tonemapping::ReinhardLuminance => "REINHARD_LUMINANCE",
        Tonemapping::AcesFitted => "ACES_FITTED",
        Tonemapping::AgX => "AGX",
        Tonemapping::SomewhatBoringDisplayTransform => "SOMEWHAT_BORING_DISPLAY_TRANSFORM",
        Tonemapping::TonyMcMapface => "TONY_MC_MAPFACE",
        Tonemapping::BlenderFilmic => "BLENDER_FILMIC",
        Tonemapping::KhronosPbrNeutral => "PBR_NEUTRAL",
    };
    vec![
        format!("TONEMAP_METHOD_{name}").into(),
        ShaderDefVal::UInt("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX".into(), 1),
        ShaderDefVal::UInt("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX".into(), 2),
    ]
}

#[derive(SystemParam)]
pub(super) struct Tables<'w> {
    images: Res<'w, RenderAssets<GpuImage>>,
    luts: Res<'w, TonemappingLuts>,
    fallback: Res<'w, FallbackImage>,
}

pub(super) fn bind(
    mut drawing: ResMut<Drawing>,
    device: Res<RenderDevice>,
    cache: Res<PipelineCache>,
    uniforms: Res<ViewUniforms>,
    tables: Tables,
) {
    for view in drawing.views.values_mut() {
        view.tonemapping_group = view.tonemapping.zip(uniforms.uniforms.binding()).map(|(method, uniform)| {
            let (table, sampler) = get_lut_bindings(&tables.images, &tables.luts, &method, &tables.fallback);
            let entries = BindGroupEntries::sequential((uniform, table, sampler));
            device.create_bind_group("hazer tonemapping", &cache.get_bind_group_layout(&layout()), &entries)
        });
    }
}
