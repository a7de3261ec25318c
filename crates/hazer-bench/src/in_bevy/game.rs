//! What a game pays beside the pixels: draws, and an effect's first frame.

use std::time::Instant;

use bevy::prelude::*;
use bevy_hazer::HazeStats;
use bevy_hazer::prelude::*;
use hazer::{Camera, Preset};
use hazer_bench::{Result, interleave, save};

use crate::arena::Arena;

/// 300 presets in turn, on a grid of 20 by 15 with 8 m between them, all in view.
pub fn mixed_presets() -> Result<String> {
    let (mut counts, mut pictures) = (Vec::new(), Vec::new());
    for position in [vec3(0.0, 110.0, 90.0), vec3(0.0, 25.0, 165.0)] {
        let mut arena = Arena::new(Camera { position, look_at: Vec3::ZERO, fov: 50.0 }, Color::BLACK);
        for (index, &preset) in Preset::ALL.iter().cycle().take(300).enumerate() {
            let place = vec3((index % 20) as f32 - 9.5, 0.0, (index / 20) as f32 - 7.0) * 8.0;
            arena.world_mut().spawn((Haze::from(preset), Transform::from_translation(place)));
        }
        (0..4).try_for_each(|_| arena.frame().map(drop))?;
        pictures.push(arena.still_picture()?);
        counts.push(arena.world().resource::<HazeStats>().get());
    }
    save("mixed", &pictures)?;
    Ok(format!(
        "- 300 mixed presets, of {} parts: {} draws from above, and {} from low down.",
        counts[0].instances, counts[0].draws, counts[1].draws
    ))
}

/// The frame in which a game's first campfire is spawned after a warm-up, against the same frame without it.
pub fn first_frame() -> Result<String> {
    let mut was_missing = false;
    let [with, without] = interleave(9, |contestant| {
        let mut arena = Arena::new(Preset::Campfire.camera(), Color::BLACK);
        arena.world_mut().resource_mut::<HazeWarmUp>().add([Haze::Campfire]);
        while !arena.world().resource::<HazeWarmUp>().is_done() {
            arena.frame()?;
        }
        let (spawns, start) = (contestant == 0, Instant::now());
        if spawns {
            arena.world_mut().spawn(Haze::Campfire);
        }
        arena.update();
        let elapsed = start.elapsed().as_secs_f64() * 1000.0;
        arena.gpu.wait()?;
        was_missing |= spawns && arena.world().resource::<HazeStats>().get().draws == 0;
        Ok(elapsed)
    })?;
    let fate = if was_missing { "missing from" } else { "drawn in" };
    Ok(format!(
        "- A warmed campfire is {fate} the frame of its spawn. That frame takes {with} on the CPU, and {without} without the spawn."
    ))
}
