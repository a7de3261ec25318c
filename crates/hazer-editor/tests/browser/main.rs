//! The built site, and Bevy's smallest example, in headless Chromium.

mod chromium;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use chromium::{Page, serve};
use hazer::Image;

fn built(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(folder)
}

fn test_data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests")
}

fn site() -> String {
    serve(vec![built("site"), test_data()], |_| ()) + "/index.html"
}

/// Orange pixels. On a phone it leaves out the panel below the picture, which has an orange swatch.
fn fire(picture: &Image) -> usize {
    let rows = if [picture.width(), picture.height()] == PHONE { 2 * PICTURE[1] } else { picture.height() };
    picture
        .rgba()
        .chunks(4)
        .take((rows * picture.width()) as usize)
        .filter(|pixel| pixel[0] > 170 && (60..190).contains(&pixel[1]) && pixel[2] < 70)
        .count()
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
            assert_eq!(
                page.evaluate(&format!("document.getElementById('canvas').getContext('{api}') !== null")),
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

/// Places on a phone's screen.
const PHONE: [u32; 2] = [390, 800];
const POSITION_Y: [u32; 2] = [190, 600];
const OPEN: [u32; 2] = [35, 16];
const MENU_TOP: u32 = 48;
const MENU_ROW: u32 = 21;
const DOWNLOAD: [u32; 2] = [110, 16];
const PICTURE: [u32; 2] = [195, 250];

fn torch_on_a_phone(site: &str) -> (Page, Image) {
    let mut page = Page::open(&format!("{site}?scene=scenes/torch.toml&time=2"), PHONE, false);
    let picture = page.wait_for("phone-before", |picture| fire(picture) > 1000);
    (page, picture)
}

#[test]
fn a_drag_orbits_and_a_pinch_moves_nearer() {
    let (mut page, before) = torch_on_a_phone(&site());
    page.spread(PICTURE);
    let nearer = page.wait_for("pinched", |picture| fire(picture) > fire(&before) * 3 / 2);
    page.mouse(&[0, 30, 60, 120, 180].map(|step| [PICTURE[0], PICTURE[1] - 100 + step]));
    let from_above = page.wait_for("dragged", |picture| fire(picture).abs_diff(fire(&nearer)) > fire(&nearer) / 10);
    page.touch(&[180, 120, 60, 30, 0].map(|step| [PICTURE[0], PICTURE[1] - 100 + step]));
    page.wait_for("dragged-back", |picture| fire(picture).abs_diff(fire(&from_above)) > fire(&nearer) / 10);
}

#[test]
fn a_typed_number_is_kept_and_offered_after_a_panic() {
    let (mut page, _) = torch_on_a_phone(&site());
    page.mouse(&[POSITION_Y]);
    page.enter("7,5");
    page.wait_for("typed", |picture| fire(picture) < 300);
    // Without a clock, the next frame panics.
    page.evaluate("Object.defineProperty(window, 'performance', { value: undefined })");
    page.mouse(&[PICTURE]);
    let has_stopped = |_| {
        std::thread::sleep(Duration::from_millis(200));
        page.evaluate("document.querySelector('.stopped a')?.click() ?? document.querySelector('.stopped a') !== null")
            == true
    };
    assert!((0..50).any(has_stopped));
    assert!(String::from_utf8(page.downloaded("torch.toml")).unwrap().contains("position = [0, 7.5, 0]"));
}

#[test]
fn a_scene_with_files_downloads_as_one_archive_with_its_folders() {
    let mut page = Page::open(&format!("{}?scene=conformance/smoke-moving.toml&time=1", site()), PHONE, false);
    page.wait_for("archive", |picture| picture.pixel(PICTURE[0], PICTURE[1]) != picture.pixel(5, PICTURE[1]));
    page.touch(&[DOWNLOAD]);
    let folder = tempfile::tempdir().unwrap();
    zip::ZipArchive::new(std::io::Cursor::new(page.downloaded("smoke-moving.zip"))).unwrap().extract(&folder).unwrap();
    assert_eq!(
        hazer_io::load_scene(&folder.path().join("smoke-moving.toml"), &mut hazer_io::Disk).unwrap().objects.len(),
        1
    );
}

#[test]
fn on_a_slow_network_the_last_choice_wins() {
    let has_answered = Arc::new(AtomicBool::new(false));
    let answered = has_answered.clone();
    let slow = serve(vec![built("site")], move |path| {
        if path.ends_with("campfire.toml") {
            std::thread::sleep(Duration::from_secs(6));
            answered.store(true, Ordering::Relaxed);
        }
    });
    let (mut page, _) = torch_on_a_phone(&(slow + "/index.html"));
    // The menu has the showcase, then campfire, torch, plume and steam.
    for row in [1, 4] {
        page.mouse(&[OPEN]);
        page.wait_for("menu", |_| true);
        page.mouse(&[[OPEN[0] + 10, MENU_TOP + MENU_ROW * row]]);
    }
    page.wait_for("steam", |picture| fire(picture) == 0 && has_answered.load(Ordering::Relaxed));
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(fire(&page.wait_for("still-steam", |_| true)), 0);
}

#[test]
fn a_scene_on_another_origin_is_not_fetched() {
    let was_asked = Arc::new(AtomicBool::new(false));
    let asked = was_asked.clone();
    let other = serve(vec![built("site")], move |_| asked.store(true, Ordering::Relaxed));
    for scene in [other.clone(), other.replace("http:", ""), other.replace("http://", "%5C%5C")] {
        let mut page = Page::open(&format!("{}?scene={scene}/scenes/torch.toml", site()), PHONE, false);
        let names_it = |_| {
            std::thread::sleep(Duration::from_millis(200));
            page.evaluate("document.getElementById('status').textContent.includes('torch.toml')") == true
        };
        assert!((0..100).any(names_it) && !was_asked.load(Ordering::Relaxed), "{scene}");
    }
}

#[test]
fn depth_fade_on_webgl2_is_as_on_vulkan() {
    let file = hazer_io::load_scene(&test_data().join("world/depth-fade.toml"), &mut hazer_io::Disk).unwrap();
    let gpu = hazer_studio::Gpu::open(hazer_studio::wgpu::Backends::VULKAN).unwrap();
    let mut viewer = hazer_studio::Viewer::new(
        &gpu,
        &file.scene,
        file.level.as_deref(),
        hazer_studio::ViewerOptions::sized(192, 192),
    )
    .unwrap();
    let expected = viewer.picture(&viewer.camera(0.0, None), 0.0).unwrap();
    assert!((150..240).contains(&expected.pixel(96, 96)[0]), "it is partly faded: {:?}", expected.pixel(96, 96));
    let mut page = Page::open(&format!("{}?bare&webgl&time=0&scene=world/depth-fade.toml", site()), [192; 2], false);
    page.wait_for("depth-fade", |picture| {
        (60..130).all(|x| picture.pixel(x, 96)[0].abs_diff(expected.pixel(x, 96)[0]) <= 3)
    });
}

#[test]
fn on_a_phone_a_finger_changes_a_parameter_and_downloads_the_scene() {
    let (mut page, _) = torch_on_a_phone(&site());
    // Dragging the height far up lifts the flame out of the picture.
    for _ in 0..3 {
        page.touch(&[0, 20, 60, 120, 190].map(|step| [POSITION_Y[0] + step, POSITION_Y[1]]));
    }
    page.wait_for("phone-after", |picture| fire(picture) < 300);
    page.touch(&[DOWNLOAD]);
    let text = String::from_utf8(page.downloaded("torch.toml")).unwrap();
    assert!(text.contains("# The torch preset") && text.matches("position = [0, 0, 0]").count() == 1);
}

#[test]
fn the_site_is_under_five_megabytes_compressed() {
    let packed = std::process::Command::new("tar").arg("-C").arg(built("site")).args(["-cz", "."]).output().unwrap();
    assert!((100_000..5_000_000).contains(&packed.stdout.len()), "{} bytes", packed.stdout.len());
}

#[test]
fn bevys_smallest_example_draws_a_campfire_on_webgl2() {
    let mut page = Page::open(&(serve(vec![built("bevy-site")], |_| ()) + "/index.html"), [1280, 720], false);
    page.wait_for("bevy-campfire", |picture| fire(picture) > 500);
}
