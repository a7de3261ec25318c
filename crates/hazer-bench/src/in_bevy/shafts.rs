//! Light shafts against Bevy's `VolumetricFog`, in the same flat-shaded rooms.

use bevy::asset::RenderAssetUsages;
use bevy::light::{CascadeShadowConfigBuilder, FogVolume, VolumetricFog, VolumetricLight};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_hazer::prelude::*;
use hazer::{Camera, Level};
use hazer_bench::{Result, interleave, report, save};
use hazer_studio::starters::Mason;

use crate::arena::Arena;

/// The first of the views that the hall's truth is known for.
pub const HALL_VIEW: Camera = Camera { position: vec3(2.5, 1.7, 6.6), look_at: vec3(-1.0, 2.6, -2.0), fov: 60.0 };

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

/// Times Hazer's `shafts` against fog in the tightest box around the `lit` air. The fog's shadow
/// map is not counted.
fn contest(
    name: &str,
    work: &str,
    (level, sun): (&Level, Vec3),
    view: &Camera,
    lit: hazer::Bounds,
    shafts: impl FnOnce(&mut World),
) -> Result {
    let [mut ours, mut foggy] = [(); 2].map(|()| room(level, view));
    shafts(ours.world_mut());
    let camera = foggy.camera;
    let world = foggy.world_mut();
    world.entity_mut(camera).insert(VolumetricFog { ambient_intensity: 0.0, ..default() });
    world.spawn((
        FogVolume::default(),
        Transform::from_translation(lit.center().into()).with_scale((lit.max - lit.min).into()),
    ));
    let one_cascade = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 25.0, ..default() }.build();
    let light = DirectionalLight {
        shadow_maps_enabled: true,
        illuminance: 60_000.0,
        color: Color::linear_rgb(1.0, 0.9, 0.72),
        ..default()
    };
    world.spawn((light, VolumetricLight, one_cascade, Transform::default().looking_to(sun, Vec3::Y)));

    let mut arenas = [ours, foggy];
    for arena in &mut arenas {
        (0..4).try_for_each(|_| arena.frame().map(drop))?;
    }
    save(name, &[arenas[0].picture()?, arenas[1].picture()?])?;
    let [ours, fog] = interleave(9, |contestant| Ok(arenas[contestant].frame()?[contestant]))?;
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
    let sun = Quat::from_rotation_x(35f32.to_radians()) * Vec3::Z;
    let lit = hazer::Bounds { min: vec3a(-5.2, 0.0, -4.0), max: vec3a(5.2, 4.9, 3.0) };
    let view = Camera { position: vec3(7.0, 1.7, 8.0), look_at: vec3(0.0, 2.4, -1.0), fov: 60.0 };
    contest("windows", "Four `window-shaft`s", (&level, sun), &view, lit, |world| {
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
        "The baked hall",
        (&level, level.sun().ok_or("the hall has a sun")?.direction),
        &HALL_VIEW,
        light.mesh.bounds(),
        |world| {
            let effect = world.add_asset(HazeEffect(hazer::Effect::new(light.material, light.mesh)));
            world.spawn(HazeEffect3d(effect));
        },
    )
}
