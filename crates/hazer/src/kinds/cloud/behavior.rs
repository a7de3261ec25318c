//! A cloud's record, and its part in the queries of the world.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::fill::{Filling, STAGES};
use super::hidden;
use super::medium::{CloudMedium, Handover};
use super::puffs::{Moment, Puff, Puffs};
use super::shells::{self, DIRECTIONS, SHELLS, SPHERE, ShellRecord};
use crate::geometry::Submesh;
use crate::kinds::card::Card;
use crate::math::safe_recip;
use crate::part::{
    Answers, Behavior, Conditions, Confinement, Flight, FreeSpace, MediumSlot, Output, PartState, Region,
    ShadowSamples, Site, Splat, Subject, Survey, UniformWriter,
};
use crate::shader::{Block, Storage, gpu_struct};
use crate::surfaces::smoke::{SmokeModel, SmokeOpacity};
use crate::view::{Extent, Footprint};
use crate::world::RayCaster;
use crate::{Bounds, Smoke};

/// Of a cloud that has shells: its cards, and the outermost shell behind those.
const CARDS: Submesh = Submesh(1);
const CARDS_AND_SHELL: Submesh = Submesh(2);

/// A confined cloud floods this many times its volume, since its cards reach past that.
const FLOODED_VOLUMES: f32 = 3.0;
/// A floor that is tilted by less than this cosine lies under all of a cloud's puffs.
const LEVEL: f32 = 0.9;
/// Less than this changes no 8-bit pixel.
const MIN_SHELL_OPACITY: f32 = 0.001;
/// Laying out this many nodes takes as long as one ray.
const NODES_PER_RAY: usize = 25;

gpu_struct! {
    pub(super) struct CloudUniform {
        scatter: f32,
        /// How far it is carried in all its life.
        drift: Vec3,
        roll: f32,
        center_height: f32,
        per_radius: f32,
        foot_and_per_height: Vec2,
    }
}

gpu_struct! {
    struct CloudRecord {
        /// The address of its puffs' entries. It is 0 where the world has moved none.
        entries: f32,
        /// That of the weights of its shells and then of each puff, while it has shells or the stage has a budget.
        weights: f32,
        /// The address of its shells' vertices, and how many shells it has.
        shells: f32,
        shell_count: f32,
        /// With `trim_hidden`: its largest puff, relative to its origin.
        core_center: Vec3,
        core_radius: f32,
        /// Its puffs' rims are drawn in to this vertex alpha. See [`Puffs::outer_ring`].
        min_outline: f32,
        rim_per_outline: f32,
        /// The largest puff's index, and what multiplies its opacity.
        core_index: f32,
        core_gain: f32,
        /// See [`Handover::trimming`].
        trimming: f32,
        padding: Vec3,
    }
}

gpu_struct! {
    struct EntryRecord {
        /// How far the world has moved one puff.
        displacement: Vec3,
        /// The detour that it has taken, in cells.
        detour: f32,
    }
}

gpu_struct! {
    struct WeightRecord {
        /// Multiplies the opacity of one puff's card.
        factor: f32,
        /// What the budget leaves of it.
        kept: f32,
        /// Multiplies its outline and its opacity, for the puffs that have gone.
        thickening: f32,
        padding: f32,
    }
}

pub(super) const BLOCKS: &[Block] = &[
    Block::of::<CloudRecord>("placed", Storage::Record),
    Block::of::<EntryRecord>("entry", Storage::Array("placed_entries")),
    Block::of::<WeightRecord>("weight", Storage::Array("placed_weights")),
    Block::of::<ShellRecord>("shell", Storage::Array("placed_shells")),
];

#[derive(Debug)]
pub(super) struct Cloud {
    pub card: Card,
    pub model: Arc<SmokeModel>,
    pub puffs: Arc<Puffs>,
    pub filling: Filling,
    pub has_shells: bool,
}

impl Cloud {
    fn material(&self) -> &Smoke {
        &self.model.keys
    }

    fn duration(&self) -> f32 {
        self.material().common.life.duration.unwrap_or(0.0)
    }

    /// Over that many seconds, or all of it if it is over sooner.
    pub fn flight(&self, seconds: f32) -> Flight {
        let (material, seconds) =
            (self.material(), self.duration().min(seconds) * (1.0 + self.material().scatter / 2.0));
        Flight { rise: material.rise * seconds, per_wind: material.wind_fraction() * seconds, ..Flight::default() }
    }

    fn now(&self, subject: &Subject<'_>) -> Moment {
        let drift = self.material().drift(subject.part.conditions.wind) * (subject.life.age * subject.object.size());
        let max_scale = subject.object.max_scale * subject.life.size;
        Moment {
            basis: subject.sized_transform().matrix3,
            max_scale,
            phase: subject.part.phase_of(subject.object),
            drift,
        }
    }

    fn placed(
        &self,
        moment: Moment,
        (layout, fraction): (&[Vec4], f32),
        planes: &[Vec4],
    ) -> impl Iterator<Item = Puff> {
        let entries = self.filling.entries(layout, fraction).chain(std::iter::repeat(Vec4::ZERO));
        self.puffs.scattered(moment).zip(entries).map(move |(puff, entry)| puff.displaced(entry, planes))
    }

    /// Around its puffs over its whole life.
    fn swept_bounds(&self, site: &Site, layout: &[Vec4], planes: &[Vec4]) -> Bounds {
        let sizes = self.material().common.life.size.points.iter();
        let peak = sizes.max_by(|a, b| a.1.total_cmp(&b.1)).map(|point| point.0);
        let at = |fraction| self.placed(Moment::new(self.material(), site, fraction), (layout, fraction), planes);
        let puffs = self.filling.fractions.into_iter().chain(peak).flat_map(at);
        puffs.fold(Bounds::EMPTY, |bounds, puff| bounds.union(puff.bounds())).moved(site.transform.translation)
    }

    fn cloud_medium(&self, subject: &Subject<'_>, space: Option<&FreeSpace>) -> CloudMedium {
        let (moment, confinement) = (self.now(subject), Confinement::new(subject, space));
        let puffs = self.placed(moment, (layout_of(space), subject.life.fraction), confinement.planes()).collect();
        let (opacity, keys) = (SmokeOpacity::new(&self.model, subject), (self.material(), self.has_shells));
        CloudMedium::new((subject, moment), (self.puffs.clone(), puffs), (opacity, confinement), keys)
    }

    fn handover(&self, subject: &Subject<'_>, space: Option<&FreeSpace>, output: &Output<'_>) -> Handover {
        let (view, reach) = (output.view, 2.0 * subject.part.radius(subject.object.max_scale));
        let bounds = space.map_or(Bounds::point(subject.object.origin()), |space| space.bounds);
        if !self.has_shells || view.is_orthographic() || bounds.distances_from(view.eye)[0] > reach {
            return Handover::CARDS;
        }
        let confinement = Confinement::new(subject, space);
        let puffs = self.placed(self.now(subject), (layout_of(space), subject.life.fraction), confinement.planes());
        // Shells would fill a small budget by themselves, and cannot shrink. So only a screen keeps any, and only one.
        let thrift = output.max_layers.map_or(0.0, |max| crate::math::smoothstep(2.0, 1.0, max / SHELLS as f32));
        let farther = if subject.part.setup.is_screen { 1.0 } else { (1.0 - thrift).max(1e-3).recip() };
        let mut handover = Handover::at(Vec3::from(view.eye) - subject.origin(), puffs, farther);
        handover.layering *= 1.0 - thrift;
        handover
    }

    /// Appends the weights of its shells and its puffs, and lists the puffs for a budget.
    fn append_weights(&self, medium: &CloudMedium, handover: Handover, output: &mut Output<'_>) {
        let weight = |factor| [WeightRecord { factor, kept: 1.0, thickening: 1.0, padding: 0.0 }];
        output.append(&weight(1.0));
        let radii = medium.trimmed_radii(Vec3::from(output.view.eye) - medium.origin, &handover);
        for (puff, radius) in medium.puffs.iter().zip(radii) {
            let (factor, weight_address) = (handover.card_weight(puff), Some(output.next_address() as u32));
            output.append(&weight(factor));
            if output.max_layers.is_some() && factor > 0.0 {
                let center = Vec3A::from(medium.origin + puff.center) - output.view.eye;
                let footprint = output.view.disc_footprint(center, medium.card_radius * radius);
                let opacity = factor * medium.mean_opacity(center.length());
                output.scratch.splats.push(Splat {
                    footprint,
                    layers: 1.0,
                    opacity,
                    light: 0.0,
                    distance: 0.0,
                    weight_address,
                    shrinks: true,
                });
            }
        }
    }

    /// Appends its shells' vertices, and notes them in its record.
    fn append_shells(
        &self,
        medium: &CloudMedium,
        handover: Handover,
        (record, life_opacity): (&mut CloudRecord, f32),
        output: &mut Output<'_>,
    ) {
        record.shells = output.next_address();
        record.shell_count = if handover.layering > 0.0 { SHELLS as f32 } else { 1.0 };

        let (view, min_distance) = (output.view, output.view.veil_distance());
        let eye = Vec3::from(view.eye) - medium.origin;
        let radii = medium.trimmed_radii(eye, &handover);
        let mut vertices = [[ShellRecord::default(); SHELLS]; DIRECTIONS];
        for (shells, direction) in vertices.iter_mut().zip(SPHERE.vertices.iter().map(|vertex| vertex.position)) {
            // It is in view if one of its triangles is.
            if view.may_see(&Bounds::point(Vec3A::from(direction) * 4.0 * min_distance).grown(1.4 * min_distance)) {
                *shells = medium.shells((eye, &radii), direction, handover);
            }
        }
        let mut is_used = [false; DIRECTIONS];
        for triangle in SPHERE.indices.as_chunks::<3>().0 {
            let shows = triangle.iter().any(|&index| vertices[index as usize][0].opacity > MIN_SHELL_OPACITY);
            triangle.iter().for_each(|&index| is_used[index as usize] |= shows);
        }
        if output.max_layers.is_some() {
            let splat = shells::splat(&vertices, &is_used, record.shell_count, view);
            output.scratch.splats.push(Splat { weight_address: Some(record.weights as u32), ..splat });
        }
        for (shells, is_used) in vertices.into_iter().zip(is_used) {
            // A vertex at the eye leaves its triangles no area. The shader multiplies by its life's opacity again.
            let distance = |shell: &ShellRecord| if is_used { shell.distance.max(min_distance) } else { 0.0 };
            output.append(&shells.map(|it| ShellRecord {
                distance: distance(&it),
                opacity: it.opacity * safe_recip(life_opacity),
                ..it
            }));
        }
    }
}

fn layout_of(space: Option<&FreeSpace>) -> &[Vec4] {
    space.map_or(&[], |space| &space.layout)
}

impl Behavior for Cloud {
    fn write(&self, subject: &Subject<'_>, answers: &Answers<'_>, output: &mut Output<'_>) {
        let (space, handover) = (answers.space, self.handover(subject, answers.space, output));
        let mut record = CloudRecord {
            min_outline: self.puffs.outer_ring.min_outline(self.material(), subject.life.fraction),
            rim_per_outline: self.puffs.outer_ring.rim_per_outline,
            trimming: handover.trimming(),
            ..CloudRecord::default()
        };
        self.card.write_in_flight(subject, answers, &self.flight(subject.life.age), output);
        let up = subject.placement.transform.matrix3.y_axis.normalize_or_zero();
        let turns_puffs_back = |plane: Vec4| Vec3A::from_vec4(plane).dot(up) < LEVEL * plane.truncate().length();
        if !layout_of(space).is_empty() {
            record.entries = output.next_address();
            self.filling.entries(layout_of(space), subject.life.fraction).for_each(|entry| output.append(&[entry]));
        }
        if let Some(index) = self.puffs.core {
            let confinement = Confinement::new(subject, space);
            let mut puffs =
                self.placed(self.now(subject), (layout_of(space), subject.life.fraction), confinement.planes());
            let core = puffs.nth(index).expect("it is one of the puffs");
            (record.core_index, record.core_gain) = (index as f32, hidden::core_gain(subject.life.opacity));
            (record.core_center, record.core_radius) =
                (core.center, core.radius * hidden::solidity(self.material(), subject.life.fraction));
        }
        if output.needs_footprint && (record.entries > 0.0 || subject.planes(space).any(turns_puffs_back)) {
            let confinement = Confinement::new(subject, space);
            let puffs = self.placed(self.now(subject), (layout_of(space), subject.life.fraction), confinement.planes());
            let (centers, radius) = puffs.fold((Bounds::EMPTY, 0.0_f32), |(centers, radius), puff| {
                (centers.union(Bounds::point(puff.center.into())), radius.max(puff.radius))
            });
            let offset = subject.object.origin() - output.view.eye;
            output.draft.footprint = Footprint::NOTHING;
            output.cover(|| Extent::of_box(centers.moved(offset), radius));
        }
        if handover.has_shells() || output.max_layers.is_some() {
            let medium = self.cloud_medium(subject, space);
            record.weights = output.next_address();
            self.append_weights(&medium, handover, output);
            if handover.has_shells() {
                self.append_shells(&medium, handover, (&mut record, subject.life.opacity), output);
                output.draft.footprint = Footprint::SCREEN;
            }
        }
        if self.has_shells && handover.has_cards() && output.view.is_optimized() {
            output.draft.submesh = if handover.has_shells() { CARDS_AND_SHELL } else { CARDS };
        }
        output.write(&record);
    }

    fn write_uniform(&self, conditions: Conditions, uniform: &mut UniformWriter<'_>) {
        uniform.push(&CloudUniform {
            scatter: self.material().scatter,
            drift: self.material().drift(conditions.wind) * self.duration(),
            roll: self.material().roll,
            center_height: self.puffs.mesh_bounds.center().y,
            per_radius: safe_recip(self.puffs.mesh_bounds.half_size().max_element()),
            foot_and_per_height: self.puffs.foot_and_per_height(),
        });
    }

    fn region(&self, _: &PartState, site: &Site, _: &RayCaster<'_>) -> Region {
        let volumes =
            self.filling.fractions.map(|fraction| self.filling.volume(&Moment::new(self.material(), site, fraction)));
        let min_volume = FLOODED_VOLUMES * volumes.into_iter().fold(0.0, f32::max);
        Region { min_volume, ..Region::from_origin(site, self.swept_bounds(site, &[], &[])) }
    }

    fn lay_out(&self, &Survey { site, source, flood, rays, .. }: &Survey<'_>, space: &mut FreeSpace) {
        let origin = Vec3::from(site.transform.translation);
        // A source that only lies on a surface stays where it is.
        let shift = Some(source - origin).filter(|shift| shift.length() > 0.1 * space.lattice.cell).unwrap_or_default();
        let layout = match flood {
            Some(flood) => {
                rays.spend(flood.reached().len() / NODES_PER_RAY);
                self.filling.lay_out((&self.puffs, self.material()), site, flood, shift)
            }
            None => vec![shift.extend(0.0); if shift == Vec3::ZERO { 0 } else { STAGES * self.puffs.all.len() }],
        };
        let ground = space.planes[0].map(|(plane, _)| plane.normal().extend(plane.distance(origin)));
        space.bounds = self.swept_bounds(site, &layout, ground.as_slice());
        if layout.iter().any(|entry| *entry != Vec4::ZERO) {
            space.layout = layout.into();
        }
    }

    fn bounds(&self, subject: &Subject<'_>) -> Bounds {
        let site = Site { wind: subject.part.conditions.wind, ..subject.site() };
        let bounds = self.swept_bounds(&site, &[], Confinement::new(subject, None).planes());
        // Between two stages its puffs leave the straight line a little.
        bounds.grown(0.03 * bounds.half_size().max_element() + subject.part.depth_bias(site.size))
    }

    fn medium(&self, subject: &Subject<'_>, space: Option<&FreeSpace>, slot: &mut MediumSlot) {
        slot.set(self.cloud_medium(subject, space));
    }

    fn lit_bounds(&self, subject: &Subject<'_>, space: Option<&FreeSpace>) -> Bounds {
        let in_the_open = || self.puffs.mesh_bounds.transformed(&subject.placement.transform);
        space.filter(|space| !space.layout.is_empty()).map_or_else(in_the_open, |space| space.bounds)
    }

    /// Each is at one of its puffs, when it has nearly its full size.
    fn shadow_samples(&self, subject: &Subject<'_>, space: Option<&FreeSpace>, seconds_later: f64) -> ShadowSamples {
        let (fraction, origin) =
            (self.filling.fractions[STAGES / 2], subject.origin() + subject.path_offset(seconds_later));
        let (moment, confinement) =
            (Moment::new(self.material(), &subject.site(), fraction), Confinement::new(subject, space));
        let mut samples = [origin; _];
        for (index, puff) in self.placed(moment, (layout_of(space), fraction), confinement.planes()).enumerate() {
            for (slot, sample) in samples[..subject.shadow_sample_count()].iter_mut().enumerate() {
                if self.puffs.sampled[subject.shadow_coordinates(slot)[0] as usize] == index {
                    *sample = space
                        .map_or(origin + puff.center, |space| space.nearest_open(origin + puff.center, puff.detour));
                }
            }
        }
        samples
    }
}
