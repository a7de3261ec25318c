//! Blinking and flickering lights.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::finding::{Fault, Finding};
use super::shading::{
    AddedLight, Conditions, DarkWindow, LampLight, Moment, Shading, Travel, clock_rates, write_prefix,
};
use super::{Blend, Common, Layer};
use crate::basics::clock::{CLOCKS, Clock, Phase};
use crate::basics::curve::{per, smoothstep};
use crate::geometry::{Mask, Outline};
use crate::params::{NOT_NEGATIVE, params};
use crate::shader::{
    Attributes, BlendState, Features, Program, Reads, ShaderVariant, Varying, flag_constants, flags_where, gpu_struct,
};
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
/// Cycles of the blink, the flicker and its envelope, for each unit of an object's phase.
const PHASE_SPREAD: Vec3 = Vec3::new(1.0, 1.0, 3.0);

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
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Switches: u32 {
        const BLINK = 1;
        const FLICKER = 1 << 1;
        /// Vertex blue delays a lamp.
        const STAGGER = 1 << 2;
        /// It goes dark at times, and each triangle does so as one.
        const EVEN_BLINK = 1 << 3;
        const GROW = 1 << 4;
        const KEEP_PIXELS = 1 << 5;
        /// It shows only to one side.
        const BEAM = 1 << 6;
    }
}

static PROGRAM: Program = Program {
    name: "glow",
    wgsl: include_str!("glow.wgsl"),
    uniform: GlowUniform::LAYOUT,
    constants,
    attributes,
    varyings,
    reads: Reads::StanceAndAging,
};

fn constants(own: u32) -> String {
    let Vec3 { x, y, z } = PHASE_SPREAD;
    flag_constants::<Switches>(own) + &format!("const PHASE_SPREAD = vec3({x:?}, {y:?}, {z:?});\n")
}

fn attributes(variant: &ShaderVariant) -> Attributes {
    let own = Switches::from_bits_truncate(variant.own);
    flags_where([
        (Attributes::UV, variant.has(Features::BASE)),
        (Attributes::ROW, variant.has(Features::MANY_LAMPS)),
        (Attributes::BLUE, own.contains(Switches::STAGGER)),
        (Attributes::TRAVEL, own.contains(Switches::GROW)),
        (Attributes::PIVOT, own.contains(Switches::KEEP_PIXELS)),
    ])
}

fn varyings(variant: &ShaderVariant) -> Vec<Varying> {
    vec![
        Varying::factor("color", 3, true),
        Varying::factor("open", 1, variant.has(Features::WALLS)),
        Varying::new("uv", 2, variant.has(Features::BASE)),
    ]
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
    fn flashes_too_fast(&self) -> bool {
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
        let beam = |share: f32| self.beam_angle.map(|angle| (angle * share).to_radians().cos());
        let cycles = each(|phase| phase.cycles) + Vec3::Z * (ENVELOPE_START / TAU).fract();
        let stagger = each(|phase| phase.delay_rate) * self.stagger;
        GlowUniform {
            blink_cycles: cycles.x,
            blink_stagger: stagger.x,
            flicker_cycles: cycles.yz(),
            flicker_stagger: stagger.yz(),
            color: self.color.to_rgb() * self.intensity,
            bias: self.bias,
            period: (1.0 + self.off / self.on.max(SHORTEST_ON)) as f32,
            noise: self.noise,
            min_pixels: self.min_pixels,
            grow_start: self.grow_start,
            grow_per_metre: per(self.grow_end - self.grow_start),
            grow_size: self.grow_size,
            beam_gone: beam(1.0).unwrap_or(-3.0),
            beam_whole: beam(0.3).unwrap_or(-2.0),
            ..Default::default()
        }
    }

    /// Twin of `wave` in WGSL.
    fn wave(&self, phases: &[Phase; CLOCKS], phase: f32, blue: f32) -> f32 {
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

impl Shading for Glow {
    fn program(&self, _: &Mesh) -> &'static Program {
        &PROGRAM
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn switches(&self, mesh: &Mesh) -> u32 {
        let is_lit = self.on > 0.0;
        let goes_dark = self.bias == 0.0 && !(is_lit && self.flickers());
        flags_where([
            (Switches::BLINK, is_lit && !self.flickers()),
            (Switches::FLICKER, is_lit && self.flickers()),
            (Switches::STAGGER, self.stagger > 0.0),
            (Switches::EVEN_BLINK, goes_dark && (self.stagger == 0.0 || mesh.has_even_blue())),
            (Switches::GROW, self.grow_size > 0.0),
            (Switches::KEEP_PIXELS, self.min_pixels > 0.0),
            (Switches::BEAM, self.beam_angle.is_some()),
        ])
        .bits()
    }

    fn features(&self, mesh: &Mesh) -> Features {
        flags_where([
            (Features::HALO, self.line_of_sight),
            (Features::MANY_LAMPS, self.line_of_sight && mesh.lamps().0.len() > 1),
        ])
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

    fn write_uniform(&self, Moment { phases, card_radius, conditions, .. }: Moment<'_>, bytes: &mut [u8]) {
        let rates = glam::DVec3::from_slice(&self.rates(conditions)).as_vec3();
        write_prefix(bytes, &GlowUniform { card_radius, rates, ..self.uniform(phases) });
    }

    fn travel(&self) -> Option<Travel> {
        (self.grow_size > 0.0).then_some(Travel {
            metres: self.grow_size,
            key: "grow_size",
            repair: "hazer repair --glow",
        })
    }

    fn travel_share(&self, eye_distance: f32) -> f32 {
        ((eye_distance - self.grow_start) * per(self.grow_end - self.grow_start)).clamp(0.0, 1.0).powi(2)
    }

    fn least_pixels(&self) -> f32 {
        self.min_pixels
    }

    fn is_linear(&self, mesh: &Mesh) -> bool {
        self.beam_angle.is_none() && (self.stagger == 0.0 || mesh.has_even_blue())
    }

    fn needs_vertex_colors(&self) -> Option<&'static str> {
        (self.stagger > 0.0 && self.on > 0.0).then_some("stagger")
    }

    fn added_light(&self) -> Option<AddedLight> {
        Some(AddedLight {
            layers: vec![Layer::still(&self.texture, self.wrap)],
            takes_vertex_color: false,
            takes_alpha: false,
        })
    }

    fn own_findings(&self, _: &Mesh) -> Vec<Finding> {
        let flashing = self.flashes_too_fast().then(|| {
            let rate = self.flashes_per_second();
            Fault::FastFlashing.found(
                format!("it flashes {rate:.1} times a second, and more than three can cause seizures (WCAG 2.3.1)"),
                "lengthen `on` or `off`, or offer players the reduced-flashing switch",
            )
        });
        let dark = (self.on == 0.0 && self.bias <= 0.0).then(|| {
            Fault::NeverShows.found(
                "with `on = 0` only `bias` is left, and that gives no light",
                "for a steady lamp, write `bias = 1`",
            )
        });
        flashing.into_iter().chain(dark).collect()
    }

    fn peak(&self) -> f32 {
        (self.color.to_rgb() * self.intensity).abs().max_element() * (self.bias.abs() + 1.0)
    }

    fn lamp(&self, phases: &[Phase; CLOCKS], phase: f32, blue: f32) -> Option<LampLight> {
        Some(LampLight { intensity: self.intensity, color: self.color.to_rgb(), wave: self.wave(phases, phase, blue) })
    }

    fn dark_window(&self, phases: &[Phase; CLOCKS], [least_blue, most_blue]: [f32; 2]) -> Option<DarkWindow> {
        let uniform = self.uniform(phases);
        let dark_at_rest = self.bias == 0.0 || (self.bias < 0.0 && uniform.color.min_element() >= 0.0);
        if !dark_at_rest || (self.on > 0.0 && self.flickers()) {
            return None;
        }
        if self.on == 0.0 {
            return Some(DarkWindow { since: 0.0, length: 1.0 });
        }
        let lit = uniform.period.recip();
        let length = 1.0 - lit - uniform.blink_stagger * (most_blue - least_blue);
        let since = uniform.blink_cycles + uniform.blink_stagger * least_blue - lit;
        (length > 0.0).then_some(DarkWindow { since: since.rem_euclid(1.0), length })
    }
}
