//! Loads scene, effect and material files.

use std::path::{Path, PathBuf};

use hazer::{ColorSpace, Effect, Material};
use hazer_scene::{Scene, SceneSettings};

use super::assets::{Assets, Loader, Scrutiny};
use super::file::SceneFile;
use super::header::{check_version, color_space};
use super::objects::ObjectReader;
use super::{camera, parts};
use crate::text::{Context, Document, Node, read_params};
use crate::{Diagnostic, Files};

/// What a text file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// For [`Loader::load_scene`].
    Scene,
    /// For [`Loader::load_effect`].
    Effect,
    /// For [`Loader::load_material`].
    Material,
}

impl FileKind {
    /// Tells it by its keys. One that cannot be parsed counts as a scene, whose loader then says why.
    pub fn of(path: &Path, files: &mut dyn Files) -> Self {
        let by_keys = |top: Node<'_>| {
            let effect = top.get("parts").or(top.get("preset")).map(|_| Self::Effect);
            Ok(top.get("effect").map(|_| Self::Material).or(effect))
        };
        Document::load(path, files).and_then(|document| document.read(by_keys)).ok().flatten().unwrap_or(Self::Scene)
    }
}

/// Reads a scene and everything that it names.
pub fn load_scene(path: &Path, files: &mut dyn Files) -> Result<SceneFile, Diagnostic> {
    Loader::default().load_scene(path, files)
}

/// Checks every key of a scene, and returns it with stand-ins for its meshes and textures, and without its level.
/// Those need not exist.
pub fn load_keys(path: &Path, files: &mut dyn Files) -> Result<Scene, Diagnostic> {
    Ok(Loader::of_keys_only().load_scene(path, files)?.scene)
}

/// As [`load_keys`], for the scene's plain top-level keys.
pub fn load_settings(path: &Path, files: &mut dyn Files) -> Result<SceneSettings, Diagnostic> {
    Ok(load_keys(path, files)?.settings)
}

/// Any of the three kinds of file, as a game takes it.
#[derive(Debug)]
pub enum GameFile {
    /// An effect, or a material on its usual shape.
    Effect(Effect),
    /// A scene.
    Scene(Box<SceneFile>),
}

impl Loader {
    /// Reads a file of any kind, for a stage in that colour space. A scene's materials are converted one by one.
    pub fn load_for_game(
        &mut self,
        path: &Path,
        space: ColorSpace,
        files: &mut dyn Files,
    ) -> Result<GameFile, Diagnostic> {
        Ok(match FileKind::of(path, files) {
            FileKind::Effect => GameFile::Effect(self.load_effect(path, space, files)?),
            FileKind::Material => {
                let material = self.load_material(path, space, files)?;
                let mesh = material.usual_shape().mesh().map_err(|invalid| Diagnostic::in_file(path, invalid))?;
                GameFile::Effect(Effect::new(material, mesh))
            }
            FileKind::Scene => {
                let mut file = self.load_scene(path, files)?;
                let Scene { effects, settings, .. } = &mut file.scene;
                *effects = effects.drain(..).map(|effect| effect.taken_from(settings.color_space, space)).collect();
                GameFile::Scene(file.into())
            }
        })
    }

    /// Reads a scene and everything that it names.
    pub fn load_scene(&mut self, path: &Path, files: &mut dyn Files) -> Result<SceneFile, Diagnostic> {
        let mut assets = Assets::new(self, files);
        let mut file = SceneFile::default();
        let document = Document::load(path, &mut assets)?;
        document.read(|top| read_scene(top, &mut assets, &mut file))?;
        file.stray_backslashes =
            document.stray_backslash().into_iter().chain(assets.stray_backslashes.drain(..)).collect();
        if file.objects.is_empty() && file.level.is_none() {
            let message = format!("{} has no [[objects]], so there is nothing to see", path.display());
            file.warnings.push(Diagnostic::warning(message));
        }
        Ok(SceneFile { inputs: assets.used.into_list(), texture_files: assets.texture_files, ..file })
    }

    /// Reads a material file and its textures, for a scene of that colour space.
    pub fn load_material(
        &mut self,
        path: &Path,
        scene: ColorSpace,
        files: &mut dyn Files,
    ) -> Result<Material, Diagnostic> {
        Ok(Assets::new(self, files).material_file(path, scene)?.material)
    }

    /// Reads an effect file and all that it names, for a scene of that colour space.
    pub fn load_effect(
        &mut self,
        path: &Path,
        scene: ColorSpace,
        files: &mut dyn Files,
    ) -> Result<hazer::Effect, Diagnostic> {
        let (effect, source) = parts::effect_file(&mut Assets::new(self, files), path, scene, &mut Vec::new())?;
        Ok(parts::tuned(effect, &source.settings))
    }

    /// Every file that it has read or tried to.
    pub fn inputs(&self) -> &[PathBuf] {
        self.inputs.as_slice()
    }
}

fn read_settings(top: Node<'_>) -> Result<SceneSettings, Diagnostic> {
    const TABLES: &[&str] = &["version", "level", "camera", "fog", "preview", "budget", "bake", "materials", "objects"];
    check_version(top)?;
    if let Some(effect) = top.get("effect") {
        return Err(effect.error("this is a material file, and a scene is needed; name it as an object's `material`"));
    }
    if let Some(parts) = top.get("parts").or(top.get("preset")) {
        return Err(parts.error("this is an effect file, and a scene is needed; name it as an object's `effect`"));
    }
    let mut settings = SceneSettings::default();
    read_params(top, &mut settings, TABLES, &mut Context::plain(color_space(top, ColorSpace::Linear)?))?;
    Ok(settings)
}

fn read_scene(top: Node<'_>, assets: &mut Assets<'_>, file: &mut SceneFile) -> Result<(), Diagnostic> {
    let scene = &mut file.scene;
    scene.settings = read_settings(top)?;
    let context = &mut Context::plain(scene.settings.color_space);
    if let Some(table) = top.get("camera") {
        camera::read(table, scene)?;
    }
    if let Some(table) = top.get("fog") {
        read_params(table, scene.fog.insert(Default::default()), &[], context)?;
    }
    if let Some(table) = top.get("preview") {
        read_params(table, &mut scene.preview, &[], context)?;
    }
    if let Some(table) = top.get("budget") {
        read_params(table, &mut scene.budget, &[], context)?;
    }
    if let Some(table) = top.get("bake") {
        read_params(table, &mut scene.bake, &[], context)?;
    }
    let level = top.get("level").filter(|_| assets.scrutiny() != Scrutiny::KeysOnly);
    let level = level.map(|node| assets.level(&node.path()?).map_err(|error| error.at(node.place())));
    let level = level.transpose()?;
    if let Some(loaded) = &level {
        file.level = Some(loaded.level.clone());
        file.scene.lights = loaded.level.lights.clone();
        file.warnings.extend_from_slice(&loaded.warnings);
    }
    let mut reader = ObjectReader::new(assets, file, level.as_deref(), top.get("materials"))?;
    top.get("objects").map_or(Ok(()), |list| reader.read_all(list))
}
