//! Lets `load` and the editor's file dock take Hazer's files. Godot calls it from any thread.

use godot::classes::{FileAccess, IResourceFormatLoader};
use godot::prelude::*;

use super::resource::HazeEffect;

pub const RESOURCE_TYPE: &str = "HazeEffect";

#[derive(GodotClass)]
#[class(init, internal, tool, base = ResourceFormatLoader)]
pub struct HazeLoader;

/// A project may hold other TOML, such as a `Cargo.toml`. Ours says so by its name, or has a whole number as its `version`.
fn is_ours(path: &str) -> bool {
    let is_version = |line: &str| {
        let (key, value) = line.split('#').next()?.split_once('=')?;
        Some(key.trim() == "version" && value.trim().parse::<u32>().is_ok())
    };
    let has_version = || {
        let text = FileAccess::get_file_as_string(path).to_string();
        text.lines().take_while(|line| !line.starts_with('[')).any(|line| is_version(line) == Some(true))
    };
    let name = path.to_lowercase();
    name.ends_with(".toml")
        && ([".effect.toml", ".material.toml", ".scene.toml"].iter().any(|end| name.ends_with(end)) || has_version())
}

#[godot_api]
impl IResourceFormatLoader for HazeLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["toml".into()].into()
    }

    fn handles_type(&self, name: StringName) -> bool {
        name == RESOURCE_TYPE || name == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_ours(&path.to_string()) { RESOURCE_TYPE.into() } else { GString::new() }
    }

    fn get_dependencies(&self, _: GString, _: bool) -> PackedStringArray {
        PackedStringArray::new()
    }

    /// A broken file gives a resource too, so that its scene opens, and saving the file mends it.
    fn load(&self, path: GString, _: GString, _: bool, _: i32) -> Variant {
        if !FileAccess::file_exists(&path) {
            return godot::global::Error::ERR_FILE_NOT_FOUND.to_variant();
        }
        let mut effect = HazeEffect::new_gd();
        effect.bind_mut().set_file(path);
        effect.to_variant()
    }
}
