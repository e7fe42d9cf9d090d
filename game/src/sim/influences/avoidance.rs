//! Lets two characters that walk into each other get past.

use crate::{
    geometry::{direction, level, Vec3},
    sim::{BodyKind, Path, Walker},
};
use serde::{Deserialize, Serialize};

/// The cosine of 25°. Meeting more squarely than this, two capsules would not slide apart.
const HEAD_ON: f32 = 0.9;
/// The sine of about 1°. Two that meet less squarely than this already have a side to pass on.
const OFF_CENTRE: f32 = 0.02;
/// How far to the side a head-on character aims, for each metre ahead.
const SIDESTEP: f32 = 0.7;
/// A character that makes less than this share of its speed is stuck.
const STUCK: f32 = 0.2;
/// Seconds that two characters are stuck on each other before one gives way.
const PATIENCE: f32 = 0.25;
/// Seconds for which it backs off, and the share of its speed that it does so at.
const GIVE_WAY_TIME: f32 = 0.25;
const GIVE_WAY_SPEED: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Avoidance {
    /// The horizontal direction away from a character that is walking into this one.
    pub away: Option<Vec3>,
    pub stuck_for: f32,
    pub backing_off_for: f32,
}

impl Avoidance {
    pub fn adjust(&self, wish: Vec3, up: Vec3) -> Vec3 {
        match (self.away, direction(wish)) {
            (Some(away), _) if self.backing_off_for > 0.0 => away * wish.norm() * GIVE_WAY_SPEED,
            (Some(away), Some(heading)) if -heading.dot(&away) > HEAD_ON => {
                // Both keep to their right, unless they are already offset the other way.
                let right = heading.cross(&up);
                let side = if away.dot(&right) < -OFF_CENTRE {
                    -right
                } else {
                    right
                };
                (heading + side * SIDESTEP).normalize() * wish.norm()
            }
            _ => wish,
        }
    }

    pub fn note(&mut self, walker: &Walker, path: &Path, wanted: Vec3, dt: f32) {
        if self.backing_off_for > 0.0 {
            self.backing_off_for -= dt;
            return;
        }
        let rival = path
            .obstacles
            .iter()
            .filter(|hit| hit.owner.kind == BodyKind::Character)
            .find_map(|hit| {
                let theirs = walker.world.source.neighbour(hit.owner.body)?;
                let away = direction(level(hit.normal, walker.up))?;
                let is_stuck = theirs.velocity.norm() < STUCK * theirs.wanted_velocity.norm();
                (is_stuck || theirs.wanted_velocity.dot(&away) > 0.0).then_some((theirs, away))
            });
        self.away = rival.map(|(_, away)| away);
        let is_stuck = path.velocity.norm() < STUCK * wanted.norm();
        let gives_way = rival.is_some_and(|(theirs, _)| theirs.has_right_of_way);
        self.stuck_for = if is_stuck { self.stuck_for + dt } else { 0.0 };
        if gives_way && self.stuck_for > PATIENCE {
            (self.stuck_for, self.backing_off_for) = (0.0, GIVE_WAY_TIME);
        }
    }
}
