//! Turns a stage and a view into instanced draws: culled, far to near, and batched.
//!
//! This is the per-frame path. It reserves room for the whole stage, so it allocates only after
//! the stage has grown, never because the camera moved.

use std::ops::Range;

use glam::{Mat4, Vec3A, Vec4};

use super::{ObjectId, PartId, Stage};
use crate::shader::{BlendState, Contacts, Features, Instance, Setting, ViewUniform};
use crate::view::Frustum;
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

/// One visible part of one object.
#[derive(Clone, Copy, Debug)]
struct Item {
    /// Metres before the camera, less the object's `order`.
    depth: f32,
    sequence: u32,
    /// The part's place in its effect.
    rank: u16,
    blend: BlendState,
    slot: Slot,
}

/// All that an item's draw and instance depend on, in the order that commuting items sort by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    after: u32,
    part: PartId,
    trimmed: bool,
    /// The object's place in the stage's dense array.
    object: u32,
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
}

impl DrawList {
    /// Plans a frame.
    ///
    /// `others` holds the view depths of the host's own transparent objects, far to near, if the
    /// host wants to draw them among the effects. No draw then spans one of them.
    ///
    /// Returns whether [`instances`](Self::instances) differs from the last frame's.
    pub fn build(&mut self, stage: &Stage, view: &View, setting: Setting, others: &[f32]) -> bool {
        fn hold<T>(list: &mut Vec<T>, capacity: usize) {
            list.reserve(capacity.saturating_sub(list.len()));
        }
        self.view = view.uniform();
        self.items.clear();
        hold(&mut self.items, stage.part_copies);
        hold(&mut self.slots, stage.part_copies);
        hold(&mut self.draws, stage.part_copies);
        hold(&mut self.instances, Self::most_instance_bytes(stage));
        let needs_no_order = self.cull(stage, view, setting);
        self.sort(others, setting.savings, needs_no_order);

        let slots = self.items.iter().map(|item| item.slot);
        let made_from = Some((stage.revision, setting.savings));
        if std::mem::replace(&mut self.made_from, made_from) == made_from
            && slots.clone().eq(self.slots.iter().copied())
        {
            return false;
        }
        self.slots.clear();
        self.slots.extend(slots);
        self.batch(stage, setting.savings);
        true
    }

    /// The most that [`instances`](Self::instances) can hold for this stage, from any view.
    pub fn most_instance_bytes(stage: &Stage) -> usize {
        let stride = |&id: &PartId| -> usize {
            stage.parts[id].resources().variant.instance_layout().iter().map(|layout| layout.size).sum()
        };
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
        self.slots.iter().map(|slot| stage.objects.keys_as_slice()[slot.object as usize])
    }

    /// Returns whether the items need no order by depth: a field of lamps needs none.
    fn cull(&mut self, stage: &Stage, view: &View, setting: Setting) -> bool {
        let (culls, saves_all) = (setting.savings != Savings::None, setting.savings == Savings::All);
        let pixels_at_one_metre = view.clip_from_view.y_axis.y.abs() * self.view.size.y / 2.0;
        let frustum = Frustum::new(Mat4::from_cols_array(&self.view.clip_from_world));
        let (eye, depth_plane) = (Vec3A::from(self.view.eye), Vec4::from(self.view.depth_plane));
        let (objects, mut first, mut blends) = (stage.objects.values_as_slice(), 0, 0_u8);
        // Copies are mostly spawned together, so a part is looked up once for many.
        for copies in objects.chunk_by(|a, b| a.effect == b.effect) {
            for (rank, (id, part)) in stage.parts_of(&copies[0]).enumerate() {
                let (blend, before) = (part.resources().variant.under(setting).blend, self.items.len());
                for (index, object) in (first..).zip(copies).filter(|(_, object)| object.layers & view.layers != 0) {
                    // A sphere settles most objects, and the box only those on an edge.
                    let (origin, radius) = (object.origin(), part.radius[0] * object.stretch + part.radius[1]);
                    let (clearance, distance) = (frustum.clearance(origin), Vec3A::from_vec4(origin).distance(eye));
                    let bounds = || part.bounds(&object.placement);
                    if culls && clearance < radius && (clearance < -radius || !frustum.may_hold(&bounds())) {
                        continue;
                    }
                    let is_unfaded = distance - radius >= part.unfaded[0] && distance + radius <= part.unfaded[1];
                    if saves_all && part.is_invisible(object, if is_unfaded { 1.0 } else { part.fade(&bounds(), eye) })
                    {
                        continue;
                    }
                    let pixels = || {
                        2.0 * radius * pixels_at_one_metre / if self.view.orthographic > 0.0 { 1.0 } else { distance }
                    };
                    self.items.push(Item {
                        // Adding zero makes −0 tie with 0.
                        depth: depth_plane.dot(origin) - object.order + 0.0,
                        sequence: object.sequence,
                        rank: rank as u16,
                        blend,
                        slot: Slot {
                            after: 0,
                            part: id,
                            trimmed: saves_all && part.is_worth_trimming(object.phase(part), pixels),
                            object: index,
                        },
                    });
                }
                blends |= u8::from(self.items.len() > before) << blend as u8;
            }
            first += copies.len() as u32;
        }
        saves_all && blends.count_ones() <= 1 && self.items.first().is_none_or(|item| item.blend.commutes())
    }

    fn sort(&mut self, others: &[f32], savings: Savings, needs_no_order: bool) {
        if !others.is_empty() {
            for item in &mut self.items {
                item.slot.after = others.partition_point(|&other| other >= item.depth) as u32;
            }
        }
        if needs_no_order {
            return self.items.sort_unstable_by_key(|item| item.slot);
        }
        self.items.sort_unstable_by(|a, b| {
            b.depth.total_cmp(&a.depth).then_with(|| (a.sequence, a.rank).cmp(&(b.sequence, b.rank)))
        });
        for run in self.items.chunk_by_mut(|a, b| a.blend == b.blend && a.blend.commutes() && savings == Savings::All) {
            run.sort_unstable_by_key(|item| item.slot);
        }
    }

    fn batch(&mut self, stage: &Stage, savings: Savings) {
        self.draws.clear();
        self.instances.clear();
        let objects = stage.objects.values_as_slice();
        let joins = |a: &Slot, b: &Slot| {
            (a.part, a.trimmed, a.after) == (b.part, b.trimmed, b.after) && savings == Savings::All
        };
        for run in self.slots.chunk_by(joins) {
            let (Slot { after, part: id, trimmed, .. }, start) = (run[0], self.instances.len());
            let part = &stage.parts[id];
            let has_contacts = part.resources().variant.features.contains(Features::CONTACT);
            for object in run.iter().map(|slot| &objects[slot.object as usize]) {
                self.instances
                    .extend_from_slice(bytemuck::bytes_of(&Instance { phase: object.phase(part), ..object.instance }));
                if has_contacts {
                    let [first, second, third] =
                        object.placement.contacts.map(|plane| plane.unwrap_or(Plane::NOWHERE).to_array());
                    self.instances.extend_from_slice(bytemuck::bytes_of(&Contacts { first, second, third }));
                }
            }
            self.draws.push(Draw {
                part: id,
                trimmed,
                bytes: start..self.instances.len(),
                count: run.len() as u32,
                after,
            });
        }
    }
}
