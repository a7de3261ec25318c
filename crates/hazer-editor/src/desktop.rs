//! What only the desktop has: a window, files on disk, and baking.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::SystemTime;

use eframe::egui::{self, Ui, ViewportCommand};
use hazer::glam::{EulerRot, Quat, Vec3};
use hazer_bake::{BakeError, Baked};
use hazer_io::edit::Address;
use hazer_io::{Diagnostic, Disk};
use hazer_studio::baking;

use crate::commands::Command;
use crate::number::Field;
use crate::{Editor, Session};

/// Seconds between looks at the scene's files. Editors save in too many ways to be watched surely.
const POLL_INTERVAL: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Desktop {
    /// Each file's time and length when it was last seen.
    stamps: HashMap<PathBuf, Option<(SystemTime, u64)>>,
    last_poll: f64,
    title: String,
    is_asking_to_close: bool,
    may_close: bool,
    bake: Option<JoinHandle<Result<Baked, BakeError>>>,
    bake_report: String,
}

/// Opens the scene at `path` in a window, and returns when that is closed.
pub fn run(path: &Path) -> Result<(), Diagnostic> {
    let session = Session::open(path, Box::new(Disk))?;
    let viewport = egui::ViewportBuilder::default().with_inner_size([1360.0, 820.0]);
    // Effects have their own dither, and a second one would show in black.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native("Hazer", options, Box::new(|context| Ok(Box::new(Editor::new(context, session))))).map_err(|error| {
        let advice = "it needs a desktop and a graphics driver; on Debian and Ubuntu: sudo apt-get install mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0";
        Diagnostic::error(format!("cannot open a window ({error}); {advice}"))
    })
}

impl Editor {
    pub(crate) fn save(&mut self) {
        self.session.save();
    }

    pub(crate) fn file_buttons(&mut self, ui: &mut Ui) {
        self.button_if(self.session.is_unsaved() || self.was_typing, ui, "Save", Command::Save);
    }

    pub(crate) fn platform(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        if now > self.desktop.last_poll + POLL_INTERVAL {
            self.desktop.last_poll = now;
            self.poll_files();
        }
        let title =
            format!("{}{} - Hazer", if self.session.is_unsaved() { "*" } else { "" }, self.session.path().display());
        if title != self.desktop.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.desktop.title = title;
        }
        if let Some(bake) = self.desktop.bake.take_if(|bake| bake.is_finished()) {
            self.desktop.bake_report =
                bake.join().map_or_else(|_| "the bake failed".into(), |result| self.take_in(result));
        }
        self.ask_before_closing(ui);
    }

    fn poll_files(&mut self) {
        for path in self.session.inputs().to_vec() {
            let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
            if self.desktop.stamps.insert(path.clone(), stamp).is_some_and(|old| old != stamp) {
                self.session.changed_outside(&path);
            }
        }
    }

    /// Runs while the window is minimised too, when nothing is drawn.
    pub(crate) fn hold_closing(&mut self, context: &egui::Context) {
        if context.input(|input| input.viewport().close_requested())
            && self.session.is_unsaved()
            && !self.desktop.may_close
        {
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                context.send_viewport_cmd(command);
            }
            self.desktop.is_asking_to_close = true;
        }
    }

    fn ask_before_closing(&mut self, ui: &Ui) {
        if !self.desktop.is_asking_to_close {
            return;
        }
        egui::Modal::new("closing".into()).show(ui.ctx(), |ui| {
            ui.label("This scene has unsaved changes.");
            let [save, discard, stay] = ui
                .horizontal(|ui| {
                    ["Save and close", "Discard them", "Keep editing"].map(|label| ui.button(label).clicked())
                })
                .inner;
            self.desktop.is_asking_to_close = !(save || discard || stay);
            self.desktop.may_close = discard || (save && self.session.save());
            if self.desktop.may_close {
                ui.ctx().send_viewport_cmd(ViewportCommand::Close);
            }
        });
    }

    pub(crate) fn sun_and_bake(&mut self, ui: &mut Ui) {
        let Some(level) = self.session.file.level.clone() else { return };
        ui.separator();
        ui.strong("Sun");
        let sun = self.session.file.scene.settings.sun.try_normalize().or(level.sun().map(|sun| sun.direction));
        let sun = sun.unwrap_or(Vec3::new(0.7, -0.7, 0.1).normalize());
        let (mut bearing, mut height) = (sun.x.atan2(sun.z).to_degrees(), (-sun.y).asin().to_degrees());
        let before = (bearing, height);
        for (name, range, angle) in [("bearing", -180.0..=180.0, &mut bearing), ("height", 1.0..=90.0, &mut height)] {
            ui.horizontal(|ui| {
                let field = Field { range, speed: 0.5, unit: "°" }.show_with_slider(ui, angle);
                field.labelled_by(ui.label(name).id);
            });
        }
        if (bearing, height) != before {
            let turned = Quat::from_euler(EulerRot::YXZ, bearing.to_radians(), height.to_radians(), 0.0) * Vec3::Z;
            let (path, text) =
                (self.session.path().to_owned(), hazer_io::write::list(((turned * 1e4).round() / 1e4).to_array()));
            self.session.edit(&path, "sun", |scene| _ = scene.set(Address::Top, "sun", Some(&text)));
        }
        if self.desktop.bake.is_some() {
            ui.spinner();
        } else if ui.button("Bake shafts").clicked() {
            let settings = hazer_bake::Settings { sun: Some(sun), ..Default::default() };
            self.desktop.bake =
                Some(std::thread::spawn(move || hazer_bake::bake_for_any_sun(&level, &settings, &|_| ())));
        }
        ui.add(egui::Label::new(&self.desktop.bake_report).wrap());
    }

    /// Applies a bake as one step, and says how it went.
    fn take_in(&mut self, result: Result<Baked, BakeError>) -> String {
        let path = self.session.path().to_owned();
        let baked = result.map_err(|error| error.to_string());
        let (earlier, baked) = match (baking::earlier_lights(&path, &mut self.session), baked) {
            (Ok(earlier), Ok(baked)) => (earlier, baked),
            (Err(Diagnostic { message, .. }), _) | (_, Err(message)) => return message,
        };
        self.session.end_gesture();
        let mesh = (baking::mesh_path(&path), baking::mesh_file(&baked));
        if !self.session.edit_along(Some(mesh), &path, "bake", |scene| baking::update(scene, &path, &baked, &earlier)) {
            return "The bake was not applied: mend the error above, and bake again.".into();
        }
        let notes = baked.notes.iter().take(5).map(|note| format!("\n{note}"));
        format!("{} shafts{}", baked.lights.iter().map(|light| light.solids).sum::<usize>(), notes.collect::<String>())
    }
}
