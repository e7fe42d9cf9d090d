//! A saved node keeps only the settings that differ from its prefab's, and the engine gives it the rest
//! by comparing the two nodes' scripts slot by slot. If a script has been added to the instance or removed
//! from it, the engine gives it none, and every setting falls back to its type's default. We compare each
//! of our scripts with the prefab's script of its own type.

use crate::engine::nodes;
use fyrox::{
    asset::untyped::UntypedResource,
    core::{pool::Handle, variable::try_inherit_properties},
    graph::{NodeHandleMap, SceneGraph},
    scene::{graph::Graph, node::Node},
    script::ScriptTrait,
};
use std::any::TypeId;

/// Calls `read` with the graph of the node's prefab, and its original there.
fn with_original<T>(node: &Node, read: impl FnOnce(&Graph, &Node) -> Option<T>) -> Option<T> {
    let resource = node.resource()?;
    let mut state = resource.state();
    let graph = &state.data()?.get_scene().graph;
    read(
        graph,
        graph
            .try_get_node(node.original_handle_in_resource())
            .ok()?,
    )
}

/// A prefab may itself hold an instance of another.
fn has_other_scripts(node: &Node) -> bool {
    let differs = |_: &Graph, original: &Node| {
        Some(original.script_count() != node.script_count() || has_other_scripts(original))
    };
    with_original(node, differs).unwrap_or(false)
}

/// Call as `script` starts on `node`.
pub fn inherit_settings<T: ScriptTrait + Clone>(script: &mut T, graph: &Graph, node: Handle<Node>) {
    let node = &graph[node];
    let prefabs_script = |prefab: &Graph, original: &Node| {
        let mut settings = original.try_get_script::<T>()?.clone();
        inherit_settings(&mut settings, prefab, original.handle());
        Some(settings)
    };
    let Some(mut settings) = has_other_scripts(node)
        .then(|| with_original(node, prefabs_script))
        .flatten()
    else {
        return;
    };
    let is_part = |(_, other): &(Handle<Node>, &Node)| other.resource() == node.resource();
    let mut above = nodes::ancestry(graph, node.handle()).filter(is_part);
    let root = above.find(|(_, node)| node.is_resource_instance_root());
    let mut handles = NodeHandleMap::<Node>::default();
    for (handle, part) in graph
        .traverse_iter(root.map_or(node.handle(), |(root, _)| root))
        .filter(is_part)
    {
        handles.insert(part.original_handle_in_resource(), handle);
    }
    let ignored = [TypeId::of::<UntypedResource>()];
    handles.remap_handles_any(&mut settings, node.name(), &ignored);
    // It fails only for values of different types.
    let _ = try_inherit_properties(script, &settings, &ignored);
}
