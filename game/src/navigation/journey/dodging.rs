//! Leaving the path for a moment, to get round what the navmesh does not show.

use super::{Agent, Course, Journey, RETRY_TIME};
use crate::{
    geometry::{direction, horizontal, Vec3},
    navigation::{
        crowd::{skirt, swerve, Leg, Member, Obstacle, Skirt},
        NavigationMesh, Spot,
    },
};
use fyrox::core::visitor::prelude::*;

/// Seconds for which a way round is kept to before the character looks again: a whole number of
/// ticks at 60 Hz, less some for rounding.
const GLANCE: f32 = 0.049;
/// Seconds of walking, and the least radii, within which a character looks at others.
const RANGE_TIME: f32 = 1.2;
const LEAST_RANGE: f32 = 8.0;
/// Seconds with no progress after which a character stops swerving and presses on. The movement
/// script then sorts out who goes first.
const PRESSING_ON: f32 = 1.5;
/// The same near a corner, which may be a door that a crowd is pressing through.
const PRESSING_AT_BEND: f32 = 0.3;
/// Radii from a corner within which a character is near it.
const BEND_RANGE: f32 = 12.0;
/// Seconds after a jam for which it still presses on, or it would lose its turn at a door.
const AFTER_JAM: f32 = 2.0;
/// Seconds of a swerve for which there must be room on the mesh,
const SWERVE_TIME: f32 = 0.3;
/// besides these radii to a border that keeps clear of walls.
const EDGE_ROOM: f32 = 0.5;
/// Radii of gap at which a corner is put beside an obstacle that stands on it.
const CORNER_GAP: f32 = 0.35;
/// Seconds with no progress after which what holds a character up counts as an obstacle.
const STOPPED: f32 = 0.15;

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Dodge {
    /// The velocity to walk at in place of the path's, and the metres for which it holds.
    velocity: Option<Vec3>,
    reach: f32,
    /// 1 while the character goes round something on the left, -1 on the right, and otherwise 0.
    hand: f32,
    /// Whether something is in the way that there is no way round.
    pub is_barred: bool,
    /// Seconds until the next look.
    holds_for: f32,
    /// Seconds until a character that has been in a jam swerves again.
    presses_for: f32,
}

impl Dodge {
    pub fn is_under_way(&self) -> bool {
        self.velocity.is_some()
    }

    pub fn course(&self, along_path: Course) -> Option<Course> {
        let velocity = self.velocity?;
        Some(Course {
            heading: direction(velocity).unwrap_or(along_path.heading),
            speed: velocity.norm().min(along_path.speed),
            reach: self.reach,
        })
    }
}

/// What a character sees round it.
pub struct NearbyCrowd<'a> {
    /// The nearest first.
    pub near: &'a [Member],
    /// Whether the character is to walk round one that stands, and not up to it.
    pub is_bystander: &'a dyn Fn(&Member) -> bool,
}

impl Journey {
    /// Lets `dt` seconds pass. If it is time to look round, returns the metres within which to look.
    pub fn range_to_look(&mut self, agent: &Agent, dt: f32) -> Option<f32> {
        self.dodge.holds_for -= dt;
        self.dodge.presses_for = match agent.is_jammed {
            true => AFTER_JAM,
            false => (self.dodge.presses_for - dt).max(0.0),
        };
        (self.dodge.holds_for <= 0.0)
            .then(|| (RANGE_TIME * agent.top_speed).max(LEAST_RANGE * agent.radius))
    }

    /// Whether what the character touches has stopped it, and is to be told of with [`Self::note_obstacle`].
    pub fn is_stopped(&self, agent: &Agent) -> bool {
        // In a jam it is pressed against things that are not in its way.
        let patience = if agent.is_jammed { RETRY_TIME } else { STOPPED };
        agent.is_touching && self.stalled_for > patience
    }

    pub fn note_obstacle(&mut self, obstacle: Obstacle, agent: &Agent) {
        self.setbacks.add_obstacle(obstacle, agent.radius);
    }

    /// Decides how to get past what is near, until the next look.
    pub fn look_round(&mut self, agent: &Agent, mesh: &NavigationMesh, seen: &NearbyCrowd) {
        let hand = self.dodge.hand;
        self.dodge = Dodge {
            holds_for: GLANCE,
            presses_for: self.dodge.presses_for,
            ..Default::default()
        };
        let Some(spot) = self.spot else {
            return;
        };
        let things = std::mem::take(&mut self.setbacks.obstacles);
        let standing = seen
            .near
            .iter()
            .filter(|other| !other.is_walking && (seen.is_bystander)(other));
        let on_this_floor =
            |it: &Obstacle| agent.axes.height(it.middle - agent.feet).abs() < agent.height;
        let obstacles = standing.map(|other| Obstacle::disc(other.feet, other.radius));
        let obstacles = obstacles.chain(things.iter().copied().filter(on_this_floor));
        self.free_corner(agent, mesh, spot, obstacles.clone());
        let (along_path, is_last) = (self.along_path(agent), self.path.walk().len() == 1);
        let way = along_path.map(|course| {
            skirt(
                agent,
                mesh,
                spot,
                Leg {
                    course,
                    is_last,
                    hand,
                },
                obstacles,
            )
        });
        self.setbacks.obstacles = things;
        let Some((mut course, way)) = along_path.zip(way) else {
            return;
        };
        self.dodge.is_barred = matches!(way, Skirt::Barred(_));
        match way {
            Skirt::Clear => {}
            Skirt::Round(round, hand) => {
                course = round;
                self.dodge.hand = hand;
                self.dodge.velocity = Some(round.heading * round.speed);
            }
            // One that has a place is among the others at its destination already.
            Skirt::Barred([left, middle, right])
                if self.stalled_for > RETRY_TIME && !agent.has_place =>
            {
                let is_new = self.setbacks.add_barrier([left, middle], agent.radius)
                    | self.setbacks.add_barrier([middle, right], agent.radius);
                self.is_outdated |= is_new;
            }
            Skirt::Barred(_) => {}
        }
        self.dodge.reach = course.reach;
        let is_at_bend = !is_last && course.reach < BEND_RANGE * agent.radius;
        let patience = if is_at_bend {
            PRESSING_AT_BEND
        } else {
            PRESSING_ON
        };
        if self.dodge.presses_for == 0.0 && self.stalled_for < patience {
            if let Some(velocity) = swerve(agent, course.heading * course.speed, seen.near) {
                self.dodge.velocity = Some(within_room(agent, mesh, spot, course, velocity));
                self.dodge.reach = course.reach.min(2.0 * agent.radius);
            }
        }
    }

    /// Moves the next corner to the outside of its bend, if an obstacle stands on it.
    fn free_corner(
        &mut self,
        agent: &Agent,
        mesh: &NavigationMesh,
        spot: Spot,
        mut obstacles: impl Iterator<Item = Obstacle>,
    ) {
        let (axes, radius) = (&agent.axes, agent.radius);
        let [corner, next, ..] = *self.path.walk() else {
            return;
        };
        let is_on_corner =
            |it: &Obstacle| it.gap(corner, corner, axes) < (1.0 + CORNER_GAP / 2.0) * radius;
        let Some(obstacle) = obstacles.find(is_on_corner) else {
            return;
        };
        let way =
            |from: Vec3, to: Vec3| direction(horizontal(to - from, axes.up)).unwrap_or_default();
        let Some(outwards) = direction(way(agent.feet, corner) - way(corner, next)) else {
            return;
        };
        let depth = obstacle
            .corners()
            .map(|it| (it - corner).dot(&outwards))
            .fold(f32::MIN, f32::max);
        let moved = corner + outwards * (depth + obstacle.radius + (1.0 + CORNER_GAP) * radius);
        let wall_room = outwards * (radius - mesh.inset()).max(0.0);
        let at_corner = mesh.trace(spot, corner, axes).end;
        if mesh.trace(at_corner, moved + wall_room, axes).share == 1.0 {
            self.path.move_first_corner(moved);
            self.shortest = self.path.way_ahead(agent).1;
        }
    }
}

/// A swerve's `velocity`, with no more to the side of the `course` or against it than the mesh has
/// room for.
fn within_room(
    agent: &Agent,
    mesh: &NavigationMesh,
    spot: Spot,
    course: Course,
    velocity: Vec3,
) -> Vec3 {
    let forwards = course.heading * velocity.dot(&course.heading).max(0.0);
    let aside = velocity - forwards;
    let Some(way) = direction(aside) else {
        return forwards;
    };
    let kept = (agent.radius - mesh.inset()).max(EDGE_ROOM * agent.radius);
    let wanted = kept + aside.norm() * SWERVE_TIME;
    // Here, and where the character will be by then.
    let ahead = mesh
        .trace(spot, spot.point + forwards * SWERVE_TIME, &agent.axes)
        .end;
    let room = |from: Spot| {
        mesh.trace(from, from.point + way * wanted, &agent.axes)
            .share
            * wanted
    };
    forwards + way * ((room(spot).min(room(ahead)) - kept).max(0.0) / SWERVE_TIME)
}
