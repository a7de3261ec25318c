//! Tells which effect a Unity shader is.

use std::collections::HashMap;

/// The shaders that Hazer has a material for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Smoke,
    /// Two swaying layers that add light.
    AdditiveSmoke,
    /// Two layers without sway.
    Scroller {
        additive: bool,
    },
    Shaft,
    Glow,
    SlopeGlow,
    BillboardGlow,
}

/// By the last part of the name.
const NAMES: [(&str, Kind); 8] = [
    ("scroll 2 layers sine alphablended", Kind::Smoke),
    ("scroll 2 layers multiplicative no lightmap sine", Kind::AdditiveSmoke),
    ("scroll 2 layers multiplicative - additive blend", Kind::Scroller { additive: true }),
    ("scroll 2 layers multiplicative - alphablended", Kind::Scroller { additive: false }),
    ("godrays", Kind::Shaft),
    ("blinking godrays", Kind::Glow),
    ("blinking godrays - slope fadeout", Kind::SlopeGlow),
    ("blinking godrays billboarded", Kind::BillboardGlow),
];

/// Of the original files.
const GUIDS: [(&str, Kind); 4] = [
    ("6e6b959cd9b9e1543a7861b1fa1eadb7", Kind::Shaft),
    ("f5998605d70bbe347a3948e114865f48", Kind::Glow),
    ("7d7b05570dcef044c9c9b258148d65e4", Kind::BillboardGlow),
    ("273c4ccbdb294af4eb685c995428f1eb", Kind::Smoke),
];

/// What a shader file declares. Source, compiled dumps and stubs all start alike.
#[derive(Debug, Default)]
pub(super) struct Shader {
    pub name: Option<String>,
    /// Each property's default: one number, four, or none for a texture.
    pub properties: HashMap<String, Vec<f64>>,
    /// The different `Blend` lines, as their first two words in lower case.
    pub blends: Vec<String>,
}

fn without_comments(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['"', '/']) {
        let (before, from) = rest.split_at(start);
        let end = |mark: &str, skip: usize| from[skip..].find(mark).map_or(from.len(), |end| skip + end + mark.len());
        let (length, kept) = match from.as_bytes() {
            [b'/', b'/', ..] => (end("\n", 2), "\n"),
            [b'/', b'*', ..] => (end("*/", 2), " "),
            [b'"', ..] => {
                let length = from[1..].find(['"', '\n']).map_or(from.len(), |end| end + 2);
                (length, &from[..length])
            }
            _ => (1, "/"),
        };
        plain.extend([before, kept]);
        rest = &from[length..];
    }
    plain + rest
}

impl Shader {
    pub fn parse(text: &str) -> Self {
        let text = without_comments(text);
        let named = text
            .match_indices("Shader")
            .find_map(|(at, word)| text[at + word.len()..].trim_start().strip_prefix('"')?.split_once('"'));
        let Some((name, body)) = named else { return Self::default() };
        let (declarations, passes) = body.split_once("SubShader").unwrap_or((body, ""));

        // Between the quotes of `_Name ("Label", Float) = 2` lie a default and the next name.
        let outside: Vec<&str> = declarations.split('"').step_by(2).collect();
        let property = |pair: &[&str]| {
            let name = pair[0]
                .trim_end()
                .strip_suffix('(')?
                .trim_end()
                .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                .next()?;
            let default = pair[1].split_once('=').map_or("", |(_, default)| default.trim_start());
            let numbers = match default.strip_prefix('(') {
                Some(list) => list.split(')').next()?,
                None => default.split(|c: char| c.is_whitespace() || c == '}').next()?,
            };
            Some((
                name.to_owned(),
                numbers.split(',').filter_map(|number| number.trim().trim_end_matches('f').parse().ok()).collect(),
            ))
        };
        let words: Vec<&str> =
            passes.split(|c: char| c.is_whitespace() || "{},".contains(c)).filter(|word| !word.is_empty()).collect();
        let mut blends: Vec<String> = words
            .windows(3)
            .filter(|words| words[0] == "Blend")
            .map(|words| words[1..].join(" ").to_lowercase())
            .collect();
        blends.sort();
        blends.dedup();
        Self { name: Some(name.into()), properties: outside.windows(2).filter_map(property).collect(), blends }
    }

    /// Goes by the name, then the GUID, then the properties together with the blending. The error
    /// says why it is skipped.
    pub fn kind(&self, guid: &str) -> Result<Kind, String> {
        let name = self.name.as_deref().unwrap_or_default();
        let original = name
            .to_lowercase()
            .strip_prefix("madfinger/")
            .and_then(|rest| rest.rsplit('/').next())
            .map(|last| last.trim_end_matches([')', ' ']).to_owned());
        let by_name = NAMES.iter().find(|(known, _)| Some(*known) == original.as_deref());
        if let Some((_, kind)) = by_name.or(GUIDS.iter().find(|(known, _)| *known == guid)) {
            return Ok(*kind);
        }
        if self.name.is_none() {
            return Err(format!(
                "its shader (GUID {guid}) is built into Unity, or is not a readable .shader file in the project"
            ));
        }
        let has = |names: &[&str]| names.iter().all(|name| self.properties.contains_key(*name));
        let fades = has(&["_FadeOutDistNear", "_FadeOutDistFar"]);
        let (blinks, contracts) =
            (fades && has(&["_TimeOnDuration", "_TimeOffDuration"]), fades && has(&["_ContractionAmount"]));
        let scrolls = has(&["_MainTex", "_DetailTex", "_ScrollX", "_Scroll2X"]);
        let sways = scrolls && has(&["_SineAmplX", "_MMultiplier"]);
        let blend = if let [only] = &self.blends[..] { only.as_str() } else { "" };
        match blend {
            // The other originals share these properties, and are other effects.
            _ if original.is_some() && scrolls => {}
            "one one" if blinks && !contracts => {
                return Ok(if has(&["_VerticalBillboarding"]) { Kind::BillboardGlow } else { Kind::Glow });
            }
            "one one" if contracts && !blinks => return Ok(Kind::Shaft),
            "one one" if sways => return Ok(Kind::AdditiveSmoke),
            "srcalpha oneminussrcalpha" if sways => return Ok(Kind::Smoke),
            "one one" | "srcalpha oneminussrcalpha" if scrolls && has(&["_AMultiplier"]) => {
                return Ok(Kind::Scroller { additive: blend == "one one" });
            }
            _ if blinks || contracts || scrolls => {
                return Err(format!(
                    "its shader `{name}` is ambiguous: it has the properties of one of Hazer's effects, but not clearly its blending"
                ));
            }
            _ => {}
        }
        Err(format!("its shader `{name}` is another effect"))
    }
}
