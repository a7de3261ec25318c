//! Turns keys, the mouse and fingers into what the player wants.

use bevy::input::InputSystems;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;

/// Radians for each pixel of a drag, and for each second of an arrow key.
const TURN_PER_PIXEL: f32 = 0.005;
const TURN_PER_SECOND: f32 = 1.6;
/// A finger that is this many pixels from where it came down walks at full speed.
const STICK_RADIUS: f32 = 50.0;

#[derive(Component, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Rocket,
    Fire,
    Lamp,
    Wait,
}

impl Action {
    pub const ALL: [(Self, KeyCode, &str); 4] = [
        (Self::Rocket, KeyCode::Space, "Rocket\nSpace"),
        (Self::Fire, KeyCode::KeyE, "Light/douse\nE"),
        (Self::Lamp, KeyCode::KeyF, "Lamp\nF"),
        (Self::Wait, KeyCode::KeyT, "Wait\nT"),
    ];
}

/// This frame's wishes.
#[derive(Resource, Default)]
pub struct Steering {
    /// To the right and forward, at most 1 long.
    pub walk: Vec2,
    /// Radians to the right and down.
    pub turn: Vec2,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Steering>().add_message::<Action>().add_systems(PreUpdate, (steer, act).after(InputSystems));
}

fn steer(
    mut steering: ResMut<Steering>,
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    (buttons, mouse): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
    touches: Res<Touches>,
    camera: Single<&Camera>,
) {
    use KeyCode::*;
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    steering.walk = vec2(axis(KeyD, KeyA), axis(KeyW, KeyS));
    steering.turn = vec2(axis(ArrowRight, ArrowLeft), axis(ArrowDown, ArrowUp)) * TURN_PER_SECOND * time.delta_secs();
    if buttons.any_pressed([MouseButton::Left, MouseButton::Right]) {
        steering.turn += mouse.delta * TURN_PER_PIXEL;
    }
    let middle = camera.logical_viewport_size().unwrap_or_default().x / 2.0;
    for touch in touches.iter() {
        if touch.start_position().x < middle {
            steering.walk += touch.distance() * vec2(1.0, -1.0) / STICK_RADIUS;
        } else {
            steering.turn += touch.delta() * TURN_PER_PIXEL;
        }
    }
    steering.walk = steering.walk.clamp_length_max(1.0);
}

fn act(
    mut actions: MessageWriter<Action>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Query<(&Action, &Interaction), Changed<Interaction>>,
) {
    actions
        .write_batch(Action::ALL.into_iter().filter(|(_, key, _)| keys.just_pressed(*key)).map(|(action, ..)| action));
    actions.write_batch(buttons.iter().filter(|(_, touch)| **touch == Interaction::Pressed).map(|(action, _)| *action));
}
