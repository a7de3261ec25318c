//! The shafts of a scene's sun.

use hazer::{Color, Placement};
use hazer_runtime::SunShafts;
use wasm_bindgen::prelude::*;

use crate::numbers::Numbers;
use crate::stage::Core;
use crate::world::IN_SLICES;

/// Finds the openings of a core's level.
#[wasm_bindgen]
#[derive(Default)]
pub struct Shafts {
    shafts: SunShafts,
    level: u32,
}

#[wasm_bindgen]
impl Shafts {
    /// It has found none yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The twin of `Sun.update` in TypeScript. It searches for about a millisecond, and returns whether it is done.
    pub fn update(&mut self, core: &mut Core, numbers: &[f64]) -> bool {
        if std::mem::replace(&mut self.level, core.level) != core.level || core.effects.has_baked_shafts(&core.stage) {
            self.clear(core);
            return true;
        }
        let numbers = &mut Numbers::new(numbers);
        let (eye, direction) = (numbers.vector(), numbers.vector().normalize_or(-glam::Vec3::Y));
        let style = Placement {
            tint: Color(numbers.vector().extend(1.0)),
            intensity: numbers.float(),
            layers: numbers.whole().into(),
            ..Placement::default()
        };
        if let Err(error) = self.shafts.update(&mut core.stage, eye, direction, style, IN_SLICES) {
            log::warn!("SunShafts: {error}");
        }
        self.shafts.is_settled()
    }

    /// Removes the shafts.
    pub fn clear(&mut self, core: &mut Core) {
        self.shafts.clear(&mut core.stage);
    }
}
