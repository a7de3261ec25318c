//! The attachments of the host's pass.

use wgpu::TextureFormat;

/// The attachments of the pass that effects are drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The format of the one colour attachment. A linear stage needs an sRGB or float format, and
    /// a gamma stage one that converts nothing.
    pub color_format: TextureFormat,
    /// The depth attachment. Effects test against it, and never write to it.
    pub depth: Option<Depth>,
    /// Samples a pixel.
    pub sample_count: u32,
}

/// A depth attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Depth {
    /// Its format.
    pub format: TextureFormat,
    /// Whether nearer things have greater depth values.
    pub reversed: bool,
}

impl Target {
    /// Whether the colour attachment holds values above 1.
    pub fn is_hdr(&self) -> bool {
        matches!(
            self.color_format,
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat
        )
    }
}
