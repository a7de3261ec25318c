//! Turns a stage and a view into instanced draws: culled, far to near, and batched.
//!
//! This is the per-frame path. It reserves room for the whole stage, so it allocates only after
//! the stage has grown, never because the camera moved.

use std::ops::Range;

use glam::Vec4;

use super::block::{BLOCK, Summary};
use super::cull::{Culler, Item, Slot};
use super::{ObjectId, PartId, Stage};
use crate::shader::{Contacts, Features, Instance, Setting, ViewUniform};
use crate::{Plane, Savings, View};

/// Copies of one part that are drawn in one call.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// The part.
    pub part: PartId,
    /// Whether it uses the part's trimmed mesh.
    pub trimmed: bool,
    /// Its copies' bytes in [`DrawList::instances`].
    pub bytes: Range<usize>,
    /// How many copies there are.
    pub count: u32,
    /// How many of the host's own transparent objects are to be drawn before it.
    pub after: u32,
}

/// The draws of one view. Keep it from frame to frame.
#[derive(Debug, Default)]
pub struct DrawList {
    view: ViewUniform,
    items: Vec<Item>,
    draws: Vec<Draw>,
    instances: Vec<u8>,
    /// What the draws and instances were made from.
    slots: Vec<Slot>,
    made_from: Option<(u64, Savings)>,
    blocks: Vec<Block>,
}

/// What is known of one block of the stage's objects.
#[derive(Debug)]
struct Block {
    summary: Summary,
    /// The stage's count of its moves.
    moves: u64,
    /// That count has changed since the last frame.
    has_moved: bool,
}

impl DrawList {
    /// Plans a frame.
    ///
    /// `others` holds the view depths of the host's own transparent objects, far to near, if the
    /// host wants to draw them among the effects. No draw then spans one of them.
    ///
    /// Returns the bytes of [`instances`](Self::instances) that may differ from the last frame's.
    pub fn build(&mut self, stage: &Stage, view: &View, setting: Setting, others: &[f32]) -> Range<usize> {
        fn hold<T>(list: &mut Vec<T>, capacity: usize) {
            list.reserve(capacity.saturating_sub(list.len()));
        }
        self.view = view.uniform();
        self.items.clear();
        hold(&mut self.items, stage.part_copies);
        hold(&mut self.slots, stage.part_copies);
        hold(&mut self.draws, stage.part_copies);
        hold(&mut self.instances, Self::most_instance_bytes(stage));
        let made_from = Some((stage.revision, setting.savings));
        let is_same_stage = std::mem::replace(&mut self.made_from, made_from) == made_from;
        if !is_same_stage {
            self.blocks.clear();
        }
        self.cull(stage, &Culler::new(view, &self.view, setting));
        self.sort(stage, others, setting.savings);

        let slots = self.items.iter().map(|item| item.slot);
        let is_same_plan = is_same_stage && slots.clone().eq(self.slots.iter().copied());
        if !is_same_plan {
            self.slots.clear();
            self.slots.extend(slots);
            self.batch(stage, setting.savings);
        } else if !self.blocks.iter().any(|block| block.has_moved) {
            return 0..0;
        }
        self.write_instances(stage, is_same_plan)
    }

    /// The most that [`instances`](Self::instances) can hold for this stage, from any view.
    pub fn most_instance_bytes(stage: &Stage) -> usize {
        let stride = |&part: &PartId| instance_size(stage, part);
        stage.effects.values().map(|effect| effect.copies * effect.parts.iter().map(stride).sum::<usize>()).sum()
    }

    /// The view, as shaders read it.
    pub fn view(&self) -> &ViewUniform {
        &self.view
    }

    /// The draws, in order.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    /// The contents of the instance buffer.
    pub fn instances(&self) -> &[u8] {
        &self.instances
    }

    /// The object of each instance, in the order drawn.
    pub fn objects<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = ObjectId> + 'a {
        self.slots.iter().flat_map(|slot| &stage.objects.keys_as_slice()[slot.objects()]).copied()
    }

    fn cull(&mut self, stage: &Stage, culler: &Culler) {
        for (index, (objects, &moves)) in stage.objects.values_as_slice().chunks(BLOCK).zip(&stage.moves).enumerate() {
            let fresh = || Block { summary: Summary::of(objects), moves, has_moved: true };
            match self.blocks.get_mut(index) {
                Some(block) if block.moves == moves => block.has_moved = false,
                Some(block) => *block = fresh(),
                None => self.blocks.push(fresh()),
            }
            culler.add_block(stage, (index * BLOCK) as u32, objects, &self.blocks[index].summary, &mut self.items);
        }
    }

    fn sort(&mut self, stage: &Stage, others: &[f32], savings: Savings) {
        let commute = |a: &Item, b: &Item| a.blend == b.blend && a.blend.commutes() && savings == Savings::All;
        // A field of lamps needs no order by depth.
        let needs_order = !self.items.iter().all(|item| commute(item, &self.items[0]));
        if needs_order || !others.is_empty() {
            self.measure_each(stage, others);
        }
        if needs_order {
            self.items.sort_unstable_by(|a, b| {
                b.depth.total_cmp(&a.depth).then_with(|| (a.sequence, a.rank).cmp(&(b.sequence, b.rank)))
            });
        }
        for run in self.items.chunk_by_mut(commute) {
            run.sort_unstable_by_key(|item| item.slot);
        }
    }

    /// Splits blocks into single objects, in place and in order, and gives each its depth.
    fn measure_each(&mut self, stage: &Stage, others: &[f32]) {
        let (objects, depth_plane) = (stage.objects.values_as_slice(), Vec4::from(self.view.depth_plane));
        let (count, mut end) = (self.items.len(), self.items.iter().map(|item| usize::from(item.slot.count)).sum());
        let Some(&filler) = self.items.first() else { return };
        self.items.resize(end, filler);
        for index in (0..count).rev() {
            let item = self.items[index];
            for place in item.slot.objects().rev() {
                let object = &objects[place];
                // Adding zero makes −0 tie with 0.
                let depth = depth_plane.dot(object.origin()) - object.order + 0.0;
                let after = others.partition_point(|&other| other >= depth) as u32;
                let slot = Slot { after, object: place as u32, count: 1, ..item.slot };
                end -= 1;
                self.items[end] = Item { depth, sequence: object.sequence, slot, ..item };
            }
        }
    }

    fn batch(&mut self, stage: &Stage, savings: Savings) {
        self.draws.clear();
        let joins = |a: &Slot, b: &Slot| {
            (a.part, a.trimmed, a.after) == (b.part, b.trimmed, b.after) && savings == Savings::All
        };
        let mut end = 0;
        for run in self.slots.chunk_by(joins) {
            let (Slot { after, part, trimmed, .. }, start) = (run[0], end);
            let count: u32 = run.iter().map(|slot| u32::from(slot.count)).sum();
            end += count as usize * instance_size(stage, part);
            self.draws.push(Draw { part, trimmed, bytes: start..end, count, after });
        }
        self.instances.resize(end, 0);
    }

    /// Writes all instances, or `only_moved` ones, and returns the bytes from the first to the last.
    fn write_instances(&mut self, stage: &Stage, only_moved: bool) -> Range<usize> {
        let (objects, mut at, mut written) = (stage.objects.values_as_slice(), 0, None);
        for run in self.slots.chunk_by(|a, b| a.part == b.part) {
            let (part, size) = (&stage.parts[run[0].part], instance_size(stage, run[0].part));
            let has_contacts = part.resources().variant.features.contains(Features::CONTACT);
            for slot in run {
                let bytes = at..at + usize::from(slot.count) * size;
                at = bytes.end;
                if only_moved && !self.blocks[slot.object as usize / BLOCK].has_moved {
                    continue;
                }
                written.get_or_insert(bytes.clone()).end = at;
                for (object, bytes) in objects[slot.objects()].iter().zip(self.instances[bytes].chunks_exact_mut(size))
                {
                    let (instance, contacts) = bytes.split_at_mut(size_of::<Instance>());
                    instance.copy_from_slice(bytemuck::bytes_of(&Instance {
                        phase: object.phase(part),
                        ..object.instance
                    }));
                    if has_contacts {
                        let [first, second, third] =
                            object.placement.contacts.map(|plane| plane.unwrap_or(Plane::NOWHERE).to_array());
                        contacts.copy_from_slice(bytemuck::bytes_of(&Contacts { first, second, third }));
                    }
                }
            }
        }
        written.unwrap_or_default()
    }
}

fn instance_size(stage: &Stage, part: PartId) -> usize {
    stage.parts[part].resources().variant.instance_layout().iter().map(|layout| layout.size).sum()
}
