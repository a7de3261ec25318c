//! A Bevy camera as Hazer's view and target.

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::view::ExtractedView;
use hazer_wgpu::engine::SceneDepth;
use hazer_wgpu::{Depth, Target};

use super::output::{Destination, Output};
use super::snapshot::Snapshot;
use crate::components::to_hazer;

/// Cameras that stand nearer to each other than this, in metres, are the eyes of one head.
const WIDEST_EYES: f32 = 0.1;

#[derive(QueryData)]
pub(super) struct RenderCamera {
    pub entity: Entity,
    pub extracted: &'static ExtractedView,
    camera: &'static ExtractedCamera,
    msaa: &'static Msaa,
    tonemapping: Option<&'static Tonemapping>,
    layers: Option<&'static RenderLayers>,
    fog: Option<&'static DistanceFog>,
    jitter: Option<&'static TemporalJitter>,
    prepass: Option<&'static ViewPrepassTextures>,
    is_order_independent: Has<OrderIndependentTransparencySettings>,
}

impl RenderCameraItem<'_, '_> {
    pub fn position(&self) -> Vec3 {
        self.extracted.world_from_view.translation()
    }

    /// `cameras` are the positions of all cameras, with this one's.
    pub fn view(&self, snapshot: &Snapshot, cameras: impl Iterator<Item = Vec3>) -> hazer::View {
        let offsets = cameras.map(|other| other - self.position()).filter(|offset| offset.length() < WIDEST_EYES);
        let (sum, count) = offsets.fold((Vec3::ZERO, 0.0), |(sum, count), offset| (sum + offset, count + 1.0));
        let (size, mut clip_from_view) = (self.extracted.viewport.zw(), self.extracted.clip_from_view);
        if let Some(jitter) = self.jitter {
            jitter.jitter_projection(&mut clip_from_view, size.as_vec2());
        }
        let view_from_world = self.extracted.world_from_view.to_matrix().inverse();
        hazer::View {
            position: Some(self.position()),
            head: (count > 1.0).then(|| self.position() + sum / count),
            fog: self.fog.map(fog),
            layers: snapshot.layers.mask(self.layers),
            exposure: if snapshot.light.is_the_games { self.camera.exposure } else { 1.0 },
            ambient: snapshot.light.ambient.get(&self.extracted.retained_view_entity.main_entity.id()).copied(),
            ..hazer::View::new(view_from_world, clip_from_view, size.into())
        }
    }

    pub fn target(&self) -> Target {
        let depth = Some(Depth { format: CORE_3D_DEPTH_FORMAT, reversed: true });
        Target { color_format: self.extracted.target_format, depth, sample_count: self.msaa.samples() }
    }

    /// For effects that lie behind all of Bevy's own transparent objects, and for the others. Only
    /// those need a place in the lists of order-independent transparency.
    pub fn outputs(&self, can_list: bool) -> [Output; 2] {
        let destination = match (self.is_order_independent && can_list, self.scene_depth()) {
            (false, _) => Destination::Picture,
            (true, None) => Destination::List,
            (true, Some(_)) => Destination::ListIfInFront,
        };
        [Destination::Picture, destination]
            .map(|destination| Output { tonemapping: self.tonemapping_in_shader(), destination })
    }

    /// The method that this camera's shaders must apply themselves, if any.
    fn tonemapping_in_shader(&self) -> Option<Tonemapping> {
        let grading = &self.extracted.color_grading.global;
        let is_graded = grading.exposure != 0.0 || grading.post_saturation != 1.0;
        self.tonemapping.copied().filter(|method| !self.camera.hdr && (method.is_enabled() || is_graded))
    }

    pub fn scene_depth(&self) -> Option<SceneDepth> {
        Some(SceneDepth::new(self.prepass?.depth_view()?))
    }
}

fn fog(fog: &DistanceFog) -> hazer::Fog {
    let plain = hazer::Fog { color: to_hazer(fog.color), ..default() };
    match fog.falloff {
        FogFalloff::Linear { start, end } => hazer::Fog { start, end: Some(end), ..plain },
        FogFalloff::Exponential { density } => hazer::Fog { density, ..plain },
        FogFalloff::ExponentialSquared { density } => hazer::Fog { density_squared: density, ..plain },
        FogFalloff::Atmospheric { extinction, inscattering } => hazer::Fog { extinction, inscattering, ..plain },
    }
}
