//! The panel that tunes the selected object, or the scene.

use eframe::egui::Ui;
use hazer::Material;
use hazer::params::{ANY, Param, Params, Variants};
use hazer_io::edit::Address;
use hazer_io::write;

use crate::commands::Command;
use crate::{Editor, Session, widgets};

static MESH: Param = Param { name: "mesh", doc: "The generated mesh that it is drawn on.", unit: "", range: ANY };

impl Editor {
    pub(crate) fn inspector(&mut self, ui: &mut Ui) {
        ui.spacing_mut().slider_width = 110.0;
        // Text, drags and open pickers belong to one object, and must not pass to the next.
        ui.push_id((self.session.path().to_owned(), self.selected), |ui| match self.selected {
            Some(object) => self.object_inspector(ui, object),
            None => self.scene_inspector(ui),
        });
    }

    fn object_inspector(&mut self, ui: &mut Ui, object: usize) {
        ui.heading(self.session.file.object_name(object));
        ui.horizontal_wrapped(|ui| {
            self.button(ui, "Duplicate", Command::Duplicate);
            self.button(ui, "Delete", Command::Delete);
            self.button(ui, "Copy TOML", Command::CopyToml);
            self.button(ui, "Copy Rust", Command::CopyRust);
        });
        let mut settings = self.session.file.objects[object].settings.clone();
        ui.push_id("object", |ui| widgets::params(ui, &mut settings));
        self.session.place(object, settings);
        ui.separator();
        if self.session.preset_of(object).is_none() {
            return material_and_mesh(ui, &mut self.session, object);
        }
        ui.label("This is a preset. Unpack it into materials and meshes of its own to tune them.");
        self.button(ui, "Unpack", Command::Unpack);
    }

    fn scene_inspector(&mut self, ui: &mut Ui) {
        fn table<T: Params + Clone>(ui: &mut Ui, session: &mut Session, address: Address<'_>, mut before: T) {
            let (path, mut after) = (session.path().to_owned(), before.clone());
            ui.push_id(format!("{address:?}"), |ui| widgets::params(ui, &mut after));
            session.tune(&path, address, &mut before, &mut after);
        }
        ui.heading("Scene");
        let scene = &self.session.file.scene;
        let (settings, preview, fog) =
            (scene.settings.clone(), scene.preview.clone(), scene.fog.clone().unwrap_or_default());
        table(ui, &mut self.session, Address::Top, settings);
        ui.collapsing("preview", |ui| table(ui, &mut self.session, Address::Table("preview"), preview));
        ui.collapsing("fog", |ui| table(ui, &mut self.session, Address::Table("fog"), fog));
        #[cfg(not(target_arch = "wasm32"))]
        self.sun_and_bake(ui);
        ui.separator();
        ui.weak("Click an effect, or pick it from the list, to tune it.");
    }
}

fn material_and_mesh(ui: &mut Ui, session: &mut Session, object: usize) {
    let (effect, (path, name)) = (session.file.scene.objects[object].0, session.material_home(object));
    let source = session.file.effects[effect].parts[0].clone();
    let mut before = session.file.scene.effects[effect].parts[0].material.clone();
    let mut after = before.clone();
    ui.strong(format!("Material {} ({})", source.material, before.name()));
    if let Material::Glow(glow) = &before {
        widgets::blink_curve(ui, glow);
    }
    ui.push_id("material", |ui| widgets::params(ui, after.params()));
    session.tune(&path, name.as_deref().map_or(Address::Top, Address::Material), before.params(), after.params());

    if source.shape.is_some() {
        ui.separator();
        let (path, mut shape) = (session.path().to_owned(), source.shape.clone());
        widgets::variant(ui, &MESH, &mut shape, "");
        if let Some(shape) = shape.filter(|shape| Some(shape) != source.shape.as_ref()) {
            session.edit(&path, "mesh", |scene| {
                _ = scene.set(Address::Object(object), "mesh", Some(&write::inline_variant(&shape, false)))
            });
        }
    }
}
