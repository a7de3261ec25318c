//! The space that a part can fill, whatever the camera and the wind do.

use glam::{Affine3A, Vec3, Vec3A};

use super::figure::Figure;
use crate::{Bounds, Manner, Material, Mesh};

/// Fog follows the ground this many metres up or down, at its own size.
pub(super) const MOST_RISE: f32 = 3.0;

/// Bounds that hold growth, contraction, facing and wind, over a whole life. All are in object space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// Around the vertices that stay put, at rest and moved, and the pivots of those that turn.
    pub core: Bounds,
    /// How far a turning vertex can be from its pivot: at rest, and after all its travel.
    swing: [f32; 2],
    /// The spine's length, which the wind bends.
    spine_length: f32,
    /// How far what it lets go of gets without wind, and how much farther for each m/s.
    flown_in_still_air: f32,
    flown_per_wind: f32,
    /// The wind's speed, in m/s.
    pub wind: f32,
}

impl Reach {
    pub fn new(figure: &Figure, material: &Material, mesh: &Mesh) -> Self {
        let (life, spine, core) = (&material.common().life, mesh.spine(), figure.core());
        let (is_sized, largest) = (life.manner == Manner::Grow || !life.size.points.is_empty(), life.size.peak());
        Self {
            core: if is_sized {
                Bounds { min: (core.min * largest).min(Vec3A::ZERO), max: (core.max * largest).max(Vec3A::ZERO) }
            } else {
                core
            },
            swing: figure.cards.map_or([0.0; 2], |cards| cards.swing.map(|swing| swing * largest)),
            spine_length: spine.start.distance(spine.end),
            flown_in_still_air: figure.flight.in_still_air() * largest.max(1.0),
            flown_per_wind: figure.flight.per_wind,
            wind: 0.0,
        }
    }

    /// Of a sphere about the object's origin that holds it, for a spine that the wind gives the slope `lean`.
    pub fn radius(&self, lean: f32) -> f32 {
        self.core.distances_from(Vec3A::ZERO)[1] + self.loose(lean, 1.0)
    }

    /// How far vertices can be outside the core, with that share of their travel.
    #[inline]
    pub fn loose(&self, lean: f32, travel_share: f32) -> f32 {
        super::figure::swing_at(self.swing, travel_share) + self.bent(lean) + self.flown()
    }

    /// How far that slope moves the end of the spine, at most.
    #[inline]
    pub fn bent(&self, lean: f32) -> f32 {
        // The tip of a unit spine moves by no more than twice the slope, nor than a half turn.
        self.spine_length * 2.0 * lean.min(1.0)
    }

    /// How far what it lets go of can get.
    #[inline]
    pub fn flown(&self) -> f32 {
        self.flown_in_still_air + self.flown_per_wind * self.wind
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
