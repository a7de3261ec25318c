//! A texture in serde: its pattern if it is generated, and else its pixels.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Pattern;
use crate::{Image, Texture};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Saved<'a> {
    Generate(Pattern),
    Pixels { width: u32, height: u32, rgba: Cow<'a, [u8]> },
}

impl Serialize for Texture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pixels = || Saved::Pixels {
            width: self.image().width(),
            height: self.image().height(),
            rgba: self.image().rgba().into(),
        };
        self.pattern().cloned().map_or_else(pixels, Saved::Generate).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Texture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let texture = match Saved::deserialize(deserializer)? {
            Saved::Generate(pattern) => Self::generate(pattern),
            Saved::Pixels { width, height, rgba } => Image::new(width, height, rgba.into_owned()).map(Self::new),
        };
        texture.map_err(serde::de::Error::custom)
    }
}
