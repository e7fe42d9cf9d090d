//! A character that is limp: how its bones and its body follow the ragdoll.

use super::{
    get_up::Waiting,
    tick::{Settings, Tick},
    KnockdownEvent, Live,
};
use crate::{
    engine::{
        self, nodes,
        ragdoll::{self, Limbs, Loan, RagdollMotion},
        SceneState,
    },
    fit::ragdoll::Hit,
    geometry::{
        finite_within, glam, horizontal, is_unit, plain, saved_fields, Capsule, Spring, Vec3,
    },
    present::fall::{Bindings, Model},
    scripts::movement::catch,
    sim::GRAVITY_LIMIT,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBodyType},
};

/// Per second. The body follows the hips on a spring, which spares a camera their bumps.
const FOLLOW_STIFFNESS: f32 = 18.0;
/// Shares of the body's height: how far behind it gets at most, and how near a place counts as there.
const LONGEST_TRAIL: f32 = 0.5;
const ARRIVED: f32 = 0.012;

#[derive(Clone, Debug, Default)]
pub struct Fallen {
    pub motion: RagdollMotion,
    pub bindings: Bindings,
    pub loan: Option<Loan>,
    /// Whether game code had made the character's body kinematic.
    pub was_kinematic: bool,
    /// The way that the capsule points, which is up as it was at the fall.
    pub standing_up: Vec3,
    /// Of the character's body, against what carries it.
    pub own_velocity: Vec3,
    /// A move of it that is too small to be made yet.
    pub unmade: Vec3,
    pub waiting: Waiting,
}

saved_fields!(Fallen: motion, bindings, loan, was_kinematic, standing_up, own_velocity, unmade, waiting);

impl Live {
    /// One tick of a character that is limp.
    pub(super) fn lie(&mut self, tick: &mut Tick, settings: &Settings) {
        let Some((fallen, model)) = self.fallen.as_mut().zip(self.model.as_ref()) else {
            return;
        };
        let was_at_rest = fallen.is_at_rest();
        if !fallen.motion.limbs.read(tick.graph) {
            return self.stand_at_once(tick.graph, tick.scene, tick.body);
        }
        if tick
            .movement()
            .is_some_and(|movement| movement.was_teleported())
        {
            fallen.motion.stop(tick.graph);
        }
        let knockback = tick.movement().map(|movement| movement.last_knockback());
        let knockback = knockback.filter(|velocity| *velocity != Vec3::zeros());
        self.hits.extend(knockback.map(Hit::at_chest));
        tick.scene.own_bodies.claim_for(tick.graph, model.capsule);
        // In a pause, the step that was prepared is still to come.
        if tick.dt == 0.0 || !fallen.motion.catch_up(&mut tick.site(model), self.last_dt) {
            return fallen.show(tick, model);
        }
        fallen.take_hits(tick.graph, model, &mut self.hits);
        if fallen.is_at_rest() && !was_at_rest {
            self.events.push(KnockdownEvent::CameToRest);
        }

        let rested = fallen.motion.rest.time().zip(settings.get_up_delay);
        let is_due = rested.is_some_and(|(rested, delay)| rested >= delay);
        let plan = fallen.plan(tick, model, self.wants_up || is_due, &mut self.events);
        let has_arrived = fallen.follow_hips(tick, model, plan.as_ref().map(|it| it.bottom));
        fallen.show(tick, model);
        match plan.filter(|_| has_arrived) {
            Some(plan) => self.start_rising(tick, plan),
            None => fallen.prepare_step(tick, model),
        }
    }
}

impl Fallen {
    pub fn is_at_rest(&self) -> bool {
        self.motion.rest.time().is_some()
    }

    /// False if the nodes are not those that the state was saved for.
    pub fn resume(
        &mut self,
        tick: &mut Tick,
        model: &Model,
        holder: Handle<Node>,
        has_drifted: bool,
    ) -> bool {
        let mut limbs = Limbs::under(tick.graph, tick.scene, holder);
        self.bindings.join(model, &mut limbs)
            && is_unit(self.standing_up)
            && self.motion.resume(tick.graph, limbs, has_drifted)
    }

    /// Takes the character's body out of physics' hands, and out of everything's way.
    pub fn take_body(&mut self, graph: &mut Graph, body: Handle<Node>) {
        let node = graph[body].as_rigid_body_mut();
        let was_dynamic = node.set_body_type(RigidBodyType::Static) == RigidBodyType::Dynamic;
        // A `Ragdoll` that was active already has made it kinematic.
        self.was_kinematic = !was_dynamic && self.loan.is_none();
        node.set_lin_vel(Vec3::zeros());
        engine::set_colliders_hidden(graph, body, true);
    }

    /// Removes the ragdoll, and gives the body back at this velocity.
    pub fn end(
        &mut self,
        graph: &mut Graph,
        scene: &SceneState,
        body: Handle<Node>,
        velocity: Vec3,
    ) {
        if let Some(holder) = ragdoll::holder_of(graph, body) {
            if let Some(loan) = &self.loan {
                self.motion.restore_friction(graph);
                loan.give_back(graph, scene, holder);
            }
            graph.remove_node(holder);
        }
        engine::set_colliders_hidden(graph, body, false);
        let node = graph[body].as_rigid_body_mut();
        if node.body_type() == RigidBodyType::Static {
            node.set_body_type(match self.was_kinematic {
                true => RigidBodyType::KinematicPositionBased,
                false => RigidBodyType::Dynamic,
            });
        }
        node.set_lin_vel(velocity);
        node.wake_up();
        catch(graph, body);
    }

    pub fn take_hits(&mut self, graph: &mut Graph, model: &Model, hits: &mut Vec<Hit>) {
        for hit in hits.drain(..) {
            let chest = self.bindings.chest(model, &self.motion.limbs);
            self.motion.take(graph, &hit, chest, model.height);
            self.waiting = Waiting::default();
        }
    }

    pub fn show(&self, tick: &mut Tick, model: &Model) {
        self.bindings
            .show(tick.graph, tick.edits, model, &self.motion.limbs);
    }

    /// It falls by the character's own gravity, or else by that of where its hips are.
    pub fn prepare_step(&mut self, tick: &mut Tick, model: &Model) {
        let hips = self.motion.hips();
        let zone = tick.scene.zones.at(hips).map(|zone| zone.field.at(hips));
        let scale = tick.graph[tick.body].as_rigid_body().gravity_scale();
        let shared = zone.unwrap_or(*tick.graph.physics.gravity) * scale;
        let own = tick.movement().and_then(|movement| movement.own_gravity());
        let gravity = finite_within(own.unwrap_or(shared), GRAVITY_LIMIT);
        self.motion.prepare_step(&mut tick.site(model), gravity);
    }

    /// Keeps the capsule's bottom under the hips, or takes it to a `place` to get up at, so that cameras
    /// and whatever looks for the character follow. Returns whether it is there.
    fn follow_hips(&mut self, tick: &mut Tick, model: &Model, place: Option<Vec3>) -> bool {
        let (graph, limbs, up) = (&mut *tick.graph, &self.motion.limbs, self.motion.up);
        let (foot, shape) =
            Capsule::read(graph, model.capsule, self.standing_up).unwrap_or_default();
        let bottom =
            nodes::world_position(graph, tick.body) + foot - self.standing_up * shape.radius;
        let under_hips = horizontal(self.motion.hips(), up) + up * limbs.lowest(up);
        // It is measured against what carries the body, so that it does not trail on a vehicle.
        let offset =
            bottom + self.unmade + self.motion.drift(graph) * tick.dt - place.unwrap_or(under_hips);
        let mut spring = Spring {
            offset: glam(offset),
            velocity: glam(self.own_velocity),
        };
        spring.settle(FOLLOW_STIFFNESS, tick.dt);
        self.own_velocity = plain(spring.velocity);
        let trail = plain(spring.offset).cap_magnitude(LONGEST_TRAIL * model.height);
        let shift = place.unwrap_or(under_hips) + trail - bottom;
        self.unmade = shift;
        if shift.norm() > ragdoll::NOTICED_MOVE {
            limbs.move_body(graph, std::mem::take(&mut self.unmade));
        }
        trail.norm() < ARRIVED * model.height
    }
}
