//! A far lamp as one triangle. A phone pays more for the vertices of its card than for its pixels.

use std::collections::BTreeMap;

use glam::{Mat3, Vec2, Vec3};

use crate::geometry::{GeometryBuilder, GeometryRecipe, Outline, Submesh, Triangles};
use crate::kinds::card;
use crate::shader::Vertex;
use crate::{Image, Mesh, Wrap};

/// A card that is at most this many pixels across is drawn as a triangle.
const MAX_PIXELS: f32 = 14.0;
/// The triangle is round the disc that has this fraction of the light, and a margin in UVs for coarse mipmaps.
const KEPT_LIGHT: f32 = 0.98;
const MARGIN: f32 = 0.08;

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
    let Some(radius) = radius_of_light(mask.texture.image()).filter(|_| mask.wrap == Wrap::Clamp) else { return };
    let (whole, mut cards) = (Triangles::of(mesh, recipe.usage), BTreeMap::<u32, Vec<Vertex>>::new());
    whole.corners().flatten().for_each(|vertex| cards.entry(vertex.pivot_index as u32).or_default().push(vertex));
    let Some(triangles) = cards.values().map(|card| around(card, radius)).collect::<Option<Vec<_>>>() else { return };
    let reach = whole.vertices.iter().map(|vertex| vertex.position.distance(vertex.pivot)).fold(0.0, f32::max);
    builder.append_coarse(&Triangles::welded(triangles.into_iter().flatten()), Submesh::WHOLE, 2.0 * reach, MAX_PIXELS);
}

/// In UVs from its middle. `None` unless its border is black, since a triangle reaches past that.
fn radius_of_light(image: &Image) -> Option<f32> {
    const RINGS: usize = 32;
    let (size, mut rings) = (glam::uvec2(image.width(), image.height()), [0.0; RINGS + 1]);
    for texel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| glam::uvec2(x, y))) {
        let [red, green, blue, _] = image.pixel(texel.x, texel.y);
        let light = f32::from(red.max(green).max(blue));
        let from_middle = ((texel.as_vec2() + 0.5) / size.as_vec2() - 0.5).length();
        if light > 0.0 && (texel.min_element() == 0 || (size - texel).min_element() == 1 || from_middle > 0.5) {
            return None;
        }
        // The square stands for sRGB's curve.
        rings[(2.0 * from_middle.min(0.5) * RINGS as f32) as usize] += light * light;
    }
    let mut left = KEPT_LIGHT * rings.iter().sum::<f32>();
    let inner = 1 + rings.iter().position(|ring| {
        left -= ring;
        left <= 0.0
    })?;
    Some((0.5 * inner as f32 / RINGS as f32 + MARGIN).min(0.5))
}

/// The triangle round a disc of the texture. `None` unless the card is flat, and holds that disc at its middle.
fn around(card: &[Vertex], radius: f32) -> Option<[Vertex; 3]> {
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
    let corner = |turn: f32| at(0.5 + 2.0 * radius * Vec2::from_angle(std::f32::consts::TAU * (turn + 0.25)));
    let is_centered = at(Vec2::splat(0.5)).position.distance(corners[0].pivot) <= tolerance;
    (is_centered && card.iter().all(fits)).then(|| [0.0, 1.0 / 3.0, 2.0 / 3.0].map(corner))
}
