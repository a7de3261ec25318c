//! Turns the game's meshes into the world's, a little each frame.

use std::collections::VecDeque;

use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use hazer::WorldMesh;
use hazer::world::WorldMeshBuilder;

/// A mesh that changes all the time, as water does, is read again no sooner than after this many frames.
const FRAMES_BETWEEN_READINGS: u32 = 30;

#[derive(Default)]
struct Shape {
    /// The last version that was finished.
    mesh: Option<WorldMesh>,
    is_queued: bool,
    /// It has changed since its last reading began.
    is_outdated: bool,
    read_in_frame: u32,
}

struct Reading {
    id: AssetId<Mesh>,
    builder: WorldMeshBuilder,
    /// The triangles that are still to be added.
    left: std::ops::Range<usize>,
}

#[derive(Default)]
pub(super) struct Shapes {
    known: HashMap<AssetId<Mesh>, Shape>,
    queue: VecDeque<AssetId<Mesh>>,
    reading: Option<Reading>,
    outdated: Vec<AssetId<Mesh>>,
    frame: u32,
}

impl Shapes {
    /// A mesh, if it is ready. The first call asks for it.
    pub fn find(&mut self, id: AssetId<Mesh>) -> Option<&WorldMesh> {
        let shape = self.known.entry(id).or_insert_with(|| {
            self.queue.push_back(id);
            Shape { is_queued: true, ..default() }
        });
        shape.mesh.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.reading.is_some() || !self.queue.is_empty()
    }

    pub fn follow(&mut self, event: &AssetEvent<Mesh>) {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                if let Some(shape) = self.known.get_mut(&id).filter(|shape| !shape.is_outdated) {
                    shape.is_outdated = true;
                    self.outdated.push(id);
                }
            }
            AssetEvent::Unused { id } => _ = self.known.remove(&id),
            _ => {}
        }
    }

    /// Works for as long as `work` lasts. Returns the meshes of which there is news.
    pub fn advance(&mut self, meshes: &Assets<Mesh>, work: &mut usize) -> Vec<AssetId<Mesh>> {
        self.frame = self.frame.wrapping_add(1);
        self.queue_outdated();
        let mut news = Vec::new();
        while *work > 0 {
            let Some(id) = self.reading.as_ref().map(|reading| reading.id).or_else(|| self.queue.pop_front()) else {
                break;
            };
            let outcome = self.read(id, meshes.get(id), work).transpose();
            let Some(outcome) = outcome else { continue };
            self.reading = None;
            let Some(shape) = self.known.get_mut(&id) else { continue };
            (shape.is_queued, shape.read_in_frame) = (false, self.frame);
            match outcome {
                Ok(mesh) => {
                    if mesh.left_out() > 0 {
                        info_once!(
                            "effects ignore {} triangles of mesh {id}, which have no area or are not finite. Others like them are not reported",
                            mesh.left_out()
                        );
                    }
                    shape.mesh = Some(mesh);
                }
                Err(Problem::NotLoaded) => {}
                Err(Problem::Unreadable(reason)) => {
                    warn_once!("effects do not stop at mesh {id}: {reason}. Others like it are not reported");
                }
            }
            news.push(id);
        }
        news
    }

    fn queue_outdated(&mut self) {
        for id in std::mem::take(&mut self.outdated) {
            let Some(shape) = self.known.get_mut(&id) else { continue };
            let must_wait =
                shape.mesh.is_some() && self.frame.wrapping_sub(shape.read_in_frame) < FRAMES_BETWEEN_READINGS;
            if shape.is_queued || must_wait {
                self.outdated.push(id);
            } else {
                (shape.is_queued, shape.is_outdated) = (true, false);
                self.queue.push_back(id);
            }
        }
    }

    /// Goes on with one mesh. `None` if it is not done yet.
    fn read(&mut self, id: AssetId<Mesh>, mesh: Option<&Mesh>, work: &mut usize) -> Result<Option<WorldMesh>, Problem> {
        /// Starting on a mesh is as much work as this many steps.
        const WORK_PER_MESH: usize = 200;
        let source = || Source::of(mesh.ok_or(Problem::NotLoaded)?);
        let reading = match &mut self.reading {
            Some(reading) => reading,
            none => {
                *work = work.saturating_sub(WORK_PER_MESH);
                let count = source()?.triangle_count();
                let builder =
                    WorldMeshBuilder::new(count).map_err(|invalid| Problem::Unreadable(format!("its {invalid}")))?;
                none.insert(Reading { id, builder, left: 0..count })
            }
        };
        if !reading.left.is_empty() {
            let source = source()?;
            reading.left.start +=
                reading.builder.add(&mut reading.left.clone().map(|index| source.triangle(index)), work);
        }
        Ok(reading.left.is_empty().then(|| reading.builder.build(work)).flatten())
    }
}

enum Problem {
    NotLoaded,
    Unreadable(String),
}

struct Source<'a> {
    positions: &'a [[f32; 3]],
    indices: Option<&'a Indices>,
    topology: PrimitiveTopology,
}

impl<'a> Source<'a> {
    fn of(mesh: &'a Mesh) -> Result<Self, Problem> {
        let gone = |_| Problem::Unreadable("it has left the main world; give it `RenderAssetUsages::default()`".into());
        let positions = mesh
            .try_attribute_option(Mesh::ATTRIBUTE_POSITION)
            .map_err(gone)?
            .and_then(VertexAttributeValues::as_float3);
        Ok(Self {
            positions: positions.ok_or_else(|| Problem::Unreadable("it has no positions of three floats".into()))?,
            indices: mesh.try_indices_option().map_err(gone)?,
            topology: mesh.primitive_topology(),
        })
    }

    fn triangle_count(&self) -> usize {
        let corners = self.indices.map_or(self.positions.len(), Indices::len);
        match self.topology {
            PrimitiveTopology::TriangleList => corners / 3,
            PrimitiveTopology::TriangleStrip => corners.saturating_sub(2),
            _ => 0,
        }
    }

    /// A corner that is out of range is NaN, which the builder leaves out.
    fn triangle(&self, index: usize) -> [Vec3; 3] {
        let corners = match self.topology {
            PrimitiveTopology::TriangleStrip => [index + index % 2, index + 1 - index % 2, index + 2],
            _ => [3 * index, 3 * index + 1, 3 * index + 2],
        };
        let vertex = |corner: usize| match self.indices {
            Some(Indices::U16(indices)) => indices.get(corner).map(|&vertex| usize::from(vertex)),
            Some(Indices::U32(indices)) => indices.get(corner).map(|&vertex| vertex as usize),
            None => Some(corner),
        };
        corners.map(|corner| {
            vertex(corner).and_then(|vertex| self.positions.get(vertex)).map_or(Vec3::NAN, |&position| position.into())
        })
    }
}
