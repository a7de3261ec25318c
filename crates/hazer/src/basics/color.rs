//! Colours and colour spaces.

use glam::{Vec3, Vec4};

use super::choice;

choice! {
    /// What the numbers of a scene or material mean.
    pub enum ColorSpace {
        /// Textures are decoded from sRGB, blending is linear, and the picture is encoded to sRGB.
        Linear = "linear",
        /// Nothing is converted.
        Gamma = "gamma",
    }
}

/// Red, green, blue and alpha, used as they stand in the colour space of their owner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Color(pub Vec4);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);

    /// An opaque colour.
    pub const fn rgb(red: f32, green: f32, blue: f32) -> Self {
        Self::rgba(red, green, blue, 1.0)
    }

    /// A colour with alpha.
    pub const fn rgba(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self(Vec4::new(red, green, blue, alpha))
    }

    /// sRGB bytes, as a colour picker shows them, converted for use in `space`.
    pub fn from_srgb8(bytes: [u8; 4], space: ColorSpace) -> Self {
        let color = Vec4::from(bytes.map(|byte| f32::from(byte) / 255.0));
        match space {
            ColorSpace::Linear => Self(color.truncate().map(srgb_decode).extend(color.w)),
            ColorSpace::Gamma => Self(color),
        }
    }

    /// Its `#rrggbb` or `#rrggbbaa`, if its numbers could be those of a colour picker: whole, and
    /// from 0 to 255. An alpha of 1 stands for none.
    pub fn hex_if_bytes(self) -> Option<String> {
        let channels = &self.to_array()[..if self.0.w > 1.0 { 4 } else { 3 }];
        let digits = |&channel: &f32| (f32::from(channel as u8) == channel).then(|| format!("{:02x}", channel as u8));
        Some(format!("#{}", channels.iter().map(digits).collect::<Option<String>>()?))
    }

    /// Red, green and blue.
    pub fn to_rgb(self) -> Vec3 {
        self.0.truncate()
    }

    /// Red, green, blue and alpha.
    pub fn to_array(self) -> [f32; 4] {
        self.0.to_array()
    }
}

/// Turns an sRGB value into linear light.
pub fn srgb_decode(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Turns linear light into an sRGB value.
pub fn srgb_encode(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Rounds a value in 0..1 to a byte.
pub(crate) fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
