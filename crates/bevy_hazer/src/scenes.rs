//! Spawns a scene file's objects as children, and again when the file changes.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::assets::{HazeScene, HazeSceneObject};
use crate::components::{HazeContacts, HazeEffect3d, HazeIgnoresWalls, HazeStyle};
use crate::life::{HazeEnded, HazeLife, HazeStrength, Schedule};

/// Spawns the objects of a [`HazeScene`] as named children of this entity. They take its
/// [`HazeStyle`], [`HazeContacts`], [`HazeLife`], [`HazeStrength`], `RenderLayers` and `VisibilityRange`.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut, PartialEq, Eq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(Transform, Visibility)]
pub struct HazeSceneRoot(pub Handle<HazeScene>);

/// Marks a child that a [`HazeSceneRoot`] has spawned. A root that is loaded from a saved world
/// with such children keeps them, and spawns no more.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Default, PartialEq)]
pub struct FromHazeScene {
    /// The object's place in the file.
    pub index: usize,
}

/// The scene that a root's children show. It is not saved, which is how a loaded root is told apart.
#[derive(Component)]
pub(crate) struct Showing(AssetId<HazeScene>);

/// A root whose objects' times have yet to begin.
#[derive(Component)]
pub(crate) struct NotYetPlaying;

type Root = (Entity, Option<&'static HazeSceneRoot>, Option<&'static Showing>, Option<&'static Children>);
type IsOrWasRoot = Or<(With<HazeSceneRoot>, With<Showing>)>;

pub(crate) fn spawn(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<HazeScene>>,
    scenes: Res<Assets<HazeScene>>,
    roots: Query<Root, IsOrWasRoot>,
    objects: Query<(Entity, &FromHazeScene, Option<&HazeEffect3d>)>,
) {
    let edited: HashSet<_> = events
        .read()
        .filter_map(|event| if let AssetEvent::Modified { id } = event { Some(*id) } else { None })
        .collect();
    for (entity, root, showing, children) in &roots {
        let wanted = root.map(|root| root.id());
        if showing.is_some_and(|showing| Some(showing.0) == wanted && !edited.contains(&showing.0)) {
            continue;
        }
        let mut own_children = objects.iter_many(children.into_iter().flatten()).peekable();
        if showing.is_some() {
            own_children.by_ref().for_each(|(child, ..)| commands.entity(child).try_despawn());
            commands.entity(entity).remove::<Showing>();
        }
        let Some((id, scene)) = wanted.and_then(|id| Some((id, scenes.get(id)?))) else { continue };
        commands.entity(entity).insert((Showing(id), NotYetPlaying));
        if own_children.peek().is_none() {
            for (index, object) in scene.objects.iter().enumerate() {
                let mut child = commands.spawn((components(object), FromHazeScene { index }, ChildOf(entity)));
                child.insert_if(HazeIgnoresWalls, || !object.placement.finds_walls);
                child.insert_if(HazeStrength(object.placement.strength), || object.placement.strength != 1.0);
                schedule(&mut child, scene, index);
            }
        }
        // A saved world has lost its schedules, and a saved handle may have lost its way.
        for (child, from, effect) in own_children.filter(|(_, from, _)| from.index < scene.objects.len()) {
            let mut child = commands.entity(child);
            child.insert_if(HazeEffect3d(scene.objects[from.index].effect.clone()), || {
                effect.is_none_or(|effect| effect.0.path().is_none())
            });
            schedule(&mut child, scene, from.index);
        }
    }
}

fn schedule(child: &mut EntityCommands, scene: &HazeScene, index: usize) {
    let (hazer::Placement { start, stop, .. }, path) =
        (scene.objects[index].placement, scene.surroundings.paths.get(&index).cloned());
    if start.or(stop).is_some() || path.is_some() {
        child.insert(Schedule { start, stop, path, spawned: 0.0 });
    }
}

/// A root that was told to die down is despawned after the last of its objects.
pub(crate) fn end(
    mut commands: Commands,
    roots: Query<(Entity, &HazeLife, Option<&Children>), With<Showing>>,
    objects: Query<(), With<FromHazeScene>>,
) {
    for (entity, life, children) in &roots {
        if *life == HazeLife::OutThenDespawn && objects.iter_many(children.into_iter().flatten()).next().is_none() {
            commands.trigger(HazeEnded { entity });
            commands.entity(entity).try_despawn();
        }
    }
}

fn components(object: &HazeSceneObject) -> impl Bundle {
    let hazer::Placement { tint, intensity, phase, order, contacts, .. } = object.placement;
    (
        Name::new(object.name.clone()),
        HazeEffect3d(object.effect.clone()),
        object.transform,
        HazeStyle { tint: LinearRgba::from_vec4(tint.0).into(), intensity, phase, order },
        HazeContacts(contacts.iter().flatten().map(|plane| (plane.point(), plane.normal())).collect()),
    )
}
