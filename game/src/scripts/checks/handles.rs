//! Checks on the nodes that settings point to, and on those that scripts look for.

use super::FaultKind;
use crate::{
    engine::{nodes, Reporter},
    PlayerInput, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// The handle if it is assigned, alive and `fits`. `wanted` describes a node that does.
pub fn assigned(
    graph: &Graph,
    setting: &str,
    handle: Handle<Node>,
    wanted: &str,
    fits: impl FnOnce() -> bool,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    if handle.is_none() {
        return None;
    }
    match graph.try_get_node(handle) {
        Ok(_) if fits() => return Some(handle),
        Ok(node) => {
            let name = node.name();
            let message = format_args!(
                "`{setting}` is \"{name}\", which is not {wanted}, so it is ignored. Assign one \
                 that is, or clear it."
            );
            reporter.fault_about(FaultKind::WrongNode, setting, message);
        }
        Err(_) => {
            let message = format_args!(
                "`{setting}` points to a node that no longer exists, so it is ignored. Assign \
                 {wanted}, or clear it."
            );
            reporter.fault_about(FaultKind::DeadHandle, setting, message);
        }
    }
    None
}

/// `facing.node`, if it is to be used.
pub fn facing_node(
    graph: &Graph,
    body: Handle<Node>,
    node: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let fits = || node != body && nodes::is_within(graph, node, body);
    let wanted = "a model under this body";
    assigned(graph, "facing.node", node, wanted, fits, reporter)
}

/// `skeleton_root`, if it is to be used.
pub fn skeleton_root(
    graph: &Graph,
    body: Handle<Node>,
    root: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let fits = || nodes::is_within(graph, root, body);
    let wanted = "a model or a bone under this body";
    assigned(graph, "skeleton_root", root, wanted, fits, reporter)
}

/// PlayerInput's `camera`, if it is to be used.
pub fn input_camera(
    graph: &Graph,
    camera: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    assigned(graph, "camera", camera, "a camera", || true, reporter)
}

pub fn check_ignored_nodes(graph: &Graph, ignored: &[Handle<Node>], reporter: &mut Reporter) {
    let is_dead = |node: &Handle<Node>| node.is_some() && !graph.is_valid_handle(*node);
    if let Some(index) = ignored.iter().position(is_dead) {
        let message = format_args!(
            "item {index} of `ignored_nodes` points to a node that no longer exists. Assign it \
             again, or remove it."
        );
        reporter.fault_about(FaultKind::DeadHandle, "ignored_nodes", message);
    }
}

/// The nearest node at or above `node` that has a [`SlopeMovement`].
fn character_at(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let found = nodes::ancestry(graph, node).find(|(_, node)| node.has_script::<SlopeMovement>());
    found.map(|(handle, _)| handle)
}

/// The character that a companion on `node` belongs to.
pub fn find_character(
    graph: &Graph,
    node: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let character = character_at(graph, node);
    if character.is_none() {
        reporter.fault(
            FaultKind::NoCharacter,
            "neither this node nor one above it has a SlopeMovement. Put this script on the \
             character's body, beside one.",
        );
    }
    character
}

/// The body that a FollowCamera on `node` follows.
pub fn find_camera_target(
    graph: &Graph,
    node: Handle<Node>,
    target: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let fits = || target != node && graph[target].is_rigid_body();
    let player = || {
        let mut all = graph.pair_iter();
        let (input, _) = all.find(|(_, node)| node.has_script::<PlayerInput>())?;
        character_at(graph, input)
    };
    let wanted = "a character's body";
    let found = assigned(graph, "target", target, wanted, fits, reporter)
        .or_else(|| character_at(graph, node))
        .or_else(player)
        .filter(|found| *found != node);
    if found.is_none() {
        let message = "there is no character to follow. Put this script on a camera, and that \
                       under the character or assign `target`.";
        reporter.fault_about(FaultKind::NoCharacter, "target", message);
    }
    found
}
