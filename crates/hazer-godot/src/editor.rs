//! What Godot's editor adds by itself when it loads the library.

use godot::classes::{DisplayServer, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::files::HazeExport;

#[derive(GodotClass)]
#[class(init, internal, tool, base = EditorPlugin)]
struct HazeEditorPlugin {
    export: Option<Gd<HazeExport>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for HazeEditorPlugin {
    fn enter_tree(&mut self) {
        let export = self.export.insert(HazeExport::new_gd()).clone();
        self.base_mut().add_export_plugin(&export);
        if DisplayServer::singleton().get_name() == "headless" {
            wait_for_help();
        }
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

/// Godot 4.6 reads its help again on a thread when it finds a new extension, and crashes if `--import` quits before that
/// has ended. Its inspector waits for that thread.
fn wait_for_help() {
    if let Some(mut inspector) = EditorInterface::singleton().get_inspector() {
        inspector.call_deferred("edit", vslice![Resource::new_gd()]);
        inspector.call_deferred("edit", &[Variant::nil()]);
    }
}
