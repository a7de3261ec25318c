//! How much a card of smoke covers, on the CPU. It is the twin of the alpha in `smoke.wgsl`, for lines of sight.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::keys::Smoke;
use crate::math::smoothstep;
use crate::part::Subject;
use crate::shader::{PHASE_SPREADS, Vertex};
use crate::{Layer, srgb_decode};

/// A flat card's vertex alpha and UVs, sampled on a grid.
#[derive(Debug)]
pub(crate) struct CardImage {
    min: Vec2,
    per_step: Vec2,
    /// UV, and alpha. That is zero outside the card.
    samples: Vec<Vec3>,
}

impl CardImage {
    const SIDE: usize = 33;

    /// `position` gives a vertex's position in the card's plane.
    pub fn new(triangles: &[[Vertex; 3]], position: impl Fn(&Vertex) -> Vec2) -> Self {
        let positions = || triangles.iter().flatten().map(&position);
        let (min, max) = (positions().fold(Vec2::MAX, Vec2::min), positions().fold(Vec2::MIN, Vec2::max));
        let step = ((max - min) / (Self::SIDE - 1) as f32).max(Vec2::splat(1e-9));
        // Each with how far inside its triangle it is. UVs go on past the outline, so that they interpolate there.
        let mut samples = vec![(f32::NEG_INFINITY, Vec3::ZERO); Self::SIDE * Self::SIDE];
        for vertices in triangles {
            let [a, b, c] = vertices.each_ref().map(|vertex| (position(vertex) - min) / step);
            let values = vertices.map(|vertex| vertex.uv.extend(vertex.alpha));
            let [first, last] = [a.min(b).min(c) - 1.0, a.max(b).max(c) + 2.0]
                .map(|it| it.min(Vec2::splat((Self::SIDE - 1) as f32)).as_usizevec2());
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                let at = Vec2::new(x as f32, y as f32);
                let weights =
                    Vec3::new((b - at).perp_dot(c - at), (c - at).perp_dot(a - at), (a - at).perp_dot(b - at));
                let (weights, sample) = (weights / weights.element_sum(), &mut samples[x + Self::SIDE * y]);
                if weights.is_finite() && weights.min_element() > sample.0 {
                    let value = values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
                    *sample =
                        (weights.min_element(), if weights.min_element() < -1e-3 { value.with_z(0.0) } else { value });
                }
            }
        }
        Self { min, per_step: step.recip(), samples: samples.into_iter().map(|(_, value)| value).collect() }
    }

    /// The UV and the alpha at a position. `None` where there is nothing.
    #[inline]
    pub fn at(&self, position: Vec2) -> Option<(Vec2, f32)> {
        let at = (position - self.min) * self.per_step;
        if !(at.min_element() >= 0.0 && at.max_element() < (Self::SIDE - 1) as f32) {
            return None;
        }
        let (cell, t) = (at.as_uvec2(), at - at.as_uvec2().as_vec2());
        let row = |first: usize| self.samples[first].lerp(self.samples[first + 1], t.x);
        let first = cell.x as usize + Self::SIDE * cell.y as usize;
        let value = row(first).lerp(row(first + Self::SIDE), t.y);
        (value.z > 0.0).then(|| (value.xy(), value.z))
    }
}

/// A smoke material, with what is known of its textures.
#[derive(Debug)]
pub(crate) struct SmokeModel {
    pub keys: Smoke,
    has_alpha: bool,
    /// The mean density of the thinnest, the middle and the densest third of its pixels.
    densities: [f32; 3],
}

impl SmokeModel {
    pub fn new(keys: &Smoke) -> Arc<Self> {
        let keys = &Smoke { base: keys.base.overlaid(), detail: keys.detail.overlaid(), ..keys.clone() };
        let mut model = Self { keys: keys.clone(), has_alpha: keys.has_alpha(), densities: [0.0; 3] };
        // These steps spread evenly over both tiles.
        let density = |step: f32| {
            let [base, detail] = [Vec2::new(0.755, 0.57), Vec2::new(0.618, 0.414)].map(|uv| (uv * step).fract());
            model.density(&keys.base, base) * model.density(&keys.detail, detail)
        };
        let mut samples: [f32; 150] = std::array::from_fn(|step| density(step as f32));
        samples.sort_by(f32::total_cmp);
        model.densities = [0, 50, 100].map(|first| samples[first..][..50].iter().sum::<f32>() / 50.0);
        Arc::new(model)
    }

    #[inline]
    fn density(&self, layer: &Layer, uv: Vec2) -> f32 {
        let Some(image) = layer.texture.as_ref().map(|texture| texture.image()) else { return 1.0 };
        let index = |uv: f32, size: u32| layer.wrap.texel((uv * size as f32) as i32 - i32::from(uv < 0.0), size);
        let [_, green, _, alpha] = image.pixel(index(uv.x, image.width()), index(uv.y, image.height()));
        if self.has_alpha { f32::from(alpha) / 255.0 } else { srgb_decode(f32::from(green) / 255.0) }
    }
}

/// One object's smoke at one moment.
#[derive(Debug)]
pub(crate) struct SmokeOpacity {
    model: Arc<SmokeModel>,
    /// Of the two layers' UVs.
    offsets: [Vec2; 2],
    erosion: f32,
    /// Multiplies what the layers leave.
    opacity: f32,
}

impl SmokeOpacity {
    pub fn new(model: &Arc<SmokeModel>, subject: &Subject<'_>) -> Self {
        let (keys, record) = (&model.keys, subject.record());
        let offsets = [(0, &keys.base), (1, &keys.detail)].map(|(index, layer)| {
            let uniform = layer.uniform(&subject.part.phases[index * Layer::CLOCKS..]);
            let spread =
                if layer.wrap == crate::Wrap::Clamp { Vec2::ZERO } else { PHASE_SPREADS[index] * record.phase };
            let sway =
                (uniform.sway_phase + record.phase + uniform.sway_rate * record.age).map(|cycles| (TAU * cycles).sin());
            uniform.offset + spread.fract_gl() + uniform.scroll_rate * record.age + uniform.sway_amplitude * sway
        });
        let alpha = if keys.ignore_alpha { 1.0 } else { keys.color.0.w * keys.intensity };
        Self {
            model: model.clone(),
            offsets,
            erosion: keys.erosion * keys.erosion_over_life.at(subject.life.fraction),
            opacity: alpha * record.intensity * subject.life.opacity,
        }
    }

    /// At a card's UV and vertex alpha, that far up its mesh. `shift` moves the first layer.
    #[inline]
    pub fn at(&self, (uv, outline): (Vec2, f32), shift: Vec2, along: f32) -> f32 {
        let keys = &self.model.keys;
        let base = self.model.density(&keys.base, uv * keys.base.tiling + self.offsets[0] + shift);
        let detail =
            self.model.density(&keys.detail, uv * keys.detail.tiling + self.offsets[1] + (base - 0.5) * keys.warp);
        self.of_density(base * detail, outline, along)
    }

    /// As [`at`](Self::at), on average over its pattern.
    #[inline]
    pub fn mean(&self, outline: f32, along: f32) -> f32 {
        self.model.densities.iter().map(|&density| self.of_density(density, outline, along)).sum::<f32>() / 3.0
    }

    #[inline]
    fn of_density(&self, density: f32, outline: f32, along: f32) -> f32 {
        let keys = &self.model.keys;
        let outline = if keys.ignore_vertex_colors { 1.0 } else { outline };
        let alpha = match keys.erosion > 0.0 {
            _ if keys.ignore_alpha => 1.0,
            true => {
                let width = keys.softness.max(1e-4) + keys.dissolve * along * along * along;
                smoothstep(0.0, width, outline - self.erosion * (1.0 - density.min(keys.max_density)))
            }
            false => outline * if self.model.has_alpha { density } else { 1.0 },
        };
        let adding = keys.additive * keys.additive_until.map_or(1.0, |until| (1.0 - along / until.max(1e-6)).max(0.0));
        (alpha * self.opacity).clamp(0.0, 1.0) * (1.0 - adding)
    }
}
