//! Gives a grey texture with alpha the slopes of its puffs, so that one read serves colour, density and light.

use glam::Vec2;

use crate::basics::color::to_byte;
use crate::{ColorSpace, Image, srgb_decode};

/// Slopes are measured across these shares of a tile, each with its weight. Large puffs count most.
const SCALES: [(f32, f32); 3] = [(0.004, 0.55), (0.012, 0.8), (0.035, 1.0)];
/// The usual length of a stored slope, where 1 is the most.
const USUAL_SLOPE: f32 = 0.55;

/// Its grey in red, the way that its density falls in green and blue, and its alpha.
pub(super) fn with_relief(image: &Image, space: ColorSpace) -> Image {
    let (width, height) = (image.width() as i32, image.height() as i32);
    let density = |x: i32, y: i32| f32::from(image.pixel(x.rem_euclid(width) as u32, y.rem_euclid(height) as u32)[3]);
    let slope = |index: i32| {
        let (x, y) = (index % width, index / width);
        let across = |(share, weight): (f32, f32)| {
            let [right, down] = [width, height].map(|side| ((share * side as f32).round() as i32).max(1));
            Vec2::new(density(x - right, y) - density(x + right, y), density(x, y - down) - density(x, y + down))
                * weight
        };
        SCALES.into_iter().map(across).sum::<Vec2>()
    };
    let slopes: Vec<Vec2> = (0..width * height).map(slope).collect();
    let usual =
        (slopes.iter().map(|slope| f64::from(slope.length())).sum::<f64>() / slopes.len() as f64).max(1e-6) as f32;
    Image::from_fn(image.width(), image.height(), |x, y| {
        let [grey, .., alpha] = image.pixel(x, y);
        let slope = slopes[(y * image.width() + x) as usize] * USUAL_SLOPE / usual;
        let [across, down] = (0.5 + 0.5 * slope / (1.0 + 0.5 * slope.length_squared()).sqrt()).to_array().map(to_byte);
        [
            if space == ColorSpace::Linear { to_byte(srgb_decode(f32::from(grey) / 255.0)) } else { grey },
            across,
            down,
            alpha,
        ]
    })
}
