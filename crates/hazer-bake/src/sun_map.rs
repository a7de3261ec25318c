//! How deep sunlight gets, on a grid over the parts of a level that cast shadows.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use hazer::glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::Occluders;
use crate::grid::{Grid, extent};
use crate::projector::Projector;

/// Rays that look for what casts shadows.
const PROBES: usize = 60_000;
/// Rays in all maps together, at most.
const MOST_CELLS: f32 = 6e6;
/// Cells along the length of a shaft, where that many are to be had.
const CELLS_PER_SCALE: f32 = 700.0;
/// Indoors and outdoors are told apart for squares of this many cells.
const BLOCK: u32 = 12;

/// Where to look for openings.
pub(crate) struct Survey {
    pub projector: Projector,
    /// How far the longer shadows fall.
    pub scale: f32,
    /// One for each group of buildings.
    pub grids: Vec<Grid>,
}

impl Survey {
    /// `None` if nothing shades anything.
    pub fn new(occluders: &Occluders<'_>, sun: Vec3) -> Option<Self> {
        let probe = |probe: usize| {
            let mut rng = fastrand::Rng::with_seed(probe as u64);
            let corners @ [a, b, c] = occluders.triangle(probe * occluders.triangle_count() / PROBES);
            let point = a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt());
            let size = a.distance(b).max(a.distance(c));
            let fall = occluders.reach(point + sun * (1e-3 * size + 1e-5 * point.length()), sun);
            // A ground slab shades only its own underside, and is far wider than it is thick.
            (fall.is_finite() && fall * 40.0 > size).then_some((fall, corners))
        };
        let mut casters: Vec<(f32, [Vec3; 3])> = (0..PROBES).into_par_iter().filter_map(probe).collect();
        casters.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (scale, [origin, ..]) = *casters.get(casters.len() / 50)?;
        casters.retain(|caster| caster.0 > 0.05 * scale);

        let projector = Projector::new(origin, sun, None);
        let boxes: Vec<[Vec2; 2]> =
            casters.iter().map(|(_, corners)| extent(corners.map(|corner| projector.place(corner)))).collect();
        let [low, high] = extent(boxes.iter().flatten().copied());
        let coarse = Grid::over([low, high], ((high - low).max_element() / 200.0).max(0.3 * scale));
        let mut is_used = vec![false; coarse.len()];
        for cell in boxes.iter().flat_map(|&[low, high]| coarse.cells_in([low - coarse.spacing, high + coarse.spacing]))
        {
            is_used[cell] = true;
        }
        let (labels, firsts) = coarse.groups(|cell| is_used[cell], |_, _| true);
        let mut islands = vec![extent([]); firsts.len()];
        for &[low, high] in &boxes {
            let island = &mut islands[labels[coarse.cells_in([low, low]).next()?] as usize];
            *island = [island[0].min(low - 0.05 * scale), island[1].max(high + 0.05 * scale)];
        }
        let area: f32 = islands.iter().map(|[low, high]| (high - low).element_product()).sum();
        let spacing = (area / MOST_CELLS).sqrt().max(scale / CELLS_PER_SCALE);
        Some(Self { projector, scale, grids: islands.into_iter().map(|island| Grid::over(island, spacing)).collect() })
    }
}

/// The sun's view of one grid.
pub(crate) struct SunMap<'a> {
    occluders: &'a Occluders<'a>,
    survey: &'a Survey,
    pub grid: Grid,
    /// The depth at which each cell's ray stops.
    pub depths: Vec<f32>,
}

impl<'a> SunMap<'a> {
    /// `done` counts cells, and `report` hears that count after each row.
    pub fn new(
        occluders: &'a Occluders<'a>,
        survey: &'a Survey,
        grid: Grid,
        done: &AtomicUsize,
        report: &(dyn Fn(usize) + Sync),
    ) -> Self {
        let (projector, bounds, width) =
            (survey.projector, occluders.bounds.grown(0.1 * survey.scale), grid.size.x as usize);
        let mut depths = vec![0.0; grid.len()];
        depths.par_chunks_mut(width).enumerate().for_each(|(row, depths)| {
            for (column, depth) in depths.iter_mut().enumerate() {
                // Starting at the level's bounds keeps the numbers small.
                let through = projector.point(grid.place(row * width + column), 0.0);
                let [a, b] = [bounds.min, bounds.max].map(|corner| (Vec3::from(corner) - through) / projector.forward);
                let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
                let reach = if enters < leaves {
                    occluders.reach(through + projector.forward * enters, projector.forward)
                } else {
                    f32::INFINITY
                };
                *depth = if reach.is_finite() { enters + reach } else { Self::nothing(survey) };
            }
            report(done.fetch_add(width, Ordering::Relaxed));
        });
        // A hairline gap is one cell wide at most, and two by two cells close it.
        for cell in 0..depths.len() - width - 1 {
            depths[cell] = depths[cell].min(depths[cell + 1]).min(depths[cell + width]).min(depths[cell + width + 1]);
        }
        for cell in (width + 1..depths.len()).rev() {
            depths[cell] = depths[cell].max(depths[cell - 1]).max(depths[cell - width]).max(depths[cell - width - 1]);
        }
        Self { occluders, survey, grid, depths }
    }

    /// The depth of a ray that hits nothing.
    fn nothing(survey: &Survey) -> f32 {
        1e4 * survey.scale
    }

    fn is_indoors(&self, cell: usize, depth: f32) -> bool {
        self.occluders.is_indoors(self.survey.projector.point(self.grid.place(cell), depth))
    }

    /// The depth of the air just before a ray's end.
    fn end(&self, cell: usize) -> f32 {
        self.depths[cell] - 0.02 * self.survey.scale
    }

    fn ends_indoors(&self, cell: usize) -> bool {
        self.depths[cell] < Self::nothing(self.survey) && self.is_indoors(cell, self.end(cell))
    }

    /// The least step in depth that is the edge of a shadow.
    fn cliff(&self) -> f32 {
        (0.06 * self.survey.scale).max(8.0 * self.grid.spacing)
    }

    /// The depth of a neighbour that casts a shadow's edge right beside this cell.
    pub fn rim(&self, cell: usize, counts: impl Fn(usize) -> bool) -> Option<f32> {
        let nearest = self
            .grid
            .neighbours(cell)
            .filter(|&other| counts(other))
            .map(|other| self.depths[other])
            .reduce(f32::min)?;
        (self.depths[cell] - nearest > self.cliff()).then_some(nearest)
    }

    /// Which cells' rays pass through shaded space. Those that leave it again are cut off there.
    pub fn find_indoor_cells(&mut self) -> Vec<bool> {
        let (scale, step) = (self.survey.scale, (0.02 * self.survey.scale).max(8.0 * self.grid.spacing));
        let (patches, firsts) = self.grid.groups(|_| true, |a, b| (self.depths[a] - self.depths[b]).abs() < step);
        // One patch can lie on both sides of an edge, so blocks are parted by depth too.
        let block = |cell: usize| {
            (
                patches[cell],
                (self.grid.coordinates(cell) / BLOCK).to_array(),
                (self.depths[cell] / self.cliff()).floor() as i32,
            )
        };

        // A patch of light is asked about the air behind the edges that outline it. Right under a
        // wide skylight much sky shows, so the ray's end counts too. Where the patch casts the shadow
        // itself, only the end counts: a roof is no room, though it runs into a window's sill.
        let mut probes = BTreeMap::new();
        for cell in 0..self.grid.len() {
            if let Some(rim) = self.rim(cell, |_| true) {
                let behind = rim + (0.5 * (self.depths[cell] - rim)).min(0.35 * scale);
                probes.entry((block(cell), true)).or_insert((cell, behind));
            } else if self.grid.neighbours(cell).any(|other| self.depths[other] - self.depths[cell] > self.cliff()) {
                probes.entry((block(cell), false)).or_insert((cell, self.end(cell)));
            }
        }
        let answers: Vec<_> = probes
            .into_par_iter()
            .map(|((_, is_behind_rim), (cell, depth))| {
                (cell, depth, (is_behind_rim && self.is_indoors(cell, depth)) || self.ends_indoors(cell))
            })
            .collect();
        let mut votes = vec![(Vec::new(), 0); firsts.len()];
        for (cell, depth, is_indoors) in answers {
            let (indoors, all) = &mut votes[patches[cell] as usize];
            indoors.extend(is_indoors.then_some((cell, depth)));
            *all += 1;
        }
        let verdicts: Vec<Verdict> = (votes.into_par_iter().zip(firsts))
            .map(|((indoors, all), first)| match indoors.get(indoors.len() / 2) {
                None if all == 0 && self.ends_indoors(first) => Verdict::Indoors(f32::INFINITY),
                None => Verdict::Outdoors,
                Some(&(cell, depth)) if 10 * indoors.len() >= 7 * all => Verdict::Indoors(self.exit(cell, depth)),
                Some(_) => Verdict::Mixed,
            })
            .collect();

        // The patch behind a door is one with the ground outside.
        let mut blocks = BTreeMap::new();
        for cell in (0..self.grid.len()).filter(|&cell| matches!(verdicts[patches[cell] as usize], Verdict::Mixed)) {
            if cell == 0 || block(cell) != block(cell - 1) {
                blocks.entry(block(cell)).or_insert(cell);
            }
        }
        let blocks: BTreeMap<_, bool> =
            blocks.into_par_iter().map(|(key, cell)| (key, self.ends_indoors(cell))).collect();
        let is_indoors = (0..self.grid.len()).into_par_iter().map(|cell| match verdicts[patches[cell] as usize] {
            Verdict::Indoors(_) => true,
            Verdict::Outdoors => false,
            Verdict::Mixed => blocks[&block(cell)],
        });
        let is_indoors = is_indoors.collect();
        for (depth, patch) in self.depths.iter_mut().zip(patches) {
            if let Verdict::Indoors(exit) = verdicts[patch as usize] {
                *depth = depth.min(exit);
            }
        }
        is_indoors
    }

    /// The depth at which a ray that is indoors at `inside` comes out again; infinity if it does not.
    fn exit(&self, cell: usize, mut inside: f32) -> f32 {
        if self.ends_indoors(cell) {
            return f32::INFINITY;
        }
        let mut outside = self.depths[cell].min(inside + 20.0 * self.survey.scale);
        for _ in 0..10 {
            let middle = inside.midpoint(outside);
            *(if self.is_indoors(cell, middle) { &mut inside } else { &mut outside }) = middle;
        }
        outside
    }
}

#[derive(Clone, Copy)]
enum Verdict {
    /// Up to this depth.
    Indoors(f32),
    Outdoors,
    Mixed,
}
