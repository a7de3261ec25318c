//! Programs, and the variants of them that materials and views select.

use super::features::{Features, flag_values, flags_where};
use super::layout::{GpuField, GpuStruct};
use super::record::{Block, RecordLayout, SHARED_BLOCKS};
use super::vertex::Attributes;

/// How a fragment's premultiplied colour meets the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendState {
    /// One, one minus source alpha.
    Over,
    /// One, one. The target's alpha stays.
    Add,
    /// One, one minus source colour. The target's alpha stays.
    Screen,
}

impl BlendState {
    /// Whether draws with this state give the same picture in any order.
    pub fn commutes(self) -> bool {
        self != Self::Over
    }

    /// Nothing burns out on a float target, and one minus a colour above 1 would darken it.
    pub(crate) fn on_target(self, is_hdr: bool) -> Self {
        if is_hdr && self == Self::Screen { Self::Add } else { self }
    }
}

/// What a host's pass offers to the shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassTraits {
    /// The target keeps light above 1.
    pub hdr: bool,
    /// The host supplies a depth texture.
    pub scene_depth: bool,
}

/// A value that vertices hand to fragments.
#[derive(Clone, Copy, Debug)]
pub struct Varying {
    /// Its member of `Varyings`, and the global that the fragment stage reads it from.
    pub name: &'static str,
    /// Its floats, 1 to 4.
    pub width: usize,
    /// Whether this variant interpolates it.
    pub is_used: bool,
    /// What fragments see in each float otherwise.
    pub default: f32,
}

impl Varying {
    /// One that is 0 where it is not used.
    pub(crate) fn new(name: &'static str, width: usize, is_used: bool) -> Self {
        Self { name, width, is_used, default: 0.0 }
    }

    /// One that multiplies something, and so is 1 where it is not used.
    pub(crate) fn factor(name: &'static str, width: usize, is_used: bool) -> Self {
        Self { default: 1.0, ..Self::new(name, width, is_used) }
    }
}

/// A piece of WGSL, with all that Rust must know of it. Functions here that take a `u32` take the module's own flags.
#[derive(Debug)]
pub(crate) struct Module {
    pub wgsl: &'static str,
    pub flags: fn(u32) -> Vec<(&'static str, bool)>,
    /// WGSL declarations of the constants that it shares with Rust.
    pub constants: fn() -> String,
    /// Its part of the part's uniform, and the prefix of that one's readers.
    pub uniform: Option<(&'static str, GpuStruct)>,
    pub blocks: &'static [Block],
    /// What it reads of a vertex. The view must not change this.
    pub attributes: fn(Features, u32) -> Attributes,
    /// The same names for any flags.
    pub varyings: fn(Features, u32) -> Vec<Varying>,
}

impl Module {
    pub const EMPTY: Self = Self {
        wgsl: "",
        flags: |_| Vec::new(),
        constants: String::new,
        uniform: None,
        blocks: &[],
        attributes: |_, _| Attributes::empty(),
        varyings: |_, _| Vec::new(),
    };
}

/// The shader of one kind of effect with one surface, before its flags are set.
#[derive(Debug)]
pub struct Program {
    pub(crate) name: &'static str,
    /// Between them, its modules define `fn shade_vertex() -> Varyings` and `fn shade_fragment() -> vec4<f32>`.
    pub(crate) surface: &'static Module,
    /// These share one word of flags.
    pub(crate) kind: &'static [&'static Module],
}

impl Program {
    /// A name that no other program has.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(super) fn modules(&self) -> impl Iterator<Item = &'static Module> + use<> {
        std::iter::once(self.surface).chain(self.kind.iter().copied())
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        SHARED_BLOCKS.iter().chain(self.modules().flat_map(|module| module.blocks)).copied().collect()
    }

    /// Its variant with every flag off. All its variants have the same names of flags and of varyings.
    pub fn plain_variant(&'static self) -> ShaderVariant {
        ShaderVariant {
            program: self,
            surface_flags: 0,
            kind_flags: 0,
            features: Features::empty(),
            blend: BlendState::Over,
        }
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Program {}

impl std::hash::Hash for Program {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// One shader with its blend state: what a host makes a pipeline from. Materials that use the same features share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderVariant {
    /// What it is a variant of.
    pub program: &'static Program,
    pub(crate) surface_flags: u32,
    pub(crate) kind_flags: u32,
    pub(crate) features: Features,
    /// How it blends.
    pub blend: BlendState,
}

impl ShaderVariant {
    /// Whether it has any of these features.
    #[inline]
    pub(crate) fn has(&self, features: Features) -> bool {
        self.features.intersects(features)
    }

    /// Whether it draws both eyes in one pass.
    pub fn is_multiview(&self) -> bool {
        self.has(Features::MULTIVIEW)
    }

    /// Whether it has a `depth_fade`.
    pub fn reads_scene_depth(&self) -> bool {
        self.has(Features::DEPTH_FADE)
    }

    /// Returns a copy that hands light above 1 to the host's own code, whatever the target holds.
    #[must_use]
    pub fn for_tonemapper(self) -> Self {
        Self { features: self.features | Features::HDR, ..self }
    }

    /// Drops what a pass cannot supply or does not need. `of_view` are the features that the view brings.
    pub(crate) fn in_pass(mut self, pass: PassTraits, of_view: Features) -> Self {
        let fogs = Features::FOG | Features::ATMOSPHERE | Features::DEPTH_FOG;
        let takes_fog = self.has(Features::FOG);
        self.features = self.features.difference(fogs) | if takes_fog { of_view } else { of_view.difference(fogs) };
        self.features -= flags_where([(Features::DEPTH_FADE, !pass.scene_depth), (Features::DITHER, pass.hdr)]);
        self.features.set(Features::HDR, pass.hdr);
        Self { blend: self.blend.on_target(pass.hdr), ..self }
    }

    /// Each module, with its own flags.
    fn modules(&self) -> impl Iterator<Item = (&'static Module, u32)> {
        self.program.modules().zip(std::iter::once(self.surface_flags).chain(std::iter::repeat(self.kind_flags)))
    }

    /// The name and the value of each flag of its program.
    pub fn flags(&self) -> Vec<(&'static str, bool)> {
        let own = self.modules().flat_map(|(module, flags)| (module.flags)(flags));
        flag_values::<Features>(self.features.bits()).into_iter().chain(own).collect()
    }

    pub(crate) fn attributes(&self) -> Attributes {
        self.modules().map(|(module, flags)| (module.attributes)(self.features, flags)).collect()
    }

    /// The members of the global `vertex` that its vertex buffer holds, in order and without gaps.
    pub fn vertex_fields(&self) -> impl Iterator<Item = &'static GpuField> + use<> {
        self.attributes().fields()
    }

    /// The floats of each vertex attribute, by location: four, but for the last.
    pub fn attribute_widths(&self) -> Vec<usize> {
        packed_widths(self.vertex_fields().map(|field| field.width).sum())
    }

    /// Every varying of its program.
    pub fn varyings(&self) -> Vec<Varying> {
        let shared = [
            Varying::factor("contact", 3, self.has(Features::CONTACT)),
            Varying::new("field", 4, self.has(Features::FIELD)),
            // A phone interpolates eight floats in the time that it loads one uniform.
            Varying::new("field_hardness", 1, self.has(Features::FIELD)),
            Varying::new("depth_fade_width", 1, self.has(Features::DEPTH_FADE)),
        ];
        self.modules().flat_map(|(module, flags)| (module.varyings)(self.features, flags)).chain(shared).collect()
    }

    /// How many floats it interpolates for each pixel.
    pub fn varying_floats(&self) -> usize {
        self.varyings().iter().filter(|varying| varying.is_used).map(|varying| varying.width).sum()
    }

    pub(crate) fn record_layout(&self) -> RecordLayout {
        RecordLayout::new(&self.program.blocks(), self.features)
    }
}

/// The widths of the vectors that hold that many floats.
pub(super) fn packed_widths(floats: usize) -> Vec<usize> {
    (0..floats).step_by(4).map(|first| (floats - first).min(4)).collect()
}
