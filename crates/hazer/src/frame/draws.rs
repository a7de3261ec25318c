//! Orders one view's items among a host's own transparent objects, and makes instanced draws of them.

use std::ops::Range;

use glam::Vec3A;

use super::batches::Batcher;
use super::cross_fade::CrossFader;
use super::data::{Frame, FrameView};
use super::instances::Instances;
use super::loose_order::LooseOrder;
use super::segments::slice_long_items;
use super::sorting::{Entry, MAX_SLICES, Side, Sorter};
use crate::Stage;
use crate::basics::reserve_total;
use crate::geometry::Submesh;
use crate::object::{ObjectId, PartId};
use crate::shader::{ObjectRecord, PassTraits, Table, Texel};

/// Instances of one part that are drawn in one call.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// The part.
    pub part: PartId,
    /// The triangles of its geometry that are drawn.
    pub submesh: Submesh,
    /// The indices of its instances in [`DrawList::instances`].
    pub instances: Range<u32>,
    /// How many of the host's own transparent objects are to be drawn before it.
    pub after: u32,
}

/// This many coarse instances save more than a draw of their own costs.
const MIN_COARSE_DRAW: u32 = 128;

/// The draws of one view. Keep it from frame to frame.
#[derive(Debug, Default)]
pub struct DrawList {
    entries: Vec<Entry>,
    sorter: Sorter,
    cross_fader: CrossFader,
    loose_order: LooseOrder,
    batcher: Batcher,
    instances: Instances,
    draws: Vec<Draw>,
}

impl DrawList {
    /// Plans the draws of one of a frame's views.
    ///
    /// `others` holds the view depths of the host's own transparent objects, far to near, if the
    /// host wants to draw them among the effects. No draw then spans one of them.
    pub fn build(&mut self, frame: &Frame, view: &FrameView, pass: PassTraits, others: &[f32]) {
        self.reserve(frame, view);
        self.list_entries(frame, view, pass, !others.is_empty());
        let commutes =
            |first: &Entry| first.blend.commutes() && self.entries.iter().all(|entry| entry.blend == first.blend);
        if view.is_optimized && others.is_empty() && (view.needs_no_order || self.entries.first().is_none_or(commutes))
        {
            // A field of lamps needs no order at all.
            for (number, entries) in (0..).zip(self.entries.chunk_by_mut(|a, b| a.part == b.part)) {
                batch_by_detail(frame, view, entries, 2 * number);
            }
        } else {
            self.sort(view);
            if !others.is_empty() {
                let after = |depth| others.partition_point(|&other| other >= depth) as u32;
                self.entries.iter_mut().for_each(|entry| entry.after = after(entry.depth));
            }
            self.batcher.batch(view, &mut self.entries);
        }

        self.instances.begin(frame, &self.entries);
        for entries in self.entries.chunk_by(|a, b| a.batch == b.batch) {
            let (Entry { part, after, .. }, geometry) =
                (entries[0], &frame.parts[entries[0].part].resources().geometry);
            let submeshes = entries.iter().map(|entry| view.items[entry.item as usize].submesh);
            let submesh = submeshes.reduce(|a, b| geometry.covering(a, b)).unwrap_or_default();
            self.draws.push(Draw { part, submesh, instances: self.instances.write(frame, view, entries), after });
        }
    }

    /// The draws, in order.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    /// The table of instances, which a vertex shader reads at its instance's index.
    pub fn instances(&self) -> &Table {
        &self.instances.table
    }

    /// For tools: the object of each instance, in the order drawn. It takes what the list was built from, and the
    /// stage as it was then.
    pub fn objects<'a>(
        &'a self,
        stage: &'a Stage,
        frame: &'a Frame,
        view: &'a FrameView,
    ) -> impl Iterator<Item = ObjectId> {
        self.entries.iter().flat_map(move |entry| {
            let (item, effect) = (&view.items[entry.item as usize], stage.effects.get(frame.parts[entry.part].effect));
            let index =
                move |number: u32| (item.object + if item.is_block { entry.first + number } else { 0 }) as usize;
            (0..entry.count).map(move |number| {
                effect.and_then(|it| it.objects.objects().get(index(number))).map(|it| it.id).unwrap_or_default()
            })
        })
    }

    fn reserve(&mut self, frame: &Frame, view: &FrameView) {
        let max_entries = view.items.capacity() + 2 * MAX_SLICES;
        self.entries.clear();
        self.draws.clear();
        reserve_total(&mut self.entries, max_entries);
        reserve_total(&mut self.draws, max_entries);
        self.sorter.reserve(max_entries);
        self.cross_fader.reserve(view.bulks.capacity());
        self.loose_order.reserve(frame.parts.capacity());
        self.batcher.reserve(max_entries, frame.parts.capacity());
    }

    fn list_entries(&mut self, frame: &Frame, view: &FrameView, pass: PassTraits, splits_blocks: bool) {
        let mut first = 0;
        for items in view.items.chunk_by(|a, b| a.part == b.part) {
            let prepared = &frame.parts[items[0].part].prepared;
            let blend = prepared.resources.variant.blend.on_target(pass.hdr);
            for (index, item) in (first..).zip(items) {
                let entry = Entry {
                    depth: item.depth,
                    sequence: item.sequence,
                    side: Side::Itself,
                    own_sequence: item.sequence,
                    item: index,
                    part: item.part,
                    blend,
                    first: 0,
                    count: item.count,
                    opacity: item.opacity,
                    hidden: 0,
                    after: 0,
                    batch: 0,
                };
                if !(item.is_block && splits_blocks) {
                    self.entries.push(entry);
                    continue;
                }
                let records = view.records.texels()[item.record as usize..].chunks(prepared.layout.record_size);
                self.entries.extend((0..item.count).zip(records).map(|(first, record)| {
                    let record: &ObjectRecord =
                        &bytemuck::cast_slice(&record[..size_of::<ObjectRecord>() / size_of::<Texel>()])[0];
                    let depth = Vec3A::from(view.uniform.backward).dot(Vec3A::from(view.uniform.eye) - record.origin());
                    Entry { depth, first, count: 1, ..entry }
                }));
            }
            first += items.len() as u32;
        }
    }

    /// Sorts the entries far to near, and slices those that need it.
    fn sort(&mut self, view: &FrameView) {
        self.sorter.sort(&mut self.entries);
        let sorted = self.entries.len();
        let mut has_changed = self.cross_fader.slice_ties(view, &mut self.entries);
        if view.has_footprints {
            has_changed |= !view.segment_depths.is_empty() && slice_long_items(view, &mut self.entries, sorted);
            has_changed |= self.loose_order.group(&view.items, &mut self.entries[..sorted]);
        }
        if has_changed {
            self.sorter.sort(&mut self.entries);
        }
    }
}

/// Puts one part's entries, which need no order, into that batch. If many are coarse, the others go into the next.
fn batch_by_detail(frame: &Frame, view: &FrameView, entries: &mut [Entry], batch: u32) {
    let geometry = &frame.parts[entries[0].part].resources().geometry;
    let is_coarse = |entry: &Entry| geometry.is_coarse(view.items[entry.item as usize].submesh);
    let splits =
        entries.iter().filter(|entry| is_coarse(entry)).map(|entry| entry.count).sum::<u32>() >= MIN_COARSE_DRAW;
    entries.iter_mut().for_each(|entry| entry.batch = batch + u32::from(splits && !is_coarse(entry)));
    entries.sort_unstable_by_key(|entry| (entry.batch, entry.item));
}
