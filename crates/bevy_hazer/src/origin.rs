//! Notices when a game moves its whole world, so that trails move with it.

use bevy::prelude::*;

use crate::components::HazeStyle;
use crate::looks::HazeStage;
use crate::world::Obstacles;

/// A camera that jumps farther than this many metres may have been moved with the world.
const LEAST_SHIFT: f32 = 8.0;
/// This many meshes and effects are asked whether they have moved too.
const WITNESSES: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct LastCamera {
    entity: Entity,
    position: Vec3,
    step: Vec3,
}

type Witness = Or<(With<Mesh3d>, With<HazeStyle>)>;

pub(crate) fn follow(
    mut stage: ResMut<HazeStage>,
    mut obstacles: ResMut<Obstacles>,
    mut last: Local<Option<LastCamera>>,
    cameras: Query<(Entity, &GlobalTransform), With<Camera3d>>,
    witnesses: Query<Ref<GlobalTransform>, Witness>,
) {
    let Some((entity, transform)) =
        last.and_then(|last| cameras.get(last.entity).ok()).or_else(|| cameras.iter().next())
    else {
        return;
    };
    let position = transform.translation();
    let before = last.filter(|last| last.entity == entity).unwrap_or(LastCamera { entity, position, step: Vec3::ZERO });
    // Its own walk is taken to have gone on as it was.
    let (mut step, jump) = (position - before.position, position - before.position - before.step);
    if step.length().min(jump.length()) > LEAST_SHIFT {
        let (moved, asked) = witnesses
            .iter()
            .take(WITNESSES)
            .fold((0, 0), |(moved, asked), witness| (moved + usize::from(witness.is_changed()), asked + 1));
        if 10 * moved >= 9 * asked && stage.0.shift(jump).is_ok() {
            obstacles.forgive_moves();
        }
        step = before.step;
    }
    *last = Some(LastCamera { entity, position, step });
}
