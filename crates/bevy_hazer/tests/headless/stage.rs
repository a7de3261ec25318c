//! What a game tells the stage, and what it need not.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy_hazer::HazeStage;
use bevy_hazer::prelude::*;

use crate::*;

/// A rocket that has flown across the picture for a second, in a game that is now paused.
fn after_a_flight(game: &mut Game) -> Entity {
    let rocket = game.spawn((Haze::RocketTrail, Transform::from_xyz(-1.5, 0.0, 0.0)));
    game.play(30, 1.0 / 30.0, |game, frame| {
        game.insert(rocket, Transform::from_xyz(0.1 * frame as f32 - 1.5, 0.0, 0.0))
    });
    rocket
}

#[test]
fn trails_go_with_their_level_also_while_paused() {
    let mut game = Game::new();
    let wall = game.bevy_card(LinearRgba::BLACK, -20.0);
    let rocket = after_a_flight(&mut game);
    game.world_mut().despawn(rocket);
    assert!(lit(&game.picture()) > 100);
    game.world_mut().despawn(wall);
    game.bevy_card(LinearRgba::BLACK, -30.0);
    assert_eq!(lit(&game.picture()), 0);
}

#[test]
fn a_game_can_announce_a_short_shift_and_a_teleport_and_can_clear_the_stage() {
    let mut game = Game::new();
    let (rocket, camera) = (after_a_flight(&mut game), game.camera);
    let before = game.picture();
    game.world_mut().resource_mut::<HazeStage>().shift(Vec3::Y * 2.0);
    for entity in [rocket, camera] {
        game.world_mut().get_mut::<Transform>(entity).unwrap().translation.y += 2.0;
    }
    assert!(differences(&before, &game.picture()).into_iter().all(|step| step <= 2));

    game.world_mut().resource_mut::<HazeStage>().clear();
    let cleared = lit(&game.picture());
    assert!(cleared < lit(&before) / 2);
    game.play(8, 0.1, |game, frame| {
        game.world_mut().resource_mut::<HazeStage>().teleport(rocket);
        game.insert(rocket, Transform::from_xyz(if frame % 2 == 0 { -1.4 } else { 1.4 }, 2.0, 0.0));
    });
    assert_eq!(game.middle(), [0; 3]);
}

#[test]
fn a_child_effect_takes_the_layers_of_what_carries_it() {
    let mut game = Game::new();
    let gun = game.spawn((Transform::default(), Visibility::default(), RenderLayers::layer(1)));
    let barrel = game.spawn((Transform::default(), Visibility::default(), ChildOf(gun)));
    let flash = game.card(steady([1.0; 3]));
    game.insert(flash, ChildOf(barrel));
    assert_eq!(game.middle(), [0; 3]);
    game.insert(gun, RenderLayers::layer(0));
    assert_eq!(game.middle(), [255; 3]);
}

#[test]
fn a_bodys_shadow_in_a_beam_is_steady_while_the_render_thread_runs_a_frame_behind() {
    let mut game = Game::impatient();
    assert!(game.is_plugin_added::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>());
    let (carrier, camera) = (game.spawn((Transform::default(), Visibility::default())), game.camera);
    let body = crate::world::black(&mut game, Sphere::new(0.06), Transform::from_xyz(0.0, 0.0, -1.0));
    let flashlight = game.spawn((SpotLightBeam::default(), SpotLight { range: 8.0, ..default() }));
    game.insert(camera, Transform::from_xyz(0.0, 0.0, -9.0).looking_at(Vec3::ZERO, Vec3::Y));
    game.world_mut().entity_mut(carrier).add_children(&[body, flashlight, camera]);
    game.run_until("the beam and the body", |game| lit(&game.picture()) > 500 && game.middle() == [0; 3]);
    let film = game.film(24, |game, frame| game.insert(carrier, Transform::from_xyz(0.1 * frame as f32, 0.0, 0.0)));
    assert_eq!(film, [0; 24]);
}

#[test]
fn max_layers_thins_a_crowd_while_it_is_set() {
    let mut game = Game::new();
    for index in 0..20 {
        game.spawn((Haze::Campfire, Transform::from_xyz(0.0, -0.6, 3.6 - 0.1 * index as f32)));
    }
    let [free, held, freed] = [None, Some(1.0), None].map(|layers| {
        game.insert_resource(MaxLayers(layers));
        assert!(lit(&game.picture()) > 500);
        game.world().resource::<bevy_hazer::HazeStats>().get().instances
    });
    assert!(2 * held < free && freed == free, "{free} {held} {freed}");
}
