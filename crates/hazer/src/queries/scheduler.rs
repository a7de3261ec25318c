//! Decides which queries get the frame's rays.

use crate::part::{Request, Urgency};
use crate::world::RayCaster;

/// Answers that are only out of date get at most one in this many of the budget's rays, so that a busy world
/// costs a steady little.
const REFRESH_DIVISOR: u32 = 8;
/// What is smaller on screen than this ranks as if it were not, so that none waits for long.
const MIN_SCREEN_SIZE: f32 = 0.02;
/// While urgent turns wait, deferrable ones are taken in one frame of this many, so that they do not starve.
const DEFERRED_PERIOD: u32 = 16;
/// Once more urgent turns than this have to wait, queries give rough answers for the second number of frames. Those
/// are refined later.
const MAX_WAITING: usize = 8;
const FRAMES_BEHIND: u32 = 30;

/// Which of an object's queries a turn is for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    /// Its free space, with that query's number for the task.
    Space(u32),
    /// Its kind's own, with that one's number for the task.
    Own(u32),
    Shadows,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub task: Task,
    /// The index of a view that sees the object, of its sighting there, and of the object in its effect.
    pub view: u32,
    pub sighting: u32,
    pub object: u32,
}

#[derive(Debug, Default)]
pub(super) struct Scheduler {
    /// The turns of what is new or has moved, and those that refresh. Each has its priority.
    queues: [Vec<(f32, Turn)>; 2],
    /// While more answers are out of date than can be refreshed, those below this priority are not even queued.
    min_refresh_priority: f32,
    /// It counts as behind for this many more frames.
    frames_behind: u32,
    /// The last frame has left urgent turns.
    has_waiting: bool,
    /// This frame has turned some away.
    has_postponed: bool,
    /// Frames since deferrable turns were last taken.
    deferred_phase: u32,
    /// The rays by which refreshing has overrun its share. Later frames make up for them.
    refresh_debt: u32,
}

impl Scheduler {
    pub fn reserve(&mut self, turns: usize) {
        self.queues.iter_mut().for_each(|queue| queue.reserve(turns));
    }

    /// A frame without a budget turns nothing away.
    pub fn begin_frame(&mut self, has_budget: bool) {
        self.min_refresh_priority *= if has_budget { 0.9 } else { 0.0 };
        (self.has_waiting, self.has_postponed) = (self.has_waiting && has_budget, false);
        self.deferred_phase = (self.deferred_phase + 1) % DEFERRED_PERIOD;
    }

    /// Whether the last frame has left anything undone that is new or has moved.
    pub fn is_behind(&self) -> bool {
        self.has_waiting || self.has_postponed
    }

    /// As [`add`](Self::add), for a part that its effect can do without. It mostly waits while others do.
    #[inline]
    pub fn add_deferrable(&mut self, turn: Turn, request: Request, screen_size: f32) {
        if self.has_waiting && self.deferred_phase != 0 {
            self.has_postponed |= request.urgency != Urgency::Refresh;
        } else {
            self.add(turn, request, screen_size);
        }
    }

    #[inline]
    pub fn add(&mut self, turn: Turn, request: Request, screen_size: f32) {
        let frames = request.frames_waited as f32 + if request.urgency == Urgency::New { 8.0 } else { 1.0 };
        let (priority, is_refresh) = (screen_size.max(MIN_SCREEN_SIZE) * frames, request.urgency == Urgency::Refresh);
        if !is_refresh || priority >= self.min_refresh_priority {
            self.queues[usize::from(is_refresh)].push((priority, turn));
        }
    }

    /// Gives turns, by priority, until `budget` more rays have been cast. What is urgent gets at least one.
    pub fn run(&mut self, rays: &RayCaster<'_>, budget: Option<u32>, mut run: impl FnMut(Turn)) {
        let [urgent, refreshing] = &mut self.queues;
        let is_behind = self.frames_behind > 0;
        self.frames_behind = self.frames_behind.saturating_sub(1);
        self.has_waiting = false;
        let Some(budget) = budget else {
            return urgent.drain(..).chain(refreshing.drain(..)).for_each(|(_, turn)| run(turn));
        };
        let end = rays.rays().saturating_add(budget);
        let (start, share) = (rays.rays(), (budget / REFRESH_DIVISOR).max(1));
        let allowance = share.saturating_sub(self.refresh_debt);
        self.refresh_debt = self.refresh_debt.saturating_sub(share);
        if allowance == 0 {
            refreshing.clear();
        }
        for (queue, max_rays, is_refresh) in [(refreshing, allowance, true), (urgent, budget, false)] {
            let end = end.min(rays.rays().saturating_add(max_rays));
            rays.set_budget(end, is_behind && !is_refresh);
            let by_priority = |a: &(f32, Turn), b: &(f32, Turn)| b.0.total_cmp(&a.0);
            // Nearly every turn casts a ray, so the rest need no order.
            if queue.len() > max_rays as usize + 1 {
                let (cutoff, _) = *queue.select_nth_unstable_by(max_rays as usize, by_priority).1;
                if is_refresh {
                    self.min_refresh_priority = cutoff;
                }
                queue.truncate(max_rays as usize + 1);
            }
            queue.sort_unstable_by(by_priority);
            let mut turns = queue.drain(..).map(|(_, turn)| turn);
            for turn in turns.by_ref() {
                run(turn);
                if rays.rays() >= end {
                    break;
                }
            }
            if is_refresh {
                self.refresh_debt += (rays.rays() - start).saturating_sub(allowance).min(budget);
            }
            self.has_waiting = !is_refresh && turns.len() > 0;
            if !is_refresh && turns.len() > MAX_WAITING {
                self.frames_behind = FRAMES_BEHIND;
            }
        }
    }
}
