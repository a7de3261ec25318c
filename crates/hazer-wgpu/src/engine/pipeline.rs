//! Describes and creates render pipelines.

use hazer::shader::{BlendState, Features, GpuStruct, Variant, Vertex};
use wgpu::{BlendComponent, BlendFactor, VertexFormat, VertexStepMode};

use super::Resources;
use crate::Target;

/// What a host adds to the shader.
#[derive(Clone, Copy, Debug)]
pub struct HostShader<'a> {
    /// WGSL that defines `fn host_output(color: vec4<f32>) -> vec4<f32>`, which has the last word
    /// on each premultiplied colour.
    pub wgsl: &'a str,
    /// How many bind groups it uses, from 0. Hazer's two follow them.
    pub groups: u32,
}

impl HostShader<'_> {
    /// Changes nothing.
    pub const PLAIN: Self = Self { wgsl: "fn host_output(color: vec4<f32>) -> vec4<f32> { return color; }", groups: 0 };
}

/// Everything that one pipeline differs from another by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    /// The shader and blend state.
    pub variant: Variant,
    /// The attachments.
    pub target: Target,
    /// Whether the scene's depth has several samples.
    pub multisampled_depth: bool,
}

/// An owned [`wgpu::VertexBufferLayout`].
#[derive(Clone, Debug)]
pub struct VertexLayout {
    /// Bytes from one element to the next.
    pub array_stride: u64,
    /// Whether elements are vertices or instances.
    pub step_mode: VertexStepMode,
    /// The fields of an element.
    pub attributes: Vec<wgpu::VertexAttribute>,
}

impl VertexLayout {
    fn new(step_mode: VertexStepMode, first_location: usize, structs: &[GpuStruct]) -> Self {
        let mut layout = Self { array_stride: 0, step_mode, attributes: Vec::new() };
        for input in structs {
            for field in input.fields {
                let format = match field.wgsl_type {
                    "u32" => VertexFormat::Uint32,
                    "f32" => VertexFormat::Float32,
                    "vec2<f32>" => VertexFormat::Float32x2,
                    "vec3<f32>" => VertexFormat::Float32x3,
                    "vec4<f32>" => VertexFormat::Float32x4,
                    other => unreachable!("{other} is no vertex format"),
                };
                let offset = layout.array_stride + field.offset as u64;
                let shader_location = (first_location + layout.attributes.len()) as u32;
                layout.attributes.push(wgpu::VertexAttribute { format, offset, shader_location });
            }
            layout.array_stride += input.size as u64;
        }
        layout
    }
}

impl PipelineKey {
    /// The name of the fragment entry point.
    pub const FRAGMENT_ENTRY: &str = "fragment";

    /// The whole shader.
    pub fn wgsl(&self, host: &HostShader<'_>) -> String {
        let kind = if self.multisampled_depth { "texture_multisampled_2d" } else { "texture_2d" };
        let bindings = format!(
            "const FIRST_GROUP = {};\n@group(FIRST_GROUP) @binding(2) var scene_depth: {kind}<f32>;",
            host.groups
        );
        [host.wgsl, &self.variant.wgsl(), &bindings, include_str!("entry.wgsl")].join("\n")
    }

    /// The name of the vertex entry point.
    pub fn vertex_entry(&self) -> &'static str {
        match [Features::TRIMMED, Features::CONTACT].map(|feature| self.variant.features.contains(feature)) {
            [false, false] => "vertex_plain",
            [false, true] => "vertex_with_contacts",
            [true, false] => "cut_plain",
            [true, true] => "cut_with_contacts",
        }
    }

    /// The vertex buffer, then the instance buffer.
    pub fn vertex_layouts(&self) -> [VertexLayout; 2] {
        [
            VertexLayout::new(VertexStepMode::Vertex, 0, &[self.variant.vertex_layout()]),
            VertexLayout::new(VertexStepMode::Instance, Vertex::LAYOUT.fields.len(), self.variant.instance_layout()),
        ]
    }

    /// The colour attachment's format and blending.
    pub fn color_target(&self) -> wgpu::ColorTargetState {
        let kept = |dst_factor| BlendComponent { src_factor: BlendFactor::One, dst_factor, ..BlendComponent::REPLACE };
        // Added light has alpha 0, so one alpha rule serves all three.
        let alpha = kept(BlendFactor::OneMinusSrcAlpha);
        let color = match self.variant.blend {
            BlendState::Over => alpha,
            BlendState::Add => kept(BlendFactor::One),
            BlendState::Screen => kept(BlendFactor::OneMinusSrc),
        };
        let blend = Some(wgpu::BlendState { color, alpha });
        wgpu::ColorTargetState { format: self.target.color_format, blend, write_mask: wgpu::ColorWrites::ALL }
    }

    /// The depth test.
    pub fn depth_stencil(&self) -> Option<wgpu::DepthStencilState> {
        use wgpu::CompareFunction::{GreaterEqual, LessEqual};
        self.target.depth.map(|depth| wgpu::DepthStencilState {
            format: depth.format,
            depth_write_enabled: Some(false),
            depth_compare: Some(if depth.reversed { GreaterEqual } else { LessEqual }),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    /// The sample count.
    pub fn multisample(&self) -> wgpu::MultisampleState {
        wgpu::MultisampleState { count: self.target.sample_count, ..Default::default() }
    }

    /// The ordinary pipeline.
    pub fn create_pipeline(&self, device: &wgpu::Device, resources: &Resources) -> wgpu::RenderPipeline {
        self.create_custom_pipeline(device, resources, HostShader::PLAIN.wgsl, self.color_target())
    }

    /// A pipeline with another [`HostShader::wgsl`], without bindings, and another target.
    pub fn create_custom_pipeline(
        &self,
        device: &wgpu::Device,
        resources: &Resources,
        host_output: &str,
        color_target: wgpu::ColorTargetState,
    ) -> wgpu::RenderPipeline {
        let label = Some(self.variant.name());
        let source = wgpu::ShaderSource::Wgsl(self.wgsl(&HostShader { wgsl: host_output, groups: 0 }).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[
                Some(resources.view_layout(device, self.multisampled_depth)),
                Some(&resources.texture_layout),
            ],
            immediate_size: 0,
        });
        let layouts = self.vertex_layouts();
        let buffers = &layouts.each_ref().map(|layout| wgpu::VertexBufferLayout {
            array_stride: layout.array_stride,
            step_mode: layout.step_mode,
            attributes: &layout.attributes,
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex_entry()),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(Self::FRAGMENT_ENTRY),
                compilation_options: Default::default(),
                targets: &[Some(color_target)],
            }),
            primitive: Default::default(),
            depth_stencil: self.depth_stencil(),
            multisample: self.multisample(),
            multiview_mask: None,
            cache: None,
        })
    }
}
