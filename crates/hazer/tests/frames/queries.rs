//! How many rays frames cast, and for whom.

use hazer::glam::{Affine3A, Vec3, vec3};
use hazer::host::FrameBuilder;
use hazer::{Light, LightShape, Obstacle, Placement, Preset, Stage, View, WorldMesh};

use crate::host::*;

/// A floor, a low ceiling and a wall, under a sun and a lamp.
fn room() -> Stage {
    let quad = |center: Vec3, u: Vec3, v: Vec3| {
        [[center - u - v, center + u - v, center + u + v], [center - u - v, center + u + v, center - u + v]]
    };
    let [x, y, z] = Vec3::AXES.map(|axis| axis * 40.0);
    let quads = [quad(Vec3::ZERO, z, x), quad(Vec3::Y * 3.0, x, z), quad(Vec3::Z * -22.0, x, y)];
    let mut stage = Stage::default();
    let mesh = WorldMesh::new(quads.into_iter().flatten()).unwrap();
    stage.world().add(&Obstacle::Level { mesh, transform: Affine3A::IDENTITY }).unwrap();
    let shapes = [
        LightShape::Sun { direction: vec3(0.3, -1.0, 0.2) },
        LightShape::Point { position: vec3(0.0, 2.0, -3.0), range: 30.0 },
    ];
    stage.set_lighting(Vec3::splat(0.2), shapes.map(|shape| Light::new(shape, Vec3::ONE)));
    stage
}

fn spawn_rows(stage: &mut Stage, presets: &[Preset], count: usize) {
    for (index, &preset) in presets.iter().cycle().take(count).enumerate() {
        stage
            .spawn_preset(preset, Placement::at([(index % 10) as f32 - 5.0, 0.05, -0.9 * (index / 10) as f32 - 2.0]))
            .unwrap();
    }
}

/// Plays one frame, and returns its rays.
fn rays(stage: &mut Stage, builder: &mut FrameBuilder, views: &[View]) -> u64 {
    let before = stage.world().rays_cast();
    stage.set_time(stage.time() + 1.0 / 60.0);
    builder.update(stage, (0..).zip(views));
    stage.world().rays_cast() - before
}

fn eyes() -> [View; 2] {
    [0.0, 0.06].map(|x| looking([x, 1.6, 14.0], [x, 1.0, -5.0]))
}

const WITHOUT_HALOS: &[Preset] = &[Preset::Plume, Preset::Steam, Preset::GroundFog];

#[test]
fn a_second_view_adds_no_ray() {
    let [one, two] = [1, 2].map(|count| {
        let (mut stage, mut builder) = (room(), FrameBuilder::default());
        spawn_rows(&mut stage, WITHOUT_HALOS, 30);
        [(); 3].map(|()| rays(&mut stage, &mut builder, &eyes()[..count]))
    });
    assert!(one[0] > 500 && one[1..] == [0, 0], "{one:?}");
    assert_eq!(one, two);
}

#[test]
fn a_thousand_bodies_far_away_add_no_ray_whether_they_move_or_idle() {
    let (mut stage, mut builder) = (room(), FrameBuilder::default());
    spawn_rows(&mut stage, Preset::ALL, 60);
    let body =
        |index: usize, step: f32| Obstacle::Sphere { center: vec3(500.0 + index as f32, 1.0, step), radius: 0.4 };
    let bodies: Vec<_> = (0..1000).map(|index| stage.world().add(&body(index, 0.0)).unwrap()).collect();
    // Bursts play out first.
    stage.seek(100.0);
    assert!(rays(&mut stage, &mut builder, &eyes()) > 0);
    for step in [0.1, 0.2, 0.2, 0.2, 0.3] {
        bodies.iter().enumerate().for_each(|(index, &id)| stage.world().set(id, &body(index, step)).unwrap());
        assert_eq!(rays(&mut stage, &mut builder, &eyes()), 0);
    }
}

#[test]
fn a_crowd_that_appears_at_once_keeps_to_the_budget_and_all_of_it_shows_soon() {
    let (mut stage, mut host, [view, _]) = (room(), Host::default(), eyes());
    stage.set_ray_budget(500);
    rays(&mut stage, &mut host.builder, &eyes()[..1]);
    spawn_rows(&mut stage, &[Preset::Plume], 200);
    let mut shown = Vec::new();
    for _ in 0..100 {
        let before = stage.world().rays_cast();
        stage.set_time(stage.time() + 1.0 / 60.0);
        host.plan(&stage, &view, &[]);
        // The last query of each queue runs to its end, and the flood of a plume's firelight counts as up to 650 rays.
        let cast = stage.world().rays_cast() - before;
        assert!(cast < 500 + 650, "{cast}");
        shown.push(std::collections::HashSet::<_>::from_iter(host.objects(&stage)).len());
    }
    assert!(shown.is_sorted() && (1..50).contains(&shown[2]) && shown[99] == 200, "{shown:?}");
}

#[test]
fn a_despawn_costs_the_others_no_ray() {
    let (mut stage, mut builder) = (room(), FrameBuilder::default());
    spawn_rows(&mut stage, &[Preset::Campfire], 20);
    rays(&mut stage, &mut builder, &eyes());
    let first = stage.objects().next().unwrap();
    stage.despawn(first);
    assert_eq!(rays(&mut stage, &mut builder, &eyes()), 0);
}

#[test]
fn a_halo_fades_in_real_time_under_slow_motion_and_under_a_clock_that_steps() {
    let slow: fn(u32) -> f64 = |frame| 0.05 * f64::from(frame) / 60.0;
    for clock in [slow, |frame| f64::from(frame / 2) / 30.0] {
        let (mut stage, mut host) = (room(), Host::default());
        let glow = hazer::Glow { line_of_sight: true, ..steady() };
        let lamp = card(&mut stage, glow);
        stage.spawn(lamp, Placement::at([0.0, 1.5, 0.0])).unwrap();
        let opacities = (0..20).map(|frame| {
            if frame == 6 {
                stage.world().add(&Obstacle::Sphere { center: vec3(0.0, 1.5, 3.0), radius: 1.0 }).unwrap();
            }
            stage.set_time(clock(frame));
            host.draw(&stage, &looking([0.0, 1.5, 8.0], [0.0, 1.5, 0.0]));
            host.drawn().next().map_or(0.0, |[_, opacity, ..]| opacity)
        });
        let opacities: Vec<f32> = opacities.collect();
        assert!(opacities[5] == 1.0 && opacities[14] == 0.0, "{opacities:?}");
        assert!(opacities.windows(2).all(|pair| pair[0] - pair[1] < 0.3), "{opacities:?}");
    }
}
