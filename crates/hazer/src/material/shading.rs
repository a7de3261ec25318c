//! What the rest of the crate asks of an effect, so that nothing else matches on its kind.

use glam::{Vec3, Vec3A};

use super::finding::Finding;
use super::{Common, Layer};
use crate::basics::choice;
use crate::basics::clock::{CLOCKS, Phase};
use crate::geometry::Outline;
use crate::shader::{BlendState, Features, Program};
use crate::{Bounds, Mesh, Ramp, Texture, Wrap};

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

/// The steepest slope that wind and speed give a column.
pub(crate) const STEEPEST_LEAN: f32 = 2.0;

/// The stage's state that changes how materials move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conditions {
    /// Metres per second.
    pub wind: Vec3,
    pub reduced_flashing: bool,
}

/// A material at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub phases: &'a [Phase; CLOCKS],
    pub mesh: &'a Mesh,
    pub conditions: Conditions,
    /// How far its mesh's vertices lie from their pivots at most, in metres.
    pub card_radius: f32,
}

/// How vertices move along their normals.
#[derive(Clone, Copy)]
pub(crate) struct Travel {
    /// The farthest that one of alpha 1 moves. It is negative if they retreat.
    pub metres: f32,
    /// The key that says so.
    pub key: &'static str,
    /// The command that gives a mesh the right normals.
    pub repair: &'static str,
}

/// How far what a part lets go of gets from its mesh, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flight {
    /// Along its object's +Y, or up to `spread` degrees from that.
    pub thrown: f32,
    pub spread: f32,
    /// Up, or down if it is negative.
    pub rise: f32,
    /// With the wind, for each m/s.
    pub per_wind: f32,
    /// In any direction.
    pub wander: f32,
}

impl Flight {
    /// In any direction, without wind.
    pub fn in_still_air(&self) -> f32 {
        self.thrown + self.rise.abs() + self.wander
    }

    /// The box around its throw, in its object's space.
    pub fn throw(&self) -> Bounds {
        let (sine, cosine) = self.spread.to_radians().sin_cos();
        let side = if cosine > 0.0 { sine } else { 1.0 };
        Bounds {
            min: Vec3A::new(-side, cosine.min(0.0), -side) * self.thrown,
            max: Vec3A::new(side, 1.0, side) * self.thrown,
        }
    }
}

/// A lamp's light at one moment.
#[derive(Clone, Copy)]
pub(crate) struct LampLight {
    pub intensity: f32,
    pub color: Vec3,
    /// The blink or flicker, about 1 at its top.
    pub wave: f32,
}

impl LampLight {
    /// About 1 at the top of a blink, whatever its `intensity`. It falls to 0 as the lamp is turned down to nothing.
    pub fn pulse(&self) -> f32 {
        /// A glow that is dimmer than this is going out.
        const DIMMEST: f32 = 0.1;
        self.wave.max(0.0) * (self.intensity * self.color.max_element() / DIMMEST).clamp(0.0, 1.0)
    }
}

/// The light that an effect adds, for a check of its mesh's border.
pub(crate) struct AddedLight {
    /// They multiply.
    pub layers: Vec<Layer>,
    pub takes_vertex_color: bool,
    pub takes_alpha: bool,
}

/// The part of a blink cycle in which a whole mesh is dark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DarkWindow {
    /// Cycles since it began, for an object of phase 0, in 0..1.
    pub since: f32,
    /// Its length in cycles.
    pub length: f32,
}

impl DarkWindow {
    /// Whether an object with that phase, in 0..1, is dark now.
    #[inline]
    pub fn holds(&self, phase: f32) -> bool {
        let since = self.since + phase;
        (if since < 1.0 { since } else { since - 1.0 }) <= self.length
    }
}

/// One kind of effect. A method with a body is for a trait that most kinds lack.
pub(crate) trait Shading {
    fn common(&self) -> &Common;

    // How it is drawn.

    fn program(&self, mesh: &Mesh) -> &'static Program;
    /// The bits of its program's own switches.
    fn switches(&self, mesh: &Mesh) -> u32;
    fn blend(&self) -> BlendState;
    /// The shared features that its own keys ask for.
    fn features(&self, mesh: &Mesh) -> Features;
    /// The first and second texture.
    fn textures(&self) -> [Option<(&Texture, Wrap)>; 2];
    fn reads_texture_alpha(&self) -> bool {
        false
    }
    fn ramp(&self) -> Option<&Ramp> {
        None
    }
    /// Whether its mesh is convex solids, which it measures view rays through.
    fn fills_solids(&self) -> bool {
        false
    }
    /// On a volume: the sines of the view's angle from the axis, between which the card takes over.
    fn handover(&self) -> [f32; 2] {
        [0.25, 0.5]
    }

    // How it moves.

    /// Cycles per second of each clock.
    fn rates(&self, conditions: Conditions) -> [f64; CLOCKS];
    /// Writes the program's uniform at the start of `bytes`.
    fn write_uniform(&self, moment: Moment<'_>, bytes: &mut [u8]);
    /// The slope that each m/s of wind gives it.
    fn wind(&self) -> f32 {
        0.0
    }
    /// The light from below, at the top of its own effect's flicker.
    fn firelight(&self) -> Vec3 {
        Vec3::ZERO
    }
    /// The wind's push, as a slope.
    fn lean(&self, conditions: Conditions) -> Vec3 {
        (conditions.wind * self.wind()).clamp_length_max(STEEPEST_LEAN)
    }

    /// The slope that each m/s of its own speed gives it.
    fn lag(&self) -> f32 {
        0.0
    }

    /// How far a turned column bends upward, in 0..1.
    fn buoyancy(&self) -> f32 {
        0.0
    }

    // How it lives.

    /// For what lets go of things that last: for how many seconds. Those are left to end on their own.
    fn lingers(&self) -> Option<f32> {
        None
    }

    /// What multiplies its erosion, and its heat, at that share of a burst's life.
    fn erosion_and_heat(&self, _share: f32) -> [f32; 2] {
        [1.0; 2]
    }

    /// Whether it is a flash, if it is a burst.
    fn is_flash(&self) -> bool {
        self.blend().commutes()
    }

    // Where it can show.

    fn travel(&self) -> Option<Travel> {
        None
    }

    /// Its flight over that many seconds, or all of it if it is over sooner.
    fn flight(&self, _seconds: f32) -> Flight {
        Flight::default()
    }

    /// For a trail: its greatest radius.
    fn trail_radius(&self) -> f32 {
        0.0
    }
    /// The most of that travel that is used at this distance from the eye. It grows with the distance.
    fn travel_share(&self, _eye_distance: f32) -> f32 {
        1.0
    }
    /// The least width of a card on screen.
    fn least_pixels(&self) -> f32 {
        0.0
    }
    fn outline(&self) -> Outline;
    /// Whether its own work on a vertex is linear across a triangle, so that a cut changes nothing.
    fn is_linear(&self, mesh: &Mesh) -> bool;
    /// Whether the outline is true now, for an object with this phase.
    fn outline_holds(&self, _phases: &[Phase; CLOCKS], _phase: f32) -> bool {
        true
    }
    /// No channel of the output exceeds this, for a white vertex.
    fn peak(&self) -> f32;
    /// For a lamp: its light for an object with that phase, at a vertex with that blue.
    fn lamp(&self, _phases: &[Phase; CLOCKS], _phase: f32, _blue: f32) -> Option<LampLight> {
        None
    }
    /// When every lamp is off on a mesh with that range of vertex blue.
    fn dark_window(&self, _phases: &[Phase; CLOCKS], _blues: [f32; 2]) -> Option<DarkWindow> {
        None
    }

    // What can be wrong with it.

    /// The key that reads vertex colours as data, beside those that move vertices.
    fn needs_vertex_colors(&self) -> Option<&'static str> {
        None
    }
    /// The same for vertex alpha.
    fn needs_vertex_alpha(&self) -> Option<&'static str> {
        None
    }
    /// Its layers that can scroll, each with its key.
    fn moving_layers(&self) -> Vec<(&'static str, &Layer)> {
        Vec::new()
    }
    fn added_light(&self) -> Option<AddedLight> {
        None
    }
    /// The findings that only this kind can have.
    fn own_findings(&self, _mesh: &Mesh) -> Vec<Finding> {
        Vec::new()
    }
}

pub(crate) fn write_prefix(bytes: &mut [u8], value: &impl bytemuck::Pod) {
    let value = bytemuck::bytes_of(value);
    bytes[..value.len()].copy_from_slice(value);
}

/// `rates` in order, and the remaining clocks at rest.
pub(super) fn clock_rates(rates: impl IntoIterator<Item = f64>) -> [f64; CLOCKS] {
    let mut rates = rates.into_iter();
    std::array::from_fn(|_| rates.next().unwrap_or(0.0))
}
