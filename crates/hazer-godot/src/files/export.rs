//! Godot exports images and meshes only as it has imported them, so this adds the originals that Hazer's files name.

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;
use hashbrown::HashSet;

use super::loader::RESOURCE_TYPE;
use super::resource::HazeEffect;

#[derive(GodotClass)]
#[class(init, internal, tool, base = EditorExportPlugin)]
pub struct HazeExport {
    added: HashSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for HazeExport {
    fn get_name(&self) -> GString {
        "Hazer".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        self.added.clear();
    }

    fn export_file(&mut self, path: GString, kind: GString, _: PackedStringArray) {
        if kind != RESOURCE_TYPE {
            return;
        }
        let mut effect = HazeEffect::new_gd();
        effect.bind_mut().set_file(path);
        for input in effect.bind().inputs().filter(|&input| FileAccess::file_exists(input)) {
            if !input.starts_with("res://") {
                log::error!(
                    "{} names {input}, which an export cannot hold; move it into the project",
                    effect.bind().file()
                );
            } else if self.added.insert(input.into()) {
                self.base_mut().add_file(input, &FileAccess::get_file_as_bytes(input), false);
            }
        }
        // It is the first of its own inputs.
        self.base_mut().skip();
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
