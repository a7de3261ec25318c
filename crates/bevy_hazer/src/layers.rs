//! Bevy's render layers as a stage's.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

/// A stage has 64 layers, and Bevy's numbers have no limit, so each layer that an effect is on
/// gets the next free bit.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct LayerBits(Vec<usize>);

impl LayerBits {
    pub fn mask(&self, layers: Option<&RenderLayers>) -> u64 {
        let bit = |layer: usize| self.0.iter().position(|&known| known == layer).map_or(0, |bit| 1 << bit);
        layers.unwrap_or_default().iter().map(bit).fold(0, |mask, bit| mask | bit)
    }

    pub fn claim(&mut self, layers: Option<&RenderLayers>) -> u64 {
        for layer in layers.unwrap_or_default().iter() {
            if self.0.contains(&layer) {
                continue;
            }
            if self.0.len() == u64::BITS as usize {
                error_once!("effects can be on 64 different render layers, and layer {layer} is one more");
                break;
            }
            self.0.push(layer);
        }
        self.mask(layers)
    }
}
