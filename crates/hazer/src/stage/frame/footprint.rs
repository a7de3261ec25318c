//! The rectangle of the screen that an item can touch in this frame. The smaller it is, the more draws are shared.

use glam::{Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::item::{Item, Sighted};
use crate::geometry::Form;
use crate::shader::{Features, ViewUniform};
use crate::stage::Scenery;
use crate::stage::aged::Aged;
use crate::stage::figure::swing_at;
use crate::{Bounds, View};

/// The screen is −1..1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub low: Vec2,
    pub high: Vec2,
}

impl Footprint {
    const NOTHING: Self = Self { low: Vec2::INFINITY, high: Vec2::NEG_INFINITY };
    const SCREEN: Self = Self { low: Vec2::NEG_ONE, high: Vec2::ONE };

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// The screens of a view's eyes, laid over each other.
pub(super) struct Screens {
    eye: Vec3A,
    clip_from_relative: Mat4,
    second_eye: Option<Mat4>,
    /// A pixel's size.
    pixel: Vec2,
}

impl Screens {
    pub fn new(view: &View, uniform: &ViewUniform) -> Self {
        let [first, second] = uniform.projections();
        Self {
            eye: uniform.eye.into(),
            clip_from_relative: first,
            second_eye: view.second_eye.map(|_| second),
            pixel: 2.0 / uniform.size,
        }
    }

    /// For the item of one object.
    #[inline]
    pub fn footprint(&self, scenery: &Scenery, sighted: &Sighted, item: &Item) -> Footprint {
        let (part, copies) = (&scenery.parts[item.part], &scenery.effects[item.effect].copies);
        let Footprint { low, high } = match copies.track_for(part, item.first as usize) {
            Some(track) => self.around(&Extent::of_box(track.bounds().moved(-self.eye), item.slack)),
            None => self.around_figure(scenery, sighted, item),
        };
        // A pixel more on each side covers multisampling and rounding.
        let margin = (1.0 + part.least_pixels) * self.pixel;
        Footprint { low: low - margin, high: high + margin }
    }

    /// Being drawn nearer moves nothing on screen, so it is left out. So is a spark's hop or slide off a wall.
    fn around_figure(&self, scenery: &Scenery, sighted: &Sighted, item: &Item) -> Footprint {
        let (part, copies) = (&scenery.parts[item.part], &scenery.effects[item.effect].copies);
        let (object, placement) = (&copies.objects()[item.first as usize], &copies.placements()[item.first as usize]);
        let (figure, aged) = (&part.prepared.figure, sighted.aged(item).unwrap_or(&Aged::TIMELESS));
        let stance = part.resources().variant.has_stance().then(|| &sighted.stances[item.stance as usize]);
        if stance.is_some_and(|stance| stance.inside > 0.0) {
            return Footprint::SCREEN;
        }
        let (flight, throw) = if part.resources().variant.has(Features::BURST) {
            let so_far = part.shading().flight(aged.aging.age);
            (so_far, so_far.throw())
        } else {
            (figure.flight, figure.throw)
        };
        let drift = (Vec3::Y * flight.rise + part.conditions.wind * flight.per_wind) * object.instance.size;
        let sweep = Vec3A::from(drift + stance.map_or(Vec3::ZERO, |stance| stance.bend)) / 2.0;
        // Lit air keeps its size over its life.
        let size = if part.resources().variant.has(Features::CUT) { 1.0 } else { aged.size };
        let (origin, axes) = (object.origin() - self.eye, placement.transform.matrix3 * size);
        let extent = |bounds: Bounds| Extent {
            center: origin + axes * (bounds.center() + throw.center()) + sweep,
            half_axes: axes * Mat3A::from_diagonal((bounds.half_size() + throw.half_size()).into()),
            card_half_axes: Mat3A::ZERO,
            sweep,
            radius: item.slack + flight.wander * object.instance.size,
        };

        let mut footprint = Footprint::NOTHING;
        if let Some(staying) = figure.staying.filter(|_| item.form != Form::Card || figure.cards.is_none()) {
            footprint = self.around(&extent(staying));
        }
        if let Some(cards) = figure.cards.filter(|_| item.form != Form::Ends || figure.staying.is_none()) {
            let mut extent = extent(cards.pivots);
            if let Some((stance, half_size)) = stance.zip(cards.half_size) {
                let [across, up] = [stance.across, stance.up].map(Vec3A::from);
                let depth = across.cross(up).normalize_or_zero() * (half_size.z + cards.bulge * stance.tilt.abs());
                extent.card_half_axes = Mat3A::from_cols(across * half_size.x, up * half_size.y, depth);
            } else {
                let farthest = origin.length() + part.radius(object.stretch);
                let travel = part.shading().travel_share(farthest / part.distance_scale(object.instance.size));
                extent.radius += swing_at(cards.swing, travel) * object.stretch * size;
            }
            footprint = footprint.union(self.around(&extent));
        }
        footprint
    }

    #[inline]
    fn around(&self, extent: &Extent) -> Footprint {
        let first = extent.on_screen(&self.clip_from_relative);
        self.second_eye.as_ref().map_or(first, |second| first.union(extent.on_screen(second)))
    }
}

/// The places that are `center` plus or minus any share of each half axis and of `sweep`, and all within `radius`
/// of those. It is relative to the eye.
struct Extent {
    center: Vec3A,
    half_axes: Mat3A,
    card_half_axes: Mat3A,
    sweep: Vec3A,
    radius: f32,
}

impl Extent {
    fn of_box(bounds: Bounds, radius: f32) -> Self {
        let half_axes = Mat3A::from_diagonal(bounds.half_size().into());
        Self { center: bounds.center(), half_axes, card_half_axes: Mat3A::ZERO, sweep: Vec3A::ZERO, radius }
    }

    #[inline]
    fn on_screen(&self, clip_from_relative: &Mat4) -> Footprint {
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
