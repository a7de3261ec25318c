//! Ways that colour goes wrong. Tests are numbered as in `docs/pitfalls.md`.

use crate::*;

#[test]
fn p16_fog_dims_a_glow_and_never_shows_its_card() {
    let scene = |fog: &str| {
        let glow = object("effect = 'glow'; texture = 'halo'; on = 0; bias = 1", CARD);
        format!("background = [0.3, 0.3, 0.3]\n{fog}\n{glow}position = [0, 0, -45]\nscale = 10")
    };
    let clear = front(&mut viewer(&scene("")));
    let foggy = front(&mut viewer(&scene("fog = { color = [0.3, 0.3, 0.3], density = 0.02 }")));
    for (x, y) in [(33, 25), (94, 25), (33, 102), (94, 102)] {
        assert_eq!(foggy.pixel(x, y), foggy.pixel(0, 0));
    }
    assert!(foggy.pixel(0, 0)[0] < middle(&foggy)[0] && middle(&foggy)[0] < middle(&clear)[0]);
}

#[test]
fn p17_hdr_keeps_alpha_in_range_and_colour_finite_and_positive() {
    let options = ViewerOptions { hdr: true, ..ViewerOptions::sized(SIDE, SIDE) };
    for material in [
        "effect = 'smoke'; base.texture = 'textures/base.png'; color = [1, -1, 1]",
        "effect = 'smoke'; base.texture = 'billows'; erosion = 0.5; additive = 0.5",
        "effect = 'shaft'; texture = 'rays'; blend = 'soft'; dither = true",
        "effect = 'glow'; texture = 'halo'; on = 0; bias = 1; color = [1, -1, 1e7]",
    ] {
        let file = load(
            &format!("background = [2, 2, 2]\n{}", object(&format!("{material}; intensity = 7"), "'meshes/card.glb'")),
            &[],
        );
        let mut viewer = Viewer::new(&GPU, &file.scene, None, options).unwrap();
        viewer.draw(&viewer.view(&Camera::default()));
        let pixels = viewer.canvas().read_hdr().unwrap();
        assert!(
            pixels.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0 && pixel.w <= 1.0),
            "{material}"
        );
        assert!(pixels.iter().any(|pixel| pixel.x > 2.5), "{material}");
    }
}

#[test]
fn p18_dither_hides_bands_and_leaves_black_alone() {
    for space in ["linear", "gamma"] {
        let [banded, dithered] = [false, true].map(|dither| {
            let shaft = object(
                &format!("effect = 'shaft'; intensity = 0.03; end_tint = [0.8, 0.8, 0.8]; dither = {dither}"),
                CARD,
            );
            shoot(
                &mut viewer(&format!("color_space = '{space}'\nbackground = [0.004, 0.004, 0.004]\n{shaft}")),
                [0.0, 0.0, 2.0],
                [0.0; 3],
            )
        });
        let largest_step = |image: &Image| {
            let rows: Vec<f32> = (0..SIDE)
                .map(|y| (0..SIDE).map(|x| f32::from(image.pixel(x, y)[0])).sum::<f32>() / SIDE as f32)
                .collect();
            rows.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max)
        };
        assert!(largest_step(&banded) > 0.9 && largest_step(&dithered) < 0.2, "{space}");
    }
    let zero = object("effect = 'shaft'; texture = 'halo'; dither = true", CARD);
    let picture =
        shoot(&mut viewer(&format!("background = [0.004, 0.004, 0.004]\n{zero}")), [1.1, 1.4, 0.2], [1.1, 1.4, 0.0]);
    assert!(picture.rgba().chunks(4).all(|pixel| pixel == picture.pixel(0, 0)));
}
