//! Maps the ground under a patch of fog.
//!
//! The map is flooded from the patch's middle, as the fog would flow: up slopes and stairs and over
//! crates, under ceilings, and round walls but not through them. Its nodes lie on a lattice that is
//! fixed in the world, so a moving patch keeps its map for a while, and nothing swims.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::basics::curve::smoothstep;
use crate::basics::unique_id;
use crate::shader::{GROUND_SIDE, Row};
use crate::stage::reach::MOST_RISE;
use crate::world::{Among, Probe};
use crate::{Bounds, Plane};

const NODES: usize = GROUND_SIDE * GROUND_SIDE;
/// From one node to the next, fog climbs at most this many metres, at its own size. What is higher is a wall.
const CLIMB: f32 = 1.1;
/// It thins to [`THINNEST`] where the ground is this much higher than its middle.
const THINNING_RISE: f32 = 1.6;
const THINNEST: f32 = 0.45;
/// It is gone where it would hang this high over the ground, as beside a crate.
const HIGHEST_HANG: f32 = 0.6;
const SMOOTHINGS: usize = 4;
/// It is gone where the way round a wall is this many cells longer than the straight one.
const LONGEST_DETOUR: f32 = 2.5;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Of the ground, in the world.
    height: f32,
    /// The same, or that of a small thing between this node and the next ones.
    top: f32,
    /// Cells of the way from the middle. It is infinite where fog does not get.
    way: f32,
    /// Metres to the nearest wall. It is negative behind one.
    clearance: f32,
}

#[derive(Debug)]
pub(in crate::stage::frame) struct GroundMap {
    /// Changes with the map.
    pub stamp: u64,
    /// Where its first node lies, in X and Z.
    pub corner: Vec2,
    /// Metres between nodes.
    pub cell: f32,
    /// The height of the patch's origin.
    pub origin_height: f32,
    /// The most that it lifts or lowers the fog.
    pub most_lift: f32,
    /// Each node's lift, its clearance in cells, and the share of the fog that is left there.
    pub rows: [Row; NODES],
}

/// Where a map for these bounds lies: its corner and its cell.
pub(super) fn lattice(bounds: &Bounds) -> (Vec2, f32) {
    // Steps of a quarter of an octave keep the cell from changing as a patch turns.
    let fitting = 2.0 * bounds.half_size().xz().max_element().max(1e-6) / (GROUND_SIDE - 2) as f32;
    let cell = ((fitting.log2() * 4.0).ceil() / 4.0).exp2();
    (((bounds.center().xz() / cell).round() - (GROUND_SIDE / 2) as f32) * cell, cell)
}

fn index(at: IVec2) -> Option<usize> {
    (at.min_element() >= 0 && at.max_element() < GROUND_SIDE as i32)
        .then(|| at.y as usize * GROUND_SIDE + at.x as usize)
}

fn position(index: usize) -> IVec2 {
    IVec2::new((index % GROUND_SIDE) as i32, (index / GROUND_SIDE) as i32)
}

/// The node and the eight around it.
fn neighbourhood(of: usize) -> impl Iterator<Item = usize> {
    (0..9).filter_map(move |step| index(position(of) + IVec2::new(step % 3 - 1, step / 3 - 1)))
}

struct Flood<'a> {
    probe: &'a Probe<'a>,
    corner: Vec2,
    cell: f32,
    size: f32,
    /// The ground's height under the patch's origin.
    base: f32,
    nodes: [Node; NODES],
}

impl GroundMap {
    /// Where the fog lies that is nearest to a place of its mesh: lifted, and on this side of all walls.
    pub fn nearest_fog(&self, place: Vec3) -> Vec3 {
        let at = (place.xz() - self.corner) / self.cell;
        let lifted = |node: usize, level: Vec2| level.extend(place.y + self.rows[node][0]).xzy();
        let has_fog = |&node: &usize, least_clearance: f32| {
            let [_, clearance, left, _] = self.rows[node];
            clearance >= least_clearance && left > 0.0
        };
        if let Some(node) = index(at.round().as_ivec2()).filter(|node| has_fog(node, 1.0)) {
            return lifted(node, place.xz());
        }
        let distance = |&node: &usize| position(node).as_vec2().distance_squared(at);
        let nearest = (0..NODES).filter(|node| has_fog(node, 0.1)).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map_or(place, |node| lifted(node, self.corner + position(node).as_vec2() * self.cell))
    }

    /// `None` if there is no ground near `origin`.
    pub fn find(probe: &Probe<'_>, origin: Vec3, bounds: &Bounds, size: f32) -> Option<Self> {
        let just_above = origin + Vec3::Y * 0.05 * size;
        let buried_under = probe
            .first_hit(just_above, origin + Vec3::Y * MOST_RISE * size, Among::Level)
            .filter(|hit| hit.normal.y > 0.0);
        let base = buried_under
            .or_else(|| probe.first_hit(just_above, origin - Vec3::Y * MOST_RISE * size, Among::Level))?
            .point
            .y;
        let (corner, cell) = lattice(bounds);
        let unreached = Node { height: base, top: base, way: f32::INFINITY, clearance: f32::INFINITY };
        let mut flood = Flood { probe, corner, cell, size, base, nodes: [unreached; NODES] };
        flood.run(origin.with_y(base));
        let mut rows: [Row; NODES] = std::array::from_fn(|node| flood.row(node, origin));
        // Steps in the lift would show as the folds of a cloth, so each gets a long foot.
        for _ in 0..SMOOTHINGS {
            let lifts = rows.map(|row| row[0]);
            for (node, row) in rows.iter_mut().enumerate() {
                if position(node).min_element() > 0 && position(node).max_element() < GROUND_SIDE as i32 - 1 {
                    let around =
                        lifts[node - 1] + lifts[node + 1] + lifts[node - GROUND_SIDE] + lifts[node + GROUND_SIDE];
                    row[0] = row[0].max(around / 4.0);
                }
            }
        }
        let most_lift = rows.iter().map(|row| row[0].abs()).fold(0.0, f32::max);
        Some(Self { stamp: unique_id(), corner, cell, origin_height: origin.y, most_lift, rows })
    }
}

impl Flood<'_> {
    fn place(&self, node: usize, height: f32) -> Vec3 {
        (self.corner + position(node).as_vec2() * self.cell).extend(height).xzy()
    }

    /// Dijkstra's search, from the four nodes around `start`.
    fn run(&mut self, start: Vec3) {
        let first = ((start.xz() - self.corner) / self.cell).floor().as_ivec2();
        let mut front = BinaryHeap::new();
        for node in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter().filter_map(|step| index(first + step)) {
            self.flow(start, 0.0, node, &mut front);
        }
        while let Some(Reverse((_, from))) = front.pop() {
            let Node { height, way, .. } = self.nodes[from];
            for node in neighbourhood(from) {
                if let Some(wall) = self.flow(self.place(from, height), way, node, &mut front) {
                    self.meet(wall, from, height);
                }
            }
        }
    }

    /// Tries to reach a node from a point on the ground. Returns the wall that is in the way.
    fn flow(
        &mut self,
        from: Vec3,
        way: f32,
        node: usize,
        front: &mut BinaryHeap<Reverse<(u32, usize)>>,
    ) -> Option<Plane> {
        if self.nodes[node].way.is_finite() {
            return None;
        }
        let (high, rise) = (from + Vec3::Y * CLIMB * self.size, MOST_RISE * self.size);
        let above = self.place(node, high.y);
        if let Some(hit) = self.probe.first_hit(high, above, Among::Level) {
            return Plane::new(hit.point, (hit.normal * hit.normal.dot(high - above).signum()).with_y(0.0));
        }
        let ground = self.probe.first_hit(above, above.with_y(self.base - rise), Among::Level);
        let way = way + high.distance(above) / self.cell;
        // Over a drop, it hangs on at the height that it had.
        self.nodes[node].height = ground.map_or(from.y, |hit| hit.point.y).min(self.base + rise);
        let (height, between) = (self.nodes[node].height, above + Vec3::new(0.5, 0.0, 0.5) * self.cell);
        self.nodes[node].top = self
            .probe
            .first_hit(between, between.with_y(height + 0.1 * self.size), Among::Level)
            .map_or(height, |hit| hit.point.y);
        self.nodes[node].way = way;
        // Positive floats order as their bits do.
        front.push(Reverse((way.to_bits(), node)));
        None
    }

    /// Tells the nodes around one how far they are from a wall beside it.
    fn meet(&mut self, wall: Plane, beside: usize, height: f32) {
        for node in neighbourhood(beside) {
            let distance = wall.distance(self.place(node, height));
            let known = &mut self.nodes[node].clearance;
            *known = if distance.abs() < known.abs() { distance } else { *known };
        }
    }

    fn row(&self, node: usize, origin: Vec3) -> Row {
        let Node { height, way, clearance, .. } = self.nodes[node];
        // Fog that lies above all the ground around it is nowhere cut by that.
        let reached = neighbourhood(node).map(|near| self.nodes[near]).filter(|near| near.way.is_finite());
        let highest = reached.map(|near| near.top).reduce(f32::max).unwrap_or(self.base);
        let lift = highest - self.base + (self.base - origin.y).max(0.0);
        let thinned = 1.0 - (1.0 - THINNEST) * smoothstep(0.0, THINNING_RISE * self.size, highest - self.base);
        let cells = (clearance / self.cell).abs().min(1.0);
        if way.is_infinite() {
            return [lift, -cells, thinned, 0.0];
        }
        let thinned = thinned * smoothstep(1.2 * HIGHEST_HANG, 0.3 * HIGHEST_HANG, (highest - height) / self.size);
        // Steps along a lattice are up to a twelfth longer than a straight line.
        let straight = self.place(node, origin.y).distance(origin) / self.cell;
        [lift, cells, thinned * smoothstep(LONGEST_DETOUR, 0.5, way - 1.09 * straight), 0.0]
    }
}
