//! What one cloud hides from any eye: its puffs as the cards that the eye would see, and as balls for the shells.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::hidden::{self, Trim};
use super::puffs::{MAX_BULGE, Moment, PROFILE, Puff, Puffs, bulge};
use super::shells::{SHELLS, ShellRecord};
use crate::math::{Ray, safe_recip, smoothstep};
use crate::part::{Confinement, Medium, Setup, Subject};
use crate::surfaces::smoke::SmokeOpacity;
use crate::{Bounds, Smoke};

/// The puffs give way to one shell between these distances from the eye, and the other shells come in between the
/// second pair. They are in radii of the one puff that would look as large as all together.
const HANDOVER: [f32; 2] = [0.95, 0.55];
const LAYERING: [f32; 2] = [0.55, 0.42];
/// The first to go are those that look smaller than this fraction of the largest. Each fades over the second ratio.
const FIRST_TO_GO: f32 = 0.15;
const FADING_RATIO: f32 = 1.35;
/// Shells have no outline, so that distance counts as at least this fraction of the nearest puff's own.
const MIN_OF_NEAREST: f32 = 0.4;
/// Steps of a march. They grow with the distance, and are taken by fours.
const STEPS: usize = 12;
/// It ends at this optical depth.
const OPAQUE_DEPTH: f32 = 5.0;
/// No shell is nearer than this many metres.
const MIN_SHELL_DISTANCE: f32 = 0.2;
/// A puff counts as no more opaque than this, since its optical depth must be finite.
const MAX_OPACITY: f32 = 0.985;

/// An octagon is as large as a disc of this fraction of its radius.
const OCTAGON: f32 = 0.95;

/// It allocates nothing for a usual cloud.
type PuffList = SmallVec<[Puff; 12]>;

/// How a cloud is drawn for one eye. Its farthest puffs give way first, since the others hide them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handover {
    /// Relative to the object's origin.
    eye: Vec3,
    /// In 0..1.
    progress: f32,
    /// A puff that looks smaller than this is in the shells.
    min_apparent_size: f32,
    /// At 0 the outermost shell has all that the cards do not, and at 1 each has a third.
    pub layering: f32,
}

#[inline]
fn apparent_size(puff: &Puff, eye: Vec3) -> f32 {
    (puff.radius * puff.radius / puff.center.distance_squared(eye).max(1e-12)).min(1e3)
}

impl Handover {
    pub const CARDS: Self = Self { eye: Vec3::ZERO, progress: 0.0, min_apparent_size: 0.0, layering: 0.0 };

    /// The eye counts as `farther` times as far away as it is.
    pub fn at(eye: Vec3, puffs: impl Iterator<Item = Puff>, farther: f32) -> Self {
        let sizes = puffs.map(|puff| apparent_size(&puff, eye));
        let (sum, max) = sizes.fold((0.0_f32, 0.0_f32), |(sum, max), size| (sum + size, max.max(size)));
        let distance = sum.sqrt().recip().max(MIN_OF_NEAREST / max.sqrt());
        let distance = distance * farther;
        let progress = ((distance - HANDOVER[0]) / (HANDOVER[1] - HANDOVER[0])).clamp(0.0, 1.0);
        let fraction = FIRST_TO_GO * (8.0 * progress).min(1.0) + (1.0 - FIRST_TO_GO) * progress;
        Self {
            eye,
            progress,
            min_apparent_size: fraction * max,
            layering: smoothstep(LAYERING[0], LAYERING[1], distance),
        }
    }

    pub fn has_cards(&self) -> bool {
        self.progress < 1.0
    }

    /// The strength of `trim_hidden`. From inside, no puff hides another.
    pub fn trimming(&self) -> f32 {
        1.0 - self.progress
    }

    pub fn has_shells(&self) -> bool {
        self.progress > 0.0
    }

    /// What multiplies the opacity of a puff's card.
    #[inline]
    pub fn card_weight(&self, puff: &Puff) -> f32 {
        match self.progress {
            0.0 => 1.0,
            1.0 => 0.0,
            _ => smoothstep(1.0, FADING_RATIO, apparent_size(puff, self.eye) / self.min_apparent_size),
        }
    }
}

#[derive(Debug)]
pub(super) struct CloudMedium {
    pub origin: Vec3,
    pub puffs: PuffList,
    /// A puff's whole card is as large as a disc of this fraction of its radius.
    pub card_radius: f32,
    shapes: Arc<Puffs>,
    setup: Arc<Setup>,
    opacity: SmokeOpacity,
    confinement: Confinement,
    /// Relative to the origin.
    bounds: Bounds,
    /// From the world into a card's axes.
    per_card_size: Vec2,
    /// Its middle, and how many tiles its first layer has rolled for each metre from there.
    middle: Vec3,
    roll: f32,
    /// See [`hidden`].
    core_solidity: f32,
    core_gain: f32,
    min_outline: f32,
    distance_scale: f32,
    has_shells: bool,
    /// A puff's mean optical depth, from its middle to its rim.
    depths: [f32; PROFILE],
}

impl CloudMedium {
    pub fn new(
        (subject, moment): (&Subject<'_>, Moment),
        (shapes, puffs): (Arc<Puffs>, PuffList),
        (opacity, confinement): (SmokeOpacity, Confinement),
        (material, has_shells): (&Smoke, bool),
    ) -> Self {
        let (basis, ring) = (moment.basis, shapes.outer_ring);
        let min_outline = ring.min_outline(material, subject.life.fraction);
        let per_radius = safe_recip(shapes.mesh_bounds.half_size().max_element() * basis.x_axis.length());
        Self {
            origin: subject.origin(),
            card_radius: OCTAGON * (1.0 - min_outline * ring.rim_per_outline),
            core_gain: hidden::core_gain(subject.life.opacity),
            min_outline,
            bounds: puffs.iter().map(Puff::bounds).fold(Bounds::EMPTY, Bounds::union),
            per_card_size: Vec2::new(basis.x_axis.length() * basis.determinant().signum(), basis.y_axis.length())
                .recip(),
            middle: basis * (Vec3::Y * shapes.mesh_bounds.center().y) + 0.75 * moment.drift,
            core_solidity: hidden::solidity(material, subject.life.fraction),
            roll: material.roll * subject.life.fraction.sqrt() * per_radius,
            distance_scale: subject.part.distance_scale(subject.object.size()),
            depths: shapes.outline.map(|outline| -(1.0 - opacity.mean(outline, 0.5).min(MAX_OPACITY)).ln()),
            setup: subject.part.setup.clone(),
            puffs,
            shapes,
            opacity,
            confinement,
            has_shells,
        }
    }

    /// How much a puff at that distance hides, on average over its card.
    pub fn mean_opacity(&self, distance: f32) -> f32 {
        let rings = (0..)
            .zip(self.depths)
            .map(|(ring, depth)| Vec2::new(depth / (1.0 + depth / 2.0), 1.0).min(Vec2::ONE) * ring as f32);
        let sums: Vec2 = rings.sum();
        sums.x / sums.y * self.setup.common.distance_fade([distance / self.distance_scale; 2])
    }

    /// What the largest puff hides of another, from an eye that is relative to the origin.
    #[inline]
    fn trim(&self, puff: &Puff, eye: Vec3, handover: &Handover) -> Trim {
        let Some(core) = self.shapes.core.map(|index| &self.puffs[index]) else { return Trim::NONE };
        let (to_eye, to_core) = ((eye - puff.center).normalize_or(Vec3::Z), (core.center - puff.center) / puff.radius);
        let right = Vec3::Y.cross(to_eye).normalize_or(Vec3::X);
        let axes = [right * self.per_card_size.x.signum(), to_eye.cross(right), to_eye];
        Trim::new(
            axes.map(|axis| axis.dot(to_core)).into(),
            self.core_solidity * core.radius / puff.radius,
            handover.trimming(),
        )
    }

    /// How much of a card or a shell at that distance covers what is `length` away. It is as soft as on a wall.
    #[inline]
    fn before_end(&self, distance: f32, length: f32) -> f32 {
        smoothstep(0.0, 1.0, (length - distance) * safe_recip(self.setup.common.contact_fade * self.distance_scale))
    }

    fn through_cards(&self, eye: Vec3, direction: Vec3, length: f32, handover: &Handover) -> f32 {
        let mut transmittance = 1.0;
        for (index, (puff, image)) in self.puffs.iter().zip(self.shapes.images()).enumerate() {
            let to_center = puff.center - eye;
            let (squared, ahead) = (to_center.length_squared(), to_center.dot(direction));
            let distance = squared / ahead;
            if !(ahead > 0.0
                && distance - puff.radius < length
                && distance * distance - squared < puff.radius * puff.radius)
            {
                continue;
            }
            let (offset, center_distance) = (direction * distance - to_center, squared.sqrt());
            let right = to_center.cross(Vec3::Y).normalize_or(Vec3::X);
            let up = right.cross(to_center) / center_distance;
            let on_card = Vec2::new(offset.dot(right), offset.dot(up)) * self.per_card_size / puff.scale;
            let Some((uv, _)) = image.at(on_card) else { continue };
            let Some((_, outline)) = image.at(self.trim(puff, eye, handover).undo(on_card)) else { continue };
            let in_cloud = (puff.center + offset - puff.displacement - self.middle).reject_from_normalized(direction);
            let rolled = Vec2::new(-in_cloud.dot(right) * self.per_card_size.x.signum(), in_cloud.dot(up)) * self.roll;
            let (thickening, gain) =
                if self.shapes.core == Some(index) { (hidden::CORE_THICKENING, self.core_gain) } else { (1.0, 1.0) };
            let outline = self.min_outline + (outline - self.min_outline) * thickening;
            let opacity = gain * self.opacity.at((uv + puff.uv_shift, outline), rolled, 0.5);
            if opacity > 0.0 {
                let fade = self.setup.common.distance_fade([center_distance / self.distance_scale; 2]);
                let distance = distance - bulge(puff.radius, offset.length() / puff.radius).min(MAX_BULGE * distance);
                let visibility = self.confinement.visibility(eye + direction * distance, puff.detour);
                transmittance *=
                    1.0 - opacity * handover.card_weight(puff) * fade * visibility * self.before_end(distance, length);
                if transmittance < 0.004 {
                    return 0.0;
                }
            }
        }
        transmittance
    }

    /// For each puff: the radius of a whole one that is as large as what [`trim`](Self::trim) leaves.
    pub fn trimmed_radii(&self, eye: Vec3, handover: &Handover) -> SmallVec<[f32; 12]> {
        self.puffs.iter().map(|puff| puff.radius * self.trim(puff, eye, handover).area().sqrt()).collect()
    }

    /// The vertex of each shell in one direction from an eye, the outermost first. They hold what the cards do not.
    ///
    /// `radii` are [those from that eye](Self::trimmed_radii).
    pub fn shells(&self, (eye, radii): (Vec3, &[f32]), direction: Vec3, handover: Handover) -> [ShellRecord; SHELLS] {
        // The part of the line in each puff, the optical depth of each metre of that, and the puff's index.
        let mut chords = SmallVec::<[(f32, f32, f32, u32); 12]>::new();
        let (mut near, mut far, mut closest) = (f32::INFINITY, 0.0_f32, (f32::INFINITY, 0.0));
        for ((index, puff), &radius) in (0..).zip(&self.puffs).zip(radii) {
            let (ahead, weight) = ((puff.center - eye).dot(direction), handover.card_weight(puff));
            let miss = ((puff.center - eye).length_squared() - ahead * ahead).max(0.0) / (radius * radius).max(1e-12);
            let half = radius * (1.0 - miss).max(0.0).sqrt();
            if half > 0.0 && ahead + half > 0.0 && weight < 1.0 {
                let at = (miss.sqrt() * (PROFILE - 1) as f32).min(PROFILE as f32 - 1.001);
                let [inner, outer] = [0, 1].map(|step| self.depths[at as usize + step]);
                let mut depth = inner + (outer - inner) * (at - (at as usize) as f32);
                if weight > 0.0 {
                    depth += (1.0 - weight * (1.0 - (-depth).exp())).ln();
                }
                chords.push((ahead - half, ahead + half, depth / (2.0 * half), index));
                (near, far) = (near.min((ahead - half).max(0.0)), far.max(ahead + half));
            } else if miss < closest.0 {
                closest = (miss, ahead);
            }
        }
        if chords.is_empty() {
            return [ShellRecord { distance: closest.1.max(MIN_SHELL_DISTANCE), ..ShellRecord::default() }; SHELLS];
        }

        let end = |step: usize| near + (far - near) * (step * step) as f32 / (STEPS * STEPS) as f32;
        // The optical depth up to the end of each step, and the puff that adds most in it.
        let (mut depths, mut thickest) = ([0.0; STEPS + 1], [0; STEPS]);
        for first in (0..STEPS).step_by(4) {
            if depths[first] > OPAQUE_DEPTH {
                let reached = depths[first];
                depths[first..].fill(reached);
                break;
            }
            let [starts, ends] = [0, 1].map(|side| Vec4::from([0, 1, 2, 3].map(|step| end(first + step + side))));
            let (mut sums, mut most, mut indices) = (Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
            for &(enters, leaves, per_metre, index) in &chords {
                let depth =
                    (ends.min(Vec4::splat(leaves)) - starts.max(Vec4::splat(enters))).max(Vec4::ZERO) * per_metre;
                (sums, most, indices) = (
                    sums + depth,
                    most.max(depth),
                    Vec4::select(depth.cmpgt(most), Vec4::splat(index as f32), indices),
                );
            }
            for lane in 0..4 {
                let (step, middle) = (first + lane, eye + direction * starts[lane].midpoint(ends[lane]));
                thickest[step] = indices[lane] as usize;
                depths[step + 1] =
                    depths[step] + sums[lane] * self.confinement.visibility(middle, self.puffs[thickest[step]].detour);
            }
        }
        let total = 1.0 - (-depths[STEPS]).exp();
        let share = total * handover.layering / SHELLS as f32;
        std::array::from_fn(|shell| {
            let before = share * (SHELLS - 1 - shell) as f32;
            let after = if shell == 0 { total } else { before + share };
            let depth = -(1.0 - before.midpoint(after)).ln();
            let step = depths[1..STEPS].iter().filter(|&&it| it < depth).count();
            let t = ((depth - depths[step]) / (depths[step + 1] - depths[step]).max(1e-6)).min(1.0);
            ShellRecord {
                distance: (end(step) + (end(step + 1) - end(step)) * t).max(MIN_SHELL_DISTANCE),
                opacity: (after - before) / (1.0 - before),
                detour: self.puffs[thickest[step]].detour,
                shadow_sample: self.shapes.all[thickest[step]].shadow_sample,
            }
        })
    }
}

impl Medium for CloudMedium {
    fn transmittance(&self, from: Vec3, to: Vec3) -> f32 {
        let (eye, (direction, length)) = (from - self.origin, (to - from).normalize_and_length());
        if Ray::between(eye, to - self.origin).intersect_box(self.bounds.min, self.bounds.max, 1.0).is_none() {
            return 1.0;
        }
        let handover =
            if self.has_shells { Handover::at(eye, self.puffs.iter().copied(), 1.0) } else { Handover::CARDS };
        let mut transmittance =
            if handover.has_cards() { self.through_cards(eye, direction, length, &handover) } else { 1.0 };
        if handover.has_shells() {
            for ShellRecord { distance, opacity, detour, .. } in
                self.shells((eye, &self.trimmed_radii(eye, &handover)), direction, handover)
            {
                if opacity > 0.0 && distance < length {
                    let visibility = self.confinement.visibility(eye + direction * distance, detour);
                    transmittance *= 1.0 - opacity * visibility * self.before_end(distance, length);
                }
            }
        }
        transmittance
    }
}
