//! What game code can ask the character.

use super::{Contact, Ground, SlopeMovement};
use crate::sim::{Command, Config, GroundState, Mode, MovementEvent, ShownCue, State};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    scene::node::Node,
};

/// State as of the last update.
impl SlopeMovement {
    /// True on walkable ground.
    pub fn is_grounded(&self) -> bool {
        self.ground_state() == GroundState::Walkable
    }

    /// Whether the character is on walkable ground, on a steep face or in the air.
    pub fn ground_state(&self) -> GroundState {
        self.live.status.state
    }

    /// True while the feet carry the character: not in a small drop, nor while it turns over.
    pub fn is_on_its_feet(&self) -> bool {
        let state = &self.live.state;
        state.move_state.support.is_some() && state.attitude.turn_speed.is_none()
    }

    /// The surface stood or slid on.
    pub fn ground(&self) -> Option<Ground> {
        self.live.status.ground
    }

    /// The velocity in the world, in m/s, without the jolts of stepping.
    pub fn velocity(&self) -> Vector3<f32> {
        self.live.status.velocity()
    }

    /// The velocity relative to the ground, in m/s. In the air, relative to the ground left.
    pub fn relative_velocity(&self) -> Vector3<f32> {
        self.live.status.relative_velocity
    }

    /// The level velocity that input asks for, in m/s.
    pub fn wanted_velocity(&self) -> Vector3<f32> {
        self.live.status.wanted_velocity
    }

    /// How far the ground turned the character about the up axis, in radians. The model turns by
    /// itself; add this to a yaw that your own code sets.
    pub fn ground_turn(&self) -> f32 {
        self.live.status.ground_turn
    }

    /// True while crouching, whether by choice or for lack of headroom.
    pub fn is_crouching(&self) -> bool {
        self.live.state.crouch.is_crouching
    }

    /// True while crouching only for lack of headroom.
    pub fn is_held_down(&self) -> bool {
        self.is_crouching() && !self.live.command.crouch
    }

    /// True while sprinting is asked for and crouching does not overrule it.
    pub fn is_sprinting(&self) -> bool {
        self.live.command.sprint && !self.is_crouching()
    }

    /// True while something that moves squeezes the character against something else.
    pub fn is_crushed(&self) -> bool {
        self.crushed_by().is_some()
    }

    /// The body that squeezes the character.
    pub fn crushed_by(&self) -> Option<Handle<Node>> {
        self.live.status.crushed_by
    }

    /// False while the body is handed back: switched off, a ragdoll, or not set up.
    pub fn is_active(&self) -> bool {
        self.live.status.active
    }

    /// What happened in the last update. Read it once a tick to see each event once.
    ///
    /// ```
    /// use surefoot::{MovementEvent, SlopeMovement};
    ///
    /// fn fall_damage(movement: &SlopeMovement) -> f32 {
    ///     let damage = |event: &MovementEvent| match event {
    ///         MovementEvent::Landed { impact_speed } => (impact_speed - 10.0).max(0.0),
    ///         _ => 0.0,
    ///     };
    ///     movement.events().iter().map(damage).sum()
    /// }
    /// ```
    pub fn events(&self) -> &[MovementEvent] {
        &self.live.status.events
    }

    /// What the character touched in the last update, with the floor that it stands on first.
    /// Each side of a collider is listed once, and twelve at most. Sensors are not listed.
    ///
    /// ```
    /// use surefoot::{ContactKind, SlopeMovement};
    ///
    /// fn wall_jump(movement: &mut SlopeMovement) {
    ///     let mut contacts = movement.contacts().iter();
    ///     if let Some(wall) = contacts.find(|contact| contact.kind == ContactKind::Wall) {
    ///         movement.knock_back(wall.normal * 5.0);
    ///     }
    /// }
    /// ```
    pub fn contacts(&self) -> &[Contact] {
        &self.live.status.contacts
    }

    /// How far above the body to show a camera for it to glide over steps, in metres. Cameras
    /// under the body are given this already.
    pub fn view_offset(&self) -> f32 {
        self.live.presenter.step_smoothing.shown_view
    }

    /// How far from the body to show a camera for it to ease across a [`replay`](crate::replay)'s
    /// correction. The model, cameras under the body and a `FollowCamera` are given this already.
    pub fn correction_offset(&self) -> Vector3<f32> {
        self.live.presenter.step_smoothing.correction
    }

    /// The input that the last update acted on, with any knockback from physics and any shape that
    /// a [`DynamicCapsule`](crate::DynamicCapsule) asked for. Read it once all scripts have run.
    pub fn last_command(&self) -> Command {
        self.live.motion_tracker.keep_history();
        self.live.last_command
    }

    /// The [name](crate::Mode::NAME) of the mode that the character is in: `"ground"`, `"air"`, one
    /// of [`Traversal`](crate::Traversal)'s, or that of one of your own.
    pub fn mode(&self) -> &'static str {
        self.live.modes.list().name(&self.live.state)
    }

    /// Whether the mode `M` has been added, and neither removed nor dropped by a hot reload.
    pub fn has_mode<M: Mode>(&self) -> bool {
        self.live.modes.list().has::<M>()
    }

    /// The unit vector from the feet to the head, in world space. It follows a change of gravity
    /// smoothly. `None` while the script does not hold the body.
    pub fn up(&self) -> Option<Vector3<f32>> {
        self.live.control.holds().then(|| self.live.state.own_up())
    }

    /// What pulls the character, in m/s²: its own gravity, a zone's or the scene's. The body's
    /// gravity scale is not counted.
    pub fn gravity(&self) -> Vector3<f32> {
        self.live.status.gravity
    }

    /// The unit vector that the model looks along, in world space. `None` until there is a model.
    pub fn front(&self) -> Option<Vector3<f32>> {
        self.live.presenter.facing.front
    }

    /// The model's front, but `None` while the model turns to face its motion.
    pub(crate) fn held_front(&self) -> Option<Vector3<f32>> {
        let (_, is_steered) = self.live.presenter.facing.node()?;
        let is_held = !*self.facing.enabled || is_steered || self.live.command.facing.is_some();
        self.front().filter(|_| is_held)
    }

    /// Radians that the model has turned by in the last update, towards the way that input asks for.
    pub(crate) fn steered(&self) -> f32 {
        self.live.presenter.facing.steered
    }

    /// Where the body will be once physics has made the last update's move, in world space.
    pub(crate) fn planned_position(&self) -> Vector3<f32> {
        self.live.state.position
    }

    /// The body's longest side when it stands, in metres.
    pub(crate) fn size(&self) -> f32 {
        self.live.state.size()
    }

    /// How far the level and the character had been moved together before the last update.
    pub(crate) fn origin_shift(&self) -> Vector3<f32> {
        self.live.origin_shift
    }

    /// What the running mode wants shown.
    pub(crate) fn cue(&self) -> Option<&ShownCue> {
        self.live.status.cue.as_ref()
    }

    /// True while a mode sets the capsule's height and just after, when the capsule does not follow the pose.
    pub(crate) fn holds_capsule(&self) -> bool {
        self.live.state.crouch.height_lock.is_some()
    }

    /// Whether the character stands still on the ground, with no crouch, mode or action to shape its pose.
    pub(crate) fn is_idle(&self) -> bool {
        let is_acting = self.live.is_jump_vetoed_by_animation
            || self.live.is_getting_up
            || self.live.command.root_motion.is_some();
        self.is_active()
            && self.is_grounded()
            && self.is_on_its_feet()
            && self.wanted_velocity() == Vector3::zeros()
            && !(self.is_crouching() || self.holds_capsule() || is_acting)
    }

    /// The simulation's state and settings. `None` while the script does not hold the body.
    pub(crate) fn running(&self) -> Option<(&State, &Config)> {
        let live = &self.live;
        live.control.holds().then_some((&live.state, &live.config))
    }

    /// Whether the last update made a teleport.
    pub(crate) fn was_teleported(&self) -> bool {
        self.live.last_command.teleport.is_some()
    }

    /// Where the body was at its last update, in world space.
    pub(crate) fn start_of_move(&self) -> Option<Vector3<f32>> {
        self.live.control.start()
    }

    /// How a mode's clip has turned the body's children, as an axis that is as long as the angle in radians.
    pub(crate) fn model_tilt(&self) -> Vector3<f32> {
        self.borrowed.shifts.tilt
    }

    /// How little the feet have to do with its motion, from 0 to 1.
    pub(crate) fn slip(&self) -> f32 {
        self.live.status.slip
    }

    /// False on ice and on a belt.
    pub(crate) fn has_firm_footing(&self) -> bool {
        self.slip() == 0.0 && !self.live.status.is_conveyed
    }

    pub(crate) fn capsule(&self) -> Handle<Node> {
        self.live.control.capsule
    }

    /// `max_step_height`, in its range.
    pub(crate) fn step_height(&self) -> f32 {
        self.live.config.max_step_height
    }

    /// The speed at full input, in m/s.
    pub(crate) fn top_speed(&self) -> f32 {
        self.live
            .command
            .top_speed(&self.live.config, self.is_crouching())
    }

    /// How fast the character can slow down on this ground, in m/s².
    pub(crate) fn braking(&self) -> f32 {
        self.live.config.braking * self.live.status.grip
    }

    /// How fast the character can speed up and turn on this ground, in m/s².
    pub(crate) fn acceleration(&self) -> f32 {
        self.live.config.acceleration * self.live.status.grip
    }

    /// Whether the character is stuck among others, and they are sorting out who goes first.
    pub(crate) fn is_jammed(&self) -> bool {
        self.live.state.move_state.avoidance.is_jammed()
    }

    /// False if no time passed in the last update, as in a pause.
    pub(crate) fn was_simulated(&self) -> bool {
        self.live.last_command.was_simulated
    }

    pub(crate) fn sends_messages(&self) -> bool {
        self.live.sends_messages
    }
}
