//! A texture as a part reads it, and the fewest bytes that hold it.

use crate::material::features_where;
use crate::shader::Features;
use crate::{ColorSpace, Texture, Wrap};

/// The channels that a host stores a texture in. Most of these effects' textures are grey, which
/// takes less memory and less filtering than colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channels {
    /// Red, green, blue and alpha.
    Color,
    /// The grey, in red.
    Grey,
    /// The grey in red and the alpha in green.
    GreyAndAlpha,
}

/// A texture as a part reads it.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureUse {
    /// The image.
    pub texture: Texture,
    /// What it shows outside 0..1.
    pub wrap: Wrap,
    /// `Linear` decodes it from sRGB; `Gamma` reads it as stored.
    pub space: ColorSpace,
    /// What the shader expects to read.
    pub channels: Channels,
}

impl TextureUse {
    pub(super) fn new(texture: &Texture, wrap: Wrap, space: ColorSpace, reads_alpha: bool) -> Self {
        let channels = match (texture.is_grey(), reads_alpha && texture.has_alpha()) {
            (false, _) => Channels::Color,
            (true, false) => Channels::Grey,
            (true, true) => Channels::GreyAndAlpha,
        };
        Self { texture: texture.clone(), wrap, space, channels }
    }

    /// Equal for uses that a host can upload once.
    pub fn key(&self) -> (u64, ColorSpace, Channels) {
        (self.texture.id(), self.space, self.channels)
    }

    /// Which apply of a slot's three features: for any texture, a grey one, and one with alpha beside that.
    pub(super) fn features(&self, [any, grey, alpha]: [Features; 3]) -> Features {
        any | features_where([
            (grey, self.channels != Channels::Color),
            (alpha, self.channels == Channels::GreyAndAlpha),
        ])
    }
}
