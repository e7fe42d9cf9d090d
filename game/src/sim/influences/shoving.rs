//! Lets a character with `shoves_characters` walk through a crowd.
//!
//! It moves nobody itself. Each character that it presses on gives way, ahead of it and to the side,
//! by a move of its own. So walls, steps and the edges of drops count as they do for any sidestep.
//! One that gives way passes the shove on to those behind it.

use crate::{
    geometry::{direction, horizontal, solve_planes, Plane, Vec3},
    sim::{modes::Wish, Id, Mover, Solid},
};
use fyrox::core::{arrayvec::ArrayVec, visitor::prelude::*};

/// Radii of gap at which a character starts to give way.
const REACH: f32 = 0.4;
/// The share of the shove's speed at which a character gives way straight ahead of it,
const AHEAD: f32 = 0.5;
/// and to the side.
const ASIDE: f32 = 0.6;
/// Radii per second. A slower shove has died away.
const SPENT: f32 = 0.5;
/// The sine of about 1°. A character that is less far off the shove's line has no side yet.
const OFF_CENTRE: f32 = 0.02;
/// More characters than can surround one.
const MAX_NEAR: usize = 12;
/// The most that shove one character at once.
const MAX_SHOVES: usize = 6;

/// How a character presses on others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Visit)]
#[visit(optional)]
pub struct Shove {
    pub velocity: Vec3,
    /// False if the character only passes on another's shove.
    pub is_own: bool,
}

/// The shoves that press on a character, each with the horizontal direction away from its source.
pub struct Pressure(ArrayVec<(Shove, Vec3), MAX_SHOVES>);

impl Pressure {
    #[inline]
    pub fn on(mover: &Mover, foot: Vec3) -> Self {
        if !mover.world.source.may_have_shoves() {
            return Self(ArrayVec::new());
        }
        let reach = REACH * mover.shape.radius;
        let mut near = ArrayVec::<Id, MAX_NEAR>::new();
        mover
            .world
            .for_each_near(mover.shape, foot, reach, |solid| {
                if solid.is_character() && !near.contains(&solid.body) {
                    _ = near.try_push(solid.body);
                }
            });
        let pressing = |body: Id| {
            let mut shove = mover.world.source.neighbour(body)?.shove;
            if shove.velocity == Vec3::zeros() {
                return None;
            }
            let is_it = |solid: &Solid| solid.body == body && solid.is_character();
            let (gap, hit) = mover.world.only(&is_it).overlap(mover.shape, foot, reach)?;
            let away = direction(horizontal(hit.normal, mover.up))?;
            shove.velocity *= (1.0 - (gap - mover.gap()) / reach).min(1.0);
            (shove.velocity.dot(&away) > SPENT * mover.shape.radius).then_some((shove, away))
        };
        Self(
            near.into_iter()
                .filter_map(pressing)
                .take(MAX_SHOVES)
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it comes from a character that shoves of its own accord.
    pub fn is_from_shover(&self) -> bool {
        self.0.iter().any(|(shove, _)| shove.is_own)
    }

    /// What is left of a `wish` once the character gives way, and the shove that it passes on.
    #[cold]
    pub fn give_way(&self, wish: Wish, up: Vec3) -> (Wish, Shove) {
        let mut aside = Vec3::zeros();
        let mut limits = ArrayVec::<Plane, MAX_SHOVES>::new();
        for (shove, away) in &self.0 {
            let (heading, pressure) = (shove.velocity.normalize(), shove.velocity.dot(away));
            let right = heading.cross(&up);
            let side = if away.dot(&right) < -OFF_CENTRE {
                -right
            } else {
                right
            };
            aside += side * (ASIDE * pressure);
            limits.push(Plane {
                normal: *away,
                advance: AHEAD * pressure,
            });
        }
        let fastest = self
            .0
            .iter()
            .map(|(shove, _)| shove.velocity.norm())
            .fold(0.0, f32::max);
        let velocity = solve_planes(aside, &limits).unwrap_or(aside);
        // Slower than the shove, so that a shove dies away as it is passed on.
        let velocity = velocity.cap_magnitude(AHEAD.hypot(ASIDE) * fastest);
        let wish = Wish {
            velocity,
            exact_on_ground: Some(velocity),
            ..wish
        };
        let is_own = false;
        (wish, Shove { velocity, is_own })
    }
}
