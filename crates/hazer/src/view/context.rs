//! A view, with what a frame's tests against it need worked out once.

use glam::{Mat4, Vec3A};

use super::footprint::{Extent, Footprint};
use super::frustum::Frustum;
use super::matrices::{Optimizations, View};
use crate::Bounds;
use crate::shader::ViewUniform;

/// An eye that moves farther than this many metres in a frame has cut to another scene.
const MAX_STEP: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct ViewContext {
    /// Its host's key for it.
    pub id: u64,
    pub view: View,
    pub uniform: ViewUniform,
    pub eye: Vec3A,
    /// For positions relative to the eye.
    pub frustum: Frustum,
    clip_from_relative: Mat4,
    second_eye: Option<(Frustum, Mat4)>,
    /// Since the last frame.
    pub has_moved: bool,
    pub has_cut: bool,
}

impl ViewContext {
    /// The layers that any of these views sees.
    pub fn all_layers(views: &[Self]) -> u64 {
        views.iter().fold(0, |layers, view| layers | view.view.layers)
    }

    pub fn new(id: u64, view: &View, previous: Option<&Self>) -> Self {
        let uniform = view.uniform();
        let ([first, second], eye) = (uniform.projections(), Vec3A::from(uniform.eye));
        let step = previous.map_or(f32::INFINITY, |previous| previous.eye.distance(eye));
        let has_turned = previous.is_some_and(|previous| previous.uniform.backward != uniform.backward);
        Self {
            id,
            view: view.clone(),
            uniform,
            eye,
            frustum: Frustum::new(first),
            clip_from_relative: first,
            second_eye: view.second_eye.map(|_| (Frustum::new(second), second)),
            has_moved: step > 0.0 || (has_turned && uniform.orthographic > 0.5),
            has_cut: step > MAX_STEP,
        }
    }

    #[inline]
    pub fn is_orthographic(&self) -> bool {
        self.uniform.orthographic > 0.5
    }

    #[inline]
    pub fn is_optimized(&self) -> bool {
        self.view.optimizations == Optimizations::All
    }

    /// Whether either eye may see a box that is relative to the eye.
    #[inline]
    pub fn may_see(&self, bounds: &Bounds) -> bool {
        self.frustum.intersects(bounds)
            || self.second_eye.as_ref().is_some_and(|(second, _)| second.intersects(bounds))
            || self.view.optimizations == Optimizations::None
    }

    /// How many pixels a metre covers at that distance, at least.
    #[inline]
    pub fn pixels_per_metre(&self, distance: f32) -> f32 {
        self.uniform.pixels_per_metre / if self.is_orthographic() { 1.0 } else { distance }
    }

    /// The least distance at which a mesh around the eye is clear of the near plane. Twin of that in `pose_veil`.
    #[inline]
    pub fn veil_distance(&self) -> f32 {
        1.5 * self.uniform.near_reach + 2.0 * self.uniform.camera.length()
    }

    /// Metres in front of the camera, of a position in the world.
    #[inline]
    pub fn depth_of(&self, position: Vec3A) -> f32 {
        Vec3A::from(self.uniform.backward).dot(self.eye - position)
    }

    /// From a position that is relative to the eye.
    #[inline]
    pub fn direction_to_eye(&self, position: Vec3A) -> Vec3A {
        let backward = self.uniform.backward.into();
        if self.is_orthographic() { backward } else { (-position).normalize_or(backward) }
    }

    /// On the screens of both eyes, laid over each other.
    #[inline]
    pub fn footprint(&self, extent: &Extent) -> Footprint {
        let first = extent.on_screen(&self.clip_from_relative);
        self.second_eye.as_ref().map_or(first, |(_, second)| first.union(extent.on_screen(second)))
    }
}
