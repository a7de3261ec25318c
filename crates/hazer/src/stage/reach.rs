//! The space that a part can fill, whatever the camera and the wind do.

use glam::{Affine3A, Vec3, Vec3A};

use crate::geometry::{Triangles, VertexUse};
use crate::material::Flight;
use crate::shader::Features;
use crate::{Bounds, Facing, Material, Mesh, Role};

/// Bounds that hold growth, contraction, facing and wind. All are in object space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// Around the vertices that stay put, at rest and moved, and the pivots of those that turn.
    pub core: Bounds,
    /// How far a turning vertex can be from its pivot: at rest, and after all its travel.
    swing: [f32; 2],
    /// How far any vertex lies from its pivot.
    card_radius: f32,
    /// The spine's length, which the wind bends.
    spine_length: f32,
    /// For a volume whose card turns about its spine.
    pub card: Option<CardReach>,
    flight: Flight,
    /// The wind's speed, in m/s.
    pub wind: f32,
}

/// A volume's card, which is far smaller than all the places that it can turn to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CardReach {
    pub pivots: Bounds,
    /// The most that a vertex lies from its pivot, in each of the card's axes.
    pub half_size: Vec3,
    pub bulge: f32,
}

impl Reach {
    pub fn new(material: &Material, mesh: &Mesh) -> Self {
        let (common, spine) = (material.common(), mesh.spine());
        let travel = material.shading().travel().map_or(0.0, |travel| travel.metres);
        let is_volume = mesh.data().volume.is_some();
        let vertices = Triangles::of(mesh, if is_volume { VertexUse::Volume } else { VertexUse::Surface }).vertices;
        let turns = |role: f32| common.facing != Facing::Fixed && role == Role::Card as u32 as f32;
        let turning = || vertices.iter().filter(|vertex| turns(vertex.role));
        let staying = vertices.iter().filter(|vertex| !turns(vertex.role));
        let offsets =
            |travel: f32| turning().map(move |vertex| vertex.position + vertex.travel * travel - vertex.pivot);

        let moved = staying.flat_map(|vertex| [vertex.position, vertex.position + vertex.travel * travel]);
        let core = Bounds::around(moved.chain(turning().map(|vertex| vertex.pivot))).expect("a mesh has vertices");
        let core = match mesh.data().air {
            Some(crate::Air::Sun { reach, .. }) => core.grown(reach),
            _ => core,
        };
        let stretch = spine.section.map_or(1.0, |[a, b]| (a.length_squared() + b.length_squared()).sqrt().max(1.0));
        let bulge = turning().map(|vertex| vertex.bulge.abs()).fold(0.0, f32::max);
        // Nearer by a share of the way, a card covers what a larger one would in its own place.
        let nearness = 1.0 - common.viewer_offset.max(0.0);
        let swing =
            |travel| (offsets(travel).map(Vec3::length).fold(0.0, f32::max) * stretch + MOST_TILT * bulge) / nearness;
        let half_size = offsets(0.0).chain(offsets(travel)).map(Vec3::abs).fold(Vec3::ZERO, Vec3::max);
        let pivots =
            Bounds::around(turning().map(|vertex| vertex.pivot)).filter(|_| is_volume && common.viewer_offset == 0.0);
        // Puffs turn about Y, and lie up to half as far again from the origin.
        let scatter = if material.shading().features(mesh).contains(Features::PUFFS) { 1.5 } else { 1.0 };
        let level = core.min.abs().max(core.max).with_y(0.0).length() * Vec3A::new(1.0, 0.0, 1.0);
        let core = if scatter > 1.0 { core.union(Bounds { min: -level, max: level }) } else { core };
        let is_sized =
            scatter > 1.0 || common.life.manner == crate::Manner::Grow || !common.life.size.points.is_empty();
        let largest = scatter * common.life.size.peak();
        Self {
            core: if is_sized {
                Bounds { min: (core.min * largest).min(Vec3A::ZERO), max: (core.max * largest).max(Vec3A::ZERO) }
            } else {
                core
            },
            flight: Flight {
                in_still_air: material.shading().flight().in_still_air * common.life.size.peak().max(1.0),
                ..material.shading().flight()
            },
            wind: 0.0,
            swing: [swing(0.0), swing(travel).max(swing(0.0))].map(|swing| swing * largest),
            card_radius: vertices.iter().map(|vertex| vertex.position.distance(vertex.pivot)).fold(0.0, f32::max),
            spine_length: spine.start.distance(spine.end),
            card: pivots.map(|pivots| CardReach { pivots, half_size, bulge }),
        }
    }

    pub fn card_radius(&self) -> f32 {
        self.card_radius
    }

    /// Of a sphere about the object's origin that holds it, for a spine that the wind gives the slope `lean`.
    pub fn radius(&self, lean: f32) -> f32 {
        self.core.distances_from(Vec3A::ZERO)[1] + self.loose(lean, 1.0)
    }

    /// How far vertices can be outside the core, with that share of their travel.
    #[inline]
    pub fn loose(&self, lean: f32, travel_share: f32) -> f32 {
        let [at_rest, travelled] = self.swing;
        // The tip of a unit spine moves by no more than twice the slope, nor than a half turn.
        at_rest + (travelled - at_rest) * travel_share + self.bent(lean) + self.flown()
    }

    /// How far that slope moves the end of the spine, at most.
    #[inline]
    pub fn bent(&self, lean: f32) -> f32 {
        self.spine_length * 2.0 * lean.min(1.0)
    }

    /// How far what it lets go of can get.
    #[inline]
    pub fn flown(&self) -> f32 {
        self.flight.in_still_air + self.flight.per_wind * self.wind
    }

    /// The box in the world.
    #[inline]
    pub fn in_world(&self, transform: &Affine3A, lean: f32) -> Bounds {
        let axes = transform.matrix3;
        let squares =
            Vec3::new(axes.x_axis.length_squared(), axes.y_axis.length_squared(), axes.z_axis.length_squared());
        self.core.transformed(transform).grown(self.loose(lean, 1.0) * squares.max_element().sqrt())
    }
}

/// How far a volume's card tilts across its tube when it is seen along it, in units of its `bulge`.
pub(super) const MOST_TILT: f32 = 0.6;
/// Fog follows the ground this many metres up or down, at its own size.
pub(super) const MOST_RISE: f32 = 3.0;
