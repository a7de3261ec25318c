//! A stage's `max_layers`, against the fragments that the GPU counts.

use hazer::host::FrameBuilder;
use hazer::{Camera, Image, Preset};
use hazer_studio::Viewer;

use crate::{SIDE, camera, light, preset, viewer};

const BUDGET: &str = "max_layers = 2.5\n";

fn eye() -> Camera {
    Camera { fov: 75.0, ..camera([0.0, 1.7, 0.0], [0.0, 1.7, -5.0]) }
}

/// Thirty, between those distances.
fn around(name: &str, [near, far]: [f32; 2]) -> String {
    let one = |index: usize| {
        let (angle, distance) = (2.4 * index as f32, near + (far - near) * (0.755 * index as f32).fract());
        preset(name) + &format!("position = [{}, 0, {}]\n", distance * angle.sin(), distance * angle.cos())
    };
    (0..30).map(one).collect()
}

fn layers(viewer: &mut Viewer, camera: &Camera, seconds: f64) -> f32 {
    viewer.stage.seek(seconds);
    viewer.profile(&viewer.view(camera)).unwrap().total.fragments as f32 / (SIDE * SIDE) as f32
}

/// The fraction of the picture that is hidden.
fn cover(scene: &str, seconds: f64) -> f32 {
    let [white, black] = [1, 0].map(|grey| {
        let picture =
            viewer(&format!("background = [{grey}, {grey}, {grey}]\n{scene}")).picture(&eye(), seconds).unwrap();
        picture.rgba().chunks(4).map(|pixel| light(pixel[2])).sum::<f32>()
    });
    1.0 - (white - black) / (SIDE * SIDE) as f32
}

#[test]
fn thirty_explosions_round_the_camera_keep_to_it_with_most_of_their_cover() {
    for distances in [[1.5, 5.0], [3.0, 9.0], [4.0, 12.0]] {
        let (free, mut covers) = (around("explosion", distances), [0.0; 2]);
        let held = BUDGET.to_owned() + &free;
        assert!(layers(&mut viewer(&free), &eye(), 0.6) > 2.75, "{distances:?}");
        let mut viewer = viewer(&held);
        for seconds in (0..16).map(|step| 0.05 + 0.2 * f64::from(step)) {
            let layers = layers(&mut viewer, &eye(), seconds);
            assert!(layers <= 2.75, "{distances:?} at {seconds}: {layers}");
        }
        for seconds in [0.2, 0.8, 1.5, 2.4] {
            covers = [covers[0] + cover(&held, seconds), covers[1] + cover(&free, seconds)];
        }
        assert!(covers[0] >= 0.85 * covers[1], "{distances:?}: {covers:?}");
    }
}

#[test]
fn a_walk_among_them_changes_from_frame_to_frame_little_more_than_without_it() {
    let [held, free] = [BUDGET, ""].map(|budget| {
        let mut viewer = viewer(&format!("background = [0.3, 0.5, 0.8]\n{budget}{}", around("explosion", [3.0, 9.0])));
        let mut frame = |index: u32| {
            viewer.stage.set_time(0.8 + f64::from(index) / 60.0);
            let walking = Camera { position: [index as f32 / 40.0, 1.7, 0.0].into(), ..eye() };
            crate::shoot_view(&mut viewer, &walking.view([SIDE; 2]))
        };
        let frames = Vec::from_iter((0..100).map(&mut frame));
        let change = |pair: &[Image]| {
            pair[0].rgba().iter().zip(pair[1].rgba()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>()
                / (3 * SIDE * SIDE) as f32
        };
        frames.windows(2).map(change).fold(0.0, f32::max)
    });
    assert!(held < 1.5 * free + 2.0, "{held} {free}");
}

#[test]
fn smoke_that_blocks_sight_still_blocks_it() {
    let grenade = preset("smoke-grenade") + "position = [0, 0, -6]\n";
    let scene = format!("max_layers = 0.05\n{grenade}");
    assert!(cover(&scene, 6.0) > 0.85 * cover(&grenade, 6.0));
}

#[test]
fn each_presets_estimate_is_near_its_count_and_a_budget_that_is_not_reached_changes_nothing() {
    let mut wrong = Vec::new();
    for &it in Preset::ALL.iter().filter(|it| it.companion().is_none()) {
        let path = crate::path(&Vec::from_iter(it.path().iter().map(|key| (key.time, key.position.into()))));
        let [mut free, mut held] =
            ["", "max_layers = 50\n"].map(|budget| viewer(&format!("{budget}{}{path}", preset(it.name()))));
        let (camera, seconds) = (it.camera(), it.moment());
        assert!(free.picture(&camera, seconds).unwrap() == held.picture(&camera, seconds).unwrap(), "{it:?}");
        let (counted, mut builder) = (layers(&mut held, &camera, seconds), FrameBuilder::default());
        let [estimate, _] =
            builder.update(&held.stage, [(0, &held.view(&camera))]).views()[0].estimated_layers().unwrap();
        wrong.extend(
            (!(0.7 * counted - 0.05..1.7 * counted + 0.1).contains(&estimate)).then_some((it, estimate, counted)),
        );
    }
    assert_eq!(wrong, []);
}

#[test]
fn columns_and_glows_at_arms_length_keep_to_it() {
    for name in ["campfire", "plume", "steam", "torch", "lantern", "cloud"] {
        let place = |index: u8| [0.7 * f32::from(index % 5) - 1.4, 0.3, -1.2 - 0.6 * f32::from(index / 5)];
        let objects =
            String::from_iter((0..20).map(|index| preset(name) + &format!("position = {:?}\n", place(index))));
        let layers = layers(&mut viewer(&format!("{BUDGET}{objects}")), &eye(), 5.0);
        assert!(layers <= 2.75, "{name}: {layers}");
    }
}

#[test]
fn of_fires_behind_each_other_a_few_stay_whole() {
    let one = |index: u8| preset("campfire") + &format!("position = [0, 0.9, {}]\n", -1.2 - 0.1 * f32::from(index));
    let [(_, whole), (held, kept)] = ["", BUDGET].map(|budget| {
        let mut viewer = viewer(&format!("background = [0, 0, 0]\n{budget}{}", String::from_iter((0..20).map(one))));
        let red: f32 = viewer.picture(&eye(), 5.0).unwrap().rgba().chunks(4).map(|pixel| f32::from(pixel[0])).sum();
        (layers(&mut viewer, &eye(), 5.0), red)
    });
    assert!(held < 2.75 && kept > 0.5 * whole, "{held} layers, with {kept} of {whole}");
}
