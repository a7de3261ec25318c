//! Findings about textures.

use std::collections::HashMap;

use glam::Vec4;

use super::{Fault, Finding};
use crate::{Image, Layer, Material, Mesh, Wrap, srgb_decode};

/// A border of more light than this shows: 8 of 255.
const DARK: f32 = 0.0024;

pub(super) fn seams(material: &Material) -> Vec<Finding> {
    let layers: &[(&str, &Layer)] = match material {
        Material::Smoke(smoke) => &[("base", &smoke.base), ("detail", &smoke.detail)],
        Material::Shaft(shaft) => &[("dust", &shaft.dust)],
        Material::Glow(_) => &[],
    };
    let seam = |&(name, layer): &(&str, &Layer)| {
        let image = layer.texture.as_ref()?.image();
        let mut scrolled = (0..2).filter(|&axis| layer.scroll[axis] != 0.0).peekable();
        if scrolled.peek().is_some() && layer.wrap != Wrap::Repeat {
            let problem = format!("`{name}` scrolls without repeating, so it jumps once a cycle");
            return Some(Fault::TextureSeam.found(problem, format!("set `{name}.wrap = \"repeat\"`")));
        }
        let edges = ["left and right", "top and bottom"][scrolled.find(|&axis| has_seam(image, axis))?];
        let problem =
            format!("`{name}` scrolls, and its texture's {edges} edges do not match, so a line crosses the card");
        Some(Fault::TextureSeam.found(problem, "make the texture tile, or use a generated one"))
    };
    layers.iter().filter_map(seam).collect()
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

pub(super) fn lit_border(material: &Material, mesh: &Mesh) -> Option<Finding> {
    let (texture, wrap, is_tinted) = match material {
        Material::Shaft(shaft) if !shaft.solid => (&shaft.texture, shaft.wrap, true),
        Material::Glow(glow) => (&glow.texture, glow.wrap, false),
        _ => return None,
    };
    let image = texture.as_ref().filter(|_| !mesh.data().uvs.is_empty())?.image();
    let mut brightest_by_edge = HashMap::new();
    let brightest = mesh.data().borders().into_iter().map(|ends| {
        let [a, b] = ends.map(|index| mesh.vertex(index as usize));
        let tints =
            [a, b].map(|vertex| if is_tinted { Vec4::from(vertex.color).truncate().max_element() } else { 1.0 });
        let light = |share: f32| {
            // A border runs between texels; the one just inside the texture counts.
            let uv = a.uv.lerp(b.uv, share) * 0.9999 + 0.00005;
            let index = |uv: f32, size: u32| wrap.texel((uv * size as f32).floor() as i32, size);
            let [red, green, blue, _] = image.pixel(index(uv.x, image.width()), index(uv.y, image.height()));
            srgb_decode(f32::from(red.max(green).max(blue)) / 255.0) * (tints[0] + (tints[1] - tints[0]) * share)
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
            "fade its colour to black at the edges; added light ignores alpha",
        )
    })
}
