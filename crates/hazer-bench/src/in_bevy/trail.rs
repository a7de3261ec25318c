//! `rocket-trail` against a trail of bevy_hanabi's puffs.

use bevy::prelude::*;
use bevy_hanabi::SpawnerSettings;
use bevy_hazer::Haze;
use hazer::{Camera, PathKey, Placement, Preset, Scene};
use hazer_bench::{Result, SIZE, covered_pixels, interleave, matched, report, save};
use hazer_studio::{Viewer, ViewerOptions};

use crate::arena::{Arena, SKY};
use crate::billboards::{self, Billboards, Drawn};

const CAMERA: Camera = Camera { position: vec3(0.0, 0.0, 13.0), look_at: Vec3::ZERO, fov: 60.0 };
const METRES_A_SECOND: f32 = 8.0;
/// The life and the widths of the preset's smoke.
const SECONDS: f32 = 3.0;
const WIDTHS: [f32; 2] = [0.26, 2.4];
/// Of the arena's twentieth of a second.
const FRAMES: usize = 66;

fn place(frame: usize) -> Vec3 {
    Vec3::X * (11.0 - METRES_A_SECOND * 0.05 * (FRAMES - frame) as f32)
}

/// Flies it across the view, and stops time there.
fn flown(mut arena: Arena, effect: impl Bundle) -> Result<Arena> {
    let rocket = arena.world_mut().spawn((effect, Transform::from_translation(place(0)))).id();
    arena.skip(8)?;
    for frame in 1..=FRAMES {
        arena.world_mut().entity_mut(rocket).insert(Transform::from_translation(place(frame)));
        arena.frame()?;
    }
    arena.set_frame_time(0.0);
    Ok(arena)
}

/// As few puffs as leave no gap at the source: each overlaps the last by half.
fn puffs(width: f32, opacity: f32, drawn: Drawn) -> Result<Arena> {
    let rate = METRES_A_SECOND / (0.5 * WIDTHS[0] * width);
    let white = |alpha: f32| vec4(0.8, 0.8, 0.8, (alpha * opacity).min(1.0));
    let billboards = Billboards {
        spawner: SpawnerSettings::rate(rate.into()),
        count: (rate * SECONDS) as u32,
        seconds: SECONDS,
        // Along the way of one frame.
        position: [Vec3::ZERO, place(1) - place(0)],
        velocity: [Vec3::Y * 0.15, Vec3::splat(0.2)],
        drag: 0.0,
        sizes: WIDTHS.map(|metres| metres * width),
        colors: vec![(0.0, vec4(3.0, 1.2, 0.2, 1.0)), (0.04, white(1.0)), (0.5, white(0.3)), (1.0, white(0.0))],
    };
    let (arena, effect) = billboards.stage(CAMERA, drawn)?;
    flown(arena, effect)
}

/// How far the covered pixels are from the sky, on average.
fn density(picture: &hazer::Image) -> f32 {
    let change = |pixel: &[u8]| f32::from(pixel[0].abs_diff(picture.pixel(0, 0)[0]));
    picture.rgba().chunks(4).map(change).sum::<f32>() / covered_pixels(picture)
}

fn our_fragments(arena: &Arena) -> Result<f64> {
    let key = |frame| PathKey { time: 0.05 * frame as f64, position: place(frame), rotation: Vec3::ZERO };
    let scene = Scene {
        effects: vec![Preset::RocketTrail.effect()],
        objects: vec![(0, Placement::default())],
        paths: [(0, hazer::Path::new(&[key(0), key(FRAMES)], Vec3::ONE)?)].into(),
        ..default()
    };
    let mut viewer = Viewer::new(&arena.gpu, &scene, None, ViewerOptions::sized(SIZE[0], SIZE[1]))?;
    viewer.stage.seek(key(FRAMES).time);
    Ok(viewer.profile(&viewer.view(&CAMERA))?.total.fragments as f64)
}

pub fn run() -> Result<String> {
    let mut ours = flown(Arena::new(CAMERA, SKY), Haze::RocketTrail)?;
    let our_picture = ours.picture()?;
    let (peer, picture, width, opacity) = matched(density(&our_picture), 1.5, |opacity| {
        let peer = matched(covered_pixels(&our_picture), 1.0, |width| {
            let mut arena = puffs(width, opacity, Drawn::Smoke)?;
            let picture = arena.picture()?;
            Ok((covered_pixels(&picture), (arena, picture, width, opacity)))
        })?;
        Ok((density(&peer.1), peer))
    })?;
    let fragments = [our_fragments(&ours)?, billboards::fragments(&puffs(width, opacity, Drawn::Layers)?.picture()?)];
    let shares = [covered_pixels, density].map(|measure| 100.0 * measure(&picture) / measure(&our_picture));
    save("trail", &[our_picture, picture])?;
    let mut arenas = [ours, peer];
    let [ours, peer] = interleave(31, |contestant| Ok(arenas[contestant].frame()?[0]))?;
    report("`rocket-trail`", "bevy_hanabi, a trail of puffs", &ours, &peer);
    Ok(format!(
        "- The rocket's trail shades {:.0} fragments, and the puffs {:.1} times as many. They cover {:.0}% of its pixels, at {:.0}% of its density.",
        fragments[0],
        fragments[1] / fragments[0],
        shares[0],
        shares[1]
    ))
}
