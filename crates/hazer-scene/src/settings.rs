//! The plain keys of a scene file.

use glam::Vec3;
use hazer::params::{NOT_NEGATIVE, params};
use hazer::{Color, ColorSpace, Invalid, Plane};

params! {
    /// The plain keys at the top of a scene file.
    pub struct SceneSettings {
        /// `linear` decodes textures from sRGB, blends in linear light and encodes the picture.
        /// `gamma` converts nothing.
        color_space: ColorSpace = ColorSpace::Linear;
        /// The colour behind everything.
        background: Color = Color::BLACK;
        /// Leans and hurries smoke whose material has `wind`.
        wind: Vec3 = Vec3::ZERO, "m/s";
        /// The direction in which sunlight travels, for smoke, the preview and baking. Zero leaves the
        /// level's own sun.
        sun: Vec3 = Vec3::ZERO;
        /// Multiplies the sun's light. Dim it to a blue for the moon.
        sun_color: Color = Color::WHITE, "", NOT_NEGATIVE;
        /// Multiplies the intensity of the level's lights. Without it, the level's sun is shown as daylight, or else
        /// the brightest lamp near the objects and the camera as 8 times white at one metre.
        exposure: Option<f32> = None, "", NOT_NEGATIVE;
        /// Slows every glow that needs it to three flashes a second, and dims the flashes of bursts.
        reduced_flashing: bool = false;
        /// Holds effects to about this many fragments for each pixel of the view, by thinning what matters least.
        max_layers: Option<f32> = None, "", 0.01..=1000.0;
    }
}

params! {
    /// How the tools draw the scene. A game has its own light and samples.
    pub struct Preview {
        /// The light that reaches every surface, and all lit smoke.
        ambient: Color = Color::rgb(0.25, 0.26, 0.3), "", NOT_NEGATIVE;
        /// Samples a pixel: 1, or 4 for smooth edges.
        samples: u32 = 1, "", 1.0..=4.0;
    }
    check Preview::check_samples;
}

params! {
    /// A plane in an object's `contacts`.
    pub struct ContactSettings {
        /// A point on the plane, in the world.
        point: Vec3 = Vec3::ZERO, "m";
        /// The direction that the plane faces.
        normal: Vec3 = Vec3::Y;
    }
    check ContactSettings::check_normal;
}

params! {
    /// The most that one view may cost. `hazer profile` exits with 1 past any of these.
    pub struct Budget {
        /// Fragments shaded.
        fragments: Option<f32> = None, "", 0.0..=1e15;
        /// Fragments shaded for each pixel of the picture.
        layers: Option<f32> = None, "", NOT_NEGATIVE;
        /// Fragments shaded for the worst pixel.
        peak_layers: Option<f32> = None, "", NOT_NEGATIVE;
        /// Draw calls.
        draws: Option<f32> = None, "", NOT_NEGATIVE;
    }
}

params! {
    /// How a scene's light shafts are baked. The flags of `hazer bake` set these, so they hold for later bakes too.
    pub struct BakeSettings {
        /// Bakes solids for one sun, which need no level at run time and take no shadows.
        fixed: bool = false;
        /// Triangles in all shafts together, at most. Without it, 4,000, or more if the level's lights need them.
        triangles: Option<f32> = None, "", 1.0..=200_000.0;
        /// Layers that one opening's shafts may stack up to, on average.
        layers: f32 = 2.5, "", 1.0..=100.0;
    }
}

impl ContactSettings {
    /// The plane, unless the normal is zero.
    pub fn plane(&self) -> Option<Plane> {
        Plane::new(self.point, self.normal)
    }

    fn check_normal(&self) -> Result<(), Invalid> {
        self.plane().map(drop).ok_or_else(|| Invalid::new("normal", "must not be zero"))
    }
}

impl Preview {
    fn check_samples(&self) -> Result<(), Invalid> {
        match self.samples {
            1 | 4 => Ok(()),
            other => Err(Invalid::new("samples", format!("must be 1 or 4, but is {other}"))),
        }
    }
}
