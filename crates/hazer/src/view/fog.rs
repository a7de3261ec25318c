//! Distance fog.

use glam::Vec3;

use crate::params::{NOT_NEGATIVE, params};
use crate::{Color, Invalid};

params! {
    /// The host's distance fog. Use one of its falloffs; several multiply.
    pub struct Fog {
        /// The fog's colour. Its alpha is the most that the fog hides.
        color: Color = Color::rgb(0.5, 0.5, 0.5), "", NOT_NEGATIVE;
        /// Exponential fog leaves exp(−density·d).
        density: f32 = 0.0, "1/m", NOT_NEGATIVE;
        /// Squared exponential fog leaves exp(−(density·d)²).
        density_squared: f32 = 0.0, "1/m", NOT_NEGATIVE;
        /// Where linear fog starts.
        start: f32 = 0.0, "m";
        /// Where linear fog is complete.
        end: Option<f32> = None, "m";
        /// Atmospheric fog: the red, green and blue that it takes.
        extinction: Vec3 = Vec3::ZERO, "1/m", NOT_NEGATIVE;
        /// Atmospheric fog: the red, green and blue that it adds.
        inscattering: Vec3 = Vec3::ZERO, "1/m", NOT_NEGATIVE;
    }
    check Fog::check_span;
}

impl Fog {
    fn check_span(&self) -> Result<(), Invalid> {
        if self.end.is_some_and(|end| end < self.start) {
            return Err(Invalid::new("end", format!("must be at least `start` ({})", self.start)));
        }
        Ok(())
    }
}
