//! The key values, parts, ramps and curves.

use eframe::egui::accesskit::Role;
use eframe::egui::{Key, Modifiers, PointerButton::Primary, vec2};
use egui_kittest::kittest::Queryable;
use hazer::glam::Vec3;
use hazer::{Material, Preset};

use crate::window::Window;

fn smoke(window: &mut Window, part: usize) -> hazer::Smoke {
    let Material::Smoke(smoke) = window.session().file.scene.effects[0].parts[part].material.clone() else { panic!() };
    smoke
}

#[test]
fn size_colour_strength_and_speed_need_no_unpacking() {
    let mut window = Window::new("[[objects]]\npreset = 'torch'\nscale = [1, 2, 1]\n");
    let before = smoke(&mut window, 0);
    for (name, value) in [("Size", "4"), ("Strength", "0.5"), ("Speed", "2")] {
        window.enter(name, value);
    }
    window.click_at(window.place_of("Colour") + vec2(15.0, 0.0));
    window.click_at(window.rect_of("Hues").lerp_inside(vec2(2.0 / 3.0, 0.05)));
    let (settings, after) = (window.settings(0), smoke(&mut window, 0));
    assert_eq!(
        (settings.scale, settings.intensity, after.base.scroll),
        (Vec3::new(2.0, 4.0, 2.0), 0.5, 2.0 * before.base.scroll)
    );
    assert!(settings.fire_color.to_rgb().abs_diff_eq(Vec3::Z, 0.02) && after.ramp.at(0.3).z > 0.5, "{settings:?}");
    assert_eq!(window.session().preset_of(0), Some(Preset::Torch));
}

#[test]
fn a_click_on_a_name_explains_it() {
    let mut window = Window::new("[[objects]]\npreset = 'torch'\n");
    window.touch(&[[window.harness.get_by_role_and_label(Role::Button, "Speed").rect().center(); 2]]);
    window.harness.run_steps(2);
    assert!(window.says("how fast it scrolls"));
}

#[test]
fn a_presets_part_is_tuned_in_one_step_and_it_stays_one_object() {
    let text = "[[objects]]\npreset = 'campfire' # mine\nspeed = 2\nfire_color = [0, 0.3, 1]\n[[objects]]\npreset = 'beacon'\n";
    let mut window = Window::new(text);
    let before = smoke(&mut window, 1);
    window.menu("Parts of 1  campfire", "flames");
    window.enter("erosion", "0.25");
    assert_eq!(smoke(&mut window, 1), hazer::Smoke { erosion: 0.25, ..before });
    let file = &window.session().file;
    assert_eq!((file.objects.len(), file.object_name(0), file.scene.effects[0].parts.len()), (2, "campfire", 6));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.session().is_unsaved());
}

#[test]
fn an_effect_files_part_is_tuned_in_that_file() {
    let mut window = Window::new("");
    let effect = "[materials.a]\neffect = 'glow'\n[[parts]]\nmaterial = 'a'\nmesh = 'lamp'\n";
    window.drop_file("lamp.effect.toml", effect);
    window.click("a (glow)");
    window.enter("bias", "2");
    window.click("lamp");
    window.enter("size", "3");
    window.save();
    let saved = std::fs::read_to_string(window.path.with_file_name("lamp.effect.toml")).unwrap();
    assert!(saved.contains("bias = 2") && saved.contains("size = 3") && !window.on_disk().contains("bias"), "{saved}");
}

#[test]
fn ramps_and_curves_are_edited_as_pictures() {
    let text = "[materials.a]\neffect = 'smoke'\nlife.duration = 2\nramp = [[0, [1, 0, 0]], [1, [0, 0, 1]]]\nerosion_over_life = [[0, 1], [1, 1]]\n[[objects]]\nmaterial = 'a'\nmesh = 'puffs'\n";
    let mut window = Window::new(text);
    window.click("a (smoke)");
    let strip = window.rect_of("ramp strip").shrink(8.0);
    window.click_at(strip.center());
    window.drag(Primary, strip.center(), vec2(0.25 * strip.width(), 0.0));
    assert_eq!(smoke(&mut window, 0).ramp.stops[1], (0.75, hazer::Color::rgb(0.5, 0.0, 0.5)));
    window.click_at(window.rect_of("Hues").lerp_inside(vec2(1.0 / 3.0, 0.02)));
    assert!(smoke(&mut window, 0).ramp.stops[1].1.to_rgb().abs_diff_eq(Vec3::Y * 0.5, 0.02));
    window.click("Remove the stop");
    assert_eq!(smoke(&mut window, 0).ramp.stops.len(), 2);

    let plot = window.rect_of("erosion_over_life plot").shrink(8.0);
    window.click_at(plot.lerp_inside(vec2(0.5, 0.6)));
    window.drag(Primary, plot.lerp_inside(vec2(1.0, 0.2)), vec2(-plot.width(), 2.0 * plot.height()));
    assert_eq!(smoke(&mut window, 0).erosion_over_life.points, [(0.0, 1.0), (0.5, 0.5), (0.5, 0.0)]);
}

#[test]
fn delete_takes_the_chosen_point_and_never_its_object() {
    let text = "[materials.a]\neffect = 'smoke'\nlife.duration = 2\nerosion_over_life = [[0, 1], [0.5, 1], [1, 1]]\n[[objects]]\nmaterial = 'a'\nmesh = 'puffs'\npath = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [1, 0, 0] }]";
    let mut window = Window::new(text);
    window.click("a (smoke)");
    window.click_at(window.rect_of("erosion_over_life plot").shrink(8.0).lerp_inside(vec2(0.5, 0.2)));
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(smoke(&mut window, 0).erosion_over_life.points, [(0.0, 1.0), (1.0, 1.0)]);
    window.click("a (smoke)");
    window.menu("Path", "Edit keys");
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!((window.session().path_keys(0).len(), window.session().file.objects.len()), (1, 1));
}

#[test]
fn a_typed_position_or_rotation_moves_a_path() {
    let mut window = Window::new(
        "[[objects]]\npreset = 'rocket-trail'\npath = [{ time = 0, position = [0, 1, 0] }, { time = 1, position = [2, 3, 0] }]",
    );
    let positions = |window: &mut Window| {
        window.session().path_keys(0).iter().map(|key| key.position.to_array()).collect::<Vec<_>>()
    };
    window.click("Place");
    window.enter("position", "11");
    assert_eq!(positions(&mut window), [[10.0, 1.0, 0.0], [12.0, 3.0, 0.0]]);
    window.enter("rotation", "180");
    assert_eq!(positions(&mut window), [[10.0, 3.0, 0.0], [12.0, 1.0, 0.0]]);
}
