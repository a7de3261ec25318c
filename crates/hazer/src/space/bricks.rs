//! The voxelised level, in bricks that are made when a flood first enters them and kept until the level changes there.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use hashbrown::HashMap;

use super::field::UNITS_PER_CELL;
use super::lattice::{Lattice, corner};
use super::voxels::{BRICK_CELLS, BRICK_SIDE, CELL_SIDE, Voxels};
use crate::Bounds;
use crate::world::{RayCaster, RecentChanges};

/// About 12 MB in a usual level. Past this, the half that was used least lately goes.
const MAX_BRICKS: usize = 8192;
/// What takes as long as one ray.
const VOXELS_PER_RAY: usize = 40;
const VOXELS_PER_TRIANGLE: usize = 8;
const RAYS_PER_BRICK: usize = 15;
/// A line of the lattice finds at most this many surfaces of a game's physics in one brick.
const MAX_PHYSICS_HITS: usize = 4;

/// The voxels along the edges from a cell's first node to its neighbours in X, Y and Z.
const EDGES: [u64; 3] = [0xF, 0x1111, 0x0001_0001_0001_0001];

/// For each corner of a cell: the voxels whose squared distance from it, in voxels, is at most the index.
const WITHIN: [[u64; 16]; 8] = {
    let (mut table, mut entry) = ([[0; 16]; 8], 0);
    while entry < 8 * 16 * 64 {
        let (index, squared, voxel) = (entry / (16 * 64), entry / 64 % 16, entry as i32 % 64);
        let from = corner(index);
        let (x, y, z) = ((voxel & 3) ^ (3 * from.x), (voxel >> 2 & 3) ^ (3 * from.y), (voxel >> 4) ^ (3 * from.z));
        if x * x + y * y + z * z <= squared as i32 {
            table[index][squared] |= 1 << voxel;
        }
        entry += 1;
    }
    table
};

/// A cell that holds some of a surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct SurfaceCell {
    pub voxels: u64,
    /// From each corner to the nearest voxel, up to one cell, in [`UNITS_PER_CELL`].
    pub distances: [u8; 8],
    /// Its first node, from its brick's.
    pub offset: [u8; 3],
}

#[derive(Debug)]
pub(super) struct Brick {
    /// For each node: a bit for each of its edges toward +X, +Y and +Z that a surface blocks. The bits above those
    /// say how many voxels up its upward edge the highest surface ends.
    pub blocked: [u8; BRICK_CELLS],
    pub cells: Vec<SurfaceCell>,
}

impl Brick {
    /// `None` if it is empty.
    fn new(voxels: &Voxels) -> Option<Arc<Self>> {
        let count = voxels.0.iter().filter(|&&mask| mask != 0).count();
        let mut brick = Self { blocked: [0; BRICK_CELLS], cells: Vec::with_capacity(count) };
        for (index, &mask) in voxels.0.iter().enumerate().filter(|&(_, &mask)| mask != 0) {
            let height = (mask & EDGES[1]).checked_ilog2().map_or(0, |bit| bit as u8 / CELL_SIDE as u8 + 1);
            brick.blocked[index] =
                (0..3).map(|axis| u8::from(mask & EDGES[axis] != 0) << axis).sum::<u8>() | height << 3;
            let distance = |within: &[u64; 16]| {
                let squared = within.partition_point(|near| near & mask == 0);
                ((squared as f32).sqrt() * (UNITS_PER_CELL / CELL_SIDE as f32)) as u8
            };
            let same = brick.cells.last().filter(|last| last.voxels == mask);
            let distances = same.map_or_else(|| WITHIN.each_ref().map(distance), |last| last.distances);
            let offset = [index, index >> 3, index >> 6].map(|bits| bits as u8 & 7);
            brick.cells.push(SurfaceCell { voxels: mask, distances, offset });
        }
        (count > 0).then(|| Arc::new(brick))
    }
}

/// One brick of a lattice, counted from the world's origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct BrickAddress {
    pub lattice: Lattice,
    pub index: IVec3,
}

impl BrickAddress {
    fn bounds(&self) -> Bounds {
        self.lattice
            .bounds([self.index, self.index + 1].map(|index| index * BRICK_SIDE))
            .grown(0.01 * self.lattice.cell)
    }

    /// Returns a function that voxelises a triangle, and counts the work.
    fn rasterizer(&self, voxels: &mut Voxels, work: &mut usize) -> impl FnMut([Vec3; 3]) {
        let (origin, scale) = (self.lattice.position(self.index * BRICK_SIDE), CELL_SIDE as f32 / self.lattice.cell);
        move |corners| *work += VOXELS_PER_TRIANGLE + voxels.add(corners.map(|corner| (corner - origin) * scale))
    }

    fn voxelize_level(&self, rays: &RayCaster<'_>) -> Option<Arc<Brick>> {
        let (mut voxels, mut work) = (Voxels::EMPTY, 0);
        let mut add = self.rasterizer(&mut voxels, &mut work);
        rays.world.any_level_triangle(self.bounds(), |corners| {
            add(corners);
            false
        });
        if rays.world.has_physics() {
            self.sample_physics(rays, &mut add);
        }
        drop(add);
        rays.spend(if work > 0 { RAYS_PER_BRICK + work / VOXELS_PER_RAY } else { 1 });
        Brick::new(&voxels)
    }

    /// A game's physics answers only rays. Each hit along a line of the lattice stands for a patch of one cell.
    fn sample_physics(&self, rays: &RayCaster<'_>, add: &mut impl FnMut([Vec3; 3])) {
        let cell = self.lattice.cell;
        for (axis, line) in (0..3).flat_map(|axis| (0..BRICK_SIDE * BRICK_SIDE).map(move |line| (axis, line))) {
            let [along, across, up] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            let start = self.index * BRICK_SIDE + across * (line % BRICK_SIDE) + up * (line / BRICK_SIDE);
            let ends = [start - along, start + along * (BRICK_SIDE + 1)].map(|node| self.lattice.position(node));
            // Its surfaces may have one side only.
            for [mut from, to] in [ends, [ends[1], ends[0]]] {
                for _ in 0..MAX_PHYSICS_HITS {
                    let Some(hit) = rays.physics_hit(from, to) else { break };
                    let (u, v) = hit.normal.any_orthonormal_pair();
                    let [a, b, c, d] = [-u - v, u - v, u + v, v - u].map(|corner| hit.point + corner * 0.6 * cell);
                    [[a, b, c], [a, c, d]].into_iter().for_each(&mut *add);
                    from = hit.point.move_towards(to, 0.1 * cell);
                }
            }
        }
    }

    /// The level's brick with the bodies that stop smoke from `source`.
    pub fn with_bodies(&self, level: Option<Arc<Brick>>, source: Vec3, rays: &RayCaster<'_>) -> Option<Arc<Brick>> {
        let (mut voxels, mut work) = (Voxels::EMPTY, 0);
        let mut add = self.rasterizer(&mut voxels, &mut work);
        rays.world.any_body_triangle(self.bounds(), source, self.lattice.cell, |corners| {
            add(corners);
            false
        });
        drop(add);
        if work == 0 {
            return level;
        }
        for &SurfaceCell { voxels: mask, offset: [x, y, z], .. } in level.iter().flat_map(|brick| &brick.cells) {
            voxels.0[usize::from(x) | usize::from(y) << 3 | usize::from(z) << 6] |= mask;
        }
        rays.spend(RAYS_PER_BRICK + work / VOXELS_PER_RAY);
        Brick::new(&voxels)
    }
}

#[derive(Debug)]
struct Entry {
    brick: Option<Arc<Brick>>,
    last_used: u64,
}

#[derive(Debug, Default)]
pub(super) struct BrickCache {
    /// By the bits of their cell, and their index.
    entries: HashMap<(u32, IVec3), Entry>,
    uses: u64,
    /// The world's, when it was last checked.
    revision: u64,
}

impl BrickCache {
    /// Drops the bricks in which the level has changed.
    pub fn follow(&mut self, changes: &RecentChanges) {
        let since = std::mem::replace(&mut self.revision, changes.revision());
        if changes.has_level_changed(since) {
            self.entries.retain(|&(cell, index), _| {
                let address = BrickAddress { lattice: Lattice { cell: f32::from_bits(cell) }, index };
                !changes.level_in(&address.bounds(), since)
            });
        }
    }

    /// The outer `None` says that it is not there, and `may_build` did not allow making it.
    pub fn get(
        &mut self,
        address: BrickAddress,
        rays: &RayCaster<'_>,
        may_build: impl FnOnce() -> bool,
    ) -> Option<Option<Arc<Brick>>> {
        let key = (address.lattice.cell.to_bits(), address.index);
        self.uses += 1;
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.last_used = self.uses;
            return Some(entry.brick.clone());
        }
        if !may_build() {
            return None;
        }
        if self.entries.len() >= MAX_BRICKS {
            let mut uses: Vec<u64> = self.entries.values().map(|entry| entry.last_used).collect();
            let median = *uses.select_nth_unstable(MAX_BRICKS / 2).1;
            self.entries.retain(|_, entry| entry.last_used >= median);
        }
        let brick = address.voxelize_level(rays);
        self.entries.insert(key, Entry { brick: brick.clone(), last_used: self.uses });
        Some(brick)
    }
}
