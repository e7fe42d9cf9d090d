//! What game code tells the character to do.

use super::{input::SPEED_LIMIT, SlopeMovement};
use crate::geometry::finite_within;
use fyrox::core::algebra::Vector3;

/// Commands. All take world space and may be given before the first update.
impl SlopeMovement {
    /// Walks this way until told otherwise. A length under 1 walks slower and one over 1 counts
    /// as 1. A tilted direction is levelled; one that is not finite counts as zero.
    pub fn set_move_direction(&mut self, direction: Vector3<f32>) {
        self.live.input.direction = finite_within(direction, 1.0);
        self.live.input.velocity = None;
    }

    /// Moves at this velocity (m/s along the ground) with no acceleration, for navmesh agents and
    /// dashes. It holds until it or a direction is set again; slopes and steps still apply.
    pub fn set_move_velocity(&mut self, velocity: Vector3<f32>) {
        self.live.input.velocity = Some(finite_within(velocity, SPEED_LIMIT));
    }

    /// Takes the ground velocity (m/s) from an animation, or stops doing so. The move direction
    /// then only turns the model and steers in the air, where momentum is kept.
    pub fn set_root_motion(&mut self, velocity: Option<Vector3<f32>>) {
        self.live.input.root_motion = velocity.map(|v| finite_within(v, SPEED_LIMIT));
    }

    /// Makes the model face this way whichever way it moves, for strafing. With `None` it faces
    /// its motion again.
    pub fn set_facing_direction(&mut self, direction: Option<Vector3<f32>>) {
        self.live.input.facing = direction.map(|v| finite_within(v, 1.0));
    }

    /// Moves at the sprint speed while on.
    pub fn set_sprinting(&mut self, sprinting: bool) {
        self.live.input.sprint = sprinting;
    }

    /// Crouches while on. Standing up again waits for headroom.
    pub fn set_crouching(&mut self, crouching: bool) {
        self.live.input.crouch = crouching;
    }

    /// One press of the jump button, remembered for the buffer time. The jump is full height
    /// unless [`release_jump`](Self::release_jump) cuts it.
    pub fn jump(&mut self) {
        self.live.input.jump_pressed = true;
        self.live.input.jump_released = false;
    }

    /// Lets go of the jump button, which shortens a jump that is still rising.
    pub fn release_jump(&mut self) {
        self.live.input.jump_released = true;
    }

    /// Refuses jumps while on.
    pub fn set_jump_vetoed(&mut self, vetoed: bool) {
        self.live.input.jump_vetoed = vetoed;
    }

    /// Adds a velocity (m/s) that input does not erase. It dies away on the ground.
    pub fn knock_back(&mut self, velocity: Vector3<f32>) {
        let total = self.live.input.knockback + finite_within(velocity, SPEED_LIMIT);
        self.live.input.knockback = finite_within(total, SPEED_LIMIT);
    }

    /// Replaces the whole velocity (m/s) with one that input does not erase, as a jump pad does.
    pub fn launch(&mut self, velocity: Vector3<f32>) {
        self.live.input.launch = Some(finite_within(velocity, SPEED_LIMIT));
    }

    /// Puts the body's origin at `position`, at rest, in the next update.
    pub fn teleport(&mut self, position: Vector3<f32>) {
        self.live.input.teleport = Some(position);
    }

    /// While on, each event is also sent as a [`MovementMessage`](super::MovementMessage) and each new contact as a
    /// [`ContactMessage`](super::ContactMessage), to every node that has subscribed. It is not saved.
    pub fn set_sends_messages(&mut self, sends: bool) {
        self.live.input.sends_messages = sends;
    }
}
