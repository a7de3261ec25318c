//! `hazer import`, and FBX meshes.

use hazer::{ColorSpace, Facing, Material};
use hazer_io::unity::Importer;
use proptest::prelude::*;

use crate::{Folder, assert_conforms, case, data};

fn project() -> Folder {
    let folder = Folder::new();
    folder.copy(&data("unity"), "game");
    folder
}

impl Folder {
    fn material(&self, name: &str) -> Material {
        hazer_io::Loader::default()
            .load_material(&self.path(&format!("out/{name}.toml")), ColorSpace::Linear, &mut hazer_io::Disk)
            .unwrap()
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.text(name).contains(from), "{name} lacks {from}");
        self.write(name, self.text(name).replace(from, to));
    }
}

/// A conformance scene with its material in a file.
fn placed(name: &str, material: &str) -> String {
    case(name).replace("material = \"m0\"", &format!("material = \"out/{material}.toml\""))
}

#[test]
fn the_sample_project_gets_its_listed_results() {
    let folder = project();
    let table = folder.ok("import game --out out").stdout;
    assert!(table.contains("`Studio/Wall`") && table.contains("4 imported, 1 skipped, 0 failed"), "{table}");
    assert_conforms(&folder.render(&placed("smoke-gamma", "Smoke"), "--time 2.6"), "smoke-gamma");
    assert_conforms(&folder.render(&placed("smoke-gamma-in-linear", "Smoke"), "--time 2.6"), "smoke-gamma-in-linear");
    assert_conforms(&folder.render(&placed("shaft-gamma", "Shaft"), ""), "shaft-gamma");

    let rising = hazer_io::load_scene(&data("conformance/glow-rising.toml"), &mut hazer_io::Disk).unwrap();
    let (Material::Glow(glow), Material::Glow(expected)) =
        (folder.material("Glow"), rising.scene.effects[0].parts[0].material.clone())
    else {
        panic!()
    };
    let common = hazer::Common { color_space: Some(ColorSpace::Gamma), ..expected.common.clone() };
    assert_eq!(glow.texture.as_ref().unwrap().image(), expected.texture.as_ref().unwrap().image());
    assert_eq!(glow, hazer::Glow { texture: glow.texture.clone(), wrap: hazer::Wrap::Repeat, common, ..expected });
    let Material::Glow(lamp) = folder.material("Renamed Lamp") else { panic!() };
    assert_eq!(
        [lamp.common.fade_near, lamp.grow_start, lamp.grow_end, lamp.grow_size, lamp.stagger],
        [0.0, 0.0, 0.0, 2.5, 5.0]
    );
    assert!(folder.text("out/Renamed Lamp.toml").contains("\nnoise = 0 "));
    assert_eq!(folder.run("import game/Assets/Materials/Wall.mat --out out").status, 1);
}

#[test]
fn one_bad_file_stops_nothing_else() {
    let folder = project();
    folder.copy(&folder.path("game/Assets/Materials/Shaft.mat"), "game/Assets/Other/smoke.mat");
    folder.write("game/Assets/Binary.mat", b"\0\0\x01binary");
    folder.write("game/Assets/Cut.mat", &folder.read("game/Assets/Materials/Smoke.mat")[..600]);
    std::fs::remove_file(folder.path("game/Assets/Textures/spot.png")).unwrap();
    let outcome = folder.run("import game/Assets --out out");
    for part in ["Force Text", "truncated", "spot.png is missing", "smoke-2.toml (shaft)", "5 imported"] {
        assert!(outcome.stdout.contains(part), "{part}: {}", outcome.stdout);
    }
    assert_eq!(folder.material("Glow").textures().count(), 0);

    folder.write("out/Shaft.toml", "mine");
    assert_eq!((folder.run("import game --out out").status, folder.text("out/Shaft.toml")), (1, "mine".into()));
}

#[test]
fn a_variant_inherits_what_it_does_not_set() {
    let folder = project();
    let shader = folder
        .text("game/Assets/Materials/Shaft.mat")
        .lines()
        .find(|line| line.contains("m_Shader:"))
        .unwrap()
        .to_owned();
    let variant = |parent: &str| {
        format!(
            "Material:\n{shader}\n  m_Parent: {{fileID: 2100000, guid: {parent}, type: 2}}\n  m_SavedProperties:\n    \
             m_TexEnvs: []\n    m_Floats:\n    - _Multiplier: 0.125\n    m_Colors: []\n"
        )
    };
    folder.write("game/Assets/Materials/Shaft.mat.meta", "guid: 5baf7");
    folder.write("game/Assets/Dim.mat", variant("5baf7"));
    folder.write("game/Assets/Orphan.mat", variant("404"));
    let outcome = folder.run("import game --out out");
    assert!(outcome.status == 1 && outcome.stdout.contains("its parent (GUID 404) is missing"));
    let [Material::Shaft(dim), Material::Shaft(parent)] = ["Dim", "Shaft"].map(|name| folder.material(name)) else {
        panic!()
    };
    assert_eq!(dim.texture.as_ref().unwrap().image(), parent.texture.as_ref().unwrap().image());
    assert_eq!(dim, hazer::Shaft { texture: dim.texture.clone(), intensity: 0.125, ..parent });

    let parent = folder.text("game/Assets/Materials/Shaft.mat");
    folder.write("game/Assets/Materials/Shaft.mat", parent.split_once("    m_Colors").unwrap().0);
    assert!(folder.run("import game/Assets/Dim.mat --out other").stderr.contains("Shaft.mat: it is truncated"));
}

#[test]
fn force_replaces_a_materials_own_texture_and_no_other() {
    let folder = project();
    let import = |out: &str| folder.ok(&format!("import game/Assets/Materials/Shaft.mat --out {out} --force"));
    folder.write("out/ray.png", "another material's");
    import("out");
    folder.write("out/ray-2.png", "its own, out of date");
    import("out");
    let source = folder.read("game/Assets/Textures/ray.png");
    assert!(folder.text("out/ray.png") == "another material's" && folder.read("out/ray-2.png") == source);

    folder.copy(&folder.path("out/Shaft.toml"), "out/Twin.toml");
    folder.write("out/ray-2.png", "shared");
    import("out");
    assert!(folder.text("out/ray-2.png") == "shared" && folder.read("out/ray-3.png") == source);

    import("game/Assets/Textures");
    folder.edit("game/Assets/Textures/ray.png.meta", "wrapMode: -1", "alphaUsage: 2");
    import("game/Assets/Textures");
    assert!(folder.read("game/Assets/Textures/ray.png") == source);
}

#[test]
fn linear_projects_wrap_modes_line_endings_and_missing_shaders_are_read() {
    let folder = project();
    folder.edit("game/ProjectSettings/ProjectSettings.asset", "Space: 0", "Space: 1");
    folder.edit("game/Assets/Textures/spot.png.meta", "wrapMode: -1", "wrapU: 1");
    folder.edit(
        "game/Assets/Materials/Glow.mat",
        "17a4f5f049d00053e4d5ff3f87098ebb",
        "f5998605d70bbe347a3948e114865f48",
    );
    folder.edit("game/Assets/Materials/Glow.mat", "&2100000", "&2100000 stripped");
    folder.edit("game/Assets/Materials/Glow.mat", "\n", "\r\n");
    folder.ok("import game/Assets/Materials/Glow.mat --out out");
    let Material::Glow(glow) = folder.material("Glow") else { panic!() };
    assert_eq!(
        (glow.common.color_space, glow.wrap, glow.intensity),
        (Some(ColorSpace::Linear), hazer::Wrap::Clamp, 0.9)
    );
    assert!((glow.color.0.z - 0.214).abs() < 1e-3);
}

#[test]
fn relatives_and_renamed_copies_map_to_the_general_keys() {
    let import = |material: &str, shader: &str, edits: &[(&str, &str)]| {
        let folder = project();
        for (from, to) in edits {
            folder.edit(&format!("game/Assets/Shaders/{shader}.shader"), from, to);
        }
        let status = folder.run(&format!("import game/Assets/Materials/{material}.mat --out out")).status;
        (status == 0).then(|| folder.material(material))
    };
    let Some(Material::Glow(slope)) = import("Glow", "Blink", &[("GodRays\"", "GodRays - slope fadeout\"")]) else {
        panic!()
    };
    assert_eq!([slope.grow_size, slope.common.edge_fade, slope.common.edge_power], [0.0, 90.0, 1.0]);
    let more = "_VerticalBillboarding (\"A = (b)\", Range(0, 1)) = 0\n _ViewerOffset(\"\", Float) = .25 _Bias";
    let billboard =
        import("Glow", "Blink", &[("Shader \"MADFINGER", "junk// Shader \"x\"\nShader \"Mine"), ("_Bias", more)])
            .unwrap();
    assert_eq!((billboard.common().facing, billboard.common().viewer_offset), (Facing::Upright, 0.25));

    let renamed = ("Sine AlphaBlended", "Multiplicative No Lightmap Sine)");
    let Some(Material::Smoke(added)) = import("Smoke", "Smoke", &[renamed, ("_Color", "// _Color")]) else { panic!() };
    assert!(
        added.additive == 1.0 && added.ignore_alpha && added.ignore_vertex_colors && added.color == hazer::Color::WHITE
    );
    let Some(Material::Smoke(plain)) =
        import("Smoke", "Smoke", &[("Sine AlphaBlended", "Multiplicative - alphablended")])
    else {
        panic!()
    };
    assert_eq!(
        (plain.color.to_array(), plain.intensity, plain.base.sway_amplitude.x),
        ([0.5, 0.45, 0.4, 0.9], 1.0, 0.0)
    );

    assert!(import("Smoke", "Smoke", &[("Sine AlphaBlended", "Sine")]).is_none());
    assert!(import("Shaft", "Rays", &[("MADFINGER", "Mine"), ("Blend One One", "Blend DstColor Zero")]).is_none());
    assert!(import("Shaft", "Rays", &[("MADFINGER", "Mine")]).is_some());
    let lower_case = ("Blend One One", "CGINCLUDE float Blend (float a) {} ENDCG blend one one");
    assert!(import("Shaft", "Rays", &[("MADFINGER", "Mine"), lower_case]).is_some());
}

#[test]
fn the_main_material_is_found_and_an_empty_slot_takes_the_shaders_texture() {
    let folder = project();
    let path = "game/Assets/Materials/Shaft.mat";
    folder.edit(path, "--- !u!21 &2100000", "--- !u!21 &77\nMaterial:\n  m_Shader: {fileID: 46}\n--- !u!21 &2100000");
    folder.edit(path, "_MainTex", "_Stale");
    folder.edit("game/Assets/Shaders/Rays.shader", "\"white\"", "\"black\"");
    folder.ok(&format!("import {path} --out out"));
    assert!(matches!(folder.material("Shaft"), Material::Shaft(hazer::Shaft { intensity: 0.0, texture: None, .. })));
}

#[test]
fn fbx_meshes_draw_as_gltf_ones() {
    let folder = Folder::new();
    folder.copy(&data("fbx"), "fbx");
    for mesh in ["default", "applied-transform"] {
        assert_conforms(
            &folder.render(&case("shaft-near").replace("meshes/beam.glb", &format!("fbx/{mesh}.fbx")), ""),
            "shaft-near",
        );
    }
    let billboard = hazer_io::Model::load(&folder.path("fbx/billboard.fbx"), &mut hazer_io::Disk)
        .unwrap()
        .mesh(Some("billboard"))
        .unwrap();
    assert!(
        billboard.data().pivots.iter().all(|pivot| pivot.abs_diff_eq([4.0, 1.0, 0.0].into(), 1e-4)),
        "{:?}",
        billboard.data()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_materials_shaders_and_fbx_files_never_panic(
        name in proptest::sample::select(&["Materials/Glow.mat", "Materials/Smoke.mat", "Shaders/Smoke.shader", "Shaders/Lamp.shader", "Textures/ray.png.meta", "beam.fbx"][..]),
        edits in proptest::collection::vec((any::<proptest::sample::Index>(), prop_oneof![32..127_u8, any::<u8>()]), 0..5),
        cut in proptest::option::weighted(0.3, any::<proptest::sample::Index>()),
    ) {
        let (folder, name) = (project(), format!("game/Assets/{name}"));
        folder.copy(&data("fbx/default.fbx"), "game/Assets/beam.fbx");
        let mut bytes = folder.read(&name);
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        folder.write(&name, &bytes[..cut.map_or(bytes.len(), |at| at.index(bytes.len()))]);
        let mut importer = Importer::new(&folder.path("game"), &folder.path("out"), false).unwrap();
        for path in importer.materials().to_vec() {
            if let hazer_io::unity::Outcome::Imported { path, .. } = importer.import(&path) {
                folder.material(path.file_stem().unwrap().to_str().unwrap());
            }
        }
        if let Err(error) = hazer_io::Model::load(&folder.path("game/Assets/beam.fbx"), &mut hazer_io::Disk).and_then(|model| model.mesh(None)) {
            prop_assert!(error.message.contains("beam.fbx"));
        }
    }
}
