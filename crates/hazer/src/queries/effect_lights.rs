//! Gathers the light that a frame's effects give to each other.

use crate::Stage;
use crate::part::{Context, EffectLights, Receivers, chosen_fraction, keep_strongest};
use crate::stage::{StagedEffect, StagedPart};
use crate::view::ViewContext;

/// This many fires light other effects, so that a crowd of them costs no more than a few.
pub(super) const MAX_FIRES: usize = 8;

fn parts(stage: &Stage) -> impl Iterator<Item = (&StagedEffect, &StagedPart)> {
    let effects = stage.effects.values().filter(|effect| effect.objects.len() > 0);
    effects.flat_map(move |effect| effect.parts.iter().map(move |&id| (effect, &stage.parts[id])))
}

pub(super) fn gather(stage: &Stage, context: &Context<'_>, lights: &mut EffectLights) {
    lights.fires.clear();
    lights.fires.reserve(MAX_FIRES);
    lights.beams.clear();
    lights.shafts.clear();
    let layers = ViewContext::all_layers(context.views);
    let shining = |how| parts(stage).filter(move |(_, part)| part.state.setup.receivers == Some(how));
    let shine = |effect: &StagedEffect, part: &StagedPart, index: usize, lights: &mut EffectLights| {
        if let Some(life) = effect.lifecycle(&part.state, index, stage.time()) {
            part.prepared.behavior.shine(&effect.subject(&part.state, index, &life, stage.time()), context, lights);
        }
    };

    let mut largest = [(0.0, None); MAX_FIRES + 1];
    for (effect, part) in shining(Receivers::SmokeAndWeather) {
        for (index, object) in effect.objects.objects().iter().enumerate().filter(|(_, it)| it.layers & layers != 0) {
            let reach = part.state.setup.max_displacement * object.max_scale;
            let distances = context.views.iter().map(|view| view.eye.distance(object.origin()));
            let screen_size = reach / (distances.fold(f32::INFINITY, f32::min) + reach);
            if screen_size > largest[MAX_FIRES].0 {
                let opacity = effect.lifecycle(&part.state, index, stage.time()).map_or(0.0, |life| life.opacity);
                keep_strongest(&mut largest, screen_size * opacity.min(1.0), Some((effect, part, index)));
            }
        }
    }
    for &(weight, fire) in &largest[..MAX_FIRES] {
        let (Some((effect, part, index)), first) = (fire, lights.fires.len()) else { break };
        shine(effect, part, index, lights);
        let fraction = chosen_fraction(weight, largest[MAX_FIRES].0);
        for fire in &mut lights.fires[first..] {
            (fire.color, fire.brightness) = (fire.color * fraction, fire.brightness * fraction);
        }
    }

    if parts(stage).any(|(_, part)| part.state.setup.is_everywhere) {
        for (effect, part) in shining(Receivers::Weather) {
            let shown = effect.objects.objects().iter().enumerate().filter(|(_, object)| object.layers & layers != 0);
            shown.for_each(|(index, _)| shine(effect, part, index, lights));
        }
    }
}
