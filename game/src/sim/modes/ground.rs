//! Walking, and leaving the ground.

use super::ModeContext;
use crate::{
    geometry::{
        approach, clip, direction, horizontal, horizontal_keeping_length, onto_plane, Vec3,
    },
    sim::{
        mover::{Intent, Obstacles, Stride},
        world::has_character,
        MovementEvent, Support,
    },
};

pub const NAME: &str = "ground";

impl ModeContext<'_> {
    /// Walks for the rest of the step. False, with no move, after a jump or where there is no ground.
    pub(super) fn step_on_ground(&mut self) -> bool {
        let steering = self.steer();
        let Some(ground) = self.move_state.support else {
            return false;
        };
        self.stride(
            &ground,
            steering.velocity.cap_magnitude(steering.peak_speed),
        );
        true
    }

    /// Walks for the rest of the step, at the character's `own` velocity and that of any knockback.
    pub(super) fn stride(&mut self, ground: &Support, own: Vec3) {
        let (mover, from, dt) = (self.mover, self.local_foot(), self.take_time());
        if dt <= 0.0 {
            return;
        }
        let (skid, belt) = (self.brake_knockback(dt), self.belt_velocity());
        let (motion, snap) = ((own + skid + belt) * dt, mover.snap(self.config));
        let mut obstacles = Obstacles::new();
        let mut stride = mover.walk(from, ground, motion, snap, &mut obstacles);
        let is_turned_by_crowd = self.unsteered.is_some() || has_character(&obstacles);
        if is_turned_by_crowd && skid == Vec3::zeros() {
            self.keep_from_edges(&mut stride, ground, belt);
        }

        let result = &mut *self.move_result;
        let normal = stride.support.map_or(ground.normal, |next| next.normal);
        result.velocity =
            onto_plane(horizontal(stride.foot - from, mover.up), normal, mover.up) / dt;
        result.conveyor = Vec3::zeros();
        if belt != Vec3::zeros() {
            let way = direction(onto_plane(belt, normal, mover.up));
            result.conveyor = way.unwrap_or_default() * belt.norm();
            result.velocity -= result.conveyor;
        }
        result.foot = stride.foot;
        result.stepped_up += stride.stepped_up;
        let knockback = &mut self.move_state.velocity.knockback;
        for hit in &obstacles {
            if let Some(wall) = direction(horizontal(hit.normal, mover.up)) {
                *knockback -= wall * knockback.dot(&wall).min(0.0);
            }
        }
        self.meet(&obstacles);
        match stride.support {
            Some(support) => self.move_state.support = Some(support),
            None => self.lose_ground(),
        }
    }

    /// Returns the knockback's mean velocity over `dt` seconds.
    fn brake_knockback(&mut self, dt: f32) -> Vec3 {
        let before = self.move_state.velocity.knockback;
        if before == Vec3::zeros() {
            return Vec3::zeros();
        }
        let grip = self.underfoot().map_or(1.0, |material| material.grip);
        let after = approach(
            before,
            Vec3::zeros(),
            self.config.knockback_braking * grip * dt,
        );
        self.move_state.velocity.knockback = after;
        // The feet hold against what they can stop within a step, so a steady wind makes no creep.
        match after == Vec3::zeros() {
            true => Vec3::zeros(),
            false => (before + after) / 2.0,
        }
    }

    /// Makes a `stride` again along any edge of a drop that a crowd has turned it towards.
    fn keep_from_edges(&mut self, stride: &mut Stride, ground: &Support, belt: Vec3) {
        let (mover, from) = (self.mover, self.local_foot());
        let wanted = self.unsteered.unwrap_or(self.wish.velocity) + belt;
        let intent = Intent {
            heading: direction(wanted).unwrap_or_default(),
            is_jammed: self.move_state.avoidance.is_jammed(),
        };
        let edges = mover.edges_neared(from, stride.foot, intent);
        if !edges.is_empty() {
            let snap = mover.snap(self.config);
            *stride = mover.walk_along(&edges, from, stride.foot, ground, intent, snap);
            // Or what is left of a sidestep would take the character over once the other has passed.
            self.move_state.velocity.own = clip(self.move_state.velocity.own, &edges);
        }
    }

    /// Horizontal, as every velocity that is walked is.
    #[inline]
    fn belt_velocity(&self) -> Vec3 {
        let Some((material, ground)) = self.underfoot().zip(self.move_state.support) else {
            return Vec3::zeros();
        };
        horizontal_keeping_length(horizontal(material.conveyor, ground.normal), self.up())
    }

    pub(super) fn take_off(&mut self) {
        self.leave_ground();
        self.start_falling();
        self.move_state.jump.end_coyote_time();
        self.move_state.may_cut_jump = false;
    }

    /// The ground is gone from under the character: a fall, unless there is more just below.
    pub(super) fn lose_ground(&mut self) {
        self.leave_ground();
        let reach = self.config.fall_threshold + 2.0 * self.mover.gap();
        match self.mover.floor_gap(self.local_foot(), reach) {
            Some(_) => self.move_state.drop_left = Some(reach),
            None => self.start_falling(),
        }
    }

    fn leave_ground(&mut self) {
        let kept = self.frame.kept_velocity + self.belt_velocity();
        let move_state = &mut *self.move_state;
        if move_state.support.take().is_some() {
            move_state.velocity.inherited = kept;
            move_state.velocity.vertical = 0.0;
            move_state.air_heading = Vec3::zeros();
            move_state.take_off_speed = move_state.velocity.own.norm();
            move_state.drop_left = Some(0.0);
            move_state.free_rise = 0.0;
            self.move_result.conveyor = Vec3::zeros();
        }
    }

    pub(super) fn start_falling(&mut self) {
        if self.move_state.drop_left.take().is_some() {
            self.move_result.note(MovementEvent::LeftGround);
        }
        self.move_state.is_falling = true;
    }
}
