//! The tiles of the screen that an item can touch.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3A, Vec4, Vec4Swizzles};

use crate::geometry::Form;
use crate::shader::{Stance, ViewUniform};
use crate::stage::object::Object;
use crate::stage::{Placement, StagedPart};

/// Tiles along each side of the screen.
pub(super) const TILES: usize = 96;

/// A rectangle of tiles.
pub(super) struct Footprint {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// The places that are `center` plus or minus any share of each span, and all within `radius` of those.
pub(super) struct Extent {
    center: Vec3A,
    spans: [Vec3A; 7],
    radius: f32,
    /// It may also be this many pixels wide, however small it is.
    least_pixels: f32,
}

impl Extent {
    /// Relative to the eye. Being drawn nearer moves nothing on screen, so it is left out.
    pub fn of(
        part: &StagedPart,
        object: &Object,
        placement: &Placement,
        card: Option<(Form, &Stance)>,
        view: &ViewUniform,
    ) -> Self {
        let (reach, axes) = (part.reach(), placement.transform.matrix3);
        let origin = object.origin() - Vec3A::from(view.eye);
        let around = |bounds: crate::Bounds, radius: f32| {
            let spans =
                std::array::from_fn(
                    |axis| if axis < 3 { axes.col(axis) * bounds.half_size()[axis] } else { Vec3A::ZERO },
                );
            Self { center: origin + axes * bounds.center(), spans, radius, least_pixels: part.least_pixels }
        };
        let (Some((Form::Card, stance)), Some(card)) = (card, reach.card) else {
            let farthest = origin.length() + part.radius(object.stretch);
            let travel = part.shading().travel_share(farthest / part.distance_scale(object.instance.size));
            return around(reach.core, reach.loose(part.lean.length(), travel) * object.stretch);
        };
        let [across, up, bend] = [stance.across, stance.up, stance.bend].map(Vec3A::from);
        let depth = card.half_size.z + card.bulge * stance.tilt.abs();
        let mut extent = around(card.pivots, 0.0);
        extent.center += bend / 2.0;
        extent.spans[3..].copy_from_slice(&[
            across * card.half_size.x,
            up * card.half_size.y,
            across.cross(up).normalize_or_zero() * depth,
            bend / 2.0,
        ]);
        extent
    }

    /// Of a box in the world.
    pub fn of_box(bounds: crate::Bounds, view: &ViewUniform) -> Self {
        let spans =
            std::array::from_fn(|axis| Vec3A::AXES.get(axis).map_or(Vec3A::ZERO, |axis| axis * bounds.half_size()));
        Self { center: bounds.center() - Vec3A::from(view.eye), spans, radius: 0.0, least_pixels: 0.0 }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// On the screens of these eyes.
    pub fn footprint(&self, eyes: &[Mat4], size: Vec2) -> Footprint {
        let [low, high] = eyes
            .iter()
            .map(|eye| self.on_screen(eye))
            .fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], [from, to]| [low.min(from), high.max(to)]);
        // A pixel more on each side covers multisampling and rounding.
        let margin = (2.0 + 2.0 * self.least_pixels) / size;
        let tile = |at: Vec2| {
            ((at + 1.0) * (TILES as f32 / 2.0)).clamp(Vec2::ZERO, Vec2::splat(TILES as f32 - 0.5)).as_uvec2()
        };
        let (first, last) = (tile(low - margin), tile(high + margin));
        Footprint { columns: first.x as usize..last.x as usize + 1, rows: first.y as usize..last.y as usize + 1 }
    }

    /// The corners of a rectangle around it, where the screen is −1..1.
    fn on_screen(&self, clip_from_relative: &Mat4) -> [Vec2; 2] {
        let center = *clip_from_relative * self.center.extend(1.0);
        let middle = center.xy() / center.w;
        // A step's move on screen, times the depth that it ends at. Then its change of depth.
        let moves = |step: Vec4| (step.xy() - middle * step.w).extend(step.w);
        let axes = [clip_from_relative.x_axis, clip_from_relative.y_axis, clip_from_relative.z_axis].map(moves);
        let of_spans = self
            .spans
            .iter()
            .map(|span| (axes[0] * span.x + axes[1] * span.y + axes[2] * span.z).abs())
            .sum::<glam::Vec3>();
        let of_radius = axes.iter().map(|axis| axis * axis).sum::<glam::Vec3>().map(f32::sqrt) * self.radius;
        let reach = of_spans + of_radius;
        let half_size = reach.truncate() / (center.w - reach.z);
        let is_before_the_eye = center.w > reach.z && half_size.is_finite();
        if is_before_the_eye { [middle - half_size, middle + half_size] } else { [Vec2::NEG_ONE, Vec2::ONE] }
    }
}
