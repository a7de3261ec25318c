//! `hazer new` and `hazer export`.

use hazer::Preset;

use crate::{Folder, differences};

#[test]
fn every_preset_scene_is_short_and_equals_its_preset() {
    let folder = Folder::new();
    for &preset in Preset::ALL {
        let name = preset.name();
        folder.ok(&format!("new {name} --out {name}.toml"));
        let text = folder.text(&format!("{name}.toml"));
        let lines = text.lines().count() - preset.path().len();
        assert!(lines < 20 + 35 * preset.recipe().len() && text.contains(" # "), "{text}");
        let file = hazer_io::load_scene(&folder.path(&format!("{name}.toml")), &mut hazer_io::Disk).unwrap();
        assert!(file.warnings.is_empty());
        for (written, part) in file.scene.effects[0].parts.iter().zip(preset.effect().parts) {
            assert_eq!((&written.material, written.mesh.data()), (&part.material, part.mesh.data()));
        }
        let picture = folder.render(&text, "--effects-only");
        assert!(picture.rgba().iter().step_by(4).filter(|&&red| red > 20).count() > 100, "{name}");
    }
}

#[test]
fn the_list_names_every_preset() {
    assert_eq!(Folder::new().ok("new --list").stdout.lines().collect::<Vec<_>>(), Preset::NAMES);
}

#[test]
fn a_users_file_is_replaced_only_on_request() {
    let folder = Folder::new();
    folder.write("mine.toml", "mine");
    folder.write("show-level.glb", "mine");
    assert_eq!(folder.run("new torch --out mine.toml").status, 1);
    assert_eq!(folder.run("new showcase --out show.toml").status, 1);
    assert_eq!((folder.text("mine.toml"), folder.path("show.toml").exists()), ("mine".into(), false));
    folder.ok("new torch --out mine.toml --force");
    assert!(folder.text("mine.toml").contains("flame"));
    assert_eq!(folder.run("new tourch --out other.toml").status, 2);
}

#[test]
fn the_showcase_has_forty_effects_a_level_and_a_walk() {
    let folder = Folder::new();
    folder.ok("new showcase --out 展示/show.toml");
    let file = hazer_io::load_scene(&folder.path("展示/show.toml"), &mut hazer_io::Disk).unwrap();
    assert!(
        file.scene.objects.len() >= 40
            && file.level.is_some()
            && file.scene.camera.keys.len() > 2
            && file.warnings.is_empty()
    );
    folder.ok("render 展示/show.toml --out show.png --size 160x90");
    let fire = |pixel: &[u8]| pixel[0] > 230 && pixel[2] < 110;
    assert!(folder.image("show.png").rgba().chunks(4).filter(|pixel| fire(pixel)).count() > 20);
}

#[test]
fn a_gamma_scenes_materials_stay_gamma_when_exported() {
    let folder = Folder::new();
    folder.write("scene.toml", crate::case("shaft-gamma"));
    folder.ok("export scene.toml --out files");
    assert!(folder.text("files/m0.toml").contains("color_space = \"gamma\""));
}

#[test]
fn exported_files_draw_as_the_generated_ones() {
    let folder = Folder::new();
    for (preset, part) in [("plume", "smoke"), ("window-shaft", "sunlight"), ("lamp-string", "bulbs")] {
        let generated = format!("[[objects]]\npreset = '{preset}'");
        let views = ["--camera 5,1,6 --look-at 0,0,0 --time 1", "--camera 0,-3,5 --look-at 0,0,0"];
        let pictures = views.map(|view| folder.render(&generated, view));
        folder.ok("export scene.toml --out files");
        let exported =
            format!("[[objects]]\nmaterial = 'files/{preset}-{part}.toml'\nmesh = 'files/{preset}-{part}.glb'");
        assert!(folder.text(&format!("files/{preset}-{part}.toml")).contains(".png"));
        for (view, picture) in views.iter().zip(pictures) {
            assert!(differences(&picture, &folder.render(&exported, view)).iter().all(|&step| step <= 1), "{preset}");
        }
    }
}
