//! Shafts for a game's own sun and level, with no file. The level's openings are found in the
//! background, and again when it has changed.

use std::pin::Pin;

use bevy::camera::visibility::RenderLayers;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::futures_lite::future::yield_now;
use bevy::tasks::{AsyncComputeTaskPool, block_on};
use hazer::scene::level::{LevelMesh, LevelVertex};
use hazer::stage::PreparedEffect;
use hazer::{Air, ColorSpace, Effect, EffectId, Level, ObjectId, Placement, Stage};
use hazer_bake::{BakeError, Occluders, Search};

use crate::assets::HazeEffect;
use crate::components::to_hazer;
use crate::looks::{HazeStage, Looks};
use crate::objects::Objects;

/// A level is searched once it has held still for this many frames, or has changed for ten times as many.
const QUIET_FRAMES: u32 = 20;

/// Gives the level shafts of this entity's [`DirectionalLight`], wherever that shines into a building.
/// They follow its direction, colour and brightness, and take the shadows of what moves in them.
///
/// Finding the openings takes a second or so, in the background. A spawned scene with baked shafts saves that,
/// and takes over: its root's [`HazeStyle`](crate::HazeStyle) then tunes them.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Default, PartialEq)]
#[require(DirectionalLight)]
pub struct SunShafts {
    /// Multiplies how dusty the air is.
    pub intensity: f32,
    /// Multiplies the light's colour.
    pub tint: Color,
}

impl Default for SunShafts {
    fn default() -> Self {
        Self { intensity: 1.0, tint: Color::WHITE }
    }
}

struct Found {
    effect: Result<PreparedEffect, BakeError>,
    panes: usize,
    triangles: usize,
}

type Searching = SyncCell<Pin<Box<dyn Future<Output = Found> + Send>>>;

#[derive(Resource, Default)]
pub(crate) struct Shafts {
    staged: Option<(EffectId, ObjectId)>,
    searching: Option<Searching>,
    /// The level's revision: that was last searched, and that the last frame had.
    searched: u64,
    seen: u64,
    quiet_frames: u32,
    outdated_frames: u32,
    /// Of the search that is on show.
    panes: usize,
    triangles: usize,
    /// The direction that the look is made for. It stays, so that no later search changes the look.
    first_sun: Option<Vec3>,
}

async fn search(triangles: impl Iterator<Item = [Vec3; 3]>, sun: Vec3) -> Found {
    let vertices: Vec<_> = triangles.flatten().map(|corner| LevelVertex::new(corner, Vec3::ZERO, Vec2::ZERO)).collect();
    let triangles = vertices.len() / 3;
    let level = Level {
        meshes: vec![LevelMesh { indices: (0..vertices.len() as u32).collect(), vertices, ..default() }],
        ..default()
    };
    let Some(occluders) = Occluders::new(&level) else {
        return Found { effect: Err(BakeError::Empty), panes: 0, triangles };
    };
    let mut search = Search::new(Some(sun));
    while search.steps_left() > 0 {
        yield_now().await;
        search.step(&occluders);
    }
    let light = search.finish(&occluders, &default(), false, &mut Vec::new());
    let panes = light.as_ref().map_or(0, |light| light.solids);
    let effect =
        light.and_then(|light| Ok(PreparedEffect::new(Effect::new(light.material, light.mesh), ColorSpace::Linear)?));
    Found { effect, panes, triangles }
}

pub(crate) fn follow(
    mut shafts: ResMut<Shafts>,
    mut stage: ResMut<HazeStage>,
    mut objects: ResMut<Objects>,
    looks: Res<Looks>,
    effects: Res<Assets<HazeEffect>>,
    suns: Query<(&SunShafts, &GlobalTransform, Option<&RenderLayers>)>,
) {
    let (shafts, stage) = (&mut *shafts, &mut stage.0);
    let is_baked = || {
        looks
            .assets_in_use(stage)
            .filter_map(|asset| effects.get(asset))
            .flat_map(|effect| &effect.parts)
            .any(|part| matches!(part.mesh.data().air, Some(Air::Sun { .. })))
    };
    let Some((wanted, transform, layers)) = suns.iter().next().filter(|_| !is_baked()) else {
        shafts.show(stage, None);
        *shafts = default();
        return;
    };
    if shafts.is_due(stage.world(), looks.prepares_at_once) {
        let work = search(stage.world().level_triangles(), *shafts.first_sun.get_or_insert(*transform.forward()));
        shafts.searching = Some(SyncCell::new(if looks.prepares_at_once {
            Box::pin(std::future::ready(block_on(work)))
        } else if cfg!(target_arch = "wasm32") {
            // A browser has no other thread, so each frame takes one step.
            Box::pin(work)
        } else {
            Box::pin(AsyncComputeTaskPool::get().spawn(work))
        }));
    }
    if let Some(found) = shafts.searching.as_mut().and_then(|searching| check_ready(searching.get())) {
        shafts.take_in(stage, found);
    }
    if let Some((_, object)) = shafts.staged {
        // It has moved if the world's origin has.
        let transform = stage.placement(object).map_or_else(default, |placement| placement.transform);
        let placement = Placement {
            transform,
            tint: to_hazer(wanted.tint),
            intensity: wanted.intensity,
            layers: objects.layers.claim(layers),
            ..default()
        };
        if stage.placement(object) != Some(&placement)
            && let Err(error) = stage.set_placement(object, placement)
        {
            error_once!("SunShafts: {error}");
        }
    }
}

impl Shafts {
    fn is_due(&mut self, world: &hazer::World, at_once: bool) -> bool {
        let revision = world.level_revision();
        let is_quiet = std::mem::replace(&mut self.seen, revision) == revision;
        self.quiet_frames = if is_quiet { self.quiet_frames.saturating_add(1) } else { 0 };
        if self.searching.is_some() || self.searched == revision {
            return false;
        }
        self.outdated_frames += 1;
        // A lift that never rests must not keep the search running.
        let has_grown =
            self.outdated_frames.is_multiple_of(10 * QUIET_FRAMES) && world.level_triangle_count() != self.triangles;
        let is_overdue = has_grown || (self.searched == 0 && at_once);
        let is_due = self.quiet_frames >= QUIET_FRAMES || is_overdue;
        if is_due {
            (self.searched, self.outdated_frames) = (revision, 0);
        }
        is_due
    }

    fn take_in(&mut self, stage: &mut Stage, Found { effect, panes, triangles }: Found) {
        self.searching = None;
        // A gate that has closed puts out its own shaft, and must find that there when it opens.
        if triangles == self.triangles && panes < self.panes {
            return;
        }
        (self.panes, self.triangles) = (panes, triangles);
        self.show(stage, effect.inspect_err(|error| info_once!("SunShafts shows nothing yet: {error}")).ok());
    }

    fn show(&mut self, stage: &mut Stage, effect: Option<PreparedEffect>) {
        match (self.staged, effect) {
            (Some((id, object)), Some(effect)) => {
                _ = stage.replace_prepared(id, effect).and(stage.set_placement(object, default()))
            }
            (Some((id, _)), None) => {
                stage.remove_effect(id);
                self.staged = None;
            }
            (None, Some(effect)) => {
                let id = stage.add_prepared(effect).expect("both are linear");
                self.staged = stage.spawn(id, default()).ok().map(|object| (id, object));
            }
            (None, None) => {}
        }
    }
}
