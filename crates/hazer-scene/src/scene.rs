//! A scene, and how it gets onto a stage.

use glam::Affine3A;
use hazer::stage::PreparedEffect;
use hazer::{Effect, Fog, Invalid, Lighting, ObjectId, Placement, Stage, StageError, WorldMesh, limits};

use crate::level;
use crate::path::CameraPath;
use crate::settings::{BakeSettings, Budget, Preview, SceneSettings};

/// Effects, their placements, and how to look at them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// What holds for the whole scene.
    pub settings: SceneSettings,
    /// How `hazer render` draws the level.
    pub preview: Preview,
    /// What `hazer profile` holds it to.
    pub budget: Budget,
    /// How its light shafts are baked.
    pub bake: BakeSettings,
    /// Distance fog.
    pub fog: Option<Fog>,
    /// The camera. Without keys, the scene is framed.
    pub camera: CameraPath,
    /// The vertical field of view, in degrees, with which a scene without a camera is framed.
    pub framing_fov: Option<f32>,
    /// Its level, as the world of its stage.
    pub world: Option<WorldMesh>,
    /// Its level's lights.
    pub lights: Vec<level::LevelLight>,
    /// The distinct effects.
    pub effects: Vec<Effect>,
    /// The objects in file order, each with its index in `effects`.
    pub objects: Vec<(usize, Placement)>,
    /// The paths of the objects that have one, by their index.
    pub paths: std::collections::BTreeMap<usize, hazer::Path>,
}

impl Scene {
    /// A stage with the scene's objects, at time 0.
    pub fn stage(&self) -> Result<Stage, StageError> {
        let mut stage = Stage::new(self.settings.color_space);
        self.update(&mut stage)?;
        Ok(stage)
    }

    /// Adds the scene's objects to a stage that may hold others, with the scene's origin at `root`.
    /// Its times count from the stage's. The stage keeps its own wind, time, light and world. After an error it is as it was.
    pub fn add_to(&self, stage: &mut Stage, root: Affine3A) -> Result<Vec<ObjectId>, StageError> {
        let convert = |effect: &Effect| effect.clone().taken_from(self.settings.color_space, stage.color_space());
        let prepared = self.effects.iter().map(|effect| PreparedEffect::new(convert(effect), stage.color_space()));
        let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
        let effects = prepared.into_iter().map(|effect| stage.add_prepared(effect)).collect::<Result<Vec<_>, _>>()?;
        let now = stage.time();
        let spawn = |(index, &(effect, placement)): (usize, &(usize, Placement))| {
            let [start, stop] = [placement.start, placement.stop].map(|moment| moment.map(|moment| moment + now));
            let id = stage.spawn(
                *effects.get(effect).ok_or(StageError::NotFound)?,
                Placement { start, stop, ..placement.moved_by(root) },
            )?;
            stage.set_path(id, self.paths.get(&index).map(|path| path.moved_by(root, now))).map(|()| id)
        };
        let objects: Result<Vec<_>, _> = self.objects.iter().enumerate().map(spawn).collect();
        if objects.is_err() {
            for effect in effects {
                stage.remove_effect(effect);
            }
        }
        objects
    }

    /// Makes `stage` show this scene, at the time that it has. If the stage came from an earlier
    /// version with the same objects, their motion carries on. After an error it is as it was.
    pub fn update(&self, stage: &mut Stage) -> Result<(), StageError> {
        let (effects, objects): (Vec<_>, Vec<_>) = (stage.effects().collect(), stage.objects().collect());
        let is_same_object =
            |(&(effect, _), &object): (&(usize, Placement), _)| effects.get(effect).copied() == stage.effect_of(object);
        let is_in_place = !objects.is_empty()
            && (stage.color_space(), effects.len(), objects.len())
                == (self.settings.color_space, self.effects.len(), self.objects.len())
            && self.objects.iter().zip(&objects).all(is_same_object);
        if !is_in_place {
            let mut fresh = Stage::new(self.settings.color_space);
            self.set_conditions(&mut fresh)?;
            self.add_to(&mut fresh, Affine3A::IDENTITY)?;
            fresh.set_ray_budget(stage.ray_budget());
            fresh.seek(stage.time());
            if objects.len() == self.objects.len() {
                fresh.carry_on_from(stage);
            }
            *stage = fresh;
            return Ok(());
        }

        // All that can fail comes before the first change.
        let prepared =
            effects.iter().zip(&self.effects).map(|(&id, effect)| stage.prepare_in_place_of(id, effect.clone()));
        let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
        self.objects.iter().try_for_each(|(_, placement)| placement.validate())?;
        if self.objects.iter().map(|&(effect, _)| self.effects[effect].parts.len()).sum::<usize>() > limits::OBJECTS {
            return Err(StageError::Full);
        }
        self.set_conditions(stage)?;
        effects.into_iter().zip(prepared).try_for_each(|(id, effect)| stage.replace_prepared(id, effect))?;
        for (index, (id, &(effect, placement))) in objects.into_iter().zip(&self.objects).enumerate() {
            let is_burst = self.effects[effect].parts.iter().any(|part| part.material.common().life.duration.is_some());
            stage.teleport(id, Placement { start: placement.start.or(is_burst.then_some(0.0)), ..placement })?;
            stage.set_path(id, self.paths.get(&index).cloned())?;
        }
        Ok(())
    }

    /// The first and the last moment at which anything starts, dies down or moves. `None` if nothing does.
    pub fn span(&self) -> Option<[f64; 2]> {
        let stage = self.stage().ok()?;
        let of_object = |id| {
            let placement = stage.placement(id).into_iter().flat_map(|placement| [placement.start, placement.stop]);
            placement.chain([stage.end(id)]).flatten().filter(|moment| moment.is_finite())
        };
        let moments = stage.objects().flat_map(of_object).chain(self.paths.values().flat_map(hazer::Path::span));
        moments.map(|moment| [moment; 2]).reduce(|[first, last], [moment, _]| [first.min(moment), last.max(moment)])
    }

    fn set_conditions(&self, stage: &mut Stage) -> Result<(), Invalid> {
        stage.set_wind(self.settings.wind)?;
        stage.set_reduced_flashing(self.settings.reduced_flashing);
        stage.set_max_layers(self.settings.max_layers)?;
        let Lighting { ambient, lights } = self.lighting(&self.lights);
        stage.set_lighting(ambient, lights);
        stage.world().set_main_level(self.world.as_ref());
        Ok(())
    }
}
