//! A light as a frame uses it, and the light that effects give to each other.

use glam::Vec3;

use crate::lighting::safe_color;
use crate::shader::{LAMP_SOFTNESS, LightRecord};
use crate::world::{Filter, RayCaster, Sight};
use crate::{Light, LightShape, ObjectId};

/// What is farther toward the sky than this many metres casts no shadow, and keeps off no rain.
pub(crate) const SKY_DISTANCE: f32 = 150.0;

/// A [`Light`], with what each object needs of it worked out once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameLight {
    /// For a sun, the direction to it.
    pub position: Vec3,
    /// `None` for a sun.
    pub range: Option<f32>,
    /// By how much its [`Light::falloff`] is less than 2.
    pub flatness: f32,
    pub axis: Vec3,
    /// See [`LightShape::cone`].
    pub cone: [f32; 2],
    /// At the highest exposure of the frame's views.
    pub color: Vec3,
    /// Its brightest channel, without any flicker. Lights are chosen by this, so that a flicker casts no ray.
    pub brightness: f32,
    pub is_shadowed: bool,
    pub layers: u64,
    /// The object whose own light it is.
    pub owner: Option<ObjectId>,
}

impl FrameLight {
    pub fn new(light: &Light, exposure: f32, layers: u64) -> Self {
        let color = if light.layers & layers == 0 { Vec3::ZERO } else { safe_color(light.color * exposure) };
        let (position, range, axis) = match light.shape {
            LightShape::Sun { direction } => (-direction, None, Vec3::ZERO),
            LightShape::Point { position, range } => (position, Some(range), Vec3::ZERO),
            LightShape::Spot { position, range, direction, .. } => (position, Some(range), direction),
        };
        Self {
            position,
            range,
            flatness: 2.0 - light.falloff,
            axis,
            cone: light.shape.cone(),
            color,
            brightness: color.max_element(),
            is_shadowed: light.is_shadowed,
            layers: light.layers,
            owner: None,
        }
    }

    /// Most lights are far from most objects, and this is the quick way to tell.
    #[inline]
    pub fn may_reach(&self, center: Vec3, radius: f32) -> bool {
        self.range.is_none_or(|range| center.distance_squared(self.position) < (range + radius) * (range + radius))
    }

    /// About the most of its colour that reaches a sphere. For a point, it is the twin of the shader's `strength`.
    pub fn strength_at(&self, center: Vec3, radius: f32) -> f32 {
        let Some(range) = self.range else { return 1.0 };
        let offset = center - self.position;
        let (distance, [slope, at_right_angles]) = (offset.length().max(1e-6), self.cone);
        let nearest = (distance - radius).max(0.0);
        // The sphere's point that lies nearest to the cone's axis.
        let on_axis = self.axis * offset.dot(self.axis).max(0.0);
        let cosine = offset.move_towards(on_axis, radius).normalize_or(self.axis).dot(self.axis);
        let within =
            (1.0 - (nearest / range.max(1e-6)).powi(4)).max(0.0) * (cosine * slope + at_right_angles).clamp(0.0, 1.0);
        self.gain_at(center) * within * within
            / (nearest.max(0.5 * distance).powi(2) + 0.25 * radius * radius + LAMP_SOFTNESS)
    }

    /// Shaders thin every lamp by the square of the distance. This makes up for another power, at one object.
    fn gain_at(&self, point: Vec3) -> f32 {
        let Some(range) = self.range.filter(|_| self.flatness != 0.0) else { return 1.0 };
        // An object round the lamp reaches farther from it than its middle does.
        point.distance(self.position).max((0.25 * range).clamp(0.1, 2.0)).powf(self.flatness)
    }

    /// Where a ray from `point` toward it ends.
    pub fn source_for(&self, point: Vec3) -> Vec3 {
        if self.range.is_some() { self.position } else { point + self.position * SKY_DISTANCE }
    }

    /// Whether the world lets it shine on a point.
    pub fn reaches(&self, rays: &RayCaster<'_>, point: Vec3) -> bool {
        match self.range {
            Some(_) => rays.sight(self.position, point, 1.0, Filter::ShadowCasters) != Sight::Blocked,
            None => !rays.is_blocked(self.source_for(point), point, Filter::ShadowCasters),
        }
    }

    pub fn record(&self, origin: Vec3, exposure: f32) -> LightRecord {
        LightRecord {
            position: self.range.map_or(self.position.extend(0.0), |_| (self.position - origin).extend(1.0)).into(),
            cone_axis: self.axis * self.cone[0],
            cone_offset: self.cone[1],
            color: self.color * (exposure * self.gain_at(origin)),
            inverse_range_squared: self.range.map_or(0.0, |range| range.max(1e-3).powi(-2)),
        }
    }
}

/// How much of its colour one of the strongest few lights keeps, so that it has faded when it leaves them.
/// `first_loser` is the weight of the strongest that is not among them.
#[inline]
pub(crate) fn chosen_fraction(weight: f32, first_loser: f32) -> f32 {
    crate::math::smoothstep(1.0, 0.6, first_loser / weight)
}

/// Puts an entry into a list that is sorted by falling weight, if it belongs there.
#[inline]
pub(crate) fn keep_strongest<T>(strongest: &mut [(f32, T)], weight: f32, entry: T) {
    let rank = strongest.partition_point(|&(other, _)| other >= weight);
    if rank < strongest.len() {
        strongest[rank..].rotate_right(1);
        strongest[rank] = (weight, entry);
    }
}

/// A tapering tube of lit air, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LightShaft {
    pub start: Vec3,
    /// The unit vector along which its light travels.
    pub direction: Vec3,
    pub length: f32,
    pub radii: [f32; 2],
    pub color: Vec3,
    /// The tube only bounds it, and the world's shadows give it its shape.
    pub is_shadowed: bool,
}

impl LightShaft {
    pub fn contains(&self, point: Vec3) -> bool {
        let (along, [first, last]) = ((point - self.start).dot(self.direction), self.radii);
        let radius = first + (last - first) * along / self.length;
        (0.0..self.length).contains(&along)
            && point.distance_squared(self.start + self.direction * along) < radius * radius
    }

    pub fn distance_from(&self, point: Vec3) -> f32 {
        let along = (point - self.start).dot(self.direction).clamp(0.0, self.length);
        (point.distance(self.start + self.direction * along) - self.radii[0].max(self.radii[1])).max(0.0)
    }
}

/// What a part's light falls on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Receivers {
    /// A fire's does.
    SmokeAndWeather,
    /// That of lit air does.
    Weather,
}

/// The light of a frame's effects.
#[derive(Debug, Default)]
pub(crate) struct EffectLights {
    /// The few that are largest on screen.
    pub fires: Vec<FrameLight>,
    /// The lamps of lit air, and the shafts that have none. Both are empty on a stage without weather.
    pub beams: Vec<FrameLight>,
    pub shafts: Vec<LightShaft>,
}
