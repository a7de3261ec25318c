//! Particle systems that imitate the presets. Their sizes are tuned until they hide as much as the preset does.

use std::f32::consts::TAU;

use bevy::prelude::*;
use hazer::{Curve, Random};

use super::atlas::{GLOW_TILE, PUFF_TILES};
use crate::shot::{Moment, ROCKET_SPEED};

/// The numbers are counts of puffs.
#[derive(Clone, Copy)]
pub enum Emitter {
    Plume(u32),
    Explosion(u32),
    Grenade(u32),
    Trail,
}

pub struct Particle {
    pub position: Vec3,
    /// Width and height, in metres.
    pub size: Vec2,
    /// About the line of sight, in radians.
    pub angle: f32,
    pub albedo: Vec3,
    pub opacity: f32,
    /// 1 glows red, and 3 nearly white.
    pub heat: f32,
    pub tile: u32,
}

/// A trail is three streams, so that old, wide puffs are not as close as young ones must be. Each has the metres
/// between its puffs, and the ages in seconds at which they appear and are gone.
const TRAIL_STREAMS: [(f32, [f32; 2]); 3] = [(0.16, [0.0, 0.35]), (0.33, [0.15, 1.0]), (0.6, [0.6, 2.8])];

impl Emitter {
    /// The most puffs that are alive at once.
    pub fn puffs(self) -> u32 {
        match self {
            Self::Plume(count) | Self::Explosion(count) | Self::Grenade(count) => count,
            Self::Trail => {
                TRAIL_STREAMS.iter().map(|(gap, [first, last])| ((last - first) * ROCKET_SPEED / gap) as u32).sum()
            }
        }
    }

    pub fn particles(self, moment: &Moment) -> Vec<Particle> {
        match self {
            Self::Plume(count) => plume(count, moment.seconds),
            Self::Explosion(count) => explosion(count, moment.seconds),
            Self::Grenade(count) => grenade(count, moment.seconds),
            Self::Trail => trail(moment.effect.translation),
        }
    }
}

fn curve<const N: usize>(points: [(f32, f32); N], at: f32) -> f32 {
    Curve::new(points).at(at)
}

/// From −1 to 1.
fn signed(random: &mut Random) -> f32 {
    2.0 * random.fraction() - 1.0
}

/// An opaque, cold puff of about that size, which turns slowly as `age` goes from 0 to 1.
fn puff(random: &mut Random, position: Vec3, size: f32, albedo: f32, age: f32) -> Particle {
    Particle {
        position,
        size: Vec2::splat(size * (1.0 + 0.18 * signed(random))),
        // Its shading is painted, so it stays about upright.
        angle: 0.5 * signed(random) + 0.5 * signed(random) * age,
        albedo: Vec3::splat(albedo * (1.0 + 0.3 * signed(random))),
        opacity: 1.0,
        heat: 0.0,
        tile: (random.fraction() * PUFF_TILES as f32) as u32,
    }
}

fn glow(position: Vec3, size: Vec2, heat: f32, opacity: f32) -> Particle {
    Particle { position, size, angle: 0.0, albedo: Vec3::ZERO, opacity, heat, tile: GLOW_TILE }
}

/// The `index`th of `count` directions that are spread evenly over the sphere.
fn direction(index: u32, count: u32) -> Vec3 {
    let height = 1.0 - (2 * index + 1) as f32 / count as f32;
    let around = Vec2::from_angle(2.4 * index as f32) * (1.0 - height * height).sqrt();
    vec3(around.x, height, around.y)
}

/// Fewer puffs must each be larger. This is 1 for `usual` of them.
fn size_for(count: u32, usual: u32, power: f32) -> f32 {
    (usual as f32 / count as f32).powf(power)
}

fn plume(count: u32, seconds: f32) -> Vec<Particle> {
    const LIFETIME: f32 = 4.0;
    let born = seconds / LIFETIME * count as f32 + count as f32;
    let particle = |index: u32| {
        let (serial, age) = (born as u32 - index, (born.fract() + index as f32) / count as f32);
        let random = &mut Random::with_seed(serial.into());
        let aside = Vec2::from_angle(2.4 * serial as f32) * (0.5 + 0.5 * random.fraction()) * (0.15 + 0.6 * age);
        let position = vec3(aside.x, 0.3 + 4.3 * age, aside.y);
        let size = curve([(0.0, 0.58), (0.3, 0.79), (1.0, 0.91)], age) * size_for(count, 50, 0.22);
        Particle {
            opacity: curve([(0.0, 0.0), (0.03, 1.0), (0.65, 0.95), (1.0, 0.0)], age),
            heat: curve([(0.0, 2.2), (0.12, 1.6), (0.25, 0.8), (0.38, 0.0)], age),
            ..puff(random, position, size, curve([(0.1, 0.05), (0.4, 0.42)], age), age)
        }
    };
    (0..count).map(particle).collect()
}

fn explosion(count: u32, seconds: f32) -> Vec<Particle> {
    let age = seconds / 3.2;
    let growth = 0.2 + 0.58 * (1.0 - (-35.0 * age).exp()) + 0.22 * age;
    let fireball = (0..count).map(|index| {
        let random = &mut Random::with_seed(index.into());
        let offset = direction(index, count) * (0.55 + 0.7 * random.fraction());
        let position = (Vec3::Y * 1.3 + offset * vec3(1.55, 1.55, 1.3)) * growth + Vec3::Y * 0.7 * seconds;
        // The rim, as the camera sees it, cools first.
        let cooling = age * (0.7 + 1.6 * offset.xy().length_squared());
        Particle {
            opacity: curve([(0.0, 1.0), (0.4, 0.95), (0.75, 0.35), (1.0, 0.0)], age * (1.0 + 0.15 * random.fraction())),
            heat: curve([(0.0, 4.5), (0.05, 3.2), (0.12, 2.2), (0.25, 1.1), (0.36, 0.0)], cooling),
            ..puff(random, position, 1.88 * growth * size_for(count, 24, 0.31), 0.17, age)
        }
    });
    let sparks = (0..70).map(|index| {
        let random = &mut Random::with_seed(1000 + u64::from(index));
        let launch = direction(index, 120) * 17.0 * (0.25 + 0.75 * random.fraction());
        let (drag, life) = ((-2.0 * seconds).exp(), seconds / (0.5 + random.fraction()));
        let position = Vec3::Y * (0.2 - 2.0 * seconds * seconds) + launch * (1.0 - drag) / 2.0;
        let velocity = (launch * drag - Vec3::Y * 4.0 * seconds).xy();
        let spark = glow(position, vec2(0.08 + 0.05 * velocity.length(), 0.07), 3.5 - 2.0 * life, 1.0);
        Particle { angle: velocity.to_angle(), opacity: f32::from(life < 1.0), ..spark }
    });
    let flash = glow(vec3(0.0, 0.8, 2.0), Vec2::splat(3.5), 2.5, curve([(0.0, 1.0), (0.12, 0.3), (0.3, 0.0)], seconds));
    fireball.chain(sparks).chain([flash]).collect()
}

fn grenade(count: u32, seconds: f32) -> Vec<Particle> {
    let age = seconds / 16.25;
    let growth = 0.1 + 0.65 * (1.0 - (-10.0 * age).exp()) + 0.25 * age;
    let particle = |index: u32| {
        let random = &mut Random::with_seed(index.into());
        let offset = direction(index, count) * (0.55 + 0.6 * random.fraction());
        let position = (Vec3::Y * 1.9 + offset * vec3(2.8, 1.7, 2.0)) * growth + Vec3::Y * 0.05 * seconds;
        let puff = puff(random, position, 3.24 * growth * size_for(count, 24, 0.33), 1.6, age * TAU / 4.0);
        Particle { opacity: curve([(0.0, 0.5), (0.08, 0.85), (0.6, 0.75), (0.85, 0.15), (1.0, 0.0)], age), ..puff }
    };
    (0..count).map(particle).collect()
}

/// The rocket flies along +X.
fn trail(rocket: Vec3) -> Vec<Particle> {
    let mut particles = vec![glow(rocket + Vec3::Z * 0.3, Vec2::splat(0.9), 3.5, 1.0)];
    for (stream, (gap, [first, last])) in (0..).zip(TRAIL_STREAMS) {
        let newest = ((rocket.x - first * ROCKET_SPEED) / gap).floor() as i64;
        for serial in (0..((last - first) * ROCKET_SPEED / gap) as i64).map(|index| newest - index) {
            let random = &mut Random::with_seed((3 * serial + stream) as u64);
            let seconds = (rocket.x - serial as f32 * gap) / ROCKET_SPEED;
            let size = curve([(0.0, 0.3), (0.4, 0.6), (1.2, 1.0), (3.0, 1.52)], seconds);
            let drift = vec3(0.0, 0.15 * seconds + 0.2 * size * signed(random), 0.1 * signed(random));
            let fade = curve(
                [(0.0, f32::from(first == 0.0)), (0.15, 1.0), (0.7, 1.0), (1.0, 0.0)],
                (seconds - first) / (last - first),
            );
            particles.push(Particle {
                opacity: fade * curve([(0.0, 0.95), (0.9, 0.68), (1.8, 0.26), (3.0, 0.05)], seconds),
                heat: curve([(0.0, 3.5), (0.06, 2.0), (0.14, 0.0)], seconds),
                ..puff(
                    random,
                    rocket.with_x(serial as f32 * gap) + drift,
                    size,
                    curve([(0.05, 0.2), (0.16, 1.2)], seconds),
                    seconds / 3.0,
                )
            });
        }
    }
    particles
}
