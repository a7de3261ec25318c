//! What its object's age makes of a part. Nothing here has a memory, so any moment can be drawn directly.

use glam::Vec3;

use super::history::{History, Remains};
use super::{Placement, StagedPart};
use crate::Manner;
use crate::basics::curve::smoothstep;
use crate::shader::{Aging, Features};

/// With reduced flashing, a flash keeps this share of its light, which is no flash by WCAG 2.3.1.
const TAMED_FLASH: f32 = 0.08;
/// And a fireball starts no hotter than this.
const TAMED_HEAT: f32 = 1.15;
/// A front or a tail must run this far to clear a whole spine. See `FRONT_WIDTH` in `smoke.wgsl`.
const WHOLE_SPINE: f32 = 1.4;
/// A column gives way to its trail by its mean speed over this long, since the trail takes as long to grow.
const HANDOVER_SECONDS: f64 = 2.0;
/// Longer than any spark lives, in seconds.
const LONG_AGO: f32 = 1e4;

/// One object's part at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aged {
    pub size: f32,
    pub strength: f32,
    pub color: Vec3,
    pub aging: Aging,
    /// Its object's, as a flame feels it.
    pub velocity: Vec3,
}

impl StagedPart {
    /// When a copy's part is over for good.
    pub(super) fn end(&self, placement: &Placement) -> f64 {
        let life = &self.common().life;
        let played = life.duration.map(|duration| placement.start.unwrap_or(0.0) + f64::from(duration));
        let stopped = placement.stop.map(|stop| stop + f64::from(self.lingers.unwrap_or(life.going)));
        played.into_iter().chain(stopped).fold(f64::INFINITY, f64::min) + f64::from(life.delay)
    }

    /// Seconds from a copy's start or stop to `seconds`, less this part's delay.
    fn since(&self, moment: f64, seconds: f64) -> f32 {
        (seconds - moment - f64::from(self.common().life.delay)) as f32
    }

    /// How much of it is there, from 0 before its start and after its end to 1, whatever its manner.
    pub(super) fn presence(&self, placement: &Placement, history: Option<&History>, seconds: f64) -> f32 {
        let life = &self.common().life;
        let since = |moment: f64| self.since(moment, seconds);
        let age = placement.start.map_or(LONG_AGO, since);
        let come = life.duration.map_or((age / life.coming).min(1.0), |duration| life.strength.at(age / duration));
        let gone = placement.stop.map_or(0.0, |stop| (since(stop) / life.going).clamp(0.0, 1.0));
        let burn = burn(placement, history, seconds);
        if age < 0.0 || seconds >= self.end(placement) { 0.0 } else { come * (1.0 - gone) * burn }
    }

    /// `None` while nothing of it shows. With `leaves_a_trail`, its effect has one to take over at speed.
    pub(super) fn aged(
        &self,
        placement: &Placement,
        history: Option<&History>,
        seconds: f64,
        leaves_a_trail: bool,
    ) -> Option<Aged> {
        let (life, variant) = (&self.common().life, &self.resources().variant);
        let is_left_out =
            history.is_some_and(|history| history.remains == Some(Remains::WhatLingers)) && self.lingers.is_none();
        let since = |moment: f64| self.since(moment, seconds);
        let age = placement.start.or(life.duration.map(|_| 0.0)).map_or(LONG_AGO, since);
        if is_left_out || age < 0.0 || seconds >= self.end(placement) {
            return None;
        }
        let burn = burn(placement, history, seconds);
        let (share, stopped) =
            (life.duration.map_or(0.0, |duration| age / duration), placement.stop.map_or(-LONG_AGO, since));
        let [erosion, heat] = if life.duration.is_some() { self.shading().erosion_and_heat(share) } else { [1.0; 2] };
        let is_tamed = self.conditions.reduced_flashing;
        let mut aged = Aged {
            size: life.size.at(share),
            strength: life.strength.at(share) * if is_tamed && self.prepared.is_flash { TAMED_FLASH } else { 1.0 },
            color: Vec3::ONE,
            aging: Aging {
                front: 2.0,
                tail: -1.0,
                erosion,
                age: age.min(LONG_AGO),
                share,
                heat: if is_tamed { heat.min(TAMED_HEAT) } else { heat },
            },
            velocity: history.map_or(Vec3::ZERO, History::velocity),
        };
        if !life.color.stops.is_empty() {
            let color = life.color.at(share);
            (aged.color, aged.strength) = (color.truncate(), aged.strength * color.w);
        }
        if variant.has(Features::TRAIL) {
            aged.aging.age = history?.track()?.since_newest();
        } else if variant.has_drift() {
            aged.aging = Aging { front: age.min(LONG_AGO), tail: stopped, erosion: burn, ..aged.aging };
        } else {
            // A burst that grows or rises also goes, in time for its end.
            let own_end = life
                .duration
                .filter(|_| life.manner != Manner::Fade)
                .map_or(-LONG_AGO, |duration| age + life.going - duration);
            let has_own_start = life.duration.is_some() && life.manner == Manner::Fade;
            let come = if has_own_start { 1.0 } else { (age / life.coming).min(1.0) };
            let gone = (stopped.max(own_end) / life.going).clamp(0.0, 1.0);
            let manner = if life.manner == Manner::Rise && !variant.has_aging() { Manner::Fade } else { life.manner };
            aged.come_and_go(manner, come, gone, burn);
            if let Some(track) = history.and_then(History::track).filter(|_| leaves_a_trail) {
                let handed_over = smoothstep(0.3, 2.5, track.speed_over(HANDOVER_SECONDS));
                aged.aging.front = aged.aging.front.min(WHOLE_SPINE - 0.9 * handed_over);
            }
        }
        (aged.strength > 0.0 && aged.size > 0.0).then_some(aged)
    }
}

/// An object's strength, on its way to the one that it was last given.
fn burn(placement: &Placement, history: Option<&History>, seconds: f64) -> f32 {
    history.map_or(placement.strength, |history| history.strength(placement.strength, seconds))
}

impl Aged {
    /// Of a part that has no life.
    pub const TIMELESS: Self = Self {
        size: 1.0,
        strength: 1.0,
        color: Vec3::ONE,
        aging: Aging { front: LONG_AGO, tail: -LONG_AGO, erosion: 1.0, age: 0.0, share: 0.0, heat: 1.0 },
        velocity: Vec3::ZERO,
    };

    /// `come` and `gone` are shares of the times that those take, and `burn` is the object's strength.
    fn come_and_go(&mut self, manner: Manner, come: f32, gone: f32, burn: f32) {
        match manner {
            Manner::Fade => self.strength *= smoothstep(0.0, 1.0, come) * smoothstep(1.0, 0.0, gone) * burn,
            Manner::Grow => {
                let grown = (1.0 - (1.0 - come).powi(2)) * (1.0 - gone);
                self.size *= (0.15 + 0.85 * grown) * (0.3 + 0.7 * burn);
                self.strength *= smoothstep(0.0, 0.25, grown) * smoothstep(0.0, 0.15, burn);
            }
            Manner::Rise => {
                (self.aging.front, self.aging.tail) = (WHOLE_SPINE * come.powf(0.7), WHOLE_SPINE * (gone - 1.0) + 1.0);
                self.strength *= (1.0 - gone * gone) * burn;
                self.size *= 0.55 + 0.45 * burn;
            }
        }
    }
}
