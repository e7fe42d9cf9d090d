//! One walk to a destination: when to ask for a route, and how it is going.

mod agent;
mod dodging;
mod path;
mod setbacks;
mod walking;

pub use agent::{Agent, Course, PathStatus};
pub use dodging::NearbyCrowd;
pub use walking::ORDINARY_TICK;

use super::{Abilities, Link, Request, Route, Spot};
use crate::geometry::Vec3;
use dodging::Dodge;
use fyrox::core::visitor::prelude::*;
use path::Path;
use setbacks::Setbacks;

/// Seconds with no progress after which a route is asked for again.
const RETRY_TIME: f32 = 1.0;
/// Seconds with no progress after which the character counts as blocked.
const BLOCKED_TIME: f32 = 3.0;
/// Seconds for which the character tries to get past what holds it up near the end.
const PATIENCE: f32 = 0.3;
/// The least seconds between two routes for a destination that moves.
const REPLAN_TIME: f32 = 0.25;
/// A destination has moved when it is a radius from its old place, and also this share of the way
/// still to go.
const MOVED: f32 = 0.1;
/// The radii by which the way must shorten to count as progress.
const PROGRESS: f32 = 0.5;
/// The same where there is no way round. A character slides that far into a gap that is too narrow.
const WEDGING: f32 = 1.5;
/// The radii by which the way must lengthen for the path to be lost.
const STRAYED: f32 = 3.0;
/// The radii by which a character that has arrived, or its destination, must be moved for the
/// character to set out again.
const RESTART: f32 = 2.0;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Journey {
    pub status: PathStatus,
    /// Whether the path ends elsewhere than at the destination.
    pub falls_short: bool,
    path: Path,
    /// Whether the path's last leg leaves the mesh.
    ends_off_mesh: bool,
    /// Whether the level seems to keep the character from the mesh, as in a crease between steep faces.
    is_cut_off: bool,
    /// The destination that the path was made for, or that was arrived at.
    goal: Option<Vec3>,
    /// Where on the mesh the character was last found.
    spot: Option<Spot>,
    since_plan: f32,
    /// Whether the path is to be replaced as soon as can be.
    is_outdated: bool,
    /// How many ticks in a row a route has been asked for in vain.
    waited: u32,
    /// Metres before the path's end at which to stop.
    stop_at: f32,
    /// Where the character last arrived, or came as near as it could.
    arrived_at: Vec3,
    /// Whether something has moved the character from `arrived_at` since.
    has_left: bool,
    /// The least metres that have been left of this path.
    shortest: f32,
    /// Seconds since the last progress.
    stalled_for: f32,
    dodge: Dodge,
    setbacks: Setbacks,
    /// Whether a link has failed twice, and none has been crossed since.
    is_link_broken: bool,
}

impl Journey {
    pub fn corners(&self) -> &[Vec3] {
        self.path.corners()
    }

    /// For a new destination. The path is kept if the new destination is near the old.
    pub fn redirect(&mut self) {
        if self.status != PathStatus::Walking {
            self.status = PathStatus::Walking;
            self.goal = None;
            self.stalled_for = 0.0;
            self.is_link_broken = false;
        }
    }

    /// For a navmesh that has changed.
    pub fn outdate(&mut self) {
        self.is_outdated = true;
        self.spot = None;
    }

    /// For a destination that may be only a step from the old, and is to be gone to all the same.
    pub fn retarget(&mut self) {
        self.redirect();
        self.is_outdated = true;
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

    /// Whether the character has come as near to its destination as it will.
    pub fn is_over(&self) -> bool {
        matches!(self.status, PathStatus::Arrived | PathStatus::Unreachable)
    }

    /// Moves the path and the remembered places by as much as the level has moved.
    pub fn shift(&mut self, shift: Vec3) {
        self.path.shift(shift);
        self.setbacks.shift(shift);
        let spot = self.spot.as_mut().map(|spot| &mut spot.point);
        for place in [self.goal.as_mut(), spot, Some(&mut self.arrived_at)]
            .into_iter()
            .flatten()
        {
            *place += shift;
        }
    }

    pub fn give_up(&mut self) {
        *self = Self {
            status: PathStatus::Unreachable,
            ..Default::default()
        };
    }

    /// Lets `dt` seconds pass, and says whether a new route to the `goal` is to be asked for.
    pub fn wants_route(&mut self, agent: &Agent, goal: Vec3, dt: f32) -> bool {
        let radius = agent.radius;
        let moved = self.goal.map_or(f32::MAX, |known| (goal - known).norm());
        self.setbacks.age(dt);
        if self.status == PathStatus::Arrived {
            self.has_left |= (agent.feet - self.arrived_at).norm() > RESTART * radius;
            if moved <= RESTART * radius && !(self.has_left && agent.follows_node) {
                return false;
            }
            self.redirect();
        }
        let (_, left) = self.path.way_ahead(agent);
        self.since_plan += dt;
        self.stalled_for += dt;
        let progress = if self.dodge.is_barred {
            WEDGING
        } else {
            PROGRESS
        };
        if left < self.shortest - progress * radius {
            self.shortest = left;
            self.stalled_for = 0.0;
        }
        let is_due = self.since_plan >= REPLAN_TIME || left <= self.stop_at + radius;
        self.is_outdated |= self.goal.is_none()
            || is_due && moved > radius.max(MOVED * left)
            || self.stalled_for.min(self.since_plan) >= RETRY_TIME
            || left > self.shortest + STRAYED * radius;
        self.is_outdated
    }

    pub fn request(&self, agent: &Agent, goal: Vec3, abilities: Abilities) -> Request<'_> {
        let (_, left) = self.path.way_ahead(agent);
        let is_of_use = self
            .goal
            .is_some_and(|known| (goal - known).norm() < left / 2.0);
        Request {
            feet: agent.feet,
            goal,
            axes: agent.axes,
            radius: agent.radius,
            height: agent.height,
            abilities,
            failed_links: &self.setbacks.links,
            barriers: &self.setbacks.barriers,
            // A search for a way round a barrier may flood far, and find none.
            is_urgent: !is_of_use
                && !self.is_over()
                && (self.setbacks.barriers.is_empty() || left == 0.0),
            waited: self.waited,
        }
    }

    /// For a tick in which the route that was asked for has not come.
    pub fn wait_for_route(&mut self) {
        self.waited = self.waited.saturating_add(1);
    }

    pub fn take_route(&mut self, agent: &Agent, goal: Vec3, route: &Route) {
        let (radius, reach) = (agent.radius, agent.stopping_distance);
        let (old_end, end) = (
            self.corners().last().copied(),
            route.corners.last().copied(),
        );
        let at_goal = end
            .filter(|end| route.is_connected && agent.is_within(reach + 2.0 * radius, *end, goal));
        // The last of the way may be off the navmesh with no floor known, and is then counted but
        // not walked.
        self.stop_at = at_goal.map_or(radius, |end| {
            (reach - agent.axes.flat(goal - end).norm()).max(reach.min(radius / 2.0))
        });
        self.falls_short = at_goal.is_none();
        if self.status == PathStatus::Unreachable {
            let is_same_end = old_end
                .zip(end)
                .is_some_and(|(old, new)| (new - old).norm() <= radius);
            let has_left = (agent.feet - self.arrived_at).norm() > RESTART * radius;
            let is_better =
                !route.is_cut_off && (self.is_cut_off || !self.falls_short || !is_same_end);
            if end.is_some() && (is_better || has_left) {
                self.redirect();
            }
        }
        if self.goal.is_none() {
            self.stalled_for = 0.0;
        }
        self.path.set(route);
        self.ends_off_mesh = route.ends_off_mesh;
        self.is_cut_off = route.is_cut_off;
        self.spot = end.map(|_| route.start);
        self.goal = Some(goal);
        self.since_plan = 0.0;
        self.is_outdated = false;
        self.waited = 0;
        self.shortest = self.path.way_ahead(agent).1;
    }

    /// Works out the status. Returns whether the character is to walk.
    pub fn judge(&mut self, agent: &Agent, goal: Vec3) -> bool {
        if self.is_over() || self.goal.is_none() {
            return false;
        }
        let feet = agent.feet;
        let (_, to_go) = self.path.way_ahead(agent);
        let corner = self.corners().first().copied().unwrap_or(feet);
        let is_near = |distance| {
            to_go <= distance
                && agent.is_within(distance, feet, corner)
                && self.path.next_link().is_none()
        };
        // The end may be nearer to a wall than a capsule can come, or in the middle of a crowd.
        let can_go_no_further = agent.is_held_up && self.stalled_for > PATIENCE;
        let is_at_end = is_near(self.stop_at) || can_go_no_further && is_near(2.0 * agent.radius);
        let crowd_patience = if agent.has_place {
            RETRY_TIME
        } else {
            PATIENCE
        };
        let is_over = is_at_end || agent.meets_crowd && self.stalled_for > crowd_patience;
        let is_trapped = self.is_cut_off && !agent.is_jammed && self.stalled_for > BLOCKED_TIME;
        if agent.meets_target || is_over && !self.falls_short && !self.is_outdated {
            self.status = PathStatus::Arrived;
            self.path.clear();
            self.goal = Some(goal);
        } else if is_trapped || is_over && !self.is_outdated {
            self.status = PathStatus::Unreachable;
        } else {
            self.status = match self.stalled_for > BLOCKED_TIME || self.is_link_broken {
                true => PathStatus::Blocked,
                false => PathStatus::Walking,
            };
            return !is_at_end;
        }
        self.arrived_at = feet;
        self.dodge = Dodge::default();
        self.has_left = false;
        self.is_outdated = false;
        self.waited = 0;
        false
    }

    /// While the character is on the last walk to its destination: the metres to go, and the corner
    /// from which it comes at the destination.
    pub fn approach(&self, agent: &Agent) -> Option<(f32, Vec3)> {
        let is_on_last_walk = !self.is_over()
            && !self.falls_short
            && !self.is_outdated
            && self.path.next_link().is_none();
        let from = match self.corners() {
            [] => return None,
            [.., corner, _] => *corner,
            [_] => agent.feet,
        };
        is_on_last_walk.then(|| (self.path.way_ahead(agent).1, from))
    }

    /// The next link, the metres to its start, and whether that start is the next corner.
    pub fn link_ahead(&self, agent: &Agent) -> Option<(Link, f32, bool)> {
        let link = self.path.next_link()?;
        Some((
            link,
            self.path.metres_of_walk(agent),
            self.path.walk().len() == 1,
        ))
    }

    /// For a tick in which the character waits for a link, or crosses one. That is no stall.
    pub fn hold_on(&mut self) {
        self.dodge = Dodge::default();
        self.stalled_for = 0.0;
        if self.status == PathStatus::Blocked {
            self.status = PathStatus::Walking;
        }
    }

    /// Goes on from the end of the next link.
    pub fn finish_link(&mut self, agent: &Agent) {
        self.hold_on();
        self.is_link_broken = false;
        self.spot = None;
        let walk = self.path.walk().len();
        let end = self.corners().get(walk).copied();
        // The destination may have changed on the way over.
        self.is_outdated |= end.is_none();
        if end.is_some() {
            // The link's end stays a corner if nothing follows it, or the next link starts there.
            self.path.pass(walk);
            if self.path.walk().len() > 1 {
                self.path.pass(1);
            }
        }
        self.shortest = self.path.way_ahead(agent).1;
    }

    pub fn fail_link(&mut self, link: Link) {
        self.is_link_broken = !self.setbacks.add_link(link);
        self.path.clear();
        self.goal = None;
        self.spot = None;
    }
}
