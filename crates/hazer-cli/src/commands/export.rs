//! `hazer export`

use std::collections::HashMap;
use std::path::PathBuf;

use hazer::Texture;
use hazer::params::Variants;
use hazer_io::write::{self, Style};
use hazer_io::{Existing, FileNames, gltf, image};

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
    /// The folder to write into
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Replaces files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let file = super::load(&args.scene)?;
    let (mut names, mut files) = (FileNames::default(), Vec::new());
    let mut textures: HashMap<u64, String> = HashMap::new();
    let parts = file
        .scene
        .effects
        .iter()
        .zip(&file.effects)
        .flat_map(|(effect, source)| effect.parts.iter().zip(&source.parts));
    for (part, hazer_io::PartSource { material: material_name, .. }) in parts {
        let name = names.claim(material_name.trim_end_matches(".toml"));
        for texture in part.material.textures() {
            textures.entry(texture.id()).or_insert_with(|| {
                let kind = texture.pattern().map_or("texture", Variants::name);
                let file_name = names.claim(&format!("{name}-{kind}")) + ".png";
                files.push((args.out.join(&file_name), image::encode_png(texture.image())));
                file_name
            });
        }
        let texture_path = &|texture: &Texture| textures.get(&texture.id()).cloned();
        let material = part.material.clone().taken_from(file.scene.settings.color_space);
        let material = write::material(&material, Style { comments: true, texture_path, ..Style::default() });
        files.push((args.out.join(format!("{name}.toml")), material.into_bytes()));
        files.push((args.out.join(format!("{name}.glb")), gltf::encode_mesh(part.mesh.data(), &name)));
    }
    Ok(super::write_all(&files, &file.inputs, Existing::forced_if(args.force))?)
}
