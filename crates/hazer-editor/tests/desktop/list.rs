//! Costs, hiding, and the overdraw.

use eframe::egui::{Key, Modifiers};

use crate::window::Window;

const SCENE: &str = "[camera]\nposition = [0, 0, 5]
[materials.a]\neffect = 'glow'\non = 0\nbias = 1
[[objects]]\nname = 'red'\nmaterial = 'a'\nmesh = { shape = 'lamp', size = 0.5 }\ntint = [1, 0, 0]\nposition = [-1.5, 0, 0]
[[objects]]\nname = 'green'\nmaterial = 'a'\nmesh = { shape = 'lamp', size = 2 }\ntint = [0, 1, 0]
[[objects]]\nname = 'blue'\nmaterial = 'a'\nmesh = { shape = 'lamp', size = 1 }\ntint = [0, 0, 1]\nposition = [1.2, 0, 0]
";

/// Whether each of the three is in the picture.
fn seen(window: &mut Window) -> [bool; 3] {
    let picture = window.picture("list");
    let is_pure =
        |pixel: &[u8; 4], channel: usize| (0..3).all(|other| pixel[other] == if other == channel { 255 } else { 0 });
    [0, 1, 2].map(|channel| picture.iter().filter(|pixel| is_pure(pixel, channel)).count() > 300)
}

#[test]
fn the_list_shows_each_objects_cost_and_sorts_by_it() {
    let mut window = Window::with_picture(SCENE);
    window.click("Sort by cost");
    window.harness.run_steps(20);
    let [red, green, blue] = ["1  red", "2  green", "3  blue"].map(|row| window.place_of(row).y);
    assert!(green < blue && blue < red);
    let blue_pixels = window.picture("costs").iter().filter(|pixel| pixel[2] == 255 && pixel[0] == 0).count();
    assert!(blue_pixels > 5000 && (window.place_of(&format!("{}k", blue_pixels / 1000)).y - blue).abs() < 3.0);
    window.menu("View", "Overdraw");
    window.harness.run_steps(4);
    let picture = window.screenshot("overdraw");
    assert!(
        hazer_studio::profile::legend().all(|(_, color)| picture
            .rgba()
            .chunks(4)
            .filter(|pixel| pixel[..3] == color)
            .count()
            > 300)
    );
}

#[test]
fn objects_are_hidden_and_shown_alone_and_the_file_stays() {
    let mut window = Window::with_picture(SCENE);
    window.click("Hide 2  green");
    assert_eq!(seen(&mut window), [true, false, true]);
    window.click("Solo 3  blue");
    assert_eq!(seen(&mut window), [false, false, true]);
    window.press(Modifiers::NONE, Key::Slash);
    assert_eq!(seen(&mut window), [true, false, false]);
    window.press(Modifiers::ALT, Key::H);
    window.press(Modifiers::NONE, Key::H);
    assert_eq!((seen(&mut window), window.session().is_unsaved()), ([false, true, true], false));
    window.click("Hide 3  blue");
    window.click("Delete");
    assert_eq!(seen(&mut window), [false, true, false]);
}

#[test]
fn a_hidden_object_keeps_its_row_and_a_button_shows_all() {
    let mut window = Window::with_picture(SCENE);
    window.click("Sort by cost");
    window.harness.run_steps(20);
    let top = window.place_of("2  green");
    window.click("Hide 2  green");
    window.click("The picture");
    window.harness.run_steps(30);
    assert_eq!((window.place_of("2  green"), seen(&mut window)), (top, [true, false, true]));
    window.click("Show all");
    assert_eq!(seen(&mut window), [true; 3]);
}

#[test]
fn a_budget_that_is_typed_in_thins_the_picture_and_says_so() {
    let lamp = "[[objects]]\nmaterial = 'a'\nmesh = { shape = 'lamp', size = 4 }\n";
    let mut window = Window::with_picture(&format!("max_layers = 90\n{SCENE}{}", lamp.repeat(12)));
    window.harness.run_steps(20);
    assert!(window.says("Within its budget"));
    window.press(Modifiers::NONE, Key::Escape);
    window.click("Output");
    window.enter("max_layers", "1");
    window.harness.run_steps(20);
    assert!(window.says("Thinned from"));
}
