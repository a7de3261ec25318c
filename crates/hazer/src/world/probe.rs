//! The questions that effects ask of the world.

use std::cell::Cell;
use std::sync::RwLockReadGuard;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3;

use super::contents::{Among, Contents};
use super::obstacle::Round;
use super::ray::{Hit, Ray, Wanted};
use crate::Bounds;

/// A lamp's housing or a fire's brazier lies within this many metres of it, at its own size.
const HOUSING_REACH: f32 = 0.6;
/// A surface is a wall if it is still there this far to two sides.
const WALL_HALF_WIDTH: f32 = 0.8;
/// A wall may be this uneven, and a source may be sunk a fifth of this into its mounting.
const UNEVENNESS: f32 = 0.1;
/// A housing has at most this many surfaces in any direction.
const MOST_HOUSING_SURFACES: usize = 6;

pub(crate) struct Probe<'a> {
    contents: RwLockReadGuard<'a, Contents>,
    rays: Cell<u32>,
    total_rays: &'a AtomicU64,
}

impl<'a> Probe<'a> {
    pub(super) fn new(contents: RwLockReadGuard<'a, Contents>, total_rays: &'a AtomicU64) -> Self {
        Self { contents, rays: Cell::new(0), total_rays }
    }

    pub fn is_empty(&self) -> bool {
        self.contents.is_empty()
    }

    pub fn has_level(&self) -> bool {
        self.contents.has_level()
    }

    /// Whether it knows every wall that the host draws.
    pub fn knows_all_walls(&self) -> bool {
        self.contents.has_level() && !self.contents.is_incomplete
    }

    pub fn revision(&self) -> u64 {
        self.contents.revision
    }

    /// How many rays this probe has cast.
    pub fn rays(&self) -> u32 {
        self.rays.get()
    }

    pub fn has_changed_in(&self, bounds: &Bounds, since: u64, among: Among) -> bool {
        self.contents.has_changed(since, among, |changed| changed.touches(bounds))
    }

    /// Whether anything has changed within `margin` of a line.
    pub fn has_changed_near(&self, from: Vec3, to: Vec3, margin: f32, since: u64) -> bool {
        let ray = Ray::new(from.into(), (to - from).into());
        self.contents.has_changed(since, Among::Everything, |changed| {
            ray.enters(changed.min - margin, changed.max + margin, 1.0).is_some()
        })
    }

    pub fn bodies_in(&self, bounds: &Bounds) -> impl Iterator<Item = Bounds> {
        self.contents.bodies_in(bounds)
    }

    pub fn rounds_in(&self, bounds: Bounds) -> impl Iterator<Item = Round> {
        self.contents.rounds_in(bounds)
    }

    /// What stops a ray of light, with its triangle if that is known. Round things let it pass.
    pub fn first_edged(&self, from: Vec3, to: Vec3) -> Option<(Hit, Option<[Vec3; 3]>)> {
        self.rays.set(self.rays.get() + 1);
        self.contents.cast_for_triangle(from, to)
    }

    /// The same from a lamp of that size, past its own housing.
    pub fn first_edged_from_lamp(&self, from: Vec3, to: Vec3, size: f32) -> Option<(Hit, Option<[Vec3; 3]>)> {
        let first = self.first_edged(from, to)?;
        if first.0.point.distance(from) > HOUSING_REACH * size {
            return Some(first);
        }
        let wall = self.first_wall(from, to, size)?;
        self.first_edged(wall.point.move_towards(from, 0.01 * size), to)
    }

    pub fn first_hit(&self, from: Vec3, to: Vec3, among: Among) -> Option<Hit> {
        self.rays.set(self.rays.get() + 1);
        self.contents.cast(from, to, among, Wanted::Nearest)
    }

    pub fn is_blocked(&self, from: Vec3, to: Vec3) -> bool {
        self.rays.set(self.rays.get() + 1);
        self.contents.cast(from, to, Among::Everything, Wanted::Any).is_some()
    }

    /// The first hit from a `source` of that size on, past its own housing.
    pub fn first_wall(&self, source: Vec3, to: Vec3, size: f32) -> Option<Hit> {
        let (direction, mut from) = ((to - source).normalize_or_zero(), source);
        for _ in 0..MOST_HOUSING_SURFACES {
            let hit = self.first_hit(from, to, Among::Everything)?;
            let is_mounting =
                (hit.point - source).dot(hit.normal).abs() < 0.2 * UNEVENNESS * size && hit.normal.dot(direction) > 0.0;
            if hit.point.distance(source) > HOUSING_REACH * size || (!is_mounting && self.is_wall(&hit, source, size)) {
                return Some(hit);
            }
            from = hit.point + direction * (1e-3 * size + 4.0 * f32::EPSILON * hit.point.length());
        }
        self.first_hit(source + direction * HOUSING_REACH * size, to, Among::Everything)
    }

    /// Whether a `source` of that size shines on a point, past its own housing.
    pub fn reaches(&self, source: Vec3, point: Vec3, size: f32) -> bool {
        let outside = source.move_towards(point, HOUSING_REACH * size);
        !self.is_blocked(point, outside) && self.first_wall(source, outside, size).is_none()
    }

    /// Whether a surface goes on past the size of any housing. A pillar does, and a bulb does not.
    fn is_wall(&self, hit: &Hit, source: Vec3, size: f32) -> bool {
        let (point, normal) = (hit.point, hit.normal);
        let across = normal.cross(Vec3::Y).try_normalize().unwrap_or(Vec3::X);
        let up = normal.cross(across);
        let depth = normal * UNEVENNESS * size;
        let aside = |side: Vec3| point + side * WALL_HALF_WIDTH * size;
        let goes_on = |&side: &Vec3| self.is_blocked(aside(side) + depth, aside(side) - depth);
        let mut open_sides = [across, -across, up, -up].into_iter().filter(goes_on);
        let Some(first) = open_sides.next() else { return false };
        // Beside a large source, a wall may end at the floor and the ceiling first. A housing's sides are far closer.
        let (off, crosswise) = (hit.normal_toward(source) * UNEVENNESS * size, first.cross(normal));
        let room =
            |side: Vec3| Some(self.first_hit(point + off, aside(side) + off, Among::Level)?.point.distance(point));
        let is_wide = |(one, other): (f32, f32)| one + other > WALL_HALF_WIDTH * size;
        open_sides.next().is_some() || room(crosswise).zip(room(-crosswise)).is_some_and(is_wide)
    }
}

impl Drop for Probe<'_> {
    fn drop(&mut self) {
        self.total_rays.fetch_add(self.rays.get().into(), Ordering::Relaxed);
    }
}
