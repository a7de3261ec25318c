//! The stage's sun, as its shafts take it.

use glam::Vec3;

use crate::lighting::safe_color;
use crate::math::smoothstep;
use crate::part::Context;
use crate::view::ViewContext;
use crate::{Light, LightShape, View};

/// Shafts fade out as the sun's height falls from this sine to the horizon.
const DUSK: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sun {
    /// In which its light travels.
    pub direction: Vec3,
    light: Light,
}

impl Sun {
    /// The brightest that the world stops, among those that some view shows if there are any.
    pub fn find(context: &Context<'_>) -> Option<Self> {
        let layers = ViewContext::all_layers(context.views);
        let suns = context.lighting.lights.iter().filter(|light| light.is_shadowed).filter_map(|&light| {
            if let LightShape::Sun { direction } = light.shape { Some(Self { direction, light }) } else { None }
        });
        let brightness = |sun: &Self| if sun.light.layers & layers == 0 { 0.0 } else { sun.light.color.max_element() };
        suns.max_by(|a, b| brightness(a).total_cmp(&brightness(b)))
    }

    /// What multiplies the shafts' own colour in a view.
    pub fn color(&self, view: &View) -> Vec3 {
        let is_shown = self.light.layers & view.layers != 0;
        let color = safe_color(self.light.color * view.exposure * f32::from(is_shown)) / Light::DAYLIGHT;
        // An eye adapts, so a tenth of the sun leaves a third of its shafts.
        let brightest = color.max_element().max(1e-9);
        color / brightest * brightest.sqrt().min(2.0) * smoothstep(0.0, DUSK, -self.direction.y)
    }
}
