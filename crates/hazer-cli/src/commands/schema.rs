//! `hazer schema`

use hazer_io::describe;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// Prints tables for people instead
    #[arg(long)]
    markdown: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    super::print(&if args.markdown { describe::reference() } else { describe::schema() });
    Ok(())
}
