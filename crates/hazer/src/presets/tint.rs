//! Tints for presets that have a strong colour of their own.
//!
//! A tint multiplies, and orange flames or a red lamp have almost no blue to multiply. So a saturated tint
//! takes the place of such a preset's colour, and a pale or grey one still only multiplies.

use std::sync::OnceLock;

use glam::Vec3;

use super::Preset;
use crate::math::smoothstep;
use crate::{Color, Effect, FIRE_COLOR, Material};

/// A tint begins to replace a colour at the first saturation, and has replaced it at the second.
const REPLACING: [f32; 2] = [0.15, 0.5];
/// Steps in each channel of a hue. Fires whose tints round to one hue share their draws.
const HUE_STEPS: f32 = 16.0;

/// A fire preset in one of a limited number of hues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TintedFire {
    preset: Preset,
    /// The square root of each channel, in steps.
    hue: [u8; 3],
}

/// How much of a preset's own colour a tint replaces, in 0..1.
fn replaced_by(hue: Vec3) -> f32 {
    smoothstep(REPLACING[0], REPLACING[1], 1.0 - hue.min_element())
}

impl TintedFire {
    /// The preset that it is a variant of.
    pub fn preset(self) -> Preset {
        self.preset
    }

    /// The preset with flames of this hue, and its smoke tinted.
    pub fn effect(self) -> Effect {
        self.applied_to(self.preset.effect())
    }

    /// The same for another form of its preset, such as a burning mesh.
    pub fn applied_to(self, effect: Effect) -> Effect {
        let hue = Vec3::from(self.hue.map(|steps| (f32::from(steps) / HUE_STEPS).powi(2)));
        let flames = (FIRE_COLOR.to_rgb() * hue).lerp(hue, replaced_by(hue));
        let mut effect = effect.with_fire_color(Color(flames.extend(1.0)));
        for part in effect.parts.iter_mut().filter(|part| part.material.has_smoke_color()) {
            part.material.color_mut().0 *= hue.extend(1.0);
        }
        effect
    }
}

impl Preset {
    /// For a host's tint: the effect to draw in place of this preset, if any, and the tint for its placement.
    pub fn tinted(self, tint: Color) -> (Option<TintedFire>, Color) {
        let brightness = tint.to_rgb().max_element();
        let hue = tint.to_rgb().max(Vec3::ZERO) / brightness;
        if !(brightness > 0.0 && hue.is_finite() && replaced_by(hue) > 0.0) {
            return (None, tint);
        }
        match self.own_color() {
            OwnColor::Fire => {
                let hue = hue.to_array().map(|channel| (channel.sqrt() * HUE_STEPS).round() as u8);
                (Some(TintedFire { preset: self, hue }), Color(Vec3::splat(brightness).extend(tint.0.w)))
            }
            OwnColor::Light(own) => {
                (None, Color(tint.0 * Vec3::ONE.lerp(own.max_element() / own, replaced_by(hue)).extend(1.0)))
            }
            OwnColor::None => (None, tint),
        }
    }

    fn own_color(self) -> OwnColor {
        // A host asks for every object that moves, and a recipe allocates.
        static KNOWN: [OnceLock<OwnColor>; Preset::ALL.len()] = [const { OnceLock::new() }; Preset::ALL.len()];
        *KNOWN[self as usize].get_or_init(|| match &self.recipe()[..] {
            parts if parts.iter().any(|part| part.material.flame_color().is_some()) => OwnColor::Fire,
            [first, ..] if !matches!(first.material, Material::Smoke(_)) => {
                OwnColor::Light(first.material.color().to_rgb())
            }
            _ => OwnColor::None,
        })
    }
}

#[derive(Clone, Copy)]
enum OwnColor {
    Fire,
    /// No preset's has a channel of 0.
    Light(Vec3),
    None,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blue_tint_makes_every_preset_blue_and_a_grey_one_only_dims() {
        for &preset in Preset::ALL {
            let grey = Color::rgb(0.5, 0.5, 0.5);
            assert_eq!(preset.tinted(grey), (None, grey));
            let (fire, tint) = preset.tinted(Color::rgb(0.02, 0.1, 1.0));
            let effect = fire.map_or_else(|| preset.effect(), TintedFire::effect);
            let flames = effect.parts.iter().find_map(|part| part.material.flame_color());
            let drawn = flames.unwrap_or(effect.parts[0].material.color()).to_rgb() * tint.to_rgb();
            assert!(drawn.z > 0.3 && drawn.z > 4.0 * drawn.x.max(drawn.y), "{preset:?}: {drawn}");
        }
    }
}
