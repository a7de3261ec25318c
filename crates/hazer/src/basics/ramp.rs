//! Colour ramps.

use glam::Vec4;

use crate::basics::color::{srgb_encode, to_byte};
use crate::{Color, ColorSpace, Image};

/// Colours along 0..1, blended in between. A ramp without stops is off.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Ramp {
    /// Positions, in rising order, with their colours. All numbers lie in 0..1.
    pub stops: Vec<(f32, Color)>,
}

impl Ramp {
    /// Texels in the ramp's texture.
    const WIDTH: u32 = 256;

    /// A ramp through these positions and colours.
    pub fn new(stops: impl Into<Vec<(f32, Color)>>) -> Self {
        Self { stops: stops.into() }
    }

    /// The colour at a position; white for a ramp without stops.
    pub fn at(&self, position: f32) -> Vec4 {
        let next = self.stops.partition_point(|stop| stop.0 <= position);
        match (self.stops[..next].last(), self.stops.get(next)) {
            (Some(from), Some(to)) => from.1.0.lerp(to.1.0, (position - from.0) / (to.0 - from.0)),
            (Some(end), None) | (None, Some(end)) => end.1.0,
            (None, None) => Vec4::ONE,
        }
    }

    /// One row of texels that a material in `space` reads back as these colours.
    pub(crate) fn image(&self, space: ColorSpace) -> Image {
        Image::from_fn(Self::WIDTH, 1, |x, _| {
            let color = self.at(x as f32 / (Self::WIDTH - 1) as f32);
            let stored = match space {
                ColorSpace::Linear => color.truncate().map(srgb_encode).extend(color.w),
                ColorSpace::Gamma => color,
            };
            stored.to_array().map(to_byte)
        })
    }
}
