//! What a game puts on its entities, and the resources that it sets.

use bevy::prelude::*;
use hazer::Preset;

use crate::assets::{HazeEffect, HazeMaterial};

macro_rules! declare_haze {
    ($($(#[$meta:meta])* $variant:ident = $name:literal,)*) => {
        /// A preset: spawn it with a [`Transform`], and it is there. A burst, such as `Explosion`, plays once
        /// and then despawns its entity.
        #[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[reflect(Component, Clone, Debug, PartialEq)]
        #[require(Transform, Visibility, HazeStyle)]
        pub enum Haze { $($(#[$meta])* $variant,)* }

        impl From<Haze> for Preset {
            fn from(haze: Haze) -> Self {
                match haze { $(Haze::$variant => Self::$variant,)* }
            }
        }

        impl From<Preset> for Haze {
            fn from(preset: Preset) -> Self {
                match preset {
                    $(Preset::$variant => Self::$variant,)*
                    _ => unreachable!("both are made from one list"),
                }
            }
        }
    };
}
hazer::with_presets!(declare_haze);

impl Haze {
    /// The preset as an asset, to retune.
    pub fn effect(self) -> HazeEffect {
        HazeEffect(Preset::from(self).effect())
    }
}

/// Shows a [`HazeEffect`] at this entity.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut, PartialEq, Eq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(Transform, Visibility, HazeStyle)]
pub struct HazeEffect3d(pub Handle<HazeEffect>);

/// Draws this entity's [`Mesh3d`] with a [`HazeMaterial`], in place of a `MeshMaterial3d`.
/// The mesh must stay in the main world, as it does by default.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut, PartialEq, Eq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(Transform, Visibility, HazeStyle)]
pub struct HazeMaterial3d(pub Handle<HazeMaterial>);

/// How one copy differs from the others. None of it splits a draw, except by changing the order or a fire's hue.
///
/// On a [`HazeSceneRoot`](crate::HazeSceneRoot), it changes all the scene's objects.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Default, PartialEq)]
pub struct HazeStyle {
    /// Multiplies the colour. On a [`Haze`] that is a fire or a lamp, a saturated tint takes the place of its
    /// colour, so that a blue one gives blue flames.
    pub tint: Color,
    /// Multiplies a shaft's or glow's light, and smoke's opacity.
    pub intensity: f32,
    /// The offset in every cycle, as a fraction: lamps at 0 and 0.5 alternate. Without it, each
    /// copy of a preset has its own.
    pub phase: Option<f32>,
    /// Sorts the copy as if it were this many metres nearer.
    pub order: f32,
}

impl Default for HazeStyle {
    fn default() -> Self {
        let hazer::Placement { intensity, phase, order, .. } = default();
        Self { tint: Color::WHITE, intensity, phase, order }
    }
}

impl HazeStyle {
    /// This style, as part of something that has the `outer` one.
    pub(crate) fn within(self, outer: &Self) -> Self {
        Self {
            tint: LinearRgba::from_vec4(self.tint.to_linear().to_vec4() * outer.tint.to_linear().to_vec4()).into(),
            intensity: self.intensity * outer.intensity,
            phase: self.phase.into_iter().chain(outer.phase).reduce(|own, outer| own + outer),
            order: self.order + outer.order,
        }
    }
}

/// Planes that this copy fades against, beside those that it finds in the world.
/// Each is a point and a normal, in the world; the first three count.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Default, PartialEq)]
pub struct HazeContacts(pub Vec<(Vec3, Vec3)>);

impl HazeContacts {
    /// A level floor at that height.
    pub fn floor(height: f32) -> Self {
        Self(vec![(Vec3::Y * height, Vec3::Y)])
    }
}

/// Has this copy end at its [`HazeContacts`] alone, and not at the world's walls.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Default, PartialEq)]
pub struct HazeIgnoresWalls;

/// The wind in metres per second. Smoke takes about a second to follow a change.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, Deref, DerefMut, PartialEq)]
#[reflect(Resource, Clone, Default, PartialEq)]
pub struct Wind(pub Vec3);

/// When true, every glow is held to three flashes a second, and the flashes of bursts are dimmed (WCAG 2.3.1).
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, Deref, DerefMut, PartialEq, Eq)]
#[reflect(Resource, Clone, Default, PartialEq)]
pub struct ReducedFlashing(pub bool);

/// Holds effects to about this many fragments for each pixel of a view, by thinning what matters least. 2.5 suits a phone.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, Deref, DerefMut, PartialEq)]
#[reflect(Resource, Clone, Default, PartialEq)]
pub struct MaxLayers(pub Option<f32>);

pub(crate) fn to_hazer(color: Color) -> hazer::Color {
    hazer::Color(color.to_linear().to_vec4())
}
