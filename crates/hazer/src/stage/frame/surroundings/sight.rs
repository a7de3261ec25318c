//! Whether each lamp can be seen.
//!
//! One ray answers that. A moving camera puts every answer in doubt, so a frame has a budget of
//! rays, which goes to the lamps by their size on screen. A lamp that has just come into view is
//! asked at once.

use glam::Vec3;

use crate::stage::ObjectId;
use crate::stage::object::Object;
use crate::world::Probe;

/// Lamps that are asked again in one frame, at most.
const LAMPS_PER_FRAME: f32 = 160.0;
/// A halo comes or goes within this many seconds.
const FADE_SECONDS: f32 = 0.12;
/// A camera that moves farther than this many metres in a frame has cut to another place.
const LONGEST_STEP: f32 = 4.0;

/// What a view knows of one lamp.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lamp {
    /// Its object's id and stamp, the eye's count of moves and the world's revision, when it was asked.
    id: ObjectId,
    stamp: u64,
    revision: u64,
    eye_moves: u32,
    /// The last frame that looked at it.
    frame: u32,
    /// It is asked again when this reaches 1.
    credit: f32,
    is_seen: bool,
    /// How much of its halo shows.
    pub shown: f32,
}

#[derive(Debug, Default)]
pub(super) struct Sight {
    eye: Vec3,
    eye_moves: u32,
    frame: u32,
    seconds: f64,
    /// How far a halo can fade in this frame.
    fade_step: f32,
    credit_per_weight: f32,
    /// The sum of the weights of the lamps in doubt, and their number, in this frame so far.
    doubt: (f32, f32),
}

impl Sight {
    pub fn begin(&mut self, eye: Vec3, seconds: f64) {
        let has_cut = eye.distance(self.eye) > LONGEST_STEP;
        self.frame = self.frame.wrapping_add(if has_cut { 2 } else { 1 });
        self.eye_moves = self.eye_moves.wrapping_add(u32::from(eye != self.eye));
        // While time stands still, as in an editor, nothing could fade.
        self.fade_step = if seconds > self.seconds { (seconds - self.seconds) as f32 / FADE_SECONDS } else { 1.0 };
        let (weight, lamps) = std::mem::take(&mut self.doubt);
        self.credit_per_weight = if lamps <= LAMPS_PER_FRAME { f32::INFINITY } else { LAMPS_PER_FRAME / weight };
        (self.eye, self.seconds) = (eye, seconds);
    }

    /// Brings a lamp at `place` up to date, and returns how much of its halo shows.
    #[inline]
    pub fn look_at(
        &mut self,
        lamp: &mut Lamp,
        object: &Object,
        place: Vec3,
        probe: &Probe<'_>,
        eye_for: impl Fn(Vec3) -> Vec3,
    ) -> f32 {
        let is_followed = lamp.id == object.id && lamp.frame.wrapping_add(1) == self.frame;
        let has_moved = lamp.stamp != object.stamp || lamp.eye_moves != self.eye_moves;
        if has_moved || lamp.revision != probe.revision() {
            let weight = (object.instance.size / place.distance(self.eye)).clamp(1e-4, 1.0);
            self.doubt = (self.doubt.0 + weight, self.doubt.1 + 1.0);
            lamp.credit += weight * self.credit_per_weight;
            // The first frame of a move knows no budget yet, and must not ask them all.
            let is_due = lamp.credit >= 1.0 && (self.credit_per_weight.is_finite() || self.doubt.1 <= LAMPS_PER_FRAME);
            if is_due || !is_followed {
                if has_moved || probe.has_changed_near(eye_for(place), place, 0.0, lamp.revision) {
                    lamp.is_seen = probe.reaches(place, eye_for(place), object.instance.size);
                }
                *lamp = Lamp {
                    id: object.id,
                    stamp: object.stamp,
                    revision: probe.revision(),
                    eye_moves: self.eye_moves,
                    ..*lamp
                };
            }
            if is_due || !is_followed || !lamp.credit.is_finite() {
                // Lamps of one weight must not all come due in one frame.
                lamp.credit =
                    if is_due && lamp.credit < 2.0 { lamp.credit - 1.0 } else { (self.doubt.1 * 0.618).fract() };
            }
        }
        let step = if is_followed { self.fade_step } else { 1.0 };
        lamp.shown += (f32::from(lamp.is_seen) - lamp.shown).clamp(-step, step);
        lamp.frame = self.frame;
        lamp.shown
    }
}
