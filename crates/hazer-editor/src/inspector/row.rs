//! A value's name, with its widgets beside it.

use eframe::egui::{self, Button, Response, Ui};
use hazer::params::Param;

/// Points from the panel's edge to the widgets, where the name leaves room.
const NAME_WIDTH: f32 = 112.0;

#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    pub help: &'a str,
}

impl<'a> From<&'a Param> for Name<'a> {
    fn from(param: &'a Param) -> Self {
        Self { text: param.name, help: param.doc }
    }
}

/// A flag of the widget `id` that a click on `response` flips. Returns it.
pub(super) fn toggled(ui: &Ui, id: egui::Id, response: &Response) -> bool {
    let is_on = ui.data(|data| data.get_temp(id)).unwrap_or(false) ^ response.clicked();
    ui.data_mut(|data| data.insert_temp(id, is_on));
    is_on
}

/// What does not fit goes on below. A finger cannot point, so a click on the name shows its help too.
pub(super) fn row(ui: &mut Ui, name: Name<'_>, contents: impl FnOnce(&mut Ui) -> Option<Response>) {
    let indent = (ui.max_rect().left() - ui.clip_rect().left()).clamp(0.0, 50.0);
    let label = ui.horizontal_wrapped(|ui| {
        let size = egui::vec2(NAME_WIDTH - indent, ui.spacing().interact_size.y);
        let label =
            ui.add(Button::new((name.text, egui::Atom::grow())).frame(false).min_size(size)).on_hover_text(name.help);
        if let Some(widget) = contents(ui) {
            widget.labelled_by(label.id);
        }
        label
    });
    if toggled(ui, label.inner.id, &label.inner) {
        ui.weak(name.help);
    }
}
