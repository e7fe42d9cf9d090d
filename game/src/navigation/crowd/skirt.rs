//! Walking round things that stand still, on the side where the mesh has room.
//!
//! ```text
//!   =========== wall
//!         O           Each obstacle hides a range of bearings. Those that overlap the heading
//!   >---.             make one range, and the character aims at one of its two ends.
//!        '----->
//! ```

use super::Obstacle;
use crate::{
    geometry::{direction, horizontal, turn_about, Vec3},
    navigation::{Agent, Course, NavigationMesh, Spot},
};
use fyrox::core::arrayvec::ArrayVec;

/// Radii ahead within which an obstacle is walked round.
const LOOK: f32 = 8.0;
/// Radii of gap that the character tries to keep, and the least that it can pass with.
const MARGIN: f32 = 0.25;
const LEAST_MARGIN: f32 = 0.05;
/// Radians. An obstacle that hides more than this to one side cannot be passed on that side.
const WIDEST_TURN: f32 = 2.6;
/// As many obstacles as a character can know of.
const MAX_OBSTACLES: usize = 24;

/// The straight walk to the next corner.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub course: Course,
    /// Whether the character must get to its end, and not only past.
    pub is_last: bool,
    /// The side on which the character has been going round something, or zero.
    pub hand: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Skirt {
    Clear,
    /// With 1 for a way round to the left, and -1 to the right.
    Round(Course, f32),
    /// Neither side has room. The line through these points runs through the obstacles from one
    /// border of the mesh to the other.
    Barred([Vec3; 3]),
}

/// One end of the bearings that an obstacle hides.
#[derive(Clone, Copy, Debug)]
struct Flank {
    /// Radians to the left of the heading.
    bearing: f32,
    /// The corner that is passed there, and the obstacle's radius round that corner.
    corner: Vec3,
    radius: f32,
}

/// The right and the left end of what an obstacle hides, for a walker that keeps `clearance` metres from it.
fn flanks(obstacle: &Obstacle, agent: &Agent, heading: Vec3, clearance: f32) -> [Flank; 2] {
    let axes = &agent.axes;
    let to_middle = axes.flat(obstacle.middle - agent.feet);
    let heading = axes.flat(heading);
    let middle = heading.perp(&to_middle).atan2(heading.dot(&to_middle));
    [-1.0, 1.0].map(|hand: f32| {
        let flank = |corner| {
            let offset = axes.flat(corner - agent.feet);
            let half = ((obstacle.radius + clearance) / offset.norm())
                .min(1.0)
                .asin();
            Flank {
                bearing: middle
                    + to_middle.perp(&offset).atan2(to_middle.dot(&offset))
                    + hand * half,
                corner,
                radius: obstacle.radius,
            }
        };
        let outer = |a: Flank, b: Flank| {
            if hand * b.bearing > hand * a.bearing {
                b
            } else {
                a
            }
        };
        obstacle
            .corners()
            .map(flank)
            .fold(flank(obstacle.middle), outer)
    })
}

pub fn skirt(
    agent: &Agent,
    mesh: &NavigationMesh,
    spot: Spot,
    leg: Leg,
    obstacles: impl Iterator<Item = Obstacle> + Clone,
) -> Skirt {
    let Leg {
        course,
        is_last,
        hand,
    } = leg;
    let (feet, axes, radius) = (agent.feet, &agent.axes, agent.radius);
    let (aim, look) = (
        feet + course.heading * course.reach,
        course.reach.min(LOOK * radius),
    );
    let end = feet + course.heading * look;
    // The character must be able to come as near to an obstacle as the point is that it aims for.
    let clearance = |obstacle: &Obstacle| {
        let at_aim = obstacle.gap(aim, aim, axes) - LEAST_MARGIN * radius;
        let is_on_aim = at_aim < (1.0 - MARGIN) * radius;
        let usual = (1.0 + MARGIN) * radius;
        match is_on_aim {
            true => (!is_last).then_some(usual),
            false => Some(usual.min(at_aim)),
        }
    };
    let hidden = |obstacle: &Obstacle| {
        Some(flanks(
            obstacle,
            agent,
            course.heading,
            clearance(obstacle)?,
        ))
    };
    let hides = |[right, left]: &[Flank; 2], bearing: f32| {
        right.bearing < bearing && bearing < left.bearing
    };
    let is_in_the_way = |obstacle: &Obstacle| {
        let gap = obstacle.gap(feet, end, axes);
        gap < (1.0 + MARGIN) * radius
            && clearance(obstacle).is_some_and(|clearance| gap < clearance)
            && hidden(obstacle).is_some_and(|range| hides(&range, 0.0))
    };
    let distance = |obstacle: &Obstacle| obstacle.gap(feet, feet, axes);
    let in_the_way = obstacles.clone().filter(is_in_the_way);
    let Some(front) = in_the_way.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
        return Skirt::Clear;
    };

    // What is much further off is dealt with later.
    let beside = obstacles
        .filter(|it| distance(it) < (distance(&front) + 3.0 * radius).min(course.reach + radius));
    let ranges: ArrayVec<_, MAX_OBSTACLES> = beside
        .filter_map(|it| hidden(&it))
        .take(MAX_OBSTACLES)
        .collect();
    let Some(first) = hidden(&front) else {
        return Skirt::Clear;
    };
    let [right, left] = [(0, -1.0), (1, 1.0)].map(|(end, hand)| {
        let mut flank = first[end];
        while let Some(range) = ranges.iter().find(|range| hides(range, flank.bearing)) {
            flank = range[end];
        }
        (
            pass(agent, mesh, spot, course, flank, hand),
            flank.bearing.abs(),
        )
    });
    match (left, right) {
        ((Ok(course), left_turn), (other, right_turn))
            if other.is_err() || hand > 0.0 || hand == 0.0 && left_turn < right_turn =>
        {
            Skirt::Round(course, 1.0)
        }
        (_, (Ok(course), _)) => Skirt::Round(course, -1.0),
        ((left, _), (Err(right), _)) => {
            Skirt::Barred([left.err().unwrap_or(right), front.middle, right])
        }
    }
}

/// The course past a flank. If there is none, a point beside the flank that is off the mesh or hidden.
fn pass(
    agent: &Agent,
    mesh: &NavigationMesh,
    spot: Spot,
    course: Course,
    flank: Flank,
    hand: f32,
) -> Result<Course, Vec3> {
    let (axes, radius) = (&agent.axes, agent.radius);
    let heading = turn_about(axes.up, flank.bearing) * course.heading;
    let outwards = |heading: Vec3| axes.up.cross(&heading) * hand;
    let clearance = flank.radius + (1.0 + LEAST_MARGIN) * radius;
    // The border of a mesh that was drawn by hand may be at the wall itself.
    let width = clearance + (radius - mesh.inset()).max(0.0);
    let mut from = spot;
    // Where the character comes alongside, and where it is half way round.
    let half_way = direction(horizontal(
        agent.feet + course.heading * course.reach - flank.corner,
        axes.up,
    ));
    for way in [heading, course.heading, half_way.unwrap_or(heading)].map(outwards) {
        for metres in [clearance, width] {
            let trace = mesh.trace(from, flank.corner + way * metres, axes);
            if trace.share < 1.0 || flank.bearing.abs() > WIDEST_TURN {
                return Err(flank.corner + way * (width + MARGIN * radius));
            }
            if metres == clearance {
                from = trace.end;
            }
        }
    }
    let reach = (flank.corner - agent.feet).dot(&heading).max(radius);
    Ok(Course {
        heading,
        reach,
        ..course
    })
}
