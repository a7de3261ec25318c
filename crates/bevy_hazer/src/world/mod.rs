//! Mirrors the game's opaque meshes into the stage's world, with about a millisecond of work a frame at most.

mod shapes;

use std::collections::VecDeque;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use hazer::world::WorldMeshBuilder;
use hazer::{Bounds, Obstacle, ObstacleId, World};
use shapes::Shapes;

use crate::components::HazeMaterial3d;
use crate::looks::{HazeStage, Looks};

/// Placing an obstacle is as much work as this many steps of building a mesh.
const WORK_PER_OBSTACLE: usize = 500;
/// A mesh that has moved is a body, unless it is wider than this many metres, as a lift or a ship is.
const WIDEST_BODY: f32 = 3.0;
/// Or lower than this share of its width, as a floor's tile is.
const FLATTEST_BODY: f32 = 0.25;

/// Leaves this entity's mesh, and those of its descendants, out of the world that effects stop at.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Default, PartialEq)]
pub struct NotHazeObstacle;

struct Mirrored {
    id: ObstacleId,
    /// Where it stood when it was first seen, or since the whole world moved.
    first_transform: Option<Affine3A>,
    has_moved: bool,
}

/// Oldest first, and none twice.
#[derive(Default)]
struct Queue {
    order: VecDeque<Entity>,
    members: EntityHashSet,
}

impl Queue {
    fn push(&mut self, entity: Entity) {
        if self.members.insert(entity) {
            self.order.push_back(entity);
        }
    }

    fn pop(&mut self) -> Option<Entity> {
        let entity = self.order.pop_front()?;
        self.members.remove(&entity);
        Some(entity)
    }
}

#[derive(Resource, Default)]
pub(crate) struct Obstacles {
    shapes: Shapes,
    mirrored: EntityHashMap<Mirrored>,
    /// Entities to look at: those that are in the world already, as a door is, and the others. Each
    /// kind gets its share of a frame, so that neither a crowd nor a loading level holds up the other.
    changed: Queue,
    new: Queue,
    /// The entities that have asked for each mesh, and for each material.
    users_of_meshes: HashMap<AssetId<Mesh>, EntityHashSet>,
    users_of_materials: HashMap<AssetId<StandardMaterial>, (bool, EntityHashSet)>,
    /// Those that are drawn, and whose triangles are not there.
    missing: EntityHashSet,
}

#[derive(QueryData)]
pub(crate) struct Solid {
    mesh: &'static Mesh3d,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    material: Option<&'static MeshMaterial3d<StandardMaterial>>,
    layers: Option<&'static RenderLayers>,
    bounds: Option<&'static Aabb>,
    is_skinned: Has<SkinnedMesh>,
}

type MayBeLeftOut = Or<(Added<NotHazeObstacle>, (Changed<ChildOf>, With<Mesh3d>))>;
type Touched = Or<(
    Changed<Mesh3d>,
    Changed<GlobalTransform>,
    Changed<InheritedVisibility>,
    Changed<MeshMaterial3d<StandardMaterial>>,
    Changed<RenderLayers>,
    Changed<Aabb>,
    Added<HazeMaterial3d>,
)>;

#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's> {
    touched: Query<'w, 's, Entity, (With<Mesh3d>, Touched)>,
    disabled: Query<'w, 's, Entity, (With<Mesh3d>, Added<Disabled>)>,
    left_out: Query<'w, 's, Entity, MayBeLeftOut>,
    lost_materials: RemovedComponents<'w, 's, MeshMaterial3d<StandardMaterial>>,
    lost_meshes: RemovedComponents<'w, 's, Mesh3d>,
    lost_layers: RemovedComponents<'w, 's, RenderLayers>,
    unpainted: RemovedComponents<'w, 's, HazeMaterial3d>,
    enabled: RemovedComponents<'w, 's, Disabled>,
    let_in: RemovedComponents<'w, 's, NotHazeObstacle>,
    children: Query<'w, 's, &'static Children>,
    mesh_events: MessageReader<'w, 's, AssetEvent<Mesh>>,
    material_events: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
}

#[derive(SystemParam)]
pub(crate) struct Game<'w, 's> {
    solids: Query<'w, 's, Solid, Without<HazeMaterial3d>>,
    parents: Query<'w, 's, &'static ChildOf>,
    left_out: Query<'w, 's, (), With<NotHazeObstacle>>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
}

impl Game<'_, '_> {
    /// Leaves and fences let effects through, as glass does.
    fn is_opaque(&self, material: AssetId<StandardMaterial>) -> bool {
        self.materials
            .get(material)
            .is_some_and(|material| material.alpha_mode == AlphaMode::Opaque && material.specular_transmission == 0.0)
    }
}

pub(crate) fn mirror(
    mut obstacles: ResMut<Obstacles>,
    stage: Res<HazeStage>,
    looks: Res<Looks>,
    mut changes: Changes,
    game: Game,
) {
    let (obstacles, world) = (&mut *obstacles, stage.world());
    let mut work = if looks.prepares_at_once { usize::MAX } else { WorldMeshBuilder::WORK_PER_MILLISECOND };
    obstacles.note(&mut changes, &game);
    obstacles.visit_pending(world, &game, &mut work);
    for mesh in obstacles.shapes.advance(&game.meshes, &mut work) {
        obstacles.users_of_meshes.remove(&mesh).into_iter().flatten().for_each(|entity| obstacles.queue(entity));
    }
    obstacles.visit_pending(world, &game, &mut work);
    world.set_incomplete(!obstacles.missing.is_empty() || !obstacles.new.order.is_empty());
}

impl Obstacles {
    /// The whole world has moved, which makes no wall a body.
    pub fn forgive_moves(&mut self) {
        self.mirrored.values_mut().for_each(|mirrored| mirrored.first_transform = None);
    }

    fn queue(&mut self, entity: Entity) {
        if self.mirrored.contains_key(&entity) { self.changed.push(entity) } else { self.new.push(entity) }
    }

    fn note(&mut self, changes: &mut Changes, game: &Game) {
        let lost = changes
            .lost_meshes
            .read()
            .chain(changes.lost_layers.read())
            .chain(changes.lost_materials.read())
            .chain(changes.unpainted.read())
            .chain(changes.enabled.read());
        let marked = changes.left_out.iter().chain(changes.let_in.read());
        let families = marked.flat_map(|root| changes.children.iter_descendants(root).chain([root]));
        for entity in changes.touched.iter().chain(&changes.disabled).chain(lost).chain(families) {
            self.queue(entity);
        }
        for event in changes.mesh_events.read() {
            self.shapes.follow(event);
            if let AssetEvent::Unused { id } = event {
                self.users_of_meshes.remove(id);
            }
        }
        for event in changes.material_events.read() {
            let (AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Unused { id }) = *event else {
                continue;
            };
            let is_gone = matches!(event, AssetEvent::Unused { .. });
            if self
                .users_of_materials
                .get(&id)
                .is_some_and(|(was_opaque, _)| is_gone || *was_opaque != game.is_opaque(id))
            {
                self.users_of_materials
                    .remove(&id)
                    .into_iter()
                    .flat_map(|(_, users)| users)
                    .for_each(|entity| self.queue(entity));
            }
        }
    }

    fn visit_pending(&mut self, world: &World, game: &Game, work: &mut usize) {
        // Meshes get their share of the work, however many entities keep moving.
        let reserve = if self.shapes.is_busy() { *work / 2 } else { 0 };
        while *work > reserve && !(self.changed.order.is_empty() && self.new.order.is_empty()) {
            for entity in [self.changed.pop(), self.new.pop()].into_iter().flatten() {
                *work = work.saturating_sub(WORK_PER_OBSTACLE);
                self.visit(entity, world, game);
            }
        }
    }

    fn visit(&mut self, entity: Entity, world: &World, game: &Game) {
        self.missing.remove(&entity);
        let solid = game.solids.get(entity).ok().filter(|solid| self.counts(entity, solid, game));
        let old = self.mirrored.remove(&entity);
        let transform = solid.as_ref().map_or(Affine3A::IDENTITY, |solid| solid.transform.affine());
        let first_transform = old.as_ref().and_then(|old| old.first_transform).unwrap_or(transform);
        let has_moved = old.as_ref().is_some_and(|old| old.has_moved) || transform != first_transform;
        let obstacle = solid.and_then(|solid| self.obstacle(entity, &solid, has_moved, game));
        // A transform that is not finite draws nothing, so it stops nothing.
        let id = match (old, obstacle) {
            (Some(old), Some(obstacle)) if world.set(old.id, &obstacle).is_ok() => Some(old.id),
            (Some(old), _) => {
                world.remove(old.id);
                None
            }
            (None, obstacle) => obstacle.and_then(|obstacle| world.add(&obstacle).ok()),
        };
        self.mirrored.extend(id.map(|id| (entity, Mirrored { id, first_transform: Some(first_transform), has_moved })));
    }

    /// A material of the game's own kind is taken for opaque.
    fn counts(&mut self, entity: Entity, solid: &SolidItem, game: &Game) -> bool {
        let is_opaque = solid.material.is_none_or(|material| {
            let is_opaque = game.is_opaque(material.id());
            note_user(
                &mut self.users_of_materials.entry(material.id()).or_insert((is_opaque, default())).1,
                entity,
                game,
            );
            is_opaque
        });
        note_user(self.users_of_meshes.entry(solid.mesh.id()).or_default(), entity, game);
        let is_left_out =
            game.parents.iter_ancestors(entity).chain([entity]).any(|entity| game.left_out.contains(entity));
        // A weapon in the first person, or a map's icons, have a layer of their own.
        let is_on_the_first_layer = solid.layers.is_none_or(|layers| layers.intersects(&RenderLayers::default()));
        is_opaque && solid.visibility.get() && !is_left_out && is_on_the_first_layer
    }

    fn obstacle(&mut self, entity: Entity, solid: &SolidItem, has_moved: bool, game: &Game) -> Option<Obstacle> {
        let transform = solid.transform.affine();
        if solid.is_skinned {
            let bounds = solid.bounds?;
            return Some(capsule_within(Bounds { min: bounds.min(), max: bounds.max() }.transformed(&transform)));
        }
        let Some(mesh) = self.shapes.find(solid.mesh.id()) else {
            // One that has not loaded is not drawn either.
            self.missing.extend(game.meshes.contains(solid.mesh.id()).then_some(entity));
            return None;
        };
        let size = 2.0 * mesh.bounds()?.transformed(&transform).half_size();
        let (mesh, width) = (mesh.clone(), size.xz().max_element());
        Some(if has_moved && width <= WIDEST_BODY && size.y > FLATTEST_BODY * width {
            Obstacle::Mesh { mesh, transform }
        } else {
            Obstacle::Level { mesh, transform }
        })
    }
}

/// Forgets the users that are gone, whenever the set would have to grow.
fn note_user(users: &mut EntityHashSet, entity: Entity, game: &Game) {
    if users.len() == users.capacity() {
        users.retain(|&user| game.solids.contains(user));
        let kept = users.len();
        users.reserve(kept);
    }
    users.insert(entity);
}

/// An upright one. Its radius is the narrower side's, which leaves out arms that are held wide.
fn capsule_within(bounds: Bounds) -> Obstacle {
    let (center, half_size) = (Vec3::from(bounds.center()), bounds.half_size());
    let radius = half_size.min_element();
    Obstacle::Capsule { ends: [-1.0, 1.0].map(|side| center + Vec3::Y * side * (half_size.y - radius)), radius }
}
