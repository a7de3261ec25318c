//! All that a world holds, in a tree of boxes, and what has changed in it of late.

use std::collections::VecDeque;

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};
use slotmap::SlotMap;

use super::obstacle::{Placed, Round};
use super::ray::{Crossing, Hit, Ray, Wanted};
use crate::Bounds;

/// Whoever has missed more changes than this takes everything for changed.
const REMEMBERED_CHANGES: usize = 256;

slotmap::new_key_type! {
    /// An [`Obstacle`](super::Obstacle) in a [`World`](super::World).
    pub struct ObstacleId;
}

/// A game's own physics, as a level that answers rays.
pub trait Physics: Send + Sync {
    /// The first surface on the way from one point to another.
    fn cast(&self, from: Vec3, to: Vec3) -> Option<Hit>;
}

impl<F: Fn(Vec3, Vec3) -> Option<Hit> + Send + Sync> Physics for F {
    fn cast(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self(from, to)
    }
}

/// What a question is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Among {
    Everything,
    /// All but the bodies.
    Level,
    /// All but what is [`Round`].
    Edged,
}

/// A crossing, and the obstacle that it is on. Physics has none.
type Found = Option<(Crossing, Option<ObstacleId>)>;

type Entry = GeomWithData<Rectangle<[f32; 3]>, ObstacleId>;

fn entry(id: ObstacleId, bounds: Bounds) -> Entry {
    GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), id)
}

#[derive(Default)]
pub(super) struct Contents {
    pub obstacles: SlotMap<ObstacleId, Placed>,
    /// Bodies have a tree of their own, so that moving one costs little in any level.
    level: RTree<Entry>,
    bodies: RTree<Entry>,
    pub physics: Option<Box<dyn Physics>>,
    pub is_incomplete: bool,
    /// The obstacle that stands for a scene file's level, with its mesh.
    pub scene_level: Option<(ObstacleId, super::WorldMesh)>,
    /// Counts changes.
    pub revision: u64,
    /// The revision that the level's last change made, which no crowd of bodies pushes out of memory.
    pub level_revision: u64,
    /// The latest last: where, and whether to a body.
    changes: VecDeque<(Bounds, bool)>,
}

impl Contents {
    pub fn has_level(&self) -> bool {
        self.level.size() > 0 || self.physics.is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_level() && self.bodies.size() == 0
    }

    pub fn note_change(&mut self, bounds: Bounds, is_body: bool) {
        if self.changes.len() == REMEMBERED_CHANGES {
            self.changes.pop_front();
        }
        self.changes.push_back((bounds, is_body));
        self.revision += 1;
        if !is_body {
            self.level_revision = self.revision;
        }
    }

    /// Whether anything has changed since `revision` in a box that `matters`.
    pub fn has_changed(&self, revision: u64, among: Among, matters: impl Fn(&Bounds) -> bool) -> bool {
        if among == Among::Level && self.level_revision <= revision {
            return false;
        }
        let missed = self.revision - revision.min(self.revision);
        let mut recent = self.changes.iter().rev().take(missed as usize);
        missed > self.changes.len() as u64
            || recent.any(|(bounds, is_body)| (among != Among::Level || !is_body) && matters(bounds))
    }

    /// Puts one of the obstacles into its tree.
    pub fn list(&mut self, id: ObstacleId) {
        if let Placed { bounds: Some(bounds), is_body, .. } = self.obstacles[id] {
            self.tree(is_body).insert(entry(id, bounds));
            self.note_change(bounds, is_body);
        }
    }

    /// Takes it out again.
    pub fn unlist(&mut self, id: ObstacleId) {
        if let Placed { bounds: Some(bounds), is_body, .. } = self.obstacles[id] {
            self.tree(is_body).remove(&entry(id, bounds));
            self.note_change(bounds, is_body);
        }
    }

    fn tree(&mut self, of_bodies: bool) -> &mut RTree<Entry> {
        if of_bodies { &mut self.bodies } else { &mut self.level }
    }

    /// The boxes of the bodies that touch `bounds`.
    pub fn bodies_in(&self, bounds: &Bounds) -> impl Iterator<Item = Bounds> {
        let found =
            self.bodies.locate_in_envelope_intersecting(AABB::from_corners(bounds.min.into(), bounds.max.into()));
        found.filter_map(|entry| self.obstacles[entry.data].bounds)
    }

    /// The round things that touch `bounds`.
    pub fn rounds_in(&self, bounds: Bounds) -> impl Iterator<Item = Round> {
        let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
        let found = [&self.bodies, &self.level]
            .into_iter()
            .flat_map(move |tree| tree.locate_in_envelope_intersecting(envelope));
        found.filter_map(|entry| self.obstacles[entry.data].round)
    }

    pub fn cast(&self, from: Vec3, to: Vec3, among: Among, wanted: Wanted) -> Option<Hit> {
        self.find(from, to, among, wanted).map(|(crossing, _)| hit(from, to, crossing))
    }

    /// The first hit among what is not round, with its triangle if that is known.
    pub fn cast_for_triangle(&self, from: Vec3, to: Vec3) -> Option<(Hit, Option<[Vec3; 3]>)> {
        let (crossing, obstacle) = self.find(from, to, Among::Edged, Wanted::Nearest)?;
        Some((hit(from, to, crossing), obstacle.and_then(|id| self.obstacles[id].triangle(crossing.triangle as usize))))
    }

    fn find(&self, from: Vec3, to: Vec3, among: Among, wanted: Wanted) -> Found {
        let (ray, mut found) = (Ray::new(from.into(), (to - from).into()), None);
        if let Some(Hit { point, normal }) = self.physics.as_ref().and_then(|physics| physics.cast(from, to)) {
            let share = point.distance(from) / to.distance(from);
            found = (share <= 1.0).then_some((Crossing { share, normal: normal.into(), triangle: 0 }, None));
        }
        self.cross(self.level.root(), &ray, among, wanted, &mut found);
        if among != Among::Level {
            self.cross(self.bodies.root(), &ray, among, wanted, &mut found);
        }
        found
    }

    fn cross(&self, node: &ParentNode<Entry>, ray: &Ray, among: Among, wanted: Wanted, found: &mut Found) {
        for child in node.children() {
            if found.is_some() && wanted == Wanted::Any {
                return;
            }
            let (limit, envelope) = (found.map_or(1.0, |(crossing, _)| crossing.share), child.envelope());
            if ray.enters(envelope.lower().into(), envelope.upper().into(), limit).is_none() {
                continue;
            }
            match child {
                RTreeNode::Parent(parent) => self.cross(parent, ray, among, wanted, found),
                RTreeNode::Leaf(entry) if among == Among::Edged && self.obstacles[entry.data].round.is_some() => {}
                RTreeNode::Leaf(entry) => {
                    let crossing = self.obstacles[entry.data].crossing(ray, limit, wanted);
                    *found = crossing.map(|crossing| (crossing, Some(entry.data))).or(*found);
                }
            }
        }
    }
}

fn hit(from: Vec3, to: Vec3, Crossing { share, normal, .. }: Crossing) -> Hit {
    let normal = normal.try_normalize().map_or_else(|| (from - to).normalize_or(Vec3::Y), Vec3::from);
    Hit { point: from.lerp(to, share), normal }
}
