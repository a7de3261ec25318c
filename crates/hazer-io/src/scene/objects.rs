//! Reads a scene's `[[objects]]`, and pairs their materials and meshes into effects.

use std::collections::HashMap;

use hazer::scene::{ContactSettings, Surfaces};
use hazer::{Effect, ObjectSettings, Plane, Preset, limits};

use super::assets::{Assets, LoadedLevel, PlacedMaterial, Scrutiny, recipe};
use super::{EffectSource, ObjectSource, SceneFile};
use crate::text::{Context, Node, read_params};
use crate::{Diagnostic, Files, nearest};

const KEYS: &[&str] = &["material", "mesh", "node", "preset", "name", "contacts"];

pub(super) struct ObjectReader<'a, 'files> {
    assets: &'a mut Assets<'files>,
    file: &'a mut SceneFile,
    materials: HashMap<&'a str, PlacedMaterial>,
    /// By the text of `preset`, `material`, `mesh` and `node`.
    effects: HashMap<[Option<&'a str>; 5], usize>,
    level: Option<&'a LoadedLevel>,
}

/// An error that waits for the end of a list while files have yet to arrive, so that one pass asks
/// for the files of all its items.
#[derive(Default)]
struct Postponed(Option<Diagnostic>);

impl Postponed {
    fn pass<T>(&mut self, result: Result<T, Diagnostic>, files: &dyn Files) -> Result<Option<T>, Diagnostic> {
        match result {
            Err(error) if files.is_waiting() => {
                self.0.get_or_insert(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn finish(self) -> Result<(), Diagnostic> {
        self.0.map_or(Ok(()), Err)
    }
}

impl<'a, 'files> ObjectReader<'a, 'files> {
    /// Reads the scene's `[materials]`, used or not.
    pub fn new(
        assets: &'a mut Assets<'files>,
        file: &'a mut SceneFile,
        level: Option<&'a LoadedLevel>,
        tables: Option<Node<'a>>,
    ) -> Result<Self, Diagnostic> {
        let mut materials = HashMap::new();
        let mut postponed = Postponed::default();
        for table in tables.map(|tables| tables.entries()).transpose()?.into_iter().flatten() {
            let material = assets.material(table, file.scene.settings.color_space, &[]);
            materials.extend(postponed.pass(material, assets)?.map(|material| (table.key, material)));
        }
        postponed.finish()?;
        Ok(Self { assets, file, materials, effects: HashMap::new(), level })
    }

    pub fn read_all(&mut self, list: Node<'a>) -> Result<(), Diagnostic> {
        let objects = list.items().ok_or_else(|| list.expected("a list: start each object with [[objects]]"))?;
        let too_many = || list.error(format!("a scene holds at most {} objects, each part counted", limits::OBJECTS));
        if objects.len() > limits::OBJECTS {
            return Err(too_many());
        }
        let (mut parts, mut postponed) = (0, Postponed::default());
        for object in objects {
            let effect = postponed.pass(self.read(object), self.assets)?;
            parts += effect.map_or(0, |effect| self.file.scene.effects[effect].parts.len());
        }
        postponed.finish()?;
        let uses_world = self
            .file
            .scene
            .effects
            .iter()
            .flat_map(|effect| &effect.parts)
            .any(|part| part.material.uses_world(&part.mesh));
        self.file.scene.world = self.level.filter(|_| uses_world).map(|level| level.world().clone());
        if parts > limits::OBJECTS { Err(too_many()) } else { Ok(()) }
    }

    /// Returns the index of the object's effect.
    fn read(&mut self, object: Node<'a>) -> Result<usize, Diagnostic> {
        let context = &mut Context::plain(self.file.scene.settings.color_space);
        let mut settings = ObjectSettings::default();
        read_params(object, &mut settings, KEYS, context)?;
        let index = self.effect(object, settings.fire_color)?;
        let mut placement = settings.placement();

        let effect = &self.file.scene.effects[index];
        if let Some(list) = object.get("contacts") {
            placement.contacts = contacts(list, context)?;
            placement.finds_walls = false;
        } else if let Some(level) = self.level
            && effect.parts.iter().any(Surfaces::serve)
        {
            placement.contacts = level.surfaces().contacts(effect, &placement);
        }
        placement.validate().map_err(|invalid| object.invalid(&invalid))?;

        let name = object.get("name").map(|name| name.string().map(String::from)).transpose()?;
        self.file.objects.push(ObjectSource { name, settings, place: object.place() });
        self.file.scene.objects.push((index, placement));
        Ok(index)
    }

    fn effect(&mut self, object: Node<'a>, fire_color: hazer::Color) -> Result<usize, Diagnostic> {
        let nodes @ [preset, material, mesh, node, _] =
            ["preset", "material", "mesh", "node", "fire_color"].map(|key| object.get(key));
        // A table under a header has no text of its own to go by.
        let is_inline = mesh.is_none_or(|mesh| !mesh.is_table() || mesh.text().starts_with('{'));
        let key = nodes.map(|node| node.map(|node| node.as_str().unwrap_or(node.text())));
        if let Some(&index) = self.effects.get(&key).filter(|_| is_inline) {
            return Ok(index);
        }
        let (effect, source) = match (preset, material.or(mesh).or(node)) {
            (Some(_), Some(other)) => {
                let message =
                    format!("a preset brings its own materials and meshes; remove `{}` or `preset`", other.key);
                return Err(other.error(message));
            }
            (Some(name), None) => {
                let preset = Preset::ALL[name.choice(Preset::NAMES)?];
                let parts = preset
                    .recipe()
                    .iter()
                    .map(|part| (format!("{}-{}", preset.name(), part.name), name.place()))
                    .collect();
                (
                    self.assets.preset(preset),
                    EffectSource { name: preset.name().into(), parts, mesh: None, shape: None },
                )
            }
            (None, _) => {
                self.pair(object.require("material", "\"smoke\"")?, object.require("mesh", "\"card.glb\"")?, node)?
            }
        };
        self.file.scene.effects.push(effect.with_fire_color(fire_color));
        self.file.effects.push(source);
        self.effects.insert(key, self.file.effects.len() - 1);
        Ok(self.file.effects.len() - 1)
    }

    fn pair(
        &mut self,
        material: Node<'_>,
        mesh_node: Node<'_>,
        node: Option<Node<'_>>,
    ) -> Result<(Effect, EffectSource), Diagnostic> {
        let (name, space) = (material.string()?, self.file.scene.settings.color_space);
        let PlacedMaterial { material, place } = match self.materials.get(name) {
            Some(found) => found.clone(),
            None if name.contains(['.', '/', '\\']) => {
                self.assets.material_file(&material.path()?, space).map_err(|error| error.at(material.place()))?
            }
            None => {
                let mut known: Vec<&str> = self.materials.keys().copied().collect();
                known.sort_unstable();
                return Err(material.error(format!("no material is named `{name}`; {}", nearest(name, known))));
            }
        };
        let (mesh, mesh_name) = self.assets.mesh(mesh_node, node, space)?;
        let about = |problem: String| format!("material `{name}` on {mesh_name}: {problem}");
        let scrutiny = self.assets.scrutiny();
        if scrutiny == Scrutiny::Whole || (scrutiny == Scrutiny::Lenient && mesh.has_normals()) {
            material.check_mesh(&mesh).map_err(|invalid| mesh_node.error(about(invalid.to_string())))?;
        }
        let warnings = material.mesh_warnings(&mesh).into_iter().filter(|_| scrutiny == Scrutiny::Whole);
        self.file.warnings.extend(warnings.map(|problem| Diagnostic::warning(about(problem)).at(mesh_node.place())));
        let source = EffectSource {
            name: name.into(),
            parts: vec![(name.into(), place)],
            mesh: Some((mesh_name, mesh_node.place())),
            shape: recipe(mesh_node, space)?,
        };
        Ok((Effect::new(material, mesh), source))
    }
}

fn contacts(list: Node<'_>, context: &mut Context<'_>) -> Result<[Option<Plane>; 3], Diagnostic> {
    let mut planes = [None; 3];
    let tables = list.items().filter(|tables| tables.len() <= planes.len());
    let tables =
        tables.ok_or_else(|| list.expected("up to 3 planes, such as [{ point = [0, 0, 0], normal = [0, 1, 0] }]"))?;
    for (plane, table) in planes.iter_mut().zip(tables) {
        let mut settings = ContactSettings::default();
        read_params(table, &mut settings, &[], context)?;
        *plane = settings.plane();
    }
    Ok(planes)
}
