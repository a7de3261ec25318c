//! Guesses how many fragments an emitter shades. Its footprint is mostly empty, so a few particles stand for all.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::sparks::Sparks;
use crate::part::{Splat, Subject};
use crate::view::{Footprint, ViewContext};

const SAMPLES: usize = 12;

pub(super) fn splat(sparks: &Sparks, subject: &Subject<'_>, view: &ViewContext, strength: f32) -> Splat {
    let (setup, size) = (&subject.part.setup, subject.object.size());
    let (starts, mut footprint, mut area) = (&setup.mesh.data().positions, Footprint::NOTHING, 0.0);
    for sample in 0..SAMPLES {
        let along = (sample as f32 + 0.5) / SAMPLES as f32;
        let [tilt, pace, span] = [0.618, 0.755, 0.57].map(|step| (step * sample as f32 + 0.5).fract());
        let seconds = if setup.is_burst() { subject.life.age } else { span * sparks.lifetime };
        let spent = seconds / (sparks.lifetime * (1.0 - sparks.variety * pace));
        let width = sparks.size
            * size
            * (1.0 - 0.35 * sparks.variety)
            * (1.0 + (sparks.growth - 1.0) * spent.min(1.0) * (2.0 - spent.min(1.0)));
        let width =
            width.max(sparks.min_pixels / view.pixels_per_metre(subject.object.origin().distance(view.eye).max(1e-3)));
        let length = width + sparks.stretch * sparks.speed * size * (-sparks.drag * seconds).exp();

        let flight = sparks.flight(seconds);
        let tilt = Vec2::from_angle((sparks.angle * (sparks.hollow + (1.0 - sparks.hollow) * tilt)).to_radians());
        let direction = (Vec2::from_angle(TAU * along) * tilt.y).extend(tilt.x).xzy();
        let local =
            starts[(along * starts.len() as f32) as usize] + direction * flight.thrown * (1.0 - sparks.variety * span);
        let center = Vec3A::from(subject.object.transform_point(local)) + Vec3A::Y * flight.rise.max(0.0) * size;
        let own = view.disc_footprint(center - view.eye, (width * length / PI).sqrt());
        footprint = footprint.union(own);
        // It stands for many, which do not all end at once.
        area += own.overlap(Footprint::SCREEN) * (4.0 - 3.0 * spent).clamp(0.0, 1.0);
    }
    let count = (starts.len() / 4) as f32 * subject.life.strength / SAMPLES as f32;
    Splat::usual(footprint, count * area / footprint.overlap(Footprint::SCREEN).max(1e-9), sparks.cover > 0.0, strength)
}
