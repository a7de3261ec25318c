//! What all three effects share: facing, fades and output.

use glam::{Vec2, Vec3};

use crate::params::{NOT_NEGATIVE, choice, params};
use crate::shader::{Features, gpu_struct};
use crate::{ColorSpace, Mesh};

/// The distance over which the far fade runs.
pub(crate) const FAR_FADE_METRES: f32 = 5.0;

choice! {
    /// How cards turn to the viewer. A card is modelled in the XY plane.
    pub enum Facing {
        /// They stay as modelled.
        Fixed = "fixed",
        /// They face the camera's position, and ignore its roll.
        Camera = "camera",
        /// They turn about the world's vertical.
        Upright = "upright",
        /// They turn about the object's Y axis, or a generated shape's own axis.
        Axis = "axis",
    }
}

params! {
    /// The parameters that every material has. In files they stand beside the effect's own.
    pub struct Common {
        /// Fades out when nearer than this. 0 is no near fade.
        fade_near: f32 = 0.0, "m", NOT_NEGATIVE;
        /// Fades out over the 5 m beyond this.
        fade_far: Option<f32> = None, "m", NOT_NEGATIVE;
        /// How cards turn to the viewer. `camera` faces it, `upright` turns about the vertical,
        /// and `axis` about the object's Y axis or a generated shape's own.
        facing: Facing = Facing::Fixed;
        /// Fades out within this angle of edge-on.
        edge_fade: f32 = 0.0, "°", 0.0..=90.0;
        /// The shape of that fade: a power of the angle's sine. Higher fades sooner.
        edge_power: f32 = 2.0, "", 0.1..=32.0;
        /// Draws this much nearer, at the same size on screen. It keeps a glow out of its wall.
        toward_camera: f32 = 0.0, "m", NOT_NEGATIVE;
        /// Moves a turning card this share of the way to the camera, where it looks larger.
        viewer_offset: f32 = 0.0, "", -10.0..=0.95;
        /// Fades out this near to a floor or wall. It uses the object's `contacts`, and no depth
        /// texture.
        contact_fade: f32 = 0.0, "m", NOT_NEGATIVE;
        /// Fades out this near to whatever is behind. It costs a texture read, and does nothing
        /// where the host gives no depth texture.
        depth_fade: f32 = 0.0, "m", NOT_NEGATIVE;
        /// Hides 8-bit banding in faint noise.
        dither: bool = false;
        /// Gives every copy its own phase. An object's `phase` overrides it.
        desync: bool = false;
        /// Shines through the view's distance fog.
        ignore_fog: bool = false;
        /// The space that the numbers were tuned in. Without it, the scene's.
        color_space: Option<ColorSpace> = None;
    }
}

gpu_struct! {
    pub(crate) struct CardUniform {
        spine_start: Vec3,
        start_radius: f32,
        // From the start to the end.
        spine: Vec3,
        end_radius: f32,
        section_a: Vec3,
        fade_near: f32,
        section_b: Vec3,
        fade_far: f32,
        edge_sine: f32,
        toward_camera: f32,
        contact_per_metre: f32,
        depth_per_metre: f32,
        padding: Vec2,
        viewer_offset: f32,
        edge_power: f32,
    }
}

/// One over a width, finite for a width of zero.
pub(crate) fn per(width: f32) -> f32 {
    width.max(1e-6).recip()
}

impl Common {
    pub(crate) fn fades_with_distance(&self) -> bool {
        self.fade_near > 0.0 || self.fade_far.is_some()
    }

    /// The most that the distance fade leaves between two distances.
    /// Twin of `distance_fade` in WGSL.
    #[inline]
    pub(crate) fn distance_fade(&self, [nearest, farthest]: [f32; 2]) -> f32 {
        let near = if farthest < self.fade_near { farthest / self.fade_near } else { 1.0 };
        let beyond = self.fade_far.map_or(0.0, |far| (nearest - far) / FAR_FADE_METRES);
        near.powi(4) * (1.0 - beyond.clamp(0.0, 1.0)).powi(2)
    }

    pub(crate) fn features(&self, mesh: &Mesh, stage: ColorSpace) -> Features {
        let volume = mesh.data().volume;
        let is_gamma = self.color_space == Some(ColorSpace::Gamma);
        super::features_where([
            (Features::FACE_CAMERA, self.facing == Facing::Camera),
            (Features::FACE_UPRIGHT, self.facing == Facing::Upright),
            (Features::FACE_AXIS, self.facing == Facing::Axis),
            (Features::VOLUME, volume.is_some()),
            (Features::SECTION, mesh.spine().section.is_some()),
            (Features::EDGE_FADE, self.edge_fade > 0.0),
            (Features::DISTANCE_FADE, self.fades_with_distance()),
            (Features::CONTACT, self.contact_fade > 0.0),
            (Features::DEPTH_FADE, self.depth_fade > 0.0),
            (Features::DITHER, self.dither),
            (Features::FOG, !self.ignore_fog),
            (Features::DECODE_OUTPUT, is_gamma && stage == ColorSpace::Linear),
            (Features::GAMMA_TARGET, stage == ColorSpace::Gamma),
        ])
    }

    pub(crate) fn uniform(&self, mesh: &Mesh) -> CardUniform {
        let spine = mesh.spine();
        let [section_a, section_b] = spine.section.unwrap_or_default();
        CardUniform {
            spine_start: spine.start,
            start_radius: spine.radii[0],
            spine: spine.end - spine.start,
            end_radius: spine.radii[1],
            section_a,
            fade_near: self.fade_near,
            section_b,
            fade_far: self.fade_far.unwrap_or(1e30),
            edge_sine: self.edge_fade.to_radians().sin().max(1e-4),
            toward_camera: self.toward_camera,
            contact_per_metre: per(self.contact_fade),
            depth_per_metre: per(self.depth_fade),
            padding: Vec2::ZERO,
            viewer_offset: self.viewer_offset,
            edge_power: self.edge_power,
        }
    }
}
