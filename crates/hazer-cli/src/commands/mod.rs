//! One file a command, and what they share.

pub mod bake;
pub mod check;
pub mod export;
pub mod import;
pub mod new;
pub mod profile;
pub mod render;
pub mod repair;
pub mod schema;
pub mod view;

use std::path::{Path, PathBuf};

use hazer_io::{Diagnostic, Disk, Existing, FileSet, SceneFile};
use indicatif::{ProgressBar, ProgressStyle};

/// Loads a scene, and prints its warnings.
fn load(path: &Path) -> Result<SceneFile, Diagnostic> {
    let file = hazer_io::load_scene(path, &mut Disk)?;
    warn(&file.warnings);
    Ok(file)
}

fn warn(warnings: &[Diagnostic]) {
    for warning in warnings {
        eprintln!("{}\n", warning.report());
    }
}

/// Writes all the files and names them, or writes none.
fn write_all(files: &[(PathBuf, Vec<u8>)], inputs: &[PathBuf], existing: Existing) -> Result<(), Diagnostic> {
    let mut set = FileSet::protecting(inputs);
    for (path, bytes) in files {
        set.add(path, bytes, existing)?;
    }
    set.commit()?;
    for (path, _) in files {
        eprintln!("Wrote {}", path.display());
    }
    Ok(())
}

/// Prints a result. A reader that has gone, as `head` does, is no failure.
fn print(text: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes());
}

/// A bar on a terminal; nothing elsewhere, or for a single step.
fn progress(steps: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {unit}, {{eta}} left"))
        .expect("a valid template");
    if steps > 1 { ProgressBar::new(steps).with_style(style) } else { ProgressBar::hidden() }
}
