//! Which way to walk to keep to a path, and to the mesh.

use super::{Agent, Course, Journey, REPLAN_TIME};
use crate::{
    geometry::{direction, horizontal, Vec3},
    navigation::NavigationMesh,
};

/// The share of the character's braking that it plans with, so that it slows down and never overshoots.
const GENTLY: f32 = 0.25;
/// Seconds before a corner at which the character starts to turn.
const TURN_LEAD: f32 = 0.04;
/// Radii from a corner at which the character has reached it, whatever its speed.
const AT_CORNER: f32 = 0.3;
/// Radii within which a corner that has been missed counts as passed, if the next is in sight.
const MISSED_BY: f32 = 6.0;
/// Radii for which the way on must then be in sight.
const SIGHT: f32 = 15.0;
/// Seconds. A heading holds for an ordinary tick even past a corner, and a longer tick is a hitch.
pub const ORDINARY_TICK: f32 = 1.0 / 25.0;

impl Journey {
    /// Finds the character on the mesh, and leaves behind the corners that it has passed.
    pub fn keep_up(&mut self, agent: &Agent, mesh: &NavigationMesh, dt: f32) {
        let (feet, axes, radius) = (agent.feet, &agent.axes, agent.radius);
        let tracked = self
            .spot
            .and_then(|spot| mesh.track(spot, feet, axes, radius, agent.height / 2.0));
        self.spot =
            tracked.or_else(|| mesh.locate_among(feet, axes, radius, &|_| true, &mut |_| true));

        let step = agent.velocity.norm() * dt.min(ORDINARY_TICK);
        let lead = match agent.is_touching || self.dodge.is_under_way() {
            true => radius,
            false => (agent.velocity.norm() * TURN_LEAD + step).min(radius),
        };
        while let [corner, next, ..] = *self.path.walk() {
            if !agent.is_within(MISSED_BY * radius, feet, corner) {
                break;
            }
            let from_corner = axes.flat(feet - corner);
            let onward = axes.flat(next - corner);
            let distance = from_corner.norm();
            let is_past = from_corner.dot(&onward) > distance * onward.norm() / 2.0;
            let sees_next = || {
                let towards = horizontal(next - feet, axes.up).cap_magnitude(SIGHT * radius);
                self.spot
                    .is_some_and(|spot| mesh.trace(spot, feet + towards, axes).share == 1.0)
            };
            let is_there = distance <= (AT_CORNER * radius).max(step / 2.0);
            if !(is_there || (distance <= lead || is_past) && sees_next()) {
                break;
            }
            self.path.pass(1);
        }
    }

    /// The way to the next corner.
    pub fn along_path(&self, agent: &Agent) -> Option<Course> {
        let (ahead, to_go) = self.path.way_ahead(agent);
        let mut speed = self.path.cornering_speed(agent, ahead);
        if self.path.next_link().is_none() {
            // Aiming a little past the place to stop at, or the character would never quite get there.
            let room = (to_go - self.stop_at).max(0.0) + self.stop_at.min(agent.radius) / 8.0;
            speed = speed.min((2.0 * GENTLY * agent.braking * room).sqrt());
        }
        let reach = match self.corners().len() {
            1 => (to_go - self.stop_at / 2.0).max(0.0),
            _ => ahead.norm(),
        };
        Some(Course {
            heading: direction(ahead)?,
            speed,
            reach,
        })
    }

    /// The way to walk: to the next corner or round what is in the way, and never off the mesh.
    pub fn course(&mut self, agent: &Agent, mesh: &NavigationMesh) -> Option<Course> {
        let course = self.along_path(agent)?;
        if let Some(dodge) = self.dodge.course(course) {
            return Some(self.along_border(agent, mesh, dodge).unwrap_or(dodge));
        }
        if self.ends_off_mesh && self.corners().len() == 1 {
            return Some(course);
        }
        let along_border = self.along_border(agent, mesh, course);
        // Something has put the character where the border is between it and its corner.
        self.is_outdated |= along_border.is_some() && self.since_plan >= REPLAN_TIME;
        Some(along_border.unwrap_or(course))
    }

    /// What is left of a `course` that would soon leave the mesh, once it is turned along the border.
    fn along_border(&self, agent: &Agent, mesh: &NavigationMesh, course: Course) -> Option<Course> {
        let spot = self.spot?;
        let stopping = course.speed * course.speed / agent.braking.max(f32::EPSILON);
        let look = (stopping + agent.radius / 2.0).min(course.reach - agent.radius / 4.0);
        if look <= 0.0 {
            return None;
        }
        // From its place on the mesh to the same point, for a character that is just off the mesh.
        let end = agent.feet + course.heading * course.reach;
        let towards = horizontal(end - spot.point, agent.axes.up).cap_magnitude(look);
        let trace = mesh.trace(spot, spot.point + towards, &agent.axes);
        let border = trace.border?;
        let edge: Vec3 = mesh.vertex(border.left) - mesh.vertex(border.right);
        let along = direction(horizontal(edge, agent.axes.up))?;
        let sideways = along * along.dot(&course.heading);
        let velocity = sideways + (course.heading - sideways) * trace.share;
        Some(Course {
            heading: direction(velocity).unwrap_or(course.heading),
            speed: course.speed * velocity.norm(),
            reach: look,
        })
    }
}

impl Course {
    /// The most metres to go in the next tick, if that is a long one.
    pub fn travel_limit(&self) -> f32 {
        self.reach.max(self.speed * ORDINARY_TICK)
    }
}
