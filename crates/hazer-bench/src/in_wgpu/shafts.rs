//! What lit air costs on the CPU: the search for openings, shafts under a moving sun, and lanterns.

use hazer::glam::{Affine3A, Quat, Vec3, vec3};
use hazer::{Camera, Light, LightShape, Placement, Preset, Stage, WorldMesh};
use hazer_bench::times::Samples;
use hazer_bench::{Result, levels};
use hazer_runtime::{Executor, SunShafts};
use hazer_studio::Gpu;

use super::game::{FRAME_SECONDS, Game};

const SUN: Vec3 = vec3(0.7, -0.55, 0.45);
/// That of the example game.
const RADIANS_A_SECOND: f32 = 0.026;

fn set_sun(stage: &mut Stage, direction: Vec3) {
    stage.set_lighting(Vec3::ZERO, [Light::new(LightShape::Sun { direction }, Vec3::ONE)]);
}

fn sun_shafts(gpu: &Gpu, name: &str, level: &WorldMesh, camera: Camera) -> Result<String> {
    let (eye, mut shafts) = (camera.position, SunShafts::default());
    let mut game = Game::new(gpu, level, camera)?;
    let mut frame = |game: &mut Game<'_>, sun: Vec3| -> Result<(f64, bool)> {
        let time = game.frame(|stage| {
            set_sun(stage, sun);
            Ok(shafts.update(stage, eye, sun, Placement::default(), Executor::Background(|job| job()))?)
        })?;
        Ok((time, shafts.is_idle()))
    };
    // Its shader is compiled here, while the level comes to rest.
    (0..9).try_for_each(|_| frame(&mut game, SUN).map(drop))?;
    let (mut searching, mut first_shaft) = (Vec::new(), None);
    while let (time, is_idle) = frame(&mut game, SUN)?
        && (!is_idle || searching.len() < 3)
    {
        searching.push(time);
        first_shaft = first_shaft.or((game.renderer.stats(0).instances > 0).then_some(searching.len() + 9));
    }
    let [first, all] = [first_shaft.unwrap_or(0), searching.len()].map(|frames| frames as f64 * FRAME_SECONDS);
    let searching = Samples::from_iter(searching);
    let turned = |step: u16| Quat::from_rotation_y(RADIANS_A_SECOND * FRAME_SECONDS as f32 * f32::from(step)) * SUN;
    let moving = (0..1200).map(|step| Ok(frame(&mut game, turned(step))?.0)).collect::<Result<Samples>>()?;
    (0..200).try_for_each(|_| frame(&mut game, SUN).map(drop))?;
    let rays = game.stage.world().rays_cast();
    let resting = (0..200).map(|_| Ok(frame(&mut game, SUN)?.0)).collect::<Result<Samples>>()?;
    Ok(format!(
        "`SunShafts` in {name}: the first shaft after {first:.2} s, and all {} openings after {all:.1} s, at {:.2} ms a frame and {:.2} at worst. Under a moving sun, {:.2} ms and {:.2} at worst. At rest, {:.2} ms and {} rays.",
        game.stage.world().openings().count(),
        searching.mean(),
        searching.max(),
        moving.mean(),
        moving.max(),
        resting.mean(),
        game.stage.world().rays_cast() - rays,
    ))
}

fn lanterns(gpu: &Gpu, town: &WorldMesh) -> Result<String> {
    let camera = Camera { position: vec3(7.0, 1.7, 7.0), look_at: vec3(7.0, 1.7, -50.0), fov: 60.0 };
    let mut game = Game::new(gpu, town, camera.clone())?;
    let lantern = game.stage.spawn_preset(Preset::Lantern, Placement::default())?;
    let mut walk = |step: u16| {
        let position = camera.position + vec3(0.3, -0.4, -1.0 - 0.02 * f32::from(step));
        game.view = Camera { position: position + vec3(-0.3, 0.4, 1.0), ..camera }.view(hazer_bench::SIZE);
        game.frame(|stage| {
            Ok(stage.set_placement(
                lantern,
                Placement { transform: Affine3A::from_translation(position), ..Placement::default() },
            )?)
        })
    };
    walk(0)?;
    let carried = (0..600).map(walk).collect::<Result<Samples>>()?;

    let mut game = Game::new(gpu, town, Camera { position: vec3(0.0, 25.0, 60.0), ..Camera::default() })?;
    for index in 0..100_u8 {
        let position = vec3(f32::from(index % 10) * 7.3 - 33.0, 2.0, f32::from(index / 10) * -7.3 + 20.0);
        game.stage.spawn_preset(Preset::Lantern, Placement::at(position))?;
    }
    let mut stroll = |step: u16| {
        game.view =
            Camera { position: vec3(0.02 * f32::from(step), 25.0, 60.0), ..Camera::default() }.view(hazer_bench::SIZE);
        game.frame(|_| Ok(()))
    };
    (0..60).try_for_each(|step| stroll(step).map(drop))?;
    let many = (60..360).map(stroll).collect::<Result<Samples>>()?;
    Ok(format!(
        "A lantern that is carried through the town takes {:.2} ms a frame, and 100 that stand in it, all in a moving view, {:.2} ms.",
        carried.mean(),
        many.mean()
    ))
}

/// `other` is any level of the user's, which is seen from (15, 1.7, 0), toward its origin.
pub fn all(gpu: &Gpu, other: Option<&WorldMesh>) -> Result<Vec<String>> {
    let hall = levels::hall()?;
    let offset = |index: u8| vec3(f32::from(index % 8) * 18.0, 0.0, f32::from(index / 8) * 22.0);
    let halls = (0..40).flat_map(|index| hall.opaque_triangles().map(move |it| it.map(|at| at + offset(index))));
    let inside =
        Camera { position: offset(19) + vec3(2.5, 1.7, 6.6), look_at: offset(19) + vec3(-1.0, 2.6, -2.0), fov: 60.0 };
    let mut lines = vec![sun_shafts(gpu, "40 halls", &WorldMesh::new(halls)?, inside)?];
    if let Some(level) = other {
        let camera = Camera { position: vec3(15.0, 1.7, 0.0), look_at: vec3(0.0, 6.0, 0.0), fov: 60.0 };
        lines.push(sun_shafts(gpu, "that level", level, camera)?);
    }
    lines.push(lanterns(gpu, &WorldMesh::new(levels::town().opaque_triangles())?)?);
    Ok(lines)
}
