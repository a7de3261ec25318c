//! `hazer view`

use std::path::PathBuf;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
}

#[cfg(not(feature = "editor"))]
pub fn run(args: &Args) -> Result<(), Failure> {
    let advice = "this hazer was built without its editor; build it again without --no-default-features";
    Err(hazer_io::Diagnostic::in_file(&args.scene, advice).into())
}

#[cfg(feature = "editor")]
pub fn run(args: &Args) -> Result<(), Failure> {
    Ok(hazer_editor::run(&args.scene)?)
}
