//! `hazer import`

use std::path::PathBuf;

use hazer_io::Diagnostic;
use hazer_io::unity::{Importer, Outcome};

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// A .mat file, or a folder of a Unity project
    #[arg(value_name = "MATERIAL_OR_FOLDER")]
    source: PathBuf,
    /// The folder to write material files and textures into
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Replaces files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut importer = Importer::new(&args.source, &args.out, args.force)?;
    let materials = importer.materials().to_vec();
    if materials.is_empty() {
        return Err(Diagnostic::in_file(
            &args.source,
            "there is no .mat file in this folder; name a Unity project's Assets",
        )
        .into());
    }
    if importer.color_space().is_none() {
        super::warn(&[Diagnostic::warning(
            "ProjectSettings/ProjectSettings.asset cannot be read, so the project is taken to be in gamma space",
        )]);
    }
    let (root, bar) =
        (args.source.canonicalize().unwrap_or_default(), super::progress(materials.len() as u64, "materials"));
    let mut rows = Vec::new();
    for path in bar.wrap_iter(materials.iter()) {
        let shown =
            path.strip_prefix(&root).ok().filter(|_| root.is_dir()).unwrap_or(&args.source).display().to_string();
        rows.push(match importer.import(path) {
            Outcome::Imported { path, effect, notes } => {
                ("imported", shown, [vec![format!("{} ({effect})", path.display())], notes].concat().join("; "))
            }
            Outcome::Skipped(reason) | Outcome::Failed(reason) if root.is_file() => {
                return Err(Diagnostic::in_file(&args.source, reason).into());
            }
            Outcome::Skipped(reason) => ("skipped", shown, reason),
            Outcome::Failed(reason) => ("failed", shown, reason),
        });
    }
    bar.finish_and_clear();

    rows.sort_by_key(|row| row.0 != "imported");
    let width = rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0).min(60);
    let line = |(result, material, details): &(&str, String, String)| {
        format!("{result:8}  {material:width$}  {details}").replace(char::is_control, " ") + "\n"
    };
    let [imported, skipped, failed] =
        ["imported", "skipped", "failed"].map(|result| rows.iter().filter(|row| row.0 == result).count());
    super::print(&format!(
        "{}\n{imported} imported, {skipped} skipped, {failed} failed\n",
        rows.iter().map(line).collect::<String>()
    ));
    if failed == 0 {
        Ok(())
    } else {
        Err(Diagnostic::error(format!("{failed} of the materials could not be written")).into())
    }
}
