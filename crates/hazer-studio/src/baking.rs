//! Writes baked shafts into a scene, new or not.
//!
//! A bake owns its mesh file and the `position` of the objects that show it. All else is the user's.

use std::path::{Path, PathBuf};

use hazer::glam::Vec3;
use hazer_bake::Baked;
use hazer_io::edit::{Address, Editable};
use hazer_io::write::{self, Style};
use hazer_io::{Diagnostic, FORMAT_VERSION, gltf};

/// The mesh file of the scene at `scene`.
pub fn mesh_path(scene: &Path) -> PathBuf {
    scene.with_file_name(mesh_name(scene))
}

fn mesh_name(scene: &Path) -> String {
    format!("{}-shafts.glb", scene.file_stem().unwrap_or_default().to_string_lossy())
}

/// The mesh file's bytes: one node for each light.
pub fn mesh_file(baked: &Baked) -> Vec<u8> {
    gltf::encode_meshes(baked.lights.iter().map(|light| (light.name.as_str(), light.mesh.data())), gltf::BAKE_GENERATOR)
}

/// Refuses to go on if the mesh file's place holds something that no bake has written.
pub fn check_mesh_path(scene: &Path) -> Result<(), Diagnostic> {
    let path = mesh_path(scene);
    if path.exists()
        && !gltf::Gltf::load(&path, &mut hazer_io::Disk).is_ok_and(|old| old.generator() == Some(gltf::BAKE_GENERATOR))
    {
        return Err(Diagnostic::in_file(
            &path,
            "the shafts would replace this file, which no bake has written; move it, or rename the scene",
        ));
    }
    Ok(())
}

/// A scene that shows the level at `level`, a path from the scene, and nothing else yet.
pub fn new_scene(level: &str, baked: &Baked) -> String {
    format!(
        "# Light shafts, baked by `hazer bake`. Tune their materials and add your own objects:\n\
         # baking again keeps every edit, and only rebuilds the meshes.\n\
         version = {FORMAT_VERSION}\nlevel = {}\nbackground = [0.6, 0.75, 1]\n\n\
         [preview]\nambient = [0.04, 0.045, 0.06]\n\n[camera]\n{}",
        write::quoted(level),
        write::params(&baked.camera, Style { every_key: true, ..Style::default() }),
    )
}

/// Gives the scene at `path` an object for each baked light, and removes those whose light is gone.
pub fn update(scene: &mut Editable, path: &Path, baked: &Baked) {
    let mesh = mesh_name(path);
    let mut shown = Vec::new();
    for index in (0..scene.object_count()).rev() {
        let object = Address::Object(index);
        if scene.string(object, "mesh").is_none_or(|other| other.trim_start_matches("./") != mesh) {
            continue;
        }
        let Some(node) = scene.string(object, "node") else { continue };
        match baked.lights.iter().find(|light| light.name == node) {
            Some(light) => {
                if light.position != Vec3::ZERO {
                    scene.set(object, "position", Some(&write::list(light.position.to_array())));
                }
                shown.push(&light.name);
            }
            None => scene.remove_object(index),
        }
    }
    for light in baked.lights.iter().filter(|light| !shown.contains(&&light.name)) {
        let material = format!("baked-{}", light.name);
        if !scene.has_material(&material) {
            scene.add_material(
                &material,
                &write::material(&light.material.clone().into(), Style { comments: true, ..Style::default() }),
            );
        }
        let place =
            write::params(&hazer::ObjectSettings { position: light.position, ..Default::default() }, Style::default());
        scene.add_object(&format!(
            "material = \"{material}\"\nmesh = {}\nnode = \"{}\"\n{place}",
            write::quoted(&mesh),
            light.name
        ));
    }
}
