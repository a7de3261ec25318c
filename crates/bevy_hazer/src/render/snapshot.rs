//! What passes between the main world and the render world.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy::render::Extract;
use hazer::stage::Scenery;
use hazer_wgpu::Stats;

use crate::layers::LayerBits;
use crate::lighting::CameraLight;
use crate::looks::{HazeStage, HazeWarmUp};
use crate::objects::Objects;

/// What the last frame drew, over all cameras.
#[derive(Resource, Clone, Default)]
pub struct HazeStats(Arc<Mutex<Stats>>);

impl HazeStats {
    /// The counts.
    pub fn get(&self) -> Stats {
        *self.0.lock().expect("nothing panics with the lock held")
    }

    pub(super) fn set(&self, stats: Stats) {
        *self.0.lock().expect("nothing panics with the lock held") = stats;
    }
}

/// The main world's stage, as of the frame being drawn.
#[derive(Resource, Default)]
pub(super) struct Snapshot {
    pub scenery: Scenery,
    pub layers: LayerBits,
    pub light: CameraLight,
    /// Tells [`HazeWarmUp`] whether every pipeline is ready.
    pub is_compiled: Arc<AtomicBool>,
}

pub(super) fn extract(
    mut snapshot: ResMut<Snapshot>,
    stage: Extract<Res<HazeStage>>,
    objects: Extract<Res<Objects>>,
    warm_up: Extract<Res<HazeWarmUp>>,
    light: Extract<Res<CameraLight>>,
) {
    snapshot.scenery.copy_from(stage.scenery());
    snapshot.light.is_the_games = light.is_the_games;
    snapshot.light.ambient.clone_from(&light.ambient);
    snapshot.is_compiled = warm_up.is_compiled.clone();
    if snapshot.layers != objects.layers {
        snapshot.layers = objects.layers.clone();
    }
}
