//! The resource that a file loads as.

use std::sync::Arc;

use godot::prelude::*;
use hazer::ColorSpace;
use hazer_io::{Diagnostic, GameFile};

use super::project::{ProjectFiles, Stamp, stamp};

/// What a file holds. An effect or a material is one object at the origin.
pub type Contents = hazer_scene::Scene;

/// A scene, effect or material file of Hazer's, for a [Haze3D] to show. It follows the file when that is saved.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct HazeEffect {
    /// The `.toml` file.
    #[export(file = "*.toml")]
    #[var(set)]
    file: GString,
    /// The last version that was good.
    contents: Option<Arc<Contents>>,
    /// The files that the last attempt asked for, its own first.
    inputs: Vec<(String, Stamp)>,
}

#[godot_api]
impl HazeEffect {
    #[func]
    pub fn set_file(&mut self, file: GString) {
        // Godot may hand over a file's id in place of its path.
        self.file = godot::classes::ResourceUid::ensure_path(&file);
        self.read();
    }

    /// Reads the file again. If it is broken, the output gets its line, and the last good look stays.
    #[func]
    fn read(&mut self) {
        if self.file.is_empty() {
            return;
        }
        let mut files = ProjectFiles::default();
        match load(&self.file.to_string(), &mut files) {
            Ok(contents) => (self.contents, crate::inbox::news().has_read_a_file) = (Some(Arc::new(contents)), true),
            Err(problem) => log::error!("{problem}"),
        }
        self.inputs = files.inputs;
    }
}

impl HazeEffect {
    pub fn contents(&self) -> Option<&Arc<Contents>> {
        self.contents.as_ref()
    }

    pub fn file(&self) -> &GString {
        &self.file
    }

    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|(path, _)| path.as_str())
    }

    pub fn read_if_saved(&mut self) {
        if self.inputs.iter().any(|(path, known)| stamp(path) != *known) {
            self.read();
        }
    }
}

fn load(path: &str, files: &mut ProjectFiles) -> Result<Contents, Diagnostic> {
    Ok(match hazer_io::Loader::default().load_for_game(path.as_ref(), ColorSpace::Linear, files)? {
        GameFile::Effect(effect) => {
            Contents { effects: vec![effect], objects: vec![(0, Default::default())], ..Contents::default() }
        }
        GameFile::Scene(file) => {
            file.warnings.iter().for_each(|warning| log::warn!("{warning}"));
            Contents { world: None, ..file.scene }
        }
    })
}
