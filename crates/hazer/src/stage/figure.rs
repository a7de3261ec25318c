//! A part's vertices in their two groups: those that stay put, and those that turn about pivots.

use glam::{Vec3, Vec3A};

use crate::geometry::{Triangles, VertexUse};
use crate::material::Flight;
use crate::shader::{Features, Vertex};
use crate::{Air, Bounds, Facing, Material, Mesh, Role};

/// How far a volume's card tilts across its tube when it is seen along it, in units of its `bulge`.
pub(super) const MOST_TILT: f32 = 0.6;
/// Scattered puffs are up to this many times as large, and as far from the origin.
const MOST_SCATTER: f32 = 1.5;

/// In object space, where its size over life is 1. It has at least one of the groups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    /// Around the vertices that stay put, at rest and moved.
    pub staying: Option<Bounds>,
    pub cards: Option<Cards>,
    /// How far any vertex lies from its pivot.
    pub card_radius: f32,
    /// The whole of it, and the box around its throw.
    pub flight: Flight,
    pub throw: Bounds,
}

/// The vertices that turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cards {
    pub pivots: Bounds,
    /// How far one can be from its pivot: at rest, and after all its travel.
    pub swing: [f32; 2],
    /// For a volume, whose stance gives its card's axes: the most that a vertex lies from its pivot along each.
    pub half_size: Option<Vec3>,
    pub bulge: f32,
}

impl Figure {
    pub fn new(material: &Material, mesh: &Mesh) -> Self {
        let travel = material.shading().travel().map_or(0.0, |travel| travel.metres);
        let usage = if mesh.data().volume.is_some() { VertexUse::Volume } else { VertexUse::Surface };
        let vertices = Triangles::of(mesh, usage).vertices;
        let turns =
            |vertex: &&Vertex| material.common().facing != Facing::Fixed && vertex.role == Role::Card as u32 as f32;
        let (turning, staying): (Vec<&Vertex>, Vec<&Vertex>) = vertices.iter().partition(turns);

        let places = staying.iter().flat_map(|vertex| [vertex.position, vertex.position + vertex.travel * travel]);
        let sunlit = if let Some(Air::Sun { reach, .. }) = mesh.data().air { reach } else { 0.0 };
        let flight = material.shading().flight(f32::INFINITY);
        let figure = Self {
            staying: Bounds::around(places).map(|bounds| bounds.grown(sunlit)),
            cards: Cards::of(&turning, travel, material, mesh),
            card_radius: vertices.iter().map(|vertex| vertex.position.distance(vertex.pivot)).fold(0.0, f32::max),
            flight,
            throw: flight.throw(),
        };
        if material.shading().features(mesh).contains(Features::PUFFS) { figure.scattered() } else { figure }
    }

    /// Around the vertices that stay put, and the pivots of the others.
    pub fn core(&self) -> Bounds {
        let groups = [self.staying, self.cards.map(|cards| cards.pivots)];
        groups.into_iter().flatten().reduce(Bounds::union).expect("a mesh has vertices")
    }

    /// Puffs turn about Y, and move toward the origin or away from it.
    fn scattered(self) -> Self {
        let scatter = |bounds: Bounds| {
            let level = bounds.min.abs().max(bounds.max).with_y(0.0).length() * Vec3A::new(1.0, 0.0, 1.0);
            Bounds { min: bounds.min.min(-level) * MOST_SCATTER, max: bounds.max.max(level) * MOST_SCATTER }
        };
        let cards = self.cards.map(|cards| Cards {
            pivots: scatter(cards.pivots),
            swing: cards.swing.map(|swing| swing * MOST_SCATTER),
            ..cards
        });
        Self { staying: self.staying.map(scatter), cards, ..self }
    }
}

impl Cards {
    /// `travel` is how far vertices move along their normals, in metres.
    fn of(vertices: &[&Vertex], travel: f32, material: &Material, mesh: &Mesh) -> Option<Self> {
        let pivots = Bounds::around(vertices.iter().map(|vertex| vertex.pivot))?;
        let offsets =
            |travel: f32| vertices.iter().map(move |vertex| vertex.position + vertex.travel * travel - vertex.pivot);
        let stretch =
            mesh.spine().section.map_or(1.0, |[a, b]| (a.length_squared() + b.length_squared()).sqrt().max(1.0));
        let bulge = vertices.iter().map(|vertex| vertex.bulge.abs()).fold(0.0, f32::max);
        // Nearer by a share of the way, a card covers what a larger one would in its own place.
        let viewer_offset = material.common().viewer_offset;
        let nearness = 1.0 - viewer_offset.max(0.0);
        let swing =
            |travel| (offsets(travel).map(Vec3::length).fold(0.0, f32::max) * stretch + MOST_TILT * bulge) / nearness;
        let half_size = offsets(0.0).chain(offsets(travel)).map(Vec3::abs).fold(Vec3::ZERO, Vec3::max);
        Some(Self {
            pivots,
            swing: [swing(0.0), swing(travel).max(swing(0.0))],
            half_size: (mesh.data().volume.is_some() && viewer_offset == 0.0).then_some(half_size),
            bulge,
        })
    }
}

/// The swing with that share of the travel.
#[inline]
pub(super) fn swing_at([at_rest, travelled]: [f32; 2], travel_share: f32) -> f32 {
    at_rest + (travelled - at_rest) * travel_share
}
