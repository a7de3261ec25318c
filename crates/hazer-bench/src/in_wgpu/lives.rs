//! What bursts, sparks and trails cost on the CPU.

use hazer::glam::{Quat, Vec3};
use hazer::stage::DrawList;
use hazer::{Camera, Placement, Preset, Random, Shape, Stage, shapes};
use hazer_bench::{Result, SIZE};

use crate::world::frames;

/// It sees all of [`anywhere`].
const CAMERA: Camera = Camera { position: Vec3::new(0.0, 110.0, 130.0), look_at: Vec3::ZERO, fov: 60.0 };

fn anywhere(random: &mut Random) -> Vec3 {
    Vec3::new(random.fraction() - 0.5, 0.0, random.fraction() - 0.5) * 120.0
}

/// The preset is hastened to last 50 frames, so that 20 a frame keep 1,000 alive.
fn bursts(preset: Preset) -> Result<String> {
    let (mut stage, mut random) = (Stage::default(), Random::with_seed(1));
    let effect = preset.effect();
    let seconds = effect.parts.iter().filter_map(|part| part.material.common().life.duration).fold(0.0, f32::max);
    let effect = stage.add_effect(effect.with_speed(seconds * 60.0 / 50.0))?;
    let mut turn_over = |stage: &mut Stage| -> Result<Camera> {
        stage.despawn_ended();
        for _ in 0..20 {
            stage.spawn(effect, Placement::at(anywhere(&mut random)))?;
        }
        Ok(CAMERA)
    };
    let (times, list) = frames(&mut stage, |stage, _| turn_over(stage))?;
    let mut million = Ok(());
    let heap = allocation_counter::measure(|| {
        million = (0..50_000).try_for_each(|_| {
            stage.set_time(stage.time() + 1.0 / 60.0);
            turn_over(&mut stage).map(drop)
        });
    });
    million?;
    Ok(format!(
        "- {} live `{}`s, with 20 spawned and 20 ending each frame: {times} a frame in {} draws. A million more add {} bytes.",
        stage.objects().len(),
        preset.name(),
        list.draws().len(),
        heap.bytes_current
    ))
}

fn explosions() -> Result<String> {
    let (mut stage, mut random, mut list) = (Stage::default(), Random::with_seed(1), DrawList::default());
    for _ in 0..400 {
        let start = Some(-3.2 * f64::from(random.fraction()));
        stage.spawn_preset(Preset::Explosion, Placement { start, ..Placement::at(anywhere(&mut random)) })?;
    }
    list.build(stage.scenery(), &CAMERA.view(SIZE), Default::default(), &[]);
    Ok(format!("- 400 explosions of different ages: {} draws.", list.draws().len()))
}

fn sparks() -> Result<String> {
    let (mut stage, mut effect) = (Stage::default(), Preset::Embers.effect());
    effect.parts[0].mesh = Shape::from(shapes::Sparks { count: 100_000, radius: 20.0, height: 0.0 }).mesh()?;
    let effect = stage.add_effect(effect)?;
    stage.spawn(effect, Placement::default())?;
    let (times, list) = frames(&mut stage, |_, _| Ok(CAMERA))?;
    Ok(format!("- 100,000 sparks: {times} a frame in {} draw.", list.draws().len()))
}

fn trails() -> Result<String> {
    let (mut stage, mut random) = (Stage::default(), Random::with_seed(1));
    let mut spawn = |_| Ok((stage.spawn_preset(Preset::RocketTrail, Placement::default())?, anywhere(&mut random)));
    let rockets: Vec<_> = (0..500).map(&mut spawn).collect::<Result<_>>()?;
    let fly = |stage: &mut Stage, seconds: f32| {
        for &(rocket, middle) in &rockets {
            stage.set_placement(
                rocket,
                Placement::at(middle + Quat::from_rotation_y(seconds + middle.x) * Vec3::X * 10.0),
            )?;
        }
        Ok(CAMERA)
    };
    let (times, list) = frames(&mut stage, fly)?;
    let heap = allocation_counter::measure(|| drop(frames(&mut stage, fly)));
    Ok(format!(
        "- 500 moving `rocket-trail`s: {times} a frame in {} draws. Ten more seconds add {} bytes.",
        list.draws().len(),
        heap.bytes_current
    ))
}

pub fn run() -> Result<String> {
    Ok([bursts(Preset::DustBurst)?, bursts(Preset::Explosion)?, explosions()?, sparks()?, trails()?].join("\n"))
}
