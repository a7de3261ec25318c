//! `hazer new`

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use hazer::Preset;
use hazer_studio::starters;

use crate::failure::Failure;

const SHOWCASE: &str = "showcase";

#[derive(clap::Args)]
pub struct Args {
    /// One effect, or the showcase: a level with all of them
    #[arg(value_parser = PossibleValuesParser::new(Preset::NAMES.iter().chain([&SHOWCASE])))]
    preset: String,
    /// The scene file to write. The showcase's level goes beside it
    #[arg(long, value_name = "SCENE")]
    out: PathBuf,
    /// Replaces files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let files = match Preset::named(&args.preset) {
        Some(preset) => vec![(args.out.clone(), starters::preset_scene(preset).into_bytes())],
        None => starters::showcase(&args.out),
    };
    super::write_new_files(&files, args.force)?;
    for (path, _) in &files {
        eprintln!("Wrote {}", path.display());
    }
    eprintln!("See it with: hazer render {:?} --out {}.png", args.out, args.preset);
    Ok(())
}
