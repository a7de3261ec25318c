//! What the editor does to a scene's objects, as changes to its text.

use std::path::{Path, PathBuf};

use hazer::glam::Vec3;
use hazer::params::Params;
use hazer::{ObjectSettings, Preset};
use hazer_io::edit::{Address, Editable};
use hazer_io::write::{self, Entry, Style};

use crate::Session;

/// Each dotted key with its value as TOML.
fn values(params: &mut dyn Params) -> Vec<(String, Option<String>)> {
    let flatten = |entry: Entry| {
        let name = entry.param.name;
        let inner = entry.inner.into_iter().map(move |inner| (format!("{name}.{}", inner.param.name), inner.value));
        [(name.to_owned(), entry.value)].into_iter().chain(inner)
    };
    write::entries(params, Style::default()).into_iter().flat_map(flatten).collect()
}

impl Session {
    /// Writes the keys in which `after` differs from `before` into the table at `address` of `path`.
    pub fn tune(&mut self, path: &Path, address: Address<'_>, before: &mut dyn Params, after: &mut dyn Params) {
        let before = values(before);
        let changed: Vec<_> = values(after).into_iter().filter(|value| !before.contains(value)).collect();
        if !changed.is_empty() {
            self.edit(path, &format!("{address:?}"), |document| {
                for (key, value) in &changed {
                    document.set(address, key, value.as_deref());
                }
            });
        }
    }

    /// Changes the scene file, in one step of its own.
    fn edit_scene(&mut self, change: impl FnOnce(&mut Editable)) {
        self.end_gesture();
        let path = self.path().to_owned();
        self.edit(&path, "objects", change);
        self.end_gesture();
    }

    /// Moves, turns or scales an object.
    pub fn place(&mut self, object: usize, mut settings: ObjectSettings) {
        let (path, mut old) = (self.path().to_owned(), self.file.objects[object].settings.clone());
        self.tune(&path, Address::Object(object), &mut old, &mut settings);
    }

    /// Adds a preset, as the last object.
    pub fn add(&mut self, preset: Preset, position: Vec3) {
        let position = write::list(((position * 100.0).round() / 100.0 + 0.0).to_array());
        self.edit_scene(|scene| scene.add_object(&format!("preset = \"{}\"\nposition = {position}\n", preset.name())));
    }

    /// Copies an object to the end, a step aside.
    pub fn duplicate(&mut self, object: usize) {
        let position = write::list((self.file.objects[object].settings.position + Vec3::X * 0.5).to_array());
        self.edit_scene(|scene| {
            scene.add_object(&scene.object_text(object).unwrap_or_default());
            scene.set(Address::Object(scene.object_count() - 1), "position", Some(&position));
        });
    }

    /// Removes an object. Its material stays.
    pub fn delete(&mut self, object: usize) {
        self.edit_scene(|scene| scene.remove_object(object));
    }

    /// The preset that an object is, if it is one.
    pub fn preset_of(&self, object: usize) -> Option<Preset> {
        let source = &self.file.effects[self.file.scene.objects[object].0];
        if let hazer_io::EffectOrigin::Preset(preset) = source.origin { Some(preset) } else { None }
    }

    /// Replaces a preset by one object for each of its parts, at the end, with materials to tune.
    pub fn unpack(&mut self, object: usize) {
        let Some(preset) = self.preset_of(object) else { return };
        self.edit_scene(|scene| {
            scene.set(Address::Object(object), "preset", None);
            let keys = scene.object_text(object).unwrap_or_default();
            scene.remove_object(object);
            for part in preset.recipe() {
                let stem = format!("{}-{}", preset.name(), part.name);
                let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
                let name = names.find(|name| !scene.has_material(name)).expect("names never run out");
                scene.add_material(
                    &name,
                    &write::material(&part.material, Style { comments: true, ..Style::default() }),
                );
                scene.add_object(&format!(
                    "material = \"{name}\"\nmesh = {}\n{keys}",
                    write::inline_variant(&part.shape, false)
                ));
            }
        });
    }

    /// The file that holds an object's material, and its name there unless it is the whole file.
    pub(crate) fn material_home(&self, object: usize) -> (PathBuf, Option<String>) {
        let hazer_io::PartSource { material: name, place, .. } =
            &self.file.effects[self.file.scene.objects[object].0].parts[0];
        (place.path().into(), (place.path() == self.path()).then(|| name.clone()))
    }
}
