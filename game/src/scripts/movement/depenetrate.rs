//! Gets the capsule out of solids that it spawned in or that moved into it.

use super::{
    contacts::{Touches, TOUCHING},
    footing::Walker,
};
use crate::{
    engine::{self, Hit, CONTACT_GAP},
    geometry::{Capsule, Vec3},
};

/// Metres of skin that may wear away before it is restored. Less than all of it, so that a capsule
/// at rest is left alone.
const MARGIN: f32 = 0.4 * CONTACT_GAP;
/// A corner of a room takes three pushes.
const MAX_PUSHES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Depenetration {
    pub foot: Vec3,
    /// The last wall or roof that was backed away from.
    pub wall: Option<Hit>,
    /// The solid that there was no room to get out of.
    pub trapped_by: Option<Hit>,
}

impl Walker<'_> {
    /// Dynamic bodies are left to the solver: backing away from them would let a tin can push
    /// the character around. What is right beside the capsule goes in `touches`.
    pub fn escape(&self, foot: Vec3, touches: &mut Touches) -> Depenetration {
        let immovable = |body| !engine::is_dynamic(self.solids.graph, body);
        let solids = self.solids.only(&immovable);
        let mut escape = Depenetration {
            foot,
            ..Default::default()
        };
        let mut is_clear = true;
        self.solids
            .for_each_within(self.shape, foot, TOUCHING, |gap, hit| {
                is_clear &= gap >= MARGIN;
                touches.add(hit);
            });
        if is_clear {
            return escape;
        }
        for _ in 0..MAX_PUSHES {
            let Some((gap, hit)) = solids.overlap(self.shape, escape.foot, MARGIN) else {
                return escape;
            };
            let lift = (gap < 0.0).then(|| self.lift_out(escape.foot)).flatten();
            let depth = CONTACT_GAP - gap;
            let push = if self.is_walkable(hit.normal) {
                // Straight up, or a character on a slope would creep down it.
                self.up * depth / hit.normal.dot(&self.up)
            } else {
                escape.wall = Some(hit);
                hit.normal * depth
            };
            escape.foot = match lift {
                Some(lift) => escape.foot + self.up * lift,
                None => self.slide(escape.foot, push, &[]).foot,
            };
        }
        let left = solids.overlap(self.shape, escape.foot, -CONTACT_GAP);
        escape.trapped_by = left.map(|(_, hit)| hit);
        escape
    }

    /// How far to rise to stand on a floor that cuts through the capsule. The shortest way out of
    /// a thin floor may be downwards, which is never what is wanted.
    fn lift_out(&self, foot: Vec3) -> Option<f32> {
        let head = foot + self.shape.spine;
        let depth = self.height(self.shape.spine) + self.shape.radius;
        let floor = self.solids.ray(head, -self.up, depth);
        let floor = floor.filter(|ray| self.is_floor(ray))?;
        let ball = Capsule::ball(self.shape.radius);
        // The foot of a capsule that lies may be over other ground than its head.
        let under_head = self.at_height(head, self.height(foot));
        let gap = ball.gap(under_head, floor.point, floor.normal) - CONTACT_GAP;
        let wanted = -gap / floor.normal.dot(&self.up);
        (wanted > 0.0).then(|| self.solids.room(ball, head, self.up, wanted))
    }
}
