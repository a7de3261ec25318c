//! Reads through Godot, so that a file is found in an exported game too.

use std::io;
use std::path::Path;
use std::time::SystemTime;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings};
use godot::prelude::*;

/// Tells one version of a file on disk from the next. It is `None` for one that is missing or packed.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &str) -> Stamp {
    let metadata = std::fs::metadata(ProjectSettings::singleton().globalize_path(path).to_string()).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// It notes each file that it is asked for.
#[derive(Default)]
pub struct ProjectFiles {
    pub inputs: Vec<(String, Stamp)>,
}

/// Rust's paths lose one slash of `res://`, and have backslashes on Windows.
fn godot_path(path: &Path) -> String {
    let plain = hazer_io::without_detours(path).to_string_lossy().replace('\\', "/");
    match plain.split_once(":/") {
        Some((root @ ("res" | "user"), rest)) => format!("{root}://{}", rest.trim_start_matches('/')),
        _ => plain,
    }
}

impl hazer_io::Files for ProjectFiles {
    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let path = godot_path(path);
        if self.inputs.iter().all(|(known, _)| *known != path) {
            self.inputs.push((path.clone(), stamp(&path)));
        }
        let mut file = FileAccess::open(&path, ModeFlags::READ).ok_or(io::ErrorKind::NotFound)?;
        let length = file.get_length();
        if length > limit {
            return Err(hazer_io::too_large(limit));
        }
        Ok(file.get_buffer(length as i64).to_vec())
    }
}
