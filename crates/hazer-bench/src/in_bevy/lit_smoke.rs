//! `plume` under a sun and a lamp, against bevy_firework's lit particles and against itself unlit.

use bevy::prelude::*;
use bevy_firework::bevy_utilitarian::prelude::{RandF32, RandValue, RandVec3};
use bevy_firework::core::{EmissionPacing, EmissionSettings, ParticleSettings, ParticleSpawner};
use bevy_firework::curve::{FireworkCurve, FireworkGradient};
use hazer::Preset;
use hazer_bench::{Result, interleave, report, save};

use crate::arena::{Arena, SKY};
use crate::billboards::puff;
use crate::smoke::{Contestant, LIFETIME};

const PARTICLES: f32 = 200.0;

/// The sun casts no shadow maps, which only the particles would pay for.
fn lit_arena() -> Arena {
    let mut arena = Arena::new(Preset::Plume.camera(), SKY);
    let world = arena.world_mut();
    world.insert_resource(GlobalAmbientLight { brightness: 200.0, ..default() });
    world.spawn((
        DirectionalLight { illuminance: 4000.0, ..default() },
        Transform::default().looking_to(vec3(-0.7, -0.5, -0.5), Vec3::Y),
    ));
    world.spawn((
        PointLight { color: Color::linear_rgb(1.0, 0.4, 0.1), intensity: 100_000.0, ..default() },
        Transform::from_xyz(-2.0, 1.5, 1.5),
    ));
    arena
}

fn particles(width: f32) -> Result<Arena> {
    let mut arena = lit_arena();
    arena.must_draw_to_move = false;
    let grey = |alpha| LinearRgba::new(0.3, 0.3, 0.32, alpha);
    let particle = ParticleSettings {
        lifetime: RandF32::constant(LIFETIME),
        scale_curve: FireworkCurve::even_samples([0.8 * width, 1.8 * width]),
        acceleration: Vec3::ZERO,
        linear_drag: 0.0,
        base_color: FireworkGradient::uneven_samples([(0.0, grey(1.0)), (0.7, grey(0.7)), (1.0, grey(0.0))]),
        base_color_texture: Some(arena.world_mut().add_asset(puff()?)),
        emissive_color: FireworkGradient::uneven_samples([
            (0.0, LinearRgba::rgb(3.0, 0.5, 0.05)),
            (0.25, LinearRgba::BLACK),
            (1.0, LinearRgba::BLACK),
        ]),
        fade_scene: 0.0,
        fade_edge: 0.0,
        pbr: true,
        ..default()
    };
    let emission = EmissionSettings {
        emission_pacing: EmissionPacing::rate(PARTICLES / LIFETIME),
        initial_velocity: RandVec3 {
            magnitude: RandF32 { min: 1.15, max: 1.35 },
            direction: Vec3::Y,
            spread: 0.12 * width,
        },
        ..default()
    };
    let spawner = ParticleSpawner { particle_settings: vec![particle], emission_settings: vec![emission], ..default() };
    arena.world_mut().spawn((spawner, Transform::from_xyz(0.0, 0.3, 0.0)));
    Ok(arena)
}

pub fn run() -> Result<String> {
    let lit = Contestant::hazer(lit_arena(), Preset::Plume.effect())?;
    let (peer, unlit) = (lit.matched_by(particles)?, Contestant::hazer(lit_arena(), hazer_bench::unlit_plume()?)?);
    let share = 100.0 * peer.covered_pixels / lit.covered_pixels;
    save("lit-plume", &[lit.picture, peer.picture, unlit.picture])?;
    let mut arenas = [lit.arena, peer.arena, unlit.arena];
    let [lit, peer, unlit] = interleave(15, |contestant| Ok(arenas[contestant].frame()?[0]))?;
    report("`plume`, lit", "bevy_firework, 200 lit particles", &lit, &peer);
    Ok(format!(
        "- The lit plume takes {:.2} times the unlit one's time. The lit particles cover {share:.0}% of its pixels.",
        lit.median() / unlit.median()
    ))
}
