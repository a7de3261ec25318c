//! A moving texture layer.

use glam::{DVec2, Vec2};

use crate::clock::Phase;
use crate::geometry::Mask;
use crate::params::params;
use crate::shader::gpu_struct;
use crate::{Texture, Wrap};

params! {
    /// A texture that scrolls and sways. Each pair is for U and V.
    pub struct Layer {
        /// The image. White when absent.
        texture: Option<Texture> = None;
        /// What the texture shows outside 0..1.
        wrap: Wrap = Wrap::Repeat;
        /// Multiplies the mesh's UVs.
        tiling: Vec2 = Vec2::ONE, "×";
        /// Shifts the UVs after tiling.
        offset: Vec2 = Vec2::ZERO, "UV";
        /// Steady motion. A positive V moves the picture up.
        scroll: DVec2 = DVec2::ZERO, "UV/s";
        /// How far the layer swings to each side.
        sway_amplitude: Vec2 = Vec2::ZERO, "UV";
        /// How often it swings.
        sway_frequency: DVec2 = DVec2::ZERO, "Hz";
    }
}

gpu_struct! {
    pub(crate) struct LayerUniform {
        tiling: Vec2,
        // Includes the scroll's phase.
        offset: Vec2,
        sway_amplitude: Vec2,
        sway_phase: Vec2,
    }
}

impl Layer {
    /// How many clocks a layer runs.
    pub(crate) const CLOCKS: usize = 4;

    /// Cycles per second of its clocks, with the scroll multiplied by `haste`.
    pub(crate) fn rates(&self, haste: f64) -> [f64; Self::CLOCKS] {
        let (scroll, sway) = (self.scroll * haste, self.sway_frequency);
        [scroll.x, scroll.y, sway.x, sway.y]
    }

    /// The layer as what hides smoke where its alpha is zero.
    pub(crate) fn mask(&self) -> Option<Mask> {
        let texture = self.texture.clone().filter(Texture::has_alpha)?;
        let (wrap, tiling, offset, sway) = (self.wrap, self.tiling, self.offset, self.sway_amplitude);
        Some(Mask { texture, wrap, by_alpha: true, tiling, offset, sway, scrolls: self.scroll.cmpne(DVec2::ZERO) })
    }

    /// Whether the axes that do not scroll are where the mask has them, not where they were stopped.
    pub(crate) fn is_in_place(&self, phases: &[Phase]) -> bool {
        (0..2).all(|axis| self.scroll[axis] != 0.0 || phases[axis].cycles == 0.0)
    }

    pub(crate) fn uniform(&self, phases: &[Phase]) -> LayerUniform {
        LayerUniform {
            tiling: self.tiling,
            offset: self.offset + Vec2::new(phases[0].cycles, phases[1].cycles),
            sway_amplitude: self.sway_amplitude,
            sway_phase: Vec2::new(phases[2].cycles, phases[3].cycles),
        }
    }
}
