//! Components, resources and time.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hazer::prelude::*;
use bevy_hazer::{HazeStage, HazeStats};

use crate::*;

#[test]
fn every_preset_draws_under_the_default_camera() {
    let mut game = Game::new();
    let camera = game.camera;
    game.insert(camera, (Msaa::default(), bevy::core_pipeline::tonemapping::Tonemapping::default()));
    for &preset in hazer::Preset::ALL {
        let view = preset.camera();
        game.insert(camera, Transform::from_translation(view.position).looking_at(view.look_at, Vec3::Y));
        let entity = game.spawn(Haze::from(preset));
        assert!(game.picture().rgba().chunks(4).filter(|pixel| pixel[0] > 30).count() > 100, "{preset:?}");
        game.world_mut().despawn(entity);
    }
}

#[test]
fn hidden_disabled_and_stripped_entities_vanish() {
    let mut game = Game::new();
    let (parent, card) = (game.spawn((Transform::default(), Visibility::Hidden)), game.card(steady([1.0; 3])));
    game.insert(card, (ChildOf(parent), HazeStyle { tint: LinearRgba::GREEN.into(), ..default() }));
    assert_eq!(game.middle(), [0; 3]);
    game.insert(parent, Visibility::Inherited);
    assert_eq!(game.middle(), [0, 255, 0]);
    game.insert(card, Disabled);
    assert_eq!(game.middle(), [0; 3]);
    game.world_mut().entity_mut(card).remove::<Disabled>();
    assert_eq!(game.middle(), [0, 255, 0]);
    game.world_mut().entity_mut(card).remove::<HazeMaterial3d>();
    assert_eq!(game.middle(), [0; 3]);
}

#[test]
fn ten_thousand_lamps_take_one_draw_and_leave_nothing_behind() {
    let mut game = Game::new();
    for round in 0..3 {
        let (mesh, material) = (
            game.add(Mesh::from(Rectangle::new(0.03, 0.03))),
            game.add(HazeMaterial::from(hazer::Glow { bias: 0.2, ..default() })),
        );
        let lamp = |index: u32| {
            let (x, y) = ((index % 100) as f32 / 100.0, (index / 100) as f32 / 100.0);
            let style = HazeStyle { tint: Color::linear_rgb(x, y, 1.0), phase: Some(x * y), ..default() };
            (
                Mesh3d(mesh.clone()),
                HazeMaterial3d(material.clone()),
                style,
                Transform::from_xyz(3.0 * x - 1.5, 3.0 * y - 1.5, x),
            )
        };
        let lamps: Vec<Entity> = game.world_mut().spawn_batch((0..10_000).map(lamp)).collect();
        assert!(lit(&game.picture()) > 10_000);
        let stats = game.world().resource::<HazeStats>().get();
        assert_eq!((stats.draws, stats.instances), (1, 10_000), "round {round}");
        for lamp in lamps {
            game.world_mut().despawn(lamp);
        }
        assert_eq!(lit(&game.picture()), 0);
        let stage = game.world().resource::<HazeStage>();
        assert_eq!((stage.objects().len(), stage.parts().len()), (0, 0));
    }
}

#[test]
fn effects_keep_virtual_time() {
    let mut game = Game::new();
    game.update();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    let step = |game: &mut Game, change: fn(&mut Time<Virtual>)| {
        change(&mut game.world_mut().resource_mut());
        let before = game.world().resource::<HazeStage>().time();
        game.update();
        (1000.0 * (game.world().resource::<HazeStage>().time() - before)).round()
    };
    assert_eq!(
        [step(&mut game, |_| ()), step(&mut game, |time| time.set_relative_speed(0.5)), step(&mut game, Time::pause)],
        [100.0, 50.0, 0.0]
    );
}

#[test]
fn a_glow_drives_a_light_and_obeys_reduced_flashing() {
    let mut game = Game::new();
    let lamp = game.card(hazer::Glow { on: 0.05, off: 0.05, ..default() });
    let light = game.spawn((DrivesLight { lumens: 800.0 }, ChildOf(lamp)));
    let at = |game: &mut Game, seconds| {
        game.set_time(seconds);
        (game.middle()[0], game.world().get::<PointLight>(light).unwrap().intensity)
    };
    assert_eq!([0.025, 0.075, 0.1].map(|seconds| at(&mut game, seconds).0), [255, 0, 0]);
    assert_eq!([0.125, 0.175].map(|seconds| at(&mut game, seconds)), [(255, 800.0), (0, 0.0)]);
    at(&mut game, 0.2);
    game.insert_resource(ReducedFlashing(true));
    assert_eq!([0.2, 0.275, 0.425].map(|seconds| at(&mut game, seconds).1), [0.0, 800.0, 0.0]);
}

#[test]
fn the_wind_leans_a_plume() {
    let mut game = Game::new();
    game.spawn((Haze::Plume, Transform::from_xyz(0.0, -3.0, -4.0)));
    game.insert_resource(Wind(Vec3::X * 6.0));
    let picture = game.picture();
    let upper = |columns: std::ops::Range<u32>| {
        columns.flat_map(|x| (0..90).map(move |y| (x, y))).filter(|&(x, y)| picture.pixel(x, y)[0] > 0).count()
    };
    assert!(upper(96..192) > 100 + 5 * upper(0..96));
}

#[test]
fn a_beam_follows_its_spot_light() {
    let mut game = Game::new();
    let light = SpotLight { color: LinearRgba::RED.into(), range: 4.0, outer_angle: 0.15, ..default() };
    let lamp =
        game.spawn((light, SpotLightBeam::default(), Transform::from_xyz(-2.0, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y)));
    let narrow = game.picture();
    assert!(matches!(middle(&narrow), [20..=255, 0, 0]), "{:?}", middle(&narrow));
    game.insert(lamp, SpotLight { outer_angle: 0.45, ..light });
    assert!(lit(&game.picture()) > lit(&narrow) * 3 / 2);
    game.insert(lamp, SpotLight { range: 0.7, ..light });
    assert_eq!(game.middle(), [0; 3]);
    game.world_mut().entity_mut(lamp).remove::<SpotLightBeam>();
    assert_eq!(lit(&game.picture()), 0);
}
