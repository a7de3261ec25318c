//! Imports materials that use the ShadowGun shaders from a Unity project.

mod mapping;
mod project;
mod shader;
mod yaml;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use hazer::params::Variants;
use hazer::{ColorSpace, Image, Material, Texture, Wrap};
use mapping::Mapper;
use project::Project;
use shader::Shader;
use yaml::Yaml;

use crate::output::would_replace;
use crate::write::{self, Style};
use crate::{Diagnostic, Existing, FORMAT_VERSION, FileNames, FileSet, has_extension, image, plain_path};

/// What became of one `.mat` file.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// It was written.
    Imported {
        /// The material file.
        path: PathBuf,
        /// Its `effect`.
        effect: &'static str,
        /// What could not be kept.
        notes: Vec<String>,
    },
    /// It is not one of Hazer's effects, or cannot be told to be, for this reason.
    Skipped(String),
    /// It is one, and could not be written for this reason.
    Failed(String),
}

/// Imports materials one by one, and writes each texture once.
pub struct Importer {
    project: Project,
    out: PathBuf,
    replace: bool,
    material_names: FileNames,
    texture_names: FileNames,
    shaders: HashMap<String, Shader>,
    /// By GUID: a stand-in for the texture with its wrap modes, or why there is none.
    textures: HashMap<String, Result<(Texture, [Wrap; 2]), String>>,
    /// The file names that the stand-ins are written as.
    texture_files: HashMap<u64, String>,
    /// By file name: the textures that wait for a material to be written with.
    unwritten: HashMap<String, Vec<u8>>,
}

impl Importer {
    /// Indexes the project around `source`, a `.mat` file or a folder. Files go into `out`; a
    /// different one that is there already is replaced only with `replace`.
    pub fn new(source: &Path, out: &Path, replace: bool) -> Result<Self, Diagnostic> {
        let real =
            source.canonicalize().map_err(|error| Diagnostic::in_file(source, format!("cannot read it: {error}")))?;
        if real.is_file() && !has_extension(&real, &["mat"]) {
            return Err(Diagnostic::in_file(
                source,
                "this is not a .mat file; name one, or a folder of a Unity project",
            ));
        }
        let mut project = Project::around(&real);
        if real.is_file() {
            project.materials = vec![real];
        }
        Ok(Self {
            project,
            out: plain_path(out),
            replace,
            material_names: FileNames::default(),
            texture_names: FileNames::default(),
            shaders: HashMap::new(),
            textures: HashMap::new(),
            texture_files: HashMap::new(),
            unwritten: HashMap::new(),
        })
    }

    /// The `.mat` files under the source, in order.
    pub fn materials(&self) -> &[PathBuf] {
        &self.project.materials
    }

    /// The project's colour space; `None` if its settings cannot be read, and gamma is assumed.
    pub fn color_space(&self) -> Option<ColorSpace> {
        self.project.color_space
    }

    /// Imports one of them.
    pub fn import(&mut self, path: &Path) -> Outcome {
        let material = match project::read_material(path) {
            Ok(material) => material,
            Err(problem) => return Outcome::Skipped(problem),
        };
        let Some(shader) = material.get("m_Shader") else {
            return Outcome::Skipped("it holds no material with a shader; it may be truncated".into());
        };
        let guid = &shader.get("guid").map_or("none", |guid| &guid.text).to_owned();
        let shader = self.shaders.remove(guid).unwrap_or_else(|| {
            let source = self.project.asset(guid).and_then(|path| project::read(path).ok());
            Shader::parse(&String::from_utf8_lossy(&source.unwrap_or_default()))
        });
        let outcome = match shader.kind(guid) {
            Ok(kind) => self.convert(path, material, &shader, kind).unwrap_or_else(Outcome::Failed),
            Err(reason) => Outcome::Skipped(reason),
        };
        self.shaders.insert(guid.into(), shader);
        outcome
    }

    fn convert(&mut self, path: &Path, material: Yaml, shader: &Shader, kind: shader::Kind) -> Result<Outcome, String> {
        let saved = &self.project.properties(material)?;
        let (space, mut texture_notes, mut notes) =
            (self.project.color_space.unwrap_or(ColorSpace::Gamma), Vec::new(), Vec::new());
        let path =
            self.out.join(self.material_names.claim(&path.file_stem().unwrap_or_default().to_string_lossy()) + ".toml");
        let replaced = if self.replace { std::fs::read_to_string(&path).unwrap_or_default() } else { String::new() };
        let textures = &mut |property: &str, guid: &str| match self.texture(guid, &replaced) {
            Ok((texture, [wrap, wrap_v])) => {
                let differs =
                    || format!("{property} wraps by `{}` in V, and now by `{}` as in U", wrap_v.name(), wrap.name());
                texture_notes.extend((wrap != wrap_v).then(differs));
                Some((texture, wrap))
            }
            Err(problem) => {
                texture_notes.push(format!("{property} is left white: {problem}"));
                None
            }
        };
        let material: Material = Mapper { saved, shader, space, textures }.material(kind, &mut notes)?;

        let texture_path = &|texture: &Texture| self.texture_files.get(&texture.id()).cloned();
        let keys = write::material(&material, Style { every_key: true, comments: true, texture_path });
        let text = format!("version = {FORMAT_VERSION}\n{keys}");
        if path.is_symlink() {
            return Err(format!("{} exists already, as a link; remove it, or choose another --out", path.display()));
        }
        self.write(&path, &text, &material).map_err(|error| error.message)?;
        Ok(Outcome::Imported { path, effect: material.name(), notes: [texture_notes, notes].concat() })
    }

    /// Writes a material file together with those of its textures that no earlier one has brought.
    fn write(&mut self, path: &Path, text: &str, material: &Material) -> Result<(), Diagnostic> {
        let names: HashSet<&String> = material.textures().map(|texture| &self.texture_files[&texture.id()]).collect();
        let mut files = FileSet::default();
        for (name, bytes) in names.iter().filter_map(|name| self.unwritten.get_key_value(*name)) {
            files.add(&self.out.join(name), bytes, Existing::Replace)?;
        }
        files.add(path, text.as_bytes(), Existing::forced_if(self.replace))?;
        files.commit()?;
        self.unwritten.retain(|name, _| !names.contains(name));
        Ok(())
    }

    /// `replaced` is the text of the material file that this import replaces.
    fn texture(&mut self, guid: &str, replaced: &str) -> Result<(Texture, [Wrap; 2]), String> {
        if !self.textures.contains_key(guid) {
            let converted = self.convert_texture(guid, replaced);
            self.textures.insert(guid.into(), converted);
        }
        self.textures[guid].clone()
    }

    fn convert_texture(&mut self, guid: &str, replaced: &str) -> Result<(Texture, [Wrap; 2]), String> {
        let path =
            self.project.asset(guid).ok_or_else(|| format!("its texture (GUID {guid}) is missing from the project"))?;
        let source = project::read(path).map_err(|problem| format!("{} is missing ({problem})", path.display()))?;
        let picture = image::decode_as_stored(&source, path).map_err(|error| error.message)?;
        let meta = project::read_yaml(&path.with_added_extension("meta")).unwrap_or_default();
        let setting = |keys: &[&str]| keys.iter().find_map(|key| meta.find(key)).map(|value| value.text.as_str());
        let wrap = ["wrapU", "wrapV"].map(|axis| match setting(&[axis, "wrapU", "wrapMode"]) {
            Some("1") => Wrap::Clamp,
            Some("2" | "3") => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let alpha: Option<fn(&[u8]) -> u8> =
            match (meta.find("alphaUsage").is_some(), setting(&["alphaUsage", "grayScaleToAlpha"])) {
                (true, Some("0")) => Some(|_| 255),
                (true, Some("2")) | (false, Some("1")) => {
                    Some(|pixel| (pixel[..3].iter().map(|&channel| u16::from(channel)).sum::<u16>() / 3) as u8)
                }
                _ => None,
            };
        let bytes = match alpha {
            None if source.starts_with(b"\x89PNG") => source,
            None => image::encode_png(&picture),
            Some(alpha) => {
                let rgba =
                    picture.rgba().chunks(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], alpha(pixel)]).collect();
                image::encode_png(
                    &Image::new(picture.width(), picture.height(), rgba).map_err(|invalid| invalid.to_string())?,
                )
            }
        };
        // A texture's name matters to nobody, so it steps aside for any other file but its own earlier
        // copy: one that only replaced materials name, and that is no asset of the project.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = loop {
            let name = self.texture_names.claim(&stem) + ".png";
            let (file, quoted) = (self.out.join(&name), write::quoted(&name));
            let is_own_copy = || {
                replaced.contains(&quoted)
                    && !file.with_added_extension("meta").exists()
                    && !self.is_named_by_others(&quoted)
            };
            if !file.is_symlink() && (!would_replace(&file, &bytes) || is_own_copy()) {
                break name;
            }
        };
        let file = self.out.join(&name);
        if !file.exists() || would_replace(&file, &bytes) {
            self.unwritten.insert(name.clone(), bytes);
        }
        let stand_in = Texture::new(Image::new(1, 1, vec![255; 4]).expect("one pixel"));
        self.texture_files.insert(stand_in.id(), name);
        Ok((stand_in, wrap))
    }

    /// Whether a TOML file in the output folder that this import leaves as it is holds `text`.
    fn is_named_by_others(&self, text: &str) -> bool {
        let imported: HashSet<_> = self.materials().iter().map(|path| path.file_stem()).collect();
        let files = self.out.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        files
            .filter(|path| has_extension(path, &["toml"]) && !imported.contains(&path.file_stem()))
            .any(|path| std::fs::read_to_string(path).is_ok_and(|other| other.contains(text)))
    }
}
