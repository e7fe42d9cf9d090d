//! Gets the capsule out of solids that it spawned in or that moved into it.

use super::Mover;
use crate::{
    geometry::{Capsule, Vec3},
    sim::{
        world::{Contacts, TOUCHING},
        Id,
    },
};

/// The share of the contact gap that may be left before it is restored. Less than all of it, so that
/// a capsule at rest is left alone.
const MARGIN: f32 = 0.4;
/// A corner of a room takes three pushes.
const MAX_PUSHES: usize = 4;

impl Mover<'_> {
    /// Returns the body that there is no room to get out of. What is right beside the capsule goes
    /// in `contacts`. Dynamic bodies are left to the solver: backing away from them would let a tin
    /// can push the character around.
    pub fn depenetrate(&self, foot: &mut Vec3, contacts: &mut Contacts) -> Option<Id> {
        let (level, margin) = (self.world.level(), MARGIN * self.gap());
        let mut is_clear = true;
        self.world
            .for_each_within(self.shape, *foot, TOUCHING * self.gap(), |gap, hit| {
                is_clear &= gap >= margin;
                contacts.add(hit);
            });
        if is_clear {
            return None;
        }
        for _ in 0..MAX_PUSHES {
            let (gap, hit) = level.overlap(self.shape, *foot, margin)?;
            let lift = (gap < 0.0).then(|| self.lift_out(*foot)).flatten();
            let depth = self.gap() - gap;
            let push = if self.is_walkable(&hit.owner, hit.normal) {
                // Straight up, or a character on a slope would creep down it.
                self.up * depth / hit.normal.dot(&self.up)
            } else {
                hit.normal * depth
            };
            *foot = match lift {
                Some(lift) => *foot + self.up * lift,
                None => self.slide(*foot, push, &[]).foot,
            };
        }
        let (_, trap) = level.overlap(self.shape, *foot, -self.gap())?;
        Some(trap.owner.body)
    }

    /// How far to rise to stand on a floor that cuts through the capsule. The shortest way out of
    /// a thin floor may be downwards, which is never what is wanted.
    fn lift_out(&self, foot: Vec3) -> Option<f32> {
        let head = foot + self.shape.head();
        let depth = self.height(self.shape.head()) + self.shape.radius;
        let floor = self.world.ray(head, -self.up, depth);
        let floor = floor.filter(|ray| self.is_floor(ray))?;
        let ball = Capsule::ball(self.shape.radius);
        // The foot of a capsule that lies may be over other ground than its head.
        let under_head = self.at_height(head, self.height(foot));
        let gap = ball.gap(under_head, floor.point, floor.normal) - self.gap();
        let wanted = -gap / floor.normal.dot(&self.up);
        (wanted > 0.0).then(|| self.world.room(ball, head, self.up, wanted))
    }
}
