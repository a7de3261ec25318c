//! Finished effects that need no assets.

mod fire;
mod lamps;
mod light;
mod vapor;

use glam::{DVec2, Vec3};

use crate::basics::choice;
use crate::{Camera, Effect, Layer, Material, Part, Pattern, Shape, Texture};

/// Calls a macro with every preset, as `/// doc Variant = "name",`, for a host's own enum.
#[macro_export]
macro_rules! with_presets {
    ($callback:ident) => {
        $callback! {
            /// Flames, thin smoke and a flickering glow, 3 m high in all.
            Campfire = "campfire",
            /// A hand-sized flame with its glow.
            Torch = "torch",
            /// A 6 m column of smoke with fire at its foot.
            Plume = "plume",
            /// A 3 m jet of white vapour.
            Steam = "steam",
            /// A 12 m patch of low drifting fog.
            GroundFog = "ground-fog",
            /// A 10 m wall of haze that gives way as the camera nears it.
            FogSheet = "fog-sheet",
            /// Dusty sunlight from a window at the origin, toward +Z.
            WindowShaft = "window-shaft",
            /// A 6 m cone of light down −Y, with the world's shadows in it and glare in its lens.
            Spotlight = "spotlight",
            /// A red warning lamp that blinks, and stays readable from afar.
            Beacon = "beacon",
            /// A cold lamp that flickers.
            FaultyLamp = "faulty-lamp",
            /// Twelve warm bulbs on a sagging line, with a wave running through them.
            LampString = "lamp-string",
            /// A warm bulb in 4 m of lit air, which stays inside its room.
            Lantern = "lantern",
        }
    };
}

macro_rules! declare_preset {
    ($($variants:tt)*) => {
        choice! {
            /// A finished effect. Spawn it as it is, or take its [`recipe`](Self::recipe) apart.
            #[non_exhaustive]
            pub enum Preset { $($variants)* }
        }
    };
}
with_presets!(declare_preset);

/// One part of a preset, before its mesh is built.
#[derive(Clone, Debug, PartialEq)]
pub struct Ingredient {
    /// What it is, as a material's name in a scene file.
    pub name: &'static str,
    /// How it is drawn.
    pub material: Material,
    /// What it is drawn on.
    pub shape: Shape,
}

impl Preset {
    /// The effect, ready for a [`Stage`](crate::Stage).
    pub fn effect(self) -> Effect {
        let part = |ingredient: Ingredient| Part {
            name: ingredient.name.into(),
            mesh: ingredient.shape.mesh().expect("presets are valid"),
            material: ingredient.material,
        };
        Effect { parts: self.recipe().into_iter().map(part).collect() }
    }

    /// The materials and shapes, bottom part first.
    pub fn recipe(self) -> Vec<Ingredient> {
        match self {
            Self::Campfire => fire::campfire(),
            Self::Torch => fire::torch(),
            Self::Plume => vapor::plume(),
            Self::Steam => vapor::steam(),
            Self::GroundFog => vapor::ground_fog(),
            Self::FogSheet => light::fog_sheet(),
            Self::WindowShaft => light::window_shaft(),
            Self::Spotlight => light::spotlight(),
            Self::Beacon => lamps::beacon(),
            Self::FaultyLamp => lamps::faulty_lamp(),
            Self::LampString => lamps::lamp_string(),
            Self::Lantern => light::lantern(),
        }
    }

    /// A camera that shows the preset well when it stands at the origin.
    pub fn camera(self) -> Camera {
        let (position, look_at) = match self {
            Self::Campfire => ([0.0, 1.4, 3.4], [0.0, 1.15, 0.0]),
            Self::Torch => ([0.0, 0.35, 1.2], [0.0, 0.25, 0.0]),
            Self::Plume => ([0.0, 2.0, 7.5], [0.0, 2.9, 0.0]),
            Self::Steam => ([0.0, 1.5, 3.8], [0.0, 1.4, 0.0]),
            Self::GroundFog => ([0.0, 2.2, 7.0], [0.0, 0.2, 0.0]),
            Self::FogSheet => ([0.0, 1.6, 8.0], [0.0, 1.2, 0.0]),
            Self::WindowShaft => ([6.0, -1.8, 4.5], [0.0, -1.4, 2.2]),
            Self::Spotlight => ([0.0, -3.0, 6.5], [0.0, -2.3, 0.0]),
            Self::Beacon | Self::FaultyLamp => ([0.0, 0.0, 3.0], [0.0; 3]),
            Self::LampString => ([0.0, -0.2, 5.5], [0.0, -0.2, 0.0]),
            Self::Lantern => ([0.0, 0.0, 6.0], [0.0; 3]),
        };
        Camera { position: Vec3::from(position), look_at: Vec3::from(look_at), ..Camera::default() }
    }
}

/// A part of a preset. Every one looks alike at any scale, never jumps in the order, and ends at the walls that it fades against.
fn ingredient(name: &'static str, material: impl Into<Material>, shape: impl Into<Shape>) -> Ingredient {
    let mut material = material.into();
    let common = material.common_mut();
    common.scale_distances = true;
    common.smooth_order = true;
    common.stop_at_walls = common.contact_fade > 0.0;
    Ingredient { name, material, shape: shape.into() }
}

fn texture(pattern: impl Into<Pattern>) -> Option<Texture> {
    Some(Texture::generate(pattern).expect("presets are valid"))
}

fn layer(pattern: impl Into<Pattern>, tiling: [f32; 2], scroll: [f64; 2]) -> Layer {
    Layer { texture: texture(pattern), tiling: tiling.into(), scroll: DVec2::from(scroll), ..Layer::default() }
}

/// `layer`, swinging from side to side.
fn swaying(layer: Layer, amplitude: f32, hertz: f64) -> Layer {
    Layer { sway_amplitude: [amplitude, 0.0].into(), sway_frequency: DVec2::new(hertz, 0.0), ..layer }
}
