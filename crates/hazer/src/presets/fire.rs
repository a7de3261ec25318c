//! Open flames.

use glam::Vec3;

use super::lamps::lamp;
use super::vapor::{climbing, rising, wisps};
use super::{Ingredient, ingredient, layer, swaying, texture};
use crate::{Blend, Color, Common, FIRE_COLOR, Glow, Life, Manner, Ramp, Smoke, Sparks, patterns, shapes};

/// How deeply a fire's light flickers.
const FLICKER: f32 = 0.25;

/// `speeds` are those of the two layers. Small flames flutter faster.
pub(super) fn flames(speeds: [f64; 2], common: Common) -> Smoke {
    let tongues = |seed| patterns::Flame { seed, roughness: 0.55, ..Default::default() };
    Smoke {
        base: swaying(layer(tongues(3), [1.0, 0.62], [0.03, speeds[0]]), 0.03, 0.6),
        detail: layer(tongues(4), [1.35, 0.9], [-0.05, speeds[1]]),
        color: Color::rgba(1.0, 1.0, 1.0, 0.8),
        intensity: 1.25,
        erosion: 0.68,
        softness: 0.2,
        ramp: Ramp::new([
            (0.0, Color::rgb(0.3, 0.03, 0.0)),
            (0.16, Color::rgb(0.62, 0.085, 0.002)),
            (0.32, Color::rgb(0.85, 0.2, 0.008)),
            (0.48, Color::rgb(0.95, 0.4, 0.04)),
            (0.62, Color::rgb(1.0, 0.68, 0.2)),
            (0.78, Color::rgb(1.0, 0.9, 0.62)),
        ]),
        warp: 0.09,
        additive: 0.04,
        wind: 0.08,
        lag: 0.28,
        common,
        ..Smoke::default()
    }
}

/// Flames grow in about a second, and go out faster.
fn burning(fade_near: f32, contact_fade: f32) -> Common {
    Common { contact_fade, life: Life { manner: Manner::Grow, ..flame_life() }, ..rising(fade_near) }
}

pub(super) fn flame_life() -> Life {
    Life { coming: 1.1, going: 0.8, ..Life::default() }
}

/// What every preset's sparks start from.
pub(super) fn sparks_of_fire() -> Sparks {
    Sparks {
        intensity: 5.0,
        ramp: Ramp::new([
            (0.0, Color::rgb(1.0, 0.75, 0.4)),
            (0.3, Color::rgb(1.0, 0.36, 0.06)),
            (0.65, Color::rgb(0.6, 0.09, 0.008)),
            (1.0, Color::rgb(0.15, 0.008, 0.0)),
        ]),
        common: Common { fade_near: 0.4, contact_fade: 0.02, loose_order: true, desync: true, ..Common::default() },
        ..Sparks::default()
    }
}

pub(super) fn drifting_embers(lifetime: f32) -> Sparks {
    Sparks {
        lifetime,
        intensity: 2.6,
        // They hide the sky behind them, which would turn them white.
        cover: 1.0,
        ramp: Ramp::new([
            (0.0, Color::rgb(1.0, 0.36, 0.05)),
            (0.4, Color::rgb(0.9, 0.17, 0.012)),
            (1.0, Color::rgb(0.15, 0.008, 0.0)),
        ]),
        speed: 1.6,
        angle: 28.0,
        gravity: -1.3,
        drag: 1.6,
        wind: 0.6,
        wander: 0.3,
        bounce: 0.0,
        size: 0.015,
        common: Common { loose_order: false, ..sparks_of_fire().common },
        ..sparks_of_fire()
    }
}

pub(super) fn embers() -> Vec<Ingredient> {
    vec![ingredient(
        "embers",
        drifting_embers(3.2),
        shapes::Sparks { count: 70, radius: 0.6, height: 0.03, ..Default::default() },
    )]
}

/// The light of a fire on the level. `on` is that of the fire's glow, so that both flicker in step.
pub(super) fn firelight(intensity: f32, reach: f32, center: Vec3, on: f64, life: Life) -> Ingredient {
    let flickers = life.duration.is_none();
    let light = Glow {
        color: Color::rgb(1.0, 0.38, 0.075),
        intensity,
        on: if flickers { on } else { 0.0 },
        noise: if flickers { FLICKER } else { 0.0 },
        bias: f32::from(!flickers),
        reach: Some(reach),
        common: Common { dither: true, desync: true, life, ..Common::default() },
        ..Glow::default()
    };
    ingredient("firelight", light, shapes::Lamp { size: 0.02, center })
}

fn glow(on: f64, intensity: f32, common: Common) -> Glow {
    Glow {
        texture: texture(patterns::Halo { core: 0.0, halo: 1.0, size: 64 }),
        color: FIRE_COLOR,
        intensity,
        on,
        noise: FLICKER,
        blend: Blend::Add,
        ..lamp(Common { life: flame_life(), ..common })
    }
}

/// Lumps with a charred rim, each of which glows up and burns out.
fn coals() -> Sparks {
    Sparks {
        texture: texture(patterns::Billows { seed: 1, puffs: 4, contrast: 0.55, highlight: 0.0, ..Default::default() }),
        ramp: Ramp::new([
            (0.0, Color::rgb(1.0, 0.5, 0.08)),
            (0.3, Color::rgb(0.85, 0.13, 0.006)),
            (0.6, Color::rgb(0.4, 0.025, 0.002)),
            (0.82, Color::rgb(0.08, 0.014, 0.007)),
            (1.0, Color::rgb(0.035, 0.012, 0.008)),
        ]),
        lifetime: 5.0,
        speed: 0.0,
        gravity: 0.0,
        wind: 0.0,
        stretch: 0.0,
        size: 0.2,
        variety: 0.4,
        fade_in: 0.04,
        erosion: 0.55,
        softness: 0.16,
        cover: 1.0,
        bounce: 0.0,
        min_pixels: 0.0,
        common: Common {
            fade_near: 0.3,
            contact_fade: 0.01,
            loose_order: true,
            desync: true,
            life: flame_life(),
            ..Common::default()
        },
        ..Sparks::default()
    }
}

pub(super) fn campfire() -> Vec<Ingredient> {
    let smoke = Smoke {
        base: layer(wisps(5), [1.0, 0.8], [0.01, 0.2]),
        detail: layer(wisps(6), [1.3, 1.1], [-0.02, 0.37]),
        color: Color::rgba(0.34, 0.33, 0.33, 0.6),
        erosion: 0.6,
        max_density: 0.65,
        softness: 0.9,
        warp: 0.1,
        wind: 0.2,
        lit: true,
        firelight: Color::rgb(2.4, 0.72, 0.12),
        smoky_inside: true,
        lag: 0.4,
        common: Common { contact_fade: 0.3, life: Life { delay: 0.35, ..climbing(2.6, 5.0) }, ..rising(1.0) },
        ..Smoke::default()
    };
    let column = shapes::Plume { height: 3.2, foot_width: 0.5, top_width: 1.6, fade_in: 0.4, ..Default::default() };
    vec![
        ingredient("smoke", smoke, column),
        ingredient("flames", flames([0.75, 1.53], burning(0.4, 0.06)), shapes::Flame::default()),
        ingredient(
            "glow",
            glow(0.57, 0.3, Common { fade_near: 1.2, contact_fade: 0.4, ..Common::default() }),
            shapes::Lamp { size: 1.8, center: Vec3::Y * 0.4 },
        ),
        ingredient(
            "embers",
            drifting_embers(2.2),
            shapes::Sparks { count: 12, radius: 0.22, height: 0.3, ..Default::default() },
        ),
        firelight(2.4, 4.5, Vec3::Y * 0.55, 0.57, flame_life()),
        ingredient("coals", coals(), shapes::Sparks { count: 44, radius: 0.3, height: 0.03, ..Default::default() }),
    ]
}

pub(super) fn torch() -> Vec<Ingredient> {
    let flame = shapes::Flame { height: 0.55, width: 0.24, taper: 0.5, tongue_size: 1.5 };
    vec![
        ingredient("flame", Smoke { erosion: 0.52, ..flames([1.05, 2.17], burning(0.25, 0.03)) }, flame),
        ingredient(
            "glow",
            glow(0.55, 0.18, Common { fade_near: 0.5, toward_camera: 0.25, ..Common::default() }),
            shapes::Lamp { size: 0.9, center: Vec3::Y * 0.15 },
        ),
        firelight(1.2, 3.5, Vec3::Y * 0.25, 0.55, flame_life()),
    ]
}

pub(super) fn candle() -> Vec<Ingredient> {
    let flame = Smoke { erosion: 0.2, softness: 0.35, warp: 0.0, ..flames([0.4, 0.7], burning(0.05, 0.004)) };
    vec![
        ingredient("flame", flame, shapes::Flame { height: 0.06, width: 0.024, taper: 0.3, tongue_size: 5.0 }),
        ingredient(
            "glow",
            glow(0.9, 0.22, Common { fade_near: 0.1, toward_camera: 0.04, ..Common::default() }),
            shapes::Lamp { size: 0.16, center: Vec3::Y * 0.022 },
        ),
        firelight(0.1, 1.4, Vec3::Y * 0.03, 0.9, flame_life()),
    ]
}
