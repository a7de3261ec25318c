//! The keys beyond the originals, each against a value worked out by hand.

use hazer::glam::Vec3;

use crate::*;

/// The linear colour in the middle of a white card over a background of 0.2.
fn card_color(material: &str, keys: &str) -> Vec3 {
    let [red, green, blue, _] =
        middle(&front(&mut viewer(&format!("background = [0.2, 0.2, 0.2]\n{}{keys}", object(material, CARD)))));
    Vec3::from([red, green, blue].map(light))
}

#[test]
fn each_key_gives_its_value() {
    for (material, keys, expected) in [
        ("effect = 'smoke'; color = [0.5, 0.5, 0.5, 0.5]; additive = 1", "", [0.45; 3]),
        ("effect = 'smoke'; color = [0.5, 0.5, 0.5]; additive = 0.5", "", [0.6; 3]),
        ("effect = 'smoke'; color = [0.5, 0.5, 0.5]; additive = 1; additive_until = 1", "", [0.6; 3]),
        ("effect = 'smoke'; ramp = [[0, [0, 0, 1]], [1, [0.5, 0.25, 0]]]", "", [0.5, 0.25, 0.0]),
        ("effect = 'smoke'; color = '#bc0000'", "", [0.5, 0.0, 0.0]),
        ("effect = 'smoke'", "tint = [1, 0, 0]\nintensity = 0.5", [0.6, 0.1, 0.1]),
        ("effect = 'shaft'; intensity = 0.5; blend = 'soft'", "", [0.6; 3]),
        ("effect = 'shaft'; color = [0.5, 0.5, 0]; end_tint = [1, 0, 0]", "", [0.7, 0.45, 0.2]),
        ("effect = 'shaft'; intensity = 0.5", "tint = [1, 0.5, 0]\nintensity = 0.5", [0.45, 0.325, 0.2]),
        (
            "effect = 'shaft'; intensity = 0.5; contact_fade = 2",
            "contacts = [{ point = [0, 0, -1], normal = [0, 0, 3] }]",
            [0.45; 3],
        ),
        ("effect = 'shaft'; edge_fade = 90; edge_power = 1", "rotation = [0, 60, 0]\nscale = 0.1", [0.7; 3]),
        ("effect = 'glow'; intensity = 0.5", "phase = 0.25", [0.7; 3]),
        ("effect = 'glow'; on = 0; bias = 1; beam_angle = 45", "", [0.2; 3]),
        // Aimed at the camera, and then 45° past it, which leaves 0.44 of the light.
        (
            "effect = 'glow'; on = 0; bias = 0.5; beam_angle = 60; facing = 'camera'",
            "rotation = [-90, 0, 0]\nscale = 0.1",
            [0.7; 3],
        ),
        (
            "effect = 'glow'; on = 0; bias = 0.5; beam_angle = 60; facing = 'camera'",
            "rotation = [-45, 0, 0]\nscale = 0.1",
            [0.42; 3],
        ),
        ("effect = 'smoke'", "scale = 0.1\n[fog]\ncolor = [0, 0, 1]\nend = 10", [0.5, 0.5, 1.0]),
        ("effect = 'smoke'; ignore_fog = true", "[fog]\nend = 1", [1.0; 3]),
    ] {
        let color = card_color(material, keys);
        assert!(color.abs_diff_eq(expected.into(), 0.012), "{material} {keys}: {color}");
    }
}

#[test]
fn erosion_eats_thin_smoke_and_works_on_textures_without_alpha() {
    for texture in ["billows", "flame"] {
        let area = |erosion: f32| {
            lit(&front(&mut viewer(&object(
                &format!("effect = 'smoke'; base.texture = '{texture}'; erosion = {erosion}"),
                CARD,
            ))))
        };
        assert!(area(0.0) == area(0.9) && area(0.9) > area(3.0) * 5 / 4 && area(3.0) > area(8.0), "{texture}");
    }
}

#[test]
fn wind_leans_a_plume_downwind_from_any_side() {
    let mut viewer = viewer(&format!("wind = [6, 0, 0]\n{}", preset("plume")));
    for side in [1.0, -1.0] {
        let picture = shoot(&mut viewer, [0.0, 3.0, 9.0 * side], [0.0, 3.0, 0.0]);
        let top_half = |columns: std::ops::Range<u32>| {
            columns.flat_map(|x| (0..60).map(move |y| (x, y))).filter(|&(x, y)| picture.pixel(x, y)[0] > 0).count()
        };
        let (left, right) = (top_half(0..64), top_half(64..128));
        assert!(if side > 0.0 { right > 5 * left } else { left > 5 * right }, "{left} {right}");
    }
}

#[test]
fn the_cpus_brightness_is_what_the_gpu_draws() {
    for noise in [0.0, 0.3] {
        let mut viewer = viewer(
            &(object(&format!("effect = 'glow'; intensity = 0.7; bias = 0.1; stagger = 0.3; noise = {noise}"), CARD)
                + "phase = 0.4"),
        );
        let lamp = viewer.stage.objects().next().unwrap();
        for step in 0..20 {
            let drawn = light(middle(&viewer.picture(&Camera::default(), 1e6 + f64::from(step) * 0.061).unwrap())[0]);
            assert!((drawn - viewer.stage.brightness(lamp).unwrap()).abs() < 0.006);
        }
    }
}

#[test]
fn a_far_texture_is_averaged_by_its_mipmaps() {
    let picture = front(&mut viewer(&object("effect = 'smoke'; base.texture = 'flame'; base.tiling = 300", CARD)));
    assert!((50..78).all(|x| picture.pixel(x, 64)[0].abs_diff(middle(&picture)[0]) <= 1));
}
