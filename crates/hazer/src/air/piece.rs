//! A convex piece of lit air, and its rows for `material/shaft/air.wgsl`.

use glam::{Mat3, Vec3, Vec4, Vec4Swizzles};

use super::Beam;
use super::outline::{Linear, Outline, at, left_of};
use crate::Bounds;
use crate::shader::{PIECE_ROWS, PIECE_SIDES, Row};

/// A piece ends this share of its length before its surface, so that none of it shows behind that.
const CLEARANCE: f32 = 0.004;

/// The rays within an outline, from the beam's start to a plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bundle {
    pub outline: Outline,
    pub end: Linear,
}

impl Bundle {
    /// The rays that `plane` does not stop, and those that now end on it.
    pub fn stopped_by(self, plane: Linear) -> [Self; 2] {
        let passing = Self { outline: self.outline.clipped(plane - self.end), ..self };
        [passing, Self { outline: self.outline.clipped(self.end - plane), end: plane }]
    }

    pub fn is_ever_beyond(&self, plane: Linear) -> bool {
        self.outline.corners().iter().any(|&corner| at(self.end - plane, corner) > 0.0)
    }

    /// Adds what is lit of it. It may take several pieces.
    pub fn finish(self, beam: &Beam, pieces: &mut Vec<Piece>) {
        // A lamp has faded out by its reach, so a little more is worth no cut.
        let is_too_long = self.is_ever_beyond(beam.across(beam.far * if beam.is_lamp { 1.25 } else { 1.0 }));
        let [nearer, farther] =
            if is_too_long { self.stopped_by(beam.across(beam.far)).map(Some) } else { [Some(self), None] };
        let (width, start) = (beam.aperture.area().sqrt(), beam.across(beam.near + 1e-3 * beam.far));
        for Self { outline, end } in [nearer, farther].into_iter().flatten() {
            let lit = outline.clipped(end - start).tidied(1e-3 * width);
            let corners = lit.corners();
            for first in (1..corners.len().saturating_sub(1)).step_by(PIECE_SIDES - 2) {
                let fan = corners[..1].iter().chain(corners[first..].iter().take(PIECE_SIDES - 1));
                let outline: Outline = fan.copied().collect();
                if outline.area() > 2e-4 * width * width {
                    pieces.extend(Piece::new(beam, Self { outline, end }));
                }
            }
        }
    }
}

/// One instance of lit air.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    /// Each corner's place with its two distances. Then the planes, which face inward and measure in metres.
    pub rows: [Row; PIECE_ROWS],
    /// In the beam's own space.
    pub bounds: Bounds,
}

impl Piece {
    fn new(beam: &Beam, Bundle { outline, end }: Bundle) -> Option<Self> {
        let start = beam.across(beam.near);
        let end = if beam.is_lamp { end * (1.0 + CLEARANCE) } else { end * (1.0 - CLEARANCE) };
        let corner = |index: usize| {
            let place = outline.corners()[index.min(outline.corners().len() - 1)];
            Vec4::new(place.x, place.y, beam.near, beam.distance(end, place).max(beam.near))
        };
        let side = |line: Linear| if beam.is_lamp { line.extend(0.0) } else { Vec4::new(line.x, line.y, 0.0, line.z) };
        let before =
            |plane: Linear| if beam.is_lamp { plane.extend(1.0) } else { Vec4::new(plane.x, plane.y, -1.0, plane.z) };
        let normal_to_world = Mat3::from(beam.to_world.matrix3).inverse().transpose();
        let in_metres = |plane: Vec4| plane / (normal_to_world * plane.xyz()).length();

        let mut rows = [Vec4::ZERO; PIECE_ROWS];
        let (corners, planes) = rows.split_at_mut(PIECE_SIDES);
        corners.iter_mut().enumerate().for_each(|(index, row)| *row = corner(index));
        // The last corner is repeated, so the edge that closes the outline is always the last side.
        for (index, [from, to]) in outline.edges().enumerate() {
            let is_last = index + 1 == outline.corners().len();
            planes[if is_last { PIECE_SIDES - 1 } else { index }] = in_metres(side(left_of(from, to)));
        }
        planes[PIECE_SIDES..].copy_from_slice(&[in_metres(-before(start)), in_metres(before(end))]);
        let ends =
            |corner: &Vec4| -> [Vec3; 2] { [corner.z, corner.w].map(|distance| beam.point(corner.xy(), distance)) };
        let bounds = Bounds::around(corners.iter().flat_map(ends))?;
        rows.iter().all(|row| row.is_finite()).then(|| Self { rows: rows.map(Row::from), bounds })
    }
}
