//! What a view knows of the world around each object that it sees. It asks when an object first
//! comes into view, and again only when that or something near it has moved.

mod air;
mod ground;
mod light;
mod sight;
mod trail;
mod walls;

pub(super) use air::AirSite;
use air::{Outlook, Sun};
use glam::{Affine3A, Vec3};
use ground::GroundMap;
pub(super) use light::LitSite;
use light::{Lights, Subject};
use sight::{Lamp, Sight};
use slotmap::SecondaryMap;
use trail::TrailWalls;
use walls::Walls;

use super::item::Item;
use crate::basics::unique_id;
use crate::shader::{BODY_ROWS, Features, Savings, ViewUniform};
use crate::stage::object::Object;
use crate::stage::{EffectId, ObjectId, PartId, Scenery, StagedPart};
use crate::view::Frustum;
use crate::world::{Among, Probe, World};
use crate::{Bounds, View};

/// Once a frame has cast this many rays, objects that have not moved wait with news of the world.
const RAYS_PER_FRAME: u32 = 1000;
/// No object waits for its rays for more frames than this, however many others take.
const LONGEST_WAIT: u32 = 40;
/// A change of the wind's slope by less than this moves nothing that matters.
const LEAST_CHANGE_OF_LEAN: f32 = 0.03;

/// What is known around one object.
#[derive(Debug, Default)]
pub(super) struct Site {
    /// Changes with what is known.
    pub version: u64,
    id: ObjectId,
    /// The world's revision, the object's transform, and its lean and its parts, when it was asked.
    revision: u64,
    transform: Affine3A,
    lean: Vec3,
    /// Each one's revision and `contact_fade`.
    parts: [Option<(u64, f32)>; 2],
    frames_waited: u32,
    pub walls: Walls,
    pub trail: TrailWalls,
    pub ground: Option<Box<GroundMap>>,
    /// The nearest bodies in a patch of fog.
    pub bodies: [Option<Bounds>; BODY_ROWS],
}

#[derive(Debug, Default)]
pub(super) struct Surroundings {
    world: World,
    /// By each object's index. An effect's parts share them.
    sites: SecondaryMap<EffectId, Vec<Site>>,
    /// With the part's revision. By each object's index, and then by the lamp.
    lamps: SecondaryMap<PartId, (u64, Vec<Lamp>)>,
    sight: Sight,
    /// By each object's index.
    lit: SecondaryMap<PartId, Vec<LitSite>>,
    lights: Lights,
    /// How many pieces of lit air this frame draws, and each object's by its index.
    air: SecondaryMap<PartId, (usize, Vec<AirSite>)>,
    scores: Vec<f32>,
}

impl Surroundings {
    /// Updates what is known of the items, and drops the lamps that are hidden.
    pub fn follow(
        &mut self,
        scenery: &Scenery,
        probe: &Probe<'_>,
        view: &View,
        uniform: &ViewUniform,
        items: &mut Vec<Item>,
    ) {
        self.forget_what_is_gone(scenery, probe);
        self.sight.begin(uniform.eye, scenery.seconds);
        self.lights.begin(&scenery.lighting, view, scenery.seconds);
        let frustum = (view.second_eye.is_none() && view.savings != Savings::None)
            .then(|| Frustum::new(uniform.projections()[0]));
        let outlook = Outlook { probe, sun: Sun::of(&scenery.lighting, view), eye: uniform.eye, frustum };
        for items in items.chunk_by_mut(|a, b| a.part == b.part) {
            let variant = scenery.parts[items[0].part].resources().variant;
            if variant.has(Features::CUT) {
                self.cut(scenery, &outlook, items);
            } else if variant.has(Features::HALO) && !probe.is_empty() {
                self.look_at_lamps(scenery, probe, uniform, items);
            } else if variant.has(Features::WALLS | Features::ON_GROUND) && !probe.is_empty() {
                self.survey(scenery, probe, items);
            }
            if variant.has(Features::LIT) {
                self.light(scenery, probe, items);
            }
        }
        if !probe.is_empty() || !self.air.is_empty() {
            items.retain(|item| item.shown > 0.0);
        }
    }

    fn cut(&mut self, scenery: &Scenery, outlook: &Outlook<'_>, items: &mut [Item]) {
        let (part, copies) = (&scenery.parts[items[0].part], &scenery.effects[items[0].effect].copies);
        let (pieces, sites) = &mut self.air[items[0].part];
        for item in items {
            let index = item.first as usize;
            let own = sites[index].follow(
                outlook,
                part,
                &copies.objects()[index],
                &copies.placements()[index].transform,
                &mut self.scores,
            );
            item.shown *= f32::from(own > 0);
            *pieces += own;
        }
    }

    /// Room for a part's pieces of lit air: those of this frame, or all its copies' in the open.
    pub fn piece_count(&self, part: PartId) -> usize {
        let in_the_open = |sites: &[AirSite]| sites.len() * sites.first().map_or(0, |site| site.beams.len().min(8));
        self.air.get(part).map_or(0, |(pieces, sites)| in_the_open(sites).max(*pieces))
    }

    pub fn air_site(&self, part: PartId, index: usize) -> &AirSite {
        &self.air[part].1[index]
    }

    fn forget_what_is_gone(&mut self, scenery: &Scenery, probe: &Probe<'_>) {
        if !self.world.is_same(&scenery.world) {
            *self = Self { world: scenery.world.clone(), ..Self::default() };
        }
        let is_surveyed =
            |&part: &PartId| scenery.parts[part].resources().variant.has(Features::WALLS | Features::ON_GROUND);
        self.sites.retain(|id, _| {
            !probe.is_empty() && scenery.effects.get(id).is_some_and(|effect| effect.parts.iter().any(is_surveyed))
        });
        let has_lamps = |part: &StagedPart| !part.prepared.lamps.is_empty();
        self.lamps.retain(|id, _| !probe.is_empty() && scenery.parts.get(id).is_some_and(has_lamps));
        self.lit.retain(|id, _| scenery.parts.contains_key(id));
        let is_cut = |part: &StagedPart| part.resources().variant.has(Features::CUT);
        self.air.retain(|id, _| scenery.parts.get(id).is_some_and(is_cut));
        for effect in scenery.effects.values() {
            for &id in effect.parts.iter().filter(|&&id| is_cut(&scenery.parts[id])) {
                let (pieces, sites) = self.air.entry(id).expect("stale keys were removed").or_default();
                sites.resize_with(effect.copies.len(), || AirSite::new(&scenery.parts[id]));
                *pieces = 0;
            }
            for &id in effect.parts.iter().filter(|&&id| scenery.parts[id].resources().variant.has(Features::LIT)) {
                self.lit
                    .entry(id)
                    .expect("stale keys were removed")
                    .or_default()
                    .resize_with(effect.copies.len(), LitSite::default);
            }
        }
    }

    fn light(&mut self, scenery: &Scenery, probe: &Probe<'_>, items: &[Item]) {
        let Item { part: id, effect, .. } = items[0];
        let (part, copies, sites) = (&scenery.parts[id], &scenery.effects[effect].copies, self.sites.get(effect));
        for index in items.iter().map(|item| item.first as usize) {
            let (object, transform) = (&copies.objects()[index], &copies.placements()[index].transform);
            let track = copies.track_for(part, index);
            let (site, lean) =
                (sites.and_then(|sites| sites.get(index)), part.lean_of(transform, copies.velocity(index)));
            let subject = Subject { part, object, transform, site, lean, track };
            self.lit[id][index].follow(&self.lights, probe, &subject);
        }
    }

    pub fn lit_site(&self, part: PartId, index: usize) -> Option<&LitSite> {
        self.lit.get(part)?.get(index)
    }

    pub fn site(&self, effect: EffectId, index: usize) -> Option<&Site> {
        self.sites.get(effect)?.get(index)
    }

    /// How much shows of each lamp of an object that has several.
    pub fn lamps_shown(&self, part: PartId, index: usize, count: usize) -> impl Iterator<Item = f32> {
        let known = self.lamps.get(part).map(|(_, lamps)| &lamps[index * count..][..count]);
        (0..count).map(move |lamp| known.map_or(1.0, |known| known[lamp].shown))
    }

    fn look_at_lamps(&mut self, scenery: &Scenery, probe: &Probe<'_>, view: &ViewUniform, items: &mut [Item]) {
        let (pivots, copies) = (&scenery.parts[items[0].part].prepared.lamps, &scenery.effects[items[0].effect].copies);
        let (revision, lamps) = self.lamps.entry(items[0].part).expect("stale keys were removed").or_default();
        if std::mem::replace(revision, scenery.parts[items[0].part].revision()) != *revision {
            lamps.clear();
        }
        lamps.resize(copies.len() * pivots.len(), Lamp::default());
        // Parallel rays start on the camera's plane.
        let eye_for = |place: Vec3| {
            if view.orthographic > 0.5 {
                place + (view.eye - place).project_onto_normalized(view.backward)
            } else {
                view.eye
            }
        };
        for item in items {
            let object = &copies.objects()[item.first as usize];
            let own = lamps[item.first as usize * pivots.len()..].iter_mut().zip(pivots);
            let shown =
                own.map(|(lamp, &pivot)| self.sight.look_at(lamp, object, object.in_the_world(pivot), probe, eye_for));
            let most = shown.fold(0.0, f32::max);
            // Of several lamps, each has its own share in the table.
            item.shown *= if pivots.len() == 1 { most } else { most.ceil() };
        }
    }

    fn survey(&mut self, scenery: &Scenery, probe: &Probe<'_>, items: &mut [Item]) {
        let (part, effect) = (&scenery.parts[items[0].part], &scenery.effects[items[0].effect]);
        let has = |part: &StagedPart, features| part.resources().variant.has(features);
        let largest = |wanted: &dyn Fn(&StagedPart) -> bool| {
            effect
                .parts
                .iter()
                .map(|&id| &scenery.parts[id])
                .filter(|part| wanted(part))
                // What flies far must not decide which walls its smoke ends at.
                .max_by_key(|part| (part.lingers.is_none(), part.radius(1.0).to_bits()))
        };
        let walled = largest(&|part| {
            has(part, Features::WALLS) && !has(part, Features::HALO | Features::ON_GROUND | Features::TRAIL)
        });
        let lying = largest(&|part| has(part, Features::ON_GROUND));
        let falling = largest(&|part| has(part, Features::WALLS) && part.resources().variant.has_drift());
        let sites = self.sites.entry(items[0].effect).expect("stale keys were removed").or_default();
        sites.resize_with(effect.copies.len(), Site::default);
        for item in items {
            let index = item.first as usize;
            let site = &mut sites[index];
            if let Some(track) = effect.copies.track_for(part, index) {
                site.trail.follow(probe, effect.copies.objects()[index].id, track, item.slack);
                continue;
            }
            let transform = &effect.copies.placements()[index].transform;
            let lean = walled.map_or(Vec3::ZERO, |part| part.lean_of(transform, effect.copies.velocity(index)));
            site.follow(probe, (&effect.copies.objects()[index], transform, lean), [walled, lying, falling]);
            let is_moved = site.walls.move_vertices_of(part, transform.matrix3.y_axis.into());
            let lift = site.ground.as_ref().filter(|_| has(part, Features::ON_GROUND)).map(|ground| ground.most_lift);
            item.slack += lift.unwrap_or(if is_moved { part.slack(&effect.copies.objects()[index]) } else { 0.0 });
        }
    }
}

impl Site {
    /// `walled` is the part to find walls for, `lying` the one to map the ground for, and `falling` sparks that need a floor.
    fn follow(
        &mut self,
        probe: &Probe<'_>,
        (object, transform, lean): (&Object, &Affine3A, Vec3),
        [walled, lying, falling]: [Option<&StagedPart>; 3],
    ) {
        let size = object.instance.size;
        let parts = [walled, lying].map(|part| part.map(|part| (part.revision(), part.common().contact_fade)));
        let is_new = self.id != object.id || self.parts != parts;
        if is_new {
            *self = Self { parts, trail: self.trail, version: unique_id(), ..Self::default() };
        }
        let has_moved = is_new || self.transform != *transform || self.lean.distance(lean) > LEAST_CHANGE_OF_LEAN;
        if !has_moved && self.revision == probe.revision() {
            return;
        }
        if !has_moved && probe.rays() > RAYS_PER_FRAME && self.frames_waited < LONGEST_WAIT {
            self.frames_waited += 1;
            return;
        }
        let around = |part: &StagedPart| part.reach().in_world(transform, lean.length()).grown(part.slack(object));
        if let Some(part) =
            walled.filter(|part| has_moved || probe.has_changed_in(&around(part), self.revision, Among::Everything))
        {
            self.walls = Walls::find(probe, part, transform, lean, size);
            if let Some(sparks) = falling.filter(|sparks| !std::ptr::eq(*sparks, part)) {
                self.walls.add_floor(
                    probe,
                    transform.translation.into(),
                    [part, sparks].map(|part| part.radius(object.stretch)),
                );
            }
            self.lean = lean;
            self.version = unique_id();
        }
        if let Some(part) = lying {
            let (origin, bounds) = (Vec3::from(transform.translation), part.mesh().bounds().transformed(transform));
            let is_on_its_map = self
                .ground
                .as_ref()
                .is_some_and(|map| (map.corner, map.cell) == ground::lattice(&bounds) && map.origin_height == origin.y);
            if is_new
                || (has_moved && !is_on_its_map)
                || probe.has_changed_in(&around(part), self.revision, Among::Level)
            {
                self.ground = GroundMap::find(probe, origin, &bounds, size).map(Box::new);
            }
            self.find_bodies(probe, &around(part));
        }
        (self.id, self.revision, self.transform, self.frames_waited) = (object.id, probe.revision(), *transform, 0);
    }

    fn find_bodies(&mut self, probe: &Probe<'_>, bounds: &Bounds) {
        let distance =
            |body: &Option<Bounds>| body.map_or(f32::INFINITY, |body| body.center().distance(bounds.center()));
        self.bodies = [None; BODY_ROWS];
        for body in probe.bodies_in(bounds).map(Some) {
            let farthest =
                self.bodies.iter_mut().max_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are places");
            if distance(&body) < distance(farthest) {
                *farthest = body;
            }
        }
    }
}
