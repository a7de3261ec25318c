//! A straight piece of a line, and what it can hit.

use glam::{Affine3A, Vec3, Vec3A};

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point, in the world.
    pub point: Vec3,
    /// The way that the surface faces. It points along the ray where that leaves a solid.
    pub normal: Vec3,
}

impl Hit {
    /// Its normal, turned to the side that `point` is on.
    pub(crate) fn normal_toward(&self, point: Vec3) -> Vec3 {
        self.normal * self.normal.dot(point - self.point).signum()
    }
}

/// A hit within one ray's own space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    /// How far along the ray it lies, in 0..1.
    pub share: f32,
    /// Of any length.
    pub normal: Vec3A,
    /// Its triangle's index in its mesh, if it has one.
    pub triangle: u32,
}

/// The sides of triangles that stop a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sides {
    Both,
    Front,
}

/// Which of a ray's hits is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wanted {
    Nearest,
    Any,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    pub from: Vec3A,
    /// From its start to its end.
    pub step: Vec3A,
    per_step: Vec3A,
}

impl Ray {
    pub fn new(from: Vec3A, step: Vec3A) -> Self {
        // A ray along a box's face must give no NaN.
        let nonzero = Vec3A::select(step.abs().cmplt(Vec3A::splat(1e-20)), Vec3A::splat(1e-20), step);
        Self { from, step, per_step: nonzero.recip() }
    }

    /// Shares of it stay the same.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        Self::new(transform.transform_point3a(self.from), transform.matrix3 * self.step)
    }

    /// The share at which it enters a box, if that is before `limit`.
    #[inline]
    pub fn enters(&self, min: Vec3A, max: Vec3A, limit: f32) -> Option<f32> {
        let (a, b) = ((min - self.from) * self.per_step, (max - self.from) * self.per_step);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(limit));
        // Rounding must not let it slip past a flat box.
        (enters <= leaves * 1.000_001).then_some(enters)
    }

    /// Möller and Trumbore's test, for both sides of the triangle.
    #[inline]
    pub fn crosses_triangle(&self, corners: &[Vec3; 3], limit: f32) -> Option<Crossing> {
        /// Neighbours overlap by this share, so that no ray slips between them.
        const OVERLAP: f32 = 1e-4;
        let [a, b, c] = corners.map(Vec3A::from);
        let (first, second, offset) = (b - a, c - a, self.from - a);
        let (normal, sideways) = (first.cross(second), offset.cross(self.step));
        let scale = -self.step.dot(normal).recip();
        let (u, v, share) = (second.dot(sideways) * scale, -first.dot(sideways) * scale, offset.dot(normal) * scale);
        (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && (0.0..limit).contains(&share))
            .then_some(Crossing { share, normal, triangle: 0 })
    }

    /// It takes the capsule for the ball on its axis that lies nearest to the ray. That tells exactly
    /// whether they meet, and nearly where.
    pub fn crosses_capsule(&self, [start, end]: [Vec3A; 2], radius: f32, limit: f32) -> Option<Crossing> {
        let length_squared = self.step.length_squared();
        let across = |vector: Vec3A| vector - self.step * (vector.dot(self.step) / length_squared);
        let (axis, offset) = (across(end - start), across(self.from - start));
        let center = start.lerp(end, (offset.dot(axis) / axis.length_squared().max(1e-20)).clamp(0.0, 1.0));
        let half_chord = ((radius * radius - across(center - self.from).length_squared()) / length_squared).sqrt();
        let share = (center - self.from).dot(self.step) / length_squared - half_chord;
        (0.0..limit).contains(&share).then(|| Crossing {
            share,
            normal: self.from + self.step * share - center,
            triangle: 0,
        })
    }
}
