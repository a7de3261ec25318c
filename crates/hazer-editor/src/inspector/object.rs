//! One object: the few values that matter, and the rest folded away.

use eframe::egui::{CollapsingHeader, Ui};
use hazer::params::{ANY, Param, Variants};
use hazer::{Material, ObjectSettings};
use hazer_io::edit::Address;
use hazer_io::{PartSource, write};
use hazer_studio::session::Contents;

use super::number::Field;
use super::row::{Name, row};
use super::{color, table, widgets};
use crate::app::Selection;
use crate::commands::Command;
use crate::{Editor, Session};

static MESH: Param = Param { name: "mesh", doc: "The generated mesh that it is drawn on.", unit: "", range: ANY };

const PLACE: &[&str] = &["position", "rotation", "scale", "order"];

impl Editor {
    pub(super) fn object_inspector(&mut self, ui: &mut Ui, selection: Selection) {
        let object = selection.object;
        ui.heading(self.session.file.object_name(object));
        let mut settings = self.session.file.objects[object].settings.clone();
        key_values(ui, &mut settings, self.session.source(object).parts.iter().any(burns));
        self.session.place(object, settings);
        ui.horizontal_wrapped(|ui| {
            self.button(ui, "Duplicate", Command::Duplicate);
            self.button(ui, "Delete", Command::Delete);
            self.button(ui, "Copy TOML", Command::CopyToml);
            self.button(ui, "Copy Rust", Command::CopyRust);
        });
        ui.separator();
        if selection.part.is_none() {
            for (title, is_place) in [("Place", true), ("Life and colour", false)] {
                let settings = self.session.file.objects[object].settings.clone();
                ui.collapsing(title, |ui| {
                    table(ui, &mut self.session, Address::Object(object), settings, &|key| {
                        PLACE.contains(&key) == is_place
                    })
                });
            }
            let path = CollapsingHeader::new("Path").open(selection.key.map(|_| true));
            path.show(ui, |ui| self.path_inspector(ui, selection));
        }
        for part in (0..self.session.source(object).parts.len())
            .filter(|&part| selection.part.is_none_or(|chosen| chosen == part))
        {
            let kind = self.session.source(object).parts[part].written.name();
            let header = CollapsingHeader::new(format!("{} ({kind})", self.session.part_name([object, part])))
                .id_salt((part, selection.part));
            header
                .default_open(selection.part.is_some())
                .show(ui, |ui| material_and_mesh(ui, &mut self.session, [object, part]));
        }
    }
}

/// Whether `fire_color` has flames or sparks to colour in it.
fn burns(part: &PartSource) -> bool {
    match &part.written {
        Material::Smoke(smoke) => !smoke.ramp.stops.is_empty() || smoke.burns_until > 0.0,
        Material::Sparks(sparks) => !sparks.ramp.stops.is_empty(),
        _ => false,
    }
}

fn key_values(ui: &mut Ui, settings: &mut ObjectSettings, is_fire: bool) {
    let factor = |ui: &mut Ui, name: Name<'_>, range, value: &mut f32| {
        row(ui, name, |ui| Some(Field { range, speed: 0.01, unit: "×" }.show_as_factor(ui, value)));
    };
    let old_size = settings.scale.abs().max_element();
    let mut size = old_size;
    factor(ui, Name { text: "Size", help: "Its `scale`, along all axes at once." }, 1e-4..=1e4, &mut size);
    if size != old_size {
        settings.scale = (settings.scale / old_size).map(|share| if share.is_nan() { size } else { share * size });
    }
    let (help, value) = match is_fire {
        true => ("Its `fire_color`: its flames, its glow and the light on its smoke.", &mut settings.fire_color),
        false => ("Its `tint`.", &mut settings.tint),
    };
    ui.push_id("colour", |ui| color::row(ui, Name { text: "Colour", help }, 0.0..=*ANY.end(), value));
    factor(
        ui,
        Name { text: "Strength", help: "Its `intensity`: how bright its light is, and how thick its smoke." },
        0.0..=1e4,
        &mut settings.intensity,
    );
    factor(
        ui,
        Name { text: "Speed", help: "Its `speed`: how fast it scrolls, blinks and lives." },
        0.01..=100.0,
        &mut settings.speed,
    );
}

fn material_and_mesh(ui: &mut Ui, session: &mut Session, part: [usize; 2]) {
    if let others @ 1.. = session.sharers(part) {
        ui.weak(format!("Other objects that share this material, and change with it: {others}"));
    }
    let before = session.shape(part[0], part[1]);
    if before.is_some() {
        let mut shape = before.clone();
        ui.push_id("mesh", |ui| widgets::variant(ui, &MESH, &mut shape, ""));
        if let Some(shape) = shape.filter(|shape| Some(shape) != before.as_ref()) {
            session.set_mesh(part, &write::inline_variant(&shape, false), Contents::new());
        }
    }
    let mut material = session.source(part[0]).parts[part[1]].written.clone();
    if let Material::Glow(glow) = &material {
        super::curve::blink(ui, glow);
    }
    ui.push_id("material", |ui| widgets::params(ui, material.params()));
    session.set_material(part, material);
}
