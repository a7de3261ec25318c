//! The buttons, and what the effects cost.

use bevy::prelude::*;
use bevy_hazer::HazeStats;

use super::day::Day;
use super::input::{Action, Steering};

#[derive(Component)]
struct Status;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, show_status);
}

fn spawn(mut commands: Commands) {
    let (font, pale) = (TextFont::from_font_size(12.0), TextColor(Color::srgba(1.0, 1.0, 1.0, 0.8)));
    commands.spawn((Status, Text::default(), font.clone(), pale, Node { margin: px(8).all(), ..default() }));
    let row =
        Node { position_type: PositionType::Absolute, right: px(6), bottom: px(6), column_gap: px(6), ..default() };
    commands.spawn(row).with_children(|row| {
        for (action, _, label) in Action::ALL {
            let node = Node {
                min_width: px(64),
                min_height: px(44),
                padding: px(6).all(),
                justify_content: JustifyContent::Center,
                ..default()
            };
            let text = (Text::new(label), font.clone(), pale, TextLayout::justify(Justify::Center));
            row.spawn((Button, action, node, BackgroundColor(Color::srgba(0.0, 0.0, 0.0, 0.45)), children![text]));
        }
    });
}

fn show_status(
    mut status: Single<&mut Text, With<Status>>,
    stats: Res<HazeStats>,
    day: Res<Day>,
    time: Res<Time<Real>>,
    steering: Res<Steering>,
    mut milliseconds: Local<f32>,
    mut has_walked: Local<bool>,
) {
    *milliseconds = milliseconds.lerp(1000.0 * time.delta_secs(), 0.1);
    let (hour, minute) = (day.hour as u32, (day.hour.fract() * 60.0) as u32);
    status.0 =
        format!("{hour:02}:{minute:02}   {} draws of effects   {:.1} ms a frame", stats.get().draws, *milliseconds);
    *has_walked |= steering.walk != Vec2::ZERO;
    if !*has_walked {
        status.0 += "\nWalk: WASD, or drag on the left\nLook: arrows, or drag on the right";
    }
}
