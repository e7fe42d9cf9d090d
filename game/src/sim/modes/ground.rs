//! Walking, and leaving the ground.

use super::{Mode, ModeContext, ModeFlow};
use crate::{
    geometry::{approach, clip, direction, level, level_keeping_length, onto_plane, Vec3},
    sim::{
        casts::has_character,
        mover::{Intent, Obstacles},
        MovementEvent, Support,
    },
};

/// Ends with a jump, or where the ground does.
pub struct Ground;

impl Mode for Ground {
    const NAME: &'static str = "ground";
    type Data = ();

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        let (velocity, fastest) = character.steer();
        let Some(ground) = character.travel.support else {
            return ModeFlow::End;
        };
        character.stride(&ground, velocity.cap_magnitude(fastest));
        ModeFlow::Continue
    }
}

impl ModeContext<'_> {
    /// Walks for the rest of the step, at its `own` velocity and that of any knockback.
    pub(super) fn stride(&mut self, ground: &Support, own: Vec3) {
        let (mover, dt) = (self.mover, self.take_time());
        if dt <= 0.0 {
            return;
        }
        let (grip, belt) = self.grip_and_belt();
        let (knockback, path) = (&mut self.travel.velocity.knockback, &mut *self.path);
        let (before, braking) = (*knockback, self.config.knockback_braking * grip);
        *knockback = approach(before, Vec3::zeros(), braking * dt);
        // The feet hold against what they can stop within a step, so a steady wind makes no creep.
        let skid = match *knockback == Vec3::zeros() {
            true => Vec3::zeros(),
            false => (before + *knockback) / 2.0,
        };
        let motion = (own + skid + belt) * dt;

        let snap = mover.snap(self.config);
        let mut obstacles = Obstacles::new();
        let mut stride = mover.walk(path.foot, ground, motion, snap, &mut obstacles);
        if (self.unsteered.is_some() || has_character(&obstacles)) && skid == Vec3::zeros() {
            let wanted = self.unsteered.unwrap_or(self.wish.velocity) + belt;
            let intent = Intent {
                heading: direction(wanted).unwrap_or_default(),
                is_jammed: self.travel.avoidance.is_jammed(),
            };
            let edges = mover.edges_neared(path.foot, stride.foot, intent);
            if !edges.is_empty() {
                stride = mover.walk_along(&edges, [path.foot, stride.foot], ground, intent, snap);
                // Or what is left of a sidestep would take it over once the other has passed.
                self.travel.velocity.own = clip(self.travel.velocity.own, &edges);
            }
        }
        let travel = level(stride.foot - path.foot, mover.up);
        let normal = stride.support.map_or(ground.normal, |next| next.normal);
        path.velocity = onto_plane(travel, normal, mover.up) / dt;
        path.conveyor = Vec3::zeros();
        if belt != Vec3::zeros() {
            let way = direction(onto_plane(belt, normal, mover.up));
            path.conveyor = way.unwrap_or_default() * belt.norm();
            path.velocity -= path.conveyor;
        }
        path.foot = stride.foot;
        path.stepped_up += stride.stepped_up;
        for hit in &obstacles {
            if let Some(wall) = direction(level(hit.normal, mover.up)) {
                *knockback -= wall * knockback.dot(&wall).min(0.0);
            }
        }
        self.meet(&obstacles);
        match stride.support {
            Some(support) => self.travel.support = Some(support),
            None => self.lose_ground(),
        }
    }

    /// The belt's velocity is level, as all that is walked is.
    #[inline]
    fn grip_and_belt(&self) -> (f32, Vec3) {
        self.underfoot().map_or((1.0, Vec3::zeros()), |material| {
            let along = level(material.conveyor, self.floor_normal());
            (material.grip, level_keeping_length(along, self.up()))
        })
    }

    pub(super) fn take_off(&mut self) {
        self.leave_ground();
        self.start_falling();
        self.travel.jump.end_coyote_time();
        self.travel.may_cut_jump = false;
    }

    /// The ground is gone from under the character: a fall, unless there is more just below.
    pub(super) fn lose_ground(&mut self) {
        self.leave_ground();
        let reach = self.config.fall_threshold + 2.0 * self.mover.gap();
        match self.mover.floor_gap(self.path.foot, reach) {
            Some(_) => self.travel.drop_left = Some(reach),
            None => self.start_falling(),
        }
    }

    fn leave_ground(&mut self) {
        let kept = self.frame.kept_velocity + self.grip_and_belt().1;
        let travel = &mut *self.travel;
        if travel.support.take().is_some() {
            (travel.velocity.inherited, travel.velocity.vertical) = (kept, 0.0);
            (travel.reaching, self.path.conveyor) = Default::default();
            travel.take_off_speed = travel.velocity.own.norm();
            (travel.drop_left, travel.free_rise) = (Some(0.0), 0.0);
        }
    }

    pub(super) fn start_falling(&mut self) {
        if self.travel.drop_left.take().is_some() {
            self.path.note(MovementEvent::LeftGround);
        }
        self.travel.is_falling = true;
    }
}
