//! Tests blocks of objects against a view, and then single objects. Positions are relative to the eye.

use glam::Vec3A;

use super::blocks::{Summaries, Summary};
use super::trimming::trims_exactly;
use super::visible::{Sighting, Visible};
use crate::Stage;
use crate::basics::reserve_total;
use crate::geometry::Submesh;
use crate::math::smoothstep;
use crate::object::BLOCK;
use crate::part::{Lifecycle, Subject};
use crate::shader::Features;
use crate::stage::{StagedEffect, StagedPart};
use crate::view::{Optimizations, ViewContext};

/// What a view sees of a block.
#[derive(Clone, Copy, PartialEq)]
enum Containment {
    Outside,
    /// Every object, as its whole mesh.
    Inside,
    /// Each object must be tested.
    Mixed,
}

pub(crate) fn cull(stage: &Stage, summaries: &Summaries, view: &ViewContext, visible: &mut Visible) {
    visible.sightings.clear();
    visible.lives.clear();
    visible.parts.clear();
    visible.parts.reserve(stage.parts.len());
    reserve_total(&mut visible.sightings, stage.part_instances);
    let (has_world, mut max_lives) = (!stage.world_ref().is_empty(), 0);
    for (effect_id, effect) in stage.effects.iter().filter(|(_, effect)| effect.objects.len() > 0) {
        max_lives += effect.objects.timed_count() * effect.parts.len();
        reserve_total(&mut visible.lives, max_lives);
        for (part_index, &id) in (0..).zip(&effect.parts) {
            let part = &stage.parts[id];
            let template = Sighting {
                effect: effect_id,
                part: id,
                part_index,
                first: 0,
                count: 1,
                submesh: Submesh::WHOLE,
                is_small: false,
                opacity: 1.0,
                screen_size: 0.0,
                life: u32::MAX,
            };
            let displacement = if has_world { part.state.setup.max_displacement } else { 0.0 };
            let culler = Culler { view, effect, part, template, displacement, seconds: stage.time() };
            let first = visible.sightings.len();
            culler.cull(summaries.of(effect_id), visible);
            visible.parts.extend(Some(first..visible.sightings.len()).filter(|range| !range.is_empty()));
        }
    }
}

/// One part's objects against one view.
struct Culler<'a> {
    view: &'a ViewContext,
    effect: &'a StagedEffect,
    part: &'a StagedPart,
    template: Sighting,
    /// How far the world can move vertices, for each unit of an object's scale.
    displacement: f32,
    seconds: f64,
}

impl Culler<'_> {
    /// Whole blocks come first, so that their instances stay in place while single objects come and go.
    fn cull(&self, summaries: &[Summary], visible: &mut Visible) {
        let (objects, setup) = (&self.effect.objects, &self.part.state.setup);
        if setup.emission.is_some_and(|emission| emission.is_trail) {
            // Only an object that has moved has a trail.
            return objects.timed().for_each(|index| self.add_object(index, visible));
        }
        let containment = |block: usize| {
            let summary = summaries
                .get(block)
                .filter(|summary| summary.is_plain && setup.response.buoyancy == 0.0 && !setup.is_everywhere);
            summary.map_or(Containment::Mixed, |summary| self.test_block(summary))
        };
        let blocks = |wanted| (0..objects.block_stamps().len()).filter(move |&block| containment(block) == wanted);
        let whole = |block: usize| {
            let radius = self.part.state.radius(summaries[block].max_scale);
            let distance = summaries[block].origins.distances_from(self.view.eye)[0];
            let (screen_size, is_small) =
                (radius / distance.max(radius), self.is_small(summaries[block].max_scale, distance - radius));
            Sighting { first: (block * BLOCK) as u32, count: BLOCK as u16, screen_size, is_small, ..self.template }
        };
        visible.sightings.extend(blocks(Containment::Inside).map(whole));
        for block in blocks(Containment::Mixed) {
            (block * BLOCK..objects.len().min((block + 1) * BLOCK)).for_each(|index| self.add_object(index, visible));
        }
    }

    /// How far a card that is kept at its `min_pixels` can reach at that distance.
    #[inline]
    fn enlargement(&self, distance: f32) -> f32 {
        self.part.state.setup.surface.min_pixels / self.view.pixels_per_metre(distance)
    }

    /// Whether its coarse submesh serves at that scale and distance.
    #[inline]
    fn is_small(&self, scale: f32, distance: f32) -> bool {
        let surface = &self.part.state.setup.surface;
        self.part.prepared.resources.geometry.coarse().is_some_and(|coarse| {
            let metres = (coarse.size + 2.0 * surface.travel.max(0.0)) * scale;
            (metres * self.view.pixels_per_metre(distance.max(1e-6))).max(surface.min_pixels) <= coarse.max_pixels
        })
    }

    fn test_block(&self, block: &Summary) -> Containment {
        let (view, part, setup) = (self.view, &self.part.state, &self.part.state.setup);
        if !view.is_optimized() {
            return Containment::Mixed;
        }
        let origins = block.origins.moved(-view.eye);
        let radius = part.radius(block.max_scale) + self.displacement * block.max_scale;
        let [nearest, farthest] = origins.distances_from(Vec3A::ZERO);
        if !view.may_see(&origins.grown(radius + self.enlargement(farthest + radius))) {
            return Containment::Outside;
        }
        let sharpest = block.max_scale * view.pixels_per_metre(nearest);
        // The shader collapses lamps that are off, unless all are.
        let some_are_on = !part.goes_dark() || setup.common.desync || block.has_many_phases;
        let needs_each_alone = setup.is_dynamic || self.displacement > 0.0;
        let are_alike = !needs_each_alone
            && view.frustum.contains(&origins)
            && block.layers & view.view.layers != 0
            && part.is_unfaded([nearest - radius, farthest + radius], [block.min_size, block.max_scale])
            && !part.is_too_faint(block.min_gain)
            && some_are_on
            && self.part.prepared.resources.geometry.min_trimmed_scale().is_none_or(|min| sharpest < min);
        if are_alike { Containment::Inside } else { Containment::Mixed }
    }

    #[inline]
    fn add_object(&self, index: usize, visible: &mut Visible) {
        let (part, object) = (&self.part.state, &self.effect.objects.objects()[index]);
        if object.layers & self.view.view.layers == 0 {
            return;
        }
        if object.is_timeless {
            let sighting = self.test_object(&self.effect.subject(part, index, &Lifecycle::TIMELESS, self.seconds));
            visible.sightings.extend(sighting.map(|sighting| Sighting { first: index as u32, ..sighting }));
            return;
        }
        let Some(life) = self.effect.lifecycle(part, index, self.seconds) else { return };
        let subject = self.effect.subject(part, index, &life, self.seconds);
        let sighting = match subject.track() {
            Some(_) => self.test_emitted(&subject),
            None if part.setup.emission.is_some_and(|emission| emission.is_trail) => None,
            None => self.test_object(&subject),
        };
        if let Some(sighting) = sighting {
            visible.sightings.push(Sighting { first: index as u32, life: visible.lives.len() as u32, ..sighting });
            visible.lives.push(life);
        }
    }

    #[inline]
    fn opacity(&self, subject: &Subject<'_>, distance: f32) -> f32 {
        let range = if subject.object.has_visible_range { subject.placement.visible_range } else { None };
        let detail = subject.part.setup.detail_size.map_or(1.0, |size| {
            let nearest = (distance - subject.part.radius(subject.object.max_scale)).max(0.5 * distance).max(1e-6);
            smoothstep(0.5, 1.0, size * subject.object.size() * self.view.detail_per_metre(nearest))
        });
        subject.life.opacity * detail * range.map_or(1.0, |range| range.opacity(distance))
    }

    /// What an object has emitted lies where that has been.
    fn test_emitted(&self, subject: &Subject<'_>) -> Option<Sighting> {
        let bounds = subject.bounds(0.0).moved(-self.view.eye);
        let (radius, distance) = (bounds.half_size().length(), bounds.center().length());
        let opacity = self.opacity(subject, subject.object.origin().distance(self.view.eye));
        let is_seen = self.view.may_see(&bounds.grown(self.enlargement(distance + radius)))
            && !subject.part.is_too_faint(subject.object.max_gain * opacity);
        is_seen.then_some(Sighting { opacity, screen_size: radius / distance.max(radius), ..self.template })
    }

    #[inline]
    fn test_object(&self, subject: &Subject<'_>) -> Option<Sighting> {
        let (view, &Subject { part, object, placement, .. }) = (self.view, subject);
        if part.setup.is_everywhere {
            let opacity = self.opacity(subject, 0.0);
            return Some(Sighting { opacity, screen_size: 1.0, ..self.template });
        }
        let mut slack = self.displacement * object.max_scale;
        if part.setup.has(Features::WIND) {
            let lean = part.own_lean(&placement.transform, subject.velocity());
            slack += part.bounds.max_bend(lean.length()) * object.max_scale;
        }
        let (origin, radius, size) = (object.origin() - view.eye, part.radius(object.max_scale) + slack, object.size());
        let distance = origin.length();
        let bounds =
            || part.bounds.in_world(&placement.transform, part.wind_lean.length()).moved(-view.eye).grown(slack);
        // A sphere settles most objects, and the box only those on an edge.
        let (clearance, margin) = (view.frustum.clearance(origin.extend(1.0)), self.enlargement(distance + radius));
        let is_far_outside = clearance < -radius - margin && view.view.second_eye.is_none();
        let is_outside =
            clearance < radius && (is_far_outside || !view.may_see(&bounds().grown(margin + part.depth_bias(size))));
        if is_outside && view.view.optimizations != Optimizations::None {
            return None;
        }
        let opacity = self.opacity(subject, distance);
        let sighting = Sighting { opacity, screen_size: radius / distance.max(radius), ..self.template };
        if !view.is_optimized() {
            return Some(sighting);
        }

        let fade = if part.is_unfaded([distance - radius, distance + radius], [size; 2]) {
            1.0
        } else {
            let distances = bounds().distances_from(Vec3A::ZERO);
            part.setup.common.distance_fade(distances.map(|metres| metres / part.distance_scale(size)))
        };
        if part.is_too_faint(object.max_gain * fade * opacity) || part.is_switched_off(object) {
            return None;
        }
        let prepared = &self.part.prepared;
        let is_large =
            |min: &f32| object.max_scale * view.pixels_per_metre(distance) >= *min && subject.life.size == 1.0;
        let min_scale = prepared.resources.geometry.min_trimmed_scale().filter(is_large);
        let trims = min_scale.is_some_and(|min| trims_exactly(subject, view, &bounds(), prepared.flat_normal, min));
        let is_small = self.is_small(object.max_scale * subject.life.size, distance - radius);
        Some(Sighting { submesh: if trims { Submesh::TRIMMED } else { Submesh::WHOLE }, is_small, ..sighting })
    }
}
