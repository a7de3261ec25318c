//! Notices when a game moves its whole world, so that trails move with it.

use bevy::prelude::*;

use crate::components::HazeStyle;
use crate::looks::HazeStage;
use crate::objects::Objects;
use crate::world::Obstacles;

/// A camera that jumps farther than this many metres may have been moved with the world.
const LEAST_SHIFT: f32 = 8.0;
/// This many meshes and effects, from all over the game, are asked whether they have made the same jump.
const WITNESSES: usize = 32;
/// Choosing them looks at every entity, so a large game keeps them for this many frames.
const FRAMES_IN_OFFICE: u32 = 64;

#[derive(Default)]
pub(crate) struct LastFrame {
    camera: Option<(Entity, Vec3)>,
    witnesses: Vec<(Entity, Vec3)>,
    frames_in_office: u32,
}

type Witness = Or<(With<Mesh3d>, With<HazeStyle>)>;

/// What nearly all of the `steps` have in common with the camera's. Each may have walked a little too.
fn shared_jump(camera: Vec3, steps: &[Vec3]) -> Option<Vec3> {
    let mut alike: Vec<Vec3> = steps.iter().copied().filter(|step| step.distance(camera) < LEAST_SHIFT / 2.0).collect();
    alike.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
    alike.get(alike.len() / 2).copied().filter(|_| 10 * alike.len() >= 9 * steps.len())
}

pub(crate) fn follow(
    mut stage: ResMut<HazeStage>,
    mut obstacles: ResMut<Obstacles>,
    mut objects: ResMut<Objects>,
    mut last: Local<LastFrame>,
    cameras: Query<(Entity, &GlobalTransform), With<Camera3d>>,
    witnesses: Query<(Entity, &GlobalTransform), Witness>,
) {
    let place = |(entity, transform): (Entity, &GlobalTransform)| (entity, transform.translation());
    let same_camera = last.camera.and_then(|(entity, _)| cameras.get(entity).ok().map(place));
    let step = same_camera.zip(last.camera).map_or(Vec3::ZERO, |(now, before)| now.1 - before.1);
    if step.length() > LEAST_SHIFT {
        let step_of = |&(entity, before): &(Entity, Vec3)| Some(witnesses.get(entity).ok()?.1.translation() - before);
        let steps: Vec<Vec3> = last.witnesses.iter().filter_map(step_of).collect();
        if shared_jump(step, &steps).is_some_and(|jump| stage.0.shift(jump).is_ok()) {
            obstacles.forgive_moves();
            objects.revisit_all();
        }
    }
    last.camera = same_camera.or_else(|| cameras.iter().next().map(place));
    last.frames_in_office += 1;
    last.witnesses
        .retain_mut(|(entity, before)| witnesses.get(*entity).map(|(_, now)| *before = now.translation()).is_ok());
    if last.witnesses.len() < WITNESSES || last.frames_in_office >= FRAMES_IN_OFFICE {
        let all = witnesses.iter();
        let spacing = (all.len() / WITNESSES).max(1);
        last.witnesses.clear();
        last.witnesses.extend(all.step_by(spacing).map(place));
        last.frames_in_office = 0;
    }
}
