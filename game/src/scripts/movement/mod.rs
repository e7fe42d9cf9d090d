//! The movement script: its settings, its methods and its place in the engine's tick.

mod checks;
mod commands;
mod falling;
mod footing;
mod messages;
mod model_shift;
mod readings;
mod replay;
mod saving;
mod settings;
mod status;
mod update;

pub use checks::{character_at, check_scale, find_capsule, find_character, movement_beside};
pub use falling::{catch, let_fall};
pub use messages::{ContactMessage, MovementMessage};
pub use model_shift::shift_model;
pub use replay::{replay, snapshot};
pub use settings::{
    AirSettings, FacingSettings, FrontAxis, GroundSettings, JumpSettings, PropSettings,
    SpeedSettings,
};

pub use status::{Contact, Ground};
pub use update::ask_for_shape;

use super::shared::{
    checked::{report_once, TWIN},
    scene_link::SceneLink,
};
use crate::{
    engine::{
        inherit_settings, nodes, BodyControl, BodySettings, KnownGood, MotionTracker, Reported,
    },
    geometry::Vec3,
    present::{Presenter, Shifts, Sketch, Trace},
    sim::{Command, Config, Modes, Pushes, ShapeAnswer, State},
};
use fyrox::{
    core::{
        pool::Handle, reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node},
    script::{
        Script, ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload,
        ScriptTrait,
    },
};
use smart_default::SmartDefault;
use status::Status;
use std::{borrow::Cow, mem::take};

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
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "b7d3c2e4-5a19-4f0c-8e6d-31a9f47c0b52")]
#[visit(optional)]
pub struct SlopeMovement {
    /// Speed along the ground, in m/s (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    #[default(4.0.into())]
    pub move_speed: InheritableVariable<f32>,
    /// The steepest ground that can be walked on, inclusive, in degrees (0 to 85).
    #[reflect(min_value = 0.0, max_value = 85.0, step = 1.0)]
    #[default(40.0.into())]
    pub max_slope_angle: InheritableVariable<f32>,
    /// The tallest step that is walked up or down, in metres (0 to 10).
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.01)]
    #[default(0.3.into())]
    pub max_step_height: InheritableVariable<f32>,
    /// How high a full jump lifts the body, in metres (0 to 50). At 0 there is no jump.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    #[default(1.2.into())]
    pub jump_height: InheritableVariable<f32>,
    /// Off hands the body back to your code, with its own gravity and its current velocity: for
    /// cutscenes and vehicles.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// Draws the capsule, the ground probe, the ground's normal and, in red, a rejected step.
    pub debug_draw: InheritableVariable<bool>,
    /// The capsule's height while crouching, in metres (0.01 to 50). With a DynamicCapsule, the
    /// pose sets the height instead.
    #[reflect(min_value = 0.01, max_value = 50.0, step = 0.05)]
    #[default(1.1.into())]
    pub crouch_height: InheritableVariable<f32>,
    /// Lowers the cameras under the body along with the capsule's top, as a first-person view needs.
    #[default(true.into())]
    pub crouch_lowers_camera: InheritableVariable<bool>,
    /// How fast the body turns to follow a change of gravity, in degrees per second (1 to 10000).
    #[reflect(min_value = 1.0, max_value = 10000.0, step = 10.0)]
    #[default(360.0.into())]
    pub turn_over_rate: InheritableVariable<f32>,
    /// A rising lift that stops faster than gravity would stop its rider throws it into the air.
    /// Off keeps the rider on the floor.
    pub thrown_by_lifts: InheritableVariable<bool>,
    /// Other characters that this one walks into give way, so a crowd cannot trap it. They are not
    /// shoved over an edge, and one that has this on too is not shoved at all.
    pub shoves_characters: InheritableVariable<bool>,
    /// Lets physics put the body to sleep while it stands idle, which saves time in a large crowd.
    /// A force on it is then lost unless you call `wake_up` too.
    pub sleeps_in_physics: InheritableVariable<bool>,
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
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    live: Live,
}

/// What the script has changed on other nodes. Saved, so that it can always be undone.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Borrowed {
    settings: Option<BodySettings>,
    crouch: SavedCrouch,
    shifts: Shifts,
    /// Radians that the model is turned from its authored rotation.
    yaw: f32,
}

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
struct SavedCrouch {
    /// The capsule's height before the script lowered it, in metres.
    standing_height: Option<f32>,
}

/// What changes in play. `saving.rs` says what of it is saved.
#[derive(Debug, Default)]
struct Live {
    // What game code has asked for.
    command: Command,
    /// Metres that the command's direction may take the character in the next update.
    travel_limit: Option<f32>,
    /// Whether the next update sprints, if it is to stand upright and ignore what is held.
    forced_sprint: Option<bool>,
    /// The way to turn the model in the next update, if nothing else turns it.
    idle_facing: Option<Vec3>,
    modes: Modes,
    is_jump_vetoed_by_animation: bool,
    /// Whether an action keeps input from moving the character.
    ignores_input: bool,
    is_getting_up: bool,
    /// A mode that a fall has ended, for the next update to tell of.
    ended_mode: Option<&'static str>,
    sends_messages: bool,

    // The simulation, with the input and the outcome of the last update.
    state: State,
    config: Config,
    dt: f32,
    last_command: Command,
    status: Status,
    last_move: LastMove,
    shape_answer: Option<ShapeAnswer>,
    rest: update::Rest,
    /// Seconds for which the character may yet wait for the game to add the mode that it is in.
    mode_wait: f32,
    /// Whether all this has been read from a file, and has not yet run.
    is_loaded: bool,

    // The body and the scene.
    control: BodyControl,
    motion_tracker: MotionTracker,
    /// The forces on props that physics has yet to take up.
    waiting_pushes: Pushes,
    /// How far the level and the character had been moved together before the last update.
    origin_shift: Vec3,
    /// A shift that came with a saved game, for the first update to tell of.
    shift_before_start: Vec3,
    /// The scene's tick of the last update.
    updated_in: u64,
    /// How many ticks have passed outside of pauses, counted only as far as it matters.
    age: u8,
    /// Seconds for which other code has been writing the velocity.
    overwritten_for: f32,

    // What is seen and told.
    presenter: Presenter,
    trace: Trace,
    sketch: Sketch,
    known_good: KnownGood<update::Settings>,
    reported: Reported<SlopeMovement>,
    /// Whether it has landed once, or has been checked for something to land on.
    is_first_fall_over: bool,
}

/// How the body stands to the world between its update and the physics step.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
struct LastMove {
    /// The body's own move, which physics is yet to make.
    own: Vec3,
    /// How far other bodies take it.
    carry: Vec3,
    /// How far it has been put ahead of its ground, which is yet to be moved.
    ahead: Vec3,
}

fn script_on(graph: &mut Graph, body: Handle<Node>) -> Option<&mut SlopeMovement> {
    graph.try_get_node_mut(body).ok()?.try_get_script_mut()
}

impl SlopeMovement {
    /// The settings in their ranges, after reporting any fault of the set-up. `has_twin` says that an
    /// earlier script of this kind on the node is at work.
    fn checked_settings(&mut self, graph: &Graph, has_twin: bool) -> update::Settings {
        let body = self.live.control.body;
        let mut reported = take(&mut self.live.reported);
        let reporter = &mut reported.on(&graph[body]);
        let mut settings = self.settings();
        let mut known_good = take(&mut self.live.known_good);
        let in_range = known_good.in_range(self, settings, reporter);
        if let Cow::Owned(mended) = &in_range {
            settings = mended.settings();
        }
        if !has_twin {
            report_once(graph, body, &*in_range, reporter);
        } else if take(&mut settings.is_enabled) {
            reporter.warn(TWIN);
        }
        if !self.live.is_first_fall_over {
            self.live.is_first_fall_over = self.watch_first_fall(graph, body, reporter);
        }
        self.live.known_good = known_good;
        self.live.reported = reported;
        settings
    }
}

impl ScriptTrait for SlopeMovement {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let graph = &mut ctx.scene.graph;
        let scene = self.link.join(graph);
        self.resume(graph, &mut scene.lock(), ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        super::shared::reload::watch_libraries(ctx);
        let (scene, body) = (self.link.update(ctx), ctx.handle);
        let touched = self
            .live
            .sends_messages
            .then(|| self.live.status.contacts.clone());
        let (scene, graph) = (&mut *scene.lock(), &mut ctx.scene.graph);
        self.live.control.body = body;

        let is_twin = |script: &Script| script.cast::<Self>().is_some_and(|other| *other.enabled);
        let has_twin = graph[body].scripts().take(ctx.script_index).any(is_twin);
        let settings = self.checked_settings(graph, has_twin);
        self.update(graph, scene, settings, ctx.dt);
        self.answer_waiting_request(graph, scene);
        let live = &mut self.live;
        live.watch_for_late_shift(scene, (body, ctx.script_index));
        if !has_twin {
            live.publish(scene);
        }
        if let Some(touched) = touched {
            messages::send(ctx, &live.status, &touched);
        }
        let canvas = &mut ctx.scene.drawing_context;
        live.sketch.erase(canvas);
        if *self.debug_draw && live.status.active {
            live.sketch.draw(canvas, |pen| live.trace.draw(pen));
        }
        Ok(())
    }

    /// A script that has run since the update may have shifted the origin.
    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(scene) = self.link.late(message) {
            let graph = &mut ctx.scene.graph;
            let position = nodes::world_position(graph, ctx.handle);
            self.live.follow_origin(graph, &mut scene.lock(), position);
        }
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        self.live.sketch.erase(&mut ctx.scene.drawing_context);
        let graph = &mut ctx.scene.graph;
        if graph.is_valid_handle(ctx.node_handle) {
            // It may be taken off a copy or a loaded body before it has started.
            self.live
                .find_nodes(graph, ctx.node_handle, *self.collider, self.borrowed.shifts);
            self.live.give_back(graph, &mut self.borrowed);
        }
        Ok(())
    }
}
