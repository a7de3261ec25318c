//! A camera of the render world as Hazer's target.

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

#[derive(QueryData)]
pub(super) struct RenderCamera {
    pub entity: Entity,
    pub extracted: &'static ExtractedView,
    camera: &'static ExtractedCamera,
    msaa: &'static Msaa,
    tonemapping: Option<&'static Tonemapping>,
    jitter: Option<&'static TemporalJitter>,
    prepass: Option<&'static ViewPrepassTextures>,
    is_order_independent: Has<OrderIndependentTransparencySettings>,
}

impl RenderCameraItem<'_, '_> {
    /// Its entity in the main world.
    pub fn main_entity(&self) -> Entity {
        self.extracted.retained_view_entity.main_entity.id()
    }

    /// The view with this frame's jitter, if the camera has any.
    pub fn jittered(&self, view: &hazer::View) -> Option<hazer::View> {
        let (jitter, mut clip_from_view) = (self.jitter?, self.extracted.clip_from_view);
        jitter.jitter_projection(&mut clip_from_view, self.extracted.viewport.zw().as_vec2());
        Some(hazer::View { clip_from_view, ..view.clone() })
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
        [Destination::Picture, destination].map(|destination| Output {
            tonemapping: self.tonemapping_in_shader(),
            is_graded: self.is_graded(),
            destination,
        })
    }

    /// The method that this camera's shaders must apply themselves, if any.
    fn tonemapping_in_shader(&self) -> Option<Tonemapping> {
        self.tonemapping.copied().filter(|method| !self.camera.hdr && (method.is_enabled() || self.is_graded()))
    }

    /// Whether its shaders have any grading to apply.
    fn is_graded(&self) -> bool {
        let grading = &self.extracted.color_grading.global;
        !self.camera.hdr && self.tonemapping.is_some() && (grading.exposure != 0.0 || grading.post_saturation != 1.0)
    }

    pub fn scene_depth(&self) -> Option<SceneDepth> {
        Some(SceneDepth::new(self.prepass?.depth_view()?))
    }
}
