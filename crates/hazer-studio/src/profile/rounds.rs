//! Groups objects that cannot overlap on screen, so that one pass counts them all.

use hazer::glam::{UVec2, Vec2, Vec4Swizzles};
use hazer::{Bounds, ObjectId, View};

/// Overlap is tracked in squares of this many pixels.
const TILE: u32 = 4;

/// Pixels from `min` up to, but without, `max`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub min: UVec2,
    pub max: UVec2,
}

impl Rect {
    /// Its rows, among the `pixels` of a `whole` that holds it.
    pub fn rows_in<T>(self, whole: Self, pixels: &[T]) -> impl Iterator<Item = &[T]> {
        let corner = self.min - whole.min;
        let rows = pixels.chunks(whole.size().x as usize).skip(corner.y as usize).take(self.size().y as usize);
        rows.map(move |row| &row[corner.x as usize..][..self.size().x as usize])
    }

    /// The pixels that `bounds` may touch, if any.
    pub fn on_screen(bounds: Bounds, view: &View) -> Option<Self> {
        let (clip_from_world, size) = (view.clip_from_view * view.view_from_world, UVec2::from(view.size));
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in bounds.corners() {
            let clip = clip_from_world * point.extend(1.0);
            if clip.w <= 1e-6 {
                return Some(Self { min: UVec2::ZERO, max: size });
            }
            let pixel = (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size.as_vec2();
            (min, max) = (min.min(pixel), max.max(pixel));
        }
        let rect = Self { min: (min - 0.5).as_uvec2().min(size), max: (max + 1.5).as_uvec2().min(size) };
        rect.min.cmplt(rect.max).all().then_some(rect)
    }

    pub fn size(&self) -> UVec2 {
        self.max - self.min
    }
}

/// Objects whose rectangles lie apart, and the rectangle around them.
pub(super) struct Round {
    pub objects: Vec<(ObjectId, Rect)>,
    pub rect: Rect,
}

/// Puts each object in the first round after all those that it overlaps.
pub(super) fn apart(objects: impl Iterator<Item = (ObjectId, Rect)>, size: [u32; 2]) -> Vec<Round> {
    let [columns, rows] = size.map(|side| side.div_ceil(TILE));
    let mut next_free = vec![0_usize; (columns * rows) as usize];
    let mut rounds: Vec<Round> = Vec::new();
    for (id, rect) in objects {
        let (first, last) = (rect.min / TILE, (rect.max - 1) / TILE);
        let lines =
            || (first.y..=last.y).map(|row| (row * columns + first.x) as usize..=(row * columns + last.x) as usize);
        let index = lines().flat_map(|line| &next_free[line]).copied().max().unwrap_or(0);
        lines().for_each(|line| next_free[line].fill(index + 1));
        if index == rounds.len() {
            rounds.push(Round { objects: Vec::new(), rect });
        }
        let round = &mut rounds[index];
        round.objects.push((id, rect));
        round.rect = Rect { min: round.rect.min.min(rect.min), max: round.rect.max.max(rect.max) };
    }
    rounds
}
