//! Handles that move, turn and scale the selected object.

use eframe::egui::{self, Color32, Rect, Sense, Ui};
use hazer::ObjectSettings;
use hazer::glam::Vec3;

use crate::overlay::Projection;

/// A handle's distance from the origin and its size, in points. A finger must hit it.
const ARM: f32 = 64.0;
const GRIP: f32 = 28.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Move,
    Turn,
    Scale,
}

/// Draws a handle for each axis, and applies any drag of them. `distance` is the camera's.
pub(crate) fn handles(
    ui: &Ui,
    projection: Projection,
    distance: f32,
    tool: Tool,
    settings: &mut ObjectSettings,
) -> Option<()> {
    let origin = projection.point(settings.position)?;
    for (axis, color) in
        [Color32::from_rgb(240, 80, 80), Color32::from_rgb(90, 210, 90), Color32::from_rgb(90, 140, 255)]
            .into_iter()
            .enumerate()
    {
        let step = 0.01 * distance;
        let points_per_metre = (projection.point(settings.position + Vec3::AXES[axis] * step)? - origin) / step;
        // An axis that points at the camera has no direction to be dragged in.
        if points_per_metre.length() * distance < 60.0 {
            continue;
        }
        let direction = points_per_metre.normalized();
        let tip = origin + direction * ARM;
        let grip = ui.interact(
            Rect::from_center_size(tip, egui::Vec2::splat(GRIP)),
            ui.id().with(("handle", axis)),
            Sense::drag(),
        );
        ui.painter().line_segment([origin, tip], (2.0, color));
        ui.painter().circle_filled(tip, if grip.hovered() || grip.dragged() { 9.0 } else { 6.0 }, color);
        let pulled = grip.drag_delta().dot(direction);
        let round = |value: f32| (value * 1000.0).round() / 1000.0;
        match tool {
            _ if pulled == 0.0 => {}
            Tool::Move => settings.position[axis] = round(settings.position[axis] + pulled / points_per_metre.length()),
            Tool::Turn => settings.rotation[axis] = round(settings.rotation[axis] + pulled),
            Tool::Scale => settings.scale[axis] = round(settings.scale[axis] * (pulled / ARM).exp()),
        }
    }
    Some(())
}
