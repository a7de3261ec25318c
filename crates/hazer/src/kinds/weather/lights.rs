//! The lights on the weather round one eye. Each keeps its slot, since each drop has a flag for each slot.

use glam::Vec3;

use super::path::Trajectory;
use crate::ObjectId;
use crate::part::{Context, FrameLight, LightShaft, chosen_fraction, keep_strongest};
use crate::shader::MAX_LIGHTS;
use crate::world::RayCaster;

/// A lamp that gives a drop less light than this is not worth a ray.
const MIN_SHADOWED: f32 = 0.02;
/// A beam within this many metres of one of the game's lamps is that lamp's own.
const SAME_LAMP: f32 = 0.3;
/// Multiplies a shaft's colour.
const SHAFT_GAIN: f32 = 2.0;

/// What tells a light from the others in the next frame.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Key {
    Stage(usize),
    Fire(Option<ObjectId>),
    Beam(Option<ObjectId>),
    /// All shafts are one light, which reaches only what is in one of them.
    Shafts,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lights {
    slots: [Option<(Key, FrameLight)>; MAX_LIGHTS],
    shafts: Vec<LightShaft>,
}

impl Lights {
    pub fn iter(&self) -> impl Iterator<Item = (usize, &FrameLight)> {
        self.slots.iter().enumerate().filter_map(|(slot, light)| Some((slot, &light.as_ref()?.1)))
    }

    /// Chooses them for a sphere in the context's one view. Returns whether their shadows may have moved.
    pub fn choose(&mut self, center: Vec3, radius: f32, only_beams: bool, context: &Context<'_>) -> bool {
        let (view, effects) = (&context.views[0].view, context.effect_lights);
        let near = || effects.shafts.iter().filter(|shaft| only_beams && shaft.distance_from(center) < 2.0 * radius);
        let mut has_moved = !near().map(without_color).eq(self.shafts.iter().copied());
        self.shafts.clear();
        self.shafts.extend(near().map(without_color));

        let lamps = &context.lighting.lights;
        let has_lamp = |beam: &FrameLight| {
            lamps.iter().filter_map(|lamp| lamp.shape.position()).any(|it| it.distance(beam.position) < SAME_LAMP)
        };
        let of_stage = lamps.iter().map(|light| FrameLight::new(light, view.exposure, view.layers));
        let of_stage = of_stage.enumerate().map(|(index, light)| (Key::Stage(index), light));
        let fires = effects.fires.iter().map(|&fire| (Key::Fire(fire.owner), fire));
        let beams = effects.beams.iter().filter(|it| it.may_reach(center, radius) && (only_beams || !has_lamp(it)));
        let brightest = near().max_by(|a, b| a.color.max_element().total_cmp(&b.color.max_element()));
        let shafts = brightest.map(|shaft| FrameLight {
            position: -shaft.direction,
            color: shaft.color.max(Vec3::ZERO) * SHAFT_GAIN,
            brightness: shaft.color.max_element() * SHAFT_GAIN,
            layers: u64::MAX,
            ..FrameLight::default()
        });
        let all = (of_stage.chain(fires).take_while(|_| !only_beams))
            .chain(beams.map(|&beam| (Key::Beam(beam.owner), beam)))
            .chain(shafts.map(|light| (Key::Shafts, light)));

        let mut strongest = [(0.0, None); MAX_LIGHTS + 1];
        for (key, light) in all.filter(|(_, it)| it.layers & view.layers != 0 && it.may_reach(center, radius)) {
            keep_strongest(&mut strongest, light.strength_at(center, radius) * light.brightness, Some((key, light)));
        }
        let chosen = || strongest[..MAX_LIGHTS].iter().filter_map(|&(weight, light)| Some((weight, light?)));
        for slot in &mut self.slots {
            slot.take_if(|(key, _)| chosen().all(|(_, (other, _))| other != *key));
        }
        for (weight, (key, light)) in chosen() {
            let own = self.slots.iter().position(|slot| slot.is_some_and(|(other, _)| other == key));
            let Some(slot) = own.or(self.slots.iter().position(Option::is_none)) else { continue };
            // The sun reaches all that falls from the sky.
            let is_still = |(_, old): (Key, FrameLight)| old.position == light.position || light.range.is_none();
            has_moved |= !self.slots[slot].is_some_and(is_still);
            let color = light.color * chosen_fraction(weight, strongest[MAX_LIGHTS].0);
            self.slots[slot] = Some((key, FrameLight { color, ..light }));
        }
        has_moved
    }

    /// A bit for each slot whose light is not kept from a drop. A cone does not count, so that turning one needs no ray.
    pub fn reaching(&self, fall: &Trajectory, reach: f32, rays: &RayCaster<'_>) -> u32 {
        let reaches = |(key, light): &(Key, FrameLight)| {
            let Some(range) = light.range else {
                let point = fall.start.midpoint(fall.end);
                let is_clear = |shaft: &LightShaft| {
                    !shaft.is_shadowed || FrameLight { position: -shaft.direction, ..*light }.reaches(rays, point)
                };
                return *key != Key::Shafts || self.shafts.iter().any(|it| it.contains(point) && is_clear(it));
            };
            let point = fall.nearest_to(light.position, reach);
            let squared = point.distance_squared(light.position);
            let matters = squared < range * range && light.brightness > MIN_SHADOWED * squared;
            !(matters && light.is_shadowed && !rays.world.is_empty()) || light.reaches(rays, point)
        };
        self.slots.iter().enumerate().map(|(slot, light)| u32::from(light.as_ref().is_none_or(reaches)) << slot).sum()
    }
}

fn without_color(shaft: &LightShaft) -> LightShaft {
    LightShaft { color: Vec3::ZERO, ..*shaft }
}
