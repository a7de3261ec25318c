//! What a host needs to draw: shader text, blend state and the layout of the bytes.
//!
//! A [`ShaderVariant`] is a whole WGSL module, with no preprocessor. Variants differ in a header of
//! constants, so the driver drops every feature that is off, and in the attributes and varyings
//! that those features need.
//!
//! | Group | Binding | Holds |
//! |---|---|---|
//! | First | 0 | A [`ViewUniform`] |
//! | | 1 | A part's uniform block, of [`PART_UNIFORM_SIZE`] bytes |
//! | | 2, 3 | The scene's depth, and a sampler that does not filter |
//! | | 4 | The view's table of objects |
//! | Second | 0 to 5 | A part's three textures, each followed by its sampler |
//! | | 6 | Its geometry's table |

mod features;
mod inputs;
mod layout;
mod source;
mod uniforms;

pub use features::Features;
pub(crate) use features::{flag_constants, flags_where};
pub use inputs::Instance;
pub(crate) use inputs::{
    Aging, Attributes, BODY_ROWS, Drift, GROUND_SIDE, HOLD_FADE, LAMP_SOFTNESS, MOST_LIGHTS, PIECE_ROWS, PIECE_SIDES,
    PLANE_ROWS, Row, Stance, TRAIL_POINTS, TRAIL_ROWS, VEIL_ROLE, Vertex,
};
pub use layout::{GpuField, GpuStruct};
pub(crate) use layout::{WgslType, gpu_struct};
pub use source::{FRAGMENT_ENTRY, HostShader, VERTEX_ENTRY, view_wgsl};
pub(crate) use uniforms::{CardUniform, FAR_FADE_METRES, LayerUniform, STEADY_BEND};
pub use uniforms::{PART_UNIFORM_SIZE, ViewUniform};

pub use crate::texture::{TexelFormat, Texels, TextureUse};

/// Texels in one line of a table that vertex shaders look up.
pub const TABLE_WIDTH: usize = 256;
/// The same for a view's table of objects, which can be far larger.
pub const OBJECT_TABLE_WIDTH: usize = 2048;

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
}

/// The work that a view leaves undone. The picture is the same with each, so anything but the
/// default is only for comparisons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Savings {
    /// Culling, instancing, trimming, and dropping what has faded or is switched off.
    #[default]
    All,
    /// A literal port: whole meshes, one draw each, culled by the frustum.
    FrustumOnly,
    /// As that, without the culling.
    None,
}

/// What a host's pass offers to the shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassTraits {
    /// Light above 1 is kept, by the target or for a tonemapper.
    pub hdr: bool,
    /// The host supplies a depth texture.
    pub scene_depth: bool,
}

/// A value that vertices hand to pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Varying {
    pub name: &'static str,
    /// Its numbers, 1 to 4.
    pub width: usize,
    /// Whether this variant interpolates it. If not, pixels see `otherwise` in each number.
    pub is_used: bool,
    pub otherwise: f32,
}

impl Varying {
    /// One that is 0 where it is not used.
    pub fn new(name: &'static str, width: usize, is_used: bool) -> Self {
        Self { name, width, is_used, otherwise: 0.0 }
    }

    /// One that multiplies something, and so is 1 where it is not used.
    pub fn factor(name: &'static str, width: usize, is_used: bool) -> Self {
        Self { otherwise: 1.0, ..Self::new(name, width, is_used) }
    }
}

/// The shader of one effect.
#[derive(Debug)]
pub(crate) struct Program {
    pub name: &'static str,
    /// It defines `fn shade_vertex() -> Varyings` and `fn shade_fragment() -> vec4<f32>`.
    pub wgsl: &'static str,
    /// Its WGSL reads a field such as `color` by calling `look_color()`.
    pub uniform: GpuStruct,
    /// WGSL constants for the bits of [`ShaderVariant::own`], and any others that it needs.
    pub constants: fn(u32) -> String,
    /// What it reads of a vertex, beyond what places that. The view must not change this.
    pub attributes: fn(&ShaderVariant) -> Attributes,
    pub varyings: fn(&ShaderVariant) -> Vec<Varying>,
    pub reads: Reads,
}

/// What a program can read of an object, beside its [`Instance`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reads {
    Stance,
    StanceAndAging,
    AgingAndDrift,
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Program {}

impl std::hash::Hash for Program {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// One shader with its blend state: what a host makes a pipeline from. Materials that use the same
/// features share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderVariant {
    pub(crate) program: &'static Program,
    /// The effect's own switches.
    pub(crate) own: u32,
    /// What the shader does.
    pub features: Features,
    /// How it blends.
    pub blend: BlendState,
}

/// The 32-bit floats of one element of a vertex or instance buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferLayout {
    /// The location of its first attribute. The others follow.
    pub first_location: usize,
    /// How many floats there are.
    pub floats: usize,
}

impl BufferLayout {
    /// Bytes from one element to the next.
    pub fn stride(self) -> usize {
        4 * self.floats
    }

    /// Each attribute's floats: four, but for the last.
    pub fn widths(self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.floats).step_by(4).map(move |first| (self.floats - first).min(4))
    }
}

impl ShaderVariant {
    /// The effect's name, for labels.
    pub fn name(&self) -> &'static str {
        self.program.name
    }

    /// Whether it has any of these features.
    pub(crate) fn has(&self, features: Features) -> bool {
        self.features.intersects(features)
    }

    /// Drops what a pass cannot supply or does not need. `of_view` are the features that the view brings.
    pub(crate) fn under(mut self, pass: PassTraits, of_view: Features) -> Self {
        let fogs = Features::FOG | Features::ATMOSPHERE;
        let takes_fog = self.has(Features::FOG);
        self.features = self.features.difference(fogs) | if takes_fog { of_view } else { of_view.difference(fogs) };
        self.features -= flags_where([(Features::DEPTH_FADE, !pass.scene_depth), (Features::DITHER, pass.hdr)]);
        self.features.set(Features::HDR, pass.hdr);
        // Nothing burns out on a float target, and one minus a colour above 1 would darken it.
        if pass.hdr && self.blend == BlendState::Screen {
            self.blend = BlendState::Add;
        }
        self
    }

    /// The fields in the vertex buffer.
    pub(crate) fn attributes(&self) -> Attributes {
        if self.has(Features::TRAIL) {
            return Attributes::POSITION | Attributes::ROLE;
        }
        let turns = self.has(Features::FACE_CAMERA | Features::FACE_UPRIGHT | Features::FACE_AXIS);
        let to_place = flags_where([
            (Attributes::POSITION, true),
            (Attributes::ROLE, self.has(Features::ROLES | Features::VEIL)),
            (Attributes::PIVOT, turns || self.has(Features::ROLES | Features::VOLUME)),
            (Attributes::ALONG, self.has(Features::WIND)),
            (
                Attributes::ALONG | Attributes::RIM,
                self.has(Features::LIT) && self.has(Features::VOLUME | Features::PUFFS),
            ),
            (Attributes::BULGE, turns && self.has(Features::VOLUME)),
            (Attributes::SURFACE, self.has(Features::ROLES) || (self.has(Features::EDGE_FADE) && !turns)),
        ]);
        to_place | (self.program.attributes)(self)
    }

    /// Whether its instances hold a [`Stance`], and so differ from view to view.
    pub(crate) fn has_stance(&self) -> bool {
        self.has(Features::VOLUME | Features::WIND) && !self.has_drift()
    }

    pub(crate) fn has_aging(&self) -> bool {
        self.has(Features::AGES) && self.program.reads != Reads::Stance
    }

    pub(crate) fn has_drift(&self) -> bool {
        self.program.reads == Reads::AgingAndDrift
    }

    /// Whether it is lit as a round thing, with its shadows known along one line.
    pub(crate) fn is_round(&self) -> bool {
        self.has(Features::VOLUME | Features::PUFFS | Features::TRAIL)
    }

    /// The structs of an instance, each with its name in WGSL and whether the buffer holds it.
    pub(crate) fn instance_structs(&self) -> [(&'static str, GpuStruct, bool); 4] {
        [
            ("instance", Instance::LAYOUT, true),
            ("stance", Stance::LAYOUT, self.has_stance()),
            ("aging", Aging::LAYOUT, self.has_aging()),
            ("drift", Drift::LAYOUT, self.has_drift()),
        ]
    }

    /// How many rows each instance has in the view's table of objects, for a mesh of that many lamps.
    pub(crate) fn table_rows(&self, lamps: usize) -> usize {
        let rows = [
            (Features::CONTACT | Features::WALLS, PLANE_ROWS),
            (Features::GATHERS, 1),
            (Features::TRAIL, TRAIL_ROWS),
            (Features::CUT, PIECE_ROWS),
            (Features::ON_GROUND, 1 + BODY_ROWS),
            (Features::LIT, 3 + MOST_LIGHTS * (3 + self.shadow_stations() / 4)),
            (Features::MANY_LAMPS, lamps.div_ceil(4)),
        ];
        rows.into_iter().filter(|(features, _)| self.has(*features)).map(|(_, rows)| rows).sum()
    }

    /// At how many points each light's shadow is known.
    pub(crate) fn shadow_stations(&self) -> usize {
        if self.is_round() { 8 } else { 16 }
    }

    /// The vertex buffer's elements.
    pub fn vertex_layout(&self) -> BufferLayout {
        BufferLayout { first_location: 0, floats: self.attributes().fields().map(|field| field.width).sum() }
    }

    /// The instance buffer's elements.
    pub fn instance_layout(&self) -> BufferLayout {
        let sizes =
            self.instance_structs().into_iter().filter_map(|(_, layout, is_held)| is_held.then_some(layout.size));
        BufferLayout { first_location: self.vertex_layout().widths().len(), floats: sizes.sum::<usize>() / 4 }
    }

    /// How many floats it interpolates for each pixel.
    pub fn varying_floats(&self) -> usize {
        self.varyings().iter().filter(|varying| varying.is_used).map(|varying| varying.width).sum()
    }

    /// The effect's varyings, and those of the fades against the world.
    pub(crate) fn varyings(&self) -> Vec<Varying> {
        let mut varyings = (self.program.varyings)(self);
        varyings.push(Varying::factor("contact", 3, self.has(Features::CONTACT)));
        varyings.push(Varying::new("depth_fade_width", 1, self.has(Features::DEPTH_FADE)));
        varyings
    }
}
