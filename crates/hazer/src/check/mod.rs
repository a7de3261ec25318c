//! Finds what would look wrong or cost too much, and repairs meshes.

mod mesh;
mod repair;
mod texture;
mod values;

pub use repair::{repair_glow, repair_shaft};
pub use values::{check_flashes, check_object};

pub use crate::material::finding::{Fault, Finding};
use crate::material::missing_data;
use crate::{Material, Mesh};

/// Checks a material on a mesh whose largest copy is `scale` times its size.
pub fn check(material: &Material, mesh: &Mesh, scale: f32) -> Vec<Finding> {
    let mut findings = missing_data(material.shading(), mesh);
    findings.extend(mesh::face_normals(material, mesh));
    findings.extend(mesh::backward_normals(material, mesh));
    findings.extend(mesh::large_triangles(material, mesh, scale));
    findings.extend(mesh::inside_out(material, mesh));
    findings.extend(texture::seams(material, mesh));
    findings.extend(texture::lit_border(material, mesh));
    findings.extend(material.shading().own_findings(mesh));
    findings.extend(values::of_material(material));
    findings
}
