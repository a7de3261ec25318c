//! Holds a view's overdraw to the stage's `max_layers`.
//!
//! Going from near to far, each [`Splat`] is worth what it adds to the picture for each of its fragments, behind those that
//! are kept. All that are worth less than a threshold are thinned, and that is the lowest at which the rest fits. Weights
//! follow the threshold smoothly, and change no faster than a fade.

use std::ops::Range;

use glam::Vec2;
use hashbrown::HashMap;

use super::data::FrameView;
use crate::math::smoothstep;
use crate::part::Splat;
use crate::view::Footprint;

/// The tiles of the map of what is hidden.
const COLUMNS: usize = 12;
const ROWS: usize = 8;
/// A splat is gone at the threshold, and whole when it is worth this many times as much.
const BAND: f32 = 1.8;
/// The same for what only fades. That costs as much when it is faint, so a few are kept whole and not many in part.
const FADE_BAND: f32 = 1.1;
/// The threshold lies between these, and is found in that many halvings of their ratio.
const THRESHOLDS: [f32; 2] = [0.002, 40.0];
const HALVINGS: usize = 10;
/// Being there at all is worth as much as hiding this fraction of the screen, so what is small goes last.
const PRESENCE: f32 = 0.002;
/// What only fades costs all its fragments until it is gone. It counts in full from this weight on, and shows only then.
const FULL_COST_WEIGHT: f32 = 0.04;
/// The thinning of a smoke screen ends at this threshold, even if that breaks the budget.
const SCREEN_THRESHOLD: f32 = 0.12;
/// A cloud's remaining puffs make up for the others by being at most this many times as thick.
const MAX_THICKENING: f32 = 2.5;
const FADE_SECONDS: f32 = 0.25;

/// The same from frame to frame: its object's sequence, its part's index, and its number within those.
pub(super) type SplatKey = (u32, u32, u32);

#[derive(Debug)]
struct Candidate {
    splat: Splat,
    key: SplatKey,
    item: u32,
    is_screen: bool,
    /// Its fraction of the screen, and the lowest and the highest weight that a fade can reach in this frame.
    area: f32,
    limits: [f32; 2],
    /// Among [`Budget::tiles`].
    tiles: Range<usize>,
    weight: f32,
}

#[derive(Debug, Default)]
pub(super) struct Budget {
    candidates: Vec<Candidate>,
    /// A tile's index, and the fraction of it that a candidate covers.
    tiles: Vec<(u8, f32)>,
    last_weights: HashMap<SplatKey, f32>,
}

impl Budget {
    pub fn add(&mut self, splat: Splat, key: SplatKey, item: u32, is_screen: bool) {
        let area = splat.footprint.overlap(Footprint::SCREEN) / 4.0;
        self.candidates.push(Candidate {
            splat,
            key,
            item,
            is_screen,
            area,
            limits: [0.0, 1.0],
            tiles: 0..0,
            weight: 1.0,
        });
    }

    /// Thins the view's items, and returns the layers that it has estimated before and after.
    pub fn hold(&mut self, max_layers: f32, seconds: f32, view: &mut FrameView) -> [f32; 2] {
        let whole: f32 = self.candidates.iter().map(|it| it.area * it.splat.layers).sum();
        let mut kept = whole;
        if whole > max_layers || self.last_weights.values().any(|&weight| weight < 1.0) {
            self.prepare(seconds);
            let threshold = self.threshold_for(max_layers);
            kept = self.weigh(threshold);
            self.apply(view);
        }
        self.last_weights.clear();
        self.last_weights.extend(self.candidates.drain(..).map(|it| (it.key, it.weight)));
        [whole, kept]
    }

    fn prepare(&mut self, seconds: f32) {
        let items_first = |it: &Candidate| (it.splat.distance.max(0.0).to_bits(), std::cmp::Reverse(it.key));
        self.candidates.sort_unstable_by_key(items_first);
        self.tiles.clear();
        let (step, size) = (seconds / FADE_SECONDS, Vec2::new(COLUMNS as f32, ROWS as f32));
        for it in &mut self.candidates {
            if let Some(last) = self.last_weights.get(&it.key) {
                it.limits = [last - step, last + step];
            }
            let Footprint { low, high } = it.splat.footprint;
            let [low, high] = [low, high].map(|corner| (0.5 * corner + 0.5).max(Vec2::ZERO).min(Vec2::ONE) * size);
            let spans = |low: f32, high: f32| {
                (low as usize..high.ceil() as usize).map(move |at| (at, high.min(at as f32 + 1.0) - low.max(at as f32)))
            };
            let first = self.tiles.len();
            for (row, height) in spans(low.y, high.y).filter(|_| it.area > 0.0) {
                self.tiles.extend(
                    spans(low.x, high.x).map(|(column, width)| ((row * COLUMNS + column) as u8, width * height)),
                );
            }
            it.tiles = first..self.tiles.len();
        }
    }

    fn threshold_for(&mut self, max_layers: f32) -> f32 {
        if self.weigh(0.0) <= max_layers {
            return 0.0;
        }
        let [mut low, mut high] = THRESHOLDS.map(|threshold| (threshold, self.weigh(threshold)));
        for _ in 0..HALVINGS {
            let threshold = (low.0 * high.0).sqrt();
            let middle = (threshold, self.weigh(threshold));
            *(if middle.1 > max_layers { &mut low } else { &mut high }) = middle;
        }
        low.0 + (high.0 - low.0) * ((low.1 - max_layers) / (low.1 - high.1).max(1e-6)).clamp(0.0, 1.0)
    }

    /// Sets each weight for that threshold, and returns the layers that are left.
    fn weigh(&mut self, threshold: f32) -> f32 {
        let (mut transmittance, mut layers) = ([1.0_f32; COLUMNS * ROWS], 0.0);
        for it in self.candidates.iter_mut().filter(|it| it.area > 0.0) {
            let (Splat { opacity, light, .. }, tiles) = (it.splat, &self.tiles[it.tiles.clone()]);
            // A puff that is kept among others that go is thickened.
            let opacity = if it.splat.shrinks { 1.0 - (1.0 - opacity) * (1.0 - opacity) } else { opacity };
            let seen: f32 = tiles.iter().map(|&(tile, part)| transmittance[usize::from(tile)] * part).sum();
            let (seen, cost) = (seen / (COLUMNS * ROWS) as f32, it.area * it.splat.layers);
            // What is faint is worth less, but not so much less that it leaves a hole beside what is drawn twice.
            let worth = (seen * (opacity + light) / (opacity + light + 0.25 * it.splat.layers)
                + PRESENCE * seen / it.area)
                / it.area
                / it.splat.layers.max(1.0);
            let own = if it.is_screen { threshold.min(SCREEN_THRESHOLD) } else { threshold };
            let band = if it.splat.shrinks { BAND } else { FADE_BAND };
            let wanted = if own == 0.0 { 1.0 } else { smoothstep(1.0, band, worth / own) };
            it.weight = wanted.max(it.limits[0]).min(it.limits[1]);
            layers += cost * if it.splat.shrinks { it.weight } else { (it.weight / FULL_COST_WEIGHT).min(1.0) };
            if opacity * it.weight > 0.0 {
                tiles
                    .iter()
                    .for_each(|&(tile, part)| transmittance[usize::from(tile)] *= 1.0 - part * opacity * it.weight);
            }
        }
        layers
    }

    fn apply(&self, view: &mut FrameView) {
        // Each takes a share of what has gone from all, or the last puff of a cloud would be thickened as it goes.
        let puffs = self.candidates.iter().filter(|it| it.splat.shrinks);
        let hidden: Vec2 = puffs.map(|it| Vec2::new(1.0, it.weight) * it.area * it.splat.opacity).sum();
        let thickening = (hidden.x / hidden.y.max(1e-6)).sqrt().clamp(1.0, MAX_THICKENING);
        for it in &self.candidates {
            let Some(address) = it.splat.weight_address.map(|address| address as usize) else {
                view.items[it.item as usize].opacity *=
                    (it.weight - FULL_COST_WEIGHT).max(0.0) / (1.0 - FULL_COST_WEIGHT);
                continue;
            };
            let [own, ..] = view.records.texels()[address];
            view.records.write(address, &[[own, it.weight, thickening, 0.0]]);
        }
        view.items.retain(|item| item.opacity > 0.0);
    }
}
