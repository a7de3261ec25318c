//! What the editor does to a scene's objects, as changes to its text.

use std::path::{Path, PathBuf};

use hazer::glam::Vec3;
use hazer::params::{Params, Variants};
use hazer::{Material, ObjectSettings, PathKey, Preset, Shape};
use hazer_io::edit::{Address, Editable};
use hazer_io::write::{self, Entry, Style};
use hazer_io::{EffectOrigin, EffectSource};

use super::{Contents, Session};

/// Each dotted key with its value as TOML.
fn values(params: &mut dyn Params) -> Vec<(String, Option<String>)> {
    let flatten = |entry: Entry| {
        let name = entry.param.name;
        let inner = entry.inner.into_iter().map(move |inner| (format!("{name}.{}", inner.param.name), inner.value));
        [(name.to_owned(), entry.value)].into_iter().chain(inner)
    };
    write::entries(params, Style::default()).into_iter().flat_map(flatten).collect()
}

fn changes(before: &mut dyn Params, after: &mut dyn Params) -> Vec<(String, Option<String>)> {
    let before = values(before);
    values(after).into_iter().filter(|value| !before.contains(value)).collect()
}

fn apply(file: &mut Editable, address: Address<'_>, changes: &[(String, Option<String>)]) {
    for (key, value) in changes {
        file.set(address, key, value.as_deref());
    }
}

/// The gesture of all changes to a part, so that unpacking a preset and tuning it undo together.
const PART: &str = "part";

impl Session {
    /// Writes the keys in which `after` differs from `before` into the table at `address` of the scene.
    pub fn tune(&mut self, address: Address<'_>, before: &mut dyn Params, after: &mut dyn Params) {
        let changes = changes(before, after);
        if !changes.is_empty() {
            self.edit(&self.path.clone(), &format!("{address:?}"), |scene| apply(scene, address, &changes));
        }
    }

    /// Changes the scene file, in one step of its own.
    fn edit_scene(&mut self, change: impl FnOnce(&mut Editable)) {
        self.edit_scene_along(Contents::new(), change);
    }

    /// Changes the scene file and adds `assets`, in one step of its own. Returns whether it did.
    pub fn edit_scene_along(&mut self, assets: Contents, change: impl FnOnce(&mut Editable)) -> bool {
        self.end_gesture();
        let is_done = self.edit_along(assets, &self.path.clone(), "objects", change);
        self.end_gesture();
        is_done
    }

    /// Moves, turns or scales an object.
    pub fn place(&mut self, object: usize, mut settings: ObjectSettings) {
        let mut old = self.file.objects[object].settings.clone();
        self.tune(Address::Object(object), &mut old, &mut settings);
    }

    /// An object's `path`; empty without one.
    pub fn path_keys(&self, object: usize) -> Vec<PathKey> {
        self.file.scene.paths.get(&object).into_iter().flat_map(hazer::Path::keys).collect()
    }

    /// Gives an object another `path`, or with no keys none.
    pub fn set_path(&mut self, object: usize, keys: &[PathKey]) {
        if keys != self.path_keys(object) {
            let (address, text) = (Address::Object(object), path_text(keys, &self.file.objects[object].settings));
            self.edit(&self.path.clone(), &format!("{address:?}"), |scene| {
                _ = scene.set(address, "path", text.as_deref())
            });
        }
    }

    /// Adds a preset, as the last object. A burst starts at `seconds`, and a trail gets a path from then on.
    pub fn add(&mut self, preset: Preset, position: Vec3, seconds: f64) {
        let (position, seconds) = ((position * 100.0).round() / 100.0 + 0.0, (seconds * 10.0).round() / 10.0);
        let is_burst = preset.recipe().iter().any(|part| part.material.common().life.duration.is_some());
        let settings = ObjectSettings { position, start: is_burst.then_some(seconds), ..Default::default() };
        let mut keys = format!("preset = \"{}\"\n{}", preset.name(), write::params(&settings, Style::default()));
        let from_now =
            |key: PathKey| PathKey { time: ((key.time + seconds) * 100.0).round() / 100.0, ..moved(key, position) };
        let way: Vec<PathKey> =
            preset.path().into_iter().filter(|key| key.time >= 0.0).step_by(2).map(from_now).collect();
        keys.extend(path_text(&way, &settings).map(|path| format!("path = {path}\n")));
        self.edit_scene(|scene| scene.add_object(&keys));
    }

    /// Copies an object to the end, a step aside.
    pub fn duplicate(&mut self, object: usize) {
        let (settings, aside) = (&self.file.objects[object].settings, Vec3::X * 0.5);
        let way: Vec<PathKey> = self.path_keys(object).into_iter().map(|key| moved(key, aside)).collect();
        let (position, path) = (write::list((settings.position + aside).to_array()), path_text(&way, settings));
        self.edit_scene(|scene| {
            scene.add_object(&scene.object_text(object).unwrap_or_default());
            let copy = Address::Object(scene.object_count() - 1);
            scene.set(copy, "position", Some(&position));
            scene.set(copy, "path", path.as_deref());
        });
    }

    /// Removes an object. Its material stays.
    pub fn delete(&mut self, object: usize) {
        self.edit_scene(|scene| scene.remove_object(object));
    }

    /// Where an object's effect is written.
    pub fn source(&self, object: usize) -> &EffectSource {
        &self.file.effects[self.file.scene.objects[object].0]
    }

    /// What a part is called within its effect.
    pub fn part_name(&self, [object, part]: [usize; 2]) -> &str {
        &self.file.scene.effects[self.file.scene.objects[object].0].parts[part].name
    }

    /// How many other objects a change to a part's material changes too.
    pub fn sharers(&self, [object, part]: [usize; 2]) -> usize {
        let place = &self.source(object).parts[part].place;
        let shares = |other: &usize| {
            let same_table = |source: &hazer_io::PartSource| {
                source.place.path() == place.path() && source.place.line() == place.line()
            };
            *other != object && self.preset_of(*other).is_none() && self.source(*other).parts.iter().any(same_table)
        };
        (0..self.file.objects.len()).filter(shares).count()
    }

    /// The preset that an object is, if it is one.
    pub fn preset_of(&self, object: usize) -> Option<Preset> {
        if let EffectOrigin::Preset(preset) = self.source(object).origin { Some(preset) } else { None }
    }

    /// The recipe of a part's mesh, unless that is a file.
    pub fn shape(&self, object: usize, part: usize) -> Option<Shape> {
        match self.preset_of(object) {
            Some(preset) => Some(preset.recipe().swap_remove(part).shape),
            None => self.source(object).parts[part].shape.clone(),
        }
    }

    /// Spells a preset out in its place, with materials of its own. It stays one object, and looks the same.
    pub fn unpack(&mut self, object: usize) {
        let Some(preset) = self.preset_of(object) else { return };
        let (name, recipe) = (write::quoted(self.file.object_name(object)), preset.recipe());
        self.edit(&self.path.clone(), PART, |scene| {
            let mut names = Vec::new();
            for part in &recipe {
                let name = free_material_name(scene, &format!("{}-{}", preset.name(), part.name));
                scene.add_material(
                    &name,
                    &write::material(&part.material, Style { comments: true, ..Style::default() }),
                );
                names.push(name);
            }
            let parts = write::parts(names.iter().zip(&recipe).map(|(name, part)| (name.as_str(), &part.shape)), false);
            for (key, value) in [("preset", None), ("name", Some(name)), ("parts", Some(parts))] {
                scene.set(Address::Object(object), key, value.as_deref());
            }
        });
    }

    /// Changes the table that holds a part's material, with these `assets` beside it. A preset is unpacked for that.
    pub fn edit_material(
        &mut self,
        [object, part]: [usize; 2],
        assets: Contents,
        change: impl FnOnce(&mut Editable, Address<'_>),
    ) -> bool {
        self.all_or_none(|session| {
            session.unpack(object);
            let source = session.source(object).parts[part].clone();
            let address = if source.is_whole_file { Address::Top } else { Address::Material(&source.material) };
            session.edit_along(assets, source.place.path(), PART, |file| change(file, address))
        })
    }

    /// Writes the keys in which `material` differs from a part's own.
    pub fn set_material(&mut self, [object, part]: [usize; 2], mut material: Material) {
        let mut written = self.source(object).parts[part].written.clone();
        if material != written {
            let changes = changes(written.params(), material.params());
            self.edit_material([object, part], Contents::new(), |file, address| apply(file, address, &changes));
        }
    }

    /// The file and the table that name a part's mesh.
    pub fn mesh_home(&self, [object, part]: [usize; 2]) -> (&Path, Address<'static>) {
        match &self.source(object).origin {
            EffectOrigin::File(path) => (path, Address::Part(part)),
            EffectOrigin::Pair => (&self.path, Address::Object(object)),
            EffectOrigin::Parts | EffectOrigin::Preset(_) => (&self.path, Address::ObjectPart(object, part)),
        }
    }

    /// Gives a part the `mesh` with that value, as TOML. A preset is unpacked for that.
    pub fn set_mesh(&mut self, part: [usize; 2], mesh: &str, assets: Contents) -> bool {
        self.all_or_none(|session| {
            session.unpack(part[0]);
            let (path, address) = session.mesh_home(part);
            session.edit_along(assets, &PathBuf::from(path), PART, |file| {
                file.set(address, "node", None);
                file.set(address, "mesh", Some(mesh));
            })
        })
    }

    /// Adds an object with a material of its own, whose name is `name` or like it.
    pub fn add_with_material(&mut self, name: &str, material: &str, keys: &str, assets: Contents) -> bool {
        self.edit_scene_along(assets, |scene| {
            let name = free_material_name(scene, name);
            scene.add_material(&name, material);
            scene.add_object(&format!("material = {}\n{keys}", write::quoted(&name)));
        })
    }
}

fn free_material_name(scene: &Editable, wanted: &str) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| !scene.has_material(name)).expect("names never run out")
}

fn moved(key: PathKey, by: Vec3) -> PathKey {
    PathKey { position: ((key.position + by) * 1000.0).round() / 1000.0, ..key }
}

fn path_text(keys: &[PathKey], object: &ObjectSettings) -> Option<String> {
    let turns = keys.iter().any(|key| key.rotation != object.rotation);
    (!keys.is_empty()).then(|| write::path(keys.iter().copied(), turns))
}
