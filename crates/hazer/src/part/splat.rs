//! What a stage's budget knows of the fragments that something shades.

use crate::view::Footprint;

/// A piece of an object that the budget thins as one, as a rectangle of the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Splat {
    pub footprint: Footprint,
    /// Its fragments for each pixel of that.
    pub layers: f32,
    /// On average over that: how much it hides, and how much its light stands out, on the same scale.
    pub opacity: f32,
    pub light: f32,
    /// From the eye to its object, in metres.
    pub distance: f32,
    /// The second and third numbers of this texel get its weight, and how much thicker it is to be. Without one, that multiplies its instances' opacity.
    pub weight_address: Option<u32>,
    /// Its weight multiplies its area.
    pub shrinks: bool,
}

impl Splat {
    /// How much of its fragments' area a usual effect hides, and how much usual light stands out.
    const OPACITY: f32 = 0.35;
    const LIGHT: f32 = 0.12;

    /// One of a part that `covers` or only adds light, at that fraction of its full strength.
    pub fn usual(footprint: Footprint, layers: f32, covers: bool, strength: f32) -> Self {
        let [opacity, light] = [Self::OPACITY * f32::from(covers), Self::LIGHT * f32::from(!covers)]
            .map(|share| 1.0 - (-share * layers * strength).exp());
        Self { footprint, layers, opacity, light, distance: 0.0, weight_address: None, shrinks: false }
    }
}
