//! Shafts for a game's own sun and level, with no file. The level's openings are found a little in each frame, from
//! the camera outward, and again only where it has changed.

use glam::Vec3;
use hashbrown::HashMap;
use hazer::{
    Air, Bounds, Effect, EffectId, Mesh, MeshData, ObjectId, Opening, OpeningId, Placement, Stage, StageError, World,
};
use hazer_bake::{Finding, Pane, Search};

use crate::executor::Executor;
use crate::level_changes::LevelChanges;

/// Openings are looked for within this many metres of the camera.
const RANGE: f32 = 150.0;
/// The search's last step of a frame runs to its end, which can take as long again.
const WORK_PER_FRAME: usize = Search::WORK_PER_MILLISECOND * 3 / 4;
/// In metres: the length that the dust is made for, and the longest shaft.
const TYPICAL_LENGTH: f32 = 7.0;
const REACH: f32 = 120.0;
/// The object must hold every opening, wherever the world has it.
const EVERYWHERE: f32 = 1e6;
/// This many openings are given their density anew in a frame, and only if that has changed by the second fraction.
const DENSITIES_PER_FRAME: usize = 8;
const MIN_DENSITY_CHANGE: f32 = 0.02;

/// The shafts of one sun in a stage's world.
pub struct SunShafts {
    staged: Option<(EffectId, ObjectId)>,
    search: Search,
    changes: LevelChanges,
    /// Each of its openings, as it was found.
    found: HashMap<OpeningId, Pane>,
    /// Those as they are at one revision of the level, with their ids.
    current: (Vec<Pane>, Vec<OpeningId>),
    revision: u64,
    /// How many of those, from the first on, may have a density that is out of date.
    outdated: usize,
}

impl Default for SunShafts {
    fn default() -> Self {
        let mut search = Search::new(1.0);
        search.range = RANGE;
        let (changes, found, current) = Default::default();
        Self { staged: None, search, changes, found, current, revision: 0, outdated: 0 }
    }
}

impl SunShafts {
    /// Removes the shafts and forgets their level. Call it while there is no such sun, and when the level has gone.
    pub fn clear(&mut self, stage: &mut Stage) {
        if let Some((effect, _)) = self.staged {
            stage.remove_effect(effect);
            self.found.keys().for_each(|&id| stage.world().remove_opening(id));
            *self = Self::default();
        }
    }

    /// Whether it has searched all that is near the camera.
    pub fn is_idle(&self) -> bool {
        self.search.is_idle() && self.outdated == 0
    }

    /// The same, and no new part of the level is still waiting to come to rest.
    pub fn is_settled(&self) -> bool {
        self.is_idle() && self.changes.is_idle()
    }

    /// Does a frame's work, for a camera at `eye` and sunlight that travels in `direction`. That takes about a
    /// millisecond while there is something to search. The shafts take all of `style` but its transform.
    pub fn update(
        &mut self,
        stage: &mut Stage,
        eye: Vec3,
        direction: Vec3,
        style: Placement,
        executor: Executor,
    ) -> Result<(), StageError> {
        let mut work = if executor.is_blocking() { usize::MAX } else { WORK_PER_FRAME };
        self.search.sun = Some(direction);
        self.search.set_center(eye);
        self.changes.update(stage.world_ref(), executor.is_blocking(), &mut work, |bounds| self.search.add(bounds));
        self.advance(stage, work, if executor.is_blocking() { usize::MAX } else { DENSITIES_PER_FRAME });
        self.show(stage, Placement { transform: Placement::default().transform, ..style })
    }

    /// Searches for another frame's worth of time. A loading screen may call it many times in a frame.
    pub fn search_more(&mut self, stage: &mut Stage) {
        self.advance(stage, WORK_PER_FRAME, DENSITIES_PER_FRAME);
    }

    fn advance(&mut self, stage: &mut Stage, mut work: usize, max_densities: usize) {
        if self.is_idle() {
            return;
        }
        self.follow_level(stage.world_ref());
        while let Some(finding) = self.search.run(stage.world_ref(), &self.current.0, &mut work) {
            match finding {
                Finding::Pane(pane) => self.add(stage.world(), pane),
                Finding::Changed(bounds) => self.check(stage.world(), &bounds, &mut work),
            }
        }
        self.renew_densities(stage.world(), max_densities);
    }

    fn follow_level(&mut self, world: &World) {
        if std::mem::replace(&mut self.revision, world.level_revision()) != self.revision {
            let openings =
                world.openings().filter_map(|(id, _, motion)| Some((self.found.get(&id)?.moved(&motion), id)));
            self.current = openings.unzip();
            self.outdated = self.outdated.min(self.current.0.len());
            if self.found.len() > self.current.1.len() {
                self.found = self.current.1.iter().filter_map(|id| self.found.remove_entry(id)).collect();
            }
        }
    }

    fn add(&mut self, world: &mut World, pane: Pane) {
        let Pane { frame_depth, length, owner, .. } = pane;
        self.current.0.push(pane.clone());
        let density = hazer_bake::pane_density(&pane, &self.current.0);
        let opening = Opening { corners: pane.corners.clone(), frame_depth, length, density };
        let Some(id) = owner.and_then(|owner| world.add_opening(owner, opening).ok()) else {
            self.current.0.pop();
            return;
        };
        self.current.1.push(id);
        self.found.insert(id, pane);
        self.outdated = self.current.0.len();
    }

    /// Removes the openings within those bounds that no longer lead into a room.
    fn check(&mut self, world: &mut World, bounds: &Bounds, work: &mut usize) {
        /// About the rays of one check.
        const WORK_PER_PANE: usize = 150;
        for index in (0..self.current.0.len()).rev() {
            let pane = &self.current.0[index];
            if bounds.distances_from(pane.center().into())[0] == 0.0 {
                *work = work.saturating_sub(WORK_PER_PANE);
                if !pane.holds(world) {
                    let id = self.current.1.swap_remove(index);
                    self.current.0.swap_remove(index);
                    self.found.remove(&id);
                    world.remove_opening(id);
                    self.outdated = self.current.0.len();
                }
            }
        }
    }

    fn renew_densities(&mut self, world: &mut World, count: usize) {
        let (panes, ids) = &self.current;
        let range = self.outdated.saturating_sub(count)..self.outdated;
        self.outdated = range.start;
        for index in range {
            let density = hazer_bake::pane_density(&panes[index], panes);
            if world.opening(ids[index]).is_some_and(|old| (density / old.density - 1.0).abs() > MIN_DENSITY_CHANGE) {
                world.set_opening_density(ids[index], density);
            }
        }
    }

    fn show(&mut self, stage: &mut Stage, style: Placement) -> Result<(), StageError> {
        let effect = match self.staged {
            Some((_, object)) if stage.placement(object) == Some(&style) => return Ok(()),
            Some((_, object)) if stage.placement(object).is_some() => return stage.set_placement(object, style),
            // The game has cleared the stage.
            Some((effect, _)) => effect,
            None => stage.add_effect(effect())?,
        };
        self.staged = Some((effect, stage.spawn(effect, style)?));
        Ok(())
    }
}

/// The light of the world's openings, each of which has its own density.
fn effect() -> Effect {
    let data = MeshData {
        positions: [-Vec3::ONE, Vec3::ONE, Vec3::X].map(|corner| corner * EVERYWHERE).into(),
        indices: vec![0, 1, 2],
        air: Some(Air::Openings { length: TYPICAL_LENGTH, reach: REACH }),
        ..MeshData::default()
    };
    Effect::new(hazer_bake::sun_material(Vec3::ONE, 1.0), Mesh::new(data).expect("it is one triangle"))
}
