//! Turns a seed into a pane.

use std::task::Poll;

use hazer::glam::{Affine3A, Mat3, Vec2, Vec3, Vec3A, Vec3Swizzles};
use hazer::raster::Bitmap;
use hazer::{Air, Bounds};

use super::pane::Pane;
use super::section::{self, Section};
use super::seeds::{PIXEL, Seed};
use crate::geometry::Metered;
use crate::polygon::Polygon;

/// The normals of the surfaces this near to a seed are tried, up to this many of them.
const NEARBY: f32 = 0.5;
const MAX_NORMALS: usize = 4;
const MAX_TRIANGLES: usize = 1500;
/// Normals with a greater cosine are the same.
const SAME_NORMAL: f32 = 0.98;
/// Light meets its pane at this sine at least.
const MIN_INCIDENCE: f32 = 0.15;
/// A hole with fewer pixels, or a narrower one, is a gap in the model.
const MIN_PIXELS: u32 = 4;
const MIN_WIDTH: f32 = 0.015;

/// A hole fills this fraction of its convex hull at least.
const MIN_FILL: f32 = 0.6;
/// Each step down the list of normals makes a hole count as this fraction larger.
const RANK_COST: f32 = 0.5;

/// Each round tries all normals. The first that finds a pane ends the fit.
#[derive(Clone, Copy, Debug)]
struct Round {
    /// Multiplies the side of a pixel.
    zoom: f32,
    /// Else the hole needs only a roof and a floor, as the open side of a gallery has.
    must_be_enclosed: bool,
}

const ROUNDS: [Round; 4] = [
    Round { zoom: 1.0, must_be_enclosed: true },
    Round { zoom: 2.5, must_be_enclosed: true },
    Round { zoom: 6.0, must_be_enclosed: true },
    Round { zoom: 2.5, must_be_enclosed: false },
];

/// A hole in one section.
#[derive(Debug)]
struct Hole {
    to_world: Affine3A,
    pixels: Bitmap,
    /// The lowest is tried first.
    cost: f32,
}

#[derive(Debug)]
pub(super) struct Fit {
    pub seed: Seed,
    unit: f32,
    /// They point inward.
    normals: Vec<Vec3>,
    /// How many sections have been looked at.
    tried: usize,
    /// Those of the present round.
    holes: Vec<Hole>,
    /// The pane of one, until rays have checked it.
    unchecked: Option<Pane>,
}

impl Fit {
    pub fn new(seed: Seed, level: &Metered<'_>, unit: f32) -> Self {
        let mut weights: Vec<(Vec3, f32)> = Vec::new();
        let around = Bounds { min: Vec3A::ZERO, max: Vec3A::ZERO }.grown(NEARBY * unit);
        level.visit_up_to(MAX_TRIANGLES, &Affine3A::from_translation(-seed.rim), around, |triangle| {
            let [a, b, c] = triangle.corners;
            let (normal, area) = (b - a).cross(c - a).normalize_and_length();
            let (inward, weight) = (normal * normal.dot(seed.direction).signum(), area.min((NEARBY * unit).powi(2)));
            match weights.iter_mut().find(|(other, _)| other.dot(inward) > SAME_NORMAL) {
                Some((_, sum)) => *sum += weight,
                None => weights.push((inward, weight)),
            }
        });
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_met = |normal: &Vec3| normal.dot(seed.direction) > MIN_INCIDENCE;
        let mut normals: Vec<Vec3> = weights.iter().map(|it| it.0).filter(is_met).take(MAX_NORMALS).collect();
        // A chimney has no level face, and a roof of one surface no upright one.
        let upright = normals.iter().filter_map(|normal| normal.with_y(0.0).try_normalize()).next();
        for normal in [Vec3::NEG_Y, upright.unwrap_or(seed.direction.with_y(0.0).normalize_or_zero())] {
            if is_met(&normal) && normals.iter().all(|other| other.dot(normal) < SAME_NORMAL) {
                normals.push(normal);
            }
        }
        Self { seed, unit, normals, tried: 0, holes: Vec::new(), unchecked: None }
    }

    /// Whether a round has ended without a pane.
    pub fn is_between_rounds(&self) -> bool {
        self.tried > 0
            && self.tried.is_multiple_of(self.normals.len())
            && self.holes.is_empty()
            && self.unchecked.is_none()
    }

    /// Looks at one more section, outlines the smallest hole of a round, or checks that.
    pub fn step(&mut self, level: &Metered<'_>) -> Poll<Option<Pane>> {
        if let Some(pane) = self.unchecked.take() {
            return pane
                .measured(level, self.seed.direction, self.unit)
                .map_or(Poll::Pending, |pane| Poll::Ready(Some(pane)));
        }
        let count = self.normals.len().max(1);
        if self.tried.is_multiple_of(count) && !self.holes.is_empty() {
            self.holes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
            self.unchecked = self.holes.pop().and_then(|hole| self.pane(&hole, level));
            return Poll::Pending;
        }
        let (Some(round), Some(&normal)) = (ROUNDS.get(self.tried / count), self.normals.get(self.tried % count))
        else {
            return Poll::Ready(None);
        };
        self.tried += 1;
        self.holes.extend(self.hole(level, *round, normal));
        Poll::Pending
    }

    fn hole(&self, level: &Metered<'_>, round: Round, normal: Vec3) -> Option<Hole> {
        let is_upright = normal.y.abs() < 0.5;
        if !round.must_be_enclosed && !is_upright {
            return None;
        }
        let right = Vec3::Y
            .cross(normal)
            .try_normalize()
            .filter(|_| normal.y.abs() < 0.999)
            .unwrap_or_else(|| Vec3::X.reject_from(normal).normalize());
        let pixel = PIXEL * self.unit * round.zoom;
        let axes = Mat3::from_cols(right * pixel, normal.cross(right) * pixel, normal);
        // The ray passes through the middle of a pixel, so that a slit does not fall between two columns.
        let Seed { rim, point, direction, .. } = self.seed;
        let crossing = point + direction * normal.dot(rim - point) / normal.dot(direction);
        let middle = Vec2::splat(Bitmap::SIDE as f32 / 2.0);
        let to_world =
            Affine3A::from_mat3_translation(axes, crossing) * Affine3A::from_translation(-middle.extend(0.0));
        let section = Section::new(level, to_world, self.unit)?;

        let open = if round.must_be_enclosed { !section.walls() } else { section::between_rows(&section.walls()) };
        // The ray passes within a pixel of the wall, so the flood may have to start farther from that.
        let away = (middle - to_world.inverse().transform_point3(rim).xy()).normalize_or_zero();
        let mut first = Bitmap::EMPTY;
        first.set((0..5_u8).map(|step| middle + away * f32::from(step)).find(|&it| open.contains(it))?);
        let region = section::flood(first, &open);
        let pixels = region & section.free();
        let is_hole = pixels.count() >= MIN_PIXELS && !(round.must_be_enclosed && section::touches_border(&region));
        let is_compact = || region.count() as f32 >= MIN_FILL * Polygon::around(ends(&region), 0.5).area();
        let cost = pixels.count() as f32 * (1.0 + RANK_COST * (self.tried - 1).rem_euclid(self.normals.len()) as f32);
        (is_hole && is_compact()).then_some(Hole { to_world, pixels, cost })
    }

    /// Looks at a hole more closely, for its outline.
    fn pane(&self, hole: &Hole, level: &Metered<'_>) -> Option<Pane> {
        let around = hole.pixels.dilated();
        let Bounds { min, max } = Bounds::around(ends(&around).map(|end| end.extend(0.0)))?;
        let scale = ((max - min).xy() + 1.0) / (Bitmap::SIDE - 1) as f32;
        let to_coarse =
            Affine3A::from_translation((min.xy() - 0.5).extend(0.0)) * Affine3A::from_scale(scale.extend(1.0));
        let section = Section::new(level, hole.to_world * to_coarse, self.unit)?;
        let magnified = |coarse: &Bitmap| Bitmap::from_fn(|pixel| coarse.contains(min.xy() - 0.5 + pixel * scale));
        level.count_pixels(2 * Bitmap::SIDE.pow(2));
        let open = magnified(&around) & section.free() & !section.edge_on;
        let mut free = section::flood(magnified(&hole.pixels), &open);
        let has_masks = section.masked.count() > 0;
        if has_masks {
            // The world knows nothing of a texture's slats, so each gap that shows at this size needs a pane.
            let mut seed = Bitmap::EMPTY;
            seed.set((Bitmap::SIDE as f32 / 2.0 + 0.5 - min.xy()) / scale);
            free = free & section::flood(seed.dilated(), &!section.walls());
        }
        // What a texture cuts out is not cut again at run time, so that outline has no room to spare.
        let outline = Polygon::around(ends(&free), if has_masks { 0.5 } else { 1.7 });
        let outline = if has_masks {
            outline.simplified(Air::PANE_CORNERS, 0.01)
        } else {
            outline.circumscribed(Air::PANE_CORNERS, 0.03)
        };
        let mut covered = Bitmap::EMPTY;
        covered.fill(&outline.0);
        let open_area =
            free.count() as f32 * (section.to_world.matrix3.x_axis.cross(section.to_world.matrix3.y_axis)).length();
        let pane = Pane {
            corners: outline.0.iter().map(|corner| section.to_world.transform_point3(corner.extend(0.0))).collect(),
            owner: self.seed.owner(level, self.unit),
            frame_depth: 0.0,
            length: 0.0,
            width: open_area.sqrt(),
            transmission: (covered & section.free()).count() as f32 / (covered & !section.opaque).count().max(1) as f32,
        };
        let extent = pane.corners.iter().map(|corner| corner.distance(pane.corners[0])).fold(0.0, f32::max);
        if open_area < MIN_WIDTH * self.unit * extent {
            return None;
        }
        let is_the_seeds = || pane.crossing(self.seed.point, self.seed.direction, 2.0 * PIXEL * self.unit).is_some();
        (free.count() >= MIN_PIXELS && pane.corners.len() >= 3 && is_the_seeds()).then_some(pane)
    }
}

/// The first and the last pixel of each run.
fn ends(bitmap: &Bitmap) -> impl Iterator<Item = Vec2> {
    bitmap.runs().flat_map(|[y, start, end]| [start, end - 1].map(|x| Vec2::new(x as f32, y as f32)))
}
