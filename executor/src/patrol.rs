//! An NPC that walks from waypoint to waypoint along the engine's navmesh.

use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    scene::{graph::Graph, navmesh::NavigationalMesh, node::Node},
    utils::navmesh::NavmeshAgent,
};
use surefoot::SlopeMovement;

/// A character with this tag patrols.
pub const NPC_TAG: &str = "npc";
/// It visits the nodes with this tag, in the order in which they were made.
pub const WAYPOINT_TAG: &str = "waypoint";
/// Metres within which a corner of the path counts as reached.
const ARRIVED: f32 = 0.3;
/// Metres by which it may be pushed back before it looks for a new path.
const STRAYED: f32 = 1.0;

#[derive(Default, Debug)]
pub struct Patrol {
    waypoints_visited: usize,
    /// The corners still to reach, last first.
    corners: Vec<Vector3<f32>>,
    /// The nearest that it has been to the next corner.
    closest: Option<f32>,
}

impl Patrol {
    pub fn steer(&mut self, graph: &mut Graph, body: Handle<Node>) {
        let position = graph[body].global_position();
        if self.corners.is_empty() {
            self.corners = self.plan(graph, position).unwrap_or_default();
        }
        let ahead = self
            .corners
            .last()
            .map_or(Vector3::zeros(), |corner| corner - position);
        let distance = ahead.xz().norm();
        let closest = self.closest.take().unwrap_or(distance).min(distance);
        if distance < ARRIVED {
            self.corners.pop();
            self.waypoints_visited += usize::from(self.corners.is_empty());
        } else if distance > closest + STRAYED {
            self.corners.clear();
        } else {
            self.closest = Some(closest);
        }
        if let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() {
            movement.set_move_direction(ahead.try_normalize(f32::EPSILON).unwrap_or_default());
        }
    }

    fn plan(&self, graph: &Graph, from: Vector3<f32>) -> Option<Vec<Vector3<f32>>> {
        let waypoints: Vec<_> = graph
            .linear_iter()
            .filter(|node| node.tag() == WAYPOINT_TAG)
            .collect();
        let goal = waypoints[self.waypoints_visited.checked_rem(waypoints.len())?];
        let navmesh = graph
            .linear_iter()
            .find_map(|node| node.cast::<NavigationalMesh>())?;
        let mut agent = NavmeshAgent::new();
        agent
            .calculate_path(&navmesh.navmesh_ref(), from, goal.global_position())
            .ok()?;
        Some(agent.path().iter().rev().copied().collect())
    }
}
