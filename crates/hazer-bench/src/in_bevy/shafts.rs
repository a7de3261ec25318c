//! Light shafts against Bevy's `VolumetricFog`, in the same flat-shaded rooms.

use bevy::asset::RenderAssetUsages;
use bevy::light::{CascadeShadowConfigBuilder, FogVolume, VolumetricFog, VolumetricLight};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_hazer::prelude::*;
use hazer::{Camera, Level};
use hazer_bench::{HALL_VIEW, Result, interleave, report, save};
use hazer_studio::starters::Mason;

use crate::arena::Arena;

fn room(level: &Level, view: &Camera) -> Arena {
    let mut arena = Arena::new(view.clone(), Color::linear_rgb(0.6, 0.75, 1.0));
    let world = arena.world_mut();
    let material: Handle<StandardMaterial> = world.add_asset(StandardMaterial { unlit: true, ..default() });
    for mesh in &level.meshes {
        let shade = |normal: Vec3| Vec3::splat(0.02 + normal.dot(vec3(0.004, 0.01, 0.002))).extend(1.0).to_array();
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                mesh.vertices.iter().map(|vertex| vertex.position).collect::<Vec<_>>(),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_NORMAL,
                mesh.vertices.iter().map(|vertex| vertex.normal).collect::<Vec<_>>(),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_COLOR,
                mesh.vertices.iter().map(|vertex| shade(vertex.normal)).collect::<Vec<_>>(),
            )
            .with_inserted_indices(Indices::U32(mesh.indices.clone()));
        let mesh = Mesh3d(world.add_asset(mesh));
        world.spawn((mesh, MeshMaterial3d(material.clone())));
    }
    arena
}

/// The light that moves in a contest.
#[derive(Component)]
struct Moving;

fn sun(direction: Vec3) -> impl Bundle + Clone {
    let one_cascade = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 25.0, ..default() }.build();
    let light = DirectionalLight {
        shadow_maps_enabled: true,
        illuminance: 60_000.0,
        color: Color::linear_rgb(1.0, 0.9, 0.72),
        ..default()
    };
    (light, one_cascade, Transform::default().looking_to(direction, Vec3::Y))
}

/// Times Hazer's `shafts` against fog in the tightest box around the air that is `lit` by `light`. The fog's shadow
/// map is not counted.
fn contest(
    name: &str,
    work: &str,
    (level, light): (&Level, impl Bundle),
    view: &Camera,
    lit: hazer::Bounds,
    shafts: impl FnOnce(&mut World),
) -> Result {
    let [mut ours, mut foggy] = [(); 2].map(|()| room(level, view));
    shafts(ours.world_mut());
    // The level joins the world, and the beams fade in.
    ours.skip(40)?;
    let camera = foggy.camera;
    let world = foggy.world_mut();
    world.entity_mut(camera).insert(VolumetricFog { ambient_intensity: 0.0, ..default() });
    world.spawn((
        FogVolume::default(),
        Transform::from_translation(lit.center().into()).with_scale((lit.max - lit.min).into()),
    ));
    world.spawn((light, VolumetricLight));

    let mut arenas = [ours, foggy];
    for arena in &mut arenas {
        (0..4).try_for_each(|_| arena.frame().map(drop))?;
    }
    save(name, &[arenas[0].picture()?, arenas[1].picture()?])?;
    let [ours, fog] = interleave(7, |contestant| {
        let world = arenas[contestant].world_mut();
        for mut transform in world.query_filtered::<&mut Transform, With<Moving>>().iter_mut(world) {
            transform.rotate_y(0.002);
        }
        Ok(arenas[contestant].frame()?[contestant])
    })?;
    report(work, "Bevy's `VolumetricFog`", &ours, &fog);
    Ok(())
}

pub fn four_windows() -> Result {
    let windows = [-4.5, -1.5, 1.5, 4.5].map(|x| vec3(x, 4.0, -4.0));
    let mut level = Level::default();
    let mut walls = Mason::plain(&mut level, hazer::Color::WHITE);
    walls.pierced_block(
        [-8.0, 0.0, -4.2],
        [8.0, 6.0, -4.0],
        &windows.map(|middle| [-1.0, 1.0].map(|side| middle + side * vec3(0.7, 0.9, 1.0))),
    );
    for [from, to] in [
        [[-8.0, -0.2, -4.2], [8.0, 0.0, 9.0]],
        [[-8.0, 6.0, -4.2], [8.0, 6.2, 9.0]],
        [[-8.2, 0.0, -4.2], [-8.0, 6.0, 9.0]],
        [[8.0, 0.0, -4.2], [8.2, 6.0, 9.0]],
    ] {
        walls.block(from, to);
    }
    let direction = Quat::from_rotation_x(35f32.to_radians()) * Vec3::Z;
    let lit = hazer::Bounds { min: vec3a(-5.2, 0.0, -4.0), max: vec3a(5.2, 4.9, 3.0) };
    let view = Camera { position: vec3(7.0, 1.7, 8.0), look_at: vec3(0.0, 2.4, -1.0), fov: 60.0 };
    contest("windows", "Four `window-shaft`s", (&level, sun(direction)), &view, lit, |world| {
        for window in windows {
            world.spawn((Haze::WindowShaft, Transform::from_translation(window)));
        }
    })
}

pub fn baked_hall() -> Result {
    let level = hazer_bench::hall()?;
    let light = hazer_bake::bake(&level, &default(), &|_| ())?.lights.remove(0);
    contest(
        "hall",
        "The hall, baked for one sun",
        (&level, sun(level.sun().ok_or("the hall has a sun")?.direction)),
        &HALL_VIEW,
        light.mesh.bounds(),
        |world| {
            let effect = world.add_asset(HazeEffect(hazer::Effect::new(light.material, light.mesh)));
            world.spawn(HazeEffect3d(effect));
        },
    )
}

pub fn moving_sun() -> Result {
    let level = hazer_bench::hall()?;
    let direction = level.sun().ok_or("the hall has a sun")?.direction;
    let lit = hazer_bake::bake(&level, &default(), &|_| ())?.lights[0].mesh.bounds();
    let light = hazer_bake::bake_for_any_sun(&level, &default(), &|_| ())?.lights.remove(0);
    contest("moving-sun", "The hall under a moving sun", (&level, (sun(direction), Moving)), &HALL_VIEW, lit, |world| {
        let effect = world.add_asset(HazeEffect(hazer::Effect::new(light.material, light.mesh)));
        world.spawn(HazeEffect3d(effect));
        let daylight = DirectionalLight { color: Color::linear_rgb(1.0, 0.9, 0.72), ..default() };
        world.spawn((daylight, Transform::default().looking_to(direction, Vec3::Y), Moving));
    })
}

/// Over the shoulder, with a shelf in half the beam.
pub fn flashlight() -> Result {
    let light = SpotLight { intensity: 2e5, range: 12.0, inner_angle: 0.15, outer_angle: 0.35, ..default() };
    let place = Transform::from_xyz(0.0, 1.4, 0.0);
    let lit = hazer::Bounds { min: vec3a(-3.7, 0.0, -10.0), max: vec3a(3.7, 4.0, 0.0) };
    let view = Camera { position: vec3(-1.2, 1.9, 1.6), look_at: vec3(0.0, 1.4, -5.0), fov: 60.0 };
    let shadowed = (SpotLight { shadow_maps_enabled: true, ..light }, place, Moving);
    contest("flashlight", "A flashlight past a shelf", (&hazer_bench::storeroom(), shadowed), &view, lit, |world| {
        world.spawn((light, place, SpotLightBeam::default(), Moving));
    })
}
