//! `explosion` against a burst of bevy_hanabi's billboards, over its whole life.

use bevy::prelude::*;
use bevy_hanabi::SpawnerSettings;
use bevy_hazer::Haze;
use hazer::Preset;
use hazer_bench::{Result, covered_pixels, interleave, matched, report, save_strips};

use crate::arena::{Arena, SKY};
use crate::billboards::{Billboards, Drawn};

const PARTICLES: u32 = 150;
const SECONDS: f32 = 3.2;
/// Of the arena's twentieth of a second.
const FRAMES: usize = 64;
const FRAMES_IN_THE_STRIP: [usize; 6] = [0, 1, 2, 5, 9, 13];

struct Burst {
    arena: Arena,
    spawn: Box<dyn Fn(&mut World) -> Entity>,
}

impl Burst {
    fn new(arena: Arena, effect: impl Bundle + Clone) -> Result<Self> {
        let mut burst = Self { arena, spawn: Box::new(move |world| world.spawn(effect.clone()).id()) };
        // The first time, shaders are compiled.
        burst.play(|_, _| Ok(()))?;
        Ok(burst)
    }

    /// Returns the milliseconds of all its frames.
    fn play(&mut self, mut after_frame: impl FnMut(&mut Arena, usize) -> Result) -> Result<f64> {
        let (entity, mut milliseconds) = ((self.spawn)(self.arena.world_mut()), 0.0);
        for frame in 0..FRAMES {
            milliseconds += self.arena.frame()?[0];
            after_frame(&mut self.arena, frame)?;
        }
        // Hazer's may have despawned itself.
        _ = self.arena.world_mut().try_despawn(entity);
        Ok(milliseconds)
    }

    /// Every fourth frame, and the pixels that they cover together.
    fn film(&mut self) -> Result<(f32, Vec<hazer::Image>)> {
        let mut film = Vec::new();
        self.play(|arena, frame| {
            film.extend((frame % 4 == 1).then(|| arena.still_picture()).transpose()?);
            Ok(())
        })?;
        Ok((film.iter().map(covered_pixels).sum(), film))
    }
}

fn particles(size: f32) -> Result<Burst> {
    let billboards = Billboards {
        spawner: SpawnerSettings::once((PARTICLES as f32).into()),
        count: PARTICLES,
        seconds: SECONDS,
        position: [Vec3::Y * 0.8, Vec3::splat(0.6 * size)],
        velocity: [Vec3::Y * 6.0, Vec3::splat(18.0 * size)],
        drag: 4.0,
        sizes: [1.5 * size, 2.4 * size],
        colors: vec![
            (0.0, vec4(6.0, 3.0, 0.8, 1.0)),
            (0.12, vec4(3.0, 0.5, 0.05, 1.0)),
            (0.3, vec4(0.1, 0.09, 0.08, 0.9)),
            (0.7, vec4(0.15, 0.15, 0.15, 0.3)),
            (1.0, vec4(0.2, 0.2, 0.2, 0.0)),
        ],
    };
    let (arena, effect) = billboards.stage(Preset::Explosion.camera(), Drawn::Smoke)?;
    Burst::new(arena, effect)
}

pub fn run() -> Result<String> {
    let mut ours = Burst::new(Arena::new(Preset::Explosion.camera(), SKY), Haze::Explosion)?;
    let (wanted, our_film) = ours.film()?;
    let (peer, covered, their_film) = matched(wanted, 0.5, |size| {
        let mut peer = particles(size)?;
        let (covered, film) = peer.film()?;
        Ok((covered, (peer, covered, film)))
    })?;
    save_strips(
        "explosion",
        &[our_film, their_film].map(|film| FRAMES_IN_THE_STRIP.map(|frame| film[frame].clone()).to_vec()),
    )?;
    let mut bursts = [ours, peer];
    let [ours, peer] = interleave(5, |contestant| bursts[contestant].play(|_, _| Ok(())))?;
    report("`explosion`, all its 64 frames", "bevy_hanabi, 150 billboards", &ours, &peer);
    Ok(format!(
        "- Over its life, the burst of billboards covers {:.0}% of the explosion's pixels.",
        100.0 * covered / wanted
    ))
}
