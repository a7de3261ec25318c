//! The conformance scenes and pitfalls, through Bevy.

use bevy::camera::Hdr;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_hazer::prelude::*;
use hazer::{Texture, patterns};

use crate::*;

#[test]
fn the_linear_scenes_match() {
    let table = std::fs::read_to_string(conformance_folder().join("cases.tsv")).unwrap();
    let mut cases: Vec<(&str, f64)> = table
        .lines()
        .skip(1)
        .map(|line| line.split_once('\t').unwrap())
        .map(|(name, time)| (name, time.parse().unwrap()))
        .collect();
    cases.retain(|(name, _)| !name.ends_with("-gamma"));
    cases.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(cases.len(), 24);
    let mut game = Game::new();
    for (name, seconds) in cases {
        let scene: Handle<HazeScene> = game.load(&format!("{name}.toml"));
        let settings = game.world().resource::<Assets<HazeScene>>().get(&scene).unwrap().surroundings.clone();
        let (view, camera) = (settings.camera.at(0.0).unwrap(), game.camera);
        let projection = Projection::from(PerspectiveProjection { fov: view.fov.to_radians(), ..default() });
        game.insert(camera, (Transform::from_translation(view.position).looking_at(view.look_at, Vec3::Y), projection));
        game.insert_resource(ClearColor(LinearRgba::from_vec4(settings.settings.background.0).into()));
        game.set_time(seconds);
        let root = game.spawn(HazeSceneRoot(scene));
        let expected =
            hazer_io::image::load(&conformance_folder().join(format!("expected/{name}.png")), &mut hazer_io::Disk)
                .unwrap();
        let wrong = differences(&game.picture(), &expected).into_iter().filter(|&difference| difference > 3).count();
        assert!(wrong * 1000 <= (SIDE * SIDE) as usize, "{name}: {wrong} pixels differ");
        game.world_mut().despawn(root);
    }
}

#[test]
fn p10_a_glow_grown_into_view_is_not_culled() {
    let mut game = Game::new();
    let mesh = hazer::Shape::from(hazer::shapes::Lamp { size: 0.2, ..default() }).mesh().unwrap();
    let effect = game.add(HazeEffect(hazer::Effect::new(hazer::Glow { grow_size: 2.5, ..steady([1.0; 3]) }, mesh)));
    game.spawn((HazeEffect3d(effect), Transform::from_xyz(3.5, 0.0, 0.0)));
    // Its edge lies 2.41 m from its middle, which is 1.43 m off screen.
    let picture = game.picture();
    assert_eq!([140, 152].map(|x| picture.pixel(x, SIDE / 2)[0]), [0, 255]);
}

#[test]
fn p14_nothing_jumps_when_bevys_clock_wraps() {
    let mut game = Game::new();
    let base = hazer::Layer {
        texture: Texture::generate(patterns::Flame::default()).ok(),
        scroll: [0.0, 0.1234].into(),
        ..default()
    };
    game.card(hazer::Smoke { base, ..default() });
    let [usual, across] = [1.0, 3600.0 - 1.0 / 120.0].map(|start| {
        let [before, after] = [start, start + 1.0 / 60.0].map(|seconds| {
            game.set_time(seconds);
            game.picture()
        });
        differences(&before, &after).into_iter().map(f32::from).sum::<f32>()
    });
    assert!((0.8..1.25).contains(&(across / usual)), "{across} {usual}");
}

#[test]
fn p16_distance_fog_dims_a_glow_and_never_shows_its_card() {
    let mut game = Game::new();
    let (grey, camera) = (Color::linear_rgb(0.3, 0.3, 0.3), game.camera);
    game.insert_resource(ClearColor(grey));
    let glow =
        game.card(hazer::Glow { texture: Texture::generate(patterns::Halo::default()).ok(), ..steady([0.6; 3]) });
    game.insert(glow, Transform::from_xyz(0.0, 0.0, -45.0).with_scale(Vec3::splat(10.0)));
    let clear = game.middle()[0];
    for falloff in [
        FogFalloff::Exponential { density: 0.02 },
        FogFalloff::Linear { start: 0.0, end: 80.0 },
        FogFalloff::from_visibility_squared(90.0),
    ] {
        game.insert(camera, DistanceFog { color: grey, falloff, ..default() });
        let picture = game.picture();
        assert_eq!(
            [(52, 52), (139, 52), (52, 139), (139, 139)].map(|(x, y)| picture.pixel(x, y)),
            [picture.pixel(0, 0); 4]
        );
        assert!((picture.pixel(0, 0)[0] + 10..clear - 10).contains(&middle(&picture)[0]));
    }
}

#[test]
fn p17_hdr_with_bloom_has_no_nan_negative_colour_or_alpha_above_one() {
    let mut game = Game::new();
    let camera = game.add_camera(TextureFormat::Rgba16Float);
    game.insert(camera, (Hdr, Bloom::NATURAL));
    game.card(hazer::Smoke { intensity: 7.0, ..smoke([1.0, -1.0, 0.5, 1.0]) });
    game.card(hazer::Glow { intensity: 7.0, blend: hazer::Blend::Soft, ..steady([1.0, 0.0, -1.0]) });
    let bytes = game.bytes(camera);
    let pixels: Vec<Vec4> = bytes
        .chunks(8)
        .map(|pixel| Vec4::from([0, 2, 4, 6].map(|i| half::f16::from_le_bytes([pixel[i], pixel[i + 1]]).to_f32())))
        .collect();
    assert!(pixels.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0 && pixel.w <= 1.0));
    assert!(pixels[(SIDE * SIDE / 2 + SIDE / 2) as usize].x > 10.0, "the light is kept");
    assert!(pixels[(SIDE * SIDE / 2 + 40) as usize].x > 0.01, "and it blooms");
}
