//! The movement script: its settings, its methods and its place in the engine's tick.

mod air;
mod avoidance;
mod carry;
mod commands;
mod contacts;
mod crouch;
mod debug;
mod decide;
mod depenetrate;
mod facing;
mod feedback;
mod footing;
mod ground;
mod input;
mod jump;
mod memory;
mod messages;
mod motor;
mod props;
mod record;
mod riding;
mod settings;
mod status;
mod step_smoothing;
mod tick;
mod visuals;
mod walk;

pub use contacts::{Contact, ContactKind};
pub use messages::{ContactMessage, MovementMessage};
pub use settings::{
    AirSettings, FacingSettings, FrontAxis, GroundSettings, JumpSettings, PropSettings,
    SpeedSettings,
};
pub use status::{Ground, GroundState, MovementEvent};

use crate::{
    engine::{BodySettings, KnownGood, Reported, Surroundings},
    geometry::Vec3,
    present::Sketch,
    scripts::scene_link::SceneLink,
};
use fyrox::{
    core::{
        algebra::Vector3, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node},
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use input::{Input, SPEED_LIMIT};
use memory::{Borrowed, Memory};
use status::Status;
use std::mem::take;
use tick::Tick;

const NAME: &str = "SlopeMovement";

/// Moves a dynamic rigid body over slopes, steps, platforms and props.
///
/// Drive it with [`set_move_direction`](Self::set_move_direction) and [`jump`](Self::jump), or
/// attach a [`PlayerInput`](crate::PlayerInput). While it is enabled it owns the body's velocity,
/// gravity scale, damping, rotation locks, sleeping and CCD, and the capsule's friction and
/// restitution.
///
/// ```
/// use fyrox::{
///     core::algebra::Vector3,
///     scene::{
///         base::BaseBuilder,
///         collider::{ColliderBuilder, ColliderShape},
///         graph::Graph,
///         rigidbody::RigidBodyBuilder,
///     },
/// };
/// use surefoot::SlopeMovement;
///
/// let mut movement = SlopeMovement::default();
/// *movement.move_speed = 5.0;
/// movement.set_move_direction(Vector3::z());
///
/// let graph = &mut Graph::new();
/// let shape = ColliderShape::capsule(Vector3::y() * 0.3, Vector3::y() * 1.5, 0.3);
/// let capsule = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(graph);
/// RigidBodyBuilder::new(BaseBuilder::new().with_child(capsule).with_script(movement)).build(graph);
/// ```
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "b7d3c2e4-5a19-4f0c-8e6d-31a9f47c0b52")]
#[visit(optional)]
pub struct SlopeMovement {
    /// Speed along the ground, in m/s (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    pub move_speed: InheritableVariable<f32>,
    /// The steepest ground that can be walked on, inclusive, in degrees (0 to 85).
    #[reflect(min_value = 0.0, max_value = 85.0, step = 1.0)]
    pub max_slope_angle: InheritableVariable<f32>,
    /// The tallest step that is walked up or down, in metres (0 to 2).
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.01)]
    pub max_step_height: InheritableVariable<f32>,
    /// How high a full jump lifts the body, in metres (0 to 50). At 0 there is no jump.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub jump_height: InheritableVariable<f32>,
    /// Off hands the body back to your code, with its own gravity and its current velocity: for
    /// cutscenes, ladders and swimming.
    pub enabled: InheritableVariable<bool>,
    /// Draws the capsule, the ground probe, the ground's normal and, in red, a rejected step.
    pub debug_draw: InheritableVariable<bool>,
    /// The capsule's height while crouching, in metres (0.1 to 10). With a DynamicCapsule, the
    /// pose sets the height instead.
    #[reflect(min_value = 0.1, max_value = 10.0, step = 0.05)]
    pub crouch_height: InheritableVariable<f32>,
    /// Lowers the cameras under the body along with the capsule's top, as a first-person view needs.
    pub crouch_lowers_camera: InheritableVariable<bool>,
    /// The capsule to move. Unassigned: the tallest solid capsule directly under the body.
    pub collider: InheritableVariable<Handle<Node>>,
    /// Sprinting, crouching, acceleration and braking.
    pub speed: SpeedSettings,
    /// Jump timing and air jumps.
    pub jumping: JumpSettings,
    /// Air control and falling.
    pub air: AirSettings,
    /// The ground check and stair smoothing.
    pub ground: GroundSettings,
    /// Pushing and standing on dynamic bodies.
    pub props: PropSettings,
    /// Turning the model.
    pub facing: FacingSettings,

    #[reflect(hidden)]
    borrowed: Borrowed,
    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

/// State that is neither shown nor saved.
#[derive(Debug, Clone, Default)]
struct Live {
    input: Input,
    status: Status,
    memory: Memory,
    link: SceneLink,
    known_good: KnownGood<settings::Numbers>,
    reported: Reported,
    sketch: Sketch,
}

impl Default for SlopeMovement {
    fn default() -> Self {
        Self {
            move_speed: 4.0.into(),
            max_slope_angle: 40.0.into(),
            max_step_height: 0.3.into(),
            jump_height: 1.2.into(),
            enabled: true.into(),
            debug_draw: false.into(),
            crouch_height: 1.1.into(),
            crouch_lowers_camera: true.into(),
            collider: Default::default(),
            speed: Default::default(),
            jumping: Default::default(),
            air: Default::default(),
            ground: Default::default(),
            props: Default::default(),
            facing: Default::default(),
            borrowed: Default::default(),
            live: Default::default(),
        }
    }
}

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

    /// The surface stood or slid on.
    pub fn ground(&self) -> Option<Ground> {
        self.live.status.ground
    }

    /// The velocity in the world, in m/s, without the jolts of stepping.
    pub fn velocity(&self) -> Vector3<f32> {
        self.live.status.velocity
    }

    /// The velocity relative to the ground, in m/s. In the air, relative to the ground left.
    pub fn relative_velocity(&self) -> Vector3<f32> {
        self.live.status.relative_velocity
    }

    /// How far the ground turned the character about the up axis, in radians. The model turns by
    /// itself; add this to a yaw that your own code sets.
    pub fn ground_turn(&self) -> f32 {
        self.live.status.ground_turn
    }

    /// True while crouching, whether by choice or for lack of headroom.
    pub fn is_crouching(&self) -> bool {
        self.live.status.crouching
    }

    /// True while sprinting is asked for and crouching does not overrule it.
    pub fn is_sprinting(&self) -> bool {
        self.live.input.sprint && !self.is_crouching()
    }

    /// True while something that moves squeezes the character against something else.
    pub fn is_crushed(&self) -> bool {
        self.crushed_by().is_some()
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
        self.live.memory.step_smoothing.shown_view
    }
}

/// For the capsule and the companions.
impl SlopeMovement {
    /// Says, for this tick, that another script sizes the capsule: how tall it stands, and how far
    /// that script has moved the body.
    pub(crate) fn note_fit(&mut self, standing_height: f32, shift: Vec3) {
        if let Some(plan) = &mut self.live.memory.plan {
            plan.start += shift;
        }
        self.live.memory.fitted_height = Some(standing_height);
    }

    /// True while crouching only for lack of headroom.
    pub(crate) fn is_held_down(&self) -> bool {
        self.is_crouching() && !self.live.input.crouch
    }

    /// Sets the direction without ending a velocity that game code has set, such as a dash.
    pub(crate) fn steer(&mut self, direction: Vec3) {
        self.live.input.direction = direction;
    }

    /// How far the body is about to move, leaving out what the ground carries it by.
    pub(crate) fn coming_move(&self) -> Vec3 {
        self.live.memory.coming_move
    }

    /// True while the feet are on the ground, which they are not during a small drop.
    pub(crate) fn is_supported(&self) -> bool {
        self.live.memory.motor.support.is_some()
    }

    pub(crate) fn surroundings_mut(&mut self) -> &mut Surroundings {
        &mut self.live.memory.surroundings
    }

    pub(crate) fn scene_link(&self) -> &SceneLink {
        &self.live.link
    }

    /// The user's settings for the body and the capsule, whether or not the script has them now.
    pub(crate) fn authored(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        capsule: Handle<Node>,
    ) -> Option<BodySettings> {
        let on_body = || BodySettings::authored(graph, body, capsule);
        self.borrowed.settings.or_else(on_body)
    }

    /// The velocity that input asks for, in m/s.
    pub(crate) fn wanted_velocity(&self) -> Vec3 {
        self.live.status.wanted_velocity
    }

    /// The body that there is no room to get out of.
    pub(crate) fn crushed_by(&self) -> Option<Handle<Node>> {
        self.live.status.crushed_by
    }

    pub(crate) fn set_jump_vetoed_by_animation(&mut self, vetoed: bool) {
        self.live.input.jump_vetoed_by_animation = vetoed;
    }
}

impl ScriptTrait for SlopeMovement {
    fn on_start(&mut self, _: &mut ScriptContext) -> GameResult {
        // A copy of a running character starts with the original's memory.
        let input = take(&mut self.live.input);
        self.live = Live {
            input,
            ..Default::default()
        };
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (mut live, mut borrowed) = (take(&mut self.live), take(&mut self.borrowed));
        let scene = live.link.update(ctx);
        let touched = live
            .input
            .sends_messages
            .then(|| live.status.contacts.clone());
        let graph = &mut ctx.scene.graph;
        let mut reporter = live.reported.on(NAME, &graph[ctx.handle]);
        let settings = live
            .known_good
            .in_range(self, self.numbers(), &mut reporter);

        let mut tick = Tick {
            body: ctx.handle,
            slot: ctx.script_index,
            settings: &settings,
            input: &mut live.input,
            status: &mut live.status,
            memory: &mut live.memory,
            borrowed: &mut borrowed,
            reported: &mut live.reported,
        };
        tick.run(graph, &mut scene.lock(), ctx.dt);
        if let Some(touched) = touched {
            messages::send(ctx, &live.status, &touched);
        }

        let canvas = &mut ctx.scene.drawing_context;
        live.sketch.erase(canvas);
        if *self.debug_draw && live.status.active {
            live.sketch.draw(canvas, |pen| live.memory.trace.draw(pen));
        }
        (self.live, self.borrowed) = (live, borrowed);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        self.live.link.hear(message, ctx);
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        self.live.sketch.erase(&mut ctx.scene.drawing_context);
        let graph = &mut ctx.scene.graph;
        if graph.is_valid_handle(ctx.node_handle) {
            let Live { memory, status, .. } = &mut self.live;
            self.borrowed
                .give_back(graph, ctx.node_handle, memory, status);
        }
        self.live.link.leave(ctx);
        Ok(())
    }
}
