//! Smoke under suns, lamps and roofs.

use hazer::{Light, LightShape, Preset};

use crate::*;

const FLOOR: [[f32; 3]; 2] = [[-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]];

fn sun(direction: [f32; 3]) -> Light {
    Light::new(LightShape::Sun { direction: direction.into() }, Vec3::ONE)
}

fn lamp(position: impl Into<Vec3>, color: Vec3) -> Light {
    Light::new(LightShape::Point { position: position.into(), range: 30.0 }, color)
}

/// A preset from its own camera, under these lights and a little ambient light.
fn under(name: &str, lights: &[Light], blocks: &[[[f32; 3]; 2]]) -> Image {
    let mut viewer = viewer_of(&load(&(preset(name) + "phase = 0"), blocks));
    viewer.stage.set_lighting(Vec3::splat(0.01), lights.iter().copied());
    viewer.picture(&Preset::named(name).unwrap().camera(), 1.0).unwrap()
}

/// The sum of each channel's light within these columns and rows.
fn light_in(image: &Image, columns: std::ops::Range<u32>, rows: std::ops::Range<u32>) -> Vec3 {
    let pixel = |x, y| Vec3::from_array([0, 1, 2].map(|channel| light(image.pixel(x, y)[channel])));
    rows.flat_map(|y| columns.clone().map(move |x| pixel(x, y))).sum()
}

fn all_light(image: &Image) -> Vec3 {
    light_in(image, 0..image.width(), 0..image.height())
}

#[test]
fn steam_in_a_dark_room_is_no_brighter_than_a_white_post() {
    let file = hazer_io::load_scene(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/world/dark-room.toml"),
        &mut Disk,
    )
    .unwrap();
    let mut viewer = viewer_of(&file);
    let brightest =
        |viewer: &mut Viewer| light(channels(&viewer.picture(&viewer.camera(0.0, None), 1.0).unwrap()).max().unwrap());
    let with_steam = brightest(&mut viewer);
    viewer.stage.despawn(viewer.stage.objects().collect::<Vec<_>>()[0]);
    assert!(with_steam <= 1.5 * brightest(&mut viewer));
}

#[test]
fn every_smoke_and_fog_takes_a_lamps_colour_and_falloff() {
    for name in ["steam", "ground-fog", "fog-sheet"] {
        let [dark, near, far] = [(0.0, 8.0), (30.0, 8.0), (30.0, 16.0)].map(|(strength, away)| {
            all_light(&under(name, &[lamp([0.0, 2.0, away], Vec3::new(0.0, strength, 0.0))], &[]))
        });
        assert!(
            near.y > 8.0 * dark.y
                && near.x < 1.5 * dark.x
                && (2.8..7.0).contains(&((near.y - dark.y) / (far.y - dark.y))),
            "{name}: {dark} {near} {far}"
        );
    }
}

#[test]
fn a_plume_is_bright_toward_the_sun_and_its_fire_is_never_darkened() {
    let [from_left, from_right, night] =
        [&[sun([1.0, 0.0, 0.0])][..], &[sun([-1.0, 0.0, 0.0])], &[]].map(|lights| under("plume", lights, &[]));
    let halves = |image| [0..SIDE / 2, SIDE / 2..SIDE].map(|columns| light_in(image, columns, 0..80).y);
    let ([sunny, shaded], [other_shaded, other_sunny]) = (halves(&from_left), halves(&from_right));
    assert!(sunny > 1.5 * shaded && other_sunny > 1.5 * other_shaded, "{sunny} {shaded} {other_sunny} {other_shaded}");
    let fire = |image| light_in(image, 0..SIDE, 105..SIDE).x;
    assert!(fire(&night) > 20.0 && fire(&night) > 0.95 * fire(&from_left));
    assert_eq!(largest_difference(&under("torch", &[], &[]), &under("torch", &[sun([0.0, -1.0, 0.0])], &[])), 0);
}

#[test]
fn roofs_and_walls_shade_steam_and_it_flares_in_a_shaft_or_a_beam() {
    let low_sun = [sun([1.0, -0.05, 0.0])];
    let wall = [FLOOR, [[-3.0, 0.0, -9.0], [-2.8, 9.0, 9.0]]];
    let (open, shaded) =
        (all_light(&under("steam", &low_sun, &[FLOOR])).y, all_light(&under("steam", &low_sun, &wall)).y);
    assert!(open > 20.0 * shaded);
    assert!(all_light(&under("steam", &[lamp([-4.0, 1.5, 0.0], Vec3::splat(20.0))], &wall)).y < 1.1 * shaded);
    assert!(
        all_light(&under("steam", &[sun([0.0, -1.0, 0.1])], &[FLOOR, [[-9.0, 5.0, -9.0], [9.0, 5.2, 9.0]]])).y
            < 1.1 * shaded
    );

    let window = [FLOOR, [[-3.0, 0.0, -9.0], [-2.8, 1.3, 9.0]], [[-3.0, 2.2, -9.0], [-2.8, 9.0, 9.0]]];
    let cone =
        LightShape::Spot { position: Vec3::new(-4.0, 1.6, 0.0), range: 20.0, direction: Vec3::X, angles: [0.07, 0.12] };
    for picture in [under("steam", &low_sun, &window), under("steam", &[Light::new(cone, Vec3::splat(16.0))], &[])] {
        let evenly_lit = under("steam", &low_sun, &[FLOOR]);
        let [within, below] = [48..64, 95..110]
            .map(|rows| light_in(&picture, 0..SIDE, rows.clone()).y / light_in(&evenly_lit, 0..SIDE, rows).y);
        assert!(within > 0.5 && within > 5.0 * below, "{within} {below}");
    }
}

#[test]
fn a_lamp_that_passes_among_many_never_pops() {
    let mut viewer = viewer(&(preset("steam") + "phase = 0"));
    let ring = |index: usize| {
        lamp(hazer::glam::Quat::from_rotation_y(index as f32) * Vec3::X * (4.0 + 0.2 * index as f32), Vec3::ONE)
    };
    let pictures = (0..120).map(|step| {
        let passing = lamp([9.0 - 0.05 * step as f32, 1.5, 1.0], Vec3::X * 2.0);
        viewer.stage.set_lighting(Vec3::ZERO, (0..7).map(ring).chain([passing]));
        all_light(&viewer.picture(&Preset::Steam.camera(), 0.0).unwrap())
    });
    let sums: Vec<Vec3> = pictures.collect();
    let largest_step = sums.windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs().max_element()).fold(0.0, f32::max);
    assert!(sums[119].x > 1.4 * sums[0].x && largest_step < 0.03, "{largest_step}");
}

#[test]
fn wild_lights_give_a_finite_picture() {
    let mut viewer = Viewer::new(
        &GPU,
        &load(&(preset("steam") + &preset("fog-sheet")), &[]).scene,
        None,
        ViewerOptions { hdr: true, ..ViewerOptions::sized(64, 64) },
    )
    .unwrap();
    for wild in [f32::NAN, -1.0, 0.0, f32::INFINITY, 1e38] {
        let cone = LightShape::Spot { position: Vec3::Y, range: wild, direction: Vec3::X, angles: [wild; 2] };
        let lights =
            [lamp(Vec3::Y, Vec3::splat(wild)), lamp([wild; 3], Vec3::ONE), sun([wild; 3]), Light::new(cone, Vec3::ONE)];
        viewer.stage.set_lighting(Vec3::splat(wild), lights);
        viewer.draw(&View { exposure: wild.abs(), ..viewer.view(&Preset::Steam.camera()) });
        assert!(viewer.canvas().read_hdr().unwrap().iter().all(|pixel| pixel.is_finite()), "{wild}");
    }
}

#[test]
fn a_fire_lights_its_own_smoke_in_step_and_one_colour_retunes_it_all() {
    let mut viewer = viewer(&format!(
        "sun = [0, -1, 0]\nsun_color = [0, 0, 0]\npreview.ambient = [0, 0, 0]\n{}fire_color = [0.05, 0.3, 1]",
        preset("campfire")
    ));
    let fire = viewer.stage.objects().next().unwrap();
    let picture = viewer.picture(&Preset::Campfire.camera(), 0.0).unwrap();
    for rows in [0..40, 85..110] {
        let sum = light_in(&picture, 0..SIDE, rows);
        assert!(sum.z > 0.2 && sum.z > 3.0 * sum.x, "{sum}");
    }
    assert!(viewer.stage.light_color(fire).unwrap().abs_diff_eq(Vec3::new(0.05, 0.3, 1.0), 1e-4));

    // With its smoke held still, only the flicker changes it.
    let effect = viewer.stage.effect_of(fire).unwrap();
    let Some(hazer::Material::Smoke(mut smoke)) = viewer.stage.material(effect, "smoke").cloned() else { panic!() };
    (smoke.base.scroll, smoke.detail.scroll) = Default::default();
    viewer.stage.set_material(effect, "smoke", smoke).unwrap();
    let per_pulse = [0.1, 0.25, 0.4, 0.55].map(|seconds| {
        let picture = viewer.picture(&Preset::Campfire.camera(), seconds).unwrap();
        (light_in(&picture, 0..SIDE, 0..35).z / viewer.stage.pulse(fire).unwrap(), viewer.stage.pulse(fire).unwrap())
    });
    assert!(per_pulse.iter().all(|(ratio, _)| (ratio / per_pulse[0].0 - 1.0).abs() < 0.08), "{per_pulse:?}");
    assert!(per_pulse.iter().any(|(_, pulse)| (pulse / per_pulse[0].1 - 1.0).abs() > 0.1), "{per_pulse:?}");
}
