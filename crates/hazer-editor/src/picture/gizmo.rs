//! Applies the handles to the selected object, to its whole path, or to one key of that.

use eframe::egui::{Color32, Key, PointerButton, Pos2, Response, Ui};
use hazer::glam::{EulerRot, Quat, Vec3};
use hazer::{ObjectSettings, PathKey};

use super::handles::{Change, Handle, Handles, Tool};
use super::overlay::Projection;
use crate::Editor;
use crate::app::Selection;

#[derive(Default)]
pub(crate) struct Gizmo {
    pub tool: Tool,
    pub snaps: bool,
    drag: Option<Drag>,
}

/// Each frame of a drag starts from what was there when it began, so nothing drifts.
struct Drag {
    handle: Handle,
    handles: Handles,
    from: Pos2,
    settings: ObjectSettings,
    keys: Vec<PathKey>,
    is_cancelled: bool,
}

impl Gizmo {
    pub fn is_dragged(&self) -> bool {
        self.drag.is_some()
    }
}

fn thousandths(vector: Vec3) -> Vec3 {
    (vector * 1000.0).round() / 1000.0 + 0.0
}

/// `rotation` after a turn in the world.
fn turned(rotation: Vec3, turn: Quat) -> Vec3 {
    let (yaw, pitch, roll) =
        (turn * ObjectSettings { rotation, ..Default::default() }.orientation()).to_euler(EulerRot::YXZ);
    (Vec3::new(pitch, yaw, roll).map(f32::to_degrees) * 100.0).round() / 100.0 + 0.0
}

impl Drag {
    fn applied(&self, change: Change, chosen: Option<usize>) -> (ObjectSettings, Vec<PathKey>) {
        let (mut settings, mut keys, origin) = (self.settings.clone(), self.keys.clone(), self.handles.origin);
        let held = keys
            .iter_mut()
            .enumerate()
            .filter(|&(index, _)| chosen.is_none_or(|chosen| chosen == index))
            .map(|(_, key)| key);
        match change {
            Change::MovedTo(place) if self.keys.is_empty() => settings.position = place,
            Change::Turned(turn) if self.keys.is_empty() => settings.rotation = turned(settings.rotation, turn),
            Change::MovedTo(place) => held.for_each(|key| key.position = thousandths(key.position - origin + place)),
            Change::Turned(turn) => held.for_each(|key| {
                (key.position, key.rotation) =
                    (thousandths(origin + turn * (key.position - origin)), turned(key.rotation, turn));
            }),
            Change::Scaled(factors) => settings.scale = (settings.scale * factors * 1e5).round() / 1e5,
        }
        (settings, keys)
    }
}

impl Editor {
    fn handles(&self, Selection { object, key, .. }: Selection, projection: Projection) -> Handles {
        let (settings, keys) = (&self.session.file.objects[object].settings, self.session.path_keys(object));
        let middle = hazer::Bounds::around(keys.iter().map(|key| key.position)).map(|bounds| bounds.center().into());
        let origin = key.map(|key| keys[key].position).or(middle).unwrap_or(settings.position);
        Handles { tool: self.gizmo.tool, origin, orientation: settings.orientation(), projection }
    }

    /// Returns whether a handle has the drag.
    pub(super) fn drag_handles(&mut self, ui: &Ui, area: &Response, projection: Projection) -> bool {
        self.cancel_drag(ui);
        let input = ui.input(Clone::clone);
        let Some(selection) = self.selection.filter(|_| area.dragged_by(PointerButton::Primary)) else {
            self.gizmo.drag = None;
            return false;
        };
        if let Some(from) =
            input.pointer.press_origin().filter(|_| area.drag_started() && input.multi_touch().is_none())
        {
            let (handles, object) = (self.handles(selection, projection), selection.object);
            let (settings, keys) = (self.session.file.objects[object].settings.clone(), self.session.path_keys(object));
            self.gizmo.drag = handles.at(from, reach(ui)).map(|handle| Drag {
                handle,
                handles,
                from,
                settings,
                keys,
                is_cancelled: false,
            });
        }
        let Some(drag) = &mut self.gizmo.drag else { return false };
        drag.is_cancelled |= input.multi_touch().is_some();
        let snaps = self.gizmo.snaps != input.modifiers.command;
        let change =
            input.pointer.interact_pos().and_then(|to| drag.handles.change(drag.handle, [drag.from, to], snaps));
        let result = if drag.is_cancelled {
            Some((drag.settings.clone(), drag.keys.clone()))
        } else {
            change.map(|change| drag.applied(change, selection.key))
        };
        // A second finger was meant for the camera.
        let has_drag = !drag.is_cancelled;
        if let Some((settings, keys)) = result {
            self.session.place(selection.object, settings);
            self.session.set_path(selection.object, &keys);
        }
        has_drag
    }

    /// Escape takes a drag back. egui ends the drag for it before the frame begins.
    fn cancel_drag(&mut self, ui: &Ui) {
        let is_escape = ui.input(|input| input.key_pressed(Key::Escape));
        if let Some((drag, object)) = self.gizmo.drag.take_if(|_| is_escape).zip(self.selected()) {
            self.session.place(object, drag.settings);
            self.session.set_path(object, &drag.keys);
        }
    }

    pub(super) fn draw_handles(&self, ui: &Ui, area: &Response, projection: Projection) {
        let Some(selection) = self.selection else { return };
        let painter = ui.painter_at(area.rect);
        let way: Vec<Option<Pos2>> =
            self.session.path_keys(selection.object).iter().map(|key| projection.point(key.position)).collect();
        for ends in way.windows(2).filter_map(|ends| Some([ends[0]?, ends[1]?])) {
            painter.line_segment(ends, (1.0, Color32::from_white_alpha(110)));
        }
        for &key in way.iter().flatten() {
            painter.circle(key, 3.0, Color32::WHITE, (1.0, Color32::BLACK));
        }
        let handles = self.handles(selection, projection);
        let hovered = area.hover_pos().filter(|_| !area.dragged()).and_then(|pointer| handles.at(pointer, reach(ui)));
        handles.draw(&painter, self.gizmo.drag.as_ref().map(|drag| drag.handle).or(hovered));
    }
}

/// How far from a handle a press still takes it, in points.
fn reach(ui: &Ui) -> f32 {
    0.5 * ui.spacing().interact_size.y
}
