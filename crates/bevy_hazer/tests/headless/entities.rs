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
        if let Some(companion) = preset.companion() {
            game.spawn((Haze::from(companion), ChildOf(entity)));
        }
        game.picture();
        // A burst needs time, and a trail motion.
        let step = if preset.path().is_empty() { Vec3::ZERO } else { Vec3::X };
        game.play(4, preset.moment().min(0.8) / 4.0, |game, frame| {
            game.insert(entity, Transform::from_translation(step * frame as f32))
        });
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
        drop((mesh, material));
        assert_eq!(lit(&game.picture()), 0);
        let stage = game.world().resource::<HazeStage>();
        assert_eq!((stage.objects().len(), stage.effects().len()), (0, 0));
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

#[test]
fn a_driven_light_follows_its_fire_down_to_nothing() {
    let mut game = Game::new();
    let lumens = |game: &mut Game, light| {
        (0..3).for_each(|_| game.update());
        game.world().get::<PointLight>(light).unwrap().intensity
    };
    let steam = game.spawn((Haze::Steam, DrivesLight { lumens: 800.0 }, HazeStyle { intensity: 0.5, ..default() }));
    assert_eq!(lumens(&mut game, steam), 400.0);
    game.world_mut().entity_mut(steam).remove::<Haze>();
    assert_eq!(lumens(&mut game, steam), 0.0);

    let lamp = game.card(steady([1.0; 3]));
    game.insert(lamp, DrivesLight { lumens: 800.0 });
    assert_eq!(lumens(&mut game, lamp), 800.0);
    let handle = game.world().get::<HazeMaterial3d>(lamp).unwrap().0.clone();
    let out = hazer::Glow { intensity: 0.0, ..steady([1.0; 3]) };
    *game.world_mut().resource_mut::<Assets<HazeMaterial>>().get_mut(&handle).unwrap() = out.into();
    assert_eq!(lumens(&mut game, lamp), 0.0);
}

#[test]
fn what_a_scenes_root_or_a_spot_light_gains_and_loses_applies() {
    use bevy::camera::visibility::RenderLayers;
    let mut game = Game::new();
    let scene = game.load("glow-bias.toml");
    let root = game.spawn(HazeSceneRoot(scene));
    let lamp =
        game.spawn((SpotLightBeam::default(), Transform::from_xyz(0.0, 2.0, 0.0).looking_to(Vec3::NEG_Y, Vec3::Z)));
    let placements = |game: &mut Game| {
        (0..2).for_each(|_| game.update());
        let stage = game.world().resource::<HazeStage>();
        stage.objects().map(|object| *stage.placement(object).unwrap()).collect::<Vec<_>>()
    };
    let before = placements(&mut game);
    for entity in [root, lamp] {
        game.insert(
            entity,
            (HazeStyle { intensity: 0.5, ..default() }, RenderLayers::layer(3), HazeContacts::floor(-1.0)),
        );
    }
    assert_eq!(before.len(), 2);
    for (new, old) in placements(&mut game).iter().zip(&before) {
        assert_eq!(
            (new.intensity, new.layers & old.layers, new.contacts[0]),
            (0.5, 0, Some(hazer::Plane::floor(-1.0)))
        );
    }
    game.insert(lamp, HazeStyle::default());
    game.world_mut().entity_mut(lamp).remove::<(RenderLayers, HazeContacts)>();
    game.world_mut().entity_mut(root).remove::<(HazeStyle, RenderLayers, HazeContacts)>();
    assert_eq!(placements(&mut game), before);
}

#[test]
fn a_visibility_range_fades_an_effect_in_and_out() {
    use bevy::camera::visibility::VisibilityRange;
    let mut game = Game::new();
    let card = game.card(steady([1.0; 3]));
    game.insert(card, VisibilityRange { start_margin: 2.0..4.0, end_margin: 10.0..10.0, use_aabb: false });
    let camera = game.camera;
    let from = |z| {
        game.insert(camera, Transform::from_xyz(0.0, 0.0, z));
        game.middle()[0]
    };
    assert!(matches!([1.5, 3.0, 9.9, 10.1].map(from), [0, 187 | 188, 255, 0]));
}
