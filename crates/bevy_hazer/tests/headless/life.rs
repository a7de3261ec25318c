//! Bursts, fires that are lit and put out, and things that move.

use bevy::prelude::*;
use bevy::render::settings::WgpuSettingsPriority;
use bevy_hazer::HazeStage;
use bevy_hazer::prelude::*;

use crate::*;

#[derive(Resource, Default)]
struct Ended(Vec<Entity>);

fn listening(mut game: Game) -> Game {
    game.init_resource::<Ended>().add_observer(|ended: On<HazeEnded>, mut all: ResMut<Ended>| all.0.push(ended.entity));
    game
}

fn wait(game: &mut Game, seconds: f64) {
    game.play((seconds * 5.0).round() as usize, 0.2, |_, _| ());
}

fn exists(game: &Game, entity: Entity) -> bool {
    game.world().get_entity(entity).is_ok()
}

fn objects(game: &Game) -> usize {
    game.world().resource::<HazeStage>().objects().len()
}

#[test]
fn an_explosion_flashes_a_light_follows_the_clock_and_despawns_itself() {
    let mut game = listening(Game::new());
    wait(&mut game, 5.0);
    let burst = game.spawn((Haze::Explosion, DrivesLight { lumens: 1000.0 }, Transform::from_xyz(0.0, -0.3, 0.0)));
    let first = game.picture();
    assert!(middle(&first)[0] > 200 && game.world().get::<PointLight>(burst).unwrap().intensity > 900.0);
    assert!(game.picture() == first, "time stands still");

    game.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
    wait(&mut game, 6.0);
    assert!(exists(&game, burst) && game.world().get::<PointLight>(burst).unwrap().intensity == 0.0);
    wait(&mut game, 1.0);
    assert_eq!(
        (exists(&game, burst), &game.world().resource::<Ended>().0[..], objects(&game)),
        (false, &[burst][..], 0)
    );
}

#[test]
fn a_burst_that_was_not_warmed_up_waits_until_it_can_be_drawn() {
    let mut game = Game::impatient();
    game.picture();
    game.set_frame_time(1.0 / 60.0);
    game.spawn((Haze::MuzzleFlash, Transform::from_xyz(0.0, -0.1, 4.0)));
    let film = game.film(130, |_, _| std::thread::sleep(std::time::Duration::from_millis(25)));
    assert!(film.iter().filter(|&&red| red > 200).count() >= 2, "{film:?}");
}

#[test]
fn a_fire_is_lit_turned_down_doused_lit_again_and_despawned() {
    let mut game = listening(Game::new());
    let fire =
        game.spawn((Haze::Torch, HazeLife::Out, Transform::from_xyz(0.0, -1.0, 0.0).with_scale(Vec3::splat(4.0))));
    let after = |game: &mut Game, seconds| {
        wait(game, seconds);
        lit(&game.picture())
    };
    assert_eq!(after(&mut game, 1.0), 0);
    game.insert(fire, HazeLife::Lit);
    let [young, grown] = [0.4, 2.0].map(|seconds| after(&mut game, seconds));
    assert!(young > 0 && grown > young * 3 / 2, "{young} {grown}");
    game.insert(fire, HazeStrength(0.1));
    assert!(after(&mut game, 0.0) == grown && after(&mut game, 1.4) < grown * 3 / 4);
    game.insert(fire, (HazeStrength(1.0), HazeLife::Out));
    assert!(after(&mut game, 0.2) > 0 && after(&mut game, 1.0) == 0 && exists(&game, fire));
    game.insert(fire, HazeLife::Lit);
    assert!(after(&mut game, 2.0) > young);
    game.insert(fire, HazeLife::OutThenDespawn);
    assert_eq!((after(&mut game, 1.6), exists(&game, fire), objects(&game)), (0, false, 0));
    assert_eq!(game.world().resource::<Ended>().0, [fire, fire]);
}

#[test]
fn a_light_goes_out_with_a_fire_that_has_no_glow_and_the_end_is_told_once() {
    let mut game = listening(Game::new());
    let mut unlit = hazer::Preset::Plume.effect();
    unlit.parts.retain(|part| part.name != "firelight");
    let unlit = game.add(HazeEffect(unlit));
    let fire = game.spawn(HazeEffect3d(unlit));
    let light = game.spawn((DrivesLight { lumens: 100.0 }, PointLightHaze::default(), ChildOf(fire)));
    let lumens = |game: &mut Game, seconds| {
        wait(game, seconds);
        game.world().get::<PointLight>(light).unwrap().intensity
    };
    assert_eq!(lumens(&mut game, 1.0), 100.0);
    game.insert(fire, HazeStrength(0.5));
    assert!((lumens(&mut game, 3.0) - 50.0).abs() < 1.0);
    game.insert(fire, HazeLife::Out);
    assert_eq!(lumens(&mut game, 12.0), 0.0);
    game.insert(fire, HazeLife::OutThenDespawn);
    wait(&mut game, 0.4);
    assert_eq!((exists(&game, fire), &game.world().resource::<Ended>().0[..]), (false, &[fire][..]));
}

#[test]
fn a_lit_scene_keeps_its_times_and_its_root_and_a_beam_are_despawned() {
    let assets = tempfile::tempdir().unwrap();
    std::fs::write(assets.path().join("a.toml"), "[[objects]]\npreset = 'torch'\nstart = 2\n").unwrap();
    let mut game = Game::with(assets.path(), WgpuSettingsPriority::WebGL2);
    let scene = game.load("a.toml");
    let root = game.spawn((HazeSceneRoot(scene), HazeLife::Lit));
    let [early, late] = [1.0, 2.0].map(|seconds| {
        wait(&mut game, seconds);
        lit(&game.picture())
    });
    assert!(early == 0 && late > 100);
    let beam = game.spawn((SpotLightBeam::default(), HazeLife::OutThenDespawn));
    game.insert(root, HazeLife::OutThenDespawn);
    wait(&mut game, 3.0);
    assert_eq!((exists(&game, root), exists(&game, beam), objects(&game)), (false, false, 0));
}

#[test]
fn a_camera_cut_among_moving_things_leaves_a_fire_where_it_is() {
    let mut game = Game::new();
    let (camera, mesh) = (game.camera, game.add(Mesh::from(Sphere::new(0.01))));
    let pickups: Vec<Entity> = (0..40).map(|_| game.spawn((Mesh3d(mesh.clone()), Transform::default()))).collect();
    game.spawn(Haze::Torch);
    let before = game.picture();
    game.play(4, 0.0, |game, frame| {
        pickups
            .iter()
            .for_each(|&pickup| game.insert(pickup, Transform::from_rotation(Quat::from_rotation_y(frame as f32))));
        game.insert(camera, Transform::from_xyz(if frame == 2 { 50.0 } else { 0.0 }, 0.0, 5.0));
    });
    assert!(game.picture() == before && lit(&before) > 100);
}

#[test]
fn a_trail_survives_its_source_and_a_shift_of_the_origin() {
    let mut game = Game::new();
    let rocket = game.spawn((Haze::RocketTrail, Transform::from_xyz(-3.0, 0.0, 0.0)));
    game.play(12, 0.05, |game, frame| game.insert(rocket, Transform::from_xyz(-3.0 + 0.6 * frame as f32, 0.0, 0.0)));
    let flying = game.picture();
    assert!(lit(&flying) > 1500);

    let (camera, offset) = (game.camera, vec3(-500.0, 0.0, 300.0));
    for entity in [camera, rocket] {
        game.world_mut().get_mut::<Transform>(entity).unwrap().translation += offset;
    }
    assert!(differences(&game.picture(), &flying).iter().filter(|&&step| step > 8).count() < 50);

    game.world_mut().despawn(rocket);
    wait(&mut game, 0.4);
    assert!(lit(&game.picture()) > 1500);
    wait(&mut game, 3.0);
    assert_eq!((lit(&game.picture()), objects(&game)), (0, 0));
}

#[test]
fn an_effect_file_is_one_asset_whose_parts_keep_their_delays() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[materials.flash]\neffect = 'glow'\non = 0\nbias = 1\nlife.duration = 0.5\n\
                [[parts]]\nmaterial = 'flash'\nmesh = 'lamp'\n[[parts]]\nmaterial = 'flash'\nmesh = 'lamp'\ndelay = 1\n";
    std::fs::write(folder.path().join("twice.effect.toml"), text).unwrap();
    let mut game = Game::with(folder.path(), WgpuSettingsPriority::WebGL2);
    let effect = game.load("twice.effect.toml");
    let burst = game.spawn(HazeEffect3d(effect));
    let reds = [0.0, 0.8, 0.4, 0.6].map(|seconds| {
        wait(&mut game, seconds);
        game.middle()[0]
    });
    assert_eq!((reds, exists(&game, burst)), ([255, 0, 255, 0], false));
}
