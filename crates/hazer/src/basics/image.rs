//! Pixels in memory, and their mipmaps.

use std::sync::LazyLock;

use glam::Vec4;

use crate::basics::color::{srgb_decode, srgb_encode, to_byte};
use crate::{ColorSpace, Invalid, limits};

/// 8-bit RGBA pixels, top row first. Colour is never premultiplied by alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
}

static DECODED: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| srgb_decode(byte as f32 / 255.0)));

impl Image {
    /// Wraps `width × height × 4` bytes.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, Invalid> {
        let sides = 1.0..=f64::from(limits::TEXTURE_SIDE);
        Invalid::unless_within("width", [width], &sides)?;
        Invalid::unless_within("height", [height], &sides)?;
        let expected = width as usize * height as usize * 4;
        if rgba.len() != expected {
            let problem = format!("must hold {expected} bytes, but holds {}", rgba.len());
            return Err(Invalid::new("rgba", problem));
        }
        Ok(Self { width, height, rgba })
    }

    pub(crate) fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
        for y in 0..height {
            for x in 0..width {
                rgba.extend_from_slice(&pixel(x, y));
            }
        }
        Self { width, height, rgba }
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The bytes, four a pixel.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The pixel in column `x` of row `y`.
    ///
    /// # Panics
    /// If it lies outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.width && y < self.height, "pixel outside the image");
        self.rgba.as_chunks().0[(y * self.width + x) as usize]
    }

    /// The next smaller mipmap, or `None` at one pixel. In linear space it averages light, not bytes.
    pub fn halved(&self, space: ColorSpace) -> Option<Self> {
        if self.width == 1 && self.height == 1 {
            return None;
        }
        let decoded = &*DECODED;
        let read = |x, y| {
            let bytes = self.pixel(x, y);
            let stored = Vec4::from(bytes.map(f32::from)) / 255.0;
            match space {
                ColorSpace::Linear => Vec4::from(bytes.map(|b| decoded[b as usize])).with_w(stored.w),
                ColorSpace::Gamma => stored,
            }
        };
        let (columns, rows) = (footprints(self.width), footprints(self.height));
        Some(Self::from_fn(columns.len() as u32, rows.len() as u32, |x, y| {
            let mut mean = Vec4::ZERO;
            for &(row, row_weight) in rows[y as usize].iter().filter(|tap| tap.1 > 0.0) {
                for &(column, weight) in columns[x as usize].iter().filter(|tap| tap.1 > 0.0) {
                    mean += read(column, row) * (weight * row_weight);
                }
            }
            if space == ColorSpace::Linear {
                mean = mean.truncate().map(srgb_encode).extend(mean.w);
            }
            mean.to_array().map(to_byte)
        }))
    }
}

/// For each texel of a halved side, the texels under it and their shares. An odd side needs three.
fn footprints(side: u32) -> Vec<[(u32, f32); 3]> {
    let half = (side / 2).max(1);
    (0..half)
        .map(|i| {
            let shares = match side {
                1 => [1.0, 0.0, 0.0],
                even if even % 2 == 0 => [0.5, 0.5, 0.0],
                odd => [half - i, half, i + 1].map(|share| share as f32 / odd as f32),
            };
            [0, 1, 2].map(|tap| (2 * i + tap, shares[tap as usize]))
        })
        .collect()
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mipmaps_average_light_and_ignore_alpha() {
        let image = Image::new(2, 1, vec![255, 255, 255, 0, 0, 0, 0, 255]).unwrap();
        assert_eq!(image.halved(ColorSpace::Linear).unwrap().rgba(), [188, 188, 188, 128]);
        assert_eq!(image.halved(ColorSpace::Gamma).unwrap().rgba(), [128; 4]);
    }

    #[test]
    fn an_odd_side_loses_no_texel() {
        let image = Image::from_fn(5, 1, |x, _| [if x == 4 { 250 } else { 0 }; 4]);
        let half = image.halved(ColorSpace::Gamma).unwrap();
        assert_eq!((half.pixel(0, 0), half.pixel(1, 0)), ([0; 4], [100; 4]));
    }
}
