//! A scene's camera, and its path through time.

use std::ops::{Add, Mul, Sub};

use glam::{Mat4, Vec3};

use crate::params::params;
use crate::{Bounds, Invalid, View};

/// The distance of the near plane, in metres. There is no far plane.
const NEAR: f32 = 0.02;
/// For a camera that looks at something tiny, it is this share of the way there.
const NEAR_SHARE: f32 = 0.02;

params! {
    /// A perspective camera that stays level.
    pub struct Camera {
        /// Where it stands.
        position: Vec3 = Vec3::new(0.0, 0.0, 5.0), "m";
        /// The point in the middle of the picture.
        look_at: Vec3 = Vec3::ZERO, "m";
        /// The vertical field of view.
        fov: f32 = 50.0, "°", 0.01..=179.0;
    }
    check Camera::check_direction;
}

impl Camera {
    fn check_direction(&self) -> Result<(), Invalid> {
        match (self.look_at - self.position).try_normalize() {
            Some(_) => Ok(()),
            None => Err(Invalid::new("look_at", "must differ from the camera's position")),
        }
    }

    /// A camera before and a little above `bounds`, with all of it in a picture of that aspect.
    pub fn framing(bounds: Bounds, fov: f32, aspect: f32) -> Self {
        let backward = Vec3::new(0.25, 0.2, 1.0).normalize();
        let right = Vec3::Y.cross(backward).normalize();
        let half_size = Vec3::from(bounds.half_size()).max(Vec3::splat(1e-6));
        let tangent = (fov.to_radians() / 2.0).tan();
        let fits = |side: Vec3, tangent: f32| {
            let reach = |side: Vec3| half_size.dot((backward + side * 1.05 / tangent).abs());
            reach(side).max(reach(-side))
        };
        let distance = fits(right, tangent * aspect).max(fits(backward.cross(right), tangent));
        let look_at = Vec3::from(bounds.center());
        Self { position: look_at + backward * distance.max(1e-5 * look_at.length()), look_at, fov }
    }

    /// The view for a picture of that width and height, with reversed depth.
    pub fn view(&self, size: [u32; 2]) -> View {
        let aspect = size[0] as f32 / size[1] as f32;
        let forward = (self.look_at - self.position).normalize_or(Vec3::NEG_Z);
        // Straight down or up, the top of the picture is where tilting from −Z would leave it.
        let up = if forward.cross(Vec3::Y).length_squared() < 1e-12 { Vec3::Z * forward.y } else { Vec3::Y };
        View::new(
            Mat4::look_to_rh(self.position, forward, up),
            Mat4::perspective_infinite_reverse_rh(
                self.fov.to_radians(),
                aspect,
                NEAR.min(NEAR_SHARE * self.position.distance(self.look_at)).max(1e-9),
            ),
            size,
        )
    }
}

/// Cameras at rising times. One key is a camera that stands still.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPath {
    /// Seconds, and the camera then.
    pub keys: Vec<(f64, Camera)>,
}

impl CameraPath {
    /// The camera at `seconds`, on a smooth curve through the keys. It waits at the first and the
    /// last, and between two equal keys. `None` without keys.
    pub fn at(&self, seconds: f64) -> Option<Camera> {
        let next = self.keys.partition_point(|key| key.0 <= seconds);
        if next == 0 || next == self.keys.len() {
            return self.keys.get(next.saturating_sub(1)).map(|key| key.1.clone());
        }
        let fovs = [self.keys[next - 1].1.fov, self.keys[next].1.fov];
        Some(Camera {
            position: self.curve(next - 1, seconds, |camera| camera.position),
            look_at: self.curve(next - 1, seconds, |camera| camera.look_at),
            fov: self.curve(next - 1, seconds, |camera| camera.fov).clamp(fovs[0].min(fovs[1]), fovs[0].max(fovs[1])),
        })
    }

    /// A Catmull-Rom segment from the key `from` to the next.
    fn curve<T>(&self, from: usize, seconds: f64, pick: fn(&Camera) -> T) -> T
    where
        T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
    {
        let (time, value) = (|key: usize| self.keys[key].0, |key: usize| pick(&self.keys[key].1));
        let span = time(from + 1) - time(from);
        let tangent = |key: usize| {
            let (before, after) = (key.saturating_sub(1), (key + 1).min(self.keys.len() - 1));
            let waits = [before, after].iter().any(|&other| other != key && value(other) == value(key));
            (value(after) - value(before)) * if waits { 0.0 } else { (span / (time(after) - time(before))) as f32 }
        };
        let t = ((seconds - time(from)) / span) as f32;
        value(from)
            + (value(from + 1) - value(from)) * (t * t * (3.0 - 2.0 * t))
            + tangent(from) * (t * (1.0 - t) * (1.0 - t))
            + tangent(from + 1) * (t * t * (t - 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(keys: &[(f64, f32)]) -> CameraPath {
        let key = |&(time, x): &(f64, f32)| (time, Camera { position: Vec3::new(x, 0.0, 5.0), ..Camera::default() });
        CameraPath { keys: keys.iter().map(key).collect() }
    }

    #[test]
    fn two_keys_walk_at_a_steady_pace_and_wait_at_the_ends() {
        let walk = path(&[(1.0, 0.0), (5.0, 8.0)]);
        for (seconds, x) in [(0.0, 0.0), (2.0, 2.0), (4.0, 6.0), (9.0, 8.0)] {
            assert!((walk.at(seconds).unwrap().position.x - x).abs() < 1e-5);
        }
    }

    #[test]
    fn equal_keys_hold_still() {
        let walk = path(&[(0.0, 0.0), (1.0, 3.0), (2.0, 3.0), (3.0, 9.0)]);
        assert_eq!(walk.at(1.3).unwrap().position.x, 3.0);
    }

    #[test]
    fn looking_straight_down_is_finite() {
        assert!(Camera { position: Vec3::Y, ..Camera::default() }.view([1, 1]).view_from_world.is_finite());
    }
}
