//! A far lamp as a quad. A phone pays more for the vertices of its card than for its pixels.

use std::collections::BTreeMap;

use glam::{Mat3, Vec2, Vec3};

use crate::geometry::{GeometryBuilder, GeometryRecipe, Outline, Submesh, Triangles};
use crate::kinds::card;
use crate::shader::Vertex;
use crate::{Image, Mesh, Wrap};

/// A card that is at most this many pixels across is drawn as a quad.
const MAX_PIXELS: f32 = 14.0;

/// Returns a card's recipe with the coarse submesh added. `outline` is the lamp's, even if nothing may be trimmed by it.
pub(super) fn recipe(card: &GeometryRecipe, outline: &Outline) -> GeometryRecipe {
    let (name, build) = match card.outline == *outline {
        true => ("trimmed lamp", build::<true> as _),
        false => ("lamp", build::<false> as _),
    };
    GeometryRecipe { name, build, usage: card.usage, outline: outline.clone() }
}

fn build<const IS_TRIMMED: bool>(mesh: &Mesh, recipe: &GeometryRecipe, builder: &mut GeometryBuilder) {
    match IS_TRIMMED {
        true => card::whole_and_trimmed(mesh, recipe, builder),
        false => builder.append_submesh(&Triangles::of(mesh, recipe.usage)),
    }
    add_coarse(mesh, recipe, builder);
}

/// Each of the mesh's cards must show one round texture whole.
fn add_coarse(mesh: &Mesh, recipe: &GeometryRecipe, builder: &mut GeometryBuilder) {
    let [Some(mask), _] = &recipe.outline.masks else { return };
    if mask.wrap != Wrap::Clamp || !is_round(mask.texture.image()) {
        return;
    }
    let (whole, mut cards) = (Triangles::of(mesh, recipe.usage), BTreeMap::<u32, Vec<Vertex>>::new());
    whole.corners().flatten().for_each(|vertex| cards.entry(vertex.pivot_index as u32).or_default().push(vertex));
    let Some(quads) = cards.values().map(|card| around(card)).collect::<Option<Vec<_>>>() else { return };
    let reach = whole.vertices.iter().map(|vertex| vertex.position.distance(vertex.pivot)).fold(0.0, f32::max);
    builder.append_coarse(&Triangles::welded(quads.into_iter().flatten()), Submesh::WHOLE, 2.0 * reach, MAX_PIXELS);
}

/// Whether it is black outside the disc that fills it.
fn is_round(image: &Image) -> bool {
    let size = glam::uvec2(image.width(), image.height());
    let is_outside = |texel: &glam::UVec2| ((texel.as_vec2() + 0.5) / size.as_vec2() - 0.5).length() > 0.5;
    let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| glam::uvec2(x, y)));
    texels.filter(is_outside).all(|texel| image.pixel(texel.x, texel.y)[..3] == [0; 3])
}

/// The two triangles that show the whole texture. `None` unless the card is flat, has more, and holds its disc.
fn around(card: &[Vertex]) -> Option<[Vertex; 6]> {
    let corners: [Vertex; 3] = card[..3].try_into().ok()?;
    let from_uv = Mat3::from_cols_array_2d(&corners.map(|corner| corner.uv.extend(1.0).into())).inverse();
    let at = |uv: Vec2| {
        let blend = |field: fn(&Vertex) -> Vec3| {
            Mat3::from_cols_array_2d(&corners.each_ref().map(|corner| field(corner).into()))
                * (from_uv * uv.extend(1.0))
        };
        Vertex { uv, position: blend(|it| it.position), travel: blend(|it| it.travel), ..corners[0] }
    };
    let tolerance = 0.01 * corners[0].position.distance(corners[1].position);
    let fits = |vertex: &Vertex| {
        let own = at(vertex.uv);
        own.position.distance(vertex.position) <= tolerance
            && (vertex.uv - 0.5).length() >= 0.5
            && (vertex.uv - 0.5).abs().max_element() <= 0.501
            && (own.blue, own.role) == (vertex.blue, vertex.role)
    };
    let uvs = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::X];
    (card.len() > uvs.len() && card.iter().all(fits)).then(|| uvs.map(at))
}
