//! A viewport's camera, as a view.

use glam::{Mat4, Vec3, Vec4};
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{Camera3D, RenderingServer, SubViewport, Viewport, Window, XrServer};
use godot::prelude::*;
use hazer::Eye;
use hazer::View;
use hazer::host::PassTraits;

use crate::convert::{affine, vec3};
use crate::scene::Surroundings;

/// The render layers that Godot offers to games.
const GAME_LAYERS: u32 = (1 << 20) - 1;

/// One camera in one frame.
pub struct Shot {
    pub viewport: InstanceId,
    pub camera: Gd<Camera3D>,
    pub view: View,
    pub pass: PassTraits,
    /// The light that is likely behind its effects.
    pub backdrop: Vec3,
}

/// Godot's projections have OpenGL's depth.
fn eye(transform: Transform3D, projection: Projection) -> Eye {
    let reversed = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * -0.5, Vec4::new(0.0, 0.0, 0.5, 1.0));
    let clip_from_view = reversed * Mat4::from_cols_array_2d(&projection.cols.map(|column| column.to_array()));
    Eye { view_from_world: Mat4::from(affine(transform)).as_dmat4().inverse().as_mat4(), clip_from_view }
}

fn headset_view(camera: &Camera3D) -> Option<View> {
    let server = XrServer::singleton();
    let headset = server.get_primary_interface().filter(|headset| headset.is_initialized())?;
    let (size, origin) = (headset.get_render_target_size(), server.get_world_origin());
    let eye_of = |index: u32| {
        let projection = headset.get_projection_for_view(
            index,
            size.aspect().into(),
            camera.get_near().into(),
            camera.get_far().into(),
        );
        eye(headset.get_transform_for_view(index, origin), projection)
    };
    let (size, first) = ([size.x as u32, size.y as u32], eye_of(0));
    Some(match headset.get_view_count() {
        1 => View::new(first.view_from_world, first.clip_from_view, size),
        _ => View::stereo([first, eye_of(1)], size),
    })
}

/// In pixels. `None` if it is not drawn.
fn size_of(viewport: &Gd<Viewport>) -> Option<Vector2i> {
    match viewport.clone().try_cast::<SubViewport>() {
        Ok(sub) => {
            let mode = RenderingServer::singleton().viewport_get_update_mode(viewport.get_viewport_rid());
            (mode != ViewportUpdateMode::DISABLED).then(|| sub.get_size())
        }
        Err(other) => {
            other.try_cast::<Window>().ok().filter(|window| window.is_visible()).map(|window| window.get_size())
        }
    }
}

impl Shot {
    /// `None` if the viewport draws no 3D.
    pub fn of(viewport: &Gd<Viewport>) -> Option<Self> {
        let camera = viewport.get_camera_3d().filter(|camera| camera.is_inside_tree() && !viewport.is_3d_disabled())?;
        let size = size_of(viewport).filter(|size| size.x > 1 && size.y > 1)?;
        let size = (size.to_vector2() * viewport.get_scaling_3d_scale()).round();
        let mut view = viewport.is_using_xr().then(|| headset_view(&camera)).flatten().unwrap_or_else(|| {
            let transform = camera.get_camera_transform();
            let Eye { view_from_world, clip_from_view } = eye(transform, camera.get_camera_projection());
            let size = [size.x as u32, size.y as u32];
            View { position: Some(vec3(transform.origin)), ..View::new(view_from_world, clip_from_view, size) }
        });
        view.layers = (camera.get_cull_mask() & GAME_LAYERS).into();
        let (pass, is_usable) = (PassTraits { hdr: false, scene_depth: true }, view.view_from_world.is_finite());
        is_usable.then(|| Self { viewport: viewport.instance_id(), camera, view, pass, backdrop: Vec3::ZERO })
    }

    /// `lit_ground` is the light of the level, if there is one.
    pub fn surround(&mut self, surroundings: Surroundings, lit_ground: Option<Vec3>) {
        (self.view.fog, self.view.has_depth_fog) = (surroundings.fog, surroundings.has_depth_fog);
        self.pass.hdr = surroundings.is_hdr;
        self.backdrop = lit_ground.unwrap_or(surroundings.background).max(Vec3::ZERO);
    }
}
