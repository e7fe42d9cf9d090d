//! What the character does to dynamic bodies, which its capsule never quite touches.

use crate::{
    geometry::{direction, horizontal, Vec3},
    sim::{BodyKind, Config, Hit, Id, Mover, Output, Prop, State, Support},
};
use fyrox::core::{arrayvec::ArrayVec, visitor::prelude::*};

/// The cosine of 25°. Within this of head-on, the hands get a purchase and a prop goes the way the character does.
const HEAD_ON: f32 = 0.9;
/// The share of a body's mass that resists a push at its far end, as for a rod.
const END_MASS: f32 = 0.25;
/// The most weight put on a prop, as a multiple of its own. The solver's contacts are springs, so
/// more would press a light prop into the floor.
const MAX_LOAD: f32 = 20.0;
/// Radians per second. A light prop that tumbles faster than this takes nobody with it.
const TUMBLING: f32 = 1.0;

/// The cosine of 1°. Ground that is tilted less lies flat.
const FLAT: f32 = 0.99985;

/// The most bodies that are pushed in one tick, the ground included.
const MAX_PUSHED: usize = 6;

/// Each push has its reaction on the ground.
pub type Pushes = ArrayVec<Push, { 2 * MAX_PUSHED }>;

/// A force on a body for one step, in newtons, at a point in world space.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    pub body: Id,
    pub force: Vec3,
    pub point: Vec3,
}

fn prop_at(mover: &Mover, hit: &Hit) -> Option<Prop> {
    match hit.owner.kind {
        BodyKind::Prop => mover.world.source.prop(hit.owner.body),
        _ => None,
    }
}

/// The body, if it is a prop that weighs less than the character.
pub fn light_prop(mover: &Mover, config: &Config, body: Id) -> Option<Prop> {
    mover
        .world
        .source
        .prop(body)
        .filter(|prop| prop.mass < config.mass)
}

/// Whether the feet have lost their grip on `ground`. Once they have, the ground must lie flat
/// for them to hold again, or a ball would rock to and fro under them for ever.
pub fn slips_on(mover: &Mover, config: &Config, ground: &Support, was_slipping: bool) -> bool {
    let owner = ground.hit.owner;
    owner.kind == BodyKind::Prop
        && light_prop(mover, config, owner.body).is_some_and(|prop| {
            horizontal(prop.spin, mover.up).norm() > TUMBLING
                || was_slipping && mover.height(ground.normal) < FLAT
        })
}

/// The character's weight on what it stands on, and its push on what is in its way.
pub fn lean_on(
    mover: &Mover,
    config: &Config,
    state: &mut State,
    output: &mut Output,
    gravity: f32,
    dt: f32,
) {
    let ground = state.move_state.support.map(|support| support.hit);
    let weight = state
        .weight
        .press(mover, config, ground.as_ref(), gravity, dt);
    // With no grip there is only the push along the normal, which squeezes a ball out from under.
    let weight = weight
        .zip(ground)
        .map(|(weight, hit)| match state.move_state.is_slipping {
            true => Push {
                force: hit.normal * weight.force.dot(&hit.normal),
                ..weight
            },
            false => weight,
        });
    let velocity = state.move_state.velocity.own
        + state.move_state.velocity.knockback
        + output.ground_velocity;
    let pushes = &mut output.pushes;
    pushes.extend(weight);
    for hit in output.move_result.obstacles.iter().rev() {
        // The ground is among those done: pushing it would move the character by its own bootstraps.
        let is_done = pushes.iter().any(|push| push.body == hit.owner.body);
        if is_done || pushes.remaining_capacity() < 2 {
            continue;
        }
        let Some(push) = push(
            mover,
            hit,
            velocity,
            output.ground_velocity,
            config.push_force,
            dt,
        ) else {
            continue;
        };
        pushes.push(push);
        // The feet push the other way, or a cart could be driven by pushing its load.
        pushes.extend(weight.map(|weight| Push {
            body: weight.body,
            force: -push.force,
            ..push
        }));
    }
}

/// Brings the prop at `hit` towards `velocity`, with at most `force` newtons.
fn push(
    mover: &Mover,
    hit: &Hit,
    velocity: Vec3,
    ground_velocity: Vec3,
    force: f32,
    dt: f32,
) -> Option<Push> {
    let (prop, up, radius) = (prop_at(mover, hit)?, mover.up, mover.shape.radius);
    let inward = direction(horizontal(-hit.normal, up))?;
    let heading = direction(horizontal(velocity - ground_velocity, up))?;
    let is_head_on = heading.dot(&inward) > HEAD_ON;
    let along = if is_head_on { heading } else { inward };
    // The push is as wide as the character and level with the prop's middle, so that a crate
    // neither spins away nor tips, while a door still swings.
    let arm = horizontal(
        horizontal(mover.world.origin + hit.point - prop.centre, up),
        along,
    );
    let point = prop.centre + (arm - arm.cap_magnitude(radius));
    let mass = prop.mass * if arm.norm() > radius { END_MASS } else { 1.0 };
    let closing = (velocity - prop.velocity_at(point)).dot(&along);
    (closing > 0.0).then(|| Push {
        body: hit.owner.body,
        force: along * (mass * closing / dt).min(force),
        point,
    })
}

/// The force with which the character presses on a prop that it stands on. With gravity off, it
/// would otherwise weigh nothing.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub struct Weight {
    body: Id,
    newtons: f32,
    /// How fast the spot under the feet was sinking, in m/s.
    sinking: f32,
}

impl Weight {
    fn press(
        &mut self,
        mover: &Mover,
        config: &Config,
        hit: Option<&Hit>,
        gravity: f32,
        dt: f32,
    ) -> Option<Push> {
        let (before, hit) = (std::mem::take(self), hit?);
        let (prop, body) = (prop_at(mover, hit)?, hit.owner.body);
        let point = mover.world.origin + hit.point;
        let sinking = -mover.height(prop.velocity_at(point));
        let (last_force, gives_way) = if before.body == body {
            (before.newtons, (sinking - before.sinking) / dt)
        } else {
            (0.0, 0.0)
        };
        // A rider presses with m·(g − a). Moving towards that by the prop's share of the joint
        // mass is stable however light the prop is.
        let target = config.mass * (gravity - gives_way);
        let share = END_MASS * prop.mass / (END_MASS * prop.mass + config.mass).max(f32::EPSILON);
        let heaviest = config.mass.min(MAX_LOAD * prop.mass) * gravity;
        let newtons = (last_force + (target - last_force) * share)
            .min(heaviest)
            .max(0.0);
        *self = Self {
            body,
            newtons,
            sinking,
        };
        Some(Push {
            body,
            force: -mover.up * newtons,
            point,
        })
    }
}
