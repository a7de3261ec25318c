//! Findings about textures.

use std::collections::HashMap;

use glam::{DVec2, Vec2, Vec4};

use super::{Fault, Finding};
use crate::curve::smoothstep;
use crate::{Image, Layer, Material, Mesh, Texture, Wrap, srgb_decode};

/// A border of more light than this shows: 8 of 255.
const DARK: f32 = 0.0024;

pub(super) fn seams(material: &Material, mesh: &Mesh) -> Vec<Finding> {
    let layers: &[(&str, &Layer)] = match material {
        Material::Smoke(smoke) => &[("base", &smoke.base), ("detail", &smoke.detail)],
        Material::Shaft(shaft) => &[("dust", &shaft.dust)],
        Material::Glow(_) => &[],
    };
    let seam = |&(name, layer): &(&str, &Layer)| {
        let image = layer.texture.as_ref()?.image();
        if layer.wrap != Wrap::Repeat {
            let problem = format!("`{name}` scrolls without repeating, so it jumps once a cycle");
            let fix = format!("set `{name}.wrap = \"repeat\"`");
            return (layer.scroll != DVec2::ZERO).then(|| Fault::TextureSeam.found(problem, fix));
        }
        let mut crossed = (0..2).filter(|&axis| meets_its_edge(layer, mesh, axis));
        let edges = ["left and right", "top and bottom"][crossed.find(|&axis| has_seam(image, axis))?];
        let problem =
            format!("`{name}` repeats, and its texture's {edges} edges do not match, so a line crosses the card");
        Some(Fault::TextureSeam.found(problem, "make the texture tile, or use a generated one"))
    };
    layers.iter().filter_map(seam).collect()
}

/// Whether the place where one tile meets the next ever lies on the mesh, and not just at its border.
fn meets_its_edge(layer: &Layer, mesh: &Mesh, axis: usize) -> bool {
    let places = || mesh.data().uvs.iter().map(|&uv| (uv * layer.tiling + layer.offset)[axis]);
    let reach = layer.sway_amplitude[axis].abs() - 0.01;
    let (low, high) = (places().fold(f32::MAX, f32::min) - reach, places().fold(f32::MIN, f32::max) + reach);
    layer.scroll[axis] != 0.0 || low.floor() < high.floor()
}

/// Whether the step from the last line to the first is far larger than the steps inside.
fn has_seam(image: &Image, axis: usize) -> bool {
    let size = [image.width(), image.height()];
    let (lines, length) = (size[axis], size[1 - axis]);
    let texel = |line: u32, along: u32| if axis == 0 { image.pixel(line, along) } else { image.pixel(along, line) };
    let step = |line: u32| {
        let largest = |along| {
            (0..4).map(|channel| texel(line, along)[channel].abs_diff(texel((line + 1) % lines, along)[channel])).max()
        };
        (0..length).filter_map(largest).map(f32::from).sum::<f32>() / length as f32
    };
    let inside = (0..lines - 1).step_by(1 + lines as usize / 512).map(step).fold(0.0, f32::max);
    step(lines - 1) > 1.5 * inside + 4.0
}

/// The most light that a layer ever has at `uv`.
fn most_light(layer: &Layer, uv: Vec2, by_alpha: bool) -> f32 {
    most(layer, uv, |texel| srgb_decode(texel.truncate().max_element()) * if by_alpha { texel.w } else { 1.0 })
}

/// The most that `measure` gives for the texels that ever pass `uv`.
fn most(layer: &Layer, uv: Vec2, measure: impl Fn(Vec4) -> f32) -> f32 {
    let Some(image) = layer.texture.as_ref().map(Texture::image) else { return 1.0 };
    let scrolls = Vec2::from(layer.scroll.cmpne(DVec2::ZERO));
    let at = |step: u32| {
        // These steps spread evenly over a tile.
        let moved = scrolls * Vec2::new(0.755, 0.57) * step as f32;
        // A border runs between texels; the one just inside the texture counts.
        let uv = (uv * 0.9999 + 0.00005) * layer.tiling + layer.offset + moved;
        let index = |uv: f32, size: u32| layer.wrap.texel((uv * size as f32).floor() as i32, size);
        measure(Vec4::from(image.pixel(index(uv.x, image.width()), index(uv.y, image.height())).map(f32::from)) / 255.0)
    };
    (0..if scrolls == Vec2::ZERO { 1 } else { 16 }).map(at).fold(0.0, f32::max)
}

pub(super) fn lit_border(material: &Material, mesh: &Mesh) -> Option<Finding> {
    let still = |texture: &Option<Texture>, wrap| vec![Layer { texture: texture.clone(), wrap, ..Layer::default() }];
    let (layers, is_tinted, by_alpha) = match material {
        Material::Shaft(shaft) if !shaft.solid => (still(&shaft.texture, shaft.wrap), true, false),
        Material::Glow(glow) => (still(&glow.texture, glow.wrap), false, false),
        Material::Smoke(smoke) if smoke.additive == 1.0 && smoke.erosion == 0.0 => {
            (vec![smoke.base.clone(), smoke.detail.clone()], !smoke.ignore_vertex_colors, !smoke.ignore_alpha)
        }
        _ => return None,
    };
    material.textures().next().filter(|_| !mesh.data().uvs.is_empty())?;
    let mut brightest_by_edge = HashMap::new();
    let brightest = mesh.data().borders().into_iter().map(|ends| {
        let [a, b] = ends.map(|index| mesh.vertex(index as usize));
        let tints = [a, b].map(|vertex| {
            let paint = if is_tinted { Vec4::from(vertex.color) } else { Vec4::ONE };
            paint.truncate().max_element() * if by_alpha { paint.w } else { 1.0 }
        });
        let light = |share: f32| {
            let texels: f32 = layers.iter().map(|layer| most_light(layer, a.uv.lerp(b.uv, share), by_alpha)).product();
            texels * (tints[0] + (tints[1] - tints[0]) * share)
        };
        let key = [a.uv.to_array(), b.uv.to_array(), tints].map(|pair| pair.map(f32::to_bits));
        *brightest_by_edge
            .entry(key)
            .or_insert_with(|| (0..=128).map(|step| light(step as f32 / 128.0)).fold(0.0, f32::max))
    });
    let brightest = brightest.fold(0.0, f32::max);
    (brightest > DARK).then(|| {
        let level = (255.0 * crate::srgb_encode(brightest)).round();
        Fault::LitBorder.found(
            format!(
                "the texture is not black at the mesh's border (up to {level} of 255), so the card's outline shows"
            ),
            match (is_tinted, by_alpha) {
                (true, true) => "fade it, or the vertex alpha, to nothing at the edges",
                (false, true) => "fade it to nothing at the edges",
                (true, false) => {
                    "fade its colour, or the vertex colour, to black at the edges; added light ignores alpha"
                }
                (false, false) => "fade its colour to black at the edges; added light ignores alpha",
            },
        )
    })
}

pub(super) fn hard_border(material: &Material, mesh: &Mesh) -> Option<Finding> {
    /// Smoke that covers more than this at its border shows an outline.
    const FAINT: f32 = 0.1;
    /// Borders beyond this many repeat the first ones, as a string's lamps do.
    const MOST_EDGES: usize = 2000;
    let Material::Smoke(smoke) = material else { return None };
    // `lit_border` looks after smoke that only adds light.
    if smoke.additive == 1.0 && smoke.erosion == 0.0 {
        return None;
    }
    let has_alpha = material.textures().any(Texture::has_alpha);
    let density = |texel: Vec4| if has_alpha || smoke.erosion == 0.0 { texel.w } else { srgb_decode(texel.y) };
    let cover = |uv: Vec2, paint: f32| {
        let thick = most(&smoke.base, uv, density) * most(&smoke.detail, uv, density);
        let paint = if smoke.ignore_vertex_colors { 1.0 } else { paint };
        let left = match smoke.erosion {
            _ if smoke.ignore_alpha => return 1.0,
            0.0 => paint * thick,
            erosion => smoothstep(0.0, smoke.softness.max(1e-4), paint - erosion * (1.0 - thick)),
        };
        left * smoke.color.0.w * smoke.intensity
    };
    let along = |ends: [u32; 2]| {
        let [a, b] = ends.map(|index| mesh.vertex(index as usize));
        let at = move |share: f32| cover(a.uv.lerp(b.uv, share), a.color[3] + (b.color[3] - a.color[3]) * share);
        (0..=16).map(move |step| at(step as f32 / 16.0))
    };
    let densest = mesh.data().borders().into_iter().take(MOST_EDGES).flat_map(along).fold(0.0, f32::max);
    (densest > FAINT).then(|| {
        Fault::HardBorder.found(
            format!("the smoke covers up to {:.0}% at the mesh's border, so its outline shows", 100.0 * densest.min(1.0)),
            "fade the vertex alpha, or a still texture's alpha, to nothing at the edges, or use a shape made for smoke, such as `plume`",
        )
    })
}
