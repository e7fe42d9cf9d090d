//! Finds the edges that a character can climb, for the editor, where there is no physics to ask.
//! It runs the moves' own search on a level that is given as triangles.

use crate::{
    engine,
    geometry::{direction, horizontal, Capsule, Piece, Vec3},
    navigation::{StillLevel, Triangle},
    scripts::level::navmesh::part_of,
    sim::{Mover, State, Surroundings, STATURE},
    traversal::{ledge_at, FULL_REACH},
    SlopeMovement, Traversal,
};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    fxhash::FxHashMap,
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};

/// The character's heights of edge that one trial stands for.
const SPACING: f32 = 0.3;
/// The most trials along one side of a triangle.
const MOST_TRIALS: f32 = 200.0;
/// Metres within which two triangles share a corner.
const WELD: f32 = 0.001;
/// The character's heights that a ladder is followed down for.
const TALLEST_LADDER: f32 = 30.0;

/// A stretch of edge that can be climbed onto, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Where it begins and ends.
    pub ends: [Vector3<f32>; 2],
    /// True if it is out of reach from the floor, and takes a jump or a ladder.
    pub is_high: bool,
}

fn level_of(graph: &Graph, triangles: &[(Handle<Node>, Triangle)]) -> StillLevel {
    let parts = triangles.chunk_by(|a, b| a.0 == b.0).filter_map(|run| {
        let collider = graph.try_get_of_type::<Collider>(run[0].0).ok()?;
        let all = run.iter().map(|(_, corners)| *corners);
        let sound = all.filter(|corners| corners.iter().all(|corner| corner.norm().is_finite()));
        Some(part_of(graph, collider, None, sound.collect()))
    });
    StillLevel::new(parts.collect(), Box::new(Vec3::zeros()))
}

/// The sides of the triangles that are flatter than `min_up_dot`, where no other such adjoins.
/// Each has the level way out from its triangle.
fn rims(level: &StillLevel, up: Vec3, min_up_dot: f32) -> impl Iterator<Item = ([Vec3; 2], Vec3)> {
    let mut sides = FxHashMap::default();
    let faces = level
        .parts()
        .iter()
        .flat_map(|part| part.triangles.iter().map(|it| (&part.solid, *it)));
    for (solid, corners) in faces {
        let Some(Piece::Triangle([a, b, c], normal)) = Piece::triangle(corners) else {
            continue;
        };
        if normal.dot(&up).abs() < solid.rules.min_up_dot_or(min_up_dot) {
            continue;
        }
        for [from, to, inside] in [[a, b, c], [b, c, a], [c, a, b]] {
            let mut key =
                [from, to].map(|end| <[i64; 3]>::from(end.map(|at| (at / WELD).round() as i64)));
            key.sort_unstable();
            let across = direction(horizontal(to - from, up).cross(&up)).unwrap_or_default();
            let out = across * across.dot(&(from - inside)).signum();
            sides
                .entry(key)
                .and_modify(|side| *side = None)
                .or_insert(Some(([from, to], out)));
        }
    }
    sides.into_values().flatten()
}

/// The edges that the character on `body` can climb onto, with a capsule of this height and radius.
/// `triangles` are the level's, each with its collider, and one collider after another.
pub fn climbable_edges(
    graph: &Graph,
    body: Handle<Node>,
    (height, radius): (f32, f32),
    triangles: &[(Handle<Node>, [Vector3<f32>; 3])],
) -> Option<Vec<Edge>> {
    let node = graph.try_get_node(body).ok()?;
    let config = engine::in_range_quietly(node.try_get_script::<SlopeMovement>()?, node).config();
    let traversal = engine::in_range_quietly(node.try_get_script::<Traversal>()?, node);
    if !(*traversal.enabled && radius.is_normal() && height.is_normal()) {
        return None;
    }
    let moves = traversal.moves();
    let (up, scale) = (super::editor::standing_up(graph, body), height / STATURE);
    let state = State {
        shape: Capsule::upright(height, radius, up),
        up,
        ..Default::default()
    };
    let reach_if = |is_allowed: bool, reach: f32| if is_allowed { reach * scale } else { 0.0 };
    let from_floor = reach_if(moves.mantle.starts_by_jump, moves.mantle.max_height);
    let by_jump = from_floor.max(reach_if(moves.hang.is_allowed, FULL_REACH)) + config.jump_height;

    let (level, mut edges) = (&level_of(graph, triangles), Vec::new());
    for ([from, to], out) in rims(level, up, config.max_slope_angle.to_radians().cos()) {
        let count = ((to - from).norm() / (SPACING * height))
            .ceil()
            .min(MOST_TRIALS);
        let at = |place: f32| from.lerp(&to, place / count);
        let trial = |index: usize| {
            let index = index as f32;
            let drop = level.seen_from(at(index + 0.5), height, |world| {
                let mover = Mover::new(&config, world, &state);
                // Nothing moves in the editor, so a tick's length does not matter.
                let near = Surroundings::new(&mover, Vec3::zeros(), 1.0);
                ledge_at(near, state.body_size(&config), out, TALLEST_LADDER * height)
            })?;
            (drop.depth <= by_jump || drop.is_climbable && moves.climb.is_allowed).then(|| Edge {
                ends: [at(index), at(index + 1.0)],
                is_high: drop.depth > from_floor,
            })
        };
        edges.extend((0..count as usize).filter_map(trial));
    }
    Some(edges)
}
