//! Sorts the level's surfaces by whether a character can stand on them.

use super::gauges;
use crate::scene::nodes::{self, all, ancestry, Vec3};
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    fxhash::FxHasher,
    graph::SceneGraph,
    scene::{collider::Collider, debug::Line, graph::Graph, node::Node, rigidbody::RigidBody},
};
use std::hash::{Hash, Hasher};
use surefoot::editor::triangles;
use surefoot::{
    editor::{self, SLOPE_TOLERANCE},
    SlopeMovement, Traversal,
};

/// Faces round a curved shape. With as many from pole to pole, a ball's slope is within 2°.
const SEGMENTS: u32 = 48;
/// Degrees either side of vertical within which a face is a wall. No limit can be set that high.
const WALL: f32 = 4.0;

/// What a surface is to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// Within the slope limit.
    Walkable,
    /// Over the slope limit.
    TooSteep,
    /// Upright.
    Wall,
    /// Within the slope limit, but in none of the character's ground groups.
    NotGround,
}

impl Footing {
    /// Walls are faint, or they would drown out the slopes.
    pub(crate) fn color(self) -> Color {
        match self {
            Self::Walkable => Color::from_rgba(40, 220, 90, 110),
            Self::TooSteep => Color::from_rgba(255, 45, 35, 150),
            Self::Wall => Color::from_rgba(255, 45, 35, 60),
            Self::NotGround => Color::from_rgba(255, 200, 0, 130),
        }
    }
}

/// A marked triangle of a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// In world space, anticlockwise seen from the marked side.
    pub corners: [Vector3<f32>; 3],
    /// What it is to the character.
    pub footing: Footing,
}

/// The colliders that the character would run into, except other characters'.
fn level(graph: &Graph, body: Handle<Node>) -> impl Iterator<Item = (Handle<Node>, &Collider)> {
    let own = nodes::capsule(graph, body).map(|(_, capsule, _)| capsule);
    all::<Collider>(graph, graph.get_root()).filter(move |(handle, collider)| {
        editor::blocks(own, collider)
            && graph
                .try_get_of_type::<RigidBody>(collider.parent())
                .is_ok()
            && !ancestry(graph, *handle).any(|(_, node)| nodes::is_character(node))
    })
}

/// Changes when a collider or its source moves, which a drag does without any command.
pub fn placement(graph: &Graph, body: Handle<Node>) -> u64 {
    let mut hasher = FxHasher::default();
    body.hash(&mut hasher);
    for (handle, collider) in level(graph, body) {
        let nodes = triangles::sources(collider).into_iter().chain([handle]);
        for node in nodes.filter_map(|node| graph.try_get_node(node).ok()) {
            node.global_transform().map(f32::to_bits).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// The edges that it can climb onto.
pub fn edges(graph: &Graph, body: Handle<Node>) -> Vec<Line> {
    if !graph[body].has_script::<Traversal>() {
        return Vec::new();
    }
    let readings = gauges::draw(
        graph,
        body,
        &mut Default::default(),
        &mut Default::default(),
    );
    let capsule = readings.capsule.unwrap_or_default();
    let mut triangles = Vec::new();
    for (handle, collider) in level(graph, body) {
        triangles::for_each_triangle(graph, collider, SEGMENTS, |corners, _| {
            triangles.push((handle, corners))
        });
    }
    let edges = editor::climbable_edges(graph, body, capsule, &triangles).unwrap_or_default();
    let line = |edge: editor::Edge| Line {
        begin: edge.ends[0],
        end: edge.ends[1],
        color: if edge.is_high {
            gauges::HIGH
        } else {
            gauges::REACH
        },
    };
    edges.into_iter().map(line).collect()
}

/// Every face of the level but its ceilings.
pub fn marks(graph: &Graph, body: Handle<Node>, movement: &SlopeMovement) -> Vec<Mark> {
    let up = editor::standing_up(graph, body);
    let mut marks = Vec::new();
    for (handle, collider) in level(graph, body) {
        let surface = editor::surface_of(graph, handle).filter(|surface| *surface.has_slope_limit);
        let limit = surface.map_or(*movement.max_slope_angle, |surface| {
            *surface.max_slope_angle
        });
        let is_ground = collider.collision_groups().memberships.0 & movement.ground.groups.0 != 0;
        let mut mark = |corners @ [a, b, c]: [Vec3; 3]| {
            let normal = (b - a).cross(&(c - a));
            let angle = normal.cross(&up).norm().atan2(normal.dot(&up)).to_degrees();
            let footing = if !normal.norm().is_normal() || angle > 90.0 + WALL {
                return;
            } else if angle >= 90.0 - WALL {
                Footing::Wall
            } else if angle > limit + SLOPE_TOLERANCE {
                Footing::TooSteep
            } else if is_ground {
                Footing::Walkable
            } else {
                Footing::NotGround
            };
            marks.push(Mark { corners, footing });
        };
        triangles::for_each_triangle(graph, collider, SEGMENTS, |[a, b, c], is_two_sided| {
            mark([a, b, c]);
            if is_two_sided {
                mark([a, c, b]);
            }
        });
    }
    marks
}
