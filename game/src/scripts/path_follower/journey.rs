//! One walk to a destination: when to look for a path, which way to go, and how it is going.

use super::PathStatus;
use crate::geometry::{direction, level, Vec3};

/// Seconds with no progress after which a path is looked for again, and after which it is blocked.
const RETRY_TIME: f32 = 1.0;
const BLOCKED_TIME: f32 = 3.0;
/// Seconds for which it tries to get past what holds it up near the end.
const PATIENCE: f32 = 0.3;
/// The least seconds between two searches for a destination that moves.
const REPLAN_TIME: f32 = 0.25;
/// A destination has moved when it is a radius away, and this share of the way still to go.
const MOVED: f32 = 0.1;
/// The radii by which the way must shorten to be progress, and lengthen for the path to be lost.
const PROGRESS: f32 = 0.5;
const STRAYED: f32 = 3.0;
/// The radii by which a destination must move off for one that has arrived to set out again.
const RESTART: f32 = 2.0;
/// The share of the character's braking that it plans with, so that it slows down and never overshoots.
const GENTLY: f32 = 0.25;

/// The character, in metres and seconds.
pub struct Traveller {
    /// The ground under its middle, in world space.
    pub feet: Vec3,
    pub up: Vec3,
    pub radius: f32,
    pub height: f32,
    pub braking: f32,
    pub stopping_distance: f32,
    /// Whether something that it touches has all but stopped it.
    pub is_held_up: bool,
    /// Whether it touches its target, and whether it touches one who has arrived there.
    pub meets_target: bool,
    pub meets_crowd: bool,
}

impl Traveller {
    /// Heights count only between one storey and another: a target may float, or be a head.
    fn is_within(&self, distance: f32, from: Vec3, to: Vec3) -> bool {
        level(to - from, self.up).norm() <= distance
            && (to - from).dot(&self.up).abs() <= self.height.max(distance)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Journey {
    pub status: PathStatus,
    /// Whether the path ends elsewhere than at the destination.
    pub falls_short: bool,
    path: Vec<Vec3>,
    /// The destination that the path was made for, or that was arrived at.
    pub goal: Option<Vec3>,
    since_plan: f32,
    /// The least metres that have been left of this path, and the seconds since there was progress.
    shortest: f32,
    stalled_for: f32,
}

impl Journey {
    pub fn corners(&self) -> &[Vec3] {
        &self.path
    }

    /// For a new destination. The path is kept if that is near the old one.
    pub fn redirect(&mut self) {
        if self.status != PathStatus::Walking {
            (self.status, self.goal, self.stalled_for) = (PathStatus::Walking, None, 0.0);
        }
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

    /// The way to go, as long as the speed to go at most. `plan` looks for a path, and says
    /// whether that gets to the part of the navmesh where the `goal` is.
    pub fn advance(
        &mut self,
        traveller: &Traveller,
        goal: Vec3,
        dt: f32,
        plan: impl FnOnce() -> (Vec<Vec3>, bool),
    ) -> Option<Vec3> {
        let (feet, radius, reach) = (
            traveller.feet,
            traveller.radius,
            traveller.stopping_distance,
        );
        let moved = self.goal.map_or(f32::MAX, |known| (goal - known).norm());
        if self.status == PathStatus::Arrived && moved <= RESTART * radius {
            return None;
        }
        let left = self.metres_left(feet);
        self.since_plan += dt;
        self.stalled_for += dt;
        if left < self.shortest - PROGRESS * radius {
            (self.shortest, self.stalled_for) = (left, 0.0);
        }
        let has_moved = moved > radius.max(MOVED * left) && self.since_plan >= REPLAN_TIME;
        let is_lost = self.stalled_for.min(self.since_plan) >= RETRY_TIME
            || left > self.shortest + STRAYED * radius;
        if self.goal.is_none() || self.status == PathStatus::Arrived || has_moved || is_lost {
            let is_connected;
            (self.path, is_connected) = plan();
            (self.goal, self.since_plan) = (Some(goal), 0.0);
            let is_there = |end: &Vec3| traveller.is_within(reach + 2.0 * radius, *end, goal);
            self.falls_short = !(is_connected && self.path.last().is_some_and(is_there));
            self.shortest = self.metres_left(feet);
            self.stalled_for *= f32::from(self.status != PathStatus::Arrived);
        }
        while self.path.len() > 1 && traveller.is_within(radius, feet, self.path[0]) {
            self.path.remove(0);
        }

        // Along the path, or it would arrive on the wrong side of a wall.
        let corner = self.path.first().copied().unwrap_or(feet);
        let ahead = level(corner - feet, traveller.up);
        let to_go = ahead.norm() + self.metres_left(corner);
        // The last of the way may be off the navmesh, and is counted but not walked.
        let beyond = self
            .path
            .last()
            .zip(self.goal)
            .filter(|_| !self.falls_short);
        let beyond = beyond.map_or(0.0, |(end, goal)| level(goal - end, traveller.up).norm());
        let stop_at = match self.falls_short {
            true => radius,
            false => (reach - beyond).max(reach.min(radius / 2.0)),
        };
        // The end may be nearer to a wall than a capsule can come, or in the middle of a crowd.
        let can_go_no_further = traveller.is_held_up && self.stalled_for > PATIENCE;
        let is_near = |distance| to_go <= distance && traveller.is_within(distance, feet, corner);
        let is_waiting = self.status == PathStatus::Unreachable;
        let is_at_end =
            is_near(stop_at) || (can_go_no_further || is_waiting) && is_near(2.0 * radius);
        let has_met_goal = traveller.meets_target || traveller.meets_crowd && can_go_no_further;
        if is_at_end && !self.falls_short && moved > radius && self.since_plan > 0.0 {
            // The destination has moved on since this path was made.
            self.goal = None;
            return None;
        }
        self.status = match () {
            _ if has_met_goal || is_at_end && !self.falls_short => PathStatus::Arrived,
            _ if is_at_end => PathStatus::Unreachable,
            _ if self.stalled_for > BLOCKED_TIME && !is_waiting => PathStatus::Blocked,
            _ => {
                self.stalled_for *= f32::from(!is_waiting);
                PathStatus::Walking
            }
        };
        if self.status == PathStatus::Arrived {
            self.path.clear();
            self.goal = Some(goal);
        }
        if matches!(self.status, PathStatus::Arrived | PathStatus::Unreachable) {
            return None;
        }
        let room = (to_go - stop_at).max(0.0) + stop_at.min(radius) / 8.0;
        Some(direction(ahead)? * (2.0 * GENTLY * traveller.braking * room).sqrt())
    }
}
