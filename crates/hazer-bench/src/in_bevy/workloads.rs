//! The games whose frames are timed on the CPU.

use std::rc::Rc;

use bevy::prelude::*;
use bevy_hazer::prelude::*;
use hazer::{Camera, Preset, Random};
use hazer_bench::Result;
use hazer_bench::levels::{self, TOWN_SIDE};
use hazer_scene::Level;

use crate::shot::{FLASHLIGHT, Motion, Shot, spawn_daylight};

pub struct Workload {
    pub name: &'static str,
    pub level: Rc<Level>,
    pub camera: Camera,
    /// Spawns what the game has without Hazer too. It is given the camera.
    pub spawn_game: fn(&mut World, Entity),
    pub spawn_effects: fn(&mut World),
}

/// Moves its entity round a level circle.
#[derive(Component)]
struct Orbit {
    center: Vec3,
    radius: f32,
    /// In metres a second.
    speed: f32,
}

/// Turns its entity about the vertical, at this many radians a second.
#[derive(Component)]
struct Spin(f32);

/// Spawns five explosions a frame. Each lasts 3.2 s, so about 1,000 are alive.
#[derive(Resource)]
struct Barrage(Random);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (orbit, spin, shell.run_if(resource_exists::<Barrage>)));
}

fn orbit(time: Res<Time>, mut movers: Query<(&Orbit, &mut Transform)>) {
    for (&Orbit { center, radius, speed }, mut transform) in &mut movers {
        let (sin, cos) = (time.elapsed_secs() * speed / radius + center.x + center.z).sin_cos();
        transform.translation = center + vec3(cos, 0.0, sin) * radius;
    }
}

fn spin(time: Res<Time>, mut movers: Query<(&Spin, &mut Transform)>) {
    for (spin, mut transform) in &mut movers {
        transform.rotate_y(spin.0 * time.delta_secs());
    }
}

fn shell(time: Res<Time>, mut barrage: ResMut<Barrage>, mut commands: Commands) {
    // Time stands still while the level loads.
    for _ in 0..if time.delta_secs() > 0.0 { 5 } else { 0 } {
        commands.spawn((Haze::Explosion, Transform::from_translation(anywhere(&mut barrage.0))));
    }
}

fn anywhere(random: &mut Random) -> Vec3 {
    vec3(random.fraction() - 0.5, 0.0, random.fraction() - 0.5) * 0.9 * TOWN_SIDE
}

/// `count` points on the ground, in rows of a square grid with that side in metres. None lies in a wall's plane.
pub fn grid(count: usize, side: f32) -> impl Iterator<Item = Vec3> {
    let columns = (count as f32).sqrt().ceil() as usize;
    let along = move |cell: usize| ((cell as f32 + 0.7) / columns as f32 - 0.5) * side;
    (0..count).map(move |index| vec3(along(index % columns), 0.0, along(index / columns)))
}

fn walking(center: Vec3) -> (Transform, Orbit) {
    (Transform::from_translation(center), Orbit { center, radius: 3.0, speed: 1.5 })
}

/// The presets that a level has many of: no weather, and nothing that belongs on the horizon.
pub fn crowd_presets() -> impl Iterator<Item = Preset> + Clone {
    let is_single = |it: &Preset| {
        matches!(it, Preset::Rain | Preset::Snow | Preset::DustMotes | Preset::Cloud | Preset::SmokeColumn)
    };
    Preset::ALL.iter().copied().filter(move |preset| !is_single(preset))
}

/// Those that are no bursts, in turn.
fn lasting_presets() -> impl Iterator<Item = Haze> {
    let lasts = |preset: &Preset| preset.recipe().iter().all(|part| part.material.common().life.duration.is_none());
    crowd_presets().filter(lasts).map(Haze::from).collect::<Vec<_>>().into_iter().cycle()
}

fn spawn_figures(world: &mut World, count: usize, side: f32) {
    let mesh = Mesh3d(world.add_asset(Capsule3d::new(0.4, 1.0)));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(StandardMaterial::default()));
    for place in grid(count, side) {
        world.spawn((mesh.clone(), material.clone(), walking(place + Vec3::Y * 0.9)));
    }
}

/// Daylight, and a camera that keeps moving.
fn spawn_day(world: &mut World, camera: Entity) {
    let sun = spawn_daylight(world);
    world.entity_mut(sun).insert(Transform::default().looking_to(vec3(-0.7, -0.5, -0.5), Vec3::Y));
    let center = world.get::<Transform>(camera).map_or(Vec3::ZERO, |transform| transform.translation);
    world.entity_mut(camera).insert(Orbit { center, radius: 1.0, speed: 1.0 });
}

fn spawn_busy_town(world: &mut World, camera: Entity) {
    spawn_day(world, camera);
    spawn_figures(world, 200, 180.0);
    for (index, place) in grid(100, 190.0).enumerate() {
        let (transform, orbit) = walking(place + Vec3::Y * 2.0);
        let mut lamp = world.spawn((PointLight { range: 15.0, intensity: 200_000.0, ..default() }, transform));
        if index % 11 == 0 {
            lamp.insert(orbit);
        }
    }
}

fn spawn_lamps<B: Bundle>(world: &mut World, count: usize, at: impl Fn(Vec3) -> B) {
    for place in grid(count, 190.0) {
        world.spawn((Haze::FaultyLamp, at(place + Vec3::Y * 4.0)));
    }
}

fn spawn_on_the_light(world: &mut World, effect: impl Bundle) {
    let light = world.query_filtered::<Entity, With<Spin>>().single(world).expect("the game has one moving light");
    world.entity_mut(light).insert(effect);
}

/// A street of the town, with no effect yet.
pub fn street() -> Workload {
    let camera = Camera { position: vec3(0.0, 25.0, 60.0), ..default() };
    Workload { name: "", level: levels::town().into(), camera, spawn_game: spawn_day, spawn_effects: |_| () }
}

pub fn all() -> Result<Vec<Workload>> {
    let town = Rc::new(levels::town());
    let in_town = |name, spawn_game, spawn_effects| Workload {
        name,
        level: town.clone(),
        // It sees the whole town.
        camera: Camera { position: vec3(0.0, 150.0, 180.0), ..default() },
        spawn_game,
        spawn_effects,
    };
    let flashlight = Shot::flashlight();
    Ok(vec![
        in_town("1,000 effects, 100 lights and 200 figures", spawn_busy_town, |world| {
            for (preset, place) in lasting_presets().zip(grid(1000, 192.0)) {
                world.spawn((preset, Transform::from_translation(place)));
            }
        }),
        Workload {
            camera: Camera { position: vec3(0.0, 25.0, 35.0), ..default() },
            ..in_town(
                "20 moving effects and 10 figures",
                |world, camera| {
                    spawn_day(world, camera);
                    spawn_figures(world, 10, 30.0);
                },
                |world| {
                    for (preset, place) in lasting_presets().zip(grid(20, 35.0)) {
                        world.spawn((preset, walking(place + Vec3::Y * 0.1)));
                    }
                },
            )
        },
        in_town("1,000 live explosions, 5 new ones a frame", spawn_day, |world| {
            world.resource_mut::<HazeWarmUp>().add([Haze::Explosion]);
            world.insert_resource(Barrage(Random::with_seed(1)));
        }),
        in_town("500 flying rockets", spawn_day, |world| {
            for place in grid(500, 170.0) {
                world.spawn((Haze::RocketTrail, Orbit { center: place + Vec3::Y * 4.0, radius: 10.0, speed: 10.0 }));
            }
        }),
        in_town("100,000 still lamps", spawn_day, |world| spawn_lamps(world, 100_000, Transform::from_translation)),
        in_town("10,000 moving lamps", spawn_day, |world| spawn_lamps(world, 10_000, walking)),
        Workload {
            name: "The hall under a moving sun",
            level: levels::hall()?.into(),
            camera: levels::HALL_VIEW,
            spawn_game: |world, _| {
                let shot = Shot::hall(Motion::Still).expect("the hall has loaded before");
                let sun = spawn_daylight(world);
                // A day takes ten minutes.
                world.entity_mut(sun).insert((shot.at(0.0).sun_transform(), Spin(0.01)));
            },
            spawn_effects: |world| spawn_on_the_light(world, SunShafts::default()),
        },
        Workload {
            name: "A flashlight that sweeps over a shelf",
            level: flashlight.level.into(),
            camera: flashlight.camera,
            spawn_game: |world, _| {
                let light =
                    SpotLight { range: FLASHLIGHT.length, outer_angle: FLASHLIGHT.angle.to_radians(), ..default() };
                let start = Transform::from_xyz(0.0, 1.4, 0.0).with_rotation(Quat::from_rotation_y(0.5));
                world.spawn((light, start, Spin(-0.06)));
            },
            spawn_effects: |world| spawn_on_the_light(world, SpotLightBeam::default()),
        },
    ])
}
