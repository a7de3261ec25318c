//! Plans each camera's draws, and slots them in among Bevy's transparent objects.

use std::ops::Range;

use bevy::core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_phase::{
    Draw, DrawError, DrawFunctionId, DrawFunctions, PhaseItemExtraIndex, SortedRenderPhase, TrackedRenderPass,
    ViewSortedRenderPhases,
};
use bevy::render::render_resource::{BindGroup, CachedRenderPipelineId, PipelineCache};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::settings::Backends;
use bevy::render::view::ViewUniformOffset;
use hazer_wgpu::Stats;
use hazer_wgpu::engine::{Resources, ViewBuffers, ViewInput};

use super::HazeStats;
use super::cameras::RenderCamera;
use super::pipelines::Pipelines;
use crate::HazeStage;
use crate::objects::{LayerBits, Objects};

/// The main world's stage, as of the frame being drawn.
#[derive(Resource, Default)]
pub(super) struct Snapshot {
    stage: hazer::Stage,
    layers: LayerBits,
}

#[derive(Resource)]
pub(super) struct Drawing {
    resources: Resources,
    pub views: EntityHashMap<ViewDrawing>,
}

#[derive(Default)]
pub(super) struct ViewDrawing {
    buffers: ViewBuffers,
    /// The view depths of Bevy's own transparent objects.
    others: Vec<f32>,
    /// The draws between each two of those. Each run is one item in Bevy's phase.
    runs: Vec<Range<usize>>,
    pub tonemapping: Option<Tonemapping>,
    pub tonemapping_group: Option<BindGroup>,
}

#[derive(SystemParam)]
pub(super) struct Gpu<'w> {
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
    adapter: Res<'w, RenderAdapterInfo>,
    cache: ResMut<'w, PipelineCache>,
    pipelines: ResMut<'w, Pipelines>,
}

/// Runs again if Bevy recovers from a lost device.
pub(super) fn start(mut commands: Commands, device: Res<RenderDevice>) {
    commands.insert_resource(Drawing { resources: Resources::new(device.wgpu_device()), views: default() });
    commands.insert_resource(Pipelines::default());
}

pub(super) fn extract(mut snapshot: ResMut<Snapshot>, stage: Extract<Res<HazeStage>>, objects: Extract<Res<Objects>>) {
    snapshot.stage.copy_from(&stage);
    if snapshot.layers != objects.layers {
        snapshot.layers = objects.layers.clone();
    }
}

pub(super) fn prepare(
    mut drawing: ResMut<Drawing>,
    snapshot: Res<Snapshot>,
    mut gpu: Gpu,
    cameras: Query<RenderCamera>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
    functions: Res<DrawFunctions<Transparent3d>>,
    stats: Res<HazeStats>,
) {
    let (Drawing { resources, views }, stage, device) = (&mut *drawing, &snapshot.stage, gpu.device.wgpu_device());
    resources.sync(device, &gpu.queue, stage);
    views.retain(|&camera, _| cameras.contains(camera));
    let mut total = Stats::default();
    for camera in &cameras {
        let Some(phase) = phases.get_mut(&camera.extracted.retained_view_entity) else { continue };
        let drawing = views.entry(camera.entity).or_default();
        drawing.tonemapping = camera.tonemapping_in_shader();
        drawing.others.clear();
        drawing.others.extend(phase.items.values().map(|item| -item.distance));
        // GL cannot copy depth, so its prepass texture stays empty.
        let scene_depth = camera.scene_depth().filter(|_| Backends::from(gpu.adapter.backend) != Backends::GL);
        let view = camera.view(&snapshot.layers);
        let input = ViewInput {
            view: &view,
            target: camera.target(),
            scene_depth: scene_depth.as_ref(),
            others: &drawing.others,
        };
        for key in input.pipeline_keys(stage) {
            gpu.pipelines.request(&mut gpu.cache, key, drawing.tonemapping);
        }
        drawing.buffers.prepare(device, &gpu.queue, resources, stage, &input);
        drawing.join(phase, functions.read().id::<DrawHaze>());
        total += drawing.buffers.stats();
    }
    *stats.0.lock().expect("nothing panics with the lock held") = total;
}

/// Phase items need an entity, and a run of many objects has none. Runs count down from the last
/// index, which no world reaches.
fn stand_in(run: usize) -> Entity {
    Entity::from_raw_u32(LAST_INDEX - run as u32).expect("the index is valid")
}

const LAST_INDEX: u32 = u32::MAX - 2;

impl ViewDrawing {
    fn join(&mut self, phase: &mut SortedRenderPhase<Transparent3d>, draw_function: DrawFunctionId) {
        self.runs.clear();
        for draws in self.buffers.list().draws().chunk_by(|a, b| a.after == b.after) {
            let (entity, start) = (stand_in(self.runs.len()), self.runs.last().map_or(0, |run| run.end));
            self.runs.push(start..start + draws.len());
            phase.add_transient(Transparent3d {
                // The sort is stable, so this lands just after the object that it ties with.
                distance: (draws[0].after as usize)
                    .checked_sub(1)
                    .map_or(f32::NEG_INFINITY, |before| -self.others[before]),
                sorting_info: TransparentSortingInfo3d::AlwaysOnTop,
                entity: (entity, entity.into()),
                pipeline: CachedRenderPipelineId::INVALID,
                draw_function,
                batch_range: 0..1,
                extra_index: PhaseItemExtraIndex::None,
                indexed: true,
            });
        }
        if !self.runs.is_empty() && !self.others.is_empty() {
            phase.sort();
        }
    }
}

pub(super) struct DrawHaze;

impl Draw<Transparent3d> for DrawHaze {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        camera: Entity,
        item: &Transparent3d,
    ) -> Result<(), DrawError> {
        let (drawing, pipelines, cache) =
            (world.resource::<Drawing>(), world.resource::<Pipelines>(), world.resource::<PipelineCache>());
        let view = drawing.views.get(&camera).ok_or(DrawError::ViewEntityNotFound)?;
        let run =
            view.runs.get((LAST_INDEX - item.entity.0.index_u32()) as usize).ok_or(DrawError::InvalidViewQuery)?;
        if view.tonemapping.is_some() {
            let Some((group, offset)) = view.tonemapping_group.as_ref().zip(world.get::<ViewUniformOffset>(camera))
            else {
                return Ok(());
            };
            pass.set_bind_group(0, group, &[offset.offset]);
        }
        let pipeline = |key: &_| Some(&**cache.get_render_pipeline(*pipelines.0.get(&(*key, view.tonemapping))?)?);
        let draws = &view.buffers.list().draws()[run.clone()];
        view.buffers.draw(&drawing.resources, pass.wgpu_pass(), draws, view.tonemapping.is_some().into(), pipeline);
        Ok(())
    }
}
