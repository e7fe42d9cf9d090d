//! Keeps what went wrong in a character's trial on its body, so that it is saved and undone with it.

use crate::scene::edits::Edits;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        base::{Property, PropertyValue},
        graph::Graph,
        node::Node,
    },
};

/// The body's property that lists the faults, one on each line.
const FAULTS: &str = "Surefoot trial faults";

pub fn of(graph: &Graph, body: Handle<Node>) -> Vec<String> {
    let node = graph.try_get_node(body).ok();
    let property = node.and_then(|node| node.find_first_property_ref(FAULTS));
    match property.map(|property| &property.value) {
        Some(PropertyValue::String(faults)) => faults.lines().map(String::from).collect(),
        _ => Vec::new(),
    }
}

/// It makes no edit if the body has these faults already.
pub fn record(graph: &mut Graph, edits: &mut Edits, body: Handle<Node>, faults: &[String]) {
    if of(graph, body) == faults {
        return;
    }
    let mut properties = graph[body].properties.to_vec();
    properties.retain(|property| property.name != FAULTS);
    if !faults.is_empty() {
        properties.push(Property {
            name: FAULTS.into(),
            value: PropertyValue::String(faults.join("\n")),
        });
    }
    edits.set_properties(graph, body, properties);
}
