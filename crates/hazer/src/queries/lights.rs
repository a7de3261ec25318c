//! The stage's lights as one frame sees them, and how they differ from the last frame's.

use glam::Vec3;

use super::effect_lights::MAX_FIRES;
use crate::lighting::safe_color;
use crate::part::FrameLight;
use crate::view::ViewContext;
use crate::{Lighting, ObjectId, View};

#[derive(Debug, Default)]
pub(crate) struct FrameLights {
    pub(super) all: Vec<FrameLight>,
    /// The old and the new state of each that has changed.
    changed: Vec<FrameLight>,
    ambient: Vec3,
    max_exposure: f32,
}

impl FrameLights {
    pub(super) fn update(&mut self, lighting: &Lighting, fires: &[FrameLight], views: &[ViewContext]) {
        let layers = ViewContext::all_layers(views);
        self.max_exposure = views.iter().map(|view| view.view.exposure).fold(f32::MIN_POSITIVE, f32::max).min(f32::MAX);
        self.ambient = lighting.ambient;
        self.changed.clear();
        let (count, exposure) = (lighting.lights.len() + fires.len(), self.max_exposure);
        crate::basics::reserve_total(&mut self.all, lighting.lights.len() + MAX_FIRES);
        self.changed.reserve(2 * self.all.capacity());
        self.changed.extend(self.all.drain(count.min(self.all.len())..));
        let of_stage = lighting.lights.iter().map(|light| FrameLight::new(light, exposure, layers));
        for (index, light) in of_stage.chain(fires.iter().copied()).enumerate() {
            match self.all.get_mut(index) {
                Some(old) if *old == light => continue,
                Some(old) => self.changed.push(std::mem::replace(old, light)),
                None => self.all.push(light),
            }
            self.changed.push(light);
        }
    }

    /// Whether a light that reaches an object's sphere, or did so, has changed.
    #[inline]
    pub(super) fn has_changed_at(&self, object: ObjectId, center: Vec3, radius: f32) -> bool {
        let mut others = self.changed.iter().filter(|light| light.owner != Some(object));
        others.any(|light| light.may_reach(center, radius) && light.strength_at(center, radius) > 0.0)
    }

    /// All of a view that the light on its objects depends on.
    pub fn state_in(&self, view: &View) -> (Vec3, f32, u64) {
        (self.ambient_in(view), self.relative_exposure(view), view.layers)
    }

    pub(super) fn ambient_in(&self, view: &View) -> Vec3 {
        view.exposed_ambient(self.ambient)
    }

    /// What multiplies the lights' colours in a view.
    pub(super) fn relative_exposure(&self, view: &View) -> f32 {
        safe_color(Vec3::splat(view.exposure / self.max_exposure)).x.min(1.0)
    }
}
