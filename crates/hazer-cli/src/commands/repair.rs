//! `hazer repair`

use std::path::PathBuf;

use hazer::glam::Vec3;
use hazer_io::{Diagnostic, Disk, Model, gltf};

use crate::failure::Failure;
use crate::view_args::vector;

#[derive(clap::Args)]
pub struct Args {
    /// A shaft's mesh: a .glb, .gltf or .fbx file
    mesh: PathBuf,
    /// The .glb file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The direction in which the light travels, in the mesh's space [default: as its alpha rises]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = vector)]
    light: Option<Vec3>,
    /// Takes only this node and its children
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
    /// Replaces a file that exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if !args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) {
        return Err(Failure::WrongCall("--out must end in .glb".into()));
    }
    super::protect_inputs(std::slice::from_ref(&args.out), std::slice::from_ref(&args.mesh))?;
    let mesh = Model::load(&args.mesh, &mut Disk)?.mesh(args.node.as_deref())?;
    let repaired = hazer::check::repair_shaft(&mesh, args.light)
        .map_err(|invalid| Diagnostic::in_file(&args.mesh, format!("--{} {}", invalid.key, invalid.problem)))?;
    super::write_new_files(
        &[(args.out.clone(), gltf::encode_mesh(repaired.data(), args.node.as_deref().unwrap_or("shaft")))],
        args.force,
    )?;
    eprintln!("Wrote {}", args.out.display());
    Ok(())
}
