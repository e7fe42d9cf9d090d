//! Lifts, ferries and turntables.

use crate::{
    engine::{self, nodes, FaultKind, Named, Reported, Reporter},
    geometry::{direction, finite_within, Vec3},
    scripts::shared::{checked::Checked, scene_link::SceneLink},
    SlopeMovement,
};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion, Vector3},
        pool::Handle,
        reflect::prelude::*,
        type_traits::prelude::*,
        variable::InheritableVariable,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use smart_default::SmartDefault;
use std::{f32::consts::PI, mem::take};

/// Metres. Keeps the arithmetic finite.
const MAX_TRAVEL: f32 = 1.0e6;
/// Seconds after turning back in which the platform does not turn again, while the character gets free.
const REVERSAL_TIME: f32 = 0.5;
/// Metres. A body that is further than this from where it was sent has been put there by game code.
const MOVED: f32 = 0.01;

/// Moves its rigid body back and forth, spins it, or both. It makes the body kinematic.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "1a7e4c98-6f25-4d3b-8c01-b5d29e7a63f8")]
#[visit(optional)]
pub struct MovingPlatform {
    /// From where it starts to the far end, in metres along the world's axes. Zero stays in place.
    #[default(Vector3::new(0.0, 3.0, 0.0).into())]
    pub travel: InheritableVariable<Vector3<f32>>,
    /// The average speed between the ends, in m/s (0 to 100). It eases in and out.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    #[default(1.5.into())]
    pub speed: InheritableVariable<f32>,
    /// How long it waits at each end, in seconds (0 to 600).
    #[reflect(min_value = 0.0, max_value = 600.0, step = 0.1)]
    #[default(1.0.into())]
    pub pause: InheritableVariable<f32>,
    /// How fast it turns about its own Y axis, in degrees per second (-720 to 720).
    #[reflect(min_value = -720.0, max_value = 720.0, step = 1.0)]
    #[default(0.0.into())]
    pub spin: InheritableVariable<f32>,
    /// Turns back rather than crush a character.
    #[default(true.into())]
    pub spare_characters: InheritableVariable<bool>,

    #[reflect(hidden)]
    journey: Journey,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    #[visit(skip)]
    reported: Reported<MovingPlatform>,
}

/// Saved, so that a game saved halfway goes on from there.
#[derive(Visit, Debug, Clone, Default)]
#[visit(optional)]
struct Journey {
    /// From 0 at the start to 1 at the far end, in time.
    progress: f32,
    returning: bool,
    /// Seconds since the platform last reached an end.
    waited: f32,
    /// Seconds since it last turned back to spare a character.
    since_reversal: f32,
    /// The world position of the start, once known.
    home: Option<Vec3>,
    /// Where the body was in the last tick, and where it was sent.
    last_move: Option<[Pose; 2]>,
}

/// In world space. The engine cannot save an isometry.
#[derive(Visit, Debug, Clone, Copy, Default)]
#[visit(optional)]
struct Pose {
    position: Vec3,
    rotation: UnitQuaternion<f32>,
}

impl Pose {
    fn of(graph: &Graph, node: Handle<Node>) -> Self {
        let pose = nodes::world_pose(graph, node);
        Self {
            position: pose.translation.vector,
            rotation: pose.rotation,
        }
    }

    fn isometry(&self) -> Isometry3<f32> {
        Isometry3::from_parts(self.position.into(), self.rotation)
    }

    /// True if the two poses differ by too much to be lost in rounding.
    fn is_apart(&self, other: &Self) -> bool {
        /// The last digits of a position or a rotation.
        const ROUNDING: f32 = 64.0 * f32::EPSILON;
        (other.position - self.position).norm() > ROUNDING * self.position.norm().max(1.0)
            || (self.rotation.inverse() * other.rotation).imag().norm() > ROUNDING
    }
}

impl Journey {
    /// The share of the distance that has been covered.
    fn share(&self) -> f32 {
        (1.0 - (self.progress * PI).cos()) / 2.0
    }

    /// Takes the whole journey along with a body that game code has moved, as in a shift of the
    /// world's origin. `has_stepped` tells whether physics has made the last move.
    fn follow(&mut self, graph: &mut Graph, node: Handle<Node>, has_stepped: bool) {
        let Some([from, to]) = &mut self.last_move else {
            return;
        };
        let position = nodes::world_position(graph, node);
        let off_start = position - from.position;
        let off_end = position - to.position;
        if off_start.norm() > MOVED && off_end.norm() > MOVED {
            let shift = if has_stepped { off_end } else { off_start };
            from.position += shift;
            to.position += shift;
            if let Some(home) = &mut self.home {
                *home += shift;
            }
            // A move that is waiting for physics would fetch the body back.
            move_to(graph, node, to);
        }
    }

    /// Notes that physics has made the last move, in a step that took time.
    fn finish_move(&mut self) {
        self.last_move = self.last_move.map(|[_, to]| [to, to]);
    }

    fn advance(&mut self, rate: f32, pause: f32, dt: f32) {
        self.since_reversal += dt;
        let moving_time = (self.waited + dt - pause).clamp(0.0, dt);
        self.waited += dt;
        self.progress += rate * moving_time * if self.returning { -1.0 } else { 1.0 };
        if !(0.0..=1.0).contains(&self.progress) {
            let arrived = self.progress.clamp(0.0, 1.0);
            self.waited = (self.progress - arrived).abs() / rate;
            self.progress = arrived;
            self.returning = !self.returning;
        }
    }
}

fn crushes_someone(graph: &Graph, platform: Handle<Node>) -> bool {
    let mut colliders = graph[platform].children().iter();
    colliders.any(|collider| {
        engine::neighbours(graph, *collider).any(|(body, _)| {
            let character = graph
                .try_get_node(body)
                .ok()
                .and_then(|node| node.try_get_script::<SlopeMovement>());
            character.is_some_and(|character| character.crushed_by() == Some(platform))
        })
    })
}

impl ScriptTrait for MovingPlatform {
    /// The executor steps a scene that it has loaded before any script runs. That takes away the
    /// velocity which shows that the last move was made.
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        engine::inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let graph = &mut ctx.scene.graph;
        if self.link.join(graph).lock().has_run_unscripted(graph) {
            self.journey.follow(graph, ctx.handle, true);
            let pose = Pose::of(graph, ctx.handle);
            let is_made = |[_, to]: [Pose; 2]| !pose.is_apart(&to);
            if self.journey.last_move.is_some_and(is_made) {
                self.journey.finish_move();
            }
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let has_stepped = self.link.update_late(ctx).lock().has_stepped;
        let graph = &mut ctx.scene.graph;
        self.journey.follow(graph, ctx.handle, has_stepped);
        let mut reported = take(&mut self.reported);
        let mut journey = take(&mut self.journey);
        let mut reporter = reported.on(&graph[ctx.handle]);
        let settings = engine::in_range(self, &mut reporter);
        self.check_needs(graph, ctx.handle, &mut reporter);
        let dt = engine::step_time(graph, ctx.dt);
        if let Some(dt) = dt.filter(|_| !engine::is_paused(graph)) {
            settings.advance(&mut journey, graph, ctx.handle, dt);
        } else if has_stepped && engine::is_simulated(graph, ctx.handle) {
            journey.finish_move();
        }
        self.reported = reported;
        self.journey = journey;
        Ok(())
    }

    /// A script that has run since may have moved the body.
    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if self.link.late(message).is_some() {
            self.journey.follow(&mut ctx.scene.graph, ctx.handle, false);
        }
        Ok(())
    }
}

impl MovingPlatform {
    fn advance(&self, journey: &mut Journey, graph: &mut Graph, node: Handle<Node>, dt: f32) {
        let travel = finite_within(*self.travel, MAX_TRAVEL);
        let pose = Pose::of(graph, node);
        if let Some([from, to]) = journey.last_move.filter(|[from, to]| from.is_apart(to)) {
            // While the game keeps physics from stepping, the last move is yet to be made.
            if !pose.is_apart(&from) {
                return move_to(graph, node, &to);
            }
            // A step that takes no time is a pause too. It makes the move, but gives no velocity.
            let is_simulated = engine::is_simulated(graph, node);
            if !is_simulated && !pose.is_apart(&to) {
                engine::put_back(graph, node, &from.isometry());
                return move_to(graph, node, &to);
            }
        }
        let covered = travel * journey.share();
        let home = journey.home.filter(|home| home.norm().is_finite());
        let home = *journey.home.insert(home.unwrap_or(pose.position - covered));
        if direction(travel).is_some() {
            let may_turn = *self.spare_characters && journey.since_reversal > REVERSAL_TIME;
            if may_turn && crushes_someone(graph, node) {
                journey.returning = !journey.returning;
                journey.since_reversal = 0.0;
            }
            journey.advance(*self.speed / travel.norm(), *self.pause, dt);
        }
        let turn = UnitQuaternion::from_axis_angle(&Vec3::y_axis(), self.spin.to_radians() * dt);
        let next = Pose {
            position: home + travel * journey.share(),
            rotation: engine::readable(pose.rotation * turn, pose.rotation * Vec3::y()),
        };
        journey.last_move = Some([pose, next]);
        move_to(graph, node, &next);
    }
}

/// Has physics move the body to `next` in its coming step.
fn move_to(graph: &mut Graph, node: Handle<Node>, next: &Pose) {
    if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(node) {
        if body.body_type() != RigidBodyType::KinematicPositionBased {
            body.set_body_type(RigidBodyType::KinematicPositionBased);
        }
        body.wake_up();
        body.set_next_kinematic_position(next.isometry());
    }
}

impl Named for MovingPlatform {
    const NAME: &'static str = "MovingPlatform";
}

impl Checked for MovingPlatform {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if !graph[node].is_rigid_body() {
            let message = "this node is not a rigid body. Move the script to the platform's body.";
            reporter.fault(FaultKind::NotOnRigidBody, message);
        }
        if !self.travel.norm().is_finite() {
            reporter.warn("`travel` is not finite, so the platform stays. Set it in metres.");
        }
    }
}
