//! How an object has moved of late: the speed that its flames feel, and the way that its trail lies along.
//!
//! Both are worked out exactly for a straight move from one frame's place to the next's, so they are the same
//! at any frame rate.

use glam::{Vec2, Vec3};

use crate::Bounds;
use crate::basics::curve::smoothstep;
use crate::shader::{Row, TRAIL_POINTS};

/// A flame follows its holder's speed as a spring does: with this decay a second, and these radians a second.
const DAMPING: f32 = 5.0;
const SWING: f32 = 10.0;
/// By then the spring is at rest.
pub(super) const SETTLING_SECONDS: f64 = 1.4;
/// A step is a teleport if it is an object's size longer than this speed, or three times its last, would take it.
const FASTEST_START: f32 = 60.0;
/// A trail appears between these speeds, in sizes of its object a second.
const TRAILING_SPEEDS: [f32; 2] = [0.25, 1.2];
/// A trail's distances start over after this many of its object's sizes, where 32 bits still hold a texel.
const LONGEST_WAY: f64 = 30_000.0;

/// An object at one moment.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    seconds: f64,
    position: Vec3,
    /// How far it has come, in its own sizes.
    distance: f64,
    /// Counts teleports.
    leg: u32,
    speed: f32,
    /// The spring: the velocity that it shows, and how fast that changes.
    felt: [Vec3; 2],
}

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    position: Vec3,
    leg: u32,
    distance: f64,
    /// How strongly its source burned.
    strength: f32,
}

/// Where an object was at even ticks of the stage's clock, so that no point ever slides.
#[derive(Clone, Debug)]
pub(super) struct Track {
    tick: f64,
    /// By their tick, in a ring.
    points: [Point; TRAIL_POINTS],
    newest: i64,
    head: Point,
    since_newest: f32,
    size: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Motion {
    before: Mark,
    now: Mark,
    pub track: Option<Track>,
    pub last_moved: f64,
}

impl Motion {
    /// Of an object that has stood there until `seconds`, and whose trail has that strength and lasts so long, if it has one.
    pub fn new(seconds: f64, position: Vec3, strength: f32, trail_seconds: Option<f32>) -> Self {
        let (mark, point) =
            (Mark { seconds, position, ..Mark::default() }, Point { position, strength, ..Point::default() });
        let track = trail_seconds.map(Track::tick_of).map(|tick| Track {
            tick,
            points: [point; TRAIL_POINTS],
            newest: (seconds / tick).floor() as i64,
            head: point,
            since_newest: 0.0,
            size: 1.0,
        });
        Self { before: mark, now: mark, track, last_moved: seconds }
    }

    pub fn seconds(&self) -> f64 {
        self.now.seconds
    }

    pub fn velocity(&self) -> Vec3 {
        self.now.felt[0]
    }

    /// Begins a frame. [`reach`](Self::reach) must follow, and may do so more than once.
    pub fn begin(&mut self, seconds: f64) {
        (self.before, self.now.seconds) = (self.now, seconds);
    }

    /// Says how far it has come so far, for a pattern that does not depend on when the following began.
    pub fn set_distance(&mut self, distance: f64) {
        (self.before.distance, self.now.distance) = (distance, distance);
    }

    /// Says where this frame has it, with that size. `strength_at` gives its trail's at a moment.
    pub fn reach(&mut self, position: Vec3, size: f32, strength_at: impl Fn(f64) -> f32) {
        let (before, seconds) = (self.before, self.now.seconds);
        let (step, span) = (position - before.position, (seconds - before.seconds) as f32);
        let is_jump = step.length() > size + span * (FASTEST_START * size).max(3.0 * before.speed)
            || (span <= 0.0 && step != Vec3::ZERO);
        let velocity = if is_jump || span <= 0.0 { Vec3::ZERO } else { step / span };
        self.now = Mark {
            seconds,
            position,
            distance: before.distance + f64::from(velocity.length() * span / size),
            leg: before.leg.wrapping_add(is_jump.into()),
            // One frame at rest, as between two steps of physics, must not make the next step a teleport.
            speed: if span > 0.0 {
                (step.length() / span).max(before.speed * (-10.0 * span).exp())
            } else {
                before.speed
            },
            felt: spring(before.felt, velocity / size.sqrt(), span),
        };
        if step != Vec3::ZERO {
            self.last_moved = seconds;
        }
        if let Some(track) = &mut self.track {
            track.follow(&before, &self.now, size, strength_at);
        }
    }

    /// Breaks its trail here.
    pub fn jump_to(&mut self, position: Vec3) {
        self.before = Mark { position, leg: self.now.leg.wrapping_add(1), ..self.now };
        self.now = self.before;
    }

    pub fn shift(&mut self, offset: Vec3) {
        self.before.position += offset;
        self.now.position += offset;
        for point in self.track.iter_mut().flat_map(|track| track.points.iter_mut().chain([&mut track.head])) {
            point.position += offset;
        }
    }
}

fn spring([value, rate]: [Vec3; 2], goal: Vec3, seconds: f32) -> [Vec3; 2] {
    let (off, turned) = (value - goal, Vec2::from_angle(SWING * seconds) * (-DAMPING * seconds).exp());
    [
        goal + off * turned.x + (rate + off * DAMPING) * (turned.y / SWING),
        rate * turned.x - (rate * DAMPING + off * (DAMPING * DAMPING + SWING * SWING)) * (turned.y / SWING),
    ]
}

impl Track {
    /// Seconds between the points of a trail that lasts so long.
    pub fn tick_of(trail_seconds: f32) -> f64 {
        f64::from(trail_seconds) / (TRAIL_POINTS - 2) as f64
    }

    fn follow(&mut self, from: &Mark, to: &Mark, size: f32, strength_at: impl Fn(f64) -> f32) {
        let (ticks, first) = (to.seconds / self.tick, (from.seconds / self.tick).floor() as i64 + 1);
        (self.newest, self.since_newest, self.size) = (ticks.floor() as i64, (ticks - ticks.floor()) as f32, size);
        for tick in first.max(self.newest + 1 - TRAIL_POINTS as i64)..=self.newest {
            let seconds = tick as f64 * self.tick;
            let share = if from.leg == to.leg {
                ((seconds - from.seconds) / (to.seconds - from.seconds)).clamp(0.0, 1.0)
            } else {
                1.0
            };
            self.points[tick.rem_euclid(TRAIL_POINTS as i64) as usize] = Point {
                position: from.position.lerp(to.position, share as f32),
                leg: to.leg,
                distance: from.distance + (to.distance - from.distance) * share,
                strength: strength_at(seconds),
            };
        }
        self.head =
            Point { position: to.position, leg: to.leg, distance: to.distance, strength: strength_at(to.seconds) };
    }

    /// The share of a tick since its newest point.
    pub fn since_newest(&self) -> f32 {
        self.since_newest
    }

    pub fn newest(&self) -> i64 {
        self.newest
    }

    /// From its source backward.
    #[inline]
    fn point(&self, index: usize) -> &Point {
        if index == 0 {
            &self.head
        } else {
            &self.points[(self.newest + 1 - index as i64).rem_euclid(TRAIL_POINTS as i64) as usize]
        }
    }

    /// Its mean speed over about that many seconds, in sizes of its object a second. A teleport adds nothing.
    pub fn speed_over(&self, seconds: f64) -> f32 {
        let ticks = ((seconds / self.tick) as usize).clamp(1, TRAIL_POINTS - 2);
        let step = |index: usize| {
            let (newer, older) = (self.point(index), self.point(index + 1));
            if newer.leg == older.leg { newer.distance - older.distance } else { 0.0 }
        };
        let way = (0..ticks).map(step).sum::<f64>() + step(ticks) * f64::from(1.0 - self.since_newest);
        (way / (ticks as f64 * self.tick)) as f32
    }

    pub fn position(&self, index: usize) -> Vec3 {
        self.point(index).position
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.points.iter().chain([&self.head]).map(|point| point.position)).expect("it has points")
    }

    /// Appends the rows that `trail.wgsl` reads.
    pub fn write(&self, rows: &mut Vec<Row>) {
        let points: [&Point; TRAIL_POINTS] = std::array::from_fn(|index| self.point(index));
        let lap = (self.head.distance / LONGEST_WAY).floor() * LONGEST_WAY;
        rows.extend(
            points.map(|point| (point.position - self.head.position).extend((point.distance - lap) as f32).to_array()),
        );
        let strengths: [f32; TRAIL_POINTS] = std::array::from_fn(|index| {
            let (newer, own, older) =
                (points[index.saturating_sub(1)], points[index], points[(index + 1).clamp(2, TRAIL_POINTS - 1)]);
            let speed = ((newer.distance - own.distance).max(own.distance - older.distance) / self.tick) as f32;
            let is_unbroken = newer.leg == own.leg && older.leg == own.leg && (index > 0 || points[1].leg == own.leg);
            let strength =
                own.strength * smoothstep(TRAILING_SPEEDS[0], TRAILING_SPEEDS[1], speed) * f32::from(is_unbroken);
            if (self.newest - index as i64) % 2 == 0 { strength } else { -strength }
        });
        rows.extend(strengths.as_chunks::<4>().0);
        rows.push(self.latest_ends(&points).map(|distance| (distance - lap) as f32));
    }

    /// How far its source had come when it last started or stopped, and the three times before.
    fn latest_ends(&self, points: &[&Point; TRAIL_POINTS]) -> [f64; 4] {
        let rests_between = |newer: &Point, older: &Point| {
            (newer.distance - older.distance) < f64::from(TRAILING_SPEEDS[0]) * self.tick
        };
        // The newest step is left out, since it is shorter than a tick.
        let changes =
            points[1..].windows(3).filter(|run| rests_between(run[0], run[1]) != rests_between(run[1], run[2]));
        let first_step = self.head.distance > points[1].distance && rests_between(points[1], points[2]);
        let mut ends = first_step.then_some(points[1]).into_iter().chain(changes.map(|run| run[1]));
        std::array::from_fn(|_| ends.next().map_or(-LONGEST_WAY, |point| point.distance))
    }
}
