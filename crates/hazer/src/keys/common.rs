//! What all effects share: facing, fades, life and output.

use super::kind::Kind;
use super::life::Life;
use crate::basics::choice;
use crate::params::{Field, NOT_NEGATIVE, Slot, params};
use crate::shader::{CommonUniform, FAR_FADE_METRES, Features, flags_where};
use crate::{Color, ColorSpace, Mesh};

/// The colour of the presets' fires.
pub const FIRE_COLOR: Color = Color::rgb(1.0, 0.3, 0.05);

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
        /// What kind of effect it is. Without it, that follows from the mesh and the other keys.
        kind: Option<Kind> = None;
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
        /// Moves a turning card this fraction of the distance to the camera, where it looks larger.
        viewer_offset: f32 = 0.0, "", -10.0..=0.95;
        /// Fades out this near to a floor or wall. It uses the object's `contacts`, and no depth
        /// texture.
        contact_fade: f32 = 0.0, "m", NOT_NEGATIVE;
        /// With a `contact_fade`: fills the free space around it, ends softly at every surface, and shows nothing
        /// beyond a wall.
        stop_at_walls: bool = false;
        /// Fades out this near to whatever is behind. It costs a texture read, and does nothing
        /// where the host gives no depth texture.
        depth_fade: f32 = 0.0, "m", NOT_NEGATIVE;
        /// Multiplies every distance here by the object's scale, so that a copy of any size looks alike.
        scale_distances: bool = false;
        /// Never jumps when the camera changes its order with another that has this. It is then drawn twice.
        smooth_order: bool = false;
        /// Instances at nearly the same depth are drawn together, which saves draws in a crowd. Added light is then drawn a little late, and what covers a little early.
        loose_order: bool = false;
        /// Keeps its whole effect upright, however its object is turned.
        upright: bool = false;
        /// When it begins and ends, and what changes on the way.
        life: Life = Life::default();
        /// For lit smoke: shades it in this many flat steps, for a toon look. 0 is smooth.
        light_steps: u32 = 0, "", 0.0..=16.0;
        /// Hides 8-bit banding in faint noise.
        dither: bool = false;
        /// Gives every copy its own phase. An object's `phase` overrides it.
        desync: bool = false;
        /// Receivers through the view's distance fog.
        ignore_fog: bool = false;
        /// For a part of a fire: the fire colour that its own colours show. An object's `fire_color` shifts them from this.
        fire_color: Color = FIRE_COLOR, "", NOT_NEGATIVE;
        /// The space that the numbers were tuned in. Without it, the scene's.
        color_space: Option<ColorSpace> = None;
    }
}

impl Field for Common {
    fn slot(&mut self) -> Slot<'_> {
        Slot::Flat(self)
    }
}

impl Common {
    /// Whether it has a near or a far fade.
    pub fn fades_with_distance(&self) -> bool {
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

    /// The features that bring its colours into a stage's colour space.
    pub(crate) fn output_features(&self, stage: ColorSpace) -> Features {
        flags_where([
            (Features::DECODE_OUTPUT, self.color_space == Some(ColorSpace::Gamma) && stage == ColorSpace::Linear),
            (Features::GAMMA_TARGET, stage == ColorSpace::Gamma),
        ])
    }

    pub(crate) fn features(&self) -> Features {
        flags_where([
            (Features::FACE_CAMERA, self.facing == Facing::Camera),
            (Features::FACE_UPRIGHT, self.facing == Facing::Upright),
            (Features::FACE_AXIS, self.facing == Facing::Axis),
            (Features::EDGE_FADE, self.edge_fade > 0.0),
            (Features::NEAR_FADE, self.fade_near > 0.0),
            (Features::FAR_FADE, self.fade_far.is_some()),
            (Features::TOWARD_CAMERA, self.toward_camera > 0.0),
            (Features::VIEWER_OFFSET, self.viewer_offset != 0.0),
            (Features::SIZED, self.scale_distances),
            (Features::CONTACT, self.contact_fade > 0.0 && !self.stop_at_walls),
            (Features::WALLS, self.contact_fade > 0.0 && self.stop_at_walls),
            (Features::DEPTH_FADE, self.depth_fade > 0.0),
            (Features::DITHER, self.dither),
            (Features::BURST, self.life.duration.is_some()),
            (Features::FOG, !self.ignore_fog),
        ])
    }

    /// The uniform, but for its `gust`.
    pub(crate) fn uniform(&self, mesh: &Mesh) -> CommonUniform {
        let spine = mesh.spine();
        CommonUniform {
            spine: spine.end - spine.start,
            viewer_offset: self.viewer_offset,
            per_fade_near: self.fade_near.max(1e-20).recip(),
            fade_far: self.fade_far.unwrap_or_default(),
            edge_sine: self.edge_fade.to_radians().sin().max(1e-4),
            edge_power: self.edge_power,
            toward_camera: self.toward_camera,
            depth_fade: self.depth_fade,
            light_steps: self.light_steps as f32,
            per_duration: self.life.duration.map_or(0.0, f32::recip),
            ..Default::default()
        }
    }
}
