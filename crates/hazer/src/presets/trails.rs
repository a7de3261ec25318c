//! What moving things leave behind.

use glam::Vec2;

use super::fire::sparks_of_fire;
use super::lamps::lamp;
use super::vapor::wisps;
use super::{Ingredient, ingredient, layer, texture};
use crate::{Color, Common, Glow, Life, Ramp, Smoke, Sparks, Trail, patterns, shapes};

/// Lit smoke whose pattern stays in the world, and churns a little there.
pub(super) fn trail(seconds: f32, width: [f32; 2], tile: f32) -> Smoke {
    let billows = |seed| patterns::Billows { seed, puffs: 4, contrast: 0.55, highlight: 0.0, ..Default::default() };
    Smoke {
        base: layer(billows(1), [1.0, 1.0], [0.0; 2]),
        detail: layer(billows(2), [1.4, 1.4], [0.04, 0.0]),
        erosion: 0.55,
        max_density: 0.6,
        softness: 0.4,
        dissolve: 0.6,
        wind: 0.2,
        lit: true,
        trail: Trail { seconds: Some(seconds), width: Vec2::from(width), tile, ..Trail::default() },
        common: Common { fade_near: 1.2, contact_fade: 0.25, desync: true, ..Common::default() },
        ..Smoke::default()
    }
}

pub(super) fn rocket_trail() -> Vec<Ingredient> {
    let smoke = Smoke {
        color: Color::rgba(1.15, 1.13, 1.1, 0.95),
        rise: 0.15,
        erosion: 0.44,
        softness: 0.68,
        burns_until: 0.035,
        ramp: Ramp::new([
            (0.05, Color::rgba(0.6, 0.1, 0.01, 0.0)),
            (0.35, Color::rgba(0.9, 0.25, 0.02, 0.9)),
            (0.8, Color::rgba(1.0, 0.75, 0.35, 1.0)),
        ]),
        flame: 1.8,
        ..trail(3.0, [0.26, 2.4], 3.0)
    };
    let exhaust = Glow {
        texture: texture(patterns::Halo { core: 0.16, halo: 0.3, size: 64 }),
        color: Color::rgb(1.0, 0.5, 0.18),
        intensity: 2.5,
        on: 0.6,
        noise: 0.15,
        ..lamp(Common {
            fade_near: 0.8,
            loose_order: true,
            life: Life { coming: 0.05, going: 0.1, ..Life::default() },
            ..Common::default()
        })
    };
    let sparks = Sparks {
        lifetime: 0.35,
        speed: 2.0,
        angle: 180.0,
        gravity: 2.0,
        size: 0.03,
        stretch: 0.004,
        ..sparks_of_fire()
    };
    unordered(vec![
        ingredient("smoke", smoke, shapes::Ribbon::default()),
        ingredient("sparks", sparks, shapes::Sparks { count: 14, ..Default::default() }),
        ingredient("exhaust", exhaust, shapes::Lamp { size: 1.1, ..Default::default() }),
    ])
}

/// What is in flight passes everything in the order at once, so drawing it twice would smooth nothing.
fn unordered(mut parts: Vec<Ingredient>) -> Vec<Ingredient> {
    parts.iter_mut().for_each(|part| part.material.common_mut().smooth_order = false);
    parts
}

pub(super) fn dust_trail() -> Vec<Ingredient> {
    let mut dust = Smoke {
        base: layer(patterns::Wisps { roughness: 0.62, ..wisps(7) }, [1.0, 1.0], [0.0; 2]),
        detail: layer(wisps(8), [1.4, 1.4], [0.04, 0.0]),
        color: Color::rgba(0.7, 0.55, 0.38, 0.9),
        erosion: 0.45,
        softness: 0.8,
        rise: 0.35,
        ..trail(2.6, [0.7, 3.2], 4.0)
    };
    dust.trail.fade_in = 0.03;
    unordered(vec![ingredient("dust", dust, shapes::Ribbon::default())])
}
