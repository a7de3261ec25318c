//! Keeps effects that stand in each other from jumping when the camera changes their order.
//!
//! While two are nearly equally far away, the smaller is drawn twice: a share of it before the
//! larger, and the rest after it. The shares pass smoothly from one side to the other.

use std::ops::Range;

use glam::Vec3A;
use slotmap::SecondaryMap;

use super::hold;
use super::item::Item;
use super::ranking::{Ranked, Side};
use crate::Bounds;
use crate::basics::curve::smoothstep;
use crate::shader::BlendState;
use crate::stage::{EffectId, Scenery, StagedPart};

/// A frame adds no more slices than this.
pub(super) const MOST_EXTRA_ITEMS: usize = 1024;
/// An object is compared with this many on each side of it in the order.
const MOST_NEIGHBOURS: usize = 24;
/// Shares change within this part of the smaller one's radius, to each side of a tie.
const BAND: f32 = 0.12;
/// Bounds hold all that an effect can reach, and it is dense in about this share of them.
const DENSE_SHARE: f32 = 0.6;
/// Two layers of half the opacity cover less than one, so smoke's shares are raised to this power.
const COVERING_POWER: f32 = 0.85;

/// What all of an effect's parts fill, and not only the visible ones, so that no cull changes a share.
#[derive(Clone, Copy, Debug)]
struct Bulk {
    radius: f32,
    /// Where it is dense.
    dense: Bounds,
    covers: bool,
}

impl Bulk {
    /// In object space.
    fn of(part: &StagedPart) -> Self {
        let reach = part.reach();
        Self {
            radius: reach.radius(0.0),
            dense: reach.core.grown(DENSE_SHARE * reach.loose(0.0, 0.0)),
            covers: part.resources().variant.blend == BlendState::Over,
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            radius: self.radius.max(other.radius),
            dense: self.dense.union(other.dense),
            covers: self.covers || other.covers,
        }
    }
}

/// An object whose order is smooth.
#[derive(Clone, Debug)]
struct Body {
    /// Its parts among the ranked.
    parts: Range<usize>,
    depth: f32,
    origin: Vec3A,
    /// In the world.
    bulk: Bulk,
    /// The share that is drawn beside a farther body, and beside a nearer one, each with that body's index.
    slices: [(f32, usize); 2],
}

#[derive(Debug, Default)]
pub(super) struct Ties {
    bodies: Vec<Body>,
    bulks: SecondaryMap<EffectId, Bulk>,
}

impl Ties {
    pub fn make_room(&mut self, scenery: &Scenery) {
        self.bodies.clear();
        hold(&mut self.bodies, scenery.part_copies);
        self.bulks.set_capacity(scenery.effects.capacity());
    }

    fn measure_effects(&mut self, scenery: &Scenery) {
        self.bulks.clear();
        for (id, effect) in scenery.effects.iter().filter(|(_, effect)| effect.copies.len() > 0) {
            if let Some(bulk) = effect.parts.iter().map(|&part| Bulk::of(&scenery.parts[part])).reduce(Bulk::union) {
                self.bulks.insert(id, bulk);
            }
        }
    }

    /// Adds the slices at the end of `ranked`, which must be sorted.
    pub fn soften(&mut self, scenery: &Scenery, ranked: &mut Vec<Ranked>) {
        let is_smooth = |item: &Item| scenery.parts[item.part].smooth_order;
        if !ranked.iter().any(|ranked| ranked.item.blend == BlendState::Over && is_smooth(&ranked.item)) {
            return;
        }
        self.measure_effects(scenery);
        let mut start = 0;
        for parts in ranked.chunk_by(|a, b| a.sequence == b.sequence) {
            let (Ranked { depth, item, .. }, range) = (parts[0], start..start + parts.len());
            start = range.end;
            if parts.iter().all(|ranked| is_smooth(&ranked.item)) {
                let (copies, index) = (&scenery.effects[item.effect].copies, item.first as usize);
                let (object, bulk) = (&copies.objects()[index], self.bulks[item.effect]);
                let dense = bulk.dense.transformed(&copies.placements()[index].transform);
                let bulk = Bulk { radius: bulk.radius * object.stretch, dense, ..bulk };
                self.bodies.push(Body { parts: range, depth, origin: object.origin(), bulk, slices: [(0.0, 0); 2] });
            }
        }
        for first in 0..self.bodies.len() {
            self.compare_with_neighbours(first, ranked);
        }
        self.slice(ranked);
    }

    fn compare_with_neighbours(&mut self, first: usize, ranked: &[Ranked]) {
        for second in first + 1..self.bodies.len().min(first + 1 + MOST_NEIGHBOURS) {
            let (farther, nearer) = (&self.bodies[first], &self.bodies[second]);
            let (gap, [a, b]) = (farther.depth - nearer.depth, [&farther.bulk, &nearer.bulk]);
            if gap >= BAND * a.radius {
                return;
            }
            if !a.dense.touches(&b.dense) || !(a.covers || b.covers) {
                continue;
            }
            // The band opens as they move into each other, so that their touching is no jump either.
            let overlap = (a.dense.max.min(b.dense.max) - a.dense.min.max(b.dense.min)).min_element();
            // Two that stand at one place never change their order.
            let band = (BAND * a.radius.min(b.radius)).min(overlap).min(0.5 * farther.origin.distance(nearer.origin));
            if band <= gap {
                continue;
            }
            let share = smoothstep(band, -band, gap);
            let size = |body: &Body| (body.bulk.radius, ranked[body.parts.start].sequence);
            let (sliced, side, other) =
                if size(farther) < size(nearer) { (first, 1, second) } else { (second, 0, first) };
            let slice = &mut self.bodies[sliced].slices[side];
            if share > slice.0 {
                *slice = (share, other);
            }
        }
    }

    fn slice(&self, ranked: &mut Vec<Ranked>) {
        let count = ranked.len();
        let share_of = |item: Item, share: f32| Item {
            shown: item.shown * if item.blend == BlendState::Over { share.powf(COVERING_POWER) } else { share },
            ..item
        };
        for Body { parts, slices, .. } in
            self.bodies.iter().filter(|body| body.slices.iter().any(|slice| slice.0 > 0.0))
        {
            if ranked.len() + 2 * parts.len() > count + MOST_EXTRA_ITEMS {
                break;
            }
            for index in parts.clone() {
                let own = ranked[index];
                for (side, &(share, other)) in
                    [Side::Before, Side::After].into_iter().zip(slices).filter(|(_, slice)| slice.0 > 0.0)
                {
                    let other = ranked[self.bodies[other].parts.start];
                    let item = Item { after: other.item.after, ..share_of(own.item, share) };
                    ranked.push(Ranked { side, own_sequence: own.sequence, item, ..other });
                }
                ranked[index].item = share_of(own.item, (1.0 - slices[0].0 - slices[1].0).max(0.0));
            }
        }
    }
}
