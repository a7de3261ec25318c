//! Blinking and flickering lights.

use std::f32::consts::TAU;

use glam::Vec3;

use super::common::per;
use super::{Blend, Common, Conditions, DarkWindow, Shading, clock_rates, features_where, write_prefix};
use crate::clock::{CLOCKS, Clock, Phase};
use crate::curve::smoothstep;
use crate::geometry::{Mask, Outline};
use crate::params::{NOT_NEGATIVE, params};
use crate::shader::{BlendState, Features, Program, gpu_struct};
use crate::{Color, Invalid, Mesh, Texture, Wrap};

/// WCAG 2.3.1 allows no more flashes than this in any one second.
const SAFE_FLASHES_PER_SECOND: f64 = 3.0;
/// The flicker's envelope runs at this share of its speed, so that it does not seem to repeat.
#[expect(clippy::approx_constant, reason = "the original rounds 2/π so, and over hours the difference shows")]
const ENVELOPE_RATE: f64 = 0.6366;
/// The envelope's angle at time zero, in radians.
const ENVELOPE_START: f32 = 56.7272;
/// Shorter `on` times count as this many seconds, which keeps the rates finite.
const SHORTEST_ON: f64 = 1e-9;

params! {
    /// Added light that blinks or flickers, and grows with distance so that it stays readable.
    /// Vertex colour is data here, and does not tint.
    pub struct Glow {
        /// The image, whose alpha is ignored. White when absent.
        texture: Option<Texture> = None;
        /// What the texture shows outside 0..1.
        wrap: Wrap = Wrap::Clamp;
        /// Tints the light.
        color: Color = Color::WHITE;
        /// Multiplies the light.
        intensity: f32 = 1.0;
        /// Steady brightness, added to the blink or flicker.
        bias: f32 = 0.0;
        /// The length of a blink, or of one flicker. 0 leaves only `bias`.
        on: f64 = 0.5, "s", NOT_NEGATIVE;
        /// The pause between blinks.
        off: f64 = 0.5, "s", NOT_NEGATIVE;
        /// How far a lamp of vertex blue 1 runs ahead of one with 0.
        stagger: f32 = 0.0, "s", NOT_NEGATIVE;
        /// The depth of the flicker. From 0.01 on, the lamp flickers instead of blinking.
        noise: f32 = 0.0, "", 0.0..=0.5;
        /// The distance at which growth starts.
        grow_start: f32 = 0.0, "m", NOT_NEGATIVE;
        /// The distance at which growth is complete.
        grow_end: f32 = 0.0, "m", NOT_NEGATIVE;
        /// How far a vertex grows along its normal. Vertex alpha scales it.
        grow_size: f32 = 0.0, "m", NOT_NEGATIVE;
        /// Shows only within this angle of the object's −Y axis, as a spotlight's lens does.
        beam_angle: Option<f32> = None, "°", 1.0..=180.0;
        /// `soft` keeps overlapping light from burning out.
        blend: Blend = Blend::Add;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
    check Glow::check_growth;
}

gpu_struct! {
    struct GlowUniform {
        color: Vec3,
        bias: f32,
        // Of the blink, the flicker and its envelope.
        cycles: Vec3,
        // The length of a blink cycle, in `on` times.
        period: f32,
        // Added to `cycles` for each unit of vertex blue.
        stagger: Vec3,
        noise: f32,
        // Added to `cycles` for each unit of an object's phase.
        spread: Vec3,
        pulse_weight: f32,
        flicker_weight: f32,
        grow_start: f32,
        grow_per_metre: f32,
        grow_size: f32,
        // Cosines of the angles at which a beam is gone and whole.
        beam_gone: f32,
        beam_whole: f32,
        padding_a: f32,
        padding_b: f32,
    }
}

static PROGRAM: Program = Program { name: "glow", wgsl: include_str!("glow.wgsl"), uniform: GlowUniform::LAYOUT };

impl Glow {
    /// The light at `seconds`, to drive a real one with: `intensity` times the blink or flicker,
    /// and never negative. `blue` is the lamp's vertex blue.
    ///
    /// This is for constant parameters and phase 0. [`Stage::brightness`](crate::Stage::brightness)
    /// follows an object's own phase and every change made at run time.
    pub fn brightness(&self, seconds: f64, blue: f32) -> f32 {
        let phases = self.rates(Conditions::default()).map(|rate| Clock::new(rate).at(seconds));
        (self.intensity * self.uniform(&phases).wave(0.0, blue)).max(0.0)
    }

    /// The most flashes that it makes in a second.
    pub fn flashes_per_second(&self) -> f64 {
        let [blink, flicker, envelope] = self.own_rates();
        if self.flickers() { flicker + envelope } else { blink }
    }

    /// Whether it flashes past the safe rate, by a tenth of its light or more.
    pub(crate) fn flashes_too_fast(&self) -> bool {
        let [blink, flicker, _] = self.own_rates();
        let (rate, swing) = if self.flickers() { (flicker, 2.0 * self.noise) } else { (blink, 1.0) };
        let is_ever_lit = (self.color.to_rgb() * self.intensity * (1.0 + self.bias)).max_element() > 0.0;
        is_ever_lit && rate > SAFE_FLASHES_PER_SECOND + 1e-6 && swing >= 0.1 * (1.0 + self.bias)
    }

    fn flickers(&self) -> bool {
        self.noise >= 0.01
    }

    fn own_rates(&self) -> [f64; 3] {
        if self.on == 0.0 {
            return [0.0; 3];
        }
        let on = self.on.max(SHORTEST_ON);
        [1.0 / (on + self.off), 1.0 / on, ENVELOPE_RATE / on]
    }

    fn check_growth(&self) -> Result<(), Invalid> {
        if self.grow_end < self.grow_start {
            let (start, end) = (self.grow_start, self.grow_end);
            return Err(Invalid::new("grow_end", format!("must be at least `grow_start` ({start}), but is {end}")));
        }
        Ok(())
    }

    fn uniform(&self, phases: &[Phase; CLOCKS]) -> GlowUniform {
        let each = |pick: fn(Phase) -> f32| Vec3::from([0, 1, 2].map(|clock| pick(phases[clock])));
        let lit = self.on > 0.0;
        let beam = |share: f32| self.beam_angle.map(|angle| (angle * share).to_radians().cos());
        GlowUniform {
            color: self.color.to_rgb() * self.intensity,
            bias: self.bias,
            cycles: each(|phase| phase.cycles) + Vec3::Z * (ENVELOPE_START / TAU).fract(),
            period: (1.0 + self.off / self.on.max(SHORTEST_ON)) as f32,
            stagger: each(|phase| phase.delay_rate) * self.stagger,
            noise: self.noise,
            spread: Vec3::new(1.0, 1.0, 3.0),
            pulse_weight: f32::from(lit && !self.flickers()),
            flicker_weight: f32::from(lit && self.flickers()),
            grow_start: self.grow_start,
            grow_per_metre: per(self.grow_end - self.grow_start),
            grow_size: self.grow_size,
            beam_gone: beam(1.0).unwrap_or(-3.0),
            beam_whole: beam(0.3).unwrap_or(-2.0),
            ..Default::default()
        }
    }
}

impl GlowUniform {
    /// Twin of `wave` in WGSL.
    fn wave(&self, phase: f32, blue: f32) -> f32 {
        let cycles = (self.cycles + self.stagger * blue + self.spread * phase).fract_gl();
        let x = cycles.x * self.period;
        let pulse = smoothstep(0.0, 0.25, x) * (1.0 - smoothstep(0.75, 1.0, x));
        let swing = (TAU * cycles.y).sin() * ((TAU * cycles.z).cos() + 1.0) / 2.0;
        self.bias + self.pulse_weight * pulse + self.flicker_weight * (1.0 - self.noise + self.noise * swing)
    }
}

impl Shading for Glow {
    fn program(&self) -> &'static Program {
        &PROGRAM
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn features(&self, mesh: &Mesh) -> Features {
        features_where([(Features::EVEN_BLINK, self.stagger == 0.0 || mesh.has_even_blue())])
    }

    fn outline(&self) -> Outline {
        Outline { masks: [Mask::of_light(&self.texture, self.wrap), None], least_alpha: None }
    }

    fn blend(&self) -> BlendState {
        self.blend.into()
    }

    fn textures(&self) -> [Option<(&Texture, Wrap)>; 2] {
        [self.texture.as_ref().zip(Some(self.wrap)), None]
    }

    fn rates(&self, conditions: Conditions) -> [f64; CLOCKS] {
        let excess = self.flashes_per_second() / SAFE_FLASHES_PER_SECOND;
        let slowdown = if conditions.reduced_flashing { excess.max(1.0) } else { 1.0 };
        clock_rates(self.own_rates().map(|rate| rate / slowdown))
    }

    fn write_uniform(&self, phases: &[Phase; CLOCKS], _: Conditions, bytes: &mut [u8]) {
        write_prefix(bytes, &self.uniform(phases));
    }

    fn travel(&self) -> Option<(f32, &'static str)> {
        (self.grow_size > 0.0).then_some((self.grow_size, "grow_size"))
    }

    fn reads_blue(&self) -> Option<&'static str> {
        (self.stagger > 0.0 && self.on > 0.0).then_some("stagger")
    }

    fn never_shows(&self) -> Option<(&'static str, &'static str)> {
        (self.on == 0.0 && self.bias <= 0.0).then_some((
            "with `on = 0` only `bias` is left, and that gives no light",
            "for a steady lamp, write `bias = 1`",
        ))
    }

    fn peak(&self) -> f32 {
        (self.color.to_rgb() * self.intensity).abs().max_element() * (self.bias.abs() + 1.0)
    }

    fn lamp(&self, phases: &[Phase; CLOCKS], phase: f32, blue: f32) -> Option<[f32; 2]> {
        Some([self.intensity, self.uniform(phases).wave(phase, blue)])
    }

    fn dark_window(&self, phases: &[Phase; CLOCKS], [least_blue, most_blue]: [f32; 2]) -> Option<DarkWindow> {
        let uniform = self.uniform(phases);
        let dark_at_rest = self.bias == 0.0 || (self.bias < 0.0 && uniform.color.min_element() >= 0.0);
        if !dark_at_rest || uniform.flicker_weight > 0.0 {
            return None;
        }
        if self.on == 0.0 {
            return Some(DarkWindow { since: 0.0, length: 1.0 });
        }
        let lit = uniform.period.recip();
        let length = 1.0 - lit - uniform.stagger.x * (most_blue - least_blue);
        let since = uniform.cycles.x + uniform.stagger.x * least_blue - lit;
        (length > 0.0).then_some(DarkWindow { since: since.rem_euclid(1.0), length })
    }
}
