//! Effects and Bevy's lights, each following the other.

use std::f32::consts::FRAC_PI_2;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use hazer::{Effect, Invalid, Material, Part, Preset, Shape, shapes};

use crate::objects::Objects;
use crate::{HazeContacts, HazeStage, HazeStyle};

/// Shows the beam of this entity's [`SpotLight`], with its angle, range and colour.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(SpotLight)]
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

/// Makes this entity's [`PointLight`] flicker or blink in step with its glow or fire. The light
/// may also be on a child of the effect, to stand above its foot.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(PointLight)]
pub struct DrivesLight {
    /// The light's intensity at the top of a blink.
    pub lumens: f32,
}

impl Default for DrivesLight {
    fn default() -> Self {
        Self { lumens: 100_000.0 }
    }
}

/// A cone's shape, rounded so that lights that barely differ draw together.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Transform, Visibility, HazeStyle)]
pub(crate) struct BeamShape {
    quarter_degrees: u16,
    decimetres: u16,
}

/// The child that shows a light's beam.
#[derive(Component)]
pub(crate) struct BeamEntity(Entity);

impl BeamShape {
    fn of(light: &SpotLight) -> Self {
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
            Ok(Part { mesh: part.shape.mesh()?, material: part.material })
        };
        Ok(Effect { parts: Preset::Spotlight.recipe().into_iter().map(part).collect::<Result<_, _>>()? })
    }
}

type Inherited = (Option<&'static RenderLayers>, Option<&'static HazeContacts>);
type Lamp = (Entity, &'static SpotLight, &'static SpotLightBeam, Inherited, Option<&'static BeamEntity>);
type Retuned = Or<(Changed<SpotLight>, Changed<SpotLightBeam>, Changed<RenderLayers>, Changed<HazeContacts>)>;
type Unlit = Or<(Without<SpotLightBeam>, Without<SpotLight>)>;

pub(crate) fn follow_spot_lights(
    mut commands: Commands,
    lamps: Query<Lamp, Retuned>,
    former_lamps: Query<(Entity, &BeamEntity), Unlit>,
) {
    for (lamp, beam) in &former_lamps {
        commands.entity(beam.0).try_despawn();
        commands.entity(lamp).remove::<BeamEntity>();
    }
    for (lamp, light, beam, (layers, contacts), child) in &lamps {
        let style = HazeStyle {
            tint: light.color,
            intensity: beam.intensity * f32::from(light.intensity > 0.0),
            // A cone of another shape is another object on the stage, whose dust must not jump.
            phase: Some(hazer::Placement::scattered_phase(lamp.index_u32())),
            ..default()
        };
        let look =
            (BeamShape::of(light), style, layers.cloned().unwrap_or_default(), contacts.cloned().unwrap_or_default());
        if let Some(mut child) = child.and_then(|child| commands.get_entity(child.0).ok()) {
            child.insert(look);
            continue;
        }
        // A cone points down, and a light forward.
        let child =
            commands.spawn((look, Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2)), ChildOf(lamp))).id();
        commands.entity(lamp).insert(BeamEntity(child));
    }
}

pub(crate) fn drive(
    stage: Res<HazeStage>,
    objects: Res<Objects>,
    mut lights: Query<(Entity, &DrivesLight, &mut PointLight, Option<&ChildOf>)>,
) {
    for (entity, driven, mut light, parent) in &mut lights {
        let effect = objects.on_stage.get(&entity).or_else(|| objects.on_stage.get(&parent?.parent()));
        if let Some(wave) = effect.and_then(|&(_, object)| stage.pulse(object)) {
            light.intensity = driven.lumens * wave;
        }
    }
}
