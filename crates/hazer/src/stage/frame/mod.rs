//! Turns a stage and a view into instanced draws: culled, far to near, and batched.
//!
//! This is the per-frame path. It reserves room for the whole stage, so it allocates only after
//! the stage has grown, never because the camera moved.

mod batches;
mod blocks;
mod cull;
mod footprint;
mod instances;
mod item;
mod ranking;
mod rows;
mod surroundings;
mod ties;
mod tiles;
mod upload;

use std::ops::Range;

use self::batches::Batches;
use self::blocks::Summaries;
use self::cull::Culler;
use self::instances::Instances;
use self::item::{Item, Sighted};
use self::surroundings::Surroundings;
use self::ties::MOST_EXTRA_ITEMS;
pub use self::upload::Upload;
use super::{ObjectId, PartId, Scenery, StagedPart};
use crate::View;
use crate::geometry::Form;
use crate::shader::{PassTraits, ShaderVariant, ViewUniform};

/// Copies of one part that are drawn in one call.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// The part.
    pub part: PartId,
    /// The triangles of its geometry that are drawn.
    pub form: Form,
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
    summaries: Summaries,
    sighted: Sighted,
    surroundings: Surroundings,
    batches: Batches,
    instances: Instances,
    draws: Vec<Draw>,
}

impl StagedPart {
    /// The shader that draws it in that view and pass.
    pub fn variant_in(&self, view: &View, pass: PassTraits) -> ShaderVariant {
        self.resources().variant.under(pass, view.features())
    }
}

impl DrawList {
    /// Plans a frame.
    ///
    /// `others` holds the view depths of the host's own transparent objects, far to near, if the
    /// host wants to draw them among the effects. No draw then spans one of them.
    pub fn build(&mut self, scenery: &Scenery, view: &View, pass: PassTraits, others: &[f32]) {
        self.view = view.uniform();
        self.summaries.follow(scenery);
        let probe = scenery.world.probe();
        if probe.knows_all_walls() {
            self.view.halo_depth = view.nearest_depth();
        }
        hold(&mut self.sighted.items, scenery.part_copies + MOST_EXTRA_ITEMS);
        Culler::new(view, &self.view, pass, !probe.is_empty()).find_all(scenery, &self.summaries, &mut self.sighted);
        self.surroundings.follow(scenery, &probe, view, &self.view, &mut self.sighted.items);
        drop(probe);
        self.batches.arrange(scenery, view, &self.view, others, &mut self.sighted);

        self.draws.clear();
        hold(&mut self.draws, scenery.part_copies + MOST_EXTRA_ITEMS);
        self.instances.begin(scenery, &self.surroundings);
        for items in self.sighted.items.chunk_by(|a, b| a.batch == b.batch) {
            let Item { part, after, form, .. } = items[0];
            let bytes = self.instances.write(scenery, &self.surroundings, items, &self.sighted);
            let form = items.iter().fold(form, |form, item| form.with(item.form));
            let count = bytes.len() / scenery.parts[part].resources().variant.instance_layout().stride();
            self.draws.push(Draw { part, form, bytes, count: count as u32, after });
        }
        self.instances.finish();
    }

    /// The view, as shaders read it.
    pub fn view(&self) -> &ViewUniform {
        &self.view
    }

    /// The draws, in order.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    /// The instance buffer.
    pub fn instances(&self) -> &Upload {
        &self.instances.buffer
    }

    /// The table of objects: an RGBA float texture, [`OBJECT_TABLE_WIDTH`](crate::shader::OBJECT_TABLE_WIDTH)
    /// wide, that vertex shaders look up. It may be empty.
    pub fn table(&self) -> &Upload {
        self.instances.table()
    }

    /// The object of each instance, in the order drawn. Some may have been despawned since.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.draws.iter().flat_map(|draw| self.instances.owners(draw.part, draw.bytes.clone()))
    }
}

/// Makes room for `capacity` entries in all.
fn hold<T>(list: &mut Vec<T>, capacity: usize) {
    list.reserve(capacity.saturating_sub(list.len()));
}
