//! One walk to a destination: when to look for a path, which way to go, and how it is going.

use crate::geometry::{direction, horizontal, Vec3};
use fyrox::core::visitor::prelude::*;

/// Seconds with no progress after which a path is looked for again.
const RETRY_TIME: f32 = 1.0;
/// Seconds with no progress after which the character counts as blocked.
const BLOCKED_TIME: f32 = 3.0;
/// Seconds for which the character tries to get past what holds it up near the end.
const PATIENCE: f32 = 0.3;
/// The least seconds between two searches for a destination that moves.
const REPLAN_TIME: f32 = 0.25;
/// A destination has moved when it is a radius from its old place, and also this share of the way
/// still to go.
const MOVED: f32 = 0.1;
/// The radii by which the way must shorten to count as progress.
const PROGRESS: f32 = 0.5;
/// The radii by which the way must lengthen for the path to be lost.
const STRAYED: f32 = 3.0;
/// The radii by which a character that has arrived, or its destination, must be moved for the
/// character to set out again.
const RESTART: f32 = 2.0;
/// The share of the character's braking that it plans with, so that it slows down and never overshoots.
const GENTLY: f32 = 0.25;

/// How a [`PathFollower`](crate::PathFollower) is getting on.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathStatus {
    /// It has no destination.
    #[default]
    Idle,
    /// It is on its way.
    Walking,
    /// It is within its stopping distance, or as near as the target itself or a crowd that has
    /// arrived there lets it come.
    Arrived,
    /// It has come no nearer for 3 s: something that the navmesh does not show is in the way. It
    /// keeps trying.
    Blocked,
    /// The navmesh does not lead there, and it has gone as near as it can. Or there is no navmesh,
    /// or the target is gone.
    Unreachable,
}

/// The character, in metres and seconds.
pub struct Agent {
    /// The ground under its middle, in world space.
    pub feet: Vec3,
    pub up: Vec3,
    pub radius: f32,
    pub height: f32,
    pub braking: f32,
    pub stopping_distance: f32,
    /// True if the destination is a node, which the character keeps to. A point is gone to once.
    pub follows_node: bool,
    /// Whether something that the character touches has all but stopped it.
    pub is_held_up: bool,
    /// Whether the character touches its target.
    pub meets_target: bool,
    /// Whether the character touches another character that has arrived at the target.
    pub meets_crowd: bool,
}

impl Agent {
    /// Heights count only between one storey and another: a target may float, or be a head.
    fn is_within(&self, distance: f32, from: Vec3, to: Vec3) -> bool {
        horizontal(to - from, self.up).norm() <= distance
            && (to - from).dot(&self.up).abs() <= self.height.max(distance)
    }
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Journey {
    pub status: PathStatus,
    /// Whether the path ends elsewhere than at the destination.
    pub falls_short: bool,
    path: Vec<Vec3>,
    /// The destination that the path was made for, or that was arrived at.
    goal: Option<Vec3>,
    since_plan: f32,
    /// Metres before the path's end at which to stop.
    stop_at: f32,
    /// Where the character last arrived.
    arrived_at: Vec3,
    /// Whether something has moved the character from `arrived_at` since.
    has_left: bool,
    /// The least metres that have been left of this path.
    shortest: f32,
    /// Seconds since the last progress.
    stalled_for: f32,
}

impl Journey {
    pub fn corners(&self) -> &[Vec3] {
        &self.path
    }

    /// For a new destination. The path is kept if the new destination is near the old.
    pub fn redirect(&mut self) {
        if self.status != PathStatus::Walking {
            self.status = PathStatus::Walking;
            self.goal = None;
            self.stalled_for = 0.0;
        }
    }

    /// Whether the character is already bound for within `distance` of this `goal`, or still stands
    /// there.
    pub fn is_for(&self, goal: Vec3, distance: f32) -> bool {
        let has_left = self.status == PathStatus::Arrived && self.has_left;
        !has_left
            && self
                .goal
                .is_some_and(|known| (known - goal).norm() <= distance)
    }

    /// Moves the path and the remembered places by as much as the level has moved.
    pub fn shift(&mut self, shift: Vec3) {
        let places = self.path.iter_mut().chain(&mut self.goal);
        places.for_each(|place| *place += shift);
        self.arrived_at += shift;
    }

    pub fn give_up(&mut self) {
        *self = Self {
            status: PathStatus::Unreachable,
            ..Default::default()
        };
    }

    fn metres_left(&self, from: Vec3) -> f32 {
        let starts = std::iter::once(&from).chain(&self.path);
        starts.zip(&self.path).map(|(a, b)| (b - a).norm()).sum()
    }

    /// The direction to go in, with the highest speed to go at as its length. `plan` looks for a
    /// path, and says whether the path gets to the part of the navmesh where the `goal` is.
    pub fn advance(
        &mut self,
        agent: &Agent,
        goal: Vec3,
        dt: f32,
        plan: impl FnOnce() -> (Vec<Vec3>, bool),
    ) -> Option<Vec3> {
        let feet = agent.feet;
        let radius = agent.radius;
        let moved = self.goal.map_or(f32::MAX, |known| (goal - known).norm());
        if self.status == PathStatus::Arrived {
            self.has_left |= (feet - self.arrived_at).norm() > RESTART * radius;
            if moved <= RESTART * radius && !(self.has_left && agent.follows_node) {
                return None;
            }
            self.redirect();
        }
        if self.needs_new_path(agent, moved, dt) {
            let (path, is_connected) = plan();
            self.set_path(agent, goal, path, is_connected);
        }
        while self.path.len() > 1 && agent.is_within(radius, feet, self.path[0]) {
            self.path.remove(0);
        }

        let status = self.judge(agent);
        if self.status == PathStatus::Unreachable && status != self.status {
            self.stalled_for = 0.0;
            self.status = PathStatus::Walking;
        } else {
            self.status = status;
        }
        match self.status {
            PathStatus::Arrived => {
                self.path.clear();
                self.goal = Some(goal);
                self.arrived_at = feet;
                self.has_left = false;
                None
            }
            PathStatus::Unreachable => None,
            _ => {
                let (ahead, to_go) = self.way_ahead(agent);
                // Aiming a little past the place to stop at, or the character would never quite get there.
                let room = (to_go - self.stop_at).max(0.0) + self.stop_at.min(radius) / 8.0;
                Some(direction(ahead)? * (2.0 * GENTLY * agent.braking * room).sqrt())
            }
        }
    }

    /// Lets `dt` seconds pass. The destination has `moved` this many metres since the path was made.
    fn needs_new_path(&mut self, agent: &Agent, moved: f32, dt: f32) -> bool {
        let left = self.metres_left(agent.feet);
        let radius = agent.radius;
        self.since_plan += dt;
        self.stalled_for += dt;
        if left < self.shortest - PROGRESS * radius {
            self.shortest = left;
            self.stalled_for = 0.0;
        }
        let is_due = self.since_plan >= REPLAN_TIME || left <= self.stop_at + radius;
        self.goal.is_none()
            || is_due && moved > radius.max(MOVED * left)
            || self.stalled_for.min(self.since_plan) >= RETRY_TIME
            || left > self.shortest + STRAYED * radius
    }

    fn set_path(&mut self, agent: &Agent, goal: Vec3, path: Vec<Vec3>, is_connected: bool) {
        let radius = agent.radius;
        let reach = agent.stopping_distance;
        let end = path.last().copied();
        let end =
            end.filter(|end| is_connected && agent.is_within(reach + 2.0 * radius, *end, goal));
        // The last of the way may be off the navmesh, and is counted but not walked.
        self.stop_at = end.map_or(radius, |end| {
            (reach - horizontal(goal - end, agent.up).norm()).max(reach.min(radius / 2.0))
        });
        self.path = path;
        self.falls_short = end.is_none();
        self.goal = Some(goal);
        self.since_plan = 0.0;
        self.shortest = self.metres_left(agent.feet);
    }

    /// The horizontal offset to the next corner, and the metres to the end. The metres are measured
    /// along the path, or the character would arrive on the wrong side of a wall.
    fn way_ahead(&self, agent: &Agent) -> (Vec3, f32) {
        let corner = self.path.first().copied().unwrap_or(agent.feet);
        let ahead = horizontal(corner - agent.feet, agent.up);
        (ahead, ahead.norm() + self.metres_left(corner))
    }

    fn judge(&self, agent: &Agent) -> PathStatus {
        let feet = agent.feet;
        let (_, to_go) = self.way_ahead(agent);
        let corner = self.path.first().copied().unwrap_or(feet);
        let is_near = |distance| to_go <= distance && agent.is_within(distance, feet, corner);
        // The end may be nearer to a wall than a capsule can come, or in the middle of a crowd.
        let can_go_no_further = agent.is_held_up && self.stalled_for > PATIENCE;
        let has_stopped = can_go_no_further || self.status == PathStatus::Unreachable;
        let is_at_end = is_near(self.stop_at) || has_stopped && is_near(2.0 * agent.radius);
        if agent.meets_target || agent.meets_crowd && can_go_no_further {
            PathStatus::Arrived
        } else if is_at_end && self.falls_short {
            PathStatus::Unreachable
        } else if is_at_end {
            PathStatus::Arrived
        } else if self.stalled_for > BLOCKED_TIME {
            PathStatus::Blocked
        } else {
            PathStatus::Walking
        }
    }
}
