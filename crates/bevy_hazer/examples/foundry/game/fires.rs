//! Fires that the player lights and douses.

use bevy::prelude::*;
use bevy_hazer::prelude::*;

use super::input::Action;
use super::player::Player;

/// The player reaches a fire within this many metres.
const REACH: f32 = 7.0;

#[derive(Component)]
pub struct Fire;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, light_or_douse);
}

fn spawn(mut commands: Commands) {
    let braziers = [vec3(-4.2, 0.82, -1.5), vec3(5.2, 0.82, -16.0), vec3(-5.6, 0.82, -13.5)];
    let fires = braziers.map(|top| (Haze::Campfire, top, 0.8, HazeLife::Out)).into_iter().chain([
        (Haze::Campfire, vec3(1.9, 1.6, -7.9), 1.9, HazeLife::Lit),
        (Haze::Campfire, vec3(-1.5, 0.85, -20.9), 1.2, HazeLife::Lit),
    ]);
    for (haze, place, size, life) in fires {
        let light = (DrivesLight { lumens: 180_000.0 * size * size }, Transform::from_xyz(0.0, 0.7, 0.0));
        commands.spawn((
            Fire,
            haze,
            life,
            Transform::from_translation(place).with_scale(Vec3::splat(size)),
            children![light],
        ));
    }
}

fn light_or_douse(
    mut actions: MessageReader<Action>,
    player: Single<&Transform, With<Player>>,
    mut fires: Query<(&Transform, &mut HazeLife), With<Fire>>,
) {
    for _ in actions.read().filter(|action| **action == Action::Fire) {
        let distances = fires.iter_mut().map(|(fire, life)| (fire.translation.distance(player.translation), life));
        if let Some((_, mut life)) =
            distances.filter(|(distance, _)| *distance < REACH).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            *life = if *life == HazeLife::Lit { HazeLife::Out } else { HazeLife::Lit };
        }
    }
}
