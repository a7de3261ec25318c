//! What the editor has to say: errors, progress, cost and findings.

use eframe::egui::{self, ProgressBar, RichText, Ui};
use hazer_io::Diagnostic;

use crate::Editor;
use crate::controls::scroll_area;
use crate::files::paths::stem;
use crate::state::{Command, Notice};

/// A long one scrolls, so that the picture stays in sight.
fn error(ui: &mut Ui, error: &Diagnostic) {
    let text = RichText::new(error.report()).monospace().color(ui.visuals().error_fg_color);
    let height = 0.18 * ui.ctx().content_rect().height();
    scroll_area().id_salt(&error.message).max_height(height).min_scrolled_height(height).show(ui, |ui| ui.label(text));
}

/// `1234567` as `1.2M`.
pub(super) fn short(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        1000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

impl Editor {
    pub(super) fn messages(&mut self, ui: &mut Ui) {
        if let Some(broken) = &self.session.error {
            error(ui, broken);
        }
        if let Some(notice) = self.notice.take() {
            let is_dismissed = self.show_notice(ui, &notice);
            self.notice = (!is_dismissed).then_some(notice);
        }
        let bar =
            |work: &str, done: f32| ProgressBar::new(done).text(format!("{work}: {:.0}%", 100.0 * done)).animate(true);
        if let Some((wanted, done)) = self.loading() {
            ui.horizontal(|ui| {
                let work = format!("Loading {}", stem(&wanted.scene));
                self.button(ui, "Try again", Command::Show(wanted));
                ui.add(bar(&work, done));
            });
        }
        if let Some(bake) = &self.bake {
            ui.add(bar("Finding light shafts", bake.fraction));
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

    /// Returns whether it was dismissed.
    fn show_notice(&mut self, ui: &mut Ui, notice: &Notice) -> bool {
        match notice {
            Notice::Refusal(refusal) | Notice::NotLoaded(refusal, _) => error(ui, refusal),
            Notice::Done(text) => _ = ui.label(text),
            Notice::Restored => _ = ui.label("This scene has your unsaved work from last time."),
            Notice::Exported { text, line } => {
                ui.label(text);
                ui.add(egui::Label::new(RichText::new(line).monospace().strong()).selectable(true));
            }
            Notice::EffectExists { path, .. } => _ = ui.label(format!("{} is there already.", path.display())),
        }
        let buttons = ui.horizontal(|ui| {
            let is_question = matches!(notice, Notice::EffectExists { .. });
            let is_dismissed = ui.button(if is_question { "Cancel" } else { "OK" }).clicked();
            match notice {
                Notice::Restored => self.button(ui, "Go back to the original", Command::Revert),
                Notice::NotLoaded(_, wanted) => self.button(ui, "Try again", Command::Show(wanted.clone())),
                Notice::Exported { line, .. } => self.button(ui, "Copy the line", Command::Copy(line.clone())),
                &Notice::EffectExists { object, .. } => {
                    self.button(ui, "Replace it", Command::Export { object, replaces: Some(true) });
                    self.button(ui, "Keep both", Command::Export { object, replaces: Some(false) });
                }
                Notice::Done(_) | Notice::Refusal(_) => {}
            }
            is_dismissed
        });
        buttons.inner
    }

    pub(super) fn total_cost(&self, ui: &mut Ui) {
        if let Some(viewport) = &self.viewport {
            let text = viewport.costs.total.map_or("Counting fragments…".to_owned(), |cost| {
                let useful = 100 * cost.useful_fragments / cost.fragments.max(1);
                format!(
                    "Fragments: {} ({useful}% useful)   Most layers: {}   Draws: {}",
                    short(cost.fragments),
                    cost.peak_layers,
                    cost.draws
                )
            });
            let text = match viewport.costs.estimated_layers {
                Some([all, kept]) if kept < all => format!("Thinned from {all:.1} layers to {kept:.1}   {text}"),
                Some([all, _]) => format!("Within its budget at {all:.1} layers   {text}"),
                None => text,
            };
            ui.add(egui::Label::new(RichText::new(text).weak()).truncate()).on_hover_text(viewport.adapter());
        }
    }

    /// A button that lists them, if there are any.
    pub(super) fn findings_menu(&mut self, ui: &mut Ui) {
        // Checking reads every texture, so it waits for the end of a drag.
        if self.findings.0 != Some(self.session.revision) && !ui.input(|input| input.pointer.any_down()) {
            let findings = if self.session.file.objects.is_empty() { Vec::new() } else { self.session.file.findings() };
            self.findings = (Some(self.session.revision), findings);
        }
        if !self.findings.1.is_empty() {
            let title = RichText::new(format!("Findings: {}", self.findings.1.len())).color(ui.visuals().warn_fg_color);
            super::toolbar::menu(ui, title, |ui| {
                ui.set_width((ui.ctx().content_rect().width() - 40.0).min(480.0));
                for finding in &self.findings.1 {
                    ui.add(egui::Label::new(finding.to_string()).wrap());
                    ui.separator();
                }
            });
        }
    }
}
