//! The whole game, as one plugin.

mod day;
mod fires;
mod hud;
mod input;
mod player;
mod rockets;

use bevy::gltf::GltfLoaderSettings;
use bevy::prelude::*;
use bevy_hazer::prelude::*;

pub const LEVEL: &str = "showcase-level.glb";

pub fn plugin(app: &mut App) {
    app.add_plugins((input::plugin, player::plugin, day::plugin, fires::plugin, rockets::plugin, hud::plugin))
        .insert_resource(Wind(Vec3::new(0.5, 0.0, -0.2)))
        .add_systems(Startup, spawn_level);
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    let unlit = assets.load_builder().with_settings(|settings: &mut GltfLoaderSettings| settings.load_lights = false);
    commands.spawn(WorldAssetRoot(unlit.load(GltfAssetLabel::Scene(0).from_asset(LEVEL))));
    commands.spawn((Haze::Steam, Transform::from_xyz(7.0, 1.3, 1.8).with_rotation(Quat::from_rotation_z(1.1))));
    commands.spawn((Haze::Steam, Transform::from_xyz(-6.6, 1.1, -6.5)));
    commands.spawn((Haze::GroundFog, HazeStyle { intensity: 0.6, ..default() }, Transform::from_xyz(-2.5, 0.0, -12.0)));
    for z in [-17.0, -7.0, 3.0] {
        let light = PointLight { range: 6.0, ..default() };
        commands.spawn((Haze::FaultyLamp, light, DrivesLight { lumens: 12_000.0 }, Transform::from_xyz(7.6, 2.7, z)));
    }
}
