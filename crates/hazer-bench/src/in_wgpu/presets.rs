//! What each preset costs on the CPU in any level: its preparation, one object, and a crowd.

use std::time::Instant;

use hazer::glam::{Affine3A, Quat, Vec3, vec3};
use hazer::{Camera, Light, LightShape, ObjectId, Obstacle, Placement, Preset, Random, Stage, WorldMesh};
use hazer_bench::times::{Samples, milliseconds_since};
use hazer_bench::{Result, SIZE, print_head};
use hazer_studio::Gpu;

use super::game::{FRAME_SECONDS, Game};

const CROWD: usize = 100;
const EYE_HEIGHT: Vec3 = vec3(0.0, 1.7, 0.0);
/// The frames that count as the spawn's, and the steady ones after them.
const SPAWN_FRAMES: usize = 120;
const STEADY_FRAMES: usize = 240;

/// A camera, and places on the level's floors. The first is the nearest that it sees.
struct Layout {
    camera: Camera,
    places: Vec<Vec3>,
}

impl Layout {
    /// The camera stands on the floor from which most others are in sight.
    fn new(level: &WorldMesh) -> Result<Self> {
        let mut stage = Stage::default();
        stage.world().add(&Obstacle::Level { mesh: level.clone(), transform: Affine3A::IDENTITY })?;
        let (world, bounds) = (stage.world_ref(), level.bounds().ok_or("the level is empty")?);
        let [min, max] = [bounds.min, bounds.max].map(Vec3::from);
        let mut random = Random::with_seed(1);
        let floor = |_| {
            let from = min + (max - min) * Vec3::from([(); 3].map(|()| random.fraction()));
            let hit = world.cast(from, from.with_y(min.y - 1.0))?;
            let has_room = world.cast(hit.point + 0.1 * EYE_HEIGHT, hit.point + 1.5 * EYE_HEIGHT).is_none();
            (hit.normal.y.abs() > 0.95 && has_room).then_some(hit.point)
        };
        let mut places: Vec<_> = (0..100_000).filter_map(floor).take(CROWD + 1).collect();
        let sees = |from: Vec3, to: Vec3| world.cast(from + EYE_HEIGHT, to + EYE_HEIGHT).is_none();
        let in_sight = |from: &Vec3| places.iter().filter(|&&to| sees(*from, to)).count();
        let feet = places.iter().copied().max_by_key(in_sight).ok_or("the level has no floor")?;
        places.retain(|&place| place != feet);
        let rank = |place: &Vec3| (!sees(feet, *place), place.distance(feet) < 4.0, place.distance(feet) as u32);
        places.sort_by_key(rank);
        let look_at = *places.first().ok_or("the level has no floor")? + EYE_HEIGHT;
        Ok(Self { camera: Camera { position: feet + EYE_HEIGHT, look_at, fov: 60.0 }, places })
    }
}

struct Run {
    spawning: Samples,
    steady: Samples,
    draws: usize,
}

/// Every tenth object walks in a circle, from the second on, and so do all trails. A burst is spawned again when it ends.
fn play(gpu: &Gpu, level: &WorldMesh, layout: &Layout, preset: Preset, count: usize) -> Result<Run> {
    let mut game = Game::new(gpu, level, layout.camera.clone())?;
    let sun = Light::new(LightShape::Sun { direction: vec3(0.5, -0.7, 0.4) }, Vec3::ONE);
    game.stage.set_lighting(Vec3::splat(0.2), [sun]);
    let effect = game.stage.preset(preset);
    // Its shaders are compiled here.
    game.frame(|_| Ok(()))?;
    let moves = |index: usize| index % 10 == 1 || !preset.path().is_empty();
    let mut objects: Vec<Option<ObjectId>> = vec![None; count.min(layout.places.len())];
    let mut frame = |step: usize| {
        let turn = Quat::from_rotation_y((step as f64 * FRAME_SECONDS) as f32);
        let position = layout.camera.position + turn * Vec3::X * 0.3;
        game.view = Camera { position, ..layout.camera }.view(SIZE);
        game.frame(|stage| {
            for (index, (object, &place)) in objects.iter_mut().zip(&layout.places).enumerate() {
                let placement = Placement::at(place + if moves(index) { turn * Vec3::ONE } else { Vec3::ZERO });
                match object.filter(|&id| stage.placement(id).is_some()) {
                    Some(id) if moves(index) => stage.set_placement(id, placement)?,
                    Some(_) => {}
                    None => *object = Some(stage.spawn(effect, placement)?),
                }
            }
            Ok(())
        })
    };
    let spawning = (0..SPAWN_FRAMES).map(&mut frame).collect::<Result<_>>()?;
    let steady = (SPAWN_FRAMES..SPAWN_FRAMES + STEADY_FRAMES).map(frame).collect::<Result<_>>()?;
    Ok(Run { spawning, steady, draws: game.renderer.stats(0).draws })
}

pub fn print(gpu: &Gpu, level: &WorldMesh) -> Result {
    let layout = Layout::new(level)?;
    print_head(&["Preset", "Preparing, ms", "One: spawn", "Mean", "100: spawn", "Mean", "Worst", "Draws"]);
    let only = std::env::var("PRESET").unwrap_or_default();
    for &preset in Preset::ALL.iter().filter(|preset| preset.name().contains(&only)) {
        let start = Instant::now();
        Stage::default().preset(preset);
        let preparing = milliseconds_since(start);
        let (one, crowd) = (play(gpu, level, &layout, preset, 1)?, play(gpu, level, &layout, preset, CROWD)?);
        println!(
            "| `{}` | {preparing:.0} | {:.2} | {:.2} | {:.2} | {:.2} | {:.2} | {} |",
            preset.name(),
            one.spawning.max(),
            one.steady.mean(),
            crowd.spawning.max(),
            crowd.steady.mean(),
            crowd.steady.max(),
            crowd.draws
        );
    }
    Ok(())
}
