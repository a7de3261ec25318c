//! A beam that follows a sweeping `SpotLight` through steam, and a fire that drives a `PointLight`.

use bevy::prelude::*;
use bevy_hazer::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HazerPlugin))
        .insert_resource(ClearColor(Color::srgb(0.02, 0.03, 0.05)))
        .insert_resource(GlobalAmbientLight { brightness: 10.0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(Update, sweep)
        .run();
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let floor = meshes.add(Plane3d::default().mesh().size(40.0, 40.0));
    commands.spawn((Mesh3d(floor), MeshMaterial3d(materials.add(Color::srgb(0.4, 0.4, 0.4)))));
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 2.0, 8.0).looking_at(Vec3::Y, Vec3::Y)));

    let lamp =
        SpotLight { color: Color::srgb(0.8, 0.9, 1.0), range: 9.0, outer_angle: 0.25, inner_angle: 0.15, ..default() };
    commands.spawn((lamp, SpotLightBeam::default(), Transform::from_xyz(-4.0, 2.2, 1.0)));

    commands.spawn((Haze::Steam, Transform::from_xyz(0.0, 0.0, 1.0)));
    commands.spawn((
        Haze::Campfire,
        Transform::from_xyz(3.0, 0.0, -1.0),
        children![(DrivesLight { lumens: 40_000.0 }, Transform::from_xyz(0.0, 0.6, 0.0))],
    ));
}

fn sweep(time: Res<Time>, mut lamp: Single<&mut Transform, With<SpotLight>>) {
    lamp.look_at(Vec3::new(1.0, 0.3, 1.0 + 5.0 * (0.5 * time.elapsed_secs()).sin()), Vec3::Y);
}
