//! What the world costs on the CPU, in a town of a million triangles.

use std::time::Instant;

use hazer::glam::{Affine3A, Quat, Vec3};
use hazer::stage::DrawList;
use hazer::world::WorldMeshBuilder;
use hazer::{Camera, Color, Level, Light, LightShape, Obstacle, Placement, Preset, Random, Stage, WorldMesh};
use hazer_bench::{Result, SIZE, Times, interleave};
use hazer_studio::starters::Mason;

/// Metres along a side of the town.
const SIDE: f32 = 200.0;

/// A finely cut floor, with a wall 3 m high every 10 m in each direction.
fn town() -> Vec<[Vec3; 3]> {
    let mut level = Level::default();
    let mut mason = Mason::plain(&mut level, Color::WHITE);
    mason.cell = 0.37;
    mason.face(Vec3::new(-SIDE, 0.0, -SIDE) / 2.0, Vec3::Z * SIDE, Vec3::X * SIDE);
    for index in 0..400 {
        let corner = Vec3::new((index % 20) as f32, 0.0, (index / 20) as f32) * 10.0 - Vec3::new(SIDE, 0.0, SIDE) / 2.0;
        mason.block(corner, corner + Vec3::new(5.0, 3.0, 0.2));
        mason.block(corner, corner + Vec3::new(0.2, 3.0, 4.0));
    }
    level.opaque_triangles().collect()
}

fn milliseconds(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

/// Builds it as the Bevy plugin does. Returns each frame's milliseconds too.
fn load(triangles: &[[Vec3; 3]]) -> Result<(WorldMesh, Vec<f64>)> {
    let (mut builder, mut left, mut frames) =
        (WorldMeshBuilder::new(triangles.len())?, triangles.iter().copied(), Vec::new());
    loop {
        let (start, mut work) = (Instant::now(), WorldMeshBuilder::WORK_PER_MILLISECOND);
        builder.add(&mut left, &mut work);
        let mesh = (left.len() == 0).then(|| builder.build(&mut work)).flatten();
        frames.push(start.elapsed().as_secs_f64() * 1000.0);
        if let Some(mesh) = mesh {
            return Ok((mesh, frames));
        }
    }
}

pub fn stage_in(town: &WorldMesh) -> Result<Stage> {
    let stage = Stage::default();
    stage.world().add(&Obstacle::Level { mesh: town.clone(), transform: Affine3A::IDENTITY })?;
    Ok(stage)
}

/// Times frames of a sixtieth of a second: the game's `change`, which gives the camera, and the plan of the view.
pub fn frames(
    stage: &mut Stage,
    mut change: impl FnMut(&mut Stage, f32) -> Result<Camera>,
) -> Result<(Times, DrawList)> {
    let mut list = DrawList::default();
    let [times] = interleave(600, |_| {
        milliseconds(|| {
            stage.set_time(stage.time() + 1.0 / 60.0);
            let view = change(stage, stage.time() as f32)?.view(SIZE);
            list.build(stage.scenery(), &view, Default::default(), &[]);
            Ok(())
        })
    })?;
    Ok((times, list))
}

/// Those that are no bursts, which would be over before most frames were timed, in turn.
fn lasting_presets() -> impl Iterator<Item = Preset> {
    let lasts = |preset: &Preset| preset.recipe().iter().all(|part| part.material.common().life.duration.is_none());
    Preset::ALL.iter().copied().filter(lasts).collect::<Vec<_>>().into_iter().cycle()
}

/// Lit air is cut to the world by a hundred rays or more, where anything else needs a few.
fn is_beam(preset: &Preset) -> bool {
    preset.effect().parts.iter().any(|part| part.mesh.data().air.is_some())
}

fn moving(town: &WorldMesh, presets: impl Iterator<Item = Preset>) -> Result<String> {
    let presets: Vec<Preset> = presets.take(20).collect();
    // Each walks a circle of 3 m at 1.5 m/s.
    let place = |index: usize, seconds: f32| {
        Vec3::new((index % 5) as f32 - 2.0, 0.0, (index / 5) as f32 - 2.0) * 7.0
            + Quat::from_rotation_y(0.5 * seconds + index as f32) * Vec3::X * 3.0
    };
    let figure = |index, seconds| Obstacle::Capsule {
        ends: [0.4, 1.4].map(|height| place(2 * index, seconds + 2.0) + Vec3::Y * height),
        radius: 0.4,
    };
    let mut stage = stage_in(town)?;
    let effects = presets
        .iter()
        .map(|&preset| stage.spawn_preset(preset, Placement::default()))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let bodies =
        (0..10).map(|index| stage.world().add(&figure(index, 0.0))).collect::<std::result::Result<Vec<_>, _>>()?;
    let camera = Camera { position: Vec3::new(0.0, 25.0, 35.0), ..Camera::default() };
    let (times, _) = frames(&mut stage, |stage, seconds| {
        for (index, &effect) in effects.iter().enumerate() {
            stage.set_placement(effect, Placement::at(place(index, seconds) + Vec3::Y * 0.1))?;
        }
        for (index, &body) in bodies.iter().enumerate() {
            stage.world().set(body, &figure(index, seconds))?;
        }
        Ok(camera.clone())
    })?;
    Ok(format!(
        "- 20 moving presets, {} of them beams, and 10 bodies there: {times} a frame, {:.2} ms on average, with {} rays.",
        presets.iter().filter(|preset| is_beam(preset)).count(),
        times.mean(),
        stage.world().rays_cast() / 601
    ))
}

fn lamps(town: &WorldMesh) -> Result<String> {
    let (mut stage, mut random) = (stage_in(town)?, Random::with_seed(1));
    for _ in 0..10_000 {
        let place = Vec3::new(random.fraction() - 0.5, 0.0, random.fraction() - 0.5) * SIDE + Vec3::Y * 2.0;
        stage.spawn_preset(Preset::FaultyLamp, Placement::at(place))?;
    }
    let mut lines = Vec::new();
    for (name, position) in
        [("above the town", Vec3::new(0.0, 110.0, 220.0)), ("in a street", Vec3::new(7.0, 1.7, 97.0))]
    {
        let (times, list) = frames(&mut stage, |_, seconds| {
            Ok(Camera { position: position + Vec3::X * seconds.sin(), ..Camera::default() })
        })?;
        let seen: u32 = list.draws().iter().map(|draw| draw.count).sum();
        lines.push(format!(
            "- 10,000 lamps there, under a moving camera {name}: {times} a frame, with {seen} seen in {} draw.",
            list.draws().len()
        ));
    }
    Ok(lines.join("\n"))
}

/// Every preset in turn, 6 m apart and all in view, in the open and in the town.
fn lights(town: &WorldMesh) -> Result<String> {
    let lamp = |index: usize, seconds: f32| {
        let circling =
            if index.is_multiple_of(10) { Quat::from_rotation_y(seconds) * Vec3::X * 3.0 } else { Vec3::ZERO };
        let position =
            Vec3::new((index / 10) as f32 - 4.5, 0.1, ((index * 7 + index / 10) % 10) as f32 - 4.5) * 19.0 + circling;
        Light::new(LightShape::Point { position, range: 15.0 }, Vec3::splat(5.0))
    };
    let mut lines = Vec::new();
    for (name, mut stage) in [("without a level", Stage::default()), ("in the town", stage_in(town)?)] {
        for (index, preset) in lasting_presets().take(1000).enumerate() {
            stage.spawn_preset(
                preset,
                Placement::at(Vec3::new((index % 32) as f32 - 15.3, 0.0, (index / 32) as f32 - 15.3) * 6.0),
            )?;
        }
        let camera = Camera { position: Vec3::new(0.0, 150.0, 180.0), ..Camera::default() };
        let mut run = |lamps: usize| {
            frames(&mut stage, |stage, seconds| {
                stage.set_lighting(Vec3::splat(0.1), (0..lamps).map(|index| lamp(index, seconds)));
                Ok(camera.clone())
            })
        };
        let [(dark, dark_list), (lit, lit_list)] = [run(0)?, run(100)?];
        let draws = [dark_list, lit_list].map(|list| list.draws().len());
        lines.push(format!("- 1,000 presets {name}, among 100 lights of which 10 move: {lit} a frame in {} draws. Without lights: {dark} in {}.", draws[1], draws[0]));
    }
    Ok(lines.join("\n"))
}

pub fn run() -> Result<String> {
    let (town, frames) = load(&town())?;
    let loading = format!(
        "- A town of {} triangles joins the world in {} frames, the worst of {:.2} ms, and takes {} bytes a triangle.",
        town.triangle_count(),
        frames.len(),
        frames.iter().copied().fold(0.0, f64::max),
        town.memory() / town.triangle_count()
    );
    Ok([
        loading,
        moving(&town, lasting_presets().filter(|preset| !is_beam(preset)))?,
        moving(&town, lasting_presets())?,
        lamps(&town)?,
        lights(&town)?,
    ]
    .join("\n"))
}
