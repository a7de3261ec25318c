//! A coarse map of the screen, which says what an item overlaps without comparing it with each other item.

use glam::{UVec2, Vec2, Vec4};

use crate::shader::BlendState;
use crate::view::Footprint;

/// Tiles along each side of the screen, and cells along each side of a tile. A tile's cells are the bits of a `u64`.
const SIDE: usize = 64;
const CELLS: u32 = 8;
/// A view's patches together may lie on two screens of tiles, and on a few more for each.
const FREE_TILES: usize = 2 * SIDE * SIDE;
const TILES_PER_PATCH: usize = 8;

/// A rectangle of cells, with both its corners in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    first: UVec2,
    last: UVec2,
}

impl Patch {
    #[inline]
    pub fn under(Footprint { low, high }: Footprint) -> Self {
        const ACROSS: u32 = SIDE as u32 * CELLS;
        let cell = |at: Vec2| ((at + 1.0) * (ACROSS as f32 / 2.0)).as_uvec2().min(UVec2::splat(ACROSS - 1));
        // A footprint of nothing has its corners the wrong way round.
        Self { first: cell(low).min(cell(high)), last: cell(high) }
    }

    fn tile_count(self) -> usize {
        (self.last / CELLS - self.first / CELLS + 1).element_product() as usize
    }

    /// Visits each tile's index, with the cells that it covers there.
    #[inline]
    fn for_each_tile(self, mut visit: impl FnMut(usize, u64)) {
        const FIRST_COLUMN: u64 = u64::MAX / 0xFF;
        let (first, last) = (self.first / CELLS, self.last / CELLS);
        let (before, after) = (self.first % CELLS, CELLS - 1 - self.last % CELLS);
        let [from_left, to_right] = [0xFF_u8 << before.x, 0xFF >> after.x].map(|row| u64::from(row) * FIRST_COLUMN);
        let only_if = |is_edge: bool, cells: u64| if is_edge { cells } else { u64::MAX };
        for y in first.y..last.y + 1 {
            let rows = only_if(y == first.y, u64::MAX << (CELLS * before.y))
                & only_if(y == last.y, u64::MAX >> (CELLS * after.y));
            for x in first.x..last.x + 1 {
                let cells = rows & only_if(x == first.x, from_left) & only_if(x == last.x, to_right);
                visit(y as usize * SIDE + x as usize, cells);
            }
        }
    }
}

/// Halves the map's resolution until the patches lie on few tiles, so that large items cost no more than small ones.
/// Patches that overlapped still do.
pub(super) fn coarsen(patches: &mut [Patch]) {
    let max_tiles = FREE_TILES + TILES_PER_PATCH * patches.len();
    while patches.iter().map(|patch| patch.tile_count()).sum::<usize>() > max_tiles {
        patches.iter_mut().for_each(|patch| *patch = Patch { first: patch.first / 2, last: patch.last / 2 });
    }
}

/// Each pair is of its latest item, and of all before that.
#[derive(Clone, Copy, Debug, Default)]
struct Tile {
    /// For each blend: the highest mark of those whose order against that blend matters. Marks are floats, which hold
    /// any count of draws exactly, so that one instruction serves all blends.
    marks: [Vec4; 2],
    cells: [u64; 2],
}

#[derive(Debug)]
pub(super) struct Tiles {
    all: Vec<Tile>,
    /// The indices of those that are not empty.
    used: Vec<u16>,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { all: vec![Tile::default(); SIDE * SIDE], used: Vec::with_capacity(SIDE * SIDE) }
    }
}

impl Tiles {
    pub fn clear(&mut self) {
        self.used.drain(..).for_each(|index| self.all[usize::from(index)] = Tile::default());
    }

    #[inline]
    pub fn highest(&self, patch: Patch, blend: BlendState) -> u32 {
        let mut marks = Vec4::ZERO;
        patch.for_each_tile(|tile, cells| {
            let tile = &self.all[tile];
            for (own_marks, own_cells) in tile.marks.into_iter().zip(tile.cells) {
                marks = marks.max(own_marks * f32::from(own_cells & cells != 0));
            }
        });
        marks[blend as usize] as u32
    }

    #[inline]
    pub fn mark(&mut self, patch: Patch, blend: BlendState, mark: u32) {
        let against_itself = if blend.commutes() { Vec4::AXES[blend as usize] } else { Vec4::ZERO };
        let marks = (Vec4::ONE - against_itself) * mark as f32;
        patch.for_each_tile(|index, cells| {
            let tile = &mut self.all[index];
            if tile.cells[0] == 0 {
                self.used.push(index as u16);
            }
            tile.marks = [marks, tile.marks[0].max(tile.marks[1])];
            tile.cells = [cells, tile.cells[0] | tile.cells[1]];
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_patches_lie_on_few_tiles_and_still_overlap_their_neighbours() {
        let patch = |low: f32, high: f32| Patch::under(Footprint { low: Vec2::splat(low), high: Vec2::splat(high) });
        let mut patches = vec![patch(-1.0, 0.5); 300];
        patches.extend([patch(0.5, 0.51), patch(0.9, 0.91)]);
        coarsen(&mut patches);
        assert!(patches.iter().map(|patch| patch.tile_count()).sum::<usize>() < 11_000);

        let mut tiles = Tiles::default();
        tiles.mark(patches[0], BlendState::Over, 7);
        assert_eq!([300, 301].map(|index| tiles.highest(patches[index], BlendState::Over)), [7, 0]);
    }
}
