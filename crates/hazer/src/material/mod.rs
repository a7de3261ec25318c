//! Materials. Each effect is one folder, with its parameters, its WGSL and its reach.

mod common;
mod glow;
mod layer;
mod shaft;
mod smoke;

pub(crate) use common::{CardUniform, FAR_FADE_METRES};
pub use common::{Common, Facing};
pub use glow::Glow;
pub use layer::Layer;
pub(crate) use layer::LayerUniform;
pub use shaft::Shaft;
pub use smoke::Smoke;

use glam::Vec3;

use crate::check::{Fault, missing_data};
use crate::clock::{CLOCKS, Phase};
use crate::geometry::Outline;
use crate::params::{choice, variants};
use crate::shader::{BlendState, Features, Program};
use crate::{ColorSpace, Invalid, Mesh, Ramp, Texture, Wrap};

variants! {
    /// How a mesh is drawn. Every effect is unlit, two-sided and depth-tested, and writes no depth.
    pub enum Material by "effect" {
        /// Smoke, fire and steam: two moving layers, multiplied on one card.
        Smoke(Smoke) = "smoke",
        /// God rays and fog planes, which fade and shrink as the camera nears them.
        Shaft(Shaft) = "shaft",
        /// Lights that blink or flicker, and grow with distance.
        Glow(Glow) = "glow",
    }
}

choice! {
    /// How a shaft or glow adds its light.
    pub enum Blend {
        /// One, one.
        Add = "add",
        /// One, one minus source colour: layers near white without burning out. On an HDR
        /// target, where nothing burns out, it is the same as `Add`.
        Soft = "soft",
    }
}

impl From<Blend> for BlendState {
    fn from(blend: Blend) -> Self {
        match blend {
            Blend::Add => Self::Add,
            Blend::Soft => Self::Screen,
        }
    }
}

/// The stage's state that changes how materials move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conditions {
    /// Metres per second.
    pub wind: Vec3,
    pub reduced_flashing: bool,
}

/// What the rest of the crate asks of an effect, so that nothing else matches on its kind.
pub(crate) trait Shading {
    fn program(&self) -> &'static Program;
    fn common(&self) -> &Common;
    /// The features beyond the common ones and the textures.
    fn features(&self, mesh: &Mesh) -> Features;
    /// Where it can show.
    fn outline(&self) -> Outline;
    /// Whether that is true now, for an object with this phase.
    fn outline_holds(&self, _phases: &[Phase; CLOCKS], _phase: f32) -> bool {
        true
    }
    fn blend(&self) -> BlendState;
    /// The first and second texture.
    fn textures(&self) -> [Option<(&Texture, Wrap)>; 2];
    fn ramp(&self) -> Option<&Ramp> {
        None
    }
    /// Cycles per second of each clock.
    fn rates(&self, conditions: Conditions) -> [f64; CLOCKS];
    /// Writes the program's uniform at the start of `bytes`.
    fn write_uniform(&self, phases: &[Phase; CLOCKS], conditions: Conditions, bytes: &mut [u8]);
    /// The farthest that a vertex of alpha 1 moves along its normal, and the key that says so.
    fn travel(&self) -> Option<(f32, &'static str)> {
        None
    }
    /// The key that reads vertex blue as data, if one does.
    fn reads_blue(&self) -> Option<&'static str> {
        None
    }
    /// The wind's push, as a slope.
    fn lean(&self, _conditions: Conditions) -> Vec3 {
        Vec3::ZERO
    }
    /// If its own keys hide it at all times: the cause and the fix.
    fn never_shows(&self) -> Option<(&'static str, &'static str)> {
        None
    }
    /// No channel of the output exceeds this, for a white vertex.
    fn peak(&self) -> f32;
    /// For a lamp: its intensity, and its wave for an object with that phase at a vertex with that blue.
    fn lamp(&self, _phases: &[Phase; CLOCKS], _phase: f32, _blue: f32) -> Option<[f32; 2]> {
        None
    }
    /// When every lamp is off on a mesh with that range of vertex blue.
    fn dark_window(&self, _phases: &[Phase; CLOCKS], _blues: [f32; 2]) -> Option<DarkWindow> {
        None
    }
}

/// The part of a blink cycle in which a whole mesh is dark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DarkWindow {
    /// Cycles since it began, for an object of phase 0, in 0..1.
    since: f32,
    /// Its length in cycles.
    length: f32,
}

impl DarkWindow {
    /// Whether an object with that phase, in 0..1, is dark now.
    #[inline]
    pub fn holds(&self, phase: f32) -> bool {
        let since = self.since + phase;
        (if since < 1.0 { since } else { since - 1.0 }) <= self.length
    }
}

impl Material {
    /// The material as it must be said outside a scene of that space, to look as it does inside.
    #[must_use]
    pub fn taken_from(mut self, scene: ColorSpace) -> Self {
        if scene == ColorSpace::Gamma {
            self.common_mut().color_space.get_or_insert(scene);
        }
        self
    }

    pub(crate) fn shading(&self) -> &dyn Shading {
        match self {
            Self::Smoke(smoke) => smoke,
            Self::Shaft(shaft) => shaft,
            Self::Glow(glow) => glow,
        }
    }

    /// The parameters that every effect has.
    pub fn common(&self) -> &Common {
        self.shading().common()
    }

    /// The same, to change.
    pub fn common_mut(&mut self) -> &mut Common {
        let (Self::Smoke(Smoke { common, .. }) | Self::Shaft(Shaft { common, .. }) | Self::Glow(Glow { common, .. })) =
            self;
        common
    }

    /// The textures that it reads, without its ramp.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.shading().textures().into_iter().flatten().map(|(texture, _)| texture)
    }

    /// Refuses a material that cannot be drawn in a scene of that colour space.
    pub fn check_color_space(&self, scene: ColorSpace) -> Result<(), Invalid> {
        if self.common().color_space == Some(ColorSpace::Linear) && scene == ColorSpace::Gamma {
            let problem = "is linear, which a gamma scene cannot draw: make the scene linear, or remove this key";
            return Err(Invalid::new("color_space", problem));
        }
        Ok(())
    }

    /// Refuses a mesh that lacks the normals that this material moves along, or is not the solids
    /// that it fills.
    pub fn check_mesh(&self, mesh: &Mesh) -> Result<(), Invalid> {
        if self.shading().features(mesh).contains(Features::SOLID) {
            mesh.solid().as_ref().map_err(|problem| Invalid::new("solid", problem))?;
        }
        match missing_data(self, mesh).into_iter().find(|finding| finding.fault == Fault::MissingNormals) {
            Some(finding) => Err(Invalid::new("mesh", format!("does not fit: {finding}"))),
            None => Ok(()),
        }
    }

    /// Says what this material reads and `mesh` lacks. It draws, but likely not as meant.
    pub fn mesh_warnings(&self, mesh: &Mesh) -> Vec<String> {
        missing_data(self, mesh)
            .iter()
            .filter(|finding| finding.fault != Fault::MissingNormals)
            .map(ToString::to_string)
            .collect()
    }
}

/// The union of the flags whose condition holds.
pub(crate) fn features_where<const N: usize>(flags: [(Features, bool); N]) -> Features {
    flags.into_iter().filter_map(|(flag, on)| on.then_some(flag)).collect()
}

pub(crate) fn write_prefix(bytes: &mut [u8], value: &impl bytemuck::Pod) {
    let value = bytemuck::bytes_of(value);
    bytes[..value.len()].copy_from_slice(value);
}

/// `rates` in order, and the remaining clocks at rest.
fn clock_rates(rates: impl IntoIterator<Item = f64>) -> [f64; CLOCKS] {
    let mut rates = rates.into_iter();
    std::array::from_fn(|_| rates.next().unwrap_or(0.0))
}
