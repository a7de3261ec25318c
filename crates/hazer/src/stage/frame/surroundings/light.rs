//! The lights on each lit object, and their shadows along it.
//!
//! Its vertices look at the strongest few themselves. The others count as ambient light, and a
//! light passes from one kind to the other by degrees, so none pops.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::Site;
use crate::basics::curve::smoothstep;
use crate::basics::unique_id;
use crate::lighting::safe_color;
use crate::shader::{Features, LAMP_SOFTNESS, MOST_LIGHTS, Row, TRAIL_POINTS};
use crate::stage::motion::Track;
use crate::stage::object::Object;
use crate::stage::stance::bend;
use crate::stage::{ObjectId, StagedPart};
use crate::world::Probe;
use crate::{Bounds, Light, LightShape, Lighting, View};

const MOST_STATIONS: usize = 16;
/// A volume has this many in a line. The middle one stands in both its rows.
const VOLUME_STATIONS: usize = 7;
/// What is farther toward the sun than this many metres casts no shadow.
const SUN_REACH: f32 = 150.0;
/// A shadow comes or goes within this many seconds.
const FADE_SECONDS: f32 = 0.2;
/// While time runs, an object's shadows are looked at again no more often than every so many frames.
const FRAMES_BETWEEN_LOOKS: u32 = 6;
/// Once a frame has cast this many rays, known shadows wait for the next.
const RAYS_PER_FRAME: u32 = 600;
/// Weaker light than this changes no picture.
const FAINTEST: f32 = 1e-4;

/// A view's lights, at its exposure, and how they differ from the last frame's.
#[derive(Debug, Default)]
pub(super) struct Lights {
    ambient: Vec3,
    all: Vec<Lamp>,
    /// The old and the new state of each that has changed.
    changed: Vec<Lamp>,
    has_all_changed: bool,
    frame: u32,
    seconds: f64,
    fade_step: f32,
}

/// A light, as a vertex shader reads it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Lamp {
    /// For a sun, the way to it.
    position: Vec3,
    /// `None` for a sun.
    range: Option<f32>,
    axis: Vec3,
    /// See [`LightShape::cone`].
    cone: [f32; 2],
    color: Vec3,
    is_shadowed: bool,
}

impl Lamp {
    fn new(light: &Light, view: &View) -> Self {
        let color = if light.layers & view.layers == 0 { Vec3::ZERO } else { safe_color(light.color * view.exposure) };
        let (position, range, axis) = match light.shape {
            LightShape::Sun { direction } => (-direction, None, Vec3::ZERO),
            LightShape::Point { position, range } => (position, Some(range), Vec3::ZERO),
            LightShape::Spot { position, range, direction, .. } => (position, Some(range), direction),
        };
        Self { position, range, axis, cone: light.shape.cone(), color, is_shadowed: light.is_shadowed }
    }

    /// Most lamps are far from most objects, and this is the quick way to tell.
    #[inline]
    fn may_reach(&self, center: Vec3, radius: f32) -> bool {
        self.range.is_none_or(|range| center.distance_squared(self.position) < (range + radius) * (range + radius))
    }

    /// About the most of its colour that reaches a ball. For a point, it is the twin of the shader's `strength`.
    fn strength_at(&self, center: Vec3, radius: f32) -> f32 {
        let Some(range) = self.range else { return 1.0 };
        let offset = center - self.position;
        let (distance, [slope, at_right_angles]) = (offset.length().max(1e-6), self.cone);
        let nearest = (distance - radius).max(0.0);
        // The ball's point that lies nearest to the cone's axis.
        let on_axis = self.axis * offset.dot(self.axis).max(0.0);
        let cosine = offset.move_towards(on_axis, radius).normalize_or(self.axis).dot(self.axis);
        let within =
            (1.0 - (nearest / range.max(1e-6)).powi(4)).max(0.0) * (cosine * slope + at_right_angles).clamp(0.0, 1.0);
        within * within / (nearest.max(0.5 * distance).powi(2) + 0.25 * radius * radius + LAMP_SOFTNESS)
    }

    /// Where a ray from `point` toward it ends.
    fn source_for(&self, point: Vec3) -> Vec3 {
        if self.range.is_some() { self.position } else { point + self.position * SUN_REACH }
    }
}

impl Lights {
    pub fn begin(&mut self, lighting: &Lighting, view: &View, seconds: f64) {
        let ambient = safe_color(view.ambient.unwrap_or(lighting.ambient) * view.exposure);
        self.has_all_changed = ambient != self.ambient;
        self.changed.clear();
        self.changed.reserve(2 * self.all.len().max(lighting.lights.len()));
        self.changed.extend(self.all.drain(lighting.lights.len().min(self.all.len())..));
        for (index, light) in lighting.lights.iter().enumerate() {
            let lamp = Lamp::new(light, view);
            match self.all.get_mut(index) {
                Some(old) if *old == lamp => continue,
                Some(old) => self.changed.push(std::mem::replace(old, lamp)),
                None => self.all.push(lamp),
            }
            self.changed.push(lamp);
        }
        self.fade_step = if seconds > self.seconds { (seconds - self.seconds) as f32 / FADE_SECONDS } else { 1.0 };
        (self.ambient, self.seconds, self.frame) = (ambient, seconds, self.frame.wrapping_add(1));
    }
}

/// One of the lights that an object's vertices look at.
#[derive(Clone, Copy, Debug, Default)]
struct Chosen {
    /// Its place among the view's lights.
    index: usize,
    /// With the share of its colour that is not counted as ambient.
    lamp: Lamp,
    /// A bit for each station that it reaches. `None` until that has been asked.
    reaches: Option<u16>,
    /// That answer is in doubt.
    is_stale: bool,
    /// How much of it shows at each station.
    shown: [f32; MOST_STATIONS],
}

/// The light on one part of one object.
#[derive(Clone, Debug, Default)]
pub(in crate::stage::frame) struct LitSite {
    /// Changes with its rows.
    pub version: u64,
    id: ObjectId,
    frame: u32,
    revision: u64,
    part_revision: u64,
    /// Frames since it last had a turn with its shadows.
    frames_waited: u32,
    transform: Affine3A,
    lean: Vec3,
    /// The ball that holds most of it.
    center: Vec3,
    radius: f32,
    ambient: Vec3,
    /// The lights that are not looked at, before any shadow.
    rest: Vec3,
    chosen: [Chosen; MOST_LIGHTS],
    count: usize,
    is_fading: bool,
}

/// One object's part, and what else is known around it.
pub(super) struct Subject<'a> {
    pub part: &'a StagedPart,
    pub object: &'a Object,
    pub transform: &'a Affine3A,
    pub site: Option<&'a Site>,
    pub lean: Vec3,
    pub track: Option<&'a Track>,
}

impl LitSite {
    pub(super) fn follow(&mut self, lights: &Lights, probe: &Probe<'_>, subject: &Subject<'_>) {
        let Subject { part, object, transform, lean, track, .. } = *subject;
        if std::mem::replace(&mut self.part_revision, part.revision()) != part.revision() {
            self.id = ObjectId::default();
        }
        let is_followed = self.id == object.id && self.frame.wrapping_add(1) == lights.frame;
        let has_moved = self.id != object.id
            || self.transform != *transform
            || self.lean.distance(lean) > super::LEAST_CHANGE_OF_LEAN
            || track.is_some();
        if has_moved {
            let bounds = track.map_or_else(|| part.mesh().bounds().transformed(transform), Track::bounds);
            (self.center, self.radius) = (bounds.center().into(), bounds.half_size().max_element());
            (self.transform, self.lean) = (*transform, lean);
            self.count = if is_followed { self.count } else { 0 };
        }
        let matters =
            |lamp: &Lamp| lamp.may_reach(self.center, self.radius) && lamp.strength_at(self.center, self.radius) > 0.0;
        if has_moved || !is_followed || lights.has_all_changed || lights.changed.iter().any(matters) {
            self.choose(lights);
        }
        let (center, radius, revision) = (self.center, self.radius, self.revision);
        for chosen in &mut self.chosen[..self.count] {
            let is_in_the_way = || probe.has_changed_near(center, chosen.lamp.source_for(center), radius, revision);
            chosen.is_stale |= has_moved || (revision != probe.revision() && is_in_the_way());
        }
        let is_its_turn = lights.frame.wrapping_add(object.sequence).is_multiple_of(FRAMES_BETWEEN_LOOKS)
            && (probe.rays() < RAYS_PER_FRAME || self.frames_waited >= super::LONGEST_WAIT);
        self.frames_waited = if is_its_turn { 0 } else { self.frames_waited + 1 };
        let step = if is_followed { lights.fade_step } else { 1.0 };
        self.find_shadows(probe, subject, is_its_turn || step >= 1.0);
        if self.is_fading {
            self.fade(step);
        }
        (self.id, self.frame, self.revision) = (object.id, lights.frame, probe.revision());
    }

    fn choose(&mut self, lights: &Lights) {
        // One more than there is room for, since it says how near the last ones are to leaving.
        let (mut strongest, mut rest) = ([(0.0, 0); MOST_LIGHTS + 1], Vec3::ZERO);
        let as_ambient = |lamp: &Lamp| 0.5 * lamp.color * lamp.strength_at(self.center, 0.0);
        for (index, lamp) in lights.all.iter().enumerate().filter(|(_, lamp)| lamp.may_reach(self.center, self.radius))
        {
            let weight = lamp.strength_at(self.center, self.radius) * lamp.color.max_element();
            if weight > FAINTEST {
                rest += as_ambient(lamp);
                let place = strongest.partition_point(|&(other, _)| other >= weight);
                if place < strongest.len() {
                    strongest[place..].rotate_right(1);
                    strongest[place] = (weight, index);
                }
            }
        }
        let (old, old_count, threshold) = (self.chosen, self.count, strongest[MOST_LIGHTS].0);
        self.count = strongest[..MOST_LIGHTS].partition_point(|&(weight, _)| weight > 0.0);
        for (chosen, &(weight, index)) in self.chosen.iter_mut().zip(&strongest[..self.count]) {
            let (lamp, share) = (lights.all[index], smoothstep(1.0, 0.6, threshold / weight));
            rest -= as_ambient(&lamp) * share;
            // A list that has lost a light has moved the others up.
            let known = &old[..old_count];
            let known = known
                .iter()
                .find(|known| known.lamp.position == lamp.position)
                .or(known.iter().find(|known| known.index == index));
            let known = known.copied().unwrap_or_default();
            let is_stale =
                known.is_stale || (known.lamp.position, known.lamp.is_shadowed) != (lamp.position, lamp.is_shadowed);
            *chosen = Chosen { index, lamp: Lamp { color: lamp.color * share, ..lamp }, is_stale, ..known };
        }
        self.ambient = lights.ambient;
        self.rest = if threshold > 0.0 { rest.max(Vec3::ZERO) } else { Vec3::ZERO };
        self.version = unique_id();
    }

    /// It asks about a light that is new here at once, and about a stale one if `may_ask_again`.
    fn find_shadows(&mut self, probe: &Probe<'_>, subject: &Subject<'_>, may_ask_again: bool) {
        let mut stations = None;
        for chosen in self.chosen[..self.count]
            .iter_mut()
            .filter(|chosen| chosen.reaches.is_none() || (chosen.is_stale && may_ask_again))
        {
            let lamp = chosen.lamp;
            let mut reaches = u16::MAX;
            if lamp.is_shadowed && !probe.is_empty() {
                let stations = stations.get_or_insert_with(|| subject.stations());
                for (bit, &station) in stations[..subject.part.resources().variant.shadow_stations()].iter().enumerate()
                {
                    let is_lit = if lamp.range.is_some() {
                        probe.reaches(lamp.position, station, 1.0)
                    } else {
                        !probe.is_blocked(lamp.source_for(station), station)
                    };
                    reaches &= !(u16::from(!is_lit) << bit);
                }
            }
            if chosen.reaches.is_none() {
                chosen.shown = std::array::from_fn(|bit| f32::from(reaches >> bit & 1));
            }
            self.is_fading |= chosen.reaches != Some(reaches);
            (chosen.reaches, chosen.is_stale) = (Some(reaches), false);
        }
    }

    fn fade(&mut self, step: f32) {
        self.is_fading = false;
        for chosen in &mut self.chosen[..self.count] {
            for (bit, shown) in chosen.shown.iter_mut().enumerate() {
                let goal = f32::from(chosen.reaches.unwrap_or(u16::MAX) >> bit & 1);
                *shown = goal.clamp(*shown - step, *shown + step);
                self.is_fading |= *shown != goal;
            }
        }
        self.version = unique_id();
    }

    /// Appends the rows that `shader/light.wgsl` reads. Those of lights that it lacks are left out.
    pub fn write(&self, rows: &mut Vec<Row>, part: &StagedPart) {
        let (origin, stations) = (Vec3::from(self.transform.translation), part.resources().variant.shadow_stations());
        let chosen = &self.chosen[..self.count];
        // Lights that are not looked at are taken to be as shadowed as those that are.
        let reached = || {
            chosen.iter().flat_map(|chosen| &chosen.shown[..stations]).sum::<f32>()
                / (stations * chosen.len().max(1)) as f32
        };
        let rest = if self.rest == Vec3::ZERO { Vec3::ZERO } else { self.rest * reached() };
        rows.push((self.ambient + rest).extend(self.count as f32).into());
        rows.extend(Lattice::of(part, &self.transform, self.lean).station_planes().map(Row::from));
        for Chosen { lamp, shown, .. } in chosen {
            let place = lamp
                .range
                .map_or(lamp.position.extend(-1.0), |range| (lamp.position - origin).extend(range.max(1e-3).powi(-2)));
            rows.extend([place, lamp.axis.extend(lamp.cone[0]), lamp.color.extend(lamp.cone[1])].map(Row::from));
            rows.extend(shown[..stations].as_chunks::<4>().0);
        }
    }
}

/// Where an object's stations lie, relative to its origin.
struct Lattice {
    first: Vec3,
    /// From one to the next in a line, and from one line to the next.
    steps: [Vec3; 2],
}

impl Lattice {
    fn of(part: &StagedPart, transform: &Affine3A, lean: Vec3) -> Self {
        if part.resources().variant.is_round() {
            let straight = transform.matrix3 * glam::Vec3A::from(part.spine.end - part.spine.start);
            let step = Vec3::from(straight + 0.7 * bend(straight, lean)) / VOLUME_STATIONS as f32;
            return Self { first: transform.matrix3 * part.spine.start + 0.5 * step, steps: [step, Vec3::ZERO] };
        }
        // They spread over the two longest sides of its box, and keep off its thin rim.
        let Bounds { min, max } = part.mesh().bounds();
        let (size, shortest) = (Vec3::from(max - min), (max - min).min_position());
        let steps = [1, 2].map(|turn| transform.matrix3 * (Vec3::AXES[(shortest + turn) % 3] * size / 5.0));
        Self { first: transform.matrix3 * Vec3::from(min.midpoint(max)) - 1.5 * (steps[0] + steps[1]), steps }
    }

    /// They turn a place into the numbers of its station and its line.
    fn station_planes(&self) -> [Vec4; 2] {
        self.steps.map(|step| step.extend(-step.dot(self.first)) / step.length_squared().max(1e-20))
    }
}

impl Subject<'_> {
    /// In the world, and out of its walls and its ground.
    fn stations(&self) -> [Vec3; MOST_STATIONS] {
        let (lattice, variant) = (Lattice::of(self.part, self.transform, self.lean), self.part.resources().variant);
        let margin = 0.15 * self.object.instance.size;
        std::array::from_fn(|index| {
            let (column, row) = ((index % 4) as f32, (index / 4) as f32);
            let at = if variant.is_round() { Vec2::X * (column + 3.0 * row) } else { Vec2::new(column, row) };
            if let Some(track) = self.track {
                return track
                    .position((at.x as usize * TRAIL_POINTS / (VOLUME_STATIONS - 1)).clamp(1, TRAIL_POINTS - 1))
                    + Vec3::Y * margin;
            }
            let mut station =
                Vec3::from(self.object.origin()) + lattice.first + lattice.steps[0] * at.x + lattice.steps[1] * at.y;
            let Some(site) = self.site else { return station };
            for plane in site.walls.planes.iter().flatten() {
                station += plane.normal() * (margin - plane.distance(station)).max(0.0);
            }
            let ground = site.ground.as_ref().filter(|_| variant.has(Features::ON_GROUND));
            ground.map_or(station, |ground| ground.nearest_fog(station))
        })
    }
}
