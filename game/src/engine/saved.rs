//! A script's running state, as a saved game holds it.

use super::{nodes, quirks::visitor_text::is_finite, Reporter};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use std::ops::{Deref, DerefMut};

/// A script's running state. It is written only once it has been changed, so a scene that has never
/// run holds none. A loaded state that cannot be trusted is replaced by the default.
#[derive(Clone, Debug, Default)]
pub struct Saved<T> {
    value: T,
    is_changed: bool,
    was_refused: bool,
}

impl<T> Saved<T> {
    /// Call from `on_start`. `reporter` is given the state, which may hold the list of reported
    /// faults.
    pub fn report_damage<'a>(&'a mut self, reporter: impl FnOnce(&'a mut T) -> Reporter<'a>) {
        if std::mem::take(&mut self.was_refused) {
            reporter(&mut self.value).warn(
                "its saved state holds a number that is out of range, so it starts afresh. Save \
                 the game again.",
            );
        }
    }
}

impl<T> Deref for Saved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Saved<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.is_changed = true;
        &mut self.value
    }
}

impl<T: Visit + Default> Visit for Saved<T> {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        if !visitor.is_reading() {
            return if self.is_changed {
                self.value.visit(name, visitor)
            } else {
                Ok(())
            };
        }
        *self = Self::default();
        if visitor.has_region(name) {
            let mut value = T::default();
            if value.visit(name, visitor).is_ok() && is_finite(&mut value) {
                **self = value
            } else {
                self.was_refused = true
            }
        }
        Ok(())
    }
}

/// Finds a node under a character again in a copy or a saved game, where its handle may differ.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct NodeName {
    name: String,
    /// The name of the root's child that holds the node, since two models may name their bones alike.
    branch: String,
    /// How many nodes with the same name and branch come before the node.
    namesakes: usize,
}

impl NodeName {
    /// `None` unless `node` is under `root`.
    pub fn of(graph: &Graph, root: Handle<Node>, node: Handle<Node>) -> Option<Self> {
        let (_, branch) = nodes::ancestry(graph, node).find(|(_, node)| node.parent() == root)?;
        let mut name = Self {
            name: graph[node].name_owned(),
            branch: branch.name_owned(),
            namesakes: 0,
        };
        let namesakes = name.all(graph, root).position(|other| other == node)?;
        name.namesakes = namesakes;
        Some(name)
    }

    pub fn find(&self, graph: &Graph, root: Handle<Node>) -> Option<Handle<Node>> {
        self.all(graph, root).nth(self.namesakes)
    }

    /// The node and its namesakes, from the root's newest child to its oldest.
    fn all<'a>(
        &'a self,
        graph: &'a Graph,
        root: Handle<Node>,
    ) -> impl Iterator<Item = Handle<Node>> + 'a {
        let children = graph[root].children().iter().rev();
        let branches = children.filter(|child| graph[**child].name() == self.branch);
        let nodes = branches.flat_map(|branch| graph.traverse_iter(*branch));
        nodes.filter_map(|(handle, node)| (node.name() == self.name).then_some(handle))
    }
}
