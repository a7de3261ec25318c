//! Finds the planes that smoke or a beam ends at.
//!
//! Rays run from its source to points around its outline. Each surface that they hit offers its
//! plane. A plane has no edges, so it is taken only if the world really does hide most of the points
//! behind it: a wall is, and a post is not.

use glam::{Affine3A, Vec2, Vec3};

use crate::Plane;
use crate::shader::{Features, PLANE_ROWS, TRAIL_POINTS};
use crate::stage::StagedPart;
use crate::stage::motion::Track;
use crate::stage::stance::bend;
use crate::world::{Among, Hit, Probe};

/// Points in a ring around a volume.
const RING: usize = 6;
/// Two rings and both ends, and one more ring under a ceiling.
const MOST_POINTS: usize = 3 * RING + 2;
/// Where the first ring lies along the spine. The second is at its end.
const FIRST_RING: f32 = 0.4;
/// The share of the points behind a plane that must be hidden there.
const LEAST_HIDDEN: f32 = 0.55;
/// The end of the spine counts as this many points.
const WEIGHT_OF_THE_END: f32 = 3.0;
/// A source may be sunk into the ground or a chimney by this share of its length.
const MOST_SUNK: f32 = 0.2;
/// A hit this near to a plane, as a share of the effect's length, is on that wall.
const FLATNESS: f32 = 0.06;
/// A plane that faces the source by this cosine or more is a ceiling.
const CEILING_COSINE: f32 = 0.7;

/// The planes around one object. Each faces its source.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::stage::frame) struct Walls {
    pub planes: [Option<Plane>; PLANE_ROWS],
    /// The one that its spine runs into.
    pub ceiling: Option<Plane>,
}

#[derive(Clone, Copy, Default)]
struct Point {
    place: Vec3,
    weight: f32,
    /// What stands between the source and it.
    hit: Option<Hit>,
}

struct Survey<'a> {
    probe: &'a Probe<'a>,
    source: Vec3,
    size: f32,
    /// Of the whole effect, in metres.
    length: f32,
    points: [Point; MOST_POINTS],
    count: usize,
}

impl Walls {
    pub fn find(probe: &Probe<'_>, part: &StagedPart, transform: &Affine3A, lean: Vec3, size: f32) -> Self {
        let margin = part.common().contact_fade * part.distance_scale(size);
        if part.mesh().data().volume.is_some() {
            around_volume(probe, part, (transform, lean), size, margin)
        } else {
            around_box(probe, part, transform, size)
        }
    }

    /// Adds a floor that lies between two distances below `source`: past its smoke, and within the fall of its sparks.
    pub fn add_floor(&mut self, probe: &Probe<'_>, source: Vec3, [nearest, farthest]: [f32; 2]) {
        let has_floor = self.planes.iter().flatten().any(|plane| plane.normal().y > CEILING_COSINE);
        if let Some(free) = self.planes.iter_mut().find(|plane| plane.is_none()).filter(|_| !has_floor) {
            let floor = probe
                .first_hit(source, source - Vec3::Y * farthest, Among::Level)
                .filter(|hit| hit.point.distance(source) > 0.3 * nearest);
            *free = floor.and_then(|hit| Plane::new(hit.point, hit.normal * hit.normal.y.signum()));
        }
    }

    /// The planes within `radius` of a trail's source, and the `known` ones, as far as none cuts off any of the trail.
    pub fn along(probe: &Probe<'_>, track: &Track, radius: f32, known: Self) -> Self {
        let (source, way) = (track.position(0), (track.position(0) - track.position(2)).normalize_or_zero());
        let side = way.cross(Vec3::Y) * if track.newest() % 2 == 0 { 1.0 } else { -1.0 };
        let from = source - (way - Vec3::Y) * 0.02 * radius;
        let hits = [Vec3::NEG_Y, way, side]
            .into_iter()
            .filter_map(|direction| probe.first_hit(from, from + direction * radius, Among::Level));
        let offers =
            hits.filter_map(|hit| Plane::new(hit.point, hit.normal * hit.normal.dot(from - hit.point).signum()));
        let (mut walls, mut count) = (Self::default(), 0);
        for plane in known.planes.into_iter().flatten().chain(offers) {
            let nearest =
                (0..TRAIL_POINTS).map(|index| plane.distance(track.position(index))).fold(f32::INFINITY, f32::min);
            let is_known = walls.planes.iter().flatten().any(|other| other.normal().dot(plane.normal()) > 0.95);
            if (-0.05 * radius..radius).contains(&nearest) && !is_known && count < PLANE_ROWS {
                walls.planes[count] = Some(plane);
                count += 1;
            }
        }
        walls
    }
}

fn around_volume(
    probe: &Probe<'_>,
    part: &StagedPart,
    (transform, lean): (&Affine3A, Vec3),
    size: f32,
    margin: f32,
) -> Walls {
    let start = transform.transform_point3(part.spine.start);
    let straight = transform.matrix3 * (part.spine.end - part.spine.start);
    let (axis, length, bend) =
        (straight.normalize_or(Vec3::Y), straight.length(), Vec3::from(bend(straight.into(), lean)));
    let on_spine = |along: f32| start + straight * along + bend * along.powf(1.5);
    let way_out = probe.first_hit(start, on_spine(MOST_SUNK), Among::Level).filter(|hit| hit.normal.dot(axis) > 0.0);
    let source = way_out.map_or(start, |hit| hit.point) + axis * 0.02 * size;

    let mut survey = Survey { probe, source, size, length, points: Default::default(), count: 0 };
    let width =
        part.prepared.figure.card_radius * transform.matrix3.x_axis.length().max(transform.matrix3.z_axis.length());
    survey.add(on_spine(1.0), WEIGHT_OF_THE_END);
    survey.add(source - axis * (0.5 * width + margin), 1.0);
    survey.add_ring(on_spine(FIRST_RING), axis, 0.75 * width + 0.5 * margin, 0.5);
    survey.add_ring(on_spine(1.0), axis, width + 0.5 * margin, 0.0);
    let walls = survey.walls(axis);
    match walls.ceiling.filter(|_| part.resources().variant.has(Features::GATHERS)) {
        Some(ceiling) => {
            // Smoke spreads there, and may reach more walls.
            survey.add_ring(source + axis * 0.8 * ceiling.distance(source), axis, 2.2 * width, 0.0);
            survey.walls(axis)
        }
        None => walls,
    }
}

fn around_box(probe: &Probe<'_>, part: &StagedPart, transform: &Affine3A, size: f32) -> Walls {
    // Puffs and sparks come from the origin, which may lie right on the floor or the wall that was hit.
    let (variant, reach) = (part.resources().variant, part.reach());
    let comes_from_the_origin = variant.has(Features::PUFFS) || variant.has_drift();
    let bounds = reach.core.grown(if comes_from_the_origin { 0.6 * reach.loose(0.0, 0.0) } else { 0.0 });
    let middle = if comes_from_the_origin { glam::Vec3A::Y * 0.05 } else { bounds.center() };
    let (source, half_size) = (transform.transform_point3a(middle).into(), Vec3::from(bounds.half_size()));
    let length = (transform.matrix3 * half_size).length();
    let mut survey = Survey { probe, source, size, length, points: Default::default(), count: 0 };
    for axis in Vec3::AXES {
        for side in [-1.1, 1.1] {
            survey.add(source + transform.matrix3 * (axis * half_size * side), WEIGHT_OF_THE_END);
        }
    }
    for corner in bounds.corners() {
        survey.add(transform.transform_point3a(corner).into(), 1.0);
    }
    Walls { ceiling: None, ..survey.walls(Vec3::Y) }
}

impl Survey<'_> {
    fn add(&mut self, place: Vec3, weight: f32) {
        self.points[self.count] = Point { place, weight, hit: self.probe.first_wall(self.source, place, self.size) };
        self.count += 1;
    }

    /// Its sides touch a circle of that radius. `turn` is in steps from one point to the next.
    fn add_ring(&mut self, middle: Vec3, axis: Vec3, radius: f32, turn: f32) {
        let (across, up) = axis.any_orthonormal_pair();
        let step = std::f32::consts::TAU / RING as f32;
        for index in 0..RING {
            let offset = Vec2::from_angle(step * (index as f32 + turn)) * radius / (step / 2.0).cos();
            self.add(middle + across * offset.x + up * offset.y, 1.0);
        }
    }

    /// Takes the plane that cuts off most, then the one that cuts off most of the rest, and so on.
    fn walls(&self, axis: Vec3) -> Walls {
        let points = &self.points[..self.count];
        let mut offers = [None; MOST_POINTS];
        for (offer, hit) in offers.iter_mut().zip(points.iter().filter_map(|point| point.hit)) {
            let facing_the_source = hit.normal * hit.normal.dot(self.source - hit.point).signum();
            *offer = Plane::new(hit.point, facing_the_source);
        }
        let (mut walls, mut is_left) = (Walls::default(), [true; MOST_POINTS]);
        for slot in 0..PLANE_ROWS {
            let rated = offers.iter().flatten().map(|&plane| (plane, self.worth(plane, &is_left)));
            let Some((plane, _)) = rated.filter(|(_, worth)| *worth > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            for (is_left, point) in is_left.iter_mut().zip(points) {
                *is_left &= point.hit.is_none_or(|hit| plane.distance(hit.point) > FLATNESS * self.length);
            }
            walls.planes[slot] = Some(plane);
        }
        let is_ceiling =
            |plane: &&Plane| -plane.normal().dot(axis) > CEILING_COSINE && plane.distance(points[0].place) < 0.0;
        walls.ceiling = walls.planes.iter().flatten().find(is_ceiling).copied();
        walls
    }

    /// The weight of the hits on a plane that no other accounts for, or 0 if it would cut off open air.
    fn worth(&self, plane: Plane, is_left: &[bool; MOST_POINTS]) -> f32 {
        let (mut behind, mut hidden, mut own) = (0.0, 0.0, 0.0);
        for (point, &is_left) in
            self.points[..self.count].iter().zip(is_left).filter(|(point, _)| plane.distance(point.place) < 0.0)
        {
            let gap = point.hit.map_or(f32::NEG_INFINITY, |hit| plane.distance(hit.point) / (FLATNESS * self.length));
            behind += point.weight;
            hidden += if gap > -1.0 { point.weight } else { 0.0 };
            own += if gap.abs() <= 1.0 && is_left { point.weight } else { 0.0 };
        }
        if hidden >= LEAST_HIDDEN * behind { own } else { 0.0 }
    }
}
