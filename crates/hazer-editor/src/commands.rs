//! What buttons and keys ask for.
//!
//! A command runs at the end of its frame. By then a field that was being typed in has given its
//! value to the object that it was shown for, so the command sees that value and cannot misplace it.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use hazer::Preset;

use crate::{Editor, number, snippet};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Command {
    Save,
    Undo,
    Redo,
    Add(Preset),
    /// An object, or else the scene's own settings.
    Select(Option<usize>),
    /// On a narrow screen, in place of the inspector.
    ShowList,
    Duplicate,
    Delete,
    Unpack,
    CopyToml,
    CopyRust,
}

impl Editor {
    pub(crate) fn shortcuts(&mut self, context: &egui::Context) {
        let pressed =
            |modifiers, key| context.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)));
        if pressed(Modifiers::COMMAND, Key::S) {
            number::finish_typing(context);
            self.commands.push(Command::Save);
        }
        // Escape has left the field before this frame began, and must do nothing else.
        if self.was_typing {
            if pressed(Modifiers::COMMAND, Key::Z) {
                number::cancel_typing(context);
            }
            return;
        }
        let bindings = [
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, Command::Redo),
            (Modifiers::COMMAND, Key::Y, Command::Redo),
            (Modifiers::COMMAND, Key::Z, Command::Undo),
            (Modifiers::COMMAND, Key::D, Command::Duplicate),
            (Modifiers::NONE, Key::Delete, Command::Delete),
        ];
        for (modifiers, key, command) in bindings {
            if pressed(modifiers, key) {
                self.commands.push(command);
            }
        }
        if !context.any_popup_open() && pressed(Modifiers::NONE, Key::Escape) {
            self.commands.push(Command::Select(None));
        }
        // Space presses a button that Tab has reached.
        if !context.egui_wants_keyboard_input() && pressed(Modifiers::NONE, Key::Space) {
            self.is_playing = !self.is_playing;
        }
    }

    pub(crate) fn run_commands(&mut self, context: &egui::Context) {
        for command in std::mem::take(&mut self.commands) {
            self.session.end_gesture();
            self.run(command, context);
            self.drop_stale_selection();
            context.request_repaint();
        }
    }

    fn run(&mut self, command: Command, context: &egui::Context) {
        let count = self.session.file.objects.len();
        match (command, self.selected) {
            (Command::Save, _) => self.save(),
            (Command::Undo, _) => self.session.undo(),
            (Command::Redo, _) => self.session.redo(),
            (Command::ShowList, _) => self.shows_list = true,
            (Command::Select(object), _) => (self.selected, self.shows_list) = (object, false),
            (Command::Add(preset), _) => {
                // Where its own camera would have it in the middle of the picture.
                self.session.add(preset, self.camera.look_at - preset.camera().look_at);
                self.selected = Some(count);
            }
            (Command::Duplicate, Some(object)) => {
                self.session.duplicate(object);
                self.selected = Some(count);
            }
            (Command::Delete, Some(object)) => {
                self.session.delete(object);
                self.selected = None;
            }
            (Command::Unpack, Some(object)) => {
                self.session.unpack(object);
                self.selected = Some(count - 1);
            }
            (Command::CopyToml, Some(object)) => context.copy_text(snippet::toml(&mut self.session, object)),
            (Command::CopyRust, Some(object)) => context.copy_text(snippet::rust(&mut self.session, object)),
            (_, None) => {}
        }
    }
}
