//! `hazer bake`

use std::path::{Path, PathBuf};

use hazer::glam::Vec3;
use hazer_bake::{BakeError, Settings};
use hazer_io::edit::{Address, Editable};
use hazer_io::gltf::Gltf;
use hazer_io::{Diagnostic, Disk, Existing, FileSet, write};
use hazer_studio::baking;

use crate::failure::Failure;
use crate::view_args::vector;

/// Notes that are printed. The rest are counted.
const MOST_NOTES: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The level, a .glb or .gltf file
    level: PathBuf,
    /// The scene to write, or to update. The shafts' mesh goes beside it
    #[arg(long, value_name = "SCENE")]
    out: PathBuf,
    /// The direction in which sunlight travels [default: the scene's, or else the level's]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = vector)]
    sun: Option<Vec3>,
    /// Triangles in all shafts together, at most
    #[arg(long, default_value_t = Settings::default().triangles)]
    triangles: u32,
    /// Layers that one opening's shafts may stack up to, on average
    #[arg(long, default_value_t = Settings::default().layers)]
    layers: f32,
    /// Bakes shafts for this one sun, which then need no level at run time and take no shadows
    #[arg(long)]
    fixed: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (out, inputs) = (&hazer_io::plain_path(&args.out), std::slice::from_ref(&args.level));
    let mesh_path = baking::mesh_path(out);
    [out, &mesh_path].iter().try_for_each(|path| FileSet::protecting(inputs).check(path))?;
    let earlier = baking::earlier_lights(out, &mut Disk)?;
    let old = out.exists().then(|| old_scene(out)).transpose()?;
    let mut warnings = Vec::new();
    let level = Gltf::load(&args.level, &mut Disk)?.level(&mut Disk, &mut warnings)?;
    super::warn(&warnings);

    let sun = args.sun.or_else(|| old.as_ref()?.1);
    let bar = super::progress(100, "%");
    let settings = Settings { sun, triangles: args.triangles, layers: args.layers };
    let bake = if args.fixed { hazer_bake::bake } else { hazer_bake::bake_for_any_sun };
    let baked = bake(&level, &settings, &|share| bar.set_position((100.0 * share) as u64));
    bar.finish_and_clear();
    let baked = baked.map_err(|error| match error {
        BakeError::Invalid(invalid) if ["sun", "layers", "triangles"].contains(&invalid.key.as_str()) => {
            Failure::WrongCall(format!("--{} {}", invalid.key, invalid.problem))
        }
        error => Diagnostic::in_file(&args.level, error).into(),
    })?;

    let level_path = hazer_io::path_from(out, &args.level).map_err(|error| Diagnostic::in_file(&args.level, error))?;
    let shafts = baking::Shafts::from(&baked);
    let mut scene = match old {
        Some((scene, _)) => scene,
        None => {
            let mut scene = Editable::parse(out, &baking::new_scene(&level_path))?;
            baking::frame(&mut scene, &shafts);
            scene
        }
    };
    scene.set(Address::Top, "level", Some(&write::quoted(&level_path)));
    if let Some(sun) = args.sun {
        scene.set(Address::Top, "sun", Some(&write::list(sun.to_array())));
    }
    baking::update(&mut scene, out, &shafts, &earlier);

    for note in baked.notes.iter().take(MOST_NOTES) {
        eprintln!("note: {note}");
    }
    if baked.notes.len() > MOST_NOTES {
        eprintln!("note: and {} more of these", baked.notes.len() - MOST_NOTES);
    }
    for light in &baked.lights {
        eprintln!("{}: {} shafts, {} triangles", light.name, light.solids, light.mesh.data().indices.len() / 3);
    }
    let files = [(mesh_path, shafts.mesh), (out.clone(), scene.to_string().into_bytes())];
    Ok(super::write_all(&files, inputs, Existing::Replace)?)
}

/// The scene to update, and its `sun`. Its assets need not load: the shafts' mesh may be gone.
fn old_scene(path: &Path) -> Result<(Editable, Option<Vec3>), Diagnostic> {
    let sun = hazer_io::load_settings(path, &mut Disk)?.sun;
    let text = std::fs::read_to_string(path).map_err(|error| Diagnostic::in_file(path, error))?;
    Ok((Editable::parse(path, &text)?, Some(sun).filter(|sun| *sun != Vec3::ZERO)))
}
