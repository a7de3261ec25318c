//! The keys of a glow, and its blink or flicker.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::basics::clock::{CLOCKS, Clock, Phase};
use crate::math::{safe_recip, smoothstep};
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::part::{Conditions, DarkWindow, GlowLight, Phases, Shading, UniformWriter, clock_rates};
use crate::shader::gpu_struct;
use crate::{Blend, Color, Common, Invalid, Mesh, Texture, Wrap};

/// WCAG 2.3.1 allows no more flashes than this in any one second.
const SAFE_FLASHES_PER_SECOND: f64 = 3.0;
/// The flicker's envelope runs at this share of its speed, so that it does not seem to repeat.
#[expect(clippy::approx_constant, reason = "the original rounds 2/π so, and over hours the difference shows")]
const ENVELOPE_RATE: f64 = 0.6366;
/// The envelope's angle at time zero, in radians.
const ENVELOPE_START: f32 = 56.7272;
/// Shorter `on` times count as this many seconds, which keeps the rates finite.
const SHORTEST_ON: f64 = 1e-9;
/// Cycles of the blink, the flicker and its envelope, for each unit of an object's phase.
pub(super) const PHASE_SPREAD: Vec3 = Vec3::new(1.0, 1.0, 3.0);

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
        /// Keeps each card this wide on screen, and dims it to match, so that a far lamp holds steady.
        min_pixels: f32 = 0.0, "px", 0.0..=64.0;
        /// Shows only within this angle of the object's −Y axis, as a spotlight's lens does.
        beam_angle: Option<f32> = None, "°", 1.0..=180.0;
        /// Shows each lamp whole while the world leaves its middle in sight, and not at all otherwise.
        line_of_sight: bool = false;
        /// Makes it firelight. Its mesh is then not drawn: from that one's middle it lights the level and other smoke
        /// within this distance, unless the game has a point light there. Its `intensity` is that of a white wall one metre away.
        reach: Option<f32> = None, "m", 0.01..=1000.0;
        /// How much it also hides what is behind it. That keeps its hue against a bright sky.
        cover: f32 = 0.0, "", FRACTION;
        /// `soft` keeps overlapping light from burning out.
        blend: Blend = Blend::Add;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
    check Glow::check_growth;
}

gpu_struct! {
    pub(super) struct GlowUniform {
        color: Vec3,
        grow_start: f32,
        grow_per_metre: f32,
        grow_size: f32,

        blink_cycles: f32,
        // Added to the cycles for each unit of vertex blue.
        blink_stagger: f32,
        // The length of a blink cycle, in `on` times.
        period: f32,
        bias: f32,

        // Of the flicker and its envelope.
        flicker_cycles: Vec2,
        flicker_stagger: Vec2,

        noise: f32,
        min_pixels: f32,
        card_radius: f32,
        // Cosines of the angles at which a beam is gone and whole.
        beam_gone: f32,
        beam_whole: f32,
        // A burst's cycles a second: of the blink, the flicker and its envelope.
        rates: Vec3,

        cover: f32,
    }
}

impl Glow {
    /// The light at `seconds`, to drive a real one with: `intensity` times the blink or flicker,
    /// and never negative. `blue` is the lamp's vertex blue.
    ///
    /// This is for constant parameters and phase 0. [`Stage::brightness`](crate::Stage::brightness)
    /// follows an object's own phase and every change made at run time.
    pub fn brightness(&self, seconds: f64, blue: f32) -> f32 {
        let phases = self.rates(Conditions::default()).map(|rate| Clock::new(rate).at(seconds));
        (self.intensity * self.wave(&phases, 0.0, blue)).max(0.0)
    }

    /// The most flashes that it makes in a second.
    pub fn flashes_per_second(&self) -> f64 {
        let [blink, flicker, envelope] = self.own_rates();
        if self.flickers() { flicker + envelope } else { blink }
    }

    /// Whether it flashes past the safe rate, by a tenth of its light or more.
    pub fn flashes_too_fast(&self) -> bool {
        let [blink, flicker, _] = self.own_rates();
        let (rate, swing) = if self.flickers() { (flicker, 2.0 * self.noise) } else { (blink, 1.0) };
        let is_ever_lit = (self.color.to_rgb() * self.intensity * (1.0 + self.bias)).max_element() > 0.0;
        is_ever_lit && rate > SAFE_FLASHES_PER_SECOND + 1e-6 && swing >= 0.1 * (1.0 + self.bias)
    }

    /// No channel of its light exceeds this.
    pub(crate) fn peak(&self) -> f32 {
        (self.color.to_rgb() * self.intensity).abs().max_element() * (self.bias.abs() + 1.0)
    }

    pub(super) fn flickers(&self) -> bool {
        self.noise >= 0.01
    }

    fn rates(&self, conditions: Conditions) -> [f64; CLOCKS] {
        let excess = self.flashes_per_second() / SAFE_FLASHES_PER_SECOND;
        let slowdown = if conditions.reduced_flashing { excess.max(1.0) } else { 1.0 };
        clock_rates(self.own_rates().map(|rate| rate / slowdown))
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

    fn uniform(&self, phases: &Phases) -> GlowUniform {
        let each = |pick: fn(Phase) -> f32| Vec3::from([0, 1, 2].map(|clock| pick(phases[clock])));
        let beam = |fraction: f32| self.beam_angle.map(|angle| (angle * fraction).to_radians().cos());
        let cycles = each(|phase| phase.cycles) + Vec3::Z * (ENVELOPE_START / TAU).fract();
        let stagger = each(|phase| phase.delay_rate) * self.stagger;
        GlowUniform {
            blink_cycles: cycles.x,
            blink_stagger: stagger.x,
            flicker_cycles: cycles.yz(),
            flicker_stagger: stagger.yz(),
            color: self.color.to_rgb() * self.intensity,
            bias: self.bias,
            cover: self.cover,
            period: (1.0 + self.off / self.on.max(SHORTEST_ON)) as f32,
            noise: self.noise,
            min_pixels: self.min_pixels,
            grow_start: self.grow_start,
            grow_per_metre: safe_recip(self.grow_end - self.grow_start),
            grow_size: self.grow_size,
            beam_gone: beam(1.0).unwrap_or(-3.0),
            beam_whole: beam(0.3).unwrap_or(-2.0),
            ..Default::default()
        }
    }

    /// Twin of `wave` in WGSL.
    fn wave(&self, phases: &Phases, phase: f32, blue: f32) -> f32 {
        let uniform = self.uniform(phases);
        let cycles = (uniform.flicker_cycles + uniform.flicker_stagger * blue + PHASE_SPREAD.yz() * phase).fract_gl();
        let x = (uniform.blink_cycles + uniform.blink_stagger * blue + PHASE_SPREAD.x * phase).rem_euclid(1.0)
            * uniform.period;
        let pulse = smoothstep(0.0, 0.25, x) * (1.0 - smoothstep(0.75, 1.0, x));
        let swing = (TAU * cycles.x).sin() * ((TAU * cycles.y).cos() + 1.0) / 2.0;
        let varying = if self.flickers() { 1.0 - self.noise + self.noise * swing } else { pulse };
        self.bias + if self.on > 0.0 { varying } else { 0.0 }
    }
}

/// A glow on one mesh.
#[derive(Debug)]
pub(crate) struct GlowShading {
    glow: Glow,
    card_radius: f32,
    /// The vertex blue of the mesh's first vertex, and the minimum and the maximum.
    first_blue: f32,
    blues: [f32; 2],
}

impl GlowShading {
    pub fn new(glow: &Glow, mesh: &Mesh) -> Self {
        let vertices = || (0..mesh.data().positions.len()).map(|index| mesh.vertex(index));
        let blue = |pick: fn(f32, f32) -> f32| vertices().map(|vertex| vertex.color.z).reduce(pick).unwrap_or(1.0);
        Self {
            glow: glow.clone(),
            card_radius: vertices().map(|vertex| vertex.position.distance(vertex.pivot)).fold(0.0, f32::max),
            first_blue: mesh.vertex(0).color.z,
            blues: [blue(f32::min), blue(f32::max)],
        }
    }
}

impl Shading for GlowShading {
    fn rates(&self, conditions: Conditions, _: f32) -> [f64; CLOCKS] {
        self.glow.rates(conditions)
    }

    fn write_uniform(&self, phases: &Phases, conditions: Conditions, uniform: &mut UniformWriter<'_>) {
        let rates = glam::DVec3::from_slice(&self.glow.rates(conditions)).as_vec3();
        uniform.push(&GlowUniform { card_radius: self.card_radius, rates, ..self.glow.uniform(phases) });
    }

    fn travel_fraction(&self, eye_distance: f32) -> f32 {
        let Glow { grow_start, grow_end, .. } = self.glow;
        ((eye_distance - grow_start) * safe_recip(grow_end - grow_start)).clamp(0.0, 1.0).powi(2)
    }

    fn light(&self, phases: &Phases, phase: f32) -> Option<GlowLight> {
        let Glow { intensity, color, .. } = self.glow;
        Some(GlowLight { intensity, color: color.to_rgb(), wave: self.glow.wave(phases, phase, self.first_blue) })
    }

    fn dark_window(&self, phases: &Phases) -> Option<DarkWindow> {
        let (glow, [min_blue, max_blue]) = (&self.glow, self.blues);
        let uniform = glow.uniform(phases);
        let dark_at_rest = glow.bias == 0.0 || (glow.bias < 0.0 && uniform.color.min_element() >= 0.0);
        if !dark_at_rest || (glow.on > 0.0 && glow.flickers()) {
            return None;
        }
        if glow.on == 0.0 {
            return Some(DarkWindow { since: 0.0, length: 1.0 });
        }
        let lit = uniform.period.recip();
        let length = 1.0 - lit - uniform.blink_stagger * (max_blue - min_blue);
        let since = uniform.blink_cycles + uniform.blink_stagger * min_blue - lit;
        (length > 0.0).then_some(DarkWindow { since: since.rem_euclid(1.0), length })
    }
}
