//! Solver feedback: explains the difference between the last tick's plan and what physics did.

use crate::{
    engine::{self, quirks::markers::TRACE_OF_DAMPING, Drive, SceneState},
    geometry::{direction, finite_within, horizontal, rounding_at, Vec3},
    sim::{BodyKind, SPEED_LIMIT},
};
use fyrox::{
    core::{arrayvec::ArrayVec, pool::Handle, visitor::prelude::*},
    scene::{graph::Graph, node::Node},
};
use std::ops::Range;

/// Metres per second. With a smaller difference, a body that touches something was only brushed.
const NOISE: f32 = 0.01;
/// The share of a velocity that a step may round it by.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// The share of a step for which a velocity gained from a steady force seems to have acted.
const FORCE_SHARE: Range<f32> = 0.3..0.9;
/// The most bodies that a shove is looked for among.
const MAX_TOUCHING: usize = 16;

/// What the body was set to do.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub struct Plan {
    pub drive: Drive,
    /// The body's velocity at the start, unless no step is to come, and at the end.
    pub start_velocity: Option<Vec3>,
    pub velocity: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Feedback {
    /// Velocity gained from game code or from a body that hit the character.
    pub shove: Vec3,
    /// Whether the shove came with nothing touching the body: from a force or an impulse.
    pub is_forced: bool,
    /// How far physics took the body off the plan, where no sweep has checked the way.
    pub solver_error: Option<Vec3>,
    /// The horizontal momentum that props have given the body, in N·s.
    pub impulse: Vec3,
    /// Whether game code has written the horizontal velocity.
    pub was_overwritten: bool,
}

/// The character's body, as the step left it.
pub struct Outcome {
    pub position: Vec3,
    pub velocity: Vec3,
    pub capsule: Handle<Node>,
    /// The body stood on, whose bumps are no shoves.
    pub ground: Handle<Node>,
    /// The mass that props should feel, in kg.
    pub mass: f32,
    pub up: Vec3,
}

impl Plan {
    /// True if the game is paused, and so the body has yet to make this move. A step that takes no
    /// time shows only in a velocity that has not changed by so much as a digit.
    pub fn is_pending(&self, position: Vec3, velocity: Vec3, has_stepped: bool) -> bool {
        let is_at_rest = velocity == Vec3::zeros() && self.velocity == Vec3::zeros();
        Some(velocity) == self.start_velocity
            && (position - self.drive.start).norm() <= rounding_at(self.drive.start)
            && !(has_stepped && is_at_rest)
    }

    /// How far `velocity` is off the plan, along each axis on which the difference is more than
    /// rounding. A fixed threshold would lose a light wind, and a stronger wind at a higher tick
    /// rate.
    fn change_to(&self, velocity: Vec3) -> Vec3 {
        let damped = self.velocity * TRACE_OF_DAMPING * self.drive.dt;
        let start = self.start_velocity.unwrap_or(self.velocity);
        let noise = damped.abs() * 2.0 + (start.abs() + self.velocity.abs()) * ROUNDING;
        let change = finite_within(velocity - self.velocity, SPEED_LIMIT);
        let real = |change: f32, noise: f32| if change.abs() > noise { change } else { 0.0 };
        change.zip_map(&noise, real)
    }

    pub fn compare(&self, graph: &Graph, scene: &SceneState, outcome: &Outcome) -> Feedback {
        let off = (outcome.position - self.drive.start) - self.drive.motion;
        let rounding = rounding_at(self.drive.start);
        let change = self.change_to(outcome.velocity);
        let was_rounded = off.norm() <= rounding;
        let mut feedback = Feedback::default();
        if was_rounded && change == Vec3::zeros() {
            return feedback;
        }

        let neighbours = engine::neighbours(graph, outcome.capsule);
        let touching = neighbours.filter_map(|(body, touches)| touches.then_some(body));
        let touching: ArrayVec<_, MAX_TOUCHING> = touching.take(MAX_TOUCHING).collect();
        let is_jointed = scene
            .joint_index
            .is_jointed(engine::body_of(graph, outcome.capsule));
        let is_free = touching.is_empty() && !is_jointed;
        if was_rounded && change.norm() < NOISE && !is_free {
            return feedback;
        }
        // A written velocity acts through all of a step or none of it, and a force through a part.
        let sideways = horizontal(change, outcome.up);
        let share = off.dot(&sideways) / (sideways.norm_squared() * self.drive.dt);
        feedback.was_overwritten = sideways.norm() >= NOISE
            && !is_jointed
            && !FORCE_SHARE.contains(&share)
            && touching
                .iter()
                .all(|body| *body == outcome.ground && !engine::is_dynamic(graph, *body));
        let mut fastest = change.norm();
        if touching.is_empty() {
            if is_free || change.norm() >= NOISE {
                feedback.shove = change;
                feedback.is_forced = is_free;
            }
        } else {
            let solver = &graph.physics.integration_parameters;
            fastest += solver.normalized_max_corrective_velocity;
            feedback.shove = self.shove_from(graph, scene, &touching, change, outcome);
            let is_loose =
                |body: &Handle<Node>| *body != outcome.ground && engine::is_dynamic(graph, *body);
            if touching.iter().all(is_loose) {
                feedback.impulse = sideways
                    * engine::mass_of(graph, scene, engine::body_of(graph, outcome.capsule));
            }
        }
        // A body that is further off than physics could take it has been moved by game code.
        let is_physics = off.norm() <= fastest * self.drive.dt + rounding;
        feedback.solver_error = (is_physics && !was_rounded).then_some(off);
        feedback
    }

    fn shove_from(
        &self,
        graph: &Graph,
        scene: &SceneState,
        touching: &[Handle<Node>],
        change: Vec3,
        outcome: &Outcome,
    ) -> Vec3 {
        let is_prop = |body: &&Handle<Node>| {
            **body != outcome.ground && scene.neighbours.kind_of(graph, **body) == BodyKind::Prop
        };
        let masses = touching.iter().filter(is_prop);
        let heaviest = masses
            .map(|body| engine::mass_of(graph, scene, *body))
            .reduce(f32::max);
        let (Some(other), Some(away)) = (heaviest, direction(change)) else {
            return Vec3::zeros();
        };
        // What only stopped the character's own motion is no shove.
        let gained = change.norm() + self.velocity.dot(&away).min(0.0);
        // The solver used the body's real mass, which may be the engine's default of 1 kg.
        let real = engine::mass_of(graph, scene, engine::body_of(graph, outcome.capsule));
        let share = (real + other) / (outcome.mass + other).max(f32::EPSILON);
        away * gained.max(0.0) * share.min(1.0)
    }
}
