//! How a tube's card turns to one view. That is the same for all its vertices, so the CPU computes it.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use crate::Facing;
use crate::math::smoothstep;
use crate::part::{MAX_TILT, PartState};
use crate::shader::gpu_struct;
use crate::view::ViewContext;

/// The fraction of the wind's bend that does not sway.
pub(crate) const STEADY_BEND: f32 = 0.85;
/// A tube's angle to the eye is measured no farther up its spine than this, where it is still dense.
const HIGHEST_SIGHTING: f32 = 0.6;
/// Between these distances from the spine, in radii, the eye passes from inside a tube to outside.
const INSIDE_TO_OUTSIDE: [f32; 2] = [0.5, 1.5];

gpu_struct! {
    pub(crate) struct Billboard {
        /// The card's X axis, in the world.
        across: Vec3,
        /// 1 where the card shows, and 0 where the caps or the shell do.
        side_on: f32,
        /// The card's Y axis.
        up: Vec3,
        /// Multiplies each vertex's `bulge`.
        tilt: f32,
        /// The fraction of its length that the card has on screen.
        foreshortening: f32,
        /// 1 where the eye is in the thick of it.
        inside: f32,
        padding: Vec2,
    }
}

/// How a tube is seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TubeView {
    /// The sines of the view's angle from the axis, between which the card takes over from the caps.
    pub handover: [f32; 2],
    /// Something else is drawn in its place from inside.
    pub has_inside: bool,
}

/// A tube's spine, relative to the eye.
struct Tube {
    start: Vec3A,
    spine: Vec3A,
    axis: Vec3A,
    radii: Vec2,
}

/// `bend` is how far the wind carries the end of the spine.
pub(super) fn billboard(
    part: &PartState,
    tube_view: TubeView,
    transform: &Affine3A,
    bend: Vec3A,
    view: &ViewContext,
) -> Billboard {
    let basis = transform.matrix3;
    let straight = basis * Vec3A::from(part.spine.end - part.spine.start);
    let (spine, width_scale) = (straight + bend * STEADY_BEND, basis.x_axis.length());
    let tube = Tube {
        start: transform.translation - view.eye + basis * Vec3A::from(part.spine.start),
        spine,
        axis: spine.normalize_or(Vec3A::Y),
        radii: Vec2::from(part.spine.radii) * width_scale,
    };

    // A tube turns as one piece, or its rows would twist against each other.
    let to_eye = view.direction_to_eye(tube.start + 0.5 * spine);
    let [right, up] = card_axes(part.setup.common.facing, tube.axis, to_eye);
    let handedness = if basis.determinant() < 0.0 { -1.0 } else { 1.0 };
    // Tilted across a round tube, the card keeps the tube's length on screen from steep angles.
    let (across, tilt) = match part.spine.section {
        Some(section) => (silhouette(section.map(|half_axis| basis * Vec3A::from(half_axis)), right), 0.0),
        None => (right * width_scale, MAX_TILT * up.dot(to_eye)),
    };
    let tilted_up = up - right.cross(up) * tilt * tube.radii.element_sum() / spine.length().max(1e-10);
    Billboard {
        across: (across * handedness).into(),
        side_on: side_on(&tube, tube_view.handover, view),
        up: (up * basis.y_axis.length()).into(),
        tilt: tilt * width_scale * handedness,
        foreshortening: if part.spine.section.is_some() { 1.0 } else { tilted_up.cross(to_eye).length() },
        inside: if tube_view.has_inside && !view.is_orthographic() { inside(&tube) } else { 0.0 },
        padding: Vec2::ZERO,
    }
}

/// The card's right and up. Twin of `card_axes` in WGSL.
pub(super) fn card_axes(facing: Facing, axis: Vec3A, to_eye: Vec3A) -> [Vec3A; 2] {
    let up = if facing == Facing::Axis { axis } else { Vec3A::Y };
    // On the axis itself any perpendicular will do.
    let right = up.cross(to_eye).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    [right, if facing == Facing::Camera { to_eye.cross(right) } else { up }]
}

/// The point of an elliptical section that lies farthest toward `right`.
fn silhouette([a, b]: [Vec3A; 2], right: Vec3A) -> Vec3A {
    let reach = Vec2::new(a.dot(right), b.dot(right));
    (a * reach.x + b * reach.y) / reach.length().max(1e-10)
}

/// 1 when the eye is in the thick of a tube, and 0 when it is outside.
fn inside(tube: &Tube) -> f32 {
    let along = -tube.start.dot(tube.spine) / tube.spine.length_squared().max(1e-20);
    let radius = tube.radii.x + (tube.radii.y - tube.radii.x) * along;
    let radii_away = (tube.start + tube.spine * along).length() / radius.max(1e-4);
    smoothstep(1.3, 0.55, radii_away) * smoothstep(0.0, 0.1, along) * smoothstep(1.0, 0.65, along)
}

/// 1 when a tube is seen from its side; 0 end-on or from inside, where its card would flip.
fn side_on(tube: &Tube, [end_on, side]: [f32; 2], view: &ViewContext) -> f32 {
    let along = ((-tube.start).dot(tube.spine) / tube.spine.length_squared().max(1e-20)).clamp(0.0, 1.0);
    let sine = tube.axis.cross(view.direction_to_eye(tube.start + tube.spine * along.min(HIGHEST_SIGHTING))).length();
    let radius = tube.radii.x + (tube.radii.y - tube.radii.x) * along;
    let radii_away = (tube.start + tube.spine * along).length() / radius.max(1e-4);
    let outside = smoothstep(INSIDE_TO_OUTSIDE[0], INSIDE_TO_OUTSIDE[1], radii_away).max(view.uniform.orthographic);
    smoothstep(end_on, side, sine) * outside
}
