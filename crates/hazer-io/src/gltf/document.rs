//! Parses a file's JSON, and refuses the extensions that would change its meaning unseen.

use gltf::json::Root;
use serde_json::Value;

use super::{Problem, damaged, meshopt};

/// Extensions that are read, or that change neither the triangles nor what light passes them.
/// A name that ends in `_` stands for all that start so.
const UNDERSTOOD: &[&str] = &[
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
];

/// The JSON, and the binary chunk of a `.glb`.
pub(super) fn parse(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>), Problem> {
    let (text, embedded) = if bytes.starts_with(b"glTF") {
        // The crate subtracts its 12-byte header from this length unchecked.
        if bytes.get(8..12).is_none_or(|length| length[0] < 12 && length[1..] == [0; 3]) {
            return Err(damaged("its header is cut short"));
        }
        let glb = gltf::Glb::from_slice(bytes).map_err(damaged)?;
        (glb.json, glb.bin.map(Into::into))
    } else {
        (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).into(), None)
    };
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err("this is not a glTF file; export it as .glb or .gltf".into());
    }
    let mut json: Value = serde_json::from_slice(&text).map_err(damaged)?;
    // This comes first: what an unknown extension leaves out is no damage.
    for extension in json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        check_required(extension)?;
    }
    fit_to_the_crate(&mut json);
    Ok((serde_json::from_value(json).map_err(damaged)?, embedded))
}

fn check_required(extension: &str) -> Result<(), Problem> {
    let matches = |name: &&str| extension == *name || (name.ends_with('_') && extension.starts_with(name));
    if UNDERSTOOD.iter().chain(&meshopt::EXTENSIONS).any(matches) {
        return Ok(());
    }
    let advice = match extension {
        "KHR_draco_mesh_compression" => "export it without Draco compression (in Blender: turn off Data > Compression)",
        _ => "export it without that extension",
    };
    Err(format!("it needs {extension}, which Hazer does not read; {advice}"))
}

/// The crate demands keys that valid files may leave out. What Hazer never reads goes, and a scene
/// without nodes gets an empty list.
fn fit_to_the_crate(json: &mut Value) {
    let Some(top) = json.as_object_mut() else { return };
    top.remove("animations");
    top.remove("cameras");
    let scenes = top.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
}
