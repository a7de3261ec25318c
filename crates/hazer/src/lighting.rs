//! The light that smoke and fog take.
//!
//! Every colour here is what a white, matt surface would show if it faced the light, before the
//! view's `exposure`. So white smoke is about as bright as a white wall beside it.

use glam::Vec3;

use crate::limits::MAGNITUDE;

/// All the light on a [`Stage`](crate::Stage).
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// The light from all sides.
    pub ambient: Vec3,
    /// Keep their order from frame to frame, so that only those that changed are looked at again.
    pub lights: Vec<Light>,
}

/// One source of light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is and where it shines.
    pub shape: LightShape,
    /// Linear. A lamp has it one metre away.
    pub color: Vec3,
    /// A lamp thins with this power of the distance: 2 in nature, and 1 by default in Godot.
    pub falloff: f32,
    /// Whether the stage's world stops it.
    pub is_shadowed: bool,
    /// It lights the views that share a bit of this in their own `layers`.
    pub layers: u64,
}

/// The kind of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightShape {
    /// Parallel light from afar.
    Sun {
        /// The direction in which it travels.
        direction: Vec3,
    },
    /// Light to every side, which thins with the distance.
    Point {
        /// Where it stands.
        position: Vec3,
        /// Where it has faded to nothing, in metres. It may be infinite.
        range: f32,
    },
    /// The same within a cone.
    Spot {
        /// Where it stands.
        position: Vec3,
        /// As a point's.
        range: f32,
        /// The cone's axis.
        direction: Vec3,
        /// The angles from that at which it starts to fade and ends, in radians.
        angles: [f32; 2],
    },
}

/// A soft light from above and in front, under which every preset looks as in the gallery.
impl Default for Lighting {
    fn default() -> Self {
        let key =
            Light::new(LightShape::Sun { direction: Vec3::new(-0.35, -0.75, -0.56).normalize() }, Vec3::splat(0.75));
        Self { ambient: Vec3::new(0.25, 0.26, 0.3), lights: vec![Light { is_shadowed: false, ..key }] }
    }
}

impl Light {
    /// The colour of a scene file's sun, and about that of Bevy's default one. Shafts have their own colour under it.
    pub const DAYLIGHT: f32 = 3.0;

    /// A light on every layer that the world stops.
    pub fn new(shape: LightShape, color: Vec3) -> Self {
        Self { shape, color, falloff: 2.0, is_shadowed: true, layers: u64::MAX }
    }

    /// The light with unit directions and numbers in range. One that has no position or direction is dark.
    pub(crate) fn made_safe(self) -> Self {
        let unit = |direction: Vec3| direction.try_normalize().unwrap_or(Vec3::NAN);
        let up_to = |most: f32, value: f32| if value > 0.0 { value.min(most) } else { 0.0 };
        let (reach, angle) = (|range| up_to(MAGNITUDE as f32, range), |angle| up_to(std::f32::consts::PI, angle));
        let (shape, numbers) = match self.shape {
            LightShape::Sun { direction } => (LightShape::Sun { direction: unit(direction) }, unit(direction)),
            LightShape::Point { position, range } => (LightShape::Point { position, range: reach(range) }, position),
            LightShape::Spot { position, range, direction, angles } => {
                let (range, direction, angles) = (reach(range), unit(direction), angles.map(angle));
                (LightShape::Spot { position, range, direction, angles }, position + direction)
            }
        };
        if f64::from(numbers.length()) <= 2.0 * MAGNITUDE {
            Self { shape, color: safe_color(self.color), falloff: up_to(4.0, self.falloff), ..self }
        } else {
            Self::new(LightShape::Sun { direction: Vec3::NEG_Y }, Vec3::ZERO)
        }
    }
}

impl LightShape {
    /// Where it stands, unless it is a sun.
    pub fn position(&self) -> Option<Vec3> {
        match *self {
            Self::Sun { .. } => None,
            Self::Point { position, .. } | Self::Spot { position, .. } => Some(position),
        }
    }

    /// The direction in which its light travels, unless that is every direction.
    pub fn direction(&self) -> Option<Vec3> {
        match *self {
            Self::Point { .. } => None,
            Self::Sun { direction } | Self::Spot { direction, .. } => Some(direction),
        }
    }

    /// Where it has faded to nothing, unless it never does.
    pub fn range(&self) -> Option<f32> {
        match *self {
            Self::Sun { .. } => None,
            Self::Point { range, .. } | Self::Spot { range, .. } => Some(range).filter(|range| range.is_finite()),
        }
    }

    /// The cosine from a cone's axis, times the first number and plus the second, runs from 0 at its
    /// edge to 1 where it is whole.
    pub fn cone(&self) -> [f32; 2] {
        let Self::Spot { angles: [inner, outer], .. } = *self else { return [0.0, 1.0] };
        let slope = (inner.cos() - outer.cos()).max(1e-3).recip();
        [slope, -outer.cos() * slope]
    }
}

/// NaN and negative light are none.
pub(crate) fn safe_color(color: Vec3) -> Vec3 {
    color.map(|channel| if channel > 0.0 { channel.min(100.0 * MAGNITUDE as f32) } else { 0.0 })
}
