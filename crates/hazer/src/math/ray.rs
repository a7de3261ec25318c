//! A line segment, and its intersections with boxes, triangles and capsules.

use glam::{Affine3A, Vec3, Vec3A};

/// An intersection, in the ray's own space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RayHit {
    /// The position along the ray, in 0..1.
    pub t: f32,
    /// Not normalised.
    pub normal: Vec3A,
    /// The triangle's index in its mesh, if it has one.
    pub triangle: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: Vec3A,
    /// From its start to its end.
    pub delta: Vec3A,
    inverse_delta: Vec3A,
}

impl Ray {
    pub fn new(origin: Vec3A, delta: Vec3A) -> Self {
        // A ray along a box's face must give no NaN.
        let nonzero = Vec3A::select(delta.abs().cmplt(Vec3A::splat(1e-20)), Vec3A::splat(1e-20), delta);
        Self { origin, delta, inverse_delta: nonzero.recip() }
    }

    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self::new(from.into(), (to - from).into())
    }

    /// Values of `t` keep their meaning.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        Self::new(transform.transform_point3a(self.origin), transform.matrix3 * self.delta)
    }

    /// The `t` at which it enters a box, if that is at most `max_t`.
    #[inline]
    pub fn intersect_box(&self, min: Vec3A, max: Vec3A, max_t: f32) -> Option<f32> {
        let (a, b) = ((min - self.origin) * self.inverse_delta, (max - self.origin) * self.inverse_delta);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(max_t));
        // Rounding must not let it slip past a flat box.
        (enters <= leaves * 1.000_001).then_some(enters)
    }

    /// Möller and Trumbore's test, for both sides of the triangle.
    #[inline]
    pub fn intersect_triangle(&self, corners: &[Vec3; 3], max_t: f32) -> Option<RayHit> {
        /// Neighbours overlap by this much in barycentric coordinates, so that no ray slips between them.
        const OVERLAP: f32 = 1e-4;
        let (a, b, c) = (Vec3A::from(corners[0]), Vec3A::from(corners[1]), Vec3A::from(corners[2]));
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let (normal, sideways) = (first.cross(second), offset.cross(self.delta));
        let scale = -self.delta.dot(normal).recip();
        let (u, v, t) = (second.dot(sideways) * scale, -first.dot(sideways) * scale, offset.dot(normal) * scale);
        (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && (0.0..max_t).contains(&t)).then_some(RayHit {
            t,
            normal,
            triangle: 0,
        })
    }

    /// Tests the sphere on the capsule's axis that is nearest to the ray. That tells exactly whether they meet,
    /// and nearly where.
    pub fn intersect_capsule(&self, [start, end]: [Vec3A; 2], radius: f32, max_t: f32) -> Option<RayHit> {
        let length_squared = self.delta.length_squared();
        let across = |vector: Vec3A| vector - self.delta * (vector.dot(self.delta) / length_squared);
        let (axis, offset) = (across(end - start), across(self.origin - start));
        let center = start.lerp(end, (offset.dot(axis) / axis.length_squared().max(1e-20)).clamp(0.0, 1.0));
        let half_chord = ((radius * radius - across(center - self.origin).length_squared()) / length_squared).sqrt();
        let t = (center - self.origin).dot(self.delta) / length_squared - half_chord;
        (0.0..max_t).contains(&t).then(|| RayHit { t, normal: self.origin + self.delta * t - center, triangle: 0 })
    }
}

/// Where two line segments are nearest to each other, as a fraction of each.
#[inline]
pub(crate) fn nearest_between([a, a_end]: [Vec3; 2], [b, b_end]: [Vec3; 2]) -> [f32; 2] {
    let (first, second, offset) = (a_end - a, b_end - b, a - b);
    let across = second.reject_from(first);
    let on_second = (offset.dot(across) / across.length_squared().max(1e-12)).clamp(0.0, 1.0);
    let on_first = ((second * on_second - offset).dot(first) / first.length_squared()).clamp(0.0, 1.0);
    [on_first, ((offset + first * on_first).dot(second) / second.length_squared().max(1e-12)).clamp(0.0, 1.0)]
}
