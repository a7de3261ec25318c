//! Fills declared parameters from a table.

use hazer::params::{Param, Params, Slot, Variants, validate};
use hazer::{Color, ColorSpace, Ramp, Texture};

use super::Node;
use crate::Diagnostic;

type TextureReader<'a> = &'a mut dyn FnMut(Node<'_>) -> Result<Texture, Diagnostic>;

/// What values need from around them.
pub(crate) struct Context<'a> {
    /// The space that `"#rrggbb"` is converted for.
    pub space: ColorSpace,
    pub textures: Option<TextureReader<'a>>,
}

impl Context<'_> {
    /// For parameters without textures.
    pub fn plain(space: ColorSpace) -> Self {
        Self { space, textures: None }
    }
}

/// Sets the parameters that `table` has, and validates all. The caller reads the `other` keys.
pub(crate) fn read_params(
    table: Node<'_>,
    params: &mut dyn Params,
    other: &[&str],
    context: &mut Context<'_>,
) -> Result<(), Diagnostic> {
    fill(table, params, other, context)?;
    validate(params).map_err(|invalid| table.invalid(&invalid))
}

/// Reads a table whose tag names its variant.
pub(crate) fn read_variant<T: Variants>(
    table: Node<'_>,
    other: &[&str],
    context: &mut Context<'_>,
) -> Result<T, Diagnostic> {
    let names: Vec<&str> = T::ALL.iter().map(|variant| variant.0).collect();
    if table.entries()?.all(|entry| entry.key != T::TAG) {
        // A misspelt tag is named as such.
        let mut known = [other, &[T::TAG]].concat();
        for mut variant in names.iter().filter_map(|name| T::named(name)) {
            collect_keys(variant.params(), &mut known);
        }
        table.only(&known)?;
    }
    let tag = table.require(T::TAG, &format!("\"{}\"", names.join("\" or \"")))?;
    let mut variant = T::named(names[tag.choice(&names)?]).expect("the name is among the variants");
    read_params(table, variant.params(), &[other, &[T::TAG]].concat(), context)?;
    Ok(variant)
}

fn collect_keys(params: &mut dyn Params, keys: &mut Vec<&str>) {
    params.visit(&mut |param, slot| match slot {
        Slot::Flat(inner) => collect_keys(inner, keys),
        _ if keys.contains(&param.name) => {}
        _ => keys.push(param.name),
    });
}

fn fill(table: Node<'_>, params: &mut dyn Params, other: &[&str], context: &mut Context<'_>) -> Result<(), Diagnostic> {
    let mut known = other.to_vec();
    collect_keys(params, &mut known);
    table.only(&known)?;
    fill_known(table, params, context)
}

fn fill_known(table: Node<'_>, params: &mut dyn Params, context: &mut Context<'_>) -> Result<(), Diagnostic> {
    let mut result = Ok(());
    params.visit(&mut |param, slot| {
        if result.is_ok() {
            result = match (slot, table.get(param.name)) {
                (Slot::Flat(inner), _) => fill_known(table, inner, context),
                (Slot::Color(value), Some(node)) => {
                    color(node, context.space, brightest_meant(table, param)).map(|color| *value = color)
                }
                (slot, Some(node)) => set(node, param, slot, context),
                (_, None) => Ok(()),
            };
        }
    });
    result
}

fn set(node: Node<'_>, param: &Param, slot: Slot<'_>, context: &mut Context<'_>) -> Result<(), Diagnostic> {
    match slot {
        Slot::Number(value) => *value = node.number()? as f32,
        Slot::Optional(value) => *value = Some(node.number()? as f32),
        Slot::Precise(value) => *value = node.number()?,
        Slot::PrecisePair(values) => values.copy_from_slice(&node.numbers(&[2])?),
        Slot::Count(value) => *value = node.count()?,
        Slot::Vector(values) if param.unit == "×" && node.items().is_none() => values.fill(node.number()? as f32),
        Slot::Vector(values) => {
            for (index, number) in node.numbers(&[values.len()])?.into_iter().enumerate() {
                values[index] = number as f32;
            }
        }
        Slot::Color(value) => *value = color(node, context.space, *param.range.end() as f32)?,
        Slot::Flag(value) => *value = node.flag()?,
        Slot::Choice(value) => value.choose(node.choice(value.names())?),
        Slot::Texture(value) => *value = context.textures.as_mut().map(|read| read(node)).transpose()?,
        Slot::Ramp(value) => *value = ramp(node, context.space)?,
        Slot::Curve(value) => *value = curve(node)?,
        Slot::Moment(value) => *value = Some(node.number()?),
        Slot::Group(inner) | Slot::Flat(inner) => fill(node, inner, &[], context)?,
    }
    Ok(())
}

/// The brightest that a colour of whole numbers can be meant as light. Past it, they are bytes.
fn brightest_meant(table: Node<'_>, param: &Param) -> f32 {
    /// Glows are tens of times as bright as white, but a sky or the ambient light is not.
    const OF_EFFECTS: f32 = 100.0;
    const OF_SURROUNDINGS: f32 = 10.0;
    let is_surrounding = ["background", "ambient"].contains(&param.name) || table.key == "fog";
    let intensity = table.get("intensity").and_then(|node| node.number().ok()).map_or(1.0, f64::abs).min(1.0);
    let usual = if is_surrounding { OF_SURROUNDINGS } else { OF_EFFECTS / intensity as f32 };
    usual.min(*param.range.end() as f32)
}

fn color(node: Node<'_>, space: ColorSpace, brightest: f32) -> Result<Color, Diagnostic> {
    let Some(text) = node.as_str() else {
        let numbers = node.numbers(&[3, 4])?;
        let color = Color([0, 1, 2, 3].map(|index| numbers.get(index).map_or(1.0, |&number| number as f32)).into());
        return match color.hex_if_bytes().filter(|_| color.to_rgb().max_element() > brightest) {
            Some(hex) => Err(node.error(format!(
                "`{}` takes numbers where 1 is white, not 255; for this colour, write \"{hex}\"",
                node.key
            ))),
            None => Ok(color),
        };
    };
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let rgba = digits.and_then(|digits| match digits.len() {
        6 => u32::from_str_radix(&format!("{digits}ff"), 16).ok(),
        8 => u32::from_str_radix(digits, 16).ok(),
        _ => None,
    });
    let wrong = || node.error(format!("`{}` must be \"#rrggbb\", \"#rrggbbaa\" or a list of 3 or 4 numbers", node.key));
    Ok(Color::from_srgb8(rgba.ok_or_else(wrong)?.to_be_bytes(), space))
}

fn curve(node: Node<'_>) -> Result<hazer::Curve, Diagnostic> {
    const FORM: &str = "a list of one or more points, each a share of the life and a value, such as [[0, 0.2], [1, 1]]";
    let point = |point: Node<'_>| {
        point.numbers(&[2]).map(|pair| (pair[0] as f32, pair[1] as f32)).map_err(|_| point.expected(FORM))
    };
    let points = node.items().filter(|points| points.len() > 0).ok_or_else(|| node.expected(FORM))?;
    Ok(hazer::Curve { points: points.map(point).collect::<Result<_, _>>()? })
}

fn ramp(node: Node<'_>, space: ColorSpace) -> Result<Ramp, Diagnostic> {
    const FORM: &str = "a list of stops, such as [[0, \"#400000\"], [1, [1, 0.9, 0.5]]]";
    let stop = |stop: Node<'_>| match stop.items().map(Iterator::collect::<Vec<_>>).as_deref() {
        Some(&[at, value]) => Ok((at.number()? as f32, color(value, space, 1.0)?)),
        _ => Err(stop.expected(FORM)),
    };
    Ok(Ramp { stops: node.items().ok_or_else(|| node.expected(FORM))?.map(stop).collect::<Result<_, _>>()? })
}
