//! Mirrors entities onto the stage. Only those that changed are touched.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use hazer::{ObjectId, Placement, Plane};

use crate::components::to_hazer;
use crate::effects::{Effects, Look, Sources};
use crate::lights::BeamShape;
use crate::scenes::FromScene;
use crate::{Haze, HazeContacts, HazeEffect3d, HazeMaterial3d, HazeStage, HazeStyle, ReducedFlashing, Wind};

#[derive(Resource, Default)]
pub(crate) struct Objects {
    pub on_stage: EntityHashMap<(Look, ObjectId)>,
    /// Entities that lost a component, which no change filter reports.
    revisit: Vec<Entity>,
    pub layers: LayerBits,
}

/// A stage has 64 layers, and Bevy's numbers have no limit, so each layer that an effect is on
/// gets the next free bit.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct LayerBits(Vec<usize>);

impl LayerBits {
    pub fn mask(&self, layers: Option<&RenderLayers>) -> u64 {
        let bit = |layer: usize| self.0.iter().position(|&known| known == layer).map_or(0, |bit| 1 << bit);
        layers.unwrap_or_default().iter().map(bit).fold(0, |mask, bit| mask | bit)
    }

    fn claim(&mut self, layers: Option<&RenderLayers>) -> u64 {
        for layer in layers.unwrap_or_default().iter() {
            if self.0.contains(&layer) {
                continue;
            }
            if self.0.len() == u64::BITS as usize {
                error_once!("effects can be on 64 different render layers, and layer {layer} is one more");
                break;
            }
            self.0.push(layer);
        }
        self.mask(layers)
    }
}

#[derive(QueryData)]
pub(crate) struct Hazy {
    entity: Entity,
    preset: Option<&'static Haze>,
    beam: Option<&'static BeamShape>,
    effect: Option<&'static HazeEffect3d>,
    painted: Option<(&'static HazeMaterial3d, &'static Mesh3d)>,
    style: &'static HazeStyle,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    contacts: Option<&'static HazeContacts>,
    scene_root: Option<(&'static ChildOf, &'static FromScene)>,
}

type Touched = Or<(
    Or<(Changed<Haze>, Changed<BeamShape>, Changed<HazeEffect3d>, Changed<HazeMaterial3d>, Changed<Mesh3d>)>,
    Or<(
        Changed<HazeStyle>,
        Changed<GlobalTransform>,
        Changed<InheritedVisibility>,
        Changed<RenderLayers>,
        Changed<HazeContacts>,
    )>,
)>;

#[derive(SystemParam)]
pub(crate) struct Losses<'w, 's> {
    presets: RemovedComponents<'w, 's, Haze>,
    effects: RemovedComponents<'w, 's, HazeEffect3d>,
    materials: RemovedComponents<'w, 's, HazeMaterial3d>,
    meshes: RemovedComponents<'w, 's, Mesh3d>,
    styles: RemovedComponents<'w, 's, HazeStyle>,
    layers: RemovedComponents<'w, 's, RenderLayers>,
    contacts: RemovedComponents<'w, 's, HazeContacts>,
    disabled: Query<'w, 's, Entity, (With<HazeStyle>, Added<bevy::ecs::entity_disabling::Disabled>)>,
    enabled: RemovedComponents<'w, 's, bevy::ecs::entity_disabling::Disabled>,
}

pub(crate) fn note_losses(mut objects: ResMut<Objects>, mut lost: Losses) {
    let looks = lost.presets.read().chain(lost.effects.read()).chain(lost.materials.read()).chain(lost.meshes.read());
    let values = lost.styles.read().chain(lost.layers.read()).chain(lost.contacts.read());
    objects.revisit.extend(looks.chain(values).chain(&lost.disabled).chain(lost.enabled.read()));
}

pub(crate) fn set_conditions(
    mut stage: ResMut<HazeStage>,
    time: Res<Time<Virtual>>,
    wind: Res<Wind>,
    reduced: Res<ReducedFlashing>,
) {
    let stage = &mut stage.0;
    if wind.is_changed()
        && let Err(invalid) = stage.set_wind(wind.0)
    {
        error!("{invalid}");
    }
    if reduced.is_changed() {
        stage.set_reduced_flashing(reduced.0);
    }
    // The wind that a game starts with has always been blowing.
    if wind.is_added() {
        stage.seek(time.elapsed_secs_f64());
    }
    stage.set_time(time.elapsed_secs_f64());
}

pub(crate) fn mirror(
    mut stage: ResMut<HazeStage>,
    mut objects: ResMut<Objects>,
    mut effects: ResMut<Effects>,
    sources: Sources,
    touched: Query<Hazy, Touched>,
    all: Query<Hazy>,
    parents: Query<&GlobalTransform>,
) {
    let stage = &mut stage.0;
    let Objects { on_stage, revisit, layers } = &mut *objects;
    let revisited = revisit.drain(..).map(|entity| (entity, all.get(entity).ok()));
    for (entity, hazy) in revisited.chain(touched.iter().map(|hazy| (hazy.entity, Some(hazy)))) {
        let look = hazy.as_ref().and_then(HazyItem::look);
        if let Some(&(_, object)) = on_stage.get(&entity).filter(|(old, _)| Some(*old) != look) {
            stage.despawn(object);
            on_stage.remove(&entity);
        }
        let Some((hazy, look)) = hazy.zip(look) else { continue };
        let placement = hazy.placement(layers, &parents);
        let placed = match on_stage.get(&entity) {
            Some(&(_, object)) => stage.set_placement(object, placement),
            None => {
                let effect = effects.id(look, stage, &sources);
                stage.spawn(effect, placement).map(|object| _ = on_stage.insert(entity, (look, object)))
            }
        };
        if let Err(error) = placed {
            error_once!("the effect on {entity} was not placed: {error}");
        }
    }
}

impl HazyItem<'_, '_> {
    fn look(&self) -> Option<Look> {
        let painted = self.painted.map(|(material, mesh)| Look::Painted(material.id(), mesh.id()));
        let generated = self.preset.map(|&preset| Look::Preset(preset.into())).or(self.beam.copied().map(Look::Beam));
        self.effect.map(|effect| Look::Effect(effect.id())).or(painted).or(generated)
    }

    fn placement(&self, layers: &mut LayerBits, parents: &Query<&GlobalTransform>) -> Placement {
        // A scene file's planes are given relative to its root, and move with it.
        let root = self.scene_root.and_then(|(child, _)| parents.get(child.parent()).ok());
        let space = root.map_or(Affine3A::IDENTITY, GlobalTransform::affine);
        let mut contacts = [None; 3];
        for (plane, &(point, normal)) in contacts.iter_mut().zip(self.contacts.iter().flat_map(|contacts| &contacts.0))
        {
            *plane = Plane::new(space.transform_point3(point), space.matrix3.inverse().transpose() * normal);
        }
        let HazeStyle { tint, intensity, phase, order } = *self.style;
        let layers = if self.visibility.get() { layers.claim(self.layers) } else { 0 };
        Placement {
            transform: self.transform.affine(),
            tint: to_hazer(tint),
            intensity,
            phase,
            order,
            contacts,
            layers,
        }
    }
}
