//! One beam's own space. Its light runs along Z, and each position in X and Y names one ray.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::polygon::{Linear, Polygon, at};
use crate::Bounds;

/// Six rings are 127 rays, so that a set of them is one number.
pub(super) const MAX_RINGS: usize = 6;
pub(super) const MAX_CUTS: usize = 12;

/// A beam in the world.
///
/// Along a ray, a *distance* is Z. A *depth* grows with that, and is chosen so that every plane has
/// a depth that is linear in the position: Z itself for the sun, and −1/Z for a lamp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Beam {
    pub to_world: Affine3A,
    /// Whether its rays spread from the origin. The sun's are parallel.
    pub is_lamp: bool,
    /// It is a side of a bulb. Its light is drawn from the lamp itself, and not from `near`.
    pub starts_at_lamp: bool,
    pub aperture: Polygon,
    /// The distances at which it starts, and by which it has ended.
    pub near: f32,
    pub far: f32,
    /// For the sun: the distance by which its opening's frame has ended.
    pub frame: f32,
    /// How many rings of rays look for what is in its way.
    pub rings: usize,
    pub max_cuts: usize,
}

impl Beam {
    pub fn point(&self, position: Vec2, distance: f32) -> Vec3 {
        (position * if self.is_lamp { distance } else { 1.0 }).extend(distance)
    }

    pub fn in_world(&self, position: Vec2, distance: f32) -> Vec3 {
        self.to_world.transform_point3(self.point(position, distance))
    }

    pub fn bounds(&self) -> Bounds {
        if self.starts_at_lamp {
            return Bounds::point(Vec3A::ZERO).grown(self.far).transformed(&self.to_world);
        }
        let ends = |&position: &Vec2| [self.near, self.far].map(|distance| self.in_world(position, distance));
        Bounds::around(self.aperture.corners().iter().flat_map(ends)).expect("a beam has corners")
    }

    /// Returns a copy with as many rays and cuts as there can be.
    pub(super) fn finest(self) -> Self {
        Self { rings: MAX_RINGS, max_cuts: MAX_CUTS, ..self }
    }

    /// In metres.
    pub fn aperture_radius(&self) -> f32 {
        let offset = |corner: &Vec2| self.to_world.transform_vector3((corner - self.aperture.center()).extend(0.0));
        self.aperture.corners().iter().map(|corner| offset(corner).length()).fold(0.0, f32::max)
    }

    /// By about how many radians its rays have turned through its opening since it was that beam. It is infinite for a
    /// lamp that has moved at all.
    pub fn turn_from(&self, earlier: &Self) -> f32 {
        if self.is_lamp || self.far != earlier.far {
            return if self == earlier { 0.0 } else { f32::INFINITY };
        }
        let [now, then] = [self, earlier].map(|beam| beam.to_world.matrix3).map(|matrix| {
            let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3A::normalize_or_zero);
            Vec3::new(x.dot(z), y.dot(z), x.cross(y).dot(z))
        });
        now.distance(then)
    }

    /// How many metres any of a lamp's light has moved at most since it was that beam. It is infinite if more than its
    /// transform has changed.
    pub fn shift_from(&self, earlier: &Self) -> f32 {
        if (Self { to_world: earlier.to_world, ..*self }) != *earlier {
            return f32::INFINITY;
        }
        let turn = (self.to_world.matrix3 - earlier.to_world.matrix3).abs() * Vec3A::splat(self.far);
        self.to_world.translation.distance(earlier.to_world.translation) + turn.length()
    }

    /// The plane across the beam at that distance.
    pub(super) fn across(&self, distance: f32) -> Linear {
        Vec3::Z * if self.is_lamp { -distance.recip() } else { distance }
    }

    /// The distance at which a ray meets a plane. A lamp's stays within twice its reach.
    #[inline]
    pub(super) fn distance(&self, plane: Linear, position: Vec2) -> f32 {
        let depth = at(plane, position);
        if self.is_lamp { -depth.min(-0.5 / self.far).recip() } else { depth }
    }

    /// How much light a ray shows if it ends on a plane. A lamp shows most near to itself.
    #[inline]
    pub(super) fn light(&self, plane: Linear, position: Vec2) -> f32 {
        let distance = self.distance(plane, position).clamp(self.near, self.far);
        if self.is_lamp { distance.sqrt() - self.near.sqrt() } else { distance }
    }

    /// The depth of the plane through a point of its own space. One that runs along the rays is tilted a little.
    pub(super) fn plane(&self, point: Vec3, normal: Vec3) -> Linear {
        let position = if self.is_lamp { point.xy() / point.z } else { point.xy() };
        let along_the_ray = if self.is_lamp { normal.dot(point) } else { normal.z };
        let least = 1e-3 * normal.length() * if self.is_lamp { point.length() } else { 1.0 };
        let gradient = -normal.xy() / along_the_ray.abs().max(least).copysign(along_the_ray);
        gradient.extend(self.across(point.z).z - gradient.dot(position))
    }

    /// The line that an edge casts its shadow along.
    pub(super) fn shadow_of(&self, ends: [Vec3; 2]) -> Linear {
        let [from, to] = ends.map(|end| if self.is_lamp { end } else { end.with_z(1.0) });
        from.cross(to - from)
    }
}
