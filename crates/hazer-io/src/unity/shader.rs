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
    /// Each property's default: one number or four. For a texture, its grey, or none if it is white.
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

/// The words of ShaderLab's own commands, which ignore case. Programs are left out.
fn commands(text: &str) -> Vec<String> {
    let mut is_program = false;
    let words = text.split(|c: char| c.is_whitespace() || "{},".contains(c)).filter(|word| !word.is_empty());
    let outside = words.filter(|word| {
        match *word {
            "CGPROGRAM" | "CGINCLUDE" | "HLSLPROGRAM" | "HLSLINCLUDE" => is_program = true,
            "ENDCG" | "ENDHLSL" => is_program = false,
            _ => {}
        }
        !is_program
    });
    outside.map(str::to_lowercase).collect()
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
        let pieces: Vec<&str> = declarations.split('"').collect();
        let property = |at: usize| {
            let name = pieces[at]
                .trim_end()
                .strip_suffix('(')?
                .trim_end()
                .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                .next()?;
            let default = pieces.get(at + 2)?.split_once('=').map_or("", |(_, default)| default.trim_start());
            let default = match pieces.get(at + 3).filter(|_| default.is_empty()).copied() {
                Some("black") => "0",
                Some("gray" | "grey" | "") => "0.5",
                _ => default,
            };
            let numbers = match default.strip_prefix('(') {
                Some(list) => list.split(')').next()?,
                None => default.split(|c: char| c.is_whitespace() || c == '}').next()?,
            };
            Some((
                name.to_owned(),
                numbers.split(',').filter_map(|number| number.trim().trim_end_matches('f').parse().ok()).collect(),
            ))
        };
        let words = commands(passes);
        let mut blends: Vec<String> =
            words.windows(3).filter(|words| words[0] == "blend").map(|words| words[1..].join(" ")).collect();
        blends.sort();
        blends.dedup();
        Self {
            name: Some(name.into()),
            properties: (0..pieces.len()).step_by(2).filter_map(property).collect(),
            blends,
        }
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
