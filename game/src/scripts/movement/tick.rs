//! One update: take the body, decide where it goes, and write that to the scene.

use super::{
    decide::{Decision, Sensed},
    facing::Turn,
    feedback::Plan,
    input::Input,
    memory::{Borrowed, Memory},
    status::Status,
    visuals::Shifts,
    SlopeMovement, NAME, SPEED_LIMIT,
};
use crate::{
    engine::{
        self, nodes, BodySettings, Gravity, Owner, RagdollState, Reported, SceneState, BLIND_TICKS,
    },
    geometry::{finite_within, level, Capsule, Vec3},
    scripts::checks,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
    script::Script,
};

/// Beyond this multiple of gravity, a gravity scale is a mistake.
const MAX_GRAVITY_SCALE: f32 = 1000.0;

pub struct Tick<'a> {
    pub body: Handle<Node>,
    /// This script's place among the node's scripts.
    pub slot: usize,
    pub settings: &'a SlopeMovement,
    pub input: &'a mut Input,
    pub status: &'a mut Status,
    pub memory: &'a mut Memory,
    pub borrowed: &'a mut Borrowed,
    pub reported: &'a mut Reported,
}

impl Tick<'_> {
    pub fn run(&mut self, graph: &mut Graph, scene: &mut SceneState, dt: f32) {
        self.memory.age = self.memory.age.saturating_add(scene.has_stepped.into());
        self.status.events.clear();
        self.status.ground_turn = 0.0;
        self.teleport(graph);
        let Some(original) = self.take_body(graph, scene) else {
            self.borrowed
                .give_back(graph, self.body, self.memory, self.status);
            self.input.clear_presses();
            return;
        };
        let dt = engine::step_time(graph, dt);
        let Some(sensed) = dt.and_then(|dt| self.sense(graph, &original, dt)) else {
            return;
        };
        let is_pending =
            |plan: &Plan| plan.is_pending(sensed.position, sensed.velocity, scene.has_stepped);
        if let Some(plan) = self.memory.plan.filter(is_pending) {
            let again = Decision {
                motion: plan.motion,
                has_gravity: plan.has_gravity,
                shape: sensed.shape,
                ..Default::default()
            };
            return self.apply(graph, &original, &sensed, &again);
        }
        let decision = if self.memory.age > BLIND_TICKS {
            let mut surroundings = std::mem::take(&mut self.memory.surroundings);
            let decision = self.decide(graph, scene, &sensed, &mut surroundings);
            self.memory.surroundings = surroundings;
            self.input.clear_presses();
            decision
        } else {
            self.wait(&sensed)
        };
        self.apply(graph, &original, &sensed, &decision);
        self.show(graph, &sensed, &decision);
    }

    fn warn(&mut self, graph: &Graph, message: &str) {
        self.reported.on(NAME, &graph[self.body]).warn(message);
    }

    /// A velocity that is written now and then is a knockback. One that keeps being is a mistake.
    pub fn watch_for_rival(&mut self, graph: &Graph, was_overwritten: bool, dt: f32) {
        /// Seconds for which it must be written in most ticks. A hitch counts for a tenth at most.
        const PATIENCE: f32 = 0.5;
        let change = dt.min(PATIENCE / 10.0) * if was_overwritten { 1.0 } else { -1.0 };
        self.memory.overwritten_for = (self.memory.overwritten_for + change).max(0.0);
        if self.memory.overwritten_for > PATIENCE {
            let message = "other code keeps setting this body's velocity, and the two fight. Call \
                           `set_move_velocity` or `knock_back` there instead, or switch `enabled` \
                           off while that code moves the body.";
            self.warn(graph, message);
        }
    }

    fn teleport(&mut self, graph: &mut Graph) {
        let Some(position) = self.input.teleport.take() else {
            return;
        };
        if !position.norm().is_finite() {
            let message = "`teleport` was ignored. Give it a position that is finite.";
            return self.warn(graph, message);
        }
        nodes::set_world_position(graph, self.body, position);
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(self.body) {
            body.set_lin_vel(Vec3::zeros());
        }
        self.memory.forget_motion();
    }

    /// The user's own settings for the body, or `None` if the script is to leave it alone.
    fn take_body(&mut self, graph: &mut Graph, scene: &mut SceneState) -> Option<BodySettings> {
        let mut reporter = self.reported.on(NAME, &graph[self.body]);
        let is_twin = |script: &Script| {
            script
                .cast::<SlopeMovement>()
                .is_some_and(|other| *other.enabled)
        };
        if graph[self.body].scripts().take(self.slot).any(is_twin) {
            if *self.settings.enabled {
                reporter.warn("the body has two of these, and only the first works. Remove one.");
            }
            return None;
        }
        checks::report_once(graph, self.body, self.settings, &mut reporter);
        let capsule =
            checks::find_capsule(graph, self.body, *self.settings.collider, &mut reporter)?;
        if self.memory.capsule.is_some() && self.memory.capsule != capsule {
            self.borrowed
                .give_back(graph, self.body, self.memory, self.status);
        }
        self.memory.capsule = capsule;
        if scene.has_grown(self.body) {
            self.memory.visuals.expire();
        }
        let now = BodySettings::read(graph, self.body, capsule)?;
        if let (Some(original), Some(written)) = (&mut self.borrowed.settings, &self.memory.written)
        {
            original.adopt_changes(&now, written);
        }
        let ragdoll = scene.ties.ragdoll(self.body);
        self.memory.was_limp |= ragdoll == RagdollState::Limp;
        if !*self.settings.enabled {
            if let Some(original) = &self.borrowed.settings {
                let mut reporter = self.reported.on(NAME, &graph[self.body]);
                checks::check_upright(graph, self.body, original, &mut reporter);
            }
            return None;
        }
        let authored = || BodySettings::authored(graph, self.body, capsule);
        let original = self.borrowed.settings.or_else(authored)?;
        let owner = Owner {
            capsule,
            solver_groups: original.solver_groups,
        };
        if ragdoll == RagdollState::Limp {
            // For one more step the body is dynamic and the limbs are not, and they would throw it.
            if engine::is_dynamic(graph, self.body) {
                scene.own_bodies.claim(self.body, owner);
            }
            return None;
        }
        self.revive(graph, ragdoll);
        let has_ragdoll = || ragdoll != RagdollState::None;
        let mut reporter = self.reported.on(NAME, &graph[self.body]);
        if !checks::can_move(graph, self.body, has_ragdoll, &mut reporter) {
            return None;
        }
        if self.memory.written.is_none() {
            engine::stand_up(graph, self.body, capsule);
        }
        self.borrowed.settings = Some(original);
        scene.own_bodies.claim(self.body, owner);
        engine::keep_readable(
            graph,
            self.body,
            engine::up(graph),
            &mut self.memory.safe_rotation,
        );
        Some(original)
    }

    /// A ragdoll that is disabled or removed while it is active leaves the body kinematic.
    fn revive(&mut self, graph: &mut Graph, ragdoll: RagdollState) {
        let was_limp = std::mem::take(&mut self.memory.was_limp);
        let is_left =
            ragdoll == RagdollState::Abandoned || was_limp && ragdoll == RagdollState::None;
        match graph.try_get_mut_of_type::<RigidBody>(self.body) {
            Ok(body) if is_left && body.body_type() == RigidBodyType::KinematicPositionBased => {
                body.set_body_type(RigidBodyType::Dynamic);
            }
            _ => {}
        }
    }

    fn sense(&mut self, graph: &Graph, original: &BodySettings, dt: f32) -> Option<Sensed> {
        let up = engine::up(graph);
        let (foot_offset, shape) = Capsule::read(graph, self.memory.capsule, up)?;
        let matrix = nodes::world_matrix(graph, self.body);
        let position = matrix.column(3).xyz();
        if !(position + foot_offset).norm().is_finite() {
            self.warn(
                graph,
                "the body's position is not finite. Teleport it somewhere.",
            );
            return None;
        }
        let mut gravity_scale = original.gravity_scale;
        if !(-MAX_GRAVITY_SCALE..=MAX_GRAVITY_SCALE).contains(&gravity_scale) {
            self.warn(
                graph,
                "the body's Gravity Scale is out of range; using 1. Set it near 1.",
            );
            gravity_scale = 1.0;
        }
        let body = graph.try_get_of_type::<RigidBody>(self.body).ok()?;
        Some(Sensed {
            position,
            velocity: finite_within(body.lin_vel(), SPEED_LIMIT),
            foot_offset,
            shape,
            up,
            body_up: matrix
                .fixed_view::<3, 3>(0, 0)
                .try_inverse()
                .unwrap_or_default()
                * up,
            gravity_scale,
            gravity: -graph.physics.gravity.dot(&up) * gravity_scale,
            mass: engine::mass_of(graph, self.body).max(*self.settings.props.min_mass),
            dt,
        })
    }

    /// Holds still while no floor can be seen. A scene's first ticks may be long ones.
    fn wait(&mut self, sensed: &Sensed) -> Decision {
        // A game that was saved on the run goes on running; only what is faster was a throw.
        let own = level(sensed.velocity, sensed.up)
            .cap_magnitude(self.settings.speed.sprint.max(*self.settings.move_speed));
        self.memory.motor.speed.own += own;
        self.input.knockback += sensed.velocity - own;
        Decision {
            shape: sensed.shape,
            ..Default::default()
        }
    }

    fn apply(
        &mut self,
        graph: &mut Graph,
        original: &BodySettings,
        sensed: &Sensed,
        decision: &Decision,
    ) {
        let capsule = self.memory.capsule;
        if decision.shape != sensed.shape {
            decision.shape.write(graph, capsule, sensed.foot_offset);
        }
        if decision.warp != Vec3::zeros() {
            nodes::shift_in_world(graph, self.body, decision.warp);
        }
        let gravity_scale = decision.has_gravity.then_some(sensed.gravity_scale);
        let is_stuck = self.status.crushed_by.is_some() || !self.memory.placed;
        let written = original.for_movement(gravity_scale, is_stuck);
        written.write(graph, self.body, capsule);
        self.memory.written = Some(written);

        // The velocity with which the body, pulled by gravity, ends the step where it should.
        let gravity = Gravity::over(graph, gravity_scale.unwrap_or(0.0), sensed.dt);
        let velocity = (decision.motion - gravity.distance) / sensed.dt;
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(self.body) {
            if body.lin_vel() != velocity {
                body.set_lin_vel(velocity);
            }
        }
        self.memory.plan = Some(Plan {
            start: sensed.position + decision.warp,
            motion: decision.motion,
            start_velocity: velocity,
            velocity: velocity + gravity.velocity,
            has_gravity: decision.has_gravity,
            dt: sensed.dt,
        });
        for push in &decision.pushes {
            push.apply(graph);
        }
    }

    /// Turns and shifts the nodes that are seen.
    fn show(&mut self, graph: &mut Graph, sensed: &Sensed, decision: &Decision) {
        let (memory, shifts) = (&mut *self.memory, &mut self.borrowed.shifts);
        memory.visuals.refresh(graph, self.body, *shifts, sensed.dt);
        let wanted = Shifts {
            model: sensed.body_up * memory.step_smoothing.shown_model,
            view: sensed.body_up * memory.step_smoothing.shown_view,
        };
        memory.visuals.shift(graph, shifts, wanted);

        let mut reporter = self.reported.on(NAME, &graph[self.body]);
        let node = checks::facing_node(graph, self.body, *self.settings.facing.node, &mut reporter);
        if let Some(node) = node.or(self.memory.visuals.model) {
            let turn = Turn {
                node,
                towards: self.input.facing.or(Some(decision.heading)),
                with_ground: self.status.ground_turn,
                up: sensed.up,
                dt: sensed.dt,
            };
            self.memory
                .facing
                .update(graph, &self.settings.facing, turn, &mut self.borrowed.yaw);
        }
    }
}
