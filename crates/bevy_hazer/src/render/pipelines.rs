//! Hands `hazer-wgpu`'s pipeline descriptions to Bevy's cache, which compiles in the background.

use bevy::asset::uuid::Uuid;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::mesh::VertexBufferLayout;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, CachedRenderPipelineId, FragmentState, PipelineCache, RenderPipelineDescriptor,
    VertexState,
};
use hazer::shader::Features;
use hazer_wgpu::engine::{HostShader, PipelineKey, TEXTURE_ENTRIES, view_entries};

use super::tonemapping;

/// Shaders' ids count up from this one.
const FIRST_SHADER: u128 = 0x6861_7a65_722d_4a31_9c5e_0000_0000_0000;

#[derive(Resource, Default)]
pub(super) struct Pipelines(pub HashMap<(PipelineKey, Option<Tonemapping>), CachedRenderPipelineId>);

impl Pipelines {
    pub fn request(&mut self, cache: &mut PipelineCache, key: PipelineKey, tonemapping: Option<Tonemapping>) {
        let number = self.0.len() as u128;
        self.0
            .entry((key, tonemapping))
            .or_insert_with(|| queue(cache, Uuid::from_u128(FIRST_SHADER + number).into(), key, tonemapping));
    }
}

fn queue(
    cache: &mut PipelineCache,
    shader: Handle<Shader>,
    mut key: PipelineKey,
    method: Option<Tonemapping>,
) -> CachedRenderPipelineId {
    // The tonemapper wants the light above 1, whatever the target holds.
    if method.is_some() {
        key.variant.features |= Features::HDR;
    }
    let host = if method.is_some() { tonemapping::SHADER } else { HostShader::PLAIN };
    cache.set_shader(shader.id(), Shader::from_wgsl(key.wgsl(&host), format!("hazer/{}.wgsl", shader.id())));

    let own_layouts = [&view_entries(key.multisampled_depth)[..], &TEXTURE_ENTRIES]
        .map(|entries| BindGroupLayoutDescriptor::new("hazer", entries));
    let buffers = key.vertex_layouts().map(|layout| VertexBufferLayout {
        array_stride: layout.array_stride,
        step_mode: layout.step_mode,
        attributes: layout.attributes,
    });
    let shader_defs = method.map(tonemapping::shader_defs).unwrap_or_default();
    cache.queue_render_pipeline(RenderPipelineDescriptor {
        label: Some(key.variant.name().into()),
        layout: method.map(|_| tonemapping::layout()).into_iter().chain(own_layouts).collect(),
        vertex: VertexState {
            shader: shader.clone(),
            shader_defs: shader_defs.clone(),
            entry_point: Some(key.vertex_entry().into()),
            buffers: buffers.into(),
        },
        fragment: Some(FragmentState {
            shader,
            shader_defs,
            entry_point: Some(PipelineKey::FRAGMENT_ENTRY.into()),
            targets: vec![Some(key.color_target())],
        }),
        depth_stencil: key.depth_stencil(),
        multisample: key.multisample(),
        ..default()
    })
}
