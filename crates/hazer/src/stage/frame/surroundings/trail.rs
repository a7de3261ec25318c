//! Finds the planes that a trail lies along.
//!
//! Each time that it gains a point, a few rays leave from there. A plane has no edges, so it holds
//! only for the stretch of the trail that has seen it: a bridge is no ceiling for the smoke behind it.

use glam::Vec3;

use crate::Plane;
use crate::shader::{PLANE_ROWS, TRAIL_POINTS};
use crate::stage::ObjectId;
use crate::stage::motion::Track;
use crate::world::{Among, Probe};

/// A trail that comes into view is looked at from one in this many of its points.
const POINTS_BETWEEN_LOOKS: usize = 4;
/// A point may be sunk into a surface by this share of the trail's radius.
const MOST_SUNK: f32 = 0.05;
/// Planes whose normals have this cosine are parallel.
const PARALLEL: f32 = 0.95;

/// A plane, and the first and the last tick whose points it holds for.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    plane: Plane,
    ticks: [i64; 2],
}

impl Stretch {
    fn is_spent(&self, track: &Track, radius: f32) -> bool {
        let (plane, newest_point) = (self.plane, number_of(self.ticks[1], track).max(0) as usize);
        if newest_point >= TRAIL_POINTS {
            return true;
        }
        // Smoke may lie on a ledge, but a wall that the source has flown past would cut a gap into it.
        let is_passed = plane.normal().y < PARALLEL && plane.distance(track.position(0)) < -MOST_SUNK * radius;
        // Its hold fades over two points, which a teleport may have taken anywhere.
        let has_jumped_past = plane.distance(track.position(newest_point.saturating_sub(2))) < -radius;
        is_passed || has_jumped_past
    }
}

/// Of the point that was kept at that tick. Points count from the source.
fn number_of(tick: i64, track: &Track) -> i64 {
    track.newest() + 1 - tick
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::stage::frame) struct TrailWalls {
    stretches: [Option<Stretch>; PLANE_ROWS],
    /// The object and the tick that they were found for.
    id: ObjectId,
    tick: i64,
}

impl TrailWalls {
    pub fn planes(&self) -> [Option<Plane>; PLANE_ROWS] {
        self.stretches.map(|stretch| Some(stretch?.plane))
    }

    /// For each of its planes, the numbers of the newest and the oldest point that it holds for.
    pub fn points(&self, track: &Track) -> impl Iterator<Item = [f32; 2]> {
        let point = |tick: i64| number_of(tick, track) as f32;
        self.stretches.iter().flatten().map(move |&Stretch { ticks: [first, last], .. }| [point(last), point(first)])
    }

    /// `radius` is how far the trail reaches from its source's way.
    pub(super) fn follow(&mut self, probe: &Probe<'_>, id: ObjectId, track: &Track, radius: f32) {
        let is_followed = self.id == id && self.tick <= track.newest();
        let unseen = if is_followed { (track.newest() - self.tick) as usize } else { usize::MAX };
        if !is_followed {
            *self = Self::default();
        }
        (self.id, self.tick) = (id, track.newest());
        let sunk = MOST_SUNK * radius;
        for point in (0..unseen.min(TRAIL_POINTS - 2)).step_by(POINTS_BETWEEN_LOOKS).rev() {
            for plane in planes_near(probe, track, point, radius) {
                self.add(
                    Stretch { plane, ticks: ticks_around(track, point, plane, sunk) },
                    track.position(point),
                    sunk,
                );
            }
        }
        for slot in &mut self.stretches {
            slot.take_if(|stretch| stretch.is_spent(track, radius));
        }
    }

    /// Lengthens the stretch of the plane that is the same near `place`, or else replaces the oldest.
    fn add(&mut self, new: Stretch, place: Vec3, tolerance: f32) {
        let is_same = |known: &&mut Stretch| {
            known.plane.normal().dot(new.plane.normal()) > PARALLEL
                && (known.plane.distance(place) - new.plane.distance(place)).abs() < tolerance
        };
        if let Some(known) = self.stretches.iter_mut().flatten().find(is_same) {
            known.ticks[1] = new.ticks[1];
        } else if let Some(slot) = self.stretches.iter_mut().min_by_key(|slot| slot.map(|stretch| stretch.ticks[1])) {
            *slot = Some(new);
        }
    }
}

/// The ticks around a point that has seen a plane, as far as their points are in front of it.
fn ticks_around(track: &Track, point: usize, plane: Plane, sunk: f32) -> [i64; 2] {
    let is_in_front = |&other: &usize| plane.distance(track.position(other)) > -sunk;
    let older = (point..TRAIL_POINTS).take(POINTS_BETWEEN_LOOKS).take_while(is_in_front).last();
    let newer = (0..=point).rev().take(POINTS_BETWEEN_LOOKS).take_while(is_in_front).last();
    [older, newer].map(|other| track.newest() + 1 - other.unwrap_or(point) as i64)
}

fn planes_near(probe: &Probe<'_>, track: &Track, point: usize, radius: f32) -> impl Iterator<Item = Plane> {
    let way = (track.position(point) - track.position(point + 2)).normalize_or(Vec3::X);
    let side = way.cross(Vec3::Y).normalize_or(Vec3::Z);
    let from = track.position(point) - (way - Vec3::Y) * 0.02 * radius;
    [Vec3::NEG_Y, Vec3::Y, way, -way, side, -side].into_iter().filter_map(move |direction| {
        let hit = probe.first_hit(from, from + direction * radius, Among::Level)?;
        Plane::new(hit.point, hit.normal * hit.normal.dot(from - hit.point).signum())
    })
}
