//! Things that rise: plumes and flames.
//!
//! From the side a column is one card. No card can turn smoothly through the view from above, so
//! there a few level discs take over, each with its texture flowing away from the middle.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::LENGTHS;
use super::builder::{Builder, Corner, around, steps};
use crate::math::smoothstep;
use crate::params::{FRACTION, params};
use crate::{Color, MeshData, Role, Volume};

/// Where the card's columns lie, from its left edge to its right.
const ACROSS: [f32; 7] = [-1.0, -0.7, -0.35, 0.0, 0.35, 0.7, 1.0];
/// Where its rows lie. They are closer at the foot, where everything changes fastest.
const ALONG: [f32; 13] = [0.0, 0.025, 0.06, 0.11, 0.18, 0.27, 0.37, 0.48, 0.59, 0.7, 0.8, 0.9, 1.0];

/// A column at one height.
struct Slice {
    center: Vec3,
    half_width: f32,
    /// Metres that one tile of the texture covers.
    tile: f32,
    /// How many times higher than wide the pattern is drawn.
    stretch: f32,
    color: Vec3,
}

/// `slice` takes the share of the height. `outline` takes that and the place across, in −1..1,
/// and gives the vertex alpha. `caps` are the discs' heights.
fn column(slice: impl Fn(f32) -> Slice, outline: impl Fn(f32, f32) -> f32, caps: &[f32], cap_size: f32) -> MeshData {
    let height = slice(1.0).center.y - slice(0.0).center.y;
    // Tiles passed on the way up. Where tiles are larger, puffs are larger and rise faster.
    let tile_height = |slice: Slice| slice.tile * slice.stretch.sqrt();
    let climbed = |along: f32| {
        (0..16).map(|i| along * height / 16.0 / tile_height(slice(along * (i as f32 + 0.5) / 16.0))).sum::<f32>()
    };
    let mut builder = Builder::default();

    for (index, &along) in caps.iter().enumerate() {
        let Slice { center, half_width, tile, color, .. } = slice(along);
        let outward = around(index as f32 * 0.382);
        let radius = half_width * cap_size;
        builder.grid(Role::Cap, steps(8), [0.0, 0.5, 1.0], |turn, ring| {
            let local = around(turn) * ring * radius + Vec2::Y * 0.3 * radius;
            let level = outward.rotate(local);
            Corner {
                position: center + Vec3::new(level.x, 0.0, level.y),
                normal: Vec3::Y,
                uv: Vec2::new(local.x, -local.y) / tile + index as f32 * Vec2::new(0.37, 0.61),
                color: color.extend(outline(along, ring)),
                pivot: center,
            }
        });
    }
    builder.grid(Role::Card, ACROSS, ALONG, |across, along| {
        let Slice { center, half_width, tile, stretch, color } = slice(along);
        Corner {
            position: center + Vec3::X * across * half_width,
            normal: Vec3::Z,
            uv: Vec2::new(0.5 + across * half_width / tile * stretch.sqrt(), -climbed(along)),
            color: color.extend(outline(along, across)),
            pivot: center,
        }
    });

    let [foot, top] = [0.0, 1.0].map(&slice);
    let radii = [foot.half_width, 0.6 * top.half_width];
    MeshData { volume: Some(Volume { start: foot.center, end: top.center, radii, section: None }), ..builder.data }
}

params! {
    /// A column of smoke that flares and bends as it rises.
    pub struct Plume {
        /// From the foot to the last trace.
        height: f32 = 6.0, "m", LENGTHS;
        /// The width at the foot.
        foot_width: f32 = 1.0, "m", LENGTHS;
        /// The width at the top.
        top_width: f32 = 3.6, "m", LENGTHS;
        /// Where its foot lies.
        foot: Vec3 = Vec3::ZERO, "m", -10_000.0..=10_000.0;
        /// How far the top lies from the foot in X and Z, without wind.
        bend: Vec2 = Vec2::ZERO, "m", -10_000.0..=10_000.0;
        /// The size of puffs, relative to the width.
        puff_size: f32 = 1.0, "", 0.05..=20.0;
        /// The colour at the foot, as of a fire below.
        foot_color: Color = Color::WHITE, "", FRACTION;
        /// The colour above that.
        top_color: Color = Color::WHITE, "", FRACTION;
        /// The share of the height at which the foot's colour is gone.
        color_height: f32 = 0.4, "", 0.01..=1.0;
        /// How many times higher than wide puffs are at the foot, which makes tongues of a fire's. They are round again by `color_height`.
        foot_stretch: f32 = 1.0, "", 1.0..=20.0;
        /// The share of the height over which the smoke appears.
        fade_in: f32 = 0.06, "", 0.01..=1.0;
    }
}

impl Plume {
    pub(super) fn build(&self) -> MeshData {
        let slice = |along: f32| {
            let width = self.foot_width + (self.top_width - self.foot_width) * along.powf(0.85);
            let heat = (1.0 - along / self.color_height).max(0.0).powf(1.3);
            // Blending by ratio passes from fire through brown; blending by difference, through pink.
            let color =
                (self.foot_color.to_rgb() + 1e-4).powf(heat) * (self.top_color.to_rgb() + 1e-4).powf(1.0 - heat);
            Slice {
                center: self.foot + (self.bend * along * along).extend(self.height * along).xzy(),
                half_width: width / 2.0,
                tile: 1.25 * self.puff_size * width.powf(0.7) * self.top_width.powf(0.3),
                stretch: self.foot_stretch.powf(heat.sqrt()),
                color: color.min(Vec3::ONE),
            }
        };
        let outline = |along: f32, across: f32| {
            let appeared = smoothstep(0.0, self.fade_in, along);
            appeared * (1.0 - along.powf(3.0)) * (1.0 - across.abs().powf(1.8))
        };
        column(slice, outline, &[0.12, 0.3, 0.45, 0.58, 0.68], 1.1)
    }
}

params! {
    /// A flame with a round foot and a narrowing tip. Its vertex alpha is heat.
    pub struct Flame {
        /// From the foot to the highest lick.
        height: f32 = 1.4, "m", LENGTHS;
        /// The greatest width.
        width: f32 = 1.0, "m", LENGTHS;
        /// The width at the top, relative to that.
        taper: f32 = 0.55, "", 0.05..=2.0;
        /// The size of tongues, relative to the width.
        tongue_size: f32 = 1.0, "", 0.05..=20.0;
    }
}

impl Flame {
    pub(super) fn build(&self) -> MeshData {
        let slice = |along: f32| {
            let belly = 0.7 + 0.3 * smoothstep(0.0, 0.18, along);
            Slice {
                center: Vec3::Y * self.height * along,
                half_width: self.width / 2.0 * belly * (1.0 + (self.taper - 1.0) * along),
                // Gas speeds up as it rises.
                tile: self.width * self.tongue_size * (1.0 + 0.6 * along),
                stretch: 1.0,
                color: Vec3::ONE,
            }
        };
        let outline = |along: f32, across: f32| {
            let foot = smoothstep(0.0, 0.1 + 0.14 * across * across, along);
            foot * (1.0 - along).powf(0.8) * (1.0 - across.abs().powf(1.7))
        };
        column(slice, outline, &[0.1, 0.16, 0.24, 0.34], 0.85)
    }
}
