//! The smallest use: one campfire.

use bevy::prelude::*;
use bevy_hazer::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, HazerPlugin)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Haze::Campfire);
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 1.2, 4.0)));
}
