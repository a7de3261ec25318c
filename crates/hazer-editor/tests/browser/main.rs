//! The built site, and Bevy's smallest example, in headless Chromium.

mod chromium;

use std::path::{Path, PathBuf};

use chromium::{Page, serve};
use hazer::Image;

fn built(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(folder)
}

fn test_data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests")
}

fn site() -> String {
    serve(vec![built("site"), test_data()]) + "/index.html"
}

fn fire(picture: &Image) -> usize {
    picture.rgba().chunks(4).filter(|pixel| pixel[0] > 170 && (60..190).contains(&pixel[1]) && pixel[2] < 70).count()
}

#[test]
fn one_scene_of_each_effect_conforms_on_webgl2_and_webgpu() {
    for (api, flag) in [("webgl2", "&webgl"), ("webgpu", "")] {
        for (case, seconds) in
            [("smoke-moving", 1.3), ("shaft-near", 0.0), ("glow-rising", 0.06), ("layered-gamma", 4.7)]
        {
            let expected = hazer_io::image::load(
                &test_data().join(format!("conformance/expected/{case}.png")),
                &mut hazer_io::Disk,
            )
            .unwrap();
            let mut page = Page::open(
                &format!("{}?bare&scene=conformance/{case}.toml&time={seconds}{flag}", site()),
                [192; 2],
                api == "webgpu",
            );
            page.wait_for(&format!("{case}-{api}"), |picture| {
                let pixels = picture.rgba().chunks(4).zip(expected.rgba().chunks(4));
                pixels.filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 3)).count() * 1000
                    <= 192 * 192
            });
            let expression = format!("document.getElementById('canvas').getContext('{api}') !== null");
            assert_eq!(
                page.call("Runtime.evaluate", serde_json::json!({ "expression": expression }))["result"]["value"],
                true,
                "{api}"
            );
        }
    }
}

#[test]
fn the_showcase_opens_without_an_error() {
    Page::open(&format!("{}?time=0.3", site()), [1100, 600], false).wait_for("showcase", |picture| fire(picture) > 200);
}

#[test]
fn on_a_phone_a_finger_changes_a_parameter_and_downloads_the_scene() {
    const POSITION_Y: [u32; 2] = [190, 600];
    const DOWNLOAD: [u32; 2] = [110, 16];
    let mut page = Page::open(&format!("{}?scene=scenes/torch.toml&time=2", site()), [390, 800], false);
    page.wait_for("phone-before", |picture| fire(picture) > 1000);
    // Dragging the height far up lifts the flame out of the picture.
    for _ in 0..3 {
        page.touch(&[0, 20, 60, 120, 190].map(|step| [POSITION_Y[0] + step, POSITION_Y[1]]));
    }
    page.wait_for("phone-after", |picture| fire(picture) < 300);
    page.touch(&[DOWNLOAD]);
    let text = (0..50).find_map(|_| {
        page.wait_for("phone-download", |_| true);
        page.downloaded("torch.toml")
    });
    assert!(
        text.is_some_and(
            |text| text.contains("# The torch preset") && text.matches("position = [0, 0, 0]").count() == 1
        )
    );
}

#[test]
fn the_site_is_under_four_megabytes_compressed() {
    let packed = std::process::Command::new("tar").arg("-C").arg(built("site")).args(["-cz", "."]).output().unwrap();
    assert!((100_000..4_000_000).contains(&packed.stdout.len()), "{} bytes", packed.stdout.len());
}

#[test]
fn bevys_smallest_example_draws_a_campfire_on_webgl2() {
    let mut page = Page::open(&(serve(vec![built("bevy-site")]) + "/index.html"), [1280, 720], false);
    page.wait_for("bevy-campfire", |picture| fire(picture) > 500);
}
