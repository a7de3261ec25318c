//! Watches a world's meshes. Godot tells of no move, so each frame looks at those that have moved lately, and at some of the rest.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::{Affine3A, Vec3};
use godot::classes::Mesh;
use godot::prelude::*;
use hashbrown::{HashMap, HashSet};
use hazer::{Bounds, MeshData, Stage};
use hazer_runtime::{MeshHost, MeshProblem, Obstacles, OriginWatcher, Solid, SolidShape, Triangles};

use super::materials::Materials;
use super::meshes::{self, Surfaces};
use super::shapes::{Drawer, Shape};
use crate::convert::{affine, is_in_tree, object, vec3};
use crate::inbox::HazeInbox;
use crate::jobs::IN_BACKGROUND;

/// Each frame looks at the transforms of this many resting nodes, and at the meshes and materials of the second.
const TRANSFORMS_PER_FRAME: usize = 160;
const SHAPES_PER_FRAME: usize = 6;
/// A node is at rest after this many frames without a move.
const FRAMES_TO_REST: u64 = 60;
/// A frame spends this long on new nodes, and as long again on fetching meshes.
const TIME_PER_FRAME: Duration = Duration::from_millis(1);
const FRAMES_BETWEEN_CLEANUPS: u64 = 300;

/// A node, and the index of one of its pieces.
type Key = (InstanceId, usize);

/// One of the game's own transparent objects, in the world.
#[derive(Clone, Copy)]
pub struct Transparent {
    pub bounds: Bounds,
    /// Godot sorts it by the distance of this point, less the offset.
    pub center: Vec3,
    pub offset: f32,
}

struct Watched {
    node: Gd<Node3D>,
    drawer: Drawer,
    shape: Shape,
    /// `None` while it is hidden.
    transform: Option<Affine3A>,
    /// How many of its pieces have been reported.
    reported: usize,
    /// Its index in `order`.
    index: usize,
}

#[derive(Default)]
pub struct Geometry {
    watched: HashMap<InstanceId, Watched>,
    order: Vec<InstanceId>,
    unread: VecDeque<InstanceId>,
    /// Each with the frame of its last move.
    moving: HashMap<InstanceId, u64>,
    transparent: HashMap<InstanceId, Transparent>,
    /// The sets of surfaces that are in use of each mesh.
    meshes: HashMap<InstanceId, HashSet<u64>>,
    fetched: Fetched,
    materials: Materials,
    obstacles: Obstacles<Key, Surfaces>,
    origin: OriginWatcher<InstanceId>,
    frame: u64,
}

#[derive(Default)]
struct Fetched {
    /// The mesh that the runtime is reading.
    current: RefCell<Option<(Surfaces, Rc<MeshData>)>>,
    time: Cell<Duration>,
    /// Those that a frame had no more time for.
    postponed: RefCell<Vec<Surfaces>>,
}

impl Geometry {
    pub fn add(&mut self, node: Gd<Node3D>) {
        let (id, Some(drawer)) = (node.instance_id(), Drawer::of(&node)) else { return };
        let index = self.order.len();
        if self
            .watched
            .try_insert(id, Watched { node, drawer, shape: Shape::default(), transform: None, reported: 0, index })
            .is_ok()
        {
            self.order.push(id);
        }
        self.unread.push_back(id);
    }

    pub fn remove(&mut self, id: InstanceId, stage: &mut Stage) {
        let Some(old) = self.watched.remove(&id) else { return };
        (0..old.reported).for_each(|piece| self.obstacles.remove((id, piece), stage.world()));
        self.order.swap_remove(old.index);
        if let Some(moved) = self.order.get(old.index).and_then(|id| self.watched.get_mut(id)) {
            moved.index = old.index;
        }
        self.moving.remove(&id);
        self.transparent.remove(&id);
    }

    pub fn mesh_edited(&mut self, mesh: InstanceId) {
        self.fetched.current.get_mut().take_if(|(surfaces, _)| surfaces.mesh == mesh);
        self.meshes
            .get(&mesh)
            .into_iter()
            .flatten()
            .for_each(|&mask| self.obstacles.mesh_changed(Surfaces { mesh, mask }));
    }

    pub fn transparent(&self) -> impl Iterator<Item = &Transparent> {
        self.transparent.values()
    }

    pub fn is_idle(&self) -> bool {
        self.unread.is_empty() && self.obstacles.is_idle() && self.fetched.postponed.borrow().is_empty()
    }

    /// The offset by which the whole world has moved in a frame of that many seconds.
    pub fn watch_origin(&mut self, announced: Option<Vec3>, seconds: f32, camera: Option<InstanceId>) -> Option<Vec3> {
        let position = |id| object::<Node3D>(id).filter(is_in_tree).map(|node| vec3(node.get_global_position()));
        let shift = self.origin.update(announced, seconds, camera, position, || self.order.iter().copied())?;
        self.obstacles.forgive_moves();
        self.moving.extend(self.order.iter().map(|&id| (id, self.frame.saturating_sub(FRAMES_TO_REST - 2))));
        Some(shift)
    }

    /// Returns whether the level has gone.
    pub fn update(&mut self, stage: &mut Stage, inbox: &Gd<HazeInbox>) -> bool {
        self.frame += 1;
        self.moving.retain(|_, moved| self.frame - *moved < FRAMES_TO_REST);
        for id in Vec::from_iter(self.moving.keys().copied()) {
            self.look_at(id, None, stage, inbox);
        }
        for (count, reads_shape) in [(TRANSFORMS_PER_FRAME, None), (SHAPES_PER_FRAME, Some(false))] {
            for step in 0..count.min(self.order.len()) {
                self.look_at(
                    self.order[(self.frame as usize * count + step) % self.order.len()],
                    reads_shape,
                    stage,
                    inbox,
                );
            }
        }
        if self.frame.is_multiple_of(FRAMES_BETWEEN_CLEANUPS) {
            self.materials.forget();
            for (mesh, masks) in self.meshes.extract_if(|mesh, _| !mesh.lookup_validity()) {
                masks.into_iter().for_each(|mask| self.obstacles.mesh_removed(Surfaces { mesh, mask }));
            }
        }
        self.build(stage, inbox)
    }

    /// Reads new nodes and builds the world, for one frame's worth of time. Returns whether the level has gone.
    pub fn build(&mut self, stage: &mut Stage, inbox: &Gd<HazeInbox>) -> bool {
        let start = Instant::now();
        while start.elapsed() < TIME_PER_FRAME
            && let Some(id) = self.unread.pop_front()
        {
            self.look_at(id, Some(true), stage, inbox);
        }
        self.fetched.time.take();
        self.fetched.postponed.take().into_iter().for_each(|surfaces| self.obstacles.mesh_changed(surfaces));
        let is_lost = self.obstacles.update(
            stage.world(),
            &mut Host { watched: &self.watched, fetched: &self.fetched },
            IN_BACKGROUND,
        );
        if self.obstacles.is_idle() {
            self.fetched.current.take();
        }
        if !self.unread.is_empty() {
            stage.world().set_incomplete(true);
        }
        is_lost
    }

    /// `reads_shape` holds whether that reading is forced.
    fn look_at(&mut self, id: InstanceId, reads_shape: Option<bool>, stage: &mut Stage, inbox: &Gd<HazeInbox>) {
        let Some(it) = self.watched.get_mut(&id).filter(|it| is_in_tree(&it.node)) else { return };
        let has_new_shape = reads_shape.is_some_and(|is_forced| {
            it.shape.read(&mut it.node, &it.drawer, &mut self.materials, self.frame, is_forced)
        });
        let pose = it.shape.root.as_ref().and_then(|root| root.pose());
        let transform = it.node.is_visible_in_tree().then(|| affine(it.node.get_global_transform()));
        let transform = transform.map(|own| pose.map_or(own, |pose| own * pose)).filter(Affine3A::is_finite);
        let old = std::mem::replace(&mut it.transform, transform);
        if old != transform && old.is_some() {
            self.moving.insert(id, self.frame);
        }
        if old != transform || reads_shape.is_some() {
            let placed = |((bounds, center, offset), transform): ((Bounds, Vec3, f32), Affine3A)| Transparent {
                bounds: bounds.transformed(&transform),
                center: transform.transform_point3(center),
                offset,
            };
            match it.shape.transparent.zip(transform).map(placed) {
                Some(transparent) => self.transparent.insert(id, transparent),
                None => self.transparent.remove(&id),
            };
        }
        if old == transform && !has_new_shape {
            return;
        }
        let pieces = &it.shape.pieces;
        (pieces.len()..it.reported).for_each(|piece| self.obstacles.remove((id, piece), stage.world()));
        (0..pieces.len()).for_each(|piece| self.obstacles.touch((id, piece)));
        it.reported = pieces.len();
        for (shape, _) in pieces.iter().filter(|_| has_new_shape) {
            if let SolidShape::Mesh(Surfaces { mesh, mask }) = *shape {
                self.meshes.entry(mesh).or_insert_with(|| listen_to(mesh, inbox)).insert(mask);
            }
        }
    }
}

fn listen_to(id: InstanceId, inbox: &Gd<HazeInbox>) -> HashSet<u64> {
    let callable = inbox.callable("on_mesh_changed").bind(vslice![id]);
    if let Some(mut mesh) = object::<Mesh>(id).filter(|mesh| !mesh.is_connected("changed", &callable)) {
        mesh.connect("changed", &callable);
    }
    HashSet::new()
}

struct Host<'a> {
    watched: &'a HashMap<InstanceId, Watched>,
    fetched: &'a Fetched,
}

impl MeshHost<Key, Surfaces> for Host<'_> {
    fn solid(&mut self, (id, piece): Key) -> Option<Solid<Surfaces>> {
        let it = self.watched.get(&id)?;
        let &(shape, local) = it.shape.pieces.get(piece)?;
        Some(Solid { shape, transform: it.transform? * local, casts_shadows: it.shape.casts_shadows })
    }

    fn exists(&self, (id, piece): Key) -> bool {
        self.watched.get(&id).is_some_and(|it| piece < it.reported)
    }

    fn is_loaded(&self, surfaces: Surfaces) -> bool {
        surfaces.mesh.lookup_validity()
    }

    fn triangles(&self, surfaces: Surfaces) -> Result<impl Triangles, MeshProblem> {
        let Fetched { current, time, postponed } = self.fetched;
        if let Some((_, data)) = current.borrow().as_ref().filter(|(known, _)| *known == surfaces) {
            return Ok(Indexed(data.clone()));
        }
        let (mesh, start) = (object::<Mesh>(surfaces.mesh).ok_or(MeshProblem::NotLoaded)?, Instant::now());
        if time.get() > TIME_PER_FRAME {
            postponed.borrow_mut().push(surfaces);
            return Err(MeshProblem::NotLoaded);
        }
        let data = Rc::new(meshes::read(&mesh, surfaces.mask, false));
        time.set(time.get() + start.elapsed());
        current.replace(Some((surfaces, data.clone())));
        Ok(Indexed(data))
    }
}

struct Indexed(Rc<MeshData>);

impl Triangles for Indexed {
    fn count(&self) -> usize {
        self.0.indices.len() / 3
    }

    fn get(&self, index: usize) -> [Vec3; 3] {
        let position = |corner: usize| self.0.positions.get(*self.0.indices.get(3 * index + corner)? as usize).copied();
        [0, 1, 2].map(|corner| position(corner).unwrap_or(Vec3::NAN))
    }
}
