//! A world's `Haze3D` nodes, as the stage's objects.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use hashbrown::{HashMap, HashSet};
use hazer::{Air, Placement, Plane, Preset, Stage, StageError};
use hazer_runtime::{Life, Look, Looks, Objects, Wanted};

use super::assets::{Asset, Assets, Source};
use crate::convert::{drawn_transform, is_in_tree, linear, vec3};
use crate::files::{Contents, HazeEffect};
use crate::nodes::{Haze3D, Keys, unknown_preset};

/// In the editor, a burst plays again after this many seconds.
const PAUSE_BETWEEN_PREVIEWS: f64 = 0.6;

/// A node, and the index of one of its objects.
type Key = (InstanceId, usize);

/// A stage, with the looks of its effects.
#[derive(Default)]
pub struct Staging {
    pub stage: Stage,
    pub looks: Looks<Asset>,
    pub assets: Assets,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    /// What cannot be drawn yet waits, so that no first frame is lost.
    Running,
    /// The game sets the time, so nothing waits.
    Scripted,
}

enum Shown {
    Nothing,
    Preset(Preset),
    File(InstanceId, Arc<Contents>),
}

struct Member {
    node: Gd<Haze3D>,
    /// `None` while its node has a file.
    preset: Option<StringName>,
    shown: Shown,
    /// As they were last reported.
    keys: Option<Keys>,
    transform: Affine3A,
    is_visible: bool,
    /// On the stage's clock.
    born: f64,
    /// Its time stands still until all of it can be drawn.
    is_waiting: bool,
    /// For each of its objects.
    has_ended: Vec<bool>,
    /// The colour that its light was last given. One that differs has been set by the game.
    light_color: Color,
}

#[derive(Default)]
pub struct Effects {
    members: HashMap<InstanceId, Member>,
    /// Those that may have changed, or may change with no word from their nodes.
    touched: HashSet<InstanceId>,
    /// Those that drive a light.
    driving: HashSet<InstanceId>,
    objects: Objects<Key, Asset>,
}

impl Staging {
    pub fn warm_up(&mut self, preset: Preset) {
        self.looks.id(Look::Preset(preset), &mut self.stage);
    }

    pub fn warm_up_file(&mut self, resource: &Gd<HazeEffect>) {
        let (id, Some(contents)) = (resource.instance_id(), resource.bind().contents().cloned()) else { return };
        self.assets.follow(id, &contents, &mut self.looks);
        (0..contents.effects.len())
            .for_each(|index| _ = self.looks.id(Source::File(id, index).look(None, 1.0), &mut self.stage));
    }
}

impl Effects {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn add(&mut self, node: Gd<Haze3D>, now: f64) {
        self.touched.insert(node.instance_id());
        self.members.entry(node.instance_id()).or_insert_with(|| Member {
            node,
            preset: None,
            shown: Shown::Nothing,
            keys: None,
            transform: Affine3A::NAN,
            is_visible: false,
            born: now,
            is_waiting: true,
            has_ended: Vec::new(),
            light_color: Color::WHITE,
        });
    }

    pub fn remove(&mut self, id: InstanceId, staging: &mut Staging) {
        if let Some(mut member) = self.members.remove(&id) {
            self.touched.remove(&id);
            self.driving.remove(&id);
            member.withdraw(id, &mut self.objects, staging);
        }
    }

    /// Whether none of them is held by the tree's pause.
    pub fn all_can_process(&self) -> bool {
        !self.members.is_empty() && self.members.values().all(|it| is_in_tree(&it.node) && it.node.can_process())
    }

    /// The resources that they show.
    pub fn files(&self) -> impl Iterator<Item = Gd<HazeEffect>> {
        let nodes = self.members.values().map(|member| &member.node).filter(|node| node.is_instance_valid());
        nodes.filter_map(|node| node.bind().source().1.cloned())
    }

    pub fn has_baked_shafts(&self) -> bool {
        let is_baked = |part: &hazer::Part| matches!(part.mesh.data().air, Some(Air::Sun { .. }));
        self.members.values().any(|member| {
            matches!(&member.shown, Shown::File(_, file) if file.effects.iter().flat_map(|it| &it.parts).any(is_baked))
        })
    }

    /// Whether any has been given another look since it was last reported.
    pub fn has_news(&self) -> bool {
        self.touched.iter().map(|id| &self.members[id]).filter(|member| member.node.is_instance_valid()).any(|member| {
            let node = member.node.bind();
            member.new_source(&node).is_some() || member.keys.is_some_and(|keys| keys != node.keys())
        })
    }

    pub fn touch(&mut self, id: InstanceId) {
        self.touched.extend(self.members.contains_key(&id).then_some(id));
    }

    pub fn touch_all(&mut self) {
        self.touched.extend(self.members.keys());
    }

    /// Reports those that have changed.
    pub fn report(&mut self, staging: &mut Staging, clock: Clock) {
        self.touched.retain(|&id| {
            let Some(member) = self.members.get_mut(&id).filter(|member| is_in_tree(&member.node)) else {
                return false;
            };
            if member.node.bind().driven_light().is_some() {
                self.driving.insert(id)
            } else {
                self.driving.remove(&id)
            };
            let before = member.transform;
            if let Err(error) = member.report(id, &mut self.objects, staging, clock) {
                log::error!("{}: {error}", member.node.get_path());
            }
            // An interpolated node glides on without a notification.
            member.is_waiting || (member.transform != before && member.transform.is_finite())
        });
    }

    /// Starts what has become ready, ends what is over, and drives lights. Call it after [`Looks::update`].
    pub fn advance(&mut self, staging: &mut Staging) {
        let is_preview = Engine::singleton().is_editor_hint();
        self.objects.start_waiting(&mut staging.stage, &staging.looks);
        let mut ended = Vec::new();
        self.objects.take_ended(&staging.stage, |it| ended.push(it));
        for it in ended {
            let (id, index) = it.key;
            let Some(member) = self.members.get_mut(&id).filter(|member| member.node.is_instance_valid()) else {
                continue;
            };
            member.has_ended[index] = true;
            let life = member.keys.and_then(|keys| keys.life);
            if member.has_ended.contains(&false) || !(it.is_news || life == Some(Life::OutThenRemove)) {
                continue;
            }
            if is_preview {
                member.withdraw(id, &mut self.objects, staging);
                member.born = staging.stage.time() + PAUSE_BETWEEN_PREVIEWS;
                self.touched.insert(id);
            } else {
                member.node.bind_mut().finish(it.is_spent && life != Some(Life::Out));
                // That has turned it off, which is no news to the stage.
                member.keys.iter_mut().for_each(|keys| keys.life = Some(Life::Out));
            }
        }
        // The editor would save what a light has been given.
        for &id in self.driving.iter().filter(|_| !is_preview) {
            if let Some(member) = self.members.get_mut(&id).filter(|member| member.node.is_instance_valid()) {
                member.drive_light(&staging.stage, self.objects.object((id, 0)).unwrap_or_default());
            }
        }
    }
}

impl Member {
    fn withdraw(&mut self, id: InstanceId, objects: &mut Objects<Key, Asset>, staging: &mut Staging) {
        for index in 0..std::mem::take(&mut self.has_ended).len() {
            objects.set((id, index), None, &mut staging.stage, &mut staging.looks).expect("nothing is placed");
        }
        (self.keys, self.is_waiting) = (None, true);
    }

    /// What its node shows now, if that is news.
    fn new_source(&self, node: &Haze3D) -> Option<Shown> {
        let (preset, resource) = node.source();
        let Some(resource) = resource else {
            let named = || Preset::named(&preset.to_string()).map_or(Shown::Nothing, Shown::Preset);
            return (self.preset.as_ref() != Some(preset)).then(named);
        };
        match (resource.bind().contents(), &self.shown) {
            (Some(new), Shown::File(_, old)) if Arc::ptr_eq(new, old) => None,
            (None, Shown::Nothing) if self.preset.is_none() => None,
            (new, _) => Some(new.map_or(Shown::Nothing, |new| Shown::File(resource.instance_id(), new.clone()))),
        }
    }

    fn report(
        &mut self,
        id: InstanceId,
        objects: &mut Objects<Key, Asset>,
        staging: &mut Staging,
        clock: Clock,
    ) -> Result<(), StageError> {
        let (mut handle, now) = (self.node.clone(), staging.stage.time());
        let mut node = handle.bind_mut();
        let (keys, source) = (node.keys(), self.new_source(&node));
        let has_jumped = std::mem::take(&mut node.has_jumped);
        if source.is_some() {
            let (preset, resource) = node.source();
            self.preset = resource.is_none().then(|| preset.clone());
            if matches!(source, Some(Shown::Nothing)) && resource.is_none() && !preset.is_empty() {
                log::error!("{}: {}", self.node.get_path(), unknown_preset(preset));
            }
        }
        drop(node);

        let is_out = |keys: Keys| matches!(keys.life, Some(Life::Out | Life::OutThenRemove));
        let is_over = !self.has_ended.contains(&false) && self.keys.is_some_and(is_out) && !is_out(keys);
        let is_other = source
            .as_ref()
            .is_some_and(|new| !matches!((new, &self.shown), (_, Shown::Nothing)) && !self.continues_as(new));
        if is_over || is_other || self.keys.is_some_and(|old| old.restarts != keys.restarts) {
            self.withdraw(id, objects, staging);
            self.born = now;
        }
        let has_changed = self.keys != Some(keys) || self.is_waiting || source.is_some();
        if let Some(source) = source {
            if let Shown::File(resource, contents) = &source {
                staging.assets.follow(*resource, contents, &mut staging.looks);
            }
            self.shown = source;
        }
        let placed = (drawn_transform(self.node.upcast_mut()), self.node.is_visible_in_tree());
        let has_moved = placed != (self.transform, self.is_visible);
        (self.transform, self.is_visible) = placed;
        if !(has_changed || has_moved) || (self.is_waiting && clock == Clock::Running && self.born > now) {
            return Ok(());
        }
        if self.keys.is_some_and(is_out) && !is_out(keys) {
            self.has_ended.fill(false);
        }
        self.keys = Some(keys);
        self.place(id, has_jumped, objects, staging, clock)
    }

    /// A file that has been saved goes on as it was, unless it has other objects now.
    fn continues_as(&self, new: &Shown) -> bool {
        matches!((&self.shown, new), (Shown::File(a, old), Shown::File(b, new)) if a == b && old.objects.len() == new.objects.len())
    }

    fn place(
        &mut self,
        id: InstanceId,
        has_jumped: bool,
        objects: &mut Objects<Key, Asset>,
        Staging { stage, looks, assets }: &mut Staging,
        clock: Clock,
    ) -> Result<(), StageError> {
        let Some(keys) = self.keys else { return Ok(()) };
        let (mut tint, was_waiting) = (linear(keys.color), std::mem::take(&mut self.is_waiting));
        let single;
        let (listed, file) = match &self.shown {
            Shown::Nothing => return Ok(()),
            Shown::Preset(preset) => {
                let fire;
                (fire, tint) = preset.tinted(tint);
                single = [(0, Placement::default())];
                (&single[..], Err(fire.map_or(Source::Preset(*preset), Source::TintedFire)))
            }
            Shown::File(resource, contents) => (&contents.objects[..], Ok((*resource, contents))),
        };
        if was_waiting && clock == Clock::Running {
            self.born = stage.time();
        }
        self.has_ended.resize(listed.len(), false);
        let space = self.transform * Affine3A::from_scale(Vec3::splat(keys.size));
        for (index, &(effect, own)) in listed.iter().enumerate() {
            let source = file.map_or_else(|source| source, |(resource, _)| Source::File(resource, effect));
            let (look, own) = (source.look(keys.mesh, keys.speed), own.moved_by(space));
            let given =
                keys.contacts.into_iter().flatten().filter_map(|it| Plane::new(vec3(it.center()), vec3(it.normal)));
            let mut contacts = given.chain(own.contacts.into_iter().flatten());
            let mut placement = Placement {
                tint: hazer::Color(own.tint.0 * tint.0),
                intensity: own.intensity * keys.intensity,
                strength: own.strength * keys.strength.clamp(0.0, 1.0),
                phase: keys.phase.map(|phase| phase + own.phase.unwrap_or(0.0)).or(own.phase),
                order: own.order + keys.order,
                contacts: std::array::from_fn(|_| contacts.next()),
                finds_walls: own.finds_walls && keys.finds_walls,
                layers: if self.is_visible { keys.layers.into() } else { 0 },
                start: own.start.map(|start| start + self.born),
                stop: own.stop.map(|stop| stop + self.born),
                ..own
            };
            if clock == Clock::Scripted {
                let is_burst =
                    |effect: hazer::Effect| effect.parts.iter().any(|it| it.material.common().life.duration.is_some());
                let staged = looks.id(look, stage);
                if if looks.is_ready(look) {
                    stage.is_burst(staged)
                } else {
                    assets.plain_effect(source).is_some_and(is_burst)
                } {
                    placement.start.get_or_insert(self.born);
                }
            }
            objects.set((id, index), Some(Wanted { look, placement, life: keys.life, has_jumped }), stage, looks)?;
            let path = file.ok().and_then(|(_, contents)| contents.paths.get(&index));
            if let Some((object, path)) = objects.object((id, index)).zip(path) {
                stage.set_path(object, Some(path.moved_by(space, self.born)))?;
            }
            let is_timed = own.start.or(own.stop).is_some() || path.is_some();
            self.is_waiting |= was_waiting && is_timed && !looks.is_ready(look);
        }
        Ok(())
    }

    fn drive_light(&mut self, stage: &Stage, object: hazer::ObjectId) {
        let Some((mut light, energy)) = self.node.bind().driven_light() else { return };
        light
            .set_param(godot::classes::light_3d::Param::ENERGY, energy * hazer_runtime::driven_fraction(stage, object));
        if let Some(color) = stage.light_color(object).filter(|_| light.get_color() == self.light_color) {
            self.light_color = Color::from_rgb(color.x, color.y, color.z).linear_to_srgb();
            light.set_color(self.light_color);
        }
    }
}
