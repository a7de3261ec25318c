//! One view's draws and the buffers that they read.

use std::num::NonZeroU64;

use hazer::View;
use hazer::shader::{PART_UNIFORM_SIZE, PassTraits, ViewUniform};
use hazer::stage::{Draw, DrawList, PartId, Scenery, StagedPart};
use slotmap::SecondaryMap;
use wgpu::BufferUsages;

use super::object_table::ObjectTable;
use super::resources::GpuPart;
use super::{PipelineKey, Resources};
use crate::Target;

/// The blocks of the uniform buffer that the view takes.
const VIEW_BLOCKS: usize = size_of::<ViewUniform>().div_ceil(PART_UNIFORM_SIZE);

/// The depth of the opaque world, as a texture to read.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneDepth {
    view: wgpu::TextureView,
    multisampled: bool,
}

impl SceneDepth {
    /// Wraps a view of a depth texture, or of a float texture that holds depth values.
    pub fn new(view: &wgpu::TextureView) -> Self {
        Self { view: view.clone(), multisampled: view.texture().sample_count() > 1 }
    }
}

/// What one view is prepared from.
pub struct ViewInput<'a> {
    /// The camera.
    pub view: &'a View,
    /// The pass's attachments.
    pub target: Target,
    /// The depth for `depth_fade`.
    pub scene_depth: Option<&'a SceneDepth>,
    /// The view depths of the host's own transparent objects; see [`DrawList::build`].
    pub others: &'a [f32],
}

impl ViewInput<'_> {
    /// The pipeline that draws a part in this view.
    pub fn pipeline_key(&self, part: &StagedPart) -> PipelineKey {
        let variant = part.variant_in(self.view, self.pass());
        PipelineKey { variant, target: self.target, multisampled_depth: self.multisampled_depth() }
    }

    fn pass(&self) -> PassTraits {
        PassTraits { hdr: self.target.is_hdr(), scene_depth: self.scene_depth.is_some() }
    }

    fn multisampled_depth(&self) -> bool {
        self.scene_depth.is_some_and(|depth| depth.multisampled)
    }
}

/// What a view draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Draw calls.
    pub draws: usize,
    /// Parts of objects that survived culling.
    pub instances: usize,
    /// Bytes in use in the view's buffers.
    pub buffer_bytes: usize,
    /// Bytes of those that this frame uploaded.
    pub uploaded_bytes: usize,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.draws += other.draws;
        self.instances += other.instances;
        self.buffer_bytes += other.buffer_bytes;
        self.uploaded_bytes += other.uploaded_bytes;
    }
}

/// The first bind group, and what it binds.
struct Uniforms {
    buffer: wgpu::Buffer,
    table: ObjectTable,
    bind_group: wgpu::BindGroup,
    scene_depth: Option<SceneDepth>,
}

/// One view's draws. Keep it from frame to frame: it allocates only after the stage has grown.
#[derive(Default)]
pub struct ViewBuffers {
    list: DrawList,
    /// The view, then each visible part, one block each.
    blocks: Vec<[u8; PART_UNIFORM_SIZE]>,
    /// Each visible part's offset in the uniform buffer, and its pipeline.
    visible: SecondaryMap<PartId, (u32, PipelineKey)>,
    uploaded_bytes: usize,
    uniforms: Option<Uniforms>,
    instances: Option<wgpu::Buffer>,
}

/// A buffer with room to grow past `size`.
fn roomy_buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("hazer view"),
        size: (size + size / 2).max(4096).next_multiple_of(256).min(device.limits().max_buffer_size),
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

impl ViewBuffers {
    /// Plans the view's frame and uploads it. `resources` must be in sync with `scenery`.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        resources: &Resources,
        scenery: &Scenery,
        input: &ViewInput<'_>,
    ) {
        self.list.build(scenery, input.view, input.pass(), input.others);
        self.gather_blocks(scenery, input);

        let uniform_size = ((VIEW_BLOCKS + scenery.parts().len()) * PART_UNIFORM_SIZE) as u64;
        let table = self.list.table();
        self.uniforms.take_if(|old| {
            old.buffer.size() < uniform_size
                || old.scene_depth.as_ref() != input.scene_depth
                || !old.table.holds(device, table)
        });
        let new_uniforms = || Uniforms::new(device, resources, uniform_size, ObjectTable::new(device, table), input);
        let uniforms = self.uniforms.get_or_insert_with(new_uniforms);
        let bytes = self.list.instances().bytes();
        self.instances.take_if(|old| old.size() < bytes.len() as u64);
        let everything = 0..bytes.len();
        let changed =
            if self.instances.is_none() { std::slice::from_ref(&everything) } else { self.list.instances().changed() };
        let instances =
            self.instances.get_or_insert_with(|| roomy_buffer(device, bytes.len() as u64, BufferUsages::VERTEX));

        self.uploaded_bytes = uniforms.table.upload(queue, table);
        let mut upload = |buffer, offset: usize, bytes: &[u8]| {
            queue.write_buffer(buffer, offset as u64, bytes);
            self.uploaded_bytes += bytes.len();
        };
        if !self.list.draws().is_empty() {
            upload(&uniforms.buffer, 0, self.blocks.as_flattened());
        }
        for range in changed.iter().filter(|range| !range.is_empty()) {
            upload(instances, range.start, &bytes[range.clone()]);
        }
    }

    fn gather_blocks(&mut self, scenery: &Scenery, input: &ViewInput<'_>) {
        self.visible.clear();
        self.visible.set_capacity(scenery.parts().capacity());
        self.blocks.clear();
        self.blocks.reserve(VIEW_BLOCKS + scenery.parts().len());
        self.blocks.resize(VIEW_BLOCKS, [0; PART_UNIFORM_SIZE]);
        self.blocks.as_flattened_mut()[..size_of::<ViewUniform>()]
            .copy_from_slice(bytemuck::bytes_of(self.list.view()));
        for draw in self.list.draws() {
            if !self.visible.contains_key(draw.part) {
                let part = &scenery.parts()[draw.part];
                self.visible
                    .insert(draw.part, ((self.blocks.len() * PART_UNIFORM_SIZE) as u32, input.pipeline_key(part)));
                self.blocks.push(*part.uniform());
            }
        }
    }

    /// The pipeline of a part that this view draws.
    pub fn pipeline_key(&self, part: PartId) -> Option<&PipelineKey> {
        self.visible.get(part).map(|(_, key)| key)
    }

    /// The planned draws.
    pub fn list(&self) -> &DrawList {
        &self.list
    }

    /// What the last [`prepare`](Self::prepare) planned.
    pub fn stats(&self) -> Stats {
        let draws = self.list.draws();
        let instance_bytes: usize = draws.iter().map(|draw| draw.bytes.len()).sum();
        Stats {
            draws: draws.len(),
            instances: draws.iter().map(|draw| draw.count as usize).sum(),
            buffer_bytes: draws.first().map_or(0, |_| self.blocks.as_flattened().len() + instance_bytes),
            uploaded_bytes: self.uploaded_bytes,
        }
    }

    /// Records `draws`: those of [`list`](Self::list), or slices of them. Hazer's bind groups
    /// start at `first_group`. A draw whose pipeline is not ready is skipped.
    pub fn draw<'a>(
        &self,
        resources: &Resources,
        pass: &mut wgpu::RenderPass<'_>,
        draws: &[Draw],
        first_group: u32,
        pipeline: impl Fn(&PipelineKey) -> Option<&'a wgpu::RenderPipeline>,
    ) {
        let (Some(uniforms), Some(instances)) = (&self.uniforms, &self.instances) else { return };
        let (mut bound_key, mut bound_part) = (None, None);
        for draw in draws {
            let Some(GpuPart { mesh, textures, .. }) = resources.parts.get(draw.part) else { continue };
            if bound_part != Some(draw.part) {
                let Some((offset, key)) = self.visible.get(draw.part) else { continue };
                if bound_key != Some(key) {
                    let Some(pipeline) = pipeline(key) else { continue };
                    pass.set_pipeline(pipeline);
                    bound_key = Some(key);
                }
                pass.set_vertex_buffer(0, mesh.vertices.slice(..));
                pass.set_index_buffer(mesh.indices.slice(..), mesh.index_format);
                pass.set_bind_group(first_group, &uniforms.bind_group, &[*offset]);
                pass.set_bind_group(first_group + 1, textures, &[]);
                bound_part = Some(draw.part);
            }
            // WebGL2 has no base instance, so each draw binds its own slice.
            pass.set_vertex_buffer(1, instances.slice(draw.bytes.start as u64..draw.bytes.end as u64));
            pass.draw_indexed(mesh.geometry.index_range(draw.form), 0, 0..draw.count);
        }
    }
}

impl Uniforms {
    fn new(device: &wgpu::Device, resources: &Resources, size: u64, table: ObjectTable, input: &ViewInput<'_>) -> Self {
        let buffer = roomy_buffer(device, size, BufferUsages::UNIFORM);
        let first = |bytes: usize| {
            wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &buffer,
                offset: 0,
                size: NonZeroU64::new(bytes as u64),
            })
        };
        let depth = input.scene_depth.map_or(&resources.blank, |depth| &depth.view);
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("hazer view"),
            layout: resources.view_layout(device, input.multisampled_depth()),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: first(size_of::<ViewUniform>()) },
                wgpu::BindGroupEntry { binding: 1, resource: first(PART_UNIFORM_SIZE) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(depth) },
                wgpu::BindGroupEntry { binding: 3, resource: wgpu::BindingResource::Sampler(&resources.unfiltered) },
                wgpu::BindGroupEntry { binding: 4, resource: wgpu::BindingResource::TextureView(&table.view) },
            ],
        });
        Self { buffer, table, bind_group, scene_depth: input.scene_depth.cloned() }
    }
}
