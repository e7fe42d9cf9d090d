//! The solver adds a share of gravity and then moves the body, once for each of its iterations, so a
//! body falls further than `g·t²/2`. We plan a move with the same sum.

use crate::geometry::Vec3;
use fyrox::scene::graph::Graph;

/// What gravity does to a free body during one physics step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gravity {
    pub velocity: Vec3,
    pub distance: Vec3,
}

impl Gravity {
    pub fn over(graph: &Graph, scale: f32, dt: f32) -> Self {
        let parts = graph.physics.integration_parameters.num_solver_iterations;
        let parts = parts.max(1) as f32;
        let velocity = *graph.physics.gravity * scale * dt;
        let distance = velocity * dt * (parts + 1.0) / (2.0 * parts);
        Self { velocity, distance }
    }
}
