//! The 3D texture that says how much of a source's smoke may show at each position.

use glam::{IVec3, Vec2, Vec3, Vec3A, Vec4Swizzles};

use super::lattice::Lattice;
use crate::Bounds;
use crate::basics::unique_id;

/// A texel's first byte is its clearance: this byte on a surface, and this much more for each cell of distance.
pub(crate) const CLEARANCE_ZERO: f32 = 191.0;
pub(crate) const UNITS_PER_CELL: f32 = 64.0;
/// Its second byte is its detour, in this many units for each cell.
pub(crate) const UNITS_PER_DETOUR: f32 = 4.0;
/// Smoke fades over this many cells of detour.
pub(crate) const DETOUR_FADE: f32 = 2.5;
/// No field has more nodes along a side.
pub(super) const MAX_SIDE: i32 = 64;

const OPEN: [u8; 2] = [u8::MAX, 0];
/// Of a node that smoke does not reach. Its clearance is below minus the diagonal of a cell.
pub(super) const CLOSED: [u8; 2] = [79, 160];

/// Two numbers at each node of a box of a lattice, to be interpolated trilinearly.
///
/// The clearance is the signed distance to the nearest surface, up to one cell. The detour is how much longer the path
/// from the source is than it would be in the open. It keeps smoke from showing behind a wall that it could walk round.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// No other contents have it.
    pub id: u64,
    pub lattice: Lattice,
    /// Its first node, and how many it has along each axis.
    pub min: IVec3,
    pub size: IVec3,
    /// X runs fastest, and then Y.
    pub texels: Vec<[u8; 2]>,
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
            || (self.lattice, self.min, self.size, &self.texels)
                == (other.lattice, other.min, other.size, &other.texels)
    }
}

impl Field {
    pub(super) fn filled(lattice: Lattice, [min, max]: [IVec3; 2], texel: [u8; 2]) -> Self {
        let size = (max - min + 1).clamp(IVec3::splat(2), IVec3::splat(MAX_SIDE));
        Self { id: unique_id(), lattice, min, size, texels: vec![texel; size.element_product() as usize] }
    }

    /// One with no obstacle.
    pub fn open(lattice: Lattice, bounds: &Bounds) -> Self {
        Self::filled(lattice, lattice.nodes_around(bounds), OPEN)
    }

    /// Its first and its last node.
    pub fn nodes(&self) -> [IVec3; 2] {
        [self.min, self.min + self.size - 1]
    }

    #[inline]
    pub(super) fn index(&self, node: IVec3) -> usize {
        let local = node - self.min;
        (local.x + self.size.x * (local.y + self.size.y * local.z)) as usize
    }

    /// From a cell's first texel to each of its eight.
    #[inline]
    pub(super) fn corner_offsets(&self) -> [usize; 8] {
        let (row, layer) = (self.size.x as usize, (self.size.x * self.size.y) as usize);
        [0, 1, row, row + 1, layer, layer + 1, layer + row, layer + row + 1]
    }

    /// The clearance and the detour at a position, both in cells. `None` outside of it.
    #[inline]
    pub fn sample(&self, position: Vec3) -> Option<Vec2> {
        let local = Vec3A::from(self.lattice.coordinates(position)) - self.min.as_vec3a();
        if !(local.cmpge(Vec3A::ZERO) & local.cmplt(self.size.as_vec3a() - 1.0)).all() {
            return None;
        }
        let cell = local.as_ivec3();
        let (t, first, offsets) = (local - cell.as_vec3a(), self.index(self.min + cell), self.corner_offsets());
        // Each is two neighbours along X.
        let [a, b, c, d] = [0, 2, 4, 6].map(|corner| {
            let bytes: [u8; 4] = bytemuck::cast([0, 1].map(|step| self.texels[first + offsets[corner] + step]));
            glam::U8Vec4::from(bytes).as_vec4()
        });
        let pair = a.lerp(b, t.y).lerp(c.lerp(d, t.y), t.z);
        let bytes = pair.xy().lerp(pair.zw(), t.x);
        Some(Vec2::new((bytes.x - CLEARANCE_ZERO) / UNITS_PER_CELL, bytes.y / UNITS_PER_DETOUR))
    }

    /// How much shows at a position, of smoke that fades over `1 / hardness` cells and takes detours of up to
    /// `max_detour` cells. Twin of `free_space` in WGSL.
    #[inline]
    pub fn visibility(&self, position: Vec3, hardness: f32, max_detour: f32) -> f32 {
        self.sample(position).map_or(0.0, |Vec2 { x: clearance, y: detour }| {
            let clear = (clearance * hardness).clamp(0.0, 1.0) * ((max_detour - detour) / DETOUR_FADE).clamp(0.0, 1.0);
            clear * clear * (3.0 - 2.0 * clear)
        })
    }

    /// Visits each row of the nodes that it shares with `other`, as the texels of both.
    fn for_shared_rows(&mut self, other: &Self, mut visit: impl FnMut(&mut [[u8; 2]], &[[u8; 2]])) {
        let (min, max) = (self.min.max(other.min), self.nodes()[1].min(other.nodes()[1]));
        let Ok(length @ 1..) = usize::try_from(max.x - min.x + 1) else { return };
        for z in min.z..max.z + 1 {
            for first in (min.y..max.y + 1).map(|y| IVec3::new(min.x, y, z)) {
                let (own, others) = (self.index(first), other.index(first));
                visit(&mut self.texels[own..][..length], &other.texels[others..][..length]);
            }
        }
    }

    /// Interpolates toward another on the same lattice. A node that only one of them has keeps its value.
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        let union = [self.min.min(other.min), self.nodes()[1].max(other.nodes()[1])];
        let fits = (union[1] - union[0]).max_element() < MAX_SIDE;
        let mut mixed = Self::filled(other.lattice, if fits { union } else { other.nodes() }, CLOSED);
        [self, other].into_iter().for_each(|source| mixed.for_shared_rows(source, <[_]>::copy_from_slice));
        let (opening, closing) = (Opening::at(t), Opening::at(1.0 - t));
        let is_open = |texel: [u8; 2]| texel[0] > CLEARANCE_ZERO as u8;
        mixed.for_shared_rows(self, |row, old| {
            if row == old {
                return;
            }
            for (new, &old) in row.iter_mut().zip(old).filter(|(new, old)| **new != **old) {
                *new = match (is_open(old), is_open(*new)) {
                    (false, true) => opening.mix(old, *new),
                    (true, false) => closing.mix(*new, old),
                    _ => mix(old, *new, t),
                };
            }
        });
        mixed
    }
}

#[inline]
fn mix(from: [u8; 2], to: [u8; 2], t: f32) -> [u8; 2] {
    let weight = (t * 256.0) as u16;
    let byte = |from: u8, to: u8| ((u16::from(to) * weight + u16::from(from) * (256 - weight)) >> 8) as u8;
    [byte(from[0], to[0]), byte(from[1], to[1])]
}

/// A step of a texel's change from closed to open. Nothing shows for most of the straight line between those, and then
/// all of it at once. So it goes quickly to where smoke is about to show, and slowly from there.
#[derive(Clone, Copy)]
struct Opening {
    shows: bool,
    t: f32,
}

impl Opening {
    fn at(t: f32) -> Self {
        const HIDDEN: f32 = 0.15;
        Self { shows: t > HIDDEN, t: if t > HIDDEN { (t - HIDDEN) / (1.0 - HIDDEN) } else { t / HIDDEN } }
    }

    #[inline]
    fn mix(self, closed: [u8; 2], open: [u8; 2]) -> [u8; 2] {
        let threshold = [CLEARANCE_ZERO as u8, open[1]];
        if self.shows { mix(threshold, open, self.t) } else { mix(closed, threshold, self.t) }
    }
}
