//! Ways that motion goes wrong. Tests are numbered as in `docs/pitfalls.md`.

use hazer::glam::Vec3;

use crate::*;

const FRAME: f64 = 1.0 / 60.0;

fn scrolling() -> Viewer {
    viewer(&object("effect = 'smoke'; base.texture = 'textures/base.png'; base.scroll = [0, 0.1234]", CARD))
}

/// How much the picture changes over the frame that starts at `seconds`.
fn change(viewer: &mut Viewer, seconds: f64) -> f32 {
    let [before, after] =
        [seconds, seconds + FRAME].map(|seconds| viewer.picture(&Camera::default(), seconds).unwrap());
    mean_difference(&before, &after)
}

#[test]
fn p13_motion_is_as_smooth_after_days_as_at_the_start() {
    let mut viewer = scrolling();
    let usual = change(&mut viewer, 0.0);
    for start in [300.0, 72.0 * 3600.0] {
        for frame in 0..8 {
            let ratio = change(&mut viewer, start + f64::from(frame) * FRAME) / usual;
            assert!((0.8..1.25).contains(&ratio), "{ratio}");
        }
    }
    // 5,000 seconds are a whole number of cycles.
    let [first, late] = [1.0, 260_001.0].map(|seconds| viewer.picture(&Camera::default(), seconds).unwrap());
    assert!(largest_difference(&first, &late) <= 1);
}

#[test]
fn p14_nothing_jumps_after_an_hour() {
    let mut viewer = scrolling();
    let ratio = change(&mut viewer, 3600.0 - FRAME / 2.0) / change(&mut viewer, 0.0);
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn p15_copies_have_their_own_phases_and_wind_brings_no_jump() {
    let torches: String =
        (0..10).map(|index| format!("{}position = [{}, 0, 0]\n", preset("torch"), index * 20)).collect();
    let mut viewer = viewer(&torches);
    let look = |viewer: &mut Viewer, index: usize| {
        let flame = Vec3::new(index as f32 * 20.0, 0.25, 0.0);
        shoot(viewer, flame + Vec3::Z, flame)
    };
    viewer.stage.set_time(1000.0);
    let pictures: Vec<Image> = (0..10).map(|index| look(&mut viewer, index)).collect();
    for (index, picture) in pictures.iter().enumerate() {
        assert!(pictures[..index].iter().all(|other| mean_difference(picture, other) > 1.0));
    }

    viewer.stage.set_wind(Vec3::X * 6.0).unwrap();
    viewer.stage.set_time(1000.0 + 1e-4);
    assert!(mean_difference(&pictures[9], &look(&mut viewer, 9)) < 0.1);
    viewer.stage.set_time(1005.0);
    let calm_speeds = look(&mut viewer, 9);
    viewer.stage.set_time(1005.0 + 1e-4);
    assert!(mean_difference(&calm_speeds, &look(&mut viewer, 9)) < 0.1);
}

#[test]
fn p19_one_switch_holds_every_glow_to_three_flashes_a_second() {
    for noise in [0.0, 0.5] {
        let mut viewer = viewer(&object(&format!("effect = 'glow'; on = 0.05; off = 0.05; noise = {noise}"), CARD));
        let most_flashes = |viewer: &mut Viewer, start: f64| {
            let level =
                |frame: u32| middle(&viewer.picture(&Camera::default(), start + f64::from(frame) / 120.0).unwrap())[0];
            let mut levels: Vec<(usize, u8)> = (0..240).map(level).enumerate().collect();
            levels.dedup_by_key(|level| level.1);
            let peaks: Vec<usize> =
                levels.windows(3).filter(|run| run[1].1 > run[0].1.max(run[2].1)).map(|run| run[1].0).collect();
            peaks
                .iter()
                .map(|&first| peaks.iter().filter(|&&peak| (first..first + 119).contains(&peak)).count())
                .max()
                .unwrap()
        };
        assert!(most_flashes(&mut viewer, 0.0) >= 10);
        viewer.stage.set_reduced_flashing(true);
        assert!((1..=3).contains(&most_flashes(&mut viewer, 2.0)), "noise {noise}");
    }
}
