//! Order-independent transparency. It needs storage buffers, and Bevy decides once for a whole
//! process whether there are any, so this is a program of its own.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "headless/game.rs"]
mod game;

use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::prelude::*;
use game::*;

#[test]
fn effects_blend_in_their_places_among_glass() {
    let mut game = Game::with_storage_buffers();
    let camera = game.camera;
    game.insert(camera, OrderIndependentTransparencySettings::default());
    // Far to near: smoke, glass, smoke, added light, glass.
    for z in [-1.0, 1.0] {
        let card = game.card(smoke([1.0, 0.0, 0.0, 0.5]));
        game.insert(card, Transform::from_xyz(0.0, 0.0, z));
        game.bevy_card(LinearRgba::new(0.0, 1.0, 0.0, 0.5), z + 1.0);
    }
    let glow = game.card(steady([0.0, 0.0, 0.5]));
    game.insert(glow, Transform::from_xyz(0.0, 0.0, 1.5));
    assert_light(game.middle(), [0.3125, 0.625, 0.25]);
    game.bevy_card(LinearRgba::BLACK, 1.2);
    assert_light(game.middle(), [0.0, 0.5, 0.25]);
    game.insert(camera, DepthPrepass);
    assert_light(game.middle(), [0.0, 0.5, 0.25]);
}
