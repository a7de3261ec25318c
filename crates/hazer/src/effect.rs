//! Materials paired with their meshes.

use crate::{Material, Mesh};

/// One material on one mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// How it is drawn.
    pub material: Material,
    /// What it is drawn on.
    pub mesh: Mesh,
}

/// What an object looks like: one part, or several, such as a campfire's smoke, flames and glow.
/// Parts sort as one object, and are drawn in their order here.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The parts, bottom first.
    pub parts: Vec<Part>,
}

impl Effect {
    /// An effect of one part.
    pub fn new(material: impl Into<Material>, mesh: Mesh) -> Self {
        Self { parts: vec![Part { material: material.into(), mesh }] }
    }
}
