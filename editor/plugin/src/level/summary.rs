//! What the level's panel says about the selection.

use super::solid::Bare;
use crate::{host::focus::Focus, ui::level_panel::LevelSummary};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, navmesh::NavigationalMesh, node::Node},
};
use surefoot::{
    checks, editor, BakedNavmesh, GravityZone, MovingPlatform, SlopeMovement, Surface, Water,
};

fn has_level_script(node: &Node) -> bool {
    node.has_script::<Water>()
        || node.has_script::<GravityZone>()
        || node.has_script::<Surface>()
        || node.has_script::<MovingPlatform>()
        || node.has_script::<BakedNavmesh>()
}

/// The node whose checks stand for the selection. A piece's script is on its body or on a collider,
/// and any part of the piece may be selected.
fn checked_node(graph: &Graph, selected: Handle<Node>) -> Option<Handle<Node>> {
    let node = graph.try_get_node(selected).ok()?;
    let mut near = [selected, node.parent()].into_iter();
    let body = near.find(|it| graph.try_get_node(*it).is_ok_and(Node::is_rigid_body));
    let is_piece = |body: &Handle<Node>| {
        let mut parts = graph[*body].children().iter().chain([body]);
        parts.any(|part| has_level_script(&graph[*part]))
    };
    body.filter(is_piece)
        .or(has_level_script(node).then_some(selected))
}

/// The selected navmesh, or the selected follower's.
pub fn navmeshes(graph: &Graph, focus: Focus) -> Vec<Handle<Node>> {
    match graph.try_get_of_type::<NavigationalMesh>(focus.selected) {
        Ok(_) => vec![focus.selected],
        Err(_) => editor::navmeshes_for(graph, focus.character),
    }
}

pub fn of(graph: &Graph, focus: Focus, navmeshes: &[Handle<Node>]) -> LevelSummary {
    let faults = |node| {
        checks::check(graph, node)
            .into_iter()
            .map(|it| it.to_string())
    };
    let mut summary = LevelSummary::default();
    for &navmesh in navmeshes {
        for link in BakedNavmesh::links_of(&graph[navmesh]) {
            *summary.links.entry(link.kind).or_default() += 1;
        }
    }
    if let Ok(character) = graph.try_get_node(focus.character) {
        summary.can_bake = character.has_script::<SlopeMovement>();
        summary.faults = navmeshes.iter().copied().flat_map(faults).collect();
    } else if graph.is_valid_handle(focus.selected) {
        summary.bare_parts = Bare::under(graph, focus.selected).count();
        if let Some(node) = checked_node(graph, focus.selected) {
            summary.checked = Some(graph[node].name_owned());
            summary.faults = faults(node).collect();
        }
    }
    summary
}
