//! A widget for every parameter, derived from its declaration.

use eframe::egui::{self, Ui, emath::Numeric};
use hazer::params::{ANY, Param, Params, Slot, Variants};
use hazer::{Pattern, Texture};

use super::number::Field;
use super::row::row;
use super::{color, curve, ramp};

pub(super) fn params(ui: &mut Ui, params: &mut dyn Params) {
    some_params(ui, params, &|_| true);
}

/// Rows for those of `params` whose keys are to be shown.
pub(super) fn some_params(ui: &mut Ui, params: &mut dyn Params, is_shown: &dyn Fn(&str) -> bool) {
    params.visit(&mut |param, slot| {
        if !is_shown(param.name) {
            return;
        }
        ui.push_id(param.name, |ui| match slot {
            Slot::Group(inner) => section(ui, param.name, param.doc, inner),
            Slot::Flat(inner) => section(ui, "life, facing and fades", param.doc, inner),
            Slot::Texture(value) => texture(ui, param, value),
            Slot::Ramp(value) => ramp::ramp(ui, param, value),
            Slot::Curve(value) => curve::curve(ui, param, value),
            Slot::Color(value) => color::row(ui, param.into(), param.range.clone(), value),
            slot => row(ui, param.into(), |ui| value(ui, param, slot)),
        });
    });
}

fn section(ui: &mut Ui, title: &str, doc: &str, inner: &mut dyn Params) {
    ui.collapsing(title, |ui| params(ui, inner)).header_response.on_hover_text(doc);
}

/// `size` is about as large as the values in it.
fn field(param: &Param, size: f64) -> Field<'_> {
    let speed = if param.unit == "°" { 0.5 } else { (size.abs() * 0.01).clamp(0.002, 0.05) };
    Field { range: param.range.clone(), speed, unit: param.unit }
}

/// A slider for a short range, and a number to drag for an open one.
fn number<T: Numeric>(ui: &mut Ui, param: &Param, value: &mut T) -> egui::Response {
    let field = if T::INTEGRAL { Field { speed: 0.1, ..field(param, 0.0) } } else { field(param, value.to_f64()) };
    let (low, high) = param.range.clone().into_inner();
    if high - low <= 720.0 && high < *ANY.end() { field.show_with_slider(ui, value) } else { field.show(ui, value) }
}

fn numbers<T: Numeric>(ui: &mut Ui, param: &Param, values: &mut [T]) -> Option<egui::Response> {
    let size =
        values.iter().map(|value| value.to_f64().abs()).fold(if param.unit == "m" { 1.0 } else { 0.0 }, f64::max);
    field(param, size).show_each(ui, values)
}

/// A box to tick, and then a number that begins at `first`.
fn optional<T: Numeric>(ui: &mut Ui, param: &Param, value: &mut Option<T>, first: f64) -> Option<egui::Response> {
    let mut is_set = value.is_some();
    let tick = ui.checkbox(&mut is_set, "");
    if tick.changed() {
        *value = is_set.then_some(T::from_f64(first.clamp(*param.range.start(), *param.range.end())));
    }
    Some(value.as_mut().map_or(tick, |value| number(ui, param, value)))
}

fn value(ui: &mut Ui, param: &Param, slot: Slot<'_>) -> Option<egui::Response> {
    match slot {
        Slot::Number(value) => Some(number(ui, param, value)),
        Slot::Precise(value) => Some(number(ui, param, value)),
        Slot::Count(value) => Some(number(ui, param, value)),
        Slot::Flag(value) => Some(ui.checkbox(value, "")),
        Slot::PrecisePair(values) => numbers(ui, param, values),
        Slot::Vector(values) => numbers(ui, param, values),
        Slot::Optional(value) => optional(ui, param, value, if param.unit == "m" { 30.0 } else { 0.5 }),
        Slot::Moment(value) => optional(ui, param, value, if param.name == "stop" { 5.0 } else { 0.0 }),
        Slot::Choice(choice) => {
            if let Some(index) = choose(ui, choice.chosen().unwrap_or("as the scene"), choice.names()) {
                choice.choose(index);
            }
            None
        }
        Slot::Color(_) | Slot::Curve(_) | Slot::Texture(_) | Slot::Ramp(_) | Slot::Group(_) | Slot::Flat(_) => None,
    }
}

/// The index of a newly picked name. Picking the current one again is no change.
fn choose(ui: &mut Ui, current: &str, names: &[&str]) -> Option<usize> {
    let list = |ui: &mut Ui| {
        (0..names.len()).filter(|&index| ui.selectable_label(names[index] == current, names[index]).clicked()).last()
    };
    let picked =
        egui::ComboBox::from_id_salt("choice").height(480.0).selected_text(current).show_ui(ui, list).inner.flatten();
    picked.filter(|&index| names[index] != current)
}

/// A choice among variants, and the chosen one's parameters. `other` is shown without one.
pub(super) fn variant<T: Variants>(ui: &mut Ui, param: &Param, value: &mut Option<T>, other: &'static str) {
    let names: Vec<&str> = T::ALL.iter().map(|variant| variant.0).collect();
    row(ui, param.into(), |ui| {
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
