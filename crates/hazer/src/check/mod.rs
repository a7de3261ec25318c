//! Finds what would look wrong or cost too much, and repairs meshes.

mod mesh;
mod repair;
mod texture;
mod values;

pub(crate) use mesh::missing_data;
pub use repair::{repair_glow, repair_shaft};
pub use values::check_object;

use crate::params::choice;
use crate::{Material, Mesh};

choice! {
    /// What a [`Finding`] is about. The names are stable.
    pub enum Fault {
        /// The material moves vertices along normals that the mesh lacks.
        MissingNormals = "missing-normals",
        /// The material reads vertex colours that the mesh lacks.
        MissingVertexColors = "missing-vertex-colors",
        /// The material reads vertex alpha that the mesh lacks.
        MissingVertexAlpha = "missing-vertex-alpha",
        /// The material has a texture, and the mesh no UVs.
        MissingUvs = "missing-uvs",
        /// The normals stand on the faces, so the mesh slides away instead of shrinking or growing.
        FaceNormals = "face-normals",
        /// The normals point inward, so a shaft grows as it fades, or a far glow shrinks.
        BackwardNormals = "backward-normals",
        /// A triangle's corners are still bright when the camera passes through its middle.
        LargeTriangles = "large-triangles",
        /// Contraction carries vertices past each other.
        InsideOut = "inside-out",
        /// A texture that does not tile has its edge pass over the mesh.
        TextureSeam = "texture-seam",
        /// Added light reaches the mesh's border, which then shows.
        LitBorder = "lit-border",
        /// Smoke is still dense at the mesh's border, which then shows.
        HardBorder = "hard-border",
        /// A glow flashes more than three times a second.
        FastFlashing = "fast-flashing",
        /// An intensity or a colour is negative.
        NegativeLight = "negative-light",
        /// A colour looks like one of 0 to 255.
        ByteColor = "byte-color",
        /// An object is flattened by a scale of 0.
        ZeroScale = "zero-scale",
        /// A rotation looks like one in radians.
        Radians = "radians",
        /// A material's values leave nothing to see at any time.
        NeverShows = "never-shows",
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Its kind.
    pub fault: Fault,
    /// What is wrong.
    pub problem: String,
    /// What to do.
    pub fix: String,
}

impl Fault {
    /// Whether the fix is to the mesh, rather than to the material.
    pub fn is_in_mesh(self) -> bool {
        use Fault::*;
        matches!(
            self,
            MissingNormals
                | MissingVertexColors
                | MissingVertexAlpha
                | MissingUvs
                | FaceNormals
                | BackwardNormals
                | LargeTriangles
        )
    }

    fn found(self, problem: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { fault: self, problem: problem.into(), fix: fix.into() }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.problem, self.fix)
    }
}

/// Checks a material on a mesh whose largest copy is `scale` times its size.
pub fn check(material: &Material, mesh: &Mesh, scale: f32) -> Vec<Finding> {
    let mut findings = missing_data(material, mesh);
    findings.extend(mesh::face_normals(material, mesh));
    findings.extend(mesh::backward_normals(material, mesh));
    findings.extend(mesh::large_triangles(material, mesh, scale));
    findings.extend(mesh::inside_out(material, mesh));
    findings.extend(texture::seams(material, mesh));
    findings.extend(texture::lit_border(material, mesh));
    findings.extend(texture::hard_border(material, mesh));
    findings.extend(values::of_material(material));
    if let Material::Glow(glow) = material
        && glow.flashes_too_fast()
    {
        let problem = format!(
            "it flashes {:.1} times a second, and more than three can cause seizures (WCAG 2.3.1)",
            glow.flashes_per_second()
        );
        findings.push(
            Fault::FastFlashing.found(problem, "lengthen `on` or `off`, or offer players the reduced-flashing switch"),
        );
    }
    findings
}
