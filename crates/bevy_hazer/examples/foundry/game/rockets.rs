//! Rockets that trail and explode.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_hazer::HazeStage;
use bevy_hazer::prelude::*;

use super::input::Action;
use super::player::Player;

const METRES_A_SECOND: f32 = 17.0;
const GRAVITY: f32 = 1.5;
/// One that has left through a window is gone at this distance from the foundry.
const FARTHEST: f32 = 150.0;

#[derive(Component)]
struct Rocket {
    velocity: Vec3,
}

pub fn plugin(app: &mut App) {
    let warm_up =
        |mut warm_up: ResMut<HazeWarmUp>| warm_up.add([Haze::RocketTrail, Haze::MuzzleFlash, Haze::Explosion]);
    app.add_systems(Startup, warm_up).add_systems(Update, (fly, launch).chain());
}

fn launch(mut commands: Commands, mut actions: MessageReader<Action>, player: Single<&Transform, With<Player>>) {
    for _ in actions.read().filter(|action| **action == Action::Rocket) {
        // A muzzle flash leaves along its +Y.
        let muzzle = player
            .mul_transform(Transform::from_xyz(-0.4, -0.35, -0.8).with_rotation(Quat::from_rotation_x(-FRAC_PI_2)));
        commands.spawn((Haze::MuzzleFlash, muzzle));
        commands.spawn((
            Rocket { velocity: player.forward() * METRES_A_SECOND },
            Haze::RocketTrail,
            DrivesLight { lumens: 120_000.0 },
            muzzle,
        ));
    }
}

fn fly(
    mut commands: Commands,
    mut rockets: Query<(Entity, &mut Rocket, &mut Transform)>,
    time: Res<Time>,
    stage: Res<HazeStage>,
) {
    for (entity, mut rocket, mut transform) in &mut rockets {
        rocket.velocity.y -= GRAVITY * time.delta_secs();
        let (from, to) = (transform.translation, transform.translation + rocket.velocity * time.delta_secs());
        transform.translation = to;
        let hit = stage.world().cast(from, to);
        if let Some(hit) = hit {
            let off_the_wall =
                Transform::from_translation(hit.point).with_rotation(Quat::from_rotation_arc(Vec3::Y, hit.normal));
            commands.spawn((
                Haze::Explosion,
                off_the_wall,
                children![(DrivesLight { lumens: 6e6 }, Transform::from_xyz(0.0, 1.2, 0.0))],
            ));
        }
        if hit.is_some() || to.length() > FARTHEST {
            commands.entity(entity).despawn();
        }
    }
}
