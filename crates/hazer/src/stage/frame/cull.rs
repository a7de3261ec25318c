//! Finds what a view can see of a stage.

use glam::{Vec3, Vec3A};

use super::blocks::{Summaries, Summary};
use super::hold;
use super::item::{Item, Sighted, TIMELESS};
use crate::geometry::Form;
use crate::shader::{Features, PassTraits, Savings, Stance, ViewUniform};
use crate::stage::aged::Aged;
use crate::stage::copies::BLOCK;
use crate::stage::object::Object;
use crate::stage::scenery::StagedEffect;
use crate::stage::stance::stance;
use crate::stage::{Placement, Scenery, StagedPart};
use crate::view::Frustum;
use crate::{Bounds, Facing, View};

/// What a view sees of a block.
#[derive(Clone, Copy, PartialEq)]
enum BlockSight {
    Nothing,
    /// Every object, as its whole mesh.
    All,
    /// Each object must be asked.
    Mixed,
}

/// A view, as the tests against it need it. Places are relative to its eye.
pub(super) struct Culler<'a> {
    view: &'a View,
    uniform: &'a ViewUniform,
    pass: PassTraits,
    frustum: Frustum,
    second_frustum: Option<Frustum>,
    eye: Vec3A,
    /// The stage's world holds something.
    has_world: bool,
}

impl<'a> Culler<'a> {
    pub fn new(view: &'a View, uniform: &'a ViewUniform, pass: PassTraits, has_world: bool) -> Self {
        let [first, second] = uniform.projections().map(Frustum::new);
        Self {
            view,
            uniform,
            pass,
            frustum: first,
            second_frustum: view.second_eye.map(|_| second),
            eye: uniform.eye.into(),
            has_world,
        }
    }

    /// Lists the items, part by part.
    pub fn find_all(&self, scenery: &Scenery, summaries: &Summaries, sighted: &mut Sighted) {
        sighted.items.clear();
        sighted.stances.clear();
        sighted.aged.clear();
        let (mut most_stances, mut most_aged) = (0, 0);
        for (effect_id, effect) in scenery.effects.iter().filter(|(_, effect)| effect.copies.len() > 0) {
            for &part_id in &effect.parts {
                let part = &scenery.parts[part_id];
                let variant = part.variant_in(self.view, self.pass);
                most_stances += if variant.has_stance() { effect.copies.len() } else { 0 };
                hold(&mut sighted.stances, most_stances);
                most_aged += if effect.nature.is_burst { effect.copies.len() } else { effect.copies.timed_count() };
                hold(&mut sighted.aged, most_aged);
                let pattern = Item {
                    effect: effect_id,
                    part: part_id,
                    blend: variant.blend,
                    form: Form::Whole,
                    first: 0,
                    count: 1,
                    shown: 1.0,
                    slack: 0.0,
                    stance: 0,
                    aged: TIMELESS,
                    batch: 0,
                    after: 0,
                };
                let first = sighted.items.len();
                self.find_copies((part, effect, scenery.seconds), summaries.of(effect_id), pattern, sighted);
                if variant.has_stance() && part.shading().firelight() != Vec3::ZERO {
                    add_firelight(scenery, part, first, sighted);
                }
            }
        }
    }

    /// Whole blocks come first, so that their instances stay in place while single objects come and go.
    fn find_copies(
        &self,
        (part, effect, seconds): (&StagedPart, &StagedEffect, f64),
        summaries: &[Summary],
        pattern: Item,
        sighted: &mut Sighted,
    ) {
        let (copies, variant) = (&effect.copies, part.resources().variant);
        if variant.has(Features::TRAIL) {
            return self.find_trails((part, effect, seconds), pattern, sighted);
        }
        let sight = |block: usize| {
            let summary = summaries
                .get(block)
                .filter(|summary| summary.is_timeless && !effect.nature.is_burst && part.shading().buoyancy() == 0.0);
            summary.map_or(BlockSight::Mixed, |summary| self.block_sight(part, summary))
        };
        let blocks = |wanted: BlockSight| (0..copies.block_stamps().len()).filter(move |&block| sight(block) == wanted);
        let whole = |block: usize| Item { first: (block * BLOCK) as u32, count: BLOCK as u16, ..pattern };
        sighted.items.extend(blocks(BlockSight::All).map(whole));

        let has_stance = part.resources().variant.has_stance();
        for block in blocks(BlockSight::Mixed) {
            for index in block * BLOCK..copies.len().min((block + 1) * BLOCK) {
                let (object, placement) = (&copies.objects()[index], &copies.placements()[index]);
                let is_timeless = object.is_timeless && !effect.nature.is_burst;
                let aged = if is_timeless { Some(Aged::TIMELESS) } else { effect.aged(part, index, seconds) };
                let Some(aged) = aged else { continue };
                // Its own motion bends it, or leaves its sparks behind.
                let slack = match part.lingers {
                    Some(seconds) => aged.velocity.length() * seconds * object.stretch.sqrt(),
                    None if has_stance => {
                        part.reach().bent(part.own_lean(&placement.transform, aged.velocity).length()) * object.stretch
                    }
                    None => 0.0,
                };
                let Some((mut form, shown)) = self.object_sight(part, object, placement, slack) else { continue };
                let mut item = Item {
                    first: index as u32,
                    shown: shown * aged.strength,
                    slack,
                    stance: sighted.stances.len() as u32,
                    ..pattern
                };
                if has_stance {
                    let transform =
                        glam::Affine3A { matrix3: placement.transform.matrix3 * aged.size, ..placement.transform };
                    let stance = stance(part, &transform, part.lean_of(&transform, aged.velocity), self.uniform);
                    form = self.form_of_volume(part, &stance);
                    sighted.stances.push(stance);
                }
                if !is_timeless {
                    item.aged = sighted.aged.len() as u32;
                    sighted.aged.push(aged);
                }
                sighted.items.push(Item {
                    form: if form == Form::Trimmed && aged.size != 1.0 { Form::Whole } else { form },
                    ..item
                });
            }
        }
    }

    /// A trail lies where its object has been, and not where that is.
    fn find_trails(
        &self,
        (part, effect, seconds): (&StagedPart, &StagedEffect, f64),
        pattern: Item,
        sighted: &mut Sighted,
    ) {
        for index in effect.copies.timed() {
            let (object, track) = (&effect.copies.objects()[index], effect.copies.track_for(part, index));
            let Some((track, aged)) = track.zip(effect.aged(part, index, seconds)) else { continue };
            let width = part.trail_margin(object);
            let range = effect.copies.placements()[index].visible_range;
            let shown = range.map_or(1.0, |range| range.share(object.origin().distance(self.eye)));
            let is_in_view =
                self.view.savings == Savings::None || self.may_hold(&track.bounds().grown(width).moved(-self.eye));
            if is_in_view && shown > 0.0 && object.layers & self.view.layers != 0 && !part.is_too_faint(object.strength)
            {
                sighted.items.push(Item {
                    first: index as u32,
                    slack: width,
                    shown,
                    aged: sighted.aged.len() as u32,
                    ..pattern
                });
                sighted.aged.push(aged);
            }
        }
    }

    fn form_of_volume(&self, part: &StagedPart, stance: &Stance) -> Form {
        match (stance.inside, stance.side_on) {
            _ if self.view.savings != Savings::All || !part.resources().variant.has(Features::VOLUME) => Form::Whole,
            (1.0, _) => Form::Veil,
            (0.0, 1.0) => Form::Card,
            (0.0, 0.0) => Form::Ends,
            _ => Form::Whole,
        }
    }

    /// How many pixels a metre covers at that distance, at least.
    #[inline]
    fn pixels_per_metre(&self, distance: f32) -> f32 {
        self.uniform.pixels_per_metre / if self.uniform.orthographic > 0.5 { 1.0 } else { distance }
    }

    /// How far a card that is kept at its `min_pixels` can reach at that distance.
    #[inline]
    fn enlargement(&self, part: &StagedPart, distance: f32) -> f32 {
        part.least_pixels / self.pixels_per_metre(distance)
    }

    #[inline]
    fn may_hold(&self, bounds: &Bounds) -> bool {
        self.frustum.may_hold(bounds) || self.second_frustum.as_ref().is_some_and(|second| second.may_hold(bounds))
    }

    fn block_sight(&self, part: &StagedPart, block: &Summary) -> BlockSight {
        if self.view.savings != Savings::All {
            return BlockSight::Mixed;
        }
        let slack = if self.has_world { part.slack_at(block.most_stretch) } else { 0.0 };
        let origins = block.origins.moved(-self.eye);
        let (radius, [nearest, farthest]) =
            (part.radius(block.most_stretch) + slack, origins.distances_from(Vec3A::ZERO));
        if !self.may_hold(&origins.grown(radius + self.enlargement(part, farthest + radius))) {
            return BlockSight::Nothing;
        }
        let resources = part.resources();
        let sharpest = block.most_stretch * self.pixels_per_metre(nearest);
        // The shader collapses lamps that are off, unless all are.
        let some_are_on = !part.goes_dark() || part.desync || block.has_many_phases;
        let variant = resources.variant;
        let asks_the_world = self.has_world && variant.has(Features::OF_THE_WORLD);
        let needs_each_alone = block.has_visible_ranges
            || variant.has(Features::LIT | Features::CUT)
            || variant.has_stance()
            || variant.has_aging()
            || asks_the_world;
        let are_alike = !needs_each_alone
            && self.frustum.holds(&origins)
            && block.layers & self.view.layers != 0
            && part.is_unfaded([nearest - radius, farthest + radius], [block.least_size, block.most_stretch])
            && !part.is_too_faint(block.least_strength)
            && some_are_on
            && resources.geometry.trims_from().is_none_or(|least| sharpest < least);
        if are_alike { BlockSight::All } else { BlockSight::Mixed }
    }

    /// The form of a copy and the share of it that shows; `None` if it is not drawn.
    #[inline]
    fn object_sight(
        &self,
        part: &StagedPart,
        object: &Object,
        placement: &Placement,
        own_slack: f32,
    ) -> Option<(Form, f32)> {
        if object.layers & self.view.layers == 0 {
            return None;
        }
        let slack = own_slack + if self.has_world { part.slack(object) } else { 0.0 };
        let (origin, radius, size) =
            (object.origin() - self.eye, part.radius(object.stretch) + slack, object.instance.size);
        let distance = origin.length();
        let bounds = || part.reach().in_world(&placement.transform, part.lean.length()).moved(-self.eye).grown(slack);
        // A sphere settles most objects, and the box only those on an edge.
        let (clearance, margin) =
            (self.frustum.clearance(origin.extend(1.0)), self.enlargement(part, distance + radius));
        let is_far_outside = clearance < -radius - margin && self.second_frustum.is_none();
        let is_outside =
            clearance < radius && (is_far_outside || !self.may_hold(&bounds().grown(margin + part.pull(size))));
        if is_outside && self.view.savings != Savings::None {
            return None;
        }
        let range = if object.has_visible_range { placement.visible_range } else { None };
        let shown = range.map_or(1.0, |range| range.share(distance));
        if self.view.savings != Savings::All {
            return Some((Form::Whole, shown));
        }

        let distances = [distance - radius, distance + radius];
        let fade = if part.is_unfaded(distances, [size; 2]) {
            1.0
        } else {
            part.common()
                .distance_fade(bounds().distances_from(Vec3A::ZERO).map(|metres| metres / part.distance_scale(size)))
        };
        if part.is_too_faint(object.strength * fade * shown) || part.is_switched_off(object) {
            return None;
        }
        let is_large = |least: &f32| object.stretch * self.pixels_per_metre(distance) >= *least;
        let least = part.resources().geometry.trims_from().filter(is_large);
        let trims = least.is_some_and(|least| self.trims_exactly(part, object, placement, &bounds(), least));
        Some((if trims { Form::Trimmed } else { Form::Whole }, shown))
    }

    /// Whether the trimmed mesh gives the same picture. `geometry/trim.rs` says what could spoil that.
    fn trims_exactly(
        &self,
        part: &StagedPart,
        object: &Object,
        placement: &Placement,
        bounds: &Bounds,
        least_pixels_per_metre: f32,
    ) -> bool {
        let (common, shading, axes) = (part.common(), part.shading(), placement.transform.matrix3);
        let distances @ [_, farthest] = bounds.distances_from(Vec3A::ZERO);
        let [least_travel, most_travel] =
            distances.map(|metres| shading.travel_share(metres / part.distance_scale(object.instance.size)));
        let fades_as_one = matches!(common.facing, Facing::Camera | Facing::Upright);
        let is_even =
            fades_as_one || (part.is_unfaded(distances, [object.instance.size; 2]) && least_travel == most_travel);
        let is_foggy = self.view.fog.is_some() && !common.ignore_fog;

        let is_orthographic = self.uniform.orthographic > 0.5;
        let to_eye = if is_orthographic { self.uniform.backward.into() } else { -bounds.center() / farthest };
        let squareness = match (common.facing, part.prepared.flat_normal) {
            (_, None) => 0.0,
            (Facing::Fixed, Some(normal)) => {
                (axes.inverse().transpose() * Vec3A::from(normal)).normalize_or_zero().dot(to_eye).abs()
            }
            (Facing::Camera, Some(normal)) => normal.z.abs(),
            (Facing::Upright, Some(normal)) => normal.z.abs() * to_eye.cross(Vec3A::Y).length(),
            (Facing::Axis, Some(normal)) => normal.z.abs() * to_eye.cross(axes.y_axis.normalize_or_zero()).length(),
        };
        let least_scale = axes.x_axis.length().min(axes.y_axis.length()).min(axes.z_axis.length());
        let nearness = 1.0 - common.viewer_offset.min(0.0);
        let is_sharp = least_scale * squareness * self.pixels_per_metre(farthest * nearness) >= least_pixels_per_metre;
        is_even && !is_foggy && is_sharp && part.outline_holds(object)
    }
}

/// Gives the items of `part`, from `first` on, their firelight, in step with their effect's first glow.
fn add_firelight(scenery: &Scenery, part: &StagedPart, first: usize, sighted: &mut Sighted) {
    for item in &sighted.items[first..] {
        let lamp = scenery.effects[item.effect].lamp(&scenery.parts, item.first as usize, scenery.seconds);
        sighted.stances[item.stance as usize].firelight =
            part.shading().firelight() * lamp.map_or(1.0, |lamp| lamp.pulse());
    }
}
