//! `hazer view`

use std::path::PathBuf;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    Ok(hazer_editor::run(&args.scene)?)
}
