//! Effects that play once.

use glam::Vec3;

use super::fire::{firelight, flames, sparks_of_fire};
use super::lamps::lamp;
use super::vapor::{rising, wisps};
use super::{Ingredient, ingredient, layer, texture};
use crate::{Blend, Color, Common, Curve, Facing, Glow, Life, Manner, Ramp, Smoke, Sparks, patterns, shapes};

fn billows(seed: u32) -> patterns::Billows {
    patterns::Billows { seed, puffs: 4, contrast: 0.55, highlight: 0.0, ..Default::default() }
}

/// Dust has no billows: it is ragged and grainy.
fn grit(seed: u32) -> patterns::Wisps {
    patterns::Wisps { roughness: 0.62, curl: 0.2, veils: 4, ..wisps(seed) }
}

/// A size that leaps from `first` and then creeps on to 1, as a blast's does. It has leapt by the share `leap` of its life.
fn blast(first: f32, leap: f32) -> Curve {
    let point = |share: f32| {
        (
            share,
            ((first + (1.0 - first) * (0.72 * (1.0 - (-3.0 * share / leap).exp()) + 0.28 * share)) * 100.0).round()
                / 100.0,
        )
    };
    Curve::new(
        [0.0, 0.15 * leap, 0.35 * leap, 0.6 * leap, leap, 2.0 * leap, 1.0]
            .map(|share| point((share * 1000.0).round() / 1000.0)),
    )
}

/// A cloud of lit puffs.
fn cloud(life: Life, contact_fade: f32) -> Smoke {
    Smoke {
        base: layer(billows(1), [0.8, 0.8], [0.0, 0.05]),
        detail: layer(billows(2), [1.15, 1.15], [0.02, 0.11]),
        erosion: 0.6,
        max_density: 0.66,
        softness: 0.4,
        scatter: 0.45,
        trim_hidden: true,
        roll: 0.25,
        wind: 0.12,
        lit: true,
        smoky_inside: contact_fade > 0.0,
        common: Common {
            facing: Facing::Camera,
            fade_near: 1.2,
            contact_fade,
            desync: true,
            life,
            ..Common::default()
        },
        ..Smoke::default()
    }
}

fn flash_life(duration: f32) -> Life {
    let strength = Curve::new([(0.0, 1.0), (0.12, 0.8), (0.3, 0.3), (0.6, 0.08), (1.0, 0.0)]);
    Life { duration: Some(duration), strength, ..Life::default() }
}

/// A glow that is at its brightest in its first frame.
fn flash(color: Color, intensity: f32, duration: f32, pattern: impl Into<crate::Pattern>) -> Glow {
    let common = Common { fade_near: 0.3, loose_order: true, life: flash_life(duration), ..Common::default() };
    Glow { texture: texture(pattern), color, intensity, bias: 1.0, on: 0.0, blend: Blend::Add, ..lamp(common) }
}

fn thrown(sparks: Sparks) -> Sparks {
    let life = Life { duration: Some(sparks.lifetime), ..Life::default() };
    Sparks { common: Common { life, ..sparks.common.clone() }, ..sparks }
}

pub(super) fn explosion() -> Vec<Ingredient> {
    let life = Life {
        duration: Some(3.2),
        size: blast(0.2, 0.085),
        strength: Curve::new([(0.0, 1.0), (0.45, 1.0), (0.75, 0.72), (1.0, 0.0)]),
        ..Life::default()
    };
    let fireball = Smoke {
        color: Color::rgba(0.2, 0.185, 0.18, 1.0),
        ramp: Ramp::new([
            (0.0, Color::rgba(0.02, 0.003, 0.0, 0.0)),
            (0.16, Color::rgba(0.06, 0.006, 0.001, 0.8)),
            (0.36, Color::rgba(0.42, 0.04, 0.003, 1.0)),
            (0.54, Color::rgba(0.75, 0.17, 0.012, 1.0)),
            (0.74, Color::rgba(0.95, 0.42, 0.06, 1.0)),
            (1.0, Color::rgba(1.0, 0.8, 0.42, 1.0)),
        ]),
        flame: 1.8,
        heat_over_life: Curve::new([
            (0.0, 2.8),
            (0.025, 2.1),
            (0.06, 1.7),
            (0.13, 1.38),
            (0.25, 1.05),
            (0.4, 0.6),
            (0.5, 0.0),
        ]),
        erosion_over_life: Curve::new([(0.0, 1.0), (0.3, 1.0), (0.65, 1.2), (1.0, 1.7)]),
        rise: 0.75,
        blast: 2.8,
        erosion: 0.68,
        softness: 0.3,
        ..cloud(life, 0.35)
    };
    let sparks = Sparks {
        lifetime: 1.5,
        speed: 17.0,
        variety: 0.75,
        angle: 100.0,
        drag: 2.0,
        size: 0.04,
        stretch: 0.04,
        ..sparks_of_fire()
    };
    let mut glow = flash(Color::rgb(1.0, 0.5, 0.18), 2.4, 0.4, patterns::Halo { core: 0.12, halo: 0.5, size: 64 });
    // Its rim fades from sight first.
    glow.common.life.size = Curve::new([(0.15, 1.0), (0.5, 0.7), (1.0, 0.4)]);
    let dust = Sparks {
        texture: texture(grit(1)),
        color: Color::rgba(0.36, 0.3, 0.23, 0.75),
        erosion: 0.4,
        softness: 0.8,
        cover: 1.0,
        lit: true,
        lifetime: 1.4,
        speed: 13.5,
        variety: 0.25,
        angle: 89.0,
        hollow: 0.96,
        gravity: 0.0,
        drag: 4.0,
        wind: 0.5,
        bounce: 0.0,
        size: 0.6,
        growth: 2.6,
        spin: 0.08,
        min_pixels: 0.0,
        common: Common { fade_near: 1.2, contact_fade: 0.3, loose_order: true, desync: true, ..Common::default() },
        ..Sparks::default()
    };
    let debris = Sparks {
        color: Color::rgb(0.06, 0.052, 0.045),
        erosion: 0.9,
        softness: 0.05,
        lifetime: 3.0,
        speed: 9.0,
        variety: 0.7,
        angle: 70.0,
        hollow: 0.3,
        gravity: 9.8,
        drag: 0.9,
        wind: 0.0,
        bounce: 0.3,
        size: 0.22,
        growth: 0.9,
        spin: 0.6,
        common: Common { contact_fade: 0.02, ..dust.common.clone() },
        ..dust.clone()
    };
    vec![
        ingredient("dust", thrown(dust), shapes::Sparks { count: 10, height: 0.3, ..Default::default() }),
        ingredient(
            "debris",
            thrown(debris),
            shapes::Sparks { count: 30, radius: 0.3, height: 0.3, ..Default::default() },
        ),
        ingredient(
            "fireball",
            fireball,
            shapes::Puffs { count: 7, spread: Vec3::new(1.55, 1.17, 1.55), height: 1.25, size: 3.0, tiles: 0.72 },
        ),
        ingredient(
            "sparks",
            thrown(sparks),
            shapes::Sparks { count: 70, radius: 0.2, height: 0.2, ..Default::default() },
        ),
        ingredient("flash", glow, shapes::Lamp { size: 5.0, center: Vec3::Y * 0.4 }),
        firelight(40.0, 8.0, Vec3::Y * 0.55, 0.0, flash_life(1.3)),
    ]
}

pub(super) fn dust_burst() -> Vec<Ingredient> {
    let strength = Curve::new([(0.0, 1.0), (0.25, 0.85), (0.6, 0.45), (1.0, 0.0)]);
    let dust = Smoke {
        base: layer(grit(1), [0.8, 0.8], [0.0, 0.05]),
        detail: layer(grit(2), [1.15, 1.15], [0.02, 0.11]),
        color: Color::rgba(0.62, 0.49, 0.34, 1.0),
        erosion_over_life: Curve::new([(0.0, 0.9), (1.0, 1.5)]),
        softness: 1.0,
        rise: 0.15,
        wind: 0.2,
        ..cloud(Life { duration: Some(1.7), size: blast(0.15, 0.22), strength, ..Life::default() }, 0.12)
    };
    vec![ingredient(
        "dust",
        dust,
        shapes::Puffs { count: 8, spread: Vec3::new(1.15, 0.16, 1.15), height: 0.42, size: 1.65, tiles: 0.55 },
    )]
}

pub(super) fn muzzle_flash() -> Vec<Ingredient> {
    let life = Life {
        duration: Some(0.075),
        size: Curve::new([(0.0, 0.8), (0.35, 1.0), (1.0, 1.1)]),
        strength: Curve::new([(0.0, 1.0), (0.4, 0.85), (1.0, 0.0)]),
        ..Life::default()
    };
    let streaks = |seed| patterns::Flame { seed, ..Default::default() };
    let jet = Smoke {
        base: layer(streaks(3), [1.3, 0.14], [0.0, 2.0]),
        detail: layer(streaks(4), [1.9, 0.2], [0.0, 3.0]),
        erosion: 0.55,
        erosion_over_life: Curve::new([(0.0, 0.8), (1.0, 1.7)]),
        ramp: Ramp::new([
            (0.0, Color::rgb(0.5, 0.1, 0.005)),
            (0.2, Color::rgb(0.9, 0.35, 0.04)),
            (0.45, Color::rgb(1.0, 0.8, 0.4)),
        ]),
        intensity: 1.8,
        additive: 0.3,
        wind: 0.0,
        lag: 0.0,
        ..flames([6.0, 9.0], Common { upright: false, life, ..rising(0.1) })
    };
    let strength = Curve::new([(0.0, 0.0), (0.08, 0.5), (0.5, 0.22), (1.0, 0.0)]);
    let mut smoke = Smoke {
        color: Color::rgba(1.2, 1.2, 1.25, 0.6),
        softness: 1.0,
        rise: 0.25,
        ..cloud(Life { duration: Some(0.6), size: blast(0.35, 0.3), strength, ..Life::default() }, 0.0)
    };
    smoke.common.fade_near = 0.3;
    let petals = Sparks {
        ramp: Ramp::new([(0.0, Color::rgb(1.0, 0.62, 0.2)), (1.0, Color::rgb(0.8, 0.22, 0.015))]),
        intensity: 1.8,
        cover: 0.5,
        erosion: 0.01,
        softness: 0.9,
        lifetime: 0.075,
        speed: 38.0,
        variety: 0.5,
        angle: 62.0,
        hollow: 0.6,
        gravity: 0.0,
        drag: 100.0,
        size: 0.05,
        stretch: 0.075,
        common: Common { fade_near: 0.1, desync: true, ..Common::default() },
        ..Sparks::default()
    };
    let star = patterns::Star { seed: 3, points: 5, halo: 0.3, spikes: 0.7, size: 128, ..Default::default() };
    vec![
        ingredient(
            "smoke",
            smoke,
            shapes::Puffs { count: 3, spread: Vec3::new(0.04, 0.2, 0.04), height: 0.3, size: 0.3, tiles: 0.5 },
        ),
        ingredient("flame", jet, shapes::Flame { height: 0.58, width: 0.2, taper: 0.12, tongue_size: 1.2 }),
        ingredient("petals", thrown(petals), shapes::Sparks { count: 9, height: 0.02, ..Default::default() }),
        ingredient(
            "flash",
            flash(Color::rgb(1.0, 0.55, 0.2), 2.0, 0.075, star),
            shapes::Lamp { size: 0.7, center: Vec3::Y * 0.06 },
        ),
        firelight(2.5, 3.5, Vec3::Y * 0.2, 0.0, flash_life(0.075)),
    ]
}

pub(super) fn smoke_grenade() -> Vec<Ingredient> {
    let white = Color::rgba(0.62, 0.64, 0.66, 1.0);
    // A screen is smooth, and has none of soot's small dark clefts.
    let smooth = |seed| patterns::Billows { roughness: 0.3, contrast: 0.2, ..billows(seed) };
    let strength = Curve::new([(0.0, 0.0), (0.04, 0.9), (0.15, 1.0), (0.65, 0.95), (0.85, 0.55), (1.0, 0.0)]);
    let screen = Smoke {
        base: layer(smooth(1), [0.8, 0.8], [0.0, 0.05]),
        detail: layer(smooth(2), [1.15, 1.15], [0.02, 0.11]),
        color: white,
        erosion: 0.5,
        erosion_over_life: Curve::new([(0.0, 1.1), (0.2, 0.9), (0.6, 1.0), (1.0, 2.0)]),
        softness: 0.78,
        roll: 0.5,
        rise: 0.05,
        wind: 0.03,
        ..cloud(Life { duration: Some(16.0), delay: 0.25, size: blast(0.12, 0.3), strength, ..Life::default() }, 0.45)
    };
    let life = Life { duration: Some(5.0), manner: Manner::Rise, coming: 0.4, going: 1.5, ..Life::default() };
    let jet = Smoke {
        base: layer(smooth(1), [0.9, 0.8], [0.02, 0.8]),
        detail: layer(wisps(8), [1.2, 0.9], [-0.03, 1.2]),
        color: white,
        erosion: 0.55,
        max_density: 0.66,
        softness: 0.7,
        wind: 0.1,
        lit: true,
        common: Common { contact_fade: 0.05, life, ..rising(0.6) },
        ..Smoke::default()
    };
    vec![
        ingredient(
            "jet",
            jet,
            shapes::Plume { height: 1.9, foot_width: 0.12, top_width: 1.7, fade_in: 0.02, ..Default::default() },
        ),
        ingredient(
            "cloud",
            screen,
            shapes::Puffs { count: 9, spread: Vec3::new(2.9, 0.8, 2.9), height: 1.5, size: 4.8, tiles: 0.7 },
        ),
    ]
}

pub(super) fn sparks() -> Vec<Ingredient> {
    let sparks =
        Sparks { lifetime: 1.1, speed: 6.0, variety: 0.75, angle: 65.0, drag: 1.2, size: 0.018, ..sparks_of_fire() };
    let glow = flash(Color::rgb(1.0, 0.65, 0.3), 1.2, 0.14, patterns::Halo { core: 0.12, halo: 0.5, size: 64 });
    vec![
        ingredient(
            "sparks",
            thrown(sparks),
            shapes::Sparks { count: 60, radius: 0.02, height: 0.02, ..Default::default() },
        ),
        ingredient("flash", glow, shapes::Lamp { size: 0.6, center: Vec3::Y * 0.04 }),
    ]
}
