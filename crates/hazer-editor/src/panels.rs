//! The bars and lists around the picture. On a narrow screen they stack under it.

use eframe::egui::{self, Panel, RichText, ScrollArea, Ui};
use hazer::Preset;

use crate::Editor;
use crate::app::Mode;
use crate::commands::Command;
use crate::gizmo::Tool;
use crate::navigation::Navigation;
use crate::number::Field;

/// Points of width below which side panels would leave no picture.
const NARROW: f32 = 820.0;

fn pick<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    let current = choices.iter().find(|choice| choice.0 == *value).map_or("", |choice| choice.1);
    ui.menu_button(format!("{current} ⏷"), |ui| {
        for &(choice, name) in choices {
            ui.selectable_value(value, choice, name);
        }
    });
}

impl Editor {
    pub(crate) fn panels(&mut self, ui: &mut Ui) {
        let is_narrow = ui.available_width() < NARROW;
        if is_narrow {
            // Fingers need more room.
            ui.spacing_mut().interact_size.y = 28.0;
        }
        Panel::top("tools").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.toolbar(ui));
            self.messages(ui);
        });
        self.drop_stale_selection();
        let scrolled = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
            _ = ScrollArea::both().auto_shrink(false).show(ui, contents)
        };
        if is_narrow {
            Panel::bottom("sheet").exact_size(0.42 * ui.available_height()).show(ui, |ui| {
                ui.horizontal(|ui| {
                    if ui.selectable_label(self.shows_list, "Objects").clicked() {
                        self.commands.push(Command::ShowList);
                    }
                    ui.selectable_value(&mut self.shows_list, false, "Tune");
                });
                if self.shows_list { self.list(ui) } else { scrolled(ui, &mut |ui| self.inspector(ui)) }
            });
        } else {
            Panel::left("list").default_size(170.0).show(ui, |ui| self.list(ui));
            Panel::right("inspector").default_size(370.0).show(ui, |ui| scrolled(ui, &mut |ui| self.inspector(ui)));
        }
        Panel::bottom("time").show(ui, |ui| self.time_and_cost(ui));
    }

    pub(crate) fn button(&mut self, ui: &mut Ui, label: &str, command: Command) {
        self.button_if(true, ui, label, command);
    }

    pub(crate) fn button_if(&mut self, is_enabled: bool, ui: &mut Ui, label: &str, command: Command) {
        if ui.add_enabled(is_enabled, egui::Button::new(label)).clicked() {
            self.commands.push(command);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        self.file_buttons(ui);
        let [can_undo, can_redo] = self.session.can_step();
        self.button_if(can_undo || self.was_typing, ui, "Undo", Command::Undo);
        self.button_if(can_redo, ui, "Redo", Command::Redo);
        ui.menu_button("Add ⏷", |ui| {
            for &preset in Preset::ALL {
                self.button(ui, preset.name(), Command::Add(preset));
            }
        });
        pick(ui, &mut self.tool, &[(Tool::Move, "Move"), (Tool::Turn, "Turn"), (Tool::Scale, "Scale")]);
        pick(
            ui,
            &mut self.navigation,
            &[(Navigation::Scene, "Scene camera"), (Navigation::Orbit, "Orbit"), (Navigation::Fly, "Fly (WASD)")],
        );
        let modes = [
            (Mode::Picture, "Picture"),
            (Mode::Overdraw, "Overdraw"),
            (Mode::Wireframe, "Wireframe"),
            (Mode::AlphaAndNormals, "Alpha and normals"),
        ];
        pick(ui, &mut self.mode, &modes);
    }

    fn messages(&mut self, ui: &mut Ui) {
        if let Some(error) = &self.session.error {
            ui.label(RichText::new(error.report()).monospace().color(ui.visuals().error_fg_color));
        }
        if let Some(path) = self.session.conflict().map(std::path::Path::to_owned) {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    format!("{} has changed outside, and has unsaved edits here.", path.display()),
                );
                for (label, keep_mine) in [("Keep mine", true), ("Load theirs", false)] {
                    if ui.button(label).clicked() {
                        self.session.resolve(&path, keep_mine);
                    }
                }
            });
        }
    }

    fn list(&mut self, ui: &mut Ui) {
        if ui.selectable_label(self.selected.is_none(), "Scene settings").clicked() {
            self.commands.push(Command::Select(None));
        }
        ui.separator();
        let (height, count) = (ui.spacing().interact_size.y, self.session.file.objects.len());
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, count, |ui, rows| {
            for object in rows {
                if ui
                    .selectable_label(
                        self.selected == Some(object),
                        format!("{}  {}", object + 1, self.session.file.object_name(object)),
                    )
                    .clicked()
                {
                    self.commands.push(Command::Select(Some(object)));
                }
            }
        });
    }

    fn time_and_cost(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button(if self.is_playing { "Pause" } else { "Play" }).clicked() {
                self.is_playing = !self.is_playing;
            }
            Field { range: 0.0..=10.0, speed: 0.01, unit: "×" }
                .show(ui, &mut self.speed)
                .on_hover_text("The speed of time");
            ui.spacing_mut().slider_width = (ui.available_width() - 80.0).max(40.0);
            // The scale grows by half minutes, but never under the hand that drags it.
            let end = 30.0 * (self.seconds / 30.0).ceil().max(1.0);
            let mut seconds = self.seconds;
            Field { range: 0.0..=end, speed: 0.02, unit: "s" }.show_with_slider(ui, &mut seconds);
            if seconds != self.seconds {
                (self.seconds, self.is_playing) = (seconds, false);
            }
        });
        if let Some(viewport) = &self.viewport {
            let cost = viewport.cost;
            let useful = 100 * cost.useful_fragments / cost.fragments.max(1);
            let text = format!(
                "{} fragments, {useful}% useful, up to {} layers, {} draws",
                cost.fragments, cost.peak_layers, cost.draws
            );
            ui.weak(text).on_hover_text(viewport.adapter());
        }
        // Checking reads every texture, so it waits for the end of a drag.
        if self.findings.0 != Some(self.session.revision) && !ui.input(|input| input.pointer.any_down()) {
            self.findings = (Some(self.session.revision), self.session.file.findings());
        }
        if !self.findings.1.is_empty() {
            let title = RichText::new(format!("Findings: {}", self.findings.1.len())).color(ui.visuals().warn_fg_color);
            egui::CollapsingHeader::new(title).id_salt("findings").show(ui, |ui| {
                ScrollArea::vertical()
                    .max_height(120.0)
                    .show(ui, |ui| self.findings.1.iter().for_each(|finding| _ = ui.label(finding.to_string())));
            });
        }
    }
}
