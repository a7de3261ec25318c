//! `plume` against bevy_hanabi's billboards.

use bevy::prelude::*;
use bevy_hanabi::SpawnerSettings;
use bevy_hazer::{HazeEffect, HazeEffect3d};
use hazer::Preset;
use hazer_bench::{Result, covered_pixels, interleave, matched, report, save};

use crate::arena::{Arena, SKY};
use crate::billboards::{self, Billboards, Drawn};

pub const LIFETIME: f32 = 4.0;

/// A plume of `count` billboards that rise, spread, grow and fade. `width` scales it across.
fn particles(count: u32, width: f32, drawn: Drawn) -> Result<Arena> {
    let billboards = Billboards {
        spawner: SpawnerSettings::rate((count as f32 / LIFETIME).into()),
        count,
        seconds: LIFETIME,
        position: [Vec3::Y * 0.3, Vec3::ZERO],
        velocity: [Vec3::Y * 1.25, vec3(0.42 * width, 0.28, 0.42 * width)],
        drag: 0.0,
        sizes: [0.8 * width, 1.8 * width],
        colors: vec![
            (0.0, vec4(3.0, 0.5, 0.05, 1.0)),
            (0.25, vec4(0.4, 0.3, 0.25, 0.9)),
            (0.7, vec4(0.3, 0.3, 0.32, 0.7)),
            (1.0, vec4(0.3, 0.3, 0.32, 0.0)),
        ],
    };
    let (mut arena, effect) = billboards.stage(Preset::Plume.camera(), drawn)?;
    arena.world_mut().spawn(effect);
    Ok(arena)
}

/// Fills the plume, and counts the pixels that differ visibly from the sky, over a few moments.
fn coverage(arena: &mut Arena) -> Result<(f32, hazer::Image)> {
    arena.skip(100)?;
    let mut covered = 0.0;
    for _ in 0..8 {
        arena.skip(7)?;
        covered += covered_pixels(&arena.picture()?);
    }
    Ok((covered / 8.0, arena.picture()?))
}

const BILLBOARD_COUNTS: [u32; 2] = [200, 50];

/// A filled plume.
pub struct Contestant {
    pub arena: Arena,
    pub covered_pixels: f32,
    pub picture: hazer::Image,
    /// What it was scaled by across.
    width: f32,
}

impl Contestant {
    pub fn hazer(mut arena: Arena, effect: hazer::Effect) -> Result<Self> {
        let effect = arena.world_mut().add_asset(HazeEffect(effect));
        arena.world_mut().spawn(HazeEffect3d(effect));
        let (covered_pixels, picture) = coverage(&mut arena)?;
        Ok(Self { arena, covered_pixels, picture, width: 1.0 })
    }

    /// Particles that are narrowed or widened until they cover as much of the screen as this.
    pub fn matched_by(&self, of_width: impl Fn(f32) -> Result<Arena>) -> Result<Self> {
        matched(self.covered_pixels, 1.0, |width| {
            let mut arena = of_width(width)?;
            let (covered_pixels, picture) = coverage(&mut arena)?;
            Ok((covered_pixels, Self { arena, covered_pixels, picture, width }))
        })
    }
}

fn plume() -> Result<Contestant> {
    Contestant::hazer(Arena::new(Preset::Plume.camera(), SKY), hazer_bench::unlit_plume()?)
}

fn peer(count: u32, plume: &Contestant) -> Result<Contestant> {
    plume.matched_by(|width| particles(count, width, Drawn::Smoke))
}

/// Each count of billboards, and the fragments that they shade.
pub fn billboard_fragments() -> Result<Vec<(u32, f64)>> {
    let plume = plume()?;
    let fragments = |count| {
        let (_, layers) = coverage(&mut particles(count, peer(count, &plume)?.width, Drawn::Layers)?)?;
        Ok((count, billboards::fragments(&layers)))
    };
    BILLBOARD_COUNTS.into_iter().map(fragments).collect()
}

pub fn run() -> Result<String> {
    let plume = plume()?;
    let [many, few] = BILLBOARD_COUNTS.map(|count| peer(count, &plume));
    let contestants = [plume, many?, few?];
    let [wanted, shares @ ..] = contestants.each_ref().map(|contestant| contestant.covered_pixels);
    let shares = shares.map(|covered| 100.0 * covered / wanted);
    save("plume", &contestants.each_ref().map(|contestant| contestant.picture.clone()))?;
    let mut arenas = contestants.map(|contestant| contestant.arena);
    let [ours, many, few] = interleave(61, |contestant| Ok(arenas[contestant].frame()?[0]))?;
    report("`plume`, unlit", "bevy_hanabi, 200 billboards", &ours, &many);
    report("`plume`, unlit", "bevy_hanabi, 50 billboards", &ours, &few);
    Ok(format!(
        "On {}:\n\n- The plume covers {wanted:.0} pixels; the billboards cover {:.0}% and {:.0}% of that.",
        arenas[0].gpu.description(),
        shares[0],
        shares[1]
    ))
}
