//! Draws the stage in each 3D camera's transparent pass.
//!
//! With pipelined rendering the main world is a frame ahead while this one is drawn, so the render
//! world works from its own copy of the stage.

mod cameras;
mod pipelines;
mod tonemapping;
mod views;

use std::sync::{Arc, Mutex};

use bevy::core_pipeline::core_3d::{Transparent3d, prepare_prepass_textures};
use bevy::prelude::*;
use bevy::render::render_phase::DrawFunctions;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};

/// What the last frame drew, over all cameras.
#[derive(Resource, Clone, Default)]
pub struct HazeStats(Arc<Mutex<hazer_wgpu::Stats>>);

impl HazeStats {
    /// The counts.
    pub fn get(&self) -> hazer_wgpu::Stats {
        *self.0.lock().expect("nothing panics with the lock held")
    }
}

pub(crate) fn plugin(app: &mut App) {
    let stats = HazeStats::default();
    app.insert_resource(stats.clone());
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .insert_resource(stats)
        .init_resource::<views::Snapshot>()
        .add_systems(RenderStartup, views::start)
        .add_systems(ExtractSchedule, views::extract)
        .add_systems(
            Render,
            (
                // After Bevy has sorted its own objects, and before it batches them.
                views::prepare.in_set(RenderSystems::PrepareResources).after(prepare_prepass_textures),
                tonemapping::bind.in_set(RenderSystems::PrepareBindGroups),
            ),
        );
    render_app.world().resource::<DrawFunctions<Transparent3d>>().write().add(views::DrawHaze);
}
