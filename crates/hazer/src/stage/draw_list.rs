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
    rank: u32,
    /// The object's place in the stage's dense array.
    object: u32,
    part: PartId,
    blend: BlendState,
    trimmed: bool,
    after: u32,
}

/// The draws of one view. Keep it from frame to frame.
#[derive(Debug, Default)]
pub struct DrawList {
    view: ViewUniform,
    items: Vec<Item>,
    draws: Vec<Draw>,
    instances: Vec<u8>,
}

impl DrawList {
    /// Plans a frame.
    ///
    /// `others` holds the view depths of the host's own transparent objects, far to near, if the
    /// host wants to draw them among the effects. No draw then spans one of them.
    pub fn build(&mut self, stage: &Stage, view: &View, setting: Setting, others: &[f32]) {
        self.view = view.uniform();
        self.items.clear();
        self.draws.clear();
        self.instances.clear();
        self.items.reserve(stage.part_copies);
        self.draws.reserve(stage.part_copies);
        self.instances.reserve(Self::most_instance_bytes(stage));
        self.cull(stage, view, setting);
        self.sort(others, setting.savings);
        self.batch(stage, setting.savings);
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
        self.items.iter().map(|item| stage.objects.keys_as_slice()[item.object as usize])
    }

    fn cull(&mut self, stage: &Stage, view: &View, setting: Setting) {
        let (culls, saves_all) = (setting.savings != Savings::None, setting.savings == Savings::All);
        let pixels_at_one_metre = view.clip_from_view.y_axis.y.abs() * self.view.size.y / 2.0;
        let frustum = Frustum::new(Mat4::from_cols_array(&self.view.clip_from_world));
        let (eye, depth_plane) = (Vec3A::from(self.view.eye), Vec4::from(self.view.depth_plane));
        for (index, object) in stage.objects.values_as_slice().iter().enumerate() {
            let placement = &object.placement;
            if placement.layers & view.layers == 0 {
                continue;
            }
            for (rank, (id, part)) in stage.parts_of(object).enumerate() {
                let bounds = part.bounds(placement);
                let phase = object.phase(part);
                if (culls && !frustum.may_hold(&bounds))
                    || (saves_all && part.is_invisible(object.tint(), phase, &bounds, eye))
                {
                    continue;
                }
                let pixels = || {
                    let distance = if self.view.orthographic > 0.0 { 1.0 } else { bounds.center().distance(eye) };
                    2.0 * bounds.half_size().max_element() * pixels_at_one_metre / distance
                };
                let trimmed = saves_all && part.is_worth_trimming(phase, pixels);
                self.items.push(Item {
                    // Adding zero makes −0 tie with 0.
                    depth: depth_plane.dot(placement.transform.translation.extend(1.0)) - placement.order + 0.0,
                    sequence: object.sequence,
                    rank: rank as u32,
                    object: index as u32,
                    part: id,
                    blend: part.resources().variant.under(setting).blend,
                    trimmed,
                    after: 0,
                });
            }
        }
    }

    fn sort(&mut self, others: &[f32], savings: Savings) {
        if !others.is_empty() {
            for item in &mut self.items {
                item.after = others.partition_point(|&other| other >= item.depth) as u32;
            }
        }
        let commute = |a: &Item, b: &Item| a.blend == b.blend && a.blend.commutes() && savings == Savings::All;
        // A field of lamps needs no order by depth at all.
        if !self.items.is_sorted_by(commute) {
            self.items.sort_unstable_by(|a, b| {
                b.depth.total_cmp(&a.depth).then_with(|| (a.sequence, a.rank).cmp(&(b.sequence, b.rank)))
            });
        }
        for run in self.items.chunk_by_mut(commute) {
            run.sort_unstable_by_key(|item| (item.after, item.part, item.trimmed, item.object));
        }
    }

    fn batch(&mut self, stage: &Stage, savings: Savings) {
        let objects = stage.objects.values_as_slice();
        for run in self
            .items
            .chunk_by(|a, b| (a.part, a.trimmed, a.after) == (b.part, b.trimmed, b.after) && savings == Savings::All)
        {
            let part = &stage.parts[run[0].part];
            let has_contacts = part.resources().variant.features.contains(Features::CONTACT);
            let start = self.instances.len();
            for item in run {
                let object = &objects[item.object as usize];
                let rows = Mat4::from(object.placement.transform).transpose();
                self.instances.extend_from_slice(bytemuck::bytes_of(&Instance {
                    row_x: rows.x_axis.to_array(),
                    row_y: rows.y_axis.to_array(),
                    row_z: rows.z_axis.to_array(),
                    tint: object.tint().to_array(),
                    phase: object.phase(part),
                }));
                if has_contacts {
                    let [first, second, third] =
                        object.placement.contacts.map(|plane| plane.unwrap_or(Plane::NOWHERE).to_array());
                    self.instances.extend_from_slice(bytemuck::bytes_of(&Contacts { first, second, third }));
                }
            }
            let bytes = start..self.instances.len();
            self.draws.push(Draw {
                part: run[0].part,
                trimmed: run[0].trimmed,
                bytes,
                count: run.len() as u32,
                after: run[0].after,
            });
        }
    }
}
