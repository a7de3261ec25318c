//! Sparks. Each is placed in the vertex shader from its own random numbers and its age, so none costs the CPU anything.

use glam::Vec3;

use super::Common;
use super::finding::{Fault, Finding};
use super::life::DURATIONS;
use super::shading::{Conditions, Flight, Moment, Shading, clock_rates, write_prefix};
use crate::basics::clock::CLOCKS;
use crate::geometry::Outline;
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::shader::{Attributes, BlendState, Features, Program, Reads, Varying, gpu_struct};
use crate::{Color, Mesh, Ramp, Texture, Wrap};

/// A stream repeats after each spark has flown this many times.
const GENERATIONS: f32 = 64.0;
/// Less drag than this, per second, is lost in rounding.
const LEAST_DRAG: f32 = 0.02;

params! {
    /// Points of light that leave along their object's +Y, on a `sparks` mesh. With a `life.duration` all leave at
    /// once, and without one in a stream.
    pub struct Sparks {
        /// Tints their light.
        color: Color = Color::WHITE;
        /// Multiplies their light.
        intensity: f32 = 1.0;
        /// Their colours as they cool, from new to spent. White when absent.
        ramp: Ramp = Ramp::default();
        /// How long the longest lasts.
        lifetime: f32 = 1.0, "s", DURATIONS;
        /// How fast the fastest leaves.
        speed: f32 = 4.0, "m/s", 0.0..=10_000.0;
        /// How much slower, shorter-lived and smaller the least of them is.
        variety: f32 = 0.6, "", FRACTION;
        /// How far from +Y they may leave. 180 is every way.
        angle: f32 = 30.0, "°", 0.0..=180.0;
        /// Pulls them down, whichever way their object is turned. A negative one lifts them.
        gravity: f32 = 9.8, "m/s²", -1000.0..=1000.0;
        /// How soon they take the air's speed.
        drag: f32 = 1.0, "1/s", 0.0..=100.0;
        /// The share of the wind that their air has.
        wind: f32 = 1.0, "", FRACTION;
        /// How far they swirl off their way.
        wander: f32 = 0.0, "m", NOT_NEGATIVE;
        /// How high they hop off a floor or wall. That needs `stop_at_walls` and a `contact_fade`.
        bounce: f32 = 0.3, "", FRACTION;
        /// Their width.
        size: f32 = 0.02, "m", NOT_NEGATIVE;
        /// Each is as long as its way in this time.
        stretch: f32 = 0.03, "s", 0.0..=1.0;
        /// Keeps each this wide on screen, and dims it to match, so that far ones do not sparkle.
        min_pixels: f32 = 2.5, "px", 0.0..=64.0;
        /// Fades, life and output.
        common: Common = Common::default();
    }
}

gpu_struct! {
    struct SparksUniform {
        // Of all generations, in 0..1.
        cycles: f32,
        lifetime: f32,
        // The speed that they would end at.
        terminal: Vec3,
        drag: f32,
        speed: f32,
        variety: f32,
        // One minus the cosine of the widest angle.
        opening: f32,
        wander: f32,
        bounce: f32,
        size: f32,
        stretch: f32,
        min_pixels: f32,
        color: Vec3,
    }
}

static PROGRAM: Program = Program {
    name: "sparks",
    wgsl: include_str!("sparks.wgsl"),
    uniform: SparksUniform::LAYOUT,
    constants: |_| format!("const GENERATIONS = {GENERATIONS:?};\n"),
    attributes: |_| Attributes::TRAVEL | Attributes::UV | Attributes::COLOR,
    varyings: |variant| {
        vec![
            Varying::new("uv", 2, true),
            Varying::factor("color", 3, true),
            Varying::new("spent", 1, variant.has(Features::RAMP)),
        ]
    },
    reads: Reads::AgingAndDrift,
};

impl Sparks {
    fn longest_life(&self) -> f32 {
        self.lifetime.min(self.common.life.duration.unwrap_or(f32::INFINITY))
    }
}

impl Shading for Sparks {
    fn common(&self) -> &Common {
        &self.common
    }

    fn program(&self, _: &Mesh) -> &'static Program {
        &PROGRAM
    }

    fn switches(&self, _: &Mesh) -> u32 {
        0
    }

    fn blend(&self) -> BlendState {
        BlendState::Add
    }

    fn features(&self, _: &Mesh) -> Features {
        Features::AGES
    }

    fn textures(&self) -> [Option<(&Texture, Wrap)>; 2] {
        [None; 2]
    }

    fn ramp(&self) -> Option<&Ramp> {
        (!self.ramp.stops.is_empty()).then_some(&self.ramp)
    }

    fn rates(&self, _: Conditions) -> [f64; CLOCKS] {
        clock_rates([f64::from(self.longest_life() * GENERATIONS).recip()])
    }

    fn write_uniform(&self, Moment { phases, conditions, .. }: Moment<'_>, bytes: &mut [u8]) {
        let drag = self.drag.max(LEAST_DRAG);
        let uniform = SparksUniform {
            cycles: phases[0].cycles,
            lifetime: self.longest_life(),
            terminal: conditions.wind * self.wind + Vec3::NEG_Y * self.gravity / drag,
            drag,
            speed: self.speed,
            variety: self.variety,
            opening: 1.0 - self.angle.to_radians().cos(),
            wander: self.wander,
            bounce: self.bounce,
            size: self.size,
            stretch: self.stretch,
            min_pixels: self.min_pixels,
            color: self.color.to_rgb() * self.intensity,
        };
        write_prefix(bytes, &uniform);
    }

    fn lingers(&self) -> Option<f32> {
        Some(self.longest_life())
    }

    fn is_flash(&self) -> bool {
        false
    }

    fn flight(&self, seconds: f32) -> Flight {
        let (seconds, drag) = (self.longest_life().min(seconds), self.drag.max(LEAST_DRAG));
        let coasting = (1.0 - (-drag * seconds).exp()) / drag;
        Flight {
            thrown: self.speed * coasting,
            spread: self.angle,
            rise: (seconds - coasting) * -self.gravity / drag,
            per_wind: (seconds - coasting) * self.wind,
            wander: 2.0 * self.wander + self.size,
        }
    }

    fn least_pixels(&self) -> f32 {
        self.min_pixels
    }

    fn outline(&self) -> Outline {
        Outline::default()
    }

    fn is_linear(&self, _: &Mesh) -> bool {
        false
    }

    fn peak(&self) -> f32 {
        (self.color.to_rgb() * self.intensity).abs().max_element()
    }

    fn own_findings(&self, mesh: &Mesh) -> Vec<Finding> {
        let has_corners = !mesh.data().uvs.is_empty() && mesh.data().uvs.iter().all(|uv| uv.abs() == glam::Vec2::ONE);
        let finding = || {
            Fault::NeverShows.found(
                "sparks take their number and their chances from a mesh made for them",
                "write `mesh = { shape = \"sparks\", count = 50 }`",
            )
        };
        (!has_corners).then(finding).into_iter().collect()
    }
}
