//! Lamps that blink and flicker.

use super::{Ingredient, ingredient, texture};
use crate::{Blend, Color, Common, Facing, Glow, patterns, shapes};

/// What every preset's glow starts from.
pub(super) fn lamp(common: Common) -> Glow {
    Glow {
        blend: Blend::Soft,
        min_pixels: 8.0,
        line_of_sight: true,
        common: Common { facing: Facing::Camera, dither: true, desync: true, ..common },
        ..Glow::default()
    }
}

fn mounted() -> Common {
    Common { fade_near: 1.0, toward_camera: 0.5, ..Common::default() }
}

pub(super) fn beacon() -> Vec<Ingredient> {
    let glow = Glow {
        texture: texture(patterns::Star { seed: 1, points: 4, halo: 0.12, spikes: 0.2, ..Default::default() }),
        // The little green and blue turn the core white-hot.
        color: Color::rgb(1.0, 0.1, 0.06),
        intensity: 6.0,
        cover: 1.0,
        bias: 0.1,
        on: 0.7,
        off: 0.7,
        grow_start: 8.0,
        grow_end: 60.0,
        grow_size: 2.0,
        ..lamp(mounted())
    };
    vec![ingredient("beacon", glow, shapes::Lamp::default())]
}

pub(super) fn faulty_lamp() -> Vec<Ingredient> {
    let glow = Glow {
        texture: texture(patterns::Halo { core: 0.08, halo: 0.16, ..Default::default() }),
        color: Color::rgb(0.62, 0.9, 1.0),
        intensity: 4.0,
        bias: -0.15,
        on: 0.56,
        noise: 0.5,
        ..lamp(mounted())
    };
    vec![ingredient("lamp", glow, shapes::Lamp::default())]
}

pub(super) fn lamp_string() -> Vec<Ingredient> {
    let glow = Glow {
        texture: texture(patterns::Halo { core: 0.1, halo: 0.12, size: 64 }),
        color: Color::rgb(1.0, 0.55, 0.2),
        intensity: 3.0,
        bias: 0.4,
        on: 1.2,
        off: 0.6,
        stagger: 3.6,
        ..lamp(Common { fade_near: 0.5, toward_camera: 0.2, ..Common::default() })
    };
    vec![ingredient("bulbs", glow, shapes::LampString::default())]
}
