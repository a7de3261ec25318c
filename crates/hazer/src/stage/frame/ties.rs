//! Keeps effects that stand in each other from jumping when the camera changes their order.
//!
//! While two are nearly equally far away, the smaller is drawn twice: a share of it before the
//! larger, and the rest after it. The shares pass smoothly from one side to the other.

use std::ops::Range;

use super::hold;
use super::item::{Item, Ranked, sort};
use crate::Bounds;
use crate::basics::curve::smoothstep;
use crate::shader::BlendState;
use crate::stage::Scenery;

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

/// An object whose order is smooth.
#[derive(Clone, Debug)]
struct Body {
    /// Its parts among the ranked.
    parts: Range<usize>,
    depth: f32,
    radius: f32,
    covers: bool,
    /// The share that is drawn beside a farther body, and beside a nearer one, each with that body's index.
    slices: [(f32, usize); 2],
}

#[derive(Debug, Default)]
pub(super) struct Ties(Vec<Body>);

impl Ties {
    pub fn make_room(&mut self, scenery: &Scenery) {
        self.0.clear();
        hold(&mut self.0, scenery.part_copies);
    }

    /// Adds the slices to `ranked`, which is sorted before and after.
    pub fn soften(&mut self, scenery: &Scenery, ranked: &mut Vec<Ranked>) {
        let is_smooth = |item: &Item| scenery.parts[item.part].smooth_order;
        if !ranked.iter().any(|ranked| ranked.item.blend == BlendState::Over && is_smooth(&ranked.item)) {
            return;
        }
        let mut start = 0;
        for parts in ranked.chunk_by(|a, b| a.sequence == b.sequence) {
            let (effect, range) = (&scenery.effects[parts[0].item.effect], start..start + parts.len());
            start = range.end;
            if parts.iter().all(|ranked| is_smooth(&ranked.item)) {
                // All its parts count, and not only the visible ones, so that no cull changes a share.
                let (all, stretch) = (
                    effect.parts.iter().map(|&id| &scenery.parts[id]),
                    effect.copies.objects()[parts[0].item.first as usize].stretch,
                );
                let radius = all.clone().map(|part| part.reach().radius(0.0) * stretch).fold(0.0, f32::max);
                let covers = all.clone().any(|part| part.resources().variant.blend == BlendState::Over);
                self.0.push(Body { parts: range, depth: parts[0].depth, radius, covers, slices: [(0.0, 0); 2] });
            }
        }
        for first in 0..self.0.len() {
            self.compare_with_neighbours(first, scenery, ranked);
        }
        self.slice(ranked);
    }

    fn compare_with_neighbours(&mut self, first: usize, scenery: &Scenery, ranked: &[Ranked]) {
        for second in first + 1..self.0.len().min(first + 1 + MOST_NEIGHBOURS) {
            let (farther, nearer) = (&self.0[first], &self.0[second]);
            let (gap, band) = (farther.depth - nearer.depth, BAND * farther.radius.min(nearer.radius));
            if gap >= BAND * farther.radius {
                return;
            }
            if gap >= band || !(farther.covers || nearer.covers) {
                continue;
            }
            let [a, b] = [farther, nearer].map(|body| dense_bounds(scenery, &ranked[body.parts.start].item));
            // The band opens as they move into each other, so that their touching is no jump either.
            let overlap = (a.max.min(b.max) - a.min.max(b.min)).min_element();
            // Two that stand at one place never change their order.
            let [from, to] = [farther, nearer].map(|body| origin(scenery, &ranked[body.parts.start].item));
            let band = band.min(overlap).min(0.5 * from.distance(to));
            if band <= gap {
                continue;
            }
            let share = smoothstep(band, -band, gap);
            let size = |body: &Body| (body.radius, ranked[body.parts.start].sequence);
            let (sliced, side, other) =
                if size(farther) < size(nearer) { (first, 1, second) } else { (second, 0, first) };
            let slice = &mut self.0[sliced].slices[side];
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
        for Body { parts, slices, .. } in self.0.iter().filter(|body| body.slices.iter().any(|slice| slice.0 > 0.0)) {
            if ranked.len() + 2 * parts.len() > count + MOST_EXTRA_ITEMS {
                break;
            }
            for index in parts.clone() {
                let own = ranked[index];
                for (side, &(share, other)) in [-1, 1].into_iter().zip(slices).filter(|(_, slice)| slice.0 > 0.0) {
                    let other = ranked[self.0[other].parts.start];
                    let item = Item { after: other.item.after, ..share_of(own.item, share) };
                    ranked.push(Ranked { beside: (side, own.sequence), item, ..other });
                }
                ranked[index].item = share_of(own.item, (1.0 - slices[0].0 - slices[1].0).max(0.0));
            }
        }
        if ranked.len() > count {
            sort(ranked);
        }
    }
}

fn origin(scenery: &Scenery, item: &Item) -> glam::Vec3A {
    scenery.effects[item.effect].copies.objects()[item.first as usize].origin()
}

fn dense_bounds(scenery: &Scenery, item: &Item) -> Bounds {
    let effect = &scenery.effects[item.effect];
    let (object, placement) =
        (&effect.copies.objects()[item.first as usize], &effect.copies.placements()[item.first as usize]);
    let of_part = |&id| {
        let reach = scenery.parts[id].reach();
        let core = reach.core.transformed(&placement.transform);
        core.grown(DENSE_SHARE * reach.loose(0.0, 0.0) * object.stretch)
    };
    effect.parts.iter().map(of_part).reduce(Bounds::union).expect("an item is a part")
}
