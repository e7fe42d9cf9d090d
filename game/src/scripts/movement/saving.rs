//! Saves a character in play, and lets one that has been loaded or copied go on where it was.
//!
//! The engine's own form is used, with every field optional, so that a saved game opens for ever.

use super::{status::Status, LastMove, Live, SlopeMovement};
use crate::{
    engine::{self, find, BodyControl, MotionTracker, SceneState},
    geometry::{finite_within, Vec3},
    present::{Presenter, Shifts},
    sim::{lasting_name, Command, Modes, MovementEvent, ShapeAnswer, State},
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};
use std::mem::take;

/// Seconds for which a character is held still in a mode that the game has yet to add again.
const MODE_WAIT: f32 = 1.0;

/// All that a character goes on with.
#[derive(Visit, Default)]
#[visit(optional)]
struct Saved {
    command: Command,
    travel_limit: Option<f32>,
    forced_sprint: Option<bool>,
    idle_facing: Option<Vec3>,
    is_jump_vetoed_by_animation: bool,
    ignores_input: bool,
    is_getting_up: bool,
    sends_messages: bool,
    state: State,
    /// The name of the mode in the state, which knows it only by a hash.
    mode_name: Option<String>,
    dt: f32,
    status: Status,
    events: Vec<SavedEvent>,
    last_move: LastMove,
    shape_answer: Option<ShapeAnswer>,
    control: BodyControl,
    #[visit(rename = "Sightings")]
    motion_tracker: MotionTracker,
    age: u8,
    presenter: Presenter,
}

/// A script that runs before the character's has yet to read its last events.
#[derive(Visit, Default)]
enum SavedEvent {
    #[default]
    Jumped,
    LeftGround,
    Landed(f32),
    MoveStarted(String),
    MoveEnded(String),
}

impl SavedEvent {
    fn of(event: &MovementEvent) -> Self {
        match *event {
            MovementEvent::Jumped => Self::Jumped,
            MovementEvent::LeftGround => Self::LeftGround,
            MovementEvent::Landed { impact_speed } => Self::Landed(impact_speed),
            MovementEvent::MoveStarted { mode } => Self::MoveStarted(mode.into()),
            MovementEvent::MoveEnded { mode } => Self::MoveEnded(mode.into()),
        }
    }

    fn event(&self) -> MovementEvent {
        match self {
            Self::Jumped => MovementEvent::Jumped,
            Self::LeftGround => MovementEvent::LeftGround,
            &Self::Landed(impact_speed) => MovementEvent::Landed { impact_speed },
            Self::MoveStarted(name) => MovementEvent::MoveStarted {
                mode: lasting_name(name),
            },
            Self::MoveEnded(name) => MovementEvent::MoveEnded {
                mode: lasting_name(name),
            },
        }
    }
}

impl Saved {
    fn of(live: &Live) -> Self {
        let mode_name = live
            .state
            .mode
            .and_then(|mode| live.modes.list().name_of(&mode));
        Self {
            command: live.command,
            travel_limit: live.travel_limit,
            forced_sprint: live.forced_sprint,
            idle_facing: live.idle_facing,
            is_jump_vetoed_by_animation: live.is_jump_vetoed_by_animation,
            ignores_input: live.ignores_input,
            is_getting_up: live.is_getting_up,
            sends_messages: live.sends_messages,
            state: live.state,
            mode_name: mode_name.map(str::to_owned),
            dt: live.dt,
            status: live.status.clone(),
            events: live.status.events.iter().map(SavedEvent::of).collect(),
            last_move: live.last_move,
            shape_answer: live.shape_answer,
            control: live.control.clone(),
            motion_tracker: live.motion_tracker.clone(),
            age: live.age,
            presenter: live.presenter.clone(),
        }
    }

    fn into_live(mut self) -> Live {
        let events = self.events.iter().map(SavedEvent::event);
        self.status.events = events.take(self.status.events.capacity()).collect();
        self.status.state = self.state.move_state.ground_state();
        self.status.contacts.clear();
        self.status.crushed_by = None;
        self.presenter.visuals = Default::default();
        self.presenter.facing.forget_node();
        let mut modes = Modes::default();
        if let Some((mode, name)) = self.state.mode.zip(self.mode_name) {
            modes.expect(&mode, &name);
        }
        Live {
            modes,
            command: self.command.in_range(),
            forced_sprint: self.forced_sprint,
            travel_limit: self.travel_limit.filter(|metres| *metres >= 0.0),
            idle_facing: self.idle_facing.map(|way| finite_within(way, 1.0)),
            is_jump_vetoed_by_animation: self.is_jump_vetoed_by_animation,
            ignores_input: self.ignores_input,
            is_getting_up: self.is_getting_up,
            sends_messages: self.sends_messages,
            state: self.state,
            dt: self.dt,
            status: self.status,
            last_move: self.last_move,
            shape_answer: self.shape_answer,
            control: self.control,
            motion_tracker: self.motion_tracker,
            age: self.age,
            presenter: self.presenter,
            ..Default::default()
        }
    }
}

/// A character that has never run, as in the editor, adds nothing to its scene's file.
impl Visit for Live {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        if visitor.is_reading() {
            let mut saved = Saved::default();
            saved.visit(name, visitor)?;
            *self = saved.into_live();
            self.is_loaded = true;
        } else if self.control.body.is_some() || self.command != Command::default() {
            Saved::of(self).visit(name, visitor)?;
        }
        Ok(())
    }
}

/// A copy takes along what a saved game does, and the modes.
impl Clone for Live {
    fn clone(&self) -> Self {
        let mut copy = Saved::of(self).into_live();
        copy.modes = self.modes.clone();
        // This is a prefab that was saved in play. Nobody holds the keys of its instances.
        if self.is_loaded {
            copy.command.let_go_of_keys();
        }
        copy
    }
}

impl SlopeMovement {
    /// Call as the script starts, whether it is new, loaded or copied.
    pub(super) fn resume(&mut self, graph: &mut Graph, scene: &mut SceneState, body: Handle<Node>) {
        let mut live = take(&mut self.live);
        let is_same_node = live.control.body == body;
        live.is_loaded = false;
        live.find_nodes(graph, body, *self.collider, self.borrowed.shifts);
        match self.borrowed.settings {
            Some(original) if live.control.holds() && live.is_sound() => {
                let settings = engine::in_range(self, &mut live.reported.on(&graph[body]));
                live.config = live.completed(graph, scene, settings.config(), &original);
                let has_coasted = scene.has_run_unscripted(graph);
                live.follow_saved_origin(graph, has_coasted);
                if is_same_node && has_coasted {
                    live.undo_drift(graph);
                }
                live.go_on(graph, scene);
            }
            settings => {
                if live.control.holds() {
                    let message = "its state in the saved game is damaged, so it starts afresh \
                                   where it is. Save the game again.";
                    live.warn(graph, message);
                }
                if settings.is_some() {
                    drop_step_jolt(graph, body);
                }
                live.start_afresh();
            }
        }
        live.mode_wait = MODE_WAIT;
        self.live = live;
    }
}

/// For a game that was saved with no state. A body that had its gravity off was on the ground or in
/// a mode, and its upward velocity was the jolt of a step and no throw.
fn drop_step_jolt(graph: &mut Graph, body: Handle<Node>) {
    let up = engine::up(graph);
    let body = graph.try_get_mut_of_type::<RigidBody>(body).ok();
    if let Some(body) = body.filter(|body| body.gravity_scale() == 0.0) {
        body.set_lin_vel(body.lin_vel() - up * body.lin_vel().dot(&up).max(0.0));
    }
}

impl Live {
    /// A copy has come with the handles of its original.
    pub(super) fn find_nodes(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        collider: Handle<Node>,
        shifts: Shifts,
    ) {
        self.control.body = body;
        self.control.capsule = find::capsule_of(graph, body, collider).unwrap_or_default();
        self.presenter.visuals.refresh(graph, body, shifts, 0.0);
    }

    fn is_sound(&self) -> bool {
        let (shown, moved) = (&self.presenter.step_smoothing, &self.last_move);
        let sum: Vec3 = self.status.velocity() + moved.own + moved.carry + moved.ahead;
        self.state.is_sound()
            && self.control.is_sound()
            && shown.is_finite()
            && sum.norm().is_finite()
    }

    /// The executor steps a scene that it has loaded for the rest of the frame before any script runs,
    /// and that frame is a long one. The body has then coasted on, at the velocity of one tick.
    fn undo_drift(&mut self, graph: &mut Graph) {
        let saved_at = self.state.position;
        if self.control.has_coasted_from(graph, saved_at) {
            let ridden = self
                .motion_tracker
                .drift_of(graph, saved_at, self.status.ground_velocity);
            self.state.shift(ridden);
            self.control.shift_plan(ridden);
            self.control.end_plan_at(graph, self.state.position);
        }
    }

    fn go_on(&mut self, graph: &mut Graph, scene: &mut SceneState) {
        let is_first_tick = scene.tick == 0;
        scene.show_to_physics(graph, |graph, body| {
            is_first_tick || self.motion_tracker.recalls(&graph[body])
        });
        let (foot, shape) = (self.state.foot(), self.state.shape);
        let around = shape.bounds(foot, Vec3::zeros(), self.state.size());
        self.motion_tracker.recall(graph, scene, &around);
        self.restore(graph, scene, &self.snapshot_of(self.state));
        // Characters that are updated first must not take this one for a prop.
        self.publish(scene);
    }

    /// Keeps only what a body that is handed back keeps.
    fn start_afresh(&mut self) {
        self.control.let_go();
        self.state = State {
            mode: self.state.mode,
            ..Default::default()
        };
        self.status = Status::default();
        self.shape_answer = None;
        self.motion_tracker = MotionTracker::default();
        self.age = 0;
        self.last_move = LastMove::default();
        self.presenter.step_smoothing = Default::default();
    }

    /// True while the character is in a mode that a saved game or a hot reload has taken away, for the game to
    /// add again.
    pub(super) fn waits_for_mode(&mut self, dt: f32) -> bool {
        if self.state.mode.is_none() || self.modes.list().knows_current(&self.state) {
            self.mode_wait = if self.state.mode.is_some() {
                MODE_WAIT
            } else {
                0.0
            };
            return false;
        }
        self.mode_wait -= dt;
        self.motion_tracker.lose_sight();
        self.mode_wait > 0.0 && self.command.mode.is_none()
    }
}
