//! Effects among Bevy's own objects, under its many kinds of camera.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, ScalingMode};
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::settings::WgpuSettingsPriority;

use crate::*;

#[test]
fn effects_sort_among_bevys_transparent_objects_and_hide_behind_opaque_ones() {
    let mut game = Game::with(&conformance_folder(), WgpuSettingsPriority::Functionality);
    // Far to near, each covering half: smoke, glass, smoke, glass.
    for z in [-1.0, 1.0] {
        let card = game.card(smoke([1.0, 0.0, 0.0, 0.5]));
        game.insert(card, Transform::from_xyz(0.0, 0.0, z));
        game.bevy_card(LinearRgba::new(0.0, 1.0, 0.0, 0.5), z + 1.0);
    }
    assert_light(game.middle(), [0.3125, 0.625, 0.0]);
    game.bevy_card(LinearRgba::BLUE, 0.5);
    assert_light(game.middle(), [0.25, 0.5, 0.25]);
}

#[test]
fn each_camera_shows_its_own_layers_with_its_own_projection_and_samples() {
    let mut game = Game::new();
    let second = game.add_camera(TextureFormat::Rgba8UnormSrgb);
    let flat = OrthographicProjection {
        scaling_mode: ScalingMode::Fixed { width: 4.0, height: 4.0 },
        ..OrthographicProjection::default_3d()
    };
    game.insert(second, (Projection::from(flat), Msaa::Sample4, RenderLayers::none().with(100)));
    game.card(steady([1.0, 0.0, 0.0]));
    let green = game.card(steady([0.0, 1.0, 0.0]));
    game.insert(green, RenderLayers::none().with(100));
    let picture = game.picture_of(second);
    assert_eq!((game.middle(), middle(&picture), lit(&picture)), ([255, 0, 0], [0, 255, 0], 96 * 96));
    game.world_mut().entity_mut(green).remove::<RenderLayers>();
    assert_eq!((game.middle(), lit(&game.picture_of(second))), ([255, 255, 0], 0));
}

#[test]
fn effects_are_tonemapped_as_bevys_materials_are_with_and_without_hdr() {
    let mut game = Game::new();
    let camera = game.camera;
    let color = [2.5, 0.6, 0.1, 1.0];
    for (method, hdr) in
        [(Tonemapping::TonyMcMapface, false), (Tonemapping::AcesFitted, false), (Tonemapping::TonyMcMapface, true)]
    {
        game.insert(camera, method);
        if hdr {
            game.insert(camera, Hdr);
        }
        let cards: [fn(&mut Game, [f32; 4]) -> Entity; 3] = [
            |game, color| game.bevy_card(LinearRgba::from_f32_array(color), 0.0),
            |game, color| game.card(smoke(color)),
            |game, [red, green, blue, _]| game.card(steady([red, green, blue])),
        ];
        let [bevys, smoke, glow] = cards.map(|spawn| {
            let card = spawn(&mut game, color);
            let middle = game.middle();
            game.world_mut().despawn(card);
            middle
        });
        assert!(
            bevys[0] < 255 && (0..3).all(|i| bevys[i].abs_diff(smoke[i]).max(bevys[i].abs_diff(glow[i])) <= 2),
            "{bevys:?} {smoke:?} {glow:?}"
        );
    }
}

#[test]
fn depth_fade_uses_the_prepass_where_there_is_one() {
    let mut game = Game::with(&conformance_folder(), WgpuSettingsPriority::Functionality);
    let camera = game.camera;
    game.bevy_card(LinearRgba::BLACK, -1.0);
    game.card(hazer::Shaft { common: hazer::Common { depth_fade: 2.0, ..default() }, ..default() });
    assert_light(game.middle(), [1.0; 3]);
    for msaa in [Msaa::Off, Msaa::Sample4] {
        game.insert(camera, (DepthPrepass, msaa));
        assert_light(game.middle(), [0.5; 3]);
    }
}

#[test]
fn effects_cast_no_shadow() {
    let mut game = Game::with(&conformance_folder(), WgpuSettingsPriority::Functionality);
    game.insert_resource(bevy::light::DirectionalLightShadowMap { size: 256 });
    game.spawn((
        DirectionalLight { shadow_maps_enabled: true, illuminance: 1000.0, ..default() },
        Transform::default().looking_to(Vec3::new(-1.0, 0.0, -1.0), Vec3::Y),
    ));
    let wall =
        (Mesh3d(game.add(Mesh::from(Rectangle::new(9.0, 9.0)))), MeshMaterial3d(game.add(StandardMaterial::default())));
    game.spawn(wall);
    let lit_wall = game.middle();
    let card = game.card(smoke([1.0; 4]));
    game.insert(card, Transform::from_xyz(1.5, 0.0, 1.5));
    assert!(lit_wall[0] > 100 && game.middle() == lit_wall);
}

#[test]
fn black_stays_black_under_a_tonemapper_that_divides_by_luminance() {
    let mut game = Game::new();
    let camera = game.camera;
    game.insert(camera, Tonemapping::ReinhardLuminance);
    game.bevy_card(LinearRgba::WHITE, -1.0);
    let wall = game.middle();
    game.card(steady([0.0; 3]));
    game.card(smoke([0.0, 0.0, 0.0, 0.5]));
    assert_light(game.middle(), wall.map(|byte| hazer::srgb_decode(f32::from(byte) / 255.0) / 2.0));
}

#[test]
fn both_eyes_of_a_headset_see_the_same_fade() {
    let mut game = Game::new();
    let eyes = [game.camera, game.add_camera(TextureFormat::Rgba8UnormSrgb)];
    let common = hazer::Common { fade_near: 0.5, facing: hazer::Facing::Camera, ..default() };
    let card = game.card(hazer::Glow { common, ..steady([1.0; 3]) });
    game.insert(card, Transform::from_xyz(0.3, 0.0, 4.75));
    let mut seen = |gap: f32| {
        game.insert(eyes[1], Transform::from_xyz(gap, 0.0, 5.0));
        eyes.map(|eye| middle(&game.picture_of(eye))[0])
    };
    let ([left, right], [first, second]) = (seen(0.064), seen(0.2));
    assert!(left == right && left > 50 && first > second + 20, "{left} {right} {first} {second}");
}
