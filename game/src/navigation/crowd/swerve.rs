//! Turning aside before two walkers touch, by `dodgy_2d`'s reciprocal velocity obstacles.

use super::{Member, MAX_NEAR};
use crate::{
    geometry::{direction, finite_within, turn_about, Vec3},
    navigation::Agent,
};
use dodgy_2d::{AvoidanceOptions, Vec2};
use fyrox::core::arrayvec::ArrayVec;
use std::borrow::Cow;

/// Seconds ahead within which a meeting is avoided.
const HORIZON: f32 = 0.7;
/// Radii of gap that two walkers try to keep.
const MARGIN: f32 = 0.7;
/// Radians by which a walker that is about to meet another aims to its right. Without a side that
/// all agree on, those that meet squarely slow down face to face.
const KEEP_RIGHT: f32 = 0.6;
/// Seconds in which two that are nearer than their margin get it back.
const PARTING_TIME: f32 = 0.2;
/// The cosine of 37°. A walker that has another this squarely ahead, going its way, follows it.
const BEHIND: f32 = 0.8;
/// The share of its speed at which a walker goes straight to the side, or back.
const ASIDE: f32 = 0.4;
/// Metres per second. `dodgy_2d` picks a direction at random for two that would be on one spot after
/// the parting time, so a velocity that is within this of doing that is changed by as much.
const NUDGE: f32 = 0.01;

/// The velocity to walk at in place of `wanted`. `None` if no walker among those `near` is in the way.
pub fn swerve(agent: &Agent, wanted: Vec3, near: &[Member]) -> Option<Vec3> {
    let axes = &agent.axes;
    let flat = |vector: Vec3| Vec2::from_array(axes.flat(vector).into());
    let width = |other: &Member| agent.radius * (1.0 + MARGIN) + other.radius;
    let would_meet = |other: &&Member| {
        let (offset, closing) = (flat(other.feet - agent.feet), flat(wanted - other.velocity));
        let time = offset.dot(closing) / closing.length_squared().max(f32::MIN_POSITIVE);
        let nearest = offset - closing * time.clamp(0.0, HORIZON);
        other.is_walking && nearest.length() < width(other)
    };
    // Of two that go the same way, the one behind keeps clear. Or the first could never slow down.
    let is_following = |leader: Vec3, follower: Vec3, lead: Vec3| {
        leader.dot(&follower) > 0.0 && lead.dot(&follower) > BEHIND * lead.norm() * follower.norm()
    };
    let minded = near.iter().filter(|other| {
        !(other.swerves && is_following(agent.velocity, other.velocity, agent.feet - other.feet))
    });
    let mut threats = minded.clone().filter(would_meet).peekable();
    threats.peek()?;
    let is_oncoming = threats.any(|other| other.velocity.dot(&wanted) < 0.0);
    let aim = match is_oncoming {
        true => turn_about(axes.up, -KEEP_RIGHT) * wanted,
        false => wanted,
    };

    // Only the sum of two radii counts, so the others have it all.
    let own = dodgy_2d::Agent {
        position: Vec2::ZERO,
        velocity: flat(agent.velocity),
        radius: 0.0,
        avoidance_responsibility: 1.0,
    };
    let seen = |other: &Member| {
        let position = flat(other.feet - agent.feet);
        let takes_share = other.is_walking
            && other.swerves
            && !is_following(other.velocity, agent.velocity, other.feet - agent.feet);
        let mut velocity = flat(other.velocity);
        if (own.velocity - velocity - position / PARTING_TIME).length() < NUDGE / 2.0 {
            velocity.x += NUDGE;
        }
        // One that stands may be passed closely, or walked up to.
        let radius = match other.is_walking {
            true => width(other),
            false => agent.radius + other.radius,
        };
        Cow::Owned(dodgy_2d::Agent {
            position,
            velocity,
            radius,
            avoidance_responsibility: if takes_share { 1.0 } else { 0.0 },
        })
    };
    let others: ArrayVec<_, MAX_NEAR> = minded.map(seen).collect();
    let options = AvoidanceOptions {
        obstacle_margin: 0.0,
        time_horizon: HORIZON,
        obstacle_time_horizon: HORIZON,
    };
    let velocity = own.compute_avoiding_velocity(
        &others,
        &[],
        flat(aim),
        wanted.norm(),
        PARTING_TIME,
        &options,
    );
    let velocity = axes.first * velocity.x + axes.second * velocity.y;
    // Two that walk side by side would otherwise take each other far out of their ways.
    let forwards = direction(velocity)
        .zip(direction(wanted))
        .map_or(0.0, |(way, heading)| way.dot(&heading).max(0.0));
    let speed = wanted.norm() * (ASIDE + (1.0 - ASIDE) * forwards * forwards);
    Some(finite_within(velocity, speed))
}
