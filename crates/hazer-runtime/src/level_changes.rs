//! Tells which changes to a level can have made an opening for the sun, or ended one.

use glam::Vec3A;
use hashbrown::HashMap;
use hazer::{Bounds, ObstacleId, World};

/// What is smaller than this many metres along two axes is a bullet or debris.
const MIN_SIZE: f32 = 0.45;
/// What is no larger than this matters only if it parts a room from the open air.
const PROP_SIZE: f32 = 3.5;
/// Something that is new or has moved counts once it has held still for this many frames.
const QUIET_FRAMES: u32 = 10;
/// Something new that never rests is searched on its way, at these ages in frames.
const SEARCHES_IN_MOTION: [u32; 3] = [20, 140, 400];
/// With more props than this to look at, a level is being loaded.
const MAX_PROPS: usize = 64;

#[derive(Debug)]
struct Known {
    bounds: Bounds,
    /// Where it last came to rest.
    rested: Option<Bounds>,
    /// The frames in which it appeared, and last moved.
    born: u32,
    moved: u32,
    /// The level's revision, when it was last there.
    revision: u64,
}

#[derive(Debug, Default)]
pub(crate) struct LevelChanges {
    known: HashMap<ObstacleId, Known>,
    /// Those that have not come to rest.
    restless: Vec<ObstacleId>,
    /// Where props have come or gone.
    props: Vec<Bounds>,
    revision: u64,
    frame: u32,
}

impl LevelChanges {
    /// Hands `changed` the bounds that should be searched. With `at_once`, it does not wait for anything to rest.
    pub fn update(&mut self, world: &World, at_once: bool, work: &mut usize, mut changed: impl FnMut(Bounds)) {
        self.frame = self.frame.wrapping_add(1);
        let (frame, mut found) = (self.frame, Vec::new());
        if std::mem::replace(&mut self.revision, world.level_revision()) != self.revision {
            self.compare(world, &mut found);
        }
        self.restless.retain(|id| {
            let Some(known) = self.known.get_mut(id) else { return false };
            let (age, is_new) = (frame.wrapping_sub(known.born), known.rested.is_none());
            let has_rested = frame.wrapping_sub(known.moved) >= QUIET_FRAMES || (at_once && age == 0);
            if has_rested || (is_new && SEARCHES_IN_MOTION.contains(&age)) {
                found.push(known.bounds);
            }
            if has_rested {
                found.extend(known.rested.replace(known.bounds));
            }
            !has_rested
        });
        for bounds in found {
            if bounds.half_size().max_element() > PROP_SIZE / 2.0 { changed(bounds) } else { self.props.push(bounds) }
        }
        if self.props.len() > MAX_PROPS {
            self.props.drain(..).for_each(&mut changed);
        }
        while let Some(bounds) = self.props.pop_if(|_| *work > 0) {
            if hazer_bake::parts_room_from_sky(world, &bounds, work) {
                changed(bounds);
            }
        }
    }

    /// Whether all that is new has been handed on.
    pub fn is_idle(&self) -> bool {
        let is_waiting =
            |known: &Known| known.rested.is_none() && self.frame.wrapping_sub(known.born) < SEARCHES_IN_MOTION[0];
        self.props.is_empty() && !self.restless.iter().filter_map(|id| self.known.get(id)).any(is_waiting)
    }

    /// Notes what has come or moved, and adds where something has gone to `gone`.
    fn compare(&mut self, world: &World, gone: &mut Vec<Bounds>) {
        let (frame, revision) = (self.frame, self.revision);
        let is_large =
            |bounds: &Bounds| (bounds.max - bounds.min).cmpge(Vec3A::splat(MIN_SIZE)).bitmask().count_ones() >= 2;
        for (id, bounds) in world.level_shadow_casters().filter(|(_, bounds)| is_large(bounds)) {
            let known = self.known.entry(id).or_insert_with(|| {
                self.restless.push(id);
                Known { bounds, rested: None, born: frame, moved: frame, revision }
            });
            if known.bounds != bounds && known.rested == Some(known.bounds) && !self.restless.contains(&id) {
                self.restless.push(id);
            }
            known.moved = if known.bounds == bounds { known.moved } else { frame };
            (known.bounds, known.revision) = (bounds, revision);
        }
        gone.extend(self.known.extract_if(|_, known| known.revision != revision).filter_map(|(_, known)| known.rested));
    }
}
