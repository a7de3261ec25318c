//! One view's draws and the buffers that they read.

use std::num::NonZeroU64;

use hazer::shader::{PART_UNIFORM_SIZE, Setting, ViewUniform};
use hazer::stage::{Draw, DrawList, PartId, StagedPart};
use hazer::{Stage, View};
use slotmap::SecondaryMap;
use wgpu::BufferUsages;

use super::{PipelineKey, Resources};
use crate::Target;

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
    /// Every pipeline that this view may draw `stage` with. Some repeat.
    pub fn pipeline_keys(&self, stage: &Stage) -> impl Iterator<Item = PipelineKey> {
        stage
            .parts()
            .values()
            .flat_map(|part| self.keys_of(part).into_iter().take(1 + usize::from(part.resources().trimmed.is_some())))
    }

    /// For the whole mesh and the trimmed one.
    fn keys_of(&self, part: &StagedPart) -> [PipelineKey; 2] {
        [false, true].map(|trimmed| PipelineKey {
            variant: part.resources().variant_for(trimmed).under(self.setting()),
            target: self.target,
            multisampled_depth: self.multisampled_depth(),
        })
    }

    fn setting(&self) -> Setting {
        Setting {
            hdr: self.target.is_hdr(),
            fog: self.view.fog.is_some(),
            scene_depth: self.scene_depth.is_some(),
            savings: self.view.savings,
        }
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
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.draws += other.draws;
        self.instances += other.instances;
        self.buffer_bytes += other.buffer_bytes;
    }
}

struct Uniforms {
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    scene_depth: Option<SceneDepth>,
}

/// One view's draws. Keep it from frame to frame: it allocates only after the stage has grown.
#[derive(Default)]
pub struct ViewBuffers {
    list: DrawList,
    /// The view, then each visible part, one block each.
    blocks: Vec<[u8; PART_UNIFORM_SIZE]>,
    /// Each visible part's offset in the uniform buffer, and its pipelines.
    visible: SecondaryMap<PartId, (u32, [PipelineKey; 2])>,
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
    /// Plans the view's frame and uploads it. `resources` must be in sync with `stage`.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        resources: &Resources,
        stage: &Stage,
        input: &ViewInput<'_>,
    ) {
        let mut changed = self.list.build(stage, input.view, input.setting(), input.others);
        self.gather_blocks(stage, input);

        let uniform_size = ((1 + stage.parts().len()) * PART_UNIFORM_SIZE) as u64;
        self.uniforms.take_if(|old| old.buffer.size() < uniform_size || old.scene_depth.as_ref() != input.scene_depth);
        let uniforms = self.uniforms.get_or_insert_with(|| Uniforms::new(device, resources, uniform_size, input));
        let instance_size = DrawList::most_instance_bytes(stage) as u64;
        if self.instances.take_if(|old| old.size() < instance_size).is_some() {
            changed = 0..self.list.instances().len();
        }
        let instances = self.instances.get_or_insert_with(|| roomy_buffer(device, instance_size, BufferUsages::VERTEX));
        if !self.list.draws().is_empty() {
            queue.write_buffer(&uniforms.buffer, 0, self.blocks.as_flattened());
            if !changed.is_empty() {
                queue.write_buffer(instances, changed.start as u64, &self.list.instances()[changed]);
            }
        }
    }

    fn gather_blocks(&mut self, stage: &Stage, input: &ViewInput<'_>) {
        self.visible.clear();
        self.visible.set_capacity(stage.parts().capacity());
        self.blocks.clear();
        self.blocks.reserve(1 + stage.parts().len());
        self.blocks.push([0; PART_UNIFORM_SIZE]);
        self.blocks[0][..size_of::<ViewUniform>()].copy_from_slice(bytemuck::bytes_of(self.list.view()));
        for draw in self.list.draws() {
            if !self.visible.contains_key(draw.part) {
                let part = &stage.parts()[draw.part];
                self.visible.insert(draw.part, ((self.blocks.len() * PART_UNIFORM_SIZE) as u32, input.keys_of(part)));
                self.blocks.push(*part.uniform());
            }
        }
    }

    /// The planned draws.
    pub fn list(&self) -> &DrawList {
        &self.list
    }

    /// What the last [`prepare`](Self::prepare) planned.
    pub fn stats(&self) -> Stats {
        let draws = self.list.draws();
        Stats {
            draws: draws.len(),
            instances: draws.iter().map(|draw| draw.count as usize).sum(),
            buffer_bytes: if draws.is_empty() {
                0
            } else {
                self.blocks.as_flattened().len() + self.list.instances().len()
            },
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
        let (mut bound_key, mut bound_form) = (None, None);
        for draw in draws {
            let form = usize::from(draw.trimmed);
            let Some((mesh, textures)) = resources.parts.get(draw.part).and_then(|part| part.forms[form].as_ref())
            else {
                continue;
            };
            if bound_form != Some((draw.part, form)) {
                let Some((offset, keys)) = self.visible.get(draw.part) else { continue };
                if bound_key != Some(&keys[form]) {
                    let Some(pipeline) = pipeline(&keys[form]) else { continue };
                    pass.set_pipeline(pipeline);
                    bound_key = Some(&keys[form]);
                }
                pass.set_vertex_buffer(0, mesh.vertices.slice(..));
                pass.set_index_buffer(mesh.indices.slice(..), mesh.index_format);
                pass.set_bind_group(first_group, &uniforms.bind_group, &[*offset]);
                pass.set_bind_group(first_group + 1, textures, &[]);
                bound_form = Some((draw.part, form));
            }
            // WebGL2 has no base instance, so each draw binds its own slice.
            pass.set_vertex_buffer(1, instances.slice(draw.bytes.start as u64..draw.bytes.end as u64));
            pass.draw_indexed(0..mesh.index_count, 0, 0..draw.count);
        }
    }
}

impl Uniforms {
    fn new(device: &wgpu::Device, resources: &Resources, size: u64, input: &ViewInput<'_>) -> Self {
        let buffer = roomy_buffer(device, size, BufferUsages::UNIFORM);
        let block = wgpu::BufferBinding { buffer: &buffer, offset: 0, size: NonZeroU64::new(PART_UNIFORM_SIZE as u64) };
        let depth = input.scene_depth.map_or(&resources.blank, |depth| &depth.view);
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("hazer view"),
            layout: resources.view_layout(device, input.multisampled_depth()),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(block.clone()) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Buffer(block) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(depth) },
            ],
        });
        Self { buffer, bind_group, scene_depth: input.scene_depth.cloned() }
    }
}
