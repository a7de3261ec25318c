//! The keys of smoke.

use glam::Vec3;

use super::trail::Trail;
use crate::params::{FRACTION, NOT_NEGATIVE, params};
use crate::{Color, Common, Curve, Invalid, Layer, Ramp, Texture, Wrap};

params! {
    /// Two moving layers, multiplied with each other and the vertex colour, and blended by alpha.
    pub struct Smoke {
        /// The first layer.
        base: Layer = Layer::default();
        /// The second layer. At another speed than the first, it turns sliding into churning.
        detail: Layer = Layer::default();
        /// Multiplies colour and alpha.
        color: Color = Color::WHITE;
        /// Multiplies colour and alpha.
        intensity: f32 = 1.0;
        /// How deeply thin smoke is eaten away. What remains is vertex alpha − erosion · (1 − density),
        /// where density is the layers' alpha, or their brightness if they have no alpha.
        erosion: f32 = 0.0, "", NOT_NEGATIVE;
        /// Erosion takes density as no more than this, and the mesh is cut down to what then shows. 0.7 saves about a fifth of the pixels.
        max_density: f32 = 1.0, "", FRACTION;
        /// The width of an eroded edge. Near 0 it is crisp.
        softness: f32 = 0.5, "", FRACTION;
        /// How much eroded smoke softens and thins toward the top of the mesh.
        dissolve: f32 = 0.0, "", FRACTION;
        /// Colours by what erosion leaves, from thin to dense. It turns density into a flame's heat.
        ramp: Ramp = Ramp::default();
        /// How far the first layer's density pushes the second about.
        warp: f32 = 0.0, "UV";
        /// From covering like smoke (0) to adding light like fire (1).
        additive: f32 = 0.0, "", FRACTION;
        /// The share of the mesh's height by which `additive` has fallen to 0.
        additive_until: Option<f32> = None, "", FRACTION;
        /// Takes alpha as 1. With `additive = 1`, the blend is then one, one.
        ignore_alpha: bool = false;
        /// Takes every vertex as white.
        ignore_vertex_colors: bool = false;
        /// How much wind leans and hurries it. Each m/s adds this to its slope and to its
        /// relative speed.
        wind: f32 = 0.0, "s/m", NOT_NEGATIVE;
        /// How far it streams behind its object. Each m/s of that one's speed adds this to its slope.
        lag: f32 = 0.0, "s/m", NOT_NEGATIVE;
        /// How far a column that leaves its nozzle sideways bends upward.
        buoyancy: f32 = 0.0, "", FRACTION;
        /// For a trail, or a burst on `puffs`: how fast it rises. The `wind` carries it too, and from 0.25 on at its full speed. Both grow with the object's scale.
        rise: f32 = 0.0, "m/s", -100.0..=100.0;
        /// For a burst on `puffs`: how much their places and sizes differ from copy to copy.
        scatter: f32 = 0.0, "", FRACTION;
        /// For a burst on `puffs`: how far the first layer rolls outward in its life.
        roll: f32 = 0.0, "UV", -10.0..=10.0;
        /// For a burst on `puffs`: cuts away what the largest puff hides of the others. It saves about a quarter of the pixels.
        trim_hidden: bool = false;
        /// Multiplies a burst's `erosion`, by the share of its life.
        erosion_over_life: Curve = Curve::default(), "×", 0.0..=100.0;
        /// Makes a burst a fireball. Its `ramp` is then read by this heat, and the ramp's alpha says how much
        /// is flame rather than smoke. At 2 it is white hot. A trail with a ramp has that at its source, and 0 from `burns_until` on.
        heat_over_life: Curve = Curve::default(), "", 0.0..=4.0;
        /// Multiplies the light of that flame.
        flame: f32 = 1.0, "×", NOT_NEGATIVE;
        /// Leaves the smoke along its object's way.
        trail: Trail = Trail::default();
        /// Takes the scene's light and shadow. A grey texture's alpha then gives its puffs their relief.
        lit: bool = false;
        /// For lit smoke: the share of the mesh's height up to which it is fire, and keeps its own colour.
        burns_until: f32 = 0.0, "", FRACTION;
        /// For lit smoke on a shape such as `plume`: a light from below. It flickers with its own effect's glow.
        firelight: Color = Color::BLACK, "", NOT_NEGATIVE;
        /// Lies on the world's slopes, stairs and crates, stays out of other rooms, and parts round bodies.
        on_ground: bool = false;
        /// For an eroded burst on `puffs`, or on a shape such as `plume`: veils the whole view while the camera is inside it.
        smoky_inside: bool = false;
        /// For a burst on `puffs`: the radius of the hole that it blows in other smoke. That closes again as it ends.
        blast: f32 = 0.0, "m", 0.0..=1000.0;
        /// Facing, fades and output.
        common: Common = Common::default();
    }
    check Smoke::check_curves;
}

impl Smoke {
    /// What `softness` leaves of smoke whose density is that far above its erosion.
    #[doc(hidden)]
    pub fn eroded(&self, excess: f32) -> f32 {
        crate::math::smoothstep(0.0, self.softness.max(1e-4), excess)
    }

    /// Nothing shows where vertex alpha is this or less, whatever its textures hold.
    pub(crate) fn min_outline(&self) -> f32 {
        self.erosion * (1.0 - self.max_density)
    }

    fn check_curves(&self) -> Result<(), Invalid> {
        self.common.life.check_curve("erosion_over_life", self.erosion_over_life.points.len())?;
        self.common.life.check_curve("heat_over_life", self.heat_over_life.points.len())?;
        for (key, layer) in [("base.fps", &self.base), ("detail.fps", &self.detail)] {
            if layer.flipbook().is_some() && layer.fps.or(self.common.life.duration).is_none() {
                return Err(Invalid::new(
                    key,
                    "must say how fast the frames play, since this is no burst; write `fps = 24`",
                ));
            }
        }
        match (self.trail.seconds, self.common.life.duration) {
            (Some(_), Some(_)) => Err(Invalid::new(
                "trail",
                "follows its object for as long as that moves, so it cannot be a burst; remove `life.duration`",
            )),
            _ => Ok(()),
        }
    }

    /// The first and the second texture.
    pub(crate) fn textures(&self) -> [Option<(&Texture, Wrap)>; 2] {
        [&self.base, &self.detail].map(|layer| Some((layer.texture.as_ref()?, layer.wrap)))
    }

    /// Whether one of its textures has alpha, which is then its density.
    pub fn has_alpha(&self) -> bool {
        self.textures().iter().flatten().any(|(texture, _)| texture.has_alpha())
    }

    /// A flame that covers what is behind it flashes as one that only adds light does.
    pub(crate) fn flashes(&self) -> bool {
        self.additive == 1.0 || (self.additive > 0.0 && !self.lit)
    }

    /// For smoke that is adrift: the fraction of the wind's speed that it has.
    pub(crate) fn wind_fraction(&self) -> f32 {
        (4.0 * self.wind).min(1.0)
    }

    /// Its velocity then.
    pub(crate) fn drift(&self, wind: Vec3) -> Vec3 {
        wind * self.wind_fraction() + Vec3::Y * self.rise
    }
}
