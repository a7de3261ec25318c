//! How a volume stands to one view. That is the same for all its vertices, so the CPU works it out.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use super::StagedPart;
use super::figure::MOST_TILT;
use crate::Facing;
use crate::basics::curve::smoothstep;
use crate::shader::{Features, STEADY_BEND, Stance, ViewUniform};

/// A volume's angle to the eye is measured no farther up its spine than this, where it is still dense.
const HIGHEST_SIGHTING: f32 = 0.6;
/// Between these distances from the spine, in radii, the eye passes from inside a volume to outside.
const INSIDE_TO_OUTSIDE: [f32; 2] = [0.5, 1.5];

/// A volume's spine, relative to the eye.
struct Tube {
    start: Vec3A,
    spine: Vec3A,
    axis: Vec3A,
    radii: Vec2,
}

/// How far the wind carries the end of a spine.
pub(super) fn bend(straight: Vec3A, lean: Vec3) -> Vec3A {
    if lean == Vec3::ZERO {
        return Vec3A::ZERO;
    }
    let length = straight.length();
    (straight + Vec3A::from(lean) * length).normalize_or_zero() * length - straight
}

pub(super) fn stance(part: &StagedPart, transform: &Affine3A, lean: Vec3, view: &ViewUniform) -> Stance {
    let basis = transform.matrix3;
    let straight = basis * Vec3A::from(part.spine.end - part.spine.start);
    let bend = bend(straight, lean);
    let in_wind = Stance { bend: bend.into(), side_on: 1.0, foreshortening: 1.0, ..Stance::default() };
    if !part.resources().variant.has(Features::VOLUME) {
        return in_wind;
    }
    let (spine, width_scale) = (straight + bend * STEADY_BEND, basis.x_axis.length());
    let tube = Tube {
        start: transform.translation - Vec3A::from(view.eye) + basis * Vec3A::from(part.spine.start),
        spine,
        axis: spine.normalize_or(Vec3A::Y),
        radii: Vec2::from(part.spine.radii) * width_scale,
    };

    // A volume turns as one piece, or its rows would twist against each other.
    let to_eye = direction_to_eye(view, tube.start + 0.5 * spine);
    let [right, up] = card_axes(part.common().facing, tube.axis, to_eye);
    let handedness = if basis.determinant() < 0.0 { -1.0 } else { 1.0 };
    // Tilted across a round tube, the card keeps the tube's length on screen from steep angles.
    let (across, tilt) = match part.spine.section {
        Some(section) => (silhouette(section.map(|half_axis| basis * Vec3A::from(half_axis)), right), 0.0),
        None => (right * width_scale, MOST_TILT * up.dot(to_eye)),
    };
    let tilted_up = up - right.cross(up) * tilt * tube.radii.element_sum() / spine.length().max(1e-10);
    Stance {
        across: (across * handedness).into(),
        side_on: side_on(&tube, part.shading().handover(), view),
        inside: if part.resources().variant.has(Features::VEIL) && view.orthographic < 0.5 {
            inside(&tube)
        } else {
            0.0
        },
        up: (up * basis.y_axis.length()).into(),
        tilt: tilt * width_scale * handedness,
        foreshortening: if part.spine.section.is_some() { 1.0 } else { tilted_up.cross(to_eye).length() },
        ..in_wind
    }
}

fn direction_to_eye(view: &ViewUniform, point: Vec3A) -> Vec3A {
    let backward = view.backward.into();
    if view.orthographic > 0.5 { backward } else { (-point).normalize_or(backward) }
}

/// The card's right and up. Twin of `card_axes` in WGSL.
fn card_axes(facing: Facing, axis: Vec3A, to_eye: Vec3A) -> [Vec3A; 2] {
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

/// 1 when the eye is in the thick of a volume, and 0 when it is outside.
fn inside(tube: &Tube) -> f32 {
    let along = -tube.start.dot(tube.spine) / tube.spine.length_squared().max(1e-20);
    let radius = tube.radii.x + (tube.radii.y - tube.radii.x) * along;
    let radii_away = (tube.start + tube.spine * along).length() / radius.max(1e-4);
    smoothstep(1.3, 0.55, radii_away) * smoothstep(0.0, 0.1, along) * smoothstep(1.0, 0.65, along)
}

/// 1 when a volume is seen from its side; 0 end-on or from inside, where its card would flip.
fn side_on(tube: &Tube, [end_on, side]: [f32; 2], view: &ViewUniform) -> f32 {
    let along = ((-tube.start).dot(tube.spine) / tube.spine.length_squared().max(1e-20)).clamp(0.0, 1.0);
    let sine = tube.axis.cross(direction_to_eye(view, tube.start + tube.spine * along.min(HIGHEST_SIGHTING))).length();
    let radius = tube.radii.x + (tube.radii.y - tube.radii.x) * along;
    let radii_away = (tube.start + tube.spine * along).length() / radius.max(1e-4);
    let outside = smoothstep(INSIDE_TO_OUTSIDE[0], INSIDE_TO_OUTSIDE[1], radii_away).max(view.orthographic);
    smoothstep(end_on, side, sine) * outside
}
