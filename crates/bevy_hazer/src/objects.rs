//! Mirrors entities onto the stage. Only those that changed are touched.

use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::ecs::entity::EntityHash;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hazer::{ObjectId, Placement, Plane, VisibleRange};
use hazer_runtime::{Ended, LightAir, Wanted};

use crate::beams::{self, PointLightHaze, SpotLightBeam};
use crate::components::{
    Haze, HazeContacts, HazeEffect3d, HazeIgnoresWalls, HazeMaterial3d, HazeStyle, MaxLayers, ReducedFlashing, Wind,
    to_hazer,
};
use crate::cookies::BeamCookie;
use crate::layers::Layers;
use crate::life::{HazeEnded, HazeLife, HazeStrength, Schedule};
use crate::looks::{Look, Looks, Source};
use crate::scenes::{FromHazeScene, HazeSceneRoot, NotYetPlaying};
use crate::stage::HazeStage;

#[derive(Resource, Default)]
pub(crate) struct Objects {
    effects: hazer_runtime::Objects<Entity, Source, EntityHash>,
    /// A light with lit air may have an effect of its own as well.
    beams: hazer_runtime::Objects<Entity, Source, EntityHash>,
    /// Entities whose change no filter on themselves reports.
    revisit: Vec<Entity>,
}

impl Objects {
    pub fn effect_of(&self, entity: Entity) -> Option<ObjectId> {
        self.effects.object(entity)
    }

    pub fn beam_of(&self, entity: Entity) -> Option<ObjectId> {
        self.beams.object(entity)
    }

    /// Has every object take its entity's transform again.
    pub fn revisit_all(&mut self) {
        self.revisit.extend(self.effects.keys().chain(self.beams.keys()));
    }
}

/// What an entity says of its effect, and a scene's root of all its objects.
#[derive(QueryData)]
pub(crate) struct Values {
    transform: &'static GlobalTransform,
    style: Option<&'static HazeStyle>,
    contacts: Option<&'static HazeContacts>,
    range: Option<&'static VisibilityRange>,
    ignores_walls: Has<HazeIgnoresWalls>,
    life: Option<&'static HazeLife>,
    strength: Option<&'static HazeStrength>,
}

type ChangedValues = Or<(
    Changed<HazeStyle>,
    Changed<RenderLayers>,
    Changed<HazeContacts>,
    Changed<VisibilityRange>,
    Added<HazeIgnoresWalls>,
    Changed<HazeLife>,
    Changed<HazeStrength>,
)>;

#[derive(QueryData)]
pub(crate) struct Hazy {
    entity: Entity,
    preset: Option<&'static Haze>,
    beam: Option<(&'static SpotLightBeam, &'static SpotLight)>,
    cookie: Option<&'static BeamCookie>,
    bulb: Option<(&'static PointLightHaze, &'static PointLight)>,
    effect: Option<&'static HazeEffect3d>,
    painted: Option<(&'static HazeMaterial3d, &'static Mesh3d)>,
    style: &'static HazeStyle,
    visibility: &'static InheritedVisibility,
    own: Values,
    schedule: Option<&'static Schedule>,
    scene_root: Option<(&'static ChildOf, &'static FromHazeScene)>,
}

type Touched = Or<(
    Or<(Changed<Haze>, Changed<HazeEffect3d>, Changed<HazeMaterial3d>, Changed<Mesh3d>, Changed<Schedule>)>,
    Or<(
        Changed<SpotLightBeam>,
        Changed<BeamCookie>,
        Changed<SpotLight>,
        Changed<GlobalTransform>,
        Changed<InheritedVisibility>,
    )>,
    (With<PointLightHaze>, Or<(Changed<PointLightHaze>, Changed<PointLight>)>),
    ChangedValues,
)>;

#[derive(SystemParam)]
pub(crate) struct Losses<'w, 's> {
    presets: RemovedComponents<'w, 's, Haze>,
    effects: RemovedComponents<'w, 's, HazeEffect3d>,
    materials: RemovedComponents<'w, 's, HazeMaterial3d>,
    meshes: RemovedComponents<'w, 's, Mesh3d>,
    beams: RemovedComponents<'w, 's, SpotLightBeam>,
    lights: (RemovedComponents<'w, 's, SpotLight>, RemovedComponents<'w, 's, BeamCookie>),
    bulbs: RemovedComponents<'w, 's, PointLightHaze>,
    point_lights: RemovedComponents<'w, 's, PointLight>,
    styles: RemovedComponents<'w, 's, HazeStyle>,
    layers: RemovedComponents<'w, 's, RenderLayers>,
    contacts: RemovedComponents<'w, 's, HazeContacts>,
    ranges: RemovedComponents<'w, 's, VisibilityRange>,
    ignoring: RemovedComponents<'w, 's, HazeIgnoresWalls>,
    burning: (RemovedComponents<'w, 's, HazeLife>, RemovedComponents<'w, 's, HazeStrength>),
    disabled: Query<'w, 's, Entity, (With<HazeStyle>, Added<Disabled>)>,
    enabled: RemovedComponents<'w, 's, Disabled>,
}

/// Finds the entities that have lost a component, or whose scene's root has changed.
pub(crate) fn note_changes(
    mut objects: ResMut<Objects>,
    mut lost: Losses,
    changed_roots: Query<Entity, (With<HazeSceneRoot>, ChangedValues)>,
    roots: Query<&Children, With<HazeSceneRoot>>,
    relayered: Query<Entity, (With<Children>, Changed<RenderLayers>)>,
    families: Query<&Children>,
) {
    let revisit = &mut objects.revisit;
    revisit.extend(lost.layers.read());
    let descendants = relayered.iter().chain(revisit.iter().copied()).flat_map(|root| families.iter_descendants(root));
    let descendants: Vec<Entity> = descendants.collect();
    revisit.extend(descendants);
    revisit
        .extend(lost.styles.read().chain(lost.contacts.read()).chain(lost.ranges.read()).chain(lost.ignoring.read()));
    let (lives, strengths) = &mut lost.burning;
    revisit.extend(lives.read().chain(strengths.read()));
    let children = roots.iter_many(changed_roots.iter().chain(revisit.iter().copied())).flatten().copied();
    let children: Vec<Entity> = children.collect();
    revisit.extend(children);
    revisit
        .extend(lost.presets.read().chain(lost.effects.read()).chain(lost.materials.read()).chain(lost.meshes.read()));
    revisit.extend(lost.bulbs.read().chain(lost.point_lights.read()));
    let (lights, cookies) = &mut lost.lights;
    revisit.extend(
        lost.beams.read().chain(lights.read()).chain(cookies.read()).chain(&lost.disabled).chain(lost.enabled.read()),
    );
}

pub(crate) fn set_conditions(
    mut stage: ResMut<HazeStage>,
    time: Res<Time<Virtual>>,
    real_time: Res<Time<Real>>,
    wind: Res<Wind>,
    reduced: Res<ReducedFlashing>,
    max_layers: Res<MaxLayers>,
) {
    stage.set_real_time(real_time.elapsed_secs_f64());
    if wind.is_changed()
        && let Err(invalid) = stage.set_wind(wind.0)
    {
        error!("{invalid}");
    }
    if max_layers.is_changed()
        && let Err(invalid) = stage.set_max_layers(max_layers.0)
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

#[derive(SystemParam)]
pub(crate) struct Family<'w, 's> {
    roots: Query<'w, 's, Values, With<HazeSceneRoot>>,
    parents: Query<'w, 's, &'static ChildOf>,
    layers: Query<'w, 's, &'static RenderLayers>,
}

impl Family<'_, '_> {
    /// An entity, and then its ancestors.
    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        [entity].into_iter().chain(self.parents.iter_ancestors(entity))
    }
}

pub(crate) fn mirror(
    mut stage: ResMut<HazeStage>,
    mut objects: ResMut<Objects>,
    mut looks: ResMut<Looks>,
    mut layers: ResMut<Layers>,
    touched: Query<Hazy, Touched>,
    all: Query<Hazy>,
    family: Family,
) {
    let (Objects { effects, beams, revisit }, HazeStage { stage, teleports, .. }) = (&mut *objects, &mut *stage);
    let revisited = revisit.drain(..).map(|entity| (entity, all.get(entity).ok()));
    for (entity, hazy) in revisited.chain(touched.iter().map(|hazy| (hazy.entity, Some(hazy)))) {
        let root = hazy.as_ref().and_then(|hazy| family.roots.get(hazy.scene_root?.0.parent()).ok());
        // An effect without layers of its own belongs to what carries it, as a flash does to its gun.
        let inherited = || family.lineage(entity).find_map(|holder| family.layers.get(holder).ok());
        let layers =
            if hazy.as_ref().is_some_and(|hazy| hazy.visibility.get()) { layers.claim(inherited()) } else { 0 };
        let effect = hazy.as_ref().and_then(|hazy| hazy.effect(root.as_ref(), layers));
        let beam = hazy.as_ref().and_then(|hazy| hazy.beam(root.as_ref(), layers));
        let life =
            hazy.as_ref().and_then(|hazy| hazy.own.life.or_else(|| root.as_ref()?.life)).map(|&life| life.into());
        let has_jumped = !teleports.is_empty() && family.lineage(entity).any(|holder| teleports.contains(&holder));
        for (objects, wanted) in [(&mut *effects, effect), (&mut *beams, beam)] {
            let wanted = wanted.map(|(look, placement)| Wanted { look, placement, life, has_jumped });
            if let Err(error) = objects.set(entity, wanted, stage, &mut looks) {
                error_once!("the effect on {entity} was not placed: {error}");
            }
        }
    }
    teleports.clear();
}

/// Starts what has become ready, and ends what is over.
pub(crate) fn start_and_end(
    mut commands: Commands,
    mut stage: ResMut<HazeStage>,
    mut objects: ResMut<Objects>,
    looks: Res<Looks>,
) {
    let Objects { effects, beams, .. } = &mut *objects;
    beams.start_waiting(&mut stage, &looks);
    effects.start_waiting(&mut stage, &looks);
    let mut end = |Ended { key: entity, is_news, is_spent }| {
        if is_news {
            commands.trigger(HazeEnded { entity });
        }
        if is_spent {
            commands.entity(entity).try_despawn();
        }
    };
    effects.take_ended(&stage, &mut end);
    // An entity that has both ends with its effect.
    beams.take_ended(&stage, |ended| {
        Some(ended).filter(|it| effects.object(it.key).is_none()).into_iter().for_each(&mut end)
    });
}

/// A scene's time stands still until all of it can be drawn, so that no first frame is lost.
pub(crate) fn hold_schedules(
    mut commands: Commands,
    time: Res<Time<Virtual>>,
    looks: Res<Looks>,
    roots: Query<(Entity, &Children), With<NotYetPlaying>>,
    mut objects: Query<(&HazeEffect3d, Option<&mut Schedule>), With<FromHazeScene>>,
) {
    for (root, children) in &roots {
        let (mut objects, mut is_ready) = (objects.iter_many_mut(children), true);
        while let Some((effect, schedule)) = objects.fetch_next() {
            is_ready &= looks.executor.is_blocking() || looks.is_ready(Look::Asset(Source::Effect(effect.id())));
            if let Some(mut schedule) = schedule {
                schedule.spawned = time.elapsed_secs_f64();
            }
        }
        if is_ready {
            commands.entity(root).remove::<NotYetPlaying>();
        }
    }
}

impl HazyItem<'_, '_> {
    fn look(&self) -> Option<Look> {
        let painted = self.painted.map(|(material, mesh)| Source::Painted(material.id(), mesh.id()));
        let preset = self.preset.map(|&preset| Look::Preset(preset.into()));
        self.effect.map(|effect| Source::Effect(effect.id())).or(painted).map(Look::Asset).or(preset)
    }

    fn effect(&self, root: Option<&ValuesItem>, layers: u64) -> Option<(Look, Placement)> {
        let (look, placement) = (self.look()?, self.placement(*self.style, root, layers));
        let Look::Preset(preset) = look else { return Some((look, placement)) };
        let (look, tint) = Look::of_preset(preset, placement.tint);
        Some((look, Placement { tint, ..placement }))
    }

    fn beam(&self, root: Option<&ValuesItem>, layers: u64) -> Option<(Look, Placement)> {
        let of_beam = self.beam.map(|(beam, light)| {
            (
                LightAir::Beam { outer_angle: light.outer_angle, range: light.range },
                (light.color, light.intensity),
                beam.intensity,
            )
        });
        let of_bulb = self.bulb.map(|(haze, light)| {
            (LightAir::Bulb { radius: haze.radius.min(light.range) }, (light.color, light.intensity), haze.intensity)
        });
        let (air, light, intensity) = of_beam.or(of_bulb)?;
        let placement = self.placement(beams::style(light, intensity, self.entity, self.style), root, layers);
        Some((
            Look::of_light(air, self.cookie.map(Source::from)),
            Placement { transform: air.transform(&placement.transform), ..placement },
        ))
    }

    fn placement(&self, style: HazeStyle, root: Option<&ValuesItem>, layers: u64) -> Placement {
        let HazeStyle { tint, intensity, phase, order } =
            root.and_then(|root| root.style).map_or(style, |outer| style.within(outer));
        let range = |range: &VisibilityRange| VisibleRange {
            fade_in: [range.start_margin.start, range.start_margin.end],
            fade_out: [range.end_margin.start, range.end_margin.end],
        };
        Placement {
            transform: self.own.transform.affine(),
            tint: to_hazer(tint),
            intensity,
            phase,
            order,
            contacts: self.contacts(root),
            finds_walls: !self.own.ignores_walls && !root.is_some_and(|root| root.ignores_walls),
            layers,
            visible_range: self.own.range.or(root.and_then(|root| root.range)).map(range),
            start: self.schedule.and_then(|schedule| Some(schedule.start? + schedule.spawned)),
            stop: self.schedule.and_then(|schedule| Some(schedule.stop? + schedule.spawned)),
            strength: [self.own.strength, root.and_then(|root| root.strength)]
                .into_iter()
                .flatten()
                .map(|own| own.clamp(0.0, 1.0))
                .product(),
        }
    }

    /// The root's planes come first. A scene file's own are given relative to its root, and move with it.
    fn contacts(&self, root: Option<&ValuesItem>) -> [Option<Plane>; 3] {
        let in_world = |&(point, normal): &(Vec3, Vec3)| {
            let Some(space) = root.map(|root| root.transform.affine()) else { return (point, normal) };
            (space.transform_point3(point), space.matrix3.inverse().transpose() * normal)
        };
        let of_root = root.and_then(|root| root.contacts).into_iter().flat_map(|contacts| contacts.0.iter().copied());
        let own = self.own.contacts.into_iter().flat_map(|contacts| contacts.0.iter().map(in_world));
        let mut planes = of_root.chain(own).filter_map(|(point, normal)| Plane::new(point, normal));
        std::array::from_fn(|_| planes.next())
    }
}
