//! What game code tells the character to do.

use super::SlopeMovement;
use crate::{
    geometry::finite_within,
    sim::{Command, Mode, ModeChange, GRAVITY_LIMIT, SPEED_LIMIT},
};
use fyrox::core::algebra::Vector3;

/// Commands. All take world space and may be given before the first update.
impl SlopeMovement {
    /// Walks this way until told otherwise. A length under 1 walks slower and one over 1 counts
    /// as 1. A tilted direction is levelled; one that is not finite counts as zero.
    pub fn set_move_direction(&mut self, direction: Vector3<f32>) {
        self.steer(direction);
        self.live.command.velocity = None;
    }

    /// As [`set_move_direction`](Self::set_move_direction), but a velocity that has been set, such
    /// as a dash, goes on. For held keys and sticks.
    pub fn steer(&mut self, direction: Vector3<f32>) {
        self.live.command.direction = finite_within(direction, 1.0);
        self.live.travel_limit = None;
    }

    /// As [`steer`](Self::steer), but the next update goes no more than about this many `metres`,
    /// however long its tick is.
    pub(crate) fn steer_within(&mut self, direction: Vector3<f32>, metres: f32) {
        self.steer(direction);
        self.live.travel_limit = Some(metres);
    }

    /// For the next update alone, the character is upright and sprints or not, whatever is held.
    pub(crate) fn force_gait(&mut self, sprints: bool) {
        self.live.forced_sprint = Some(sprints);
    }

    /// Moves at this velocity (m/s along the ground) with no acceleration, for navmesh agents and
    /// dashes. It holds until it or a direction is set again; slopes and steps still apply.
    pub fn set_move_velocity(&mut self, velocity: Vector3<f32>) {
        self.live.command.velocity = Some(finite_within(velocity, SPEED_LIMIT));
    }

    /// Takes the ground velocity (m/s) from an animation, or stops doing so. The move direction
    /// then only turns the model and steers in the air, where momentum is kept.
    pub fn set_root_motion(&mut self, velocity: Option<Vector3<f32>>) {
        self.live.command.root_motion = velocity.map(|v| finite_within(v, SPEED_LIMIT));
    }

    /// Makes the model face this way whichever way it moves, for strafing. With `None` it faces
    /// its motion again.
    pub fn set_facing_direction(&mut self, direction: Option<Vector3<f32>>) {
        self.live.command.facing = direction.map(|v| finite_within(v, 1.0));
    }

    /// Turns the model this way in the next update, unless input, a facing direction or an action
    /// turns it.
    pub(crate) fn face_while_idle(&mut self, direction: Vector3<f32>) {
        self.live.idle_facing = Some(finite_within(direction, 1.0));
    }

    /// Moves at the sprint speed while on.
    pub fn set_sprinting(&mut self, sprinting: bool) {
        self.live.command.sprint = sprinting;
    }

    /// Crouches while on. Standing up again waits for headroom.
    pub fn set_crouching(&mut self, crouching: bool) {
        self.live.command.crouch = crouching;
    }

    /// One press of the jump button, remembered for the buffer time. The jump is full height
    /// unless [`release_jump`](Self::release_jump) cuts it.
    pub fn jump(&mut self) {
        self.live.command.jump_pressed = true;
        self.live.command.jump_held = true;
    }

    /// Lets go of the jump button, which shortens a jump that is still rising.
    pub fn release_jump(&mut self) {
        self.live.command.jump_held = false;
    }

    /// Refuses jumps while on.
    pub fn set_jump_vetoed(&mut self, vetoed: bool) {
        self.live.command.jump_vetoed = vetoed;
    }

    /// A second veto, for whatever drives the animation, so that it and game code never undo each
    /// other's.
    pub fn set_jump_vetoed_by_animation(&mut self, vetoed: bool) {
        self.live.is_jump_vetoed_by_animation = vetoed;
    }

    /// For an action. The move direction and velocity may be ignored, and the model may be turned by
    /// `turn` radians in the next update rather than by input.
    pub(crate) fn hold_course(&mut self, ignores_input: bool, turn: Option<f32>) {
        self.live.ignores_input = ignores_input;
        self.live.presenter.facing.forced_turn = turn.filter(|turn| turn.is_finite());
    }

    /// Gives this character a gravity of its own, in m/s², which zones and the body's gravity scale
    /// do not change. With `None` it has the scene's again, or that of the
    /// [`GravityZone`](crate::GravityZone) that it is in. One that is not finite counts as zero.
    pub fn set_gravity(&mut self, gravity: Option<Vector3<f32>>) {
        self.live.command.gravity = gravity.map(|v| finite_within(v, GRAVITY_LIMIT));
    }

    /// Lets `mode` start whenever it wants to. It replaces any mode of the same name and priority, so
    /// call this again to change a mode's settings. A saved game holds a mode's data but not the mode
    /// itself: add it again, and the character goes on in it.
    pub fn add_mode(&mut self, mode: impl Mode) {
        self.live.modes.add(mode);
    }

    /// Adds `mode`, and starts it in the next update in place of any other.
    pub fn enter_mode(&mut self, mode: impl Mode) {
        self.live.command.mode = Some(ModeChange::Enter(self.live.modes.add(mode)));
    }

    /// Takes the mode `M` away. If the character is in it, it ends in the next update.
    pub fn remove_mode<M: Mode>(&mut self) {
        let live = &mut self.live;
        live.modes.remove::<M>();
        let modes = live.modes.list();
        live.command
            .mode
            .take_if(|change| matches!(change, ModeChange::Enter(id) if !modes.knows(*id)));
        if live.state.mode.is_some_and(|running| running.is::<M>()) {
            live.command.mode.get_or_insert(ModeChange::Leave);
        }
    }

    /// Goes back to walking or falling in the next update.
    pub fn leave_mode(&mut self) {
        self.live.command.mode = Some(ModeChange::Leave);
    }

    /// Makes the next update act on another character's [`last_command`](Self::last_command), as a
    /// server does for a client. What is held in it, such as the direction, holds from then on. A
    /// knockback or a teleport that your own code gives besides still counts.
    pub fn set_command(&mut self, command: Command) {
        self.live.command.adopt(&command);
    }

    /// Adds a velocity (m/s) that input does not erase. It dies away on the ground.
    pub fn knock_back(&mut self, velocity: Vector3<f32>) {
        self.live.command.add_knockback(velocity);
    }

    /// Replaces the whole velocity (m/s) with one that input does not erase, as a jump pad does.
    pub fn launch(&mut self, velocity: Vector3<f32>) {
        self.live.command.launch = Some(finite_within(velocity, SPEED_LIMIT));
    }

    /// Puts the body's origin at `position`, at rest, in the next update.
    pub fn teleport(&mut self, position: Vector3<f32>) {
        self.live.command.teleport = Some(position);
    }

    /// Turns the model to look this way at once, in the next update. With [`front`](Self::front) and
    /// [`teleport`](Self::teleport), it makes a checkpoint.
    pub fn turn_to(&mut self, direction: Vector3<f32>) {
        self.live.presenter.facing.cut_to = Some(finite_within(direction, 1.0));
    }

    /// While on, each event is also sent as a [`MovementMessage`](super::MovementMessage) and each new contact as a
    /// [`ContactMessage`](super::ContactMessage), to every node that has subscribed.
    pub fn set_sends_messages(&mut self, sends: bool) {
        self.live.sends_messages = sends;
    }
}
