//! Keeps one effect on the stage for each look that some entity has.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use hazer::{Effect, EffectId, Preset, Stage};

use crate::lights::BeamShape;
use crate::{HazeEffect, HazeMaterial, HazeStage, meshes};

/// What an entity looks like. Equal looks draw together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Look {
    Preset(Preset),
    Beam(BeamShape),
    Effect(AssetId<HazeEffect>),
    Painted(AssetId<HazeMaterial>, AssetId<Mesh>),
}

#[derive(SystemParam)]
pub(crate) struct Sources<'w> {
    effects: Res<'w, Assets<HazeEffect>>,
    materials: Res<'w, Assets<HazeMaterial>>,
    meshes: Res<'w, Assets<Mesh>>,
    server: Res<'w, AssetServer>,
}

impl Sources<'_> {
    /// `None` while an asset is loading.
    fn build(&self, look: Look) -> Option<Result<Effect, String>> {
        Some(match look {
            Look::Preset(preset) => Ok(preset.effect()),
            Look::Beam(shape) => shape.effect().map_err(|invalid| invalid.to_string()),
            Look::Effect(effect) => Ok(self.effects.get(effect)?.0.clone()),
            Look::Painted(material, mesh) => {
                let material = self.materials.get(material)?.0.clone();
                meshes::convert(self.meshes.get(mesh)?).map(|mesh| {
                    for warning in material.mesh_warnings(&mesh) {
                        warn!("{}: {warning}", self.describe(look));
                    }
                    Effect::new(material, mesh)
                })
            }
        })
    }

    fn describe(&self, look: Look) -> String {
        let path = |id: bevy::asset::UntypedAssetId| {
            self.server.get_path(id).map_or_else(|| id.to_string(), |path| path.to_string())
        };
        match look {
            Look::Effect(effect) => path(effect.untyped()),
            Look::Painted(material, mesh) => format!("{} on {}", path(material.untyped()), path(mesh.untyped())),
            other => format!("{other:?}"),
        }
    }
}

/// Every look in use. One that is loading or broken has an effect without parts, so that its
/// objects can stand on the stage and appear when it does.
#[derive(Resource, Default)]
pub(crate) struct Effects(HashMap<Look, EffectId>);

impl Effects {
    pub fn id(&mut self, look: Look, stage: &mut Stage, sources: &Sources<'_>) -> EffectId {
        *self.0.entry(look).or_insert_with(|| {
            let id = stage.add_effect(Effect { parts: Vec::new() }).expect("nothing in it can be wrong");
            refresh(look, id, stage, sources);
            id
        })
    }
}

/// A look that has become invalid keeps its last good parts.
fn refresh(look: Look, id: EffectId, stage: &mut Stage, sources: &Sources<'_>) {
    let replace = |effect| stage.replace_effect(id, effect).map_err(|error| error.to_string());
    if let Some(Err(problem)) = sources.build(look).map(|built| built.and_then(replace)) {
        error!("{}: {problem}", sources.describe(look));
    }
}

fn changed<A: Asset>(mut events: MessageReader<'_, '_, AssetEvent<A>>) -> HashSet<AssetId<A>> {
    let id = |event: &AssetEvent<A>| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    };
    events.read().filter_map(id).collect()
}

pub(crate) fn follow_assets(
    effects: Res<Effects>,
    mut stage: ResMut<HazeStage>,
    sources: Sources,
    effect_events: MessageReader<AssetEvent<HazeEffect>>,
    material_events: MessageReader<AssetEvent<HazeMaterial>>,
    mesh_events: MessageReader<AssetEvent<Mesh>>,
) {
    let (new_effects, new_materials, new_meshes) =
        (changed(effect_events), changed(material_events), changed(mesh_events));
    let stage = &mut stage.0;
    for (&look, &id) in &effects.0 {
        match look {
            Look::Effect(effect) if new_effects.contains(&effect) => refresh(look, id, stage, &sources),
            Look::Painted(_, mesh) if new_meshes.contains(&mesh) => refresh(look, id, stage, &sources),
            Look::Painted(material, _) if new_materials.contains(&material) => {
                // A material that is retuned every frame must not upload its mesh every frame.
                let retuned =
                    sources.materials.get(material).map(|material| stage.set_material(id, 0, material.0.clone()));
                if !matches!(retuned, Some(Ok(()))) {
                    refresh(look, id, stage, &sources);
                }
            }
            _ => {}
        }
    }
}

/// Presets stay, since there are few and a game spawns them again and again.
pub(crate) fn free_unused(mut effects: ResMut<Effects>, mut stage: ResMut<HazeStage>) {
    let stage = &mut stage.0;
    effects
        .0
        .retain(|look, &mut id| matches!(look, Look::Preset(_)) || stage.copies(id) > 0 || !stage.remove_effect(id));
}
