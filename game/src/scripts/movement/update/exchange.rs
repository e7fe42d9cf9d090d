//! What passes between the simulation and physics: the last step's feedback, and this tick's outcome.

use super::{LastMove, Live};
use crate::{
    engine::{self, Drive, Feedback, SceneState},
    geometry::{horizontal, rounding_at, Vec3, TINY},
    sim::{Output, Push},
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

impl Live {
    /// Turns what the solver and game code did to the body into a knockback and a correction.
    pub(super) fn reconcile(
        &mut self,
        graph: &Graph,
        scene: &SceneState,
        position: Vec3,
    ) -> Feedback {
        /// Seconds for which the velocity must be written in most ticks. Now and then, it is a
        /// knockback. A hitch counts for a tenth of this at most.
        const PATIENCE: f32 = 0.5;
        let up = self.state.up;
        let feedback = self.control.feedback(
            graph,
            scene,
            position,
            self.ground_body(),
            self.config.mass,
            up,
        );
        self.state.solver_error = feedback.solver_error;
        if self.state.move_state.is_placed {
            self.command.add_knockback(feedback.shove);
            self.command.is_forced |= feedback.is_forced;
        } else {
            self.state.wait(self.control.velocity(graph), 0.0);
        }

        let change =
            self.dt.min(PATIENCE / 10.0) * if feedback.was_overwritten { 1.0 } else { -1.0 };
        self.overwritten_for = (self.overwritten_for + change).max(0.0);
        if self.overwritten_for > PATIENCE {
            let message = "other code keeps setting this body's velocity, and the two fight. Call \
                           `set_move_velocity` or `knock_back` there instead, or switch `enabled` \
                           off while that code moves the body.";
            self.warn(graph, message);
        }
        feedback
    }

    /// Whether the feet hold against the force of the last step. Physics knows of no feet, and has
    /// moved the body a little all the same.
    pub(super) fn stands_firm(&self, feedback: &Feedback) -> bool {
        let (up, shove) = (self.state.up, feedback.shove);
        let braking = self.config.knockback_braking * self.status.grip;
        let weight = self.status.gravity.norm() * self.config.gravity_scale;
        feedback.is_forced
            && feedback.solver_error.is_some()
            && self.state.move_state.support.is_some()
            && self.state.move_state.velocity.knockback == Vec3::zeros()
            && horizontal(shove, up).norm() <= braking * self.dt
            && shove.dot(&up) <= weight * self.dt
    }

    /// Writes the tick's outcome to the scene, and returns what is left for physics to do.
    pub(super) fn apply(
        &mut self,
        graph: &mut Graph,
        position: Vec3,
        output: &Output,
        feedback: &Feedback,
    ) -> Drive {
        let state = &self.state;
        if output.has_turned {
            self.control.turn_to(graph, state.attitude.rotation);
        }
        if output.is_resized {
            state
                .shape
                .write(graph, self.control.capsule, state.foot_offset);
        }
        let ahead = match output.is_carried_at_once {
            true => output.carry,
            false => Vec3::zeros(),
        };
        self.control.shift(graph, output.warp + ahead);
        for push in &output.pushes {
            engine::apply_push(graph, push);
        }
        self.waiting_pushes.clone_from(&output.pushes);
        // What has knocked against the character goes through its feet, as its own pushes do.
        let ground = self.ground_body();
        let mut pushes = self.waiting_pushes.iter_mut();
        let weight = pushes.find(|push| ground == Handle::<Node>::from(push.body));
        if let Some(weight) = weight.filter(|_| !state.move_state.is_slipping) {
            let force = feedback.impulse / self.dt;
            engine::apply_push(graph, &Push { force, ..*weight });
            weight.force += force;
        }
        self.last_move = LastMove {
            own: output.own_move,
            carry: output.carry,
            ahead,
        };

        let start = position + output.warp + ahead;
        // A body at rest is left alone, or it would tremble over its position's last digit.
        let is_at_rest = (output.own_move + output.carry).norm() <= TINY
            && (state.position - start).norm() <= rounding_at(start);
        let motion = match is_at_rest {
            true => Vec3::zeros(),
            false => state.position - start,
        };
        let is_supported = state.move_state.support.is_some();
        let falls =
            !is_supported && state.mode.is_none() && output.gravity == *graph.physics.gravity;
        Drive {
            start,
            motion,
            gravity_scale: falls.then_some(self.config.gravity_scale),
            is_stuck: output.bypass_solver,
            may_sleep: false,
            dt: self.dt,
        }
    }
}
