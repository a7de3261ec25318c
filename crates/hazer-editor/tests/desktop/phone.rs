//! Small screens.

use eframe::egui::accesskit::Role;
use eframe::egui::vec2;
use egui_kittest::kittest::{NodeT, Queryable};
use hazer::Preset;

use crate::window::{PHONE, Window};

/// Fails on a control that is under `side` points high or past the screen's side.
fn assert_controls_fit(window: &Window, width: f32, side: f32) {
    let roles = [Role::Button, Role::SpinButton, Role::Slider, Role::CheckBox, Role::ComboBox, Role::ColorWell];
    for control in window.harness.query_all_by(|node| roles.contains(&node.role())) {
        let rect = control.rect();
        assert!(
            rect.size().min_elem() >= side && rect.left() >= 0.0 && rect.right() <= width,
            "{:?} at {rect}",
            control.accesskit_node().label()
        );
    }
}

#[test]
fn on_a_phone_the_picture_stays_in_sight_and_every_control_fits_a_finger() {
    for (name, size) in [("upright", PHONE), ("sideways", vec2(PHONE.y, PHONE.x))] {
        let mut window = Window::sized(&hazer_studio::starters::preset_scene(Preset::Campfire), size);
        let picture = window.rect_of("The picture");
        assert!(picture.area() > 0.33 * size.x * size.y, "{picture}");
        window.touch(&[[window.field("Size"), window.field("Size") + vec2(30.0, 0.0)]]);
        window.touch(&[[window.place_of("Colour") + vec2(15.0, 0.0); 2]]);
        window.harness.run_steps(3);
        window.screenshot(&format!("phone-{name}"));
        assert!(
            window.settings(0).scale.x > 1.1
                && window.rect_of("The picture") == picture
                && !window.rect_of("Hues").intersects(picture)
        );
        for button in ["Objects", "Parts of 1  campfire", "flames", "File", "View", "Tool", "Help"] {
            window.touch(&[[window.place_of(button); 2]]);
            window.harness.run_steps(4);
            window.screenshot(&format!("phone-{name}-{}", &button[..4]));
            assert_controls_fit(&window, size.x, 40.0);
        }
    }
}

#[test]
fn nothing_is_clipped_with_every_section_unfolded() {
    for (width, side) in [(360.0, 40.0), (1000.0, 18.0)] {
        let mut window =
            Window::tall("[[objects]]\npreset = 'explosion'\nposition = [-1234.5678, 1234.5678, -1234.5678]\n", width);
        let folds = [
            "Place",
            "Life and colour",
            "Path",
            "flash (glow)",
            "life, facing and fades",
            "life",
            "sparks (sparks)",
            "fireball (smoke)",
            "base",
            "billows",
            "puffs",
            "trail",
        ];
        for fold in folds {
            window.click(fold);
        }
        assert_controls_fit(&window, width, side);
    }
}
