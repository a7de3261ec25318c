//! Values and files that cannot have been meant as they read.

use std::time::{Duration, Instant};

use crate::{Folder, data, differences};

const TORCH: &str = "[[objects]]\npreset = 'torch'\n";

fn check(folder: &Folder, scene: &str) -> (i32, String) {
    folder.write("scene.toml", scene);
    let outcome = folder.run("check scene.toml");
    (outcome.status, outcome.stdout + &outcome.stderr)
}

#[test]
fn a_pickers_colour_is_an_error_that_offers_its_hex() {
    let folder = Folder::new();
    for (scene, hex) in [
        (format!("{TORCH}tint = [255, 128, 0]"), "\"#ff8000\""),
        (format!("{TORCH}tint = [255.0, 128.0, 0.0, 255.0]"), "\"#ff8000ff\""),
        (format!("background = [20, 20, 30]\n{TORCH}"), "\"#14141e\""),
        ("[fog]\ncolor = [40, 50, 60]".into(), "\"#28323c\""),
        ("[materials.m]\neffect = 'smoke'\nramp = [[0, [64, 0, 0]]]".into(), "\"#400000\""),
    ] {
        let (status, report) = check(&folder, &scene);
        assert!(status == 1 && report.starts_with("error") && report.contains(hex), "{report}");
    }
    for keys in ["tint = [6, 2, 0.5]", "tint = [20, 8, 2]", "tint = [200, 80, 20]\nintensity = 0.01"] {
        assert_eq!(check(&folder, &format!("{TORCH}{keys}")).0, 0, "{keys}");
    }
}

#[test]
fn an_object_that_vanishes_is_a_finding_and_still_opens() {
    let folder = Folder::new();
    for (keys, name, fix) in [
        ("intensity = -2", "negative-light", "write 2"),
        ("tint = [-1, 0.5, 0]", "negative-light", "write [1, 0.5, 0, 1]"),
        ("scale = 0", "zero-scale", "write 1"),
        ("scale = [1, 0, 1]", "zero-scale", "write 1"),
        ("rotation = [0, 1.5708, 0]", "radians", "write [0, 90, 0]"),
        ("tint = [64, 32, 16]", "byte-color", "\"#402010\""),
    ] {
        let (status, report) = check(&folder, &format!("{TORCH}{keys}"));
        assert!(
            status == 1 && report.contains(&format!("[{name}] object `torch`")) && report.contains(fix),
            "{report}"
        );
        folder.ok("render scene.toml --out out.png --size 8x8");
    }
    assert_eq!(check(&folder, "[[objects]]\npreset = 'beacon'\nscale = [-1, 1, 0]\nrotation = [0, 1.5, 0]").0, 0);
}

#[test]
fn a_photo_is_read_as_viewers_show_it() {
    let (folder, photo) = (Folder::new(), std::fs::read(data("images/exif6.jpg")).unwrap());
    folder.copy(&data("images/exif6-upright.png"), "upright.png");
    for trailer in [&b""[..], b"a video \xFF\xDA follows", &photo[..photo.len() - 20]] {
        folder.write("photo.jpg", [&photo, trailer].concat());
        let steps = differences(&folder.image("photo.jpg"), &folder.image("upright.png"));
        assert!(steps.iter().map(|&step| usize::from(step)).sum::<usize>() < 3 * steps.len());
    }
    assert!(hazer_io::image::decode(&photo[..photo.len() - 20], "cut.jpg".as_ref()).is_err());
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_differs_only_by_case_is_named() {
    let folder = Folder::new();
    folder.copy(&folder.path("textures/spot.png"), "Tex/Mist.png");
    let (status, report) = check(&folder, "[materials.m]\neffect = 'glow'\ntexture = 'tex/mist.png'");
    assert!(status == 1 && report.contains("Tex/Mist.png differs only by case"), "{report}");
}

#[test]
fn a_small_scene_that_generates_gigabytes_is_refused_quickly() {
    let folder = Folder::new();
    let string = |index| {
        format!("[[objects]]\nmaterial = 'm'\nmesh = {{ shape = 'lamp-string', count = 10000, length = {index} }}\n")
    };
    let noise = |index| {
        format!(
            "[materials.m{index}]\neffect = 'smoke'\nbase.texture = {{ generate = 'wisps', size = 2048, seed = {index} }}\n"
        )
    };
    let meshes = "[materials.m]\neffect = 'glow'\n".to_owned() + &(1..=700).map(string).collect::<String>();
    for (scene, what) in
        [(meshes, "vertices in generated meshes"), ((1..=700).map(noise).collect(), "pixels in generated textures")]
    {
        let start = Instant::now();
        let (status, report) = check(&folder, &scene);
        assert!(status == 1 && report.contains(what) && start.elapsed() < Duration::from_secs(60), "{report}");
    }
}
