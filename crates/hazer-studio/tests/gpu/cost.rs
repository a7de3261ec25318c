//! Fragment counts against known answers, and optimizations that must not change the picture.

use hazer::glam::{Mat4, Quat, Vec3};
use hazer::host::Optimizations;
use hazer_studio::profile::Cost;

use crate::*;

/// Ten pixels a metre, so that the card covers 24 by 30 pixels.
fn flat_view() -> View {
    View { clip_from_view: Mat4::orthographic_rh(-6.4, 6.4, -6.4, 6.4, 50.0, 0.0), ..Camera::default().view([SIDE; 2]) }
}

#[test]
fn counts_match_known_answers_on_vulkan_and_gl() {
    let card = |keys: &str| format!("[[objects]]\nmaterial = 'm'\nmesh = {CARD}\n{keys}\n");
    // One whole card, one that overlaps half of it, one too faint to see, and one half behind a wall.
    let scene = object("effect = 'shaft'", CARD)
        + &card("position = [1.2, 0, 0]")
        + &card("position = [-4, 0, 0]\nintensity = 1e-4")
        + &card("position = [0, 4, 0]");
    let file = load(&scene, &[[[0.0, 2.0, 1.0], [6.0, 6.0, 2.0]]]);
    for gpu in [&*GPU, &Gpu::open(wgpu::Backends::GL).unwrap()] {
        let mut viewer =
            Viewer::new(gpu, &file.scene, file.level.as_deref(), ViewerOptions::sized(SIDE, SIDE)).unwrap();
        let profile = viewer.profile(&flat_view()).unwrap();
        assert_eq!(
            profile.total,
            Cost {
                fragments: 2520,
                useful_fragments: 1800,
                covered_pixels: 1440,
                peak_layers: 2,
                draws: 1,
                vertices: 16
            }
        );
        let each: Vec<_> = profile.objects.iter().map(|(_, cost)| [cost.fragments, cost.useful_fragments]).collect();
        assert_eq!(each, [[720, 720], [720, 720], [720, 0], [360, 360]]);
        let map = profile.heat_map();
        assert!(map.height() > SIDE && map.pixel(0, 0) == [0, 0, 0, 255] && map.pixel(58, 64) != map.pixel(70, 64));
    }
}

#[test]
fn black_smoke_is_useful_and_layers_are_counted_past_2048() {
    let smoke = object("effect = 'smoke'; color = [0, 0, 0, 0.01]", CARD);
    assert_eq!(viewer(&smoke).profile(&flat_view()).unwrap().total.useful_fragments, 720);
    let pile = smoke + &format!("[[objects]]\nmaterial = 'm'\nmesh = {CARD}\n").repeat(2099);
    let total = viewer(&pile).profile(&flat_view()).unwrap().total;
    assert_eq!((total.fragments, total.peak_layers), (720 * 2100, 2100));
}

/// A bright hard disc with a wide black, clear border: the worst case for mipmaps.
fn with_disc(mut file: SceneFile) -> Viewer {
    let texel = |index: u32| {
        [if (index % 100).abs_diff(45).pow(2) + (index / 100).abs_diff(50).pow(2) < 500 { 255 } else { 0 }; 4]
    };
    let disc = Some(hazer::Texture::new(Image::new(100, 100, (0..10_000).flat_map(texel).collect()).unwrap()));
    match &mut file.scene.effects[0].parts[0].material {
        hazer::Material::Smoke(smoke) => smoke.base.texture = disc,
        hazer::Material::Shaft(shaft) => shaft.texture = disc,
        hazer::Material::Glow(glow) => glow.texture = disc,
        other => panic!("{other:?}"),
    }
    Viewer::new(&GPU, &file.scene, None, ViewerOptions::sized(384, 384)).unwrap()
}

/// The fragments with all optimizations and with none, once the pictures are known to agree.
fn fragments_saved(viewer: &mut Viewer, camera: &Camera) -> [u64; 2] {
    let views =
        [Optimizations::All, Optimizations::None].map(|optimizations| View { optimizations, ..viewer.view(camera) });
    let [thrifty, literal] = views.each_ref().map(|view| shoot_view(viewer, view));
    assert!(largest_difference(&thrifty, &literal) <= 2, "{} from {camera:?}", largest_difference(&thrifty, &literal));
    views.map(|view| viewer.profile(&view).unwrap().total.fragments)
}

#[test]
fn trimming_saves_fragments_and_changes_no_pixel_by_more_than_two() {
    for (material, mesh) in [
        ("effect = 'shaft'; intensity = 4; fade_near = 1.2; contraction = 0.8", "'meshes/beam.glb'"),
        ("effect = 'glow'; intensity = 9; on = 0; bias = 1; fade_near = 1.5; wrap = 'mirror'", CARD),
        ("effect = 'smoke'; base.sway_amplitude = [0.04, 0]; base.sway_frequency = [1, 0]", CARD),
        (
            "effect = 'glow'; on = 0; bias = 1; facing = 'camera'; fade_near = 5; grow_end = 9; grow_size = 0.3",
            "{ shape = 'lamp', size = 3 }",
        ),
    ] {
        let mut viewer = with_disc(load(&object(material, mesh), &[]));
        let [thrifty, literal] = fragments_saved(&mut viewer, &camera([0.0, 0.0, 4.0], Vec3::ZERO));
        assert!(thrifty * 10 < literal * 6, "{material}: {thrifty} of {literal}");
        for step in 0..24 {
            viewer.stage.set_time(f64::from(step) * 0.37);
            // Ever more edge-on, from near and far in turn.
            let eye = Quat::from_rotation_y(step as f32 * 0.067)
                * Vec3::new(0.0, 0.3, 1.0)
                * [0.9, 2.5, 6.0, 25.0][step as usize % 4];
            fragments_saved(&mut viewer, &camera(eye, Vec3::Y * 0.2));
        }
    }
}

#[test]
fn a_hard_lit_border_is_never_cut() {
    let mut viewer = with_disc(load(&object("effect = 'smoke'; base.scroll = [0, 0.3]", CARD), &[]));
    let [thrifty, literal] = fragments_saved(&mut viewer, &camera([5.6, 1.8, 2.1], Vec3::ZERO));
    assert_eq!(thrifty, literal);
}

#[test]
fn savings_change_no_preset() {
    for &name in hazer::Preset::NAMES {
        let file = load(&format!("wind = [2, 0, 1]\n{}", preset(name)), &[]);
        let mut viewer = Viewer::new(&GPU, &file.scene, None, ViewerOptions::sized(320, 320)).unwrap();
        let Camera { position, look_at, .. } = hazer::Preset::named(name).unwrap().camera();
        for (step, offset) in
            [position - look_at, (position - look_at) * 0.4, Vec3::new(0.5, 4.0, 1.0)].into_iter().enumerate()
        {
            viewer.stage.set_time(step as f64 * 1.7);
            fragments_saved(&mut viewer, &camera(look_at + offset, look_at));
        }
    }
}

#[test]
fn a_crowd_of_presets_in_few_draws_is_the_picture_of_drawing_each_in_turn() {
    let mut random = hazer::Random::with_seed(3);
    let mut place = |name| {
        let [x, z, turn, scale] = [40.0, -40.0, 360.0, 1.0].map(|most| most * random.fraction());
        format!(
            "{}position = [{}, 0, {z}]\nrotation = [0, {turn}, {}]\nscale = {}\n",
            preset(name),
            x - 20.0,
            turn / 9.0,
            0.3 + scale
        )
    };
    let objects: String = hazer::Preset::NAMES.iter().cycle().take(110).map(|name| place(name)).collect();
    let file = load(&format!("wind = [3, 0, 1]\n{objects}"), &[]);
    let mut viewer = Viewer::new(&GPU, &file.scene, None, ViewerOptions::sized(480, 320)).unwrap();
    // Bursts and sparks fill another space at each age.
    let eyes = [[0.0, 25.0, 10.0], [0.0, 1.7, -5.0], [30.0, 6.0, -20.0], [0.0, 60.0, -19.0]];
    for (eye, seconds) in eyes.into_iter().flat_map(|eye| [0.05, 0.5, 1.4, 6.0].map(|seconds| (eye, seconds))) {
        viewer.stage.seek(seconds);
        let view = viewer.view(&camera(eye, [0.0, 0.0, -20.0]));
        let [(thrifty, few), (literal, many)] =
            [Optimizations::All, Optimizations::FrustumCulling].map(|optimizations| {
                (shoot_view(&mut viewer, &View { optimizations, ..view.clone() }), viewer.stats().draws)
            });
        // Added light rounds to 8 bits in another order.
        assert!(
            largest_difference(&thrifty, &literal) <= 3 && few < many,
            "{} from {eye:?} at {seconds} s",
            largest_difference(&thrifty, &literal)
        );
    }
}

#[test]
fn lamps_in_their_off_phase_shade_nothing() {
    let mut viewer =
        viewer(&object("effect = 'glow'; stagger = 1", "{ shape = 'lamp-string', count = 4, length = 3, sag = 0 }"));
    viewer.stage.set_time(0.1);
    let [thrifty, literal] = fragments_saved(&mut viewer, &Camera::default());
    assert!(thrifty.abs_diff(literal / 2) * 50 < literal, "{thrifty} of {literal}");
}

/// The sum of a preset's costs over moments that are spread evenly through those seconds.
fn cost_over_life(file: &SceneFile, camera: &Camera, seconds: f64) -> [f32; 2] {
    let mut viewer = Viewer::new(&GPU, &file.scene, None, ViewerOptions::sized(480, 270)).unwrap();
    let mut cost = |step: u8| {
        viewer.stage.seek((f64::from(step) + 0.5) / 16.0 * seconds);
        viewer.profile(&viewer.view(camera)).unwrap().total
    };
    (0..16).map(&mut cost).fold([0.0; 2], |[fragments, covered], cost| {
        [fragments + cost.fragments as f32, covered + cost.covered_pixels as f32]
    })
}

#[test]
fn an_explosion_is_about_two_layers_over_its_life() {
    let layers = [0.0, 0.2, 0.3, 0.5, 0.7].map(|phase| {
        let file = load(&format!("{}phase = {phase}\n", preset("explosion")), &[]);
        let [fragments, covered] = cost_over_life(&file, &hazer::Preset::Explosion.camera(), 3.2);
        fragments / covered
    });
    assert!(layers.iter().sum::<f32>() < 2.15 * layers.len() as f32, "{layers:?}");
}

#[test]
fn a_clouds_trimming_keys_each_save_fragments_and_keep_its_cover() {
    let edits: [fn(&mut hazer::Smoke); 3] = [|_| (), |it| it.max_density = 1.0, |it| it.trim_hidden = false];
    let [trimmed, untrimmed @ ..] = edits.map(|edit| {
        let mut file = load(&preset("explosion"), &[]);
        file.scene.effects[0].parts.retain(|part| matches!(part.material, hazer::Material::Smoke(_)));
        let hazer::Material::Smoke(fireball) = &mut file.scene.effects[0].parts[0].material else { unreachable!() };
        edit(fireball);
        cost_over_life(&file, &hazer::Preset::Explosion.camera(), 3.2)
    });
    for [fragments, covered] in untrimmed {
        assert!(trimmed[0] < 0.85 * fragments && trimmed[1] > 0.9 * covered, "{trimmed:?} {untrimmed:?}");
    }
}

#[test]
fn a_far_lamp_is_four_vertices_and_the_same_picture() {
    let mut viewer = viewer(&format!("background = [0, 0, 0]\n{}", preset("faulty-lamp")));
    let vertices = [3.0, 40.0].map(|distance| {
        let camera = camera([0.0, 0.0, distance], Vec3::ZERO);
        assert!(fragments_saved(&mut viewer, &camera)[0] > 0);
        viewer.profile(&viewer.view(&camera)).unwrap().total.vertices
    });
    assert!(vertices[0] > 4 && vertices[1] == 4, "{vertices:?}");
}
