//! What a host needs to draw: shader text, blend state and the layout of the bytes.
//!
//! The WGSL is plain functions, with no bindings and no preprocessor. A variant differs only in a
//! header of constants, so the driver drops every feature that is off. A host appends entry
//! points that call `shade_vertex` or `shade_cut`, and `shade_fragment`.

mod layout;

pub use layout::{Contacts, Cut, GpuField, GpuStruct, Instance, Vertex, ViewUniform};
pub(crate) use layout::{WgslType, gpu_struct};

use bitflags::Flags;

use crate::Savings;
use crate::material::{CardUniform, LayerUniform};

/// Bytes in the uniform block of one part, WGSL's `PartUniform`.
pub const PART_UNIFORM_SIZE: usize = 256;

bitflags::bitflags! {
    /// What a shader variant does. Each flag is a WGSL constant of the same name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u64 {
        /// Reads the first texture.
        const BASE = 1;
        /// Reads the second texture.
        const DETAIL = 1 << 1;
        /// Reads a colour ramp.
        const RAMP = 1 << 2;
        /// Erodes smoke by its density.
        const ERODE = 1 << 3;
        /// Takes density from brightness, as the textures have no alpha.
        const DENSITY_IN_COLOR = 1 << 4;
        /// Distorts the second layer by the first.
        const WARP = 1 << 5;
        /// Smoke partly adds light.
        const PARTLY_ADDITIVE = 1 << 6;
        /// Leans in the wind.
        const WIND = 1 << 7;
        /// Cards turn to the camera.
        const FACE_CAMERA = 1 << 8;
        /// Cards turn about the vertical.
        const FACE_UPRIGHT = 1 << 9;
        /// Cards turn about the mesh's spine.
        const FACE_AXIS = 1 << 10;
        /// The mesh stands for a volume.
        const VOLUME = 1 << 11;
        /// That volume is not round.
        const SECTION = 1 << 12;
        /// Fades when seen edge-on.
        const EDGE_FADE = 1 << 13;
        /// Fades with distance.
        const DISTANCE_FADE = 1 << 14;
        /// Fades against the object's planes.
        const CONTACT = 1 << 15;
        /// Fades against the host's depth texture.
        const DEPTH_FADE = 1 << 16;
        /// Hides 8-bit steps in noise.
        const DITHER = 1 << 17;
        /// Takes the view's distance fog.
        const FOG = 1 << 18;
        /// The material's numbers are gamma, and the target's are linear.
        const DECODE_OUTPUT = 1 << 19;
        /// The target's numbers are gamma.
        const GAMMA_TARGET = 1 << 20;
        /// The target holds values above 1.
        const HDR = 1 << 21;
        /// The vertices are [`Cut`]s.
        const TRIMMED = 1 << 22;
        /// Drops what the view or the moment leaves unseen.
        const COLLAPSE = 1 << 23;
        /// Each triangle of a glow blinks as one.
        const EVEN_BLINK = 1 << 24;
        /// The mesh is solids of lit air.
        const SOLID = 1 << 25;
        /// Their light thins with distance from its source.
        const FALLOFF = 1 << 26;
        /// A shaft brightens toward its source.
        const GLARE = 1 << 27;
        /// Smoke's alpha is 1.
        const IGNORE_ALPHA = 1 << 28;
        /// Smoke's vertices are white.
        const IGNORE_VERTEX_COLORS = 1 << 29;
        /// The edge fade goes by the mesh's own normals.
        const EDGE_BY_NORMALS = 1 << 30;
        /// The first texture is grey, and stored in red.
        const BASE_GREY = 1 << 31;
        /// Its alpha is stored in green.
        const BASE_ALPHA_IN_GREEN = 1 << 32;
        /// The second texture is grey, and stored in red.
        const DETAIL_GREY = 1 << 33;
        /// Its alpha is stored in green.
        const DETAIL_ALPHA_IN_GREEN = 1 << 34;
    }
}

/// The WGSL of [`ViewUniform`] and of `fog_at`, for a world that is to share the effects' fog.
pub fn view_wgsl() -> String {
    ViewUniform::LAYOUT.wgsl(None) + include_str!("../material/common/fog.wgsl")
}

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

/// What a view and its target offer to the shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    /// The target holds values above 1.
    pub hdr: bool,
    /// The view has distance fog.
    pub fog: bool,
    /// The host supplies a depth texture.
    pub scene_depth: bool,
    /// What the view leaves undone.
    pub savings: Savings,
}

/// The WGSL and uniform layout of one of the three effects.
#[derive(Debug)]
pub(crate) struct Program {
    pub name: &'static str,
    pub wgsl: &'static str,
    pub uniform: GpuStruct,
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

/// One shader with its blend state: what a host makes a pipeline from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub(crate) program: &'static Program,
    /// What the shader does.
    pub features: Features,
    /// How it blends.
    pub blend: BlendState,
}

impl Variant {
    /// The effect's name, for labels.
    pub fn name(&self) -> &'static str {
        self.program.name
    }

    /// Drops what `setting` cannot supply or does not need.
    pub fn under(mut self, setting: Setting) -> Self {
        let mut dropped = Features::empty();
        dropped.set(Features::FOG, !setting.fog);
        dropped.set(Features::DEPTH_FADE, !setting.scene_depth);
        dropped.set(Features::DITHER, setting.hdr);
        self.features -= dropped;
        self.features.set(Features::HDR, setting.hdr);
        self.features.set(Features::COLLAPSE, setting.savings == Savings::All);
        // Nothing burns out on a float target, and one minus a colour above 1 would darken it.
        if setting.hdr && self.blend == BlendState::Screen {
            self.blend = BlendState::Add;
        }
        self
    }

    /// The struct in the vertex buffer. Its locations start at 0.
    pub fn vertex_layout(&self) -> GpuStruct {
        if self.features.contains(Features::TRIMMED) { Cut::LAYOUT } else { Vertex::LAYOUT }
    }

    /// The structs in the instance buffer, in order. Their locations follow those of a [`Vertex`].
    pub fn instance_layout(&self) -> &'static [GpuStruct] {
        if self.features.contains(Features::CONTACT) {
            &[Instance::LAYOUT, Contacts::LAYOUT]
        } else {
            &[Instance::LAYOUT]
        }
    }

    /// The structs that the shader reads from uniform buffers.
    pub fn uniform_layouts(&self) -> [GpuStruct; 4] {
        [ViewUniform::LAYOUT, CardUniform::LAYOUT, LayerUniform::LAYOUT, self.program.uniform]
    }

    /// The WGSL, without bindings or entry points.
    pub fn wgsl(&self) -> String {
        let mut text = String::new();
        for flag in Features::FLAGS {
            text += &format!("const {}: bool = {};\n", flag.name(), self.features.contains(*flag.value()));
        }
        for role in crate::Role::ALL {
            text += &format!("const ROLE_{}: u32 = {}u;\n", format!("{role:?}").to_uppercase(), role as u32);
        }
        text += &format!("const FAR_FADE_METRES: f32 = {:?};\n", crate::material::FAR_FADE_METRES);
        text += &format!("const TABLE_WIDTH: u32 = {}u;\n", crate::geometry::TABLE_WIDTH);
        text += &format!("const SOLID_STRIDE: u32 = {}u;\n", crate::geometry::SOLID_STRIDE);
        text += &Cut::LAYOUT.wgsl(Some(0));
        let mut location = 0;
        for input in [Vertex::LAYOUT, Instance::LAYOUT, Contacts::LAYOUT] {
            text += &input.wgsl(Some(location));
            location += input.fields.len();
        }
        for uniform in &self.uniform_layouts()[1..] {
            text += &uniform.wgsl(None);
        }
        let look = self.program.uniform.name;
        text += &format!("struct PartUniform {{\n    card: CardUniform,\n    look: {look},\n}}\n");
        [
            &text,
            &view_wgsl(),
            include_str!("../material/common/pose.wgsl"),
            include_str!("../material/common/output.wgsl"),
            include_str!("../material/layer/layer.wgsl"),
            include_str!("../geometry/trim.wgsl"),
            self.program.wgsl,
        ]
        .join("\n")
    }
}
