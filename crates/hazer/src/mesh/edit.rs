//! Joins and moves meshes, for loaders.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::{MeshData, Role};

impl MeshData {
    /// Adds the triangles of `other`. What only one of the two has is filled in for the other,
    /// except normals: no direction could stand in for one, so the result then has none.
    pub fn append(&mut self, other: Self) {
        if self.positions.is_empty() {
            *self = other;
            return;
        }
        if other.positions.is_empty() {
            return;
        }
        let counts = [self.positions.len(), other.positions.len()];
        if self.normals.is_empty() || other.normals.is_empty() {
            self.normals.clear();
        } else {
            self.normals.extend(other.normals);
        }
        self.alpha_missing |= other.alpha_missing || self.colors.is_empty() || other.colors.is_empty();
        join(&mut self.uvs, other.uvs, counts, Vec2::ZERO);
        join(&mut self.colors, other.colors, counts, Vec4::ONE);
        join(&mut self.pivots, other.pivots, counts, Vec3::ZERO);
        join(&mut self.roles, other.roles, counts, Role::Card);
        self.positions.extend(other.positions);
        self.indices.extend(other.indices.iter().map(|index| index.saturating_add(counts[0] as u32)));
        self.volume = self.volume.or(other.volume);
        self.air = self.air.or(other.air);
    }

    /// The mesh as a node with `transform` shows it. Normals are stretched like positions and not
    /// renormalised, so moving along them and then transforming gives the same point as before.
    pub fn transformed(mut self, transform: &Affine3A) -> Self {
        for point in self.positions.iter_mut().chain(&mut self.pivots) {
            *point = transform.transform_point3(*point);
        }
        for normal in &mut self.normals {
            *normal = transform.transform_vector3(*normal);
        }
        self.air = self.air.and_then(|air| air.transformed(transform));
        if let Some(volume) = &mut self.volume {
            let widening = transform.matrix3.x_axis.length().max(1e-10);
            [volume.start, volume.end] = [volume.start, volume.end].map(|point| transform.transform_point3(point));
            volume.radii = volume.radii.map(|radius| radius * widening);
            volume.section = volume.section.map(|axes| axes.map(|axis| transform.transform_vector3(axis) / widening));
        }
        self
    }
}

fn join<T: Clone>(ours: &mut Vec<T>, theirs: Vec<T>, [our_count, their_count]: [usize; 2], filler: T) {
    if !(ours.is_empty() && theirs.is_empty()) {
        ours.resize(our_count, filler.clone());
        ours.extend(theirs);
        ours.resize(our_count + their_count, filler);
    }
}
