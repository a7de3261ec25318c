//! Lit air.

use super::lamps::lamp;
use super::vapor::wisps;
use super::{Ingredient, ingredient, layer, swaying, texture};
use crate::{Blend, Color, Common, Facing, Glow, Shaft, Wrap, patterns, shapes};

fn lit_air(fade_near: f32, contraction: f32, common: Common) -> Shaft {
    Shaft {
        contraction,
        contraction_onset: 0.03,
        cutoff: 0.07,
        blend: Blend::Soft,
        common: Common { fade_near, contact_fade: 0.8, dither: true, desync: true, ..common },
        ..Shaft::default()
    }
}

fn about_axis() -> Common {
    Common { facing: Facing::Axis, ..Common::default() }
}

pub(super) fn fog_sheet() -> Vec<Ingredient> {
    let haze = patterns::Dust { seed: 11, haze: 1.0, motes: 0.0, size: 128 };
    let fog = Shaft {
        texture: texture(wisps(9)),
        wrap: Wrap::Repeat,
        intensity: 0.4,
        lit: true,
        cover: 1.0,
        color: Color::rgb(0.74, 0.78, 0.82),
        dust: swaying(layer(haze, [1.0, 0.6], [0.015, 0.006]), 0.02, 0.07),
        ..lit_air(6.2, 3.5, Common { edge_fade: 90.0, ..Common::default() })
    };
    vec![ingredient("fog", fog, shapes::FogSheet { drifts: 0.55, ..Default::default() })]
}

pub(super) fn window_shaft() -> Vec<Ingredient> {
    let sun = Shaft {
        texture: texture(patterns::Rays { seed: 1, contrast: 0.35, peak: 0.1, softness: 0.7, ..Default::default() }),
        intensity: 1.0,
        color: Color::rgb(1.0, 0.86, 0.62),
        end_tint: Color::rgb(1.0, 0.85, 0.7),
        dust: layer(patterns::Dust::default(), [1.0, 2.4], [0.017, -0.011]),
        dust_amount: 0.6,
        glare: 1.0,
        ..lit_air(4.0, 1.42, about_axis())
    };
    vec![ingredient("sunlight", sun, shapes::WindowShaft::default())]
}

/// The air round a lamp. The nearest metre of it is left out, so that whoever holds the lamp can see.
fn lamplit_air(color: Color, intensity: f32) -> Shaft {
    let common = Common { fade_near: 0.9, dither: true, desync: true, ..Common::default() };
    Shaft { solid: true, color, intensity, blend: Blend::Soft, common, ..Shaft::default() }
}

pub(super) fn lantern() -> Vec<Ingredient> {
    let warm = Color::rgb(1.0, 0.68, 0.36);
    let bulb = Glow {
        texture: texture(patterns::Halo { core: 0.1, halo: 0.12, size: 64 }),
        color: warm,
        intensity: 4.0,
        bias: 1.0,
        on: 0.0,
        blend: Blend::Add,
        ..lamp(Common { fade_near: 0.5, toward_camera: 0.25, ..Common::default() })
    };
    vec![
        ingredient("air", Shaft { blend: Blend::Add, ..lamplit_air(warm, 0.05) }, shapes::Bulb::default()),
        ingredient("bulb", bulb, shapes::Lamp { size: 1.0, ..Default::default() }),
    ]
}

pub(super) fn spotlight() -> Vec<Ingredient> {
    let white = Color::rgb(0.85, 0.92, 1.0);
    let beam = Shaft {
        dust: layer(patterns::Dust { motes: 0.0, size: 128, ..Default::default() }, [0.8, 1.0], [0.011, 0.023]),
        dust_amount: 0.5,
        glare: 0.9,
        ..lamplit_air(white, 0.24)
    };
    let lens = Glow {
        texture: texture(patterns::Star::default()),
        color: white,
        intensity: 3.0,
        bias: 1.0,
        on: 0.0,
        beam_angle: Some(110.0),
        ..lamp(Common { fade_near: 0.8, toward_camera: 0.4, ..Common::default() })
    };
    vec![
        ingredient("beam", beam, shapes::Beam::default()),
        ingredient("lens", lens, shapes::Lamp { size: 2.0, ..Default::default() }),
    ]
}
