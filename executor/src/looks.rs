//! Colours and debug lines.

use crate::tags;
use fyrox::{
    core::color::Color,
    graph::SceneGraph,
    scene::{graph::Graph, mesh::Mesh, node::Node},
};
use surefoot::{DynamicCapsule, PathFollower, SlopeMovement};

const GREEN: Color = Color::opaque(72, 180, 110);
const RED: Color = Color::opaque(222, 84, 74);

/// Green if the player can walk up it, red if not.
pub fn ramp_color(degrees: f32, max_slope_angle: f32) -> Color {
    if degrees <= max_slope_angle {
        GREEN
    } else {
        RED
    }
}

/// A checkpoint turns from white to green.
pub fn flag_color(is_reached: bool) -> Color {
    if is_reached {
        GREEN
    } else {
        Color::WHITE
    }
}

pub fn paint_ramps(graph: &Graph, max_slope_angle: f32) {
    for (degrees, ramp) in tags::numbered(graph, tags::RAMP) {
        paint(graph, ramp, ramp_color(degrees, max_slope_angle));
    }
}

pub fn paint_flags(graph: &Graph, reached: u32) {
    for (number, zone) in tags::numbered::<u32>(graph, tags::CHECKPOINT) {
        paint(graph, zone, flag_color(number <= reached));
    }
}

/// Colours the first mesh under `node`.
fn paint(graph: &Graph, node: &Node, color: Color) {
    let mut children = node.children().iter();
    let mesh = children.find_map(|child| graph[*child].cast::<Mesh>());
    for surface in mesh.map_or(&[][..], Mesh::surfaces) {
        if let Some(material) = surface.material().state().data() {
            material.set_property("diffuseColor", color);
        }
    }
}

pub fn draw_capsule(body: &mut Node, is_on: bool) {
    if let Some(capsule) = body.try_get_script_mut::<DynamicCapsule>() {
        *capsule.debug_draw = is_on;
    }
}

pub fn draw_everything(graph: &mut Graph, is_on: bool) {
    for node in graph.linear_iter_mut() {
        draw_capsule(node, is_on);
        if let Some(movement) = node.try_get_script_mut::<SlopeMovement>() {
            *movement.debug_draw = is_on;
        }
        if let Some(follower) = node.try_get_script_mut::<PathFollower>() {
            *follower.debug_draw = is_on;
        }
    }
}
