//! Spawns a scene file's objects as children, and again when the file changes.

use bevy::camera::visibility::RenderLayers;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::{HazeContacts, HazeEffect3d, HazeScene, HazeStyle};

/// Spawns the objects of a [`HazeScene`] as named children of this entity, on its render layers.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut, PartialEq, Eq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(Transform, Visibility)]
pub struct HazeSceneRoot(pub Handle<HazeScene>);

/// Marks an object of a scene file, whose contact planes are relative to its parent.
#[derive(Component)]
pub(crate) struct FromScene;

/// The children that a root has spawned.
#[derive(Component)]
pub(crate) struct Spawned(Vec<Entity>);

type Root = (Entity, Option<Ref<'static, HazeSceneRoot>>, Option<Ref<'static, RenderLayers>>, Option<&'static Spawned>);
type IsOrWasRoot = Or<(With<HazeSceneRoot>, With<Spawned>)>;

pub(crate) fn spawn(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<HazeScene>>,
    scenes: Res<Assets<HazeScene>>,
    roots: Query<Root, IsOrWasRoot>,
) {
    let edited: HashSet<_> = events
        .read()
        .filter_map(|event| if let AssetEvent::Modified { id } = event { Some(*id) } else { None })
        .collect();
    for (entity, root, layers, spawned) in &roots {
        let is_current = root.as_ref().is_some_and(|root| !root.is_changed() && !edited.contains(&root.id()));
        if is_current && spawned.is_some() && !layers.as_ref().is_some_and(Ref::is_changed) {
            continue;
        }
        for &child in spawned.iter().flat_map(|spawned| &spawned.0) {
            commands.entity(child).try_despawn();
        }
        let Some(scene) = root.and_then(|root| scenes.get(root.id())) else {
            commands.entity(entity).remove::<Spawned>();
            continue;
        };
        let children = scene.objects.iter().map(|object| {
            let hazer::Placement { tint, intensity, phase, order, contacts, .. } = object.placement;
            let planes = contacts.iter().flatten().map(|plane| (plane.point(), plane.normal()));
            let child = (
                Name::new(object.name.clone()),
                HazeEffect3d(object.effect.clone()),
                object.transform,
                HazeStyle { tint: LinearRgba::from_vec4(tint.0).into(), intensity, phase, order },
                HazeContacts(planes.collect()),
                layers.as_deref().cloned().unwrap_or_default(),
                (ChildOf(entity), FromScene),
            );
            commands.spawn(child).id()
        });
        let spawned = Spawned(children.collect());
        commands.entity(entity).insert(spawned);
    }
}
