//! Finds smoke that its mesh cuts off.

use glam::{Vec2, Vec4};

use super::finding::{Fault, Finding};
use hazer::{Mesh, Smoke, srgb_decode};

pub(super) fn hard_border(smoke: &Smoke, mesh: &Mesh) -> Option<Finding> {
    /// Smoke that covers more than this at its border shows an outline.
    const FAINT: f32 = 0.1;
    /// Borders beyond this many repeat the first ones, as a string's lamps do.
    const MAX_EDGES: usize = 2000;
    // `lit_border` looks after smoke that only adds light.
    if smoke.additive == 1.0 && smoke.erosion == 0.0 {
        return None;
    }
    let has_alpha = smoke.has_alpha();
    let density = |texel: Vec4| if has_alpha || smoke.erosion == 0.0 { texel.w } else { srgb_decode(texel.y) };
    let (base, detail) = (smoke.base.overlaid(), smoke.detail.overlaid());
    let cover = |uv: Vec2, paint: f32| {
        let thick = base.max_at(uv, density) * detail.max_at(uv, density);
        let paint = if smoke.ignore_vertex_colors { 1.0 } else { paint };
        let left = match smoke.erosion {
            _ if smoke.ignore_alpha => return 1.0,
            0.0 => paint * thick,
            erosion => smoke.eroded(paint - erosion * (1.0 - thick.min(smoke.max_density))),
        };
        left * smoke.color.0.w * smoke.intensity
    };
    let along = |ends: [u32; 2]| {
        let [a, b] = ends.map(|index| mesh.vertex(index as usize));
        let at = move |fraction: f32| cover(a.uv.lerp(b.uv, fraction), a.color.w + (b.color.w - a.color.w) * fraction);
        (0..=16).map(move |step| at(step as f32 / 16.0))
    };
    let densest = mesh.data().borders().into_iter().take(MAX_EDGES).flat_map(along).fold(0.0, f32::max);
    (densest > FAINT).then(|| {
        Fault::HardBorder.found(
            format!("the smoke covers up to {:.0}% at the mesh's border, so its outline shows", 100.0 * densest.min(1.0)),
            "fade the vertex alpha, or a still texture's alpha, to nothing at the edges, or use a shape made for smoke, such as `plume`",
        )
    })
}
