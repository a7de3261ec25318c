//! Finds the planes that a trail lies along.
//!
//! Each time that it gains a point, a few rays leave from there. A plane has no edges, so it holds
//! only for the stretch of the trail that has seen it: a bridge is no ceiling for the smoke behind it.

use glam::Vec3;

use super::RAYS_PER_FRAME;
use crate::Plane;
use crate::shader::{HOLD_FADE, PLANE_ROWS, TRAIL_POINTS};
use crate::stage::ObjectId;
use crate::stage::motion::Track;
use crate::world::{Among, Probe};

/// In a frame that has no rays to spare, a trail that comes into view is looked at from one in this many of its points.
const SPARSE_SPACING: usize = 4;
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
        let depth_behind = -plane.distance(track.position(newest_point.saturating_sub(HOLD_FADE)));
        // Smoke may lie on a ledge or under a roof, but a wall that the source flies past would cut a gap into it.
        let is_wall = plane.normal().y.abs() < PARALLEL;
        // Only a teleport takes it a whole radius.
        depth_behind > radius * if is_wall { MOST_SUNK } else { 1.0 }
    }
}

/// Of the point that was kept at that tick. Points count from the source.
fn number_of(tick: i64, track: &Track) -> i64 {
    track.newest() + 1 - tick
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::stage::frame) struct TrailWalls {
    stretches: [Option<Stretch>; PLANE_ROWS],
    /// What they were found for: the object, the world, and the newest tick with its point.
    id: ObjectId,
    revision: u64,
    tick: i64,
    place: Vec3,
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
        let unseen = self.unseen_points(probe, id, track, radius).unwrap_or_else(|| {
            self.stretches = Default::default();
            TRAIL_POINTS - 2
        });
        (self.id, self.revision, self.tick, self.place) = (id, probe.revision(), track.newest(), track.position(1));
        let spacing = if probe.rays() < RAYS_PER_FRAME { 1 } else { SPARSE_SPACING.min(unseen.max(1)) };
        for point in (1..1 + unseen).step_by(spacing).rev() {
            // A source that rests sees nothing new, and leaves no smoke.
            if track.position(point) == track.position(point + 1) && track.position(point) == track.position(point - 1)
            {
                continue;
            }
            for plane in planes_near(probe, track, point, radius) {
                let ticks = ticks_around(track, point, spacing, plane, MOST_SUNK * radius);
                self.add(Stretch { plane, ticks }, track.position(point), MOST_SUNK * radius);
            }
        }
        for slot in &mut self.stretches {
            slot.take_if(|stretch| stretch.is_spent(track, radius));
        }
    }

    /// How many points the trail has gained. `None` if what is known no longer holds, as after a seek or a shift.
    fn unseen_points(&self, probe: &Probe<'_>, id: ObjectId, track: &Track, radius: f32) -> Option<usize> {
        let unseen = usize::try_from(track.newest() - self.tick).ok().filter(|&unseen| unseen < TRAIL_POINTS - 1)?;
        let has_moved = track.position(1 + unseen).distance(self.place) > 1e-3 * radius;
        let has_other_walls = self.revision != probe.revision()
            && probe.has_changed_in(&track.bounds().grown(radius), self.revision, Among::Level);
        (self.id == id && !has_moved && !has_other_walls).then_some(unseen)
    }

    /// Lengthens the stretch that it goes on from, if that has the same plane near `place`. Else it replaces the oldest.
    fn add(&mut self, new: Stretch, place: Vec3, tolerance: f32) {
        let is_same = |known: &&mut Stretch| {
            new.ticks[0] <= known.ticks[1] + HOLD_FADE as i64
                && known.plane.normal().dot(new.plane.normal()) > PARALLEL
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
fn ticks_around(track: &Track, point: usize, spacing: usize, plane: Plane, sunk: f32) -> [i64; 2] {
    let is_in_front = |&other: &usize| plane.distance(track.position(other)) > -sunk;
    let older = (point..TRAIL_POINTS).take(1 + spacing).take_while(is_in_front).last();
    let newer = (0..=point).rev().take(1 + spacing).take_while(is_in_front).last();
    [older, newer].map(|other| track.newest() + 1 - other.unwrap_or(point) as i64)
}

fn planes_near(probe: &Probe<'_>, track: &Track, point: usize, radius: f32) -> impl Iterator<Item = Plane> {
    let way = (track.position(point) - track.position(point + 1)).normalize_or(Vec3::X);
    let side = way.cross(Vec3::Y).normalize_or(Vec3::Z);
    let from = track.position(point) - (way - Vec3::Y) * 0.02 * radius;
    [Vec3::NEG_Y, Vec3::Y, way, -way, side, -side].into_iter().filter_map(move |direction| {
        let hit = probe.first_hit(from, from + direction * radius, Among::Level)?;
        Plane::new(hit.point, hit.normal_toward(from))
    })
}
