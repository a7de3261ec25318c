//! Writes one view's table of records, and lists its items.
//!
//! A record lies at its object's index in its part's region, whatever the order of drawing. So an object that has not
//! changed is neither written nor uploaded again.

use glam::{Vec3, Vec3A};

use super::budget::Budget;
use super::data::FrameView;
use super::item::{Bulk, Item};
use super::regions::{Region, Regions, capacity_for};
use crate::Stage;
use crate::basics::reserve_total;
use crate::culling::{Sighting, Visible};
use crate::geometry::Submesh;
use crate::object::{BLOCK, ObjectList, TRACK_SAMPLES};
use crate::part::{Answers, Context, Draft, FreeSpace, MAX_RESERVED, Output, Scratch, Splat, Subject};
use crate::queries::{EffectCache, FrameLights, WorldQueries};
use crate::shader::{AtlasPacker, BlendState, Features, MAX_PLANES, ObjectRecord, PlaneRecord, WallsRecord};
use crate::stage::{StagedEffect, StagedPart};
use crate::view::{Footprint, ViewContext};
use crate::world::RayCaster;

/// Bounds hold all that an effect can reach, and it is dense in about this fraction of them.
const DENSE_FRACTION: f32 = 0.6;
/// With `loose_order`, an object may sort as nearer by this fraction of its radius, or by the second of its depth.
const LOOSE_RADIUS: f32 = 0.25;
const LOOSE_DEPTH: f32 = 0.1;

/// A budget thins a block as one if its objects' radii are no more than this fraction of their distance.
const MAX_BUDGETED_BLOCK: f32 = 0.02;

/// About what a part appends to the table for its object's track.
const TEXELS_PER_TRACK: usize = 3 * TRACK_SAMPLES;

/// A view of a larger stage allocates when it first sees more items than this.
const MAX_RESERVED_ITEMS: usize = 8 * MAX_RESERVED;

/// The table has room for this many objects of a part to be near the eye before it must grow.
const MAX_NEAR_OBJECTS: usize = 16;

/// What a region's records were written for. No stamp is 0.
#[derive(Debug)]
struct Written {
    /// The prepared part's id, and the part's revision.
    prepared: u64,
    revision: u64,
    /// For each object: its stamp, and the version of its answers.
    objects: Vec<(u64, u64)>,
    /// For each block: its stamp.
    blocks: Vec<u64>,
}

#[derive(Debug, Default)]
pub(super) struct RecordWriter {
    regions: Regions<Written>,
    scratch: Scratch,
    budget: Budget,
    /// The view's ambient light, exposure and layers, which lit records depend on.
    lighting: (Vec3, f32, u64),
}

impl RecordWriter {
    pub fn forget(&mut self) {
        self.regions.clear();
    }

    pub fn write(
        &mut self,
        stage: &Stage,
        (view, visible): (&ViewContext, &Visible),
        (queries, packer): (&mut WorldQueries, &mut AtlasPacker),
        frame: &mut FrameView,
    ) {
        self.begin(stage, view, frame);
        let blends = || visible.by_part().map(|sightings| stage.parts[sightings[0].part].state.setup.surface.blend);
        let is_one_lamp_field = visible.parts.len() == 1
            && visible.by_part().all(|it| stage.parts[it[0].part].state.setup.commutes_with_itself);
        let all_commute = is_one_lamp_field || blends().all(|blend| blend.commutes() && Some(blend) == blends().next());
        frame.needs_no_order = all_commute;
        let max_layers = stage.max_layers();
        frame.has_footprints = !all_commute && blends().nth(1).is_some();
        let has_cover = blends().any(|blend| blend == BlendState::Over);

        let lighting = queries.lights().state_in(&view.view);
        let has_new_lighting = std::mem::replace(&mut self.lighting, lighting) != lighting;
        if has_new_lighting {
            let lit = self.regions.all.iter_mut().filter(|(id, _)| stage.parts[*id].state.setup.has(Features::LIT));
            lit.for_each(|(_, region)| region.contents.objects.fill((0, 0)));
        }
        let rays = RayCaster::new(stage.world_ref());
        for sightings in visible.by_part() {
            let (effect, part) = (&stage.effects[sightings[0].effect], &stage.parts[sightings[0].part]);
            let (cache, lights, context) = queries.reader(sightings[0].effect, (stage, &rays), view);
            let mut writer = PartWriter {
                stage,
                effect,
                part,
                view,
                cache: cache.has_answers(sightings[0].part_index as usize).then_some(cache),
                lights,
                context,
                bulk: (has_cover && part.state.setup.common.smooth_order).then(|| bulk_of(stage, effect)),
                needs_no_order: all_commute && view.is_optimized() && max_layers.is_none(),
                budget: &mut self.budget,
                region: &mut self.regions.all[sightings[0].part],
                scratch: &mut self.scratch,
                frame,
                packer,
            };
            for sighting in sightings {
                let is_far = max_layers.is_none() || sighting.screen_size < MAX_BUDGETED_BLOCK;
                if sighting.count > 1 && all_commute && writer.cache.is_none() && is_far {
                    writer.write_block(sighting, visible);
                } else {
                    writer.write_objects(sighting, visible, true);
                }
            }
            if std::mem::take(&mut self.scratch.has_field) {
                frame.parts_with_fields.insert(sightings[0].part, ());
            }
        }
        std::mem::swap(&mut frame.segment_depths, &mut self.scratch.segment_depths);
        frame.estimated_layers = max_layers.map(|max| self.budget.hold(max, queries.elapsed(), frame));
        frame.spare_layers =
            max_layers.zip(frame.estimated_layers).map_or(f32::INFINITY, |(max, [_, kept])| max - kept);
    }

    /// A part that has outgrown its region gets a larger one.
    fn begin(&mut self, stage: &Stage, view: &ViewContext, frame: &mut FrameView) {
        (frame.id, frame.uniform, frame.features) = (view.id, view.uniform, view.view.features());
        frame.is_optimized = view.is_optimized();
        frame.records.begin_frame();
        self.regions.collect(|id| stage.parts.contains_key(id));
        let (mut max_items, mut max_own_texels, mut max_bulks, mut max_tracks) = (0, 0, 0, 0);
        for effect in stage.effects.values().filter(|effect| effect.objects.len() > 0) {
            for &id in &effect.parts {
                let (StagedPart { prepared, revision, .. }, count) = (&stage.parts[id], effect.objects.len());
                let own_records = prepared.setup.own_records.unwrap_or(0);
                reserve_total(&mut self.scratch.more_drafts, own_records);
                max_items += count + count.min(MAX_RESERVED) * own_records.saturating_sub(1);
                max_own_texels += count.min(MAX_RESERVED) * own_records * prepared.layout.record_size;
                max_own_texels += count.min(MAX_NEAR_OBJECTS) * prepared.setup.appended_texels;
                max_tracks += if prepared.setup.emission.is_some() { effect.objects.timed_count() } else { 0 };
                max_bulks += if prepared.setup.common.smooth_order { count } else { 0 };
                match self.regions.all.get_mut(id).map(|region| &mut region.contents) {
                    Some(written) if written.revision == *revision && written.objects.len() >= count => {
                        if std::mem::replace(&mut written.prepared, prepared.id) != prepared.id {
                            written.objects.fill((0, 0));
                            written.blocks.fill(0);
                        }
                    }
                    _ => {
                        let (capacity, layout) = (capacity_for(count), &prepared.layout);
                        let (objects, blocks) = (vec![(0, 0); capacity], vec![0; capacity / BLOCK]);
                        let written = Written { prepared: prepared.id, revision: *revision, objects, blocks };
                        let size = if own_records > 0 { 0 } else { layout.record_size } + layout.answers_size;
                        frame.records.clear(self.regions.allocate(id, capacity * size, written));
                    }
                }
            }
        }
        frame.records.reserve(self.regions.end + max_own_texels + max_tracks * TEXELS_PER_TRACK);
        frame.parts_with_fields.clear();
        frame.parts_with_fields.set_capacity(stage.parts.capacity());
        frame.items.clear();
        frame.bulks.clear();
        reserve_total(&mut frame.items, max_items.min(MAX_RESERVED_ITEMS));
        reserve_total(&mut frame.bulks, max_bulks.min(MAX_RESERVED_ITEMS));
        std::mem::swap(&mut frame.segment_depths, &mut self.scratch.segment_depths);
        self.scratch.segment_depths.clear();
        reserve_total(&mut self.scratch.segment_depths, max_tracks * TRACK_SAMPLES);
        self.scratch.end = self.regions.end;
    }
}

/// In its objects' space.
fn bulk_of(stage: &Stage, effect: &StagedEffect) -> Bulk {
    let bulks = effect.parts.iter().map(|&id| &stage.parts[id].state).map(|part| Bulk {
        origin: Vec3A::ZERO,
        radius: part.bounds.radius(0.0),
        dense: part.bounds.core.grown(DENSE_FRACTION * part.bounds.margin(0.0, 0.0)),
        covers: part.setup.surface.blend == BlendState::Over,
    });
    let union = |a: Bulk, b: Bulk| Bulk {
        radius: a.radius.max(b.radius),
        dense: a.dense.union(b.dense),
        covers: a.covers || b.covers,
        ..a
    };
    bulks.reduce(union).expect("it has a visible part")
}

/// Writes one part's sightings.
struct PartWriter<'a> {
    stage: &'a Stage,
    effect: &'a StagedEffect,
    part: &'a StagedPart,
    view: &'a ViewContext,
    cache: Option<&'a mut EffectCache>,
    lights: &'a FrameLights,
    context: Context<'a>,
    bulk: Option<Bulk>,
    needs_no_order: bool,
    budget: &'a mut Budget,
    region: &'a mut Region<Written>,
    scratch: &'a mut Scratch,
    frame: &'a mut FrameView,
    packer: &'a mut AtlasPacker,
}

impl PartWriter<'_> {
    fn objects(&self) -> &ObjectList {
        &self.effect.objects
    }

    #[inline]
    fn record_address(&self, index: usize) -> usize {
        self.region.first + index * self.part.prepared.layout.record_size
    }

    /// Answers fill the region from its end, so that records follow each other.
    #[inline]
    fn answers_address(&self, index: usize) -> usize {
        self.region.first + self.region.texels - (index + 1) * self.part.prepared.layout.answers_size
    }

    #[inline]
    fn at_detail(&self, sighting: &Sighting, submesh: Submesh) -> Submesh {
        if sighting.is_small { self.part.prepared.resources.geometry.coarsened(submesh) } else { submesh }
    }

    /// A whole block as one item.
    fn write_block(&mut self, sighting: &Sighting, visible: &Visible) {
        let block = sighting.first as usize / BLOCK;
        let stamp = self.objects().block_stamps()[block];
        if std::mem::replace(&mut self.region.contents.blocks[block], stamp) != stamp {
            self.write_objects(sighting, visible, false);
        }
        if self.stage.max_layers().is_some() {
            let (uniform, setup) = (&self.view.uniform, &self.part.state.setup);
            let width = (sighting.screen_size * uniform.pixels_per_metre).max(setup.surface.min_pixels);
            let layers = f32::from(sighting.count) * setup.layers * width * width / uniform.size.element_product();
            let key = (self.objects().objects()[sighting.first as usize].sequence, sighting.part_index, 0);
            let splat = Splat { distance: f32::MAX, ..Splat::usual(Footprint::SCREEN, layers, false, 1.0) };
            self.budget.add(splat, key, self.frame.items.len() as u32, false);
        }
        self.frame.items.push(Item {
            part: sighting.part,
            submesh: self.at_detail(sighting, sighting.submesh),
            record: self.record_address(sighting.first as usize) as u32,
            count: sighting.count.into(),
            is_block: true,
            opacity: 1.0,
            object: sighting.first,
            sequence: 0,
            depth: 0.0,
            depth_tolerance: 0.0,
            footprint: Footprint::SCREEN,
            is_screen: false,
            segments: 0..0,
            bulk: None,
        });
    }

    #[inline]
    fn write_objects(&mut self, sighting: &Sighting, visible: &Visible, lists_them: bool) {
        let (effect, part, life) = (self.effect, &self.part.state, visible.life(sighting));
        for index in sighting.objects() {
            let subject = effect.subject(part, index, life, self.stage.time());
            let Some(draft) = self.write_object(sighting, index, &subject).filter(|_| lists_them) else { continue };
            if self.extend_block(sighting, index, &subject, &draft) {
                continue;
            }
            self.list(sighting, index, &subject, draft);
            while let Some(draft) = self.scratch.more_drafts.pop() {
                self.list(sighting, index, &subject, draft);
            }
        }
    }

    /// Whether an object may share an item with its neighbours.
    #[inline]
    fn joins_blocks(&self, Subject { object, part, .. }: &Subject<'_>) -> bool {
        self.needs_no_order && object.is_timeless && object.order == 0.0 && part.setup.own_records.is_none()
    }

    /// Adds an object to the last item, if that is a block of its neighbours. Returns whether it did.
    #[inline]
    fn extend_block(&mut self, sighting: &Sighting, index: usize, subject: &Subject<'_>, draft: &Draft) -> bool {
        let may_join = self.joins_blocks(subject) && !index.is_multiple_of(BLOCK);
        let Some(last) = self.frame.items.last_mut().filter(|last| may_join && last.is_block) else { return false };
        let is_next = last.part == sighting.part && last.object + last.count == index as u32;
        let joins = is_next && last.opacity == draft.opacity && last.submesh == draft.submesh;
        last.count += u32::from(joins);
        joins
    }

    /// `None` while it waits for its rays.
    #[inline]
    fn write_object(&mut self, sighting: &Sighting, index: usize, subject: &Subject<'_>) -> Option<Draft> {
        let (object, setup, part_index) = (subject.object, &subject.part.setup, sighting.part_index as usize);
        let version = self.cache.as_ref().map_or(Some(0), |cache| cache.version(part_index, index))?;
        let written = std::mem::replace(&mut self.region.contents.objects[index], (object.stamp, version));
        let has_changed = written.0 != object.stamp || !object.is_timeless;
        let (record, answers) = (self.record_address(index), self.answers_address(index));
        self.scratch.splats.clear();
        let mut output = Output {
            view: self.view,
            draft: Draft {
                record: record as u32,
                count: setup.own_records.is_none().into(),
                opacity: sighting.opacity,
                submesh: sighting.submesh,
                // A block has no one depth. Adding zero makes −0 tie with 0.
                depth: if self.joins_blocks(subject) {
                    0.0
                } else {
                    self.view.depth_of(object.origin()) - object.order + 0.0
                },
                footprint: Footprint::NOTHING,
                likely_footprint: Footprint::NOTHING,
                displacement: 0.0,
                segments: 0..0,
            },
            is_new: written.0 != object.stamp,
            needs_footprint: self.frame.has_footprints || self.stage.max_layers().is_some(),
            max_layers: self.stage.max_layers(),
            table: &mut self.frame.records,
            layout: &self.part.prepared.layout,
            record,
            answers,
            scratch: self.scratch,
            packer: self.packer,
        };
        if has_changed && setup.own_records.is_none() {
            output.table.write(record, &[ObjectRecord { answers: answers as f32, ..subject.record() }]);
        }
        let own = self.cache.as_mut().and_then(|cache| cache.own_queries(part_index, self.view));
        own.into_iter().for_each(|own| own.write(index, subject, &self.context, &mut output));
        let space = self.cache.as_ref().and_then(|cache| cache.space(part_index, index, object));
        // Culling has allowed for all that any level could do to it.
        let is_outside =
            |space: &FreeSpace| !self.view.may_see(&space.bounds.moved(-self.view.eye).grown(space.lattice.cell));
        if setup.max_displacement > 0.0
            && !subject.placement.contacts.iter().any(Option::is_some)
            && space.is_some_and(is_outside)
        {
            self.region.contents.objects[index] = (0, 0);
            return None;
        }
        let field = space.and_then(|space| space.field.as_ref());
        // A field's slot can change while it is out of view.
        if field.is_some() || written != (object.stamp, version) {
            let record = output.place_field(field, subject.origin(), setup.space.map_or(0.0, |it| it.visible_detour));
            output.write(&record);
        }
        if written != (object.stamp, version) {
            if setup.has(Features::PLANES) {
                write_planes(subject, space, &mut output);
            }
            self.cache
                .iter()
                .for_each(|cache| cache.write_lights((part_index, index), subject, self.lights, &mut output));
        }
        if has_changed || setup.is_dynamic || output.needs_footprint {
            let glow =
                setup.has(Features::FIRELIGHT).then(|| self.effect.light(&self.stage.parts, index, subject.seconds));
            let glow_pulse = glow.flatten().map_or(1.0, |glow| glow.pulse());
            let answers = Answers { space, glow_pulse, lighting: self.context.lighting };
            self.part.prepared.behavior.write(subject, &answers, &mut output);
        }
        let draft = output.draft;
        Some(Draft { submesh: self.at_detail(sighting, draft.submesh), ..draft })
    }

    /// Tells the budget of the item that is listed next.
    fn add_splats(&mut self, sighting: &Sighting, subject: &Subject<'_>, draft: &Draft) {
        let (setup, object) = (&subject.part.setup, subject.object);
        if self.scratch.splats.is_empty() {
            let is_known = draft.likely_footprint.overlap(Footprint::SCREEN) > 0.0;
            let footprint =
                if is_known || draft.footprint != Footprint::SCREEN { draft.likely_footprint } else { draft.footprint };
            self.scratch.splats.push(Splat::usual(
                footprint,
                setup.layers,
                !setup.surface.blend.commutes(),
                draft.opacity,
            ));
        }
        let (distance, first) = (object.origin().distance(self.view.eye), self.scratch.more_drafts.len() as u32);
        let distance = if setup.is_everywhere { 0.0 } else { distance };
        for (number, splat) in (first..).zip(self.scratch.splats.drain(..)) {
            let key = (object.sequence, sighting.part_index, number);
            self.budget.add(Splat { distance, ..splat }, key, self.frame.items.len() as u32, setup.is_screen);
        }
    }

    #[inline]
    fn list(&mut self, sighting: &Sighting, index: usize, subject: &Subject<'_>, draft: Draft) {
        if draft.count == 0 || draft.opacity <= 0.0 {
            return;
        }
        if self.stage.max_layers().is_some() {
            self.add_splats(sighting, subject, &draft);
        }
        let (Draft { record, count, opacity, submesh, depth, footprint, segments, .. }, object) =
            (draft, subject.object);
        let is_block = self.joins_blocks(subject);
        let (has_key, commutes) = (subject.part.setup.common.loose_order, subject.part.setup.surface.blend.commutes());
        let is_loose = has_key && commutes;
        let depth = if has_key && !commutes { far_end_of_band(depth, sighting.part_index) } else { depth };
        let tolerance = || (LOOSE_RADIUS * subject.part.radius(object.max_scale)).max(LOOSE_DEPTH * depth);
        let bulk = self.bulk.map(|bulk| {
            let dense = bulk.dense.transformed(&subject.placement.transform);
            self.frame.bulks.push(Bulk {
                origin: object.origin(),
                radius: bulk.radius * object.max_scale,
                dense,
                ..bulk
            });
            self.frame.bulks.len() as u32 - 1
        });
        self.frame.items.push(Item {
            part: sighting.part,
            submesh,
            record,
            count,
            is_block,
            opacity,
            object: index as u32,
            sequence: object.sequence,
            depth,
            depth_tolerance: if is_loose { tolerance() } else { 0.0 },
            footprint,
            is_screen: subject.part.setup.is_screen,
            segments,
            bulk,
        });
    }
}

/// With `loose_order`, what covers is drawn at the far end of its band of depths, part by part. So it stays behind the
/// rest of its own effect.
fn far_end_of_band(depth: f32, part_index: u32) -> f32 {
    const BANDS_PER_OCTAVE: f32 = 3.0;
    let end = ((depth.max(1.0).log2() * BANDS_PER_OCTAVE).ceil() / BANDS_PER_OCTAVE).exp2();
    end * (1.01 - 1e-4 * part_index as f32)
}

/// An object's own planes, and then the world's.
fn write_planes(subject: &Subject<'_>, space: Option<&FreeSpace>, output: &mut Output<'_>) {
    /// Everything is far in front of it.
    const NO_PLANE: PlaneRecord = PlaneRecord { equation: [0.0, 0.0, 0.0, 1e4] };
    let (mut planes, mut plane_count) = ([NO_PLANE; MAX_PLANES], 0.0);
    for (plane, equation) in planes.iter_mut().zip(subject.planes(space)) {
        (plane.equation, plane_count) = (equation.into(), plane_count + 1.0);
    }
    output.write(&WallsRecord { plane_count, ..WallsRecord::default() });
    output.write_elements(0, &planes);
}
