//! The nodes that a game adds. Their comments are the editor's help.

mod haze;
mod lit_air;

pub use haze::{Haze3D, Keys, unknown_preset};
pub use lit_air::{OmniLightHaze3D, SpotLightBeam3D, SunShafts3D};
