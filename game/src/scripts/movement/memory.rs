//! What the script carries from one tick to the next.

use super::{
    avoidance::Avoidance,
    crouch::Crouch,
    debug::Trace,
    facing::Facing,
    feedback::Plan,
    ground::Foothold,
    motor::Motor,
    props::Weight,
    riding::{Ride, Track},
    status::Status,
    step_smoothing::StepSmoothing,
    visuals::{Shifts, Visuals},
};
use crate::{
    engine::{self, BodySettings, Hit, Surroundings},
    geometry::{Capsule, Vec3},
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Metres per second. A body whose velocity is further than this from the plan has been given one.
const SAME_VELOCITY: f32 = 0.01;

/// Forgotten on loading and on copying.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub capsule: Handle<Node>,
    /// Whether a ragdoll has made the body kinematic, and not yet dynamic again.
    pub was_limp: bool,
    pub surroundings: Surroundings,
    /// A rotation of the body that physics is known to read rightly.
    pub safe_rotation: UnitQuaternion<f32>,
    /// How many ticks have passed outside of pauses, counted only as far as it matters.
    pub age: u8,
    pub written: Option<BodySettings>,
    pub plan: Option<Plan>,
    /// Seconds for which other code has been writing the velocity.
    pub overwritten_for: f32,
    pub motor: Motor,
    /// False when the body has just been put somewhere, and the ground there is unknown.
    pub placed: bool,
    pub foothold: Option<Foothold>,
    pub ride: Option<Ride>,
    /// A moving wall, and where it was last met.
    pub pusher: Option<(Track, Hit)>,
    pub weight: Weight,
    pub avoidance: Avoidance,
    pub coming_move: Vec3,
    pub fitted_height: Option<f32>,
    pub step_smoothing: StepSmoothing,
    pub facing: Facing,
    pub visuals: Visuals,
    pub trace: Trace,
}

impl Memory {
    /// Drops all that depends on where the body is and how it moves.
    pub fn forget_motion(&mut self) {
        self.motor = Motor::default();
        (self.plan, self.ride, self.pusher) = (None, None, None);
        (self.avoidance, self.step_smoothing) = Default::default();
        self.coming_move = Vec3::zeros();
        self.foothold = None;
        self.placed = false;
        self.facing.forget_target();
    }
}

/// What the script has changed on other nodes. Saved, so that it can always be undone.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Borrowed {
    pub settings: Option<BodySettings>,
    pub crouch: Crouch,
    pub shifts: Shifts,
    /// Radians that the model is turned from its authored rotation.
    pub yaw: f32,
}

impl Borrowed {
    /// Returns the body to game code. The model keeps facing the way it does.
    pub fn give_back(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        memory: &mut Memory,
        status: &mut Status,
    ) {
        let capsule = memory.capsule;
        if let Some(mut original) = self.settings.take() {
            let now = BodySettings::read(graph, body, capsule);
            if let (Some(now), Some(written)) = (now, memory.written.take()) {
                original.adopt_changes(&now, &written);
            }
            original.write(graph, body, capsule);
            let node = graph.try_get_mut_of_type::<RigidBody>(body);
            if let (Ok(node), Some(plan)) = (node, memory.plan) {
                // The body's own velocity may hold the jolt of a step.
                if (node.lin_vel() - plan.velocity).norm() < SAME_VELOCITY {
                    node.set_lin_vel(status.velocity);
                }
                node.wake_up();
            }
        }
        let up = engine::up(graph);
        if let Some(height) = self.crouch.standing_height.take() {
            if let Some((foot, shape)) = Capsule::read(graph, capsule, up) {
                Capsule::upright(height, shape.radius, up).write(graph, capsule, foot);
            }
        }
        if self.shifts != Shifts::default() {
            memory.visuals.refresh(graph, body, self.shifts, 0.0);
            memory
                .visuals
                .shift(graph, &mut self.shifts, Shifts::default());
        }
        memory.forget_motion();
        *status = Status::default();
    }
}
