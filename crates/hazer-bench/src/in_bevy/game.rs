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

/// The frame in which a warmed campfire is spawned, against the frame after it.
pub fn first_frame() -> Result<String> {
    let (mut arena, mut was_missing) = (None, false);
    let [first, second] = interleave(7, |contestant| {
        if contestant == 0 {
            let fresh = arena.insert(Arena::new(Preset::Campfire.camera(), Color::BLACK));
            fresh.world_mut().resource_mut::<HazeWarmUp>().add([Haze::Campfire]);
            while !fresh.world().resource::<HazeWarmUp>().is_done() {
                fresh.frame()?;
            }
        }
        let arena = arena.as_mut().ok_or("it was just made")?;
        let start = Instant::now();
        if contestant == 0 {
            arena.world_mut().spawn(Haze::Campfire);
        }
        arena.update();
        let elapsed = start.elapsed().as_secs_f64() * 1000.0;
        arena.gpu.wait()?;
        was_missing |= arena.world().resource::<HazeStats>().get().draws == 0;
        Ok(elapsed)
    })?;
    let fate = if was_missing { "missing from" } else { "drawn in" };
    Ok(format!(
        "- A warmed campfire is {fate} the frame of its spawn. That frame takes {first} on the CPU, and the next {second}."
    ))
}
