//! Smoke, steam and fog that cover what is behind them.

use super::{Ingredient, ingredient, layer, swaying};
use crate::{Color, Common, Facing, Life, Manner, Smoke, patterns, shapes};

pub(super) fn wisps(seed: u32) -> patterns::Wisps {
    patterns::Wisps { seed, highlight: 0.0, ..Default::default() }
}

/// An upright column that turns about its own axis, and clears when the camera is within `fade_near`.
pub(super) fn rising(fade_near: f32) -> Common {
    Common { fade_near, facing: Facing::Axis, upright: true, desync: true, ..Common::default() }
}

/// The life of smoke that takes so many seconds to climb its column, and to leave it.
pub(super) fn climbing(coming: f32, going: f32) -> Life {
    Life { manner: Manner::Rise, coming, going, ..Life::default() }
}

pub(super) fn plume() -> Vec<Ingredient> {
    let smoke = Smoke {
        color: Color::rgba(1.0, 1.0, 1.0, 0.125),
        intensity: 8.0,
        burns_until: 0.27,
        ..soot(climbing(4.0, 7.0))
    };
    let column = shapes::Plume {
        foot_color: Color::rgb(1.0, 0.075, 0.001),
        top_color: Color::rgb(0.046, 0.046, 0.049),
        color_height: 0.3,
        foot_stretch: 5.0,
        ..Default::default()
    };
    let mut left_behind =
        Smoke { color: Color::rgba(0.37, 0.37, 0.39, 1.0), rise: 0.65, ..super::trails::trail(6.0, [1.5, 5.5], 5.0) };
    (left_behind.trail.height, left_behind.trail.fade_in) = (1.5, 0.04);
    vec![
        ingredient("smoke", smoke, column),
        ingredient("trail", left_behind, shapes::Ribbon::default()),
        super::fire::firelight(2.4, 4.5, glam::Vec3::Y * 0.6, 0.57, super::fire::flame_life()),
    ]
}

pub(super) fn steam() -> Vec<Ingredient> {
    let puffs = patterns::Billows { seed: 7, contrast: 0.3, highlight: 0.0, ..Default::default() };
    let steam = Smoke {
        base: layer(puffs, [1.0, 0.8], [0.02, 0.55]),
        detail: swaying(layer(wisps(8), [1.2, 0.9], [-0.03, 0.83]), 0.03, 0.4),
        color: Color::rgba(1.75, 1.78, 1.8, 0.6),
        erosion: 0.62,
        max_density: 0.68,
        softness: 1.0,
        warp: 0.1,
        wind: 0.15,
        lit: true,
        smoky_inside: true,
        lag: 0.15,
        buoyancy: 0.8,
        common: Common { contact_fade: 0.15, upright: false, life: climbing(1.1, 2.2), ..rising(0.8) },
        ..Smoke::default()
    };
    let column = shapes::Plume { height: 3.0, foot_width: 0.2, top_width: 2.1, fade_in: 0.03, ..Default::default() };
    vec![ingredient("steam", steam, column)]
}

pub(super) fn ground_fog() -> Vec<Ingredient> {
    let fog = Smoke {
        base: layer(wisps(9), [1.0, 1.0], [0.014, 0.004]),
        detail: layer(wisps(10), [1.37, 1.37], [-0.009, 0.011]),
        color: Color::rgba(1.35, 1.42, 1.5, 0.48),
        erosion: 0.3,
        softness: 1.0,
        warp: 0.05,
        lit: true,
        on_ground: true,
        common: Common {
            fade_near: 1.5,
            facing: Facing::Upright,
            edge_fade: 85.0,
            edge_power: 7.0,
            contact_fade: 0.3,
            life: Life { coming: 3.0, going: 3.0, ..Life::default() },
            dither: true,
            desync: true,
            ..Common::default()
        },
        ..Smoke::default()
    };
    vec![ingredient("fog", fog, shapes::GroundFog { detail: 2, ..Default::default() })]
}

/// Dark smoke in crisp billows, for a column.
pub(super) fn soot(life: Life) -> Smoke {
    let billows = |seed| patterns::Billows { seed, puffs: 4, contrast: 0.55, highlight: 0.0, ..Default::default() };
    Smoke {
        base: layer(billows(1), [0.8, 0.8], [0.013, 0.22]),
        detail: layer(billows(2), [1.15, 1.15], [-0.021, 0.2]),
        color: Color::rgba(0.2, 0.19, 0.19, 1.0),
        lit: true,
        erosion: 0.62,
        max_density: 0.62,
        softness: 0.3,
        dissolve: 1.0,
        wind: 0.12,
        smoky_inside: true,
        lag: 0.3,
        common: Common { contact_fade: 0.35, life, ..rising(1.2) },
        ..Smoke::default()
    }
}

pub(super) fn smoke_column() -> Vec<Ingredient> {
    let mut smoke = Smoke { color: Color::WHITE, wind: 0.08, lag: 0.0, ..soot(climbing(6.0, 7.5)) };
    (smoke.base.scroll, smoke.detail.scroll) = (smoke.base.scroll * 0.25, smoke.detail.scroll * 0.25);
    (smoke.common.contact_fade, smoke.common.fade_near) = (2.0, 8.0);
    let column = shapes::Plume {
        height: 60.0,
        foot_width: 5.0,
        top_width: 30.0,
        bend: glam::Vec2::new(7.0, 0.0),
        puff_size: 0.8,
        foot_color: Color::rgb(0.12, 0.115, 0.11),
        top_color: Color::rgb(0.24, 0.235, 0.235),
        color_height: 0.8,
        fade_in: 0.03,
        ..Default::default()
    };
    vec![ingredient("smoke", smoke, column)]
}

pub(super) fn cloud() -> Vec<Ingredient> {
    let billows = |seed| patterns::Billows { seed, puffs: 3, contrast: 0.1, highlight: 0.0, ..Default::default() };
    let life = Life { coming: 6.0, going: 6.0, ..Life::default() };
    let cloud = Smoke {
        base: layer(billows(11), [0.8, 0.8], [0.002, 0.005]),
        detail: layer(billows(12), [1.3, 1.3], [-0.003, 0.008]),
        color: Color::rgb(0.8, 0.82, 0.87),
        erosion: 0.5,
        softness: 0.7,
        lit: true,
        common: Common {
            facing: Facing::Camera,
            fade_near: 14.0,
            contact_fade: 2.0,
            desync: true,
            life,
            ..Common::default()
        },
        ..Smoke::default()
    };
    let spread = glam::Vec3::new(14.0, 2.5, 8.0);
    vec![ingredient("cloud", cloud, shapes::Puffs { count: 9, spread, height: 0.0, size: 20.0, tiles: 0.55 })]
}
