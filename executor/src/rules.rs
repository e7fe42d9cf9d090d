//! What the playground does to its scene each tick.

use crate::patrol::patrol;
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, mesh::Mesh, node::Node},
};
use std::{cmp::Reverse, collections::HashMap};
use surefoot::{DynamicCapsule, PathFollower, PlayerInput, SlopeMovement};

/// A node tagged with this and an angle, as in `ramp:35`, is coloured by whether it is walkable.
pub const RAMP_TAG: &str = "ramp:";
/// Metres under its starting point at which a character has fallen off the world.
const ABYSS: f32 = 30.0;

/// Green if the player can walk up it, red if not.
pub fn ramp_color(degrees: f32, max_slope_angle: f32) -> Color {
    if degrees <= max_slope_angle {
        Color::opaque(72, 180, 110)
    } else {
        Color::opaque(222, 84, 74)
    }
}

/// The character with a `PlayerInput`, preferably one that is switched on, or else the first.
pub fn player(graph: &Graph) -> Option<Handle<Node>> {
    let characters = graph
        .pair_iter()
        .filter(|(_, node)| node.has_script::<SlopeMovement>());
    let first = characters.min_by_key(|(_, node)| {
        Reverse(
            node.try_get_script::<PlayerInput>()
                .map(|input| *input.enabled),
        )
    });
    first.map(|(handle, _)| handle)
}

/// Respawning, patrols and the ramps' colours.
#[derive(Default, Debug)]
pub struct Rules {
    starts: HashMap<Handle<Node>, Vector3<f32>>,
    painted_for: Option<f32>,
    debug_drawing: bool,
}

impl Rules {
    pub fn update(&mut self, graph: &mut Graph) {
        let characters = graph
            .pair_iter()
            .filter(|(_, node)| node.has_script::<SlopeMovement>());
        for body in characters.map(|(handle, _)| handle).collect::<Vec<_>>() {
            if graph[body].tag() == crate::NPC_TAG {
                patrol(graph, body);
            }
            let position = graph[body].global_position();
            let start = *self.starts.entry(body).or_insert(position);
            let movement = graph[body].try_get_script_mut::<SlopeMovement>();
            if let Some(movement) = movement.filter(|_| position.y < start.y - ABYSS) {
                movement.teleport(start);
            }
        }
        let movement = player(graph).and_then(|body| graph[body].try_get_script::<SlopeMovement>());
        let limit = movement.map(|movement| *movement.max_slope_angle);
        if let Some(limit) = limit.filter(|_| limit != self.painted_for) {
            self.painted_for = Some(limit);
            paint_ramps(graph, limit);
        }
    }

    /// For a scene that has just been loaded, whose ramps have the colours of its own time.
    pub fn repaint(&mut self) {
        self.painted_for = None;
    }

    pub fn toggle_debug_drawing(&mut self, graph: &mut Graph) {
        self.debug_drawing = !self.debug_drawing;
        for node in graph.linear_iter_mut() {
            if let Some(movement) = node.try_get_script_mut::<SlopeMovement>() {
                *movement.debug_draw = self.debug_drawing;
            }
            if let Some(capsule) = node.try_get_script_mut::<DynamicCapsule>() {
                *capsule.debug_draw = self.debug_drawing;
            }
            if let Some(follower) = node.try_get_script_mut::<PathFollower>() {
                *follower.debug_draw = self.debug_drawing;
            }
        }
    }
}

fn paint_ramps(graph: &Graph, max_slope_angle: f32) {
    for ramp in graph.linear_iter() {
        let Some(Ok(degrees)) = ramp.tag().strip_prefix(RAMP_TAG).map(str::parse) else {
            continue;
        };
        let mesh = ramp
            .children()
            .iter()
            .find_map(|child| graph[*child].cast::<Mesh>());
        for surface in mesh.map_or(&[][..], Mesh::surfaces) {
            if let Some(material) = surface.material().state().data() {
                material.set_property("diffuseColor", ramp_color(degrees, max_slope_angle));
            }
        }
    }
}
