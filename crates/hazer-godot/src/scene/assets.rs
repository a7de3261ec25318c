//! What looks are made of, beside plain presets.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::image::Format;
use godot::classes::{Image, Mesh, Texture2D};
use godot::prelude::*;
use hashbrown::HashMap;
use hazer::{Effect, Preset, Texture, patterns};
use hazer_runtime::{Look, Looks};

use super::meshes;
use crate::convert::object;
use crate::files::{Contents, HazeEffect};

/// A projector is read at this many texels along each side.
const COOKIE_SIDE: i32 = 192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Preset(Preset),
    TintedFire(hazer::presets::TintedFire),
    /// A resource, and the index of one of its effects.
    File(InstanceId, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Asset {
    Effect {
        source: Source,
        mesh: Option<InstanceId>,
        /// The bits of a float.
        speed: u32,
    },
    /// A light's projector, or else the rings.
    Cookie(Option<InstanceId>),
}

impl Source {
    pub fn look(self, mesh: Option<InstanceId>, speed: f32) -> Look<Asset> {
        match (self, mesh.is_none() && speed == 1.0) {
            (Self::Preset(preset), true) => Look::Preset(preset),
            (Self::TintedFire(fire), true) => Look::TintedFire(fire),
            (source, _) => Look::Asset(Asset::Effect { source, mesh, speed: speed.to_bits() }),
        }
    }

    fn is_burning(self) -> bool {
        matches!(self, Self::Preset(Preset::Burning))
            || matches!(self, Self::TintedFire(fire) if fire.preset() == Preset::Burning)
    }
}

#[derive(Default)]
pub struct Assets {
    /// The version of each resource that its looks were made of.
    files: HashMap<InstanceId, Arc<Contents>>,
    cookies: RefCell<HashMap<Option<InstanceId>, Result<Texture, String>>>,
}

impl Assets {
    /// Has the looks of a resource made anew if it has changed.
    pub fn follow(&mut self, resource: InstanceId, contents: &Arc<Contents>, looks: &mut Looks<Asset>) {
        if self.files.insert(resource, contents.clone()).is_some_and(|old| !Arc::ptr_eq(&old, contents)) {
            let uses_it =
                |asset: &Asset| matches!(*asset, Asset::Effect { source: Source::File(id, _), .. } if id == resource);
            let outdated = Vec::from_iter(looks.assets().map(|(asset, _)| asset).filter(uses_it));
            outdated.into_iter().for_each(|asset| looks.invalidate(asset));
        }
    }

    pub fn forget_freed(&mut self) {
        self.files.retain(|id, _| id.lookup_validity());
        self.cookies.get_mut().retain(|id, _| id.is_none_or(InstanceId::lookup_validity));
    }

    /// As it is in its file or preset.
    pub fn plain_effect(&self, source: Source) -> Option<Effect> {
        match source {
            Source::Preset(preset) => Some(preset.effect()),
            Source::TintedFire(fire) => Some(fire.effect()),
            Source::File(resource, index) => self.files.get(&resource)?.effects.get(index).cloned(),
        }
    }
}

fn on_mesh(source: Source, mut effect: Effect, mesh: &Gd<Mesh>) -> Result<Effect, hazer::Invalid> {
    let mesh = hazer::Mesh::new(meshes::read(mesh, u64::MAX, true))?;
    if source.is_burning() {
        let fitted = Effect::burning(&mesh)?;
        return Ok(if let Source::TintedFire(fire) = source { fire.applied_to(fitted) } else { fitted });
    }
    for part in &mut effect.parts {
        hazer_scene::check::check_mesh(&part.material, &mesh)?;
        part.mesh = mesh.clone();
    }
    Ok(effect)
}

fn read_cookie(texture: &Texture2D) -> Result<Texture, String> {
    let mut image = Image::new_gd();
    image.copy_from(&texture.get_image().ok_or("its projector has no image")?);
    if image.decompress() != godot::global::Error::OK {
        return Err("its projector cannot be read; import that as Lossless".into());
    }
    image.clear_mipmaps();
    image.convert(Format::RGBA8);
    image.resize(COOKIE_SIDE, COOKIE_SIDE);
    let image = hazer::Image::new(COOKIE_SIDE as u32, COOKIE_SIDE as u32, image.get_data().to_vec());
    image.map(Texture::new).map_err(|invalid| invalid.to_string())
}

impl hazer_runtime::Assets<Asset> for Assets {
    fn effect(&self, asset: Asset) -> Option<Result<Effect, String>> {
        let Asset::Effect { source, mesh, speed } = asset else { return None };
        let effect = self.plain_effect(source)?;
        let effect = match mesh {
            Some(mesh) => on_mesh(source, effect, &object(mesh)?),
            None => Ok(effect),
        };
        Some(effect.map(|effect| effect.with_speed(f32::from_bits(speed))).map_err(|invalid| invalid.to_string()))
    }

    fn cookie(&self, asset: Asset) -> Option<Result<Texture, String>> {
        let Asset::Cookie(id) = asset else { return None };
        let read = || match id.and_then(object::<Texture2D>) {
            Some(texture) => read_cookie(&texture),
            None => Texture::generate(patterns::Rings::default()).map_err(|invalid| invalid.to_string()),
        };
        Some(self.cookies.borrow_mut().entry(id).or_insert_with(read).clone())
    }

    /// A slider passes through any number of speeds, so only a file's own look is kept for its next use.
    fn contains(&self, asset: Asset) -> bool {
        let Asset::Effect { source: Source::File(resource, index), mesh: None, speed } = asset else { return false };
        f32::from_bits(speed) == 1.0 && self.files.get(&resource).is_some_and(|file| index < file.effects.len())
    }

    fn describe(&self, asset: Asset) -> String {
        match asset {
            Asset::Effect { source: Source::File(resource, _), .. } => {
                object::<HazeEffect>(resource).map(|effect| effect.bind().file().to_string()).unwrap_or_default()
            }
            Asset::Effect { .. } => "a Haze3D".into(),
            Asset::Cookie(_) => "a SpotLightBeam3D".into(),
        }
    }
}
