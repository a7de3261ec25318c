//! A view, with what a frame's tests against it need worked out once.

use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4Swizzles};
use smallvec::SmallVec;

use super::footprint::{Extent, Footprint};
use super::frustum::Frustum;
use super::matrices::{Optimizations, View};
use crate::Bounds;
use crate::math::polygon;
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

    /// The same for choosing a level of detail. A small view keeps as much as one that is 720 pixels high.
    #[inline]
    pub fn detail_per_metre(&self, distance: f32) -> f32 {
        const MIN_HEIGHT: f32 = 720.0;
        self.pixels_per_metre(distance) * (MIN_HEIGHT / self.uniform.size.y).max(1.0)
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

    /// As [`footprint`](Self::footprint), but nearer to the truth beside the eye, and not sure to hold it all.
    pub fn likely_footprint(&self, extent: &Extent) -> Footprint {
        extent.likely_on_screen(&self.clip_from_relative)
    }

    /// That of some positions relative to the eye.
    pub fn footprint_around(&self, positions: impl IntoIterator<Item = Vec3A>) -> Footprint {
        Footprint::around(
            positions.into_iter().map(|position| self.clip_from_relative * position.extend(1.0)),
            Vec2::ZERO,
        )
    }

    /// The fraction of the screen that a parallelogram covers. Its centre is relative to the eye.
    pub fn area_of_quad(&self, center: Vec3A, [across, up]: [Vec3A; 2]) -> f32 {
        let corners = [-across - up, across - up, across + up, up - across];
        let mut kept: SmallVec<[Vec3; 8]> =
            corners.iter().map(|corner| (self.clip_from_relative * (center + corner).extend(1.0)).xyw()).collect();
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].map(|side| side + Vec3::Z) {
            if kept.iter().any(|corner| corner.dot(side) < 0.0) {
                kept = polygon::clip(&kept, |corner: Vec3| corner.dot(side)).collect();
            }
        }
        let doubled = |[from, to]: [Vec3; 2]| from.truncate().perp_dot(to.truncate()) / (from.z * to.z).max(1e-12);
        (polygon::edges(&kept).map(doubled).sum::<f32>().abs() / 8.0).min(1.0)
    }

    /// A rectangle as large as a disc that faces the eye, whose centre is relative to that.
    pub fn disc_footprint(&self, center: Vec3A, radius: f32) -> Footprint {
        /// A square that is as large as a circle has this half side.
        const HALF_SIDE: f32 = 0.886;
        const MAX_ANGLE: f32 = 1.56;
        let (seen, projection) = (self.view.view_from_world.transform_vector3a(center), &self.view.clip_from_view);
        let scale = Vec2::new(projection.x_axis.x, projection.y_axis.y);
        let [low, high] = if self.is_orthographic() {
            [-1.0, 1.0].map(|side| (seen.truncate() + side * HALF_SIDE * radius) * scale + projection.w_axis.xy())
        } else {
            // The sphere that looks the same.
            let radius = HALF_SIDE * radius * (1.0 + radius * radius / seen.length_squared().max(1e-12)).sqrt().recip();
            let tangents = |across: f32| {
                let (angle, sine) = (across.atan2(-seen.z), radius / across.hypot(seen.z));
                let half = if sine < 1.0 { sine.asin() } else { std::f32::consts::TAU };
                [angle - half, angle + half].map(|angle| angle.clamp(-MAX_ANGLE, MAX_ANGLE).tan())
            };
            let [x, y] = [seen.x, seen.y].map(tangents);
            [0, 1].map(|side| Vec2::new(x[side], y[side]) * scale - projection.z_axis.xy())
        };
        Footprint { low: low.min(high), high: low.max(high) }
    }

    /// On the screens of both eyes, laid over each other.
    #[inline]
    pub fn footprint(&self, extent: &Extent) -> Footprint {
        let first = extent.on_screen(&self.clip_from_relative);
        self.second_eye.as_ref().map_or(first, |(_, second)| first.union(extent.on_screen(second)))
    }
}
