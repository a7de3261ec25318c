//! Ten thousand lamps, each with its own phase and tint. The title shows the draws that they take.

use bevy::prelude::*;
use bevy_hazer::HazeStats;
use bevy_hazer::prelude::*;

const SIDE: u32 = 100;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HazerPlugin))
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, setup)
        .add_systems(Update, (orbit, report))
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera3d::default());
    commands.spawn_batch((0..SIDE * SIDE).map(|index| {
        let place = (UVec2::new(index % SIDE, index / SIDE).as_vec2() - SIDE as f32 / 2.0) * 1.5;
        let style = HazeStyle {
            tint: Color::hsl(place.to_angle().to_degrees() + 180.0, 0.9, 0.6),
            phase: Some(place.length() / 20.0),
            ..default()
        };
        (Haze::FaultyLamp, style, Transform::from_xyz(place.x, 0.0, place.y))
    }));
}

fn orbit(time: Res<Time>, mut camera: Single<&mut Transform, With<Camera>>) {
    let position = Quat::from_rotation_y(0.1 * time.elapsed_secs()) * Vec3::new(0.0, 45.0, 110.0);
    **camera = Transform::from_translation(position).looking_at(Vec3::ZERO, Vec3::Y);
}

fn report(stats: Res<HazeStats>, time: Res<Time>, mut window: Single<&mut Window>) {
    let stats = stats.get();
    window.title =
        format!("{} lamps in {} draws, {:.0} ms a frame", stats.instances, stats.draws, time.delta_secs() * 1000.0);
}
