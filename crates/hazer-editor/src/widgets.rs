//! A widget for every parameter, derived from its declaration.

use eframe::egui::{self, Color32, Ui, emath::Numeric};
use hazer::params::{ANY, Param, Params, Slot, Variants};
use hazer::{Color, Glow, Pattern, Ramp, Texture};

use crate::number::Field;

const LABEL_WIDTH: f32 = 116.0;

/// Rows for all of `params`. Pointing at a name shows its meaning.
pub(crate) fn params(ui: &mut Ui, params: &mut dyn Params) {
    params.visit(&mut |param, slot| {
        ui.push_id(param.name, |ui| match slot {
            Slot::Group(inner) => section(ui, param.name, param.doc, inner),
            Slot::Flat(inner) => section(ui, "facing, fades and output", param.doc, inner),
            Slot::Texture(value) => texture(ui, param, value),
            Slot::Ramp(value) => ramp(ui, param, value),
            slot => row(ui, param, |ui| value(ui, param, slot)),
        });
    });
}

pub(crate) fn section(ui: &mut Ui, title: &str, doc: &str, inner: &mut dyn Params) {
    ui.collapsing(title, |ui| params(ui, inner)).header_response.on_hover_text(doc);
}

fn row(ui: &mut Ui, param: &Param, contents: impl FnOnce(&mut Ui) -> Option<egui::Response>) {
    ui.horizontal(|ui| {
        let width = LABEL_WIDTH - (ui.min_rect().left() - ui.clip_rect().left()).clamp(0.0, 40.0);
        let name =
            ui.allocate_ui_with_layout([width, 18.0].into(), egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_min_width(width);
                ui.add(egui::Label::new(param.name).truncate().show_tooltip_when_elided(false)).on_hover_text(param.doc)
            });
        if let Some(widget) = contents(ui) {
            widget.labelled_by(name.inner.id).on_hover_text(param.doc);
        }
    });
}

/// A slider for a short range, and a number to drag for an open one.
fn number<T: Numeric>(ui: &mut Ui, param: &Param, value: &mut T, alone: bool) -> egui::Response {
    let speed = if T::INTEGRAL {
        0.1
    } else if param.unit == "°" {
        0.5
    } else {
        (value.to_f64().abs() * 0.01).clamp(0.002, 0.05)
    };
    let field = Field { range: param.range.clone(), speed, unit: if alone { param.unit } else { "" } };
    let (low, high) = param.range.clone().into_inner();
    if alone && high - low <= 720.0 && high < *ANY.end() {
        field.show_with_slider(ui, value)
    } else {
        field.show(ui, value)
    }
}

fn numbers<T: Numeric>(ui: &mut Ui, param: &Param, values: &mut [T]) {
    for value in values {
        number(ui, param, value, false);
    }
    ui.weak(param.unit);
}

fn value(ui: &mut Ui, param: &Param, slot: Slot<'_>) -> Option<egui::Response> {
    match slot {
        Slot::Number(value) => return Some(number(ui, param, value, true)),
        Slot::Precise(value) => return Some(number(ui, param, value, true)),
        Slot::Count(value) => return Some(number(ui, param, value, true)),
        Slot::Flag(value) => return Some(ui.checkbox(value, "")),
        Slot::PrecisePair(values) => numbers(ui, param, values),
        Slot::Vector(values) => numbers(ui, param, values),
        Slot::Optional(value) => {
            let mut is_set = value.is_some();
            if ui.checkbox(&mut is_set, "").changed() {
                let start = if param.unit == "m" { 30.0_f64 } else { 0.5 };
                *value = is_set.then_some(start.clamp(*param.range.start(), *param.range.end()) as f32);
            }
            return value.as_mut().map(|value| number(ui, param, value, true));
        }
        Slot::Color(value) => {
            color(ui, value);
            numbers(ui, param, AsMut::<[f32; 4]>::as_mut(&mut value.0));
        }
        Slot::Choice(choice) => {
            if let Some(index) = choose(ui, choice.chosen().unwrap_or("as the scene"), choice.names()) {
                choice.choose(index);
            }
        }
        Slot::Moment(_) | Slot::Curve(_) | Slot::Texture(_) | Slot::Ramp(_) | Slot::Group(_) | Slot::Flat(_) => {}
    }
    None
}

/// The index of a newly picked name. Picking the current one again is no change.
fn choose(ui: &mut Ui, current: &str, names: &[&str]) -> Option<usize> {
    let list = |ui: &mut Ui| {
        (0..names.len()).filter(|&index| ui.selectable_label(names[index] == current, names[index]).clicked()).last()
    };
    let picked = egui::ComboBox::from_id_salt("choice").selected_text(current).show_ui(ui, list).inner.flatten();
    picked.filter(|&index| names[index] != current)
}

/// The picker holds hues up to 1, so a brighter colour keeps its excess.
fn color(ui: &mut Ui, value: &mut Color) {
    let excess = value.to_rgb().max_element().max(1.0);
    let mut rgb = (value.to_rgb() / excess).to_array().map(|channel| channel.max(0.0));
    if ui.color_edit_button_rgb(&mut rgb).changed() {
        value.0 = ((hazer::glam::Vec3::from(rgb) * excess * 1000.0).round() / 1000.0).extend(value.0.w);
    }
}

/// A choice among variants, and the chosen one's parameters. `other` is shown without one.
pub(crate) fn variant<T: Variants>(ui: &mut Ui, param: &Param, value: &mut Option<T>, other: &'static str) {
    let names: Vec<&str> = T::ALL.iter().map(|variant| variant.0).collect();
    row(ui, param, |ui| {
        if let Some(index) = choose(ui, value.as_ref().map_or(other, T::name), &names) {
            *value = T::named(names[index]);
        }
        None
    });
    if let Some(value) = value {
        section(ui, value.name(), param.doc, value.params());
    }
}

fn texture(ui: &mut Ui, param: &Param, value: &mut Option<Texture>) {
    let before = value.as_ref().and_then(Texture::pattern).cloned();
    let mut pattern: Option<Pattern> = before.clone();
    variant(ui, param, &mut pattern, if value.is_some() { "a file" } else { "white" });
    if let Some(texture) =
        pattern.filter(|pattern| Some(pattern) != before.as_ref()).and_then(|pattern| Texture::generate(pattern).ok())
    {
        *value = Some(texture);
    }
}

fn ramp(ui: &mut Ui, param: &Param, ramp: &mut Ramp) {
    row(ui, param, |ui| {
        let (strip, response) = ui.allocate_exact_size([170.0, 18.0].into(), egui::Sense::click());
        for x in 0..strip.width() as u32 {
            let [red, green, blue, _] = ramp.at(x as f32 / strip.width()).to_array();
            ui.painter().vline(
                strip.left() + x as f32 + 0.5,
                strip.y_range(),
                (1.5, Color32::from(egui::Rgba::from_rgb(red, green, blue))),
            );
        }
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked() && ramp.stops.len() < hazer::limits::RAMP_STOPS)
        {
            let at = (((pointer.x - strip.left()) / strip.width()).clamp(0.0, 1.0) * 100.0).round() / 100.0;
            let stop = (at, Color((ramp.at(at) * 1000.0).round() / 1000.0));
            ramp.stops.insert(ramp.stops.partition_point(|stop| stop.0 < at), stop);
        }
        response.on_hover_text("Click to add a stop");
        None
    });
    let mut removed = None;
    for index in 0..ramp.stops.len() {
        let low = index.checked_sub(1).map_or(0.0, |before| ramp.stops[before].0);
        let high = ramp.stops.get(index + 1).map_or(1.0, |next| next.0);
        let (at, value) = &mut ramp.stops[index];
        ui.horizontal(|ui| {
            ui.add_space(LABEL_WIDTH);
            color(ui, value);
            Field { range: low.into()..=high.into(), speed: 0.005, unit: "" }.show(ui, at);
            removed = removed.or(ui.small_button("Remove").clicked().then_some(index));
        });
    }
    if let Some(index) = removed {
        ramp.stops.remove(index);
    }
}

/// A lamp's brightness over a few cycles.
pub(crate) fn blink_curve(ui: &mut Ui, glow: &Glow) {
    let span = (3.0 * (glow.on + glow.off)).max(0.1);
    let levels: Vec<f32> = (0..=240).map(|step| glow.brightness(span * f64::from(step) / 240.0, 0.0)).collect();
    let peak = levels.iter().copied().fold(1e-6, f32::max);
    let (frame, _) = ui.allocate_exact_size([ui.available_width(), 56.0].into(), egui::Sense::hover());
    ui.painter().rect_filled(frame, 3.0, ui.visuals().extreme_bg_color);
    let point = |(step, level): (usize, &f32)| {
        frame.shrink(4.0).lerp_inside(egui::vec2(step as f32 / 240.0, 1.0 - level / peak))
    };
    ui.painter().line(levels.iter().enumerate().map(point).collect(), (1.5, Color32::GOLD));
    ui.weak(format!("Brightness over {span:.1} s, up to {peak:.2}"));
}
