//! Drives the editor's panels as a user does, on real files.

use eframe::egui::ViewportEvent;
use egui_kittest::kittest::Queryable;
use hazer::glam::Vec3;
use hazer_editor::snippet;

use crate::window::{SCENE, Window};

#[test]
fn a_value_is_changed_undone_and_saved_with_its_comments() {
    let mut window = Window::new(SCENE);
    assert!(!window.session().is_unsaved());
    window.enter("bias", "0.5");
    window.enter("bias", "0.75");
    assert_eq!((window.bias(), window.on_disk()), (0.75, SCENE.into()));
    window.click("Undo");
    window.click("Undo");
    assert_eq!((window.bias(), window.session().is_unsaved()), (0.25, false));
    window.click("Redo");
    window.click("Save");
    assert_eq!(window.on_disk(), SCENE.replace("0.25", "0.5"));
}

#[test]
fn objects_are_added_unpacked_duplicated_and_deleted() {
    let inline = "objects = [{ preset = 'beacon' }] # mine\n";
    for text in [SCENE, inline] {
        let mut window = Window::new(text);
        window.click("Add ⏷");
        window.click("torch");
        for (button, objects) in [("Duplicate", 3), ("Unpack", 4), ("Delete", 3)] {
            window.click(button);
            assert_eq!(
                (window.session().file.objects.len(), window.session().error.clone()),
                (objects, None),
                "{button}"
            );
        }
        window.click("Save");
        let saved = hazer_io::load_scene(&window.path, &mut hazer_io::Disk).unwrap();
        assert_eq!(
            saved.effects.iter().skip(1).map(|effect| &effect.name).collect::<Vec<_>>(),
            ["torch", "torch-glow"]
        );
        assert_eq!(saved.objects[2].settings.position, saved.objects[1].settings.position + Vec3::X * 0.5);
    }
}

#[test]
fn outside_edits_reload_and_never_drop_unsaved_work() {
    let mut window = Window::new(SCENE);
    window.write_outside(&SCENE.replace("0.25", "2"));
    assert_eq!((window.bias(), window.session().is_unsaved()), (2.0, false));
    window.write_outside(&SCENE.replace("bias", "bais"));
    window.harness.get_by_label_contains("did you mean `bias`?");
    assert_eq!(window.bias(), 2.0);
    window.write_outside(SCENE);

    window.enter("bias", "3");
    window.write_outside(&SCENE.replace("0.25", "4.5"));
    window.click("Save");
    assert_eq!((window.bias(), window.on_disk().contains("4.5")), (3.0, true));
    window.click("Load theirs");
    assert_eq!(window.bias(), 4.5);
    window.click("Undo");
    assert_eq!(window.bias(), 3.0);
}

#[test]
fn an_edit_that_would_break_the_scene_is_refused_with_its_reason() {
    let mut window = Window::new(SCENE);
    window.enter("grow_start", "5");
    window.harness.get_by_label_contains("must be at least `grow_start`");
    assert_eq!((window.session().is_unsaved(), window.session().can_step()), (false, [false; 2]));
    window.enter("bias", "3");
    assert_eq!((window.bias(), window.session().error.clone()), (3.0, None));
}

#[test]
fn a_scene_that_does_not_load_is_not_edited_blindly() {
    let mut window = Window::new(SCENE);
    window.write_outside(&SCENE.replace("[[objects]]", "[[objects]]\npreset = 'tourch'\n[[objects]]"));
    window.click("Delete");
    assert!(!window.session().is_unsaved());
}

#[test]
fn an_object_whose_file_is_gone_can_be_deleted() {
    let mut window = Window::new(SCENE);
    let material = window.path.with_file_name("glow.toml");
    std::fs::write(&material, "effect = 'glow'").unwrap();
    window.write_outside(&SCENE.replace("material = \"lamp\"", "material = 'glow.toml'"));
    std::fs::remove_file(&material).unwrap();
    window.harness.run_steps(4);
    assert!(window.session().error.is_some());
    window.click("Delete");
    assert_eq!((window.session().file.objects.len(), window.session().error.clone()), (0, None));
}

#[test]
fn a_conflict_ends_when_the_outside_edit_is_taken_back() {
    let mut window = Window::new(SCENE);
    window.enter("bias", "3");
    window.write_outside(&SCENE.replace("0.25", "4.5"));
    assert!(window.session().conflict().is_some());
    window.write_outside(SCENE);
    assert_eq!((window.session().conflict().is_some(), window.bias()), (false, 3.0));
}

#[test]
fn copied_rust_keeps_contact_planes() {
    let mut window =
        Window::new("[[objects]]\npreset = 'plume'\ncontacts = [{ point = [0, 2, 0], normal = [0, 1, 0] }]");
    let planes = "contacts: [Plane::new([0.0, 2.0, 0.0].into(), [0.0, 1.0, 0.0].into()), None, None]";
    assert!(snippet::rust(window.session(), 0).contains(planes));
}

#[test]
fn closing_asks_about_unsaved_work() {
    let mut window = Window::new(SCENE);
    window.enter("bias", "3");
    window.harness.input_mut().viewports.values_mut().for_each(|viewport| viewport.events.push(ViewportEvent::Close));
    window.harness.run_steps(4);
    window.click("Save and close");
    assert!(window.on_disk().contains("bias = 3"));
}

#[test]
fn copies_are_the_same_effect() -> Result<(), Box<dyn std::error::Error>> {
    use hazer::*;

    let mut window = Window::new(&hazer_studio::starters::preset_scene(Preset::Torch));
    let original = window.session().file.scene.effects[0].parts[0].material.clone();
    let pasted =
        Window::new(&snippet::toml(window.session(), 0)).session().file.scene.effects[0].parts[0].material.clone();
    assert_eq!(pasted, original);

    let rust = format!("{{\n{}}}\n", snippet::rust(window.session(), 0));
    assert!(
        rust == include_str!("copied/torch.rs.in"),
        "if this is meant, put it in tests/desktop/copied/torch.rs.in:\n{rust}"
    );
    let mut stage = Stage::default();
    include!("copied/torch.rs.in");
    assert_eq!(stage.material(stage.effects().next().unwrap(), 0), Some(&original));
    Ok(())
}
