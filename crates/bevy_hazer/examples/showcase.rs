//! The showcase with a free camera: WASD moves, and the right mouse button looks around.
//! Edit the scene file that it names while it runs, and the effects follow.

use bevy::camera::Hdr;
use bevy::camera_controller::free_camera::{FreeCamera, FreeCameraPlugin};
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_hazer::prelude::*;

/// The level's lights are as dim as Blender exports them.
const EXPOSURE: bevy::camera::Exposure = bevy::camera::Exposure { ev100: 6.2 };

fn main() -> Result {
    let folder = tempfile::tempdir()?;
    for (path, bytes) in hazer_studio::starters::showcase(&folder.path().join("foundry.toml")) {
        hazer_io::write_file(&path, &bytes)?;
    }
    println!("The scene is {}", folder.path().join("foundry.toml").display());
    let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), HazerPlugin, FreeCameraPlugin))
        .insert_resource(ClearColor(Color::linear_rgb(2.0, 1.1, 0.5)))
        .insert_resource(GlobalAmbientLight { color: Color::linear_rgb(0.5, 0.65, 1.0), brightness: 20.0, ..default() })
        .insert_resource(Wind(Vec3::new(0.7, 0.0, -0.3)))
        .add_systems(Startup, setup)
        .add_systems(Update, cast_sun_shadows)
        .run();
    Ok(())
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset("foundry-level.glb"))));
    commands.spawn(HazeSceneRoot(assets.load("foundry.toml")));
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(1.2, 1.7, 4.5).looking_at(Vec3::new(-0.4, 3.3, -8.0), Vec3::Y),
        (Hdr, Bloom::NATURAL, EXPOSURE, FreeCamera::default()),
        DistanceFog {
            color: Color::linear_rgb(0.02, 0.022, 0.035),
            falloff: FogFalloff::Exponential { density: 0.015 },
            ..default()
        },
    ));
}

/// The shafts follow this light, wherever it is turned.
fn cast_sun_shadows(mut suns: Query<&mut DirectionalLight, Added<DirectionalLight>>) {
    for mut sun in &mut suns {
        sun.shadow_maps_enabled = true;
    }
}
