//! Where an object stands, and how it differs from its copies.

use glam::{Affine3A, Vec3, Vec4};

use crate::params::ANY;
use crate::{Color, Invalid};

/// A floor or wall, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane(Vec4);

impl Plane {
    /// A plane that nothing is near to.
    pub(crate) const NOWHERE: Self = Self(Vec4::new(0.0, 0.0, 0.0, 1e8));

    /// The plane through `point` that faces `normal`; `None` if that has no direction.
    pub fn new(point: Vec3, normal: Vec3) -> Option<Self> {
        let normal = normal.try_normalize()?;
        Some(Self(normal.extend(-normal.dot(point))))
    }

    /// A level floor at that height.
    pub fn floor(height: f32) -> Self {
        Self(Vec4::new(0.0, 1.0, 0.0, -height))
    }

    /// The unit normal.
    pub fn normal(self) -> Vec3 {
        self.0.truncate()
    }

    /// Its point nearest to the origin.
    pub fn point(self) -> Vec3 {
        self.normal() * -self.0.w
    }

    /// The distance to `point`; negative behind the plane.
    pub fn distance(self, point: Vec3) -> f32 {
        self.0.dot(point.extend(1.0))
    }

    pub(crate) fn to_array(self) -> [f32; 4] {
        self.0.to_array()
    }
}

/// One object's own values. None of them splits an instanced draw, except by changing the order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// From the mesh to the world. It may mirror and stretch.
    pub transform: Affine3A,
    /// Multiplies the colour. Its alpha multiplies `intensity`.
    pub tint: Color,
    /// Multiplies a shaft's or glow's light, and smoke's opacity.
    pub intensity: f32,
    /// The object's offset in every cycle of its materials, as a fraction: lamps at 0 and 0.5
    /// alternate. Without it 0, or one of its own if the material has `desync`.
    pub phase: Option<f32>,
    /// Sorts the object as if it were this many metres nearer, so a higher one is drawn on top.
    pub order: f32,
    /// The planes that a material's `contact_fade` fades against.
    pub contacts: [Option<Plane>; 3],
    /// The views that share a bit of this in their own `layers` show the object. 0 hides it.
    pub layers: u64,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            transform: Affine3A::IDENTITY,
            tint: Color::WHITE,
            intensity: 1.0,
            phase: None,
            order: 0.0,
            contacts: [None; 3],
            layers: 1,
        }
    }
}

impl Placement {
    /// An object at `position`, neither turned nor scaled.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { transform: Affine3A::from_translation(position.into()), ..Self::default() }
    }

    /// A phase for the copy with that number. Any run of numbers gets phases far apart.
    pub fn scattered_phase(number: u32) -> f32 {
        // Steps of the golden ratio.
        (number.wrapping_mul(0x9E37_79B9) >> 8) as f32 / (1 << 24) as f32
    }

    /// Refuses numbers that are not finite or are past the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        Invalid::unless_within("transform", self.transform.to_cols_array(), &ANY)?;
        Invalid::unless_within("tint", self.tint.to_array(), &ANY)?;
        Invalid::unless_within("intensity", [self.intensity], &ANY)?;
        Invalid::unless_within("phase", self.phase, &ANY)?;
        Invalid::unless_within("order", [self.order], &ANY)?;
        Invalid::unless_within("contacts", self.contacts.iter().flatten().flat_map(|plane| plane.to_array()), &ANY)
    }
}
