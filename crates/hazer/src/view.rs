//! What effects need to know of a camera.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3A, Vec4};

use crate::params::{NOT_NEGATIVE, params};
use crate::shader::ViewUniform;
use crate::{Bounds, Color, Invalid};

/// One camera, or one eye, in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The camera's inverse transform. The camera looks along its −Z.
    pub view_from_world: Mat4,
    /// The projection, to depths in 0..1: perspective or orthographic, standard or reversed.
    pub clip_from_view: Mat4,
    /// The viewport's width and height in pixels.
    pub size: [u32; 2],
    /// In a headset, the point between the eyes. Cards turn to it and fades measure from it, so
    /// both eyes see the same vertices. Without it, the camera's own position.
    pub head: Option<Vec3>,
    /// The distance fog that the host draws its world with.
    pub fog: Option<Fog>,
    /// The view shows the objects that share a bit of this in their own `layers`.
    pub layers: u64,
    /// The work that is left undone. Anything but the default is for comparisons.
    pub savings: Savings,
}

/// The work that a [`View`] leaves undone. The picture is the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Savings {
    /// Culling, instancing, trimming, and dropping what has faded or is switched off.
    #[default]
    All,
    /// A literal port: whole meshes, one draw each, culled by the frustum.
    FrustumOnly,
    /// As that, without the culling.
    None,
}

params! {
    /// The host's distance fog. Use one of its falloffs; several multiply.
    pub struct Fog {
        /// The fog's colour. Its alpha is the most that the fog hides.
        color: Color = Color::rgb(0.5, 0.5, 0.5), "", NOT_NEGATIVE;
        /// Exponential fog leaves exp(−density·d).
        density: f32 = 0.0, "1/m", NOT_NEGATIVE;
        /// Squared exponential fog leaves exp(−(density·d)²).
        density_squared: f32 = 0.0, "1/m", NOT_NEGATIVE;
        /// Where linear fog starts.
        start: f32 = 0.0, "m";
        /// Where linear fog is complete.
        end: Option<f32> = None, "m";
        /// Atmospheric fog: the red, green and blue that it takes.
        extinction: Vec3 = Vec3::ZERO, "1/m", NOT_NEGATIVE;
        /// Atmospheric fog: the red, green and blue that it adds.
        inscattering: Vec3 = Vec3::ZERO, "1/m", NOT_NEGATIVE;
    }
    check Fog::check_span;
}

impl Fog {
    fn check_span(&self) -> Result<(), Invalid> {
        if self.end.is_some_and(|end| end < self.start) {
            return Err(Invalid::new("end", format!("must be at least `start` ({})", self.start)));
        }
        Ok(())
    }
}

impl View {
    /// A view of every layer, without fog.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4, size: [u32; 2]) -> Self {
        Self { view_from_world, clip_from_view, size, head: None, fog: None, layers: u64::MAX, savings: Savings::All }
    }

    /// The view as shaders read it.
    pub fn uniform(&self) -> ViewUniform {
        let view_from_clip = self.clip_from_view.inverse();
        let (per_z, constant) = (view_from_clip.z_axis, view_from_clip.w_axis);
        let fog = self.fog.clone().unwrap_or_default();
        let camera = self.view_from_world.inverse().w_axis.truncate();
        let is_orthographic = self.clip_from_view.z_axis.w == 0.0;
        // Of the two ends of the depth range, one is the near plane and the other may be infinite.
        let corners = [0.0, 1.0]
            .map(|z| [-1.0, 1.0].map(|side| view_from_clip.project_point3(Vec3::new(side, side, z)).length()));
        ViewUniform {
            clip_from_world: (self.clip_from_view * self.view_from_world).to_cols_array(),
            depth_plane: (-self.view_from_world.row(2)).to_array(),
            depth_decode: [-per_z.z, -constant.z, per_z.w, constant.w],
            fog_color: fog.color.to_array(),
            eye: self.head.unwrap_or(camera),
            orthographic: f32::from(is_orthographic),
            fog_extinction: fog.extinction + fog.density,
            fog_start: fog.start,
            fog_inscattering: fog.inscattering + fog.density,
            fog_slope: fog.end.map_or(0.0, |end| (end - fog.start).max(1e-6).recip()),
            camera,
            size: UVec2::from(self.size).as_vec2().max(Vec2::ONE),
            near_reach: if is_orthographic {
                0.0
            } else {
                1.2 * corners.map(|[a, b]| a.max(b)).into_iter().fold(f32::MAX, f32::min)
            },
            padding: 0.0,
            fog_squared: fog.density_squared,
        }
    }
}

/// The six planes of a view, laid out so that a box meets four at a time.
pub(crate) struct Frustum {
    /// Per group: the planes' X, Y, Z and offsets as columns.
    groups: [Mat4; 2],
}

impl Frustum {
    pub fn new(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let sides = Mat4::from_cols(w + x, w - x, w + y, w - y);
        let ends = Mat4::from_cols(z, w - z, Vec4::W, Vec4::W);
        // The far plane of an infinite projection has no normal, and holds everything.
        let unit = |plane: Vec4| plane / plane.truncate().length().max(1e-20);
        Self {
            groups: [sides, ends].map(|planes| {
                Mat4::from_cols_array_2d(&[0, 1, 2, 3].map(|index| unit(planes.col(index)).into())).transpose()
            }),
        }
    }

    /// How far inside a point lies; negative outside. Its last number must be 1.
    #[inline]
    pub fn clearance(&self, point: Vec4) -> f32 {
        (self.groups[0] * point).min(self.groups[1] * point).min_element()
    }

    #[inline]
    pub fn may_hold(&self, bounds: &Bounds) -> bool {
        self.admits(bounds.center(), bounds.half_size())
    }

    /// Whether all of the box lies inside.
    pub fn holds(&self, bounds: &Bounds) -> bool {
        self.admits(bounds.center(), -bounds.half_size())
    }

    /// Whether each plane has on its inner side the box's corner that lies farthest in; with a
    /// negative size, the one that lies farthest out.
    #[inline]
    fn admits(&self, center: Vec3A, half_size: Vec3A) -> bool {
        let clearances = |planes: &Mat4| *planes * center.extend(1.0) + planes.abs() * half_size.extend(0.0);
        self.groups.iter().all(|planes| clearances(planes).cmpge(Vec4::ZERO).all())
    }
}
