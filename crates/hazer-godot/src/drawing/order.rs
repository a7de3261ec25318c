//! Finds the distances at which Godot draws a view's effects in the core's order, among its own transparent objects.

use glam::{Mat4, Vec3, Vec3A, Vec4};
use hazer::host::{Draw, ViewUniform};

use crate::scene::Transparent;

#[derive(Default)]
pub struct Order {
    /// What Godot sorts each of its objects by, far to near, with its view depth.
    objects: Vec<(f32, f32)>,
    /// Those depths, made to fall.
    depths: Vec<f32>,
}

impl Order {
    /// Returns the depths of those that may be in view, for the draw list.
    pub fn take<'a>(&mut self, view: &ViewUniform, objects: impl Iterator<Item = &'a Transparent>) -> &[f32] {
        let (eye, backward) = (Vec3A::from(view.eye), Vec3A::from(view.backward));
        let rows = Mat4::from_cols_array(&view.clip_rows);
        let sides = [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].map(|row| row + rows.w_axis);
        let is_in_view = |it: &&Transparent| {
            let reaches = |side: Vec4| {
                side.dot((it.bounds.center() - eye).extend(1.0)) + side.abs().dot(it.bounds.half_size().extend(0.0))
                    >= 0.0
            };
            sides.into_iter().all(reaches)
        };
        let keys = |it: &Transparent| {
            let to_eye = eye - Vec3A::from(it.center);
            let depth = backward.dot(to_eye);
            let distance = if view.orthographic > 0.5 {
                depth - backward.abs().dot(it.bounds.half_size())
            } else {
                to_eye.length()
            };
            (distance - it.offset, depth - it.offset)
        };
        self.objects.clear();
        self.objects.extend(objects.filter(is_in_view).map(keys));
        self.objects.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        self.depths.clear();
        // One beside the eye is far by distance and near by depth. It must not take all that are nearer along with it.
        self.depths.extend(self.objects.iter().rev().scan(f32::MIN, |max, &(_, depth)| {
            *max = max.max(depth);
            Some(*max)
        }));
        self.depths.reverse();
        &self.depths
    }

    /// The distance of each draw.
    pub fn distances(&self, draws: &[Draw]) -> impl Iterator<Item = f32> {
        draws.chunk_by(|a, b| a.after == b.after).flat_map(|run| {
            let distance = |index: Option<usize>| Some(self.objects.get(index?)?.0);
            let (after, spare) = (run[0].after as usize, 0.01 * run.len() as f32);
            let (far, near) = (distance(after.checked_sub(1)), distance(Some(after)));
            let near = near.unwrap_or(far.map_or(0.0, |far| far.min(spare)) - spare);
            let step = far.map_or(0.01, |far| (far - near) / (run.len() + 1) as f32);
            (1..=run.len()).rev().map(move |place| near + step * place as f32)
        })
    }
}

/// A point in the middle of the view, where Godot culls no instance, and the distance that it is sorted by.
pub fn anchor(view: &ViewUniform) -> (Vec3, f32) {
    let offset = Mat4::from_cols_array(&view.clip_rows).transpose().inverse().project_point3(Vec3::Z * 0.5);
    (view.eye + offset, if view.orthographic > 0.5 { -view.backward.dot(offset) } else { offset.length() })
}
