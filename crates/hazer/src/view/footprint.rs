//! The rectangle of the screen that an instance can touch. The smaller it is, the more draws are shared.

use glam::{Mat3A, Mat4, Vec2, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::Bounds;

/// The screen is −1..1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footprint {
    pub low: Vec2,
    pub high: Vec2,
}

impl Footprint {
    pub const NOTHING: Self = Self { low: Vec2::INFINITY, high: Vec2::NEG_INFINITY };
    pub const SCREEN: Self = Self { low: Vec2::NEG_ONE, high: Vec2::ONE };

    /// Around clip positions that reach `margin` farther. One behind the eye counts as far out to its side.
    pub(super) fn around(positions: impl Iterator<Item = Vec4>, margin: Vec2) -> Self {
        const MIN_DEPTH: f32 = 0.02;
        let (footprint, depth) = positions.fold((Self::NOTHING, 0.0_f32), |(footprint, depth), clip| {
            let [low, high] = [-margin, margin].map(|margin| (clip.xy() + margin) / clip.w.max(MIN_DEPTH));
            (footprint.union(Self { low, high }), depth.max(clip.w))
        });
        if depth > 0.0 { footprint } else { Self::NOTHING }
    }

    /// The area of the screen that both cover.
    pub fn overlap(self, other: Self) -> f32 {
        let [low, high] = [self.low.max(other.low).max(Vec2::NEG_ONE), self.high.min(other.high).min(Vec2::ONE)];
        (high - low).max(Vec2::ZERO).element_product()
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// The positions that are `center` plus or minus any fraction of each half axis and of `sweep`, and all within
/// `radius` of those. It is relative to the eye.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub center: Vec3A,
    pub half_axes: Mat3A,
    pub card_half_axes: Mat3A,
    pub sweep: Vec3A,
    pub radius: f32,
}

impl Extent {
    pub fn of_box(bounds: Bounds, radius: f32) -> Self {
        let half_axes = Mat3A::from_diagonal(bounds.half_size().into());
        Self { center: bounds.center(), half_axes, card_half_axes: Mat3A::ZERO, sweep: Vec3A::ZERO, radius }
    }

    /// Its radius counts only across the view, as that of a card does.
    pub(super) fn likely_on_screen(&self, clip_from_relative: &Mat4) -> Footprint {
        let across = |step: Vec3A| (*clip_from_relative * step.extend(0.0)).xy().abs();
        let per_metre = Vec2::new(clip_from_relative.row(0).xyz().length(), clip_from_relative.row(1).xyz().length());
        let cards = across(self.card_half_axes.x_axis) + across(self.card_half_axes.y_axis);
        let corner = |index: u32| {
            let signs = Vec3A::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
            *clip_from_relative * (self.center + self.half_axes * signs).extend(1.0)
        };
        Footprint::around((0..8).map(corner), per_metre * self.radius + cards + across(self.sweep))
    }

    #[inline]
    pub(super) fn on_screen(&self, clip_from_relative: &Mat4) -> Footprint {
        let center = *clip_from_relative * self.center.extend(1.0);
        let middle = center.xy() / center.w;
        // A step's move on screen, times the depth that it ends at. Then its change of depth.
        let moves = |step: Vec4| Vec3A::from_vec4(step.xyww() - middle.extend(0.0).extend(0.0) * step.wwww());
        let [x, y, z] = [clip_from_relative.x_axis, clip_from_relative.y_axis, clip_from_relative.z_axis].map(moves);
        let moves = Mat3A::from_cols(x, y, z);
        let of_box = |half_axes: Mat3A| (moves * half_axes).abs() * Vec3A::ONE;
        let of_radius = (x * x + y * y + z * z).sqrt() * self.radius;
        let reach = of_box(self.half_axes) + of_box(self.card_half_axes) + (moves * self.sweep).abs() + of_radius;
        let half_size = reach.xy() / (center.w - reach.z);
        let is_before_the_eye = center.w > reach.z && half_size.is_finite();
        if is_before_the_eye {
            Footprint { low: middle - half_size, high: middle + half_size }
        } else {
            Footprint::SCREEN
        }
    }
}
