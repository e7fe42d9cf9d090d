//! Takes a character's body from game code, drives it, and gives it back.

use super::{
    feedback::{Outcome, Plan},
    own_bodies::Owner,
};
use crate::{
    engine::{
        find, is_dynamic, nodes,
        quirks::{abandoned_ragdolls, gravity_substeps::Gravity, half_turns},
        BodySettings, Feedback, Named, RagdollState, Reported, SceneState, BLIND_TICKS,
    },
    geometry::{direction, finite_within, horizontal, Vec3},
    sim::SPEED_LIMIT,
};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Seconds for which the executor may step a loaded scene before any script runs.
pub const LONGEST_COAST: f32 = 2.0;

/// Metres per second. A body whose velocity is further than this from the plan has been given one.
const SAME_VELOCITY: f32 = 0.01;

#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub struct BodyControl {
    pub body: Handle<Node>,
    #[visit(skip)]
    pub capsule: Handle<Node>,
    /// The settings that the script has written to the body. `None` unless the script holds the body.
    written: Option<BodySettings>,
    plan: Option<Plan>,
    /// Whether physics has stepped since the plan was made.
    #[visit(skip)]
    pub has_stepped: bool,
    /// Steps since the script last set one of the body's switches. The count saturates.
    #[visit(skip)]
    steps_unswitched: u8,
    /// Whether a ragdoll has made the body kinematic, and not yet dynamic again.
    was_limp: bool,
    /// A rotation of the body that physics is known to read rightly.
    safe_rotation: UnitQuaternion<f32>,
}

/// What the body is to do in one physics step.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub struct Drive {
    /// Where the body's origin is before the step, in world space, and how far it goes in the step.
    pub start: Vec3,
    pub motion: Vec3,
    /// `None` switches gravity off.
    pub gravity_scale: Option<f32>,
    /// Whether the body may be inside something, where the solver would squeeze it through the level.
    pub is_stuck: bool,
    /// Whether physics may put the body to sleep, if the user's own setting allows.
    pub may_sleep: bool,
    pub dt: f32,
}

impl BodyControl {
    pub fn holds(&self) -> bool {
        self.written.is_some()
    }

    /// False if the body is to be left alone. `original` keeps the user's own settings for it.
    pub fn take(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        is_enabled: bool,
        original: &mut Option<BodySettings>,
        reported: &mut Reported<impl Named>,
    ) -> bool {
        let body = self.body;
        let capsule = self.capsule;
        self.adopt_changes(graph, original);
        self.has_stepped |= scene.has_stepped;
        if scene.has_stepped {
            self.steps_unswitched = self.steps_unswitched.saturating_add(1);
        }
        let ragdoll = scene.joint_index.ragdoll(body);
        self.was_limp |= ragdoll == RagdollState::Limp;
        if !is_enabled {
            if let Some(original) = original {
                find::check_upright(graph, body, original, &mut reported.on(&graph[body]));
            }
            return false;
        }
        let Some(settings) = original.or_else(|| BodySettings::authored(graph, body, capsule))
        else {
            return false;
        };
        let owner = Owner {
            capsule,
            solver_groups: settings.solver_groups,
        };
        if ragdoll == RagdollState::Limp {
            // For one more step the body is dynamic and the limbs are not, and they would throw it.
            if is_dynamic(graph, body) {
                scene.own_bodies.claim(body, owner);
            }
            return false;
        }
        self.revive(graph, ragdoll);
        let has_ragdoll = || ragdoll != RagdollState::None;
        if !find::can_move(graph, body, has_ragdoll, &mut reported.on(&graph[body])) {
            return false;
        }
        if let Some(node) = self.node(graph).filter(|_| !self.holds()) {
            // The body may be toppling, and locking its rotation does not stop the spin.
            node.set_ang_vel(Vec3::zeros());
        }
        *original = Some(settings);
        scene.own_bodies.claim(body, owner);
        true
    }

    /// Keeps a body from falling in the step before the script takes it. In a long tick it would fall
    /// through its floor.
    pub fn reserve(&self, graph: &mut Graph, original: &mut Option<BodySettings>) {
        *original = original.or_else(|| BodySettings::authored(graph, self.body, self.capsule));
        if let Some(original) = original {
            let weightless = original.for_movement(&Drive::default());
            weightless.write(graph, self.body, self.capsule);
        }
    }

    /// Holds on to a body at rest for one more tick. With `may_sleep`, physics may put it to sleep.
    /// False if anything has changed that [`Self::take`] must handle.
    pub fn let_rest(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        original: &BodySettings,
        may_sleep: bool,
    ) -> bool {
        let body = self.body;
        let capsule = self.capsule;
        let settings = BodySettings::read(graph, body, capsule).zip(self.written);
        let node = graph.try_get_of_type::<RigidBody>(body);
        let is_same = settings.is_some_and(|(now, written)| now.is_same(&written))
            && node.is_ok_and(|node| !node.is_translation_locked())
            && scene.joint_index.ragdoll(body) != RagdollState::Limp
            && !scene.has_grown(body);
        let Some(Plan { drive, .. }) = self.plan.filter(|_| is_same) else {
            return false;
        };
        let solver_groups = original.solver_groups;
        scene.own_bodies.claim(
            body,
            Owner {
                capsule,
                solver_groups,
            },
        );
        if drive.may_sleep != may_sleep {
            self.drive(graph, original, Drive { may_sleep, ..drive });
        }
        true
    }

    /// Restores the user's settings. `velocity` is the character's own, since the body's velocity may
    /// include the jolt of a step.
    pub fn give_back(
        &mut self,
        graph: &mut Graph,
        original: &mut Option<BodySettings>,
        velocity: Vec3,
    ) {
        self.adopt_changes(graph, original);
        let plan = self.plan.take();
        self.written = None;
        if let Some(mut original) = original.take() {
            // A new body is told of its switches in its second step.
            let is_told = plan.is_some() && self.steps_unswitched >= BLIND_TICKS;
            if let Some(node) = self.node(graph).filter(|_| is_told) {
                original.adopt_switches(node);
            }
            original.write(graph, self.body, self.capsule);
            if let Some((node, plan)) = self.node(graph).zip(plan) {
                if (node.lin_vel() - plan.velocity).norm() < SAME_VELOCITY {
                    node.set_lin_vel(velocity);
                }
                node.wake_up();
            }
        }
    }

    fn node<'a>(&self, graph: &'a mut Graph) -> Option<&'a mut RigidBody> {
        graph.try_get_mut_of_type(self.body).ok()
    }

    fn adopt_changes(&self, graph: &Graph, original: &mut Option<BodySettings>) {
        let now = BodySettings::read(graph, self.body, self.capsule);
        if let (Some(original), Some(now), Some(written)) = (original, now, &self.written) {
            original.adopt_changes(&now, written);
        }
    }

    /// Makes the body dynamic again if a ragdoll has been disabled or removed while it was active.
    fn revive(&mut self, graph: &mut Graph, ragdoll: RagdollState) {
        let was_limp = std::mem::take(&mut self.was_limp);
        if ragdoll == RagdollState::Abandoned || was_limp && ragdoll == RagdollState::None {
            abandoned_ragdolls::make_dynamic_again(graph, self.body);
        }
    }

    /// The body's pose. A body that faces exactly backwards, or hangs upside down, is first turned a
    /// little, so that the engine does not misread its rotation.
    pub fn readable_pose(&mut self, graph: &mut Graph, up: Vec3) -> Isometry3<f32> {
        let mut pose = nodes::world_pose(graph, self.body);
        let world = pose.rotation;
        if world == self.safe_rotation {
            return pose;
        }
        if !half_turns::has_drifted(&self.safe_rotation, &world) {
            self.safe_rotation = half_turns::readable(world, up);
        }
        if self.safe_rotation != world {
            nodes::set_world_rotation(graph, self.body, self.safe_rotation);
            pose.rotation = self.safe_rotation;
        }
        pose
    }

    /// Turns the body to a rotation that is known to be read rightly.
    pub fn turn_to(&mut self, graph: &mut Graph, rotation: UnitQuaternion<f32>) {
        self.safe_rotation = rotation;
        nodes::set_world_rotation(graph, self.body, rotation);
    }

    pub fn velocity(&self, graph: &Graph) -> Vec3 {
        let body = graph.try_get_of_type::<RigidBody>(self.body);
        finite_within(
            body.map_or(Vec3::zeros(), |body| body.lin_vel()),
            SPEED_LIMIT,
        )
    }

    /// The last drive, if the body at `position` has yet to make it, as in a pause.
    pub fn pending(&self, graph: &Graph, position: Vec3, has_stepped: bool) -> Option<Drive> {
        let is_pending = |plan: &Plan| plan.is_pending(position, self.velocity(graph), has_stepped);
        self.plan.filter(is_pending).map(|plan| plan.drive)
    }

    /// What happened to the body, which is now at `position`, besides the last drive.
    pub fn feedback(
        &self,
        graph: &Graph,
        scene: &SceneState,
        position: Vec3,
        ground: Handle<Node>,
        mass: f32,
        up: Vec3,
    ) -> Feedback {
        let outcome = Outcome {
            position,
            velocity: self.velocity(graph),
            capsule: self.capsule,
            ground,
            mass,
            up,
        };
        self.plan.map_or_else(Feedback::default, |plan| {
            plan.compare(graph, scene, &outcome)
        })
    }

    pub fn drive(&mut self, graph: &mut Graph, original: &BodySettings, drive: Drive) {
        let written = original.for_movement(&drive);
        if written.write(graph, self.body, self.capsule) {
            self.steps_unswitched = 0;
        }
        self.written = Some(written);
        self.has_stepped = false;
        // The velocity with which the body, pulled by gravity, ends the step where it should.
        let gravity = Gravity::over(graph, drive.gravity_scale.unwrap_or(0.0), drive.dt);
        let velocity = (drive.motion - gravity.distance) / drive.dt;
        if let Some(body) = self.node(graph).filter(|body| body.lin_vel() != velocity) {
            body.set_lin_vel(velocity);
        }
        self.plan = Some(Plan {
            drive,
            start_velocity: Some(velocity),
            velocity: velocity + gravity.velocity,
        });
    }

    /// Moves the body before the step, and its planned path with it.
    pub fn shift(&mut self, graph: &mut Graph, shift: Vec3) {
        if shift != Vec3::zeros() {
            nodes::shift_in_world(graph, self.body, shift);
            self.shift_plan(shift);
        }
    }

    /// Where the body was as its last step began.
    pub fn start(&self) -> Option<Vec3> {
        self.plan.map(|plan| plan.drive.start)
    }

    /// For a body that game code has moved by this much, along with its level.
    pub fn shift_plan(&mut self, shift: Vec3) {
        if let Some(plan) = &mut self.plan {
            plan.drive.start += shift;
        }
    }

    /// Whether physics alone could have taken the body from `end`, where the plan ended, to its
    /// present place. Otherwise game code has moved the body.
    pub fn has_coasted_from(&self, graph: &Graph, end: Vec3) -> bool {
        /// Metres that the solver may push a body aside by.
        const PUSH: f32 = 0.05;
        self.plan.is_some_and(|plan| {
            let fall = *graph.physics.gravity * plan.drive.gravity_scale.unwrap_or(0.0);
            let way = nodes::world_position(graph, self.body) - end;
            // Collisions only deflect the body, so it stays in the ball that has its free path as a diameter.
            let is_within = |path: Vec3| (way - path / 2.0).norm() <= path.norm() / 2.0 + PUSH;
            let is_in_reach = is_within(plan.velocity * LONGEST_COAST)
                || is_within((plan.velocity + fall * LONGEST_COAST) * LONGEST_COAST);
            // If nothing has changed the horizontal velocity, the body has gone in a straight line.
            let up = super::upright::up(graph);
            let [planned, now] = [plan.velocity, self.velocity(graph)].map(|v| horizontal(v, up));
            let aside = horizontal(horizontal(way, up), direction(planned).unwrap_or_default());
            is_in_reach && (aside.norm() <= PUSH || (now - planned).norm() > SAME_VELOCITY)
        })
    }

    /// Leaves the body at `end` as its plan would have.
    pub fn end_plan_at(&self, graph: &mut Graph, end: Vec3) {
        nodes::set_world_position(graph, self.body, end);
        if let Some((body, plan)) = self.node(graph).zip(self.plan) {
            body.set_lin_vel(plan.velocity);
        }
    }

    /// Stops holding the body, and leaves the body's settings as they are.
    pub fn let_go(&mut self) {
        self.written = None;
        self.plan = None;
    }

    /// False if a saved game is damaged.
    pub fn is_sound(&self) -> bool {
        self.plan.is_none_or(
            |Plan {
                 drive, velocity, ..
             }| {
                (drive.start + drive.motion + velocity).norm().is_finite() && drive.dt.is_finite()
            },
        )
    }

    /// Puts the body at rest, with no plan.
    pub fn teleport(&mut self, graph: &mut Graph, position: Vec3) {
        nodes::set_world_position(graph, self.body, position);
        if let Some(body) = self.node(graph) {
            body.set_lin_vel(Vec3::zeros());
        }
        self.plan = None;
    }

    /// Makes the plan of a step that has just left the body at `position` with this velocity.
    pub fn assume(&mut self, graph: &mut Graph, position: Vec3, velocity: Vec3, dt: f32) {
        if let Some(body) = self.node(graph) {
            body.set_lin_vel(velocity);
        }
        let drive = Drive {
            start: position,
            dt,
            ..Default::default()
        };
        self.plan = self.holds().then_some(Plan {
            drive,
            start_velocity: None,
            velocity,
        });
    }
}
