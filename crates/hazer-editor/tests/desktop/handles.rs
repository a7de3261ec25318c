//! The handles and dials in the picture.

use eframe::egui::{Key, Modifiers, PointerButton::Primary, Vec2, vec2};
use hazer::glam::{Vec3, vec3};

use crate::window::Window;

const SCENE: &str = "[camera]\nposition = [0, 0, 5]\nfov = 60\n[[objects]]\npreset = 'beacon'\n";

/// The points that a metre spans at the origin.
fn metre(window: &Window) -> f32 {
    window.rect_of("The picture").height() / (10.0 * 30_f32.to_radians().tan())
}

/// From and by points round the picture's middle.
fn drag(window: &mut Window, from: Vec2, by: Vec2) {
    window.drag(Primary, window.place_of("The picture") + from, by);
}

#[test]
fn an_arrow_a_square_and_the_middle_keep_the_object_under_the_pointer() {
    for (handle, expected) in [
        (vec2(70.0, 0.0), vec3(1.0, 0.0, 0.0)),
        (vec2(40.0, -40.0), vec3(1.0, 0.5, 0.0)),
        (Vec2::ZERO, vec3(1.0, 0.5, 0.0)),
    ] {
        let mut window = Window::with_picture(SCENE);
        let by = vec2(1.0, -0.5) * metre(&window);
        drag(&mut window, handle, by);
        assert!(window.settings(0).position.abs_diff_eq(expected, 0.01), "{}", window.settings(0).position);
        assert_eq!(window.editor().camera().position, Vec3::Z * 5.0);
        window.press(Modifiers::COMMAND, Key::Z);
        assert!(!window.session().is_unsaved());
    }
}

#[test]
fn rings_turn_and_boxes_scale() {
    let mut window = Window::with_picture(SCENE);
    window.press(Modifiers::NONE, Key::T);
    drag(&mut window, vec2(0.0, -80.0), vec2(0.0, -80.0));
    drag(&mut window, vec2(-100.0, 0.0), vec2(50.0, 0.0));
    assert_eq!(window.settings(0).scale, vec3(0.5, 1.0, 0.5));
    window.press(Modifiers::NONE, Key::R);
    drag(&mut window, vec2(56.6, -56.6), vec2(-113.2, 0.0));
    assert!(window.settings(0).rotation.abs_diff_eq(Vec3::Z * 90.0, 0.2), "{}", window.settings(0).rotation);
    window.press(Modifiers::NONE, Key::G);
    drag(&mut window, vec2(70.0, 0.0), vec2(40.0, 0.0));
    assert!(window.settings(0).position.x > 0.3);
    window.screenshot("handles");
}

#[test]
fn ctrl_or_the_switch_snaps_and_escape_takes_a_drag_back() {
    let mut window = Window::with_picture(SCENE);
    let (arrow, by) = (window.place_of("The picture") + vec2(70.0, 0.0), Vec2::X * 0.8 * metre(&window));
    window.drag_and(Primary, arrow, by, |window| window.press(Modifiers::NONE, Key::Escape));
    assert_eq!((window.settings(0).position, window.editor().selected()), (Vec3::ZERO, Some(0)));
    window.click("Snap");
    window.click("Turn");
    drag(&mut window, vec2(56.6, -56.6), vec2(-35.0, -20.0));
    assert_eq!(window.settings(0).rotation, Vec3::Z * 30.0);
    window.click("Snap");
    window.click("Move");
    window.hold(Modifiers::COMMAND);
    window.drag(Primary, arrow, by);
    assert_eq!(window.settings(0).position, Vec3::X * 0.75);
}

#[test]
fn a_path_is_made_and_moved_in_place_by_its_keys_and_as_one() {
    let mut window = Window::with_picture(SCENE);
    let places = |window: &mut Window| {
        window.session().path_keys(0).iter().map(|key| (key.position * 10.0).round() / 10.0).collect::<Vec<_>>()
    };
    window.menu("Path", "Add a key");
    assert_eq!(places(&mut window), [Vec3::ZERO, Vec3::X]);
    let metre = metre(&window);
    window.click_at(window.place_of("The picture"));
    drag(&mut window, vec2(0.0, -70.0), vec2(0.0, -metre));
    assert_eq!(places(&mut window), [Vec3::Y, Vec3::X]);
    window.screenshot("path");
    window.click("Whole path");
    drag(&mut window, vec2(0.5, -0.5) * metre, vec2(-metre, 0.0));
    assert_eq!(places(&mut window), [vec3(-1.0, 1.0, 0.0), Vec3::ZERO]);
    window.click("Remove the path");
    assert_eq!(places(&mut window), []);
}

#[test]
fn the_sun_and_the_wind_are_dragged_in_their_dials() {
    let mut window = Window::with_picture(SCENE);
    window.click("Scene");
    window.drag(Primary, window.place_of("Sun"), vec2(16.0, 0.0));
    window.drag(Primary, window.place_of("Wind"), vec2(0.0, -18.0));
    let settings = window.session().file.scene.settings.clone();
    assert!(settings.sun.abs_diff_eq(vec3(-0.7, -0.7, 0.0), 0.03) && settings.wind == Vec3::Z * -4.0, "{settings:?}");
    assert_eq!(window.editor().camera().position, Vec3::Z * 5.0);
}
