//! Square grids of numbers that wrap around, and the noise that fills them.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2};

use crate::Random;

/// A tileable grid. Coordinates are UVs, so a pattern keeps its look at any size.
#[derive(Clone)]
pub(super) struct Field {
    size: usize,
    values: Vec<f32>,
}

/// Fractal noise: octaves of gradient noise, each twice as fine as the last.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    /// Cells of the coarsest octave, across and down.
    pub cells: UVec2,
    pub octaves: u32,
    /// Each octave's strength, relative to the one before.
    pub roughness: f32,
}

/// The UV of a texel's middle.
pub(super) fn texel_uv(x: u32, y: u32, size: u32) -> Vec2 {
    (UVec2::new(x, y).as_vec2() + 0.5) / size as f32
}

/// Rounds down. The standard `floor` is a library call on baseline x86-64.
fn cell_of(coordinate: f32) -> (i32, f32) {
    let cell = (coordinate + 4096.0) as i32 - 4096;
    (cell, coordinate - cell as f32)
}

/// Maps any number smoothly into 0..1, with slope 1/4 at 0.
pub(super) fn squash(value: f32) -> f32 {
    0.5 + 0.25 * value / (1.0 + 0.25 * value * value).sqrt()
}

impl Field {
    pub fn from_fn(size: u32, value: impl Fn(Vec2) -> f32) -> Self {
        let values = (0..size * size).map(|index| value(texel_uv(index % size, index / size, size))).collect();
        Self { size: size as usize, values }
    }

    /// Noise of mean 0 and deviation 1.
    pub fn noise(size: u32, noise: Noise, rng: &mut Random) -> Self {
        let mut sum = Self { size: size as usize, values: vec![0.0; (size * size) as usize] };
        for octave in 0..noise.octaves {
            let cells = noise.cells << octave;
            if octave == 0 || cells.max_element() * 2 <= size {
                sum.add_octave(cells, noise.roughness.powi(octave as i32), rng);
            }
        }
        sum.standardized()
    }

    fn add_octave(&mut self, cells: UVec2, weight: f32, rng: &mut Random) {
        let slopes: Vec<Vec2> = (0..cells.element_product()).map(|_| Vec2::from_angle(rng.fraction() * TAU)).collect();
        let mut axis = |cells: u32| -> Vec<([usize; 2], f32, f32)> {
            let shift = rng.fraction();
            let texel = |index: usize| {
                let (cell, t) = cell_of((index as f32 + 0.5) / self.size as f32 * cells as f32 + shift);
                let ends = [cell, cell + 1].map(|end| end as usize % cells as usize);
                (ends, t, t * t * t * (t * (6.0 * t - 15.0) + 10.0))
            };
            (0..self.size).map(texel).collect()
        };
        let (columns, rows) = (axis(cells.x), axis(cells.y));
        for (values, &(row_ends, y, ease_y)) in self.values.chunks_mut(self.size).zip(&rows) {
            let [upper, lower] = row_ends.map(|row| &slopes[row * cells.x as usize..]);
            for (value, &([left, right], x, ease_x)) in values.iter_mut().zip(&columns) {
                let edge = |row: &[Vec2], y: f32| {
                    let from = row[left].dot(Vec2::new(x, y));
                    from + (row[right].dot(Vec2::new(x - 1.0, y)) - from) * ease_x
                };
                let top = edge(upper, y);
                *value += weight * (top + (edge(lower, y - 1.0) - top) * ease_y);
            }
        }
    }

    /// The highest of `cells × cells` domes, one at a random place in each cell. `radius` is a range
    /// in cells. `height` takes 1 − r² and where in that range the dome lies.
    pub fn domes(size: u32, cells: u32, radius: [f32; 2], rng: &mut Random, height: impl Fn(f32, f32) -> f32) -> Self {
        let side = size as i32;
        let mut field = Self { size: size as usize, values: vec![0.0; (size * size) as usize] };
        let cell_size = size as f32 / cells as f32;
        for cell in 0..cells * cells {
            let corner = UVec2::new(cell % cells, cell / cells).as_vec2();
            let center = (corner + Vec2::new(rng.fraction(), rng.fraction())) * cell_size;
            let chance = rng.fraction();
            let radius = (radius[0] + (radius[1] - radius[0]) * chance) * cell_size;
            let span = |middle: f32| cell_of(middle - radius).0..=cell_of(middle + radius).0;
            for y in span(center.y) {
                let row = (y.rem_euclid(side) * side) as usize;
                for x in span(center.x) {
                    let inside =
                        1.0 - (Vec2::new(x as f32, y as f32) + 0.5).distance_squared(center) / (radius * radius);
                    if inside > 0.0 {
                        let value = &mut field.values[row + x.rem_euclid(side) as usize];
                        *value = value.max(height(inside, chance));
                    }
                }
            }
        }
        field
    }

    pub fn get(&self, x: u32, y: u32) -> f32 {
        self.values[y as usize * self.size + x as usize]
    }

    /// Reads between texels.
    pub fn sample(&self, uv: Vec2) -> f32 {
        let size = self.size as i32;
        let ends = |coordinate: f32| {
            let (cell, t) = cell_of(coordinate * size as f32 - 0.5);
            let first = cell.rem_euclid(size) as usize;
            (first, if first + 1 == self.size { 0 } else { first + 1 }, t)
        };
        let ((left, right, x), (top, bottom, y)) = (ends(uv.x), ends(uv.y));
        let row = |row: usize| {
            let values = &self.values[row * self.size..];
            values[left] + (values[right] - values[left]) * x
        };
        row(top) + (row(bottom) - row(top)) * y
    }

    pub fn plus(mut self, weight: f32, other: &Self) -> Self {
        for (value, other) in self.values.iter_mut().zip(&other.values) {
            *value += weight * other;
        }
        self
    }

    /// Shifted and scaled to mean 0 and deviation 1.
    pub fn standardized(mut self) -> Self {
        let count = self.values.len() as f64;
        let mean = (self.values.iter().map(|&value| f64::from(value)).sum::<f64>() / count) as f32;
        let variance = self.values.iter().map(|value| f64::from(value - mean).powi(2)).sum::<f64>() / count;
        let scale = (variance as f32).sqrt().max(1e-9).recip();
        for value in &mut self.values {
            *value = (*value - mean) * scale;
        }
        self
    }

    /// Pushed about by smooth noise, `amount` UV at one deviation.
    pub fn warped(&self, cells: UVec2, amount: Vec2, rng: &mut Random) -> Self {
        let size = self.size as u32;
        let noise = Noise { cells, octaves: 3, roughness: 0.45 };
        let [across, down] = [(); 2].map(|()| Self::noise(size, noise, rng));
        let values = (0..size * size)
            .zip(across.values)
            .zip(down.values)
            .map(|((index, x), y)| self.sample(texel_uv(index % size, index / size, size) + Vec2::new(x, y) * amount));
        Self { size: self.size, values: values.collect() }
    }

    /// Blurred with a tent that reaches about `radius` UV.
    pub fn blurred(&self, radius: f32) -> Self {
        let reach = ((radius * self.size as f32 / 2.0).round() as usize).min(self.size / 2 - 1);
        (0..4).fold(self.clone(), |field, _| field.averaged_and_transposed(reach))
    }

    fn averaged_and_transposed(&self, reach: usize) -> Self {
        let size = self.size;
        let mut values = vec![0.0; size * size];
        for (y, row) in self.values.chunks(size).enumerate() {
            let mut sum: f32 = row[size - reach..].iter().chain(&row[..=reach]).sum();
            let (entering, leaving) = (row[reach + 1..].iter().chain(row), row[size - reach..].iter().chain(row));
            for (x, (enters, leaves)) in entering.zip(leaving).take(size).enumerate() {
                values[x * size + y] = sum / (2 * reach + 1) as f32;
                sum += enters - leaves;
            }
        }
        Self { size, values }
    }

    /// How much each texel faces a light from the top, a little to the left.
    pub fn lit(&self) -> Self {
        let size = self.size;
        let value = |index: usize| {
            let (x, y) = (index % size, index / size);
            let at = |x: usize, y: usize| self.values[y % size * size + x % size];
            at(x, y + 1) - at(x, y + size - 1) + 0.45 * (at(x + 1, y) - at(x + size - 1, y))
        };
        Self { size, values: (0..size * size).map(value).collect() }.standardized()
    }
}
