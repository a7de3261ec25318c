//! Estimates the fragments of cards that are large on screen. A footprint says too little of those, since it is cut off
//! at the screen's edges, and a tube's caps and shell lie over each other.

use glam::{Mat3A, Vec3A};

use super::billboard::{Billboard, card_axes};
use crate::geometry::{self, Patch, Triangles};
use crate::part::{Setup, Subject};
use crate::shader::Features;
use crate::view::ViewContext;
use crate::{Facing, Role};

pub(super) fn patches(setup: &Setup) -> Vec<Patch> {
    let whole = Triangles::of(&setup.mesh, setup.geometry.usage);
    let outline = super::alpha_outline(&setup.surface);
    let trimmed = setup.has(Features::TUBE).then(|| geometry::by_alpha(&whole, &outline)).flatten();
    geometry::patches(&trimmed.unwrap_or(whole))
}

/// In screens. `tube` is how a tube turns.
pub(super) fn area(patches: &[Patch], subject: &Subject<'_>, tube: Option<&Billboard>, view: &ViewContext) -> f32 {
    let (transform, facing) = (subject.sized_transform(), subject.part.setup.common.facing);
    let own = |patch: &Patch| {
        let is_card = patch.role == Role::Card as u32 as f32;
        if tube.is_some_and(|tube| tube.inside >= 1.0 || tube.side_on == f32::from(!is_card)) {
            return 0.0;
        }
        let (pivot, mut axes) = (transform.transform_point3a(patch.pivot) - view.eye, transform.matrix3);
        if is_card && facing != Facing::Fixed {
            let [right, up] = card_axes(facing, axes.y_axis.normalize_or(Vec3A::Y), view.direction_to_eye(pivot));
            axes = match tube {
                // Its rows stay on its spine.
                Some(tube) => Mat3A::from_cols(tube.across.into(), axes.y_axis, axes.z_axis),
                None => Mat3A::from_cols(right * axes.x_axis.length(), up * axes.y_axis.length(), Vec3A::ZERO),
            };
        }
        view.area_of_quad(pivot + axes * (patch.center - patch.pivot), patch.half_axes.map(|axis| axes * axis))
    };
    patches.iter().map(own).sum::<f32>() + f32::from(tube.is_some_and(|tube| tube.inside > 0.0))
}
