//! What a camera does to its character: it may turn it, and hide it.

use super::{veil::Veil, FollowCamera};
use crate::{
    engine::{nodes, Directory},
    geometry::Vec3,
    scripts::movement::character_at,
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{camera::Camera, graph::Graph, node::Node},
};
use std::mem::{replace, take};

/// The default releases the character.
#[derive(Default)]
pub struct Demands {
    pub target: Handle<Node>,
    pub facing: Option<Vec3>,
    pub hides_model: bool,
}

fn face(graph: &mut Graph, body: Handle<Node>, facing: Option<Vec3>) {
    let body = graph.try_get_node_mut(body).ok();
    if let Some(movement) = body.and_then(|body| body.try_get_script_mut::<SlopeMovement>()) {
        movement.set_facing_direction(facing);
    }
}

fn is_on(node: &Node) -> bool {
    node.is_globally_enabled() && node.cast::<Camera>().is_none_or(Camera::is_enabled)
}

/// Lets go of the characters of cameras that are off. A script on a disabled node cannot do that
/// itself. Call before the late updates, in which another camera may take over.
pub fn release_characters(graph: &mut Graph, directory: &Directory) {
    let holds_on = |node: &Node| {
        let script = node.try_get_script::<FollowCamera>();
        !is_on(node) && script.is_some_and(|script| script.live.sets_facing)
    };
    for camera in directory.cameras() {
        // The script may be on a pivot that carries the camera.
        let found = nodes::ancestry(graph, *camera).find(|(_, node)| holds_on(node));
        let Some((node, _)) = found else {
            continue;
        };
        let above = character_at(graph, node).unwrap_or_default();
        if let Some(script) = graph[node].try_get_script_mut::<FollowCamera>() {
            script.live.sets_facing = false;
            // One that was saved as it went off has never started.
            let known = [script.live.target, *script.target];
            let target = known.into_iter().find(|target| target.is_some());
            face(graph, target.unwrap_or(above), None);
        }
    }
}

/// The veil of another camera that hides `target`.
fn other_veil<'a>(
    graph: &'a Graph,
    cameras: &[Handle<Node>],
    target: Handle<Node>,
) -> Option<&'a Veil> {
    let cameras = cameras
        .iter()
        .flat_map(|camera| graph.try_get_node(*camera));
    let mut scripts = cameras.filter_map(|node| node.try_get_script::<FollowCamera>());
    let found = scripts.find(|script| script.live.target == target && script.veil.is_drawn());
    found.map(|script| &script.veil)
}

impl FollowCamera {
    pub(super) fn impose(
        &mut self,
        demands: Demands,
        graph: &mut Graph,
        cameras: &[Handle<Node>],
        node: Handle<Node>,
    ) {
        let target = demands.target;
        let mut last_target = replace(&mut self.live.target, target);
        if target.is_some() && take(&mut self.live.has_just_started) {
            // A copy must not hide its model by the original's bit.
            self.veil.show(graph, node, target);
            last_target = target;
        }
        let is_on = graph.try_get_node(node).is_ok_and(is_on);
        let facing = demands.facing.filter(|_| is_on);
        if replace(&mut self.live.sets_facing, facing.is_some()) {
            face(graph, last_target, None);
        }
        if facing.is_some() {
            face(graph, target, facing);
        }

        if demands.hides_model {
            if !self.veil.is_drawn() {
                self.veil.share_with(other_veil(graph, cameras, target));
            }
            self.veil.hide(graph, cameras, node, target);
        } else if self.veil.is_drawn() && other_veil(graph, cameras, last_target).is_some() {
            self.veil.leave(graph, node);
        } else {
            self.veil.show(graph, node, target);
        }
    }
}
