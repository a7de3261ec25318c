//! Godot's values as the core's, and back.

use glam::{Affine3A, Vec3};
use godot::obj::Inherits;
use godot::prelude::*;

pub fn vec3(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.into())
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|column| vec3(column).into());
    Affine3A::from_cols(x, y, z, vec3(transform.origin).into())
}

/// Godot's colours are sRGB.
pub fn linear(color: Color) -> hazer::Color {
    let Color { r, g, b, a } = color.srgb_to_linear();
    hazer::Color::rgba(r, g, b, a)
}

/// Where a node is drawn, which with physics interpolation is not where it is.
pub fn drawn_transform(node: &mut Node3D) -> Affine3A {
    let is_interpolated = node.is_physics_interpolated_and_enabled();
    affine(if is_interpolated { node.get_global_transform_interpolated() } else { node.get_global_transform() })
}

/// `None` if it has been freed, or is of another class.
pub fn object<T: GodotClass + Inherits<Object>>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// Whether a node that is held can still be asked where it is.
pub fn is_in_tree<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref().is_inside_tree()
}
