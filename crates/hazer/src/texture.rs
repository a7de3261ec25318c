//! Textures: shared images, supplied or generated.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use crate::params::{Variants, choice, validate};
use crate::{Image, Invalid, Pattern, unique_id};

choice! {
    /// What a texture shows outside 0..1.
    pub enum Wrap {
        /// It repeats.
        Repeat = "repeat",
        /// Its border continues.
        Clamp = "clamp",
        /// It repeats, every other copy flipped.
        Mirror = "mirror",
    }
}

impl Wrap {
    /// The texel that `index` reads along a side of `size` texels.
    pub fn texel(self, index: i32, size: u32) -> u32 {
        let size = size as i32;
        (match self {
            Self::Repeat => index.rem_euclid(size),
            Self::Clamp => index.clamp(0, size - 1),
            Self::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
        }) as u32
    }
}

/// An image that materials share. Clones are cheap, and take no more GPU memory.
#[derive(Clone, Debug)]
pub struct Texture(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    id: u64,
    source: Source,
    has_alpha: bool,
    is_grey: OnceLock<bool>,
}

#[derive(Debug)]
enum Source {
    Supplied(Image),
    /// Drawn on first use.
    Generated(Pattern, OnceLock<Image>),
}

/// The generated textures that are in use, by their parameters.
static GENERATED: Mutex<BTreeMap<String, Weak<Shared>>> = Mutex::new(BTreeMap::new());

impl Texture {
    /// A texture of these pixels.
    pub fn new(image: Image) -> Self {
        let has_alpha = image.rgba().as_chunks::<4>().0.iter().any(|pixel| pixel[3] < 255);
        Self(Arc::new(Shared { id: unique_id(), source: Source::Supplied(image), has_alpha, is_grey: OnceLock::new() }))
    }

    /// A generated texture. Equal patterns share their pixels, here and on the GPU.
    pub fn generate(pattern: impl Into<Pattern>) -> Result<Self, Invalid> {
        let mut pattern = pattern.into();
        validate(pattern.params())?;
        let mut in_use = GENERATED.lock().unwrap_or_else(PoisonError::into_inner);
        let key = format!("{pattern:?}");
        if let Some(shared) = in_use.get(&key).and_then(Weak::upgrade) {
            return Ok(Self(shared));
        }
        let shared = Arc::new(Shared {
            id: unique_id(),
            has_alpha: pattern.has_alpha(),
            is_grey: OnceLock::new(),
            source: Source::Generated(pattern, OnceLock::new()),
        });
        in_use.retain(|_, shared| shared.strong_count() > 0);
        in_use.insert(key, Arc::downgrade(&shared));
        Ok(Self(shared))
    }

    /// The pixels.
    pub fn image(&self) -> &Image {
        match &self.0.source {
            Source::Supplied(image) => image,
            Source::Generated(pattern, image) => image.get_or_init(|| pattern.draw()),
        }
    }

    /// How many pixels it has. A generated one is not drawn to find out.
    pub fn texel_count(&self) -> u64 {
        match &self.0.source {
            Source::Supplied(image) => u64::from(image.width()) * u64::from(image.height()),
            Source::Generated(pattern, _) => u64::from(pattern.side()).pow(2),
        }
    }

    /// The pattern, if the texture is generated.
    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.0.source {
            Source::Supplied(_) => None,
            Source::Generated(pattern, _) => Some(pattern),
        }
    }

    /// Equal for textures that a host can upload once.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn is_grey(&self) -> bool {
        let is_grey = |&[red, green, blue, _]: &[u8; 4]| red == green && red == blue;
        *self.0.is_grey.get_or_init(|| self.image().rgba().as_chunks().0.iter().all(is_grey))
    }

    pub(crate) fn has_alpha(&self) -> bool {
        self.0.has_alpha
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
