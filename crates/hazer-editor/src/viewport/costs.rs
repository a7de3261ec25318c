//! Counts fragments now and then: the whole view's, and then each object's, one pass at a time.

use std::collections::{BTreeSet, HashMap};

use eframe::egui;
use hazer::{ObjectId, View};
use hazer_studio::Viewer;
use hazer_studio::profile::{Cost, PendingCosts, PendingProfile};

use super::visibility::Visibility;

/// Seconds between counts of the whole view, unless the heat map is shown.
const INTERVAL: f64 = 1.0;

#[derive(Default)]
pub(crate) struct Costs {
    /// `None` until the first count is back from the GPU.
    pub total: Option<Cost>,
    /// See [`Viewer::estimated_layers`].
    pub estimated_layers: Option<[f32; 2]>,
    pub heat_map: Option<egui::TextureHandle>,
    /// The stage's objects, by their indices.
    ids: Vec<ObjectId>,
    /// Those that are not hidden.
    shown: Vec<ObjectId>,
    objects: HashMap<ObjectId, Cost>,
    /// Those whose turn has yet to come.
    uncounted: Vec<ObjectId>,
    pending_total: Option<PendingProfile>,
    pending_objects: Option<PendingCosts>,
    next_total: f64,
    next_sweep: f64,
}

impl Costs {
    pub fn of(&self, object: usize) -> Option<&Cost> {
        self.objects.get(self.ids.get(object)?)
    }

    /// Counts stay until they are made anew, unless objects have come or gone.
    pub(crate) fn follow(&mut self, viewer: &Viewer, visibility: &Visibility) {
        if self.ids.len() != viewer.stage.objects().len() {
            *self = Self { total: self.total, heat_map: self.heat_map.take(), ..Self::default() };
        }
        self.ids = viewer.stage.objects().collect();
        // A hidden object keeps its last count, and so its row in a sorted list.
        let shown: BTreeSet<ObjectId> =
            (0..).zip(&self.ids).filter(|&(index, _)| visibility.shows(index)).map(|(_, &id)| id).collect();
        self.uncounted.retain(|id| shown.contains(id));
        self.shown = shown.into_iter().collect();
        self.next_sweep = 0.0;
    }

    pub(crate) fn count(&mut self, context: &egui::Context, viewer: &mut Viewer, view: &View, as_heat_map: bool) {
        self.estimated_layers = viewer.estimated_layers();
        if let Some(profile) = self.pending_total.as_ref().and_then(PendingProfile::poll) {
            (self.pending_total, self.total) = (None, Some(profile.total));
            self.heat_map = as_heat_map.then(|| {
                let pixels =
                    profile.heat().map(|[red, green, blue]| egui::Color32::from_rgb(red, green, blue)).collect();
                let image = egui::ColorImage::new(profile.size.map(|side| side as usize), pixels);
                context.load_texture("heat map", image, egui::TextureOptions::LINEAR)
            });
        }
        if let Some(costs) = self.pending_objects.as_ref().and_then(PendingCosts::poll) {
            self.pending_objects = None;
            self.objects.extend(costs);
        }
        let now = context.input(|input| input.time);
        if self.pending_total.is_none() && (as_heat_map || now >= self.next_total) {
            (self.pending_total, self.next_total) = (Some(viewer.start_profile(view)), now + INTERVAL);
        }
        if self.uncounted.is_empty() && now >= self.next_sweep {
            self.uncounted.clone_from(&self.shown);
        }
        if self.pending_objects.is_none() && !self.uncounted.is_empty() {
            (self.pending_objects, self.next_sweep) =
                (Some(viewer.start_costs(view, &mut self.uncounted)), now + INTERVAL);
        }
    }
}
