//! The submeshes of cards and of tubes.

use crate::Mesh;
use crate::geometry::{self, GeometryBuilder, GeometryRecipe, Outline, Submesh, Triangles, VertexUse};
use crate::part::Surface;
use crate::shader::Features;

/// Of a tube: its card, its caps or shell, and what shows from inside.
pub(super) const SIDE: Submesh = Submesh(1);
pub(super) const ENDS: Submesh = Submesh(2);
pub(super) const INSIDE: Submesh = Submesh(3);

pub(super) fn recipe(surface: &Surface, features: Features) -> GeometryRecipe {
    /// These differ from vertex to vertex in ways that a cut would change.
    const UNEVEN: Features = Features::ROLES
        .union(Features::WIND)
        .union(Features::EDGE_FADE)
        .union(Features::TOWARD_CAMERA)
        .union(Features::WALLS);
    if features.contains(Features::TUBE) {
        let build = |mesh: &Mesh, recipe: &GeometryRecipe, builder: &mut GeometryBuilder| {
            tube(mesh, recipe, builder, |_| Triangles::default());
        };
        return GeometryRecipe { name: "tube", build, usage: VertexUse::Tube, outline: alpha_outline(surface) };
    }
    let can_be_cut = surface.is_linear && !features.intersects(UNEVEN);
    GeometryRecipe {
        name: "card",
        build: whole_and_trimmed,
        usage: if surface.travel == 0.0 { VertexUse::Surface } else { VertexUse::Travel },
        outline: if can_be_cut { surface.outline.clone() } else { Outline::default() },
    }
}

/// What vertex alpha alone hides. A generated shape has no original to match, so that is cut once and for all.
pub(crate) fn alpha_outline(surface: &Surface) -> Outline {
    Outline { masks: [None, None], ..surface.outline.clone() }
}

pub(crate) fn whole_and_trimmed(mesh: &Mesh, recipe: &GeometryRecipe, builder: &mut GeometryBuilder) {
    let whole = Triangles::of(mesh, recipe.usage);
    builder.append_submesh(&whole);
    if let Some(trimmed) = geometry::trim(&whole, &recipe.outline) {
        builder.append_submesh(&trimmed.triangles);
        builder.min_trimmed_scale = Some(trimmed.min_pixels_per_metre);
    }
}

/// `inside` makes what shows from inside, from the tube's card.
pub(crate) fn tube(
    mesh: &Mesh,
    recipe: &GeometryRecipe,
    builder: &mut GeometryBuilder,
    inside: fn(&Triangles) -> Triangles,
) {
    let halves = Triangles::of(mesh, recipe.usage).split_by_role();
    let [ends, side] = halves.map(|half| geometry::by_alpha(&half, &recipe.outline).unwrap_or(half));
    let [ends, side, inside] = [&ends, &side, &inside(&side)].map(|triangles| builder.append(triangles));
    [0..inside.end, side, ends, inside].into_iter().for_each(|indices| builder.add_submesh(indices));
}
