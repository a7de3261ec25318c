//! The last steps that some cameras need in every shader: Bevy's own tonemapping, and its
//! order-independent transparency.

use bevy::core_pipeline::oit::OitBuffers;
use bevy::core_pipeline::tonemapping::{
    Tonemapping, TonemappingLuts, get_lut_bind_group_layout_entries, get_lut_bindings,
};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::{storage_buffer_sized, uniform_buffer};
use bevy::render::render_resource::{
    BindGroup, BindGroupEntry, BindGroupLayoutDescriptor, IntoBinding, PipelineCache, ShaderStages,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::{FallbackImage, GpuImage};
use bevy::render::view::{ViewUniform, ViewUniforms};
use bevy::shader::ShaderDefVal;
use hazer::host::HostShader;

/// Where a fragment goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    /// It is blended into the picture.
    #[default]
    Picture,
    /// Into its pixel's list, which Bevy sorts, tests against the world and blends afterwards.
    List,
    /// The same, where Bevy leaves the test to each shader, since the camera has a depth prepass.
    ListIfInFront,
}

/// What a shader does with its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Output {
    pub tonemapping: Option<Tonemapping>,
    pub is_graded: bool,
    pub destination: Destination,
}

impl Output {
    /// Whether it does nothing, and so has no bind group.
    pub fn is_plain(self) -> bool {
        self == Self::default()
    }

    pub fn shader(self) -> HostShader<'static> {
        if self.is_plain() {
            return HostShader::PLAIN;
        }
        HostShader { wgsl: include_str!("output.wgsl"), groups: 1, ..HostShader::PLAIN }
    }

    pub fn layout(self) -> Option<BindGroupLayoutDescriptor> {
        let [table, sampler] = get_lut_bind_group_layout_entries();
        let list = storage_buffer_sized(false, None);
        let all = [uniform_buffer::<ViewUniform>(true), table, sampler, list, list, list];
        let used = if self.destination == Destination::Picture { &all[..3] } else { &all };
        let entries: Vec<_> =
            (0..).zip(used).map(|(binding, entry)| entry.build(binding, ShaderStages::FRAGMENT)).collect();
        (!self.is_plain()).then(|| BindGroupLayoutDescriptor::new("hazer output", &entries))
    }

    pub fn shader_defs(self) -> Vec<ShaderDefVal> {
        let name = match self.tonemapping.unwrap_or(Tonemapping::None) {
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
        let switches = [
            ("TONEMAPS", self.tonemapping.is_some()),
            ("HAS_FIT", self.tonemapping == Some(Tonemapping::TonyMcMapface) && !self.is_graded),
            ("LISTS", self.destination != Destination::Picture),
            ("TESTS_DEPTH", self.destination == Destination::ListIfInFront),
        ];
        let mut defs = vec![
            format!("TONEMAP_METHOD_{name}").into(),
            ShaderDefVal::UInt("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX".into(), 1),
            ShaderDefVal::UInt("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX".into(), 2),
        ];
        defs.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.into()));
        defs
    }
}

/// What outputs read and write.
#[derive(SystemParam)]
pub(super) struct OutputSources<'w> {
    device: Res<'w, RenderDevice>,
    cache: Res<'w, PipelineCache>,
    views: Res<'w, ViewUniforms>,
    images: Res<'w, RenderAssets<GpuImage>>,
    luts: Res<'w, TonemappingLuts>,
    fallback: Res<'w, FallbackImage>,
    lists: Option<Res<'w, OitBuffers>>,
}

impl OutputSources<'_> {
    pub fn bind(&self, output: Output) -> Option<BindGroup> {
        let layout = self.cache.get_bind_group_layout(&output.layout()?);
        let method = output.tonemapping.unwrap_or(Tonemapping::None);
        let (table, sampler) = get_lut_bindings(&self.images, &self.luts, &method, &self.fallback);
        let mut resources = vec![self.views.uniforms.binding()?, table.into_binding(), sampler.into_binding()];
        if output.destination != Destination::Picture {
            let lists = self.lists.as_ref()?;
            resources.extend([lists.nodes.binding()?, lists.heads.binding()?, lists.atomic_counter.binding()?]);
        }
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| BindGroupEntry { binding, resource }).collect();
        Some(self.device.create_bind_group("hazer output", &layout, &entries))
    }
}
