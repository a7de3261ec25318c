//! The visible beams of Bevy's spot lights.

use bevy::prelude::*;
use hazer::{Effect, Invalid, Material, Part, Preset, Shape, shapes};

use crate::components::HazeStyle;

/// Shows the beam of this entity's [`SpotLight`], with its angle, range and colour.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(SpotLight, HazeStyle)]
pub struct SpotLightBeam {
    /// Multiplies the beam's light. The beam goes out with the lamp, but does not follow its
    /// lumens, which depend on the camera's exposure.
    pub intensity: f32,
}

impl Default for SpotLightBeam {
    fn default() -> Self {
        Self { intensity: 1.0 }
    }
}

impl SpotLightBeam {
    /// The beam's style, on the entity `lamp`, which has its own.
    pub(crate) fn style(&self, light: &SpotLight, lamp: Entity, own: &HazeStyle) -> HazeStyle {
        let of_light = HazeStyle {
            tint: light.color,
            intensity: if light.intensity > 0.0 { self.intensity } else { 0.0 },
            // A cone of another shape is another object on the stage, whose dust must not jump.
            phase: own.phase.is_none().then(|| hazer::Placement::scattered_phase(lamp.index_u32())),
            ..default()
        };
        of_light.within(own)
    }
}

/// A cone's shape, rounded so that lights that barely differ draw together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BeamShape {
    quarter_degrees: u16,
    decimetres: u16,
}

impl BeamShape {
    pub fn of(light: &SpotLight) -> Self {
        Self {
            quarter_degrees: (light.outer_angle.to_degrees().min(80.0) * 4.0).round() as u16,
            decimetres: (light.range * 10.0).round().clamp(1.0, 50_000.0) as u16,
        }
    }

    pub fn effect(self) -> Result<Effect, Invalid> {
        let cone = shapes::Cone {
            angle: f32::from(self.quarter_degrees) / 4.0,
            length: f32::from(self.decimetres) / 10.0,
            ..default()
        };
        let part = |mut part: hazer::presets::Ingredient| {
            if let (Shape::Cone(shape), Material::Shaft(shaft)) = (&mut part.shape, &mut part.material) {
                *shape = cone.clone();
                shaft.contraction = cone.widest_radius();
            }
            Ok(Part { name: part.name.into(), mesh: part.shape.mesh()?, material: part.material })
        };
        Ok(Effect { parts: Preset::Spotlight.recipe().into_iter().map(part).collect::<Result<_, _>>()? })
    }
}
