//! Keeps effects that stand in each other from jumping when the camera changes their order.
//!
//! While two are nearly equally far away, the smaller is drawn twice: with some weight before the larger, and with
//! the rest after it. The weight passes smoothly from one side to the other. A budget allows that only where it
//! has layers to spare.

use std::ops::Range;

use super::data::FrameView;
use super::item::Bulk;
use super::sorting::{Entry, MAX_SLICES, Side};
use crate::basics::reserve_total;
use crate::math::smoothstep;
use crate::shader::BlendState;
use crate::view::Footprint;

/// An object is compared with this many on each side of it in the order.
const MAX_NEIGHBOURS: usize = 24;
/// Weights change within this fraction of the smaller one's radius, to each side of a tie.
const BAND: f32 = 0.12;
/// Two layers of half the opacity cover less than one, so smoke's weights are raised to this power.
const COVERING_POWER: f32 = 0.85;

/// An object whose order is smooth.
#[derive(Clone, Debug)]
struct Body {
    /// Its parts among the entries.
    parts: Range<usize>,
    depth: f32,
    bulk: Bulk,
    /// The weight that is drawn beside a farther body, and beside a nearer one, each with that body's index.
    slices: [(f32, usize); 2],
}

#[derive(Debug, Default)]
pub(super) struct CrossFader {
    bodies: Vec<Body>,
}

impl CrossFader {
    pub fn reserve(&mut self, objects: usize) {
        reserve_total(&mut self.bodies, objects);
    }

    /// Adds the slices at the end of `entries`, which must be sorted. Returns whether it added any.
    pub fn slice_ties(&mut self, view: &FrameView, entries: &mut Vec<Entry>) -> bool {
        if view.bulks.is_empty() {
            return false;
        }
        self.bodies.clear();
        let (bulk_of, count, mut start) = (|entry: &Entry| view.items[entry.item as usize].bulk, entries.len(), 0);
        for parts in entries.chunk_by(|a, b| (a.sequence, a.depth) == (b.sequence, b.depth)) {
            let range = start..start + parts.len();
            start = range.end;
            if let Some(bulk) = bulk_of(&parts[0]).filter(|_| parts.iter().all(|part| bulk_of(part).is_some())) {
                let bulk = view.bulks[bulk as usize];
                self.bodies.push(Body { parts: range, depth: parts[0].depth, bulk, slices: [(0.0, 0); 2] });
            }
        }
        (0..self.bodies.len()).for_each(|first| self.compare_with_neighbours(first, entries));
        self.slice(view, entries);
        entries.len() > count
    }

    fn compare_with_neighbours(&mut self, first: usize, entries: &[Entry]) {
        for second in first + 1..self.bodies.len().min(first + 1 + MAX_NEIGHBOURS) {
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
            // Two that stand at one position never change their order.
            let band = (BAND * a.radius.min(b.radius)).min(overlap).min(0.5 * a.origin.distance(b.origin));
            if band <= gap {
                continue;
            }
            let weight = smoothstep(band, -band, gap);
            let size = |body: &Body| (body.bulk.radius, entries[body.parts.start].sequence);
            let (sliced, side, other) =
                if size(farther) < size(nearer) { (first, 1, second) } else { (second, 0, first) };
            let slice = &mut self.bodies[sliced].slices[side];
            if weight > slice.0 {
                *slice = (weight, other);
            }
        }
    }

    fn slice(&self, view: &FrameView, entries: &mut Vec<Entry>) {
        let (count, mut spare_layers) = (entries.len(), view.spare_layers);
        let weighted = |entry: Entry, weight: f32| Entry {
            opacity: entry.opacity * if entry.blend == BlendState::Over { weight.powf(COVERING_POWER) } else { weight },
            ..entry
        };
        for Body { parts, slices, .. } in
            self.bodies.iter().filter(|body| body.slices.iter().any(|slice| slice.0 > 0.0))
        {
            if entries.len() + 2 * parts.len() > count + MAX_SLICES {
                break;
            }
            let screens = |entry: &Entry| view.items[entry.item as usize].footprint.overlap(Footprint::SCREEN) / 4.0;
            let copies = slices.iter().filter(|slice| slice.0 > 0.0).count() as f32;
            let layers = copies * entries[parts.clone()].iter().map(screens).sum::<f32>();
            if layers > spare_layers {
                continue;
            }
            spare_layers -= layers;
            for index in parts.clone() {
                let own = entries[index];
                for (side, &(weight, other)) in
                    [Side::Before, Side::After].into_iter().zip(slices).filter(|(_, slice)| slice.0 > 0.0)
                {
                    entries.push(weighted(own, weight).beside(&entries[self.bodies[other].parts.start], side));
                }
                entries[index] = weighted(own, (1.0 - slices[0].0 - slices[1].0).max(0.0));
            }
        }
    }
}
