//! The player, and what is in their hand.

use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy_hazer::HazeStage;
use bevy_hazer::prelude::*;

use super::input::{Action, Steering};

const METRES_A_SECOND: f32 = 3.2;
const RADIUS: f32 = 0.45;

#[derive(Component)]
pub struct Player;

/// A thing in the player's hand. One of them is visible, or none.
#[derive(Component, PartialEq)]
enum Held {
    Torch,
    Flashlight,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (walk, swap_lamp));
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let stick =
        (Mesh3d(meshes.add(Cylinder::new(0.016, 0.5))), MeshMaterial3d(materials.add(Color::srgb(0.12, 0.07, 0.04))));
    let torch = (
        (Held::Torch, stick, NotHazeObstacle, Visibility::Hidden),
        Transform::from_xyz(0.42, -0.46, -0.75).with_rotation(Quat::from_rotation_z(0.25)),
        children![(
            Haze::Torch,
            Transform::from_xyz(0.0, 0.22, 0.0).with_scale(Vec3::splat(0.7)),
            children![(DrivesLight { lumens: 60_000.0 }, Transform::from_xyz(0.0, 0.4, 0.3))],
        )],
    );
    let flashlight = (
        (Held::Flashlight, SpotLightBeam { intensity: 0.5 }, Visibility::Hidden),
        SpotLight {
            color: Color::srgb(0.85, 0.92, 1.0),
            intensity: 3e6,
            range: 22.0,
            inner_angle: 0.12,
            outer_angle: 0.3,
            ..default()
        },
        Transform::from_xyz(0.35, -0.35, -0.3).looking_at(Vec3::NEG_Z * 8.0, Vec3::Y),
    );
    commands.spawn((
        // WebGL2 has too little room to list every fire's light in Bevy's usual 4096 clusters.
        (
            Player,
            Camera3d::default(),
            Msaa::Off,
            ClusterConfig::XYZ { dimensions: uvec3(8, 6, 8), z_config: default(), dynamic_resizing: false },
        ),
        Projection::from(PerspectiveProjection { fov: 1.0, ..default() }),
        Transform::from_xyz(0.5, 1.7, 5.0).looking_at(Vec3::new(-0.8, 2.9, -8.0), Vec3::Y),
        children![torch, flashlight],
    ));
}

fn walk(
    mut player: Single<&mut Transform, With<Player>>,
    steering: Res<Steering>,
    time: Res<Time>,
    stage: Res<HazeStage>,
) {
    let (yaw, pitch, _) = player.rotation.to_euler(EulerRot::YXZ);
    let (yaw, pitch) = (yaw - steering.turn.x, (pitch - steering.turn.y).clamp(-1.4, 1.4));
    player.rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
    let step =
        Quat::from_rotation_y(yaw) * vec3(steering.walk.x, 0.0, -steering.walk.y) * METRES_A_SECOND * time.delta_secs();
    // Each axis alone, so that the player slides along walls.
    for step in [step * Vec3::X, step * Vec3::Z].into_iter().filter(|step| *step != Vec3::ZERO) {
        let hips = player.translation - Vec3::Y * 0.9;
        if stage.world().cast(hips, hips + step + step.normalize_or_zero() * RADIUS).is_none() {
            player.translation += step;
        }
    }
}

fn swap_lamp(mut actions: MessageReader<Action>, mut things: Query<(&Held, &mut Visibility)>) {
    for _ in actions.read().filter(|action| **action == Action::Lamp) {
        let next = match things.iter().find(|(_, visibility)| **visibility != Visibility::Hidden) {
            None => Some(Held::Torch),
            Some((Held::Torch, _)) => Some(Held::Flashlight),
            Some((Held::Flashlight, _)) => None,
        };
        for (thing, mut visibility) in &mut things {
            *visibility = if Some(thing) == next.as_ref() { Visibility::Inherited } else { Visibility::Hidden };
        }
    }
}
