//! The tick in which the character goes limp.

use super::{fallen::Fallen, tick::Tick, KnockdownEvent, Live};
use crate::{
    engine::{
        self, nodes,
        ragdoll::{self, LimbBone, Limbs, Loan, RagdollMotion},
    },
    fit::ragdoll::Posture,
    geometry::Vec3,
    present::fall::{Bindings, Model},
    scripts::movement::let_fall,
    CharacterAnimator,
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Metres per second for a person, and radians per second. No limb moves faster against the hips, but
/// it seems to when the model has just been turned or put on.
const FASTEST_LIMB: f32 = 12.0;
const FASTEST_SPIN: f32 = 25.0;
/// Metres per second squared, for a person. A joint's friction is no less where gravity is weak.
const USUAL_GRAVITY: f32 = 9.81;

/// A bone's pose as it is about to be drawn, and as it was drawn a tick before, in world space.
type Seen = [Isometry3<f32>; 2];

fn seen(graph: &Graph, bone: Handle<Node>) -> Seen {
    let before = nodes::without_scale(&graph[bone].global_transform());
    [nodes::world_pose(graph, bone), before]
}

impl Live {
    pub(super) fn fall(&mut self, tick: &mut Tick) {
        let Some(model) = self.find_model(tick.graph, tick.body) else {
            self.wants_up = false;
            return self.hits.clear();
        };
        let (graph, body) = (&mut *tick.graph, tick.body);
        let (loan, holder, bones) = match Loan::take(graph, tick.scene, body) {
            Some((loan, holder, bones)) => (Some(loan), holder, bones),
            None => {
                let (holder, bones) = build(tick, &model);
                (None, holder, bones)
            }
        };
        let mut limbs = Limbs::under(tick.graph, tick.scene, holder);
        limbs.read(tick.graph);
        self.set_limbs_going(tick, &model, &mut limbs, &bones);
        let bindings = Bindings::of(tick.graph, &model, &limbs, &bones);
        bindings.join(&model, &mut limbs);

        let up = self.up.unwrap_or_else(Vec3::y);
        let mut motion = RagdollMotion::new(limbs, up);
        motion.look_round(&mut tick.site(&model));
        let velocity = velocity_of(tick, motion.is_carried(tick.graph));
        for limb in &mut motion.limbs.list {
            limb.motion.velocity += velocity;
        }
        let mut fallen = Fallen {
            own_velocity: velocity - motion.drift(tick.graph),
            motion,
            bindings,
            loan,
            standing_up: up,
            ..Default::default()
        };
        // What movement has added to the model goes, so the pose is written anew.
        tick.edits.undo(tick.graph);
        let_fall(tick.graph, body);
        fallen.take_body(tick.graph, body);
        stop_actions(tick);
        if let Some(movement) = tick.movement_mut() {
            movement.set_getting_up(false);
        }
        fallen.take_hits(tick.graph, &model, &mut self.hits);
        fallen.prepare_step(tick, &model);
        tick.scene.own_bodies.claim_for(tick.graph, model.capsule);
        fallen.show(tick, &model);

        (self.fallen, self.rising, self.model) = (Some(fallen), None, Some(model));
        self.events.push(KnockdownEvent::Fell);
    }

    /// Gives each limb the velocity that its bone has against the hips.
    fn set_limbs_going(&self, tick: &Tick, model: &Model, limbs: &mut Limbs, bones: &[LimbBone]) {
        let graph = &*tick.graph;
        let hips = model.hips(graph) + nodes::world_position(graph, tick.body);
        // Where a point that follows a bone has come from in the last tick.
        let moved = |[now, before]: Seen, point: Vec3| {
            point - (before * now.inverse_transform_point(&point.into())).coords
        };
        let hips_move = moved(
            seen(graph, model.instance.handle(model.humanoid.base)),
            hips,
        );
        // Before its first tick, nothing has been drawn.
        let rate = if self.last_dt > 0.0 {
            self.last_dt.recip()
        } else {
            0.0
        };
        let fastest = FASTEST_LIMB * model.scale();
        for (limb, bone) in limbs.list.iter_mut().zip(bones) {
            let [now, before] = seen(graph, bone.bone);
            let own_move = moved([now, before], limb.centre()) - hips_move;
            let turn = (now.rotation * before.rotation.inverse()).scaled_axis();
            limb.motion.velocity = (own_move * rate).cap_magnitude(fastest);
            limb.motion.spin = (turn * rate).cap_magnitude(FASTEST_SPIN);
        }
    }
}

/// Makes a ragdoll for the model's pose. Returns its holder, and the bone of each limb.
fn build(tick: &mut Tick, model: &Model) -> (Handle<Node>, Vec<LimbBone>) {
    let graph = &*tick.graph;
    let is_unset = graph[tick.body].as_rigid_body().mass() == RigidBody::default().mass();
    let least = tick
        .movement()
        .filter(|_| is_unset)
        .map_or(0.0, |it| *it.props.min_mass);
    let mass = engine::mass_of(graph, tick.scene, tick.body)
        .max(least)
        .max(f32::EPSILON);
    let plans = model
        .segments
        .plan(Posture(&model.posture(graph)), model.height, mass);
    let gravity = tick.movement().map_or(0.0, |it| it.gravity().norm());
    let gravity = if gravity > 0.0 {
        gravity
    } else {
        USUAL_GRAVITY * model.scale()
    };
    let torque = mass * gravity * model.height;
    let holder = ragdoll::build(
        tick.graph,
        tick.scene,
        model.capsule,
        &model.segments,
        &plans,
        torque,
    );
    let bones = model.segments.list.iter().map(|it| LimbBone {
        bone: model.instance.handle(it.bone()),
        parent: it.parent,
    });
    (holder, bones.collect())
}

/// The character's velocity, without its ground's if that `is_carried` by hand.
fn velocity_of(tick: &Tick, is_carried: bool) -> Vec3 {
    match tick.movement().filter(|movement| movement.is_active()) {
        Some(movement) if is_carried && movement.is_grounded() => movement.relative_velocity(),
        Some(movement) => movement.velocity(),
        None => tick.graph[tick.body].as_rigid_body().lin_vel(),
    }
}

fn stop_actions(tick: &mut Tick) {
    let node = tick.scene.animator_of(tick.body);
    if let Some(animator) = tick.graph[node].try_get_script_mut::<CharacterAnimator>() {
        animator.stop_action();
    }
}
