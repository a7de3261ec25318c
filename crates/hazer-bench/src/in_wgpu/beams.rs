//! What cutting lit air to the world costs on the CPU.

use std::f32::consts::FRAC_PI_2;

use hazer::glam::{Affine3A, Quat, Vec3};
use hazer::{Camera, Light, LightShape, Placement, Preset, Stage};
use hazer_bench::{HALL_VIEW, Result};

use crate::world::{frames, stage_in};

/// Times a stage while `change` moves its light, and then at rest.
fn moving_and_resting(
    name: &str,
    stage: &mut Stage,
    camera: &Camera,
    change: impl Fn(&mut Stage, f32) -> Result,
) -> Result<String> {
    let (moving, _) = frames(stage, |stage, seconds| change(stage, seconds).map(|()| camera.clone()))?;
    frames(stage, |_, _| Ok(camera.clone()))?;
    // A new view has yet to ask for the first time, so the count begins with its second frame.
    let mut rays = Vec::new();
    let (resting, _) = frames(stage, |stage, _| {
        rays.push(stage.world().rays_cast());
        Ok(camera.clone())
    })?;
    Ok(format!(
        "- {name}: {moving} a frame, {:.2} ms on average. At rest: {resting}, with {} rays.",
        moving.mean(),
        stage.world().rays_cast() - rays[1]
    ))
}

pub fn flashlight() -> Result<String> {
    let mut stage = stage_in(&hazer_bench::storeroom().world_mesh()?)?;
    let lamp = stage.spawn_preset(Preset::Spotlight, Placement::default())?;
    let camera = Camera { position: Vec3::new(-1.2, 1.9, 1.6), look_at: Vec3::new(0.0, 1.4, -5.0), fov: 60.0 };
    moving_and_resting("A flashlight that sweeps over a shelf", &mut stage, &camera, |stage, seconds| {
        let turn = Quat::from_rotation_y(0.4 * seconds.sin()) * Quat::from_rotation_x(FRAC_PI_2);
        let transform = Affine3A::from_rotation_translation(turn, Vec3::new(0.3 * (0.7 * seconds).sin(), 1.4, 0.0));
        Ok(stage.set_placement(lamp, Placement { transform, ..Placement::default() })?)
    })
}

pub fn moving_sun() -> Result<String> {
    let scene = hazer_bench::baked_hall(hazer_bake::bake_for_any_sun)?;
    let noon = scene.lights[0].direction;
    // A day in ten minutes.
    moving_and_resting("The hall under a moving sun", &mut scene.stage()?, &HALL_VIEW, |stage, seconds| {
        let direction = Quat::from_rotation_y(0.01 * seconds) * noon;
        stage.set_lighting(Vec3::splat(0.1), [Light::new(LightShape::Sun { direction }, Vec3::ONE)]);
        Ok(())
    })
}
