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

use hazer_io::{Diagnostic, Disk, SceneFile};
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

/// Refuses to write over a file that the command reads.
fn protect_inputs(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    match outputs.iter().find(|output| output.canonicalize().is_ok_and(|output| inputs.contains(&output))) {
        Some(output) => Err(Diagnostic::in_file(output, "this file is one of the inputs; choose another --out")),
        None => Ok(()),
    }
}

/// Writes all the files, or none if one would replace a different file without `force`.
fn write_new_files(files: &[(PathBuf, Vec<u8>)], force: bool) -> Result<(), Diagnostic> {
    for (path, bytes) in files {
        if !force && hazer_io::would_replace(path, bytes) {
            return Err(Diagnostic::in_file(
                path,
                "it exists already; choose another --out, or replace it with --force",
            ));
        }
    }
    files.iter().try_for_each(|(path, bytes)| hazer_io::write_file(path, bytes))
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
