//! `hazer check`

use std::path::PathBuf;

use hazer_io::{Diagnostic, Disk, Loader};

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let file = Loader::lenient().load_scene(&args.scene, &mut Disk)?;
    super::warn(&file.warnings);
    let findings = file.findings();
    if findings.is_empty() {
        super::print("No findings\n");
        return Ok(());
    }
    super::print(&findings.iter().map(|finding| finding.report() + "\n\n").collect::<String>());
    Err(Diagnostic::in_file(
        &args.scene,
        format!("{} finding{}", findings.len(), if findings.len() == 1 { "" } else { "s" }),
    )
    .into())
}
