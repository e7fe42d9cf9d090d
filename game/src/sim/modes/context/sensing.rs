//! What a mode can ask.

use super::{surroundings::MAX_REACH, ModeContext, ModeHit, Surroundings};
use crate::{
    geometry::{direction, finite_within, Vec3},
    sim::{BodySize, Config, Immersion},
};

/// The share of its stature over the feet, about the shoulders, up to which water is looked for.
const WATER_REACH: f32 = 0.72;

/// The character.
impl<'a> ModeContext<'a> {
    /// The length of this step, in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The name of the mode that the character is in. `None` when it walks or falls.
    pub fn mode(&self) -> Option<&'static str> {
        self.reported_mode
    }

    /// The unit vector against gravity.
    pub fn up(&self) -> Vec3 {
        self.mover.up
    }

    /// The strength of gravity, in m/s².
    pub fn gravity(&self) -> f32 {
        self.gravity
    }

    /// The body's origin.
    pub fn position(&self) -> Vec3 {
        self.mover.world.origin + self.move_result.foot - self.foot_offset
    }

    /// The centre of the capsule's lower ball, as a local point: see [`Surroundings`].
    pub fn local_foot(&self) -> Vec3 {
        self.move_result.foot
    }

    /// The capsule's radius, in metres.
    pub fn radius(&self) -> f32 {
        self.mover.shape.radius
    }

    /// The capsule's height, in metres.
    pub fn height(&self) -> f32 {
        self.mover.shape.height(self.up())
    }

    /// The character's size, whatever its pose.
    pub fn size(&self) -> BodySize {
        *self.size
    }

    /// The speeds and the jump that the script is set to.
    pub fn settings(&self) -> &'a Config {
        self.config
    }

    /// The velocity, with any knockback.
    pub fn velocity(&self) -> Vec3 {
        self.velocity_in_frame().total(self.up())
    }

    /// The horizontal part of the velocity that input steers. Pressing on a wall does not lessen it.
    pub fn own_velocity(&self) -> Vec3 {
        self.move_state.velocity.own
    }

    /// The horizontal part of the velocity that is left of knockbacks.
    pub fn knockback(&self) -> Vec3 {
        self.move_state.velocity.knockback
    }

    /// The upward speed of a jump or a fall, as seen from the ground that was left, in m/s.
    pub fn vertical_speed(&self) -> f32 {
        self.move_state.velocity.vertical
    }

    /// True on walkable ground, and in a drop too small to be a fall.
    pub fn is_grounded(&self) -> bool {
        self.move_state.is_grounded()
    }

    /// True while the capsule rests on walkable ground.
    pub fn is_supported(&self) -> bool {
        self.move_state.support.is_some()
    }

    /// Seconds since the character walked off the ground. A jump or a launch makes that long ago.
    pub fn time_since_ground(&self) -> f32 {
        self.move_state.jump.since_ground()
    }

    /// Whether the last step on the ground or in the air ran into a wall.
    pub fn is_blocked(&self) -> bool {
        self.move_state.blocked_by.is_some()
    }
}

/// Input.
impl ModeContext<'_> {
    /// The horizontal velocity that input asks for.
    pub fn wanted_velocity(&self) -> Vec3 {
        self.wish.velocity
    }

    /// The speed that full input asks for, in m/s: walking, sprinting or crouching.
    pub fn full_speed(&self) -> f32 {
        self.wish.top_speed
    }

    /// The move direction as it was given: up to 1 long, and not made horizontal.
    pub fn move_direction(&self) -> Vec3 {
        self.command.direction
    }

    /// The velocity given to [`set_move_velocity`](crate::SlopeMovement::set_move_velocity), while it holds.
    pub fn move_velocity(&self) -> Option<Vec3> {
        self.command.velocity
    }

    /// The unit vector along which input last steered since the ground was left. It lets a jump
    /// catch something after the keys are let go.
    pub fn air_heading(&self) -> Option<Vec3> {
        direction(self.move_state.air_heading)
    }

    /// True while sprinting is asked for.
    pub fn is_sprinting(&self) -> bool {
        self.command.sprint
    }

    /// True while crouching is asked for.
    pub fn wants_to_crouch(&self) -> bool {
        self.command.crouch
    }

    /// True from a press of the jump button until it is let go.
    pub fn is_jump_held(&self) -> bool {
        self.command.jump_held
    }

    /// Whether a press of the jump button is waiting to be used.
    pub fn is_jump_pressed(&self) -> bool {
        self.move_state.jump.is_pressed()
    }

    /// Whether a jump from the ground would begin in this step, if no mode took its place.
    pub fn is_about_to_jump(&self) -> bool {
        self.is_jump_pressed() && self.is_grounded() && !self.command.jump_vetoed
    }
}

/// Looking round.
impl<'a> ModeContext<'a> {
    /// Rays, sweeps and searches with any ball or capsule, from anywhere near the character.
    pub fn surroundings(&self) -> Surroundings<'a> {
        Surroundings::new(self.mover, self.frame.velocity, self.tick_length)
    }

    /// What the capsule would meet if it moved by `motion`.
    pub fn sweep(&self, motion: Vec3) -> Option<ModeHit> {
        let (near, motion) = (self.surroundings(), finite_within(motion, MAX_REACH));
        let heading = direction(motion)?;
        near.sweep(near.capsule(), self.local_foot(), heading, motion.norm())
    }

    /// The first solid on the line from `from` to `from + reach`, within a kilometre.
    pub fn ray(&self, from: Vec3, reach: Vec3) -> Option<ModeHit> {
        let (near, reach) = (self.surroundings(), finite_within(reach, MAX_REACH));
        near.ray(from - near.origin(), direction(reach)?, reach.norm())
    }

    /// What the capsule rests on. On a stair's edge, the normal is that of the tread.
    pub fn ground(&self) -> Option<ModeHit> {
        let support = self.move_state.support?;
        Some(ModeHit {
            normal: support.normal,
            is_floor: true,
            ..self.surroundings().describe(0.0, &support.hit)
        })
    }

    /// The [`Water`](crate::Water) that is anywhere between the feet and the shoulders. An animal's
    /// feet are taken to be under its middle.
    #[inline]
    pub fn water(&self) -> Option<Immersion> {
        let mover = self.mover;
        let mut foot = self.local_foot();
        if !self.size.is_upright {
            foot += mover.shape.spine / 2.0;
        }
        let feet = mover.world.origin + foot - mover.up * mover.clearance();
        let reach = WATER_REACH * self.size.stature;
        let water = mover.world.source.water(feet, mover.up, reach)?;
        Some(Immersion {
            velocity: water.velocity - self.frame.velocity,
            ..water
        })
    }
}
