//! Moves the camera by mouse, keys and touch.

use eframe::egui::{self, Key, PointerButton};
use hazer::Camera;
use hazer::glam::{Quat, Vec3};

/// Metres a second: a walk. Shift runs.
const SPEED: f32 = 2.5;
const RADIANS_PER_POINT: f32 = 0.006;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Navigation {
    /// Dragging turns the camera about the point that it looks at.
    Orbit,
    /// Dragging turns the head.
    Fly,
    /// The camera follows the scene's own.
    Scene,
}

/// The camera after this frame's input; `None` if there was none.
pub(crate) fn navigate(ui: &egui::Ui, area: &egui::Response, camera: &Camera, flies: bool) -> Option<Camera> {
    let (mut position, mut look_at) = (camera.position, camera.look_at);
    let (forward, distance) = (look_at - position).normalize_and_length();
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    let takes_keys = !ui.ctx().egui_wants_keyboard_input();
    ui.input(|input| {
        let touch = input.multi_touch().filter(|_| area.hovered() || area.dragged());
        let pans = area.dragged_by(PointerButton::Middle)
            || area.dragged_by(PointerButton::Secondary)
            || input.modifiers.shift;
        let drag = if area.dragged() { input.pointer.delta() } else { egui::Vec2::ZERO };
        let (turn, pan) = match touch {
            Some(touch) => (egui::Vec2::ZERO, touch.translation_delta),
            None if pans => (egui::Vec2::ZERO, drag),
            None => (drag * RADIANS_PER_POINT, egui::Vec2::ZERO),
        };
        if turn != egui::Vec2::ZERO {
            let pitch = forward.y.clamp(-1.0, 1.0).asin();
            let turned = Quat::from_rotation_y(-turn.x)
                * Quat::from_axis_angle(right, (pitch - turn.y).clamp(-1.56, 1.56) - pitch)
                * forward
                * distance;
            if flies { look_at = position + turned } else { position = look_at - turned }
        }

        let metres_per_point = 2.0 * distance * (camera.fov.to_radians() / 2.0).tan() / area.rect.height();
        let mut shift = (right.cross(forward) * pan.y - right * pan.x) * metres_per_point;
        if takes_keys && !input.modifiers.command {
            let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let pace = SPEED * input.stable_dt.min(0.25) * if input.modifiers.shift { 4.0 } else { 1.0 };
            shift +=
                (forward * axis(Key::W, Key::S) + right * axis(Key::D, Key::A) + Vec3::Y * axis(Key::E, Key::Q)) * pace;
        }
        let zoom = if area.hovered() || touch.is_some() {
            input.zoom_delta().ln() + input.smooth_scroll_delta.y * 0.003
        } else {
            0.0
        };
        if flies {
            shift += forward * zoom * 4.0;
        } else if zoom != 0.0 {
            position = look_at + (position - look_at).normalize() * (distance * (-zoom).exp()).clamp(0.05, 1e5);
        }
        (position, look_at) = (position + shift, look_at + shift);
    });
    Some(Camera { position, look_at, fov: camera.fov }).filter(|moved| moved != camera)
}
