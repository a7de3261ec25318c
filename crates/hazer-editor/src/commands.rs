//! What buttons and keys ask for.
//!
//! A command runs at the end of its frame. By then a field that was being typed in has given its
//! value to the object that it was shown for, so the command sees that value and cannot misplace it.

use std::path::PathBuf;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use hazer::Preset;

use crate::app::Selection;
use crate::files::link;
use crate::inspector::number;
use crate::panels::Notice;
use crate::picture::{Navigation, Tool};
use crate::{Editor, snippet};

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Asks for the user's files.
    Open,
    /// Goes to a scene of the site, or to one with unsaved work.
    Show(PathBuf),
    /// Drops the unsaved work in a scene that is not open.
    Forget(PathBuf),
    Save,
    Revert,
    CopyLink,
    Undo,
    Redo,
    Add(Preset),
    /// Without a selection, the inspector has the scene's own settings.
    Select(Option<Selection>),
    /// On a small screen, in place of the inspector.
    ShowList,
    ShowHelp,
    Use(Tool),
    FrameSelection,
    SceneCamera,
    Bake,
    ShowAll,
    Hide,
    Solo,
    Duplicate,
    Delete,
    CopyToml,
    CopyRust,
}

/// One with more modifiers comes before one with fewer, which would take its press too.
const BINDINGS: &[(Modifiers, Key, Command)] = &[
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, Command::Redo),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::COMMAND, Key::Z, Command::Undo),
    (Modifiers::COMMAND, Key::D, Command::Duplicate),
    (Modifiers::COMMAND, Key::O, Command::Open),
    (Modifiers::NONE, Key::Delete, Command::Delete),
    (Modifiers::NONE, Key::G, Command::Use(Tool::Move)),
    (Modifiers::NONE, Key::R, Command::Use(Tool::Turn)),
    (Modifiers::NONE, Key::T, Command::Use(Tool::Scale)),
    (Modifiers::NONE, Key::F, Command::FrameSelection),
    (Modifiers::NONE, Key::Num0, Command::SceneCamera),
    (Modifiers::ALT, Key::H, Command::ShowAll),
    (Modifiers::NONE, Key::H, Command::Hide),
    (Modifiers::NONE, Key::Slash, Command::Solo),
    (Modifiers::NONE, Key::F1, Command::ShowHelp),
];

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
        let has_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
        if has_dialog || self.gizmo.is_dragged() {
            return;
        }
        let asked = BINDINGS.iter().filter(|(modifiers, key, _)| pressed(*modifiers, *key));
        self.commands.extend(asked.map(|(_, _, command)| command.clone()));
        if !context.any_popup_open() && pressed(Modifiers::NONE, Key::Escape) {
            self.commands.push(Command::Select(None));
        }
        // Space presses a button that Tab has reached.
        if !context.egui_wants_keyboard_input() && pressed(Modifiers::NONE, Key::Space) {
            self.timeline.is_playing = !self.timeline.is_playing;
        }
        for event in context.input(|input| input.events.clone()) {
            if let egui::Event::Paste(text) = event {
                self.open_link(&text);
            }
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
        let newest = Some(self.session.file.objects.len().into());
        match (command, self.selected()) {
            (Command::Open, _) => self.pick_files(),
            (Command::Show(path), _) => self.show_scene(path),
            (Command::Forget(path), _) => self.forget_draft(&path),
            (Command::Save, _) => self.save(),
            (Command::Revert, _) => {
                self.session.revert();
                self.notice = None;
            }
            (Command::CopyLink, _) => {
                let link = link::to(&mut self.session).map(|link| context.copy_text(self.site() + &link));
                self.notice = Some(link.map_or_else(Notice::Refusal, |()| Notice::Done(Self::LINK_COPIED.into())));
            }
            (Command::Undo, _) => self.session.undo(),
            (Command::Redo, _) => self.session.redo(),
            (Command::ShowList, _) => self.shows_list = true,
            (Command::ShowHelp, _) => self.shows_help = true,
            (Command::Select(selection), _) => (self.selection, self.shows_list) = (selection, false),
            (Command::Use(tool), _) => self.gizmo.tool = tool,
            (Command::FrameSelection, _) => self.frame_selection(),
            (Command::SceneCamera, _) => (self.navigation, self.framed_revision) = (Navigation::Scene, None),
            (Command::Bake, _) => self.start_bake(),
            (Command::ShowAll, _) => self.list.show_all(),
            (Command::Add(preset), _) => {
                // Where its own camera would have it in the middle of the picture.
                self.session.add(preset, self.camera.look_at - preset.camera().look_at, self.timeline.seconds);
                (self.selection, self.shows_list) = (newest, false);
            }
            (Command::Hide, Some(object)) => self.list.toggle_hidden(object),
            (Command::Solo, Some(object)) => self.list.toggle_solo(object),
            (Command::Duplicate, Some(object)) => {
                self.session.duplicate(object);
                self.selection = newest;
            }
            (Command::Delete, Some(object)) => {
                let count = self.session.file.objects.len();
                self.session.delete(object);
                if self.session.file.objects.len() < count {
                    self.list.remove(object);
                }
                self.selection = None;
            }
            (Command::CopyToml, Some(object)) => context.copy_text(snippet::toml(&mut self.session, object)),
            (Command::CopyRust, Some(object)) => context.copy_text(snippet::rust(&mut self.session, object)),
            (_, None) => {}
        }
    }
}
